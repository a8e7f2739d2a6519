//! The puzzle as its table sees it.

use crate::space::ranks::subsets::binomial;

/// No path is known. Where the table's depth is one less, a longer one may exist.
pub const UNSEEN: u8 = 255;

/// A row is one or two vectors of so many bytes.
pub const VECTOR_BYTES: usize = 32;

/// The puzzle in terms of the table's own numbers for the cells.
pub struct Puzzle {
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

impl Puzzle {
    pub fn rows(&self) -> u64 {
        binomial(self.cells, self.empty)
    }

    pub fn lanes(&self) -> usize {
        self.cells.next_multiple_of(VECTOR_BYTES)
    }
}
