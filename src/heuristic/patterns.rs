//! Pattern tables for one-cell pieces in up to 64 slots (Culberson and Schaeffer, 1998).
//!
//! A table tells a few classes apart, and makes the other pieces alike. Any solution solves that
//! simpler puzzle too, so its exact distance, a byte for each position, is a lower bound.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::table::Cost;
use super::travel::Travel;
use super::{Candidate, Table, TableSpec};
use crate::control::{Limits, Pace, Stop};
use crate::cost;
use crate::platform::{atomic_bytes, prefetch, zeroed};
use crate::search::{Heuristic, UNREACHABLE};
use crate::space::ranks::{self, arrangements};
use crate::space::{ANY, Class, EMPTY, Layout, Moves, Packing, Slots, Space, State, Step, Traversal};
use crate::sweep;
use crate::wording::{counted, thousands};

/// With the empty cell and the merged pieces, so many classes take four bits a slot.
const MOST_KEPT: usize = 14;
const MOST_TABLES: usize = 4;
/// Stands for every distance from here on.
const FAR: u8 = 254;
const UNSEEN: u8 = 255;

type Pattern = [u64; 4];

pub fn without_tables<T: State>(layout: &Layout) -> Candidate<T> {
    let (name, description) = Travel::names(layout);
    candidate(layout, name.into(), description.into(), Vec::new())
}

pub fn candidates<T: State>(layout: &Layout) -> Option<Vec<Candidate<T>>> {
    if layout.slots() > 64 || layout.has_blocks() {
        return None;
    }
    let mut choices: Vec<Vec<Vec<Class>>> =
        [12, 16, 20, 24, 28].map(|bits| groups(layout, f64::from(1 << bits))).into();
    choices.dedup();
    choices.retain(|groups| !groups.is_empty());
    let make = |(groups, number): (Vec<Vec<Class>>, u32)| {
        let simpler: Vec<AbstractBoard> = groups.iter().map(|kept| AbstractBoard::new(layout, kept)).collect();
        let entries = thousands(simpler.iter().map(AbstractBoard::entries).sum::<usize>());
        candidate(
            layout,
            format!("patterns-{number}"),
            format!("{} of {entries} positions", counted(simpler.len(), "pattern table")),
            simpler,
        )
    };
    Some(choices.into_iter().zip(1..).map(make).collect())
}

fn candidate<T: State>(
    layout: &Layout,
    name: String,
    description: String,
    simpler: Vec<AbstractBoard>,
) -> Candidate<T> {
    let (layout, words) = (layout.clone(), layout.packing().words());
    let each_child = 2e-8 + 2e-9 * (words + simpler.len().min(2) * layout.slots()) as f64;
    Candidate {
        name,
        description,
        specs: simpler.iter().map(|abstraction| Box::new(abstraction.clone()) as _).collect(),
        is_exact: false,
        ln_pruning: simpler.iter().map(|board| cost::board_ln_pruning(board.entries() as f64, 1)).fold(0.0, f64::max),
        node_seconds: 0.7 * layout.branching() * each_child + listing_seconds(&layout),
        assemble: Box::new(move |tables| {
            Arc::new(Patterns {
                packing: layout.packing(),
                travel: Travel::new(&layout),
                tables: simpler.iter().cloned().zip(tables).collect(),
            })
        }),
    }
}

/// What it takes to find one position's moves, where that counts beside making them.
fn listing_seconds(layout: &Layout) -> f64 {
    if matches!(layout.moves, Moves::Routes(_)) { 2e-7 + 3e-8 * layout.slots() as f64 } else { 0.0 }
}

/// Splits the classes that the goals name into runs, each with a table of at most `entries`.
fn groups(layout: &Layout, entries: f64) -> Vec<Vec<Class>> {
    let fits =
        |kept: &[Class]| kept.len() <= MOST_KEPT && arrangements(&AbstractBoard::counts(layout, kept)) <= entries;
    let is_named = |class: &Class| layout.goals.iter().any(|goal| goal.contains(class));
    let named: Vec<Class> =
        (1..layout.counts.len() as Class).filter(|&class| is_named(&class) && fits(&[class])).collect();
    let (mut groups, mut first) = (Vec::new(), 0);
    while first < named.len() && groups.len() < MOST_TABLES {
        let end = (first + 1..=named.len()).take_while(|&end| fits(&named[first..end])).last().unwrap_or(first + 1);
        // The last run reaches back as far as it has room.
        let from = (0..=first).find(|&from| fits(&named[from..end])).unwrap_or(first);
        groups.push(named[from..end].to_vec());
        first = end;
    }
    if groups.is_empty() && is_named(&EMPTY) && fits(&[]) {
        groups.push(Vec::new());
    }
    groups
}

/// A simpler puzzle. Its classes are the empty cell, the kept ones, and last all the others.
#[derive(Clone)]
struct AbstractBoard {
    layout: Layout,
    /// What becomes of each class of the real puzzle.
    classes: Vec<u8>,
}

impl AbstractBoard {
    fn counts(layout: &Layout, kept: &[Class]) -> Vec<usize> {
        let mut counts: Vec<usize> = [EMPTY].iter().chain(kept).map(|&class| layout.counts[class as usize]).collect();
        counts.push(layout.slots() - counts.iter().sum::<usize>());
        counts
    }

    fn new(real: &Layout, kept: &[Class]) -> Self {
        let mut classes = vec![kept.len() as u8 + 1; real.counts.len()];
        [EMPTY].iter().chain(kept).zip(0..).for_each(|(&class, simpler)| classes[class as usize] = simpler);
        let simplify = |&class: &Class| if class == ANY { ANY } else { classes[class as usize].into() };
        let mut goals: Vec<Vec<Class>> = real.goals.iter().map(|goal| goal.iter().map(simplify).collect()).collect();
        goals.sort_unstable();
        goals.dedup();
        Self { layout: Layout { counts: Self::counts(real, kept), goals, moves: real.moves.clone() }, classes }
    }

    fn entries(&self) -> usize {
        arrangements(&self.layout.counts).round() as usize
    }

    #[inline(always)]
    fn rank(&self, slots: usize, class_in: impl Fn(usize) -> usize) -> usize {
        ranks::rank(&self.layout.counts, slots, class_in)
    }
}

impl TableSpec for AbstractBoard {
    fn key(&self) -> String {
        format!("pattern {}", self.layout.fingerprint())
    }

    fn about(&self) -> String {
        let counts = &self.layout.counts;
        let kept = counted(counts[1..counts.len() - 1].iter().sum::<usize>(), "piece");
        format!("pattern table of {kept} in {}", counted(self.layout.slots(), "place"))
    }

    fn cost(&self) -> Cost {
        let each = (1.0 + self.layout.branching()) * (2e-8 + 2e-9 * self.layout.slots() as f64);
        Cost { bytes: self.entries() as u64, scratch_bytes: 0, seconds: self.entries() as f64 * each }
    }

    /// Breadth-first from the goals, with the moves backwards: the table itself holds the frontier.
    fn build(&self, limits: &Limits<'_>) -> Result<Table, Stop> {
        const CHUNK: usize = 1 << 11;
        let space: Slots<Pattern> = Slots::new(&self.layout);
        let packing = space.packing;
        let rank = |state: &Pattern| self.rank(packing.slots, |slot| packing.get(state, slot) as usize);
        let (mut table, mut pace) = (zeroed(self.entries())?, Pace::default());
        table.chunks_mut(1 << 20).try_for_each(|chunk| limits.check().map(|()| chunk.fill(UNSEEN)))?;
        space.each_goal(&mut |goal| {
            table[rank(&goal)] = 0;
            pace.after(goal.bytes(), limits)
        })?;
        let mut rooms = vec![(Vec::new(), Vec::new(), Vec::new()); limits.threads.min(1 + table.len() / (1 << 18))];
        let shared = atomic_bytes(&mut table);
        let quiet = sweep::until_quiet(0..FAR.into(), &|pass| self.announce(pass, limits), |depth| {
            sweep::pass(&mut rooms, (0..shared.len()).step_by(CHUNK), limits, |(batch, near, found), first, _| {
                let entries = (first..shared.len().min(first + CHUNK))
                    .filter(|&entry| shared[entry].load(Relaxed) == depth as u8);
                batch.clear();
                batch.extend(entries.map(|entry| {
                    packing.pack::<Pattern>(ranks::unrank(&self.layout.counts, entry as u64).map(Class::from))
                }));
                space.neighbours(batch, Traversal::Backwards, near);
                found.clear();
                found.extend(near.drain(..).map(|state| rank(&state)).inspect(|&entry| prefetch(shared, entry)));
                // Threads that meet at an entry write the same distance.
                found.retain(|&entry| shared[entry].load(Relaxed) == UNSEEN);
                found.iter().for_each(|&entry| shared[entry].store(depth as u8 + 1, Relaxed));
                Ok(!found.is_empty())
            })
        })?;
        if let Some(depth) = quiet {
            return Table::new(table, depth);
        }
        table.iter_mut().for_each(|distance| *distance = FAR.min(*distance));
        Table::new(table, FAR.into())
    }
}

/// The way that pieces must still travel, and then each table.
struct Patterns {
    packing: Packing,
    travel: Travel,
    tables: Vec<(AbstractBoard, Table)>,
}

#[derive(Clone, Copy)]
struct Incremental {
    travel: u32,
    entry: u32,
}

impl Patterns {
    #[inline(always)]
    fn entry<T: State>(&self, table: usize, state: &T) -> usize {
        let simpler = &self.tables[table].0;
        simpler.rank(self.packing.slots, |slot| simpler.classes[self.packing.get(state, slot) as usize].into())
    }

    #[inline(always)]
    fn distance(&self, table: usize, entry: usize) -> u32 {
        match self.tables[table].1[entry] {
            UNSEEN => UNREACHABLE,
            distance => distance.into(),
        }
    }
}

impl<T: State> Heuristic<T> for Patterns {
    type Incremental = Incremental;

    fn begin(&self, state: &T) -> (Incremental, u32) {
        let travel = self.travel.total(self.packing, state);
        let distances = (0..self.tables.len()).map(|table| self.distance(table, self.entry(table, state)));
        (Incremental { travel, entry: 0 }, distances.fold(self.travel.moves(travel), u32::max))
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
            incremental.travel = self.travel.after(incremental.travel, self.packing, step, state);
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
            || self.travel.moves(incremental.travel),
            |table| self.distance(table, incremental.entry as usize),
        )
    }
}
