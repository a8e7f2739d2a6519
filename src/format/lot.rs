//! A parking puzzle's board, as its community writes it: a square in one word, with `o` empty and `x` a wall.

use super::drawing::{Drawing, is_number};
use super::position::{Role, tiles};
use crate::error::Result;
use crate::puzzle::Position;
use crate::wording::counted;

/// Reads that form, or any drawing.
pub fn read(text: &str) -> Result<Position> {
    // A line of Fogleman's database has a number on each side of the board.
    let mut words = text
        .split(|c: char| c.is_whitespace() || matches!(c, ',' | ';' | '"'))
        .filter(|word| !word.is_empty() && !is_number(word));
    let word = words.next().filter(|word| word.len() > 1 && words.next().is_none());
    let mut drawing = Drawing::loose(word.unwrap_or(text))?;
    drawing.source = text;
    let (mut width, mut cells) = drawing.rectangle()?;
    if drawing.rows.len() == 1 {
        width = cells.len().isqrt();
        if width * width != cells.len() {
            let found = counted(cells.len(), "cell");
            return Err(
                drawing.error(text.trim(), format!("this has {found}, which is no square: a board of 6×6 has 36"))
            );
        }
    }
    for cell in &mut cells {
        *cell = match *cell {
            "o" => ".",
            "x" => "#",
            other => other,
        };
    }
    tiles(&drawing, width, &cells, Role::Start, false)
}
