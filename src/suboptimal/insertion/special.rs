//! The special orbits of a puzzle, as a puzzle of their own with the same moves.

use super::Tools;
use crate::group::{GoalConstraint, Model, Value};

pub struct Special {
    pub model: Model,
    /// The whole puzzle's slot for each of its own.
    slots: Vec<usize>,
}

impl Special {
    pub fn new(whole: &Model, tools: &Tools) -> Self {
        let (model, slots) = whole.restricted_to(&tools.special_orbits(whole));
        Self { model, slots }
    }

    pub fn position(&self, whole: &[Value]) -> Vec<Value> {
        self.slots.iter().map(|&slot| whole[slot]).collect()
    }

    /// Whether a `position` of the `whole` puzzle meets `goal` in these orbits.
    pub fn meets(&self, whole: &Model, position: &[Value], goal: &[GoalConstraint]) -> bool {
        self.slots.iter().all(|&slot| whole.orbit(slot).meets(position[slot], &goal[slot]))
    }
}
