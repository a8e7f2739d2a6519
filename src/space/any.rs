//! A [`Space`] whose type of state is erased: a position is a slice of words.
//!
//! The census, the suboptimal search and the scrambler are not limited by the speed of a single move. They use this
//! form, and so are compiled once rather than once for each width of state.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::{Class, Space, State, Step, Traversal};

/// Each method means what it does in [`Space`].
pub trait AnySpace: Send + Sync {
    /// The words that a position takes.
    fn words(&self) -> usize;

    fn pack(&self, slots: &[Class]) -> Vec<u64>;

    fn unpack(&self, state: &[u64], slots: &mut [Class]);

    fn successors(&self, state: &[u64], visit: &mut dyn FnMut(Step, &[u64]));

    /// `states` and `found` hold positions one after another.
    fn neighbours(&self, states: &[u64], traversal: Traversal, found: &mut Vec<u64>);

    fn apply(&self, state: &mut [u64], step: Step);

    fn is_goal(&self, state: &[u64]) -> bool;

    fn goal_count(&self) -> f64;

    fn visit_goals(&self, visit: &mut dyn FnMut(&[u64]) -> ControlFlow<()>) -> ControlFlow<()>;

    fn is_reversible(&self) -> bool;

    fn branching(&self) -> f64;

    fn may_end(&self, state: &[u64]) -> bool;
}

pub fn erase<T: State>(space: Arc<dyn Space<State = T>>) -> Arc<dyn AnySpace> {
    Arc::new(Erased { words: space.pack(&[]).as_ref().len(), space })
}

struct Erased<T> {
    space: Arc<dyn Space<State = T>>,
    words: usize,
}

fn typed<T: State>(words: &[u64]) -> T {
    let mut state = T::zero(words.len());
    state.as_mut().copy_from_slice(words);
    state
}

impl<T: State> AnySpace for Erased<T> {
    fn words(&self) -> usize {
        self.words
    }

    fn pack(&self, slots: &[Class]) -> Vec<u64> {
        self.space.pack(slots).as_ref().to_vec()
    }

    fn unpack(&self, state: &[u64], slots: &mut [Class]) {
        self.space.unpack(&typed(state), slots);
    }

    fn successors(&self, state: &[u64], visit: &mut dyn FnMut(Step, &[u64])) {
        self.space.successors(&typed(state), &mut |step, next| visit(step, next.as_ref()));
    }

    fn neighbours(&self, states: &[u64], traversal: Traversal, found: &mut Vec<u64>) {
        let states: Vec<T> = states.chunks_exact(self.words).map(typed).collect();
        let mut near = Vec::with_capacity(states.len() * self.branching() as usize);
        self.space.neighbours(&states, traversal, &mut near);
        near.iter().for_each(|state| found.extend_from_slice(state.as_ref()));
    }

    fn apply(&self, state: &mut [u64], step: Step) {
        state.copy_from_slice(self.space.apply(&typed(state), step).as_ref());
    }

    fn is_goal(&self, state: &[u64]) -> bool {
        self.space.is_goal(&typed(state))
    }

    fn goal_count(&self) -> f64 {
        self.space.goal_count()
    }

    fn visit_goals(&self, visit: &mut dyn FnMut(&[u64]) -> ControlFlow<()>) -> ControlFlow<()> {
        self.space.visit_goals(&mut |goal| visit(goal.as_ref()))
    }

    fn is_reversible(&self) -> bool {
        self.space.is_reversible()
    }

    fn branching(&self) -> f64 {
        self.space.branching()
    }

    fn may_end(&self, state: &[u64]) -> bool {
        self.space.may_end(&typed(state))
    }
}
