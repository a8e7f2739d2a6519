//! Chooses the groups. Tiles get in each other's way near their homes, so a good group is compact.

use super::frame::Frame;
use crate::space::ranks::subsets::members;

/// Each member, with each lower one.
pub fn pairs(group: u32) -> impl Iterator<Item = (usize, usize)> {
    members(group.into())
        .flat_map(move |one| members(u64::from(group) & ((1 << one) - 1)).map(move |other| (one, other)))
}

fn spread(frame: &Frame, group: u32) -> u32 {
    pairs(group).map(|(one, other)| frame.distance(one, other)).sum()
}

fn set(homes: &[usize]) -> u32 {
    homes.iter().map(|home| 1 << home).sum()
}

/// Splits the frame's tiles into groups of `size`, and one of those that are left over.
pub fn split(frame: &Frame, size: usize) -> Vec<u32> {
    let mut homes: Vec<usize> = members(frame.homes.into()).collect();
    // A frame has its blank as early as can be. The full groups begin at the other end.
    homes.reverse();
    let total = |homes: &[usize]| -> u32 { homes.chunks(size).map(|group| spread(frame, set(group))).sum() };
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

/// Groups of `size` that may overlap: the last of a split takes the tiles nearest to it, unless it is a lone tile.
pub fn cover(frame: &Frame, size: usize) -> Vec<u32> {
    let fill = |mut group: u32| {
        for _ in group.count_ones() as usize..size {
            let larger = members((frame.homes & !group).into()).map(|home| group | 1 << home);
            group = larger.min_by_key(|&group| spread(frame, group)).unwrap_or(group);
        }
        group
    };
    split(frame, size).into_iter().filter(|group| group.count_ones() > 1 || size == 1).map(fill).collect()
}
