//! The design of one pattern database: its two abstractions, the symmetries that reduce it, and estimates of its size.

use std::sync::Arc;

use itertools::Itertools;

use super::abstraction::{Abstraction, abstract_values, by_orbit};
use super::sweep::Packing;
use super::terms::terms;
use crate::cost;
use crate::group::GroupStructure;
use crate::heuristic::keys::{Keys, Terms};
use crate::space::turns::Mover;

/// The most values of the major coordinate, whose move table must number them, with a symmetry, in 32 bits.
const MOST_BLOCKS: f64 = 8e6;
/// The most values of the minor coordinate. It admits the 8! orders of eight pieces, and leaves room in 16 bits for an
/// estimate that is too low.
const MOST_IN_BLOCK: f64 = 41e3;
/// Entries have four bits if a typical distance is below this, and else eight.
const SHALLOW: f64 = 14.0;
/// A design is tested on a fixed walk of so many moves from the goal, at each so many of them.
const WALK_MOVES: usize = 400;
const WALK_STRIDE: usize = 20;

#[derive(Clone)]
pub struct Design {
    pub structure: Arc<GroupStructure>,
    /// The subgroup of symmetries that reduces it, in ascending order.
    pub symmetries: Vec<usize>,
    /// The abstractions of the major and the minor coordinate.
    pub abstractions: [Abstraction; 2],
    /// The logarithms of about how many positions are told apart by the major abstraction, by the minor one, and by
    /// both together.
    pub ln_sizes: [f64; 3],
}

impl Design {
    pub fn new(
        structure: &Arc<GroupStructure>,
        symmetries: Vec<usize>,
        abstractions: [Abstraction; 2],
        ln_sizes: [f64; 3],
    ) -> Self {
        Self { structure: structure.clone(), symmetries, abstractions, ln_sizes }
    }

    pub fn is_within_limits(major: f64, minor: f64, symmetries: usize) -> bool {
        minor.exp() <= MOST_IN_BLOCK && major.exp() / symmetries as f64 <= MOST_BLOCKS
    }

    /// About how many symmetry classes the major coordinate has. The square root allows for the few positions that are
    /// their own images, whose classes are smaller.
    pub fn blocks(&self) -> f64 {
        let (positions, symmetries) = (self.ln_sizes[0].exp(), self.symmetries.len() as f64);
        (positions / symmetries + positions.sqrt()).min(positions)
    }

    pub fn entries(&self) -> f64 {
        self.blocks() * self.ln_sizes[1].exp()
    }

    /// The number of distinct moves.
    pub fn moves(&self) -> usize {
        self.structure.symmetries.all[0].moves.len()
    }

    /// About the distance that it gives for a random position.
    pub fn typical_value(&self) -> f64 {
        cost::groups::database_typical_value(self.ln_sizes[2], self.moves())
    }

    pub fn packing(&self) -> Packing {
        Packing::new(self.typical_value() < SHALLOW)
    }

    pub fn seconds(&self) -> f64 {
        cost::groups::database_build(&cost::groups::DatabaseSize {
            blocks: self.blocks(),
            block_entries: self.ln_sizes[1].exp(),
            typical_value: self.typical_value(),
            moves: self.moves(),
            slots: self.structure.model.slots(),
            symmetries: self.symmetries.len(),
        })
    }

    pub fn terms(&self) -> Option<[Terms; 2]> {
        Some([
            terms(&self.structure.model, &self.abstractions[0])?,
            terms(&self.structure.model, &self.abstractions[1])?,
        ])
    }

    /// Whether its keys fit 64 bits, and some position has as many different abstract images as there are symmetries,
    /// which the estimate of its size assumes.
    pub fn is_buildable(&self) -> bool {
        let Some([major, _]) = self.terms() else { return false };
        let (model, keys) = (&self.structure.model, Keys::new(&self.structure, &major, &self.symmetries, &[false]));
        let (mover, mut values) =
            (Mover::new(model, &model.moves), self.structure.goal_bytes().next().expect("a table has a goal"));
        (1..WALK_MOVES).any(|turn| {
            // Any scattered choice of moves would do, but it must be the same in every run.
            let scattered = turn.wrapping_mul(0x9e37_79b9).rotate_right(11).wrapping_mul(turn) % 65_521;
            mover.on_bytes(&values.clone(), (scattered % model.moves.len()) as u32, &mut values);
            turn % WALK_STRIDE == 0 && (0..self.symmetries.len()).map(|lane| keys.in_lane(&values, lane)).all_unique()
        })
    }

    /// Whether the two abstractions together hide nothing, so that its distances are exact but for move constraints.
    pub fn is_lossless(&self) -> bool {
        let [major, minor] = self.abstractions.each_ref().map(|masks| by_orbit(&self.structure.model, masks));
        major.zip(minor).all(|((orbit, major), (_, minor))| {
            abstract_values(orbit, major).into_iter().zip(abstract_values(orbit, minor)).all_unique()
        })
    }
}
