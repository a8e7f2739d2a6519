//! Finds the pieces of a puzzle whose permutations a census can rank.

use std::ops::Range;

use itertools::Itertools;

use super::permutations::MOST_PIECES;
use crate::group::Model;
use crate::space::{Class, Layout};

/// Pieces that all differ from each other, but that the moves treat alike.
///
/// So if two of them trade places in a position, the same moves are legal, and each leads to the same result but for
/// that trade.
pub struct RankedPieces {
    /// The slots that they can be in.
    pub(super) slots: Range<usize>,
    /// For each piece and each of its orientations, the value that its slot then holds.
    pub(super) values: Vec<Vec<Class>>,
}

impl RankedPieces {
    /// The tiles of a board that are each one of a kind. Class 0 is the blank.
    pub fn on_board(layout: &Layout) -> Option<Self> {
        let unique = (1..layout.counts.len()).filter(|&class| layout.counts[class] == 1);
        let values = unique.map(|class| vec![class as Class]).take(MOST_PIECES).collect();
        (!layout.has_blocks()).then(|| Self { slots: 0..layout.slots(), values })
    }

    /// The largest such set within one orbit. Constraints on moves may tell any pieces apart, and so allow none.
    pub fn in_group(model: &Model) -> Option<Self> {
        let choices = model.orbits.iter().cartesian_product([false, true]).map(|(orbit, is_twisted)| {
            // Twists stay in their slots while the pieces trade places, so all the pieces must have one modulus.
            let modulus = if is_twisted { orbit.orientations } else { 1 };
            let unique = orbit.classes.iter().positions(|class| class.count == 1 && class.modulus == modulus);
            let values = |class| (0..modulus).map(|turn| orbit.value(class, turn)).collect();
            Self { slots: orbit.slots.clone(), values: unique.map(values).take(MOST_PIECES).collect() }
        });
        choices.max_by_key(|ranked| ranked.values.len()).filter(|_| model.constraints.is_none())
    }
}
