//! The validated model and its rules, written plainly. Every answer is replayed through it.
//!
//! A [`Puzzle`] is [`Rules`] (a [`Board`] or [`Shuffles`]), a [`Goal`] and perhaps a start.

mod board;
mod goal;
mod metric;
mod pieces;
mod position;
mod shuffles;
mod words;

pub(crate) use board::{Board, Direction};
pub(crate) use goal::{Goal, Targets};
pub use metric::Metric;
pub(crate) use pieces::mismatch;
pub use position::Position;
pub(crate) use position::{Cell, Label, Style};
pub(crate) use shuffles::{Shuffle, Shuffles};
pub(crate) use words::Words;

use crate::error::{Error, Result};
use crate::wording::listed;

/// The most cells of a board, or places of a permutation.
pub(crate) const MAX_CELLS: usize = 1_000_000;

/// A puzzle: its board or its moves, its goal, and perhaps a start.
#[derive(Clone, Debug)]
pub struct Puzzle {
    pub(crate) name: Option<String>,
    pub(crate) about: Option<String>,
    pub(crate) rules: Rules,
    pub(crate) metric: Metric,
    pub(crate) start: Option<Position>,
    pub(crate) goal: Goal,
}

#[derive(Clone, Debug)]
pub(crate) enum Rules {
    Tiles(Board),
    Permutation(Shuffles),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Move {
    /// The tile in `cell` goes one cell in `direction`.
    Slide { cell: usize, direction: Direction },
    /// One of [`Shuffles::moves`].
    Shuffle(usize),
}

impl Puzzle {
    pub(crate) fn new(rules: Rules, start: Option<Position>, goal: Goal) -> Self {
        let metric = rules.metrics()[0];
        Self { name: None, about: None, rules, metric, start, goal }
    }

    /// The puzzle's own start, if it has one.
    pub fn start(&self) -> Option<&Position> {
        self.start.as_ref()
    }

    /// What counts as one move.
    pub fn metric(&self) -> Metric {
        self.metric
    }

    /// The same puzzle in another metric, which must suit its kind.
    pub fn with_metric(mut self, metric: Metric) -> Result<Self> {
        let suited = self.rules.metrics();
        if !suited.contains(&metric) {
            let kind = self.rules.kind();
            return Err(Error::new(format!(
                "the metric {metric} does not suit a {kind} puzzle, which has {}",
                listed(suited)
            )));
        }
        self.metric = metric;
        if let Rules::Permutation(shuffles) = &mut self.rules {
            shuffles.derive_moves(metric);
        }
        Ok(self)
    }

    /// The same puzzle with only these moves: listed names, or the directions that tiles may go.
    pub fn with_moves(mut self, names: &[&str]) -> Result<Self> {
        if names.is_empty() {
            return Err(Error::new("no move is named"));
        }
        match &mut self.rules {
            Rules::Tiles(board) => board.allow_only(names)?,
            Rules::Permutation(shuffles) => shuffles.allow_only(names, self.metric)?,
        }
        Ok(self)
    }

    /// Checks that `start` is a position of this puzzle for which the goal makes sense.
    pub(crate) fn admit(&self, start: &Position) -> Result<()> {
        match &self.rules {
            Rules::Tiles(board) => board.admit(start)?,
            Rules::Permutation(shuffles) => shuffles.admit(start)?,
        }
        self.goal.admit(start, &self.rules)
    }

    /// Makes a move, or says why it is not legal.
    pub(crate) fn play(&self, position: &mut Position, step: Move) -> Result<(), String> {
        match (&self.rules, step) {
            (Rules::Tiles(board), Move::Slide { cell, direction }) => board.slide(position, cell, direction),
            (Rules::Permutation(shuffles), Move::Shuffle(index)) => {
                position.pull(&shuffles.moves[index].pull);
                Ok(())
            }
            _ => unreachable!("a move of another kind of puzzle"),
        }
    }
}

impl Rules {
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Tiles(_) => "tiles",
            Self::Permutation(_) => "permutation",
        }
    }

    /// The metrics that suit this kind, the default first.
    fn metrics(&self) -> &'static [Metric] {
        match self {
            Self::Tiles(_) => &[Metric::Step],
            Self::Permutation(_) => &[Metric::Listed, Metric::Inverses],
        }
    }

    /// The lengths of the runs of cells that no piece ever leaves.
    pub fn sets(&self) -> Vec<usize> {
        match self {
            Self::Tiles(board) => vec![board.walls.len()],
            Self::Permutation(shuffles) => shuffles.sets.clone(),
        }
    }

    pub fn piece_noun(&self) -> &'static str {
        match self {
            Self::Tiles(_) => "tile",
            Self::Permutation(_) => "piece",
        }
    }
}
