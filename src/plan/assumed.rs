//! What an answer says of a goal that nobody gave.

use crate::format::board::{GOAL_NAMES, named_goal};
use crate::proof::{Finding, examine};
use crate::puzzle::{Board, Direction, Goal, Position, Puzzle};

/// A larger goal is named and not drawn, as it would not fit a line.
const MOST_DRAWN_CELLS: usize = 25;

impl Puzzle {
    /// A sentence that names the goal, if that was assumed.
    pub(crate) fn assumed_goal(&self) -> Option<String> {
        let goal = self.goal.complete().filter(|_| self.is_goal_assumed)?;
        let drawn = if goal.cells.len() <= MOST_DRAWN_CELLS { format!(", {goal}") } else { String::new() };
        Some(format!("The goal was taken to be {}{drawn}.", GOAL_NAMES[0]))
    }
}

/// Finds the usual goals that a start can reach, where it cannot reach the assumed one.
#[derive(Default)]
pub struct OtherGoals {
    advice: String,
    /// The width and height of the plain board for which `advice` holds, whatever the start.
    size: Option<[usize; 2]>,
}

impl OtherGoals {
    /// The sentences that follow the reason why `start` cannot reach the assumed goal.
    pub fn advice(&mut self, puzzle: &Puzzle, start: &Position) -> &str {
        let Some(board) = puzzle.rules.board() else { return "" };
        // The positions of a plain board fall into two classes, so all that miss one goal reach the same others.
        let size = is_plain(board).then(|| [board.width, board.height()]);
        if size.is_none() || size != self.size {
            (self.size, self.advice) = (size, advice(puzzle, board, start));
        }
        &self.advice
    }
}

fn is_plain(board: &Board) -> bool {
    board.width.min(board.height()) > 1
        && !board.walls.contains(&true)
        && board.fixed.is_empty()
        && board.directions == Direction::ALL
}

fn advice(puzzle: &Puzzle, board: &Board, start: &Position) -> String {
    let can_be_reached = |name: &&str| {
        named_goal(board, name).ok().flatten().is_some_and(|goal| {
            let other = Puzzle { goal: Goal::Positions(vec![goal]), ..puzzle.clone() };
            matches!(examine(&other, board, start, &other.targets(start)), Finding::Open { solvable: true, .. })
        })
    };
    let others: Vec<String> =
        GOAL_NAMES[1..].iter().copied().filter(can_be_reached).map(|name| format!("`--goal {name}`")).collect();
    let assumed = puzzle.assumed_goal().unwrap_or_default();
    if others.is_empty() { assumed } else { format!("{assumed} The start can reach {}.", others.join(" and ")) }
}
