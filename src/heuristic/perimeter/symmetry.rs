//! Symmetry reduction for a perimeter: one hash for all images of a position under a few symmetries, and for their
//! inverses.
//!
//! A symmetry maps moves to moves and goals to goals, so those images are all equally far from the goal. So is the
//! inverse, where the puzzle [is invertible](GroupStructure::is_invertible). They may therefore share one entry of the
//! filter.

use crate::cost;
use crate::group::GroupStructure;
use crate::heuristic::keys::{Keys, MOST_SUBGROUPS, Terms, WIDTH};
use crate::space::turns::bytes;
use crate::space::{State, Step};

/// With more slots, the hash costs about what it saves.
const MOST_SLOTS: usize = 32;

pub struct SymmetryReduction {
    keys: Keys,
    /// The digest of the keys.
    pub digest: u64,
    /// For each symmetry, what it makes of each step.
    pub renamings: Vec<Vec<Step>>,
    /// Whether a position and its inverse have the same hash.
    pub inverts: bool,
    /// About how long a hash takes.
    pub seconds: f64,
}

impl SymmetryReduction {
    pub fn new(structure: &GroupStructure) -> Option<Self> {
        let GroupStructure { model, symmetries, .. } = structure;
        let subgroups = symmetries.subgroups(MOST_SUBGROUPS).into_iter().map(|(members, _)| members);
        let members = subgroups.filter(|members| members.len() <= WIDTH).max_by_key(Vec::len)?;
        let inverts = 2 * members.len() <= WIDTH && structure.is_invertible();
        (members.len() > 1 && model.slots() <= MOST_SLOTS).then_some(())?;
        let keys = Keys::new(structure, &Terms::random(model), &members, &[false, true][..=inverts.into()]);
        Some(Self {
            digest: keys.digest(),
            keys,
            renamings: members.iter().map(|&member| symmetries.renaming(model, member)).collect(),
            inverts,
            seconds: cost::groups::symmetric_hash(model.slots()),
        })
    }

    /// Of the sequences that the symmetries map to each other, only the lexicographically first need be made. `tied`
    /// has a bit for each symmetry that maps a sequence to itself. This returns the same for the sequence with `step`
    /// added, or `None` if one of them maps that to an earlier one.
    pub fn tied_after(&self, tied: u8, step: Step) -> Option<u8> {
        let mut images = self.renamings.iter().zip(0..).filter(|(_, bit)| tied >> bit & 1 == 1);
        images.try_fold(0, |tied, (steps, bit)| {
            (steps[step as usize] >= step).then(|| tied | u8::from(steps[step as usize] == step) << bit)
        })
    }
}

/// A position's hash, and whether it comes from an image of the position itself rather than of its inverse. The walk
/// meets both a position and its inverse, so it need enter only the one for which this is true.
#[inline(always)]
pub fn hash<T: State>(reduction: Option<&SymmetryReduction>, state: &T) -> (u64, bool) {
    let Some(reduction) = reduction else { return (state.hash64(), true) };
    let (key, lane) = reduction.keys.least(bytes(state));
    ([key].hash64(), lane < reduction.renamings.len())
}
