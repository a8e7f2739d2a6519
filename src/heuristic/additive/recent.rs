//! The table bits that one thread has lately read.
//!
//! A search moves the same few tiles about for long, so most of a group's positions come again. Here they are found
//! within the processor's cache, and without being ranked. An entry holds all of its key, so none is taken for another.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::collection::MOST_LOOKUPS;
use crate::platform::prefetch;

const LOG_ENTRIES: u32 = 14;

/// A key is a sum of multiples of this, which mixes its high bits. Multiplying by [`UNMIX`] undoes it.
pub const MIX: u32 = 0x9e37_79b1;
pub const UNMIX: u32 = 0x0e8b_2f51;
const _: () = assert!(MIX.wrapping_mul(UNMIX) == 1);

/// Atomic only because a bound is shared.
pub struct Recent(Box<[AtomicU32; MOST_LOOKUPS << LOG_ENTRIES]>);

/// One lookup's tiles, and the blank's slot.
#[derive(Clone, Copy)]
pub struct Question {
    pub lookup: usize,
    pub key: u32,
    pub blank: u8,
}

impl Question {
    #[inline(always)]
    fn place(self) -> usize {
        let mixed = self.key.wrapping_add(u32::from(self.blank).wrapping_mul(0x2545_f491));
        (self.lookup % MOST_LOOKUPS) << LOG_ENTRIES | (mixed >> (32 - LOG_ENTRIES)) as usize
    }

    /// What the place does not tell. It is never zero, and leaves the lowest bit for the answer.
    #[inline(always)]
    fn tag(self) -> u32 {
        self.key << 7 | u32::from(self.blank) << 2 | 2
    }
}

impl Recent {
    pub const BYTES: u64 = (size_of::<u32>() * (MOST_LOOKUPS << LOG_ENTRIES)) as u64;

    pub fn new() -> Self {
        Self(bytemuck::zeroed_box())
    }

    #[inline(always)]
    pub fn request(&self, question: Question) {
        prefetch(&*self.0, question.place());
    }

    /// The bit, or a greater number if it is not known.
    #[inline(always)]
    pub fn get(&self, question: Question) -> u32 {
        self.0[question.place()].load(Relaxed) ^ question.tag()
    }

    #[inline(always)]
    pub fn put(&self, question: Question, bit: u32) {
        self.0[question.place()].store(question.tag() | bit, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_same_question_is_answered() {
        let recent = Recent::new();
        for (key, blank) in [(0, 0), (u32::MAX, 31), (MIX, 7)] {
            let asked = Question { lookup: 3, key, blank };
            assert!(recent.get(asked) > 1);
            recent.put(asked, 1);
            assert_eq!(recent.get(asked), 1);
            let keys = (0..32).map(|bit| key ^ 1 << bit).chain((0..128).map(|top| key ^ top << 25));
            for (key, blank, lookup) in itertools::iproduct!(keys, 0..32, 2..5) {
                let is_same = (key, blank, lookup) == (asked.key, asked.blank, asked.lookup);
                assert_eq!(recent.get(Question { lookup, key, blank }) <= 1, is_same);
            }
        }
    }
}
