//! Scrambles can be solved, and each position is as likely as any other.

use std::ops::ControlFlow;

use itertools::Itertools;

use super::{blocks, graphs, permutations, samples, tiles, twisty};
use crate::{Options, Position, Puzzle, Solver, Status};

fn scrambles(puzzle: &Puzzle, count: usize) -> Vec<Position> {
    let mut positions = Vec::new();
    let _ = Solver::new(Options::default()).scramble(puzzle, 1, &mut |position| {
        positions.push(position);
        if positions.len() < count { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    positions
}

#[test]
fn every_scramble_has_a_solution() {
    let kinds = [tiles::small, graphs::small, blocks::small, permutations::small, twisty::restricted];
    let mut judged = 0;
    for sample in kinds.into_iter().flat_map(|make| samples(20, make)) {
        let (puzzle, mut solver) = (sample.puzzle(), Solver::new(Options::default()));
        for position in scrambles(&puzzle, 3) {
            assert_eq!(
                solver.solve(&puzzle, &position).unwrap().status,
                Status::Optimal,
                "{position}\n{}",
                sample.file
            );
            judged += 1;
        }
    }
    assert!(judged > 100, "only {judged} were judged");
}

#[test]
fn scrambles_are_uniform() {
    for (name, positions) in [("tiles:3x2", 360), ("topspin:6", 720), ("burnt-pancake:4", 384)] {
        let counts = scrambles(&Puzzle::named(name).unwrap(), 30 * positions).iter().map(Position::to_string).counts();
        let chi_squared: f64 = counts.values().map(|&count| (count as f64 - 30.0).powi(2) / 30.0).sum();
        assert_eq!(counts.len(), positions, "{name}");
        assert!(
            (chi_squared - positions as f64).abs() < 4.0 * (2.0 * positions as f64).sqrt(),
            "{name}: {chi_squared}"
        );
    }
}
