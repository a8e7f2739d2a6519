//! Playing a puzzle by its rules, a move at a time.

use std::fmt;
use std::sync::Arc;

use crate::control::Limits;
use crate::error::{Error, Result};
use crate::format::moves::Player;
use crate::format::notation::Notation;
use crate::plan::Solution;
use crate::puzzle::{Cell, Position, Puzzle, RawMove, Targets, Trip};
use crate::wording::quoted;

/// A puzzle in play: a position, and the moves that may follow.
///
/// The legal moves do not follow from the position alone, since a puzzle may forbid one move straight after another.
/// To take moves back, keep a clone of the game.
///
/// ```
/// use fewest::{Game, Notation, Puzzle};
///
/// let puzzle = Puzzle::from_text("1 2/0 3")?;
/// let mut game = Game::new(&puzzle, puzzle.start().unwrap(), Notation::Tile)?;
/// let moves: Vec<_> = game.legal_moves().collect();
/// let left = moves.iter().find(|legal| legal.name() == "L").unwrap();
/// let (label, trip) = left.trips().next().unwrap();
/// assert_eq!((moves.len(), label, &trip.route[..]), (2, "3", &[3, 2][..]));
///
/// game.play(left)?;
/// assert!(game.is_solved());
/// assert!(game.play(left).is_err());
/// # Ok::<(), fewest::Error>(())
/// ```
#[derive(Clone)]
pub struct Game<'a> {
    player: Player<'a>,
    /// The solved positions. They are found once and shared among clones, since a word list takes a while to scan.
    targets: Arc<Targets<'a>>,
}

/// One move in one position, with the pieces that it moves. It displays as its name.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Move {
    name: String,
    trips: Vec<(Cell, Trip)>,
}

impl Move {
    /// How a solution writes it, such as `U`, `B:RRD` or `R'`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The label of each piece that it moves or twists, and where that piece goes. In a push, the front tile comes
    /// first.
    pub fn trips(&self) -> impl ExactSizeIterator<Item = (&str, &Trip)> {
        self.trips.iter().map(|(piece, trip)| (piece.symbol(), trip))
    }
}

impl fmt::Display for Move {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(&self.name)
    }
}

impl<'a> Game<'a> {
    /// A game that begins at `start`. It fails if that is no position of this puzzle, or if the notation does not suit
    /// the puzzle.
    pub fn new(puzzle: &'a Puzzle, start: &Position, notation: Notation) -> Result<Self> {
        puzzle.admit(start)?;
        Ok(Self { player: Player::new(puzzle, start, notation)?, targets: Arc::new(puzzle.targets(start)) })
    }

    /// The position that the moves so far have reached.
    pub fn position(&self) -> &Position {
        &self.player.position
    }

    /// Whether the moves so far are a solution.
    pub fn is_solved(&self) -> bool {
        self.player.has_solved(&self.targets)
    }

    /// The moves that may come next, in the puzzle's metric.
    pub fn legal_moves(&self) -> impl Iterator<Item = Move> {
        self.player.legal_moves().map(|step| self.describe(&step, self.player.spell(&step)))
    }

    /// Makes a move. It fails, and changes nothing, if the move is not legal here, or if it was listed for another
    /// position and would move other pieces in this one.
    pub fn play(&mut self, chosen: &Move) -> Result<()> {
        let step = self.player.resolve(&chosen.name).map_err(|fault| illegal(&chosen.name, &fault))?;
        if self.describe(&step, chosen.name.clone()) != *chosen {
            return Err(illegal(&chosen.name, "it belongs to another position"));
        }
        self.player.play(&step, true).map_err(|fault| illegal(&chosen.name, &fault))
    }

    /// Makes the moves of `text`, in any form that [`Puzzle::check`] reads. It fails, and changes nothing, unless all
    /// are legal.
    pub fn play_text(&mut self, text: &str) -> Result<()> {
        let mut player = self.player.clone();
        player.play_all(text, true, &Limits::unlimited(), &mut |_, _, _| {})?;
        self.player = player;
        Ok(())
    }

    /// Makes the moves of a solution, each when the iterator comes to it, since there may be millions.
    ///
    /// The game must be at the solution's start, and have the [notation](crate::Answer::notation) of its answer.
    /// The iterator ends after a move that is not legal.
    ///
    /// ```
    /// use fewest::{Game, Notation, Puzzle, Solver};
    ///
    /// let puzzle = Puzzle::from_text("1 2 3/4 0 6/7 5 8")?;
    /// let start = puzzle.start().unwrap();
    /// let answer = Solver::new(Default::default()).solve(&puzzle, start)?;
    /// let mut game = Game::new(&puzzle, start, Notation::Tile)?;
    /// let moves = game.replay(&answer.solutions[0]).collect::<Result<Vec<_>, _>>()?;
    /// let tiles: Vec<&str> = moves.iter().flat_map(|made| made.trips()).map(|(label, _)| label).collect();
    /// assert_eq!(tiles, ["5", "8"]);
    /// # Ok::<(), fewest::Error>(())
    /// ```
    pub fn replay(&mut self, solution: &Solution) -> impl Iterator<Item = Result<Move>> {
        let mut words = Some(solution.moves.split_whitespace());
        std::iter::from_fn(move || {
            let word = words.as_mut()?.next()?;
            let made = self.player.resolve(word).and_then(|step| {
                let made = self.describe(&step, word.into());
                self.player.play(&step, true).map(|()| made)
            });
            Some(made.map_err(|fault| illegal(word, &fault)).inspect_err(|_| words = None))
        })
    }

    fn describe(&self, step: &RawMove, name: String) -> Move {
        let with_piece = |trip: Trip| (self.position().cells[trip.route[0]].clone(), trip);
        Move { name, trips: self.player.puzzle.trips(step).into_iter().map(with_piece).collect() }
    }
}

fn illegal(name: &str, fault: &str) -> Error {
    Error::new(format!("the move {} is not legal: {fault}", quoted(name)))
}

impl fmt::Debug for Game<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Game").field("position", &format_args!("{}", self.position())).finish_non_exhaustive()
    }
}
