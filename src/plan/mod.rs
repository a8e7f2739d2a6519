//! Picks proof, space, bound and engine from a puzzle's structure.
//!
//! A [`Solver`] tries the proofs, and then compiles the start to a `Instance`. Starts with one setting share a
//! `Session`, whose `Selector` buys tables as the searches earn them. A `Contest` gives the engines
//! their turns, and `Replay` checks each solution by the plain rules as it writes it out.
//! Meanwhile a `Pursuit` gives `quick` its rounds, which has the engines solve its `parts`.

mod answer;
mod anytime;
mod assumed;
mod budget;
mod explore;
mod held;
mod instance;
mod options;
mod replay;
mod scheduler;
mod scramble;
mod selector;
mod session;
mod stages;

use crate::platform::Instant;
use std::fmt;

pub use answer::{Answer, Solution, Stats, Status};
pub(crate) use explore::Census;
#[cfg(test)]
pub(crate) use held::quick_rounds;
use held::{Held, enter};
use instance::Instance;
pub use options::{Engine, Options};
use replay::Replay;
pub(crate) use scramble::Unscrambled;
use session::Task;

use crate::control::{Limits, Stop};
use crate::error::{Error, Result};
use crate::format::moves::Player;
use crate::proof::Chains;
use crate::puzzle::{Position, Puzzle};
use crate::wording::counted;

/// Solves puzzles. It keeps its tables from one start to the next, so use one for a whole batch.
pub struct Solver {
    options: Options,
    defaults: budget::Defaults,
    /// Starts that are still to come.
    expected: u64,
    held: Option<Held>,
    chains: Chains,
    other_goals: assumed::OtherGoals,
}

impl Solver {
    /// A solver with no tables yet.
    pub fn new(options: Options) -> Self {
        Self {
            options,
            defaults: Default::default(),
            expected: 0,
            held: None,
            chains: Chains::default(),
            other_goals: Default::default(),
        }
    }

    /// The options for the next starts. The tables are kept, so after a cancel give it a new [`Control`](crate::Control).
    pub fn options_mut(&mut self) -> &mut Options {
        &mut self.options
    }

    /// A hint that the next so many calls of [`solve`](Self::solve) are for one puzzle, whose tables then pay sooner.
    pub fn foresee(&mut self, starts: u64) {
        self.expected = starts;
    }

    /// Finds the shortest solutions from `start`, or the reason why there are none.
    ///
    /// It fails if `start` is no position of this puzzle, if the notation does not suit it, or if
    /// [`quick`](Options::quick) is asked for with a count or with several solutions.
    pub fn solve(&mut self, puzzle: &Puzzle, start: &Position) -> Result<Answer> {
        if self.options.quick && (self.options.count || self.options.limit > 1) {
            return Err(Error::new("a quick search gives one solution, and cannot count or list the shortest ones"));
        }
        let budget = self.defaults.budget(&self.options, puzzle, 1);
        let mut answer = match budget.limits() {
            Ok(limits) => self.search(puzzle, start, &limits, true)?,
            Err(stop) => {
                Player::new(&*puzzle.admit(start)?, start, self.options.notation)?;
                Answer { stopped: Some(stop), ..Answer::unknown() }
            }
        };
        if let Some(stop) = answer.stopped {
            answer.reason = Some(why_stopped(&budget.cause(stop), &answer, &self.options));
        }
        if answer.status == Status::Impossible && puzzle.is_goal_assumed {
            answer.reason = answer.reason.map(|reason| reason + " " + self.other_goals.advice(puzzle, start));
        }
        answer.exit = puzzle.goal.exit(start).map(ToString::to_string);
        Ok(answer)
    }

    fn bytes(&self) -> u64 {
        self.held.as_ref().map_or(0, |held| held.session.bytes())
    }

    /// It `pursues` solutions that are not proved shortest, unless it is itself a part of that.
    fn search(&mut self, puzzle: &Puzzle, start: &Position, limits: &Limits<'_>, pursues: bool) -> Result<Answer> {
        let (began, Self { options, expected, held, chains, .. }) = (Instant::now(), self);
        *expected = expected.saturating_sub(1);
        let puzzle = &*puzzle.admit(start)?;
        let (player, targets) = (Player::new(puzzle, start, options.notation)?, puzzle.targets(start));
        let mut answer = Answer::unknown();
        match Instance::new(puzzle, start, &targets, chains, limits) {
            Err(reason) => {
                answer.refute(reason);
                answer
                    .explanation
                    .extend(options.explain.then(|| "The reason is a proof: nothing was searched.".into()));
            }
            Ok(instance) => {
                let replay = Replay { player, instance: &instance, targets: &targets, keeps_positions: options.steps };
                let task = Task {
                    instance: &instance,
                    later_starts: *expected,
                    options,
                    replay,
                    limits: limits.beside(chains.bytes()),
                };
                let held = enter(held, &instance, options);
                answer.stopped =
                    if pursues { held.pursue(task, &mut answer) } else { held.session.solve(&task, &mut answer).err() };
                // Afterwards, so that it takes none of the search's time.
                answer.explanation.splice(..0, options.explain.then(|| instance.explain(chains, limits)).flatten());
            }
        }
        if answer.status == Status::Impossible && options.count {
            answer.count = Some("0".into());
        }
        answer.stats.seconds = began.elapsed().as_secs_f64();
        Ok(answer)
    }

    /// Puts into the cache every table for `puzzle` that fits the memory, and names the bounds that they serve.
    pub(crate) fn build_tables(&mut self, puzzle: &Puzzle) -> Result<Result<selector::Stock, Stop>> {
        let sample = puzzle.pieces()?;
        let puzzle = &*puzzle.admit(sample)?;
        let budget = self.defaults.budget(&self.options, puzzle, 1);
        let limits = match budget.limits() {
            Ok(limits) => limits,
            Err(stop) => return Ok(Err(stop)),
        };
        let instance = Instance::new(puzzle, sample, &puzzle.targets(sample), &mut self.chains, &limits)
            .map_err(|reason| Error::new(format!("there is nothing to build a table for. {reason}")))?;
        Ok(enter(&mut self.held, &instance, &self.options).session.stock(&self.options, &limits))
    }
}

impl fmt::Debug for Solver {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Solver").field("options", &self.options).finish_non_exhaustive()
    }
}

fn why_stopped(cause: &str, answer: &Answer, options: &Options) -> String {
    match (answer.status, answer.lower_bound) {
        _ if options.steps && answer.solutions.first().is_some_and(|solution| solution.positions.is_empty()) => {
            format!("{cause}, so the positions are left out.")
        }
        (Status::Feasible, _) => format!("{cause} before a solution was proved shortest."),
        (Status::Optimal, _) if !options.count && options.limit <= 1 => {
            format!("{cause} before the first shortest solution in the order of moves was found.")
        }
        (Status::Optimal, _) if answer.count.is_some() => {
            format!("{cause} before the shortest solutions were all listed.")
        }
        (Status::Optimal, _) => format!("{cause} before the shortest solutions were all listed and counted."),
        (_, None | Some(0)) => format!("{cause} before anything was ruled out."),
        (_, Some(bound)) => format!("{cause}; no solution has fewer than {}.", counted(bound, "move")),
    }
}
