//! A model with its solved positions and its symmetries, from which its heuristics are derived.

use std::sync::Arc;

use itertools::Itertools;

use super::{Model, Orbit, Symmetries, Value};

pub struct GroupStructure {
    pub model: Arc<Model>,
    /// Every position that meets a goal.
    pub goals: Vec<Vec<Value>>,
    pub symmetries: Symmetries,
}

impl GroupStructure {
    pub fn new(model: Arc<Model>, goals: Vec<Vec<Value>>) -> Self {
        let symmetries = Symmetries::new(&model, goals.iter().exactly_one().ok().map(Vec::as_slice));
        Self { model, goals, symmetries }
    }

    /// Whether a position may be looked up by its inverse. If all pieces are distinct, a position is one element of the
    /// group. If the inverse of each move is a move too, then a solution of that element, reversed and inverted, solves
    /// its inverse, so the two are equally far from the goal. Move constraints can break this, and are the caller's to
    /// check.
    pub fn is_invertible(&self) -> bool {
        self.goals.len() == 1 && self.model.orbits.iter().all(Orbit::is_plain) && self.model.has_inverses()
    }
}
