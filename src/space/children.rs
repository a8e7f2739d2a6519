//! The children of a batch of nodes, as depth-first search generates them.

use super::{State, Step};
use crate::platform::accelerated;

pub struct Children<T> {
    /// For each child, its parent's place in the batch and the move that leads from there.
    moves: Vec<(u32, Step)>,
    /// It only grows, and as many of its entries count as there are `moves`.
    states: Vec<T>,
}

impl<T> Default for Children<T> {
    fn default() -> Self {
        Self { moves: Vec::new(), states: Vec::new() }
    }
}

impl<T> Children<T> {
    #[inline(always)]
    pub fn moves(&self) -> &[(u32, Step)] {
        &self.moves
    }

    #[inline(always)]
    pub fn states(&self) -> &[T] {
        &self.states[..self.moves.len()]
    }
}

impl<T: State> Children<T> {
    /// Does the work of [`Space::expand`](super::Space::expand) for a space that passes its two hot functions.
    ///
    /// `list` takes a parent, its last move and its place, and appends that place with each canonical move.
    #[inline(always)]
    pub(super) fn generate(
        &mut self,
        parents: &[T],
        last_steps: &[Step],
        list: impl Fn(&T, Step, u32, &mut Vec<(u32, Step)>),
        apply: impl Fn(&T, Step) -> T,
    ) {
        accelerated(
            #[inline(always)]
            |_| {
                self.moves.clear();
                for (place, (parent, &last)) in parents.iter().zip(last_steps).enumerate().rev() {
                    list(parent, last, place as u32, &mut self.moves);
                }
                self.make_states(parents, apply);
            },
        );
    }

    /// Forgets the children. The caller lists the moves of others, and has a space [follow](super::Space::follow) them.
    #[inline(always)]
    pub fn clear_moves(&mut self) -> &mut Vec<(u32, Step)> {
        self.moves.clear();
        &mut self.moves
    }

    #[inline(always)]
    pub(super) fn make_states(&mut self, parents: &[T], apply: impl Fn(&T, Step) -> T) {
        if self.states.len() < self.moves.len() {
            self.states.resize(self.moves.len(), parents[0].clone());
        }
        for (state, &(parent, step)) in self.states.iter_mut().zip(&self.moves) {
            *state = apply(&parents[parent as usize], step);
        }
    }
}
