//! The terms of keys that are equal exactly where two positions look alike in a colouring.

use itertools::Itertools;

use super::abstraction::{PieceMask, by_orbit, looks};
use crate::group::{Model, Value};
use crate::heuristic::keys::{LANE_BITS, Terms};

/// It is none, if the keys would be too long.
pub fn terms(model: &Model, masks: &[PieceMask]) -> Option<Terms> {
    let (mut terms, mut unit) = (Vec::new(), 1_u64 << LANE_BITS);
    let mut digit = |radix: usize| {
        Some(unit).filter(|_| {
            unit.checked_mul(radix as u64).filter(|&next| next <= 1 << 63).inspect(|&next| unit = next).is_some()
        })
    };
    for (orbit, masks) in by_orbit(model, masks) {
        let (slots, looks) = (orbit.slots.len(), looks(orbit, masks));
        // A digit for each slot says what is there; but a piece that has no twin may have one that says where it is.
        let lone = (0..masks.len())
            .filter(|&class| masks[class].colour == PieceMask::OWN && orbit.classes[class].count == 1)
            .collect_vec();
        let turns = |class: usize| if masks[class].shows_twist { orbit.orientations as usize } else { 1 };
        let shown = |lone: &[usize]| {
            (0..orbit.values())
                .filter(|&value| !lone.contains(&orbit.piece(value).0))
                .map(|value| looks[value as usize])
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
            let term =
                |value: Value| match (orbit.piece(value), shown.iter().position(|&look| look == looks[value as usize]))
                {
                    (_, Some(look)) => slot_unit * look as u64,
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
