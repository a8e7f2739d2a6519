//! Tells from a file's text which format it has.

use std::path::Path;

use super::{board, file, lines, twisty};
use crate::error::Result;
use crate::puzzle::Puzzle;

impl Puzzle {
    /// Reads a puzzle file, a numbered board, a definition of twsearch or ksolve+, or a KPuzzle. It opens no file.
    ///
    /// ```
    /// use fewest::Puzzle;
    ///
    /// assert_eq!(Puzzle::from_text("1,2\n_,3")?.start().unwrap().to_string(), "1 2/0 3");
    /// assert_eq!(Puzzle::from_text("kind = 'tiles'\nstrat = 'AB.'").unwrap_err().line(), Some(2));
    /// # Ok::<(), fewest::Error>(())
    /// ```
    pub fn from_text(text: &str) -> Result<Self> {
        read(text.trim_start_matches('\u{feff}'), None, None)
    }
}

pub(crate) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// Reads the text of any puzzle. Only one with a `path` may name another file. A `goal` lets a board have any labels.
pub(crate) fn read(text: &str, path: Option<&Path>, goal: Option<&str>) -> Result<Puzzle> {
    let ends_in = |extension: &str| path.is_some_and(|path| has_extension(path, extension));
    if ends_in("toml") || has_kind(text) {
        file::read(text, path.and_then(Path::parent))
    } else if ends_in("tws") || ends_in("def") || twisty::is_definition(text) {
        Puzzle::from_tws(text, path)
    } else if twisty::is_object(text) || (ends_in("json") && !text.trim_start().starts_with('[')) {
        Puzzle::from_kpuzzle(text)
    } else {
        board::read_file(text, goal)
    }
}

/// Whether a line gives the `kind` that every puzzle file has.
fn has_kind(text: &str) -> bool {
    let is_kind = |key: &str| key.trim().trim_matches(['"', '\'']).eq_ignore_ascii_case("kind");
    lines(text).any(|line| line.split_once('=').is_some_and(|(key, _)| is_kind(key)))
}
