//! The goals of a model that has a [`Tolerance`].

use hashbrown::HashMap;
use itertools::Itertools;

use super::{Model, NearGoal, Value};

/// For each goal, slot and value, how many of the puzzle's places differ from that goal.
pub type Misses = Vec<Vec<Vec<u32>>>;

/// A position is solved if at most so many of the puzzle's own `places` differ from one of the model's goals.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tolerance {
    pub places: u32,
    /// It is given where a slot is a piece of several stickers, and is 0 just where the value meets the goal. Without it,
    /// each slot is one place.
    pub misses: Option<Misses>,
}

impl Tolerance {
    /// The places that differ from a `goal` of `model` where `slot` holds `value`.
    #[inline]
    pub fn misses(&self, model: &Model, goal: usize, slot: usize, value: Value) -> u32 {
        match &self.misses {
            Some(misses) => misses[goal][slot][value as usize],
            None => u32::from(!model.orbit(slot).meets(value, &model.goals[goal][slot])),
        }
    }

    /// The fewest and the most places that can differ in a `slot` that does not meet a `goal`.
    pub fn extremes(&self, goal: usize, slot: usize) -> (u32, u32) {
        let counts = self.misses.iter().flat_map(|misses| &misses[goal][slot]).copied();
        counts.filter(|&count| count > 0).minmax().into_option().unwrap_or((1, 1))
    }

    /// A lower bound on the places that differ in a `slot`, if it is the only one of its orbit that does not meet a `goal`.
    ///
    /// Where the goal names exactly the orbit's pieces, the others leave that slot its own piece, which must be twisted.
    pub fn fewest_alone(&self, model: &Model, goal: usize, slot: usize) -> u32 {
        let Some(misses) = &self.misses else { return 1 };
        let (orbit, wanted) = (model.orbit(slot), &model.goals[goal]);
        let kinds = orbit.classes.iter().flat_map(|class| std::iter::repeat_n(Some(class.kind), class.count));
        let is_complete = kinds.counts() == wanted[orbit.slots.clone()].iter().map(|own| own.kind).counts();
        let is_left =
            |&value: &Value| !is_complete || wanted[slot].kind == Some(orbit.classes[orbit.piece(value).0].kind);
        let counts = (0..orbit.values()).filter(is_left).map(|value| misses[goal][slot][value as usize]);
        counts.filter(|&count| count > 0).min().unwrap_or(self.places + 1)
    }

    pub fn is_met(&self, model: &Model, value_in: impl Fn(usize) -> Value) -> bool {
        (0..model.goals.len()).any(|goal| {
            let mut misses = (0..model.slots()).map(|slot| self.misses(model, goal, slot, value_in(slot)));
            misses.try_fold(self.places, u32::checked_sub).is_some()
        })
    }

    /// The solved positions around each goal of `model`.
    pub fn near_goals<'a>(&'a self, model: &'a Model) -> impl Iterator<Item = NearGoal<'a>> {
        (0..model.goals.len()).map(move |goal| {
            let mut kinds = HashMap::new();
            let mut number = |orbit: usize, kind: u32| {
                let next = kinds.len();
                *kinds.entry((orbit, kind)).or_insert(next)
            };
            let (mut classes, mut values) = (Vec::new(), Vec::new());
            for (index, orbit) in model.orbits.iter().enumerate() {
                values.push((0..orbit.values()).map(|value| (value, classes.len() + orbit.piece(value).0)).collect());
                classes.extend(orbit.classes.iter().map(|class| (number(index, class.kind), class.count)));
            }
            let slots = model.orbit_of.iter().zip(&model.goals[goal]);
            let slots = slots.map(|(&orbit, wanted)| (orbit, wanted.kind.map(|kind| number(orbit, kind)))).collect();
            let misses = Box::new(move |slot, value| self.misses(model, goal, slot, value));
            NearGoal { classes, values, slots, misses, tolerance: self.places }
        })
    }
}
