//! Follows which partitions have the greatest sum, while each move takes each sum up or down by 1.
//!
//! It keeps each partition's deficit against the leaders in a bit-sliced counter: a `u32` holds one binary digit of all
//! 32 deficits, so a few operations update them all.

use crate::space::ranks::subsets::members;

pub const MOST_PARTITIONS: usize = 32;

/// The union of some of 32 masks, a byte of their choice at a time.
#[derive(Clone)]
struct Unions([[u32; 256]; 4]);

impl Unions {
    fn new(mask: impl Fn(usize) -> u32) -> Self {
        let mut unions = [[0; 256]; 4];
        for (place, byte) in itertools::iproduct!(0..4, 1..256_usize) {
            unions[place][byte] = unions[place][byte & (byte - 1)] | mask(8 * place + byte.trailing_zeros() as usize);
        }
        Self(unions)
    }

    #[inline(always)]
    fn of(&self, chosen: u32) -> u32 {
        let part = |place: usize| self.0[place][(chosen >> (8 * place) & 255) as usize];
        part(0) | part(1) | part(2) | part(3)
    }
}

#[derive(Clone)]
pub struct Leaders {
    partitions: Vec<u32>,
    lookups_in: Unions,
    partitions_with: Unions,
}

#[derive(Clone, Copy, Default)]
pub struct Deficits {
    /// Half of each partition's deficit, one binary digit in each word. All sums have the same parity.
    behind: [u32; 4],
    /// The partitions whose deficit has overflowed. To leave one out can only lower the heuristic.
    dropped: u32,
    /// The lookups of the partitions that have no deficit.
    pub leading: u32,
}

impl Leaders {
    /// Each partition is given by its lookups. If there are too many, those with the earliest lookups are kept.
    pub fn new(mut partitions: Vec<u32>) -> Self {
        partitions.sort_unstable();
        partitions.truncate(MOST_PARTITIONS);
        let with = |lookup: usize| {
            partitions.iter().enumerate().map(|(number, partition)| (partition >> lookup & 1) << number).sum()
        };
        Self {
            lookups_in: Unions::new(|partition| partitions.get(partition).map_or(0, |&partition| partition)),
            partitions_with: Unions::new(with),
            partitions,
        }
    }

    /// The deficits for these values of the lookups, and the greatest sum.
    pub fn begin(&self, values: &[u16]) -> (Deficits, u16) {
        let totals = self
            .partitions
            .iter()
            .map(|&partition| members(partition.into()).map(|lookup| values[lookup]).sum::<u16>());
        let (greatest, mut deficits) = (totals.clone().fold(0, u16::max), Deficits::default());
        for (partition, behind) in totals.map(|total| u32::from(greatest - total) / 2).enumerate() {
            deficits
                .behind
                .iter_mut()
                .enumerate()
                .for_each(|(digit, partitions)| *partitions |= (behind >> digit & 1) << partition);
            deficits.dropped |= u32::from(behind >> deficits.behind.len() != 0) << partition;
        }
        self.find_leading(&mut deficits);
        (deficits, greatest)
    }

    /// Follows a move, after which the partitions with one of the `rising` lookups have gone up, and the others down.
    #[inline(always)]
    pub fn follow(&self, deficits: &mut Deficits, rising: u32) {
        // If a leader rises, the counters of the partitions that fall go up. If none does, those of the ones that rise
        // go down.
        let leader_rises = u32::from(rising & deficits.leading != 0).wrapping_neg();
        let mut carry = self.partitions_with.of(rising) ^ leader_rises;
        for digit in &mut deficits.behind {
            *digit ^= carry;
            carry &= *digit ^ leader_rises;
        }
        deficits.dropped |= carry;
        self.find_leading(deficits);
    }

    #[inline(always)]
    fn find_leading(&self, deficits: &mut Deficits) {
        deficits.leading =
            self.lookups_in.of(!deficits.behind.iter().fold(deficits.dropped, |partitions, digit| partitions | digit));
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn the_leaders_have_the_greatest_total_of_those_that_kept_up() {
        let (leaders, mut all_dropped) = (Leaders::new((0..32).map(|partition| 1 << partition).collect()), 0);
        let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(1);
        for _ in 0..50 {
            let mut values = [(); 32].map(|()| 1000 + 2 * random.random_range(0..20));
            let ((mut deficits, mut greatest), mut dropped) = (leaders.begin(&values), 0);
            assert_eq!(Some(&greatest), values.iter().max());
            for _ in 0..200 {
                let partitions = |is_in: &dyn Fn(u16) -> bool| {
                    (0..32).map(|partition| u32::from(is_in(values[partition])) << partition).sum::<u32>()
                };
                dropped |= partitions(&|value| value + 32 <= greatest);
                assert_eq!(
                    (deficits.leading, deficits.dropped),
                    (partitions(&|value| value == greatest) & !dropped, dropped)
                );
                let rising: u32 = random.random();
                leaders.follow(&mut deficits, rising);
                (0..32).for_each(|partition| {
                    values[partition] = values[partition] + 2 * (rising >> partition & 1) as u16 - 1
                });
                greatest = members((!dropped).into()).map(|partition| values[partition]).max().unwrap();
            }
            all_dropped += dropped.count_ones();
        }
        assert!(all_dropped > 0);
    }
}
