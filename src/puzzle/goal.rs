//! What counts as solved.

use std::borrow::Cow;

use hashbrown::HashMap;
use unicode_segmentation::UnicodeSegmentation;

use super::pieces::{lacking, mismatch};
use super::words::fold;
use super::{Cell, Label, Position, Rules, Words};
use crate::error::{Error, Result};

#[derive(Clone, Debug)]
pub enum Goal {
    /// Any one of these, which may have `Cell::Any`. None, for a file that leaves the goal to its user.
    Positions(Vec<Position>),
    /// The pieces spell a word in reading order, and any empty cells come last.
    Words(Words),
}

/// The goal as it stands for one start: patterns, to be met by positions made [`comparable`](Self::comparable).
pub struct Targets<'a> {
    pub patterns: Cow<'a, [Position]>,
    ignores_case: bool,
}

impl Goal {
    pub fn targets(&self, start: &Position) -> Targets<'_> {
        match self {
            Self::Positions(patterns) => Targets { patterns: Cow::Borrowed(patterns), ignores_case: false },
            Self::Words(words) => Targets { patterns: Cow::Owned(anagrams(words, &folded(start))), ignores_case: true },
        }
    }

    /// The goal, if it is a single position with no `?`.
    pub fn complete(&self) -> Option<&Position> {
        match self {
            Self::Positions(patterns) if patterns.len() == 1 => patterns.first().filter(|goal| goal.is_complete()),
            _ => None,
        }
    }

    pub(super) fn admit(&self, start: &Position, rules: &Rules) -> Result<()> {
        let patterns = match self {
            Self::Positions(patterns) if patterns.is_empty() => return Err(Error::new("the puzzle has no goal")),
            Self::Positions(patterns) => patterns,
            Self::Words(_) => {
                let Some(label) = start.labels().find(|label| label.graphemes(true).count() != 1) else {
                    return Ok(());
                };
                return Err(Error::new(format!("a word list needs pieces of one letter each, and {label} has more")));
            }
        };
        for goal in patterns {
            let Some(lacked) = lacking(start, goal, rules) else { continue };
            return Err(Error::new(match goal.is_complete().then(|| mismatch(start, goal, rules)).flatten() {
                Some(faults) => format!("the start does not have the goal's pieces: {faults}"),
                None => format!("the goal names {lacked}"),
            }));
        }
        Ok(())
    }
}

impl Targets<'_> {
    /// `position` with its labels spelled as the patterns spell them.
    pub fn comparable<'p>(&self, position: &'p Position) -> Cow<'p, Position> {
        if self.ignores_case { Cow::Owned(folded(position)) } else { Cow::Borrowed(position) }
    }

    pub fn are_met_by(&self, position: &Position) -> bool {
        let position = self.comparable(position);
        let meets = |goal: &Position| {
            goal.cells.iter().zip(&position.cells).all(|(wanted, cell)| *wanted == Cell::Any || wanted == cell)
        };
        self.patterns.iter().any(meets)
    }
}

fn folded(position: &Position) -> Position {
    let fold_cell = |cell: &Cell| cell.label().map_or_else(|| cell.clone(), |label| Cell::Piece(fold(label).into()));
    Position { cells: position.cells.iter().map(fold_cell).collect(), ..position.clone() }
}

/// The words that have exactly the letters of `start`, each laid out as a position.
fn anagrams(words: &Words, start: &Position) -> Vec<Position> {
    let mut letters: Vec<&str> = start.labels().map(|label| &**label).collect();
    letters.sort_unstable();
    // Sums of bytes that differ rule out nearly every word without sorting its letters.
    let weight = |text: &str| text.bytes().map(|byte| u64::from(byte).pow(3)).sum::<u64>();
    let all = letters.concat();
    let wanted = weight(&all);
    let labels: HashMap<&str, &Label> = start.labels().map(|label| (&**label, label)).collect();
    let lay_out = |word: &str| {
        let mut sorted: Vec<&str> = word.graphemes(true).collect();
        sorted.sort_unstable();
        let mut pieces = word.graphemes(true).map(|letter| Cell::Piece(labels[letter].clone()));
        let cell = |cell: &Cell| if *cell == Cell::Wall { Cell::Wall } else { pieces.next().unwrap_or(Cell::Empty) };
        (sorted == letters).then(|| Position { cells: start.cells.iter().map(cell).collect(), ..start.clone() })
    };
    words.of_length(all.len()).filter(|word| weight(word) == wanted).filter_map(lay_out).collect()
}
