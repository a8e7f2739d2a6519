//! Estimates how many abstract positions lie within each distance of the goal.
//!
//! They are counted among the real positions within a few moves. From there on they are taken to grow as the canonical
//! sequences do, less what the last counted layer has lost against those. Part of that loss is the colouring's own: its
//! subgroup swallows first moves, but ever fewer later ones. So that part fades.

use std::sync::Arc;

use hashbrown::HashSet;
use indexmap::IndexSet;
use itertools::Itertools;

use super::colouring::{Colouring, Sticker, Stickers};
use crate::group::Value;
use crate::heuristic::table::digest;
use crate::space::turns::MovePruning;

/// The real positions are listed to the last layer that is expected to keep them below this many.
const MOST_POSITIONS: f64 = 4200.0;
/// A distance is stored in a byte.
const MOST_RADIUS: usize = 200;
/// Each layer has this share of the previous one's loss to the colouring, as a logarithm.
const FADING: f64 = 0.6;

pub struct Growth {
    /// The canonical sequences of each length.
    pub sequences: Arc<[f64]>,
    /// For each distance, its real positions one after another, with a sticker for each slot.
    layers: Vec<Vec<Sticker>>,
    /// Random odd numbers, for a hash that tells abstract positions apart well enough for an estimate.
    random: Vec<u64>,
    seen: HashSet<u64>,
}

impl Growth {
    pub fn new(stickers: &Stickers<'_>) -> Self {
        let model = stickers.model();
        let move_pruning = MovePruning::new(model);
        let sequences = move_pruning.sequences().take(MOST_RADIUS);
        let sequences: Arc<[f64]> = sequences.take_while(|&count| count > 0.0 && count.is_finite()).collect();
        let mut found = IndexSet::<Vec<Value>, hashbrown::DefaultHashBuilder>::default();
        found.insert(stickers.structure.goals[0].clone());
        let (mut layers, mut first) = (Vec::new(), 0);
        while first < found.len() {
            let layer = found[first..].iter().flat_map(|position| position.iter().enumerate());
            layers.push(layer.map(|(slot, &value)| stickers.in_slot(slot, value) as Sticker).collect());
            let (depth, end) = (layers.len(), found.len());
            let next = sequences.get(depth).map(|next| next / sequences[depth - 1] * (end - first) as f64);
            if next.is_some_and(|next| depth < 2 || end as f64 + next <= MOST_POSITIONS) {
                for (place, step) in (first..end).cartesian_product(&model.moves) {
                    found.insert(model.after(&found[place], step));
                }
            }
            first = end;
        }
        let count = model.slots() + stickers.distinct().0.len();
        Self {
            sequences,
            layers,
            random: (0..count as u64).map(|number| digest([number]) | 1).collect(),
            seen: HashSet::new(),
        }
    }

    /// The stickers that [`within`](Self::within) looks at.
    pub fn work(&self) -> usize {
        self.layers.iter().map(Vec::len).sum()
    }

    /// For each distance from 0 up, about how many of all abstract `positions` are within it.
    pub fn within(&mut self, stickers: &Stickers<'_>, Colouring(colours): &Colouring, positions: f64) -> Vec<f64> {
        let (of_slots, of_colours) = self.random.split_at(stickers.model().slots());
        let of_stickers = colours.iter().map(|&colour| of_colours[usize::from(colour)]).collect_vec();
        let hash = |position: &[Sticker]| {
            let terms = position
                .iter()
                .zip(of_slots)
                .map(|(&sticker, slot)| of_stickers[usize::from(sticker)].wrapping_mul(*slot));
            terms.fold(0, u64::wrapping_add)
        };
        self.seen.clear();
        let count = |layer: &Vec<Sticker>| {
            layer.chunks(of_slots.len()).filter(|position| self.seen.insert(hash(position))).count() as f64
        };
        let mut counts = self.layers.iter().map(count).take_while(|&count| count > 0.0).collect_vec();
        if let [.., before, last] = counts[..]
            && counts.len() == self.layers.len()
        {
            let depth = counts.len() - 1;
            let real = self.layers[depth].len() as f64 / self.layers[depth - 1].len() as f64;
            let (lasting, mut fading) =
                (real * self.sequences[depth - 1] / self.sequences[depth], last / before / real);
            for (shorter, longer) in self.sequences[depth..].iter().tuple_windows() {
                fading = fading.powf(FADING);
                counts.push(counts[counts.len() - 1] * longer / shorter * lasting * fading);
            }
        }
        // So many throws at all positions hit this many different ones.
        let (goals, mut thrown) = (stickers.structure.goals.len() as f64, 0.0);
        let hit = |count: f64| {
            thrown += goals * count;
            -positions * (-thrown / positions).exp_m1()
        };
        counts.into_iter().map(hit).collect()
    }
}
