//! The catalog of built-in puzzles. Most are ordinary puzzle files, and the rest are families that take a size.
//!
//! ```
//! for entry in fewest::catalog::ENTRIES {
//!     let puzzle = fewest::Puzzle::named(entry.example)?;
//!     println!("{} ({:?}): {}", entry.example, puzzle.kind(), entry.summary);
//! }
//! # Ok::<(), fewest::Error>(())
//! ```

mod cubes;
pub mod foxhole;
mod megaminx;
mod rows;
mod sized;
mod twisty;

use itertools::Itertools;
use serde::Serialize;

use crate::error::{Error, Result};
use crate::format::any::{Expected, bare_board};
use crate::format::{board, lot};
use crate::puzzle::Puzzle;
use crate::wording::{quoted, suggestion};

/// A puzzle or a family of puzzles. It serializes as an object with `name` and `about`.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Entry {
    /// A name that [`Puzzle::named`] takes. That of a family has an example of its argument, as in `tiles:4x4`.
    #[serde(rename = "name")]
    pub example: &'static str,
    /// What it is, in one line.
    #[serde(rename = "about")]
    pub summary: &'static str,
    #[serde(skip)]
    make: fn(&str) -> Result<Puzzle>,
}

/// An entry for the puzzle in the file `$name.toml`, in this folder.
macro_rules! from_file {
    ($name:literal, $summary:literal) => {
        Entry { example: $name, summary: $summary, make: |_| Puzzle::from_toml(include_str!(concat!($name, ".toml"))) }
    };
}

/// The whole catalog, in the order of its names.
pub const ENTRIES: &[Entry] = &[
    Entry {
        example: "burnt-pancake:8",
        summary: "sort a stack of any height by flips, burnt sides down",
        make: rows::burnt_pancakes,
    },
    from_file!("century", "blocks: Conway's harder layout on Klotski's board"),
    from_file!("century-and-a-half", "blocks: turn the Century puzzle upside down"),
    from_file!("climb12", "blocks: bring a T up through eleven others"),
    Entry {
        example: "cube:3",
        summary: "Rubik's Cube, and the other sizes from 2 to 33; give a scramble",
        make: cubes::named,
    },
    from_file!("dads-puzzler", "blocks: the Pennant Puzzle of 1909"),
    from_file!("flamingoes", "ten letters and two one-way moves: make an English word"),
    from_file!("floyd", "the 8-puzzle, from backwards to forwards"),
    Entry {
        example: "foxhole:H9",
        summary: "bring a soldier (H) of a squad (3, 6, … 24) to the sergeant",
        make: foxhole::named,
    },
    from_file!("klotski", "blocks: free the large square (L'Âne Rouge, Huarong Dao)"),
    Entry { example: "lrx:8", summary: "turn a ring of any size, or swap its first two", make: rows::lrx },
    from_file!("mas-puzzle", "blocks: join two L shapes"),
    Entry { example: "megaminx", summary: "the twisting dodecahedron; give a scramble", make: |_| megaminx::puzzle() },
    from_file!("mini-ma", "blocks: two L shapes, on a smaller board"),
    Entry { example: "pancake:10", summary: "sort a stack of any height by flips", make: rows::pancakes },
    from_file!("pyraminx", "the twisting tetrahedron, with its tips; give a scramble"),
    from_file!("rush-hour", "cars in a lot; a start is a board of 36 characters, alone or in a batch"),
    from_file!("skewb", "the cube that turns about its corners; give a scramble"),
    Entry { example: "store:4x4", summary: "one item out of a full store of any width and height", make: sized::store },
    Entry {
        example: "tiles:4x4",
        summary: "the 15-puzzle, or a board of any other size; give a start",
        make: sized::tiles,
    },
    Entry { example: "topspin:12", summary: "turn a ring of any size, or reverse its first four", make: rows::topspin },
    from_file!("traffic-jam", "blocks: a square across a board of 6×5"),
];

impl Entry {
    /// The name without an argument, such as `tiles`.
    pub fn name(&self) -> &'static str {
        self.example.split_once(':').map_or(self.example, |(name, _)| name)
    }
}

/// The entry that `name` belongs to, whatever its argument.
pub fn entry(name: &str) -> Option<&'static Entry> {
    let family = name.split_once(':').map_or(name, |(family, _)| family);
    ENTRIES.iter().find(|entry| entry.name().eq_ignore_ascii_case(family.trim()))
}

fn nearest(name: &str) -> String {
    // People know a puzzle by a name that only its summary has, such as `15-puzzle` or `Rubik`.
    let words = |text: &str| format!(" {} ", text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), " "));
    match ENTRIES.iter().filter(|entry| words(entry.summary).contains(&words(name))).exactly_one() {
        Ok(entry) => format!("; did you mean `{}`?", entry.example),
        Err(_) => suggestion(name, ENTRIES.iter().map(|entry| entry.example)),
    }
}

/// Reads a puzzle that is given on one line: a name from the catalog, or a board.
pub(crate) fn name_or_board(text: &str, expected: Expected<'_>) -> Result<Puzzle> {
    if entry(text).is_some() {
        return Puzzle::named(text);
    }
    let is_word = text.contains(|c: char| c.is_alphabetic() && !"xX".contains(c)) && !text.contains([' ', '/', '\n']);
    if is_word && expected.goal.is_none() {
        // A single word may be a Rush Hour board. If not, it is taken for a mistyped name, and the error suggests the
        // nearest one.
        let lot =
            if expected.exit.is_some() { lot::read_puzzle(text, expected.exit).ok() } else { lot::recognise(text) };
        return lot.map_or_else(|| Puzzle::named(text), Ok);
    }
    bare_board(text, expected, |text, goal| board::read(text, goal, false))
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
