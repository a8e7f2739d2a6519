//! Lists and counts the solutions where there is slack, where some moves are free, or where a goal has several grips.
//!
//! The shortest length is proved first. Then the solutions come by length, by their free moves before, and in the order
//! of moves. Each is handed over as it is found, so they are counted one by one.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::adjusted::{Start, is_solution};
use super::answer::{Answer, Solution, Status};
use super::canonical::Canonical;
use super::instance::Instance;
use super::listing::{Collector, Receiver};
use super::options::Options;
use super::replay::Replay;
use super::slack::{Rule, Wanted};
use super::solver::{Attempt, Solver};
use super::solver_cache::SolverCache;
use super::task::Task;
use crate::control::{Limits, Stop};
use crate::error::Result;
use crate::format::moves::Player;
use crate::puzzle::{Permutations, Position, Puzzle};
use crate::space::Step;

/// The solutions of all starts so far.
struct Tally<'a, 'r> {
    puzzle: &'a Puzzle,
    options: &'a Options,
    starts: &'a [Start<'a>],
    collector: Collector<'r>,
    count: u64,
}

impl Tally<'_, '_> {
    /// Whether more solutions are to be listed or counted.
    fn goes_on(&self) -> bool {
        self.collector.wants_more() || self.options.count && !self.collector.has_broken
    }

    /// Whether it needs to see a solution, and not just to know of it.
    fn reads_solutions(&self) -> bool {
        self.collector.wants_more() || self.starts.len() > 1
    }

    /// Takes a solution of the start with this `number`.
    fn add(&mut self, number: usize, solution: Solution, limits: &Limits<'_>) -> Result<bool, Stop> {
        let Self { puzzle, options: Options { notation, .. }, starts, .. } = *self;
        let solves =
            |puzzle: &Puzzle, start: &Start<'_>| is_solution(puzzle, &start.position, &solution.moves, *notation);
        // The search for one grip does not see that a solution passes the goal of another.
        let passes_no_goal = |start: &Start<'_>| !puzzle.has_grips_apart() || solves(puzzle, start);
        let is_listed = starts[..number].iter().any(|start| solves(start.puzzle, start) && passes_no_goal(start));
        if !is_listed && passes_no_goal(&starts[number]) {
            self.count += 1;
            if self.collector.wants_more() {
                self.collector.add(starts[number].complete(puzzle, solution, *notation), limits)?;
            }
        }
        Ok(self.goes_on())
    }
}

impl Solver {
    pub(super) fn search_all_starts(&mut self, whole: Attempt<'_>, receiver: Option<Receiver<'_>>) -> Result<Answer> {
        let Attempt { puzzle, options, .. } = whole;
        let grips = puzzle.grips_apart();
        let starts = &Start::all(&grips, whole.start, options.notation)?;
        let permutations = puzzle.rules.permutations().filter(|_| options.slack.is_some());
        permutations.map_or(Ok(()), Canonical::check_size)?;
        let canonical = match permutations.map(|own| self.canonical_for(own, whole.limits)).transpose() {
            Ok(canonical) => canonical,
            Err(stop) => return Ok(Answer { stopped: Some(stop), ..Answer::unknown() }),
        };
        let whole = Attempt { canonical: canonical.as_deref(), ..whole };
        let mut answer = self.best_of(starts, whole)?;
        let mut tally = Tally { puzzle, options, starts, collector: Collector::new(options.limit, receiver), count: 0 };
        let wants_list = options.count || options.limit > 1;
        if let Some(length) =
            answer.length.filter(|_| wants_list && answer.status == Status::Optimal && answer.stopped.is_none())
        {
            answer.longest = options.slack.map(|slack| (length + slack).min(options.max_length.unwrap_or(u64::MAX)));
            answer.stopped = match answer.longest {
                Some(longest) => {
                    self.list_with_slack(whole, [length as u32, longest as u32], &mut tally, &mut answer).err()
                }
                None => self.list_shortest(whole, length, &mut tally, &mut answer)?,
            };
            let is_counted = options.count && answer.stopped.is_none() && !tally.collector.has_broken;
            answer.count = is_counted.then(|| tally.count.to_string());
        }
        if let Some(first) = answer.solutions.pop().filter(|_| tally.count == 0 && tally.collector.wants_more()) {
            tally.collector.add(first, &Limits::unlimited()).expect("it has no limits");
        }
        answer.solutions = tally.collector.kept;
        answer.needs_free_moves =
            answer.length == Some(0) && !puzzle.targets_with(whole.start, false)?.are_met_by(whole.start);
        Ok(answer)
    }

    /// The table of canonical sequences, which is kept for the next start of the same puzzle.
    fn canonical_for(&mut self, permutations: &Permutations, limits: &Limits<'_>) -> Result<Arc<Canonical>, Stop> {
        let canonical = match self.canonical.take().filter(|kept| kept.is_for(permutations)) {
            Some(kept) => kept,
            None => Arc::new(Canonical::new(permutations, limits)?),
        };
        Ok(self.canonical.insert(canonical).clone())
    }

    /// Lists the solutions of the shortest `length`, in every order of their moves. Returns the limit that stopped it.
    fn list_shortest(
        &mut self,
        whole: Attempt<'_>,
        length: u64,
        tally: &mut Tally<'_, '_>,
        answer: &mut Answer,
    ) -> Result<Option<Stop>> {
        let options = Options {
            limit: usize::MAX,
            count: false,
            max_length: Some(length),
            explain: false,
            ..whole.options.clone()
        };
        for (number, start) in tally.starts.iter().enumerate() {
            let mut ended = Ok(true);
            let receive = &mut |solution| {
                ended = tally.add(number, solution, whole.limits);
                if ended == Ok(true) { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            };
            let attempt = Attempt { puzzle: start.puzzle, start: &start.position, options: &options, ..whole };
            let found = self.attempt(attempt, Some(receive))?;
            answer.stats.add(&found.stats);
            let stopped = ended.err().or(found.stopped.filter(|&stop| stop != Stop::Length));
            if stopped.is_some() || !tally.goes_on() {
                return Ok(stopped);
            }
        }
        Ok(None)
    }

    fn list_with_slack(
        &mut self,
        whole: Attempt<'_>,
        [shortest, longest]: [u32; 2],
        tally: &mut Tally<'_, '_>,
        answer: &mut Answer,
    ) -> Result<(), Stop> {
        let (Attempt { puzzle, options, limits, later_starts, canonical, .. }, starts) = (whole, tally.starts);
        let targets: Vec<_> = starts.iter().map(|start| start.puzzle.targets(&start.position)).collect();
        let instance = |(start, targets): (&Start<'_>, _)| {
            Instance::new(start.puzzle, &start.position, targets, &mut self.chains, limits)
                .ok()
                .map(|own| own.keeping(canonical))
        };
        let instances: Vec<_> = starts.iter().zip(&targets).map(instance).collect();
        // The expansions of the last two lengths that had any, from which the next is forecast.
        let mut history = [0_u64; 2];
        for length in shortest..=longest {
            let (before, forecast) =
                (answer.stats.expanded, history[1].saturating_pow(2).checked_div(history[0]).unwrap_or(0));
            for (number, instance) in
                instances.iter().enumerate().filter_map(|(number, own)| Some((number, own.as_ref()?)))
            {
                let player =
                    Player::new(puzzle, &starts[number].position, options.notation).expect("it has been searched");
                let replay = Replay { player, instance, targets: &targets[number], keeps_positions: options.steps };
                let repeats = &|steps: &[Step]| ends_in_repeat(&replay.positions(steps));
                let rule = canonical.map_or(Rule::NoRepeats(repeats), Rule::Canonical);
                let wanted =
                    Wanted { length, shortest, longest, forecast: if number == 0 { forecast } else { 0 }, rule };
                let limits = limits.beside(self.chains.bytes());
                let session = &mut SolverCache::enter(&mut self.cache, instance).session;
                session.pin_heuristic(options).map_err(|_| Stop::Memory)?;
                let room = limits.beside(session.bytes());
                let task = Task { instance, later_starts, options, limits: limits.beside(tally.collector.bytes()) };
                session.list(task, &wanted, &mut answer.stats, &mut |steps| {
                    // The same solution follows one more free move before it.
                    if canonical.is_none()
                        && steps.first().is_some_and(|&first| puzzle.is_free(&replay.meaning(first, &replay.player)))
                    {
                        return Ok(true);
                    }
                    if tally.reads_solutions() {
                        return tally.add(number, replay.solution(steps, &room)?, &room);
                    }
                    tally.count += 1;
                    Ok(true)
                })?;
                if !tally.goes_on() {
                    return Ok(());
                }
            }
            history =
                Some(answer.stats.expanded - before).filter(|&own| own > 0).map_or(history, |own| [history[1], own]);
        }
        Ok(())
    }
}

fn ends_in_repeat(positions: &[Position]) -> bool {
    positions.split_last().is_some_and(|(last, earlier)| earlier.contains(last))
}
