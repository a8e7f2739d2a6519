//! A few bitboards side by side, with operators that work on all of them at once.

use std::ops::{BitAnd, BitOr, BitXor, Shl, Shr};

/// The positions that are handled together: two AVX2 vectors of words.
pub const LANES: usize = 8;

#[derive(Clone, Copy, Default)]
pub struct Sets(pub [u64; LANES]);

/// Loops over the lanes, which the compiler turns into vector code.
#[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
mod portable {
    use super::*;

    /// Gives [`Sets`] an operator that works on each lane, with another's lane or with one number.
    macro_rules! lanewise {
        ($($operator:ident $method:ident $other:ty, $lane:expr;)*) => {$(
            impl $operator<$other> for Sets {
                type Output = Self;

                #[inline(always)]
                fn $method(mut self, other: $other) -> Self {
                    for lane in 0..LANES {
                        self.0[lane] = self.0[lane].$method($lane(&other, lane));
                    }
                    self
                }
            }
        )*};
    }

    lanewise! {
        BitAnd bitand Sets, |other: &Sets, lane: usize| other.0[lane];
        BitOr bitor Sets, |other: &Sets, lane: usize| other.0[lane];
        BitXor bitxor Sets, |other: &Sets, lane: usize| other.0[lane];
        BitAnd bitand u64, |other: &u64, _| *other;
        BitXor bitxor u64, |other: &u64, _| *other;
        Shl shl u32, |other: &u32, _| other % 64;
        Shr shr u32, |other: &u32, _| other % 64;
    }

    impl Sets {
        #[inline(always)]
        pub fn is_empty(self) -> bool {
            self.0.iter().fold(0, |any, set| any | set) == 0
        }
    }
}

/// The WebAssembly module is optimised for size, under which those loops would stay loops, and Klotski would take ten
/// times as long. The JavaScript package's tests compare its answers with the native ones.
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
mod simd128 {
    use std::arch::wasm32::*;

    use super::*;

    /// Gives [`Sets`] an operator that works on each vector, with what `$spread` makes of the other operand.
    macro_rules! vectorwise {
        ($($operator:ident $method:ident $other:ty, $instruction:ident $spread:ident;)*) => {$(
            impl $operator<$other> for Sets {
                type Output = Self;

                #[inline(always)]
                fn $method(self, other: $other) -> Self {
                    let (own, other) = (vectors(self), $spread(other));
                    Self(bytemuck::cast([
                        $instruction(own[0], other[0]),
                        $instruction(own[1], other[1]),
                        $instruction(own[2], other[2]),
                        $instruction(own[3], other[3]),
                    ]))
                }
            }
        )*};
    }

    vectorwise! {
        BitAnd bitand Sets, v128_and vectors;
        BitOr bitor Sets, v128_or vectors;
        BitXor bitxor Sets, v128_xor vectors;
        BitAnd bitand u64, v128_and splat;
        BitXor bitxor u64, v128_xor splat;
        Shl shl u32, u64x2_shl repeat;
        Shr shr u32, u64x2_shr repeat;
    }

    #[inline(always)]
    fn vectors(sets: Sets) -> [v128; 4] {
        bytemuck::cast(sets.0)
    }

    #[inline(always)]
    fn splat(set: u64) -> [v128; 4] {
        repeat(u64x2_splat(set))
    }

    /// `[value; 4]` would be filled by a loop.
    #[inline(always)]
    fn repeat<T: Copy>(value: T) -> [T; 4] {
        [value, value, value, value]
    }

    impl Sets {
        #[inline(always)]
        pub fn is_empty(self) -> bool {
            let [first, second, third, fourth] = vectors(self);
            !v128_any_true(v128_or(v128_or(first, second), v128_or(third, fourth)))
        }
    }
}
