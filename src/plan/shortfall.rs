//! How much less the tables from subgroups prune than the cost model expects, as measured in the searches so far.
//!
//! The model takes a node to be a random position. But a start that lies near the subgroup, as a short scramble may, has
//! a large tree of moves within the subgroup, where the table prunes nothing. A perimeter prunes alike from every start,
//! and may then be the better heuristic.

use crate::heuristic::Candidate;

/// So many expansions of each iteration are not measured, since the model says little about the first few.
const UNMEASURED_EXPANSIONS: u64 = 1000;
/// The model is often wrong by a small factor, and then about the perimeters too. And what a table lacks shrinks as the
/// search deepens. So only what it takes beyond so many times the expected expansions counts.
const TOLERATED_RATIO: f64 = 4.0;
/// Later starts may be of another kind. So what was measured is forgotten when all search has taken so many times as
/// long as it had at the last measurement, and the tables get another chance.
const LIFETIME: f64 = 8.0;

#[derive(Default)]
pub struct Shortfall {
    /// What an expansion takes with no table.
    unpruned_seconds: f64,
    /// The expansions that the iterations with the latest such table have taken, and those that the model expects.
    expanded: u64,
    expected: f64,
    /// The threshold of the iteration that is being measured, and its expansions so far.
    iteration: Option<(u32, u64)>,
    /// The seconds of all search so far, and at the last measurement.
    seconds: f64,
    measured_at: f64,
}

impl Shortfall {
    pub fn new(unpruned_seconds: f64) -> Self {
        Self { unpruned_seconds, ..Self::default() }
    }

    /// Says that the next expansions are those of another iteration, whatever its threshold.
    pub fn end_iteration(&mut self) {
        self.iteration = None;
    }

    pub fn forget(&mut self) {
        (self.expanded, self.expected, self.iteration) = (0, 0.0, None);
    }

    /// Notes so many `expansions` within this `threshold`, with the heuristic of `candidate`.
    pub fn count<T>(&mut self, candidate: &Candidate<T>, threshold: u32, expansions: u64) {
        self.seconds += expansions as f64 * self.node_seconds(candidate);
        if let Some(expected) = candidate.expected_expansions(threshold) {
            let before = self.iteration.filter(|&(own, _)| own == threshold).map(|(_, so_far)| so_far);
            self.expected += if before.is_none() { expected } else { 0.0 };
            let so_far = before.unwrap_or(0) + expansions;
            self.expanded += so_far.saturating_sub(UNMEASURED_EXPANSIONS).min(expansions);
            (self.iteration, self.measured_at) = (Some((threshold, so_far)), self.seconds);
        } else if self.seconds > LIFETIME * self.measured_at {
            self.forget();
        }
    }

    /// How many times its tolerated expansions `candidate` takes, if it falls short.
    fn ratio<T>(&self, candidate: &Candidate<T>) -> Option<f64> {
        let ratio = self.expanded as f64 / (TOLERATED_RATIO * self.expected);
        (candidate.depends_on_start() && ratio > 1.0).then_some(ratio)
    }

    /// Where a table falls short, it prunes few of a node's children. An expansion is then no cheaper than without it.
    pub fn node_seconds<T>(&self, candidate: &Candidate<T>) -> f64 {
        candidate.node_seconds.max(self.ratio(candidate).map_or(0.0, |_| self.unpruned_seconds))
    }

    /// [`Candidate::ln_speed`], less what has been measured to be missing.
    pub fn ln_speed<T>(&self, candidate: &Candidate<T>) -> f64 {
        candidate.ln_pruning - (self.ratio(candidate).unwrap_or(1.0) * self.node_seconds(candidate)).ln()
    }
}
