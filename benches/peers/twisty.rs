//! Permutation puzzles, beside twsearch on the same files.

use std::fmt::Write;
use std::path::Path;
use std::time::Duration;

use rand::SeedableRng;
use rand::seq::IndexedRandom;

use crate::process::{Timing, cold, command, fewest, time, usual};
use crate::{Bench, row};

pub const LIMITS: &str = "--threads 1 --memory 1GiB";
pub const QUARTERS: &[&str] = &["", "2", "'"];

/// A catalog puzzle as a definition.
pub fn definition(name: &str) -> String {
    let file: toml::Table = cold(|cache| fewest(&format!("show {name}"), "", cache)).output.parse().unwrap();
    let sizes: Vec<usize> = file["goal"].as_str().unwrap().split('/').map(|set| set.split(' ').count()).collect();
    let mut text = String::from("Name puzzle\n");
    for (set, size) in sizes.iter().enumerate() {
        writeln!(
            text,
            "Set S{set} {size} {}",
            file.get("twists").map_or(1, |twists| twists[set].as_integer().unwrap())
        )
        .unwrap();
    }
    text += "Solved\nEnd\n";
    for (name, order) in file["moves"].as_table().unwrap() {
        writeln!(text, "MoveTransformation {name}").unwrap();
        for (set, part) in order.to_string().replace(['"', '[', ']', ','], "").split('/').enumerate() {
            let entries = part.split(' ').map(|entry| entry.split_once('+').unwrap_or((entry, "0")));
            let (places, twists): (Vec<_>, Vec<_>) =
                entries.map(|(from, twist)| ((from.parse::<u32>().unwrap() - 1).to_string(), twist)).unzip();
            writeln!(text, "S{set}\n{}\n{}", places.join(" "), twists.join(" ")).unwrap();
        }
        text += "End\n";
    }
    text
}

/// So many seeded sequences of `length` moves. Where there is the choice, a move is neither of the last two.
pub fn sequences(names: &[&str], count: usize, length: usize, powers: &[&str]) -> Vec<String> {
    let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(1);
    let sequence = |_| {
        let mut moves: Vec<&str> = Vec::new();
        while moves.len() < length {
            let next = *names.choose(&mut random).unwrap();
            moves.extend((names.len() <= 3 || !moves.iter().rev().take(2).any(|&last| last == next)).then_some(next));
        }
        let moves: Vec<String> =
            moves.iter().map(|name| format!("{name}{}", powers.choose(&mut random).unwrap())).collect();
        moves.join(" ")
    };
    (0..count).map(sequence).collect()
}

pub fn scramble_file(sequences: Vec<String>) -> String {
    sequences.iter().enumerate().map(|(number, moves)| format!("ScrambleAlg s{number}\n{moves}\nEnd\n")).collect()
}

fn scrambles(definition: &str, count: usize, length: usize, powers: &[&str]) -> String {
    let names = definition.lines().filter(|line| line.starts_with("Move")).filter_map(|line| line.split(' ').nth(1));
    let names: Vec<&str> = names.filter(|name| !["x", "y", "z"].contains(name) && !name.ends_with('v')).collect();
    scramble_file(sequences(&names, count, length, powers))
}

pub struct Work {
    pub definition: String,
    pub scrambles: String,
}

impl Work {
    /// The published files if they are given, or else the catalog's puzzle with seeded scrambles.
    fn new(bench: &Bench, [puzzle, starts, name]: [&str; 3], count: usize, length: usize, powers: &[&str]) -> Self {
        let definition = bench.set(&format!("{puzzle}.tws")).unwrap_or_else(|| definition(name));
        let scrambles =
            bench.set(&format!("{starts}.scr")).unwrap_or_else(|| scrambles(&definition, count, length, powers));
        Self { definition, scrambles }
    }

    pub fn ours(&self, options: &str, cache: &Path) -> Timing {
        let file = cache.join("puzzle.tws");
        std::fs::write(&file, &self.definition).unwrap();
        fewest(&format!("solve '{}' --batch - --json {options}", file.display()), &self.scrambles, cache)
    }

    pub fn theirs(&self, options: &str, most: u64, folder: &Path) -> Option<Timing> {
        std::fs::write(folder.join("puzzle.tws"), &self.definition).unwrap();
        std::fs::write(folder.join("puzzle.scr"), &self.scrambles).unwrap();
        let mut twsearch = command(&format!("twsearch -t 1 -M 1024 --nowrite {options} puzzle.tws puzzle.scr"));
        time(
            twsearch.env("GLIBC_TUNABLES", "glibc.malloc.hugetlb=1").current_dir(folder),
            "",
            Duration::from_secs(most),
        )
    }

    /// Both begin with no tables. The peer is cut off after `most` seconds. Returns the ratio.
    fn compare(&self, name: &str, metric: &str, peer_options: &str, runs: usize, most: u64) -> Option<Ratio> {
        let ours = usual(runs, || cold(|cache| self.ours(&format!("{LIMITS} --metric {metric}"), cache))).unwrap();
        let quarter = if metric == "inverses" { "-q" } else { "" };
        let theirs = usual(if runs > 3 { runs } else { 1 }, || {
            cold(|folder| self.theirs(&format!("{quarter} {peer_options}"), most, folder))
        });
        if let Some(theirs) = &theirs {
            let depths = theirs
                .output
                .lines()
                .filter_map(|line| line.strip_prefix("Found 1 solution max depth ")?.split(' ').next()?.parse().ok());
            let depths: Vec<u64> = depths.collect();
            assert_eq!(
                depths,
                if theirs.is_cut_off { ours.lengths()[..depths.len()].to_vec() } else { ours.lengths() }
            );
        }
        row(name, &ours, "twsearch", theirs.as_ref());
        theirs.map(|theirs| Ratio::of(&theirs, &ours))
    }
}

pub fn rows(bench: &Bench) {
    for (family, size, metric, most) in [
        ("topspin", 14, "inverses", 120),
        ("topspin", 15, "inverses", 120),
        ("pancake", 14, "powers", 60),
        ("pancake", 30, "powers", 10),
    ] {
        let (file, name) = (format!("{family}{size}"), format!("{family}:{size}"));
        Work::new(bench, [&file, &file, &name], 10, 5000, &[""]).compare(&file, metric, "", 3, most);
    }
}

pub fn cubes(bench: &Bench) {
    Work::new(bench, ["cube222", "cube222", "cube:2"], 1000, 60, QUARTERS).compare("cube222", "powers", "", 9, 60);
    Work::new(bench, ["cube333sym", "cube333", "cube:3"], 10, 14, QUARTERS).compare(
        "cube333sym",
        "powers",
        "--startprunedepth 8 --fillpref 0.000001",
        1,
        400,
    );
}

/// Five of twsearch's own puzzles, of different kinds.
pub fn samples(bench: &Bench) {
    let puzzles: [(&str, usize, &[&str]); 5] = [
        ("lo44", 13, QUARTERS),
        ("kilominx", 9, &["", "2", "2'", "'"]),
        ("FTO", 12, &["", "'"]),
        ("helicopter", 16, &[""]),
        ("4x4x4", 9, QUARTERS),
    ];
    let compare = |(name, length, powers): (&str, usize, &[&str])| {
        let definition = bench.needed_set(&format!("{name}.tws"))?;
        Work { scrambles: scrambles(&definition, 5, length, powers), definition }.compare(name, "powers", "", 1, 60)
    };
    print_mean(puzzles.into_iter().filter_map(compare).collect());
}

/// Puzzles and metrics other than the cube's usual one, on scrambles that take release 0.1.0 about a minute. It is cut
/// off at three times our time, and the solutions that it has proved by then are compared.
pub fn beside_first_release(bench: &Bench) {
    let cube = |names: &[&str], count: usize, length: usize, powers: &[&str]| {
        Some(Work {
            definition: definition("cube:3"),
            scrambles: scramble_file(sequences(names, count, length, powers)),
        })
    };
    let sample = |name: &str, count: usize, length: usize, powers: &[&str]| {
        let definition = bench.needed_set(&format!("{name}.tws"))?;
        Some(Work { scrambles: scrambles(&definition, count, length, powers), definition })
    };
    let compare = |(name, options, work): (&str, &str, Option<Work>)| {
        let (work, options) = (work?, format!("{options} --threads 1 --memory 2560MiB"));
        let ours = cold(|cache| work.ours(&options, cache));
        let theirs = cold(|cache| {
            std::fs::write(cache.join("puzzle.tws"), &work.definition).unwrap();
            let mut release = command(&format!("fewest-0.1.0 solve puzzle.tws --batch - --json {options}"));
            time(release.env("FEWEST_CACHE", cache).current_dir(cache), &work.scrambles, ours.times(3.0))
        });
        let solutions = |timing: &Timing| {
            let proved = timing.answers().take_while(|answer| answer["status"] == "optimal");
            proved.map(|answer| answer["solutions"][0]["moves"].clone()).collect::<Vec<_>>()
        };
        let (own, count) = (solutions(&ours), work.scrambles.matches("ScrambleAlg").count());
        assert_eq!(own.len(), count);
        row(name, &ours, "0.1.0", theirs.as_ref());
        let theirs = theirs?;
        let proved = solutions(&theirs);
        assert_eq!(proved, own[..if theirs.is_cut_off { proved.len() } else { count }]);
        if theirs.is_cut_off {
            println!("    by then it had proved {} of {count}", proved.len());
        }
        Some(Ratio::of(&theirs, &ours))
    };
    let works = [
        ("the cube in quarter turns", "--metric inverses", cube(&["U", "R", "F", "D", "L", "B"], 8, 18, &["", "'"])),
        ("the cube in R,U,F", "--moves R,U,F", cube(&["R", "U", "F"], 1200, 150, QUARTERS)),
        ("kilominx", "", sample("kilominx", 60, 11, &["", "2", "2'", "'"])),
        ("FTO", "", sample("FTO", 40, 15, &["", "'"])),
        ("helicopter", "", sample("helicopter", 20, 24, &[""])),
    ];
    print_mean(works.into_iter().filter_map(compare).collect());
}

/// A peer's time divided by ours. If the peer was cut off, the true ratio is greater.
struct Ratio {
    value: f64,
    is_cut_off: bool,
}

impl Ratio {
    fn of(theirs: &Timing, ours: &Timing) -> Self {
        Self { value: theirs.seconds / ours.seconds, is_cut_off: theirs.is_cut_off }
    }
}

fn print_mean(ratios: Vec<Ratio>) {
    if !ratios.is_empty() {
        let mean = ratios.iter().map(|ratio| ratio.value).product::<f64>().powf(1.0 / ratios.len() as f64);
        let more = if ratios.iter().any(|ratio| ratio.is_cut_off) { "over " } else { "" };
        println!("  geometric mean of {}: {more}{mean:.2} times as fast", ratios.len());
    }
}
