//! Turns a puzzle into a census's question, and its answer back into positions.

use std::sync::Arc;

use itertools::Itertools;

use super::instance::{Instance, Setting};
use super::{Solver, session};
use crate::census::{self, Measure, Question, RankedPieces, Site};
use crate::control::{Limits, Stop};
use crate::error::{Error, Result};
use crate::group::Chain;
use crate::puzzle::{Position, Puzzle};
use crate::space::{AnySpace, ReducedTwists};
use crate::wording::counted;

/// Spaces with fewer arrangements are counted sooner than their group is measured.
const SMALL: f64 = 1e5;

#[derive(Debug)]
pub struct Census {
    /// The positions at each distance. It is empty where no goal can be reached, or none has been yet.
    pub layers: Vec<u64>,
    pub farthest: Vec<Position>,
    /// Whether the limit, and not memory, has cut that list short.
    pub is_limited: bool,
    /// Whether distances are to the nearest goal.
    pub is_to_goal: bool,
    pub stopped: Option<Stop>,
    /// Why it stopped, or has no layers.
    pub reason: Option<String>,
    pub resumed_at: Option<usize>,
}

impl Census {
    pub fn depth(&self) -> usize {
        self.layers.len().saturating_sub(1)
    }

    pub fn positions(&self) -> u64 {
        self.layers.iter().sum()
    }
}

/// The only solved position, if every position that can reach it can be reached from it.
fn only_goal(instance: &Instance, space: &dyn AnySpace) -> Option<Vec<u32>> {
    let is_two_way =
        space.is_reversible() || matches!(&instance.setting, Setting::Group(model) if model.constraints.is_none());
    let (mut goals, mut slots) = (Vec::new(), instance.start.clone());
    let mut note = |goal: &[u64]| {
        goals.extend((!goals.iter().any(|known: &Vec<u64>| known == goal)).then(|| goal.to_vec()));
        if goals.len() > 1 { Err(Stop::Memory) } else { Ok(()) }
    };
    let has_blocks = matches!(&instance.setting, Setting::Board(layout) if layout.has_blocks());
    (is_two_way && !has_blocks && space.each_goal(&mut note).is_ok()).then_some(())?;
    space.unpack(goals.first()?, &mut slots);
    Some(slots)
}

impl Solver {
    /// Counts the positions at each distance from the start, or else from the solved position. If `hardest`, it counts
    /// those that the start can reach, by their distance to the nearest goal.
    pub(crate) fn explore(&mut self, puzzle: &Puzzle, hardest: bool, site: &Site<'_>) -> Result<Census> {
        let start = puzzle.start().map_or_else(|| puzzle.pieces(), Ok)?;
        let (puzzle, budget) =
            (&*puzzle.admit(start)?, self.defaults.budget(&self.options, puzzle, site.communicator.neighbours()));
        let targets = puzzle.targets(start);
        let has_memory = puzzle.rules.permutations().is_some_and(|permutations| !permutations.banned.is_empty());
        if hardest && has_memory {
            return Err(Error::new(
                "--hardest does not suit forbidden pairs of moves, as a distance then depends on the last move",
            ));
        }
        let mut census = Census {
            layers: Vec::new(),
            farthest: Vec::new(),
            is_limited: false,
            is_to_goal: hardest,
            stopped: None,
            reason: None,
            resumed_at: None,
        };
        let limits = match site.communicator.all(budget.limits()) {
            Ok(limits) => limits,
            Err(stop) => {
                return Ok(Census {
                    stopped: Some(stop),
                    reason: Some(budget.cause(stop) + " by the puzzle itself."),
                    ..census
                });
            }
        };
        // The proofs have no limit of time, as the members of a team and a resumed run must all ask the same question.
        let patient = Limits::new(&self.options.control, None, 1 << 28, 1);
        let is_solvable =
            match hardest.then(|| Instance::new(puzzle, start, &targets, &mut Default::default(), &patient)) {
                Some(Err(reason)) => return Ok(Census { reason: Some(reason), ..census }),
                Some(Ok(instance)) => instance.solvable || targets.are_met_by(start),
                None => false,
            };

        let instance = Instance::unproved(puzzle, start, &targets);
        let mut space = session::open(&instance).space();
        // The fingerprint says so, since a checkpoint that counted these twists apart must not resume.
        let mut reduction = "";
        if let Setting::Group(model) = &instance.setting
            && let Some(reduced) = ReducedTwists::new(&space, model)
        {
            (space, reduction) = (Arc::new(reduced), " with reduced twists");
        }
        let goal = is_solvable.then(|| only_goal(&instance, &*space)).flatten();
        let (ranked, fingerprint, positions) = match &instance.setting {
            Setting::Board(layout) => (RankedPieces::on_board(layout), layout.fingerprint(), instance.positions),
            Setting::Group(model) => {
                let is_measured = (SMALL..1e30).contains(&instance.positions)
                    && Chain::bytes(model).is_some_and(|bytes| bytes < 1 << 22);
                let order = is_measured
                    .then(|| Chain::random_schreier_sims(model, &(0..model.slots()).collect_vec()).rough_order());
                (
                    RankedPieces::in_group(model),
                    model.fingerprint() + reduction,
                    instance.positions.min(order.unwrap_or(f64::INFINITY)),
                )
            }
        };
        let question = Question {
            space: &*space,
            origin: goal.as_ref().unwrap_or(&instance.start),
            measure: match (hardest, &goal) {
                (false, _) => Measure::FromOrigin,
                (true, Some(_)) => Measure::ToOrigin,
                (true, None) => Measure::ToGoals,
            },
            limit: self
                .options
                .limit
                .min(limits.memory as usize / 2 / (100 + size_of_val(&*start.cells) + 32 * space.words())),
            has_memory,
            ranked,
            positions,
            fingerprint,
        };
        let tally = census::take(&question, site, &limits).map_err(Error::new)?;

        let mut slots = instance.start.clone();
        for state in &tally.farthest {
            space.unpack(state, &mut slots);
            census.farthest.push(instance.position(puzzle, start, &slots));
        }
        census.reason = match tally.stopped {
            Some(stop) => Some(why_stopped(stop, &budget.cause(stop), &tally.layers, site)),
            None => tally.layers.is_empty().then(|| "No position that the start can reach is solved.".into()),
        };
        census.is_limited = census.farthest.len() == self.options.limit;
        Ok(Census { layers: tally.layers, stopped: tally.stopped, resumed_at: tally.resumed_at, ..census })
    }
}

fn why_stopped(stop: Stop, cause: &str, layers: &[u64], site: &Site<'_>) -> String {
    let advice = match (stop, site.folder) {
        (Stop::Memory, None) => " With --work-dir DIR, what does not fit goes to disk.",
        (Stop::Memory, Some(_)) => " With more --memory, the same command goes on from there.",
        (_, Some(_)) => " The same command goes on from there.",
        (_, None) => "",
    };
    format!("{cause} after {}.{advice}", counted(layers.len(), "layer"))
}
