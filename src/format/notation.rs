//! The choice of how a sliding move is written.

use std::str::FromStr;

use crate::error::{Error, Result};
use crate::wording::{quoted, suggestion};

/// How a move is written on a grid of one-cell tiles with one empty cell. Other puzzles have only one notation.
/// It parses from its name in lower case.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Notation {
    /// `U`, `D`, `R` or `L`: the direction in which the tile slides.
    #[default]
    Tile,
    /// `U`, `D`, `R` or `L`: the direction in which the empty cell moves.
    Blank,
    /// The label of the tile that moves, or of the last tile of a push.
    Piece,
}

impl FromStr for Notation {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let names = [("tile", Self::Tile), ("blank", Self::Blank), ("piece", Self::Piece)];
        let found = names.iter().find(|(name, _)| name.eq_ignore_ascii_case(text)).map(|&(_, notation)| notation);
        let choices = || suggestion(text, names.map(|(name, _)| name));
        found.ok_or_else(|| Error::new(format!("there is no notation {}{}", quoted(text), choices())))
    }
}
