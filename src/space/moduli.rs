//! A group's space with one state for each position, where some twists matter only modulo a divisor.
//!
//! A model counts the twists of all pieces in an orbit with one modulus, since a move is then one vector addition. A
//! piece whose twist matters by a smaller modulus so has several values that mean the same. That changes no distance,
//! but a census would count a position several times. This space reduces every twist by its own piece's modulus.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::turns::measure;
use super::{AnySpace, Class, Step, Traversal};
use crate::group::{Model, Orbit, Value};

pub struct ReducedTwists {
    inner: Arc<dyn AnySpace>,
    /// For each slot, its orbit; and for each orbit and value, the least value that means the same.
    orbit_of: Vec<usize>,
    least: Vec<Vec<Value>>,
    is_wide: bool,
}

impl ReducedTwists {
    /// `inner` is the space of `model`. It is none if that has one state for each position already.
    pub fn new(inner: &Arc<dyn AnySpace>, model: &Model) -> Option<Self> {
        let least_values = |orbit: &Orbit| -> Vec<Value> {
            let pieces = (0..orbit.values()).map(|value| orbit.piece(value));
            pieces.map(|(class, turn)| orbit.value(class, turn % orbit.classes[class].modulus)).collect()
        };
        let least: Vec<Vec<Value>> = model.orbits.iter().map(least_values).collect();
        let is_needed = least.iter().any(|values| values.iter().zip(0..).any(|(&least, value)| least != value));
        is_needed.then(|| Self {
            inner: inner.clone(),
            orbit_of: model.orbit_of.clone(),
            least,
            is_wide: measure(model).0,
        })
    }

    fn reduce(&self, state: &mut [u64]) {
        if self.is_wide {
            let values = bytemuck::cast_slice_mut::<u64, Value>(state).iter_mut().zip(&self.orbit_of);
            values.for_each(|(value, &orbit)| *value = self.least[orbit][*value as usize]);
        } else {
            let values = bytemuck::cast_slice_mut::<u64, u8>(state).iter_mut().zip(&self.orbit_of);
            values.for_each(|(value, &orbit)| *value = self.least[orbit][usize::from(*value)] as u8);
        }
    }

    fn reduced(&self, state: &[u64]) -> Vec<u64> {
        let mut state = state.to_vec();
        self.reduce(&mut state);
        state
    }
}

impl AnySpace for ReducedTwists {
    fn words(&self) -> usize {
        self.inner.words()
    }

    fn pack(&self, slots: &[Class]) -> Vec<u64> {
        self.reduced(&self.inner.pack(slots))
    }

    fn unpack(&self, state: &[u64], slots: &mut [Class]) {
        self.inner.unpack(state, slots);
    }

    fn successors(&self, state: &[u64], visit: &mut dyn FnMut(Step, &[u64])) {
        self.inner.successors(state, &mut |step, next| visit(step, &self.reduced(next)));
    }

    fn neighbours(&self, states: &[u64], traversal: Traversal, found: &mut Vec<u64>) {
        let before = found.len();
        self.inner.neighbours(states, traversal, found);
        found[before..].chunks_exact_mut(self.words()).for_each(|state| self.reduce(state));
    }

    fn apply(&self, state: &mut [u64], step: Step) {
        self.inner.apply(state, step);
        self.reduce(state);
    }

    fn is_goal(&self, state: &[u64]) -> bool {
        self.inner.is_goal(state)
    }

    fn goal_count(&self) -> f64 {
        self.inner.goal_count()
    }

    fn visit_goals(&self, visit: &mut dyn FnMut(&[u64]) -> ControlFlow<()>) -> ControlFlow<()> {
        self.inner.visit_goals(&mut |goal| visit(&self.reduced(goal)))
    }

    fn is_reversible(&self) -> bool {
        self.inner.is_reversible()
    }

    fn branching(&self) -> f64 {
        self.inner.branching()
    }

    fn may_end(&self, state: &[u64]) -> bool {
        self.inner.may_end(state)
    }
}
