//! Reads Rush Hour boards, or parking *lots*. Their usual form is a square board written as one word, with `o` for an
//! empty cell and `x` for a wall.

use super::cells::{Role, check_room, tiles};
use super::drawing::{Drawing, has_word, is_number};
use super::lines;
use crate::error::Result;
use crate::puzzle::exit::{cars_across, exit_row};
use crate::puzzle::{Blocks, Board, Cell, Goal, Kind, Metric, Position, Puzzle, Rules, Shape};
use crate::wording::counted;

/// Reads a board written as one word, or as any drawing. `exit` is the label of the block that must get out, if the
/// user gave one.
pub fn read(text: &str, lengthwise: bool, exit: Option<&str>) -> Result<Position> {
    let mut drawing = Drawing::loose(only_word(text).unwrap_or(text))?;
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
    let places = |label: &str| (0..cells.len()).filter(|&cell| cells[cell] == label).collect::<Vec<_>>();
    let (os, xs) = (places("o"), places("x"));
    let could_be_block = |places: &[usize]| {
        !places.is_empty()
            && if lengthwise { Shape::of(places, width).bar_axis().is_some() } else { is_solid(places, width) }
    };
    let o_is_block = cells.contains(&".") && could_be_block(&os);
    // Boards that draw walls as `x` name their cars by capitals.
    let has_capitals = cells.iter().any(|cell| cell.contains(char::is_uppercase));
    let x_is_block = exit == Some("x") || (lengthwise && !has_capitals && could_be_block(&xs));
    for cell in &mut cells {
        *cell = match *cell {
            "o" if !o_is_block => ".",
            "x" if !x_is_block => "#",
            other => other,
        };
    }
    let start = tiles(&drawing, width, &cells, Role::Start, false)?;
    let row = exit_row(&start);
    if exit.is_none()
        && !x_is_block
        && could_be_block(&xs)
        && xs.iter().all(|cell| cell / width == row)
        && cars_across(&start).iter().all(|car| car.1 != row)
    {
        let message = "the `x` in the exit row could be the red car or walls: write the car as `X`, or walls as `#`";
        return Err(drawing.error(text.trim(), message.into()));
    }
    Ok(start)
}

/// The board in a line of Fogleman's database, which has a number on each side of it.
fn only_word(text: &str) -> Option<&str> {
    let mut words = text
        .split(|c: char| c.is_whitespace() || matches!(c, ',' | ';' | '"'))
        .filter(|word| !word.is_empty() && !is_number(word));
    // In a drawing of several lines, a row of digits is a row of cars.
    words.next().filter(|word| word.len() > 1 && words.next().is_none() && lines(text.trim()).count() == 1)
}

/// Whether these cells, in reading order, fill a rectangle.
fn is_solid(cells: &[usize], width: usize) -> bool {
    let (first, last) = (cells[0], cells[cells.len() - 1]);
    let columns = first % width..=last % width;
    cells.iter().all(|cell| columns.contains(&(cell % width)))
        && cells.len() == columns.count() * (last / width - first / width + 1)
}

/// Reads a text that holds nothing but a board, as Rush Hour. Every piece must be a car.
pub(crate) fn read_puzzle(text: &str, exit: Option<&str>) -> Result<Puzzle> {
    let is_title = |line: &&str| line.trim().is_empty() || (line.starts_with("# ") && has_word(line));
    let board_begins = lines(text).find(|line| !is_title(line)).and_then(|line| crate::error::span_of(text, line));
    let drawn = &text[board_begins.map_or(0, |line| line.start)..];
    let read = || {
        let start = read(drawn, true, exit)?;
        check_room(&start)?;
        let blocks = Blocks { lengthwise: true, follows_start: true, ..Blocks::default() };
        let board = Board { kind: Kind::Blocks(blocks), ..Board::under(&start) };
        let puzzle = Puzzle::new(Rules::Sliding(board), None, Goal::RedCar).with_metric(Metric::Slide)?;
        puzzle.admit_alone(&start)?;
        Ok(Puzzle { name: Some("Rush Hour".into()), start: Some(start), ..puzzle })
    };
    read().map_err(|error: crate::Error| error.quoted_in(text, 0..text.len(), drawn).within(text))
}

/// Like [`read_puzzle`], but only if the text is certainly a Rush Hour board: its cars are named by letters, and at
/// least one is horizontal.
pub(crate) fn recognise(text: &str) -> Option<Puzzle> {
    let is_lettered = |cell: &Cell| cell.label().is_none_or(|label| label.chars().all(char::is_alphabetic));
    read_puzzle(text, None).ok().filter(|puzzle| {
        puzzle.start().is_some_and(|start| {
            start.rows.len() > 2 && start.cells.iter().all(is_lettered) && !cars_across(start).is_empty()
        })
    })
}
