//! The goals of a board that has a tolerance.

use super::{ANY, Class, EMPTY, Layout, Moves};
use crate::group::NearGoal;

/// A goal that a solved position may miss in a few slots. Unlike an exact goal, it need not be a possible position.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct TolerantGoal {
    /// For each slot, the class that should cover it, or [`ANY`]. A block's class stands in all its slots.
    pub wanted: Vec<Class>,
    /// How many slots may differ: the puzzle's tolerance, less the cells that differ in every position.
    pub tolerance: u32,
}

impl TolerantGoal {
    /// `covering` gives the class of the piece that covers a slot.
    pub fn is_met(&self, covering: impl Fn(usize) -> Class) -> bool {
        let mut misses =
            self.wanted.iter().enumerate().filter(|&(slot, &class)| class != ANY && class != covering(slot));
        misses.nth(self.tolerance as usize).is_none()
    }

    /// The positions that meet it, on a board with so many one-cell pieces of each class.
    pub fn near(&self, counts: &[usize]) -> NearGoal<'_> {
        NearGoal {
            classes: counts.iter().copied().enumerate().collect(),
            values: vec![(0..).zip(0..counts.len()).collect()],
            slots: self.wanted.iter().map(|&class| (0, (class != ANY).then_some(class as usize))).collect(),
            misses: Box::new(|slot, class| u32::from(![ANY, class].contains(&self.wanted[slot]))),
            tolerance: self.tolerance,
        }
    }
}

impl Layout {
    /// Exact goals that name only those classes of which each stray piece makes a slot of a tolerant goal differ. So no
    /// more of their pieces than the tolerance can end away from where these goals have them.
    ///
    /// That holds for a class whose pieces all have slots in each goal, since a stray one leaves one of them to another
    /// class. It need not hold for several blocks of one class, which may cover each other's slots while all are astray.
    pub fn accountable_goals(&self, goals: &[TolerantGoal]) -> Vec<Vec<Class>> {
        let size = |class: usize| match &self.moves {
            Moves::Routes(routes) if self.has_blocks() => routes.shapes[class].0.len(),
            _ => 1,
        };
        let mut is_accountable: Vec<bool> =
            (0..self.counts.len()).map(|class| size(class) == 1 || self.counts[class] == 1).collect();
        is_accountable[EMPTY as usize] = false;
        for goal in goals {
            let mut slots = vec![0; self.counts.len()];
            goal.wanted.iter().filter(|&&class| class != ANY).for_each(|&class| slots[class as usize] += 1);
            for (class, slots) in slots.into_iter().enumerate() {
                is_accountable[class] &= slots == size(class) * self.counts[class];
            }
        }
        let exact = |goal: &TolerantGoal| {
            // A block stands in its first slot alone.
            let mut is_wanted = is_accountable.clone();
            let in_slot = |&class: &Class| {
                let Some(is_wanted) = is_wanted.get_mut(class as usize).filter(|is_wanted| **is_wanted) else {
                    return ANY;
                };
                *is_wanted = size(class as usize) == 1;
                class
            };
            goal.wanted.iter().map(in_slot).collect()
        };
        goals.iter().map(exact).collect()
    }
}
