//! Draws a position of tiles uniformly from those that a given one can reach, by rejection sampling.

use itertools::Itertools;
use rand::Rng;
use rand::seq::SliceRandom;

use super::tiles::Tiles;
use super::{Budget, Verdict};
use crate::puzzle::{Board, Cell, Position, Targets};

pub struct Dealer<'a> {
    tiles: Tiles<'a>,
    origin: &'a Position,
}

impl<'a> Dealer<'a> {
    /// All pieces must be tiles, which may go every way.
    pub fn new(board: &'a Board, origin: &'a Position, targets: &'a Targets<'a>) -> Self {
        Self { tiles: Tiles::new(board, &board.still_cells(origin), origin, targets), origin }
    }

    /// One attempt. The empty cells go anywhere in their component and each tile anywhere in its zone, and the result
    /// is rejected unless the proofs show it to be reachable. Every reachable position can be dealt so, each in equally
    /// many ways, so all are equally likely.
    pub fn deal(&self, random: &mut impl Rng) -> Option<Position> {
        let mut dealt = self.origin.clone();
        for region in &self.tiles.regions {
            let cells = &region.zoning.component.cells;
            let mut order = (0..cells.len()).collect_vec();
            order.shuffle(random);
            let zones = region.zoning.zones(|vertex| order[vertex] < region.zoning.empty);
            let mut stocks = (0..cells.len()).map(|vertex| (region.zones[vertex], vertex)).into_group_map();
            stocks.values_mut().sorted_unstable().for_each(|stock| stock.shuffle(random));
            for (&cell, zone) in cells.iter().zip(zones).filter(|_| region.zoning.empty > 0) {
                let from = stocks.get_mut(&zone).and_then(Vec::pop).expect("no move changes the size of a zone");
                dealt.cells[cell] = Cell::clone(&self.origin.cells[cells[from]]);
            }
        }
        matches!(self.tiles.decide(&dealt, &mut Budget(usize::MAX)), Verdict::Possible).then_some(dealt)
    }
}
