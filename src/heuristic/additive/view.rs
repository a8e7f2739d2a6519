//! One view of the board (see [`Frame`](crate::heuristic::tile_sets::Frame)), and what each move does to the rank of a
//! tile set's order in it.
//!
//! A tile that moves along a row keeps its place in the reading order. One that moves along a column passes the cells
//! between its two ends, and each tile of its own set among those changes the rank by an amount that depends only on
//! the two tiles. The sum of those amounts is thus exactly the difference between the two ranks.

use super::pattern::Pattern;
use crate::heuristic::tile_sets::{MOST_CELLS, place};
use crate::space::ranks::order;
use crate::space::{Class, Layout, Step};

/// The tile set of a tile that is in no table.
pub const NO_TILE_SET: u8 = u8::MAX;

/// A move down passes so many cells on a board four wide.
const USUAL_PASSED: usize = 3;

pub struct View {
    /// Each slot's cell.
    pub cells: Vec<u8>,
    /// Each class's tile. The classes, with the empty cell, are no more than the cells.
    tiles: [Tile; MOST_CELLS],
    /// Each step's slide.
    slides: [Slide; 4 * MOST_CELLS],
    /// The most cells that a move passes.
    most_passed: usize,
}

#[derive(Clone, Copy)]
pub struct Tile {
    pub tile_set: u8,
    /// Its number in its tile set.
    pub number: u8,
    /// What its tile set's order gains when it passes a tile of each class, going forwards.
    pub gains: [i16; MOST_CELLS],
}

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct Slide {
    /// The cells that it joins.
    pub ends: u32,
    /// The slot that it fills, and the cell that it leaves empty. Slots are given by their offsets in a state.
    pub to: u8,
    pub vacated: u8,
    /// 1 if it goes forwards in reading order, else -1.
    sign: i8,
    /// The slots that it passes in reading order, and then the one that it leaves, which gains nothing.
    passed: [u8; MOST_CELLS],
}

impl View {
    pub fn new(layout: &Layout, cells: &[u8], patterns: &[Pattern]) -> Self {
        let mut tiles = [Tile { tile_set: NO_TILE_SET, number: 0, gains: [0; _] }; MOST_CELLS];
        for (&class, &cell) in layout.goals[0].iter().zip(cells) {
            if let Some(tile_set) = patterns.iter().position(|pattern| pattern.homes >> cell & 1 == 1) {
                tiles[class as usize].tile_set = tile_set as u8;
                tiles[class as usize].number = place(patterns[tile_set].homes, cell.into()) as u8;
            }
        }
        let others = tiles;
        for tile in &mut tiles {
            tile.gains = others
                .map(|other| if other.tile_set == tile.tile_set { order::gain(tile.number, other.number) } else { 0 });
        }
        let grid = layout.grid().expect("a frame is made of a grid");
        let offset = |slot: usize| layout.packing().offset(slot) as u8;
        let (mut slides, mut most_passed) = ([Slide::default(); _], USUAL_PASSED);
        for step in grid.steps() {
            let (from, to) = grid.ends(step);
            let (vacated, entered) = (cells[from], cells[to]);
            let between = vacated.min(entered) + 1..vacated.max(entered);
            most_passed = most_passed.max(between.len());
            let mut slots = (0..cells.len()).filter(|&slot| between.contains(&cells[slot]));
            slides[step as usize] = Slide {
                ends: 1 << vacated | 1 << entered,
                to: offset(to),
                vacated,
                sign: if entered > vacated { 1 } else { -1 },
                passed: std::array::from_fn(|_| offset(slots.next().unwrap_or(from))),
            };
        }
        Self { cells: cells.to_vec(), tiles, slides, most_passed }
    }

    #[inline(always)]
    pub fn tile(&self, class: Class) -> &Tile {
        &self.tiles[class as usize % MOST_CELLS]
    }

    #[inline(always)]
    pub fn slide(&self, step: Step) -> &Slide {
        &self.slides[step as usize % (4 * MOST_CELLS)]
    }

    /// What `slide` adds to the rank of the order of the set that `tile` is in. Every slide reads the same number of
    /// slots, to spare a branch.
    #[inline(always)]
    pub fn gain(&self, tile: &Tile, slide: &Slide, class_in: impl Fn(usize) -> Class) -> i16 {
        let add = |sum: i16, &slot: &u8| sum.wrapping_add(tile.gains[class_in(slot.into()) as usize % MOST_CELLS]);
        let mut gain = slide.passed[..USUAL_PASSED].iter().fold(0, add);
        if self.most_passed > USUAL_PASSED {
            gain = slide.passed[USUAL_PASSED..self.most_passed].iter().fold(gain, add);
        }
        gain.wrapping_mul(slide.sign.into())
    }
}
