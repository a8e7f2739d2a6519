//! Abstractions: what a database sees of each class of pieces, and how many positions it then tells apart.

use crate::group::{GroupStructure, Model, Orbit};

/// What an abstraction shows of one class of pieces. Classes of one orbit with the same mask cannot be told apart. The
/// default mask shows nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct PieceMask {
    pub label: u16,
    pub shows_twist: bool,
}

impl PieceMask {
    /// The label of the pieces that show their twist and nothing else.
    pub const POOLED: u16 = 1;
    /// The label of a class that is told apart from every other, even from those with this label.
    pub const OWN: u16 = u16::MAX;

    /// What this mask shows of a piece of `class` that has the twist `turn`.
    fn abstract_value(self, class: usize, turn: u32) -> (Self, usize, u32) {
        (self, if self.label == Self::OWN { class } else { 0 }, if self.shows_twist { turn } else { 0 })
    }

    /// What the two masks show together. Two pairs of labels may by chance get the same label, so this serves only for
    /// estimates.
    pub fn with(self, other: Self) -> Self {
        let mixed = (u32::from(self.label) * 601 + u32::from(other.label)) % 65_521;
        let label = if self.label.max(other.label) == Self::OWN { Self::OWN } else { mixed as u16 };
        Self { label, shows_twist: self.shows_twist | other.shows_twist }
    }
}

/// A mask for each class, numbered through all orbits.
pub type Abstraction = Vec<PieceMask>;

/// For each value of `orbit`, a number from 0 up that it shares with the values which `masks` cannot tell from it.
/// There is a mask for each of the orbit's classes.
pub fn abstract_values(orbit: &Orbit, masks: &[PieceMask]) -> Vec<usize> {
    let mut known = Vec::new();
    let abstract_value = |value| {
        let (class, turn) = orbit.piece(value);
        let abstract_value = masks[class].abstract_value(class, turn);
        known.iter().position(|&other| other == abstract_value).unwrap_or_else(|| {
            known.push(abstract_value);
            known.len() - 1
        })
    };
    (0..orbit.values()).map(abstract_value).collect()
}

/// Each orbit, with its part of an abstraction.
pub fn by_orbit<'a>(
    model: &'a Model,
    mut masks: &'a [PieceMask],
) -> impl Iterator<Item = (&'a Orbit, &'a [PieceMask])> {
    model
        .orbits
        .iter()
        .map(move |orbit| (orbit, masks.split_off(..orbit.classes.len()).expect("each class has a mask")))
}

/// Estimates the sizes of abstractions, and tests them against the symmetries.
pub struct SizeEstimator<'a> {
    structure: &'a GroupStructure,
    ln_factorials: Vec<f64>,
    /// For each orbit, three logarithms: of the twists that a piece can have in one slot, and of the factors by which
    /// the invariant sum of twists and the invariant parity divide its positions.
    freedoms: Vec<[f64; 3]>,
    /// For each sticker, its class and turn.
    stickers: Vec<(usize, u32)>,
    orbit_of_class: Vec<usize>,
}

impl<'a> SizeEstimator<'a> {
    pub fn new(structure: &'a GroupStructure) -> Self {
        let (model, firsts) = (&structure.model, structure.model.first_classes());
        let freedom = |orbit: &Orbit| {
            let turns = orbit.orientations / model.tie(orbit).0;
            let is_even = orbit.slots.len() > 1
                && !model.moves.iter().any(|permutation| orbit.is_odd(|slot| permutation.pull[slot]));
            // Several goals may lie in parts of the space that no move joins.
            let kept = |divisor: u32| (f64::from(divisor) / structure.goals.len() as f64).max(1.0).ln();
            let sums = (model.sum_modulus(orbit) * turns / orbit.orientations).max(1);
            [f64::from(turns).ln(), kept(sums), kept(1 + u32::from(is_even))]
        };
        let stickers = model.orbits.iter().zip(&firsts).flat_map(|(orbit, first)| {
            (0..orbit.values()).map(move |value| (first + orbit.piece(value).0, orbit.piece(value).1))
        });
        Self {
            ln_factorials: (0..=model.slots())
                .scan(0.0, |sum, count| Some(*sum + (count.max(1) as f64).ln()).inspect(|next| *sum = *next))
                .collect(),
            freedoms: model.orbits.iter().map(freedom).collect(),
            stickers: stickers.collect(),
            orbit_of_class: model
                .orbits
                .iter()
                .enumerate()
                .flat_map(|(index, orbit)| vec![index; orbit.classes.len()])
                .collect(),
            structure,
        }
    }

    /// The logarithm of about how many positions `masks` tells apart.
    pub fn ln_size(&self, masks: &[PieceMask]) -> f64 {
        let (mut size, mut shared) = (0.0, Vec::<(PieceMask, usize)>::with_capacity(8));
        for ((orbit, masks), [turns, sums, parity]) in by_orbit(&self.structure.model, masks).zip(&self.freedoms) {
            let (mut alike, mut twisted) = (0.0, 0);
            shared.clear();
            for (class, &mask) in orbit.classes.iter().zip(masks) {
                twisted += if mask.shows_twist { class.count } else { 0 };
                match shared.iter_mut().find(|(other, _)| *other == mask) {
                    Some((_, count)) => *count += class.count,
                    None if mask.label == PieceMask::OWN => alike += self.ln_factorials[class.count],
                    None => shared.push((mask, class.count)),
                }
            }
            alike += shared.iter().map(|&(_, count)| self.ln_factorials[count]).sum::<f64>();
            size += self.ln_factorials[orbit.slots.len()] - alike + twisted as f64 * turns;
            size -= if twisted == orbit.slots.len() { *sums } else { 0.0 } + if alike == 0.0 { *parity } else { 0.0 };
        }
        size
    }

    /// For each class, the one that `symmetry` makes of it.
    pub fn images(&self, symmetry: usize) -> Vec<usize> {
        let mut images = vec![0; self.orbit_of_class.len()];
        let stickers = self.stickers.iter().zip(&self.structure.symmetries.all[symmetry].stickers);
        stickers.for_each(|(&(class, _), &image)| images[class] = self.stickers[image].0);
        images
    }

    /// Whether stickers that `masks` cannot tell apart still cannot be after each of `symmetries`. Only then does a
    /// symmetry act on the abstract positions, and only then may it reduce a table.
    pub fn is_kept_by(&self, masks: &[PieceMask], symmetries: &[usize]) -> bool {
        let abstract_value = |sticker: usize| {
            let (class, turn) = self.stickers[sticker];
            (self.orbit_of_class[class], masks[class].abstract_value(class, turn))
        };
        symmetries.iter().all(|&symmetry| {
            let mut images = Vec::with_capacity(16);
            self.structure.symmetries.all[symmetry].stickers.iter().enumerate().all(|(sticker, &image)| {
                let (old, new) = (abstract_value(sticker), abstract_value(image));
                match images.iter().find(|(other, _)| *other == old) {
                    Some(&(_, known)) => known == new,
                    None => {
                        images.push((old, new));
                        true
                    }
                }
            })
        })
    }
}
