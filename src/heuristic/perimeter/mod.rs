//! Perimeter search (Dillenburg and Nelson, 1994): the positions within r moves of the goal are stored, which spares
//! IDA* the last r moves of each path.
//!
//! They are stored in a Bloom filter (Bloom, 1970), which may claim to hold a position that it does not, but never
//! denies one that it holds. So a position that the filter denies needs at least r + 1 moves, and that value is
//! admissible. A false positive only gives a lower value. The filter also holds a few smaller radii, and the greatest
//! radius that denies a position counts.
//!
//! The hash is computed from scratch for each position. Where the puzzle has [`Gaps`], the value is the greater of the
//! two.

mod filter;
mod symmetry;

use std::sync::Arc;

use filter::{Backwards, Filter, Width, mark};
use itertools::Itertools;
pub use symmetry::SymmetryReduction;
use symmetry::hash;

use super::blind::{self, move_seconds};
use super::candidate::{Candidate, Outline};
use super::gaps::Gaps;
use super::table::Table;
use crate::cost;
use crate::group::{Model, Value};
use crate::platform::prefetch;
use crate::search::{Heuristic, staged};
use crate::space::turns::{measure, value_in};
use crate::space::{State, Step};
use crate::wording::counted;

/// A smaller perimeter saves too little to be a candidate, and a larger one would fit no memory.
const FEWEST_POSITIONS: f64 = 200.0;
const MOST_POSITIONS: f64 = 1e10;
const MOST_RADIUS: usize = 200;
/// A filter is filled from sequences of moves. Past so many for each position of the puzzle, most are repeats.
const MOST_SEQUENCES_PER_POSITION: f64 = 4.0;
/// Each candidate has at least so many times the positions of the next smaller one, so that there are few.
const STEP: f64 = 2.5;
/// Each radius in a filter has at least so many times the positions of the next, so the inner ones add little.
const NESTING: f64 = 6.0;
/// A filter's bits for each entry, and what each doubling of the moves adds. A false positive costs an expansion, so a
/// puzzle with more moves can afford fewer of them.
const BITS_PER_ENTRY: f64 = 7.0;
const BITS_PER_DOUBLING: f64 = 2.0;
/// Beside a strong gap heuristic, a perimeter helps only if its radius is at least this share of the typical value.
const LEAST_SHARE_OF_GAPS: f64 = 0.7;

/// The heuristic that a permutation puzzle begins with: the gap heuristic if it has one, and else none.
pub fn without_filter<T: State>(model: &Model, gaps: Option<Gaps>) -> Candidate<T> {
    let is_wide = measure(model).0;
    let blind = blind::candidate(cost::groups::blind_expansion(model.moves.len(), move_seconds(model)));
    let Some(gaps) = gaps else { return blind };
    Candidate {
        name: "gaps".into(),
        description: gaps.name(),
        assemble: Arc::new(move |_| {
            staged(Perimeter { gaps: Some(gaps.clone()), is_wide, filter: None, reduction: None })
        }),
        ..blind
    }
}

/// One candidate for each of some radii.
pub fn candidates<T: State>(
    model: &Model,
    goals: &[Vec<Value>],
    gaps: Option<&Gaps>,
    reduction: Option<SymmetryReduction>,
) -> Vec<Candidate<T>> {
    let backwards = Arc::new(Backwards::new(model, goals, reduction));
    let candidate =
        |(outline, design): (Outline, Design)| outline.with(move |tables| staged(design.assemble(&tables[0])));
    outlines(model, &backwards, gaps, Width::of::<T>()).into_iter().map(candidate).collect()
}

/// A perimeter before its filter is built, with the gap heuristic if that can give more.
struct Design {
    filter: Filter,
    gaps: Option<Gaps>,
    is_wide: bool,
}

impl Design {
    fn assemble(&self, table: &Table) -> Perimeter {
        Perimeter {
            gaps: self.gaps.clone(),
            is_wide: self.is_wide,
            filter: Some((table.part(0..table.len()), self.filter.radii.clone())),
            reduction: self.filter.backwards.reduction.clone(),
        }
    }
}

fn outlines(model: &Model, backwards: &Arc<Backwards>, gaps: Option<&Gaps>, width: Width) -> Vec<(Outline, Design)> {
    let (symmetries, inverts) =
        backwards.reduction.as_ref().map_or((1, false), |reduction| (reduction.renamings.len(), reduction.inverts));
    let (moves, goals) = (model.moves.len(), backwards.goals.len() as f64);
    // For each radius, the canonical sequences of at most that length, from all goals.
    let counts = backwards.move_pruning.sequences().take(MOST_RADIUS);
    let within = counts.scan(0.0, |sum, count| Some(*sum + count * goals).inspect(|next| *sum = *next));
    let most = (MOST_POSITIONS * symmetries as f64).min(MOST_SEQUENCES_PER_POSITION * model.arrangements());
    let within = within.take_while(|&count| count <= most).collect_vec();
    let below = |radius: usize, times: f64| (0..radius).rev().find(|&lower| within[lower] * times <= within[radius]);
    let typical_value = gaps.map_or(0.0, Gaps::typical_value);
    let outline = |radius: usize| {
        let radii = std::iter::successors(Some(radius), |&radius| below(radius, NESTING)).collect_vec();
        let positions: f64 = radii.iter().map(|&radius| within[radius] / symmetries as f64).sum();
        let bits = positions * (BITS_PER_ENTRY + BITS_PER_DOUBLING * (moves as f64).log2());
        // A position and its inverse share an entry.
        let words = (bits / f64::from(u64::BITS << u32::from(inverts))).ceil() as usize;
        let radii = radii.into_iter().map(|radius| radius as u32).collect_vec();
        let filter = Filter { backwards: backwards.clone(), radii, positions, words, width };
        let gaps = gaps.filter(|_| typical_value > radius as f64).cloned();
        let inverse = if inverts { " and the inverse" } else { "" };
        let reduced =
            if symmetries > 1 { format!(", reduced by {symmetries} symmetries{inverse}") } else { String::new() };
        let and_gaps = gaps.as_ref().map_or(String::new(), |gaps| format!(", and {}", gaps.name()));
        let outline = Outline {
            name: format!("perimeter-{radius}{}", if symmetries > 1 { "-symmetric" } else { "" }),
            description: format!(
                "a filter of the positions within {} of the goal{reduced}{and_gaps}",
                counted(radius, "move")
            ),
            node_seconds: cost::groups::perimeter_expansion(
                moves,
                move_seconds(model),
                backwards.hash_seconds(),
                words,
            ),
            ln_pruning: cost::groups::perimeter_ln_pruning(within[radius], within[0]),
            specs: vec![Arc::new(filter.clone())],
            is_exact: false,
        };
        (outline, Design { filter, gaps, is_wide: measure(model).0 })
    };
    let radii = std::iter::successors(within.len().checked_sub(1), |&radius| below(radius, STEP));
    let pays = |&radius: &usize| {
        within[radius] > FEWEST_POSITIONS
            && gaps.is_none_or(|gaps| !gaps.is_strong || radius as f64 > LEAST_SHARE_OF_GAPS * typical_value)
    };
    radii.take_while(pays).map(outline).collect()
}

/// The greater of the gap heuristic and the perimeter. Either may be missing.
struct Perimeter {
    gaps: Option<Gaps>,
    is_wide: bool,
    /// The filter's words, and its radii in descending order.
    filter: Option<(Table<u64>, Vec<u32>)>,
    reduction: Option<Arc<SymmetryReduction>>,
}

#[derive(Clone, Copy)]
struct Incremental {
    hash: u64,
    gaps: u32,
}

impl Perimeter {
    #[inline(always)]
    fn value(&self, incremental: &Incremental) -> u32 {
        let mut value = self.gaps.as_ref().map_or(0, |gaps| gaps.moves(incremental.gaps));
        if let Some((words, radii)) = &self.filter {
            for &radius in radii {
                let (word, bits) = mark(incremental.hash, radius, words.len());
                if words[word] & bits != bits {
                    value = value.max(radius + 1);
                    break;
                }
            }
        }
        value
    }
}

impl<T: State> Heuristic<T> for Perimeter {
    type Incremental = Incremental;

    fn begin(&self, state: &T) -> (Incremental, u32) {
        let gaps = self.gaps.as_ref().map_or(0, |gaps| gaps.count(|slot| value_in(state, slot, self.is_wide)));
        let incremental = Incremental { hash: hash(self.reduction.as_deref(), state).0, gaps };
        (incremental, self.value(&incremental))
    }

    #[inline(always)]
    fn is_idle(&self, moves_left: u32) -> bool {
        self.gaps.is_none() && self.filter.as_ref().is_some_and(|(_, radii)| moves_left > radii[0])
    }

    #[inline(always)]
    fn stages(&self) -> usize {
        1
    }

    #[inline(always)]
    fn request(&self, _: usize, incremental: &mut Incremental, step: Step, state: &T) {
        if let Some(gaps) = &self.gaps {
            incremental.gaps = gaps.after(incremental.gaps, step, |slot| value_in(state, slot, self.is_wide));
        }
        if self.filter.is_some() {
            incremental.hash = hash(self.reduction.as_deref(), state).0;
        }
    }

    #[inline(always)]
    fn prefetch(&self, _: usize, incremental: &mut Incremental) {
        if let Some((words, radii)) = &self.filter {
            prefetch(words, mark(incremental.hash, radii[0], words.len()).0);
        }
    }

    #[inline(always)]
    fn read(&self, _: usize, incremental: &mut Incremental) -> u32 {
        self.value(incremental)
    }
}
