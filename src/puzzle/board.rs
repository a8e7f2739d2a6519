//! One-cell tiles on a grid.

use super::{Cell, Label, Position};
use crate::error::{Error, Result};
use crate::wording::{quoted, suggestion};

/// Declared in the order that sorts solutions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    Up,
    Down,
    Right,
    Left,
}

impl Direction {
    pub const ALL: [Self; 4] = [Self::Up, Self::Down, Self::Right, Self::Left];

    pub fn opposite(self) -> Self {
        Self::ALL[self as usize ^ 1]
    }

    pub fn letter(self) -> &'static str {
        ["U", "D", "R", "L"][self as usize]
    }

    pub fn word(self) -> &'static str {
        ["up", "down", "right", "left"][self as usize]
    }

    /// Reads a letter or a word, in either case.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|way| name.eq_ignore_ascii_case(way.letter()) || name.eq_ignore_ascii_case(way.word()))
    }
}

#[derive(Clone, Debug)]
pub struct Board {
    pub width: usize,
    /// For each cell, in reading order.
    pub walls: Vec<bool>,
    /// Labels of the tiles that never move.
    pub fixed: Vec<Label>,
    /// The ways that tiles may go, in order.
    pub directions: Vec<Direction>,
}

impl Board {
    /// The board that `position` is drawn on.
    pub fn under(position: &Position) -> Self {
        let walls = position.cells.iter().map(|cell| *cell == Cell::Wall).collect();
        Self { width: position.rows[0], walls, fixed: Vec::new(), directions: Direction::ALL.to_vec() }
    }

    pub fn plain(width: usize, height: usize) -> Self {
        Self { width, walls: vec![false; width * height], fixed: Vec::new(), directions: Direction::ALL.to_vec() }
    }

    pub fn height(&self) -> usize {
        self.walls.len() / self.width
    }

    /// The open cell next to `cell`.
    pub fn beside(&self, cell: usize, direction: Direction) -> Option<usize> {
        let column = cell % self.width;
        let next = match direction {
            Direction::Up => cell.checked_sub(self.width)?,
            Direction::Down => cell + self.width,
            Direction::Right if column + 1 < self.width => cell + 1,
            Direction::Left if column > 0 => cell - 1,
            _ => return None,
        };
        (self.walls.get(next) == Some(&false)).then_some(next)
    }

    /// For each cell, whether what `start` has there can never change.
    pub fn still_cells(&self, start: &Position) -> Vec<bool> {
        let is_still =
            |cell: &Cell| *cell == Cell::Wall || cell.label().is_some_and(|label| self.fixed.contains(label));
        start.cells.iter().map(is_still).collect()
    }

    pub fn describe(&self, cell: usize) -> String {
        format!("row {}, column {}", cell / self.width + 1, cell % self.width + 1)
    }

    pub(super) fn allow_only(&mut self, names: &[&str]) -> Result<()> {
        let read = |name: &&str| {
            Direction::named(name).ok_or_else(|| {
                let choices = suggestion(name, Direction::ALL.map(Direction::letter));
                Error::new(format!("{} is no way for a tile to go{choices}", quoted(name)))
            })
        };
        let allowed = names.iter().map(read).collect::<Result<Vec<_>>>()?;
        self.directions = Direction::ALL.into_iter().filter(|way| allowed.contains(way)).collect();
        Ok(())
    }

    pub(super) fn admit(&self, start: &Position) -> Result<()> {
        if start.rows.len() != self.height() || start.rows.iter().any(|&length| length != self.width) {
            return Err(Error::new(format!("the start is not a board of {}×{} cells", self.width, self.height())));
        }
        self.check_walls(start, "start")?;
        match self.fixed.iter().find(|&fixed| !start.labels().any(|label| label == fixed)) {
            Some(absent) => Err(Error::new(format!("the fixed tile {absent} is not in the start"))),
            None => Ok(()),
        }
    }

    /// Checks that a start or goal has this board's walls. A `?` may stand for one.
    pub fn check_walls(&self, position: &Position, what: &str) -> Result<()> {
        let differs = |&cell: &usize| {
            position.cells[cell] != Cell::Any && (position.cells[cell] == Cell::Wall) != self.walls[cell]
        };
        let Some(cell) = (0..self.walls.len()).find(differs) else { return Ok(()) };
        let (has, board) = if self.walls[cell] { ("no wall", "one") } else { ("a wall", "none") };
        Err(Error::new(format!("the {what} has {has} in {}, where the board has {board}", self.describe(cell))))
    }

    pub(super) fn slide(&self, position: &mut Position, cell: usize, direction: Direction) -> Result<(), String> {
        if !self.directions.contains(&direction) {
            return Err(format!("no tile may go {}", direction.word()));
        }
        self.slide_any_way(position, cell, direction)
    }

    /// Slides a tile, even in a direction that a solution may not use.
    pub fn slide_any_way(&self, position: &mut Position, cell: usize, direction: Direction) -> Result<(), String> {
        let Some(label) = position.cells[cell].label() else {
            return Err(format!("there is no tile in {}", self.describe(cell)));
        };
        if self.fixed.contains(label) {
            return Err(format!("{label} is fixed"));
        }
        match self.beside(cell, direction) {
            Some(to) if position.cells[to] == Cell::Empty => {
                position.cells.swap(cell, to);
                Ok(())
            }
            _ => Err(format!("{label} has no empty cell to go {} to", direction.word())),
        }
    }
}
