//! The cost model: about how many seconds each kind of work takes, on one thread of an ordinary machine.
//!
//! The scheduler and the heuristic selector reckon time from counts of nodes and entries with these figures, and never
//! read it from a clock. So on one thread they make the same choices in every run, on every machine. Only the ratios
//! between the figures matter much.
//!
//! Every function here is a pure function of numbers. [`boards`] and [`groups`] have the figures of the heuristics: what
//! their tables take to build, what an expansion takes with each, and how much each prunes.

pub mod boards;
pub mod groups;

/// Breadth-first search: generating one child and looking it up, and what each word of its state adds.
const BFS_CHILD: f64 = 2e-8;
const STATE_WORD: f64 = 2e-9;

/// Opening a cached table, and then reading each byte and checking its sum.
const OPEN_TABLE: f64 = 5e-5;
const LOADED_BYTE: f64 = 1.0 / 3e9;

/// Replaying one move of a solution by the plain rules, and writing it.
const REPLAYED_MOVE: f64 = 3e-7;

/// Making a puzzle ready to search: each of its cells, and each place of each of its moves.
const PREPARED_CELL: f64 = 3e-6;
const PREPARED_ENTRY: f64 = 1e-7;

pub fn preparation(cells: u64, entries: u64) -> f64 {
    cells as f64 * PREPARED_CELL + entries as f64 * PREPARED_ENTRY
}

/// One expansion of breadth-first search.
pub fn bfs_expansion(branching: f64, words: usize) -> f64 {
    branching * (BFS_CHILD + STATE_WORD * words as f64)
}

pub fn replay(moves: u64) -> f64 {
    moves as f64 * REPLAYED_MOVE
}

pub fn load_table(bytes: u64) -> f64 {
    OPEN_TABLE + bytes as f64 * LOADED_BYTE
}
