//! Random cubes beside vcube, the superflip, and lists of goals.

use std::path::Path;

use crate::process::{Timing, cold, fewest, peer, usual};
use crate::{Bench, row};

const MEMORY: &str = "--memory 2560MiB";
/// vcube takes less than this to load a table that it has built before.
const VCUBE_LOAD_SECONDS: f64 = 60.0;
const SUPERFLIP: &str = "U R2 F B R B2 R U2 L B2 R U' D' R2 F R' L B2 U2 F2";

/// Scrambles, from the first column of the published set if it is given.
fn scrambles(bench: &Bench) -> Vec<String> {
    let first_column = |line: &str| line.split('\t').next().unwrap().to_owned();
    let seeded =
        || crate::twisty::sequences(&["U", "R", "F", "D", "L", "B"], bench.boards, 60, crate::twisty::QUARTERS);
    bench
        .set("random.tsv")
        .map_or_else(seeded, |set| set.lines().skip(1).take(bench.boards).map(first_column).collect())
}

fn solve(scrambles: &[&str], threads: usize, cache: &Path) -> Timing {
    let batch: String = scrambles.iter().map(|moves| format!("ScrambleAlg cube\n{moves}\nEnd\n")).collect();
    let definition = cache.join("cube.tws");
    std::fs::write(&definition, crate::twisty::definition("cube:3")).unwrap();
    fewest(
        &format!("solve '{}' --batch - --json --explain {MEMORY} --threads {threads}", definition.display()),
        &batch,
        cache,
    )
}

/// All the table lookups that the explanations tell of, in millions.
fn lookups(timing: &Timing) -> u64 {
    let counts = timing.output.split("Lookups: ").skip(1).map(|rest| rest.split('.').next().unwrap().replace(',', ""));
    counts.map(|count| count.parse::<u64>().unwrap()).sum::<u64>() / 1_000_000
}

/// Each line of vcube's has a cube's number, the seconds of its search, and the length of its solution.
fn vcube_column<T: std::str::FromStr>(vcube: &Timing, column: usize) -> Vec<T> {
    vcube.output.lines().filter_map(|line| line.split(' ').nth(column)?.parse().ok()).collect()
}

/// vcube looks for its tables beside the path that it was started by, so it needs a whole one.
fn vcube(options: &str, input: &str, cache: &Path) -> Option<Timing> {
    let folders = std::env::var_os("PATH")?;
    let program =
        std::env::split_paths(&folders).map(|folder| folder.join("vc-optimal")).find(|path| path.is_file())?;
    peer(&format!("'{}' --coord 112 --workers 1 {options}", program.display()), input, cache)
}

fn with_table(work: impl FnOnce(&Timing, &Path)) {
    cold(|cache| {
        let definition = cache.join("cube.tws");
        std::fs::write(&definition, crate::twisty::definition("cube:3")).unwrap();
        work(&fewest(&format!("tables build '{}' {MEMORY} --threads 1", definition.display()), "", cache), cache);
    });
}

pub fn random(bench: &Bench) {
    with_table(|build, cache| {
        match vcube("--no-input", "", cache) {
            Some(loaded) if loaded.seconds < VCUBE_LOAD_SECONDS => {
                println!("  building the tables takes {:.1} s; delete vcube's table to compare", build.seconds);
            }
            theirs => row("building the tables", build, "vcube", theirs.as_ref()),
        }
        let all = scrambles(bench);
        let all: Vec<&str> = all.iter().map(String::as_str).collect();
        let lengths = solve(&all, 2, cache).lengths();
        for length in [17, 18] {
            let cubes: Vec<&str> =
                all.iter().zip(&lengths).filter(|(_, own)| **own == length).map(|(cube, _)| *cube).collect();
            if !cubes.is_empty() {
                of_one_length(&cubes, length, cache);
            }
        }
        let superflip = solve(&[SUPERFLIP], 1, cache);
        assert_eq!(superflip.lengths(), [20]);
        println!("  the superflip takes {:.1} s and {} M lookups", superflip.seconds, lookups(&superflip));
    });
}

fn of_one_length(cubes: &[&str], length: u64, cache: &Path) {
    let runs = if length < 18 { 3 } else { 1 };
    let ours = usual(runs, || solve(cubes, 1, cache)).unwrap();
    let theirs = usual(runs, || vcube("", &(cubes.join("\n") + "\n"), cache));
    theirs.iter().for_each(|theirs| assert_eq!(vcube_column::<u64>(theirs, 2), ours.lengths()));
    row(
        &format!("{} cubes of {length} moves, {} M lookups", cubes.len(), lookups(&ours)),
        &ours,
        "vcube",
        theirs.as_ref(),
    );
    if length < 18 {
        return;
    }
    let each = cubes.iter().map(|cube| cold(|empty| solve(&[cube], 1, empty))).collect::<Vec<_>>();
    let mean = |seconds: Vec<f64>| seconds.iter().sum::<f64>() / seconds.len() as f64;
    let ours = Timing { seconds: mean(each.iter().map(|own| own.seconds).collect()), ..each[0].clone() };
    let theirs = theirs.map(|theirs| Timing { seconds: mean(vcube_column(&theirs, 1)), ..theirs });
    row("one of those, empty cache, on average", &ours, "vcube's search alone", theirs.as_ref());
    let [one, two] = [1, 2].map(|threads| solve(&cubes[..1], threads, cache));
    row("the first, tables ready, two threads", &two, "one thread", Some(&one));
}

/// The puzzle's file with these goals.
fn with_goals(name: &str, goals: &[String], folder: &Path) -> String {
    let mut file: toml::Table = fewest(&format!("show {name}"), "", folder).output.parse().unwrap();
    let solved = file.insert("goal".into(), goals.to_vec().into()).unwrap();
    // A net is declared on the solved puzzle, which a partial goal does not give.
    if file.contains_key("faces") {
        file.insert("solved".into(), solved);
    }
    std::fs::write(folder.join("goals.toml"), file.to_string()).unwrap();
    format!("'{}'", folder.join("goals.toml").display())
}

/// A list of goals beside each of them in turn, which share a cache that is empty at first.
fn list_of_goals(work: &str, name: &str, goals: &[String]) {
    let starts = cold(|cache| fewest(&format!("scramble {name} -n 10 --seed 1"), "", cache)).output;
    let solve = |goals: &[String], cache: &Path| {
        fewest(
            &format!("solve {} --batch - --json --threads 1 --memory 1GiB", with_goals(name, goals, cache)),
            &starts,
            cache,
        )
    };
    let ours = usual(3, || cold(|cache| solve(goals, cache))).unwrap();
    let in_turn = usual(3, || {
        let each: Vec<Timing> = cold(|cache| goals.chunks(1).map(|goal| solve(goal, cache)).collect());
        let best = (0..ours.lengths().len()).map(|start| each.iter().map(|own| own.lengths()[start]).min().unwrap());
        assert_eq!(best.collect::<Vec<_>>(), ours.lengths());
        Timing { seconds: each.iter().map(|own| own.seconds).sum(), ..each[0].clone() }
    });
    row(work, &ours, "each in turn", in_turn.as_ref());
}

pub fn lists_of_goals(_: &Bench) {
    let file: toml::Table = cold(|cache| fewest("show cube:3", "", cache)).output.parse().unwrap();
    let x_cross = |[edge, corner]: [&str; 2]| {
        let is_named = |piece: &str| piece.len() == 2 && piece.starts_with('D') || piece == edge || piece == corner;
        let set = |set: &str| {
            set.split(' ').map(|piece| if is_named(piece) { piece } else { "?" }).collect::<Vec<_>>().join(" ")
        };
        file["goal"].as_str().unwrap().split('/').map(set).collect::<Vec<_>>().join("/")
    };
    let pairs = [["FR", "DFR"], ["FL", "DLF"], ["BL", "DBL"], ["BR", "DRB"]];
    list_of_goals("the four X-crosses of ten cubes", "cube:3", &pairs.map(x_cross));
    let boards = crate::tiles::random_boards(4, 4, 4);
    list_of_goals("four goals of ten 15-puzzles", "tiles:4x4", &boards.lines().map(String::from).collect::<Vec<_>>());
}
