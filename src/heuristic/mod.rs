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
pub use table::{BuildError, Table, TableSpec};
pub use travel::Travel;

use std::sync::Arc;

use crate::cost;
use crate::group::{GroupStructure, Model};
use crate::space::{Layout, State};

/// The most solved positions that a group's table is built from.
const MOST_GOALS: usize = 1 << 12;
/// The most slots of a puzzle that gets tables, and of all its solved positions together, which are listed in memory.
const MOST_SLOTS: usize = 1 << 13;
const MOST_GOAL_SLOTS: usize = 1 << 18;
/// Symmetries are used only for states of at most so many words, and for moves whose numbers fit a byte.
const MOST_SYMMETRIC_WORDS: usize = 8;
const MOST_SYMMETRIC_MOVES: usize = 256;
/// A board whose state has more words gets only plain pattern databases, as it is too large for the other kinds.
const MOST_BOARD_WORDS: usize = 4;

/// Whether a group has bounds with tables.
pub fn has_tables(model: &Model) -> bool {
    model.slots() <= MOST_SLOTS && model.goal_count() <= MOST_GOALS.min(MOST_GOAL_SLOTS / model.slots().max(1)) as f64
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
    let (mut generators, seconds) = (Vec::new(), cost::groups::database_choice(model.arrangements()));
    // A filter that ignores the restrictions would be full of positions that cannot be reached.
    let has_filters = model.constraints.is_none();
    let mut most_seconds = f64::INFINITY;
    if const { T::ROOM <= MOST_SYMMETRIC_WORDS } && model.moves.len() <= MOST_SYMMETRIC_MOVES {
        let (model, goals, gaps) = (model.clone(), goals.clone(), gaps.clone());
        let generator = move || {
            let structure = Arc::new(GroupStructure::new(model, goals));
            let mut candidates = Vec::new();
            if has_filters {
                let reduction = SymmetryReduction::new(&structure);
                candidates = perimeter::candidates(&structure.model, &structure.goals, gaps.as_ref(), reduction);
            }
            let to_beat = gaps.as_ref().filter(|gaps| gaps.is_strong).map_or(0.0, Gaps::reach);
            candidates.extend(cosets::candidates(&structure, to_beat));
            candidates
        };
        generators.push(CandidateGenerator { seconds, generate: Box::new(generator) });
        most_seconds = seconds;
    }
    // Small filters are built sooner than the symmetries are found.
    let is_small = move |candidate: &Candidate<_>| candidate.build_seconds() < most_seconds;
    if has_filters {
        generators.push(CandidateGenerator {
            seconds: cost::groups::PERIMETER_CHOICE,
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
    let kinds: &[Kind<T>] = if const { T::ROOM <= MOST_BOARD_WORDS } {
        &[marked::candidates, additive::candidates, pushes::candidates, patterns::candidates]
    } else {
        &[patterns::candidates]
    };
    let candidates = kinds.iter().find_map(|kind| kind(layout)).unwrap_or_default();
    let generators = [CandidateGenerator { seconds: 0.0, generate: Box::new(|| candidates) }]
        .into_iter()
        .chain(additive::generator(layout))
        .collect();
    Candidates { first: patterns::without_tables(layout), generators }
}
