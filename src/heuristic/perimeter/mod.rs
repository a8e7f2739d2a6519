//! A perimeter round the goal (Dillenburg and Nelson, 1994), which makes IDA* a two-sided search.
//!
//! Every position within a radius is put into a Bloom filter.
//! A position that is not in it is further away. One that seems to be in it by chance only gets a weaker bound.

mod filter;
mod symmetry;

use std::marker::PhantomData;
use std::sync::Arc;

use filter::{Backwards, Filter, mark};
use itertools::Itertools;
pub use symmetry::SymmetryReduction;
use symmetry::hash;

use super::gaps::Gaps;
use super::{Candidate, Table, blind};
use crate::group::{Model, Value};
use crate::platform::prefetch;
use crate::search::Heuristic;
use crate::space::turns::{MovePruning, measure, move_seconds, value_in};
use crate::space::{State, Step};
use crate::wording::counted;

const MOST_POSITIONS: f64 = 1e10;
/// Each rung has at least so many times the positions of the one below, and each radius in a filter of the next.
const STEP: f64 = 2.5;
const NESTING: f64 = 6.0;

/// The bound of the gaps alone, or no bound.
pub fn without_filter<T: State>(model: &Model, gaps: Option<Gaps>) -> Candidate<T> {
    let (is_wide, branching) = (measure(model).0, 0.8 * model.moves.len() as f64);
    let blind = blind::candidate(4e-8 + branching * (1e-8 + 1.5 * move_seconds(model)));
    let Some(gaps) = gaps else { return blind };
    Candidate {
        name: "gaps".into(),
        description: gaps.name(),
        assemble: Box::new(move |_| {
            Arc::new(Near { gaps: Some(gaps.clone()), is_wide, filter: None, reduction: None })
        }),
        ..blind
    }
}

pub fn candidates<T: State>(
    model: &Model,
    goals: &[Vec<Value>],
    gaps: Option<&Gaps>,
    reduction: Option<SymmetryReduction>,
) -> Vec<Candidate<T>> {
    let (symmetries, inverts, hash_seconds) = reduction
        .as_ref()
        .map_or((1, false, 0.0), |reduction| (reduction.renamings.len(), reduction.inverts, reduction.seconds));
    let moves = model.moves.iter().map(|permutation| permutation.power(-1, &model.orientations)).collect();
    let Model { orbits, orbit_of, orientations, goals: wants, .. } = model;
    let inverse = Arc::new(Model {
        moves,
        orbits: orbits.clone(),
        orbit_of: orbit_of.clone(),
        orientations: orientations.clone(),
        goals: wants.clone(),
        constraints: None,
    });
    let backwards = Arc::new(Backwards {
        pairs: MovePruning::new(&inverse),
        goals: goals.to_vec(),
        model: inverse,
        reduction: reduction.map(Arc::new),
    });
    // The sequences of up to each length.
    let within = backwards
        .pairs
        .sequences()
        .take(200)
        .scan(0.0, |sum, count| Some(*sum + count * goals.len() as f64).inspect(|next| *sum = *next));
    let most = (MOST_POSITIONS * symmetries as f64).min(4.0 * model.arrangements());
    let within = within.take_while(|&count| count <= most).collect_vec();
    let below = |radius: usize, times: f64| (0..radius).rev().find(|&lower| within[lower] * times <= within[radius]);
    let (plain_node_seconds, is_wide) = (without_filter::<T>(model, None).node_seconds, measure(model).0);
    let reach = gaps.map_or(0.0, Gaps::reach);
    let candidate = |radius: usize| {
        let radii = std::iter::successors(Some(radius), |&radius| below(radius, NESTING)).collect_vec();
        let positions: f64 = radii.iter().map(|&radius| within[radius] / symmetries as f64).sum();
        // A chance hit costs an expansion, so more moves need fewer of them.
        let words = (positions * (7.0 + 2.0 * (model.moves.len() as f64).log2()) / if inverts { 128.0 } else { 64.0 })
            .ceil() as usize;
        let radii = radii.into_iter().map(|radius| radius as u32).collect_vec();
        let filter =
            Filter::<T> { backwards: backwards.clone(), radii: radii.clone(), positions, words, state: PhantomData };
        let gaps = gaps.filter(|_| reach > radius as f64).cloned();
        let (reduction, inverse) = (backwards.reduction.clone(), if inverts { " and the inverse" } else { "" });
        let folded =
            if symmetries > 1 { format!(", reduced by {symmetries} symmetries{inverse}") } else { String::new() };
        let and_gaps = gaps.as_ref().map_or(String::new(), |gaps| format!(", and {}", gaps.name()));
        Candidate {
            name: format!("perimeter-{radius}{}", if symmetries > 1 { "-symmetric" } else { "" }),
            description: format!(
                "a filter of the positions within {} of the goal{folded}{and_gaps}",
                counted(radius, "move")
            ),
            node_seconds: plain_node_seconds
                + model.moves.len() as f64 * (0.7 * hash_seconds + 2e-9 * (words as f64 / 1e5).ln().max(0.0)),
            ln_pruning: (within[radius] / within[0]).ln(),
            specs: vec![Box::new(filter)],
            is_exact: false,
            assemble: Box::new(move |tables| {
                let filter = Some((tables[0].part(0..tables[0].len()), radii.clone()));
                Arc::new(Near { gaps: gaps.clone(), is_wide, filter, reduction: reduction.clone() })
            }),
        }
    };
    let radii = std::iter::successors(within.len().checked_sub(1), |&radius| below(radius, STEP));
    // A filter adds nothing to gaps that reach much further.
    let pays = |&radius: &usize| {
        within[radius] > 200.0 && gaps.is_none_or(|gaps| !gaps.is_strong || radius as f64 > 0.7 * reach)
    };
    radii.take_while(pays).map(candidate).collect()
}

/// The greater of what the gaps and a filter say, as far as there are any.
struct Near {
    gaps: Option<Gaps>,
    is_wide: bool,
    filter: Option<(Table<u64>, Vec<u32>)>,
    reduction: Option<Arc<SymmetryReduction>>,
}

#[derive(Clone, Copy)]
struct Incremental {
    hash: u64,
    gaps: u32,
}

impl Near {
    #[inline(always)]
    fn bound(&self, incremental: &Incremental) -> u32 {
        let mut bound = self.gaps.as_ref().map_or(0, |gaps| gaps.moves(incremental.gaps));
        if let Some((words, radii)) = &self.filter {
            for &radius in radii {
                let (word, bits) = mark(incremental.hash, radius, words.len());
                if words[word] & bits != bits {
                    bound = bound.max(radius + 1);
                    break;
                }
            }
        }
        bound
    }
}

impl<T: State> Heuristic<T> for Near {
    type Incremental = Incremental;

    fn begin(&self, state: &T) -> (Incremental, u32) {
        let gaps = self.gaps.as_ref().map_or(0, |gaps| gaps.count(|slot| value_in(state, slot, self.is_wide)));
        let incremental = Incremental { hash: hash(self.reduction.as_deref(), state).0, gaps };
        (incremental, self.bound(&incremental))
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
        self.bound(incremental)
    }
}
