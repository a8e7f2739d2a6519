//! A stabiliser chain (Sims, 1970).
//!
//! Each level has a base point, and for each point that can be brought there while the earlier base points
//! stay put, one element that does so. Every element of the group is one such choice from each level.
//!
//! A chain begins as a sketch from random elements. All that it holds is then truly in the group, and it nearly
//! always holds all of it. Only a [completed](Chain::complete) chain proves that something is not in the group.

use num_bigint::BigUint;
use rand::RngExt;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use super::{Model, Point};
use crate::control::Limits;

type Element = Vec<Point>;

/// The most points in all of a chain's elements together.
const MOST_ENTRIES: f64 = 6.6e7;

pub struct Chain {
    levels: Vec<Level>,
    /// The points that have been looked at to complete it.
    work: usize,
}

struct Level {
    base: Point,
    /// Each with the number of the orbit's points at which it has been checked.
    generators: Vec<(Element, usize)>,
    /// Each point, with an element that takes it to the base.
    orbit: Vec<(Point, Element)>,
    /// For each point, its place in `orbit`.
    places: Vec<Option<Point>>,
}

impl Level {
    fn new(base: Point, points: usize, generators: &[Element]) -> Self {
        let mut places = vec![None; points];
        places[base as usize] = Some(0);
        let generators = generators.iter().map(|generator| (generator.clone(), 0)).collect();
        let mut level = Self { base, generators, orbit: vec![(base, (0..points as Point).collect())], places };
        level.spread();
        level
    }

    /// Closes the orbit under the generators.
    fn spread(&mut self) {
        let mut done = 0;
        while done < self.orbit.len() {
            for (generator, _) in &self.generators {
                let (point, back) = &self.orbit[done];
                let next = generator[*point as usize];
                if self.places[next as usize].is_none() {
                    let back = carried(back, generator);
                    self.places[next as usize] = Some(self.orbit.len() as Point);
                    self.orbit.push((next, back));
                }
            }
            done += 1;
        }
    }

    /// Makes `element` fix the base, if the orbit has the point that it takes the base to.
    fn sift(&self, element: &mut [Point]) -> bool {
        let Some(place) = self.places[element[self.base as usize] as usize] else { return false };
        if place > 0 {
            let back = &self.orbit[place as usize].1;
            element.iter_mut().for_each(|point| *point = back[*point as usize]);
        }
        true
    }

    /// A generator that has not been checked at some point, times the element that takes the base to that point.
    fn unchecked(&mut self) -> Option<Element> {
        let (generator, checked) = self.generators.iter_mut().find(|(_, checked)| *checked < self.orbit.len())?;
        *checked += 1;
        Some(carried(generator, &self.orbit[*checked - 1].1))
    }
}

/// `items`, with the one at each point taken to that point's image.
fn carried<T: Copy>(items: &[T], by: &[Point]) -> Vec<T> {
    let mut carried = items.to_vec();
    items.iter().zip(by).for_each(|(&item, &to)| carried[to as usize] = item);
    carried
}

/// Product replacement (Celler and others, 1995): what `pool` generates stays the same.
fn mix(pool: &mut [Element], rounds: usize, random: &mut Xoshiro256PlusPlus) {
    for one in (0..rounds).flat_map(|_| 0..pool.len()).collect::<Vec<_>>() {
        let other = (one + random.random_range(1..pool.len())) % pool.len();
        let [one, other] = pool.get_disjoint_mut([one, other]).expect("they differ");
        one.iter_mut().for_each(|point| *point = other[*point as usize]);
    }
}

impl Chain {
    /// The bytes that a chain for `model` may take, unless it is too large to be worth its time.
    pub fn bytes(model: &Model) -> Option<u64> {
        let points: f64 = model.orientations.iter().map(|&orientations| f64::from(orientations)).sum();
        let elements = |slots: f64, orientations: f64| {
            slots * (slots + 1.0) / 2.0 * orientations + slots * (model.orbits.len() + 20) as f64
        };
        // An element is a vector of its own, which costs as much as so many points.
        let entries = (points + 32.0)
            * model
                .orbits
                .iter()
                .map(|orbit| elements(orbit.slots.len() as f64, orbit.orientations.into()))
                .sum::<f64>();
        (entries <= MOST_ENTRIES && points < f64::from(Point::MAX))
            .then_some(entries as u64 * size_of::<Point>() as u64)
    }

    /// `base` is every slot, in some order.
    pub fn random_schreier_sims(model: &Model, base: &[usize]) -> Self {
        let (firsts, mut random) = (model.first_points(), Xoshiro256PlusPlus::seed_from_u64(0));
        let points = firsts[model.slots()];
        // Each orbit may have a parity or a twist of its own, for which a generator is needed.
        // Each spare one halves the chance that a level misses any.
        let enough = model.orbits.len() + 6 + 2 * (base.len() + 1).ilog2() as usize;
        let mut pool: Vec<Element> =
            model.generators().into_iter().map(|permutation| model.on_points(permutation)).collect();
        let mut first = Some(pool.clone());
        pool.resize(pool.len().max(enough), (0..points as Point).collect());
        mix(&mut pool, 20, &mut random);
        let level = |&slot: &usize| {
            let is_identity = |element: &&Element| element.iter().zip(0..).all(|(&image, point)| image == point);
            pool.truncate(enough);
            let generators =
                first.take().unwrap_or_else(|| pool.iter().filter(|element| !is_identity(element)).cloned().collect());
            let level = Level::new(firsts[slot] as Point, points, &generators);
            if level.orbit.len() > 1 {
                mix(&mut pool, 3, &mut random);
                pool.iter_mut().for_each(|element| assert!(level.sift(element), "the orbit is closed"));
            }
            level
        };
        Self { levels: base.iter().map(level).collect(), work: 0 }
    }

    /// Checks Schreier's generators from the last level up, and adds those that are missing. It says whether it ended.
    pub fn complete(&mut self, most_work: usize, limits: &Limits<'_>) -> bool {
        let mut above = self.levels.len();
        while let Some(level) = above.checked_sub(1) {
            if self.work > most_work || limits.check().is_err() {
                return false;
            }
            let Some(mut element) = self.levels[level].unchecked() else {
                above = level;
                continue;
            };
            self.work += element.len() * (self.levels.len() - level);
            if let Some(lacking) = (level..self.levels.len()).find(|&deeper| !self.levels[deeper].sift(&mut element)) {
                for deeper in &mut self.levels[level + 1..=lacking] {
                    deeper.generators.push((element.clone(), 0));
                    deeper.spread();
                }
                above = lacking + 1;
            }
        }
        true
    }

    /// The number of its elements.
    pub fn order(&self) -> BigUint {
        self.levels.iter().map(|level| BigUint::from(level.orbit.len())).product()
    }

    pub fn rough_order(&self) -> f64 {
        self.levels.iter().map(|level| level.orbit.len() as f64).product()
    }

    /// It is sure only where it says yes, unless the chain is complete.
    pub fn has(&self, mut element: Vec<Point>) -> bool {
        self.levels.iter().all(|level| level.sift(&mut element))
    }

    /// One of its elements, each as likely as any other.
    pub fn random(&self, points: usize, random: &mut Xoshiro256PlusPlus) -> Vec<Point> {
        let times = |element: Vec<Point>, level: &Level| {
            carried(&element, &level.orbit[random.random_range(0..level.orbit.len())].1)
        };
        self.levels.iter().fold((0..points as Point).collect(), times)
    }

    /// What can be made of `faces` by bringing one that `suits` to a level's base, with the earlier bases kept.
    pub fn choices<'a, T: Copy>(
        &'a self,
        level: usize,
        stickers: &'a [T],
        suits: impl Fn(T) -> bool + 'a,
    ) -> impl Iterator<Item = Vec<T>> + 'a {
        let orbit = self.levels[level].orbit.iter();
        orbit.filter(move |(point, _)| suits(stickers[*point as usize])).map(|(_, back)| carried(stickers, back))
    }
}
