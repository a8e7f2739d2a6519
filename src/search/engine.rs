//! What the scheduler asks of an exact engine.

use crate::control::{Limits, Stop};
use crate::platform::Instant;
use crate::space::Step;

/// How much work an engine may do before it pauses. It loses nothing by pausing, and expands the same nodes in the
/// same order however its work is sliced.
#[derive(Clone, Copy)]
pub struct Slice {
    pub expansions: u64,
    /// When it pauses even if it has expansions left.
    pub end: Option<Instant>,
}

impl Slice {
    pub const ENDLESS: Self = Self { expansions: u64::MAX, end: None };

    pub fn is_over(&self, expanded: u64) -> bool {
        expanded >= self.expansions || self.end.is_some_and(|end| Instant::now() >= end)
    }
}

/// How a slice of work has ended.
pub enum Outcome {
    /// The slice is used up.
    Paused,
    /// An iteration or a layer is complete, and has no solution.
    Deeper,
    /// The engine's lower bound is the shortest length.
    Found,
    /// There is no solution, for the reason in this sentence.
    Exhausted(String),
}

/// An exact search from one start, among states of type `T`.
pub trait Search<T> {
    /// Works until the slice is over or one more length is ruled out.
    fn advance(&mut self, slice: Slice, limits: &Limits<'_>) -> Result<Outcome, Stop>;

    /// The fewest moves not yet ruled out.
    fn lower_bound(&self) -> u32;

    /// The nodes whose successors it has generated.
    fn expanded(&self) -> u64;

    /// The memory that it holds.
    fn bytes(&self) -> u64;

    /// After [`Outcome::Found`]: the first shortest solution, if the search has come upon it.
    fn first(&self) -> Option<&[Step]> {
        None
    }

    /// After [`Outcome::Found`]: whether a shortest solution that has come to `from` can go on by
    /// `step` to `to`, as its move number `depth`.
    fn leads(&mut self, from: &T, step: Step, to: &T, depth: u32, limits: &Limits<'_>) -> Result<bool, Stop>;

    /// What it has done, in lines for a person.
    fn explain(&self) -> Vec<String>;
}
