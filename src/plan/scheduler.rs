//! The scheduler: one loop that gives steps of work to breadth-first search, IDA*, table building and the suboptimal
//! search, until one start is answered.
//!
//! The order of the exact steps follows from the [`Plan`], the [`Selector`] and counts of nodes. The clock decides only
//! when the exact search pauses for a round of the [`Anytime`] search, and a paused step is resumed as it was. So on one
//! thread, with no time limit, the exact search expands the same nodes in every run.

use std::time::Duration;

use super::answer::{Answer, Status};
use super::anytime::{Anytime, Turn};
use super::options::Engine;
use super::planner::Plan;
use super::selector::{Advice, Failure, Outlook, Selector, Upgrade};
use super::storing::Storing;
use super::task::{Sink, Task};
use crate::control::{Limits, Progress, Stop};
use crate::cost;
use crate::platform::Instant;
use crate::search::{Ida, Outcome, Search, Slice, UNREACHABLE, solutions};
use crate::space::{Space, State};
use crate::wording::size;

/// The seconds that breadth-first search has to itself in a portfolio, which is all that an easy puzzle needs. The
/// starts of a batch share them.
const HEAD_START: f64 = 4e-3;
/// The engine that has ruled out more works so many times as long as the other. Breadth-first search wins a tie, and
/// its share is multiplied again for each move that it is ahead, up to a power, since its progress is surer.
const LEAD: f64 = 4.0;
const MOST_LEAD_POWER: i64 = 3;
/// In a portfolio, a step adds at least this share to an engine's time, so that there are few steps.
const STEP_SHARE: f64 = 0.25;
/// Once breadth-first search has filled the memory, IDA* has so many times as long as that took to get further.
const GRACE: f64 = 8.0;
/// Where a user has asked for IDA* and there may be no solution, a warning comes after so many seconds.
const UNWARNED_SECONDS: f64 = 10.0;

/// A step of exact work.
enum Work {
    Search(Which, Quota),
    /// Building or loading the next table of an upgrade.
    Table(Upgrade),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Which {
    Bfs,
    Ida,
}

/// The expansions that a step may take, and those that it has taken.
#[derive(Clone, Copy)]
struct Quota {
    allowed: u64,
    used: u64,
}

/// What follows a step.
enum Next {
    Answered,
    /// The pinned heuristic cannot be built, and the selector keeps the reason.
    Abandoned,
    /// The step has paused, or has more tables to get.
    Resume(Work),
    Choose,
}

/// The engines that the plan has, ready to search from one start.
pub struct Engines<'a, T> {
    pub space: &'a dyn Space<State = T>,
    pub start: &'a T,
    pub plan: Plan,
    /// Breadth-first search. Where A* takes over from it, the scheduler gives that the same turns, by the same name.
    pub bfs: Option<Storing<'a, T>>,
    pub ida: Option<(Ida<'a, T>, &'a mut Selector<T>)>,
}

/// Solves `task`, and writes what it proves into `answer`, which stays true if a limit comes. It also ends, with no
/// error, when the `anytime` search has an answer that is good enough.
pub fn run<T: State>(
    engines: Engines<'_, T>,
    task: Task<'_>,
    anytime: Option<&mut Anytime<'_>>,
    sink: &mut dyn Sink,
    answer: &mut Answer,
) -> Result<(), Stop> {
    let Engines { space, start, plan, bfs, ida } = engines;
    let bfs_node_seconds = cost::bfs_expansion(space.branching(), start.as_ref().len());
    let has_new_tables = ida.as_ref().is_some_and(|(_, selector)| selector.bytes() > 0);
    let ledger = Ledger { bfs_node_seconds, has_new_tables, ..Ledger::default() };
    let mut scheduler = Scheduler { space, start, plan, bfs, ida, task, sink, answer, ledger };
    let ended = scheduler.run(anytime);
    scheduler.explain_ida();
    scheduler.retire_bfs(false);
    ended
}

struct Scheduler<'e, 't, T> {
    space: &'e dyn Space<State = T>,
    start: &'e T,
    plan: Plan,
    bfs: Option<Storing<'e, T>>,
    ida: Option<(Ida<'e, T>, &'e mut Selector<T>)>,
    task: Task<'t>,
    sink: &'t mut dyn Sink,
    answer: &'t mut Answer,
    ledger: Ledger,
}

/// What each engine has had so far, in seconds by the cost model.
#[derive(Default)]
struct Ledger {
    bfs_node_seconds: f64,
    bfs_seconds: f64,
    ida_seconds: f64,
    /// What breadth-first search has ruled out. It is remembered after that engine has retired.
    bfs_bound: u32,
    /// Whether IDA* has tables that it has not yet consulted for this start.
    has_new_tables: bool,
    /// Whether the user has been told that only a solution can end the search.
    has_warned: bool,
}

impl<T: State> Scheduler<'_, '_, T> {
    fn run(&mut self, mut anytime: Option<&mut Anytime<'_>>) -> Result<(), Stop> {
        let mut unfinished = None;
        loop {
            self.note_lower_bound();
            if !self.task.options.allows_length(self.answer.lower_bound.unwrap_or(0)) {
                return Err(Stop::Length);
            }
            let mut limits = self.task.limits;
            if let Some(anytime) = &anytime {
                limits.most_table_seconds = limits.most_table_seconds.min(anytime.most_table_seconds());
            }
            let work = match unfinished.take() {
                Some(work) => work,
                None => self.choose(&limits)?,
            };
            let mut pause = None;
            if let Some(anytime) = &mut anytime {
                match anytime.turn(self.answer.lower_bound.unwrap_or(0), self.unbroken_seconds(&work)) {
                    Turn::Round(seconds) => {
                        anytime.round_between_steps(seconds)?;
                        unfinished = Some(work);
                        continue;
                    }
                    Turn::Wait(seconds) => pause = Some(Instant::now() + Duration::from_secs_f64(seconds)),
                    Turn::GoodEnough => return Ok(()),
                }
            }
            let next = match work {
                Work::Search(which, quota) => self.search(which, quota, pause),
                Work::Table(upgrade) => self.get_table(upgrade),
            };
            match next {
                Ok(Next::Answered | Next::Abandoned) => return Ok(()),
                Ok(Next::Resume(work)) => unfinished = Some(work),
                Ok(Next::Choose) => {}
                Err(Stop::Memory)
                    if self.bfs.is_some() && self.ida.is_some() && self.answer.status == Status::Unknown =>
                {
                    self.retire_bfs(true);
                }
                Err(stop) => return Err(stop),
            }
        }
    }

    /// The next step of exact work.
    fn choose(&mut self, limits: &Limits<'_>) -> Result<Work, Stop> {
        let (Task { options, later_starts, .. }, ledger) = (self.task, &mut self.ledger);
        let step = |which: Which, seconds: f64, node_seconds: f64| {
            // A step of no expansions could be chosen again and again.
            Work::Search(which, Quota { allowed: ((seconds / node_seconds).ceil() as u64).max(1), used: 0 })
        };
        let bfs_step = |seconds: f64| step(Which::Bfs, seconds, ledger.bfs_node_seconds);
        let Some((ida, selector)) = &mut self.ida else { return Ok(bfs_step(f64::INFINITY)) };
        let node_seconds = selector.node_seconds();
        if std::mem::take(&mut ledger.has_new_tables) {
            // The tables may hold the very answer, which a step of no expansions finds.
            return Ok(Work::Search(Which::Ida, Quota { allowed: 0, used: 0 }));
        }
        let head_start = HEAD_START / (1 + later_starts) as f64 - ledger.bfs_seconds;
        match (&self.bfs, self.plan) {
            (Some(_), Plan::BidirectionalFirst) => return Ok(bfs_step(f64::INFINITY)),
            (Some(_), _) if head_start > 0.0 => return Ok(bfs_step(head_start)),
            _ => {}
        }

        let exact_only = self.bfs.is_some() && self.plan == Plan::BidirectionalOrExactTable;
        let outlook = Outlook { next_iteration: ida.forecast(), later_starts, exact_only };
        let room = limits.beside(ida.bytes_after_restart());
        let until_upgrade = match selector.advise(&outlook, options.cache.as_deref(), &room) {
            Advice::Upgrade(upgrade) => return Ok(Work::Table(upgrade)),
            Advice::Search(seconds) => seconds,
        };
        let seconds = if self.bfs.is_none() {
            self.seconds_for_ida_alone()?
        } else if exact_only {
            return Ok(bfs_step(f64::INFINITY));
        } else {
            let lead = match i64::from(ida.lower_bound()) - i64::from(ledger.bfs_bound) {
                1.. => 1,
                behind => (behind - 1).max(-MOST_LEAD_POWER),
            };
            let owed = ledger.bfs_seconds * LEAD.powi(lead as i32) - ledger.ida_seconds;
            if owed <= 0.0 {
                return Ok(bfs_step(STEP_SHARE * ledger.bfs_seconds));
            }
            owed.max(STEP_SHARE * ledger.ida_seconds)
        };
        Ok(step(Which::Ida, seconds.min(until_upgrade), node_seconds))
    }

    /// How long IDA* may go on alone. If breadth-first search has filled the memory, IDA* must show that it does better.
    fn seconds_for_ida_alone(&mut self) -> Result<f64, Stop> {
        let (Task { instance, limits, .. }, ledger) = (self.task, &mut self.ledger);
        let (ida, selector) = self.ida.as_ref().expect("it is IDA* that is alone");
        // Where breadth-first search can go on to disk, waiting for IDA* only delays it.
        let factor = if self.task.options.work_dir.is_some() { 1.0 } else { GRACE };
        let (grace, cause) = match self.plan {
            Plan::Ida if instance.solvable => return Ok(f64::INFINITY),
            Plan::Ida => (UNWARNED_SECONDS, "IDA* alone cannot tell when it has tried every position"),
            _ => (factor * ledger.bfs_seconds, "the memory is too small to try every position"),
        };
        if ledger.ida_seconds < grace {
            return Ok(grace - ledger.ida_seconds);
        }
        if self.plan != Plan::Ida && (ida.lower_bound() <= ledger.bfs_bound || selector.lacks_exact(&limits)) {
            return Err(Stop::Memory);
        }
        if !instance.solvable && !std::mem::replace(&mut ledger.has_warned, true) {
            limits.warn(&format!("{cause}, so if there is no solution, this search may never end"));
        }
        Ok(f64::INFINITY)
    }

    /// About how long `work` goes on before it can pause. The engines can pause at once, but a table is built whole.
    fn unbroken_seconds(&self, work: &Work) -> f64 {
        match (work, &self.ida) {
            (Work::Table(upgrade), Some((_, selector))) => {
                selector.step_seconds(upgrade, self.task.options.cache.as_deref())
            }
            _ => 0.0,
        }
    }

    fn search(&mut self, which: Which, mut quota: Quota, pause: Option<Instant>) -> Result<Next, Stop> {
        let Self { space, start, task, sink, answer, .. } = self;
        let tables = self.ida.as_ref().map_or(0, |(_, selector)| selector.bytes());
        let bfs = self.bfs.as_mut().map(|bfs| bfs as &mut dyn Search<T>);
        let ida = self.ida.as_mut().map(|(ida, _)| ida as &mut dyn Search<T>);
        let (engine, other) = if which == Which::Ida { (ida, bfs) } else { (bfs, ida) };
        let engine = engine.expect("only an engine that is there gets a step");
        let (limits, before) = (task.limits.beside(tables + other.map_or(0, |other| other.bytes())), engine.expanded());
        let threshold = engine.lower_bound();
        if quota.used == 0 {
            let lower_bound = answer.lower_bound.unwrap_or(0);
            limits.report(Progress::Searching { lower_bound, expanded: answer.stats.expanded });
        }

        let outcome = engine.advance(Slice { expansions: quota.allowed - quota.used, end: pause }, &limits);
        quota.used += engine.expanded() - before;
        let next = outcome.and_then(|outcome| match outcome {
            Outcome::Paused if quota.used < quota.allowed => Ok(Next::Resume(Work::Search(which, quota))),
            Outcome::Paused | Outcome::Deeper => Ok(Next::Choose),
            // A table, or the goal's side that an earlier start has left, can find a length far beyond the lower bound.
            Outcome::Found if !task.options.allows_length(engine.lower_bound().into()) => Err(Stop::Length),
            Outcome::Found => gather(*space, start, engine, task, &limits, *sink, answer).map(|()| Next::Answered),
            Outcome::Exhausted(reason) => {
                answer.refute(reason);
                Ok(Next::Answered)
            }
        });
        answer.stats.expanded += engine.expanded() - before;
        answer.stats.engine =
            Some(self.bfs.as_ref().filter(|_| which == Which::Bfs).map_or(Engine::Ida, Storing::engine));
        self.note_lower_bound();
        // A step is charged only when it is over, so that the sums do not depend on where the clock has paused it.
        if !matches!(next, Ok(Next::Resume(_))) {
            self.charge(which, threshold, quota.used);
        }
        if !matches!(next, Ok(Next::Answered)) {
            limits.check()?;
        }
        next
    }

    fn charge(&mut self, which: Which, threshold: u32, expansions: u64) {
        let Some((_, selector)) = &mut self.ida else { return };
        if which == Which::Ida {
            self.ledger.ida_seconds += expansions as f64 * selector.node_seconds();
            selector.count(threshold, expansions);
        } else {
            // Every step counts for something, even the one that only stores the start.
            let seconds = expansions.max(1) as f64 * self.ledger.bfs_node_seconds;
            self.ledger.bfs_seconds += seconds;
            // Tables do not speed this engine up, but they may let IDA* overtake it, so its time earns them slowly.
            selector.spend(seconds / LEAD);
        }
    }

    fn get_table(&mut self, mut upgrade: Upgrade) -> Result<Next, Stop> {
        let Task { options, limits, .. } = self.task;
        let lacks_room = |scheduler: &Self, upgrade: &Upgrade| {
            let (_, selector) = scheduler.ida.as_ref().expect("only IDA* has tables");
            selector.peak_beside_present(upgrade) + scheduler.engines_bytes() > limits.memory
        };
        if lacks_room(self, &upgrade) {
            self.retire_bfs(true);
        }
        if lacks_room(self, &upgrade) {
            // A new heuristic begins the iteration again, so nothing is lost with the old tables and transpositions.
            self.explain_ida();
            let (ida, selector) = self.ida.as_mut().expect("only IDA* has tables");
            selector.make_room(&mut upgrade);
            ida.set_heuristic(selector.heuristic.clone());
        }
        let (began, limits) = (Instant::now(), limits.beside(self.engines_bytes()));
        let (_, selector) = self.ida.as_mut().expect("only IDA* has tables");
        if let Some(name) = selector.pinned.as_ref().filter(|_| upgrade.peak_bytes > limits.memory) {
            limits.warn(&format!("the tables of {name} need about {} of memory", size(upgrade.peak_bytes)));
            return Err(Stop::Memory);
        }
        let has_all = selector.step(&mut upgrade, options.cache.as_deref(), &limits);
        let next = match has_all {
            Ok(false) => Ok(Next::Resume(Work::Table(upgrade))),
            Ok(true) => {
                self.explain_ida();
                let (ida, selector) = self.ida.as_mut().expect("only IDA* has tables");
                selector.finish(upgrade);
                ida.set_heuristic(selector.heuristic.clone());
                self.ledger.has_new_tables = true;
                Ok(Next::Choose)
            }
            // The search goes on with the heuristic that it has.
            Err(Failure::Limit(Stop::Memory)) if selector.pinned.is_none() => Ok(Next::Choose),
            Err(Failure::Unbuildable(why)) if selector.pinned.is_none() => {
                self.answer.explanation.extend(options.explain.then(|| format!("A heuristic is left out: {why}.")));
                Ok(Next::Choose)
            }
            Err(Failure::Unbuildable(why)) => {
                selector.pinned_fault = Some(why);
                Ok(Next::Abandoned)
            }
            Err(Failure::Limit(stop)) => Err(stop),
        };
        self.answer.stats.table_seconds += began.elapsed().as_secs_f64();
        next
    }

    fn engines_bytes(&self) -> u64 {
        self.bfs.as_ref().map_or(0, Search::bytes) + self.ida.as_ref().map_or(0, |(ida, _)| ida.bytes())
    }

    fn note_lower_bound(&mut self) {
        self.ledger.bfs_bound = self.bfs.as_ref().map_or(self.ledger.bfs_bound, Search::lower_bound);
        let ida_bound = self.ida.as_ref().map(|(ida, _)| ida.lower_bound()).filter(|&bound| bound < UNREACHABLE);
        if let Some(known) = &mut self.answer.lower_bound {
            *known = u64::from(self.ledger.bfs_bound.max(ida_bound.unwrap_or(0))).max(*known);
        }
    }

    fn explain_ida(&mut self) {
        let Some((ida, selector)) = self.ida.as_ref().filter(|_| self.task.options.explain) else { return };
        let lines = ida.explain();
        if !lines.is_empty() {
            self.answer.explanation.push(format!("IDA*, guided by {}:", selector.current.description));
            self.answer.explanation.extend(lines);
        }
    }

    /// Ends breadth-first search. Its side of the goal is kept for the next start, unless its memory is needed.
    fn retire_bfs(&mut self, needs_memory: bool) {
        let Some(mut bfs) = self.bfs.take() else { return };
        if self.task.options.explain {
            self.answer.explanation.extend(bfs.explain());
        }
        self.answer.stats.table_seconds += bfs.table_seconds();
        if needs_memory {
            bfs.release();
        }
    }
}

/// Takes the solutions from an `engine` that has found their length. It lists before it counts, so that a limit leaves
/// a solution if it can. A list that fills the memory is still counted.
pub fn gather<T: State>(
    space: &dyn Space<State = T>,
    start: &T,
    engine: &mut dyn Search<T>,
    task: &Task<'_>,
    limits: &Limits<'_>,
    sink: &mut dyn Sink,
    answer: &mut Answer,
) -> Result<(), Stop> {
    let (length, room) = (u64::from(engine.lower_bound()), limits.beside(engine.bytes()));
    limits.report(Progress::Gathering { length });
    let listed = solutions::list(space, start, engine, limits, &mut |steps| {
        let wants_more = sink.take(steps, &room)?;
        (answer.status, answer.length) = (Status::Optimal, Some(length));
        Ok(wants_more)
    });
    if task.options.count && answer.status == Status::Optimal {
        answer.count = Some(solutions::count(space, start, engine, &limits.beside(sink.bytes()))?.to_string());
    }
    listed
}
