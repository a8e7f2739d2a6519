//! Solves a large permutation puzzle by inserting 3-cycles into a solution, wherever their moves cancel.
//!
//! In most orbits of a large puzzle some commutator cycles three pieces and moves nothing else. Here those orbits are
//! called *free*, and the rest *special*: a cube's corners, for one. The caller solves the special orbits, which gives a
//! *skeleton*, as cubers call it. Single moves that leave the special orbits alone then put many pieces right at once, and
//! make each orbit's parity even. Commutators that are inserted into the solution do the rest.
//!
//! The plan is that of the winners of Kaggle's Santa 2023, KMCoders. Here everything is derived from the moves, and one
//! simulated annealing makes all the insertions.
//!
//! [`commutators`] lists the short words, and [`triples`] gives each free orbit all its 3-cycles. A [`draft`] is the
//! solution so far, and its [`residue`] is what that lacks. [`anneal`] improves it.

mod anneal;
mod commutators;
mod draft;
mod residue;
mod special;
mod triples;

use anneal::Annealer;
use commutators::Commutators;
use draft::Draft;
use itertools::Itertools;
use num_bigint::BigUint;
use rand::{RngExt, SeedableRng};
use residue::{ANY, Residue};
pub use special::Special;
use triples::{MOST_POINTS, Triples};

use super::words::alphabet::{Alphabet, Letter};
use super::{MOST_MOVES, Random, Round};
use crate::control::{Limits, Stop};
use crate::group::{GoalConstraint, Model, Point, Value};
use crate::platform::share;

/// A smaller orbit is left to the skeleton.
const FEWEST_POINTS: usize = 5;

/// What all starts of one model share.
pub struct Tools {
    commutators: Commutators,
    /// The 3-cycles of each free orbit, and that orbit's place in the model.
    orbits: Vec<Triples>,
    places: Vec<usize>,
    /// The letters that move only free orbits, in order, and for each the free orbits on which it is odd.
    free: Vec<Letter>,
    parities: Vec<BigUint>,
}

impl Tools {
    /// It is `None` if no orbit is free.
    pub fn new(model: &Model, alphabet: &Alphabet, limits: &Limits<'_>) -> Result<Option<Self>, Stop> {
        let may_be_free = |orbit: &crate::group::Orbit| {
            orbit.orientations == 1 && (FEWEST_POINTS..=MOST_POINTS).contains(&orbit.slots.len())
        };
        let (candidates, firsts) = (model.orbits.iter().positions(may_be_free).collect_vec(), model.first_points());
        let points = |place: usize| (firsts[model.orbits[place].slots.start] as Point, model.orbits[place].slots.len());
        let mut orbit_of = vec![None; alphabet.points];
        for (number, (first, count)) in candidates.iter().map(|&place| points(place)).enumerate() {
            orbit_of[first.into()..][..count].fill(Some(number));
        }
        if candidates.is_empty() || !alphabet.has_products() {
            return Ok(None);
        }
        let mut commutators = Commutators::new(alphabet, &orbit_of, limits)?;
        let (mut orbits, mut places) = (Vec::new(), candidates.clone());
        // Leaving out an orbit renumbers the commutators, so the tables are then made again.
        while orbits.len() < places.len() {
            let three_cycles = commutators.all.iter().positions(|own| own.effect().len() == 3);
            let listed =
                three_cycles.into_group_map_by(|&index| orbit_of[usize::from(commutators.all[index].effect()[0][0])]);
            let (mut held, mut kept) = (size_of_val(&*commutators.all) as u64, Vec::new());
            orbits.clear();
            for &place in &places {
                let ((first, count), none) = (points(place), Vec::new());
                let own = listed.get(&orbit_of[usize::from(first)]).unwrap_or(&none);
                match Triples::new(alphabet, (first, count), (&commutators, own), &limits.beside(held))? {
                    Some(triples) => (held, _, _) = (held + triples.bytes(), orbits.push(triples), kept.push(place)),
                    None => orbit_of[first.into()..][..count].fill(None),
                }
            }
            if kept.len() < places.len() {
                (commutators, orbits) =
                    (commutators.within(|point| orbit_of[usize::from(point)].is_some()), Vec::new());
            }
            places = kept;
        }
        let is_free = |&letter: &Letter| {
            alphabet.supports[letter as usize].iter().all(|&point| orbit_of[usize::from(point)].is_some())
        };
        let free = alphabet.letters().filter(is_free).collect_vec();
        let parity = |&letter: &Letter| {
            let is_odd = |&place: &usize| {
                let (orbit, pull) = (&model.orbits[place], &alphabet.pulls[letter as usize]);
                orbit.is_odd(|slot| usize::from(pull[firsts[slot]]) - firsts[orbit.slots.start] + orbit.slots.start)
            };
            bits(places.iter().positions(is_odd))
        };
        let parities = free.iter().map(parity).collect();
        Ok((!places.is_empty()).then_some(Self { commutators, orbits, places, free, parities }))
    }

    pub fn bytes(&self) -> u64 {
        size_of_val(&*self.commutators.all) as u64 + self.orbits.iter().map(Triples::bytes).sum::<u64>()
    }

    /// The places in the model of the orbits that are not free.
    fn special_orbits(&self, model: &Model) -> Vec<usize> {
        (0..model.orbits.len()).filter(|place| self.places.binary_search(place).is_err()).collect()
    }

    /// Free letters that together make every orbit even, if there are such. It is Gaussian elimination over GF(2).
    fn parity_letters(&self, residue: &Residue) -> Option<Vec<Letter>> {
        let matters = bits(residue.orbits.iter().positions(|orbit| orbit.is_distinct));
        // Each row has some orbits, and the letters that are odd on just those. Its lowest orbit is in no later row.
        let mut rows: Vec<(BigUint, BigUint)> = Vec::new();
        let reduced = |row: (BigUint, BigUint), rows: &[(BigUint, BigUint)]| {
            rows.iter().fold(row, |(orbits, letters), (others, theirs)| match others.trailing_zeros() {
                Some(lowest) if orbits.bit(lowest) => (orbits ^ others, letters ^ theirs),
                _ => (orbits, letters),
            })
        };
        for (place, parities) in self.parities.iter().enumerate() {
            rows.extend(
                Some(reduced((parities & &matters, bits([place].into_iter())), &rows)).filter(|row| row.0.bits() > 0),
            );
        }
        let (left, letters) =
            reduced((bits((0..residue.orbits.len()).filter(|&orbit| residue.is_odd(orbit))), BigUint::ZERO), &rows);
        (left.bits() == 0).then(|| {
            (0..letters.bits()).filter(|&place| letters.bit(place)).map(|place| self.free[place as usize]).collect()
        })
    }

    /// What `skeleton` leaves of `start`, unless no insertions could take that to `goal`.
    pub fn residue(
        &self,
        (model, alphabet): (&Model, &Alphabet),
        start: &[Value],
        goal: &[GoalConstraint],
        skeleton: &[Letter],
    ) -> Option<Residue> {
        let kind = |(slot, _): (usize, u32)| model.orbit(slot).classes[model.orbit(slot).piece(start[slot]).0].kind;
        let kinds = model.points().map(kind).collect_vec();
        let ends = alphabet.pull_of(skeleton).into_iter().map(|from| kinds[usize::from(from)]).collect();
        let wanted = model.points().map(|(slot, _)| goal[slot].kind.unwrap_or(ANY)).collect();
        let orbits = self.orbits.iter().map(|own| own.first.into()..usize::from(own.first) + own.points);
        Residue::new(ends, wanted, orbits).filter(|residue| self.parity_letters(residue).is_some())
    }

    /// Makes a whole solution of a `skeleton` and its `residue`. Each thread tries by itself, and the best counts.
    pub fn finish(
        &self,
        alphabet: &Alphabet,
        skeleton: Vec<Letter>,
        residue: Residue,
        round: &mut Round<'_>,
    ) -> Result<Option<Vec<Letter>>, Stop> {
        let (draft, seconds, limits) = (Draft::new(alphabet, skeleton, residue), round.seconds, round.limits);
        let annealer = |_| {
            let random = Random::seed_from_u64(round.random.random());
            (Annealer { tools: self, alphabet, draft: draft.clone(), random, limits, tried: 0 }, None)
        };
        let mut attempts = (0..limits.threads).map(annealer).collect_vec();
        let ended = share(&mut vec![(); limits.threads], attempts.iter_mut(), |(), (annealer, word)| {
            annealer.run(seconds).map(|found| *word = found)
        });
        *round.expanded += attempts.iter().map(|(annealer, _)| annealer.tried).sum::<u64>();
        let best = attempts.into_iter().filter_map(|(_, word)| word).min_by_key(|word| alphabet.cost(word));
        // A limit that stops one thread does not undo what another has finished.
        best.filter(|word| alphabet.cost(word) <= MOST_MOVES).map_or(ended.map(|()| None), |word| Ok(Some(word)))
    }
}

fn bits(places: impl Iterator<Item = usize>) -> BigUint {
    places.fold(BigUint::ZERO, |mut bits, place| {
        bits.set_bit(place as u64, true);
        bits
    })
}
