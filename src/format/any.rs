//! Detects the format of a puzzle's text, and calls the reader for it.

use std::path::Path;

use super::source::{Location, Source};
use super::{board, file, gap, lines, lot, twisty};
use crate::error::{Error, Hint, Result};
use crate::puzzle::Puzzle;

impl Puzzle {
    /// Reads a puzzle file, a numbered board, a Rush Hour board, a definition of twsearch or ksolve+, a KPuzzle, or
    /// permutations as GAP writes them. It opens no file.
    ///
    /// ```
    /// use fewest::Puzzle;
    ///
    /// assert_eq!(Puzzle::from_text("1,2\n_,3")?.start().unwrap().to_string(), "1 2/0 3");
    /// assert_eq!(Puzzle::from_text("kind = 'tiles'\nstrat = 'AB.'").unwrap_err().line(), Some(2));
    /// # Ok::<(), fewest::Error>(())
    /// ```
    pub fn from_text(text: &str) -> Result<Self> {
        read(text.trim_start_matches('\u{feff}'), None, Expected::default())
    }

    /// Reads a file that has any of the formats of [`from_text`](Self::from_text), and the word list that it may name.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let location = Location { path: path.as_ref(), open: &|path| Source::open(path) };
        let text = Source::open(&path)?.text()?;
        read(&text, Some(location), Expected::default()).map_err(|error| error.with_origin(location.path.display()))
    }
}

pub(super) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// The options that affect how a bare board, one with no puzzle file around it, is read.
#[derive(Clone, Copy, Default)]
pub(crate) struct Expected<'a> {
    /// The goal, if the user gives one. The board may then have any labels. A word list counts as the goal `""`.
    pub goal: Option<&'a str>,
    /// The exit, if the user gives one. The board is then read as Rush Hour.
    pub exit: Option<&'a str>,
}

/// Reads a puzzle in any format. It may refer to another file, such as a word list, only if it has a `location`.
pub(crate) fn read(text: &str, location: Option<Location<'_>>, expected: Expected<'_>) -> Result<Puzzle> {
    let path = location.map(|location| location.path);
    let ends_in = |extension: &str| path.is_some_and(|path| has_extension(path, extension));
    if ends_in("toml") || has_kind(text) {
        file::read(text, location)
    } else if ends_in("g") || ends_in("gap") {
        gap::read(text)
    } else if ends_in("tws") || ends_in("def") || twisty::is_definition(text) {
        Puzzle::from_tws(text, path)
    } else if twisty::is_object(text) || (ends_in("json") && !text.trim_start().starts_with('[')) {
        Puzzle::from_kpuzzle(text)
    } else if gap::is_gap(text) {
        gap::read(text)
    } else {
        bare_board(text, expected, board::read_file).map_err(|error| {
            let is_a_board = expected.goal.is_some() || expected.exit.is_some() || board::looks_numbered(text);
            if is_a_board || text.trim().is_empty() {
                error
            } else {
                Error::new(UNKNOWN_FORMAT).hinting(["goal", "batch"].map(Hint::new))
            }
        })
    }
}

/// Reads a bare board: as tiles, using `read_tiles`, or else as Rush Hour.
pub(crate) fn bare_board(
    text: &str,
    expected: Expected<'_>,
    read_tiles: impl FnOnce(&str, Option<&str>) -> Result<Puzzle>,
) -> Result<Puzzle> {
    if expected.exit.is_some() {
        return lot::read_puzzle(text, expected.exit);
    }
    read_tiles(text, expected.goal)
        .or_else(|error| expected.goal.is_none().then(|| lot::recognise(text)).flatten().ok_or(error))
}

const UNKNOWN_FORMAT: &str = "this is in no format that Fewest knows. It reads a puzzle file (TOML, with a `kind`), a \
    numbered board, a Rush Hour board, a definition of twsearch or ksolve+, a KPuzzle in JSON, and permutations as GAP \
    writes them. A board of other tiles needs a goal, and a file of many boards must be given as a batch";

/// Whether a line gives the `kind` that every puzzle file has.
fn has_kind(text: &str) -> bool {
    let is_kind = |key: &str| key.trim().trim_matches(['"', '\'']).eq_ignore_ascii_case("kind");
    lines(text).any(|line| line.split_once('=').is_some_and(|(key, _)| is_kind(key)))
}
