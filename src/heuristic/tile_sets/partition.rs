//! Chooses the tile sets. A database sees only the conflicts among its own tiles, and tiles get in each other's way
//! mostly near their homes, so a good set is compact. The choice affects only strength, never admissibility.

use super::frame::Frame;
use crate::space::ranks::subsets::members;

/// Each member of a set of numbers, with each lower one.
pub fn pairs(tile_set: u32) -> impl Iterator<Item = (usize, usize)> {
    members(tile_set.into())
        .flat_map(move |one| members(u64::from(tile_set) & ((1 << one) - 1)).map(move |other| (one, other)))
}

/// The sum of the distances between each two homes.
fn spread(frame: &Frame, tile_set: u32) -> u32 {
    pairs(tile_set).map(|(one, other)| frame.distance(one, other)).sum()
}

fn set(homes: &[usize]) -> u32 {
    homes.iter().map(|home| 1 << home).sum()
}

/// Splits the frame's tiles into sets of `size`, and one set of those that are left over. It swaps tiles between sets
/// for as long as that lowers their spread.
pub fn split(frame: &Frame, size: usize) -> Vec<u32> {
    let mut homes: Vec<usize> = members(frame.homes.into()).collect();
    // A frame has its blank as early as can be. The full tile sets begin at the other end.
    homes.reverse();
    let total = |homes: &[usize]| -> u32 { homes.chunks(size).map(|tile_set| spread(frame, set(tile_set))).sum() };
    let (mut least, mut improved) = (total(&homes), true);
    while std::mem::take(&mut improved) {
        for first in 0..homes.len() {
            for second in (first / size + 1) * size..homes.len() {
                homes.swap(first, second);
                match total(&homes) {
                    less if less < least => (least, improved) = (less, true),
                    _ => homes.swap(first, second),
                }
            }
        }
    }
    homes.chunks(size).map(set).collect()
}

/// Tile sets of `size` that may overlap. The last set of a split is filled up with the tiles nearest to it, or left out
/// if it is a lone tile.
pub fn cover(frame: &Frame, size: usize) -> Vec<u32> {
    let fill = |mut tile_set: u32| {
        for _ in tile_set.count_ones() as usize..size {
            let larger = members((frame.homes & !tile_set).into()).map(|home| tile_set | 1 << home);
            tile_set = larger.min_by_key(|&tile_set| spread(frame, tile_set)).unwrap_or(tile_set);
        }
        tile_set
    };
    split(frame, size).into_iter().filter(|tile_set| tile_set.count_ones() > 1 || size == 1).map(fill).collect()
}
