//! One tile set's database in use: its value for a position, and how a move changes that.

use super::pattern::{Pattern, RECORD, Shapes};
use super::view::{Slide, Tile, View};
use crate::heuristic::Table;
use crate::heuristic::tile_sets::MOST_CELLS;
use crate::platform::prefetch;
use crate::space::ranks::order;
use crate::space::ranks::subsets::small_rank;
use crate::space::{Class, EMPTY, Packing, State};

#[derive(Clone)]
pub struct TileSet {
    pattern: Pattern,
    table: Table,
    /// The first table with the same records, so that the processor's cache holds them once.
    shapes: Table,
}

/// Where one tile set's tiles are, and its table's value there.
#[derive(Clone, Copy, Default)]
pub struct Part {
    pub cells: u32,
    pub order: u16,
    pub value: u16,
}

impl Part {
    /// Follows the move of one of its tiles, which has led to `state`, and returns the rank of its shape.
    #[inline(always)]
    pub fn follow<T: State>(&mut self, view: &View, tile: &Tile, slide: &Slide, packing: Packing, state: &T) -> u32 {
        self.order = self.order.wrapping_add_signed(view.gain(tile, slide, |slot| packing.get_at(state, slot)));
        self.cells ^= slide.ends;
        small_rank(self.cells) as u32
    }
}

impl TileSet {
    pub fn new(index: usize, patterns: &[Pattern], tables: &[Table]) -> Self {
        let pattern = patterns[index].clone();
        let first = patterns.iter().position(|other| other.has_records_of(&pattern)).unwrap_or(index);
        Self { pattern, table: tables[index].clone(), shapes: tables[first].clone() }
    }

    /// The part of the tile set that has this `number` in `view`, or none if its tiles cannot get home.
    pub fn part<T: State>(&self, number: usize, view: &View, packing: Packing, state: &T) -> Option<Part> {
        let mut board: [Class; MOST_CELLS] = [EMPTY; _];
        for (slot, &cell) in view.cells.iter().enumerate() {
            board[usize::from(cell)] = packing.get(state, slot);
        }
        let blank = board.iter().position(|&class| class == EMPTY).expect("a frame has an empty cell");
        let own = (0..view.cells.len()).filter(|&cell| usize::from(view.tile(board[cell]).tile_set) == number);
        let cells = own.clone().map(|cell| 1 << cell).sum();
        let tiles: Vec<u8> = own.map(|cell| view.tile(board[cell]).number).collect();
        let value = self.value(cells, &tiles, blank)?;
        Some(Part { cells, order: order::rank(&tiles) as u16, value })
    }

    /// None if these `tiles`, which stand in this order on the `cells`, cannot get home.
    pub fn value(&self, cells: u32, tiles: &[u8], blank: usize) -> Option<u16> {
        self.pattern.distance(&self.table, cells, tiles, blank)
    }

    /// Starts loading the record of the shape that has this `rank`.
    #[inline(always)]
    pub fn request_shape(&self, rank: u32) {
        prefetch(&self.shapes, rank as usize * RECORD + RECORD / 2);
    }

    /// Starts loading the byte that holds the entry of an `order`, and returns its place.
    #[inline(always)]
    pub fn request(&self, shape_rank: u32, blank: u8, order: u16) -> u32 {
        let block = Shapes(&self.shapes).ranked_block(shape_rank as usize, blank.into());
        let byte = self.pattern.byte(block, order.into());
        prefetch(&self.table, byte);
        byte as u32
    }

    #[inline(always)]
    pub fn second_bit(&self, byte: u32, order: u16) -> u32 {
        u32::from(self.table[byte as usize]) >> (order % 8) & 1
    }

    /// What a move has added to the `value` that the tile set had before it, which is 1 or −1.
    #[inline(always)]
    pub fn change(&self, byte: u32, order: u16, value: u16) -> i16 {
        // The value has risen if the stored bit is the second bit of `value + 1`, and else it has fallen.
        1 - (((2 * self.second_bit(byte, order)) ^ (u32::from(value) + 1)) & 2) as i16
    }
}
