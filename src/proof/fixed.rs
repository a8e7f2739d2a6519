//! A fixed piece never moves. So a goal is impossible if it has something else in a fixed piece's cell, or if it has
//! more pieces of some label in the other cells than the start has there.

use hashbrown::HashMap;

use crate::puzzle::{Board, Cell, Label, Position};

/// The reason why `goal` is impossible, if the fixed pieces give one. `still` marks the cells that never change.
pub fn refute(board: &Board, still: &[bool], start: &Position, goal: &Position) -> Option<String> {
    if board.fixed.is_empty() {
        return None;
    }
    let cells = |are_still: bool| (0..still.len()).filter(move |&cell| still[cell] == are_still);
    if let Some(cell) = cells(true).find(|&cell| ![&start.cells[cell], &Cell::Any].contains(&&goal.cells[cell])) {
        return Some(format!(
            "{} is fixed in {}, which the goal wants otherwise.",
            start.symbol(cell),
            board.describe(cell)
        ));
    }
    let mut loose: HashMap<&Label, usize> = HashMap::new();
    cells(false).filter_map(|cell| start.cells[cell].label()).for_each(|label| *loose.entry(label).or_insert(0) += 1);
    cells(false).find_map(|cell| {
        let label = goal.cells[cell].label()?;
        let left = loose.entry(label).or_insert(0);
        let is_lacking = *left == 0;
        *left = left.saturating_sub(1);
        is_lacking.then(|| format!("{label} is fixed, and the goal wants it in {}.", board.describe(cell)))
    })
}
