//! The engines. They know a [`Space`](crate::space::Space) and perhaps a [`Heuristic`], and no puzzle.
//!
//! An engine is a [`Search`]: it rules out lengths, a turn at a time, until it finds the shortest.
//! It then says which moves stay on a shortest solution, and `solutions` lists and counts from
//! that alone. So every engine gives the same solutions in the same order.

mod bidirectional;
mod ida;
mod layers;
mod parent_links;
pub mod solutions;
mod transposition;
mod worker;

pub use bidirectional::Bidirectional;
pub use ida::Guide;
pub use layers::Layers;
pub use transposition::TranspositionTable;

use crate::control::{Limits, Stop};
use crate::space::Step;

/// The bound of a position from which no goal can be reached. Adding a depth to it cannot overflow.
pub const UNREACHABLE: u32 = u32::MAX / 2;

/// What a search knows after a turn.
pub enum Turn {
    Going,
    /// Its lower bound is the shortest length.
    Found,
    /// There is no solution, for the reason in this sentence.
    Exhausted(String),
}

pub trait Search<T> {
    /// Rules out more lengths. A search that can pause does so after about `budget` expansions.
    fn advance(&mut self, budget: u64, limits: &Limits<'_>) -> Result<Turn, Stop>;

    /// The fewest moves not yet ruled out.
    fn lower_bound(&self) -> u32;

    fn expanded(&self) -> u64;

    /// About how many expansions it will take to rule out the next length, or 0 if that is not known.
    fn forecast(&self) -> u64 {
        0
    }

    /// The memory that it holds.
    fn bytes(&self) -> u64;

    /// After [`Turn::Found`]: the first shortest solution, if the search has come upon it.
    fn first(&self) -> Option<&[Step]> {
        None
    }

    /// After [`Turn::Found`]: whether a shortest solution that has come to `from` can go on by
    /// `step` to `to`, as its move number `depth`.
    fn leads(&mut self, from: &T, step: Step, to: &T, depth: u32, limits: &Limits<'_>) -> Result<bool, Stop>;

    /// What it has done, in lines for a person.
    fn explain(&self) -> Vec<String>;
}

/// Never more than the moves that a position needs. After a step, only the ways on that the space gives as its
/// [`canonical_successors`](crate::space::Space::canonical_successors) need count.
///
/// It is the largest of a few stages. Each is requested, for many positions, before it is read, so
/// that their waits for memory overlap; and a position that one stage rules out skips the rest.
pub trait Heuristic<T>: Send + Sync + Sized {
    /// What a position's bound is updated from, move by move.
    type Incremental: Copy + Send + Sync;

    /// A copy and its size, if it keeps notes that threads had better not share.
    fn for_another_thread(&self) -> Option<(Self, u64)> {
        None
    }

    /// The memo and the bound of any position.
    fn begin(&self, state: &T) -> (Self::Incremental, u32);

    fn stages(&self) -> usize;

    /// Whether its first stage cannot rule out a position with so many moves left, and may be skipped.
    #[inline(always)]
    fn is_idle(&self, _moves_left: u32) -> bool {
        false
    }

    /// Starts bringing one stage of `incremental` up to date, after `step` has led to `state`.
    fn request(&self, stage: usize, incremental: &mut Self::Incremental, step: Step, state: &T);

    /// Finds what the stage that was last requested will read, and starts loading it. It is never left out.
    /// Keep it short: a load that must look for its page holds up all but the few instructions after it.
    fn prefetch(&self, stage: usize, incremental: &mut Self::Incremental);

    /// Completes the stage that was last requested, and returns its bound.
    fn read(&self, stage: usize, incremental: &mut Self::Incremental) -> u32;

    /// Whether a position with this bound needs exactly so many moves.
    fn is_exact(&self, _bound: u32) -> bool {
        false
    }

    /// All stages at once.
    fn after(&self, mut incremental: Self::Incremental, step: Step, state: &T) -> (Self::Incremental, u32) {
        let mut bound = 0;
        for stage in 0..self.stages() {
            self.request(stage, &mut incremental, step, state);
            self.prefetch(stage, &mut incremental);
            bound = bound.max(self.read(stage, &mut incremental));
        }
        (incremental, bound)
    }
}
