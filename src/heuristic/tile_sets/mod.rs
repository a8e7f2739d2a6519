//! What tables over groups of distinct tiles share: the board's [`Frame`], the choice of groups,
//! and the effect of a move on a block of all its orders.

mod frame;
pub mod lanes;
pub mod partition;

pub use frame::{ALL_ORIENTATIONS, Frame, KEEPING_AXES, MOST_CELLS, SWAPPING_AXES};

/// Its bytes are numbered by a `u32`, with room for an estimate that is too low.
pub const LARGEST_TABLE: u64 = 1 << 30;

/// How many of the cells of `shape` come before `cell`.
pub fn place(shape: u32, cell: usize) -> usize {
    (shape & crate::space::ranks::subsets::below(cell) as u32).count_ones() as usize
}
