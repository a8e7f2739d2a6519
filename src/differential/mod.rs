//! Sets every engine, heuristic and proof against plain breadth-first search, on seeded random puzzles.
//!
//! A [`Sample`] is a puzzle file and, beside it, the same rules written again from the manual. It
//! shares no code with the solver. `FEWEST_TRIALS=50` tries fifty times as many.

mod admissibility;
mod blocks;
mod census;
mod compiled;
mod different;
mod distances;
mod engines;
mod fingerprints;
mod graphs;
mod heuristics;
mod levels;
mod merging;
mod on_disk;
mod permutations;
mod plain;
mod proofs;
mod scrambles;
mod slicing;
mod sliding;
mod solver;
mod subgroups;
mod suboptimal;
mod symmetric;
mod tiles;
mod tolerance;
mod twisty;

use std::rc::Rc;

use rand::SeedableRng;
use rand::seq::IndexedRandom;

use crate::Puzzle;

type Random = rand_chacha::ChaCha8Rng;

/// A byte for each cell: a label, `.` or `#`; and in a goal, `?`.
type Cells = Vec<u8>;

/// Each legal move's name and result, in the order that sorts solutions.
type Moves = Box<dyn Fn(&Cells) -> Vec<(String, Cells)>>;

/// The fewest places in which a position differs from a goal.
type Misses = Rc<dyn Fn(&Cells) -> usize>;

const LABELS: &[u8] = b"abcdefghijklmnopqrstuvwyzABCDEFGHIJKLMNOPQRSTUVWYZ";

struct Sample {
    file: String,
    start: Cells,
    moves: Moves,
    is_goal: Box<dyn Fn(&Cells) -> bool>,
    misses: Misses,
}

impl Sample {
    fn new(file: String, start: Cells, moves: Moves, misses: Misses) -> Self {
        let own = misses.clone();
        Self { file, start, moves, is_goal: Box::new(move |cells| own(cells) == 0), misses }
    }

    fn with_tolerance(self, places: usize) -> Self {
        let misses = self.misses.clone();
        let is_goal = Box::new(move |cells: &Cells| misses(cells) <= places);
        Self { file: format!("tolerance = {places}\n{}", self.file), is_goal, ..self }
    }

    fn puzzle(&self) -> Puzzle {
        Puzzle::from_toml(&self.file).unwrap_or_else(|error| panic!("{error}\n{}", self.file))
    }
}

/// `usual` samples, each from a seed of its own.
fn samples<T>(usual: u64, make: fn(&mut Random) -> T) -> impl Iterator<Item = T> {
    let times = std::env::var("FEWEST_TRIALS").map_or(1, |times| times.parse().expect("FEWEST_TRIALS is a number"));
    (0..usual * times).map(move |seed| make(&mut Random::seed_from_u64(seed)))
}

fn pick<T: Clone>(random: &mut Random, choices: &[T]) -> T {
    choices.choose(random).unwrap().clone()
}

fn misses_of(goals: Vec<Cells>) -> Misses {
    Rc::new(move |cells| {
        let misses =
            |goal: &Cells| goal.iter().zip(cells).filter(|&(goal, cell)| ![b'?', *cell].contains(goal)).count();
        goals.iter().map(misses).min().unwrap()
    })
}

/// The position after so many random moves, none of which leads straight back.
fn wander(random: &mut Random, start: &Cells, moves: &Moves, length: usize) -> Cells {
    let (mut before, mut cells) = (start.clone(), start.clone());
    for _ in 0..length {
        let onward: Vec<Cells> =
            moves(&cells).into_iter().map(|(_, next)| next).filter(|next| *next != before).collect();
        let Some(next) = onward.choose(random) else { break };
        before = std::mem::replace(&mut cells, next.clone());
    }
    cells
}

/// `cells`, with about this share of them left open.
fn blurred(random: &mut Random, cells: Cells, share: f64) -> Cells {
    cells.into_iter().map(|cell| if rand::RngExt::random_bool(random, share) { b'?' } else { cell }).collect()
}

/// Rows of so many cells each, joined by `/`.
fn drawn(cells: &[u8], rows: impl IntoIterator<Item = usize>) -> String {
    let mut cells = cells.iter().map(|&cell| char::from(cell));
    rows.into_iter().map(|length| cells.by_ref().take(length).collect()).collect::<Vec<String>>().join("/")
}
