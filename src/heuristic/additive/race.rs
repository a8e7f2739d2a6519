//! Which sets of tables have the greatest total, as a move takes each total one up or one down.
//!
//! A `u32` has a bit for each set, or for each lookup, so that all are followed by a few operations.

use crate::space::ranks::subsets::members;

pub const MOST_SETS: usize = 32;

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
pub struct Race {
    sets: Vec<u32>,
    lookups_in: Unions,
    sets_with: Unions,
}

#[derive(Clone, Copy, Default)]
pub struct Standing {
    /// Half of what each set's total lacks of the greatest, a binary digit at a time. All totals have one parity.
    behind: [u32; 4],
    /// The sets that fell too far behind to be counted. To leave one out only weakens the bound.
    out: u32,
    /// The lookups of the sets that are not behind.
    pub leading: u32,
}

impl Race {
    /// Each set is given by its lookups. Of too many, those with the earliest lookups are kept.
    pub fn new(mut sets: Vec<u32>) -> Self {
        sets.sort_unstable();
        sets.truncate(MOST_SETS);
        let with = |lookup: usize| sets.iter().enumerate().map(|(number, set)| (set >> lookup & 1) << number).sum();
        Self { lookups_in: Unions::new(|set| sets.get(set).map_or(0, |&set| set)), sets_with: Unions::new(with), sets }
    }

    /// The standing for these values of the lookups, and the greatest total.
    pub fn begin(&self, values: &[u16]) -> (Standing, u16) {
        let totals = self.sets.iter().map(|&set| members(set.into()).map(|lookup| values[lookup]).sum::<u16>());
        let (greatest, mut standing) = (totals.clone().fold(0, u16::max), Standing::default());
        for (set, behind) in totals.map(|total| u32::from(greatest - total) / 2).enumerate() {
            standing.behind.iter_mut().enumerate().for_each(|(digit, sets)| *sets |= (behind >> digit & 1) << set);
            standing.out |= u32::from(behind >> standing.behind.len() != 0) << set;
        }
        self.find_leading(&mut standing);
        (standing, greatest)
    }

    /// The sets with one of the `rising` lookups go up, and the others down.
    #[inline(always)]
    pub fn follow(&self, standing: &mut Standing, rising: u32) {
        // If a leader rises, the sets that fall lose a place. If none does, those that rise gain one.
        let leader_rises = u32::from(rising & standing.leading != 0).wrapping_neg();
        let mut carry = self.sets_with.of(rising) ^ leader_rises;
        for digit in &mut standing.behind {
            *digit ^= carry;
            carry &= *digit ^ leader_rises;
        }
        standing.out |= carry;
        self.find_leading(standing);
    }

    #[inline(always)]
    fn find_leading(&self, standing: &mut Standing) {
        standing.leading = self.lookups_in.of(!standing.behind.iter().fold(standing.out, |sets, digit| sets | digit));
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn the_leaders_have_the_greatest_total_of_those_that_kept_up() {
        let (race, mut outs) = (Race::new((0..32).map(|set| 1 << set).collect()), 0);
        let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(1);
        for _ in 0..50 {
            let mut values = [(); 32].map(|()| 1000 + 2 * random.random_range(0..20));
            let ((mut standing, mut greatest), mut out) = (race.begin(&values), 0);
            assert_eq!(Some(&greatest), values.iter().max());
            for _ in 0..200 {
                let sets =
                    |is_in: &dyn Fn(u16) -> bool| (0..32).map(|set| u32::from(is_in(values[set])) << set).sum::<u32>();
                out |= sets(&|value| value + 32 <= greatest);
                assert_eq!((standing.leading, standing.out), (sets(&|value| value == greatest) & !out, out));
                let rising: u32 = random.random();
                race.follow(&mut standing, rising);
                (0..32).for_each(|set| values[set] = values[set] + 2 * (rising >> set & 1) as u16 - 1);
                greatest = members((!out).into()).map(|set| values[set]).max().unwrap();
            }
            outs += out.count_ones();
        }
        assert!(outs > 0);
    }
}
