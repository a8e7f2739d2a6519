//! No heuristic: h = 0, which is admissible since no position needs fewer moves. IDA* is then iterative deepening.

use std::sync::Arc;

use super::candidate::Candidate;
use crate::cost;
use crate::group::Model;
use crate::search::{Heuristic, staged};
use crate::space::turns::measure;
use crate::space::{State, Step};

pub const NAME: &str = "none";

pub fn candidate<T: State>(node_seconds: f64) -> Candidate<T> {
    Candidate {
        name: NAME.into(),
        description: "no heuristic".into(),
        specs: Vec::new(),
        is_exact: false,
        node_seconds,
        ln_pruning: 0.0,
        sequences: None,
        assemble: Arc::new(|_| staged(Blind)),
    }
}

/// About how long it takes to apply one move of a permutation puzzle, which a search with any heuristic must do.
pub(super) fn move_seconds(model: &Model) -> f64 {
    let (is_wide, words) = measure(model);
    cost::groups::apply_move(model.slots(), words, is_wide, model.constraints.is_some())
}

struct Blind;

impl<T> Heuristic<T> for Blind {
    type Incremental = ();

    fn begin(&self, _: &T) -> ((), u32) {
        ((), 0)
    }

    fn stages(&self) -> usize {
        1
    }

    fn is_idle(&self, _: u32) -> bool {
        true
    }

    fn request(&self, _: usize, (): &mut (), _: Step, _: &T) {}

    fn prefetch(&self, _: usize, (): &mut ()) {}

    fn read(&self, _: usize, (): &mut ()) -> u32 {
        0
    }
}
