//! What a move does to a *block*, which has a bit for each order of a set's tiles.
//!
//! A move *shifts* one tile to another place in the reading order, and does the same to every order, so it permutes the
//! block's bits. By the ranking of [`order`], a *lane* of 128 bits holds the orders that differ only in the five lowest
//! tiles, the *minors*. So a shift sends each lane to another, and permutes the bits within it only if a minor passes
//! another.

use crate::platform::Avx2;
use crate::space::ranks::order::{self, LANE_BITS, MINORS};

pub type Lane = [u8; LANE_BITS / 8];

/// The effect of every shift of a tile from one place in the order to another.
pub struct Shifts {
    tiles: usize,
    /// At `from * tiles + to`.
    runs: Vec<Vec<Run>>,
    /// At `from * MINORS + to`, for a shift among the minors.
    permutations: Vec<BitPermutation>,
}

/// Lanes, before and after a shift, whose minors it shifts alike.
struct Run {
    permutation: Option<usize>,
    lanes: Vec<[u16; 2]>,
}

/// Bit `r` of the result is the bit of the order that the shift makes of order `r`.
struct BitPermutation {
    /// For each bit of the result, its source's byte and its bit in that byte.
    bytes: [u8; LANE_BITS],
    bits: [u8; LANE_BITS],
    /// For each four bits of the source, the result of each of their values.
    nibbles: Vec<[u128; 16]>,
}

impl Shifts {
    pub fn new(tiles: usize) -> Self {
        let minors = tiles.min(MINORS);
        let runs = |from: usize, to: usize| {
            let mut runs: Vec<Run> = Vec::new();
            for lane in 0..order::lanes(tiles) {
                let mut order = order::unrank(lane * LANE_BITS, tiles);
                let (tile, is_minor) = (usize::from(order[from]), |tile: &&u8| usize::from(**tile) < MINORS);
                order::shift(&mut order, from, to);
                // The minors stood in order, so the tile's number was its place among them.
                let place = order[..to].iter().filter(is_minor).count();
                let permutation = (tile < MINORS && place != tile).then_some(tile * MINORS + place);
                let lanes = [lane, order::rank(&order) / LANE_BITS].map(|lane| lane as u16);
                match runs.iter_mut().find(|run| run.permutation == permutation) {
                    Some(run) => run.lanes.push(lanes),
                    None => runs.push(Run { permutation, lanes: vec![lanes] }),
                }
            }
            runs
        };
        let pairs = |count: usize| (0..count * count).map(move |pair| (pair / count, pair % count));
        Self {
            tiles,
            runs: pairs(tiles).map(|(from, to)| runs(from, to)).collect(),
            permutations: pairs(MINORS)
                .map(|(from, to)| BitPermutation::new(minors, from % minors, to % minors))
                .collect(),
        }
    }

    /// Sets each bit of `block` whose order the shift turns into one that is set in `next`.
    #[inline(always)]
    pub fn pull(&self, block: &mut [Lane], next: &[Lane], from: usize, to: usize, avx2: Option<Avx2>) {
        if from == to {
            block.iter_mut().zip(next).for_each(|(lane, source)| unite(lane, source));
            return;
        }
        for Run { permutation, lanes } in &self.runs[from * self.tiles + to] {
            match (permutation.map(|index| &self.permutations[index]), avx2) {
                (None, _) => {
                    for &[lane, source] in lanes {
                        unite(&mut block[usize::from(lane)], &next[usize::from(source)]);
                    }
                }
                #[cfg(target_arch = "x86_64")]
                // SAFETY: an `Avx2` exists only where the processor has AVX2.
                (Some(permutation), Some(_)) => unsafe { permutation.pull_avx2(block, next, lanes) },
                (Some(permutation), _) => permutation.pull(block, next, lanes),
            }
        }
    }
}

/// The WebAssembly module is optimised for size, under which a loop over the bytes would stay a loop.
#[inline(always)]
fn unite(lane: &mut Lane, source: &Lane) {
    #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
    let united = bytemuck::cast(std::arch::wasm32::v128_or(bytemuck::cast(*lane), bytemuck::cast(*source)));
    #[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
    let united = std::array::from_fn(|byte| lane[byte] | source[byte]);
    *lane = united;
}

impl BitPermutation {
    fn new(minors: usize, from: usize, to: usize) -> Self {
        // A bit that stands for no order has an empty mask.
        let mut permutation = Self { bytes: [0; _], bits: [0; _], nibbles: vec![[0; 16]; LANE_BITS / 4] };
        for bit in 0..order::count(minors) {
            let mut order = order::unrank(bit, minors);
            order::shift(&mut order, from, to);
            let source = order::rank(&order);
            (permutation.bytes[bit], permutation.bits[bit]) = (source as u8 / 8, 1 << (source % 8));
            for (value, result) in permutation.nibbles[source / 4].iter_mut().enumerate() {
                *result |= (value as u128 >> (source % 4) & 1) << bit;
            }
        }
        permutation
    }

    #[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
    fn pull(&self, block: &mut [Lane], next: &[Lane], lanes: &[[u16; 2]]) {
        for &[lane, source] in lanes {
            let (lane, source) = (&mut block[usize::from(lane)], &next[usize::from(source)]);
            let results = source
                .iter()
                .zip(self.nibbles.as_chunks().0)
                .map(|(&byte, [low, high])| low[usize::from(byte & 15)] | high[usize::from(byte >> 4)]);
            *lane = results.fold(u128::from_le_bytes(*lane), |bits, result| bits | result).to_le_bytes();
        }
    }

    /// The method of `pull_avx2`, with vectors of half the width. The JavaScript package's tests compare its tables'
    /// node counts with the native ones.
    #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
    fn pull(&self, block: &mut [Lane], next: &[Lane], lanes: &[[u16; 2]]) {
        use std::arch::wasm32::*;

        let (bytes, bits): ([v128; 8], [v128; 8]) = (bytemuck::cast(self.bytes), bytemuck::cast(self.bits));
        for &[lane, source] in lanes {
            let source: v128 = bytemuck::cast(next[usize::from(source)]);
            let clear = |eighth: usize| {
                let picked = v128_and(u8x16_swizzle(source, bytes[eighth]), bits[eighth]);
                u8x16_bitmask(u8x16_eq(picked, u8x16_splat(0)))
            };
            let clear = u16x8(clear(0), clear(1), clear(2), clear(3), clear(4), clear(5), clear(6), clear(7));
            let lane = &mut block[usize::from(lane)];
            *lane = bytemuck::cast(v128_or(bytemuck::cast(*lane), v128_not(clear)));
        }
    }

    /// Gives each bit of the result a byte of its own, and gathers the bytes' top bits.
    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2")]
    #[inline]
    fn pull_avx2(&self, block: &mut [Lane], next: &[Lane], lanes: &[[u16; 2]]) {
        use std::arch::x86_64::*;

        let (bytes, bits): ([__m256i; 4], [__m256i; 4]) = (bytemuck::cast(self.bytes), bytemuck::cast(self.bits));
        for &[lane, source] in lanes {
            let source = _mm256_broadcastsi128_si256(bytemuck::cast(next[usize::from(source)]));
            let clear = |quarter: usize| {
                let picked = _mm256_and_si256(_mm256_shuffle_epi8(source, bytes[quarter]), bits[quarter]);
                u64::from(_mm256_movemask_epi8(_mm256_cmpeq_epi8(picked, _mm256_setzero_si256())) as u32)
            };
            let lane = &mut block[usize::from(lane)];
            let [low, high]: [u64; 2] = bytemuck::cast(*lane);
            *lane = bytemuck::cast([low | !(clear(0) | clear(1) << 32), high | !(clear(2) | clear(3) << 32)]);
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn vector_and_portable_code_both_shift_every_order() {
        let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(1);
        for tiles in 1..=7 {
            let (shifts, lanes) = (Shifts::new(tiles), order::lanes(tiles));
            let ranks = || (0..lanes * LANE_BITS).filter(|rank| rank % LANE_BITS < order::count(tiles.min(MINORS)));
            let mut next = vec![[0; 16]; lanes];
            ranks()
                .for_each(|rank| next.as_flattened_mut()[rank / 8] |= u8::from(random.random_bool(0.5)) << (rank % 8));
            for (from, to) in (0..tiles * tiles).map(|pair| (pair / tiles, pair % tiles)) {
                let mut expected = vec![[0; 16]; lanes];
                for rank in ranks() {
                    let mut order = order::unrank(rank, tiles);
                    order::shift(&mut order, from, to);
                    let source = order::rank(&order);
                    expected.as_flattened_mut()[rank / 8] |=
                        (next.as_flattened()[source / 8] >> (source % 8) & 1) << (rank % 8);
                }
                for avx2 in [None, Avx2::detect()] {
                    let mut block = vec![[0; 16]; lanes];
                    shifts.pull(&mut block, &next, from, to, avx2);
                    assert_eq!(block, expected, "{tiles} tiles, from {from} to {to}");
                }
            }
        }
    }
}
