//! The costs and gains of the heuristics for boards. A figure is in seconds unless it says otherwise.
//!
//! `branching` is the number of children of an average position.

/// Pattern databases of n entries divide the nodes of a search by about n^EXPONENT / e^OFFSET, beside the Manhattan
/// distance. The figures are fitted to Korf's 100 instances of the 15-puzzle.
const PRUNING_EXPONENT: f64 = 0.7;
const PRUNING_OFFSET: f64 = 3.5;
/// The greatest of k such heuristics divides them by about k^EXPONENT more.
const PARTITIONS_PRUNING_EXPONENT: f64 = 0.5;

/// Generating and evaluating one child: with the additive databases of one partition, with those of many partitions,
/// with the databases of pushes, and with the table of exact distances.
const ADDITIVE_CHILD: f64 = 2e-8;
const COLLECTION_CHILD: f64 = 5e-8;
const PUSH_CHILD: f64 = 2e-8;
const EXACT_CHILD: f64 = 5e-8;
/// The same with plain pattern databases or none, and what each word of the state or each ranked slot adds.
const PLAIN_CHILD: f64 = 2e-8;
const WORD_OR_SLOT: f64 = 2e-9;
/// Most children are pruned before they have been looked up in more than so many plain pattern databases.
const USUAL_LOOKUPS: usize = 2;
/// The share of a position's moves that move pruning leaves.
const UNPRUNED_SHARE: f64 = 0.7;
/// Listing one position's moves where pieces follow routes, and what each slot adds.
const ROUTES_LISTING: f64 = 2e-7;
const ROUTES_SLOT: f64 = 3e-8;

/// Starting to build a table, and filling one byte of it.
const BUILD_START: f64 = 1e-4;
const BUILT_BYTE: f64 = 1e-8;
/// Following the moves of one block, in all passes together, in an additive database and in one of pushes.
const ADDITIVE_BLOCK: f64 = 6e-7;
const PUSH_BLOCK: f64 = 4e-6;
/// Those figures are for a board of so many cells. The number of passes grows about as the cells do.
const FITTED_CELLS: f64 = 16.0;

/// Choosing the tile sets of a collection of partitions.
pub const COLLECTION_CHOICE: f64 = 0.01;

/// ln(nodes with the heuristic that needs no table / nodes with pattern databases), estimated from the `entries` of the
/// largest database and the number of `partitions` whose greatest sum counts.
pub fn ln_pruning(entries: f64, partitions: usize) -> f64 {
    PRUNING_EXPONENT * entries.ln() - PRUNING_OFFSET + PARTITIONS_PRUNING_EXPONENT * (partitions as f64).ln()
}

/// One expansion with additive pattern databases.
pub fn additive_expansion(branching: f64, partitions: usize) -> f64 {
    branching * if partitions > 1 { COLLECTION_CHILD } else { ADDITIVE_CHILD }
}

/// One expansion with the pattern databases of pushes.
pub fn push_expansion(branching: f64) -> f64 {
    PUSH_CHILD * branching
}

/// One expansion with the table of exact distances.
pub fn exact_expansion(branching: f64) -> f64 {
    EXACT_CHILD * branching
}

/// One expansion with so many plain pattern `databases`, which may be none.
pub fn plain_expansion(branching: f64, words: usize, slots: usize, databases: usize, has_routes: bool) -> f64 {
    let child = PLAIN_CHILD + WORD_OR_SLOT * (words + databases.min(USUAL_LOOKUPS) * slots) as f64;
    let listing = if has_routes { ROUTES_LISTING + ROUTES_SLOT * slots as f64 } else { 0.0 };
    UNPRUNED_SHARE * branching * child + listing
}

/// Building an additive pattern database.
pub fn additive_build(cells: usize, blocks: f64, bytes: u64) -> f64 {
    block_build(cells, blocks * ADDITIVE_BLOCK, bytes)
}

/// Building a pattern database of pushes.
pub fn push_build(cells: usize, blocks: u64, bytes: u64) -> f64 {
    block_build(cells, blocks as f64 * PUSH_BLOCK, bytes)
}

fn block_build(cells: usize, for_blocks: f64, bytes: u64) -> f64 {
    BUILD_START + cells as f64 / FITTED_CELLS * (for_blocks + bytes as f64 * BUILT_BYTE)
}

/// Building the table of exact distances.
pub fn exact_build(bytes: u64) -> f64 {
    BUILD_START + bytes as f64 * BUILT_BYTE
}

/// Building a plain pattern database, which unranks each entry and ranks each of its neighbours.
pub fn plain_build(entries: usize, branching: f64, slots: usize) -> f64 {
    entries as f64 * ((1.0 + branching) * (PLAIN_CHILD + WORD_OR_SLOT * slots as f64))
}
