//! Chooses the groups. Tiles get in each other's way near their homes, so a good group is compact.

use super::frame::Frame;
use crate::space::subsets::members;

/// Splits the frame's tiles into groups of `size`, and one of those that are left over.
pub fn split(frame: &Frame, size: usize) -> Vec<u32> {
    let mut homes: Vec<usize> = members(frame.homes.into()).collect();
    // A frame has its blank as early as can be. The full groups begin at the other end.
    homes.reverse();
    let spread = |homes: &[usize]| -> u32 {
        let pairs =
            homes.chunks(size).flat_map(|group| group.iter().flat_map(move |&a| group.iter().map(move |&b| (a, b))));
        pairs.map(|(first, second)| frame.distance(first, second)).sum()
    };
    let (mut least, mut improved) = (spread(&homes), true);
    while std::mem::take(&mut improved) {
        for first in 0..homes.len() {
            for second in (first / size + 1) * size..homes.len() {
                homes.swap(first, second);
                match spread(&homes) {
                    less if less < least => (least, improved) = (less, true),
                    _ => homes.swap(first, second),
                }
            }
        }
    }
    homes.chunks(size).map(|group| group.iter().map(|home| 1 << home).sum()).collect()
}
