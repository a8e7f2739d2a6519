//! Exact distances for one marked tile among tiles that are all alike, on up to 64 cells.
//!
//! A position is just the set of empty cells and the marked tile's cell, so the table hides nothing. It is admissible
//! because it holds true distances, or 255 for any that is greater. The entry is ranked from scratch for each position,
//! so there is no update that could differ.
//!
//! The table has a row for each set of empty cells, with a byte for each cell, so that one vector operation serves a
//! whole row.

mod puzzle;
mod sweep;

use std::sync::Arc;

use puzzle::{Goal, MarkedPuzzle, UNSEEN};

use super::candidate::{Candidate, Outline};
use super::table::Table;
use crate::cost;
use crate::platform::prefetch;
use crate::search::{Heuristic, UNREACHABLE, staged};
use crate::space::ranks::subsets::rank;
use crate::space::{ANY, Class, EMPTY, Layout, Packing, State, Step};

/// A set of cells is a `u64`.
const MOST_CELLS: usize = 64;
/// The classes are the empty cell, the marked tile and the other tiles.
const MOST_CLASSES: usize = 3;
/// A table of more rows would take over 16 GiB.
const MOST_ROWS: u64 = 1 << 29;

pub fn candidates<T: State>(layout: &Layout) -> Option<Vec<Candidate<T>>> {
    let (outline, indexing) = outline(layout)?;
    Some(vec![outline.with(move |tables| staged(Marked { indexing: indexing.clone(), table: tables[0].clone() }))])
}

fn outline(layout: &Layout) -> Option<(Outline, Indexing)> {
    let grid = layout.grid().filter(|_| layout.slots() <= MOST_CELLS && layout.counts.len() <= MOST_CLASSES)?;
    let marked = (1..layout.counts.len()).find(|&class| layout.counts[class] == 1)? as Class;
    // Counted along the board's length, neighbours have close numbers, and so have the rows that a move joins.
    let extent = |axis: usize| grid.places.iter().map(|place| place[axis]).max();
    let along = usize::from(extent(1) > extent(0));
    let mut slots: Vec<usize> = (0..layout.slots()).collect();
    slots.sort_unstable_by_key(|&slot| (grid.places[slot][along], slot));
    let mut cells = vec![0; slots.len()];
    slots.iter().zip(0..).for_each(|(&slot, cell)| cells[slot] = cell);
    let holding = |goal: &[Class], wanted: &dyn Fn(Class) -> bool| {
        goal.iter().zip(&cells).filter(|&(&class, _)| wanted(class)).map(|(_, cell)| 1 << cell).sum::<u64>()
    };
    let goal = |goal: &Vec<Class>| Goal {
        empty: holding(goal, &|class| class == EMPTY),
        filled: holding(goal, &|class| class != EMPTY && class != ANY),
        marked: holding(goal, &|class| class == if goal.contains(&marked) { marked } else { ANY }),
    };
    let puzzle = MarkedPuzzle {
        cells: slots.len(),
        empty: layout.counts[0],
        slides: grid.steps().map(|step| grid.ends(step)).map(|(from, to)| (cells[from], cells[to])).collect(),
        goals: layout.goals.iter().map(goal).collect(),
    };
    if puzzle.rows() > MOST_ROWS {
        return None;
    }
    let (packing, lanes) = (layout.packing(), puzzle.lanes());
    let outline = Outline {
        name: "exact".into(),
        description: "a table of exact distances".into(),
        specs: vec![Arc::new(puzzle)],
        is_exact: true,
        ln_pruning: f64::INFINITY,
        node_seconds: cost::boards::exact_expansion(layout.branching()),
    };
    Some((outline, Indexing { packing, marked, cells, lanes }))
}

struct Marked {
    indexing: Indexing,
    table: Table,
}

/// Finds a position's entry.
#[derive(Clone)]
struct Indexing {
    packing: Packing,
    marked: Class,
    /// The table's number for each slot.
    cells: Vec<u8>,
    lanes: usize,
}

impl Indexing {
    #[inline(always)]
    fn entry<T: State>(&self, state: &T) -> usize {
        let (mut empty, mut lane) = (0, 0);
        for (slot, &cell) in self.cells.iter().enumerate() {
            let class = self.packing.get(state, slot);
            empty |= u64::from(class == EMPTY) << cell;
            lane += usize::from(class == self.marked) * usize::from(cell);
        }
        rank(empty) as usize * self.lanes + lane
    }
}

impl Marked {
    #[inline(always)]
    fn distance(&self, entry: usize) -> u32 {
        match self.table[entry] {
            UNSEEN if self.table.depth + 1 < UNSEEN.into() => UNREACHABLE,
            distance => distance.into(),
        }
    }
}

impl<T: State> Heuristic<T> for Marked {
    type Incremental = usize;

    fn begin(&self, state: &T) -> (usize, u32) {
        let entry = self.indexing.entry(state);
        (entry, self.distance(entry))
    }

    fn stages(&self) -> usize {
        1
    }

    #[inline(always)]
    fn request(&self, _: usize, entry: &mut usize, _: Step, state: &T) {
        *entry = self.indexing.entry(state);
    }

    #[inline(always)]
    fn prefetch(&self, _: usize, entry: &mut usize) {
        prefetch(&self.table, *entry);
    }

    #[inline(always)]
    fn read(&self, _: usize, entry: &mut usize) -> u32 {
        self.distance(*entry)
    }

    fn is_exact(&self, value: u32) -> bool {
        value < UNSEEN.into()
    }
}
