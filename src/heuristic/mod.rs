//! Admissible heuristics, their tables, and the cache that keeps those.
//!
//! A search begins with a heuristic that needs no table: `travel` on a board, and `gaps` or `blind` in a group. Each
//! kind of heuristic with tables derives its own [`Candidate`]s from the puzzle's structure, and says what they cost and
//! gain, so that the selector can decide when they pay.

mod additive;
pub mod blind;
pub mod cache;
mod candidate;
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

pub use candidate::{Candidate, CandidateGenerator, Candidates};
pub use gaps::Gaps;
use perimeter::SymmetryReduction;
pub use table::{Table, TableSpec};
pub use travel::Travel;

use std::sync::Arc;

use crate::group::{GroupStructure, Model};
use crate::space::{Layout, State};

/// The most solved positions that a group's table is built from.
const MOST_GOALS: usize = 1 << 12;

/// Whether a group has bounds with tables.
pub fn has_tables(model: &Model) -> bool {
    model.slots() <= 1 << 13 && model.goal_count() <= MOST_GOALS.min((1 << 18) / model.slots().max(1)) as f64
}

pub fn in_group<T: State>(model: &Arc<Model>, gaps: Option<Gaps>) -> Candidates<T> {
    let (first, model) = (perimeter::without_filter(model, gaps.clone()), model.clone());
    let Some(goals) = has_tables(&model)
        .then(|| model.few_goals(MOST_GOALS))
        .flatten()
        .filter(|goals| !goals.is_empty() && !model.distinct_moves().is_empty())
    else {
        return Candidates { first, generators: Vec::new() };
    };
    let (mut generators, seconds) = (Vec::new(), cosets::generator_seconds(&model));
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
        generators.push(CandidateGenerator { seconds, generate: Box::new(generator) });
        most_seconds = seconds;
    }
    // Small filters are built sooner than the symmetries are found.
    let is_small = move |candidate: &Candidate<_>| candidate.build_seconds() < most_seconds;
    if has_filters {
        generators.push(CandidateGenerator {
            seconds: 3e-4,
            generate: Box::new(move || {
                perimeter::candidates(&model, &goals, gaps.as_ref(), None).into_iter().filter(is_small).collect()
            }),
        });
    }
    Candidates { first, generators }
}

/// Derives a layout's rungs, if its structure suits this kind of bound.
type Kind<T> = fn(&Layout) -> Option<Vec<Candidate<T>>>;

pub fn on_board<T: State>(layout: &Layout) -> Candidates<T> {
    let kinds: &[Kind<T>] = if const { T::ROOM <= 4 } {
        &[marked::candidates, additive::candidates, pushes::candidates, patterns::candidates]
    } else {
        &[patterns::candidates]
    };
    let above = kinds.iter().find_map(|kind| kind(layout)).unwrap_or_default();
    let generators = [CandidateGenerator { seconds: 0.0, generate: Box::new(|| above) }]
        .into_iter()
        .chain(additive::generator(layout))
        .collect();
    Candidates { first: patterns::without_tables(layout), generators }
}
