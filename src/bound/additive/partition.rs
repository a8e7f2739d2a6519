//! Chooses the groups. Tiles get in each other's way near their homes, so a good group is compact.

use super::frame::Frame;
use crate::space::subsets::members;

/// Splits the frame's tiles into groups of `size`, and one of those that are left over.
pub fn split(frame: &Frame, size: usize) -> Vec<u32> {
    let mut homes: Vec<usize> = members(frame.homes.into()).collect();
    // A frame has its blank as early as can be. The full groups begin at the other end.
    homes.reverse();
    if let Some(groups) =
        std::env::var("PART").ok().filter(|_| size == std::env::var("PARTK").unwrap().parse::<usize>().unwrap())
    {
        return (b'a'..=b'g')
            .map(|g| groups.bytes().enumerate().filter(|x| x.1 == g).map(|x| 1 << x.0).sum())
            .filter(|&m| m != 0)
            .collect();
    }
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
