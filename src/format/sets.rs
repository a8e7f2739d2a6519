//! Fits a drawing to the sets of a permutation puzzle, and reads its twists.

use super::cells::{Role, piece, style};
use super::drawing::Drawing;
use crate::error::{Error, Result};
use crate::puzzle::{Cell, Position, Set, Style, Twist};
use crate::wording::{counted, listed, quoted};

/// The sizes of the sets in a puzzle's first position.
pub fn sizes(text: &str) -> Result<Vec<usize>> {
    let mut drawing = Drawing::loose(text)?;
    attach_twists(&mut drawing);
    Ok(drawing.rows.iter().map(|row| row.cells.len()).collect())
}

/// Reads `2`, `?` or `1%2`: what follows the `+` after a label.
pub fn read_twist(text: &str, orientations: u32) -> Result<Twist> {
    let (turn, modulus) = match text.split_once('%') {
        _ if text == "?" => return Ok(Twist::new(0, 1, orientations)),
        Some((turn, modulus)) => (turn, modulus.parse().unwrap_or(0)),
        None => (text, orientations),
    };
    if !orientations.is_multiple_of(modulus) {
        return Err(Error::new(format!("the twist {} is not taken modulo a divisor of {orientations}", quoted(text))));
    }
    match (turn.parse::<u32>(), orientations) {
        (Ok(turn), _) if turn < orientations => Ok(Twist::new(turn, modulus, orientations)),
        (_, 1) => Err(Error::new(format!("the twist {} is out of range, as this set has no twists", quoted(text)))),
        _ => Err(Error::new(format!(
            "the twist {} is out of range, which is from 0 to {}",
            quoted(text),
            orientations - 1
        ))),
    }
}

/// In a drawing with one character per piece, joins a `+` and the character after it to the piece before them.
fn attach_twists(drawing: &mut Drawing<'_>) {
    for row in drawing.rows.iter_mut().filter(|row| !drawing.spaced && row.text.contains('+')) {
        let (mut rest, mut cells) = (row.text, &row.cells[..]);
        let mut joined = Vec::new();
        while !cells.is_empty() {
            let (piece, later) = cells.split_at(if cells.get(1) == Some(&"+") { cells.len().min(3) } else { 1 });
            let (text, after) = rest.split_at(piece.iter().map(|cell| cell.len()).sum());
            joined.push(text);
            (rest, cells) = (after, later);
        }
        row.cells = joined;
    }
}

pub fn fit(sets: &[Set], mut drawing: Drawing<'_>, role: Role) -> Result<Position> {
    let sizes: Vec<usize> = sets.iter().map(|set| set.places).collect();
    attach_twists(&mut drawing);
    if !drawing.spaced && drawing.rows.len() == sizes.len() && sizes.iter().all(|&size| size == 1) {
        drawing.join_characters();
    }
    let found: Vec<usize> = drawing.rows.iter().map(|row| row.cells.len()).collect();
    let is_flat = found.len() == 1 || sets.len() == 1;
    if found != sizes && !(is_flat && found.iter().sum::<usize>() == sizes.iter().sum::<usize>()) {
        let worded = |sets: &[usize], noun: &str| match sets {
            [only] => counted(only, noun),
            _ => format!("sets of {} {noun}s", listed(sets)),
        };
        let message = format!("this has {}, but the puzzle has {}", worded(&found, "piece"), worded(&sizes, "place"));
        return Err(drawing.error(drawing.source.trim(), message));
    }
    let read = |(text, orientations): (&str, u32)| {
        let (label, twist) = text.split_once('+').filter(|(label, _)| !label.is_empty()).unzip();
        let cell = piece(&drawing, label.unwrap_or(text), role)?;
        let twist = read_twist(twist.unwrap_or(if cell == Cell::Any { "?" } else { "0" }), orientations);
        Ok((cell, twist.map_err(|error| error.at(drawing.source, text))?))
    };
    let pieces = drawing.cells().zip(Set::orientations_of_places(sets)).map(read).collect::<Result<_>>()?;
    let has_twists = sets.iter().any(|set| set.orientations > 1);
    Ok(Position { style: if has_twists { Style::Spaced } else { style(&drawing) }, ..Position::of_sets(sets, pieces) })
}
