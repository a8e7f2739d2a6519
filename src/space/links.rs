//! A board of one-cell tiles as a plain graph, on which a tile goes one cell at a time.

use super::routes::Floor;
use super::{Grid, Hop, Layout, Moves, NOWHERE, Reach, Routes, Step};
use crate::puzzle::Direction;

/// A tile's way from one slot to the next.
pub type Shift = [u32; 2];

impl Layout {
    /// The grid, whatever a move is.
    pub fn any_grid(&self) -> Option<&Grid> {
        match &self.moves {
            Moves::Slides(grid) | Moves::Pushes(grid) | Moves::Routes(Routes { floor: Floor::Grid(grid), .. }) => {
                Some(grid)
            }
            Moves::Routes(_) => None,
        }
    }

    /// Each slot's neighbours, if all pieces are tiles and may go every way.
    pub fn links(&self) -> Option<Vec<Vec<u32>>> {
        if let Moves::Routes(Routes { floor: Floor::Graph(links), .. }) = &self.moves {
            return Some(links.clone());
        }
        let grid = self.any_grid().filter(|grid| !self.has_blocks() && grid.directions == Direction::ALL)?;
        Some(
            grid.beside.iter().map(|beside| beside.iter().copied().filter(|&next| next != NOWHERE).collect()).collect(),
        )
    }

    /// The moves of the metric that make `shifts`, each as many of them as it can be.
    pub fn steps_of(&self, shifts: &[Shift]) -> Vec<Step> {
        let hops = shifts.iter().map(|&[from, to]| {
            let way = self.any_grid().and_then(|grid| grid.beside[from as usize].iter().position(|&next| next == to));
            Hop { way: Direction::ALL[way.unwrap_or(0)], from: from as usize, to: to as usize }
        });
        let joined = |last: Hop, next: Hop| match &self.moves {
            Moves::Pushes(_) if last.way == next.way && next.to == last.from => Some(Hop { from: next.from, ..last }),
            Moves::Routes(Routes { reach, .. }) if next.from == last.to => {
                let goes_on = *reach == Reach::Path || (*reach == Reach::Slide && last.way == next.way);
                goes_on.then_some(Hop { to: next.to, ..last })
            }
            _ => None,
        };
        if self.grid().is_some() {
            return hops.map(|hop| Grid::step(hop.from, hop.way)).collect();
        }
        let mut steps: Vec<Step> = Vec::new();
        for hop in hops {
            let both = steps.last().and_then(|&last| joined(Hop::of(last), hop)).inspect(|_| _ = steps.pop());
            steps.extend(Some(both.unwrap_or(hop)).filter(|hop| hop.from != hop.to).map(Hop::step));
        }
        steps
    }
}
