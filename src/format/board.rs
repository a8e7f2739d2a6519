//! Reads numbered boards. Such a drawing is a whole puzzle, because it has a standard goal.

use super::cells::{Role, check_room, tiles};
use super::drawing::{Drawing, Extras, has_word, is_blank, is_number, is_numeric, spreadsheet_error};
use super::{lines, numbers, without_comment};
use crate::error::{Error, Hint, Result};
use crate::puzzle::{Board, Cell, Direction, Goal, Position, Puzzle, Rules, Style, mismatch};
use crate::wording::{quoted, suggestion};

/// The standard goals of a numbered board. The first is assumed if none is given.
pub(crate) const GOAL_NAMES: [&str; 3] = ["blank-last", "blank-first", "snail"];

/// Reads a board that is a file's whole text, where `#` starts a comment unless it makes sense only as a wall.
pub(crate) fn read_file(text: &str, goal: Option<&str>) -> Result<Puzzle> {
    if goal.is_some_and(|goal| goal.contains('#')) {
        return read(text, goal, false);
    }
    let tiles = |puzzle: &Puzzle| {
        puzzle.start().filter(|start| start.style == Style::Numbered).map(|start| start.labels().count())
    };
    match (read(text, goal, true), text.contains('#').then(|| read(text, goal, false))) {
        // If reading `#` as a wall gives more numbered tiles, then it was not a comment.
        (Ok(shorter), Some(Ok(walled))) if tiles(&walled) > tiles(&shorter) => Ok(walled),
        (Err(_), Some(Ok(walled))) => Ok(walled),
        (commented, _) => commented,
    }
}

/// Reads a board. If the user also gives a drawn `goal`, the board may take its shape from that, and its tiles may have
/// any labels.
pub(crate) fn read(text: &str, goal: Option<&str>, comments: bool) -> Result<Puzzle> {
    let drawn_goal = goal.filter(|goal| !GOAL_NAMES.iter().any(|name| goal.trim().eq_ignore_ascii_case(name)));
    // If the goal has labels other than numbers, a first row of letters is part of the board and not a title.
    let title = drawn_goal.is_none_or(|goal| Drawing::loose(goal).is_ok_and(|goal| goal.is_numeric()));
    let extras = Extras { comments, title };
    let read = || {
        let mut drawing = Drawing::among(text, extras)?;
        let goal_drawing = drawn_goal.and_then(|goal| Drawing::loose(goal).ok());
        let goal_cells = goal_drawing.as_ref().map(|goal| goal.cells().collect::<Vec<_>>());
        numbers::strip(&mut drawing, goal_cells.as_deref())?;
        if let Some(stranger) =
            drawing.cells().find(|cell| drawn_goal.is_none() && !is_numeric(cell) && size(&[cell]).is_none())
        {
            let message = format!("{} is not a number; a board with other labels needs a goal", quoted(stranger));
            return Err(drawing.error(stranger, message));
        }
        let (list, is_one_row) = (drawing.rows[drawing.rows.len() - 1].text, drawing.rows.len() == 1);
        let start =
            unsized_board(drawing, Role::Start, drawn_goal, Pieces { repeats_mean_row: false, may_be_numbered: true })?;
        let board = Board::under(&start);
        let in_order = default_goal(&board);
        if drawn_goal.is_none() {
            check_numbers(&start, &in_order, &board)
                .map_err(|error| error.at(text, repeated_number(text, extras).unwrap_or_default()))?;
        }
        check_room(&start).map_err(|error| error.at(text, list))?;
        if is_one_row && !is_marked_as_row(text) && !drawn_goal.is_some_and(is_marked_as_row) {
            check_shape_is_known(&start).map_err(|error| error.at(text, list))?;
        }
        let puzzle = Puzzle::new(Rules::Sliding(board), Some(start), Goal::Positions(vec![in_order]));
        Ok(Puzzle { is_goal_assumed: true, ..puzzle })
    };
    let hinted = |error: Error| match Drawing::among(text, extras).is_ok_and(|drawing| has_several_boards(&drawing)) {
        true => error
            .reworded(|fault| format!("{fault}; for many boards, name the puzzle `tiles:WxH` and give them as a batch"))
            .hinting([Hint::new("batch")]),
        false => error,
    };
    read().map_err(|error| hinted(error).within(text))
}

/// Whether the blank and the tiles 1, 2 and 3 all occur more than once, which suggests a file of several boards.
fn has_several_boards(drawing: &Drawing<'_>) -> bool {
    let is_repeated = |is_it: &dyn Fn(&str) -> bool| drawing.cells().filter(|cell| is_it(cell)).nth(1).is_some();
    drawing.rows.len() > 1
        && is_repeated(&is_blank)
        && ["1", "2", "3"].into_iter().all(|tile| is_repeated(&|cell| cell == tile))
}

/// Whether the text is mostly numbers. If it cannot be read, it then gets the error of a numbered board rather than
/// that of an unknown format.
pub(crate) fn looks_numbered(text: &str) -> bool {
    let uncommented = || lines(text).map(without_comment).skip_while(|line| has_word(line) || line.trim().is_empty());
    let count = |is_wanted: fn(&char) -> bool| uncommented().flat_map(str::chars).filter(is_wanted).count();
    count(char::is_ascii_digit) > count(|c| c.is_alphabetic())
        || lines(text).any(|line| spreadsheet_error(line).is_some())
}

/// Whether a flat list ends with `/`, which says that it is a single row.
pub(super) fn is_marked_as_row(text: &str) -> bool {
    text.trim_end().ends_with('/')
}

/// Refuses a flat list that was read as one row, if it could equally be a board of several rows.
fn check_shape_is_known(start: &Position) -> Result<()> {
    let cells = start.cells.len();
    let Some(width) = numbers::other_width(cells).filter(|_| start.rows.len() == 1) else { return Ok(()) };
    Err(Error::new(format!(
        "a list of {cells} cells does not tell the board's shape: join its rows by `/`, as in {}, or end it with `/` if \
         it is one row",
        quoted(&Position { rows: vec![width; cells / width].into(), ..start.clone() }.to_string())
    )))
}

fn check_numbers(start: &Position, in_order: &Position, board: &Board) -> Result<()> {
    let Some(faults) = mismatch(start, in_order, &Rules::Sliding(board.clone())) else { return Ok(()) };
    let (width, height, last) = (board.width, board.height(), in_order.labels().count());
    let hint = if height == 1 { "; rows are joined by `/`" } else { "" };
    Err(Error::new(format!("{faults}: a board of {width}×{height} holds 1 to {last} and a blank, once each{hint}")))
}

/// The likeliest mistake in a mistyped board: the second of two equal numbers, or else the largest number.
fn repeated_number(text: &str, extras: Extras) -> Option<&str> {
    let mut drawing = Drawing::among(text, extras).ok()?;
    numbers::strip(&mut drawing, None).ok()?;
    take_size(&mut drawing);
    without_blanks_place(&mut drawing).ok()?;
    let mut seen = hashbrown::HashSet::new();
    let numbers = drawing.cells().filter(|cell| is_number(cell));
    numbers.clone().find(|&cell| !seen.insert(cell)).or_else(|| numbers.max_by_key(|cell| (cell.len(), *cell)))
}

/// What is known of a board's pieces before it is read.
#[derive(Clone, Copy)]
pub(super) struct Pieces {
    /// Whether a flat list in which a number repeats is read as one row rather than as a square.
    pub repeats_mean_row: bool,
    /// Whether `0` and the other signs for the blank are read as such, when all other cells are numbers.
    pub may_be_numbered: bool,
}

/// Reads the first position of a tiles puzzle, which gives the board its size.
pub(super) fn unsized_board(
    mut drawing: Drawing<'_>,
    role: Role,
    goal: Option<&str>,
    Pieces { repeats_mean_row, may_be_numbered }: Pieces,
) -> Result<Position> {
    let numeric = drawing.rows.iter().skip(1).flat_map(|row| &row.cells).all(|cell| is_numeric(cell));
    let stated = if numeric { take_size(&mut drawing) } else { None };
    let goal_size =
        goal.and_then(|goal| Drawing::loose(goal).ok()?.rectangle().ok()).map(|(width, cells)| (width, cells.len()));
    let lent =
        goal_size.filter(|&(width, cells)| width < cells && cells == drawing.cells().count()).map(|(width, _)| width);
    if stated.or(lent).is_none() {
        without_blanks_place(&mut drawing)?;
    }
    let is_short = |row: &super::drawing::Row<'_>| row.cells.len() == 1;
    if !drawing.spaced
        && drawing.is_numeric()
        && drawing.rows.len() > 10
        && drawing.rows.iter().filter(|row| is_short(row)).count() == 10
    {
        drawing.join_characters();
    }
    let (mut width, cells) = drawing.rectangle()?;
    if drawing.rows.len() == 1 && !is_marked_as_row(drawing.source) {
        let is_row = repeats_mean_row && cells.iter().collect::<hashbrown::HashSet<_>>().len() < cells.len();
        let square = numbers::square_side(width)
            .filter(|_| drawing.is_numeric() && !cells.contains(&"#") && !is_row)
            .filter(|_| !goal.is_some_and(is_marked_as_row));
        width = stated.or(lent).or(square).unwrap_or(width);
    }
    tiles(&drawing, width, &cells, role, may_be_numbered)
}

/// Reads a size such as `3`, `4 3` or `4x3`, as a width and a height.
fn size(cells: &[&str]) -> Option<(usize, usize)> {
    let joined = cells.join("x");
    let sides: Vec<usize> = joined
        .split(['x', 'X', '×'])
        .filter(|side| !side.is_empty())
        .map(|side| side.parse().ok())
        .collect::<Option<_>>()?;
    match sides[..] {
        [side] if cells.len() == 1 && is_number(cells[0]) => Some((side, side)),
        [width, height] => Some((width, height)),
        _ => None,
    }
}

/// Removes a first row that gives the board's size, and returns the width that it states.
fn take_size(drawing: &mut Drawing<'_>) -> Option<usize> {
    let (first, rest) = drawing.rows.split_first()?;
    let whole = [first.text.trim_matches([',', ';', '\t'])];
    let (width, height) = size(&whole).or_else(|| size(&first.cells))?;
    let cells: usize = rest.iter().map(|row| row.cells.len()).sum();
    // `2 3` could also be the top row of a board two cells wide, but then neither number would occur again.
    let is_a_row =
        rest.iter().all(|row| row.cells.len() == first.cells.len()) && first.cells.iter().all(|cell| is_numeric(cell));
    let comes_again = || first.cells.iter().any(|cell| rest.iter().any(|row| row.cells.contains(cell)));
    if width.checked_mul(height) != Some(cells)
        || cells < 2
        || (is_a_row && !(drawing.spaced && comes_again() && has_distinct_cells(rest)))
    {
        return None;
    }
    drawing.rows.remove(0);
    Some(width)
}

fn has_distinct_cells(rows: &[super::drawing::Row<'_>]) -> bool {
    let mut seen = hashbrown::HashSet::new();
    rows.iter().flat_map(|row| &row.cells).all(|cell| seen.insert(cell))
}

/// Turns Floyd's ten digits, the blank's place and then the 3×3 board, into the board alone.
pub(super) fn without_blanks_place(drawing: &mut Drawing<'_>) -> Result<()> {
    let [row] = &mut drawing.rows[..] else { return Ok(()) };
    if drawing.spaced || row.cells.len() != 10 || !is_number(row.text) {
        return Ok(());
    }
    let stated = row.cells.remove(0);
    match row.cells.iter().position(|&cell| cell == "0").map(|place| (place + 1).to_string()) {
        Some(place) if place != stated => {
            let message = format!(
                "the first of ten digits is the blank's place, but it says {stated} and the blank is in place {place}"
            );
            Err(drawing.error(stated, message))
        }
        _ => Ok(()),
    }
}

/// The goal that `text` names, if it is a name and not a drawing.
pub(crate) fn named_goal(board: &Board, text: &str) -> Result<Option<Position>> {
    let name = text.trim().to_ascii_lowercase().replace(['_', ' '], "-");
    let cells = match name.as_str() {
        "blank-last" => blank_last(board),
        "blank-first" => {
            let mut cells = blank_last(board);
            let first = cells.len().min(1);
            cells.rotate_left(first);
            cells
        }
        "snail" => spiral(board),
        _ if (name == "spiral"
            || GOAL_NAMES
                .iter()
                .any(|known| name.len() < 20 && strsim::levenshtein(known, &name) <= known.len() / 4))
            && name.len() != board.walls.len() =>
        {
            return Err(Error::new(format!("there is no goal {}{}", quoted(text), suggestion(&name, GOAL_NAMES))));
        }
        _ => return Ok(None),
    };
    Ok(Some(in_order(board, cells)))
}

fn blank_last(board: &Board) -> Vec<usize> {
    (0..board.walls.len()).filter(|&cell| !board.walls[cell]).collect()
}

/// The open cells, clockwise and inwards from the top left.
fn spiral(board: &Board) -> Vec<usize> {
    let mut outline = Board::plain(board.width, board.height());
    let mut turns = [Direction::Right, Direction::Down, Direction::Left, Direction::Up];
    let cells = std::iter::successors(Some(0), |&cell| {
        outline.walls[cell] = true;
        let turn = turns.iter().position(|&direction| outline.beside(cell, direction).is_some())?;
        turns.rotate_left(turn);
        outline.beside(cell, turns[0])
    });
    cells.filter(|&cell| !board.walls[cell]).collect()
}

/// The position in which `cells` hold the tiles 1, 2, 3 and so on, and the last of them is the blank.
fn in_order(board: &Board, cells: Vec<usize>) -> Position {
    let mut position = vec![Cell::Wall; board.walls.len()];
    for (index, &cell) in cells.iter().enumerate() {
        position[cell] =
            if index + 1 == cells.len() { Cell::Empty } else { Cell::Piece((index + 1).to_string().into()) };
    }
    Position {
        cells: position,
        rows: vec![board.width; board.height()].into(),
        style: Style::Numbered,
        twists: Vec::new(),
    }
}

/// The standard goal of a numbered board, with the blank last.
pub(crate) fn default_goal(board: &Board) -> Position {
    in_order(board, blank_last(board))
}
