//! Finds elements that move few pieces, and carries them to every place.
//!
//! The last levels of a chain need such elements, and sifting alone gives them words of exponential length. Powers
//! and commutators of short words give a few, and their conjugates are the rest (Babai, Beals and Seress, 2004).

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use hashbrown::HashSet;
use itertools::Itertools;
use num_integer::Integer;
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::alphabet::{Alphabet, Element, Letter};
use super::book::Book;
use crate::control::{Limits, Pace, Stop};
use crate::group::Point;
use crate::suboptimal::{MOST_MOVES, Random};

/// An element that moves more points has too many conjugates to be worth carrying.
const MOST_MOVED: usize = 24;
const KINDS_FOR_AN_ORBIT: usize = 4;
const EXAMPLES_OF_A_KIND: usize = 64;

/// The orbit and the length of each cycle, in order. Conjugates have the same.
type Kind = Vec<(Point, Point)>;

pub struct Cycles {
    /// For each point, the first of its orbit, and how many points share its slot.
    points: Vec<(Point, u32)>,
    /// For each orbit, the kinds that move the fewest pieces and some of its own: how many, and the cheapest examples.
    smallest: BTreeMap<Point, Vec<(usize, Kind, Vec<Element>)>>,
}

fn cycles(pull: &[Point]) -> impl Iterator<Item = (usize, usize)> {
    let mut is_met = vec![false; pull.len()];
    let cycle = move |first: usize| {
        let points = std::iter::successors(Some(first), |&point| Some(pull[point] as usize));
        (first, points.take_while(|&point| !std::mem::replace(&mut is_met[point], true)).count())
    };
    (0..pull.len()).map(cycle).filter(|&(_, length)| length > 1)
}

impl Cycles {
    pub fn new(orbits: Vec<Point>, orientations: impl Iterator<Item = u32>) -> Self {
        Self { points: orbits.into_iter().zip(orientations).collect(), smallest: BTreeMap::new() }
    }

    fn note(&mut self, element: &Element) {
        let kind: Kind = cycles(&element.pull)
            .map(|(first, length)| (self.points[first].0, length as Point))
            .sorted_unstable()
            .collect();
        let pieces = kind.iter().map(|&(orbit, length)| f64::from(length) / f64::from(self.points[orbit as usize].1));
        let pieces = pieces.sum::<f64>().round() as usize;
        for orbit in kind.iter().map(|cycle| cycle.0).dedup().filter(|_| element.cost <= MOST_MOVES / 64) {
            let kinds = self.smallest.entry(orbit).or_default();
            // One piece fewer is worth some length, but not any.
            let key = |pieces: usize, cost: u64| (pieces.max(3) as u64).pow(4) * cost;
            match kinds.iter_mut().find(|(_, own, _)| *own == kind) {
                Some((_, _, examples)) => {
                    let place = examples.partition_point(|other| other.cost <= element.cost);
                    if place < EXAMPLES_OF_A_KIND && examples[..place].iter().all(|other| other.pull != element.pull) {
                        examples.insert(place, element.clone());
                        examples.truncate(EXAMPLES_OF_A_KIND);
                    }
                }
                None => kinds.push((pieces, kind.clone(), vec![element.clone()])),
            }
            kinds.sort_by_key(|(pieces, _, examples)| key(*pieces, examples[0].cost));
            kinds.truncate(KINDS_FOR_AN_ORBIT);
        }
    }

    /// Notes an element, and the powers in which only its cycles of one prime are left.
    fn note_powers(&mut self, alphabet: &Alphabet, element: &Element) {
        self.note(element);
        let lengths = cycles(&element.pull).map(|(_, length)| length as u64).collect_vec();
        let order =
            lengths.iter().try_fold(1_u64, |order, length| Some(order.lcm(length)).filter(|&order| order < 1 << 14));
        for times in [2, 3, 5]
            .into_iter()
            .filter_map(|prime| order.filter(|order| order % prime == 0).map(|order| order / prime))
        {
            let (all, left) =
                (lengths.iter().sum::<u64>(), lengths.iter().filter(|&length| times % length != 0).sum::<u64>());
            if times > 1
                && left * times.isqrt() <= all.max(4 * times.isqrt())
                && times * element.cost <= MOST_MOVES / 64
            {
                let bits = (0..times.ilog2()).rev();
                let power = bits.fold(element.clone(), |power, bit| {
                    let square = alphabet.then(&power, &power);
                    if times >> bit & 1 == 1 { alphabet.then(&square, element) } else { square }
                });
                self.note(&power);
            }
        }
    }

    /// Looks among `short` elements, their commutators, and those of what it has, for about so many points' `work`.
    pub fn seek(
        &mut self,
        alphabet: &Alphabet,
        short: &[Element],
        work: usize,
        random: &mut Random,
        limits: &Limits<'_>,
    ) -> Result<(), Stop> {
        let (mut spent, mut untried) = (0, short.iter());
        while spent < work && !short.is_empty() {
            limits.check()?;
            untried.next().inspect(|element| self.note_powers(alphabet, element));
            let near = |random: &mut Random| {
                let among = (short.len() as f64).powf(random.random_range(0.3..1.0)).ceil() as usize;
                &short[random.random_range(0..among.min(short.len()))]
            };
            let letter = |random: &mut Random| alphabet.element(random.random_range(alphabet.letters()));
            let small = |random: &mut Random| {
                let kinds = self.smallest.values().nth(random.random_range(0..self.smallest.len().max(1)))?;
                kinds.choose(random)?.2.choose(random).cloned()
            };
            let one = small(random).filter(|_| random.random_bool(0.5)).unwrap_or_else(|| letter(random));
            let other = match random.random_range(0..4) {
                0 => near(random).clone(),
                1 => alphabet.conjugate(&small(random).unwrap_or_else(|| letter(random)), near(random)),
                _ => alphabet.conjugate(&letter(random), near(random)),
            };
            let commutator = alphabet.then(&alphabet.conjugate(&one, &other), &alphabet.inverse(&one));
            self.note_powers(alphabet, &commutator);
            spent += 2000 + 30 * alphabet.points + 4 * commutator.word.len();
        }
        Ok(())
    }

    /// Offers the conjugates of the smallest kinds to `book`, the cheapest first, for about so many points' `work`.
    pub fn spread(&self, alphabet: &Alphabet, book: &mut Book, work: usize, limits: &Limits<'_>) -> Result<(), Stop> {
        let ranked =
            (0..KINDS_FOR_AN_ORBIT).flat_map(|rank| self.smallest.values().filter_map(move |kinds| kinds.get(rank)));
        let is_small = |kind: &Kind| kind.iter().map(|cycle| usize::from(cycle.1)).sum::<usize>() <= MOST_MOVED;
        let (mut left, orbits) = (work, self.smallest.len());
        for (done, (_, _, examples)) in ranked.filter(|kind| is_small(&kind.1)).unique_by(|kind| &kind.1).enumerate() {
            let share = left / (orbits + 1).saturating_sub(done).max(2);
            left -= carry(alphabet, examples, book, share, limits)?.min(share);
        }
        Ok(())
    }
}

/// Each point that an element moves, and the one that it pulls from.
type Sparse = [(Point, Point)];

/// It may be equal for two elements, which only loses one of them.
fn mark(sparse: impl Iterator<Item = (Point, Point)>) -> u64 {
    let mixed = |(to, from): (Point, Point)| {
        let bits = (u64::from(to) << 16 | u64::from(from)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (bits ^ bits >> 29).wrapping_mul(0xd6e8_feb8_6659_fd93)
    };
    sparse.map(mixed).fold(0, u64::wrapping_add)
}

/// A search over the conjugates of `examples`. Returns its work.
fn carry(
    alphabet: &Alphabet,
    examples: &[Element],
    book: &mut Book,
    work: usize,
    limits: &Limits<'_>,
) -> Result<usize, Stop> {
    let mut levels = vec![usize::MAX; alphabet.points];
    book.base.iter().enumerate().for_each(|(level, &point)| levels[point as usize] = level);
    // Each conjugate has its points in `moved`. It is an example, or an earlier one between a letter and its inverse.
    let (mut moved, mut origins) = (Vec::new(), Vec::<(usize, Option<Letter>)>::new());
    let (mut waiting, mut met, mut spent, mut pace) = (BinaryHeap::new(), HashSet::new(), 0, Pace::default());
    for (index, example) in examples.iter().enumerate() {
        moved.extend((0..).zip(example.pull.iter().copied()).filter(|(to, from)| to != from));
        origins.push((index, None));
        waiting.push(Reverse((example.cost, index)));
    }
    let size = moved.len() / examples.len();
    met.extend(moved.chunks(size).map(|sparse: &Sparse| mark(sparse.iter().copied())));
    while let Some(Reverse((cost, node))) = waiting.pop().filter(|_| spent < work) {
        if pace.is_due(16 * alphabet.pulls.len() + alphabet.points) {
            limits.check()?;
            if limits.allow(book.bytes + (origins.len() * (80 + 4 * size)) as u64).is_err() {
                break;
            }
        }
        let sparse = moved[node * size..][..size].to_vec();
        let &(base, point) = sparse.iter().min_by_key(|(to, _)| levels[*to as usize]).expect("it moves something");
        if levels[base as usize] < usize::MAX && book.wants(levels[base as usize], point, cost) {
            let (mut setup, mut origin) = (Vec::new(), origins[node]);
            while let (earlier, Some(letter)) = origin {
                setup.push(letter);
                origin = origins[earlier];
            }
            let (back, mut pull) = (alphabet.backwards(&setup), alphabet.identity().pull);
            [&examples[origin.0].word, &back].into_iter().for_each(|more| alphabet.append(&mut setup, more));
            sparse.iter().for_each(|&(to, from)| pull[to as usize] = from);
            spent += 200 + 2 * pull.len() + 2 * setup.len();
            book.offer(&Element { pull, cost: alphabet.cost(&setup), word: setup });
        }
        for (letter, pull) in alphabet.letters().zip(&alphabet.pulls) {
            let image = || sparse.iter().map(|&(to, from)| (pull[to as usize], pull[from as usize]));
            if sparse.iter().any(|&(to, _)| pull[to as usize] != to) && met.insert(mark(image())) {
                let both = alphabet.cost(&[letter, alphabet.inverses[letter as usize]]);
                waiting.push(Reverse((cost + both, origins.len())));
                origins.push((node, Some(letter)));
                moved.extend(image());
            }
        }
        spent += 150 + alphabet.pulls.len() * (12 + 2 * size);
    }
    Ok(spent)
}
