//! What a table sees of each class of pieces, and how many positions that tells apart.

use crate::group::{GroupStructure, Model, Orbit};

/// Classes of one orbit with one colour look alike.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct PieceMask {
    pub colour: u16,
    pub shows_twist: bool,
}

impl PieceMask {
    /// The colour of the pieces that show their twist and nothing else.
    pub const POOLED: u16 = 1;
    /// A colour that no other class has.
    pub const OWN: u16 = u16::MAX;

    /// How a piece of `class` looks with this paint and `turn`.
    fn look(self, class: usize, turn: u32) -> (Self, usize, u32) {
        (self, if self.colour == Self::OWN { class } else { 0 }, if self.shows_twist { turn } else { 0 })
    }

    /// What the two show together. Two pairs of colours may by chance get one colour, so this is only to measure by.
    pub fn with(self, other: Self) -> Self {
        let mixed = (u32::from(self.colour) * 601 + u32::from(other.colour)) % 65_521;
        let colour = if self.colour.max(other.colour) == Self::OWN { Self::OWN } else { mixed as u16 };
        Self { colour, shows_twist: self.shows_twist | other.shows_twist }
    }
}

/// A paint for each class, numbered through all orbits.
pub type Abstraction = Vec<PieceMask>;

/// For each value of `orbit`, a number that it shares with those which look the same, from 0 up. `masks` are its classes'.
pub fn looks(orbit: &Orbit, masks: &[PieceMask]) -> Vec<usize> {
    let mut known = Vec::new();
    let look = |value| {
        let (class, turn) = orbit.piece(value);
        let look = masks[class].look(class, turn);
        known.iter().position(|&other| other == look).unwrap_or_else(|| {
            known.push(look);
            known.len() - 1
        })
    };
    (0..orbit.values()).map(look).collect()
}

/// Each orbit, with its part of a colouring.
pub fn by_orbit<'a>(
    model: &'a Model,
    mut masks: &'a [PieceMask],
) -> impl Iterator<Item = (&'a Orbit, &'a [PieceMask])> {
    model
        .orbits
        .iter()
        .map(move |orbit| (orbit, masks.split_off(..orbit.classes.len()).expect("each class has a paint")))
}

/// Measures colourings.
pub struct Gauge<'a> {
    structure: &'a GroupStructure,
    ln_factorials: Vec<f64>,
    /// For each orbit, the logarithms of a piece's twists in one slot, and of what the sum of twists and parity take away.
    freedoms: Vec<[f64; 3]>,
    /// For each sticker, its class and turn.
    stickers: Vec<(usize, u32)>,
    orbit_of_class: Vec<usize>,
}

impl<'a> Gauge<'a> {
    pub fn new(structure: &'a GroupStructure) -> Self {
        let (model, firsts) = (&structure.model, structure.model.first_classes());
        let freedom = |orbit: &Orbit| {
            let turns = orbit.orientations / model.tie(orbit).0;
            let is_even = orbit.slots.len() > 1
                && !model.moves.iter().any(|permutation| orbit.is_odd(|slot| permutation.pull[slot]));
            // Several goals may lie in parts of the space that no move joins.
            let kept = |factor: u32| (f64::from(factor) / structure.goals.len() as f64).max(1.0).ln();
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
    pub fn size(&self, masks: &[PieceMask]) -> f64 {
        let (mut size, mut shared) = (0.0, Vec::<(PieceMask, usize)>::with_capacity(8));
        for ((orbit, masks), [turns, sums, parity]) in by_orbit(&self.structure.model, masks).zip(&self.freedoms) {
            let (mut alike, mut twisted) = (0.0, 0);
            shared.clear();
            for (class, &mask) in orbit.classes.iter().zip(masks) {
                twisted += if mask.shows_twist { class.count } else { 0 };
                match shared.iter_mut().find(|(other, _)| *other == mask) {
                    Some((_, count)) => *count += class.count,
                    None if mask.colour == PieceMask::OWN => alike += self.ln_factorials[class.count],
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

    /// Whether stickers that look alike still do after each of `symmetries`. Only then may those reduce a table.
    pub fn is_kept_by(&self, masks: &[PieceMask], symmetries: &[usize]) -> bool {
        let look = |sticker: usize| {
            let (class, turn) = self.stickers[sticker];
            (self.orbit_of_class[class], masks[class].look(class, turn))
        };
        symmetries.iter().all(|&symmetry| {
            let mut images = Vec::with_capacity(16);
            self.structure.symmetries.all[symmetry].stickers.iter().enumerate().all(|(sticker, &image)| {
                let (old, new) = (look(sticker), look(image));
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
