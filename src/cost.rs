//! The cost model: about how many seconds each kind of work takes, on one thread of an ordinary machine.
//!
//! The scheduler and the heuristic selector reckon time from counts of nodes and entries with these figures, and never
//! read it from a clock. So on one thread they make the same choices in every run, on every machine. Only the ratios
//! between the figures matter much.

/// Breadth-first search: generating one child and looking it up, and what each word of its state adds.
const BFS_CHILD: f64 = 2e-8;
const STATE_WORD: f64 = 2e-9;

/// Opening a cached table, and then reading each byte and checking its sum.
const OPEN_TABLE: f64 = 5e-5;
const LOADED_BYTE: f64 = 1.0 / 3e9;

/// Replaying one move of a solution by the plain rules, and writing it.
const REPLAYED_MOVE: f64 = 3e-7;

/// A board's pattern databases of n entries divide the nodes of a search by about n^EXPONENT / e^OFFSET, beside the
/// Manhattan distance. The figures are fitted to Korf's 100 instances of the 15-puzzle.
const BOARD_PRUNING_EXPONENT: f64 = 0.7;
const BOARD_PRUNING_OFFSET: f64 = 3.5;
/// The greatest of k such heuristics divides them by about k^EXPONENT more.
const SETS_PRUNING_EXPONENT: f64 = 0.5;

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

/// ln(nodes with a board's heuristic that needs no table / nodes with pattern databases), estimated from the `entries`
/// of the largest database and the number of `sets` whose greatest value counts.
pub fn board_ln_pruning(entries: f64, sets: usize) -> f64 {
    BOARD_PRUNING_EXPONENT * entries.ln() - BOARD_PRUNING_OFFSET + SETS_PRUNING_EXPONENT * (sets as f64).ln()
}
