//! Which moves the restrictions allow.

use itertools::Itertools;

use crate::group::{Bars, Model, Value};
use crate::space::Step;

pub struct Referee {
    bars: Bars,
    /// For each move, what a position must remember of it: the place in `banned` of the moves that may not follow.
    memories: Vec<Value>,
    /// The first is empty.
    banned: Vec<Vec<Step>>,
}

impl Referee {
    pub fn new(model: &Model) -> Option<Self> {
        let bars = model.bars.clone()?;
        let (mut memories, mut banned) = (vec![0; model.moves.len()], indexmap::IndexSet::from([Vec::new()]));
        for pairs in bars.banned.chunk_by(|one, other| one[0] == other[0]) {
            memories[pairs[0][0]] = banned.insert_full(pairs.iter().map(|pair| pair[1] as Step).collect()).0 as Value;
        }
        Some(Self { bars, memories, banned: banned.into_iter().collect() })
    }

    pub fn memories(&self) -> Value {
        self.banned.len() as Value
    }

    pub fn memory_of(&self, step: Step) -> Value {
        self.memories[step as usize]
    }

    pub fn may_follow(&self, memory: Value, step: Step) -> bool {
        self.banned[memory as usize].binary_search(&step).is_err()
    }

    /// Whether `step` may be made in a position, whatever came before it.
    pub fn allows(&self, model: &Model, value_in: &dyn Fn(usize) -> Value, step: Step) -> bool {
        let piece_in = |slot: usize| {
            (model.orbit_of[slot], model.orbit(slot).classes[model.orbit(slot).piece(value_in(slot)).0].kind)
        };
        let pull = &model.moves[step as usize].pull;
        if self.bars.illegal.iter().any(|(slot, kinds)| kinds.contains(&piece_in(pull[*slot]).1)) {
            return false;
        }
        self.bars.glued.is_empty() || {
            let touched =
                self.bars.touched[step as usize].iter().map(|&slot| piece_in(slot)).sorted_unstable().collect_vec();
            self.bars.glued.iter().all(|group| {
                group.iter().map(|piece| piece.iter().any(|own| touched.binary_search(own).is_ok())).all_equal()
            })
        }
    }
}
