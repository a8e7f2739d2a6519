//! Makes the [`Instance`] of a puzzle that has a tolerance.
//!
//! Its setting has every goal, even one that the proofs rule out, since a position near it may still be reached. The
//! suboptimal search knows no tolerance, and gets a setting of its own with the exact goals that the proofs have found.

use std::borrow::Cow;
use std::sync::Arc;

use itertools::Itertools;

use super::instance::{Instance, Setting};
use crate::control::Limits;
use crate::group::{Model, Reduced, Tolerance, assemble};
use crate::proof::{Chains, Prospect, prospect_in_group, prospect_on_board};
use crate::puzzle::{Permutations, Position, Puzzle, Rules, Targets};
use crate::space::Compiled;

impl Instance {
    /// What [`new`](Self::new) does under a tolerance.
    pub(super) fn tolerant(
        puzzle: &Puzzle,
        start: &Position,
        targets: &Targets<'_>,
        chains: &mut Chains,
        limits: &Limits<'_>,
    ) -> Result<Self, String> {
        let mut instance = match &puzzle.rules {
            Rules::Sliding(board) => {
                let Prospect { aims, solvable } = prospect_on_board(puzzle, board, start, targets, limits)?;
                let (compiled, exact) = Compiled::tolerant(board, puzzle.metric, start, targets, &aims);
                Self {
                    exact_aim: (!aims.is_empty()).then_some(Setting::Board(exact)),
                    ..Self::on_board(compiled, solvable)
                }
            }
            Rules::Permutation(permutations) => Self::tolerant_group(permutations, start, targets, chains, limits)?,
        };
        instance.solvable |= targets.are_met_by(start);
        Ok(instance)
    }

    fn tolerant_group(
        permutations: &Permutations,
        start: &Position,
        targets: &Targets<'_>,
        chains: &mut Chains,
        limits: &Limits<'_>,
    ) -> Result<Self, String> {
        let goals = targets.patterns.iter().collect_vec();
        let pieces = assemble(permutations, start, &goals).and_then(|pieces| {
            // Two pieces that no goal names may still differ in how many of their stickers are right. The start is a goal
            // for a moment, so that the model tells them all apart.
            let named = pieces.goals.iter().chain([&pieces.start]).collect_vec();
            let mut reduced = with_every_goal(&pieces.permutations, &pieces.start, &named);
            reduced.model.goals.pop();
            let misses = pieces.misses(&reduced, start, &goals)?;
            Some((pieces.permutations, reduced, misses))
        });
        let (permutations, mut reduced, misses) = match pieces {
            Some((permutations, reduced, misses)) => (Cow::Owned(permutations), reduced, Some(misses)),
            None => (Cow::Borrowed(permutations), with_every_goal(permutations, start, &goals), None),
        };
        let has_stickers = misses.is_some();
        let tolerance = Tolerance { places: targets.tolerance, misses };
        let Prospect { aims, solvable } = prospect_in_group(&permutations, &reduced, &tolerance, chains, limits)?;
        let exact_aim =
            (!aims.is_empty()).then(|| Setting::Group(Arc::new(Model { goals: aims, ..reduced.model.clone() })));
        let is_plain = reduced.model.is_plain();
        reduced.model.tolerance = Some(tolerance);
        let mut instance = Self::in_group(reduced);
        instance.positions = instance.positions.min(chains.rough_order().unwrap_or(f64::INFINITY));
        if has_stickers {
            instance.cells.clear();
        }
        Ok(Self { exact_aim, solvable, is_plain, ..instance })
    }

    /// What [`unproved`](Self::unproved) does under a tolerance.
    pub(super) fn tolerant_unproved(puzzle: &Puzzle, start: &Position, targets: &Targets<'_>) -> Self {
        match &puzzle.rules {
            Rules::Sliding(board) => {
                Self::on_board(Compiled::tolerant(board, puzzle.metric, start, targets, &[]).0, false)
            }
            Rules::Permutation(permutations) => {
                let mut reduced = Reduced::new(permutations, start, &targets.patterns.iter().collect_vec());
                reduced.model.tolerance = Some(Tolerance { places: targets.tolerance, misses: None });
                Self::in_group(reduced)
            }
        }
    }

    pub fn has_tolerance(&self) -> bool {
        match &self.setting {
            Setting::Board(layout) => layout.tolerant_goals.is_some(),
            Setting::Group(model) => model.tolerance.is_some(),
        }
    }

    /// The setting of the suboptimal search. Under a tolerance there is none unless the proofs have found an exact goal.
    pub fn aim(&self) -> Option<&Setting> {
        if self.has_tolerance() { self.exact_aim.as_ref() } else { Some(&self.setting) }
    }
}

fn with_every_goal(permutations: &Permutations, start: &Position, goals: &[&Position]) -> Reduced {
    Reduced::new(permutations, start, goals).narrowed(permutations, start, goals, &(0..goals.len()).collect_vec())
}
