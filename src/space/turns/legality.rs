//! Checks a move against a model's [`MoveConstraints`].
//!
//! Illegal positions and glued pieces depend on the position alone. Forbidden sequences depend on the moves before, and
//! are recognised by a finite automaton, whose state the search keeps as a part of the position.

use itertools::Itertools;

use crate::group::{Model, MoveConstraints, Value};
use crate::space::Step;

pub struct LegalityCheck {
    constraints: MoveConstraints,
    /// For each state of the automaton, the moves that may lead to it.
    arrivals: Vec<Vec<usize>>,
}

impl LegalityCheck {
    pub fn new(model: &Model) -> Option<Self> {
        let constraints = model.constraints.clone()?;
        Some(Self { arrivals: constraints.banned.arrivals(model.moves.len()), constraints })
    }

    pub fn automaton_states(&self) -> Value {
        self.arrivals.len() as Value
    }

    /// The automaton's state after `step`, or `None` if that move is forbidden here.
    pub fn state_after(&self, automaton_state: Value, step: Step) -> Option<Value> {
        self.constraints.banned.after(automaton_state as usize, step as usize).map(|next| next as Value)
    }

    pub fn steps_to(&self, automaton_state: Value) -> impl Iterator<Item = Step> {
        self.arrivals[automaton_state as usize].iter().map(|&step| step as Step)
    }

    pub fn may_end(&self, automaton_state: Value) -> bool {
        self.constraints.banned.may_end(automaton_state as usize)
    }

    /// Whether `step` may be made in a position, whatever came before it.
    pub fn allows(&self, model: &Model, value_in: &dyn Fn(usize) -> Value, step: Step) -> bool {
        let piece_in = |slot: usize| {
            (model.orbit_of[slot], model.orbit(slot).classes[model.orbit(slot).piece(value_in(slot)).0].kind)
        };
        let pull = &model.moves[step as usize].pull;
        if self.constraints.illegal.iter().any(|(slot, kinds)| kinds.contains(&piece_in(pull[*slot]).1)) {
            return false;
        }
        self.constraints.glued.is_empty() || {
            let touched = self.constraints.touched[step as usize]
                .iter()
                .map(|&slot| piece_in(slot))
                .sorted_unstable()
                .collect_vec();
            self.constraints.glued.iter().all(|group| {
                group.iter().map(|piece| piece.iter().any(|own| touched.binary_search(own).is_ok())).all_equal()
            })
        }
    }
}
