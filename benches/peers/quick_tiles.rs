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
        for side in [6, 7] {
            let published = bench.set(&format!("deepcubea{side}x{side}.txt"));
            let (name, boards) =
                published.map_or_else(|| ("random", random_boards(side, side, 10)), |set| ("DeepCubeA's", set));
            solve(
                &format!("{name} {side}×{side}, 10 s"),
                &format!("tiles:{side}x{side} --time 10"),
                &first(10, &boards),
                cache,
            );
        }
        let few = bench.boards.min(5);
        for (side, seconds, count) in [(10, 10, few), (30, 10, few), (50, 30, 1), (100, 60, 1)] {
            let arguments = format!("tiles:{side}x{side} --time {seconds}");
            solve(&format!("{side}×{side}, {seconds} s"), &arguments, &random_boards(side, side, count), cache);
        }
        solve("5×5, 10 s", &format!("tiles:5x5 --goal {goal} --time 10"), &first(bench.boards, &boards), cache);
    });
}

fn first(count: usize, boards: &str) -> String {
    boards.split_inclusive('\n').take(count).collect()
}
