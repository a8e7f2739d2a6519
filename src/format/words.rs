//! Word lists as people keep them.

use std::fs::File;
use std::path::Path;

use super::text::Text;
use super::{lines, without_comment};
use crate::error::{Error, Result};
use crate::puzzle::{Goal, Puzzle, Words};

impl Puzzle {
    /// The same puzzle, solved when its pieces spell any of these words, whatever their case.
    #[must_use]
    pub fn with_words<'a>(mut self, words: impl IntoIterator<Item = &'a str>) -> Self {
        self.set_goal(Goal::Words(Words::new(words.into_iter().flat_map(str::split_whitespace))));
        self
    }
}

/// The built-in list, or the file of that name in `folder`. Without a folder no file is read.
pub(crate) fn named(name: &str, folder: Option<&Path>) -> Result<Words> {
    if is_english(name) {
        return Ok(Words::english());
    }
    let folder = folder.ok_or_else(|| Error::new("words must be \"english\" or a list of words"))?;
    let path = folder.join(name);
    let about = |error: Error| Error::new(format!("the word list {} {}", path.display(), error.message()));
    Text::open(File::open(&path)).and_then(|mut text| text.rest()).and_then(|text| listed(&text)).map_err(about)
}

/// The built-in list, or the text of another.
pub(crate) fn built_in_or_listed(text: &str) -> Result<Words> {
    if is_english(text) {
        return Ok(Words::english());
    }
    listed(text).map_err(|error| error.reworded(|fault| format!("the word list {fault}")))
}

fn is_english(name: &str) -> bool {
    name.trim().eq_ignore_ascii_case("english")
}

fn listed(text: &str) -> Result<Words> {
    // A line that is a phrase is a title, and its words are not goals.
    let is_title = |line: &&str| line.trim().contains(' ') && !line.contains([',', ';']);
    let mut rows: Vec<&str> = lines(text).map(without_comment).filter(|line| !line.trim().is_empty()).collect();
    if rows.len() > 1 && is_title(&rows[0]) && !rows[1..].iter().any(is_title) {
        rows.remove(0);
    }
    let words = rows.iter().flat_map(|line| line.split(|c: char| c.is_whitespace() || matches!(c, ',' | ';' | '"')));
    let words = Words::new(words.filter(|word| !word.is_empty()));
    if words.iter().next().is_none() {
        return Err(Error::new("has no words"));
    }
    Ok(words)
}
