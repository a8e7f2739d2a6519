//! Answers as the command gives them: text, JSON, a picture in SVG, or a page of HTML that needs no network.
//!
//! A [`Report`] presents one start's [`Answer`], and a [`CensusReport`] presents a [`Census`](crate::Census).
//!
//! ```
//! use fewest::report::Report;
//! use fewest::{Puzzle, Solver};
//!
//! let puzzle = Puzzle::tiles("A.B", ".AB")?;
//! let start = puzzle.start().unwrap();
//! let answer = Solver::new(Default::default()).solve(&puzzle, start)?;
//! let report = Report::new(&puzzle, start, &answer);
//!
//! let mut text = Vec::new();
//! report.write_text(&mut text)?;
//! assert_eq!(text, b"1 move, the fewest possible.\nR\n");
//! assert_eq!(serde_json::to_value(&report)?["solutions"][0]["end"], ".AB");
//! assert!(report.svg()?.starts_with("<svg"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod census;
pub(crate) mod film;
mod json;
pub(crate) mod page;
pub(crate) mod picture;
mod progress;
mod steps;
mod stream;
mod text;
mod tree;

use std::io::{self, Write};

pub use census::CensusReport;
use itertools::Itertools;
pub use picture::check_drawable;
pub use picture::portrait::puzzle_svg;
pub use progress::ProgressLine;
use serde::Serialize;
pub use steps::Terminal;
pub use stream::{Form, Stream};

use crate::control::Limits;
use crate::error::{Error, Hint, Result};
use crate::format::moves::{Observer, Player};
use crate::format::notation::Notation;
use crate::plan::{Answer, Solution};
use crate::puzzle::{Position, Puzzle};
use crate::wording::sentence;

/// How a front end writes an option, such as `--goal snail`. A report that has one follows each reason with its hints.
pub type SpellHint = fn(&Hint) -> String;

/// One start's result, and how to present it. It serializes as the command's JSON.
///
/// The answer must be that of this puzzle and this start: the methods that replay its solutions panic otherwise.
#[derive(Clone, Copy, Debug)]
pub struct Report<'a> {
    puzzle: &'a Puzzle,
    /// The start and its answer, or why the start could not be read.
    outcome: Result<(&'a Position, &'a Answer), &'a Error>,
    /// The line of a batch that the start came from. With one, the text keeps to one line where it can.
    pub line: Option<usize>,
    /// The name that a batch gave the start.
    pub name: Option<&'a str>,
    /// Whether each step of a permutation puzzle gets its number in the tree of move sequences.
    pub tree_index: bool,
    /// The terminal that will show the text, if one will.
    pub terminal: Option<Terminal>,
    /// How to write the options that would help. By default none are named.
    pub spell_hint: Option<SpellHint>,
    /// Whether to say what the start is, since it was drawn at random.
    pub shows_start: bool,
    /// How many solutions a [`Stream`] has written before it.
    streamed: usize,
}

impl<'a> Report<'a> {
    /// A report of the `answer` that a solver gave for `start`.
    pub fn new(puzzle: &'a Puzzle, start: &'a Position, answer: &'a Answer) -> Self {
        Self::of(puzzle, Ok((start, answer)))
    }

    /// A report for a start of a batch that has no answer, because of `error`.
    pub fn invalid(puzzle: &'a Puzzle, error: &'a Error) -> Self {
        Self::of(puzzle, Err(error))
    }

    fn of(puzzle: &'a Puzzle, outcome: Result<(&'a Position, &'a Answer), &'a Error>) -> Self {
        Self {
            puzzle,
            outcome,
            line: None,
            name: None,
            tree_index: false,
            terminal: None,
            spell_hint: None,
            shows_start: false,
            streamed: 0,
        }
    }

    /// Writes it in one of the next three ways.
    pub fn write(&self, form: Form, out: &mut dyn Write) -> io::Result<()> {
        match form {
            Form::Text => self.write_text(out),
            Form::Bare => self.write_bare(out),
            Form::Json => self.write_json(out),
        }
    }

    /// Writes it for a person, with each position if the solutions have [them](crate::Options::steps).
    pub fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        text::answer(out, self)
    }

    /// Writes it for a script: each solution's moves on a line, or the count if none is listed, or else one word.
    pub fn write_bare(&self, out: &mut dyn Write) -> io::Result<()> {
        text::bare(out, self)
    }

    /// Writes one line of JSON.
    pub fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        json::write_line(out, self)
    }

    /// One of the JSON's `solutions`, for a solution that [`Solver::solve_each`](crate::Solver::solve_each) has handed over.
    pub fn solution<'s>(&self, solution: &'s Solution) -> impl Serialize + use<'s> {
        json::Listed::new(self, solution)
    }

    /// A sheet to print, with the steps of the first solution. It fails for an invalid start, and as [`check_drawable`] does.
    pub fn svg(&self) -> Result<String> {
        self.drawn(picture::sheet::sheet)
    }

    /// A page that plays the solutions. It fails as [`svg`](Self::svg) does.
    pub fn html(&self) -> Result<String> {
        self.drawn(page::answer)
    }

    fn drawn(&self, draw: fn(&Puzzle, &Position, &Answer) -> String) -> Result<String> {
        let (start, answer) = self.outcome.map_err(Error::clone)?;
        let puzzle = self.puzzle.clone().with_start(start.clone())?;
        check_drawable(&puzzle).map(|()| draw(&puzzle, start, answer))
    }

    fn answer(&self) -> Option<&'a Answer> {
        self.outcome.ok().map(|(_, answer)| answer)
    }

    fn random_start(&self) -> Option<&'a Position> {
        self.outcome.ok().filter(|_| self.shows_start).map(|(start, _)| start)
    }

    /// Why the start is not valid, has no solution or has no complete answer, followed by the hints.
    fn reason(&self) -> Option<String> {
        match self.outcome {
            Ok((_, answer)) => answer.reason.clone().map(|reason| with_hints(reason, &answer.hints, self.spell_hint)),
            Err(error) => Some(with_hints(sentence(error.message()), error.hints(), self.spell_hint)),
        }
    }
}

fn with_hints(reason: String, hints: &[Hint], spell: Option<SpellHint>) -> String {
    match spell.filter(|_| !hints.is_empty()) {
        Some(spell) => format!("{reason} Try `{}`.", hints.iter().map(spell).join("` or `")),
        None => reason,
    }
}

/// Plays moves that the solver has written.
fn replay(puzzle: &Puzzle, start: &Position, notation: Notation, moves: &str, observer: &mut Observer<'_>) {
    let mut player = Player::new(puzzle, start, notation).expect("the solution is in this notation");
    player.play_all(moves, true, &Limits::unlimited(), observer).expect("a solution can be read back");
}
