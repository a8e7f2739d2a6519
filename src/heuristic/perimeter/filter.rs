//! Fills a perimeter's Bloom filter, by a depth-first walk backwards from the goals.
//!
//! The walk makes every canonical sequence up to the radius. Move pruning keeps a shortest path to every position, so
//! the walk misses none, which is what admissibility needs.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use itertools::Itertools;

use super::symmetry::{SymmetryReduction, hash};
use crate::control::{Limits, Stop};
use crate::cost;
use crate::group::{Model, Value};
use crate::heuristic::blind::move_seconds;
use crate::heuristic::table::{BuildError, Cost, Table, TableSpec, digest, key};
use crate::platform::{accelerated, atomic, prefetch, share, zeroed};
use crate::space::turns::{MovePruning, measure};
use crate::space::{NO_STEP, Space, State, Step, Turns};
use crate::wording::{counted, thousands};

/// The puzzle with each move replaced by its inverse, and the goals that the walk begins at.
pub struct Backwards {
    pub model: Arc<Model>,
    pub goals: Vec<Vec<Value>>,
    pub move_pruning: MovePruning,
    pub reduction: Option<Arc<SymmetryReduction>>,
}

impl Backwards {
    pub fn new(model: &Model, goals: &[Vec<Value>], reduction: Option<SymmetryReduction>) -> Self {
        let moves = model.moves.iter().map(|permutation| permutation.power(-1, &model.orientations)).collect();
        let model = Arc::new(Model { moves, constraints: None, ..model.clone() });
        Self {
            move_pruning: MovePruning::new(&model),
            goals: goals.to_vec(),
            model,
            reduction: reduction.map(Arc::new),
        }
    }

    pub fn hash_seconds(&self) -> f64 {
        self.reduction.as_ref().map_or(0.0, |reduction| reduction.seconds)
    }
}

/// A Bloom filter, before it is built.
#[derive(Clone)]
pub struct Filter {
    pub backwards: Arc<Backwards>,
    /// In descending order. Each has entries of its own, so that a position inside the perimeter gets a value too.
    pub radii: Vec<u32>,
    /// About how many entries all radii have together.
    pub positions: f64,
    pub words: usize,
    pub width: Width,
}

/// All that depends on the type of the state. A position's hash does, so each width of state has its own filters.
#[derive(Clone, Copy)]
pub struct Width {
    room: usize,
    /// The hash of a made-up state of so many words, which is given by a number.
    probe: fn(usize, u64) -> u64,
    fill: fn(&Filter, &Limits<'_>) -> Result<Table, Stop>,
}

impl Width {
    pub fn of<T: State>() -> Self {
        let probe = |words: usize, number: u64| {
            let mut state = T::zero(words);
            state.as_mut().iter_mut().zip(0..).for_each(|(word, index)| *word = digest([number, index]));
            state.hash64()
        };
        Self { room: T::ROOM, probe, fill: Filter::fill::<T> }
    }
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

/// A thread is started for each so many positions, since a smaller share would not pay for it.
const POSITIONS_PER_THREAD: f64 = 1e5;
/// The roots are handed out in so many parts for each thread, as their subtrees differ in size.
const PARTS_PER_THREAD: usize = 64;
/// The first depth with so many positions gives the roots.
const FEWEST_ROOTS: usize = BATCH / 4;
/// About what a position of a batch takes besides its state: its move, its hash, and an allocation's overhead.
const POSITION_OVERHEAD: usize = 64;

impl Filter {
    /// A digest that changes if `hash64` or `mark` does: what they make of a few states and symmetry-reduced keys.
    fn hashing(&self) -> u64 {
        let words = measure(&self.backwards.model).1;
        let hashes = (0..PROBES).flat_map(|probe| [(self.width.probe)(words, probe), [digest([probe])].hash64()]);
        let marks = hashes.cartesian_product(&self.radii).map(|(hash, &radius)| mark(hash, radius, self.words));
        digest(marks.flat_map(|(word, bits)| [word as u64, bits]))
    }

    fn fill<T: State>(&self, limits: &Limits<'_>) -> Result<Table, Stop> {
        self.announce(1, limits);
        let (space, mut memory) = (Turns::<T>::new(&self.backwards.model), zeroed(8 * self.words)?);
        let threads = limits.threads.min(1 + (self.positions / POSITIONS_PER_THREAD) as usize);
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
        let parts = roots.chunks(roots.len().div_ceil(PARTS_PER_THREAD * threads).max(1));
        share(&mut levels, parts, |levels, roots| walk.descend(roots, depth + 1, levels))?;
        Table::new(memory, self.radii[0])
    }
}

impl TableSpec for Filter {
    fn key(&self) -> String {
        let reduction = self.backwards.reduction.as_ref();
        let kind = if reduction.is_some() { "perimeter symmetric" } else { "perimeter plain" };
        let reduction = reduction.map(|reduction| (&reduction.renamings, reduction.inverts, reduction.digest));
        let model = self.backwards.model.fingerprint();
        key(kind, (&self.radii, self.words, self.width.room, self.hashing(), reduction, model))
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
        let (hash_seconds, position_bytes) = (self.backwards.hash_seconds(), 8 * measure(model).1 + POSITION_OVERHEAD);
        let batches = f64::from(self.radii[0]) * (BATCH + model.moves.len()) as f64 * position_bytes as f64;
        let seconds = cost::groups::perimeter_build(self.positions, move_seconds(model), hash_seconds, self.words);
        Cost { bytes: 8 * self.words as u64, scratch_bytes: batches as u64, seconds }
    }

    fn build(&self, limits: &Limits<'_>) -> Result<Table, BuildError> {
        Ok((self.width.fill)(self, limits)?)
    }
}

/// About so many positions are made before any is entered, so that their waits for memory overlap.
const BATCH: usize = 256;

struct Walk<'a, T> {
    filter: &'a Filter,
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
    /// Enters the first few depths, and returns the positions of the last, with that depth. Of the sequences that are
    /// symmetric to each other it makes only the first.
    fn roots(&self) -> (Vec<(T, Step)>, u32) {
        let Backwards { goals, move_pruning, reduction, .. } = &*self.filter.backwards;
        let mut layer = goals.iter().map(|goal| ((self.space.pack(goal), NO_STEP), u8::MAX)).collect_vec();
        for depth in 0.. {
            self.enter(&layer.iter().map(|((state, _), _)| hash(reduction.as_deref(), state).0).collect_vec(), depth);
            if layer.len() >= FEWEST_ROOTS || depth + 1 >= self.filter.radii[0] {
                return (layer.into_iter().map(|(root, _)| root).collect(), depth);
            }
            let longer = layer.iter().flat_map(|((state, last), tied)| {
                move_pruning.after(*last).iter().filter_map(move |&step| {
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
        let (radius, Backwards { move_pruning, reduction, model, .. }) =
            (self.filter.radii[0], &*self.filter.backwards);
        let (reduction, mut count) = (reduction.as_deref(), 0);
        positions.clear();
        hashes.resize(parents.len() * model.moves.len(), 0);
        accelerated(
            #[inline(always)]
            |_| {
                for (parent, last) in parents {
                    for &step in move_pruning.after(*last) {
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
