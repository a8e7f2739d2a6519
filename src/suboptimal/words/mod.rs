//! Solves any permutation puzzle without restrictions, one slot after another.
//!
//! A `book` has sequences of moves, spelled in an `alphabet`, that fill a slot and keep the slots before it.
//! `cycles` finds those that move few pieces. A beam search picks the ones that also help the later slots.

pub mod alphabet;
mod book;
mod cycles;

use alphabet::{Alphabet, Element, Letter, then};
use book::Book;
use cycles::Cycles;
use hashbrown::HashSet;
use itertools::Itertools;
use rand::RngExt;

use super::{MOST_MOVES, Random};
use crate::control::{Limits, Stop};
use crate::group::{Chain, Fit, GoalConstraint, Model, Point, Value};
use crate::platform::Instant;

/// The most elements on a page of the book.
const MOST_ROOM: usize = 64;
/// A first solution is tried for so often between two lessons.
const ATTEMPTS: usize = 6;

/// What has been learnt for one goal of a model.
pub struct Words {
    goal: Vec<GoalConstraint>,
    /// With its base. It tells whether the goal can be reached, and which of identical pieces can go where.
    chain: (Chain, Vec<usize>),
    /// For each level of the book.
    slots: Vec<usize>,
    book: Book,
    cycles: Cycles,
    /// The work of the last lesson, in points, and the most that a word may cost while it is sifted.
    pub work: usize,
    limit: u64,
}

/// The slots that `goal` asks anything of. Each is the one that leaves the most moves free, so that blocks grow.
fn order_of_slots(model: &Model, goal: &[GoalConstraint]) -> Vec<usize> {
    let moves = model.generators();
    let touching = (0..model.slots())
        .map(|slot| moves.iter().positions(|permutation| permutation.touches(slot)).collect_vec())
        .collect_vec();
    let (mut uses, mut order) = (vec![0_usize; moves.len()], Vec::new());
    let mut left = (0..model.slots()).filter(|&slot| goal[slot] != GoalConstraint::ANYTHING).collect_vec();
    let key = |slot: usize, uses: &[usize]| {
        let free = touching[slot].iter().filter(|&&step| uses[step] == 0).count();
        (free, touching[slot].iter().map(|&step| 1000 / (1 + uses[step])).sum::<usize>())
    };
    while let Some(place) = left.iter().position_min_by_key(|slot| key(*slot, &uses)) {
        touching[left[place]].iter().for_each(|&step| uses[step] += 1);
        order.push(left.remove(place));
    }
    order
}

/// For each point, the first that `pulls` can bring it to.
pub fn orbits<'a>(points: usize, pulls: impl Iterator<Item = &'a Vec<Point>> + Clone) -> Vec<Point> {
    let (mut firsts, mut waiting) = (vec![Point::MAX; points], Vec::new());
    for first in 0..points as Point {
        waiting.push(first);
        while let Some(point) = waiting.pop() {
            if firsts[point as usize] == Point::MAX {
                firsts[point as usize] = first;
                waiting.extend(pulls.clone().map(|pull| pull[point as usize]));
            }
        }
    }
    firsts
}

/// The first so many elements, by the number of their letters.
fn shortest(alphabet: &Alphabet, count: usize) -> Vec<Element> {
    let (mut elements, mut done) = (vec![alphabet.identity()], 0);
    let mut met = HashSet::<_>::from([elements[0].pull.clone()]);
    while done < elements.len() && elements.len() <= count {
        for letter in alphabet.letters() {
            let next = alphabet.then(&elements[done], &alphabet.element(letter));
            elements.extend(met.insert(next.pull.clone()).then_some(next));
        }
        done += 1;
    }
    elements.split_off(1)
}

/// A position in the beam.
struct Node {
    stickers: Vec<Value>,
    word: Vec<Letter>,
    cost: u64,
}

impl Words {
    /// The model must be small enough to have a [`Chain`].
    pub fn new(model: &Model, alphabet: &Alphabet, goal: &[GoalConstraint]) -> Self {
        let (slots, base, firsts) = (order_of_slots(model, goal), model.base_for(goal), model.first_points());
        let orientations = model.points().map(|(slot, _)| model.orientations[slot]);
        Self {
            book: Book::new(slots.iter().map(|&slot| firsts[slot] as Point).collect(), alphabet.points),
            cycles: Cycles::new(orbits(alphabet.points, alphabet.pulls.iter()), orientations),
            chain: (Chain::random_schreier_sims(model, &base), base),
            goal: goal.to_vec(),
            work: 0,
            limit: 0,
            slots,
        }
    }

    pub fn bytes(&self) -> u64 {
        self.book.bytes
    }

    /// An element that takes `start` to the goal, if one is found.
    pub fn fit(&self, model: &Model, start: &[Value]) -> Option<Vec<Point>> {
        if let Fit::Found(pull) = model.fit(&self.chain.0, &self.chain.1, start, &self.goal) {
            Some(pull)
        } else {
            None
        }
    }

    /// Adds to the book, with three times the work of the last lesson.
    pub fn learn(&mut self, alphabet: &Alphabet, random: &mut Random, limits: &Limits<'_>) -> Result<(), Stop> {
        let Self { book, cycles, limit, .. } = self;
        let work =
            (3 * self.work).max(40 * alphabet.points.pow(2) + 400 * alphabet.points * alphabet.pulls.len().min(30));
        let each = (100 + 2 * alphabet.points) as u64;
        let affordable = limits.memory.saturating_sub(book.bytes) / 4 / (book.bytes / book.room as u64 + each);
        book.room = (work / (8000 * book.pages.len().max(alphabet.points * 8)))
            .min(affordable as usize)
            .clamp(book.room, MOST_ROOM);
        let count = (work / 60 / each as usize).min((limits.memory / 8 / each) as usize).min(1 << 18);
        let short = shortest(alphabet, count);
        short.iter().for_each(|element| _ = book.offer(element));
        cycles.seek(alphabet, &short, work / 4, random, limits)?;
        drop(short);
        cycles.spread(alphabet, book, work / 2, limits)?;
        book.breed(alphabet, work / 4, (*limit).max(book.dearest() + book.dearest() / 4), random, limits)?;
        self.work = work;
        Ok(())
    }

    /// A word that takes `start` to the goal, as the element `fit` does. It learns until it has one,
    /// and looks for about so many `seconds`.
    pub fn solve(
        &mut self,
        (model, alphabet): (&Model, &Alphabet),
        (start, fit): (&[Value], &[Point]),
        seconds: f64,
        random: &mut Random,
        limits: &Limits<'_>,
    ) -> Result<Option<Vec<Letter>>, Stop> {
        let (stickers, points) = (model.stickers(start), (0..alphabet.points as Value).collect_vec());
        loop {
            let meets = |level: usize, sticker: Value| {
                let (orbit, want) = (model.orbit(self.slots[level]), &self.goal[self.slots[level]]);
                sticker < orbit.values() && orbit.meets(sticker, want)
            };
            // A choice among the pieces that would do may lead nowhere, which that of `fit` never does.
            let is_fitted = |level: usize, point: Value| point == Value::from(fit[self.book.base[level] as usize]);
            let mut word = None;
            for attempt in 0..ATTEMPTS {
                // A first move at random lets the attempts differ, in their parity too.
                let has_first =
                    !alphabet.pulls.is_empty() && (attempt > 0 || (seconds > 0.0 && random.random_bool(0.8)));
                let first = if has_first {
                    alphabet.element(random.random_range(alphabet.letters()))
                } else {
                    alphabet.identity()
                };
                word = match self.beam(alphabet, &stickers, &meets, (&first, seconds), limits)? {
                    None => self.beam(alphabet, &points, &is_fitted, (&first, seconds), limits)?,
                    word => word,
                };
                if word.is_some() || seconds > 0.0 {
                    break;
                }
            }
            if word.is_some() || self.limit >= 64 * MOST_MOVES {
                return Ok(word.filter(|word| alphabet.cost(word) <= MOST_MOVES));
            }
            let earlier = self.limit;
            self.limit = 2 * earlier.max(self.book.dearest()).max(4);
            self.learn(alphabet, random, limits).inspect_err(|_| self.limit = earlier)?;
        }
    }

    fn beam(
        &self,
        alphabet: &Alphabet,
        stickers: &[Value],
        meets: &dyn Fn(usize, Value) -> bool,
        (first, seconds): (&Element, f64),
        limits: &Limits<'_>,
    ) -> Result<Option<Vec<Letter>>, Stop> {
        let Book { base, pages, .. } = &self.book;
        let mut by_level = vec![Vec::new(); base.len()];
        pages.iter().for_each(|page| by_level[page.level].push(page));
        // For each level and face, about what is still to pay if that face is at its base.
        let values = stickers.iter().max().map_or(0, |&last| last + 1);
        let price = |(level, pages): (usize, &Vec<&book::Page>)| {
            let usual = pages.iter().map(|page| page.elements[0].cost).sum::<u64>() * 8 / pages.len().max(1) as u64;

            (0..values).map(|sticker| if meets(level, sticker) { 0 } else { usual.max(8) }).collect_vec()
        };
        let prices = by_level.iter().enumerate().map(price).collect_vec();
        let moved = |stickers: &[Value], pull: &[Point]| pull.iter().map(|&from| stickers[from as usize]).collect_vec();
        let identity = alphabet.identity();
        let mut beam =
            vec![Node { stickers: moved(stickers, &first.pull), word: first.word.clone(), cost: first.cost }];
        let (began, mut width) = (Instant::now(), 1);
        for level in 0..base.len() {
            let (mut children, entered, held) = (Vec::new(), Instant::now(), beam.len());
            for node in &beam {
                limits.check()?;
                let is_wanted = |point: Point| prices[level][node.stickers[point as usize] as usize] == 0;
                let filed = by_level[level].iter().filter(|page| is_wanted(page.point)).flat_map(|page| &page.elements);
                for element in is_wanted(base[level]).then_some(&identity).into_iter().chain(filed) {
                    let later = base.iter().zip(&prices).skip(level + 1);
                    let to_pay: u64 = later
                        .map(|(&point, prices)| prices[node.stickers[element.pull[point as usize] as usize] as usize])
                        .sum();
                    children.push((16 * (node.cost + element.cost) + to_pay, node, element));
                }
                if children.len() > 8 * width {
                    children.select_nth_unstable_by_key(2 * width, |child| child.0);
                    children.truncate(2 * width);
                }
            }
            children.sort_by_key(|child| child.0);
            let grown = children.into_iter().map(|(_, node, element)| {
                let mut word = node.word.clone();
                alphabet.append(&mut word, &element.word);
                Node { stickers: moved(&node.stickers, &element.pull), cost: alphabet.cost(&word), word }
            });
            let room =
                limits.memory / 8 / (beam.first().map_or(0, |node| 4 * (node.word.len() + stickers.len())) as u64 + 64);
            beam = grown.unique_by(|node| node.stickers.clone()).take(width.min(room as usize + 1)).collect();
            let share = (seconds - began.elapsed().as_secs_f64()) / (base.len() - level) as f64;
            width = ((share / entered.elapsed().as_secs_f64() * held as f64) as usize).clamp(1, 2 * beam.len().max(4));
        }
        Ok(beam.into_iter().min_by_key(|node| node.cost).map(|node| node.word))
    }
}

/// The element of a word, as a pull.
pub fn pull_of(alphabet: &Alphabet, word: &[Letter]) -> Vec<Point> {
    word.iter().fold(alphabet.identity().pull, |pull, &letter| then(&pull, &alphabet.pulls[letter as usize]))
}
