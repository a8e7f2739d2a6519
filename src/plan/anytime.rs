//! The anytime policy: when the suboptimal search gets a round, how long that is, and when its answer is good enough.
//!
//! A proof may take longer than anyone will wait. So the suboptimal search gets a small share of the time even when a
//! shortest solution is asked for, and a limit or an interruption then leaves a solution beside the lower bound. A quick
//! answer reverses the shares. The rounds grow geometrically, as a long round gains more than many short ones.
//!
//! A quick answer with a limit of length is a race: the rounds look for a solution that is short enough, and the exact
//! search, with a smaller share, tries to find one too or to rule it out.

use super::options::Options;
use super::replay::Replay;
use crate::control::{FoundMoves, Limits, Progress, Stop};
use crate::cost;
use crate::platform::Instant;
use crate::space::{AnySpace, Step};
use crate::suboptimal::SuboptimalSearch;

/// The seconds that the exact search has to itself, in which it proves most answers. It gets at most this share of a
/// time limit.
const HEAD_START: f64 = 0.3;
const QUICK_HEAD_START: f64 = 0.02;
const HEAD_START_SHARE: f64 = 0.25;
/// The seconds of the first round. Each later one is so many times as long as all before it.
const FIRST_ROUND: f64 = 0.02;
const GROWTH: f64 = 3.0;
/// The rounds grow more slowly until there is a decent solution, since a first one is wanted soon.
const EARLY_GROWTH: f64 = 0.25;
/// What a quick answer takes, unless it has a time limit.
const QUICK_SECONDS: f64 = 0.6;
/// A quick answer's last round takes this share of the time that is left, unless that is less than this share of all.
const LAST_ROUND_SHARE: f64 = 0.9;
const LEAST_ROUND_SHARE: f64 = 0.04;
/// A round may take so many times as long as it should before it is broken off, or these shares of the time so far and
/// of the time limit.
const MOST_OVERRUN: f64 = 3.0;
const OVERRUN_OF_ELAPSED: f64 = 0.25;
const OVERRUN_OF_LIMIT: f64 = 0.5;

/// How many times as long as all rounds together the exact search should have had. It is less under a time limit, when
/// the best solution is likelier to be the answer, and less again while there is no solution.
const EXACT_SHARE: f64 = 120.0;
const TIMED_EXACT_SHARE: f64 = 24.0;
const UNSOLVED_EXACT_SHARE: f64 = 6.0;
const TIMED_UNSOLVED_EXACT_SHARE: f64 = 3.0;
/// The same for a quick answer with a time limit, where the exact search raises the lower bound. It is doubled for each
/// round in a row that has gained nothing, up to so many times.
const QUICK_EXACT_SHARE: f64 = 0.25;
const MOST_DOUBLINGS: i32 = 3;
/// It begins with this share instead, in a race that it has lost for the last start.
const LOSING_EXACT_SHARE: f64 = 0.03;
/// A quick answer with a time limit builds no table that takes more than this share of what is left.
const QUICK_TABLE_SHARE: f64 = 0.25;
/// Under a time limit, a table is feared to take so many times its estimate, since it must not crowd out every round.
const TABLE_CAUTION: f64 = 4.0;

/// A proof is out of reach if it would take more seconds than these. That is judged after so many, and then so often.
const OUT_OF_REACH: f64 = 1e5;
const SECONDS_TO_JUDGE: f64 = 2.0;
const MOST_WAIT: f64 = 0.25;
/// What the first iteration of the exact search is taken to have cost.
const FIRST_ITERATION: f64 = 1e-3;

/// Whose turn it is.
pub enum Turn {
    /// The suboptimal search's, for about so many seconds.
    Round(f64),
    /// The exact search's, for at most so many.
    Wait(f64),
    /// Nobody's: a quick answer was asked for, and it is ready.
    GoodEnough,
}

pub struct Anytime<'a> {
    /// The search is made when it is first needed, so that an easy puzzle never pays for it.
    make: Option<Box<dyn FnOnce() -> SuboptimalSearch<'a> + 'a>>,
    search: Option<SuboptimalSearch<'a>>,
    limits: Limits<'a>,
    replay: Replay<'a>,
    is_quick: bool,
    /// Longer solutions are kept, since the rounds improve on them, but they are never reported.
    max_length: Option<u64>,
    has_head_start: bool,
    /// The space, if it has a tolerance. The rounds aim at an exact goal, and may then pass a solved position on the way.
    pub tolerant_space: Option<&'a dyn AnySpace>,
    began: Instant,
    time_limit: Option<f64>,
    /// The seconds of all rounds so far, and the rounds since one has gained anything.
    spent: f64,
    idle_rounds: i32,
    /// The exact search's first lower bound above zero, and its latest.
    first_bound: u64,
    lower_bound: u64,
    has_warned: bool,
}

impl<'a> Anytime<'a> {
    /// `limits` has the memory that the rounds may use beside the exact search.
    pub fn new(
        options: &Options,
        limits: Limits<'a>,
        replay: Replay<'a>,
        make: Box<dyn FnOnce() -> SuboptimalSearch<'a> + 'a>,
    ) -> Self {
        let time = options.time.filter(|_| options.improve || !options.quick || options.max_length.is_some());
        Self {
            make: Some(make),
            search: None,
            limits,
            replay: Replay { keeps_positions: false, ..replay },
            is_quick: options.quick,
            max_length: options.max_length,
            has_head_start: true,
            tolerant_space: None,
            began: Instant::now(),
            time_limit: time.map(|_| limits.seconds_left()).filter(|seconds| seconds.is_finite()),
            spent: 0.0,
            idle_rounds: 0,
            first_bound: 0,
            lower_bound: 0,
            has_warned: false,
        }
    }

    /// Says that the rounds have won the race for the last start. Their tables are then ready, and they may need far less
    /// time for this start than the exact search's head start would take.
    pub fn follow_a_win(&mut self) {
        self.has_head_start = self.enough().is_none();
    }

    /// The length at which a quick search stops, if it has one.
    fn enough(&self) -> Option<u64> {
        self.max_length.filter(|_| self.is_quick)
    }

    fn has_enough(&self) -> bool {
        self.enough().is_some() && self.reportable_length().is_some()
    }

    /// The length of the best solution, unless that is past the limit.
    fn reportable_length(&self) -> Option<u64> {
        self.best_length().filter(|&length| self.max_length.is_none_or(|most| length <= most))
    }

    /// The search, if it has had a turn.
    pub fn into_search(self) -> Option<SuboptimalSearch<'a>> {
        self.search
    }

    fn search(&mut self) -> &mut SuboptimalSearch<'a> {
        let enough = self.enough();
        self.search.get_or_insert_with(|| {
            let mut search = self.make.take().expect("the search is made once")();
            search.enough = enough;
            search
        })
    }

    fn elapsed(&self) -> f64 {
        self.began.elapsed().as_secs_f64()
    }

    fn best_length(&self) -> Option<u64> {
        Some(self.search.as_ref()?.best.as_ref()?.len() as u64)
    }

    /// When the answer is due, in seconds from the beginning.
    fn end(&self) -> f64 {
        self.time_limit.unwrap_or(if self.is_quick && self.max_length.is_none() {
            QUICK_SECONDS
        } else {
            f64::INFINITY
        })
    }

    /// The seconds until `end`, less what it takes to write the best solution out.
    fn seconds_until(&self, end: f64) -> f64 {
        end - self.elapsed() - cost::replay(self.best_length().unwrap_or(0))
    }

    /// The longest that a table of the exact search may take now.
    pub fn most_table_seconds(&self) -> f64 {
        match self.time_limit {
            _ if !self.is_quick || self.search.as_ref().is_some_and(SuboptimalSearch::is_on_last_resort) => {
                f64::INFINITY
            }
            // Most races are over at once, so a table must wait until this one has taken as long.
            _ if self.max_length.is_some() => self.elapsed().min(QUICK_TABLE_SHARE * (self.end() - self.elapsed())),
            Some(end) => QUICK_TABLE_SHARE * (end - self.elapsed()),
            None => QUICK_HEAD_START - self.elapsed(),
        }
    }

    /// Decides between a round and a step of the exact search, which has ruled out fewer moves than `lower_bound`. If
    /// that step cannot pause for some `unbroken` seconds, the rounds that would fall due meanwhile come first.
    pub fn turn(&mut self, lower_bound: u64, unbroken: f64) -> Turn {
        if self.has_enough() {
            return Turn::GoodEnough;
        }
        self.lower_bound = lower_bound;
        self.first_bound = if self.first_bound == 0 { lower_bound } else { self.first_bound };
        let now = self.elapsed() + unbroken * if self.time_limit.is_some() { TABLE_CAUTION } else { 1.0 };
        let head_start = if self.is_quick { QUICK_HEAD_START } else { HEAD_START };
        let head_start = head_start.min(HEAD_START_SHARE * self.time_limit.unwrap_or(f64::INFINITY));
        if self.has_head_start && self.search.is_none() && now < head_start {
            return Turn::Wait(head_start - now);
        }
        let round = self.next_round(self.end(), self.limits.memory);
        self.judge_reach();
        let due = self.spent * (1.0 + self.exact_share());
        match (round, self.reportable_length()) {
            (Some(seconds), _) if due <= now => Turn::Round(seconds),
            (Some(_), _) => Turn::Wait((due - now).min(MOST_WAIT)),
            (None, Some(length)) if self.is_quick => {
                let left = self.time_limit.map_or(0.0, |end| self.seconds_until(end));
                if length <= lower_bound || left <= 0.0 { Turn::GoodEnough } else { Turn::Wait(left.min(MOST_WAIT)) }
            }
            (None, _) => Turn::Wait(MOST_WAIT),
        }
    }

    /// How long the next round should be, if another is worth making before `end`.
    fn next_round(&mut self, end: f64, memory: u64) -> Option<f64> {
        let (least, has_good_solution) = (self.search().least_seconds(memory), self.search().has_good_solution());
        let (left, usual) = (self.seconds_until(end), (GROWTH * self.spent).max(FIRST_ROUND));
        if least.is_infinite()
            || self.has_enough()
            || self.best_length().is_some_and(|length| length <= self.lower_bound)
        {
            None
        } else if !has_good_solution {
            Some(usual.min(EARLY_GROWTH * self.spent + FIRST_ROUND).max(least))
        } else if self.is_quick && left < GROWTH * usual {
            Some(LAST_ROUND_SHARE * left).filter(|&seconds| seconds > least.max(LEAST_ROUND_SHARE * end))
        } else {
            Some(usual.max(least)).filter(|&seconds| seconds < left)
        }
    }

    /// How many times as long as the rounds the exact search should have had.
    fn exact_share(&mut self) -> f64 {
        let (is_on_last_resort, has_good_solution) =
            (self.search().is_on_last_resort(), self.search().has_good_solution());
        let (is_timed, is_unsolved) = (self.time_limit.is_some(), self.best_length().is_none());
        match self.is_quick {
            // Neither search is sure to find anything, so they share alike.
            true if is_on_last_resort => 1.0,
            true if self.max_length.is_some() || (is_timed && has_good_solution) => {
                let share = if self.has_head_start { QUICK_EXACT_SHARE } else { LOSING_EXACT_SHARE };
                share * 2_f64.powi(self.idle_rounds.min(MOST_DOUBLINGS))
            }
            true => 0.0,
            false if is_timed && is_unsolved => TIMED_UNSOLVED_EXACT_SHARE,
            false if is_timed => TIMED_EXACT_SHARE,
            false if is_unsolved && !is_on_last_resort => UNSOLVED_EXACT_SHARE,
            false => EXACT_SHARE,
        }
    }

    fn round(&mut self, seconds: f64, limits: &Limits<'_>) -> Result<(), Stop> {
        let (began, before) = (Instant::now(), self.best_length());
        let ended = self.search().round(seconds, limits);
        if self.best_length() != before {
            self.cut_at_first_goal();
        }
        self.spent += began.elapsed().as_secs_f64();
        self.idle_rounds = if self.best_length() == before { self.idle_rounds + 1 } else { 0 };
        let best = self.search.as_ref().and_then(|search| search.best.as_ref());
        if let Some(best) = best.filter(|_| self.reportable_length().is_some()) {
            let replay = &self.replay;
            let write = || replay.solution(best, &Limits::unlimited()).expect("it has no limits").moves;
            limits.report(Progress::Found { length: best.len() as u64, moves: FoundMoves(&write) });
        }
        ended
    }

    fn cut_at_first_goal(&mut self) {
        let (Some(space), Some(search)) = (self.tolerant_space, &mut self.search) else { return };
        let Some(best) = &mut search.best else { return };
        let mut state = space.pack(&self.replay.instance.start);
        let is_unneeded = |&step: &Step| {
            let is_solved = space.is_goal(&state);
            space.apply(&mut state, step);
            is_solved
        };
        if let Some(length) = best.iter().position(is_unneeded) {
            best.truncate(length);
            search.history.push((length, "ending that at its first position within the tolerance"));
        }
    }

    /// A round that overruns is broken off, so that the exact search can go on, unless a quick answer is asked for.
    pub fn round_between_steps(&mut self, seconds: f64) -> Result<(), Stop> {
        let spare = (OVERRUN_OF_ELAPSED * self.elapsed()).max(OVERRUN_OF_LIMIT * self.time_limit.unwrap_or(0.0));
        let most = if self.is_quick { f64::INFINITY } else { spare.max(MOST_OVERRUN * seconds) };
        let limits = self.limits;
        self.round(seconds, &limits.within(most)).or_else(|_| limits.check())
    }

    /// Goes on alone for a while, with the memory of `limits`, once the exact search has filled its own and ended.
    pub fn finish(&mut self, limits: &Limits<'_>) -> Result<(), Stop> {
        let end = match self.end() {
            end if self.is_quick && end.is_finite() => end,
            // Nothing could rule the limit of length out now, so the rounds must not go on for ever.
            _ if self.is_quick => 2.0 * self.elapsed() + QUICK_SECONDS,
            end => end.min(self.elapsed() + QUICK_SECONDS),
        };
        self.search().retry_out_of_memory();
        while let Some(seconds) = self.next_round(end, limits.memory) {
            self.round(seconds, limits)?;
            // The rounds go on past their end for want of a solution, but one that is short enough may not exist.
            if self.enough().is_some() && self.elapsed() > end {
                break;
            }
        }
        Ok(())
    }

    /// Says once that a proof is out of reach, if it is so even with the optimum halfway between the two bounds. The
    /// time is taken to grow by the same factor for each move of the lower bound as it has so far.
    fn judge_reach(&mut self) {
        let (seconds, lower_bound) = (self.elapsed(), self.lower_bound);
        let Some(length) = self.reportable_length().filter(|_| !self.is_quick && !self.has_warned) else { return };
        let gained = (lower_bound - self.first_bound).max(2) as f64;
        let to_gain = length.saturating_sub(lower_bound) as f64 / 2.0;
        if seconds >= SECONDS_TO_JUDGE && seconds * (seconds / FIRST_ITERATION).powf(to_gain / gained) > OUT_OF_REACH {
            self.has_warned = true;
            self.limits.report(Progress::OutOfReach { lower_bound, length });
        }
    }
}
