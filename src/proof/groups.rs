//! Decides a permutation puzzle's goal by its group: first by `invariants`, which give the plainer reasons, and then
//! by looking in a stabiliser chain for an element that takes the start there.

use std::cmp::Reverse;

use itertools::Itertools;
use num_bigint::BigUint;

use super::invariants::Invariants;
use super::{Budget, Finding, Verdict, conclude};
use crate::control::Watch;
use crate::group::{Chain, Model, Reduced, Value, Want};
use crate::puzzle::{Shuffle, Shuffles};

/// So many goals get a chain each.
const MOST_CHAINS: usize = 16;
/// The points that are looked at to complete a chain, which takes a few seconds.
const WORK_FOR_A_PROOF: usize = 4_000_000_000;

/// Kept from start to start.
#[derive(Default)]
pub struct Chains {
    /// The moves and the twists that they are for.
    group: (Vec<Shuffle>, Vec<u32>),
    /// Each with its base.
    chains: Vec<(Vec<usize>, Chain)>,
}

impl Chains {
    pub fn examine(&mut self, shuffles: &Shuffles, reduced: &Reduced, watch: &Watch<'_>) -> Finding {
        let (model, invariants) = (&reduced.model, Invariants::new(reduced, shuffles));
        let mut chains = Chain::bytes(model)
            .map_or(0, |bytes| (watch.memory / 4).min(1 << 27) / bytes.max(1))
            .min(MOST_CHAINS as u64);
        let room = chains as usize;
        if self.group.0 != model.moves || self.group.1 != model.ways {
            *self = Self {
                group: if room > 0 { (model.moves.clone(), model.ways.clone()) } else { Default::default() },
                chains: Vec::new(),
            };
        }
        let decide = |goal: &Vec<Want>| {
            if model.goals.len() > 1 && watch.check().is_err() {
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
                None if has_chain => self.decide(&invariants, goal, room, Some(watch)),
                None => Verdict::Undecided,
            }
        };
        conclude(model.goals.iter().map(decide).collect(), model.bars.is_none())
    }

    /// About how many elements the group has, if a chain has been made.
    pub fn rough_order(&self) -> Option<f64> {
        self.chains.first().map(|(_, chain)| chain.rough_order())
    }

    /// Exactly how many, if that can soon be proved.
    pub fn order(&mut self, watch: &Watch<'_>) -> Option<BigUint> {
        let (_, chain) = self.chains.first_mut()?;
        chain.complete(WORK_FOR_A_PROOF / 10, watch).then(|| chain.order())
    }

    /// The chain is completed, as it must be to refute a goal, only if there is a `watch` for that.
    fn decide(
        &mut self,
        invariants: &Invariants<'_>,
        goal: &[Want],
        room: usize,
        watch: Option<&Watch<'_>>,
    ) -> Verdict {
        let Reduced { model, start, .. } = invariants.reduced;
        // The slots that leave no choice go first, so that a failure among them is found once.
        let choices = |slot: usize| {
            let (orbit, want) = (model.orbit(slot), &goal[slot]);
            orbit
                .classes
                .iter()
                .filter(|class| want.suits(class))
                .map(|class| class.count * (orbit.ways / want.modulus) as usize)
                .sum::<usize>()
        };
        let base = (0..goal.len())
            .sorted_by_cached_key(|&slot| {
                (goal[slot] == Want::ANYTHING, choices(slot), Reverse(model.orbit(slot).slots.len()))
            })
            .collect_vec();
        let known = self.chains.iter().position(|(own, _)| *own == base);
        let index = known.unwrap_or_else(|| {
            self.chains.truncate(room - 1);
            self.chains.push((base.clone(), Chain::sketch(model, &base)));
            self.chains.len() - 1
        });
        let (chain, faces) = (&mut self.chains[index].1, model.faces(start));
        let base = &base[..base.partition_point(|&slot| goal[slot] != Want::ANYTHING)];
        let fit = |chain: &Chain| {
            let mut fitting = Fitting {
                model,
                chain,
                goal,
                base,
                budget: Budget((1 << 20) + 4 * base.len() * faces.len()),
                deepest: 0,
            };
            fitting.from(0, &faces).map(|is_met| (is_met, fitting.deepest))
        };
        let mut found = fit(chain);
        if found.is_some_and(|(is_met, _)| !is_met) {
            found = watch.is_some_and(|watch| chain.complete(WORK_FOR_A_PROOF, watch)).then(|| fit(chain)).flatten();
        }
        match found {
            None => Verdict::Undecided,
            Some((true, _)) => Verdict::Possible,
            Some((false, deepest)) => {
                let (slot, is_forced) = (base[deepest], choices(base[deepest]) == 1);
                let stuck = goal[slot].kind.filter(|_| is_forced).map(|kind| (model.orbit_of[slot], kind));
                Verdict::Impossible(invariants.outside_group(&chain.order(), deepest, stuck))
            }
        }
    }
}

/// Fills the slots of the base in turn, and backs up where pieces are identical or twists are open.
struct Fitting<'a> {
    model: &'a Model,
    chain: &'a Chain,
    goal: &'a [Want],
    base: &'a [usize],
    budget: Budget,
    deepest: usize,
}

impl Fitting<'_> {
    /// Whether the slots from `level` on can be filled, unless the budget ends first.
    fn from(&mut self, level: usize, faces: &[Value]) -> Option<bool> {
        let Some(&slot) = self.base.get(level) else { return Some(true) };
        let (chain, orbit, want) = (self.chain, self.model.orbit(slot), self.goal[slot]);
        self.deepest = self.deepest.max(level);
        for faces in chain.choices(level, faces, move |face| orbit.meets(face, &want)) {
            self.budget.affords(faces.len() + 20).then_some(())?;
            if self.from(level + 1, &faces)? {
                return Some(true);
            }
        }
        Some(false)
    }
}
