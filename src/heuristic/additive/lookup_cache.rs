//! A direct-mapped cache of the database bits that one thread has lately read.
//!
//! A search moves the same few tiles about for a long time, so most abstract positions come again. Here they are found
//! within the processor's cache, and without being ranked. An entry's place and tag together hold all of its query, so
//! a hit is never the bit of another position.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::collection::MOST_LOOKUPS;
use crate::platform::prefetch;

/// The binary logarithm of the entries for each lookup. More would hit more often, but outgrow the processor's cache.
const LOG_ENTRIES: u32 = 14;

/// A key is a sum of multiples of this, which mixes its high bits. Multiplying by [`UNMIX`] undoes it.
pub const MIX: u32 = 0x9e37_79b1;
pub const UNMIX: u32 = 0x0e8b_2f51;
const _: () = assert!(MIX.wrapping_mul(UNMIX) == 1);

/// Its entries are atomic only because threads share one cache until each has memory for its own.
pub struct LookupCache(Box<[AtomicU32; MOST_LOOKUPS << LOG_ENTRIES]>);

/// An abstract position: a lookup, the key of its tiles, and the slot of the blank.
#[derive(Clone, Copy)]
pub struct Query {
    pub lookup: usize,
    pub key: u32,
    pub blank: u8,
}

impl Query {
    #[inline(always)]
    fn place(self) -> usize {
        let mixed = self.key.wrapping_add(u32::from(self.blank).wrapping_mul(0x2545_f491));
        (self.lookup % MOST_LOOKUPS) << LOG_ENTRIES | (mixed >> (32 - LOG_ENTRIES)) as usize
    }

    /// The part of the query that its place does not determine. It is never zero, and leaves the lowest bit for the
    /// answer.
    #[inline(always)]
    fn tag(self) -> u32 {
        self.key << 7 | u32::from(self.blank) << 2 | 2
    }
}

impl LookupCache {
    pub const BYTES: u64 = (size_of::<u32>() * (MOST_LOOKUPS << LOG_ENTRIES)) as u64;

    pub fn new() -> Self {
        Self(bytemuck::zeroed_box())
    }

    #[inline(always)]
    pub fn request(&self, query: Query) {
        prefetch(&*self.0, query.place());
    }

    /// The bit, or a greater number if it is not known.
    #[inline(always)]
    pub fn get(&self, query: Query) -> u32 {
        self.0[query.place()].load(Relaxed) ^ query.tag()
    }

    #[inline(always)]
    pub fn put(&self, query: Query, bit: u32) {
        self.0[query.place()].store(query.tag() | bit, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_same_query_is_answered() {
        let cache = LookupCache::new();
        for (key, blank) in [(0, 0), (u32::MAX, 31), (MIX, 7)] {
            let asked = Query { lookup: 3, key, blank };
            assert!(cache.get(asked) > 1);
            cache.put(asked, 1);
            assert_eq!(cache.get(asked), 1);
            let keys = (0..32).map(|bit| key ^ 1 << bit).chain((0..128).map(|top| key ^ top << 25));
            for (key, blank, lookup) in itertools::iproduct!(keys, 0..32, 2..5) {
                let is_same = (key, blank, lookup) == (asked.key, asked.blank, asked.lookup);
                assert_eq!(cache.get(Query { lookup, key, blank }) <= 1, is_same);
            }
        }
    }
}
