//! Chooses the groups. Tiles get in each other's way near their homes, so a good group is compact.

use itertools::Itertools;

use super::{Frame, MOST_CELLS};
use crate::space::ranks::subsets::members;

fn pairs(group: u32) -> impl Iterator<Item = (usize, usize)> {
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

/// Two halves of the frame's tiles: the first rows and the rest, or with the `turn`'s second bit the first columns.
/// Its first bit says at which end the line between them is shared out.
pub fn halves(frame: &Frame, turn: usize) -> [u32; 2] {
    let key = |&home: &usize| {
        let place = frame.places[home];
        (place[turn >> 1 & 1], place[!turn >> 1 & 1] * if turn & 1 == 0 { 1 } else { -1 })
    };
    let homes = members(frame.homes.into()).sorted_by_key(key).collect_vec();
    <[_; 2]>::from(homes.split_at(homes.len() / 2)).map(set)
}

/// So many ways to split `half` in two. Each keeps near tiles together, and more so those that the earlier ones part.
pub fn splits(frame: &Frame, half: u32, count: usize) -> Vec<[u32; 2]> {
    const FADE: f64 = 0.6;
    let mut worths = [[0.0; MOST_CELLS]; MOST_CELLS];
    pairs(half).for_each(|(one, other)| worths[one][other] = f64::from(frame.distance(one, other)).powi(-2));
    let together = |group: u32| pairs(group).chain(pairs(half ^ group));
    let choices = members(half.into())
        .combinations(half.count_ones().div_ceil(2) as usize)
        .map(|homes| set(&homes))
        .collect_vec();
    let mut splits: Vec<[u32; 2]> = Vec::new();
    for _ in 0..count {
        let worth = |group: u32| together(group).map(|(one, other)| worths[one][other]).sum::<f64>();
        let unused =
            choices.iter().filter(|group| !splits.as_flattened().contains(group)).map(|&group| (worth(group), group));
        let (_, best) = unused.max_by(|one, other| one.0.total_cmp(&other.0)).expect("a half has many splits");
        together(best).for_each(|(one, other)| worths[one][other] *= FADE);
        splits.push([best, half ^ best]);
    }
    splits
}
