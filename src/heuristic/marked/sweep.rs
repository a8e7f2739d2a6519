//! Builds the table of exact distances by the Bellman–Ford algorithm: it lowers each row to one more than the rows that
//! its moves lead to, sweeping up and down the table until none changes.
//!
//! One sweep follows any number of moves that take the empty cells the same way, so far fewer sweeps are needed than
//! breadth-first search has layers. The first few cells are called *low*, and the rest *high*. Rows that agree on the
//! high cells lie together, as a *block*. A move among the high cells joins two whole blocks, and is skipped if its
//! source has not changed.

use super::puzzle::{MarkedPuzzle, UNSEEN, VECTOR_BYTES};
use crate::control::{Limits, Pace, Stop};
use crate::cost;
use crate::heuristic::table::{BYTES_BETWEEN_CHECKS, BuildError, Cost, Table, TableSpec, key};
use crate::platform::zeroed;
use crate::space::ranks::subsets::{below, binomial, members, rank, subsets};
use crate::sweep;
use crate::wording::counted;

/// So many cells are low. The largest block then just fits the processor's first cache.
const LOW_CELLS: usize = 12;

type Row<const LANES: usize> = [u8; LANES];

/// A move from the position of one row of a block to that of a row of the same or another block.
#[derive(Clone, Copy)]
struct Link {
    row: u16,
    next_row: u16,
    from: u8,
    to: u8,
}

/// The links of a block with a given number of low empty cells.
struct Links {
    /// Among the low cells, to earlier rows and then to later rows, each in the order of its sweep.
    within: [Vec<Link>; 2],
    /// For each of the puzzle's slides between a low and a high cell.
    across: Vec<Vec<Link>>,
}

struct Block {
    high: u64,
    first_row: usize,
}

impl TableSpec for MarkedPuzzle {
    fn key(&self) -> String {
        let goals: Vec<[u64; 3]> = self.goals.iter().map(|goal| [goal.empty, goal.filled, goal.marked]).collect();
        key("marked", (self.cells, self.empty, &self.slides, goals))
    }

    fn about(&self) -> String {
        format!("exact table of one tile in {}, {} of them empty", counted(self.cells, "cell"), self.empty)
    }

    fn cost(&self) -> Cost {
        let bytes = self.rows() * self.lanes() as u64;
        Cost { bytes, scratch_bytes: scratch_bytes(self), seconds: cost::boards::exact_build(bytes) }
    }

    fn build(&self, limits: &Limits<'_>) -> Result<Table, BuildError> {
        let build = if self.lanes() == VECTOR_BYTES { build::<VECTOR_BYTES> } else { build::<{ 2 * VECTOR_BYTES }> };
        Ok(build(self, limits)?)
    }
}

fn scratch_bytes(puzzle: &MarkedPuzzle) -> u64 {
    let high = puzzle.cells.saturating_sub(LOW_CELLS);
    let blocks: u64 = (0..=puzzle.empty.min(LOW_CELLS)).map(|low| binomial(high, puzzle.empty - low)).sum();
    puzzle.rows() * 2 + blocks * size_of::<Block>() as u64
}

fn build<const LANES: usize>(puzzle: &MarkedPuzzle, limits: &Limits<'_>) -> Result<Table, Stop> {
    let mut memory = zeroed(puzzle.rows() as usize * LANES)?;
    let mut sweeper = Sweeper::<LANES>::new(puzzle, memory.as_chunks_mut().0, limits)?;
    // Each sweep settles the links of its direction, so a quiet one leaves those of the last settled too.
    let quiet = sweep::until_quiet(1..u16::MAX.into(), &|pass| puzzle.announce(pass, limits), |number| {
        let has_changed = sweep::pass(
            std::slice::from_mut(&mut sweeper),
            std::iter::once(number as u16),
            limits,
            #[inline(always)]
            |sweeper, number, _| sweeper.sweep(number, limits),
        );
        Ok(has_changed? || number == 1)
    })?;
    assert!(quiet.is_some(), "each two sweeps settle one more distance, and a byte holds only 255");
    let mut depth = 0;
    for chunk in memory.chunks(BYTES_BETWEEN_CHECKS) {
        limits.check()?;
        depth = chunk.iter().map(|distance| distance.wrapping_add(1)).fold(depth, u8::max);
    }
    Table::new(memory, depth.saturating_sub(1).into())
}

struct Sweeper<'a, const LANES: usize> {
    puzzle: &'a MarkedPuzzle,
    low_cells: usize,
    rows: &'a mut [Row<LANES>],
    blocks: Vec<Block>,
    /// At each block's first row: the last sweep that has to look at it.
    due: Vec<u16>,
    links: Vec<Links>,
    /// For each cell: a row that is `UNSEEN` in that lane only, and its complement.
    lanes: Vec<[Row<LANES>; 2]>,
}

impl<'a, const LANES: usize> Sweeper<'a, LANES> {
    fn new(puzzle: &'a MarkedPuzzle, rows: &'a mut [Row<LANES>], limits: &Limits<'_>) -> Result<Self, Stop> {
        let low_cells = LOW_CELLS.min(puzzle.cells);
        let (mut blocks, mut due, mut pace) = (Vec::<Block>::new(), vec![0; rows.len()], Pace::default());
        for ((empty, row), index) in subsets(puzzle.cells, puzzle.empty).zip(rows.iter_mut()).zip(0..) {
            let high = empty & !below(low_cells);
            if blocks.last().is_none_or(|block| block.high != high) {
                blocks.push(Block { high, first_row: index });
                due[index] = 2;
            }
            *row = [UNSEEN; LANES];
            for goal in puzzle.goals.iter().filter(|goal| goal.empty & !empty == 0 && goal.filled & empty == 0) {
                members(goal.marked & !empty).for_each(|cell| row[cell] = 0);
            }
            pace.after(1 + puzzle.goals.len(), limits)?;
        }
        let only = |cell: usize| std::array::from_fn(|lane| if lane == cell { UNSEEN } else { 0 });
        let lanes = (0..LANES).map(only).map(|row: Row<LANES>| [row, row.map(|byte| !byte)]).collect();
        let links = (0..=low_cells.min(puzzle.empty)).map(|empty| Links::new(puzzle, low_cells, empty)).collect();
        Ok(Self { puzzle, low_cells, rows, blocks, due, links, lanes })
    }

    /// Odd sweeps go up the table, and take distances from earlier rows. Says whether any changed.
    #[inline(always)]
    fn sweep(&mut self, sweep: u16, limits: &Limits<'_>) -> Result<bool, Stop> {
        let (is_down, count) = (sweep.is_multiple_of(2), self.blocks.len());
        let (mut any, mut pace) = (false, Pace::default());
        for index in 0..count {
            let Block { high, first_row } = self.blocks[if is_down { count - 1 - index } else { index }];
            let low_empty = self.puzzle.empty - high.count_ones() as usize;
            let size = binomial(self.low_cells, low_empty) as usize;
            let (mut changes, links) = ([0; LANES], &self.links[low_empty]);
            for (slide, &(from, to)) in self.puzzle.slides.iter().enumerate() {
                let ends = (1 << from | 1 << to) & !below(self.low_cells);
                // The tile's cell becomes empty, so a later row is reached when that is the higher one.
                if ends == 0 || high & ends != ends & 1 << to || (from > to) != is_down {
                    continue;
                }
                let next_empty = self.puzzle.empty.checked_sub((high ^ ends).count_ones() as usize);
                let Some(next_empty) = next_empty.filter(|&empty| empty <= self.low_cells) else { continue };
                let next_first = rank(high ^ ends | below(next_empty)) as usize;
                if self.due[next_first] < sweep {
                    continue;
                }
                let next_size = binomial(self.low_cells, next_empty) as usize;
                let ranges = [first_row..first_row + size, next_first..next_first + next_size];
                let [block, next] = self.rows.get_disjoint_mut(ranges).expect("blocks do not overlap");
                let (keep, hide) = (self.lanes[usize::from(from)][1], self.lanes[usize::from(to)][0]);
                if next_empty == low_empty {
                    for (row, next) in block.iter_mut().zip(&*next) {
                        relax(row, next, to, &keep, &hide, &mut changes);
                    }
                }
                for link in &links.across[slide] {
                    let (row, next) = (&mut block[usize::from(link.row)], &next[usize::from(link.next_row)]);
                    relax(row, next, to, &keep, &hide, &mut changes);
                }
            }
            if changes != [0; LANES] || self.due[first_row] >= sweep {
                let block = &mut self.rows[first_row..first_row + size];
                for link in &links.within[usize::from(is_down)] {
                    let (keep, hide) = (&self.lanes[usize::from(link.from)][1], &self.lanes[usize::from(link.to)][0]);
                    let rows = block.get_disjoint_mut([link.row, link.next_row].map(usize::from));
                    let [row, next] = rows.expect("a move changes the row");
                    relax(row, next, link.to, keep, hide, &mut changes);
                }
            }
            if changes != [0; LANES] {
                (self.due[first_row], any) = (self.due[first_row].max(sweep + 1), true);
            }
            pace.after(size, limits)?;
        }
        Ok(any)
    }
}

/// Lowers `row` to one more than `next`, which a tile's move to the cell `to` leads to.
///
/// If that tile is the marked one, its distance changes lanes: `keep` is zero in the lane that it
/// leaves, and `hide` blots out the one that it enters, which in `row` is an empty cell.
#[inline(always)]
fn relax<const LANES: usize>(
    row: &mut Row<LANES>,
    next: &Row<LANES>,
    to: u8,
    keep: &Row<LANES>,
    hide: &Row<LANES>,
    changes: &mut Row<LANES>,
) {
    let (moved, old, next) = (next[usize::from(to) % LANES], *row, *next);
    let mut new = old;
    // A plain loop is sure to be inlined, and so to become vector code.
    for lane in 0..LANES {
        new[lane] = (next[lane].min(moved | keep[lane]) | hide[lane]).saturating_add(1).min(old[lane]);
        changes[lane] |= new[lane] ^ old[lane];
    }
    *row = new;
}

impl Links {
    fn new(puzzle: &MarkedPuzzle, low_cells: usize, empty: usize) -> Self {
        let mut links = Self { within: Default::default(), across: vec![Vec::new(); puzzle.slides.len()] };
        for (low, row) in subsets(low_cells, empty).zip(0..) {
            for (slide, &(from, to)) in puzzle.slides.iter().enumerate() {
                let ends = (1 << from | 1 << to) & below(low_cells);
                if ends != 0 && low & ends == ends & 1 << to {
                    let link = Link { row, next_row: rank(low ^ ends) as u16, from, to };
                    match ends.count_ones() {
                        2 => links.within[usize::from(from > to)].push(link),
                        _ => links.across[slide].push(link),
                    }
                }
            }
        }
        links.within[1].reverse();
        links
    }
}
