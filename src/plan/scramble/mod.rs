//! Random positions that can be solved.
//!
//! They are drawn from every position that has the puzzle's pieces and can reach a goal. The first of these methods
//! that suits is used, and each gives every such position the same chance:
//!
//! 1. `components`: the goals are a few complete positions and moves can be taken back, so what the goals can reach
//!    is drawn directly.
//! 2. `rejection`: the pieces are dealt at random, and the proofs keep the deals that can be solved.
//! 3. `backwards`: a search from the goals lists every position that can reach one.
//!
//! Where there are too many to list, the positions can still be solved, but a warning says that they are not uniform.
//!
//! Starts at a given distance from the goal are the job of `levels`.

mod backwards;
mod ball;
mod climb;
mod components;
mod distances;
mod levels;
mod meeting;
mod merged;
mod population;
mod rejection;

use std::fmt;
use std::ops::ControlFlow;

pub use distances::Distances;
pub use levels::Level;
use rand::SeedableRng;
use rejection::judge;

use super::Solver;
use crate::control::{Limits, Stop};
use crate::error::{Error, Result};
use crate::platform::random_seed;
use crate::proof::{around_fixed, no_word};
use crate::puzzle::{Goal, Position, Puzzle, Rules, mismatch};
use crate::suboptimal::Random;
use crate::wording::counted;

type Take<'a> = dyn FnMut(Position) -> ControlFlow<()> + 'a;

/// Why there are no random positions, or no more.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ScrambleError {
    /// The puzzle does not say which pieces it has, or they do not suit its goal.
    Invalid(Error),
    /// No position of these pieces is solved, for this reason.
    Impossible(String),
    /// A limit came first.
    Stopped(Stop),
    /// No start is as far from the goal as was asked.
    #[non_exhaustive]
    TooFar {
        /// The distance of the farthest start.
        farthest: u64,
    },
    /// All the starts at the distances that were asked have been given.
    #[non_exhaustive]
    NoMore {
        /// How many there are.
        count: u64,
    },
    /// Random walks have found no further start at those distances, though there may be some.
    #[non_exhaustive]
    NotFound {
        /// How many have been given.
        count: u64,
        /// The greatest distance that any start was found to have.
        farthest: u64,
    },
}

impl From<Stop> for ScrambleError {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}

impl From<ScrambleError> for Error {
    fn from(error: ScrambleError) -> Self {
        if let ScrambleError::Invalid(error) = error { error } else { Self::new(error.to_string()) }
    }
}

impl fmt::Display for ScrambleError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Invalid(error) => error.fmt(out),
            Self::Impossible(reason) => {
                write!(out, "there is no solved position to scramble. {}", reason.trim_end_matches('.'))
            }
            Self::Stopped(stop) => stop.fmt(out),
            Self::TooFar { farthest } => {
                write!(out, "no start is that far from the goal: the farthest takes {}", counted(farthest, "move"))
            }
            Self::NoMore { count: 0 } => write!(out, "no start is at that distance from the goal"),
            Self::NoMore { count } => {
                let verb = if *count == 1 { "is" } else { "are" };
                write!(out, "only {} {verb} at that distance from the goal", counted(count, "start"))
            }
            Self::NotFound { count: 0, farthest } => write!(
                out,
                "no start was found at that distance, though there may be one: the farthest that was found takes {}",
                counted(farthest, "move")
            ),
            Self::NotFound { count, .. } => {
                write!(
                    out,
                    "only {} could be found at that distance, though there may be more",
                    counted(count, "start")
                )
            }
        }
    }
}

impl std::error::Error for ScrambleError {}

impl Solver {
    /// A random position that can be solved. The same `seed` gives the same one, and no seed a new one each time.
    ///
    /// Each such position has the same chance, unless a [`Progress::Warning`](crate::Progress::Warning) says otherwise.
    ///
    /// ```
    /// let (puzzle, mut solver) = (fewest::Puzzle::named("tiles:3x2")?, fewest::Solver::new(Default::default()));
    /// let start = solver.scramble(&puzzle, Some(1))?;
    /// assert_eq!(solver.solve(&puzzle, &start)?.status, fewest::Status::Optimal);
    /// # Ok::<(), fewest::Error>(())
    /// ```
    pub fn scramble(&mut self, puzzle: &Puzzle, seed: Option<u64>) -> Result<Position, ScrambleError> {
        let mut first = None;
        self.scramble_each(puzzle, seed, |position| {
            first = Some(position);
            ControlFlow::Break(())
        })?;
        Ok(first.expect("only a break ends the positions without an error"))
    }

    /// Hands such positions to `take` until it breaks, which is faster than asking for them one by one.
    pub fn scramble_each(
        &mut self,
        puzzle: &Puzzle,
        seed: Option<u64>,
        mut take: impl FnMut(Position) -> ControlFlow<()>,
    ) -> Result<(), ScrambleError> {
        self.sample(puzzle, seed.unwrap_or_else(random_seed), &mut take)
    }

    fn sample(&mut self, puzzle: &Puzzle, seed: u64, take: &mut Take<'_>) -> Result<(), ScrambleError> {
        let budget = self.defaults.budget(&self.options, puzzle, 1);
        let limits = budget.limits()?;
        let pieces = puzzle.pieces().map_err(ScrambleError::Invalid)?;
        // A position that can reach the goal itself can be solved under any tolerance.
        let puzzle = puzzle.exact();
        let puzzle = &*puzzle.admit(pieces).map_err(ScrambleError::Invalid)?;
        Sampler { random: Random::seed_from_u64(seed), take, limits }.run(puzzle, pieces)
    }
}

struct Sampler<'a, 't> {
    random: Random,
    take: &'a mut Take<'t>,
    limits: Limits<'a>,
}

impl Sampler<'_, '_> {
    fn run(&mut self, puzzle: &Puzzle, pieces: &Position) -> Result<(), ScrambleError> {
        if let Some(solved) = solved_position(puzzle, pieces, &self.limits) {
            return self.run(&with_goals(puzzle, vec![solved.clone()]), solved);
        }
        check_has_goal(puzzle, pieces)?;
        if is_decidable(puzzle, pieces) {
            let origins = self.origins(puzzle, pieces);
            if self.by_components(puzzle, &origins)? || self.by_rejection(puzzle, pieces)? {
                return Ok(());
            }
        }
        self.by_backward_search(puzzle, pieces)
    }

    /// Hands out what `draw` gives, and asks it again where it gives nothing.
    fn each(&mut self, mut draw: impl FnMut(&mut Random) -> Option<Position>) -> Result<(), Stop> {
        while draw(&mut self.random).is_none_or(|position| (self.take)(position).is_continue()) {
            self.limits.check()?;
        }
        Ok(())
    }
}

/// The puzzle's own solved position, if the goal is open and that position can reach it.
///
/// Scrambles are then positions of the real puzzle: a cube that is to get its cross has no twisted corner.
fn solved_position<'p>(puzzle: &'p Puzzle, pieces: &Position, limits: &Limits<'_>) -> Option<&'p Position> {
    let has_the_pieces = |solved: &&Position| mismatch(solved, pieces, &puzzle.rules).is_none();
    let is_open = !matches!(&puzzle.goal, Goal::Positions(goals) if goals.iter().all(Position::is_complete));
    let solved = puzzle.solved.as_ref().filter(|_| is_open).filter(has_the_pieces)?;
    let targets = puzzle.targets(solved);
    (targets.are_met_by(solved) || judge(puzzle, solved, &targets, &mut Default::default(), limits) == Some(true))
        .then_some(solved)
}

/// Fails if these `pieces` spell no word of the goal, or if their fixed ones agree with no goal.
fn check_has_goal(puzzle: &Puzzle, pieces: &Position) -> Result<(), ScrambleError> {
    let targets = puzzle.targets(pieces);
    no_word(puzzle, pieces, &targets).map_or(Ok(()), |reason| Err(ScrambleError::Impossible(reason)))?;
    if puzzle.rules.board().is_some_and(|board| around_fixed(board, pieces, &targets).is_empty()) {
        return Err(no_solved_position());
    }
    Ok(())
}

/// Whether the proofs can tell that a position has a solution. Each move can then be taken back too, if need be by
/// making it again and again.
fn is_decidable(puzzle: &Puzzle, pieces: &Position) -> bool {
    match &puzzle.rules {
        Rules::Sliding(board) => board.has_only_tiles(pieces) && board.allows_every_move(),
        Rules::Permutation(permutations) => permutations.restrictions.is_empty(),
    }
}

/// The puzzle with these goals as they are written, in no other grip.
fn with_goals(puzzle: &Puzzle, goals: Vec<Position>) -> Puzzle {
    let mut puzzle = Puzzle { goal: Goal::Positions(goals), solved: None, ..puzzle.clone() };
    if let Rules::Permutation(permutations) = &mut puzzle.rules {
        permutations.frame = None;
    }
    puzzle
}

fn no_solved_position() -> ScrambleError {
    ScrambleError::Impossible("No arrangement of these pieces meets the goal.".into())
}
