//! Moves that rearrange all slots, and are always legal.

use hashbrown::HashMap;

use super::{NO_STEP, Packing, State, Step};

pub struct Shuffles {
    /// For each sense and step.
    pub moves: [Vec<Shuffle>; 2],
    /// For each step, the one that takes it back, or [`NO_STEP`].
    pub undo: Vec<Step>,
}

/// A permutation, as the groups of fields that travel equally far.
pub struct Shuffle(Vec<Shift>);

struct Shift {
    from_word: u32,
    to_word: u32,
    rotation: u32,
    /// The fields, where they arrive.
    mask: u64,
}

impl Shuffles {
    pub fn new(pulls: &[Vec<usize>], packing: Packing) -> Self {
        let steps: HashMap<&[usize], Step> = pulls.iter().map(Vec::as_slice).zip(0..).collect();
        let (mut forwards, mut backwards, mut undo) = (Vec::new(), Vec::new(), Vec::new());
        for pull in pulls {
            let mut inverse = vec![0; pull.len()];
            pull.iter().enumerate().for_each(|(to, &from)| inverse[from] = to);
            forwards.push(Shuffle::new(pull, packing));
            backwards.push(Shuffle::new(&inverse, packing));
            undo.push(steps.get(inverse.as_slice()).copied().unwrap_or(NO_STEP));
        }
        Self { moves: [forwards, backwards], undo }
    }
}

impl Shuffle {
    fn new(pull: &[usize], packing: Packing) -> Self {
        let mut masks: HashMap<_, u64> = HashMap::new();
        for (to, &from) in pull.iter().enumerate() {
            let ((from_word, from_bit), (to_word, to_bit)) = (packing.locate(from), packing.locate(to));
            let travel = (from_word as u32, to_word as u32, to_bit.wrapping_sub(from_bit) % 64);
            *masks.entry(travel).or_insert(0) |= u64::from(packing.full()) << to_bit;
        }
        let shift = |((from_word, to_word, rotation), mask)| Shift { from_word, to_word, rotation, mask };
        Self(masks.into_iter().map(shift).collect())
    }

    #[inline(always)]
    pub fn apply<T: State>(&self, state: &T) -> T {
        let mut next = T::zero(state.as_ref().len());
        for shift in &self.0 {
            let word = state.as_ref()[T::index(shift.from_word as usize)];
            next.as_mut()[T::index(shift.to_word as usize)] |= word.rotate_left(shift.rotation) & shift.mask;
        }
        next
    }
}
