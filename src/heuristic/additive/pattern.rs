//! The abstract puzzle of one tile set, and the layout of its table.
//!
//! A *shape* is the set of cells that the set's tiles hold, and their *order* is the one in which they are read, row by
//! row. The other cells fall into connected *regions*, within which the blank moves for free. So an abstract position
//! is a shape, the blank's region and an order. A *block* has the entries of one shape and region, a bit for each
//! order. The table is a record for each shape, which locates its blocks, and then the blocks.

use crate::heuristic::table::Table;
use crate::heuristic::tile_sets::{Frame, place};
use crate::space::ranks::order;
use crate::space::ranks::subsets::{below, binomial, members, small_rank};

#[derive(Clone)]
pub struct Pattern {
    /// For each cell, the set of the cells beside it.
    pub neighbours: Vec<u32>,
    /// The cells of one colour of a chessboard.
    pub dark: u32,
    pub homes: u32,
    /// The cells where the goal lets the blank be, if there is just one blank. With several, all free cells count as
    /// one region, which only relaxes the puzzle.
    pub blank_homes: Option<u32>,
    /// Where the blocks begin.
    pub shape_bytes: usize,
    pub block_bytes: usize,
}

/// A move of one of the tile set's tiles.
pub struct AbstractMove {
    pub shape: u32,
    pub vacated: usize,
    /// The tile's place in the order, before and after.
    pub from: usize,
    pub to: usize,
}

/// The bytes of a shape's record.
pub const RECORD: usize = 20;
/// The blocks begin at a multiple of this, so that few of them straddle two cache lines.
const CACHE_LINE: usize = 64;

/// A table's first bytes. A shape's record is its first block, and four bits for the region of each cell.
#[derive(Clone, Copy)]
pub struct Shapes<'a>(pub &'a [u8]);

impl Shapes<'_> {
    pub const MOST_REGIONS: usize = 16;

    pub fn write(bytes: &mut [u8], shape: u32, first_block: u32, regions: impl Iterator<Item = u32>) {
        let nibbles =
            regions.zip(0..).flat_map(|(cells, region)| members(cells.into()).map(move |cell| region << (4 * cell)));
        let record = &mut bytes[small_rank(shape) * RECORD..][..RECORD];
        record[..4].copy_from_slice(&first_block.to_le_bytes());
        record[4..].copy_from_slice(&nibbles.sum::<u128>().to_le_bytes());
    }

    #[inline(always)]
    pub fn block(self, shape: u32, blank: usize) -> usize {
        self.ranked_block(small_rank(shape), blank)
    }

    #[inline(always)]
    pub fn ranked_block(self, rank: usize, blank: usize) -> usize {
        let record = &self.0.as_chunks::<RECORD>().0[rank];
        let region = record[4 + blank / 2 % 16] >> (blank % 2 * 4) & 15;
        u32::from_le_bytes([record[0], record[1], record[2], record[3]]) as usize + usize::from(region)
    }
}

impl Pattern {
    pub fn new(frame: &Frame, homes: u32) -> Self {
        let (cells, tiles) = (0..frame.places.len(), homes.count_ones() as usize);
        let neighbours =
            |cell: usize| cells.clone().filter(|&other| frame.distance(cell, other) == 1).map(|other| 1 << other).sum();
        Self {
            neighbours: cells.clone().map(neighbours).collect(),
            dark: cells.clone().filter(|&cell| frame.distance(cell, 0) % 2 == 1).map(|cell| 1 << cell).sum(),
            homes,
            blank_homes: frame.blank_homes,
            shape_bytes: (binomial(cells.len(), tiles) as usize * RECORD).next_multiple_of(CACHE_LINE),
            block_bytes: order::lanes(tiles) * order::LANE_BITS / 8,
        }
    }

    /// Whether a table of `other`, on the same frame, begins with the same records.
    pub fn has_records_of(&self, other: &Self) -> bool {
        self.tiles() == other.tiles() && !self.is_odd(other.homes)
    }

    pub fn cells(&self) -> usize {
        self.neighbours.len()
    }

    pub fn tiles(&self) -> usize {
        self.homes.count_ones() as usize
    }

    /// The byte that holds an entry, in its bit `order % 8`.
    #[inline(always)]
    pub fn byte(&self, block: usize, order: usize) -> usize {
        self.shape_bytes + block * self.block_bytes + order / 8
    }

    /// Whether the distance is odd: each move takes a tile to the other colour.
    pub fn is_odd(&self, shape: u32) -> bool {
        ((shape ^ self.homes) & self.dark).count_ones() % 2 == 1
    }

    fn region(&self, shape: u32, blank: usize) -> u32 {
        let free = below(self.cells()) as u32 & !shape;
        if self.blank_homes.is_none() {
            return free;
        }
        let (mut region, mut edge) = (0, 1_u32 << blank);
        while edge != 0 {
            region |= edge;
            edge = members(edge.into()).fold(0, |adjacent, cell| adjacent | self.neighbours[cell]) & free & !region;
        }
        region
    }

    pub fn regions(&self, shape: u32) -> impl Iterator<Item = u32> {
        let mut free = below(self.cells()) as u32 & !shape;
        std::iter::from_fn(move || {
            let region = (free != 0).then(|| self.region(shape, free.trailing_zeros() as usize))?;
            free &= !region;
            Some(region)
        })
    }

    pub fn is_goal(&self, shape: u32, region: u32) -> bool {
        shape == self.homes && self.blank_homes.is_none_or(|homes| homes & region != 0)
    }

    /// The moves of the set's tiles into the blank's `region`.
    pub fn abstract_moves(&self, shape: u32, region: u32) -> impl Iterator<Item = AbstractMove> {
        members(shape.into()).enumerate().flat_map(move |(from, vacated)| {
            members((self.neighbours[vacated] & region).into()).map(move |entered| {
                let shape = shape ^ 1 << vacated ^ 1 << entered;
                AbstractMove { shape, vacated, from, to: place(shape, entered) }
            })
        })
    }

    /// An entry's whole value, or `None` if it cannot reach the goal. The bits say which neighbours are one move
    /// nearer, so it counts the moves of a walk through such neighbours to the goal.
    pub fn distance(&self, table: &Table, mut shape: u32, tiles: &[u8], mut blank: usize) -> Option<u16> {
        let second_bit = |shape: u32, blank: usize, rank: usize| {
            table[self.byte(Shapes(table).block(shape, blank), rank)] >> (rank % 8) & 1 == 1
        };
        let (mut order, mut rank) = (tiles.to_vec(), order::rank(tiles));
        for moves in 0..=table.depth {
            let region = self.region(shape, blank);
            if rank == 0 && self.is_goal(shape, region) {
                return Some(moves as u16);
            }
            let rank_after = |abstract_move: &AbstractMove| {
                let passed =
                    &order[abstract_move.from.min(abstract_move.to)..=abstract_move.from.max(abstract_move.to)];
                let gain: isize =
                    passed.iter().map(|&other| isize::from(order::gain(order[abstract_move.from], other))).sum();
                rank.wrapping_add_signed(if abstract_move.from < abstract_move.to { gain } else { -gain })
            };
            // One less than an odd number has the same second bit.
            let lower = second_bit(shape, blank, rank) == self.is_odd(shape);
            let abstract_move = self.abstract_moves(shape, region).find(|abstract_move| {
                second_bit(abstract_move.shape, abstract_move.vacated, rank_after(abstract_move)) == lower
            })?;
            (rank, shape, blank) = (rank_after(&abstract_move), abstract_move.shape, abstract_move.vacated);
            order::shift(&mut order, abstract_move.from, abstract_move.to);
        }
        None
    }
}
