//! Ranking: a perfect hash that numbers positions from 0 without gaps, so that a table needs no keys.
//!
//! An arrangement of pieces is one choice of `subsets` for each class, among the slots that the earlier classes leave.
//! `order` ranks the order of a few distinct tiles in such a way that a move changes the rank by one addition.

pub mod order;
pub mod subsets;

use subsets::{below, binomial, members};

/// The multinomial coefficient: the number of orders of pieces, given how many each class has. It may be infinite.
pub fn arrangements(counts: &[usize]) -> f64 {
    let pieces = counts.iter().flat_map(|&count| 1..=count);
    pieces.zip(1..).fold(1.0, |orders, (alike, all)| orders * f64::from(all) / alike as f64)
}

/// Ranks each class's slots among those that the earlier classes leave. It takes up to 16 classes, in 64 slots.
#[inline(always)]
pub fn rank(counts: &[usize], slots: usize, class_in: impl Fn(usize) -> usize) -> usize {
    let mut masks = [0_u64; 16];
    (0..slots).for_each(|slot| masks[class_in(slot) % 16] |= 1 << slot);
    let (mut rank, mut free, mut room) = (0, below(slots), slots);
    for (&mask, &count) in masks.iter().zip(&counts[..counts.len() - 1]) {
        let places = members(mask).map(|slot| (free & below(slot)).count_ones() as usize);
        rank = rank * binomial(room, count) + places.zip(1..).map(|(place, size)| binomial(place, size)).sum::<u64>();
        (free, room) = (free & !mask, room - count);
    }
    rank as usize
}

/// The inverse of [`rank`]: the class in each slot.
pub fn unrank(counts: &[usize], mut rank: u64) -> impl Iterator<Item = u8> + use<> {
    let last = counts.len() - 1;
    // From the last class back, each is threaded in among the later ones.
    let (mut row, mut room) = ([last as u8; 64], counts[last]);
    for class in (0..last).rev() {
        let ways = binomial(room + counts[class], counts[class]);
        for place in members(subsets::unrank(rank % ways, room + counts[class], counts[class])) {
            row.copy_within(place..room, place + 1);
            (row[place], room) = (class as u8, room + 1);
        }
        rank /= ways;
    }
    row.into_iter().take(room)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_arrangement_has_a_rank_of_its_own() {
        for (counts, all) in [(&[1, 1, 1, 1][..], 24), (&[2, 0, 3, 1], 60), (&[1, 63], 64), (&[3], 1)] {
            assert_eq!(arrangements(counts).round() as usize, all);
            for number in 0..all {
                let row: Vec<u8> = unrank(counts, number as u64).collect();
                assert_eq!(rank(counts, counts.iter().sum(), |slot| row[slot].into()), number);
            }
        }
    }
}
