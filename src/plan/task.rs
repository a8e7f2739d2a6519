//! One start to solve, and where its solutions go.

use super::instance::Instance;
use super::options::Options;
use crate::control::{Limits, Stop};
use crate::space::Step;

#[derive(Clone, Copy)]
pub struct Task<'a> {
    pub instance: &'a Instance,
    /// How many more starts of the same puzzle are expected.
    pub later_starts: u64,
    pub options: &'a Options,
    pub limits: Limits<'a>,
}

/// Receives the shortest solutions, in the order of moves.
pub trait Sink {
    /// Says whether it wants another. `limits` has the memory that it may hold in all.
    fn take(&mut self, steps: &[Step], limits: &Limits<'_>) -> Result<bool, Stop>;

    /// The memory that it holds.
    fn bytes(&self) -> u64;
}
