//! Backtrack search in a stabiliser chain (Sims, 1971) for an element that takes a position to a goal.
//!
//! Each element of the group is one choice of a transversal element at each level, and the choice at a level decides
//! for good which sticker ends at its base point. So the search tries, level by level, just the choices that meet the
//! goal there. If all pieces are distinct and the goal names them all, each level has at most one, and this is plain
//! sifting. A search that runs out of choices has ruled out every element of the chain.

use std::cmp::Reverse;

use itertools::Itertools;

use super::{Chain, GoalConstraint, Model, Point, Value};

/// The points that a search may look at, beyond a few straight descents. More would decide more goals with identical
/// pieces, and delay the search for moves where it cannot.
const BACKTRACKING_WORK: usize = 1 << 20;
/// What a node costs beside its points, counted in points.
const NODE_OVERHEAD: usize = 20;

/// Whether the chain has an element that takes the position to the goal.
pub enum Fit {
    /// This one does, as a pull of points.
    Found(Vec<Point>),
    /// The chain has none. No choice gets past this level.
    Stuck(usize),
    /// There were too many choices to try.
    Undecided,
}

impl Model {
    /// How many stickers would meet `constraint` in `slot`.
    pub fn choices(&self, slot: usize, constraint: &GoalConstraint) -> usize {
        let orbit = self.orbit(slot);
        let suited = orbit.classes.iter().filter(|class| constraint.suits(class));
        suited.map(|class| class.count * (orbit.orientations / constraint.modulus) as usize).sum()
    }

    /// The order of slots in which to search for `goal`. Those with the fewest choices go first, so that a failure
    /// among them is found once, and not again under each choice for another slot.
    pub fn base_for(&self, goal: &[GoalConstraint]) -> Vec<usize> {
        let key = |slot: usize| {
            (
                goal[slot] == GoalConstraint::ANYTHING,
                self.choices(slot, &goal[slot]),
                Reverse(self.orbit(slot).slots.len()),
                slot,
            )
        };
        (0..goal.len()).map(key).sorted_unstable().map(|(.., slot)| slot).collect()
    }

    /// Searches `chain`, which must have been built on the `base` that [`Self::base_for`] gives for `goal`.
    pub fn fit(&self, chain: &Chain, base: &[usize], start: &[Value], goal: &[GoalConstraint]) -> Fit {
        let base = &base[..base.partition_point(|&slot| goal[slot] != GoalConstraint::ANYTHING)];
        let stickers = self.stickers(start);
        let budget = BACKTRACKING_WORK + 4 * base.len() * stickers.len();
        let mut search = Backtrack { model: self, chain, goal, base, stickers: &stickers, budget, deepest: 0 };
        search.descend(0, (0..stickers.len() as Point).collect())
    }
}

/// Fills the slots of the base in turn, and backs up where pieces are identical or twists are open.
struct Backtrack<'a> {
    model: &'a Model,
    chain: &'a Chain,
    goal: &'a [GoalConstraint],
    base: &'a [usize],
    stickers: &'a [Value],
    /// The work that is left, in points looked at.
    budget: usize,
    deepest: usize,
}

impl Backtrack<'_> {
    fn descend(&mut self, level: usize, pull: Vec<Point>) -> Fit {
        let Some(&slot) = self.base.get(level) else { return Fit::Found(pull) };
        let (chain, stickers, orbit, constraint) = (self.chain, self.stickers, self.model.orbit(slot), self.goal[slot]);
        self.deepest = self.deepest.max(level);
        for pull in chain.choices(level, &pull, move |point| orbit.meets(stickers[point as usize], &constraint)) {
            let Some(left) = self.budget.checked_sub(pull.len() + NODE_OVERHEAD) else { return Fit::Undecided };
            self.budget = left;
            match self.descend(level + 1, pull) {
                Fit::Stuck(_) => {}
                end => return end,
            }
        }
        Fit::Stuck(self.deepest)
    }
}
