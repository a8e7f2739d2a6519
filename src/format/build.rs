//! Puzzles that a program makes. They are checked as the keys of a puzzle file are.

use serde_json::json;

use crate::error::{Error, Result};
use crate::puzzle::Puzzle;
use crate::wording::quoted;

impl Puzzle {
    /// One-cell tiles. Rows are joined by `/`; `.` is empty, `#` a wall, and `?` in the goal anything.
    ///
    /// ```
    /// let puzzle = fewest::Puzzle::tiles("#.##/ABC.", "#?##/BA??")?;
    /// let verdict = puzzle.check(puzzle.start().unwrap(), "B:U A:R", fewest::Notation::Tile)?;
    /// assert_eq!(verdict.end.to_string(), "#B##/.AC.");
    /// # Ok::<(), fewest::Error>(())
    /// ```
    pub fn tiles(start: &str, goal: &str) -> Result<Self> {
        Self::from_keys(&json!({"kind": "tiles", "start": start, "goal": goal}))
    }

    /// Rigid blocks, drawn as [`tiles`](Self::tiles) are: the cells that share a label are one block.
    ///
    /// ```
    /// let puzzle = fewest::Puzzle::blocks("LLa/Lb./...", "???/?LL/?L?")?;
    /// let answer = fewest::Solver::new(Default::default()).solve(&puzzle, puzzle.start().unwrap())?;
    /// assert_eq!(answer.length, Some(2));
    /// # Ok::<(), fewest::Error>(())
    /// ```
    pub fn blocks(start: &str, goal: &str) -> Result<Self> {
        Self::from_keys(&json!({"kind": "blocks", "start": start, "goal": goal}))
    }

    /// A row of pieces, with no start. Each move is a name and the new order, as old places counted from 1.
    ///
    /// ```
    /// let puzzle = fewest::Puzzle::permutation("ABCD", &[("turn", &[2, 3, 4, 1]), ("swap", &[2, 1, 3, 4])])?;
    /// let answer = fewest::Solver::new(Default::default()).solve(&puzzle, &puzzle.position("ACBD")?)?;
    /// assert_eq!(answer.solutions[0].moves, "turn turn swap turn swap");
    /// # Ok::<(), fewest::Error>(())
    /// ```
    pub fn permutation(goal: &str, moves: &[(&str, &[usize])]) -> Result<Self> {
        let mut orders = serde_json::Map::new();
        for &(name, order) in moves {
            if orders.insert(name.into(), json!(order)).is_some() {
                return Err(Error::new(format!("the move {} is defined twice", quoted(name))));
            }
        }
        Self::from_keys(&json!({"kind": "permutation", "goal": goal, "moves": orders}))
    }
}
