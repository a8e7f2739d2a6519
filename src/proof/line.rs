//! On a board of one row or one column, tiles keep their order.

use crate::puzzle::{Board, Position};

pub fn refute(board: &Board, start: &Position, goal: &Position) -> Option<String> {
    if (board.width > 1 && board.height() > 1) || !goal.is_complete() {
        return None;
    }
    let (first, wanted) = start.labels().zip(goal.labels()).find(|(first, wanted)| first != wanted)?;
    let line = if board.width > 1 { "row" } else { "column" };
    Some(format!("Tiles in a single {line} cannot pass each other, and {wanted} would have to pass {first}."))
}
