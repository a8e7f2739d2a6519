//! A transposition table: positions that depth-first search has met, and at what depth.
//!
//! It may forget a position, which costs time. It compares whole positions, so it never takes one for another.

use crate::control::Limits;
use crate::platform::prefetch_whole;
use crate::space::State;

#[derive(Clone)]
struct Entry<T> {
    state: T,
    depth: u32,
    /// Zero where it is unused.
    iteration: u16,
    /// The lower it is, the larger the subtree that the position is likely to stand for.
    rank: u16,
}

/// A node's rank is its f times this weight, plus its depth.
const F_WEIGHT: u32 = 16;

/// A table grows by so many pairs between checks of the limits.
const STRIDE: usize = 1 << 16;

/// A table of fewer pairs fits the processor's cache, and one of more has long outgrown it. Growing costs speed only in
/// between, so there a table must show that positions come again.
const SMALL: usize = 1 << 13;
const LARGE: usize = 1 << 17;
/// Where fewer than one in so many of its latest positions have come again, a table costs more than it saves. It then
/// rests for so many times as many positions.
const LEAST_FOUND_RATIO: usize = 200;
const REST: usize = 16;
/// A table has at most so many bytes, and keeps at most so many for the next start.
const MOST_BYTES: u64 = 1 << 29;
const MOST_KEPT_BYTES: u64 = 1 << 22;

/// One thread's table. It is kept from start to start only for its memory.
pub struct TranspositionTable<T> {
    /// The first entry of a pair keeps a position of low rank; the second, a recent one.
    pairs: Vec<[Entry<T>; 2]>,
    /// How many pairs are in use: a power of two. Few stay in the processor's cache.
    active: usize,
    /// Positions stored, and positions found again, since `active` was last reviewed.
    stored: usize,
    found: usize,
    /// How many more positions it is not to be asked about.
    resting: usize,
    /// Counts iterations. Entries before `first_iteration` are of another start.
    iteration: u16,
    first_iteration: u16,
}

impl<T: State> Default for TranspositionTable<T> {
    fn default() -> Self {
        Self { pairs: Vec::new(), active: 0, stored: 0, found: 0, resting: 0, iteration: 0, first_iteration: 1 }
    }
}

impl<T: State> TranspositionTable<T> {
    pub fn new_start(&mut self) {
        // A hard start must not leave the next one short of memory.
        if self.iteration > u16::MAX / 2 || self.bytes_freed_by_new_start() > 0 {
            *self = Self::default();
        }
        (self.first_iteration, self.active, self.resting) = (self.iteration + 1, self.active.min(SMALL / 2), 0);
    }

    pub fn bytes_freed_by_new_start(&self) -> u64 {
        Some(self.bytes()).filter(|&bytes| bytes > MOST_KEPT_BYTES).unwrap_or(0)
    }

    pub fn new_iteration(&mut self) {
        if self.iteration == u16::MAX {
            *self = Self::default();
        }
        self.iteration += 1;
    }

    pub fn bytes(&self) -> u64 {
        self.pairs.first().map_or(0, |[entry, _]| Self::pair_bytes(&entry.state) * self.pairs.len() as u64)
    }

    fn pair_bytes(state: &T) -> u64 {
        2 * (state.bytes() as u64 + 8)
    }

    /// Grows once it has been filled, within `limits`: the sooner, the more positions come again.
    #[inline(always)]
    pub fn make_room(&mut self, sample: &T, limits: &Limits<'_>) {
        let is_busy = self.active < SMALL || self.found > self.stored / 4;
        let is_useful = self.active >= LARGE && self.found > self.stored / 64;
        let fillings = if is_busy {
            1
        } else if is_useful {
            2
        } else {
            32
        };
        if self.stored >= self.active * fillings {
            self.enlarge(sample, limits);
        }
    }

    #[cold]
    fn enlarge(&mut self, sample: &T, limits: &Limits<'_>) {
        let (stored, found) = (std::mem::take(&mut self.stored), std::mem::take(&mut self.found));
        if self.active >= SMALL && found < stored / LEAST_FOUND_RATIO {
            self.resting = REST * stored;
            return;
        }
        let (old, new) = (self.active, (self.active * 2).max(1));
        if old > 0 && new as u64 * Self::pair_bytes(sample) > limits.memory.min(MOST_BYTES) {
            return;
        }
        let unused = Entry { state: sample.clone(), depth: 0, iteration: 0, rank: 0 };
        self.pairs.reserve_exact(new.saturating_sub(self.pairs.len()));
        for first in (old..new).step_by(STRIDE) {
            // Stopping halfway only forgets positions, and the search meets the same limit next.
            if first > old && limits.check().is_err() {
                return;
            }
            let end = new.min(first + STRIDE);
            self.pairs.resize(end.max(self.pairs.len()), [unused.clone(), unused.clone()]);
            // Each entry now belongs in one of two pairs. In the other, it would hold a place that nothing could win.
            let (lower, upper) = self.pairs[first - old..end].split_at_mut(old);
            for (low, high) in lower.as_flattened_mut().iter_mut().zip(upper.as_flattened_mut()) {
                high.clone_from(low);
                if low.state.hash64() as usize & old == 0 { high } else { low }.iteration = 0;
            }
        }
        self.active = new;
    }

    /// Whether it is to be asked about the next so many `positions`.
    #[inline(always)]
    pub fn wants(&mut self, positions: usize) -> bool {
        let is_wanted = self.resting == 0;
        self.resting = self.resting.saturating_sub(positions);
        is_wanted
    }

    #[inline(always)]
    fn place(&self, state: &T) -> usize {
        state.hash64() as usize & (self.active - 1)
    }

    #[inline(always)]
    pub fn request(&self, state: &T) {
        prefetch_whole(&self.pairs, self.place(state));
    }

    /// Notes a position, and says whether it is worth expanding.
    ///
    /// It is not if any iteration has reached it in fewer moves, since no shortest solution then passes it at this
    /// depth. Nor is it if this iteration has reached it in as many: that path comes earlier in the order of moves, so
    /// any solution through this node has a twin of the same length that comes before it.
    #[inline(always)]
    pub fn is_new(&mut self, state: &T, depth: u32, f: u32) -> bool {
        let rank = f.saturating_mul(F_WEIGHT).saturating_add(depth).min(u16::MAX.into()) as u16;
        let (iteration, place) = (self.iteration, self.place(state));
        let pair = &mut self.pairs[place];
        for entry in pair.iter_mut() {
            if entry.state == *state && entry.iteration >= self.first_iteration {
                if entry.depth < depth || (entry.depth == depth && entry.iteration == iteration) {
                    self.found += 1;
                    return false;
                }
                (entry.depth, entry.iteration, entry.rank) = (depth, iteration, rank);
                return true;
            }
        }
        let is_lesser = (pair[0].iteration >= self.first_iteration) & (pair[0].rank < rank);
        pair[usize::from(is_lesser)] = Entry { state: state.clone(), depth, iteration, rank };
        self.stored += 1;
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn growing_keeps_each_position_once() {
        let mut table = TranspositionTable::<[u64; 1]>::default();
        table.new_start();
        table.new_iteration();
        let kept = |table: &TranspositionTable<[u64; 1]>| -> Vec<_> {
            table.pairs.as_flattened().iter().filter(|entry| entry.iteration > 0).map(|entry| entry.state).collect()
        };
        for word in 0..1000 {
            table.make_room(&[0], &Limits::unlimited());
            assert!(table.is_new(&[word], 3, 9));
        }
        let before = kept(&table);
        table.enlarge(&[0], &Limits::unlimited());
        assert!(before.len() > 100);
        assert_eq!(kept(&table).len(), before.len());
        assert!(before.iter().all(|state| !table.is_new(state, 3, 9)));
    }

    #[test]
    fn a_large_table_stops_growing_when_cancelled() {
        let (mut table, control) = (TranspositionTable::<[u64; 1]>::default(), crate::Control::new());
        let limits = Limits::new(&control, None, u64::MAX, 1);
        table.new_start();
        table.new_iteration();
        table.enlarge(&[0], &limits);
        assert!(table.is_new(&[7], 3, 9));
        while table.active < 4 * STRIDE {
            table.enlarge(&[0], &limits);
        }
        assert!(!table.is_new(&[7], 3, 9));
        control.cancel();
        table.enlarge(&[0], &limits);
        assert_eq!((table.active, table.pairs.len()), (4 * STRIDE, 5 * STRIDE));
    }

    #[test]
    fn no_iteration_is_taken_for_an_earlier_one() {
        let mut table = TranspositionTable::<[u64; 1]>::default();
        table.new_start();
        for _ in 0..200_000 {
            table.new_iteration();
            table.make_room(&[0], &Limits::unlimited().with_memory(1 << 10));
            assert!(table.is_new(&[0], 3, 9));
            assert!(!table.is_new(&[0], 3, 9));
        }
    }
}
