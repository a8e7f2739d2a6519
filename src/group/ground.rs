//! A model with its solved positions and its symmetries: what its tables are derived from.

use itertools::Itertools;

use super::{Model, Orbit, Symmetries, Value};

pub struct Ground {
    pub model: Model,
    pub goals: Vec<Vec<Value>>,
    pub symmetries: Symmetries,
}

impl Ground {
    pub fn new(model: Model, goals: Vec<Vec<Value>>) -> Self {
        let symmetries = Symmetries::new(&model, goals.iter().exactly_one().ok().map(Vec::as_slice));
        Self { model, goals, symmetries }
    }

    /// Whether each position is one element of the group, whose inverse is as far from the goal without restrictions.
    pub fn is_invertible(&self) -> bool {
        let is_plain =
            |orbit: &Orbit| orbit.is_distinct() && (orbit.ways == 1 || orbit.twisted as usize == orbit.slots.len());
        self.goals.len() == 1 && self.model.orbits.iter().all(is_plain) && self.model.has_inverses()
    }
}
