//! Estimates whether a depth-first search would meet each position about once, or many times by transpositions.

use hashbrown::HashSet;

use super::Turns;
use crate::space::{Space, State};

/// The most bytes of positions that are generated for one layer of the estimate.
const MOST_BYTES: usize = 100_000;

/// The length of the walk that leads to a typical position.
const WALK_LENGTH: u32 = 100;
/// The most layers that are compared, for a puzzle whose layers hardly grow.
const MOST_LAYERS: usize = 40;
/// A space is like a tree if at least this share of the canonical sequences are expected to reach different positions.
/// Below that, a breadth-first search saves more by dropping duplicates than it pays for storing them.
const LEAST_DISTINCT_SHARE: f64 = 0.4;

impl<T: State> Turns<T> {
    /// Compares the size of the first breadth-first layers with the number of canonical sequences of each length. The
    /// share of distinct positions falls by some factor with each layer, and the last such factor is extrapolated to
    /// half the depth that so many `positions` take.
    pub fn is_tree_like(&self, start: &T, positions: f64) -> bool {
        // The start may be untypical: near the goal, moves that swap identical pieces change nothing. So a fixed,
        // irregular walk leads away from it first.
        let steps = (0..WALK_LENGTH)
            .map(|turn| turn.wrapping_pow(5) % 8191)
            .filter_map(|step| step.checked_rem(self.steps().end));
        let mut layer = vec![steps.fold(start.clone(), |state, step| self.apply(&state, step))];
        let (mut seen, mut kept, mut growth) = (HashSet::<T>::from_iter(layer.clone()), [1.0; 2], f64::INFINITY);
        for sequences in self.canonical_pairs().sequences().skip(1).take(MOST_LAYERS) {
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
        growth > 1.0 && (kept[1] / kept[0]).powf(positions.min(1e18).ln() / 2.0 / growth.ln()) > LEAST_DISTINCT_SHARE
    }
}
