//! Keys of a permutation puzzle's positions, for symmetry reduction.
//!
//! A key is a sum with one term for each slot and the value in it, as in Zobrist hashing. A symmetry only moves and
//! renames the values, so the key of a position's image is also such a sum over the position itself, with other terms.
//! The same holds for its inverse. The keys of all images are therefore summed at once, each in one *lane* of a vector,
//! and no image is ever made.
//!
//! If the symmetries form a group, all images of a position have the same set of keys. So the least key names the whole
//! symmetry class.

use itertools::Itertools;

use super::table::digest;
use crate::group::{GroupStructure, MOST_SYMMETRIES, Model};

/// A key's lowest bits are left for the number of its lane.
pub const LANE_BITS: u32 = MOST_SYMMETRIES.ilog2();
/// The lanes that are summed together.
pub const WIDTH: usize = 8;

/// The most subgroups of a puzzle's symmetries that are considered for reducing a table. More take longer to list.
pub const MOST_SUBGROUPS: usize = 200;

/// For each slot and value, its term in a position's own key.
pub struct Terms<K = u64>(pub Vec<Vec<K>>);

impl Terms {
    /// The terms of a hash. They come from XXH3, whose values are fixed by its specification, as cached tables need.
    pub fn random(model: &Model) -> Self {
        let term = |slot: usize, value| digest([slot as u64, u64::from(value)]) << LANE_BITS;
        let terms = |slot| (0..model.orbit(slot).values()).map(|value| term(slot, value)).collect();
        Self((0..model.slots()).map(terms).collect())
    }
}

impl<K: Copy + Default> Terms<K> {
    /// The terms of the key that a position's image has.
    pub fn of_image(&self, structure: &GroupStructure, symmetry: usize) -> Self {
        let mut terms = vec![Vec::new(); self.0.len()];
        for (slot, own) in self.0.iter().enumerate() {
            let (from, values) = structure.symmetries.source(&structure.model, symmetry, slot);
            terms[from] = values.map(|value| own[value as usize]).collect();
        }
        Self(terms)
    }

    /// The terms of the key that a position's inverse has. If the piece whose home is slot a lies in slot b, then in
    /// the inverse the piece whose home is b lies in a, with the opposite twist. Only the orbits whose pieces are
    /// all distinct have an inverse, so the others must have no terms.
    pub fn of_inverse(&self, structure: &GroupStructure) -> Self {
        let (model, goal) = (&structure.model, &structure.goals[0]);
        let terms = |slot: usize| {
            let (orbit, mut terms) = (model.orbit(slot), vec![K::default(); self.0[slot].len()]);
            for (home, turn) in orbit.slots.clone().cartesian_product(0..orbit.orientations) {
                terms[orbit.turned(goal[home], turn) as usize] =
                    self.0[home][orbit.turned(goal[slot], orbit.orientations - turn) as usize];
            }
            terms
        };
        Self((0..goal.len()).map(terms).collect())
    }
}

/// The keys of some images of a position.
pub struct Keys {
    /// The slots that matter, each with its first row.
    slots: Vec<(u32, u32)>,
    /// For each vector of lanes, a row of terms for each slot and value.
    runs: Vec<Vec<Lanes>>,
}

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Lanes([u64; WIDTH]);

impl Keys {
    /// For each of `inverts`, there is a lane for each of `symmetries`. It has the key of that image of the position,
    /// or of its inverse.
    pub fn new(structure: &GroupStructure, terms: &Terms, symmetries: &[usize], inverts: &[bool]) -> Self {
        let of_lane = |(&inverts, &symmetry): (&bool, &usize)| {
            let terms = terms.of_image(structure, symmetry);
            if inverts { terms.of_inverse(structure) } else { terms }
        };
        let lanes = inverts.iter().cartesian_product(symmetries).map(of_lane).collect_vec();
        let matters =
            |&slot: &usize| slot == 0 || lanes.iter().any(|terms| terms.0[slot].iter().any(|&term| term != 0));
        let rows = (0..terms.0.len())
            .filter(matters)
            .flat_map(|slot| (0..terms.0[slot].len()).map(move |value| (slot, value)))
            .collect_vec();
        // The first slot brings the lane's number. Lanes past the last repeat it.
        let term = |lane: usize, (slot, value): (usize, usize)| {
            lanes[lane].0[slot][value] + if slot == 0 { lane as u64 } else { 0 }
        };
        let run = |first: usize| {
            rows.iter()
                .map(|&row| Lanes(std::array::from_fn(|lane| term((first + lane).min(lanes.len() - 1), row))))
                .collect()
        };
        Self {
            slots: rows
                .iter()
                .enumerate()
                .filter(|(_, row)| row.1 == 0)
                .map(|(first, row)| (row.0 as u32, first as u32))
                .collect(),
            runs: (0..lanes.len()).step_by(WIDTH).map(run).collect(),
        }
    }

    /// A digest of every term of every lane, and so of the symmetries too.
    pub fn digest(&self) -> u64 {
        let slots = self.slots.iter().flat_map(|&(slot, first)| [slot, first]).map(u64::from);
        digest(slots.chain(self.runs.iter().flatten().flat_map(|lanes| lanes.0)).chain([LANE_BITS.into()]))
    }

    /// The least key, and its lane.
    #[inline(always)]
    pub fn least(&self, values: &[u8]) -> (u64, usize) {
        // The keys are compared as signed numbers, since AVX2 has no other comparison.
        let mut least = [i64::MAX; WIDTH];
        for rows in &self.runs {
            let mut sums = [0_u64; WIDTH];
            for &(slot, first) in &self.slots {
                let Lanes(terms) = &rows[first as usize + usize::from(values[slot as usize])];
                (0..WIDTH).for_each(|lane| sums[lane] = sums[lane].wrapping_add(terms[lane]));
            }
            (0..WIDTH).for_each(|lane| least[lane] = least[lane].min(sums[lane] as i64));
        }
        let least = least.into_iter().fold(i64::MAX, i64::min) as u64;
        (least >> LANE_BITS, (least % (1 << LANE_BITS)) as usize)
    }
}
