//! Strips the extra numbers that courses and benchmark sets put around a board: an index, a size, a count of cases or a
//! known solution length. How many stand on each side are the board's *margins*.

use itertools::Itertools;

use super::drawing::{Drawing, Row, is_number, is_numeric};
use crate::error::{Result, span_of};

/// How many numbers stand before a board, and how many after it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Margins {
    pub before: usize,
    pub after: usize,
}

/// The margins that are tried: one number before the board, one after it, one on each side, and two on either side.
/// With more, a board of another size could be mistaken for one with margins.
pub const MARGINS: [Margins; 5] = [
    Margins { before: 1, after: 0 },
    Margins { before: 0, after: 1 },
    Margins { before: 1, after: 1 },
    Margins { before: 2, after: 0 },
    Margins { before: 0, after: 2 },
];

/// A flat list is read as a square only if the square's side is at least this.
pub const SMALLEST_SIDE: usize = 3;

pub fn square_side(cells: usize) -> Option<usize> {
    Some(cells.isqrt()).filter(|side| side * side == cells && *side >= SMALLEST_SIDE)
}

impl Margins {
    /// What is left of `line` without these numbers, if it has them. An index may be written `7:`, `7.` or `7)`.
    pub fn strip(self, line: &str) -> Option<&str> {
        let is_gap = |c: char| c.is_whitespace() || matches!(c, ',' | ';');
        let is_margin = |word: &str| is_number(word.trim_matches('"').trim_end_matches([':', '.', ')']));
        let mut rest = line.trim();
        for _ in 0..self.before {
            rest = rest.split_once(is_gap).filter(|(word, _)| is_margin(word))?.1.trim_start_matches(' ');
        }
        for _ in 0..self.after {
            rest = rest.rsplit_once(is_gap).filter(|(_, word)| is_margin(word))?.0.trim_end_matches(' ');
        }
        Some(rest)
    }
}

/// The message for a list that is a valid board with more than one choice of margins.
pub const IN_DOUBT: &str =
    "this is a board with a number before it, or another with a number after it: write the board alone";

/// Removes the extra numbers from a drawing, so that only the board is left. `goal` holds the cells of the goal, if the
/// user drew one.
pub fn strip(drawing: &mut Drawing<'_>, goal: Option<&[&str]>) -> Result<()> {
    if !drawing.is_numeric() {
        return Ok(());
    }
    join_column(drawing);
    if drawing.rows.len() > 1 {
        strip_lines(drawing);
        return Ok(());
    }
    let cells = &drawing.rows[0].cells;
    let is_board = |cells: &[&str]| match goal {
        Some(goal) if goal.contains(&"?") => cells.len() == goal.len() && counts_from_blank(cells),
        Some(goal) => cells.len() == goal.len() && values(cells) == values(goal),
        None => square_side(cells.len()).is_some() && counts_from_blank(cells),
    };
    if !drawing.spaced || is_board(cells) {
        return Ok(());
    }
    // A list that already counts up from the blank may be a whole board of another shape, so it is left alone. The
    // exception is a list that fits no other shape, whose first numbers may then be an index.
    let is_whole = goal.is_none() && counts_from_blank(cells);
    let may_have = |margins: &Margins| !is_whole || (margins.after == 0 && other_width(cells.len()).is_none());
    let inside = |margins: Margins| cells.get(margins.before..cells.len().checked_sub(margins.after)?);
    let boards = MARGINS.into_iter().filter(may_have).filter(|&margins| inside(margins).is_some_and(is_board));
    match settle(boards.collect()) {
        Ok(None) => {}
        Ok(Some(margins)) => drawing.rows[0].cells = inside(margins).unwrap_or_default().to_vec(),
        Err(InDoubt) => return Err(drawing.error(drawing.rows[0].text, IN_DOUBT.into())),
    }
    Ok(())
}

pub struct InDoubt;

/// Chooses among the margins that leave a valid board. One number on each side is far more usual than two on one side,
/// so it wins. Any other tie is ambiguous.
pub fn settle(fitting: Vec<Margins>) -> Result<Option<Margins>, InDoubt> {
    let on_each_side = fitting.iter().copied().find(|margins| margins.before == margins.after);
    on_each_side.map_or_else(|| fitting.into_iter().at_most_one().map_err(|_| InDoubt), |margins| Ok(Some(margins)))
}

/// The width of the most nearly square board that has this many cells, and more than one row and column.
pub fn other_width(cells: usize) -> Option<usize> {
    (2..=cells.isqrt()).rev().find(|&height| cells.is_multiple_of(height)).map(|height| cells / height)
}

/// The cells in ascending order, with a blank as 0.
fn values(cells: &[&str]) -> Vec<usize> {
    cells.iter().map(|cell| cell.parse().unwrap_or(0)).sorted_unstable().collect()
}

fn counts_from_blank(cells: &[&str]) -> bool {
    !cells.contains(&"#") && values(cells).into_iter().eq(0..cells.len())
}

/// Treats one number per line as a flat list. A board that really has one column must join its rows with `/`.
fn join_column(drawing: &mut Drawing<'_>) {
    let Drawing { source, rows, .. } = drawing;
    let is_one_number = |row: &Row<'_>| is_numeric(row.text);
    // The rows of a board written as digits without spaces are several characters long. So many lines of one character
    // mean that each line is a single number.
    let is_column = rows.len() > SMALLEST_SIDE
        && rows.iter().all(is_one_number)
        && rows.iter().filter(|row| row.text.chars().count() == 1).count() > SMALLEST_SIDE;
    let spans = rows
        .first()
        .zip(rows.last())
        .and_then(|(first, last)| span_of(source, first.text).zip(span_of(source, last.text)));
    let Some(text) =
        spans.map(|(first, last)| &source[first.start..last.end]).filter(|text| is_column && !text.contains('/'))
    else {
        return;
    };
    *rows = vec![Row { text, cells: rows.iter().map(|row| row.text).collect(), indent: 0 }];
    drawing.spaced = true;
}

/// Drops the lines above and below a square board that hold just one number.
fn strip_lines(drawing: &mut Drawing<'_>) {
    let rows = &drawing.rows;
    let is_lone = |row: &&Row<'_>| row.cells.len() == 1 && is_number(row.cells[0]);
    let (before, after) = (rows.iter().take_while(is_lone).count(), rows.iter().rev().take_while(is_lone).count());
    if before == rows.len() || before > 2 || after > 1 {
        return;
    }
    let board = &rows[before..rows.len() - after];
    let is_square = match board {
        [list] => square_side(list.cells.len()).is_some() && counts_from_blank(&list.cells),
        _ => board.iter().all(|row| row.cells.len() == board.len()),
    };
    if is_square {
        drawing.rows.truncate(rows.len() - after);
        drawing.rows.drain(..before);
    }
}
