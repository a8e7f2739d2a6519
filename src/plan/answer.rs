use super::options::Engine;
use crate::control::Stop;
use crate::error::Hint;
use crate::format::notation::Notation;
use crate::puzzle::Position;

/// What a [`Solver`](crate::Solver) found for one start.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Answer {
    /// What has been proved.
    pub status: Status,
    /// The moves in a solution, if one was found.
    pub length: Option<u64>,
    /// The fewest moves not yet ruled out, unless the puzzle is impossible.
    pub lower_bound: Option<u64>,
    /// Solutions of that length. Unless the answer was quick or stopped, they are the first in the order of moves.
    pub solutions: Vec<Solution>,
    /// How their moves are written.
    pub notation: Notation,
    /// How many shortest solutions there are, in decimal digits, if they were to be counted and no limit came first.
    pub count: Option<String>,
    /// Why there is no solution, or why the answer is not complete, in one sentence. If the goal was assumed, more
    /// sentences name it, and any other usual goal that can be reached.
    pub reason: Option<String>,
    /// The options that would help with that reason.
    pub hints: Vec<Hint>,
    /// The label of the block that had to reach the right edge, where that is the goal.
    pub exit: Option<String>,
    /// The limit that cut the work short, if one did. That may be after the length was proved.
    pub stopped: Option<Stop>,
    /// What the answer took.
    pub stats: Stats,
    /// How the answer was reached, in lines for a person. Their wording may change.
    pub explanation: Vec<String>,
    /// Whether the memory had no room for the positions that were asked for.
    pub(super) lacks_positions: bool,
}

/// What an [`Answer`] proves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Status {
    /// There is a solution of the given length, and none shorter.
    Optimal,
    /// There is a solution of the given length, and there may be shorter ones, down to the lower bound.
    Feasible,
    /// There is no solution.
    Impossible,
    /// A limit came first.
    Unknown,
}

/// A solution, which has been replayed by the puzzle's rules.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Solution {
    /// Separated by spaces, as [`Puzzle::check`](crate::Puzzle::check) takes them. [`Game::replay`](crate::Game::replay)
    /// gives them as typed moves.
    pub moves: String,
    /// The position that they reach.
    pub end: Position,
    /// Every position from the start to the end, if [`Options::steps`](crate::Options::steps) is set.
    pub positions: Vec<Position>,
}

/// The work behind an [`Answer`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Stats {
    /// Positions whose successors were generated, over all iterations and threads. Those of the suboptimal search
    /// count only if it gave the answer.
    pub expanded: u64,
    /// The whole time.
    pub seconds: f64,
    /// The part of it that went on building and loading tables.
    pub table_seconds: f64,
    /// The exact engine that searched last, or none if no search was needed or a limit came before any.
    pub engine: Option<Engine>,
}

impl Answer {
    pub(super) fn unknown() -> Self {
        Self {
            status: Status::Unknown,
            length: None,
            lower_bound: Some(0),
            solutions: Vec::new(),
            notation: Notation::default(),
            count: None,
            reason: None,
            hints: Vec::new(),
            exit: None,
            stopped: None,
            stats: Stats::default(),
            explanation: Vec::new(),
            lacks_positions: false,
        }
    }

    pub(super) fn refute(&mut self, reason: String) {
        (self.status, self.lower_bound, self.reason) = (Status::Impossible, None, Some(reason));
    }
}
