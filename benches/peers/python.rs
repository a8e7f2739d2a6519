//! The Python package beside the command. It takes `python3` from PATH, and needs the package installed there.

use std::path::Path;
use std::time::Duration;

use crate::Bench;
use crate::process::{Timing, cold, command, fewest, median, time};
use crate::tiles::{hundred_boards, random_boards};

/// Solves the boards of standard input by the expression `answers`, and prints its own seconds and their lengths.
fn python(puzzle: &str, answers: &str, boards: &str, cache: &Path) -> Option<Timing> {
    let script = format!(
        "import sys, time, fewest
began, boards, limits = time.perf_counter(), sys.stdin.read().splitlines(), dict(threads=1, memory=10**9)
puzzle = fewest.Puzzle('{puzzle}')
lengths = [answer.length for answer in {answers}]
print(time.perf_counter() - began, *lengths)"
    );
    let timing = time(command("python3 -c").arg(script).env("FEWEST_CACHE", cache), boards, Duration::MAX);
    timing.filter(|timing| !timing.output.is_empty())
}

fn compare(work: &str, puzzle: &str, answers: &str, boards: &str, cache: &Path) {
    let solve = format!("solve {puzzle} --batch - --json --memory 1GB --threads 1");
    // The two take turns, so that a slow minute slows both.
    let (ours, theirs): (Vec<_>, Vec<_>) =
        (0..21).map(|_| (python(puzzle, answers, boards, cache), Some(fewest(&solve, boards, cache)))).unzip();
    let (Some(ours), Some(theirs)) = (median(ours), median(theirs)) else {
        return println!("  {work}: python3 is not on PATH, or cannot import fewest");
    };
    let (inner, lengths) = ours.output.trim().split_once(' ').unwrap();
    assert!(lengths.split(' ').map(|length| length.parse::<u64>().unwrap()).eq(theirs.lengths()));
    let inner: f64 = inner.parse().unwrap();
    println!(
        "  {work:<48}{inner:>9.4} s, {:.4} s with Python's start;  the command {:.4} s: {:.2} and {:.2} times as long",
        ours.seconds,
        theirs.seconds,
        inner / theirs.seconds,
        ours.seconds / theirs.seconds,
    );
}

pub fn beside_command(bench: &Bench) {
    let (batch, each) = ("puzzle.solve_batch(boards, **limits)", "(puzzle.solve(board, **limits) for board in boards)");
    let (name, boards) = hundred_boards(bench);
    cold(|cache| {
        fewest("tables build tiles:4x4 --memory 1GB", "", cache);
        compare(&format!("{name}, tables ready, as a batch"), "tiles:4x4", batch, &boards, cache);
        compare(&format!("{name}, tables ready, a call each"), "tiles:4x4", each, &boards, cache);
    });
    let (boards, anew) = (random_boards(3, 3, 10_000), "(fewest.Puzzle(board).solve(**limits) for board in boards)");
    cold(|cache| compare("10,000 of 3×3, a call each", "tiles:3x3", each, &boards, cache));
    cold(|cache| compare("10,000 of 3×3, a `Puzzle` and a call each", "tiles:3x3", anew, &boards, cache));
}
