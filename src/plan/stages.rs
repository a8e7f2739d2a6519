//! The heuristics for the stages of the suboptimal search. Each stage has a selector of its own, so it gets its tables by
//! the same rule, and from the same cache, as the exact search.

use std::path::PathBuf;
use std::sync::Arc;

use super::options::Options;
use super::selector::{Advice, Outlook, Selector};
use crate::control::{Limits, Stop};
use crate::group::Model;
use crate::heuristic;
use crate::platform::Instant;
use crate::suboptimal::{StageHeuristic, StageHeuristics, StageState};

/// In a batch a table may take so many times as long at most, as many starts share its cost.
const MOST_BATCH_FACTOR: f64 = 8.0;

#[derive(Default)]
pub struct StageSelectors {
    selectors: Vec<(Arc<Model>, Selector<StageState>)>,
    cache: Option<PathBuf>,
    later_starts: u64,
    /// Whether the user has named the one heuristic whose tables may be built.
    builds_no_tables: bool,
    /// What tables have taken for this start.
    table_seconds: f64,
}

impl StageSelectors {
    /// So many `later_starts` will need the stages too.
    pub fn new_start(&mut self, options: &Options, later_starts: u64, limits: &Limits<'_>) {
        self.cache.clone_from(&options.cache);
        (self.later_starts, self.builds_no_tables, self.table_seconds) =
            (later_starts, options.heuristic.is_some(), 0.0);
        self.selectors.iter_mut().for_each(|(_, selector)| selector.new_start(later_starts, limits));
    }

    fn place(&mut self, model: &Arc<Model>) -> usize {
        self.selectors.iter().position(|(own, _)| Arc::ptr_eq(own, model)).unwrap_or_else(|| {
            self.selectors.push((model.clone(), Selector::new(heuristic::in_group(model, None))));
            self.selectors.len() - 1
        })
    }
}

impl StageHeuristics for StageSelectors {
    fn spend(&mut self, model: &Arc<Model>, expanded: u64) {
        let place = self.place(model);
        let (_, selector) = &mut self.selectors[place];
        selector.spend(expanded as f64 * selector.node_seconds());
    }

    fn get(&mut self, model: &Arc<Model>, forecast: u64, limits: &Limits<'_>) -> Result<StageHeuristic, Stop> {
        let place = self.place(model);
        let mut limits = limits.beside(self.bytes() - self.selectors[place].1.bytes()).muted();
        limits.most_table_seconds *= (1.0 + self.later_starts as f64).sqrt().min(MOST_BATCH_FACTOR);
        let ((_, selector), cache) = (&mut self.selectors[place], self.cache.as_deref());
        // Each start's stages are searched at least once more, with a wider beam.
        let outlook = Outlook { next_iteration: forecast, later_starts: 1 + self.later_starts, exact_only: false };
        if !self.builds_no_tables
            && let Advice::Upgrade(upgrade) = selector.advise(&outlook, cache, &limits.beside(selector.bytes()))
        {
            let began = Instant::now();
            let ended = selector.upgrade(upgrade, cache, &limits);
            self.table_seconds += began.elapsed().as_secs_f64();
            ended?;
        }
        Ok(selector.heuristic.clone())
    }

    fn seconds(&self) -> f64 {
        self.table_seconds
    }

    fn bytes(&self) -> u64 {
        self.selectors.iter().map(|(_, selector)| selector.bytes()).sum()
    }
}
