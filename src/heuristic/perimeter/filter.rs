//! Fills a filter, by making every sequence of so many moves backwards from the goals.

use std::marker::PhantomData;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use itertools::Itertools;

use super::symmetry::{SymmetryReduction, hash};
use crate::control::{Limits, Stop};
use crate::group::{Model, Value};
use crate::heuristic::table::{Cost, digest};
use crate::heuristic::{Table, TableSpec};
use crate::platform::{accelerated, atomic, prefetch, share, zeroed};
use crate::space::turns::{MovePruning, measure, move_seconds};
use crate::space::{NO_STEP, Space, State, Step, Turns};
use crate::wording::{counted, thousands};

/// The puzzle with its moves taken back, and where those begin.
pub struct Backwards {
    pub model: Arc<Model>,
    pub goals: Vec<Vec<Value>>,
    pub pairs: MovePruning,
    pub reduction: Option<Arc<SymmetryReduction>>,
}

pub struct Filter<T> {
    pub backwards: Arc<Backwards>,
    /// Descending. Each has entries of its own, so that a position which is near gets a bound too.
    pub radii: Vec<u32>,
    pub positions: f64,
    pub words: usize,
    pub state: PhantomData<T>,
}

/// The word of a filter that a position has for a radius, and its four bits there.
#[inline(always)]
pub fn mark(hash: u64, radius: u32, words: usize) -> (usize, u64) {
    let hash = hash.wrapping_mul(0x9e37_79b9_7f4a_7c15_u64.wrapping_mul(2 * u64::from(radius) + 1)) ^ hash >> 40;
    let bits = 1 << (hash % 64) | 1 << ((hash >> 6) % 64) | 1 << ((hash >> 12) % 64) | 1 << ((hash >> 18) % 64);
    (((u128::from(hash) * words as u128) >> 64) as usize, bits)
}

/// So many made-up positions show whether the hash functions have changed.
const PROBES: u64 = 4;

impl<T: State> Filter<T> {
    /// It stands for `hash64` and `mark`, by what they make of a few states of this width and of folded keys.
    fn hashing(&self) -> u64 {
        let hashes = (0..PROBES).flat_map(|probe| {
            let mut state = T::zero(measure(&self.backwards.model).1);
            state.as_mut().iter_mut().zip(0..).for_each(|(word, index)| *word = digest([probe, index]));
            [state.hash64(), [digest([probe])].hash64()]
        });
        let marks = hashes.cartesian_product(&self.radii).map(|(hash, &radius)| mark(hash, radius, self.words));
        digest(marks.flat_map(|(word, bits)| [word as u64, bits]))
    }
}

impl<T: State> TableSpec for Filter<T> {
    fn key(&self) -> String {
        let Model { orbits, moves, goals, .. } = &*self.backwards.model;
        let reduction = self.backwards.reduction.as_ref();
        let reduction = reduction.map(|reduction| (&reduction.renamings, reduction.inverts, reduction.digest));
        let (radii, words, hashing) = (&self.radii, self.words, self.hashing());
        format!("perimeter {radii:?} {words} {} {hashing:x} {reduction:?} {orbits:?} {moves:?} {goals:?}", T::ROOM)
    }

    fn about(&self) -> String {
        format!(
            "filter of about {} positions within {} of the goal",
            thousands(self.positions.round()),
            counted(self.radii[0], "move")
        )
    }

    fn cost(&self) -> Cost {
        let model = &self.backwards.model;
        let each = move_seconds(model)
            + self.backwards.reduction.as_ref().map_or(0.0, |reduction| reduction.seconds)
            + 2e-9 * (self.words as f64 / 1e3).ln().max(2.0);
        let batches =
            f64::from(self.radii[0]) * (BATCH + model.moves.len()) as f64 * (8 * measure(model).1 + 64) as f64;
        Cost { bytes: 8 * self.words as u64, scratch_bytes: batches as u64, seconds: 1e-4 + self.positions * each }
    }

    fn build(&self, limits: &Limits<'_>) -> Result<Table, Stop> {
        self.announce(1, limits);
        let (space, mut memory) = (Turns::<T>::new(&self.backwards.model), zeroed(8 * self.words)?);
        let threads = limits.threads.min(1 + (self.positions / 1e5) as usize);
        let walk = Walk {
            filter: self,
            space: &space,
            words: atomic(bytemuck::cast_slice_mut(&mut memory)),
            is_shared: threads > 1,
            limits,
        };
        let (roots, depth) = walk.roots();
        let mut levels =
            (0..threads).map(|_| (depth..self.radii[0]).map(|_| Level::default()).collect_vec()).collect_vec();
        let parts = roots.chunks(roots.len().div_ceil(64 * threads).max(1));
        share(&mut levels, parts, |levels, roots| walk.descend(roots, depth + 1, levels))?;
        Table::new(memory, self.radii[0])
    }
}

/// About so many positions are made before any is entered, so that their waits for memory overlap.
const BATCH: usize = 256;

struct Walk<'a, T> {
    filter: &'a Filter<T>,
    space: &'a Turns<T>,
    words: &'a [AtomicU64],
    is_shared: bool,
    limits: &'a Limits<'a>,
}

/// Some positions of one depth, each with its last move.
struct Level<T> {
    positions: Vec<(T, Step)>,
    hashes: Vec<u64>,
}

impl<T> Default for Level<T> {
    fn default() -> Self {
        Self { positions: Vec::new(), hashes: Vec::new() }
    }
}

impl<T: State> Walk<'_, T> {
    /// Enters the first few depths, without the sequences that a symmetry spares. It returns the last, and its positions.
    fn roots(&self) -> (Vec<(T, Step)>, u32) {
        let Backwards { goals, pairs, reduction, .. } = &*self.filter.backwards;
        let mut layer = goals.iter().map(|goal| ((self.space.pack(goal), NO_STEP), u8::MAX)).collect_vec();
        for depth in 0.. {
            self.enter(&layer.iter().map(|((state, _), _)| hash(reduction.as_deref(), state).0).collect_vec(), depth);
            if layer.len() >= BATCH / 4 || depth + 1 >= self.filter.radii[0] {
                return (layer.into_iter().map(|(root, _)| root).collect(), depth);
            }
            let longer = layer.iter().flat_map(|((state, last), tied)| {
                pairs.after(*last).iter().filter_map(move |&step| {
                    let tied = reduction.as_ref().map_or(Some(0), |reduction| reduction.tied_after(*tied, step))?;
                    Some(((self.space.apply(state, step), step), tied))
                })
            });
            layer = longer.collect();
        }
        unreachable!("the radius ends it")
    }

    /// Enters all that lies beyond `parents`, whose children are at `depth`. There is a level for each depth left.
    fn descend(&self, parents: &[(T, Step)], depth: u32, levels: &mut [Level<T>]) -> Result<(), Stop> {
        let Some((level, deeper)) = levels.split_first_mut() else { return Ok(()) };
        self.limits.check()?;
        for parents in parents.chunks(BATCH.div_ceil(self.filter.backwards.model.moves.len())) {
            self.expand(parents, depth, level);
            self.descend(&level.positions, depth + 1, deeper)?;
        }
        Ok(())
    }

    fn expand(&self, parents: &[(T, Step)], depth: u32, Level { positions, hashes }: &mut Level<T>) {
        let (radius, Backwards { pairs, reduction, model, .. }) = (self.filter.radii[0], &*self.filter.backwards);
        let (reduction, mut count) = (reduction.as_deref(), 0);
        positions.clear();
        hashes.resize(parents.len() * model.moves.len(), 0);
        accelerated(
            #[inline(always)]
            |_| {
                for (parent, last) in parents {
                    for &step in pairs.after(*last) {
                        let state = self.space.apply(parent, step);
                        let (hash, is_own) = hash(reduction, &state);

                        hashes[count] = hash;
                        count += usize::from(is_own);
                        if depth < radius {
                            positions.push((state, step));
                        }
                    }
                }
                self.enter(&hashes[..count], depth);
            },
        );
    }

    #[inline(always)]
    fn enter(&self, hashes: &[u64], depth: u32) {
        for &radius in self.filter.radii.iter().take_while(|&&radius| depth <= radius) {
            hashes.iter().for_each(|&hash| prefetch(self.words, mark(hash, radius, self.words.len()).0));
            for &hash in hashes {
                let (word, bits) = mark(hash, radius, self.words.len());
                match self.is_shared {
                    true => drop(self.words[word].fetch_or(bits, Relaxed)),
                    false => self.words[word].store(self.words[word].load(Relaxed) | bits, Relaxed),
                }
            }
        }
    }
}
