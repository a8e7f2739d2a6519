//! Numbers the orders of a few pieces so that a move can be made on eight of them at once.
//!
//! Renaming the pieces commutes with moving them. So the eight orders that a group of renamings makes of one share a
//! byte, and any move takes that byte whole to another, with its bits in one of eight orders (as in Rokicki,
//! Kociemba, Davidson and Dethridge, 2013).

use itertools::Itertools;

use crate::control::{Limits, Pace, Stop};

pub const MOST_PIECES: usize = 10;

/// The piece in each place. Places past the last have their own numbers.
pub type Order = [u8; MOST_PIECES];
pub const SORTED: Order = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9];

/// The symmetries of a square, whose corners are the first four pieces.
const fn renamed(renaming: usize, piece: u8) -> u8 {
    if piece >= 4 { piece } else { (if renaming < 4 { piece } else { 4 - piece } + renaming as u8) % 4 }
}

/// For each renaming and byte, the byte with each bit's renaming made after that one.
static TURNED: [[u8; 256]; 8] = {
    let (mut turned, mut index) = ([[0; 256]; 8], 0);
    while index < 8 * 8 * 256 {
        let (first, bit, byte) = (index / 2048, index / 256 % 8, index % 256);
        let product = renamed(bit, renamed(first, 0)) as usize + ((bit ^ first) & 4);
        turned[first][byte] |= (byte as u8 >> bit & 1) << product;
        index += 1;
    }
    turned
};

pub fn factorial(pieces: usize) -> usize {
    (1..=pieces).product()
}

pub fn is_odd(order: &Order) -> bool {
    (1..MOST_PIECES)
        .map(|place| order[..place].iter().filter(|&&earlier| earlier > order[place]).count())
        .sum::<usize>()
        % 2
        == 1
}

/// The other order that an entry stands for, where parity tells which of the two can be reached.
fn twin(order: Order) -> Order {
    order.map(|piece| if piece / 2 == 2 { piece ^ 1 } else { piece })
}

fn rank(order: &Order, pieces: usize) -> usize {
    crate::space::ranks::rank(&[1; MOST_PIECES][..pieces], pieces, |place| order[place].into())
}

pub struct Orders {
    pub pieces: usize,
    is_halved: bool,
    /// The bit for each order, by its rank.
    entries: Vec<u32>,
    /// The order in each byte's lowest bit.
    firsts: Vec<Order>,
}

/// What one move does to a block: for each byte, the entry that its lowest bit goes to.
pub struct Map {
    entries: Vec<[u32; 8]>,
    is_identity: bool,
}

impl Orders {
    /// `has_parity` says that a block's orders are all even or all odd.
    pub fn new(pieces: usize, has_parity: bool, limits: &Limits<'_>) -> Result<Self, Stop> {
        let (is_halved, mut entries, mut firsts) =
            (has_parity && pieces >= 6, vec![u32::MAX; factorial(pieces)], Vec::new());
        let (mut first, mut pace) = (SORTED, Pace::default());
        // Checkpoints depend on this order.
        for _ in 0..entries.len() {
            if entries[rank(&first, pieces)] == u32::MAX {
                for bit in 0..8 {
                    let (order, entry) = (first.map(|piece| renamed(bit, piece)), (8 * firsts.len() + bit) as u32);
                    entries[rank(&order, pieces)] = entry;
                    entries[rank(&if is_halved { twin(order) } else { order }, pieces)] = entry;
                }
                firsts.push(first);
            }
            crate::space::next_arrangement(&mut first[..pieces]);
            pace.after(pieces, limits)?;
        }
        Ok(Self { pieces, is_halved, entries, firsts })
    }

    pub fn len(&self) -> usize {
        8 * self.firsts.len()
    }

    /// What a block takes.
    pub fn words(&self) -> usize {
        self.len().div_ceil(64)
    }

    pub fn entry(&self, order: &Order) -> usize {
        self.entries[rank(order, self.pieces)] as usize
    }

    /// `wants_odd` counts only where parity tells two orders apart.
    pub fn order(&self, entry: usize, wants_odd: bool) -> Order {
        let order = self.firsts[entry / 8].map(|piece| renamed(entry % 8, piece));
        if self.is_halved && is_odd(&order) != wants_odd { twin(order) } else { order }
    }

    /// The map of a move that makes `moved` of the sorted order.
    pub fn map(&self, moved: &Order) -> Map {
        let entry = |first: &Order| self.entry(&moved.map(|place| first[usize::from(place)])) as u32;
        let entries = self.firsts.iter().map(entry).pad_using(8 * self.words(), |_| 0).collect_vec();
        Map { entries: entries.as_chunks().0.to_vec(), is_identity: *moved == SORTED }
    }
}

impl Map {
    /// Sets each bit of `target` that the move makes of one in `source`.
    #[inline(always)]
    pub fn spread(&self, source: &[u64], target: &mut [u64]) {
        if self.is_identity {
            return target.iter_mut().zip(source).for_each(|(target, source)| *target |= source);
        }
        assert_eq!(target.len(), self.entries.len());
        let target: &mut [u8] = bytemuck::cast_slice_mut(target);
        for (word, entries) in source.iter().zip(&self.entries).filter(|&(&word, _)| word != 0) {
            for (byte, entry) in word.to_ne_bytes().into_iter().zip(entries) {
                // SAFETY: `Orders::map` lists only entries of a block, and `target` has just been found to be a whole one.
                *unsafe { target.get_unchecked_mut(*entry as usize / 8) } |=
                    TURNED[*entry as usize % 8][usize::from(byte)];
            }
        }
    }
}
