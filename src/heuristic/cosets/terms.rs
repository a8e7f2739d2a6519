//! The keys of abstract positions: two positions get the same key exactly if the abstraction cannot tell them apart.
//!
//! A key is a number in mixed radix, so unlike a hash it has no collisions, which could make a database inadmissible.

use itertools::Itertools;

use super::abstraction::{PieceMask, abstract_values, by_orbit};
use crate::group::{Model, Value};
use crate::heuristic::keys::{LANE_BITS, Terms};

/// The terms of the keys of the abstraction `masks`, or `None` if a key would not fit 64 bits.
pub fn terms(model: &Model, masks: &[PieceMask]) -> Option<Terms> {
    let (mut terms, mut unit) = (Vec::new(), 1_u64 << LANE_BITS);
    let mut digit = |radix: usize| {
        Some(unit).filter(|_| {
            unit.checked_mul(radix as u64).filter(|&next| next <= 1 << 63).inspect(|&next| unit = next).is_some()
        })
    };
    for (orbit, masks) in by_orbit(model, masks) {
        let (slots, abstract_values) = (orbit.slots.len(), abstract_values(orbit, masks));
        // Each slot has a digit that says what is there. If it makes the key shorter, each piece that has no twin has a
        // digit instead that says where it is.
        let lone = (0..masks.len())
            .filter(|&class| masks[class].label == PieceMask::OWN && orbit.classes[class].count == 1)
            .collect_vec();
        let turns = |class: usize| if masks[class].shows_twist { orbit.orientations as usize } else { 1 };
        let shown = |lone: &[usize]| {
            (0..orbit.values())
                .filter(|&value| !lone.contains(&orbit.piece(value).0))
                .map(|value| abstract_values[value as usize])
                .unique()
                .collect_vec()
        };
        let bits = |lone: &[usize]| {
            slots as f64 * (shown(lone).len().max(1) as f64).log2()
                + lone.iter().map(|&class| ((slots * turns(class)) as f64).log2()).sum::<f64>()
        };
        let lone = if bits(&lone) < bits(&[]) { &lone[..] } else { &[] };
        let (shown, lone_units) =
            (shown(lone), lone.iter().map(|&class| digit(slots * turns(class))).collect::<Option<Vec<_>>>()?);
        for slot in 0..slots {
            let slot_unit = digit(shown.len().max(1))?;
            let term = |value: Value| match (
                orbit.piece(value),
                shown.iter().position(|&abstract_value| abstract_value == abstract_values[value as usize]),
            ) {
                (_, Some(abstract_value)) => slot_unit * abstract_value as u64,
                ((class, turn), None) => {
                    let unit = lone_units
                        [lone.iter().position(|&other| other == class).expect("a piece that is not shown is lone")];
                    unit * (slot * turns(class) + turn as usize % turns(class)) as u64
                }
            };
            terms.push((0..orbit.values()).map(term).collect());
        }
    }
    Some(Terms(terms))
}
