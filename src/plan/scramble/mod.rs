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

mod backwards;
mod components;
mod rejection;

use std::ops::ControlFlow;

use rand::SeedableRng;

use super::Solver;
use crate::control::{Limits, Stop};
use crate::error::Result;
use crate::proof::{around_fixed, no_word};
use crate::puzzle::{Direction, Goal, Position, Puzzle, Rules, mismatch};
use crate::suboptimal::Random;

type Take<'a> = dyn FnMut(Position) -> ControlFlow<()> + 'a;

/// Why there are no scrambles, or no more.
pub enum Unscrambled {
    Impossible(String),
    Stopped(Stop),
}

impl From<Stop> for Unscrambled {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}

impl Solver {
    /// Hands random positions that can be solved to `take`, until it has enough.
    pub(crate) fn scramble(
        &mut self,
        puzzle: &Puzzle,
        seed: u64,
        take: &mut Take<'_>,
    ) -> Result<Result<(), Unscrambled>> {
        let budget = self.defaults.budget(&self.options, puzzle, 1);
        let limits = match budget.limits() {
            Ok(limits) => limits,
            Err(stop) => return Ok(Err(stop.into())),
        };
        let pieces = puzzle.pieces()?;
        let puzzle = &*puzzle.admit(pieces)?;
        Ok(Sampler { random: Random::seed_from_u64(seed), take, limits }.run(puzzle, pieces))
    }
}

struct Sampler<'a, 't> {
    random: Random,
    take: &'a mut Take<'t>,
    limits: Limits<'a>,
}

impl Sampler<'_, '_> {
    fn run(&mut self, puzzle: &Puzzle, pieces: &Position) -> Result<(), Unscrambled> {
        if let Some(solved) = self.solved_position(puzzle, pieces) {
            return self.run(&with_goals(puzzle, vec![solved.clone()]), solved);
        }
        let targets = puzzle.targets(pieces);
        no_word(puzzle, pieces, &targets).map_or(Ok(()), |reason| Err(Unscrambled::Impossible(reason)))?;
        if puzzle.rules.board().is_some_and(|board| around_fixed(board, pieces, &targets).is_empty()) {
            return Err(no_solved_position());
        }
        if is_decidable(puzzle, pieces) {
            let origins = self.origins(puzzle, pieces);
            if self.by_components(puzzle, &origins)? || self.by_rejection(puzzle, pieces)? {
                return Ok(());
            }
        }
        self.by_backward_search(puzzle, pieces)
    }

    /// The puzzle's own solved position, if the goal is open and that position can reach it.
    ///
    /// Scrambles are then positions of the real puzzle: a cube that is to get its cross has no twisted corner.
    fn solved_position<'p>(&self, puzzle: &'p Puzzle, pieces: &Position) -> Option<&'p Position> {
        let has_the_pieces = |solved: &&Position| mismatch(solved, pieces, &puzzle.rules).is_none();
        let is_open = !matches!(&puzzle.goal, Goal::Positions(goals) if goals.iter().all(Position::is_complete));
        let solved = puzzle.solved.as_ref().filter(|_| is_open).filter(has_the_pieces)?;
        let targets = puzzle.targets(solved);
        (targets.are_met_by(solved) || self.judge(puzzle, solved, &targets, &mut Default::default()) == Some(true))
            .then_some(solved)
    }

    /// Hands out what `draw` gives, and asks it again where it gives nothing.
    fn each(&mut self, mut draw: impl FnMut(&mut Random) -> Option<Position>) -> Result<(), Stop> {
        while draw(&mut self.random).is_none_or(|position| (self.take)(position).is_continue()) {
            self.limits.check()?;
        }
        Ok(())
    }
}

/// Whether the proofs can tell that a position has a solution. Each move can then be taken back too, if need be by
/// making it again and again.
fn is_decidable(puzzle: &Puzzle, pieces: &Position) -> bool {
    match &puzzle.rules {
        Rules::Sliding(board) => board.has_only_tiles(pieces) && board.directions == Direction::ALL,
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

fn no_solved_position() -> Unscrambled {
    Unscrambled::Impossible("No arrangement of these pieces meets the goal.".into())
}
