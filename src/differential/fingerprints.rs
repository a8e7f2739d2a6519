//! Node counts of fixed starts. On one thread, with no time limit and no cache, they repeat exactly, on any processor.
//!
//! A change that is meant only to make the search faster must leave them all as they are. One that prunes otherwise
//! changes the counts of its heuristic, and one that tunes the planner, the selector or the cost model changes only
//! those with no heuristic named. The failure prints the new counts.

use std::num::NonZeroUsize;

use crate::platform::portably;
use crate::{Metric, Notation, Options, Puzzle, Solver, Status};

enum Start {
    Position(&'static str),
    /// A position that is solved in the metric `push`.
    Pushed(&'static str),
    Scramble(&'static str),
}
use Start::{Position, Pushed, Scramble};

const EIGHT: &str = "7 2 4/5 0 6/8 3 1";
/// Number 12 of Korf's hundred, turned round for the goal that has the empty cell last. He gives 45 moves.
const FIFTEEN: &str = "1 3 5 6/0 13 14 9/11 4 8 12/10 7 15 2";
const PANCAKES: &str = "9 14 3 17 6 11 1 19 8 13 4 16 20 2 10 15 7 18 5 12";
const POCKET: &str = "R U2 F' R2 U F2 R' U F";

/// The puzzle, the start, the heuristic, and then the shortest length and the nodes that are expanded.
#[rustfmt::skip]
const FINGERPRINTS: [(&str, Start, Option<&str>, [u64; 2]); 9] = [
    ("tiles:3x3",  Position(EIGHT),               Some("none"),           [20, 112_570]),
    ("tiles:3x3",  Position(EIGHT),               Some("manhattan"),      [20, 390]),
    ("tiles:4x4",  Position(FIFTEEN),             Some("additive-5-5-5"), [45, 4490]),
    ("tiles:3x3",  Pushed("8 6 7/2 5 4/3 0 1"),   Some("pushes-4"),       [20, 139]),
    ("pancake:20", Position(PANCAKES),            Some("gaps"),           [20, 329]),
    ("cube:2",     Scramble(POCKET),              Some("subgroup-1"),     [7, 7]),
    ("cube:2",     Scramble(POCKET),              Some("perimeter-4"),    [7, 86]),
    ("tiles:4x4",  Position(FIFTEEN),             None,                   [45, 207_392]),
    ("cube:2",     Scramble(POCKET),              None,                   [7, 944]),
];

fn length_and_nodes(name: &str, start: &Start, heuristic: Option<&str>) -> [u64; 2] {
    let mut puzzle = Puzzle::named(name).unwrap();
    if matches!(start, Pushed(_)) {
        puzzle = puzzle.with_metric(Metric::Push).unwrap();
    }
    let start = match start {
        Position(text) | Pushed(text) => puzzle.position(text),
        Scramble(moves) => puzzle.scrambled(moves, Notation::default()),
    };
    // The memory sets the size of the transposition table, and which tables may be built.
    let (heuristic, threads, memory) = (heuristic.map(String::from), NonZeroUsize::new(1), Some(1 << 28));
    let options = Options { heuristic, threads, memory, ..Options::default() };
    let answer = Solver::new(options).solve(&puzzle, &start.unwrap()).unwrap();
    assert_eq!(answer.status, Status::Optimal, "{name}");
    [answer.length.unwrap(), answer.stats.expanded]
}

fn check_all() {
    let found = FINGERPRINTS.map(|(name, start, heuristic, _)| length_and_nodes(name, &start, heuristic));
    assert_eq!(found, FINGERPRINTS.map(|(.., pinned)| pinned));
}

#[test]
fn with_vector_code() {
    check_all();
}

#[test]
fn with_portable_code() {
    portably(check_all);
}

#[test]
fn counting_the_solutions_repeats_too() {
    let puzzle = Puzzle::named("pancake:7").unwrap();
    let start = puzzle.position("3 7 1 5 2 6 4").unwrap();
    let (heuristic, threads) = (Some("none".into()), NonZeroUsize::new(1));
    let options = Options { heuristic, threads, count: true, ..Options::default() };
    let counts = [(); 5].map(|()| Solver::new(options.clone()).solve(&puzzle, &start).unwrap().stats.expanded);
    assert_eq!(counts, [counts[0]; 5]);
}
