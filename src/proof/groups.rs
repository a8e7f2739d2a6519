//! Decides a permutation puzzle's goal by its group: first by `invariants`, which give the plainer reasons, and then
//! by looking in a stabiliser chain for an element that takes the start there.

use num_bigint::BigUint;

use super::invariants::Invariants;
use super::{Finding, Verdict, conclude};
use crate::control::Limits;
use crate::group::{Chain, Fit, GoalConstraint, Reduced};
use crate::puzzle::{Permutation, Permutations};

/// So many goals get a chain each.
const MOST_CHAINS: usize = 16;
/// The points that are looked at to complete a chain, which takes a few seconds.
const WORK_FOR_A_PROOF: usize = 4_000_000_000;

/// Kept from start to start.
#[derive(Default)]
pub struct Chains {
    /// The moves and the twists that they are for.
    group: (Vec<Permutation>, Vec<u32>),
    /// Each with its base.
    chains: Vec<(Vec<usize>, Chain)>,
    bytes_each: u64,
}

impl Chains {
    pub fn examine(&mut self, permutations: &Permutations, reduced: &Reduced, limits: &Limits<'_>) -> Finding {
        let (model, invariants) = (&reduced.model, Invariants::new(reduced, permutations));
        let mut chains = Chain::bytes(model)
            .map_or(0, |bytes| (limits.memory / 4).min(1 << 27) / bytes.max(1))
            .min(MOST_CHAINS as u64);
        let room = chains as usize;
        if self.group.0 != model.moves || self.group.1 != model.orientations {
            *self = Self {
                group: if room > 0 { (model.moves.clone(), model.orientations.clone()) } else { Default::default() },
                chains: Vec::new(),
                bytes_each: Chain::bytes(model).unwrap_or(0),
            };
        }
        let decide = |goal: &Vec<GoalConstraint>| {
            if model.goals.len() > 1 && limits.check().is_err() {
                return Verdict::Undecided;
            }
            let has_chain = chains.checked_sub(1).inspect(|&fewer| chains = fewer).is_some();
            // A chain that is at hand confirms a goal sooner than the invariants fail to refute it.
            if has_chain
                && !self.chains.is_empty()
                && matches!(self.decide(&invariants, goal, room, None), Verdict::Possible)
            {
                return Verdict::Possible;
            }
            match invariants.refute(goal) {
                Some(reason) => Verdict::Impossible(reason),
                None if has_chain => self.decide(&invariants, goal, room, Some(limits)),
                None => Verdict::Undecided,
            }
        };
        conclude(model.goals.iter().map(decide).collect(), model.constraints.is_none())
    }

    pub fn bytes(&self) -> u64 {
        self.chains.len() as u64 * self.bytes_each
    }

    /// About how many elements the group has, if a chain has been made.
    pub fn rough_order(&self) -> Option<f64> {
        self.chains.first().map(|(_, chain)| chain.rough_order())
    }

    /// Exactly how many, if that can soon be proved.
    pub fn order(&mut self, limits: &Limits<'_>) -> Option<BigUint> {
        let (_, chain) = self.chains.first_mut()?;
        chain.complete(WORK_FOR_A_PROOF / 10, limits).then(|| chain.order())
    }

    /// The chain is completed, as it must be to refute a goal, only if there is a `limits` for that.
    fn decide(
        &mut self,
        invariants: &Invariants<'_>,
        goal: &[GoalConstraint],
        room: usize,
        limits: Option<&Limits<'_>>,
    ) -> Verdict {
        let Reduced { model, start, .. } = invariants.reduced;
        let base = model.base_for(goal);
        let known = self.chains.iter().position(|(own, _)| *own == base);
        let index = known.unwrap_or_else(|| {
            self.chains.truncate(room - 1);
            self.chains.push((base.clone(), Chain::random_schreier_sims(model, &base)));
            self.chains.len() - 1
        });
        let chain = &mut self.chains[index].1;
        let mut found = model.fit(chain, &base, start, goal);
        if matches!(found, Fit::Stuck(_)) {
            let is_complete = limits.is_some_and(|limits| chain.complete(WORK_FOR_A_PROOF, limits));
            found = if is_complete { model.fit(chain, &base, start, goal) } else { Fit::Undecided };
        }
        match found {
            Fit::Undecided => Verdict::Undecided,
            Fit::Found(_) => Verdict::Possible,
            Fit::Stuck(deepest) => {
                let slot = base[deepest];
                let stuck = goal[slot]
                    .kind
                    .filter(|_| model.choices(slot, &goal[slot]) == 1)
                    .map(|kind| (model.orbit_of[slot], kind));
                Verdict::Impossible(invariants.outside_group(&chain.order(), deepest, stuck))
            }
        }
    }
}
