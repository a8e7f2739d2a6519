//! The sequences of moves that a puzzle forbids, as a finite automaton that reads one move at a time.
//!
//! Its state is what a position must remember of the moves that led to it. Before the first move that is 0.

use hashbrown::HashSet;
use indexmap::IndexSet;
use itertools::Itertools;

use crate::error::{Error, Result};
use crate::wording::thousands;

/// The most pairs of a state and a run of one move that are worked out.
const MAX_TRANSITIONS: usize = 4_000_000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BannedSequences {
    /// For each move, the state that it leads to from most states. It is empty if nothing is forbidden.
    usual: Vec<usize>,
    states: Vec<State>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct State {
    /// In order, the moves that do not lead to their usual state: they lead to another, or are forbidden.
    exceptions: Vec<(usize, Option<usize>)>,
    /// Whether a solution may stop here.
    may_end: bool,
}

/// A move, and how often it is made in a row.
pub type Run = (usize, usize);

impl Default for BannedSequences {
    fn default() -> Self {
        Self { usual: Vec::new(), states: vec![State { exceptions: Vec::new(), may_end: true }] }
    }
}

impl BannedSequences {
    /// Among so many `moves`, the second of each pair may not come straight after the first.
    pub fn of_pairs(moves: usize, pairs: HashSet<[usize; 2]>) -> Self {
        let pairs = pairs.into_iter().sorted_unstable().collect_vec();
        let (mut usual, mut states) =
            (vec![0; if pairs.is_empty() { 0 } else { moves }], IndexSet::<State>::from_iter(Self::default().states));
        for pairs in pairs.chunk_by(|one, other| one[0] == other[0]) {
            let exceptions = pairs.iter().map(|pair| (pair[1], None)).collect();
            usual[pairs[0][0]] = states.insert_full(State { exceptions, may_end: true }).0;
        }
        Self { usual, states: states.into_iter().collect() }
    }

    /// Each move may be made up to its `longest` times in a row, and `may_follow` judges two whole runs of different
    /// moves. So a run can be too short as well as too long: where `B A` is forbidden, `B A A` need not be.
    pub fn of_runs(longest: &[usize], may_follow: impl Fn(Run, Run) -> bool) -> Result<Self> {
        let runs = longest.iter().fold(0_usize, |sum, &length| sum.saturating_add(length));
        let check_size = |states: usize| match states.saturating_mul(runs) {
            ..=MAX_TRANSITIONS => Ok(()),
            _ => Err(Error::new(format!(
                "the pairs of whole powers are past the limit of {}",
                thousands(MAX_TRANSITIONS)
            ))),
        };
        check_size(runs)?;
        let moves = 0..longest.len();
        if runs == longest.len() {
            let pairs = moves.clone().cartesian_product(moves);
            let banned = pairs.filter(|&(first, second)| first == second || !may_follow((first, 1), (second, 1)));
            return Ok(Self::of_pairs(runs, banned.map(Into::into).collect()));
        }
        // A state is the run so far, and the lengths at which that run may stop. The start has no run.
        let mut known = IndexSet::from([None]);
        let usual = moves
            .clone()
            .map(|step| known.insert_full(Some(((step, 1), (1..=longest[step]).collect_vec()))).0)
            .collect_vec();
        let mut states = Self::default().states;
        while let Some(Some((run @ (last, length), stops))) = known.get_index(states.len()).cloned() {
            check_size(known.len())?;
            let may_end = stops.contains(&length);
            let next = |step: usize| {
                let (run, stops): (Run, Vec<usize>) = if step == last {
                    ((step, length + 1), stops.iter().copied().filter(|&stop| stop > length).collect())
                } else {
                    ((step, 1), (1..=longest[step]).filter(|&stop| may_end && may_follow(run, (step, stop))).collect())
                };
                (step, (!stops.is_empty()).then(|| known.insert_full(Some((run, stops))).0))
            };
            let exceptions = moves.clone().map(next).filter(|&(step, next)| next != Some(usual[step])).collect();
            states.push(State { exceptions, may_end });
        }
        Ok(Self { usual, states })
    }

    pub fn is_empty(&self) -> bool {
        self.usual.is_empty()
    }

    pub fn states(&self) -> usize {
        self.states.len()
    }

    /// The state after `step`, unless that is forbidden.
    pub fn after(&self, state: usize, step: usize) -> Option<usize> {
        let exceptions = &self.states[state].exceptions;
        match exceptions.binary_search_by_key(&step, |exception| exception.0) {
            Ok(index) => exceptions[index].1,
            Err(_) => Some(self.usual.get(step).copied().unwrap_or(0)),
        }
    }

    pub fn may_end(&self, state: usize) -> bool {
        self.states[state].may_end
    }

    /// For each state, those of so many `moves` that may lead to it.
    pub fn arrivals(&self, moves: usize) -> Vec<Vec<usize>> {
        let usual = (0..moves).map(|step| (step, self.after(0, step)));
        let exceptions = self.states.iter().flat_map(|state| state.exceptions.iter().copied());
        let mut arrivals = vec![Vec::new(); self.states()];
        for (step, state) in usual.chain(exceptions).filter_map(|(step, state)| Some((step, state?))).sorted().dedup() {
            arrivals[state].push(step);
        }
        arrivals
    }

    /// Numbers that differ between automata that differ. Checkpoints depend on them.
    ///
    /// They are the forbidden pairs, where the last move is all that counts. Else they are each state's own.
    pub fn fingerprint(&self) -> Vec<Vec<usize>> {
        let only_forbids = |state: &State| state.may_end && state.exceptions.iter().all(|(_, next)| next.is_none());
        if self.states.iter().all(only_forbids) {
            let pairs = |(first, &state): (usize, &usize)| {
                self.states[state].exceptions.iter().map(move |&(second, _)| vec![first, second])
            };
            return self.usual.iter().enumerate().flat_map(pairs).collect();
        }
        let numbers = |state: &State| {
            // No move leads back to state 0, which can therefore stand for a forbidden move.
            let exceptions = state.exceptions.iter().flat_map(|&(step, next)| [step, next.unwrap_or(0)]);
            exceptions.chain([usize::from(state.may_end)]).collect()
        };
        self.states.iter().map(numbers).collect()
    }
}
