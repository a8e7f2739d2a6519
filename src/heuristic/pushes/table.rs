//! One group's table, and how it is built.
//!
//! A push along a row keeps the order in which the tiles are read. So an entry is the blank's row, the *shape*
//! (which of the tiles, as they are read, are the group's) and the group's order. It holds the fewest pushes to
//! the goal if the first is along the row, and may be of no tile. A *block* has all orders of one row and shape.

use crate::heuristic::tile_sets::place;
use crate::space::ranks::order;
use crate::space::ranks::subsets::{binomial, small_rank};

pub const UNSEEN: u8 = 0;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Lines {
    pub width: usize,
    pub cells: usize,
    /// The goal's cells for the group, and for the blank.
    pub homes: u32,
    pub blank: usize,
}

/// `cells`, with those after the blank one earlier.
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

impl Lines {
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

    /// The longest push from above or from below, tile by tile.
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
