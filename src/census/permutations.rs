//! Numbers the permutations of a few pieces so that a move can be made on eight of them at once.
//!
//! A move permutes places, and a relabelling permutes pieces, so the two commute. Take a group of eight relabellings.
//! It divides the permutations into cosets of eight, and each coset gets one byte of a block. A move then takes a whole
//! byte to one other byte, and reorders its bits in one of only eight ways, which a small table holds. Rokicki,
//! Kociemba, Davidson and Dethridge (2013) move their bitmaps of the cube in a similar way.

use itertools::Itertools;

use crate::control::{Limits, Pace, Stop};

pub const MOST_PIECES: usize = 10;

/// The piece in each place. Where there are fewer pieces, each unused place holds its own number.
pub type Permutation = [u8; MOST_PIECES];
pub const IDENTITY: Permutation = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9];

/// Two pieces that no relabelling touches. Swapping them changes a permutation's parity, and commutes with the rest.
const PARITY_PIECES: [u8; 2] = [4, 5];
const UNNUMBERED: u32 = u32::MAX;

/// The relabellings are the eight symmetries of a square whose corners are the pieces 0 to 3. Relabellings 0 to 3 turn
/// the square by so many corners, and 4 to 7 reflect it first.
const fn relabelled(relabelling: usize, piece: u8) -> u8 {
    if piece >= 4 { piece } else { (if relabelling < 4 { piece } else { 4 - piece } + relabelling as u8) % 4 }
}

/// `REORDERED[first][byte]` is `byte` with each bit `b` moved to the bit of the relabelling "`first`, and then `b`".
static REORDERED: [[u8; 256]; 8] = {
    let (mut reordered, mut index) = ([[0; 256]; 8], 0);
    while index < 8 * 8 * 256 {
        let (first, bit, byte) = (index / (8 * 256), index / 256 % 8, index % 256);
        // A symmetry is known by where it takes corner 0, and by whether it reflects.
        let product = relabelled(bit, relabelled(first, 0)) as usize + ((bit ^ first) & 4);
        reordered[first][byte] |= (byte as u8 >> bit & 1) << product;
        index += 1;
    }
    reordered
};

pub fn factorial(pieces: usize) -> usize {
    (1..=pieces).product()
}

pub fn is_odd(permutation: &Permutation) -> bool {
    let inversions =
        |place: usize| permutation[..place].iter().filter(|&&earlier| earlier > permutation[place]).count();
    (1..MOST_PIECES).map(inversions).sum::<usize>() % 2 == 1
}

fn with_other_parity(permutation: Permutation) -> Permutation {
    permutation.map(|piece| if PARITY_PIECES.contains(&piece) { piece ^ 1 } else { piece })
}

fn lexicographic_rank(permutation: &Permutation, pieces: usize) -> usize {
    crate::space::ranks::rank(&[1; MOST_PIECES][..pieces], pieces, |place| permutation[place].into())
}

/// Which bit of a block stands for which permutation of the minor pieces.
pub struct MinorCoordinate {
    pub pieces: usize,
    /// Whether each bit stands for an even and an odd permutation, of which a block can hold only one.
    is_halved: bool,
    /// The bit of each permutation, by its lexicographic rank.
    bits: Vec<u32>,
    /// For each byte, the permutation of its lowest bit. Bit `b` stands for relabelling `b` of that permutation.
    representatives: Vec<Permutation>,
}

/// What one move does to a block.
pub struct MoveTable {
    /// For each byte of each word, the bit that its lowest bit goes to.
    targets: Vec<[u32; 8]>,
    is_identity: bool,
}

impl MinorCoordinate {
    /// `has_parity` says that the permutations within any one block are all even or all odd.
    pub fn new(pieces: usize, has_parity: bool, limits: &Limits<'_>) -> Result<Self, Stop> {
        let is_halved = has_parity && pieces > PARITY_PIECES[1].into();
        let (mut bits, mut representatives) = (vec![UNNUMBERED; factorial(pieces)], Vec::new());
        let (mut next, mut pace) = (IDENTITY, Pace::default());
        // Checkpoints depend on the order in which the bytes are numbered here.
        for _ in 0..bits.len() {
            if bits[lexicographic_rank(&next, pieces)] == UNNUMBERED {
                for relabelling in 0..8 {
                    let permutation = next.map(|piece| relabelled(relabelling, piece));
                    let bit = (8 * representatives.len() + relabelling) as u32;
                    bits[lexicographic_rank(&permutation, pieces)] = bit;
                    if is_halved {
                        bits[lexicographic_rank(&with_other_parity(permutation), pieces)] = bit;
                    }
                }
                representatives.push(next);
            }
            crate::space::next_arrangement(&mut next[..pieces]);
            pace.after(pieces, limits)?;
        }
        Ok(Self { pieces, is_halved, bits, representatives })
    }

    pub fn bits_in_block(&self) -> usize {
        8 * self.representatives.len()
    }

    pub fn words_in_block(&self) -> usize {
        self.bits_in_block().div_ceil(64)
    }

    pub fn bit(&self, permutation: &Permutation) -> usize {
        self.bits[lexicographic_rank(permutation, self.pieces)] as usize
    }

    /// The permutation of a `bit`. If that stands for two, `wants_odd` chooses between them.
    pub fn permutation(&self, bit: usize, wants_odd: bool) -> Permutation {
        let permutation = self.representatives[bit / 8].map(|piece| relabelled(bit % 8, piece));
        if self.is_halved && is_odd(&permutation) != wants_odd { with_other_parity(permutation) } else { permutation }
    }

    /// The table of a move that turns the identity into `moved`.
    pub fn move_table(&self, moved: &Permutation) -> MoveTable {
        let target = |before: &Permutation| self.bit(&moved.map(|place| before[usize::from(place)])) as u32;
        let targets = self.representatives.iter().map(target).pad_using(8 * self.words_in_block(), |_| 0).collect_vec();
        MoveTable { targets: targets.as_chunks().0.to_vec(), is_identity: *moved == IDENTITY }
    }
}

impl MoveTable {
    /// Makes the move from every position in the block `source`, and adds the results to the block `target`.
    #[inline(always)]
    pub fn apply(&self, source: &[u64], target: &mut [u64]) {
        if self.is_identity {
            return target.iter_mut().zip(source).for_each(|(target, source)| *target |= source);
        }
        assert_eq!(target.len(), self.targets.len());
        let target: &mut [u8] = bytemuck::cast_slice_mut(target);
        for (word, bits) in source.iter().zip(&self.targets).filter(|&(&word, _)| word != 0) {
            for (byte, bit) in word.to_ne_bytes().into_iter().zip(bits) {
                // SAFETY: `move_table` lists only bits of a block, and the assertion shows that `target` is a whole one.
                *unsafe { target.get_unchecked_mut(*bit as usize / 8) } |=
                    REORDERED[*bit as usize % 8][usize::from(byte)];
            }
        }
    }
}
