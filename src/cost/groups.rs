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

/// Finding the symmetries and choosing subgroups waits for this much search, if the logarithm of the number of
/// positions is at least `LARGE_LN_POSITIONS`, as it is for Rubik's Cube. For a smaller puzzle it is scaled by the
/// square of the ratio of those logarithms, which counts as no less than `LEAST_SCALE`.
const COSET_CHOICE: f64 = 0.1;
const LARGE_LN_POSITIONS: f64 = 45.0;
const LEAST_SCALE: f64 = 0.1;
/// Rating colourings may take this share of that time, and takes this for each sticker that it looks at.
const RATING_SHARE: f64 = 0.3;
const RATED_STICKER: f64 = 1.5e-9;

/// How long a search must have taken before it is worth choosing subgroups for so many `positions`.
pub fn coset_choice(positions: f64) -> f64 {
    (positions.ln() / LARGE_LN_POSITIONS).clamp(LEAST_SCALE, 1.0).powi(2) * COSET_CHOICE
}

/// The stickers that may be looked at for that choice.
pub fn coset_choice_work(positions: f64) -> usize {
    (RATING_SHARE * coset_choice(positions) / RATED_STICKER) as usize
}

/// Starting to build a subgroup's table.
const COSET_START: f64 = 5e-4;
/// Finding the classes of the major coordinate: each entry of the index, and each move from each class.
const INDEX_NUMBER: f64 = 1e-8;
const CLASS_EDGE: f64 = 3e-8;
/// Following one sequence of moves from one class, and making the tables for each word of the list that it leads to.
const SEQUENCE: f64 = 2e-8;
const PULLED_WORD: f64 = 5e-7;
/// Following one move from one listed minor, and dropping it if it is known.
const FOLLOWED_MINOR: f64 = 2.5e-8;
/// Marking one minor, what each of its words adds, and what it adds if a block does not fit the processor's cache.
const MARK: f64 = 1.5e-9;
const MARKED_WORD: f64 = 1.5e-9;
const UNCACHED_MARK: f64 = 4e-9;
const CACHED_BLOCK_BYTES: f64 = 2e6;
/// Getting one byte of a table from the system, and writing it to the cache on disk.
const TABLE_BYTE: f64 = 8e-10;
/// A table has about so many marks and bytes for each of its positions.
const MARKS_PER_POSITION: f64 = 1.5;
const BYTES_PER_POSITION: f64 = 2.0;

/// The numbers that decide how long a subgroup's table takes to build.
#[derive(Clone, Copy, Default)]
pub struct CosetBuild {
    /// The entries of the major coordinate's index, its classes, and the moves from each.
    pub numbers: f64,
    pub classes: f64,
    pub moves: f64,
    /// The words of a packed minor.
    pub words: usize,
    /// The minors that are listed, and the moves that are followed to find them.
    pub listed: f64,
    pub followed: f64,
    pub marks: f64,
    /// The sequences that are followed from all classes, and those of them that lead to a list which is not empty.
    pub sequences: f64,
    pub pulled_lists: f64,
}

pub fn coset_build(work: &CosetBuild, bytes: f64) -> f64 {
    let (words, uncached) = (work.words as f64, (1.0 - CACHED_BLOCK_BYTES * work.classes / bytes).max(0.0));
    COSET_START
        + work.numbers * INDEX_NUMBER
        + work.classes * work.moves * CLASS_EDGE
        + work.sequences * SEQUENCE
        + work.pulled_lists * words * PULLED_WORD
        + work.followed * FOLLOWED_MINOR
        + work.marks * (MARK + MARKED_WORD * words + UNCACHED_MARK * uncached)
        + bytes * TABLE_BYTE
}

/// A rough form of that, for a table of so many `positions` whose coordinates are not chosen yet.
pub fn coset_fill(positions: f64, words: usize) -> f64 {
    COSET_START
        + positions * (MARKS_PER_POSITION * (MARK + MARKED_WORD * words as f64) + BYTES_PER_POSITION * TABLE_BYTE)
}

/// With a subgroup's table: what each expansion takes besides its lookups, and what each lookup takes besides its key.
const COSET_NODE: f64 = 6e-8;
const COSET_LOOKUP: f64 = 1.5e-8;
/// Updating a key, for each slot that the move touches.
const KEY_SLOT: f64 = 1e-9;
/// So many entries share the least distance that serves within the innermost radius.
const ENTRIES_PER_MINIMUM: f64 = 256.0;

/// How a subgroup's table is looked up, and what the rules of its pruning can do.
pub struct CosetRules {
    pub views: usize,
    pub inverts: bool,
    /// The first lookups that a node needs for each of its children. It is below 1 if siblings share them.
    pub first_lookups: f64,
    /// The moves, in classes by the views whose subgroups hold them: how many views those are, and how many moves.
    pub move_classes: Vec<(i32, usize)>,
}

/// The numbers that decide how fast a search with a subgroup's table is.
pub struct CosetSearch<'a> {
    pub rules: &'a CosetRules,
    /// The canonical sequences of each length.
    pub sequences: &'a [f64],
    /// Of all abstract `positions`, those within each distance up to the table's radius.
    pub within: &'a [f64],
    pub positions: f64,
    pub radii: [usize; 3],
    pub entries_per_position: f64,
    pub touched_slots: f64,
    pub move_seconds: f64,
}

impl CosetSearch<'_> {
    /// The chance that a lookup of a random position gives at most `value`: that the position is so near, or shares
    /// its entry with one that is.
    fn chance_within(&self, value: usize) -> f64 {
        let Some(&radius) = self.radii.iter().rev().find(|&&radius| value <= radius) else { return 1.0 };
        let entries = self.entries_per_position * self.within[self.radii[0]];
        let chance = |radius: usize, entries: f64| {
            1.0 - (1.0 - self.within[radius] / self.positions) * (-self.within[radius] / entries).exp()
        };
        let by_minimum = if value < self.radii[2] { chance(value, entries / ENTRIES_PER_MINIMUM) } else { 1.0 };
        chance(radius, entries).min(by_minimum).max(f64::MIN_POSITIVE)
    }
}

/// The ln(pruning) and the seconds of one expansion.
///
/// A search without a heuristic spends the share 1/s(r − 1) − 1/s(r) of its expansions on nodes with r moves left,
/// where s(r) is the number of sequences of at most r moves. Of those, the table leaves the ones that pass all lookups
/// and keep a first and a last move, with the lookups taken as independent.
pub fn coset_search(search: &CosetSearch<'_>) -> (f64, f64) {
    let (CosetRules { views, inverts, first_lookups, move_classes }, top) = (search.rules, search.radii[0] + 1);
    let (lookups, moves) =
        (*views as i32 * (1 + i32::from(*inverts)), move_classes.iter().map(|class| class.1).sum::<usize>());
    let sequences = |length: usize| search.sequences[length.min(search.sequences.len() - 1)];
    let key = KEY_SLOT * search.touched_slots;
    let (mut nodes, mut seconds, mut share) = (0.0, 0.0, 1.0_f64);
    // Each sum is made upwards. The counts span so many digits that subtracting from the greatest would leave noise.
    let at_most: Vec<f64> =
        (0..=top + 1).scan(0.0, |sum, length| Some(*sum + sequences(length)).inspect(|next| *sum = *next)).collect();
    for left in (1..=top + 1).rev() {
        let (passes, child_passes) = (search.chance_within(left), search.chance_within(left - 1));
        let is_loose = child_passes / passes;
        let any_move =
            move_classes.iter().map(|&(views, _)| is_loose.powi(views)).sum::<f64>().clamp(f64::MIN_POSITIVE, 1.0);
        let each_move =
            move_classes.iter().map(|&(views, own)| is_loose.powi(views) * own as f64).sum::<f64>() / moves as f64;
        let (has_ends, next) =
            if *inverts { (any_move * any_move, (each_move / any_move).min(1.0)) } else { (any_move, 1.0) };
        // A child of a node that has passed may be as near as that node, and else passes only by chance.
        let is_near = search.within.get(left).map_or(1.0, |within| within / search.positions);
        let passes_again = (passes + is_near / search.chance_within(left + 1)).min(1.0);
        share = (share * passes_again.powi(lookups))
            .max(is_near.powi(lookups).min(share))
            .min(passes.powi(lookups) * has_ends);

        let expanded = share * (1.0 / at_most[left - 1] - if left > top { 0.0 } else { 1.0 / at_most[left] });
        let children = next * sequences(left) / sequences(left - 1);
        let reads = first_lookups + (1..lookups).map(|earlier| child_passes.powi(earlier)).sum::<f64>();
        let node = COSET_NODE + search.move_seconds + key * f64::from(lookups);
        (nodes, seconds) = (nodes + expanded, seconds + expanded * (node + children * reads * (COSET_LOOKUP + key)));
        share *= next;
    }
    (-nodes.ln(), seconds / nodes)
}

#[test]
fn a_table_of_a_great_radius_has_a_positive_cost_and_gain() {
    let sequences: Vec<f64> = (0..100).map(|length| 2.1_f64.powi(length)).collect();
    let within: Vec<f64> = (1..=80).map(|radius| f64::from(radius).powi(3)).collect();
    for radius in 3..within.len() {
        let (ln_pruning, seconds) = coset_search(&CosetSearch {
            rules: &CosetRules { views: 1, inverts: false, first_lookups: 1.0, move_classes: vec![(0, 3)] },
            sequences: &sequences,
            within: &within[..=radius],
            positions: 1e12,
            radii: [radius, radius - 1, radius - 2],
            entries_per_position: 8.0,
            touched_slots: 8.0,
            move_seconds: 4e-9,
        });
        assert!(ln_pruning > 0.0 && ln_pruning.is_finite() && seconds > 0.0, "{radius}: {ln_pruning}, {seconds}");
    }
}
