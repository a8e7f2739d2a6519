//! Exact distances for one marked tile among tiles that are all alike, on up to 64 cells.
//!
//! A position is then the set of empty cells and the marked tile's cell. The table has a row for
//! each such set, with a byte for each cell, so that one vector operation serves a whole row.

mod sweep;

use std::sync::Arc;

use super::table::Cost;
use super::{Candidate, Table, TableSpec};
use crate::control::{Limits, Stop};
use crate::platform::prefetch;
use crate::search::{Heuristic, UNREACHABLE};
use crate::space::ranks::subsets::{binomial, rank};
use crate::space::{ANY, Class, EMPTY, Layout, Packing, State, Step};
use crate::wording::counted;

/// No path is known. Where the table's depth is one less, a longer one may exist.
const UNSEEN: u8 = 255;

pub fn candidates<T: State>(layout: &Layout) -> Option<Vec<Candidate<T>>> {
    let grid = layout.grid().filter(|_| layout.slots() <= 64 && layout.counts.len() <= 3)?;
    let marked = (1..layout.counts.len()).find(|&class| layout.counts[class] == 1)? as Class;
    // Counted along the board's length, neighbours have near numbers, and so have the rows that a move joins.
    let extent = |axis: usize| grid.places.iter().map(|place| place[axis]).max();
    let along = usize::from(extent(1) > extent(0));
    let mut slots: Vec<usize> = (0..layout.slots()).collect();
    slots.sort_by_key(|&slot| grid.places[slot][along]);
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
    let puzzle = Puzzle {
        cells: slots.len(),
        empty: layout.counts[0],
        slides: grid.steps().map(|step| grid.ends(step)).map(|(from, to)| (cells[from], cells[to])).collect(),
        goals: layout.goals.iter().map(goal).collect(),
    };
    if puzzle.rows() > 1 << 29 {
        return None;
    }
    let (packing, lanes) = (layout.packing(), puzzle.lanes());
    Some(vec![Candidate {
        name: "exact".into(),
        description: "a table of exact distances".into(),
        specs: vec![Box::new(puzzle)],
        is_exact: true,
        ln_pruning: f64::INFINITY,
        node_seconds: 5e-8 * layout.branching(),
        assemble: Box::new(move |tables| {
            Arc::new(Marked { packing, marked, cells: cells.clone(), lanes, table: tables[0].clone() })
        }),
    }])
}

/// The puzzle in terms of the table's own numbers for the cells.
struct Puzzle {
    cells: usize,
    empty: usize,
    /// From which cell to which a tile may go.
    slides: Vec<(u8, u8)>,
    goals: Vec<Goal>,
}

/// The cells that must be empty, those that must not, and those where the marked tile may be.
struct Goal {
    empty: u64,
    filled: u64,
    marked: u64,
}

impl Puzzle {
    fn rows(&self) -> u64 {
        binomial(self.cells, self.empty)
    }

    fn lanes(&self) -> usize {
        self.cells.next_multiple_of(32)
    }
}

impl TableSpec for Puzzle {
    fn key(&self) -> String {
        let goals: Vec<[u64; 3]> = self.goals.iter().map(|goal| [goal.empty, goal.filled, goal.marked]).collect();
        format!("marked {} {} {:?} {goals:?}", self.cells, self.empty, self.slides)
    }

    fn about(&self) -> String {
        format!("exact table of one tile in {}, {} of them empty", counted(self.cells, "cell"), self.empty)
    }

    fn cost(&self) -> Cost {
        let bytes = self.rows() * self.lanes() as u64;
        Cost { bytes, scratch_bytes: sweep::scratch_bytes(self), seconds: 1e-4 + bytes as f64 * 1e-8 }
    }

    fn build(&self, limits: &Limits<'_>) -> Result<Table, Stop> {
        if self.lanes() == 32 { sweep::build::<32>(self, limits) } else { sweep::build::<64>(self, limits) }
    }
}

struct Marked {
    packing: Packing,
    marked: Class,
    /// The table's number for each slot.
    cells: Vec<u8>,
    lanes: usize,
    table: Table,
}

impl Marked {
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
        let entry = self.entry(state);
        (entry, self.distance(entry))
    }

    fn stages(&self) -> usize {
        1
    }

    #[inline(always)]
    fn request(&self, _: usize, entry: &mut usize, _: Step, state: &T) {
        *entry = self.entry(state);
    }

    #[inline(always)]
    fn prefetch(&self, _: usize, entry: &mut usize) {
        prefetch(&self.table, *entry);
    }

    #[inline(always)]
    fn read(&self, _: usize, entry: &mut usize) -> u32 {
        self.distance(*entry)
    }

    fn is_exact(&self, bound: u32) -> bool {
        bound < UNSEEN.into()
    }
}
