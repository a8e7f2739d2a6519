//! Whether depth-first search would meet each position once, or many times.

use hashbrown::HashSet;

use super::Turns;
use crate::space::{Space, State};

/// The most bytes of positions that are made to find out.
const MOST_BYTES: usize = 100_000;

impl<T: State> Turns<T> {
    /// Compares the first layers round `start` with the sequences of their lengths, and carries the last loss
    /// forward to half the depth that so many `positions` take.
    pub fn is_tree_like(&self, start: &T, positions: f64) -> bool {
        // A position near the goal may be unlike most, as moves that swap identical pieces leave it as it is.
        let steps =
            (0..100_u32).map(|turn| turn.wrapping_pow(5) % 8191).filter_map(|step| step.checked_rem(self.steps().end));
        let mut layer = vec![steps.fold(start.clone(), |state, step| self.apply(&state, step))];
        let (mut seen, mut kept, mut growth) = (HashSet::<T>::from_iter(layer.clone()), [1.0; 2], f64::INFINITY);
        for sequences in self.pairs().sequences().skip(1).take(40) {
            if layer.len() * self.steps().len() * start.bytes() > MOST_BYTES {
                break;
            }
            let mut next = Vec::new();
            layer.iter().for_each(|state| {
                self.successors(state, &mut |_, state| next.extend(seen.insert(state.clone()).then_some(state)))
            });
            (kept, growth) = ([kept[1], next.len() as f64 / sequences], next.len() as f64 / layer.len() as f64);
            layer = next;
        }
        growth > 1.0 && (kept[1] / kept[0]).powf(positions.min(1e18).ln() / 2.0 / growth.ln()) > 0.4
    }
}
