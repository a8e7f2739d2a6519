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
    round: u16,
    /// The lower it is, the larger the subtree that the position is likely to stand for.
    rank: u16,
}

/// How much a move of slack counts in a rank, beside a move of depth.
const SLACK_WEIGHT: u32 = 16;

/// A table grows by so many pairs between looks at the limits.
const STRIDE: usize = 1 << 16;

/// One thread's table. It is kept from start to start only for its memory.
pub struct TranspositionTable<T> {
    /// The first entry of a pair keeps a position of low rank; the second, a recent one.
    pairs: Vec<[Entry<T>; 2]>,
    /// How many pairs are in use: a power of two. Few stay in the processor's cache.
    active: usize,
    /// Positions stored, and positions found again, since `active` was last reviewed.
    stored: usize,
    found: usize,
    /// Counts bounded searches. Entries before `first_round` are of another start.
    round: u16,
    first_round: u16,
}

impl<T: State> Default for TranspositionTable<T> {
    fn default() -> Self {
        Self { pairs: Vec::new(), active: 0, stored: 0, found: 0, round: 0, first_round: 1 }
    }
}

impl<T: State> TranspositionTable<T> {
    pub fn new_start(&mut self) {
        // A hard start must not leave the next one short of memory.
        if self.round > u16::MAX / 2 || self.bytes() > 1 << 22 {
            *self = Self::default();
        }
        (self.first_round, self.active) = (self.round + 1, self.active.min(1 << 12));
    }

    pub fn new_round(&mut self) {
        if self.round == u16::MAX {
            *self = Self::default();
        }
        self.round += 1;
    }

    pub fn bytes(&self) -> u64 {
        self.pairs.first().map_or(0, |[entry, _]| Self::pair_bytes(&entry.state) * self.pairs.len() as u64)
    }

    fn pair_bytes(state: &T) -> u64 {
        2 * (state.bytes() as u64 + 8)
    }

    /// Grows once it has been filled, within the limits of `limits`: the sooner, the more positions come again.
    #[inline(always)]
    pub fn make_room(&mut self, sample: &T, limits: &Limits<'_>) {
        let is_busy = self.active < 1 << 13 || self.found > self.stored / 4;
        // Once it has outgrown the processor's cache, a larger one is no slower.
        let is_useful = self.active >= 1 << 17 && self.found > self.stored / 64;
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
        (self.stored, self.found) = (0, 0);
        let (old, new) = (self.active, (self.active * 2).max(1));
        if old > 0 && new as u64 * Self::pair_bytes(sample) > limits.memory.min(1 << 29) {
            return;
        }
        let unused = Entry { state: sample.clone(), depth: 0, round: 0, rank: 0 };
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
                if low.state.hash64() as usize & old == 0 { high } else { low }.round = 0;
            }
        }
        self.active = new;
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
    /// It is not if it was ever reached in fewer moves, as no shortest solution then passes it here;
    /// nor if this round has reached it in as many, as those moves come first in the order.
    /// `least` is the shortest solution that its bound allows through it.
    #[inline(always)]
    pub fn is_new(&mut self, state: &T, depth: u32, least: u32) -> bool {
        let rank = least.saturating_mul(SLACK_WEIGHT).saturating_add(depth).min(u16::MAX.into()) as u16;
        let (round, place) = (self.round, self.place(state));
        let pair = &mut self.pairs[place];
        for entry in pair.iter_mut() {
            if entry.state == *state && entry.round >= self.first_round {
                if entry.depth < depth || (entry.depth == depth && entry.round == round) {
                    self.found += 1;
                    return false;
                }
                (entry.depth, entry.round, entry.rank) = (depth, round, rank);
                return true;
            }
        }
        let is_lesser = (pair[0].round >= self.first_round) & (pair[0].rank < rank);
        pair[usize::from(is_lesser)] = Entry { state: state.clone(), depth, round, rank };
        self.stored += 1;
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn growing_keeps_each_position_once() {
        let mut seen = TranspositionTable::<[u64; 1]>::default();
        seen.new_start();
        seen.new_round();
        let kept = |seen: &TranspositionTable<[u64; 1]>| -> Vec<_> {
            seen.pairs.as_flattened().iter().filter(|entry| entry.round > 0).map(|entry| entry.state).collect()
        };
        for word in 0..1000 {
            seen.make_room(&[0], &Limits::unlimited());
            assert!(seen.is_new(&[word], 3, 9));
        }
        let before = kept(&seen);
        seen.enlarge(&[0], &Limits::unlimited());
        assert!(before.len() > 100);
        assert_eq!(kept(&seen).len(), before.len());
        assert!(before.iter().all(|state| !seen.is_new(state, 3, 9)));
    }

    #[test]
    fn a_large_table_stops_growing_when_cancelled() {
        let (mut seen, control) = (TranspositionTable::<[u64; 1]>::default(), crate::Control::new());
        let limits = Limits::new(&control, None, u64::MAX, 1);
        seen.new_start();
        seen.new_round();
        seen.enlarge(&[0], &limits);
        assert!(seen.is_new(&[7], 3, 9));
        while seen.active < 4 * STRIDE {
            seen.enlarge(&[0], &limits);
        }
        assert!(!seen.is_new(&[7], 3, 9));
        control.cancel();
        seen.enlarge(&[0], &limits);
        assert_eq!((seen.active, seen.pairs.len()), (4 * STRIDE, 5 * STRIDE));
    }

    #[test]
    fn no_round_is_taken_for_an_earlier_one() {
        let mut seen = TranspositionTable::<[u64; 1]>::default();
        seen.new_start();
        for _ in 0..200_000 {
            seen.new_round();
            seen.make_room(&[0], &Limits::unlimited().with_memory(1 << 10));
            assert!(seen.is_new(&[0], 3, 9));
            assert!(!seen.is_new(&[0], 3, 9));
        }
    }
}
