//! Moves that rearrange places, and are always legal.
//!
//! The one convention: a move *pulls*. After it, place `i` holds what was in place `pull[i]`.

use hashbrown::HashSet;

use super::{Cell, Metric, Position};
use crate::error::{Error, Result};
use crate::wording::{quoted, suggestion};

#[derive(Clone, Debug)]
pub struct Shuffle {
    pub name: String,
    /// Over the places of all sets, one after another.
    pub pull: Vec<usize>,
}

#[derive(Clone, Debug)]
pub struct Shuffles {
    /// The number of places in each set.
    pub sets: Vec<usize>,
    pub listed: Vec<Shuffle>,
    /// Which of `listed` a solution may use.
    allowed: Vec<bool>,
    /// What the metric makes of those, in the order that sorts solutions.
    pub moves: Vec<Shuffle>,
}

impl Shuffle {
    /// The pull of this move made `times` times, backwards if negative.
    pub fn power(&self, times: i64) -> Vec<usize> {
        let mut power = vec![0; self.pull.len()];
        for cycle in self.cycles() {
            let turn = times.rem_euclid(cycle.len() as i64) as usize;
            for (index, &place) in cycle.iter().enumerate() {
                power[place] = cycle[(index + turn) % cycle.len()];
            }
        }
        power
    }

    /// Each place is followed by the one that it pulls from.
    fn cycles(&self) -> Vec<Vec<usize>> {
        let mut seen = vec![false; self.pull.len()];
        let mut cycle_from = |first: usize| -> Vec<usize> {
            let places = std::iter::successors(Some(first), |&place| Some(self.pull[place]));
            places.take_while(|&place| !std::mem::replace(&mut seen[place], true)).collect()
        };
        (0..self.pull.len()).map(&mut cycle_from).filter(|cycle| !cycle.is_empty()).collect()
    }
}

impl Shuffles {
    pub fn new(sets: Vec<usize>, listed: Vec<Shuffle>) -> Self {
        Self { sets, allowed: vec![true; listed.len()], moves: listed.clone(), listed }
    }

    pub fn allowed(&self) -> impl Iterator<Item = &Shuffle> {
        self.listed.iter().zip(&self.allowed).filter_map(|(shuffle, &allowed)| allowed.then_some(shuffle))
    }

    pub fn named(&self, name: &str) -> Option<&Shuffle> {
        self.listed.iter().find(|shuffle| shuffle.name == name)
    }

    pub fn unknown(&self, name: &str) -> Error {
        let choices = suggestion(name, self.listed.iter().map(|shuffle| shuffle.name.as_str()));
        Error::new(format!("there is no move {}{choices}", quoted(name)))
    }

    pub(super) fn derive_moves(&mut self, metric: Metric) {
        let mut known: HashSet<Vec<usize>> = self.allowed().map(|shuffle| shuffle.pull.clone()).collect();
        let mut moves = Vec::new();
        for shuffle in self.allowed() {
            moves.push(shuffle.clone());
            let pull = shuffle.power(-1);
            if metric == Metric::Inverses && known.insert(pull.clone()) {
                // A listed name wins over a power's spelling, so `R'` may be taken: `R1'` is the same power.
                let spellings = (0..).map(|digits| {
                    format!("{}{}'", shuffle.name, if digits == 0 { String::new() } else { format!("{:0digits$}", 1) })
                });
                let name = spellings.into_iter().find(|name| self.reads_as(name).is_some_and(|read| read == pull));
                moves.push(Shuffle { name: name.expect("there are more spellings than listed names"), pull });
            }
        }
        self.moves = moves;
    }

    /// The pull of a listed name, or of a power of one: `R`, `R2`, `R'`, `R2'`.
    pub fn reads_as(&self, text: &str) -> Option<Vec<usize>> {
        if let Some(shuffle) = self.named(text) {
            return Some(shuffle.pull.clone());
        }
        let (body, sign) = text.strip_suffix(['\'', '’', '′']).map_or((text, 1), |body| (body, -1));
        let first_digit = body.trim_end_matches(|c: char| c.is_ascii_digit()).len();
        // Names may end in digits too: the longest that is listed wins.
        (first_digit..=body.len()).rev().find_map(|end| {
            let times: i64 = if end == body.len() { 1 } else { body[end..].parse().ok()? };
            Some(self.named(&body[..end])?.power(sign * times))
        })
    }

    pub(super) fn allow_only(&mut self, names: &[&str], metric: Metric) -> Result<()> {
        if let Some(name) = names.iter().find(|name| self.named(name).is_none()) {
            return Err(self.unknown(name));
        }
        self.allowed = self.listed.iter().map(|shuffle| names.contains(&shuffle.name.as_str())).collect();
        self.derive_moves(metric);
        Ok(())
    }

    pub(super) fn admit(&self, start: &Position) -> Result<()> {
        if *start.rows == *self.sets && start.cells.iter().all(|cell| matches!(cell, Cell::Piece(_))) {
            return Ok(());
        }
        Err(Error::new("the start does not have one piece in each of this puzzle's places"))
    }
}
