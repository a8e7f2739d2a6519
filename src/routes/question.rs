//! A request's fields, which are the command's options.

use std::time::Duration;

use serde::Deserialize;
use serde_json::Value;

use crate::control::Limits;
use crate::error::{Error, Result};
use crate::format::notation::Notation;
use crate::format::setup::Setup;
use crate::format::words;
use crate::plan::{Distances, Options};
use crate::puzzle::Puzzle;
use crate::report::check_drawable;
use crate::wording::thousands;

/// The limit on a puzzle's moves times its places, since a reply may list what every move does to every place.
const MOST_ENTRIES: usize = 250_000;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Question {
    /// Text, or the keys of a puzzle file.
    puzzle: Value,
    start: Option<String>,
    scramble: Option<String>,
    goal: Option<String>,
    words: Option<String>,
    exit: Option<String>,
    tolerance: Option<u32>,
    metric: Option<String>,
    moves: Option<String>,
    adjust: Option<String>,
    notation: Option<String>,
    #[serde(default)]
    pub solution: String,
    #[serde(default)]
    all: bool,
    #[serde(default)]
    count: bool,
    pub limit: Option<usize>,
    slack: Option<u64>,
    #[serde(default)]
    quick: bool,
    max_length: Option<u64>,
    #[serde(default)]
    steps: bool,
    #[serde(default)]
    explain: bool,
    heuristic: Option<String>,
    time: Option<f64>,
    pub seed: Option<u64>,
    /// A number, or text as the command takes it.
    distance: Option<Value>,
    #[serde(default)]
    pub hardest: bool,
    #[serde(default)]
    pub all_layouts: bool,
    /// The text of a file of starts. `entry` says which of them to take, counted from 0.
    batch: Option<String>,
    #[serde(default)]
    entry: usize,
}

impl Question {
    pub fn read(json: &[u8]) -> Result<Self> {
        let not_understood = |error: &serde_json::Error| Error::new(format!("the request is not understood: {error}"));
        let fields: Value = serde_json::from_slice(json).map_err(|error| not_understood(&error))?;
        serde_path_to_error::deserialize(fields).map_err(|error| match error.path().iter().next() {
            Some(field) => not_understood(error.inner()).with_origin(field),
            None => not_understood(error.inner()),
        })
    }

    pub fn notation(&self) -> Result<Notation> {
        self.notation.as_deref().map_or(Ok(Notation::default()), str::parse)
    }

    pub fn distances(&self) -> Result<Option<Distances>> {
        let read = |value: &Value| value.as_str().map_or_else(|| value.to_string().parse(), str::parse);
        self.distance.as_ref().map(read).transpose().map_err(|error: Error| error.with_origin("distance"))
    }

    /// The options for this request's solver. A request can lower the server's `limits`, but never raise them.
    pub fn options(&self, limits: Options) -> Result<Options> {
        let time = self.time.map(Duration::try_from_secs_f64).transpose();
        let time = time.map_err(|_| Error::new("write a number of seconds, such as 10 or 0.5").with_origin("time"))?;
        if self.limit > Some(Options::USUAL_LIMIT) {
            return Err(Error::new(format!(
                "a request can list at most {} solutions",
                thousands(Options::USUAL_LIMIT)
            ))
            .with_origin("limit"));
        }
        let (time, notation) = (time.into_iter().chain(limits.time).min(), self.notation()?);
        let mut options = Options {
            quick: self.quick,
            // A quick search goes on improving its solution only if the request itself gives a time.
            improve: self.time.is_some(),
            max_length: self.max_length,
            slack: self.slack,
            steps: self.steps,
            explain: self.explain,
            heuristic: self.heuristic.clone(),
            notation,
            time,
            ..limits
        };
        options.set_listing(self.all, self.count, self.limit);
        Ok(options)
    }

    /// The puzzle's text, without the byte-order mark that a spreadsheet's file begins with.
    fn text(&self) -> Option<&str> {
        Some(self.puzzle.as_str()?.trim_start_matches('\u{feff}'))
    }

    /// The keys of the puzzle's text, if that is TOML.
    pub fn keys(&self) -> Option<toml::Table> {
        self.text()?.parse().ok().filter(|keys: &toml::Table| !keys.is_empty())
    }

    /// The puzzle, and how many starts its batch has. No file is read.
    pub fn puzzle(&self, limits: &Limits<'_>) -> Result<(Puzzle, usize)> {
        let setup = Setup {
            metric: self.metric.as_deref().map(str::parse).transpose()?,
            moves: self.moves.clone(),
            adjust: self.adjust.clone(),
            start: self.start.clone(),
            scramble: self.scramble.clone(),
            goal: self.goal.clone(),
            words: self.words.as_deref().map(words::built_in_or_listed).transpose()?,
            exit: self.exit.clone(),
            tolerance: self.tolerance,
            notation: self.notation()?,
            batch: self.batch.is_some(),
        };
        let puzzle = self.text().map_or_else(|| Puzzle::from_keys(&self.puzzle), |text| setup.read(text))?;
        check_drawable(&puzzle)?;
        if [&self.start, &self.scramble, &self.batch].iter().filter(|given| given.is_some()).count() > 1 {
            return Err(Error::new("give only one of start, scramble and batch"));
        }
        let puzzle = setup.apply_within(puzzle, limits)?;
        let (puzzle, starts) = match &self.batch {
            Some(text) => self.entry_of(text, &puzzle).map_err(|error| error.with_origin("batch"))?,
            None => (puzzle, 0),
        };
        let puzzle = puzzle.start().map_or_else(|| puzzle.clone(), |start| puzzle.fitted(start).into_owned());
        if puzzle
            .rules
            .permutations()
            .is_some_and(|own| own.moves.len().max(own.listed.len()) * own.orientations.len() > MOST_ENTRIES)
        {
            return Err(Error::new(format!("moves times places is past the limit of {}", thousands(MOST_ENTRIES))));
        }
        check_drawable(&puzzle).map(|()| (puzzle, starts))
    }

    fn entry_of(&self, batch: &str, puzzle: &Puzzle) -> Result<(Puzzle, usize)> {
        let mut batch = puzzle.read_batch(batch, self.metric.is_some());
        let count = batch.len();
        let entry = batch.nth(self.entry).ok_or_else(|| Error::new("there is no such start"))?;
        if entry.slack.is_some() || entry.max_length.is_some() {
            batch
                .warnings
                .push("the file's Slack and MaxDepth are left out: a request has `slack` and `max_length`".into());
        }
        let (own, start) =
            entry.start.map_err(|error| Error::new(format!("line {}: {}", entry.line, error.message())))?;
        Ok((Puzzle { start: Some(start), warnings: batch.warnings, ..own.into_owned() }, count))
    }
}
