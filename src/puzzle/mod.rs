//! The validated model and its rules, written plainly. Every answer is replayed through it.
//!
//! A [`Puzzle`] is [`Rules`] (a [`Board`] or [`Permutations`]), a [`Goal`] and perhaps a start.

mod banned;
mod blocks;
mod board;
mod direction;
pub(crate) mod exit;
mod goal;
mod metric;
mod permutation;
mod permutations;
mod pieces;
mod position;
mod power;
mod regrips;
mod restrictions;
mod sliding;
mod trips;
mod twist;
mod words;

use std::borrow::Cow;

pub(crate) use banned::BannedSequences;
pub(crate) use blocks::{Blocks, Shape};
pub(crate) use board::{Board, Kind, MAX_ROUTED_CELLS};
pub(crate) use direction::Direction;
pub(crate) use goal::{Goal, Targets};
pub use metric::Metric;
pub(crate) use permutation::Permutation;
pub(crate) use permutations::{MAX_PLACES, Named, Permutations, Set, check_move_count};
pub(crate) use pieces::mismatch;
pub use position::Position;
pub(crate) use position::{Cell, Label, Style};
pub(crate) use power::{PRIMES, Power};
pub(crate) use regrips::Frame;
pub(crate) use restrictions::Restrictions;
pub(crate) use twist::{MAX_TWISTS, Twist};
pub(crate) use words::Words;

use crate::error::{Error, Result};
use crate::wording::listed;

/// The most cells of a board.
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
    /// Whether nobody gave a goal, so that it is the usual one of a numbered board. An answer then names it.
    pub(crate) is_goal_assumed: bool,
    /// The solved position of a permutation puzzle whose goal is something else. A scramble starts from it.
    pub(crate) solved: Option<Position>,
    pub(crate) warnings: Vec<String>,
}

#[derive(Clone, Debug)]
pub(crate) enum Rules {
    Sliding(Board),
    Permutation(Box<Permutations>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Move {
    /// The cells that one piece's first cell is in, from the start of the move to its end.
    Route(Vec<usize>),
    /// So many tiles in a line go one cell, behind the one in `front`.
    Push { front: usize, way: Direction, tiles: usize },
    /// One of [`Permutations::moves`].
    Permutation(usize),
}

impl Puzzle {
    pub(crate) fn new(rules: Rules, start: Option<Position>, goal: Goal) -> Self {
        let metric = rules.metrics()[0];
        Self {
            name: None,
            about: None,
            rules,
            metric,
            start,
            goal,
            is_goal_assumed: false,
            solved: None,
            warnings: Vec::new(),
        }
    }

    /// What its file asks for and does not get, or gets in a way that may surprise, in a sentence each.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// What a scramble's moves are made on.
    pub(crate) fn scramble_origin(&self) -> Option<&Position> {
        self.solved.as_ref().or(self.goal.complete())
    }

    /// A position that has the puzzle's pieces: its goal if that is complete, else its start, else its solved position.
    pub(crate) fn pieces(&self) -> Result<&Position> {
        let pieces = self.goal.complete().or(self.start.as_ref()).or(self.solved.as_ref());
        pieces.ok_or_else(|| Error::new("the goal leaves something open, so give a start that has the pieces"))
    }

    /// Replaces the goal. A permutation puzzle keeps its solved position, unless the new goal is about other pieces.
    pub(crate) fn set_goal(&mut self, goal: Goal) {
        let is_kept = |solved: &&Position| {
            let is_about_it = match &goal {
                Goal::Words(_) => self.solved.is_some(),
                _ => goal.complete() != Some(solved),
            };
            self.rules.permutations().is_some() && is_about_it && goal.admit(solved, &self.rules).is_ok()
        };
        self.solved = self.scramble_origin().filter(is_kept).cloned();
        self.goal = goal;
        self.is_goal_assumed = false;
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
            let kind = if matches!(&self.rules, Rules::Sliding(board) if board.is_graph()) {
                "graph"
            } else {
                self.rules.kind()
            };
            return Err(Error::new(format!(
                "the metric {metric} does not suit a {kind} puzzle, which has {}",
                listed(suited)
            )));
        }
        self.metric = metric;
        match &mut self.rules {
            Rules::Sliding(board) => board.check_size(metric)?,
            Rules::Permutation(permutations) => permutations.derive_moves(metric)?,
        }
        Ok(self)
    }

    /// The same puzzle with only these moves: listed names or their powers, or the directions that pieces may go.
    pub fn with_moves(mut self, names: &[&str]) -> Result<Self> {
        if names.is_empty() {
            return Err(Error::new("no move is named"));
        }
        match &mut self.rules {
            Rules::Sliding(board) => board.allow_only(names)?,
            Rules::Permutation(permutations) => {
                permutations.choose(names).and_then(|()| permutations.derive_moves(self.metric))?
            }
        }
        Ok(self)
    }

    /// The puzzle on the board of `start`, where starts bring their own.
    pub(crate) fn fitted(&self, start: &Position) -> Cow<'_, Self> {
        match self.rules.board() {
            Some(board) if self.rules.follows_start() && start.rows.iter().all(|&row| row == start.rows[0]) => {
                let Board { width, walls, .. } = Board::under(start);
                Cow::Owned(Self { rules: Rules::Sliding(Board { width, walls, ..board.clone() }), ..self.clone() })
            }
            _ => Cow::Borrowed(self),
        }
    }

    /// Checks that `start` is a position of this puzzle for which the goal makes sense, and fits the puzzle to it.
    pub(crate) fn admit(&self, start: &Position) -> Result<Cow<'_, Self>> {
        let mut puzzle = self.fitted(start);
        puzzle.admit_alone(start)?;
        if matches!(self.goal, Goal::RedCar) {
            puzzle.to_mut().goal = Goal::Exit(exit::red_car(start)?.clone());
        }
        puzzle.goal.admit(start, &puzzle.rules)?;
        Ok(puzzle)
    }

    /// Checks `start`, whatever the goal.
    pub(crate) fn admit_alone(&self, start: &Position) -> Result<()> {
        match &self.rules {
            Rules::Sliding(board) => board.admit(start, self.metric),
            Rules::Permutation(permutations) => permutations.admit(start),
        }
    }

    /// Makes a move, or says why it is not legal. Unless `strict`, the metric and the choice of moves do not count.
    pub(crate) fn play(&self, position: &mut Position, step: &Move, strict: bool) -> Result<(), String> {
        let metric = strict.then_some(self.metric);
        match (&self.rules, step) {
            (Rules::Sliding(board), Move::Route(route)) => board.follow(position, route, metric),
            (Rules::Sliding(board), &Move::Push { front, way, tiles }) => {
                board.push(position, front, way, tiles, metric)
            }
            (Rules::Permutation(permutations), &Move::Permutation(index)) => {
                permutations.play(position, &permutations.moves[index].permutation)
            }
            _ => unreachable!("a move of another kind of puzzle"),
        }
    }
}

impl Rules {
    pub fn board(&self) -> Option<&Board> {
        if let Self::Sliding(board) = self { Some(board) } else { None }
    }

    pub fn permutations(&self) -> Option<&Permutations> {
        if let Self::Permutation(permutations) = self { Some(permutations) } else { None }
    }

    pub fn blocks(&self) -> Option<&Blocks> {
        self.board()?.blocks()
    }

    pub fn follows_start(&self) -> bool {
        self.blocks().is_some_and(|blocks| blocks.follows_start)
    }

    /// As a puzzle file names it.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Sliding(board) if board.blocks().is_some() => "blocks",
            Self::Sliding(_) => "tiles",
            Self::Permutation(_) => "permutation",
        }
    }

    /// The metrics that suit this kind, the default first.
    pub fn metrics(&self) -> &'static [Metric] {
        match self.board().map(|board| &board.kind) {
            Some(Kind::Tiles) => &[Metric::Step, Metric::Push, Metric::Slide, Metric::Path],
            Some(Kind::Graph(_)) => &[Metric::Step, Metric::Path],
            Some(Kind::Blocks(_)) => &[Metric::Path, Metric::Step, Metric::Slide],
            None => &[Metric::Listed, Metric::Inverses, Metric::Powers],
        }
    }

    /// The lengths of the runs of cells that no piece ever leaves.
    pub fn sets(&self) -> Vec<usize> {
        match self {
            Self::Sliding(board) => vec![board.walls.len()],
            Self::Permutation(permutations) => permutations.sizes(),
        }
    }

    pub fn piece_noun(&self) -> &'static str {
        self.board().map_or("piece", Board::piece_noun)
    }
}
