//! What IDA* asks of a heuristic.

use crate::space::Step;

/// The heuristic value of a position from which no goal can be reached. Adding a depth to it cannot overflow.
pub const UNREACHABLE: u32 = u32::MAX / 2;

/// An admissible heuristic: its value h is never more than the moves that a position needs.
///
/// After a step, h need only be admissible for the solutions in which every later move is a canonical successor
/// (see [`Space::expand`](crate::space::Space::expand)), since IDA* tries no others.
///
/// The value is the greatest of a few *stages*, such as one lookup in each of several pattern databases. A lookup
/// mostly waits for memory, so the search takes a whole batch of children through `request`, then through `prefetch`
/// and then through `read`, and their waits overlap. A child that one stage prunes skips the later stages.
pub trait Heuristic<T>: Send + Sync + Sized + 'static {
    /// What a node keeps so that its children's values can be updated from it, rather than computed from scratch.
    type Incremental: Copy + Send + Sync;

    /// A copy and its size in bytes, if it has a cache of lookups that threads had better not share.
    fn for_another_thread(&self) -> Option<(Self, u64)> {
        None
    }

    /// The incremental state and the value of any position, from scratch.
    fn begin(&self, state: &T) -> (Self::Incremental, u32);

    fn stages(&self) -> usize;

    /// Whether its first stage cannot prune a position with so many moves left, and may be skipped.
    #[inline(always)]
    fn is_idle(&self, _moves_left: u32) -> bool {
        false
    }

    /// Starts bringing one stage of `incremental` up to date, after `step` has led to `state`.
    fn request(&self, stage: usize, incremental: &mut Self::Incremental, step: Step, state: &T);

    /// Finds the address that the stage which was last requested will read, and starts loading it. It is always called.
    /// Keep it short: a load that misses the TLB holds up all but the few instructions after it.
    fn prefetch(&self, stage: usize, incremental: &mut Self::Incremental);

    /// Completes the stage that was last requested, and returns its value.
    fn read(&self, stage: usize, incremental: &mut Self::Incremental) -> u32;

    /// Whether a position with this value needs exactly so many moves.
    fn is_exact(&self, _value: u32) -> bool {
        false
    }
}
