//! A heuristic that could be had, with what it would cost and what it would gain.

use std::sync::Arc;

use super::table::{Table, TableSpec};
use crate::search::AnyHeuristic;

#[derive(Clone)]
pub struct Candidate<T> {
    /// What a user calls it, in [`Options::heuristic`](crate::Options::heuristic). Candidates that differ only in the size of
    /// their table share a name.
    pub name: String,
    /// In words that complete "guided by …".
    pub description: String,
    /// The tables that it needs.
    pub specs: Vec<Arc<dyn TableSpec>>,
    /// Whether it gives true distances, and so leaves nothing to search.
    pub is_exact: bool,
    /// About how long an expansion takes with it.
    pub node_seconds: f64,
    /// ln(nodes of a search with the space's first heuristic / nodes with this one), estimated.
    pub ln_pruning: f64,
    /// If its pruning depends much on the start: the sequences of moves of each length, by which a search can check it.
    pub sequences: Option<Arc<[f64]>>,
    /// Makes the heuristic from the tables of `specs`.
    pub assemble: Arc<dyn Fn(Vec<Table>) -> Arc<dyn AnyHeuristic<T>> + Send + Sync>,
}

/// All of a [`Candidate`] that does not depend on the type of the state. The code that derives it is thus compiled
/// once, rather than for each width of state.
pub(super) struct Outline {
    pub name: String,
    pub description: String,
    pub specs: Vec<Arc<dyn TableSpec>>,
    pub is_exact: bool,
    pub node_seconds: f64,
    pub ln_pruning: f64,
}

impl Outline {
    pub fn with<T>(
        self,
        assemble: impl Fn(Vec<Table>) -> Arc<dyn AnyHeuristic<T>> + Send + Sync + 'static,
    ) -> Candidate<T> {
        let Self { name, description, specs, is_exact, node_seconds, ln_pruning } = self;
        let assemble = Arc::new(assemble);
        Candidate { name, description, specs, is_exact, node_seconds, ln_pruning, sequences: None, assemble }
    }
}

impl<T> Candidate<T> {
    /// What its tables take to build.
    pub fn build_seconds(&self) -> f64 {
        self.specs.iter().fold(0.0, |seconds, spec| seconds + spec.cost().seconds)
    }

    /// About how much memory its tables take.
    pub fn table_bytes(&self) -> u64 {
        self.specs.iter().map(|spec| spec.cost().bytes).sum()
    }

    /// ln(how fast a search is with it), up to a constant that all candidates of one space share.
    pub fn ln_speed(&self) -> f64 {
        self.ln_pruning - self.node_seconds.ln()
    }

    pub fn depends_on_start(&self) -> bool {
        self.sequences.is_some()
    }

    /// What an iteration of IDA* with this `threshold` should take, if that depends on the start.
    pub fn expected_expansions(&self, threshold: u32) -> Option<f64> {
        let unpruned: f64 = self.sequences.as_ref()?.iter().take(threshold as usize).sum();
        Some(unpruned / self.ln_pruning.exp())
    }

    /// Puts it into a list that has the slowest candidate first.
    pub fn insert_by_speed(self, list: &mut Vec<Self>) {
        debug_assert!(self.node_seconds > 0.0 && self.node_seconds.is_finite() && !self.ln_pruning.is_nan());
        list.insert(list.partition_point(|other| other.ln_speed() <= self.ln_speed()), self);
    }
}

/// Derives more candidates from a puzzle's structure. That takes time, so it waits until a search has taken as long.
pub struct CandidateGenerator<T> {
    pub seconds: f64,
    pub generate: Box<dyn FnOnce() -> Vec<Candidate<T>> + Send>,
}

/// The heuristics that suit a space.
pub struct Candidates<T> {
    /// The one that a search begins with. It has no tables.
    pub first: Candidate<T>,
    pub generators: Vec<CandidateGenerator<T>>,
}

impl<T> Candidates<T> {
    /// The first, and then all that the generators give. Each generator runs only when it is reached.
    pub fn all(self) -> impl Iterator<Item = Candidate<T>> {
        [self.first].into_iter().chain(self.generators.into_iter().flat_map(|generator| (generator.generate)()))
    }
}
