//! The [`Solver`]: the library's entry to all searches.

use std::fmt;
use std::ops::ControlFlow;
use std::sync::Arc;

use super::answer::{Answer, Solution, Status};
use super::assumed::OtherGoals;
use super::budget::Defaults;
use super::canonical::Canonical;
use super::heuristics::HeuristicInfo;
use super::instance::Instance;
use super::listing::{Collector, Listing, Receiver};
use super::options::Options;
use super::replay::Replay;
use super::solver_cache::{SolverCache, suboptimal_share};
use super::tables::BuiltTables;
use super::task::Task;
use crate::control::{Limits, Stop};
use crate::error::{Error, Result};
use crate::format::moves::Player;
use crate::platform::Instant;
use crate::proof::Chains;
use crate::puzzle::{Position, Puzzle};
use crate::wording::counted;

/// Solves puzzles. It keeps its tables from one start to the next, so use one for a whole batch.
pub struct Solver {
    pub(super) options: Options,
    pub(super) defaults: Defaults,
    /// How many more starts the caller has said will come.
    expected: u64,
    pub(super) cache: Option<SolverCache>,
    pub(super) chains: Chains,
    /// The table of the last puzzle that was listed with slack.
    pub(super) canonical: Option<Arc<Canonical>>,
    other_goals: OtherGoals,
}

/// One search from one start of a puzzle that has admitted it.
#[derive(Clone, Copy)]
pub(super) struct Attempt<'a> {
    pub puzzle: &'a Puzzle,
    pub start: &'a Position,
    pub options: &'a Options,
    pub limits: &'a Limits<'a>,
    pub later_starts: u64,
    /// The sequences that will be listed afterwards, if there is slack.
    pub canonical: Option<&'a Canonical>,
}

impl Solver {
    /// A solver with no tables yet.
    pub fn new(options: Options) -> Self {
        Self {
            options,
            defaults: Defaults::default(),
            expected: 0,
            cache: None,
            chains: Chains::default(),
            canonical: None,
            other_goals: OtherGoals::default(),
        }
    }

    /// The options for the next starts. The tables are kept, so after a cancel give it a new [`Control`](crate::Control).
    pub fn options_mut(&mut self) -> &mut Options {
        &mut self.options
    }

    /// Says that the next `starts` calls of [`solve`](Self::solve) are for one puzzle. Its tables are then built sooner,
    /// since more searches will share their cost. It never changes a proved answer.
    pub fn foresee(&mut self, starts: u64) {
        self.expected = starts;
    }

    /// Finds the shortest solutions from `start`, or the reason why there are none.
    ///
    /// It fails if `start` is no position of this puzzle, if the notation or the [`heuristic`](Options::heuristic) does
    /// not suit it, or if the options contradict each other, as [`quick`](Options::quick) does with a count. It also
    /// fails if the [`work_dir`](Options::work_dir) cannot be used.
    pub fn solve(&mut self, puzzle: &Puzzle, start: &Position) -> Result<Answer> {
        self.answer(puzzle, start, None)
    }

    /// Like [`solve`](Self::solve), but hands each solution to `receive` as soon as it is found, until that breaks or
    /// the [`limit`](Options::limit) is reached. The answer lists none, so any number of them fit the memory.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    /// use fewest::{Options, Puzzle, Solver};
    ///
    /// let puzzle = Puzzle::named("tiles:3x3")?;
    /// let mut options = Options::default();
    /// options.limit = usize::MAX;
    /// let mut found = 0;
    /// let answer = Solver::new(options).solve_each(&puzzle, &puzzle.position("8 7 6/5 4 3/2 1 0")?, |solution| {
    ///     println!("{}", solution.moves);
    ///     found += 1;
    ///     ControlFlow::Continue(())
    /// })?;
    /// assert_eq!((answer.length, found), (Some(30), 10));
    /// # Ok::<(), fewest::Error>(())
    /// ```
    pub fn solve_each(
        &mut self,
        puzzle: &Puzzle,
        start: &Position,
        mut receive: impl FnMut(Solution) -> ControlFlow<()>,
    ) -> Result<Answer> {
        self.answer(puzzle, start, Some(&mut receive))
    }

    fn answer(&mut self, puzzle: &Puzzle, start: &Position, receiver: Option<Receiver<'_>>) -> Result<Answer> {
        self.options.check()?;
        let budget = self.defaults.budget(&self.options, puzzle, 1);
        let mut answer = match budget.limits() {
            Ok(limits) => self.search(puzzle, start, receiver, &limits)?,
            Err(stop) => {
                Player::new(&*puzzle.admit(start)?, start, self.options.notation)?;
                Answer { stopped: Some(stop), ..Answer::unknown() }
            }
        };
        if let Some(stop) = answer.stopped {
            let is_interrupted = self.options.work_dir.is_some() && matches!(stop, Stop::Time | Stop::Cancelled);
            let advice = match (is_interrupted, answer.is_resumable) {
                (true, true) => " The same search goes on from its checkpoint.",
                (true, false) => " It has no checkpoint, as it had not gone to disk; the engine `bfs` begins there.",
                (false, _) => "",
            };
            answer.reason = Some(why_stopped(&budget.cause(stop), &answer, &self.options) + advice);
        }
        if answer.status == Status::Impossible && puzzle.is_goal_assumed {
            let (advice, hints) = self.other_goals.advice(puzzle, start);
            (answer.reason, answer.hints) = (answer.reason.map(|reason| reason + " " + &advice), hints);
        }
        answer.notation = self.options.notation;
        answer.exit = puzzle.goal.exit(start).map(ToString::to_string);
        Ok(answer)
    }

    fn search(
        &mut self,
        puzzle: &Puzzle,
        start: &Position,
        receiver: Option<Receiver<'_>>,
        limits: &Limits<'_>,
    ) -> Result<Answer> {
        let (began, puzzle, options) = (Instant::now(), &*puzzle.admit(start)?, &self.options.clone());
        self.expected = self.expected.saturating_sub(1);
        let whole = Attempt { puzzle, start, options, limits, later_starts: self.expected, canonical: None };
        let mut answer = self.search_whole(whole, receiver)?;
        answer.stats.seconds = began.elapsed().as_secs_f64();
        Ok(answer)
    }

    /// Answers the `whole` question. Free moves, grips and slack take several attempts, and anything else takes one.
    pub(super) fn search_whole(&mut self, whole: Attempt<'_>, receiver: Option<Receiver<'_>>) -> Result<Answer> {
        if whole.puzzle.has_free_moves() || whole.puzzle.has_grips_apart() || whole.options.slack.is_some() {
            self.search_all_starts(whole, receiver)
        } else {
            self.attempt(whole, receiver)
        }
    }

    pub(super) fn attempt(&mut self, attempt: Attempt<'_>, receiver: Option<Receiver<'_>>) -> Result<Answer> {
        let (Attempt { puzzle, start, options, limits, later_starts, canonical }, Self { cache, chains, .. }) =
            (attempt, self);
        let (player, targets) = (Player::new(puzzle, start, options.notation)?, puzzle.targets(start));
        let mut answer = Answer::unknown();
        match &Instance::new(puzzle, start, &targets, chains, limits).map(|instance| instance.keeping(canonical)) {
            Err(reason) => {
                if options.heuristic.is_some() && cache.is_none() {
                    // A misspelt name is an error even though nothing is searched.
                    let instance = Instance::unproved(puzzle, start, &targets);
                    SolverCache::enter(cache, &instance).session.pin_heuristic(options)?;
                }
                answer.refute(reason.clone());
                answer
                    .explanation
                    .extend(options.explain.then(|| "The reason is a proof: nothing was searched.".into()));
            }
            Ok(instance) => {
                let cache = SolverCache::enter(cache, instance);
                cache.session.pin_heuristic(options)?;
                let replay = Replay { player, instance, targets: &targets, keeps_positions: options.steps };
                let mut listing = Listing { replay, collector: Collector::new(options.limit, receiver) };
                let task = Task { instance, later_starts, options, limits: limits.beside(chains.bytes()) };
                answer.stopped = cache.solve(task, &mut listing, &mut answer);
                cache.session.check_pinned()?;
                if let Some(fault) = answer.fault {
                    return Err(Error::new(fault).with_origin("work_dir"));
                }
                answer.solutions = listing.collector.kept;
                // The group is explained afterwards, so that this takes none of the search's time.
                answer.explanation.splice(..0, options.explain.then(|| instance.explain(chains, limits)).flatten());
            }
        }
        if answer.status == Status::Impossible && options.count {
            answer.count = Some("0".into());
        }
        Ok(answer)
    }

    /// Puts into the [`cache`](Options::cache) every table for `puzzle` that fits the memory, so that later searches
    /// need not build them. With a [`heuristic`](Options::heuristic), it builds only that one's tables.
    ///
    /// It fails if the puzzle has no position to take its pieces from, or if a proof shows that it cannot be solved.
    pub fn build_tables(&mut self, puzzle: &Puzzle) -> Result<BuiltTables> {
        let budget = self.defaults.budget(&self.options, puzzle, 1);
        let limits = match budget.limits() {
            Ok(limits) => limits,
            Err(stop) => return Ok(BuiltTables { stopped: Some(stop), ..BuiltTables::default() }),
        };
        let session =
            &mut SolverCache::enter(&mut self.cache, &any_instance(puzzle, &mut self.chains, &limits)?).session;
        session.pin_heuristic(&self.options)?;
        // The tables get the room that a search under these limits would give them, so that it can use them all.
        let limits = limits.beside(self.chains.bytes());
        Ok(session.build_tables(&self.options, &limits.beside(suboptimal_share(&self.options, &limits))))
    }

    /// The heuristics that suit `puzzle`. It fails as [`build_tables`](Self::build_tables) does, and builds nothing.
    ///
    /// ```
    /// use fewest::{Options, Puzzle, Solver};
    ///
    /// let heuristics = Solver::new(Options::default()).heuristics(&Puzzle::named("tiles:4x4")?)?;
    /// let names: Vec<&str> = heuristics.iter().map(|heuristic| &*heuristic.name).collect();
    /// assert_eq!(names[..3], ["none", "manhattan", "additive-5-5-5"]);
    /// # Ok::<(), fewest::Error>(())
    /// ```
    pub fn heuristics(&mut self, puzzle: &Puzzle) -> Result<Vec<HeuristicInfo>> {
        let instance = any_instance(puzzle, &mut self.chains, &Limits::unlimited())?;
        Ok(SolverCache::enter(&mut self.cache, &instance).session.heuristics())
    }
}

/// An instance with the puzzle's pieces, for work that does not depend on where they stand.
fn any_instance(puzzle: &Puzzle, chains: &mut Chains, limits: &Limits<'_>) -> Result<Instance> {
    let sample = puzzle.pieces()?;
    let puzzle = &*puzzle.admit(sample)?;
    Instance::new(puzzle, sample, &puzzle.targets(sample), chains, limits)
        .map_err(|reason| Error::new(format!("there is nothing to build a table for. {reason}")))
}

impl fmt::Debug for Solver {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Solver").field("options", &self.options).finish_non_exhaustive()
    }
}

fn why_stopped(cause: &str, answer: &Answer, options: &Options) -> String {
    match (answer.status, answer.lower_bound) {
        _ if answer.lacks_positions => format!("{cause}, so the positions are left out."),
        (Status::Feasible, _) => format!("{cause} before a solution was proved shortest."),
        (Status::Optimal, _) if !options.count && options.limit <= 1 => {
            format!("{cause} before the first shortest solution in the order of moves was found.")
        }
        (Status::Optimal, _) if options.slack.is_some() => {
            format!("{cause} before the solutions within the slack were all listed and counted.")
        }
        (Status::Optimal, _) if answer.count.is_some() => {
            format!("{cause} before the shortest solutions were all listed.")
        }
        (Status::Optimal, _) => format!("{cause} before the shortest solutions were all listed and counted."),
        (_, None | Some(0)) => format!("{cause} before anything was ruled out."),
        (_, Some(bound)) => format!("{cause}; no solution has fewer than {}.", counted(bound, "move")),
    }
}
