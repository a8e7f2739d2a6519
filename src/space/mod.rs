//! A puzzle compiled for speed. A [`Space`] is what the searches see of it: packed positions, and the moves between
//! them, which are numbered as [`Step`]s. An [`AnySpace`] is the same with its type of position erased, for code that
//! need not be compiled once for each.
//!
//! - A board is [`Compiled`] to a [`Layout`] of slots, classes of pieces, moves and goals, whose space is [`Slots`].
//!   Each kind of move has a file: `slides`, `pushes`, and `routes` with its `bitboards`.
//!   A position of blocks also has a short [`Key`], which it shares with its images under each [`Mirror`].
//! - A permutation puzzle is reduced to a [`Model`](crate::group::Model), whose space is [`Turns`].

mod any;
mod bitboard_sets;
mod bitboards;
mod children;
mod compile;
mod grid;
mod keys;
mod layout;
mod links;
mod mirrors;
mod moduli;
mod placement_count;
mod placements;
mod pushes;
pub mod ranks;
mod routes;
mod slides;
mod slots;
mod state;
mod store;
mod tolerance;
pub mod turns;

pub use any::{AnySpace, erase};
pub use children::Children;
pub use compile::Compiled;
pub use grid::{Displacement, Grid, NOWHERE};
pub use keys::{Key, Keys};
pub use layout::{Layout, Moves};
pub use links::Shift;
pub use mirrors::Mirror;
pub use moduli::ReducedTwists;
pub use placements::Lanes;
pub use routes::{Reach, Routes};
pub use slots::{Slots, next_arrangement};
pub use state::{Packing, State, hash64};
pub use store::Store;
pub use tolerance::TolerantGoal;
pub use turns::Turns;

use std::ops::ControlFlow;

use turns::MovePruning;

use crate::control::Stop;

/// A kind of piece. Pieces of one class are interchangeable. A block's class stands in its first slot alone.
pub type Class = u32;

pub const EMPTY: Class = 0;

/// In a goal: any class will do.
pub const ANY: Class = Class::MAX;

/// A move, as its space numbers it.
pub type Step = u32;

/// Stands for the last move where there has been none.
pub const NO_STEP: Step = Step::MAX;

/// Whether a search follows moves forwards, or takes them back from a goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Traversal {
    Forwards,
    Backwards,
}

impl Traversal {
    pub const BOTH: [Self; 2] = [Self::Forwards, Self::Backwards];
}

/// Positions, and the moves between them.
pub trait Space: Send + Sync {
    type State: State;

    /// The position with these classes or values in its slots.
    fn pack(&self, slots: &[Class]) -> Self::State;

    /// The reverse of [`pack`](Self::pack).
    fn unpack(&self, state: &Self::State, slots: &mut [Class]);

    /// Visits each legal move and its result, in the order that sorts solutions.
    fn successors(&self, state: &Self::State, visit: &mut dyn FnMut(Step, Self::State));

    /// Appends every position that is one move from one of `states`, in any order.
    fn neighbours(&self, states: &[Self::State], traversal: Traversal, found: &mut Vec<Self::State>);

    /// About how many moves a position has.
    fn branching(&self) -> f64;

    /// An upper bound on the number of moves that a position has.
    fn most_moves(&self) -> f64 {
        self.branching()
    }

    /// Whether one move can take back any other.
    fn is_reversible(&self) -> bool;

    /// Generates the canonical successors of `parents`, those of the last parent first, each parent's in order.
    ///
    /// These are the legal moves, less any that makes a redundant pair with the move in `last_steps` that led to the
    /// parent: a pair that does what one move or none could, or what an earlier pair does. The lexicographically first
    /// shortest path to a position has no such pair, since replacing it would give a shorter or an earlier path.
    fn expand(&self, parents: &[Self::State], last_steps: &[Step], children: &mut Children<Self::State>);

    /// Makes the states of `children`, whose moves have been [listed](Children::clear_moves) among the legal ones.
    fn follow(&self, parents: &[Self::State], children: &mut Children<Self::State>) {
        children.make_states(parents, |state, step| self.apply(state, step));
    }

    /// Whether [`expand`](Self::expand) leaves out no move but one that takes the last back.
    fn prunes_only_undoing(&self) -> bool {
        false
    }

    /// The canonical successors of each move, if they are the same in every position.
    fn move_pruning(&self) -> Option<&MovePruning> {
        None
    }

    /// The remainder modulo 2 of the length of every solution from `state`, if the moves decide it.
    fn length_parity(&self, _state: &Self::State) -> Option<u32> {
        None
    }

    /// For some symmetries that map the puzzle and `state` to themselves, the image of each step. The first call may
    /// take some hundredths of a second.
    fn symmetries_of(&self, _state: &Self::State) -> Vec<Vec<Step>> {
        Vec::new()
    }

    /// The result of a legal move.
    fn apply(&self, state: &Self::State, step: Step) -> Self::State;

    fn is_goal(&self, state: &Self::State) -> bool;

    /// About how many positions [`visit_goals`](Self::visit_goals) visits. It is infinite where they cannot be listed.
    fn goal_count(&self) -> f64;

    /// Visits every goal, some perhaps twice, until `visit` breaks.
    fn visit_goals(&self, visit: &mut dyn FnMut(Self::State) -> ControlFlow<()>) -> ControlFlow<()>;

    /// Visits every goal, unless `visit` meets a limit first.
    fn each_goal(&self, visit: &mut dyn FnMut(Self::State) -> Result<(), Stop>) -> Result<(), Stop> {
        let mut ended = Ok(());
        let _ = self.visit_goals(&mut |goal| {
            ended = visit(goal);
            if ended.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        ended
    }

    /// Whether the moves that led to `state` may stop there. They may not halfway through a power that must go on.
    fn may_end(&self, _state: &Self::State) -> bool {
        true
    }

    /// So many states, in words.
    fn counted(&self, states: usize) -> String {
        crate::wording::counted(states, "position")
    }
}
