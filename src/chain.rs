//! A stabiliser chain, also called a base and strong generating set (Sims, 1970; Seress, *Permutation Group
//! Algorithms*, 2003, chapter 4).
//!
//! Level i stands for the subgroup that fixes the base points of all earlier levels. It holds the orbit of its own base
//! point under that subgroup, and a *transversal*: for each point of the orbit, one element that takes it to the base
//! point. Every element of the group is a product of one transversal element from each level, in just one way. So the
//! group's order is the product of the orbits' sizes, and membership is tested by *sifting*: dividing out one level's
//! element after another.
//!
//! A chain is first built by randomised Schreier–Sims. All that it then holds is in the group, and it nearly always
//! holds the whole group. Only after [`Chain::complete`] does it prove that something is not in the group.

use num_bigint::BigUint;
use rand::RngExt;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use crate::control::Limits;

/// What a group permutes: a slot together with one of its orientations. On a cube it is the place of one facelet.
pub type Point = u16;
type Element = Vec<Point>;

/// Random generators beyond those that a level may need. Each halves the chance that the level is incomplete.
const SPARE_GENERATORS: usize = 6;
/// Rounds of product replacement that make the moves into nearly random elements.
const FIRST_MIXING_ROUNDS: usize = 20;
/// Further rounds before each level. Few are needed, as the elements are nearly random already.
const MIXING_ROUNDS_PER_LEVEL: usize = 3;

pub struct Chain {
    levels: Vec<Level>,
    /// The work that [`Chain::complete`] has done so far, in points looked at.
    work: usize,
}

struct Level {
    base: Point,
    /// Each generator, with how many of the orbit's points have had their Schreier generator checked for it.
    generators: Vec<(Element, usize)>,
    /// The transversal: each point of the orbit, with an element that takes it to the base point.
    orbit: Vec<(Point, Element)>,
    /// For each point, its index in `orbit`.
    places: Vec<Option<Point>>,
}

impl Level {
    fn new(base: Point, points: usize, generators: &[Element]) -> Self {
        let mut places = vec![None; points];
        places[base as usize] = Some(0);
        let generators = generators.iter().map(|generator| (generator.clone(), 0)).collect();
        let mut level = Self { base, generators, orbit: vec![(base, (0..points as Point).collect())], places };
        level.extend_orbit();
        level
    }

    /// Closes the orbit under the generators.
    fn extend_orbit(&mut self) {
        let mut done = 0;
        while done < self.orbit.len() {
            for (generator, _) in &self.generators {
                let (point, to_base) = &self.orbit[done];
                let next = generator[*point as usize];
                if self.places[next as usize].is_none() {
                    let to_base = permuted(to_base, generator);
                    self.places[next as usize] = Some(self.orbit.len() as Point);
                    self.orbit.push((next, to_base));
                }
            }
            done += 1;
        }
    }

    /// One step of sifting: multiplies `element` by the transversal element that makes it fix the base point. Returns
    /// false if there is none, because `element` takes the base point out of the orbit.
    fn sift(&self, element: &mut [Point]) -> bool {
        let Some(place) = self.places[element[self.base as usize] as usize] else { return false };
        if place > 0 {
            let to_base = &self.orbit[place as usize].1;
            element.iter_mut().for_each(|point| *point = to_base[*point as usize]);
        }
        true
    }

    /// The next product of a generator and the element that takes the base point to a point of the orbit. Sifted
    /// through this level it is a Schreier generator, and these generate the next level's subgroup (Schreier's lemma).
    fn next_schreier_generator(&mut self) -> Option<Element> {
        let (generator, checked) = self.generators.iter_mut().find(|(_, checked)| *checked < self.orbit.len())?;
        *checked += 1;
        Some(permuted(generator, &self.orbit[*checked - 1].1))
    }
}

/// `items`, with the one at each point taken to that point's image.
fn permuted<T: Copy>(items: &[T], by: &[Point]) -> Vec<T> {
    let mut permuted = items.to_vec();
    items.iter().zip(by).for_each(|(&item, &to)| permuted[to as usize] = item);
    permuted
}

/// Replaces each element by its product with a random other one (Celler and others, 1995). The pool still generates the
/// same group, and its elements soon look like random ones.
fn product_replacement(pool: &mut [Element], rounds: usize, random: &mut Xoshiro256PlusPlus) {
    for one in (0..rounds).flat_map(|_| 0..pool.len()).collect::<Vec<_>>() {
        let other = (one + random.random_range(1..pool.len())) % pool.len();
        let [one, other] = pool.get_disjoint_mut([one, other]).expect("they differ");
        one.iter_mut().for_each(|point| *point = other[*point as usize]);
    }
}

impl Chain {
    /// Builds a chain that is very likely complete, for a group with so many `points` in so many `orbits`. Only the
    /// identity may fix the whole `base`. It calls `check` before each level.
    ///
    /// A pool of random elements generates a level's subgroup. Sifted through that level, they are random elements of
    /// its stabiliser, and so serve as the generators of the next.
    pub fn new<E>(
        generators: Vec<Element>,
        (points, orbits): (usize, usize),
        base: &[Point],
        check: impl Fn() -> Result<(), E>,
    ) -> Result<Self, E> {
        let (mut pool, mut random) = (generators, Xoshiro256PlusPlus::seed_from_u64(0));
        // Each orbit may have a parity or a twist of its own, for which a generator is needed. The logarithm keeps the
        // chance of a miss small over all levels together.
        let pool_size = orbits + SPARE_GENERATORS + 2 * (base.len() + 1).ilog2() as usize;
        let mut first = Some(pool.clone());
        pool.resize(pool.len().max(pool_size), (0..points as Point).collect());
        product_replacement(&mut pool, FIRST_MIXING_ROUNDS, &mut random);
        let level = |&point: &Point| {
            check()?;
            let is_identity = |element: &&Element| element.iter().zip(0..).all(|(&image, point)| image == point);
            pool.truncate(pool_size);
            let generators =
                first.take().unwrap_or_else(|| pool.iter().filter(|element| !is_identity(element)).cloned().collect());
            let level = Level::new(point, points, &generators);
            if level.orbit.len() > 1 {
                product_replacement(&mut pool, MIXING_ROUNDS_PER_LEVEL, &mut random);
                pool.iter_mut().for_each(|element| assert!(level.sift(element), "the orbit is closed"));
            }
            Ok(level)
        };
        Ok(Self { levels: base.iter().map(level).collect::<Result<_, E>>()?, work: 0 })
    }

    /// Deterministic Schreier–Sims: sifts every Schreier generator, from the last level up, and adds each one that
    /// fails to the levels that lack it. Once all sift, Schreier's lemma shows that each level is the whole stabiliser
    /// of the one before. Returns whether it got so far; if not, a later call goes on from there.
    pub fn complete(&mut self, most_work: usize, limits: &Limits<'_>) -> bool {
        let mut above = self.levels.len();
        while let Some(level) = above.checked_sub(1) {
            if self.work > most_work || limits.check().is_err() {
                return false;
            }
            let Some(mut element) = self.levels[level].next_schreier_generator() else {
                above = level;
                continue;
            };
            self.work += element.len() * (self.levels.len() - level);
            if let Some(lacking) = (level..self.levels.len()).find(|&deeper| !self.levels[deeper].sift(&mut element)) {
                for deeper in &mut self.levels[level + 1..=lacking] {
                    deeper.generators.push((element.clone(), 0));
                    deeper.extend_orbit();
                }
                above = lacking + 1;
            }
        }
        true
    }

    /// The number of elements that the chain holds, which is the group's order if the chain is complete.
    pub fn order(&self) -> BigUint {
        self.levels.iter().map(|level| BigUint::from(level.orbit.len())).product()
    }

    pub fn rough_order(&self) -> f64 {
        self.levels.iter().map(|level| level.orbit.len() as f64).product()
    }

    /// The membership test. A yes is always right, and a no is right if the chain is complete.
    pub fn has(&self, mut element: Vec<Point>) -> bool {
        self.levels.iter().all(|level| level.sift(&mut element))
    }

    /// The one element that stands for all products of `element` and then a member of the group, which are a coset.
    /// At each level, the first point that `element` takes into the orbit is taken on to the base point.
    ///
    /// Equal results always mean the same coset. Different ones mean different cosets if the chain is complete.
    pub fn coset_representative(&self, mut element: Vec<Point>) -> Vec<Point> {
        for level in self.levels.iter().filter(|level| level.orbit.len() > 1) {
            let place = element.iter().find_map(|&image| level.places[image as usize]);
            let to_base = &level.orbit[place.expect("each point is an image") as usize].1;
            element.iter_mut().for_each(|point| *point = to_base[*point as usize]);
        }
        element
    }

    /// A uniformly random element: the product of a random transversal element from each level.
    pub fn random(&self, points: usize, random: &mut Xoshiro256PlusPlus) -> Vec<Point> {
        let times = |element: Vec<Point>, level: &Level| {
            permuted(&element, &level.orbit[random.random_range(0..level.orbit.len())].1)
        };
        self.levels.iter().fold((0..points as Point).collect(), times)
    }

    /// The children of a node in a backtrack search: `stickers` rearranged by each of the level's transversal elements
    /// that brings to the base point a sticker that `suits`. The earlier base points keep theirs.
    pub fn choices<'a, T: Copy>(
        &'a self,
        level: usize,
        stickers: &'a [T],
        suits: impl Fn(T) -> bool + 'a,
    ) -> impl Iterator<Item = Vec<T>> + 'a {
        let orbit = self.levels[level].orbit.iter();
        orbit.filter(move |(point, _)| suits(stickers[*point as usize])).map(|(_, to_base)| permuted(stickers, to_base))
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    /// The symmetries of a square are no normal subgroup of the permutations of six points, so the side matters.
    #[test]
    fn each_coset_has_one_representative() {
        let generators = vec![vec![1, 2, 3, 0, 4, 5], vec![0, 3, 2, 1, 4, 5]];
        let chain = Chain::new(generators.clone(), (6, 3), &[4, 1, 0, 2, 3, 5], || Ok::<(), ()>(())).unwrap();
        let representative = |element: &Element| chain.coset_representative(element.clone());
        let all = (0..6).permutations(6).collect_vec();
        for (element, generator) in all.iter().cartesian_product(&generators) {
            let product = element.iter().map(|&point| generator[point as usize]).collect();
            assert_eq!(representative(&product), representative(element));
        }
        assert_eq!(all.iter().map(representative).unique().count(), 720 / 8);
    }
}
