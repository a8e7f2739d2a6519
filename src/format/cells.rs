//! What each cell of a drawing stands for: a piece, an empty cell, a wall, or anything.

use super::drawing::{Drawing, is_blank, is_number};
use crate::error::{Error, Result};
use crate::puzzle::{Cell, Position, Style};
use crate::wording::quoted;

/// What a drawing is of. Only a goal may leave cells open with `?`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Start,
    Goal,
}

/// Makes a position from the `cells` of a drawing, in rows of `width`.
pub(super) fn tiles(
    drawing: &Drawing<'_>,
    width: usize,
    cells: &[&str],
    role: Role,
    may_be_numbered: bool,
) -> Result<Position> {
    // Each of these is the blank if the board has no other. Beside another blank or a `?`, it is the label of a tile.
    let is_doubtful = |cell: &&str| matches!(*cell, "X" | "-" | "-1");
    let is_sure_blank = |cell: &&str| is_blank(cell) && !is_doubtful(cell);
    let marked = cells.iter().any(is_doubtful) && (cells.iter().any(is_sure_blank) || cells.contains(&"?"));
    let has_number = cells.iter().any(|cell| is_number(cell));
    let numbered = may_be_numbered && drawing.is_numeric() && has_number && !marked;
    if role == Role::Start {
        check_one_blank_sign(drawing, cells, numbered)?;
    }
    let read = |&cell: &&str| match cell {
        "#" => Ok(Cell::Wall),
        "" | "." | "*" => Ok(Cell::Empty),
        "?" => piece(drawing, cell, role),
        _ if numbered && is_blank(cell) => Ok(Cell::Empty),
        _ if numbered => Ok(Cell::Piece(cell.trim_start_matches('0').into())),
        _ => piece(drawing, cell, role),
    };
    let style = if numbered { Style::Numbered } else { style(drawing) };
    Ok(Position {
        cells: cells.iter().map(read).collect::<Result<_>>()?,
        rows: vec![width; cells.len() / width].into(),
        style,
        twists: Vec::new(),
    })
}

/// Refuses a start that draws its empty cells in two ways, since one of them is then most likely meant as a piece.
fn check_one_blank_sign(drawing: &Drawing<'_>, cells: &[&str], numbered: bool) -> Result<()> {
    // Among letters, `_` and `-` are labels. But if the board also has `*`, they may be meant as the empty cells, and
    // `*` as a piece.
    let has_star = !numbered && cells.contains(&"*");
    let is_sign = |cell: &&str| match *cell {
        "" => false,
        _ if numbered => is_blank(cell),
        _ => has_star && matches!(*cell, "*" | "." | "_" | "-"),
    };
    let mut signs = cells.iter().copied().filter(is_sign);
    let Some(first) = signs.next() else { return Ok(()) };
    let Some(other) = signs.find(|&sign| sign != first && !(is_number(sign) && is_number(first))) else {
        return Ok(());
    };
    let message = format!(
        "{} and {} could each be an empty cell: draw all the empty cells as `.`, and give a piece a letter as its label",
        quoted(first),
        quoted(other)
    );
    Err(drawing.error(other, message))
}

pub(super) fn style(drawing: &Drawing<'_>) -> Style {
    if drawing.spaced { Style::Spaced } else { Style::Compact }
}

pub(super) fn piece(drawing: &Drawing<'_>, label: &str, role: Role) -> Result<Cell> {
    let fault = match label {
        "?" if role == Role::Goal => return Ok(Cell::Any),
        "?" => "`?` stands for anything, which only a goal may ask for".into(),
        "" => "a piece is missing between two separators".into(),
        _ if label.contains([':', '@', '+']) => {
            format!("{} cannot be a label: labels hold no `:`, `@` or `+`", quoted(label))
        }
        _ if label.contains(|c: char| c.is_control() || c == '\u{fffd}') => {
            format!("{} is not readable text: save the file as UTF-8", quoted(label))
        }
        _ => return Ok(Cell::Piece(label.into())),
    };
    Err(drawing.error(label, fault))
}

/// Refuses a board with no empty cell. Most likely the user drew one with a character that was read as a piece.
pub(super) fn check_room(start: &Position) -> Result<()> {
    start.empty_cells().next().map(drop).ok_or_else(|| {
        Error::new("this board has no empty cell, so nothing can move: draw one as `.`, or among numbers as `0`")
    })
}
