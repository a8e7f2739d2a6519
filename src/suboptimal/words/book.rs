//! A stabiliser chain whose elements have short words (Minkwitz, 1998).

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::alphabet::{Alphabet, Element};
use crate::control::{Limits, Stop};
use crate::group::Point;
use crate::suboptimal::{MOST_MOVES, Random};

pub struct Book {
    /// The point of each level.
    pub base: Vec<Point>,
    /// For each level, its place in `pages` for each point.
    places: Vec<Vec<Option<u32>>>,
    pub pages: Vec<Page>,
    /// The most elements on a page.
    pub room: usize,
    pub bytes: u64,
}

/// Elements that keep the earlier bases, and bring one point to their level's. The cheapest is first.
pub struct Page {
    pub level: usize,
    pub point: Point,
    pub elements: Vec<Element>,
}

fn bytes(element: &Element) -> u64 {
    (size_of::<Element>() + size_of_val(&*element.pull) + size_of_val(&*element.word) + 32) as u64
}

impl Book {
    pub fn new(base: Vec<Point>, points: usize) -> Self {
        let (places, bytes) = (vec![vec![None; points]; base.len()], (8 * points * base.len()) as u64);
        Self { base, places, pages: Vec::new(), room: 1, bytes }
    }

    pub fn page(&self, level: usize, point: Point) -> &[Element] {
        self.places[level][point as usize].map_or(&[], |page| &self.pages[page as usize].elements)
    }

    /// Whether an element of this cost would be kept.
    pub fn wants(&self, level: usize, point: Point, cost: u64) -> bool {
        cost <= MOST_MOVES && self.page(level, point).get(self.room - 1).is_none_or(|last| cost < last.cost)
    }

    fn level_of(&self, element: &Element, first: usize) -> Option<usize> {
        (first..self.base.len()).find(|&level| element.pull[self.base[level] as usize] != self.base[level])
    }

    /// Keeps a copy, if it is among the cheapest of its page, and says whether it did.
    pub fn offer(&mut self, element: &Element) -> bool {
        self.level_of(element, 0).is_some_and(|level| self.file(level, element))
    }

    fn file(&mut self, level: usize, element: &Element) -> bool {
        let point = element.pull[self.base[level] as usize];
        if !self.wants(level, point, element.cost) {
            return false;
        }
        let page = *self.places[level][point as usize].get_or_insert_with(|| {
            self.pages.push(Page { level, point, elements: Vec::new() });
            self.pages.len() as u32 - 1
        });
        let elements = &mut self.pages[page as usize].elements;
        let ousted = match elements.iter().position(|other| other.pull == element.pull) {
            Some(same) if elements[same].cost <= element.cost => return false,
            Some(same) => Some(elements.remove(same)),
            None => (elements.len() >= self.room).then(|| elements.pop()).flatten(),
        };
        self.bytes = self.bytes + bytes(element) - ousted.as_ref().map_or(0, bytes);
        elements.insert(elements.partition_point(|other| other.cost <= element.cost), element.clone());
        true
    }

    /// Offers `element`, puts its level right, and so goes on down while it costs at most `limit`. Returns the work.
    fn sift(&mut self, alphabet: &Alphabet, mut element: Element, limit: u64, random: &mut Random) -> usize {
        let (mut first, mut work) = (0, alphabet.points);
        while let Some(level) = self.level_of(&element, first).filter(|_| element.cost <= limit) {
            if self.file(level, &element) {
                self.file(level, &alphabet.inverse(&element));
            }
            let strayed =
                element.pull.iter().position(|&point| point == self.base[level]).expect("it is a permutation");
            let page = self.page(level, strayed as Point);
            let Some(remedy) = page[..page.len().min(3)].choose(random) else { break };
            (element, first) = (alphabet.then(&element, remedy), level + 1);
            work += 60 + element.pull.len() + element.word.len();
        }
        work
    }

    /// Sifts products and conjugates of its own elements, for about so many points' `work`.
    pub fn breed(
        &mut self,
        alphabet: &Alphabet,
        mut work: usize,
        limit: u64,
        random: &mut Random,
        limits: &Limits<'_>,
    ) -> Result<(), Stop> {
        while work > 0 && !self.pages.is_empty() {
            limits.check()?;
            limits.allow(self.bytes)?;
            for _ in 0..16 {
                let [one, other] = [(); 2].map(|()| {
                    let elements = &self.pages.choose(random).expect("there are pages").elements;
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

    /// The most that a page's cheapest element costs.
    pub fn dearest(&self) -> u64 {
        self.pages.iter().map(|page| page.elements[0].cost).max().unwrap_or(0)
    }
}
