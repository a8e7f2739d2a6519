//! A transposition table: positions that depth-first search has met, and at what depth.
//!
//! It may forget a position, which costs time. It compares whole positions, so it never takes one for another.

use crate::machine::prefetch_whole;
use crate::space::State;

#[derive(Clone)]
struct Entry<T> {
    state: T,
    depth: u32,
    round: u32,
}

/// One thread's table. It is kept from start to start only for its memory.
pub struct Seen<T> {
    /// The first entry of a pair keeps a shallow position, which stands for a large subtree; the second, a recent one.
    pairs: Vec<[Entry<T>; 2]>,
    /// How many pairs are in use: a power of two. Few stay in the processor's cache.
    active: usize,
    /// Positions stored, and positions found again, since `active` was last reviewed.
    stored: usize,
    found: usize,
    /// Counts bounded searches. Entries before `first_round` are of another start.
    round: u32,
    first_round: u32,
}

impl<T: State> Default for Seen<T> {
    fn default() -> Self {
        Self { pairs: Vec::new(), active: 0, stored: 0, found: 0, round: 0, first_round: 1 }
    }
}

impl<T: State> Seen<T> {
    pub fn new_start(&mut self) {
        // A hard start must not leave the next one short of memory.
        if self.round > u32::MAX / 2 || self.bytes() > 1 << 22 {
            *self = Self::default();
        }
        (self.first_round, self.active) = (self.round + 1, self.active.min(1 << 12));
    }

    pub fn new_round(&mut self) {
        self.round += 1;
    }

    pub fn bytes(&self) -> u64 {
        self.pairs.first().map_or(0, |[entry, _]| Self::pair_bytes(&entry.state) * self.pairs.len() as u64)
    }

    fn pair_bytes(state: &T) -> u64 {
        2 * (state.bytes() as u64 + 8)
    }

    /// Grows once it has been filled, within `memory`: at once where many positions come again, else slowly.
    #[inline(always)]
    pub fn make_room(&mut self, sample: &T, memory: u64) {
        let is_busy = self.active < 1 << 13 || self.found > self.stored / 4;
        if self.stored >= self.active * if is_busy { 1 } else { 32 } {
            self.enlarge(sample, memory);
        }
    }

    #[cold]
    fn enlarge(&mut self, sample: &T, memory: u64) {
        (self.stored, self.found) = (0, 0);
        let (old, new) = (self.active, (self.active * 2).max(1));
        if old > 0 && new as u64 * Self::pair_bytes(sample) > memory.min(1 << 28) {
            return;
        }
        let unused = Entry { state: sample.clone(), depth: 0, round: 0 };
        self.pairs.resize(new.max(self.pairs.len()), [unused.clone(), unused]);
        // Each entry now belongs in one of two pairs. A copy in both is harmless.
        let (lower, upper) = self.pairs.split_at_mut(old);
        upper[..old].clone_from_slice(lower);
        self.active = new;
    }

    #[inline(always)]
    fn place(&self, state: &T) -> usize {
        state.scatter() as usize & (self.active - 1)
    }

    #[inline(always)]
    pub fn request(&self, state: &T) {
        prefetch_whole(&self.pairs, self.place(state));
    }

    /// Notes a position, and says whether it is worth expanding.
    ///
    /// It is not if it was ever reached in fewer moves, as no shortest solution then passes it here;
    /// nor if this round has reached it in as many, as those moves come first in the order.
    #[inline(always)]
    pub fn is_new(&mut self, state: &T, depth: u32) -> bool {
        let (round, place) = (self.round, self.place(state));
        let pair = &mut self.pairs[place];
        for entry in pair.iter_mut() {
            if entry.state == *state && entry.round >= self.first_round {
                if entry.depth < depth || (entry.depth == depth && entry.round == round) {
                    self.found += 1;
                    return false;
                }
                (entry.depth, entry.round) = (depth, round);
                return true;
            }
        }
        let is_deeper = (pair[0].round >= self.first_round) & (pair[0].depth < depth);
        pair[usize::from(is_deeper)] = Entry { state: state.clone(), depth, round };
        self.stored += 1;
        true
    }
}
