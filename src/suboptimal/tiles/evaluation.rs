//! The beam search's evaluation function. It is not admissible, and need not be.
//!
//! It adds up the [`TileCosts`] and the [`PairCosts`]. These alone leave stray tiles all over a large board. So the
//! cells are also finished in order, and the tile for the next one is in *focus*: its distance costs more, and it draws
//! the empty cell towards it.
//!
//! An [`Evaluation`] holds the tables for one goal and its [`Weights`]. Each position carries its [`Terms`], which are
//! updated for each shift. Scores are relative to the position from which the beam began.

use std::sync::OnceLock;

use super::costs::TileCosts;
use super::graph::{Cell, Graph};
use super::pairs::PairCosts;
use super::weights::{Weights, scaled};
use crate::space::{Class, EMPTY, Shift};

/// The parts of a position's score that are updated incrementally.
#[derive(Clone, Copy)]
pub struct Terms {
    /// What the costs have changed by.
    cost: i64,
    /// How many cells lack the piece that the goal has there.
    wrong: u32,
    /// How many cells have been finished, and how many of those are disturbed now.
    done: u32,
    disturbed: u32,
}

impl Terms {
    pub fn keeps_finished_cells(&self) -> bool {
        self.disturbed == 0
    }
}

pub struct Evaluation<'a> {
    pub graph: &'a Graph,
    goal: &'a [Class],
    counts: &'a [usize],
    /// The cells that are finished in focus, and each cell's place among them.
    order: &'a [Cell],
    ranks: Vec<u32>,
    pub tiles: TileCosts,
    pairs: Option<PairCosts<'a>>,
    /// What an empty cell costs in each cell.
    pub potential: Vec<i32>,
    focus: [i64; 2],
    disturbance: i64,
    reward: i64,
    /// For each number of finished cells that has occurred, an offset that keeps the score from rising when the focus
    /// moves on to a tile that is far away.
    offsets: Vec<OnceLock<i64>>,
}

impl<'a> Evaluation<'a> {
    pub const SOLVED: i64 = i64::MIN >> 10;

    /// Returns `None` if its tables would be too large.
    pub fn new(
        graph: &'a Graph,
        (goal, counts): (&'a [Class], &'a [usize]),
        order: &'a [Cell],
        weights: Weights,
        memory: u64,
    ) -> Option<Self> {
        let (order, mut ranks) = (&order[..order.len().saturating_sub(weights.unfocused)], vec![u32::MAX; goal.len()]);
        order.iter().zip(0..).for_each(|(&cell, rank)| ranks[cell as usize] = rank);
        let pairs = weights.pairs.filter(|_| PairCosts::bytes(graph) <= memory / 4);
        Some(Self {
            tiles: TileCosts::new(graph, (goal, counts), &weights, memory)?,
            pairs: pairs.map(|weights| PairCosts::new(graph, (goal, counts), &weights)),
            potential: vec![0; goal.len()],
            focus: [weights.focus[0], if counts[0] == 1 { weights.focus[1] } else { 0.0 }].map(scaled).map(i64::from),
            disturbance: scaled(weights.disturbance).into(),
            reward: scaled(weights.reward).into(),
            offsets: Vec::new(),
            graph,
            goal,
            counts,
            order,
            ranks,
        })
    }

    /// The memory that its tables take.
    pub fn bytes(&self) -> u64 {
        self.tiles.bytes() + self.pairs.as_ref().map_or(0, |_| PairCosts::bytes(self.graph))
    }

    /// The terms of the position from which a beam starts.
    pub fn begin(&mut self, classes: &[Class]) -> Terms {
        let wrong = classes.iter().zip(self.goal).filter(|(class, wanted)| class != wanted).count() as u32;
        let done = self.order.iter().take_while(|&&cell| classes[cell as usize] == self.goal[cell as usize]).count();
        self.offsets = vec![0.into(); done + 1];
        self.offsets.resize(self.order.len() + 1, OnceLock::new());
        Terms { cost: 0, wrong, done: done as u32, disturbed: 0 }
    }

    /// The terms after a tile of `class` has made this shift. `class_in` tells the position before it.
    #[inline(always)]
    pub fn after(&self, mut terms: Terms, class: Class, [from, to]: Shift, class_in: impl Fn(Cell) -> Class) -> Terms {
        terms.cost += i64::from(self.tiles.change(class, [from, to]));
        terms.cost += i64::from(self.potential[from as usize]) - i64::from(self.potential[to as usize]);
        if let Some(pairs) = &self.pairs {
            terms.cost += i64::from(pairs.change(class, [from, to], &class_in));
        }
        let spoilt = |cell: Cell, old: Class, new: Class| {
            let wanted = self.goal[cell as usize];
            i32::from(old == wanted) - i32::from(new == wanted)
        };
        let spoilt = [(from, spoilt(from, class, EMPTY)), (to, spoilt(to, EMPTY, class))];
        terms.wrong = terms.wrong.wrapping_add_signed(spoilt[0].1 + spoilt[1].1);
        if self.order.is_empty() {
            return terms;
        }
        for (cell, change) in spoilt {
            let is_finished = self.ranks[cell as usize] < terms.done;
            terms.disturbed = terms.disturbed.wrapping_add_signed(change * i32::from(is_finished));
        }
        let is_right = |&cell: &Cell| {
            let held = if cell == from { EMPTY } else { class_in(cell) };
            (if cell == to { class } else { held }) == self.goal[cell as usize]
        };
        while self.order.get(terms.done as usize).is_some_and(is_right) && terms.disturbed == 0 {
            terms.done += 1;
        }
        terms
    }

    /// Less is better. `place_of` tells where a class of one tile is, and `empty` is the last cell to be emptied.
    #[inline(always)]
    pub fn score(&self, terms: Terms, place_of: impl Fn(Class) -> Cell, empty: Cell) -> i64 {
        let Terms { cost, wrong, done, disturbed } = terms;
        if wrong == 0 {
            return Self::SOLVED;
        }
        if self.order.is_empty() {
            return cost;
        }
        let focus = self.order.get(done as usize).map_or(0, |&cell| {
            let class = self.goal[cell as usize];
            let place = if class != EMPTY && self.counts[class as usize] == 1 { place_of(class) } else { cell };
            let [rows, columns] = self.graph.apart(place, empty);
            self.focus[0] * i64::from(self.tiles.distance(class, place)) + self.focus[1] * i64::from(rows + columns)
        });
        let offset = self.offsets[done as usize].get().copied().unwrap_or_else(|| self.first_offset(done, focus));
        cost + focus + self.disturbance * i64::from(disturbed) + offset
    }

    /// Sets the offset for so many finished cells, and for fewer that have none, when a position first has them.
    #[cold]
    fn first_offset(&self, done: u32, focus: i64) -> i64 {
        let offsets = &self.offsets[..=done as usize];
        let mut set = offsets.iter().enumerate().rev().filter_map(|(cells, offset)| Some((cells, *offset.get()?)));
        let (known, last) = set.next().expect("`begin` has set the first");
        offsets[known..].iter().fold(last, |_, offset| *offset.get_or_init(|| last - focus - self.reward))
    }
}
