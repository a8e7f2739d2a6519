//! Solutions without proof: their lengths, and their times.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::Stdio;

use fewest::{Notation, Puzzle};
use itertools::Itertools;

use crate::blocks::solve_file;
use crate::families::{cube, file, globe, wreath};
use crate::process::{Timing, cold, command, fewest};
use crate::twisty::{QUARTERS, definition, scramble_file, sequences};
use crate::{Bench, row};

/// The limit that two-phase solvers are usually timed with. Every cube can be solved within it.
const MOST_MOVES: u64 = 20;

/// Prints the mean length of the solutions of a batch, and says how many of its starts got none.
pub fn solve(name: &str, arguments: &str, starts: &str, cache: &Path) -> Timing {
    let run = fewest(&format!("solve {arguments} --quick --threads 1 --batch - --json"), starts, cache);
    let (solved, unsolved): (Vec<_>, Vec<_>) = run.answers().partition(|answer| answer["length"].is_u64());
    let mean =
        |field: &str| solved.iter().map(|answer| answer[field].as_f64().unwrap()).sum::<f64>() / solved.len() as f64;
    let slowest = run.answers().map(|answer| answer["stats"]["seconds"].as_f64().unwrap()).fold(0.0, f64::max);
    if !solved.is_empty() {
        println!(
            "  {:>4} of {name:<32}{:>11.1} moves each, at least {:.1}; {slowest:.2} s at most, {} MiB",
            solved.len(),
            mean("length"),
            mean("lower_bound"),
            run.peak_bytes >> 20
        );
    }
    if !unsolved.is_empty() {
        println!("  {:>4} of {name:<32}no solution", unsolved.len());
    }
    run
}

/// The cube gets one start from an empty cache; then a batch, twice, as the first builds tables.
pub fn twisty(bench: &Bench) {
    let cube = bench.set("cube333.tws").unwrap_or_else(|| definition("cube:3"));
    with_starts(&cube, 40, |file, starts, cache| {
        solve("cube333, empty cache", file, starts.lines().next().unwrap(), cache);
        solve("cube333, earning tables", file, starts, cache);
        solve("cube333", file, starts, cache);
        beside_two_phase(file, cache);
    });
    for name in ["megaminx", "4x4x4"] {
        let Some(text) = bench.needed_set(&format!("{name}.tws")) else { continue };
        with_starts(&text, 3, |file, starts, cache| {
            solve(&format!("{name}, 10 s"), &format!("{file} --time 10"), starts, cache);
        });
    }
}

/// Gives `work` the quoted path of a file with this `definition`, so many random starts, and an empty cache.
fn with_starts(definition: &str, count: usize, work: impl FnOnce(&str, &str, &Path)) {
    cold(|cache| {
        std::fs::write(cache.join("puzzle.tws"), definition).unwrap();
        let file = format!("'{}'", cache.join("puzzle.tws").display());
        work(&file, &fewest(&format!("scramble {file} -n {count} --seed 1"), "", cache).output, cache);
    });
}

/// The same cubes in at most 20 moves, beside rob-twophase. Each solver reports the times of its own searches, since
/// that one takes longer to load its tables than to solve all the cubes.
fn beside_two_phase(file: &str, cache: &Path) {
    let scrambles = sequences(&["U", "R", "F", "D", "L", "B"], 1000, 60, QUARTERS);
    let cubes = facelets(&scrambles);
    let arguments = format!("{file} --max-length {MOST_MOVES}");
    let ours = solve("cube333, at most 20 moves", &arguments, &scramble_file(scrambles), cache);
    assert!(ours.lengths().iter().all(|&length| length <= MOST_MOVES));
    let seconds = ours.answers().map(|answer| answer["stats"]["seconds"].as_f64().unwrap()).sum();
    row("those searches alone", &Timing { seconds, ..ours }, "rob-twophase", two_phase(&cubes).as_ref());
}

/// The time of rob-twophase's searches. It does not end with its input, so it is asked cube by cube and then ended.
fn two_phase(cubes: &[String]) -> Option<Timing> {
    // It keeps its tables in the folder where it runs, and by default gives up after 10 ms.
    let mut peer = command(&format!("rob-twophase -t 1 -l {MOST_MOVES} -m 10000"));
    let mut peer =
        peer.current_dir(env!("CARGO_TARGET_TMPDIR")).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().ok()?;
    let (mut input, mut lines) = (peer.stdin.take().unwrap(), BufReader::new(peer.stdout.take().unwrap()).lines());
    let mut reply = || lines.by_ref().map_while(Result::ok).take_while(|line| line != "Ready!").collect_vec();
    reply();
    let replies =
        cubes.iter().map(|cube| writeln!(input, "solve {cube}").map(|()| reply()).unwrap_or_default()).collect_vec();
    peer.kill().and_then(|()| peer.wait()).unwrap();

    let milliseconds = |reply: &Vec<String>| {
        let [time, solution] = &reply[..] else { panic!("rob-twophase says {reply:?}") };
        // The solution's last word is its length.
        assert!(solution.split(' ').count() as u64 - 1 <= MOST_MOVES, "{solution}");
        time.trim_end_matches("ms").parse::<f64>().unwrap()
    };
    Some(Timing::of(replies.iter().map(milliseconds).sum::<f64>() / 1000.0))
}

/// Each scrambled cube as Kociemba's facelets: for each sticker of the net, the face that it belongs on.
fn facelets(scrambles: &[String]) -> Vec<String> {
    let cube = Puzzle::named("cube:3").unwrap();
    let file: toml::Table = cube.to_toml().parse().unwrap();
    let places = file["goal"].as_str().unwrap().split([' ', '/']).collect_vec();
    // A piece and a sticker are both written as a name and a number, such as `URF+1`.
    let split = |text: &str| {
        let (name, number) = text.split_once('+').unwrap_or((text, "0"));
        (name.to_owned(), number.parse::<usize>().unwrap())
    };
    let of_scramble = |scramble: &String| {
        let position = cube.scrambled(scramble, Notation::default()).unwrap().to_string();
        let pieces = position.split([' ', '/']).map(split).collect_vec();
        let mut facelets = String::new();
        for face in file["faces"].as_array().unwrap() {
            for (place, sticker) in face["stickers"].as_str().unwrap().split([' ', '/']).map(split) {
                // A centre is in no place, and never moves.
                facelets +=
                    places.iter().position(|&own| own == place).map_or(face["name"].as_str().unwrap(), |place| {
                        let (piece, twist) = &pieces[place];
                        &piece[(sticker + piece.len() - twist) % piece.len()..][..1]
                    });
            }
        }
        facelets
    };
    scrambles.iter().map(of_scramble).collect()
}

/// One start of each family, beside the average length that the winners of Santa 2023 found for it.
pub fn large(_: &Bench) {
    let colours = |side: usize| {
        (
            format!("cube {side}"),
            cube(side as i32),
            (0..6 * side * side).map(|place| place / side / side).collect::<Vec<_>>(),
        )
    };
    let distinct =
        |rows, half| (format!("globe {rows} {half}"), globe(rows, half), (0..(rows + 1) * 2 * half).collect());
    let beads = [vec![0; 2], vec![1; 31], vec![2; 31]].concat();
    let puzzles = [
        (colours(4), 66.7),
        (colours(5), 97.1),
        (colours(7), 208.8),
        (colours(10), 461.5),
        (colours(19), 1620.0),
        (("wreath 33".into(), wreath(33), beads), 75.0),
        (distinct(1, 8), 56.6),
        (distinct(3, 4), 40.3),
        (distinct(3, 33), 1107.0),
    ];
    for ((name, moves, colours), winners) in puzzles {
        cold(|cache| {
            std::fs::write(cache.join("puzzle.toml"), file(&moves, |place| colours[place], "inverses")).unwrap();
            let path = format!("'{}'", cache.join("puzzle.toml").display());
            let start = fewest(&format!("scramble {path} --seed 1"), "", cache).output;
            solve(&format!("{name} (winners {winners})"), &format!("{path} --time 30 --memory 4GiB"), &start, cache);
        });
    }
}

/// Seven levels of GNOME Klotski, and Climb 24. The project may not include them, so they come from the `--sets`.
pub fn blocks(bench: &Bench) {
    for name in ["american-pie", "ithaca", "lodzianka", "pelopones", "shark", "sunshine", "transeuropa", "climb24"] {
        let Some(text) = bench.needed_set(&format!("{name}.toml")) else { continue };
        let run = solve_file(&text, "--quick --time 60 --memory 4GiB");
        let length = run.answers().next().expect("an answer")["length"].as_u64();
        let result = length.map_or("no solution".into(), |length| format!("{length} moves"));
        println!("  {name:<16}{result:>12}, {} MiB", run.peak_bytes >> 20);
    }
}
