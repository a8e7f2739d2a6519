//! Colourings: the abstractions of a permutation puzzle.
//!
//! A colouring gives each sticker a colour, and sees of a position only the colour that each point shows. Stickers of
//! one colour still have one colour when their pieces are turned, so the colours of a slot follow from one of them, and
//! a move acts on the colours alone. The colours that turn into each other make a [`Kind`] of piece.

use std::ops::Range;

use itertools::Itertools;
use num_integer::Integer;

use crate::group::{GroupStructure, Model, Orbit, Value};
use crate::puzzle::Permutation;

/// A value of some orbit, numbered as by [`Model::first_values`].
pub type Sticker = u16;

/// A set of symmetries, with a bit for each.
pub type SymmetrySet = u128;

pub fn members(set: SymmetrySet) -> impl Iterator<Item = usize> {
    let without_lowest = |rest: &SymmetrySet| Some(rest & (rest - 1)).filter(|&rest| rest != 0);
    std::iter::successors((set != 0).then_some(set), without_lowest).map(|rest| rest.trailing_zeros() as usize)
}

/// For each sticker its colour, which is the least sticker that has it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Colouring(pub Vec<Sticker>);

/// Pieces that a colouring cannot tell apart.
pub struct Kind {
    /// The colour that such a piece shows after 0, 1, … turns, until it repeats.
    pub colours: Vec<Sticker>,
    pub pieces: usize,
}

/// What colourings need to know of a puzzle's stickers.
pub struct Stickers<'a> {
    pub structure: &'a GroupStructure,
    firsts: Vec<usize>,
    /// For each sticker, what it becomes when its piece is turned once.
    turned: Vec<Sticker>,
    /// For each orbit, the modulus to which a piece's slot decides its twist, and the logarithms of the factors by
    /// which the invariant sum of twists and the invariant parity divide its positions.
    invariants: Vec<(u32, f64, f64)>,
}

impl Colouring {
    /// Whether stickers that have one colour here have one colour in `other` too.
    pub fn refines(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).all(|(&least, &colour)| other.0[usize::from(least)] == colour)
    }

    /// Whether it gives all of `stickers` one colour.
    pub fn hides(&self, stickers: Range<usize>) -> bool {
        self.0[stickers].iter().all_equal()
    }

    /// The same colouring, but with one colour for each of these ranges of stickers.
    pub fn hiding(&self, orbits: impl Iterator<Item = Range<usize>>) -> Self {
        let mut colours = self.0.clone();
        orbits.for_each(|stickers| colours[stickers.clone()].fill(stickers.start as Sticker));
        Self(colours)
    }
}

impl<'a> Stickers<'a> {
    pub fn new(structure: &'a GroupStructure) -> Self {
        let (model, firsts) = (&structure.model, structure.model.first_values());
        let turned = model.orbits.iter().zip(&firsts).flat_map(|(orbit, &first)| {
            (0..orbit.values()).map(move |value| (first + orbit.turned(value, 1) as usize) as Sticker)
        });
        let invariants = |orbit: &Orbit| {
            let (tie, is_odd) = (model.tie(orbit).0, |step: &Permutation| orbit.is_odd(|slot| step.pull[slot]));
            let is_even = orbit.slots.len() > 1 && !model.moves.iter().any(is_odd);
            // Several goals may lie in parts of the space that no move joins.
            let ln_divisor = |divisor: u32| (f64::from(divisor) / structure.goals.len() as f64).max(1.0).ln();
            (tie, ln_divisor(model.sum_modulus(orbit) / tie), ln_divisor(1 + u32::from(is_even)))
        };
        Self { turned: turned.collect(), invariants: model.orbits.iter().map(invariants).collect(), firsts, structure }
    }

    pub fn model(&self) -> &'a Model {
        &self.structure.model
    }

    pub fn of_orbit(&self, orbit: usize) -> Range<usize> {
        self.firsts[orbit]..self.firsts[orbit + 1]
    }

    #[inline]
    pub fn in_slot(&self, slot: usize, value: Value) -> usize {
        self.firsts[self.model().orbit_of[slot]] + value as usize
    }

    /// The colouring that hides nothing.
    pub fn distinct(&self) -> Colouring {
        Colouring((0..self.turned.len() as Sticker).collect())
    }

    /// The pairs of stickers that need one colour, if `permutation` is to leave the colours of the goal as they are.
    pub fn mixed_by(&self, permutation: &Permutation) -> Vec<[usize; 2]> {
        let goal = &self.structure.goals[0];
        let pair = |slot: usize| {
            let moved = self.model().orbit(slot).turned(goal[permutation.pull[slot]], permutation.twists[slot]);
            [goal[slot], moved].map(|value| self.in_slot(slot, value))
        };
        (0..goal.len()).map(pair).filter(|[one, other]| one != other).collect()
    }

    /// The finest colouring that gives one colour to each of `pairs` and to all that `colouring` does, and is kept by
    /// the `symmetries`, which must keep `colouring` (Atkinson, 1975). Each pair must be of one orbit.
    pub fn merged(&self, colouring: &Colouring, mut pairs: Vec<[usize; 2]>, symmetries: &[usize]) -> Colouring {
        let mut parents = colouring.0.clone();
        let root = |parents: &[Sticker], mut sticker: usize| {
            while usize::from(parents[sticker]) != sticker {
                sticker = parents[sticker].into();
            }
            sticker
        };
        while let Some(pair) = pairs.pop() {
            let [one, other] = pair.map(|sticker| root(&parents, sticker));
            if one != other {
                parents[one.max(other)] = one.min(other) as Sticker;
                pairs.push(pair.map(|sticker| self.turned[sticker].into()));
                for &symmetry in symmetries {
                    pairs.push(pair.map(|sticker| self.structure.symmetries.all[symmetry].stickers[sticker]));
                }
            }
        }
        Colouring((0..parents.len()).map(|sticker| root(&parents, sticker) as Sticker).collect())
    }

    /// A group of symmetries that map colours to colours. Only those act on abstract positions, and may reduce a table.
    pub fn stabiliser(&self, Colouring(colours): &Colouring) -> SymmetrySet {
        let keeps = |images: &[usize]| {
            colours.iter().zip(images).all(|(&least, &image)| colours[images[usize::from(least)]] == colours[image])
        };
        let symmetries = &self.structure.symmetries;
        symmetries
            .subgroup_within(symmetries.all.iter().positions(|own| keeps(&own.stickers)).map(|bit| 1 << bit).sum())
    }

    pub fn kinds(&self, Colouring(colours): &Colouring, orbit: usize) -> Vec<Kind> {
        let (own, mut kinds) = (&self.model().orbits[orbit], Vec::<Kind>::new());
        for (index, class) in own.classes.iter().enumerate() {
            let first = colours[self.firsts[orbit] + own.value(index, 0) as usize];
            if let Some(kind) = kinds.iter_mut().find(|kind| kind.colours.contains(&first)) {
                kind.pieces += class.count;
                continue;
            }
            let turned = |&colour: &Sticker| Some(colours[usize::from(self.turned[usize::from(colour)])]);
            let cycle = std::iter::successors(Some(first), |colour| turned(colour).filter(|&next| next != first));
            kinds.push(Kind { colours: cycle.collect(), pieces: class.count });
        }
        kinds
    }

    /// The logarithm of about how many abstract positions the moves can reach.
    pub fn ln_positions(&self, colouring: &Colouring) -> f64 {
        let ln_factorial = |count: usize| (2..=count).map(|factor| factor as f64).product::<f64>().ln();
        let of_orbit = |(index, (orbit, &(tie, ln_sums, ln_parities))): (usize, (&Orbit, &(u32, f64, f64)))| {
            let kinds = self.kinds(colouring, index);
            let ln_twists = |kind: &Kind| {
                let turns = kind.colours.len() as u32;
                kind.pieces as f64 * f64::from(turns / turns.gcd(&tie)).ln()
            };
            let shows_twists = kinds.iter().all(|kind| kind.colours.len() == orbit.orientations as usize);
            ln_factorial(orbit.slots.len())
                + kinds.iter().map(|kind| ln_twists(kind) - ln_factorial(kind.pieces)).sum::<f64>()
                - if shows_twists { ln_sums } else { 0.0 }
                - if kinds.len() == orbit.slots.len() { ln_parities } else { 0.0 }
        };
        self.model().orbits.iter().zip(&self.invariants).enumerate().map(of_orbit).sum::<f64>().max(0.0)
    }

    /// Whether the inverse of a position may be looked up. That needs one goal, moves that can be taken back, and
    /// distinct pieces in each orbit that `colouring` shows. The other orbits are left out of the inverse.
    pub fn may_invert(&self, colouring: &Colouring, has_inverses: bool) -> bool {
        let suits = |(index, orbit): (usize, &Orbit)| orbit.is_plain() || colouring.hides(self.of_orbit(index));
        has_inverses && self.structure.goals.len() == 1 && self.model().orbits.iter().enumerate().all(suits)
    }

    /// One symmetry for each different image of a colouring with this `stabiliser`, beginning with the identity.
    pub fn views(&self, stabiliser: SymmetrySet) -> Vec<usize> {
        let products = &self.structure.symmetries.products;
        let is_first_of_coset =
            |&view: &usize| members(stabiliser).all(|kept| usize::from(products[kept][view]) >= view);
        (0..products.len()).filter(is_first_of_coset).collect()
    }
}
