//! The options that change a puzzle, applied in one order for the command, the routes and any other program.

use std::ffi::OsStr;
use std::path::Path;

use super::any::{self, Expected};
use super::notation::Notation;
use super::source::{Location, Source};
use crate::catalog;
use crate::control::Limits;
use crate::error::{Error, Hint, Result};
use crate::puzzle::{Goal, Metric, Puzzle, Words};

/// What a user asks to change about a puzzle, as yet unchecked. Start from the default, and set fields.
///
/// The methods of [`Puzzle`] make one change each. This makes several that depend on each other, such as a new start
/// with a new goal, and lets them decide what a bare board means: with a goal, its tiles may have any labels.
///
/// ```
/// let mut setup = fewest::Setup::default();
/// setup.scramble = Some("R U2".into());
/// setup.moves = Some("R,U".into());
/// let puzzle = setup.puzzle("cube:3")?;
/// assert!(puzzle.check(puzzle.start().unwrap(), "U2 R'", setup.notation)?.solved);
///
/// setup.scramble = Some("R Q".into());
/// assert_eq!(setup.puzzle("cube:3").unwrap_err().origin(), Some("scramble"));
/// # Ok::<(), fewest::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Setup {
    /// What counts as one move.
    pub metric: Option<Metric>,
    /// The only moves that a solution may use, separated by commas or spaces.
    pub moves: Option<String>,
    /// The moves that are free before and after a solution, written in the same way. See [`Puzzle::with_adjust`].
    pub adjust: Option<String>,
    /// Another start, as [`Puzzle::position`] reads it.
    pub start: Option<String>,
    /// Moves that make the start from the solved puzzle, in place of [`start`](Self::start).
    pub scramble: Option<String>,
    /// Another goal, as [`Puzzle::with_goal`] reads it.
    pub goal: Option<String>,
    /// The goal of spelling any of these words, in place of [`goal`](Self::goal).
    pub words: Option<Words>,
    /// The car that must reach the right edge, in place of any other goal.
    pub exit: Option<String>,
    /// How many places may differ from the goal, as for [`Puzzle::with_tolerance`].
    pub tolerance: Option<u32>,
    /// How the scramble is written.
    pub notation: Notation,
    /// Whether a [`Batch`](crate::Batch) will bring the starts, so that the puzzle's own need not suit the goal.
    pub batch: bool,
}

impl Setup {
    /// [Reads](Self::read) a puzzle and [applies](Self::apply) the changes.
    pub fn puzzle(&self, text: &str) -> Result<Puzzle> {
        self.apply(self.read(text)?)
    }

    /// Whether a user who gives `text` for a puzzle means a file. A name of the catalog goes before a file of that
    /// name. It fails if the text looks like the name of a file, and there is none.
    ///
    /// ```
    /// assert_eq!(fewest::Setup::names_file("floyd"), Ok(false));
    /// assert_eq!(fewest::Setup::names_file("lost.toml").unwrap_err().message(), "there is no file lost.toml");
    /// ```
    pub fn names_file(text: &str) -> Result<bool> {
        let path = Path::new(text);
        if catalog::entry(text).is_some() {
            return Ok(text.contains('.') && path.is_file());
        }
        let is_extension = |end: &OsStr| end.len() > 1 && end.as_encoded_bytes().iter().all(u8::is_ascii_lowercase);
        match path.exists() {
            false if path.extension().is_some_and(is_extension) && !text.contains(char::is_whitespace) => {
                Err(Error::new(format!("there is no file {text}")))
            }
            exists => Ok(exists),
        }
    }

    /// Reads a name of the catalog, a board, or the text of a file, and does not change it yet. It opens no file.
    pub fn read(&self, text: &str) -> Result<Puzzle> {
        let text = text.trim_start_matches('\u{feff}');
        match text.trim() {
            trimmed if trimmed.contains(['\n', '\r', '{', '=']) => any::read(text, None, self.expected()),
            line => self.read_name_or_board(line),
        }
    }

    /// Reads a name of the catalog or a board, and does not change it yet. Here `#` is always a wall, even in a board
    /// of several lines, while in the text of a file it may begin a comment.
    pub fn read_name_or_board(&self, text: &str) -> Result<Puzzle> {
        catalog::name_or_board(text, self.expected())
    }

    /// Reads the `text` of the file at `path`, whose extension may tell its format, and does not change it yet.
    /// If the file names a word list, `open` is given that list's path; [`Source::open`] will do.
    pub fn read_file(
        &self,
        text: &str,
        path: &Path,
        open: impl Fn(&Path) -> Result<Source<'static>>,
    ) -> Result<Puzzle> {
        any::read(text, Some(Location { path, open: &open }), self.expected())
    }

    /// Makes the changes. An error's [`origin`](Error::origin) is the name of the field at fault, if one is.
    pub fn apply(&self, puzzle: Puzzle) -> Result<Puzzle> {
        self.apply_within(puzzle, &Limits::unlimited())
    }

    fn expected(&self) -> Expected<'_> {
        Expected { goal: self.goal.as_deref().or(self.words.as_ref().map(|_| "")), exit: self.exit.as_deref() }
    }

    pub(crate) fn apply_within(&self, mut puzzle: Puzzle, limits: &Limits<'_>) -> Result<Puzzle> {
        let blame = |name: &'static str| {
            move |error: Error| if error.origin().is_some() { error } else { error.with_origin(name) }
        };
        let keeps_start = !self.batch && self.start.is_none() && self.scramble.is_none();
        if self.start.is_some() && self.scramble.is_some() {
            return Err(blame("scramble")(Error::new("this takes the place of a start, so give one or the other")));
        }
        let goals = [self.goal.is_some(), self.words.is_some(), self.exit.is_some()];
        if goals.iter().filter(|&&is_given| is_given).count() > 1 {
            let blamed = blame(if self.exit.is_some() { "exit" } else { "words" });
            return Err(blamed(Error::new("this takes the place of a goal, so give one or the other")));
        }
        if let Some(metric) = self.metric {
            puzzle = puzzle.with_metric(metric).map_err(blame("metric"))?;
        }
        if let Some(moves) = &self.moves {
            puzzle = puzzle.with_moves(&names(moves)).map_err(blame("moves"))?;
        }
        if let Some(moves) = &self.adjust {
            puzzle = puzzle.with_adjust(&names(moves)).map_err(blame("adjust"))?;
        }
        if let Some(exit) = &self.exit {
            puzzle = puzzle.with_exit(exit).map_err(blame("exit"))?;
        }
        if let Some(text) = self.start.as_ref().filter(|_| puzzle.rules.follows_start()) {
            // The goal is read for the start's board.
            let start = puzzle.read_lot(text).map_err(|error| blame("start")(error.within(text)))?;
            puzzle = puzzle.fitted(&start).into_owned();
        }
        if let Some(text) = &self.goal {
            puzzle.read_any_goal(text, keeps_start).map_err(blame("goal"))?;
        }
        if let Some(words) = &self.words {
            puzzle.set_goal(Goal::Words(words.clone()));
        }
        // The file's own tolerance must suit a new goal too.
        let tolerance = self.tolerance.unwrap_or(puzzle.tolerance);
        puzzle = puzzle.with_tolerance(tolerance).map_err(blame("tolerance"))?;
        if matches!(&puzzle.goal, Goal::Positions(goals) if goals.is_empty()) {
            let error = Error::new("the puzzle has no goal: give it a position or a word list as one");
            return Err(error.hinting(["goal", "words"].map(Hint::new)));
        }
        if let Some(text) = &self.start {
            puzzle.start = Some(puzzle.position(text).map_err(blame("start"))?);
        } else if let Some(moves) = &self.scramble {
            puzzle.start = Some(puzzle.scrambled_within(moves, self.notation, limits).map_err(blame("scramble"))?);
        } else if let Some(start) = puzzle.start().filter(|_| keeps_start) {
            puzzle.admit(start)?;
        }
        Ok(puzzle)
    }
}

fn names(list: &str) -> Vec<&str> {
    list.split(|c: char| c == ',' || c.is_whitespace()).filter(|name| !name.is_empty()).collect()
}
