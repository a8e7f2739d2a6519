//! The costs and gains of the heuristics for permutation puzzles. A figure is in seconds unless it says otherwise.
//!
//! Pruning is given as ln(nodes with the heuristic that needs no table / nodes with this one).

/// Applying a move to a state that fits vector registers takes this for each word, and for a few words more.
const SHUFFLED_WORD: f64 = 1e-9;
const SHUFFLE_EXTRA_WORDS: usize = 2;
const MOST_SHUFFLED_WORDS: usize = 8;
/// Applying a move to any other state, which is allocated, and what each slot adds.
const ALLOCATED_MOVE: f64 = 4e-8;
const MOVED_SLOT: f64 = 1e-9;
/// Checking a move against the puzzle's move constraints.
const LEGALITY_CHECK: f64 = 1e-7;

/// The share of the moves that move pruning leaves.
const UNPRUNED_SHARE: f64 = 0.8;
/// A child is also copied and tested for the goal, which makes it so many times as dear as its move alone.
const CHILD_PER_MOVE: f64 = 1.5;
/// With no table: what each expansion takes, and each child besides its move.
const BLIND_NODE: f64 = 4e-8;
const BLIND_CHILD: f64 = 1e-8;

/// Applying one move to a state of so many `words`, whose values are bytes unless it `is_wide`.
pub fn apply_move(slots: usize, words: usize, is_wide: bool, has_constraints: bool) -> f64 {
    let applying = if !is_wide && words <= MOST_SHUFFLED_WORDS {
        SHUFFLED_WORD * (SHUFFLE_EXTRA_WORDS + words) as f64
    } else {
        ALLOCATED_MOVE + MOVED_SLOT * slots as f64
    };
    applying + if has_constraints { LEGALITY_CHECK } else { 0.0 }
}

/// One expansion with no heuristic, or with the gap heuristic, which adds little.
pub fn blind_expansion(moves: usize, move_seconds: f64) -> f64 {
    BLIND_NODE + UNPRUNED_SHARE * moves as f64 * (BLIND_CHILD + CHILD_PER_MOVE * move_seconds)
}

/// Finding the perimeters that use no symmetries.
pub const PERIMETER_CHOICE: f64 = 3e-4;
/// What each slot adds to a hash that is reduced by symmetries, and the share of the moves whose children are hashed.
const HASHED_SLOT: f64 = 1e-9;
const HASHED_SHARE: f64 = 0.7;
/// A filter outgrows the processor's caches: an access takes this much longer each time that it grows by a factor e.
const FILTER_ACCESS: f64 = 2e-9;
/// That growth counts from so many words when a search reads a filter, and when it is built.
const READ_FREE_WORDS: f64 = 1e5;
const WRITE_FREE_WORDS: f64 = 1e3;
/// Writing to a filter takes at least so many times `FILTER_ACCESS`.
const LEAST_WRITE: f64 = 2.0;
/// Starting to build a filter.
const FILTER_START: f64 = 1e-4;

/// One hash that is reduced by symmetries. A plain hash counts for nothing.
pub fn symmetric_hash(slots: usize) -> f64 {
    HASHED_SLOT * slots as f64
}

/// One expansion with a perimeter whose filter has so many `words`.
pub fn perimeter_expansion(moves: usize, move_seconds: f64, hash_seconds: f64, words: usize) -> f64 {
    let read = FILTER_ACCESS * (words as f64 / READ_FREE_WORDS).ln().max(0.0);
    blind_expansion(moves, move_seconds) + moves as f64 * (HASHED_SHARE * hash_seconds + read)
}

/// Filling a perimeter's filter.
pub fn perimeter_build(positions: f64, move_seconds: f64, hash_seconds: f64, words: usize) -> f64 {
    let write = FILTER_ACCESS * (words as f64 / WRITE_FREE_WORDS).ln().max(LEAST_WRITE);
    FILTER_START + positions * (move_seconds + hash_seconds + write)
}

/// A perimeter spares the search its last moves, so it prunes by the number of `sequences` within it for each goal.
pub fn perimeter_ln_pruning(sequences: f64, goals: f64) -> f64 {
    (sequences / goals).ln()
}

/// Finding the symmetries and choosing pattern databases waits for this much search, if the logarithm of the number of
/// positions is at least `LARGE_LN_POSITIONS`, as it is for Rubik's Cube. For a smaller puzzle it is scaled by the cube
/// of the ratio of those logarithms, which counts as no less than `LEAST_SCALE`.
const DATABASE_CHOICE: f64 = 0.3;
const LARGE_LN_POSITIONS: f64 = 45.0;
const LEAST_SCALE: f64 = 0.1;

/// With pattern databases: what each expansion takes besides its children.
const DATABASE_NODE: f64 = 1e-7;
/// A child's lookups in a database that is small enough to stay in the processor's caches.
const CACHED_ENTRIES: f64 = 2e6;
const CACHED_LOOKUPS: f64 = 4e-8;
/// The same in a larger one, and what each entry of a block adds, as the minor coordinate's move tables grow with it.
const UNCACHED_LOOKUPS: f64 = 6e-8;
const LOOKUPS_PER_BLOCK_ENTRY: f64 = 2e-12;

/// A database of n abstract positions and one goal divides the nodes by about n / e^OFFSET.
const PRUNING_OFFSET: f64 = 1.7;
/// Many lookups that see different pieces add at most this to the logarithm.
const MOST_LOOKUPS_GAIN: f64 = 2.5;
/// A database that hides nothing leaves almost no search, which adds this to the logarithm.
const LOSSLESS_GAIN: f64 = 10.0;
/// Each further move reaches about this share of the moves times as many positions, and at least `LEAST_GROWTH` times.
const GROWTH_SHARE: f64 = 0.7;
const LEAST_GROWTH: f64 = 1.5;

/// Starting to build a pattern database.
const DATABASE_START: f64 = 2e-4;
/// One entry of a coordinate's move table: finding it, what each slot adds, and what each slot adds for each vector
/// of `SYMMETRIES_AT_ONCE` keys.
const EDGE: f64 = 2e-8;
const EDGE_SLOT: f64 = 1.5e-9;
const EDGE_SLOT_VECTOR: f64 = 5e-10;
const SYMMETRIES_AT_ONCE: usize = 8;
/// The breadth-first search: following one entry of a move table, filling one entry, and what each move adds to that.
const SWEPT_EDGE: f64 = 4e-8;
const SWEPT_ENTRY: f64 = 6e-9;
const SWEPT_ENTRY_MOVE: f64 = 5e-10;
/// Those figures are for a database of so many passes, and grow in proportion for a deeper one.
const FITTED_PASSES: f64 = 8.0;
/// A block of so many entries takes twice as long for each, as it no longer fits the processor's first cache.
const SLOW_BLOCK_ENTRIES: f64 = 2e4;

/// How long a search must have taken before it is worth choosing pattern databases for so many `positions`.
pub fn database_choice(positions: f64) -> f64 {
    (positions.ln() / LARGE_LN_POSITIONS).clamp(LEAST_SCALE, 1.0).powi(3) * DATABASE_CHOICE
}

/// One expansion with pattern databases, of which the first has so many `entries`.
pub fn database_expansion(moves: usize, move_seconds: f64, entries: f64, block_entries: f64) -> f64 {
    let lookups = if entries < CACHED_ENTRIES {
        CACHED_LOOKUPS
    } else {
        UNCACHED_LOOKUPS + LOOKUPS_PER_BLOCK_ENTRY * block_entries
    };
    DATABASE_NODE + UNPRUNED_SHARE * moves as f64 * (CHILD_PER_MOVE * move_seconds + lookups)
}

/// What the greatest of several `lookups` adds to the pruning of one, if they see different pieces.
pub fn lookups_ln_pruning(lookups: usize) -> f64 {
    MOST_LOOKUPS_GAIN * (1.0 - 1.0 / lookups as f64)
}

/// The pruning of a database that tells e^`ln_size` positions apart.
pub fn database_ln_pruning(ln_size: f64, lookups: usize, goals: usize, is_lossless: bool) -> f64 {
    let ln_pruning = ln_size + lookups_ln_pruning(lookups) - PRUNING_OFFSET - (goals as f64).ln();
    if is_lossless { ln_pruning + LOSSLESS_GAIN } else { ln_pruning }
}

/// About the distance that such a database gives for a random position, in moves.
pub fn database_typical_value(ln_size: f64, moves: usize) -> f64 {
    1.0 + ln_size / (GROWTH_SHARE * moves as f64).max(LEAST_GROWTH).ln()
}

/// The numbers that decide how long a pattern database takes to build.
pub struct DatabaseSize {
    pub blocks: f64,
    pub block_entries: f64,
    pub typical_value: f64,
    pub moves: usize,
    pub slots: usize,
    pub symmetries: usize,
}

/// Building a pattern database: first the move tables of its two coordinates, and then its distances.
pub fn database_build(size: &DatabaseSize) -> f64 {
    let (moves, vectors) = (size.moves as f64, size.symmetries.div_ceil(SYMMETRIES_AT_ONCE) as f64);
    let edge = EDGE + size.slots as f64 * (EDGE_SLOT + EDGE_SLOT_VECTOR * vectors);
    let passes = size.typical_value.max(FITTED_PASSES) / FITTED_PASSES;
    let (entries, slowness) = (size.blocks * size.block_entries, 1.0 + size.block_entries / SLOW_BLOCK_ENTRIES);
    DATABASE_START
        + (size.blocks + size.block_entries) * moves * (edge + SWEPT_EDGE * passes)
        + entries * passes * (SWEPT_ENTRY + SWEPT_ENTRY_MOVE * moves) * slowness
}
