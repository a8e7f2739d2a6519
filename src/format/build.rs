//! Constructors for puzzles that a program builds. They go through the reader of puzzle files, and so get the same
//! checks.

use serde_json::json;

use crate::error::{Error, Result};
use crate::puzzle::Puzzle;
use crate::wording::quoted;

impl Puzzle {
    /// A puzzle of one-cell tiles. Rows are joined by `/`. A `.` is an empty cell, `#` is a wall, and a `?` in the goal
    /// matches anything.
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

    /// A puzzle of rigid blocks, drawn as for [`tiles`](Self::tiles). The cells that share a label are one block.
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

    /// A permutation puzzle on one row of pieces, with no start. Each move is a name and a list that gives, for each
    /// place, the place that its new piece comes from, counted from 1.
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
