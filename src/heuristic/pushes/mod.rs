//! Pattern databases (Culberson and Schaeffer, 1998) for the metric `push`, with one empty cell on a plain board of up
//! to 32 cells.
//!
//! A push moves the tiles of several tile sets at once, so the databases' values cannot be added. Each database counts
//! every push, and the greatest value counts. Any solution also brings each set's tiles and the blank home, so that is
//! admissible.
//!
//! Two pushes in a row along one axis equal one push or none, so a shortest solution takes rows and columns by turns.
//! After a push, a position is therefore looked up only for solutions that go on along the other axis, which are the
//! only ones that IDA* tries. That next push can take the blank anywhere along its line, so the blank's place in the
//! line is left out of the index, which makes a table that many times smaller. A start has no last push, and gets the
//! lesser of the two axes' values.
//!
//! A node keeps each tile's cell, and a push adds its stride to the cells of just the tiles that it moves. Each entry
//! is ranked anew from those cells, so an update equals the value from scratch for that axis.

mod build;
mod table;

use std::sync::Arc;

use itertools::Itertools;
use table::{PushPattern, UNSEEN};

use super::candidate::{Candidate, Outline};
use super::table::{Table, TableSpec};
use super::tile_sets::{Frame, KEEPING_AXES, LARGEST_TABLE, MOST_CELLS, SWAPPING_AXES, partition};
use crate::cost;
use crate::platform::prefetch;
use crate::puzzle::Direction;
use crate::search::{Heuristic, UNREACHABLE, staged};
use crate::space::ranks::order;
use crate::space::ranks::subsets::{members, small_rank};
use crate::space::{Displacement, EMPTY, Layout, Moves, Packing, State, Step};
use crate::wording::counted;

/// The most databases for each axis. Each is a stage, so more would cost more time than they save.
const MOST_DATABASES: usize = 4;
/// A database of fewer tiles prunes too little to be worth its lookups.
const FEWEST_TILES: usize = 4;
/// A state of one word has at most so many classes, which keeps its incremental state small.
const NARROW_CLASSES: usize = 16;

/// One candidate's databases, before they are built.
struct Design {
    layout: Layout,
    /// For each axis, the frame's cell for each slot, and the databases.
    views: [Vec<u8>; 2],
    patterns: [Vec<PushPattern>; 2],
    /// The same databases, each once, in the order of the candidate's tables.
    specs: Vec<PushPattern>,
}

impl Design {
    fn axes(&self, tables: &[Table]) -> [Axis; 2] {
        let table = |pattern: &PushPattern| {
            tables[self.specs.iter().position(|own| own == pattern).expect("it is listed")].clone()
        };
        [0, 1].map(|axis| Axis::new(&self.layout, &self.views[axis], &self.patterns[axis], table))
    }
}

/// One candidate for each size of tile set, if the layout suits these databases.
pub fn candidates<T: State>(layout: &Layout) -> Option<Vec<Candidate<T>>> {
    let candidate = |(outline, design): (Outline, Design)| {
        outline.with(move |tables| {
            let (packing, axes) = (design.layout.packing(), design.axes(&tables));
            if const { T::ROOM == 1 } && packing.slots <= NARROW_CLASSES {
                staged(Pushes::<NARROW_CLASSES> { packing, axes })
            } else {
                staged(Pushes::<MOST_CELLS> { packing, axes })
            }
        })
    };
    Some(outlines(layout)?.into_iter().map(candidate).collect())
}

fn outlines(layout: &Layout) -> Option<Vec<(Outline, Design)>> {
    let Moves::Pushes(grid) = &layout.moves else { return None };
    if !grid.is_plain() || grid.directions != Direction::ALL || grid.extent(0).min(grid.extent(1)) < 2 {
        return None;
    }
    // For each axis of the last push: the board, with its rows across that axis.
    let frames = [Frame::new(layout, grid, KEEPING_AXES)?, Frame::new(layout, grid, SWAPPING_AXES)?];
    let blank = |frame: &Frame| members(frame.blank_homes?.into()).exactly_one().ok();
    let blanks = [blank(&frames[0])?, blank(&frames[1])?];
    let tiles = frames[0].homes.count_ones() as usize;
    let outline = |size: usize| {
        let patterns = [0, 1].map(|axis| {
            let (frame, blank) = (&frames[axis], blanks[axis]);
            let tile_sets = partition::cover(frame, size).into_iter().take(MOST_DATABASES);
            tile_sets
                .map(|homes| PushPattern { width: frame.width as usize, cells: frame.places.len(), homes, blank })
                .collect_vec()
        });
        let specs = patterns.iter().flatten().unique().cloned().collect_vec();
        if specs.iter().any(|pattern| pattern.cost().bytes > LARGEST_TABLE) {
            return None;
        }
        let (layout, views) = (layout.clone(), frames.each_ref().map(|frame| frame.views[0].clone()));
        let outline = Outline {
            name: format!("pushes-{size}"),
            description: format!("{} of {} each", counted(specs.len(), "push table"), counted(size, "tile")),
            specs: specs.iter().map(|pattern| Arc::new(pattern.clone()) as _).collect(),
            is_exact: false,
            ln_pruning: cost::boards::ln_pruning(specs.iter().map(|pattern| pattern.cost().bytes).max()? as f64, 1),
            node_seconds: cost::boards::push_expansion(layout.branching()),
        };
        Some((outline, Design { layout, views, patterns, specs }))
    };
    Some((FEWEST_TILES..=order::MOST_TILES).map(|size| size.min(tiles)).dedup().map_while(outline).collect())
}

struct Pushes<const CLASSES: usize> {
    packing: Packing,
    /// By the axis of the last push.
    axes: [Axis; 2],
}

/// The databases for the positions whose last push was along one axis.
struct Axis {
    /// The frame's cell for each slot, and its row for each cell.
    cells: [u8; MOST_CELLS],
    rows: [u8; MOST_CELLS],
    /// What a move by one cell adds to a tile's cell, for each direction.
    strides: [u8; 4],
    databases: Vec<Database>,
}

/// One database in use.
struct Database {
    /// The classes of its tiles, in the order of their homes.
    classes: Vec<u8>,
    shapes: usize,
    block: usize,
    table: Table,
}

#[derive(Clone, Copy)]
struct Incremental<const CLASSES: usize> {
    /// For each axis, the cell of each class in its frame.
    cells: [[u8; CLASSES]; 2],
    entry: u32,
    axis: u8,
}

impl Axis {
    fn new(layout: &Layout, view: &[u8], patterns: &[PushPattern], table: impl Fn(&PushPattern) -> Table) -> Self {
        let class_at = |cell: usize| {
            layout.goals[0][view.iter().position(|&own| usize::from(own) == cell).expect("a view has every cell")] as u8
        };
        let database = |pattern: &PushPattern| Database {
            classes: members(pattern.homes.into()).map(class_at).collect(),
            shapes: pattern.shapes(),
            block: pattern.block(),
            table: table(pattern),
        };
        let Moves::Pushes(grid) = &layout.moves else { unreachable!("these tables are for pushes") };
        let (down, right) = (view[grid.width].wrapping_sub(view[0]), view[1].wrapping_sub(view[0]));
        Self {
            strides: [down.wrapping_neg(), down, right, right.wrapping_neg()],
            cells: std::array::from_fn(|slot| view.get(slot).copied().unwrap_or(0)),
            rows: std::array::from_fn(|cell| (cell / patterns[0].width) as u8),
            databases: patterns.iter().map(database).collect(),
        }
    }

    #[inline(always)]
    fn entry<const CLASSES: usize>(&self, database: usize, cells: &[u8; CLASSES]) -> usize {
        let (database, blank) = (&self.databases[database], usize::from(cells[EMPTY as usize]) % MOST_CELLS);
        let (mut held, mut rank) = (0_u32, 0);
        for (&class, weight) in database.classes.iter().zip(order::WEIGHTS) {
            let cell = cells[usize::from(class) % CLASSES] % MOST_CELLS as u8;
            rank += (held >> cell).count_ones() as usize * weight;
            held |= 1 << cell;
        }
        (usize::from(self.rows[blank]) * database.shapes + small_rank(table::without(held, blank))) * database.block
            + rank
    }

    /// The value of an entry. A table counts the first push even if that moves nothing, so an entry of 1 may be the
    /// goal itself, and gives 0.
    #[inline(always)]
    fn moves(&self, database: usize, entry: usize) -> u32 {
        match self.databases[database].table[entry] {
            UNSEEN => UNREACHABLE,
            1 => 0,
            moves => moves.into(),
        }
    }
}

impl<T: State, const CLASSES: usize> Heuristic<T> for Pushes<CLASSES> {
    type Incremental = Incremental<CLASSES>;

    fn begin(&self, state: &T) -> (Self::Incremental, u32) {
        let mut cells = [[0; CLASSES]; 2];
        for (slot, axis) in itertools::iproduct!(0..self.packing.slots, 0..2) {
            cells[axis][self.packing.get(state, slot) as usize] = self.axes[axis].cells[slot];
        }
        let value = |(axis, cells): (&Axis, _)| {
            (0..axis.databases.len()).map(|database| axis.moves(database, axis.entry(database, cells))).max()
        };
        (Incremental { cells, entry: 0, axis: 0 }, self.axes.iter().zip(&cells).filter_map(value).min().unwrap_or(0))
    }

    #[inline(always)]
    fn stages(&self) -> usize {
        self.axes[0].databases.len()
    }

    #[inline(always)]
    fn request(&self, stage: usize, incremental: &mut Self::Incremental, step: Step, _: &T) {
        if stage > 0 {
            return;
        }
        let Displacement { direction, from, to } = Displacement::of(step);
        let ends = |axis: usize| [from, to].map(|slot| self.axes[axis].cells[slot % MOST_CELLS]);
        // In the other axis's frame the push is along a row, so its tiles have a run of cells.
        let (axis, [first, last]) = (direction.axis(), ends(direction.axis() ^ 1));
        let (low, length, along) = (first.min(last), first.abs_diff(last), incremental.cells[axis ^ 1]);
        for (index, cells) in incremental.cells.iter_mut().enumerate() {
            let [vacated, filled] = ends(index);
            let stride = self.axes[index].strides[direction as usize];
            for class in 0..CLASSES {
                let shift = if class == EMPTY as usize { vacated.wrapping_sub(filled) } else { stride };
                cells[class] =
                    cells[class].wrapping_add(if along[class].wrapping_sub(low) <= length { shift } else { 0 });
            }
        }
        incremental.axis = axis as u8;
    }

    #[inline(always)]
    fn prefetch(&self, stage: usize, incremental: &mut Self::Incremental) {
        let axis = usize::from(incremental.axis % 2);
        let entry = self.axes[axis].entry(stage, &incremental.cells[axis]);
        prefetch(&self.axes[axis].databases[stage].table, entry);
        incremental.entry = entry as u32;
    }

    #[inline(always)]
    fn read(&self, stage: usize, incremental: &mut Self::Incremental) -> u32 {
        self.axes[usize::from(incremental.axis % 2)].moves(stage, incremental.entry as usize)
    }
}
