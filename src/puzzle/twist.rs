//! The orientation of a piece in its place.

use std::fmt;

/// The greatest number of orientations that a piece may have.
pub const MAX_TWISTS: u32 = 255;

/// A piece's orientation, which may matter only modulo some number. The modulus stays with the piece as it moves. A
/// twist displays as it is written after a label: `+2`, `+?` or `+1%2`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Twist {
    pub turn: u32,
    /// Orientations that differ by a multiple of this count as equal. It divides the set's number of orientations, and
    /// is stored as 0 when it equals that number.
    modulus: u32,
}

impl Twist {
    /// An orientation that does not matter.
    pub const ANY: Self = Self { turn: 0, modulus: 1 };

    /// The orientation `turn` modulo `modulus`, in a set whose number of `orientations` is a multiple of `modulus`.
    pub fn new(turn: u32, modulus: u32, orientations: u32) -> Self {
        Self { turn: turn % modulus, modulus: if modulus == orientations { 0 } else { modulus } }
    }

    pub fn modulus(self, orientations: u32) -> u32 {
        if self.modulus == 0 { orientations } else { self.modulus }
    }

    /// Whether all the orientations are told apart.
    pub fn is_exact(self) -> bool {
        self.modulus == 0
    }

    pub fn with_turn(self, turn: u32, orientations: u32) -> Self {
        Self { turn: turn % self.modulus(orientations), ..self }
    }

    pub fn turned(self, by: u32, orientations: u32) -> Self {
        self.with_turn(self.turn + by, orientations)
    }

    /// Whether a piece with this twist could ever match `wanted`. It must be known at least as precisely, so its
    /// modulus must be a multiple of the wanted one.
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
