//! Lower bounds, their tables, and the cache that keeps those.
//!
//! A board has the bound of `travel`, and a group may have `gaps`, which need no table.
//! Above those stand [`Candidate`]s: ever
//! better bounds with ever larger tables. Each kind of bound derives its own rungs from the
//! layout's structure, and says what their tables cost, so that a search can decide when they pay.

mod additive;
pub mod cache;
mod cosets;
mod gaps;
mod keys;
mod manhattan;
mod marked;
mod patterns;
mod perimeter;
#[cfg(all(test, target_endian = "little"))]
mod pinned;
mod pushes;
mod table;
mod tile_sets;
mod travel;

#[cfg(test)]
pub use additive::collection;

pub use gaps::Gaps;
use perimeter::SymmetryReduction;
pub use table::{Table, TableSpec};
pub use travel::Travel;

use std::sync::Arc;

use crate::group::{GroupStructure, Model};
use crate::search::Guide;
use crate::space::{Layout, Slots, Space, State, Turns};

pub type AnyGuide<S> = Box<dyn Guide<S> + Send + Sync>;

/// The bounds that suit a space.
pub struct Candidates<S: Space> {
    /// It has no tables.
    pub first: Candidate<S>,
    /// Each finds others, when a search has taken so many seconds. Unless they know their speed, the slowest is first.
    pub generators: Vec<(f64, CandidateGenerator<S>)>,
}

pub type CandidateGenerator<S> = Box<dyn FnOnce() -> Vec<Candidate<S>> + Send>;

/// A bound that could be had.
pub struct Candidate<S: Space> {
    /// In words that complete "guided by …".
    pub name: String,
    pub specs: Vec<Box<dyn TableSpec>>,
    /// Whether it leaves nothing to search.
    pub is_exact: bool,
    /// About how long an expansion takes with it.
    pub node_seconds: f64,
    /// The logarithm of about how many expansions of a search with no bound each of its own stands for, if that is known.
    pub spared: Option<f64>,
    /// Makes the bound from the tables of `specs`.
    pub assemble: Box<dyn Fn(Vec<Table>) -> AnyGuide<S> + Send>,
}

impl<S: Space> Candidate<S> {
    /// What its tables take to build.
    pub fn seconds(&self) -> f64 {
        self.specs.iter().map(|spec| spec.cost().seconds).sum()
    }

    /// The logarithm of how fast a search is with it, beside the other rungs of its space.
    pub fn speed(&self) -> Option<f64> {
        Some(self.spared? - self.node_seconds.ln())
    }
}

/// The most solved positions that a group's table is built from.
const MOST_GOALS: usize = 1 << 12;

/// Whether a group has bounds with tables.
pub fn has_tables(model: &Model) -> bool {
    model.slots() <= 1 << 13 && model.goal_count() <= MOST_GOALS.min((1 << 18) / model.slots().max(1)) as f64
}

pub fn in_group<T: State>(model: &Arc<Model>, gaps: Option<Gaps>) -> Candidates<Turns<T>> {
    let (first, model) = (perimeter::without_filter(model, gaps.clone()), model.clone());
    let Some(goals) = has_tables(&model)
        .then(|| model.few_goals(MOST_GOALS))
        .flatten()
        .filter(|goals| !goals.is_empty() && !model.distinct_moves().is_empty())
    else {
        return Candidates { first, generators: Vec::new() };
    };
    let (mut generators, seconds) = (Vec::<(f64, CandidateGenerator<_>)>::new(), cosets::generator_seconds(&model));
    // A filter that ignores the restrictions would be full of positions that cannot be reached.
    let has_filters = model.constraints.is_none();
    let mut most_seconds = f64::INFINITY;
    if const { T::ROOM <= 8 } && model.moves.len() <= 256 {
        let (model, goals, gaps) = (model.clone(), goals.clone(), gaps.clone());
        let generator = move || {
            let structure = Arc::new(GroupStructure::new(model, goals));
            let filters = has_filters.then(|| {
                perimeter::candidates(
                    &structure.model,
                    &structure.goals,
                    gaps.as_ref(),
                    SymmetryReduction::new(&structure),
                )
            });
            filters
                .into_iter()
                .flatten()
                .chain(cosets::candidates(
                    &structure,
                    gaps.as_ref().filter(|gaps| gaps.is_strong).map_or(0.0, Gaps::reach),
                ))
                .collect()
        };
        generators.push((seconds, Box::new(generator)));
        most_seconds = seconds;
    }
    // Small filters are built sooner than the symmetries are found.
    let is_small = move |candidate: &Candidate<_>| candidate.seconds() < most_seconds;
    if has_filters {
        generators.push((
            3e-4,
            Box::new(move || {
                perimeter::candidates(&model, &goals, gaps.as_ref(), None).into_iter().filter(is_small).collect()
            }),
        ));
    }
    Candidates { first, generators }
}

/// Derives a layout's rungs, if its structure suits this kind of bound.
type Kind<T> = fn(&Layout) -> Option<Vec<Candidate<Slots<T>>>>;

pub fn on_board<T: State>(layout: &Layout) -> Candidates<Slots<T>> {
    let kinds: &[Kind<T>] = if const { T::ROOM <= 4 } {
        &[marked::candidates, additive::candidates, pushes::candidates, patterns::candidates]
    } else {
        &[patterns::candidates]
    };
    let above = kinds.iter().find_map(|kind| kind(layout)).unwrap_or_default();
    let generators = [(0.0, Box::new(|| above) as _)].into_iter().chain(additive::generator(layout)).collect();
    Candidates { first: patterns::without_tables(layout), generators }
}
