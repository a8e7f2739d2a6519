//! The files of other solvers: twsearch's and ksolve+'s definitions and scrambles, and cubing.js's KPuzzle.
//!
//! All these formats identify pieces by numbers. `blocks` parses the syntax that `definition` and `scrambles` share.

mod blocks;
mod definition;
mod dialect;
mod kpuzzle;
mod order;
pub(super) mod scrambles;

pub(crate) use definition::is_definition;
pub(crate) use kpuzzle::is_object;
pub(super) use kpuzzle::pattern;

use crate::error::{Error, Result};
use crate::puzzle::{Cell, Label, MAX_PLACES, MAX_TWISTS, Position, Puzzle, Set};
use crate::wording::{quoted, suggestion, thousands};

/// Checks a set, and adds it to the others.
fn declare(sets: &mut Vec<Set>, name: &str, places: u64, orientations: u64) -> Result<()> {
    const MAX_SETS: usize = 2000;
    let fault = if sets.iter().any(|set| set.name.as_deref() == Some(name)) {
        "is declared twice".into()
    } else if places == 0 {
        "has no places".into()
    } else if places > (MAX_PLACES - sets.iter().map(|set| set.places).sum::<usize>()) as u64 {
        format!("is past the limit of {} places", thousands(MAX_PLACES))
    } else if orientations > MAX_TWISTS.into() {
        format!("is past the limit of {MAX_TWISTS} twists")
    } else if sets.len() == MAX_SETS {
        format!("is past the limit of {} sets", thousands(MAX_SETS))
    } else {
        sets.push(Set { name: Some(name.into()), places: places as usize, orientations: orientations.max(1) as u32 });
        return Ok(());
    };
    Err(Error::new(format!("the set {} {fault}", quoted(name))))
}

fn find_set(sets: &[Set], name: &str) -> Result<usize> {
    let names = || sets.iter().filter_map(|set| set.name.as_deref());
    let found = names().position(|own| own == name).or_else(|| names().position(|own| own.eq_ignore_ascii_case(name)));
    found.ok_or_else(|| match names().next() {
        Some(_) => Error::new(format!("there is no set {}{}", quoted(name), suggestion(name, names()))),
        None => Error::new(format!("there is no set {}, as this puzzle's sets have no names", quoted(name))),
    })
}

/// How the piece numbers in a scramble or a pattern map to the puzzle's labels.
struct Numbering<'a> {
    /// If the labels are not all numbers, a piece's number is its place in this position.
    by_place: Option<&'a Position>,
    /// Otherwise this is the label of the first piece: 0 if the puzzle has that label, and else 1.
    first: u64,
}

impl<'a> Numbering<'a> {
    fn of(puzzle: &'a Puzzle) -> Self {
        let pieces = puzzle.scramble_origin().or(puzzle.start());
        let labels = || pieces.into_iter().flat_map(Position::labels);
        let has_zero = labels().any(|label| &**label == "0");
        Self {
            by_place: pieces.filter(|_| labels().any(|label| label.parse::<u32>().is_err())),
            first: u64::from(pieces.is_some() && !has_zero),
        }
    }

    /// The piece of `set` with this `number`, counted from 0.
    fn piece(&self, set: usize, number: u64) -> Cell {
        let by_place =
            self.by_place.and_then(|pieces| Some(pieces.cells[pieces.row(set).nth(number as usize)?].clone()));
        by_place.unwrap_or_else(|| numbered(number + self.first))
    }
}

fn numbered(number: u64) -> Cell {
    Cell::Piece(Label::from(number.to_string()))
}
