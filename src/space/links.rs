//! A board of one-cell tiles as a plain graph, on which a tile goes one cell at a time whatever the metric. The
//! suboptimal solver works in such [`Shift`]s, which are then joined into moves.

use super::routes::Topology;
use super::{Displacement, Grid, Layout, Moves, NOWHERE, Reach, Routes, Step};
use crate::puzzle::Direction;

/// A tile's move from one slot to a neighbouring one.
pub type Shift = [u32; 2];

impl Layout {
    /// The grid, whatever a move is.
    pub fn any_grid(&self) -> Option<&Grid> {
        match &self.moves {
            Moves::Slides(grid)
            | Moves::Pushes(grid)
            | Moves::Routes(Routes { topology: Topology::Grid(grid), .. }) => Some(grid),
            Moves::Routes(_) => None,
        }
    }

    /// Each slot's neighbours, if all pieces are tiles and may go every way.
    pub fn links(&self) -> Option<Vec<Vec<u32>>> {
        if let Moves::Routes(Routes { topology: Topology::Graph(links), .. }) = &self.moves {
            return Some(links.clone());
        }
        let grid = self.any_grid().filter(|grid| !self.has_blocks() && grid.directions == Direction::ALL)?;
        Some(
            grid.beside.iter().map(|beside| beside.iter().copied().filter(|&next| next != NOWHERE).collect()).collect(),
        )
    }

    /// The moves that make `shifts`. Successive shifts are joined wherever the metric counts them as one move.
    pub fn steps_of(&self, shifts: &[Shift]) -> Vec<Step> {
        let displacements = shifts.iter().map(|&[from, to]| {
            let direction =
                self.any_grid().and_then(|grid| grid.beside[from as usize].iter().position(|&next| next == to));
            Displacement { direction: Direction::ALL[direction.unwrap_or(0)], from: from as usize, to: to as usize }
        });
        let joined = |last: Displacement, next: Displacement| match &self.moves {
            Moves::Pushes(_) if last.direction == next.direction && next.to == last.from => {
                Some(Displacement { from: next.from, ..last })
            }
            Moves::Routes(Routes { reach, .. }) if next.from == last.to => {
                let goes_on = *reach == Reach::Path || (*reach == Reach::Slide && last.direction == next.direction);
                goes_on.then_some(Displacement { to: next.to, ..last })
            }
            _ => None,
        };
        if self.grid().is_some() {
            return displacements.map(|displacement| Grid::step(displacement.from, displacement.direction)).collect();
        }
        let mut steps: Vec<Step> = Vec::new();
        for next in displacements {
            let both = steps.last().and_then(|&last| joined(Displacement::of(last), next)).inspect(|_| _ = steps.pop());
            steps.extend(Some(both.unwrap_or(next)).filter(|made| made.from != made.to).map(Displacement::step));
        }
        steps
    }
}
