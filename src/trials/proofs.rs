//! No proof denies a solution that there is, or promises one that there is not.

use super::{Random, Sample, plain, samples, tiles};
use crate::proof::{Finding, examine};

/// Returns how many were refuted, and how many promised a solution.
fn judge(usual: u64, make: fn(&mut Random) -> Sample) -> (u64, u64) {
    let (mut refuted, mut promised) = (0, 0);
    for sample in samples(usual, make) {
        let puzzle = sample.puzzle();
        let start = puzzle.start().unwrap();
        let (claim, tally) = match examine(&puzzle, start, &puzzle.goal.targets(start)) {
            Finding::Impossible(_) => (false, &mut refuted),
            Finding::Open { solvable: true, .. } => (true, &mut promised),
            Finding::Open { .. } => continue,
        };
        if let Ok(truth) = plain::solve(&sample, 25_000) {
            assert_eq!(claim, truth.is_some(), "{}", sample.file);
            *tally += 1;
        }
    }
    (refuted, promised)
}

#[test]
fn small_boards() {
    let (refuted, promised) = judge(4000, tiles::small);
    assert!(refuted > 100 && promised > 50, "{refuted} refuted and {promised} promised");
}
