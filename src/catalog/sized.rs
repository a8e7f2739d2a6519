//! Families of boards that take a width and a height.

use crate::error::{Error, Result};
use crate::format::board::default_goal;
use crate::puzzle::{Board, Cell, Goal, MAX_CELLS, Position, Puzzle, Rules, Style};
use crate::wording::{quoted, thousands};

fn board(size: &str) -> Result<Board> {
    let side = |side: &str| side.trim().parse::<u128>().ok().filter(|&side| side > 0);
    let Some((width, height)) =
        size.split_once(['x', 'X', '×']).and_then(|(width, height)| side(width).zip(side(height)))
    else {
        return Err(Error::new(format!(
            "{} is no size: write the width and then the height, as in `4x3`",
            quoted(size)
        )));
    };
    if width.saturating_mul(height) > MAX_CELLS as u128 {
        return Err(Error::new(format!(
            "a {width}×{height} board is past the limit of {} cells",
            thousands(MAX_CELLS)
        )));
    }
    Ok(Board::plain(width as usize, height as usize))
}

pub fn tiles(size: &str) -> Result<Puzzle> {
    let board = board(size)?;
    let (name, goal) =
        (format!("Numbered tiles, {}×{}", board.width, board.height()), Goal::Positions(vec![default_goal(&board)]));
    Ok(Puzzle { name: Some(name), is_goal_assumed: true, ..Puzzle::new(Rules::Sliding(board), None, goal) })
}

pub fn store(size: &str) -> Result<Puzzle> {
    let board = board(size)?;
    let (width, height, item) = (board.width, board.height(), Cell::Piece("X".into()));
    if width * height < 2 {
        return Err(Error::new("a store needs two cells or more"));
    }
    let filled = |cell: Cell| Position {
        cells: vec![cell; width * height],
        rows: vec![width; height].into(),
        style: Style::Compact,
        twists: Vec::new(),
    };
    let (mut start, mut goal) = (filled(Cell::Piece("o".into())), filled(Cell::Any));
    (start.cells[0], start.cells[width * height - 1], goal.cells[0]) = (Cell::Empty, item.clone(), item);
    Ok(Puzzle {
        name: Some(format!("A full store, {width}×{height}")),
        about: Some("Bring the item X to the door in the top left. After Gue and Kim, 2007.".into()),
        ..Puzzle::new(Rules::Sliding(board), Some(start), Goal::Positions(vec![goal]))
    })
}
