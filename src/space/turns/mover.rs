//! Makes a permutation move: by vector byte shuffles where a position has at most 64 bytes, and else slot by slot.
//!
//! A move fetches each slot's value from another slot and adds its twist, modulo the orbit's span. Values at or above
//! the span have no twist, and stay as they are. See [`Orbit::span`](crate::group::Orbit::span).

use std::borrow::Borrow;

use crate::group::{Model, Value};
use crate::platform::Avx2;
use crate::puzzle::Permutation;
use crate::space::{State, Step};

#[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]
pub struct Mover {
    /// For each move and slot, where it pulls from and what the twist adds to the value.
    pulls: Vec<(u32, Value)>,
    /// For each slot, its orbit's span.
    spans: Vec<Value>,
    vectors: Vec<Vectors>,
    span_vectors: [Bytes; 2],
    has_twists: bool,
    avx2: Option<Avx2>,
}

type Bytes = [u8; 32];

/// One move, as vectors for each 32-byte half of a position.
#[repr(align(32))]
#[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]
struct Vectors {
    /// A shuffle reaches only 16 bytes, so there is one for each run of 16 in the old position. It gives the index of
    /// the byte to take, or has its top bit set to take none.
    picks: [[Bytes; 4]; 2],
    adds: [Bytes; 2],
}

fn halves(byte_for: impl Fn(usize) -> u8) -> [Bytes; 2] {
    [0, 32].map(|first| std::array::from_fn(|slot| byte_for(first + slot)))
}

impl Mover {
    pub fn new(model: &Model, moves: impl IntoIterator<Item = impl Borrow<Permutation>>) -> Self {
        let (slots, mut pulls, mut vectors) = (model.slots(), Vec::new(), Vec::new());
        for permutation in moves {
            let Permutation { pull, twists } = permutation.borrow();
            pulls.extend((0..slots).map(|slot| (pull[slot] as u32, twists[slot] * model.orbit(slot).twisted)));
            let own = &pulls[pulls.len() - slots..];
            let pick = |run: u32, slot: usize| {
                own.get(slot).filter(|(from, _)| from / 16 == run).map_or(0x80, |(from, _)| (from % 16) as u8)
            };
            vectors.extend((slots <= 64).then(|| {
                let picks = [0, 1, 2, 3].map(|run| halves(|slot| pick(run, slot)));
                Vectors {
                    picks: [0, 1].map(|half| picks.map(|run| run[half])),
                    adds: halves(|slot| own.get(slot).map_or(0, |(_, add)| *add as u8)),
                }
            }));
        }
        let spans: Vec<Value> = (0..slots).map(|slot| model.orbit(slot).span()).collect();
        Self {
            span_vectors: halves(|slot| spans.get(slot).map_or(0, |&span| span as u8)),
            has_twists: pulls.iter().any(|&(_, add)| add > 0),
            avx2: Avx2::detect(),
            pulls,
            spans,
            vectors,
        }
    }

    /// The position after `step`. Any bytes after the slots become zero.
    #[inline(always)]
    pub fn apply<T: State>(&self, state: &T, step: Step, is_wide: bool) -> T {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = self.avx2.filter(|_| T::ROOM <= 8) {
            return self.by_vectors(avx2, state, step);
        }
        self.by_slots(state, step, is_wide)
    }

    #[inline(never)]
    fn by_slots<T: State>(&self, state: &T, step: Step, is_wide: bool) -> T {
        let mut next = T::zero(state.as_ref().len());
        match is_wide {
            true => self.each_slot::<u32>(
                bytemuck::cast_slice(state.as_ref()),
                step,
                bytemuck::cast_slice_mut(next.as_mut()),
                |value| value,
            ),
            false => self.on_bytes(bytemuck::cast_slice(state.as_ref()), step, bytemuck::cast_slice_mut(next.as_mut())),
        }
        next
    }

    pub fn on_bytes(&self, old: &[u8], step: Step, new: &mut [u8]) {
        self.each_slot(old, step, new, |value| value as u8);
    }

    #[inline(always)]
    fn each_slot<V: Copy + Into<Value>>(&self, old: &[V], step: Step, new: &mut [V], narrow: impl Fn(Value) -> V) {
        let pulls = &self.pulls[step as usize * self.spans.len()..][..self.spans.len()];
        if !self.has_twists {
            return new.iter_mut().zip(pulls).for_each(|(new, &(from, _))| *new = old[from as usize]);
        }
        for ((new, &(from, add)), &span) in new.iter_mut().zip(pulls).zip(&self.spans) {
            let value: Value = old[from as usize].into();
            let turned = (value + add).min((value + add).wrapping_sub(span));
            *new = narrow(std::hint::select_unpredictable(value < span, turned, value));
        }
    }

    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn by_vectors<T: State>(&self, _: Avx2, state: &T, step: Step) -> T {
        use std::arch::x86_64::*;

        use bytemuck::{cast, cast_slice, cast_slice_mut};

        let (Vectors { picks, adds }, mut next) = (&self.vectors[step as usize], T::zero(0));
        let runs = cast_slice::<u64, [u64; 2]>(state.as_ref());
        for half in 0..runs.len().div_ceil(2) {
            // SAFETY: these are AVX2 instructions on values alone, and the caller has shown that the processor has them.
            let values = unsafe {
                let mut values = _mm256_setzero_si256();
                for run in 0..runs.len() {
                    let picked =
                        _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(cast(runs[run])), cast(picks[half][run]));
                    values = _mm256_or_si256(values, picked);
                }
                if self.has_twists {
                    let (add, span) = (cast(adds[half]), cast(self.span_vectors[half]));
                    let wraps = _mm256_cmpeq_epi8(_mm256_max_epu8(values, _mm256_sub_epi8(span, add)), values);
                    let has_no_twist = _mm256_cmpeq_epi8(_mm256_max_epu8(values, span), values);
                    let change = _mm256_sub_epi8(add, _mm256_and_si256(wraps, span));
                    values = _mm256_add_epi8(values, _mm256_andnot_si256(has_no_twist, change));
                }
                values
            };
            match runs.len() {
                1 => cast_slice_mut::<u64, [u64; 2]>(next.as_mut())[0] = cast::<_, [[u64; 2]; 2]>(values)[0],
                _ => cast_slice_mut::<u64, [u64; 4]>(next.as_mut())[half] = cast(values),
            }
        }
        next
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Puzzle;
    use crate::group::Reduced;

    fn compare<T: State + std::fmt::Debug>(name: &str, goal: Option<&str>) {
        let puzzle = Puzzle::named(name).unwrap();
        let start = puzzle.goal.complete().unwrap().clone();
        let goal = goal.map_or(start.clone(), |goal| puzzle.read_goal(goal).unwrap());
        let Reduced { model, start, .. } = Reduced::new(puzzle.rules.permutations().unwrap(), &start, &[&goal]);
        let (mover, mut state) = (Mover::new(&model, &model.moves), T::zero(0));
        bytemuck::cast_slice_mut::<u64, u8>(state.as_mut())
            .iter_mut()
            .zip(start)
            .for_each(|(byte, value)| *byte = value as u8);
        for step in (0..500).map(|turn: usize| (turn * turn / 7 % model.moves.len()) as Step) {
            let next = mover.by_slots(&state, step, false);
            assert_eq!(mover.apply(&state, step, false), next);
            state = next;
        }
    }

    #[test]
    fn vectors_do_what_slots_do() {
        compare::<[u64; 2]>("pancake:16", None);
        compare::<[u64; 2]>("cube:2", Some("URF+? UBR ? ? DFR DLF+1 DBL DRB"));
        compare::<[u64; 4]>("cube:3", None);
        compare::<[u64; 8]>("burnt-pancake:64", None);
    }
}
