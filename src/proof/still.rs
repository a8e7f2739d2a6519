//! A fixed tile is where it is.

use crate::puzzle::{Board, Cell, Position};

pub fn refute(board: &Board, start: &Position, goal: &Position) -> Option<String> {
    if board.fixed.is_empty() {
        return None;
    }
    let mut pairs = start.cells.iter().zip(&goal.cells).enumerate();
    pairs.find_map(|(cell, (here, wanted))| match (here, wanted) {
        _ if here == wanted || *wanted == Cell::Any => None,
        (Cell::Piece(label), _) if board.is_still(here) => {
            Some(format!("{label} is fixed in {}, which the goal wants otherwise.", board.describe(cell)))
        }
        (_, Cell::Piece(label)) if board.is_still(wanted) => {
            Some(format!("{label} is fixed, and the goal wants it in {}.", board.describe(cell)))
        }
        _ => None,
    })
}
