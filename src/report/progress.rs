//! What a search is doing, in one line.

use std::fmt;

use crate::control::Progress;
use crate::wording::{counted, thousands};

/// What a search is doing, which displays as one line: `between 28 and 34 moves; searching`.
#[derive(Clone, Debug, Default)]
pub struct ProgressLine {
    /// The second half of the line.
    pub work: String,
    lower_bound: u64,
    length: Option<u64>,
    /// Whether the length is proved, so that the work names it.
    is_gathering: bool,
}

impl ProgressLine {
    /// The line of a search that has just begun.
    pub fn searching() -> Self {
        Self { work: "searching".into(), ..Self::default() }
    }

    /// The fewest moves not yet ruled out.
    pub fn lower_bound(&self) -> u64 {
        self.lower_bound
    }

    /// The moves in the best solution so far.
    pub fn length(&self) -> Option<u64> {
        self.length
    }

    pub(crate) fn bounds(&self) -> Option<String> {
        match (self.lower_bound, self.length) {
            _ if self.is_gathering => None,
            (least, Some(most)) => Some(format!("between {} and {}", thousands(least), counted(most, "move"))),
            (0, None) => None,
            (least, None) => Some(format!("at least {}", counted(least, "move"))),
        }
    }

    /// Takes in what a [`Control`](crate::Control) has reported.
    pub fn follow(&mut self, progress: &Progress<'_>) {
        match *progress {
            Progress::Building { table, pass } => self.work = format!("building the {table}, pass {pass}"),
            Progress::Searching { lower_bound, .. } => {
                *self = Self { lower_bound, length: self.length, ..Self::searching() }
            }
            Progress::Found { length, .. } => {
                *self = Self { lower_bound: self.lower_bound, length: Some(length), ..Self::searching() }
            }
            Progress::Gathering { length } => {
                let work = format!("gathering the solutions of {}", counted(length, "move"));
                *self = Self { work, lower_bound: length, length: Some(length), is_gathering: true };
            }
            Progress::OutOfReach { .. } | Progress::Warning { .. } => {}
        }
    }
}

impl fmt::Display for ProgressLine {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.bounds().iter().try_for_each(|bounds| write!(out, "{bounds}; "))?;
        out.write_str(&self.work)
    }
}
