//! A space of any type, whose positions are runs of words. Code that is not bound by the speed of a move is then
//! compiled once.

use super::{Class, Sense, Space, State, Step};
use crate::control::Stop;
use crate::platform::accelerated;

/// See [`Space`] for what each method means.
pub trait AnySpace: Send + Sync {
    /// What a position takes.
    fn words(&self) -> usize;

    fn packed(&self, slots: &[Class]) -> Vec<u64>;

    fn unpack(&self, state: &[u64], slots: &mut [Class]);

    fn each_move(&self, state: &[u64], visit: &mut dyn FnMut(Step, &[u64]));

    /// `states` and `found` hold positions one after another.
    fn around(&self, states: &[u64], sense: Sense, found: &mut Vec<u64>);

    fn make(&self, state: &mut [u64], step: Step);

    fn is_solved(&self, state: &[u64]) -> bool;

    fn solved_count(&self) -> f64;

    fn each_solved(&self, visit: &mut dyn FnMut(&[u64]) -> Result<(), Stop>) -> Result<(), Stop>;

    fn can_undo(&self) -> bool;

    fn usual_moves(&self) -> f64;

    fn may_stop(&self, state: &[u64]) -> bool;
}

fn typed<T: State>(words: &[u64]) -> T {
    let mut state = T::zero(words.len());
    state.as_mut().copy_from_slice(words);
    state
}

impl<S: Space + Send> AnySpace for S {
    fn words(&self) -> usize {
        self.pack(&[]).as_ref().len()
    }

    fn packed(&self, slots: &[Class]) -> Vec<u64> {
        self.pack(slots).as_ref().to_vec()
    }

    fn unpack(&self, state: &[u64], slots: &mut [Class]) {
        let state = typed(state);
        slots.iter_mut().enumerate().for_each(|(slot, class)| *class = self.get(&state, slot));
    }

    fn each_move(&self, state: &[u64], visit: &mut dyn FnMut(Step, &[u64])) {
        self.successors(&typed(state), &mut |step, next| visit(step, next.as_ref()));
    }

    fn around(&self, states: &[u64], sense: Sense, found: &mut Vec<u64>) {
        let states: Vec<S::State> = states.chunks_exact(self.words()).map(typed).collect();
        let mut near = Vec::with_capacity(states.len() * self.branching() as usize);
        accelerated(
            #[inline(always)]
            |_| self.neighbours(&states, sense, &mut near),
        );
        near.iter().for_each(|state| found.extend_from_slice(state.as_ref()));
    }

    fn make(&self, state: &mut [u64], step: Step) {
        state.copy_from_slice(self.apply(&typed(state), step).as_ref());
    }

    fn is_solved(&self, state: &[u64]) -> bool {
        self.is_goal(&typed(state))
    }

    fn each_solved(&self, visit: &mut dyn FnMut(&[u64]) -> Result<(), Stop>) -> Result<(), Stop> {
        self.each_goal(|goal| visit(goal.as_ref()))
    }

    fn solved_count(&self) -> f64 {
        self.goal_count()
    }

    fn can_undo(&self) -> bool {
        self.is_reversible()
    }

    fn usual_moves(&self) -> f64 {
        self.branching()
    }

    fn may_stop(&self, state: &[u64]) -> bool {
        self.may_end(&typed(state))
    }
}
