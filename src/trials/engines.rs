//! Every engine, on one thread and on several, gives the judge's solutions in the judge's order.

use std::num::NonZeroUsize;
use std::time::Duration;

use super::plain::{self, Truth};
use super::{Random, Sample, permutations, samples, tiles};
use crate::{Engine, Notation, Options, Puzzle, Solver, Status};

const RUNS: [(Engine, usize); 6] = [
    (Engine::Auto, 1),
    (Engine::Auto, 2),
    (Engine::Bfs, 1),
    (Engine::Bidirectional, 1),
    (Engine::Ida, 1),
    (Engine::Ida, 3),
];

fn agree(usual: u64, make: fn(&mut Random) -> Sample) {
    let (mut judged, mut longest) = (0, 0);
    for sample in samples(usual, make) {
        let Ok(truth) = plain::solve(&sample, 40_000) else { continue };
        let length = truth.as_ref().map(|truth| truth.length);
        (judged, longest) = (judged + 1, longest.max(length.unwrap_or(0)));
        // Read back from `show`, which must lose nothing.
        let puzzle = Puzzle::from_toml(&sample.puzzle().to_toml()).unwrap();
        let start = puzzle.start().unwrap();
        for (engine, threads) in RUNS {
            // IDA* alone need not end where there is no solution.
            let time = (engine == Engine::Ida && truth.is_none()).then_some(Duration::from_millis(2));
            let (threads, memory) = (NonZeroUsize::new(threads), Some(1 << 28));
            let options =
                Options { limit: plain::LIMIT, count: true, engine, threads, time, memory, ..Options::default() };
            let answer = Solver::new(options).solve(&puzzle, start).unwrap();
            if time.is_some() && answer.status == Status::Unknown {
                continue;
            }
            assert_eq!(answer.stopped, None, "{engine}\n{}", sample.file);
            let first = answer.solutions.iter().map(|solution| solution.moves.clone()).collect();
            let found = answer.length.map(|length| Truth { length, count: answer.count.clone().unwrap(), first });
            assert_eq!(found, truth, "{engine} on {threads:?}\n{}", sample.file);
        }
        for moves in truth.iter().flat_map(|truth| &truth.first) {
            let verdict = puzzle.check(start, moves, Notation::Tile).unwrap();
            assert!(verdict.solved && Some(verdict.length) == length, "{moves}: {verdict:?}\n{}", sample.file);
        }
    }
    assert!(judged >= usual / 2 && longest >= 5, "only {judged} were judged, of at most {longest} moves");
}

#[test]
fn small_boards() {
    agree(600, tiles::small);
}

#[test]
fn large_boards() {
    agree(100, tiles::large);
}

#[test]
fn one_marked_tile() {
    agree(100, tiles::marked);
}

#[test]
fn small_permutations() {
    agree(400, permutations::small);
}

#[test]
fn large_permutations() {
    agree(60, permutations::large);
}
