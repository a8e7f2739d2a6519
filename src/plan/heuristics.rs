//! The heuristics of a puzzle, as a user sees them.

use itertools::Itertools;

use crate::error::Error;
use crate::heuristic::Candidate;
use crate::wording::{quoted, size};

/// A heuristic that suits a puzzle, with what the solver's cost model expects of it on one thread.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct HeuristicInfo {
    /// Its name for [`Options::heuristic`](crate::Options::heuristic).
    pub name: String,
    /// What it is, for a person. The wording may change.
    pub description: String,
    /// About how much memory its tables take.
    pub table_bytes: u64,
    /// About how long they take to build.
    pub build_seconds: f64,
    /// About how long IDA* takes to expand a node with it.
    pub node_seconds: f64,
    /// About how many times fewer nodes IDA* expands with it than with the puzzle's best heuristic that has no table.
    pub pruning: f64,
}

impl HeuristicInfo {
    pub(super) fn of<T>(candidate: &Candidate<T>) -> Self {
        Self {
            name: candidate.name.clone(),
            description: candidate.description.clone(),
            table_bytes: candidate.table_bytes(),
            build_seconds: candidate.build_seconds(),
            node_seconds: candidate.node_seconds,
            pruning: candidate.ln_pruning.exp(),
        }
    }
}

/// The error for a `name` that is none of the `suitable` heuristics.
pub fn unsuitable(name: &str, suitable: &[HeuristicInfo]) -> Error {
    let width = suitable.iter().map(|info| info.name.len()).max().unwrap_or(0);
    let line = |info: &HeuristicInfo| {
        let tables = if info.table_bytes > 0 { format!(" ({})", size(info.table_bytes)) } else { String::new() };
        format!("\n  {:width$}  {}{tables}", info.name, info.description)
    };
    let lines = suitable.iter().map(line);
    Error::new(format!("this puzzle has no heuristic {}. These suit it:{}", quoted(name), lines.format("")))
        .with_origin("heuristic")
}
