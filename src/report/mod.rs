//! An answer as text or JSON.

pub mod census;
pub mod foxhole;
pub mod json;
pub mod text;
mod tree;

use crate::plan::Answer;
use crate::puzzle::Puzzle;

/// One start's result, and what to say of it.
pub struct Report<'a> {
    pub puzzle: &'a Puzzle,
    /// The answer, or why the start could not be read.
    pub outcome: Result<&'a Answer, &'a str>,
    /// Where in a batch the start came from.
    pub line: Option<usize>,
    pub name: Option<&'a str>,
    pub tree_index: bool,
}
