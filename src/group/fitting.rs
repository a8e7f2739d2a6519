//! Looks in a stabiliser chain for an element that takes a position to a goal.

use std::cmp::Reverse;

use itertools::Itertools;

use super::{Chain, GoalConstraint, Model, Point, Value};

pub enum Fit {
    /// This pull of points does.
    Found(Vec<Point>),
    /// The chain has none. No choice gets past this level.
    Stuck(usize),
    /// There were too many choices to try.
    Undecided,
}

impl Model {
    /// How many faces would meet `want` in `slot`.
    pub fn choices(&self, slot: usize, want: &GoalConstraint) -> usize {
        let orbit = self.orbit(slot);
        let suited = orbit.classes.iter().filter(|class| want.suits(class));
        suited.map(|class| class.count * (orbit.orientations / want.modulus) as usize).sum()
    }

    /// The slots that leave no choice go first, so that a failure among them is found once.
    pub fn base_for(&self, goal: &[GoalConstraint]) -> Vec<usize> {
        let key = |&slot: &usize| {
            (
                goal[slot] == GoalConstraint::ANYTHING,
                self.choices(slot, &goal[slot]),
                Reverse(self.orbit(slot).slots.len()),
            )
        };
        (0..goal.len()).sorted_by_cached_key(key).collect()
    }

    /// `chain` has this `base`, which is the goal's.
    pub fn fit(&self, chain: &Chain, base: &[usize], start: &[Value], goal: &[GoalConstraint]) -> Fit {
        let base = &base[..base.partition_point(|&slot| goal[slot] != GoalConstraint::ANYTHING)];
        let stickers = self.stickers(start);
        let budget = (1 << 20) + 4 * base.len() * stickers.len();
        let mut fitting = Fitting { model: self, chain, goal, base, stickers: &stickers, budget, deepest: 0 };
        fitting.from(0, (0..stickers.len() as Point).collect())
    }
}

/// Fills the slots of the base in turn, and backs up where pieces are identical or twists are open.
struct Fitting<'a> {
    model: &'a Model,
    chain: &'a Chain,
    goal: &'a [GoalConstraint],
    base: &'a [usize],
    stickers: &'a [Value],
    /// In points looked at.
    budget: usize,
    deepest: usize,
}

impl Fitting<'_> {
    fn from(&mut self, level: usize, pull: Vec<Point>) -> Fit {
        let Some(&slot) = self.base.get(level) else { return Fit::Found(pull) };
        let (chain, stickers, orbit, want) = (self.chain, self.stickers, self.model.orbit(slot), self.goal[slot]);
        self.deepest = self.deepest.max(level);
        for pull in chain.choices(level, &pull, move |point| orbit.meets(stickers[point as usize], &want)) {
            let Some(left) = self.budget.checked_sub(pull.len() + 20) else { return Fit::Undecided };
            self.budget = left;
            match self.from(level + 1, pull) {
                Fit::Stuck(_) => {}
                end => return end,
            }
        }
        Fit::Stuck(self.deepest)
    }
}
