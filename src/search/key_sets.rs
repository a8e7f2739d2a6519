//! Sets of [`Key`]s that are written once and then read in ascending order.
//!
//! A set holds the gaps between its keys, seven bits to a byte. Positions that a search meets together differ mostly in
//! their last blocks, so a key takes only a few bytes.

use itertools::{EitherOrBoth, Itertools};

use crate::control::{Limits, Pace, Stop};
use crate::space::Key;

/// The bit of a byte which says that its gap goes on in the next.
const GOES_ON: u8 = 0x80;
const BITS_IN_A_BYTE: u32 = 7;

#[derive(Default)]
pub struct KeySet {
    gaps: Vec<u8>,
    len: usize,
    last: Key,
}

/// How far a set has been read.
#[derive(Clone, Copy, Default)]
pub struct Cursor {
    offset: usize,
    key: Key,
}

impl KeySet {
    /// Takes all these `keys`, which may come in any order and more than once.
    pub fn of(keys: &mut Vec<Key>) -> Self {
        keys.sort_unstable();
        let mut set = Self::default();
        keys.drain(..).dedup().for_each(|key| set.push(key));
        set.gaps.shrink_to_fit();
        set
    }

    /// The keys that are in one of `sets`, and in none of the `others`.
    pub fn difference(sets: &[Self], others: &[&Self], limits: &Limits<'_>) -> Result<Self, Stop> {
        let (own, others) =
            (sets.iter().map(Self::iter).kmerge().dedup(), others.iter().map(|set| set.iter()).kmerge());
        let (mut set, mut pace) = (Self::default(), Pace::default());
        for keys in own.merge_join_by(others, Key::cmp) {
            if pace.is_due(size_of::<Key>()) {
                limits.check()?;
                limits.allow(set.gaps.len() as u64)?;
            }
            if let EitherOrBoth::Left(key) = keys {
                set.push(key);
            }
        }
        set.gaps.shrink_to_fit();
        Ok(set)
    }

    fn push(&mut self, key: Key) {
        let mut gap = key - self.last;
        while gap >= Key::from(GOES_ON) {
            self.gaps.push(gap as u8 | GOES_ON);
            gap >>= BITS_IN_A_BYTE;
        }
        self.gaps.push(gap as u8);
        (self.len, self.last) = (self.len + 1, key);
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn bytes(&self) -> u64 {
        (size_of::<Self>() + self.gaps.capacity()) as u64
    }

    #[inline]
    pub fn next(&self, cursor: &mut Cursor) -> Option<Key> {
        let mut shift = 0;
        loop {
            let byte = *self.gaps.get(cursor.offset)?;
            cursor.offset += 1;
            cursor.key += Key::from(byte & !GOES_ON) << shift;
            if byte & GOES_ON == 0 {
                return Some(cursor.key);
            }
            shift += BITS_IN_A_BYTE;
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = Key> {
        let mut cursor = Cursor::default();
        std::iter::from_fn(move || self.next(&mut cursor))
    }
}
