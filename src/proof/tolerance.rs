//! Decides whether a start can come within a tolerance of a goal.
//!
//! A position is within a tolerance of k places just if it meets some *relaxed* goal, which leaves at most k of the
//! goal's places open. Those are ordinary partial goals, on which the other proofs give their verdicts. One that is
//! possible proves that there is a solution, and gives the suboptimal search something to aim at. That there is none is
//! proved only if every relaxed goal is refuted. Where they are too many, a sample is tried, which can refute nothing.

use std::slice;

use itertools::Itertools;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use super::invariants::Invariants;
use super::{Chains, Finding, examine};
use crate::control::Limits;
use crate::group::{GoalConstraint, Reduced, Tolerance};
use crate::puzzle::{Board, Cell, Permutations, Position, Puzzle, Targets};
use crate::wording::counted;

/// The relaxed goals that leave one number of slots open may have so many slots together. A few are tried in any case.
const WORK: usize = 1 << 18;
const FEWEST_TRIES: usize = 8;
/// So many relaxed goals at most get a stabiliser chain, since each needs a new one.
const MOST_CHAINS: usize = 64;

/// What the proofs say of a start for which they do not rule out a solution.
pub struct Prospect<G> {
    /// Exact goals that are within the tolerance and have not been refuted. None may have been found.
    pub aims: Vec<G>,
    /// Whether one of them is sure to be reachable.
    pub solvable: bool,
}

/// A slot in which a goal asks for something, with the fewest and the most places that differ if it is not met.
struct Asked {
    slot: usize,
    orbit: usize,
    fewest: u32,
    /// The fewest if all other slots of its orbit are met.
    fewest_alone: u32,
    most: u32,
}

/// What has come of the relaxed goals of one goal.
enum Outcome<G> {
    Refuted,
    Aim { goal: G, solvable: bool },
    Undecided,
}

/// Asks `judge` about the sets of slots that may be left open, from those of `first_size` slots on.
fn relax<G>(
    asked: &[Asked],
    first_size: usize,
    tolerance: u32,
    limits: &Limits<'_>,
    mut judge: impl FnMut(&[usize]) -> Outcome<G>,
) -> Outcome<G> {
    let (tries, last_size) = ((WORK / asked.len().max(1)).max(FEWEST_TRIES), asked.len().min(tolerance as usize));
    let (mut random, mut is_refuted, mut size) = (Xoshiro256PlusPlus::seed_from_u64(0), true, first_size);
    while size <= last_size {
        let count = (0..size).fold(1.0, |ways, taken| ways * (asked.len() - taken) as f64 / (taken + 1) as f64);
        is_refuted &= count <= tries as f64;
        let sets: Box<dyn Iterator<Item = Vec<usize>>> = if count <= tries as f64 {
            Box::new((0..asked.len()).combinations(size))
        } else {
            Box::new((0..tries).map(|_| rand::seq::index::sample(&mut random, asked.len(), size).into_vec()))
        };
        for set in sets {
            let slots = || set.iter().map(|&index| &asked[index]);
            let fewest = || {
                let in_orbit = slots().counts_by(|slot| slot.orbit);
                let places =
                    slots().map(|slot| if in_orbit[&slot.orbit] == 1 { slot.fewest_alone } else { slot.fewest });
                places.fold(0, u32::saturating_add)
            };
            // Where a slot is a piece of several stickers, only some ways to miss these slots may be within the tolerance.
            // Such a set must be refuted too, but it is no aim.
            let is_aim = slots().map(|slot| slot.most).sum::<u32>() <= tolerance;
            if !is_aim && (!is_refuted || fewest() > tolerance) {
                continue;
            }
            if limits.check().is_err() {
                return Outcome::Undecided;
            }
            match judge(&slots().map(|asked| asked.slot).collect_vec()) {
                Outcome::Refuted => {}
                aim @ Outcome::Aim { .. } if is_aim => return aim,
                _ => is_refuted = false,
            }
        }
        // Once nothing can be refuted, only an aim is looked for, and the sizes may be sampled too.
        size = if is_refuted { size + 1 } else { (size + size / 2).min(last_size).max(size + 1) };
    }
    if is_refuted { Outcome::Refuted } else { Outcome::Undecided }
}

/// Joins the finding on the exact `goals` with the outcomes of their relaxed ones. It fails with the reason why there is
/// no solution.
fn conclude<G: Clone>(
    exact: Finding,
    goals: &[G],
    tolerance: u32,
    mut relaxed: impl FnMut(usize) -> Outcome<G>,
) -> Result<Prospect<G>, String> {
    let reason = match exact {
        Finding::Open { goals: open, solvable } => {
            return Ok(Prospect { aims: open.into_iter().map(|goal| goals[goal].clone()).collect(), solvable });
        }
        Finding::Impossible(reason) => reason,
    };
    let mut is_refuted = true;
    for goal in 0..goals.len() {
        match relaxed(goal) {
            Outcome::Refuted => {}
            Outcome::Aim { goal, solvable } => return Ok(Prospect { aims: vec![goal], solvable }),
            Outcome::Undecided => is_refuted = false,
        }
    }
    if is_refuted {
        return Err(format!(
            "{reason} A tolerance of {} is not enough to get round that.",
            counted(tolerance, "place")
        ));
    }
    Ok(Prospect { aims: Vec::new(), solvable: false })
}

fn outcome<G>(finding: Finding, goal: G) -> Outcome<G> {
    match finding {
        Finding::Impossible(_) => Outcome::Refuted,
        Finding::Open { solvable, .. } => Outcome::Aim { goal, solvable },
    }
}

/// Tries the proofs for a board whose `targets` have a tolerance.
pub fn prospect_on_board(
    puzzle: &Puzzle,
    board: &Board,
    start: &Position,
    targets: &Targets<'_>,
    limits: &Limits<'_>,
) -> Result<Prospect<Position>, String> {
    let examine = |goals: &[Position]| examine(puzzle, board, start, &targets.exactly(goals));
    conclude(examine(&targets.patterns), &targets.patterns, targets.tolerance, |goal| {
        // A goal cannot leave open a part of a block.
        if !board.has_only_tiles(start) {
            return Outcome::Undecided;
        }
        let goal = &targets.patterns[goal];
        let asked = goal.cells.iter().positions(|cell| ![Cell::Any, Cell::Wall].contains(cell));
        let asked = asked.map(|slot| Asked { slot, orbit: 0, fewest: 1, fewest_alone: 1, most: 1 }).collect_vec();
        // Two arrangements of the same tiles cannot differ in one cell alone.
        relax(&asked, if goal.is_complete() { 2 } else { 1 }, targets.tolerance, limits, |open| {
            let mut relaxed = goal.clone();
            open.iter().for_each(|&cell| relaxed.cells[cell] = Cell::Any);
            outcome(examine(slice::from_ref(&relaxed)), relaxed)
        })
    })
}

/// Tries the proofs for a permutation puzzle with this `tolerance`. `exact` is its model without one.
pub fn prospect_in_group(
    permutations: &Permutations,
    exact: &Reduced,
    tolerance: &Tolerance,
    chains: &mut Chains,
    limits: &Limits<'_>,
) -> Result<Prospect<Vec<GoalConstraint>>, String> {
    let (goals, invariants) = (&exact.model.goals, Invariants::new(exact, permutations));
    let mut chains_left = MOST_CHAINS;
    conclude(chains.examine(permutations, exact, limits), goals, tolerance.places, |goal| {
        let asked = goals[goal].iter().positions(|constraint| *constraint != GoalConstraint::ANYTHING).map(|slot| {
            let (fewest, most) = tolerance.extremes(goal, slot);
            let fewest_alone = tolerance.fewest_alone(&exact.model, goal, slot);
            Asked { slot, orbit: exact.model.orbit_of[slot], fewest, fewest_alone, most }
        });
        relax(&asked.collect_vec(), 1, tolerance.places, limits, |open| {
            let mut relaxed = goals[goal].clone();
            open.iter().for_each(|&slot| relaxed[slot] = GoalConstraint::ANYTHING);
            if invariants.refute(&relaxed).is_some() {
                return Outcome::Refuted;
            }
            let Some(fewer) = chains_left.checked_sub(1) else { return Outcome::Undecided };
            chains_left = fewer;
            let mut own = exact.clone();
            own.model.goals = vec![relaxed.clone()];
            outcome(chains.examine(permutations, &own, limits), relaxed)
        })
    })
}
