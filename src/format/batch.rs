//! Reads a batch of starts, which is either a list of positions or a file of scrambles.

use std::borrow::Cow;

use itertools::Itertools;

use super::drawing::{spreadsheet_error, spreadsheet_fault};
use super::numbers::{IN_DOUBT, InDoubt, MARGINS, Margins, settle};
use super::rows::{Cutter, Record};
use super::twisty::scrambles;
use crate::error::{Error, Result};
use crate::puzzle::{Position, Puzzle};

pub struct Batch<'a> {
    pub count: usize,
    /// One sentence for each thing in the file that is not honoured, or that looks wrong.
    pub warnings: Vec<String>,
    pub entries: Box<dyn Iterator<Item = Entry<'a>> + 'a>,
}

pub struct Entry<'a> {
    pub line: usize,
    pub name: Option<&'a str>,
    /// The start, with the puzzle to solve it in. A scramble may have a goal or a metric of its own.
    pub start: Result<(Cow<'a, Puzzle>, Position)>,
}

impl Puzzle {
    pub(crate) fn is_scrambles(&self, text: &str) -> bool {
        self.rules.permutations().is_some() && scrambles::is_scrambles(text)
    }

    /// Reads all the starts in `text`. A file of scrambles may choose its own metric, unless the metric `is_fixed`.
    pub(crate) fn batch<'a>(&'a self, text: &'a str, is_fixed: bool) -> Batch<'a> {
        if let Some(permutations) = self.rules.permutations().filter(|_| self.is_scrambles(text)) {
            return scrambles::read(self, &permutations.sets, text, is_fixed);
        }
        self.batch_of_lines(text)
    }

    pub(crate) fn batch_of_lines<'a>(&'a self, text: &'a str) -> Batch<'a> {
        Lines::default().read(self, text, true).0
    }
}

/// How many of the first starts vote on which numbers around each board are extra, such as an index.
const VOTERS: usize = 32;

/// Reads a batch of positions as it arrives, in stretches of whole lines. It does not read files of scrambles.
#[derive(Default)]
pub struct Lines {
    cutter: Cutter,
    /// How many extra numbers stand before and after each board, once that is known. A single line may be ambiguous, as
    /// when its index equals its last tile, so all lines are read in the same way.
    margins: Option<Margins>,
}

impl Lines {
    /// Returns the starts in `text`, and the unfinished end of `text`, which the caller must put before the next
    /// stretch. If the stretch `is_last`, nothing is left unfinished.
    pub fn read<'a>(&mut self, puzzle: &'a Puzzle, text: &'a str, is_last: bool) -> (Batch<'a>, &'a str) {
        let (records, rest) = self.cutter.cut(puzzle, text, is_last);
        let voted = self.margins.map_or_else(|| vote(puzzle, &records), |margins| Ok(Some(margins)));
        let is_in_doubt = voted.is_err();
        self.margins = voted.ok().flatten();
        let margins = self.margins;
        let entry = move |Record { line, text }| {
            let start = read_start(puzzle, &text, margins).map_err(|error| {
                if is_in_doubt && fitting(puzzle, &text).len() > 1 { Error::new(IN_DOUBT) } else { error }
            });
            Entry { line, name: None, start: start.map(|start| (Cow::Borrowed(puzzle), start)) }
        };
        let starts = self.cutter.starts;
        let miscount =
            self.cutter.stated_count.filter(|&(_, count)| is_last && count != starts).map(|(line, count)| {
                format!("line {line} was taken for the count of starts, but it says {count} and the file has {starts}")
            });
        let (count, entries) = (records.len(), Box::new(records.into_iter().map(entry)));
        (Batch { count, warnings: miscount.into_iter().collect(), entries }, rest)
    }
}

fn read_start(puzzle: &Puzzle, text: &str, margins: Option<Margins>) -> Result<Position> {
    let start = match margins.filter(|&margins| margins != Margins::default()).and_then(|margins| margins.strip(text)) {
        Some(board) => puzzle.position(board).or_else(|error| puzzle.position(text).map_err(|_| error)),
        None => puzzle.position(text),
    };
    start.map_err(|error| spreadsheet_error(text).map_or(error, spreadsheet_fault))
}

/// The margins with which `text` is a valid start. If it is valid as it stands, no others are tried.
fn fitting(puzzle: &Puzzle, text: &str) -> Vec<Margins> {
    if puzzle.position(text).is_ok() {
        return vec![Margins::default()];
    }
    let fits = |margins: &Margins| margins.strip(text).is_some_and(|board| puzzle.position(board).is_ok());
    MARGINS.into_iter().filter(fits).collect()
}

/// The margins that make the greatest number of the first records valid starts.
fn vote(puzzle: &Puzzle, records: &[Record<'_>]) -> Result<Option<Margins>, InDoubt> {
    // No margins are looked for in a permutation puzzle, where any number could be a label, or if the first record is a
    // valid start as it stands.
    if puzzle.rules.board().is_none() || records.first().is_some_and(|first| puzzle.position(&first.text).is_ok()) {
        return Ok(Some(Margins::default()));
    }
    let votes: Vec<Margins> = records.iter().take(VOTERS).flat_map(|record| fitting(puzzle, &record.text)).collect();
    let tally = |margins: &Margins| votes.iter().filter(|&vote| vote == margins).count();
    let candidates = std::iter::once(Margins::default()).chain(MARGINS).filter(|margins| tally(margins) > 0);
    settle(candidates.max_set_by_key(tally))
}
