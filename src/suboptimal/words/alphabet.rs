//! The letters that words are made of: a model's moves, and the inverses that it lacks.
//!
//! An [`Element`] is a permutation together with a word for it. The [`Alphabet`] multiplies elements, cancels letters
//! where two words meet, and at the end spells a word in the model's own moves.

use indexmap::IndexSet;

use crate::group::{Model, Point};
use crate::puzzle::Permutation;
use crate::space::Step;

pub type Letter = u32;

/// The most points that are looked at to multiply all pairs of letters. Beyond that, only inverses cancel.
const MOST_PRODUCTS: usize = 1 << 25;

/// The slots that are looked at in the search for a short way to undo a move.
const RELATOR_WORK: usize = 200_000;
/// The most words that this search tries.
const MOST_RELATORS: usize = 2000;

/// An element of the group, as a pull of points, with a word that makes it.
#[derive(Clone)]
pub struct Element {
    pub pull: Vec<Point>,
    pub word: Vec<Letter>,
    pub cost: u64,
}

/// What two letters in a row come to.
#[derive(Clone, Copy)]
enum Product {
    Nothing,
    One(Letter),
    Commuting,
    Other,
}

pub struct Alphabet {
    pub pulls: Vec<Vec<Point>>,
    pub inverses: Vec<Letter>,
    pub costs: Vec<u64>,
    /// For each letter, some moves and how often they are repeated. The letter is that sequence without its first move:
    /// a move m is `m m` once, and a missing inverse is the rest of a relator that begins with m.
    spellings: Vec<(Vec<Step>, u64)>,
    /// For each pair of letters, unless they are too many.
    products: Vec<Product>,
    /// For each of the model's moves, its order.
    orders: Vec<u64>,
    pub points: usize,
}

/// The product of two pulls: `first`, and then `second`.
pub fn then(first: &[Point], second: &[Point]) -> Vec<Point> {
    second.iter().map(|&point| first[point as usize]).collect()
}

pub fn inverted(pull: &[Point]) -> Vec<Point> {
    let mut inverse = vec![0; pull.len()];
    pull.iter().zip(0..).for_each(|(&from, to)| inverse[from as usize] = to);
    inverse
}

fn order(permutation: &Permutation, model: &Model) -> u64 {
    permutation.order(&model.orientations).map_or(u64::MAX, |order| order as u64)
}

/// A short relator that begins with `step`: some moves, and how often they must be repeated to change nothing. All of
/// it but that first move is the move's inverse.
fn shortest_relator(model: &Model, step: usize) -> (Vec<Step>, u64) {
    let most = (RELATOR_WORK / (model.slots() * model.moves.len())).min(MOST_RELATORS);
    let (mut words, mut done) = (vec![(vec![step as Step], model.moves[step].clone())], 0);
    while done < words.len() && words.len() < most {
        for (next, permutation) in (0..).zip(&model.moves) {
            words.push(([&words[done].0[..], &[next]].concat(), words[done].1.then(permutation, &model.orientations)));
        }
        done += 1;
    }
    let relators = words.into_iter().map(|(steps, permutation)| (steps, order(&permutation, model)));
    relators.min_by_key(|(steps, times)| times.saturating_mul(steps.len() as u64)).expect("the move alone is a word")
}

impl Alphabet {
    /// `cost` is what each of the model's moves counts for.
    pub fn new(model: &Model, cost: impl Fn(Step) -> u64) -> Self {
        let identity: Vec<Point> = (0..model.points().count() as Point).collect();
        let (mut pulls, mut spellings, mut costs) = (IndexSet::<Vec<Point>>::new(), Vec::new(), Vec::new());
        for (step, permutation) in (0..).zip(&model.moves) {
            let pull = model.on_points(permutation);
            if pull != identity && pulls.insert(pull) {
                spellings.push((vec![step; 2], 1));
                costs.push(cost(step));
            }
        }
        for letter in 0..pulls.len() {
            if pulls.insert(inverted(&pulls[letter])) {
                let (steps, times) = shortest_relator(model, spellings[letter].0[0] as usize);
                let once: u64 = steps.iter().map(|&step| cost(step)).sum();
                costs.push(times.saturating_mul(once).min(1 << 32) - costs[letter]);
                spellings.push((steps, times));
            }
        }
        let letter = |pull: &Vec<Point>| pulls.get_index_of(pull).map(|letter| letter as Letter);
        let product = |(first, second): (usize, usize)| {
            let both = then(&pulls[first], &pulls[second]);
            match letter(&both).filter(|&one| costs[one as usize] <= costs[first] + costs[second]) {
                Some(one) => Product::One(one),
                None if both == identity => Product::Nothing,
                None if both == then(&pulls[second], &pulls[first]) => Product::Commuting,
                None => Product::Other,
            }
        };
        let paired = if pulls.len().pow(2) * identity.len() <= MOST_PRODUCTS { pulls.len() } else { 0 };
        Self {
            products: itertools::iproduct!(0..paired, 0..paired).map(product).collect(),
            inverses: pulls.iter().map(|pull| letter(&inverted(pull)).expect("it was added")).collect(),
            orders: model.moves.iter().map(|permutation| order(permutation, model)).collect(),
            points: identity.len(),
            pulls: pulls.into_iter().collect(),
            costs,
            spellings,
        }
    }

    pub fn letters(&self) -> std::ops::Range<Letter> {
        0..self.pulls.len() as Letter
    }

    pub fn identity(&self) -> Element {
        Element { pull: (0..self.points as Point).collect(), word: Vec::new(), cost: 0 }
    }

    pub fn element(&self, letter: Letter) -> Element {
        Element { pull: self.pulls[letter as usize].clone(), word: vec![letter], cost: self.costs[letter as usize] }
    }

    fn product(&self, first: Letter, second: Letter) -> Product {
        let unlisted = || if self.inverses[first as usize] == second { Product::Nothing } else { Product::Other };
        self.products.get(first as usize * self.pulls.len() + second as usize).copied().unwrap_or_else(unlisted)
    }

    /// Appends a letter, or merges it with one near the end that it can reach by commuting. Returns whether it merged.
    fn push(&self, word: &mut Vec<Letter>, letter: Letter) -> bool {
        const MOST_PASSED: usize = 8;
        for place in (0..word.len()).rev().take(MOST_PASSED) {
            match self.product(word[place], letter) {
                Product::Nothing => _ = word.remove(place),
                Product::One(both) => word[place] = both,
                Product::Commuting => continue,
                Product::Other => break,
            }
            return true;
        }
        word.push(letter);
        false
    }

    /// Appends `more`, with what cancels at the joint taken out.
    pub fn append(&self, word: &mut Vec<Letter>, more: &[Letter]) {
        let (mut rest, mut misses) = (more, 0);
        while let Some((&letter, later)) = rest.split_first().filter(|_| misses < 2) {
            (rest, misses) = (later, if self.push(word, letter) { 0 } else { misses + 1 });
        }
        word.extend_from_slice(rest);
    }

    pub fn cost(&self, word: &[Letter]) -> u64 {
        word.iter().map(|&letter| self.costs[letter as usize]).sum()
    }

    pub fn then(&self, first: &Element, second: &Element) -> Element {
        let mut word = Vec::with_capacity(first.word.len() + second.word.len());
        word.extend_from_slice(&first.word);
        self.append(&mut word, &second.word);
        Element { pull: then(&first.pull, &second.pull), cost: self.cost(&word), word }
    }

    /// The word for the inverse.
    pub fn backwards(&self, word: &[Letter]) -> Vec<Letter> {
        word.iter().rev().map(|&letter| self.inverses[letter as usize]).collect()
    }

    pub fn inverse(&self, element: &Element) -> Element {
        let word = self.backwards(&element.word);
        Element { pull: inverted(&element.pull), cost: self.cost(&word), word }
    }

    /// The conjugate: `by`, then `element`, then the inverse of `by`.
    pub fn conjugate(&self, element: &Element, by: &Element) -> Element {
        self.then(&self.then(by, element), &self.inverse(by))
    }

    /// The model's moves that make `word`, without any run of one move that changes nothing.
    pub fn spell(&self, word: &[Letter]) -> Vec<Step> {
        let mut runs: Vec<(Step, u64)> = Vec::new();
        for (steps, times) in word.iter().map(|&letter| &self.spellings[letter as usize]) {
            for &step in (0..*times).flat_map(|_| steps).skip(1) {
                let before = runs.pop_if(|(last, _)| *last == step).map_or(0, |(_, count)| count);
                runs.extend(Some((step, (before + 1) % self.orders[step as usize])).filter(|&(_, count)| count > 0));
            }
        }
        runs.into_iter().flat_map(|(step, count)| std::iter::repeat_n(step, count as usize)).collect()
    }
}
