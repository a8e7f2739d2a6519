//! One group's table, and how it is laid out.
//!
//! A *shape* is the set of cells that the group's tiles hold. Its other cells fall into *regions*,
//! within which the blank moves for free. A *block* is a shape and the blank's region, and has a
//! bit for each order of the tiles. The table is a record for each shape, and then the blocks.

use crate::heuristic::table::Table;
use crate::heuristic::tile_sets::{Frame, place};
use crate::space::ranks::order;
use crate::space::ranks::subsets::{below, binomial, members, small_rank};

#[derive(Clone)]
pub struct Pattern {
    /// For each cell.
    pub neighbours: Vec<u32>,
    /// One colour of a chessboard.
    pub dark: u32,
    pub homes: u32,
    /// With several blanks there are no regions: a tile may go to any cell that the group leaves.
    pub blank_homes: Option<u32>,
    /// Where the blocks begin.
    pub shape_bytes: usize,
    pub block_bytes: usize,
}

/// A move of one of the group's tiles.
pub struct Exit {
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
            edge = members(edge.into()).fold(0, |near, cell| near | self.neighbours[cell]) & free & !region;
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

    pub fn exits(&self, shape: u32, region: u32) -> impl Iterator<Item = Exit> {
        members(shape.into()).enumerate().flat_map(move |(from, vacated)| {
            members((self.neighbours[vacated] & region).into()).map(move |entered| {
                let shape = shape ^ 1 << vacated ^ 1 << entered;
                Exit { shape, vacated, from, to: place(shape, entered) }
            })
        })
    }

    /// An entry's whole value, found by walking downhill to the goal; or none, if it cannot get there.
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
            let rank_after = |exit: &Exit| {
                let passed = &order[exit.from.min(exit.to)..=exit.from.max(exit.to)];
                let gain: isize = passed.iter().map(|&other| isize::from(order::gain(order[exit.from], other))).sum();
                rank.wrapping_add_signed(if exit.from < exit.to { gain } else { -gain })
            };
            // One less than an odd number has the same second bit.
            let lower = second_bit(shape, blank, rank) == self.is_odd(shape);
            let exit = self
                .exits(shape, region)
                .find(|exit| second_bit(exit.shape, exit.vacated, rank_after(exit)) == lower)?;
            (rank, shape, blank) = (rank_after(&exit), exit.shape, exit.vacated);
            order::shift(&mut order, exit.from, exit.to);
        }
        None
    }
}
