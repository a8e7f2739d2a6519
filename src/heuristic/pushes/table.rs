//! The abstract puzzle of one tile set under pushes, and the layout of its table.
//!
//! A push along a row keeps the order in which the tiles are read, row by row. So an entry is given by what such a push
//! cannot change: the blank's row, the *shape* (which of the tiles, as they are read, are in the set) and the order of
//! the set's tiles. It holds the fewest pushes to the goal, if the first is along the row; that first one is counted
//! even if it moves nothing. A *block* has the entries of all orders of one row and shape.

use crate::heuristic::tile_sets::place;
use crate::space::ranks::order;
use crate::space::ranks::subsets::{binomial, small_rank};

/// The entry of a position from which the goal cannot be reached.
pub const UNSEEN: u8 = 0;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct PushPattern {
    pub width: usize,
    pub cells: usize,
    /// The goal's cells for the tile set, and for the blank.
    pub homes: u32,
    pub blank: usize,
}

/// The set `cells` with the blank left out of the numbering, so that each cell after it comes one earlier.
#[inline(always)]
pub fn without(cells: u32, blank: usize) -> u32 {
    let before = (1 << blank) - 1;
    cells & before | cells >> 1 & !before
}

/// The block that one more tile of a push leads to, and that tile's place in the order before and after.
#[derive(Clone, Copy)]
pub struct Link {
    pub block: usize,
    pub from: usize,
    pub to: usize,
}

impl PushPattern {
    pub fn tiles(&self) -> usize {
        self.homes.count_ones() as usize
    }

    pub fn shapes(&self) -> usize {
        binomial(self.cells - 1, self.tiles()) as usize
    }

    /// The entries of a block.
    pub fn block(&self) -> usize {
        order::lanes(self.tiles()) * order::LANE_BITS
    }

    pub fn blocks(&self) -> usize {
        self.cells / self.width * self.shapes()
    }

    fn block_of(&self, cells: u32, blank: usize) -> usize {
        blank / self.width * self.shapes() + small_rank(without(cells, blank))
    }

    /// Lists in `links` the longest push from above or from below, one tile at a time.
    #[inline(always)]
    pub fn push(&self, mut cells: u32, mut blank: usize, is_from_below: bool, links: &mut Vec<Link>) {
        links.clear();
        while let Some(next) = if is_from_below {
            Some(blank + self.width).filter(|&next| next < self.cells)
        } else {
            blank.checked_sub(self.width)
        } {
            let (mut from, mut to) = (0, 0);
            if cells >> next & 1 == 1 {
                from = place(cells, next);
                cells ^= 1 << next | 1 << blank;
                to = place(cells, blank);
            }
            blank = next;
            links.push(Link { block: self.block_of(cells, blank), from, to });
        }
    }

    /// The block and the order of the goal, and of each position that a push along its column solves.
    pub fn sources(&self) -> [Vec<(usize, usize)>; 2] {
        let (mut links, mut beside) = (Vec::new(), Vec::new());
        for is_from_below in [false, true] {
            let mut tiles: Vec<u8> = (0..self.tiles() as u8).collect();
            self.push(self.homes, self.blank, is_from_below, &mut links);
            for link in &links {
                order::shift(&mut tiles, link.from, link.to);
                beside.push((link.block, order::rank(&tiles)));
            }
        }
        [vec![(self.block_of(self.homes, self.blank), 0)], beside]
    }
}
