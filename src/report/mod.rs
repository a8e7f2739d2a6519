//! An answer as text, JSON, a picture or a page.

pub mod census;
pub mod film;
pub mod foxhole;
pub mod json;
pub mod page;
pub mod picture;
pub mod progress;
pub mod steps;
pub mod text;
mod tree;

use crate::control::Limits;
use crate::format::moves::{Notation, Onlooker, Player};
use crate::plan::{Answer, Solution};
use crate::puzzle::{Position, Puzzle};

/// One start's result, and what to say of it.
pub struct Report<'a> {
    pub puzzle: &'a Puzzle,
    /// The answer, or why the start could not be read.
    pub outcome: Result<&'a Answer, &'a str>,
    pub notation: Notation,
    /// Where in a batch the start came from.
    pub line: Option<usize>,
    pub name: Option<&'a str>,
    pub tree_index: bool,
    pub terminal: Option<steps::Terminal>,
}

impl<'a> Report<'a> {
    /// For the puzzle's own start.
    pub fn new(puzzle: &'a Puzzle, answer: &'a Answer, notation: Notation) -> Self {
        Self { puzzle, outcome: Ok(answer), notation, line: None, name: None, tree_index: false, terminal: None }
    }

    fn replay(&self, solution: &Solution, onlooker: &mut Onlooker<'_>) {
        let start: &Position = solution.positions.first().or(self.puzzle.start()).expect("a solution has a start");
        replay(self.puzzle, start, self.notation, &solution.moves, onlooker);
    }
}

/// Plays moves that the solver has written.
fn replay(puzzle: &Puzzle, start: &Position, notation: Notation, moves: &str, onlooker: &mut Onlooker<'_>) {
    let puzzle = puzzle.fitted(start);
    let mut player = Player::new(&puzzle, start, notation).expect("the solution is in this notation");
    player.play_all(moves, true, &Limits::unlimited(), onlooker).expect("a solution can be read back");
}
