//! What the pattern databases of distinct tiles share: the board's [`Frame`], the [`partition`] of the tiles into sets,
//! and the effect of a move on all orders of a set's tiles at once ([`lanes`]).
//!
//! A tile's *home* is its cell in the goal, and a *tile set* is given by the homes of its tiles, a bit for each cell.

mod frame;
pub mod lanes;
pub mod partition;

pub use frame::{ALL_ORIENTATIONS, Frame, KEEPING_AXES, MOST_CELLS, SWAPPING_AXES};

/// The most bytes that a table is estimated to take. A `u32` numbers its bytes, with room for an estimate that is too
/// low.
pub const LARGEST_TABLE: u64 = 1 << 30;

/// How many of the cells of `shape` come before `cell`.
pub fn place(shape: u32, cell: usize) -> usize {
    (shape & crate::space::ranks::subsets::below(cell) as u32).count_ones() as usize
}
