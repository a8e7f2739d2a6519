//! How a piece lies in its place.

use std::fmt;

/// The most ways that a piece can lie.
pub const MAX_TWISTS: u32 = 255;

/// It travels with its piece. It displays as it is written after a label.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Twist {
    pub turn: u32,
    /// Turns that differ by a multiple of this are the same. It divides the set's number of twists, and is 0 for that.
    modulus: u32,
}

impl Twist {
    /// One that does not matter.
    pub const ANY: Self = Self { turn: 0, modulus: 1 };

    /// In a set with so many `orientations` to lie, which `modulus` divides.
    pub fn new(turn: u32, modulus: u32, orientations: u32) -> Self {
        Self { turn: turn % modulus, modulus: if modulus == orientations { 0 } else { modulus } }
    }

    pub fn modulus(self, orientations: u32) -> u32 {
        if self.modulus == 0 { orientations } else { self.modulus }
    }

    /// Whether every turn of it is told apart.
    pub fn is_exact(self) -> bool {
        self.modulus == 0
    }

    pub fn with_turn(self, turn: u32, orientations: u32) -> Self {
        Self { turn: turn % self.modulus(orientations), ..self }
    }

    pub fn turned(self, by: u32, orientations: u32) -> Self {
        self.with_turn(self.turn + by, orientations)
    }

    /// Whether a piece with this twist could ever meet `wanted`: it must tell at least as much.
    pub fn can_meet(self, wanted: Self) -> bool {
        self.modulus == 0 || (wanted.modulus != 0 && self.modulus.is_multiple_of(wanted.modulus))
    }

    pub fn meets(self, wanted: Self) -> bool {
        self.can_meet(wanted) && self.turn.checked_rem(wanted.modulus).unwrap_or(self.turn) == wanted.turn
    }
}

impl fmt::Display for Twist {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.modulus {
            0 => write!(out, "+{}", self.turn),
            1 => write!(out, "+?"),
            modulus => write!(out, "+{}%{modulus}", self.turn),
        }
    }
}
