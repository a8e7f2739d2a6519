//! Easy starts of wide puzzles, where one breadth-first layer can cost more than all of IDA*.

use crate::process::{cold, fewest, usual};
use crate::{Bench, row};

const STARTS: [(&str, &str); 7] = [
    ("pancake:700", "f5 f40 f17"),
    ("pancake:200", "f5 f140 f17 f99 f60 f200"),
    ("burnt-pancake:400", "f5 f40 f17 f300"),
    ("topspin:2000", "L X L L X L X"),
    ("lrx:5000", "L X L L X L X"),
    ("tiles:100x100", "D D R D R R U R"),
    ("tiles:60x60 --metric push", "D9 R20 U4 R7"),
];

/// `auto` beside the better of the two engines that it chooses from. An engine that reaches a limit does not count.
pub fn easy_starts(_: &Bench) {
    for (puzzle, scramble) in STARTS {
        let run = |engine: &str| {
            let limits = "--threads 1 --time 2 --memory 1GiB";
            let arguments = format!("solve {puzzle} --scramble '{scramble}' --engine {engine} {limits} --json");
            usual(3, || cold(|cache| fewest(&arguments, "", cache))).unwrap()
        };
        let (auto, others) = (run("auto"), ["ida", "bidirectional"].map(|engine| (engine, run(engine))));
        let finished = others.iter().filter(|(_, run)| run.answers().all(|answer| answer["status"] == "optimal"));
        let (engine, best) = finished.min_by(|one, other| one.1.seconds.total_cmp(&other.1.seconds)).unwrap();
        assert_eq!(auto.lengths(), best.lengths());
        row(puzzle, &auto, &format!("{engine} in {} MiB,", best.peak_bytes >> 20), Some(best));
    }
}
