//! A block that cannot reach its place when the other movable blocks are taken away cannot reach it at all.
//!
//! Taking blocks away never makes a move illegal, so the moves that one block makes in any solution are also a path for
//! it alone. The converse does not hold, so this proof never says that a goal is possible.

use hashbrown::HashMap;

use super::{Budget, Verdict};
use crate::puzzle::{Board, Cell, Label, Position, Targets};

/// What it costs to try one cell of a block in one place, in the budget's unit of one look at a tile.
const EFFORT: usize = 8;

pub struct Relaxation<'a> {
    board: &'a Board,
    start: &'a Position,
    targets: &'a Targets<'a>,
    /// For each kind of block that has been asked for, the first cells that one of them can reach, if that is known.
    ranges: HashMap<&'a Label, Option<HashMap<usize, usize>>>,
}

impl<'a> Relaxation<'a> {
    pub fn new(board: &'a Board, start: &'a Position, targets: &'a Targets<'a>) -> Self {
        Self { board, start, targets, ranges: HashMap::new() }
    }

    pub fn decide(&mut self, goal: &'a Position, budget: &mut Budget) -> Verdict {
        let Self { board, start, targets, .. } = *self;
        for (label, cells) in goal.blocks() {
            let kind = targets.kind_of(label);
            let range = self.ranges.entry(kind).or_insert_with(|| {
                let mut range = HashMap::new();
                let blocks = budget.affords(EFFORT * start.cells.len()).then(|| start.blocks())?;
                for (own, cells) in blocks.into_iter().filter(|(own, _)| targets.kind_of(own) == kind) {
                    let is_away = |cell: &&mut Cell| {
                        cell.label().is_some_and(|other| other != own && !board.fixed.contains(other))
                    };
                    let mut alone = budget
                        .affords((EFFORT * start.cells.len()).saturating_mul(cells.len()))
                        .then(|| start.clone())?;
                    alone.cells.iter_mut().filter(is_away).for_each(|cell| *cell = Cell::Empty);
                    range.extend(board.reach(&alone, cells[0], usize::MAX));
                }
                Some(range)
            });
            if range.as_ref().is_some_and(|range| !range.contains_key(&cells[0])) {
                let place = board.describe(cells[0]);
                return Verdict::Impossible(format!(
                    "{label} cannot get to {place}, even with the other blocks taken away."
                ));
            }
        }
        Verdict::Undecided
    }
}
