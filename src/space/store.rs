//! A hash set of positions of an [`AnySpace`](super::AnySpace), numbered in the order in which they were added.

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;

use super::state::hash64;

pub struct Store {
    words: usize,
    states: Vec<u64>,
    numbers: HashTable<u32>,
}

impl Store {
    pub fn new(words: usize) -> Self {
        Self { words, states: Vec::new(), numbers: HashTable::new() }
    }

    pub fn len(&self) -> usize {
        self.numbers.len()
    }

    pub fn get(&self, number: usize) -> &[u64] {
        &self.states[number * self.words..][..self.words]
    }

    /// The words of several positions, one after another.
    pub fn run(&self, numbers: std::ops::Range<usize>) -> &[u64] {
        &self.states[numbers.start * self.words..numbers.end * self.words]
    }

    pub fn find(&self, state: &[u64]) -> Option<usize> {
        self.numbers.find(hash64(state), |&number| self.get(number as usize) == state).map(|&number| number as usize)
    }

    /// Adds a position unless it is there already. Returns whether it was new.
    pub fn add(&mut self, state: &[u64]) -> bool {
        let Self { words, states, numbers } = self;
        let (next, held) = (numbers.len() as u32, |number: &u32| &states[*number as usize * *words..][..*words]);
        let entry = numbers.entry(hash64(state), |number| held(number) == state, |number| hash64(held(number)));
        let Entry::Vacant(entry) = entry else { return false };
        entry.insert(next);
        states.extend_from_slice(state);
        true
    }

    /// The memory that it takes, with room for its table to double once. When its 32-bit numbers are about to run out,
    /// it reports more than any limit allows.
    pub fn bytes(&self) -> u64 {
        let bytes = size_of_val(&*self.states) + 3 * self.numbers.allocation_size();
        if self.len() > 1 << 31 { u64::MAX / 4 } else { bytes as u64 }
    }
}
