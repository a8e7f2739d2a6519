//! Named puzzles: ordinary puzzle files, and families that take a size.

pub(crate) mod foxhole;

use crate::error::{Error, Result};
use crate::format::board::default_goal;
use crate::puzzle::{Board, Goal, MAX_CELLS, Puzzle, Rules};
use crate::wording::{quoted, suggestion, thousands};

pub(crate) struct Entry {
    /// The name, with an example's argument for a family.
    pub example: &'static str,
    pub summary: &'static str,
    make: fn(&str) -> Result<Puzzle>,
}

pub(crate) const ENTRIES: &[Entry] = &[
    Entry {
        example: "flamingoes",
        summary: "ten letters and two one-way moves: make an English word",
        make: |_| Puzzle::from_toml(include_str!("flamingoes.toml")),
    },
    Entry {
        example: "floyd",
        summary: "the 8-puzzle, from backwards to forwards",
        make: |_| Puzzle::from_toml(include_str!("floyd.toml")),
    },
    Entry {
        example: "foxhole:H9",
        summary: "bring a soldier (H) of a squad (3, 6, … 24) to the sergeant",
        make: foxhole::named,
    },
    Entry { example: "tiles:4x4", summary: "a numbered board of any width and height, without a start", make: tiles },
];

impl Entry {
    pub fn name(&self) -> &'static str {
        self.example.split_once(':').map_or(self.example, |(name, _)| name)
    }
}

/// The entry that `name` belongs to, whatever its argument.
pub(crate) fn entry(name: &str) -> Option<&'static Entry> {
    let family = name.split_once(':').map_or(name, |(family, _)| family);
    ENTRIES.iter().find(|entry| entry.name().eq_ignore_ascii_case(family.trim()))
}

pub(crate) fn nearest(name: &str) -> String {
    suggestion(name, ENTRIES.iter().map(|entry| entry.example))
}

impl Puzzle {
    /// A puzzle of the catalog, such as `floyd`, `foxhole:H9` or `tiles:4x4`.
    pub fn named(name: &str) -> Result<Self> {
        let entry =
            entry(name).ok_or_else(|| Error::new(format!("there is no puzzle {}{}", quoted(name), nearest(name))))?;
        match (name.split_once(':'), entry.example.contains(':')) {
            (Some((_, argument)), true) => (entry.make)(argument.trim()),
            (None, false) => (entry.make)(""),
            _ => Err(Error::new(format!("write {} as in `{}`", quoted(name), entry.example))),
        }
    }
}

fn tiles(size: &str) -> Result<Puzzle> {
    let side = |side: &str| side.trim().parse::<u128>().ok().filter(|&side| side > 0);
    let Some((width, height)) =
        size.split_once(['x', 'X', '×']).and_then(|(width, height)| side(width).zip(side(height)))
    else {
        return Err(Error::new(format!(
            "{} is no size: write the width and then the height, as in `tiles:4x3`",
            quoted(size)
        )));
    };
    if width.saturating_mul(height) > MAX_CELLS as u128 {
        return Err(Error::new(format!(
            "a {width}×{height} board is past the limit of {} cells",
            thousands(MAX_CELLS)
        )));
    }
    let board = Board::plain(width as usize, height as usize);
    let goal = Goal::Positions(vec![default_goal(&board)]);
    Ok(Puzzle {
        name: Some(format!("Numbered tiles, {width}×{height}")),
        ..Puzzle::new(Rules::Tiles(board), None, goal)
    })
}
