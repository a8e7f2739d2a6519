//! Ranks the order in which a pattern's tiles, numbered from 0, stand when the board is read row by row.
//!
//! The rank is the permutation's inversion table, read as a factorial number: tile t has a digit from 0 to t, the
//! number of lower tiles that come after it. A tile that passes another changes one digit by one. The five lowest
//! tiles, the *minors*, have 120 orders, which are padded to make the low 7 bits of a rank. So the 128 bits of a *lane*
//! hold all their orders, for one order of the others.

pub const MOST_TILES: usize = 8;
pub const MINORS: usize = 5;
pub const LANE_BITS: usize = 128;

/// What one unit of each tile's digit adds to the rank: t!, with 5! padded to 128.
pub const WEIGHTS: [usize; MOST_TILES + 1] =
    [1, 1, 2, 6, 24, LANE_BITS, 6 * LANE_BITS, 42 * LANE_BITS, 336 * LANE_BITS];

pub fn lanes(tiles: usize) -> usize {
    WEIGHTS[tiles].div_ceil(LANE_BITS)
}

pub fn count(tiles: usize) -> usize {
    (1..=tiles).product()
}

/// What the rank gains when `tile` goes from before `other` to after it.
pub fn gain(tile: u8, other: u8) -> i16 {
    WEIGHTS[usize::from(tile.max(other))] as i16 * (i16::from(other) - i16::from(tile)).signum()
}

pub fn rank(order: &[u8]) -> usize {
    let digit = |place: usize| order[place + 1..].iter().filter(|&&later| later < order[place]).count();
    (0..order.len()).map(|place| digit(place) * WEIGHTS[usize::from(order[place])]).sum()
}

pub fn unrank(rank: usize, tiles: usize) -> Vec<u8> {
    let mut order = Vec::with_capacity(tiles);
    for tile in 0..tiles {
        let digits = if tile < MINORS { rank % LANE_BITS } else { rank };
        order.insert(tile - digits % WEIGHTS[tile + 1] / WEIGHTS[tile], tile as u8);
    }
    order
}

/// Takes the tile in place `from` to place `to`.
pub fn shift(order: &mut [u8], from: usize, to: usize) {
    if from < to { order[from..=to].rotate_left(1) } else { order[to..=from].rotate_right(1) }
}
