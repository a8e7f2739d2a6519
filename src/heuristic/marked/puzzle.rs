//! The puzzle as its table sees it.

use crate::space::ranks::subsets::binomial;

/// The entry of a position with no solution of fewer than 255 moves. If the table's depth is 254, it may have a longer
/// one. Otherwise it has none.
pub const UNSEEN: u8 = 255;

/// A row is one or two vectors of so many bytes.
pub const VECTOR_BYTES: usize = 32;

/// The puzzle in terms of the table's own numbers for the cells.
pub struct MarkedPuzzle {
    pub cells: usize,
    pub empty: usize,
    /// From which cell to which a tile may go.
    pub slides: Vec<(u8, u8)>,
    pub goals: Vec<Goal>,
}

/// The cells that must be empty, those that must not, and those where the marked tile may be.
pub struct Goal {
    pub empty: u64,
    pub filled: u64,
    pub marked: u64,
}

impl MarkedPuzzle {
    pub fn rows(&self) -> u64 {
        binomial(self.cells, self.empty)
    }

    pub fn lanes(&self) -> usize {
        self.cells.next_multiple_of(VECTOR_BYTES)
    }
}
