//! Plain pattern databases (Culberson and Schaeffer, 1998), for any board of one-cell pieces in up to 64 slots.
//!
//! A database keeps a few classes of pieces, its *pattern*, and makes all other pieces alike. The moves of one-cell
//! pieces depend only on which slots are empty, so any solution also solves that abstract puzzle, and its exact
//! distance is admissible. Each database counts every move, so their values cannot be added: the heuristic is the
//! greatest of them and of the [`PieceDistances`].
//!
//! Only the latter is updated. Each entry is ranked from scratch.

mod abstraction;

use std::sync::Arc;

use abstraction::{AbstractBoard, UNSEEN};

use super::candidate::{Candidate, Outline};
use super::piece_distances::PieceDistances;
use super::table::Table;
use crate::cost;
use crate::platform::prefetch;
use crate::search::{Heuristic, UNREACHABLE, staged};
use crate::space::ranks::arrangements;
use crate::space::{Class, EMPTY, Layout, Moves, Packing, State, Step};
use crate::wording::{counted, thousands};

/// An abstract position must fit four words, at four bits a slot.
const MOST_SLOTS: usize = 64;
/// With the empty cell and the merged pieces, so many classes take four bits a slot.
const MOST_KEPT: usize = 14;
/// Each database is a stage, so more would cost more time than they save.
const MOST_TABLES: usize = 4;
/// For each candidate, the binary logarithm of the most entries in one of its databases.
const LOG_ENTRIES: [u32; 5] = [12, 16, 20, 24, 28];

/// The heuristic that every board begins with: the distances of its pieces alone.
pub fn without_tables<T: State>(layout: &Layout) -> Candidate<T> {
    let (name, description) = PieceDistances::names(layout);
    candidate(layout, outline(layout, name.into(), description.into(), &[]), Vec::new())
}

/// One candidate for each size of database, if the layout suits them.
pub fn candidates<T: State>(layout: &Layout) -> Option<Vec<Candidate<T>>> {
    Some(outlines(layout)?.into_iter().map(|(outline, boards)| candidate(layout, outline, boards)).collect())
}

fn candidate<T: State>(layout: &Layout, outline: Outline, boards: Vec<AbstractBoard>) -> Candidate<T> {
    let layout = layout.clone();
    outline.with(move |tables| staged(PatternDatabases::new(&layout, &boards, tables)))
}

fn outlines(layout: &Layout) -> Option<Vec<(Outline, Vec<AbstractBoard>)>> {
    if layout.slots() > MOST_SLOTS || layout.has_blocks() {
        return None;
    }
    let mut choices: Vec<Vec<Vec<Class>>> =
        LOG_ENTRIES.map(|bits| choose_patterns(layout, f64::from(1 << bits))).into();
    choices.dedup();
    choices.retain(|patterns| !patterns.is_empty());
    let make = |(patterns, number): (Vec<Vec<Class>>, u32)| {
        let boards: Vec<AbstractBoard> = patterns.iter().map(|kept| AbstractBoard::new(layout, kept)).collect();
        let entries = thousands(boards.iter().map(AbstractBoard::entries).sum::<usize>());
        let description = format!("{} of {entries} positions", counted(boards.len(), "pattern table"));
        (outline(layout, format!("patterns-{number}"), description, &boards), boards)
    };
    Some(choices.into_iter().zip(1..).map(make).collect())
}

fn outline(layout: &Layout, name: String, description: String, boards: &[AbstractBoard]) -> Outline {
    let (words, has_routes) = (layout.packing().words(), matches!(layout.moves, Moves::Routes(_)));
    Outline {
        name,
        description,
        specs: boards.iter().map(|board| Arc::new(board.clone()) as _).collect(),
        is_exact: false,
        ln_pruning: boards.iter().map(|board| cost::boards::ln_pruning(board.entries() as f64, 1)).fold(0.0, f64::max),
        node_seconds: cost::boards::plain_expansion(
            layout.branching(),
            words,
            layout.slots(),
            boards.len(),
            has_routes,
        ),
    }
}

/// Splits the classes that the goals name into patterns of consecutive classes, each with a database of at most
/// `entries`.
fn choose_patterns(layout: &Layout, entries: f64) -> Vec<Vec<Class>> {
    let fits =
        |kept: &[Class]| kept.len() <= MOST_KEPT && arrangements(&AbstractBoard::counts(layout, kept)) <= entries;
    let is_named = |class: &Class| layout.names(*class);
    let named: Vec<Class> =
        (1..layout.counts.len() as Class).filter(|&class| is_named(&class) && fits(&[class])).collect();
    let (mut patterns, mut first) = (Vec::new(), 0);
    while first < named.len() && patterns.len() < MOST_TABLES {
        let end = (first + 1..=named.len()).take_while(|&end| fits(&named[first..end])).last().unwrap_or(first + 1);
        // A pattern with room to spare also takes earlier classes.
        let from = (0..=first).find(|&from| fits(&named[from..end])).unwrap_or(first);
        patterns.push(named[from..end].to_vec());
        first = end;
    }
    if patterns.is_empty() && is_named(&EMPTY) && fits(&[]) {
        patterns.push(Vec::new());
    }
    patterns
}

/// The first stage is the sum of the pieces' distances, and each database is a further one.
struct PatternDatabases {
    packing: Packing,
    distances: PieceDistances,
    tables: Vec<(AbstractBoard, Table)>,
}

#[derive(Clone, Copy)]
struct Incremental {
    distance_sum: u32,
    entry: u32,
}

impl PatternDatabases {
    fn new(layout: &Layout, boards: &[AbstractBoard], tables: Vec<Table>) -> Self {
        let tables = boards.iter().cloned().zip(tables).collect();
        Self { packing: layout.packing(), distances: PieceDistances::new(layout), tables }
    }

    #[inline(always)]
    fn entry<T: State>(&self, table: usize, state: &T) -> usize {
        let board = &self.tables[table].0;
        board.rank(self.packing.slots, |slot| board.classes[self.packing.get(state, slot) as usize].into())
    }

    #[inline(always)]
    fn distance(&self, table: usize, entry: usize) -> u32 {
        match self.tables[table].1[entry] {
            UNSEEN => UNREACHABLE,
            distance => distance.into(),
        }
    }
}

impl<T: State> Heuristic<T> for PatternDatabases {
    type Incremental = Incremental;

    fn begin(&self, state: &T) -> (Incremental, u32) {
        let distance_sum = self.distances.total(self.packing, state);
        let entries = (0..self.tables.len()).map(|table| self.distance(table, self.entry(table, state)));
        (Incremental { distance_sum, entry: 0 }, entries.fold(self.distances.moves(distance_sum), u32::max))
    }

    #[inline(always)]
    fn stages(&self) -> usize {
        1 + self.tables.len()
    }

    #[inline(always)]
    fn request(&self, stage: usize, incremental: &mut Incremental, step: Step, state: &T) {
        if let Some(table) = stage.checked_sub(1) {
            incremental.entry = self.entry(table, state) as u32;
        } else {
            incremental.distance_sum = self.distances.after(incremental.distance_sum, self.packing, step, state);
        }
    }

    #[inline(always)]
    fn prefetch(&self, stage: usize, incremental: &mut Incremental) {
        if let Some(table) = stage.checked_sub(1) {
            prefetch(&self.tables[table].1, incremental.entry as usize);
        }
    }

    #[inline(always)]
    fn read(&self, stage: usize, incremental: &mut Incremental) -> u32 {
        stage.checked_sub(1).map_or_else(
            || self.distances.moves(incremental.distance_sum),
            |table| self.distance(table, incremental.entry as usize),
        )
    }
}
