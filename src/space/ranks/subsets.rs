//! Sets of up to 64 slots as bit masks. Those of one size are ranked in ascending order of their masks, by the
//! combinatorial number system: the set c₁ < c₂ < … has the rank C(c₁, 1) + C(c₂, 2) + ….

static BINOMIALS: [[u64; 65]; 65] = {
    let mut table = [[0; 65]; 65];
    let mut all = 0;
    while all <= 64 {
        table[all][0] = 1;
        let mut chosen = 1;
        while chosen <= all {
            table[all][chosen] = table[all - 1][chosen - 1] + table[all - 1][chosen];
            chosen += 1;
        }
        all += 1;
    }
    table
};

#[inline(always)]
pub fn binomial(all: usize, chosen: usize) -> u64 {
    BINOMIALS[all][chosen]
}

/// The set bits, from the lowest.
#[inline(always)]
pub fn members(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        lowest
    })
}

/// The bits below `slot`, which may be 64.
#[inline(always)]
pub fn below(slot: usize) -> u64 {
    ((1_u128 << slot) - 1) as u64
}

#[inline(always)]
pub fn rank(mask: u64) -> u64 {
    members(mask).zip(1..).map(|(slot, size)| binomial(slot, size)).sum()
}

/// What a byte of a mask adds to its rank, by the byte's place and the members below it.
static BYTE_RANKS: [[[u32; 256]; 9]; 4] = {
    let mut table = [[[0; 256]; 9]; 4];
    let mut entry = 0;
    while entry < 4 * 9 * 256 {
        let (place, earlier, byte) = (entry / (9 * 256), entry / 256 % 9, entry % 256);
        if byte > 0 {
            let top = (byte as u8).ilog2() as usize;
            let added = BINOMIALS[place * 8 + top][earlier + byte.count_ones() as usize];
            table[place][earlier][byte] = table[place][earlier][byte ^ 1 << top] + added as u32;
        }
        entry += 1;
    }
    table
};

/// [`rank`] without a loop, for at most eight members.
#[inline(always)]
pub fn small_rank(mask: u32) -> usize {
    let byte = |place: usize| {
        let earlier = (mask & ((1 << (8 * place)) - 1)).count_ones() as usize;
        BYTE_RANKS[place][earlier][(mask >> (8 * place) & 255) as usize] as usize
    };
    byte(0) + byte(1) + if mask >> 16 == 0 { 0 } else { byte(2) + byte(3) }
}

pub fn unrank(mut rank: u64, all: usize, chosen: usize) -> u64 {
    let (mut mask, mut slot) = (0, all);
    for size in (1..=chosen).rev() {
        slot -= 1;
        while binomial(slot, size) > rank {
            slot -= 1;
        }
        rank -= binomial(slot, size);
        mask |= 1 << slot;
    }
    mask
}

/// Every set of `chosen` of `all` slots, in order of rank (Gosper's method).
pub fn subsets(all: usize, chosen: usize) -> impl Iterator<Item = u64> {
    let next = |&mask: &u64| {
        let carried = mask.checked_add(mask & mask.wrapping_neg()).filter(|_| mask != 0)?;
        Some(carried | (mask ^ carried) >> 2 >> mask.trailing_zeros())
    };
    std::iter::successors(Some(below(chosen)), next).take(binomial(all, chosen) as usize)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_ranking_counts_subsets_in_order() {
        for (all, chosen) in [(1, 0), (5, 5), (16, 8), (32, 4), (19, 8), (64, 2), (64, 63), (64, 64)] {
            let masks: Vec<u64> = subsets(all, chosen).collect();
            assert_eq!(masks.len() as f64, super::super::arrangements(&[chosen, all - chosen]).round());
            for (place, &mask) in masks.iter().enumerate() {
                assert_eq!((rank(mask), unrank(place as u64, all, chosen)), (place as u64, mask));
                if all <= 32 {
                    assert_eq!(small_rank(mask as u32), place);
                }
            }
        }
    }
}
