//! Solutions without proof on large boards: their lengths, and their times.

use crate::Bench;
use crate::process::cold;
use crate::quick::solve;
use crate::tiles::random_boards;

pub fn tiles(bench: &Bench) {
    let (goal, boards) =
        bench.set("korf-felner50.txt").map_or(("blank-last", random_boards(5, 5, 50)), |set| ("blank-first", set));
    cold(|cache| {
        solve("5×5", &format!("tiles:5x5 --goal {goal}"), &boards, cache);
        for (side, count) in [(50, 3), (100, 3)] {
            solve(&format!("{side}×{side}"), &format!("tiles:{side}x{side}"), &random_boards(side, side, count), cache);
        }
        for (side, seconds, count) in [(6, 10, 5), (7, 10, 5), (10, 10, 5), (30, 10, 5), (50, 30, 1), (100, 60, 1)] {
            let arguments = format!("tiles:{side}x{side} --time {seconds}");
            solve(&format!("{side}×{side}, {seconds} s"), &arguments, &random_boards(side, side, count), cache);
        }
        solve("5×5, 10 s", &format!("tiles:5x5 --goal {goal} --time 10"), &boards, cache);
    });
}
