//! A solution that is being improved, with a gap that moves through it, at which words are inserted.
//!
//! The moves after the gap take the piece at each point to some point at the end. Inserting an element there permutes the
//! pieces at the end just as the element permutes them at the gap. So its effect is known without replaying anything.

use itertools::Itertools;
use rand::RngExt;

use super::residue::Residue;
use crate::group::Point;
use crate::suboptimal::Random;
use crate::suboptimal::words::alphabet::{Alphabet, Letter, MOST_PASSED};

#[derive(Clone)]
pub struct Draft<'a> {
    alphabet: &'a Alphabet,
    /// The word before the gap, and the inverse of the word after it. Both end at the gap.
    before: Vec<Letter>,
    after: Vec<Letter>,
    /// For each point at the gap, the point where its piece ends, and the reverse.
    pub ends: Vec<Point>,
    pub origins: Vec<Point>,
    pub residue: Residue,
    scratch: Vec<Letter>,
    moved: Vec<Point>,
}

impl<'a> Draft<'a> {
    /// `residue` is what `word` leaves. The gap is at the end.
    pub fn new(alphabet: &'a Alphabet, word: Vec<Letter>, residue: Residue) -> Self {
        let (ends, scratch) = (alphabet.identity().pull, Vec::new());
        Self {
            alphabet,
            before: word,
            after: Vec::new(),
            origins: ends.clone(),
            ends,
            residue,
            scratch,
            moved: Vec::new(),
        }
    }

    pub fn word(&self) -> Vec<Letter> {
        let mut word = self.before.clone();
        self.alphabet.append(&mut word, &self.alphabet.backwards(&self.after));
        word
    }

    pub fn len(&self) -> usize {
        self.before.len() + self.after.len()
    }

    /// Follows the pieces at the gap through one `letter`.
    fn follow(&mut self, letter: Letter) {
        let (support, pull) = (&self.alphabet.supports[letter as usize], &self.alphabet.pulls[letter as usize]);
        self.moved.clear();
        self.moved.extend(support.iter().map(|&point| self.ends[usize::from(pull[usize::from(point)])]));
        for (&point, &end) in support.iter().zip(&self.moved) {
            (self.ends[usize::from(point)], self.origins[usize::from(end)]) = (end, point);
        }
    }

    /// Puts the gap at the beginning.
    pub fn rewind(&mut self) {
        while let Some(letter) = self.before.pop() {
            let inverse = self.alphabet.inverses[letter as usize];
            self.alphabet.push(&mut self.after, inverse);
            self.follow(inverse);
        }
    }

    /// The places in `after` of the letters that can be moved up to the gap, once the one at `taken` is gone.
    fn reachable(&self, taken: usize) -> impl Iterator<Item = usize> {
        let near = (0..self.after.len()).rev().take(MOST_PASSED).filter(move |&place| place != taken);
        let commutes = move |&place: &usize| {
            (place + 1..self.after.len())
                .all(|nearer| nearer == taken || self.alphabet.commute(self.after[nearer], self.after[place]))
        };
        near.take_while(commutes)
    }

    fn letter_at(&self, place: usize) -> Letter {
        self.alphabet.inverses[self.after[place] as usize]
    }

    /// The letters with which the word after the gap can begin.
    pub fn next_letters(&self) -> impl Iterator<Item = Letter> {
        self.reachable(usize::MAX).map(|place| self.letter_at(place))
    }

    /// The first letter after the gap, paired with each letter that can come next if commuting letters change places.
    /// Pairs with another first letter come up in later sweeps, which pass commuting letters in another order.
    pub fn next_pairs(&self, pairs: &mut Vec<[Letter; 2]>) {
        pairs.clear();
        let Some(next) = self.after.len().checked_sub(1) else { return };
        let seconds = self.reachable(next).map(|place| self.letter_at(place));
        pairs.extend(seconds.map(|second| [self.letter_at(next), second]));
    }

    /// Moves the gap past one letter, and says whether there was one. Commuting letters are passed in a random order.
    pub fn advance(&mut self, random: &mut Random) -> bool {
        let Some(inverse) = self.after.pop() else { return false };
        let letter = self.alphabet.inverses[inverse as usize];
        self.alphabet.push(&mut self.before, letter);
        self.follow(letter);
        if let commuting @ 2.. = self.reachable(usize::MAX).count() {
            let last = self.after.len() - 1;
            self.after.swap(last, last - random.random_range(0..commuting));
        }
        true
    }

    /// How much more the solution would cost if the inverse of `word` were inserted.
    pub fn price(&mut self, word: impl Iterator<Item = Letter> + Clone) -> i32 {
        let near = &self.after[self.after.len().saturating_sub(word.clone().count() + MOST_PASSED)..];
        self.scratch.clear();
        self.scratch.extend(near);
        word.for_each(|letter| _ = self.alphabet.push(&mut self.scratch, letter));
        let cost = |inverse: &[Letter]| {
            inverse
                .iter()
                .map(|&letter| self.alphabet.costs[self.alphabet.inverses[letter as usize] as usize])
                .sum::<u64>()
        };
        (cost(&self.scratch) as i64 - cost(near) as i64).min(i32::MAX.into()) as i32
    }

    /// What the inverse of an element with this `effect` does at the end, if it is inserted.
    #[inline]
    pub fn at_end(&self, [to, from]: [Point; 2]) -> [Point; 2] {
        [self.ends[usize::from(from)], self.ends[usize::from(to)]]
    }

    /// Inserts the inverse of `word`, which has this `effect`, just after the gap.
    pub fn insert(&mut self, word: impl Iterator<Item = Letter>, effect: impl Iterator<Item = [Point; 2]> + Clone) {
        word.for_each(|letter| _ = self.alphabet.push(&mut self.after, letter));
        let at_end = effect.clone().map(|pair| self.at_end(pair)).collect_vec();
        self.residue.apply(&at_end);
        // The pieces now pass the inserted word on their way to the end.
        for ([to, _], [end, _]) in effect.zip(at_end) {
            (self.ends[usize::from(to)], self.origins[usize::from(end)]) = (end, to);
        }
    }
}
