//! What a search is doing, in one line.

use std::fmt;

use crate::control::Progress;
use crate::wording::{counted, thousands};

/// What a search is doing, which displays as one line: `between 28 and 34 moves; searching`.
#[derive(Clone, Debug, Default)]
pub struct ProgressLine {
    /// The second half of the line.
    pub work: String,
    /// The fewest moves not yet ruled out, and those of the best solution.
    bounds: (u64, Option<u64>),
}

impl ProgressLine {
    /// The line of a search that has just begun.
    pub fn searching() -> Self {
        Self { work: "searching".into(), bounds: (0, None) }
    }

    pub(crate) fn bounds(&self) -> Option<String> {
        match self.bounds {
            (least, Some(most)) => Some(format!("between {} and {}", thousands(least), counted(most, "move"))),
            (0, None) => None,
            (least, None) => Some(format!("at least {}", counted(least, "move"))),
        }
    }

    /// Takes in what a [`Control`](crate::Control) has reported.
    pub fn follow(&mut self, progress: &Progress<'_>) {
        match *progress {
            Progress::Building { table, pass } => self.work = format!("building the {table}, pass {pass}"),
            Progress::Searching { lower_bound, .. } => (self.bounds.0, self.work) = (lower_bound, "searching".into()),
            Progress::Found { length, .. } => (self.bounds.1, self.work) = (Some(length), "searching".into()),
            Progress::Gathering { length } => {
                *self =
                    Self { work: format!("gathering the solutions of {}", counted(length, "move")), bounds: (0, None) }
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
