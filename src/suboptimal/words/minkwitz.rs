//! A stabiliser chain whose transversal elements have short words (Minkwitz, 1998).
//!
//! Schreier–Sims gives words whose length grows exponentially with the level. Here elements with short words are sifted
//! instead. Each [`TransversalEntry`] keeps the cheapest that have reached it, and an element is dropped once its word
//! passes a limit. The table may have gaps, which further sifting fills.

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::alphabet::{Alphabet, Element};
use crate::control::{Limits, Stop};
use crate::group::Point;
use crate::suboptimal::{MOST_MOVES, Random};

pub struct MinkwitzTable {
    /// The base point of each level.
    pub base: Vec<Point>,
    /// For each level and point, the index of its entry in `entries`.
    places: Vec<Vec<Option<u32>>>,
    pub entries: Vec<TransversalEntry>,
    /// The most elements in an entry.
    pub entry_size: usize,
    pub bytes: u64,
}

/// Elements that fix the earlier base points and bring `point` to the base point of `level`. The cheapest is first.
pub struct TransversalEntry {
    pub level: usize,
    pub point: Point,
    pub elements: Vec<Element>,
}

fn bytes(element: &Element) -> u64 {
    (size_of::<Element>() + size_of_val(&*element.pull) + size_of_val(&*element.word) + 32) as u64
}

impl MinkwitzTable {
    pub fn new(base: Vec<Point>, points: usize) -> Self {
        let (places, bytes) = (vec![vec![None; points]; base.len()], 8 * points as u64 * base.len() as u64);
        Self { base, places, entries: Vec::new(), entry_size: 1, bytes }
    }

    pub fn entry(&self, level: usize, point: Point) -> &[Element] {
        self.places[level][point as usize].map_or(&[], |entry| &self.entries[entry as usize].elements)
    }

    /// Whether an element of this cost would be kept.
    pub fn would_keep(&self, level: usize, point: Point, cost: u64) -> bool {
        cost <= MOST_MOVES && self.entry(level, point).get(self.entry_size - 1).is_none_or(|last| cost < last.cost)
    }

    /// The first level, from `first` on, whose base point `element` moves.
    fn level_of(&self, element: &Element, first: usize) -> Option<usize> {
        (first..self.base.len()).find(|&level| element.pull[self.base[level] as usize] != self.base[level])
    }

    /// Keeps a copy of `element` if it is among the cheapest of its entry. Returns whether it did.
    pub fn offer(&mut self, element: &Element) -> bool {
        self.level_of(element, 0).is_some_and(|level| self.insert(level, element))
    }

    fn insert(&mut self, level: usize, element: &Element) -> bool {
        let point = element.pull[self.base[level] as usize];
        if !self.would_keep(level, point, element.cost) {
            return false;
        }
        let entry = *self.places[level][point as usize].get_or_insert_with(|| {
            self.entries.push(TransversalEntry { level, point, elements: Vec::new() });
            self.entries.len() as u32 - 1
        });
        let elements = &mut self.entries[entry as usize].elements;
        let replaced = match elements.iter().position(|other| other.pull == element.pull) {
            Some(same) if elements[same].cost <= element.cost => return false,
            Some(same) => Some(elements.remove(same)),
            None => (elements.len() >= self.entry_size).then(|| elements.pop()).flatten(),
        };
        self.bytes = self.bytes + bytes(element) - replaced.as_ref().map_or(0, bytes);
        elements.insert(elements.partition_point(|other| other.cost <= element.cost), element.clone());
        true
    }

    /// Offers `element` and its inverse at their level, multiplies it by an entry so that it fixes that base point too,
    /// and goes on down for as long as it costs at most `limit`. Returns the work done.
    fn sift(&mut self, alphabet: &Alphabet, mut element: Element, limit: u64, random: &mut Random) -> usize {
        let (mut first, mut work) = (0, alphabet.points);
        while let Some(level) = self.level_of(&element, first).filter(|_| element.cost <= limit) {
            if self.insert(level, &element) {
                self.insert(level, &alphabet.inverse(&element));
            }
            let image = element.pull.iter().position(|&point| point == self.base[level]).expect("it is a permutation");
            let entry = self.entry(level, image as Point);
            let Some(transversal) = entry[..entry.len().min(3)].choose(random) else { break };
            (element, first) = (alphabet.then(&element, transversal), level + 1);
            work += 60 + element.pull.len() + element.word.len();
        }
        work
    }

    /// Sifts random products and conjugates of the table's own elements, until about so much `work` is done. Work is
    /// counted in points looked at, with a fixed charge for each product.
    pub fn sift_products(
        &mut self,
        alphabet: &Alphabet,
        mut work: usize,
        limit: u64,
        random: &mut Random,
        limits: &Limits<'_>,
    ) -> Result<(), Stop> {
        while work > 0 && !self.entries.is_empty() {
            limits.check()?;
            limits.allow(self.bytes)?;
            for _ in 0..16 {
                let [one, other] = [(); 2].map(|()| {
                    // The lesser of two random indices favours the cheap elements.
                    let elements = &self.entries.choose(random).expect("there are pages").elements;
                    &elements[random.random_range(0..elements.len()).min(random.random_range(0..elements.len()))]
                });
                let letter = alphabet.element(random.random_range(alphabet.letters()));
                let child = match random.random_range(0..8) {
                    0..3 => alphabet.conjugate(one, &letter),
                    3 => alphabet.conjugate(one, other),
                    4 => alphabet.then(one, &letter),
                    5 => alphabet.then(&letter, one),
                    _ => alphabet.then(one, other),
                };
                work = work.saturating_sub(200 + child.word.len() + self.sift(alphabet, child, limit, random));
            }
        }
        Ok(())
    }

    /// The cost of the worst entry's best word.
    pub fn longest_word(&self) -> u64 {
        self.entries.iter().map(|entry| entry.elements[0].cost).max().unwrap_or(0)
    }
}
