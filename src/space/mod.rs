//! A puzzle compiled for speed.
//!
//! A [`Layout`] is what matters of a puzzle: slots, classes of pieces, moves and goals. [`Slots`]
//! packs its positions into words, and is the [`Space`] that the engines search.

mod layout;
mod slots;
mod state;
pub mod subsets;

pub use layout::{ANY, Class, Compiled, EMPTY, Grid, Layout, Moves, NOWHERE};
pub use slots::Slots;
pub use state::{Packing, State};

use crate::control::Stop;

/// A move, as its space numbers it.
pub type Step = u32;

/// What comes before the first move.
pub const NO_STEP: Step = Step::MAX;

/// Positions, and the moves between them.
pub trait Space: Sync {
    type State: State;

    /// Visits each legal move and its result, in the order that sorts solutions.
    fn successors(&self, state: &Self::State, visit: impl FnMut(Step, Self::State));

    /// Visits each position from which one move leads to `state`.
    fn predecessors(&self, state: &Self::State, visit: impl FnMut(Self::State));

    /// Appends the legal moves in order, each with `tag`, but for any that takes back `last`, which led to `state`.
    fn continuations(&self, state: &Self::State, last: Step, tag: u32, steps: &mut Vec<(u32, Step)>);

    /// The result of a legal move.
    fn apply(&self, state: &Self::State, step: Step) -> Self::State;

    fn is_goal(&self, state: &Self::State) -> bool;

    /// About how many positions [`each_goal`](Self::each_goal) visits.
    fn goal_count(&self) -> f64;

    /// Visits every goal, some perhaps twice.
    fn each_goal(&self, visit: impl FnMut(Self::State) -> Result<(), Stop>) -> Result<(), Stop>;
}
