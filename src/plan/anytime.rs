//! Gives `quick` its rounds while the exact search runs, and ends that search when no more is asked for.
//!
//! The rounds are taken inside the exact engines' looks at their limits, so nothing that those have begun is lost.

use crate::platform::Instant;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use super::Options;
use super::replay::Replay;
use crate::control::{FoundMoves, Interlude, Limits, Progress, Stop};
use crate::space::Step;
use crate::suboptimal::{History, SuboptimalSearch};

/// What the exact search has to itself, with and without `quick`.
const HEAD_START: [f64; 2] = [0.02, 0.3];
/// The first round, and how many times longer than all before it each later one is.
const FIRST_ROUND: f64 = 0.02;
const GROWTH: f64 = 3.0;
/// What a quick answer takes, unless it has a time limit.
const USUAL_SECONDS: f64 = 0.6;
/// A proof is out of reach if it would take longer, by the pace of so many seconds.
const OUT_OF_REACH: f64 = 1e5;
const SECONDS_TO_JUDGE: f64 = 2.0;
/// What it takes to replay and write a move.
const REPLAY_SECONDS: f64 = 3e-7;

pub struct Pursuit<'a> {
    is_quick: bool,
    began: Instant,
    /// The whole time, if there is a limit.
    seconds: Option<f64>,
    limits: Limits<'a>,
    replay: Replay<'a>,
    /// When the next round is due, in microseconds.
    due: AtomicU64,
    /// The exact search's first lower bound, and its last.
    first_bound: AtomicU64,
    lower_bound: AtomicU64,
    is_over: AtomicBool,
    state: Mutex<State<'a>>,
}

struct State<'a> {
    /// An easy puzzle never pays for it.
    make: Option<Box<dyn FnOnce() -> SuboptimalSearch<'a> + Send + 'a>>,
    search: Option<SuboptimalSearch<'a>>,
    spent: f64,
    /// The rounds since one gained anything.
    idle: i32,
    has_warned: bool,
}

impl<'a> Pursuit<'a> {
    /// `limits` has the memory that the rounds may use while the exact search runs.
    pub fn new(
        options: &Options,
        limits: Limits<'a>,
        replay: Replay<'a>,
        make: Box<dyn FnOnce() -> SuboptimalSearch<'a> + Send + 'a>,
    ) -> Self {
        let time = options.time.filter(|_| options.improve || !options.quick);
        let seconds = time.map(|_| limits.seconds_left()).filter(|seconds| seconds.is_finite());
        let due = HEAD_START[usize::from(!options.quick)].min(seconds.unwrap_or(f64::INFINITY) / 4.0);
        Self {
            is_quick: options.quick,
            began: Instant::now(),
            due: AtomicU64::new((due * 1e6) as u64),
            first_bound: AtomicU64::new(0),
            lower_bound: AtomicU64::new(0),
            is_over: AtomicBool::new(false),
            state: Mutex::new(State { make: Some(make), search: None, spent: 0.0, idle: 0, has_warned: false }),
            seconds,
            limits,
            replay: Replay { keeps_positions: false, ..replay },
        }
    }

    fn elapsed(&self) -> f64 {
        self.began.elapsed().as_secs_f64()
    }

    fn is_over(&self) -> bool {
        self.is_over.load(Relaxed)
    }

    /// How long the next round should be, if another is worth making before `end`.
    fn next_round(&self, state: &mut State<'a>, end: f64, limits: &Limits<'_>) -> Option<f64> {
        let search = state.search.get_or_insert_with(|| state.make.take().expect("it is made once")());
        let length = search.best.as_ref().map(|best| best.len() as u64);
        let left = end - self.elapsed() - length.unwrap_or(0) as f64 * REPLAY_SECONDS;
        let (least, usual) = (search.least_seconds(limits.memory), (GROWTH * state.spent).max(FIRST_ROUND));
        if least.is_infinite() || length.is_some_and(|length| length <= self.lower_bound.load(Relaxed)) {
            None
        } else if !search.is_content() {
            Some(usual.min(state.spent / 4.0 + FIRST_ROUND).max(least))
        } else if self.is_quick && left < 3.0 * usual {
            // One long round gains more than two short ones.
            Some(0.9 * left).filter(|&seconds| seconds > least.max(end / 25.0))
        } else {
            Some(usual.max(least)).filter(|&seconds| seconds < left)
        }
    }

    fn round(&self, state: &mut State<'a>, seconds: f64, limits: &Limits<'_>) -> Result<(), Stop> {
        let (search, began) = (state.search.as_mut().expect("it has been made"), Instant::now());
        let before = search.best.as_ref().map(Vec::len);
        let ended = search.round(seconds, limits);
        state.spent += began.elapsed().as_secs_f64();
        state.idle = if search.best.as_ref().map(Vec::len) == before { state.idle + 1 } else { 0 };
        if let Some(best) = &search.best {
            let write = || self.replay.solution(best, &Limits::unlimited()).expect("it has no limits").moves;
            limits.report(Progress::Found { length: best.len() as u64, moves: FoundMoves(&write) });
        }
        ended
    }

    /// A round between the exact search's steps. One that overruns is broken off, unless `quick` is what was asked for.
    fn turn(&self, state: &mut State<'a>, seconds: f64) -> Result<(), Stop> {
        let spare = (self.elapsed() / 4.0).max(self.seconds.unwrap_or(0.0) / 2.0);
        let most = if self.is_quick { f64::INFINITY } else { spare.max(3.0 * seconds) };
        self.round(state, seconds, &self.limits.within(most)).or_else(|_| self.limits.check())
    }

    /// How many times as long as the rounds the exact search should have had.
    fn exact_share(&self, state: &State<'a>) -> f64 {
        let search = state.search.as_ref().expect("it has been made");
        match (self.is_quick, self.seconds) {
            (true, _) if search.is_groping() => 1.0,
            (true, None) => 0.0,
            (true, Some(_)) if !search.is_content() => 0.0,
            (true, Some(_)) => 0.25 * 2_f64.powi(state.idle.min(3)),
            (false, Some(_)) if search.best.is_none() => 3.0,
            (false, None) if search.best.is_none() && !search.is_groping() => 6.0,
            (false, Some(_)) => 8.0 * GROWTH,
            (false, None) => 40.0 * GROWTH,
        }
    }

    /// Says once that a proof is out of reach, if it is even with the optimum halfway between the bounds.
    fn judge(&self, state: &mut State<'a>) {
        let (seconds, lower_bound) = (self.elapsed(), self.lower_bound.load(Relaxed));
        let Some(length) = state.search.as_ref().and_then(|search| Some(search.best.as_ref()?.len() as u64)) else {
            return;
        };
        let gained = (lower_bound - self.first_bound.load(Relaxed)).max(2) as f64;
        let needed = seconds * (seconds / 1e-3).powf(length.saturating_sub(lower_bound) as f64 / 2.0 / gained);
        if !self.is_quick
            && seconds >= SECONDS_TO_JUDGE
            && needed > OUT_OF_REACH
            && !std::mem::replace(&mut state.has_warned, true)
        {
            self.limits.report(Progress::OutOfReach { lower_bound, length });
        }
    }

    fn end(&self) -> f64 {
        self.seconds.unwrap_or(if self.is_quick { USUAL_SECONDS } else { f64::INFINITY })
    }

    /// Goes on alone, with the memory of `limits`, once the exact search has filled its own.
    pub fn finish(&self, limits: &Limits<'_>) -> Result<(), Stop> {
        let state = &mut *self.state.lock().expect("no round has panicked");
        let end = if self.is_quick { self.end() } else { self.end().min(self.elapsed() + USUAL_SECONDS) };
        state.search.iter_mut().for_each(SuboptimalSearch::revive);
        while let Some(seconds) = self.next_round(state, end, limits) {
            self.round(state, seconds, limits)?;
        }
        Ok(())
    }

    /// The best solution, how it came about, and the positions that were expanded.
    pub fn harvest(&self) -> (Option<Vec<Step>>, History, u64) {
        let search = self.state.lock().expect("no round has panicked").search.take();
        search.map(|search| (search.best, search.history, search.expanded)).unwrap_or_default()
    }
}

impl Interlude for Pursuit<'_> {
    fn take(&self) -> Result<(), Stop> {
        if self.began.elapsed().as_micros() >= self.due.load(Relaxed).into()
            && let Ok(mut state) = self.state.try_lock()
        {
            let state = &mut *state;
            let mut due = 0.0;
            while due <= self.elapsed() {
                let next = self.next_round(state, self.end(), &self.limits);
                due = state.spent * (1.0 + self.exact_share(state));
                match next {
                    Some(seconds) if due <= self.elapsed() => self.turn(state, seconds)?,
                    Some(_) => {}
                    None => due = f64::INFINITY,
                }
            }
            let length = state.search.as_ref().and_then(|search| Some(search.best.as_ref()?.len() as u64));
            let is_done = |length: u64| {
                length <= self.lower_bound.load(Relaxed)
                    || (due.is_infinite()
                        && self.seconds.is_none_or(|end| self.elapsed() + length as f64 * REPLAY_SECONDS >= end))
            };
            self.is_over.fetch_or(self.is_quick && length.is_some_and(is_done), Relaxed);
            self.judge(state);
            self.due.store((due.min(self.elapsed() + 0.02) * 1e6) as u64, Relaxed);
        }
        if self.is_over() { Err(Stop::Time) } else { Ok(()) }
    }

    fn raise(&self, lower_bound: u64, is_exact: bool) {
        let _ = self.first_bound.compare_exchange(0, lower_bound, Relaxed, Relaxed);
        self.lower_bound.fetch_max(lower_bound, Relaxed);
        self.due.fetch_max(if is_exact { u64::MAX } else { 0 }, Relaxed);
    }

    fn seconds_taken(&self) -> f64 {
        self.state.lock().expect("no round has panicked").spent
    }

    fn seconds_left(&self) -> f64 {
        let is_groping =
            || self.state.try_lock().is_ok_and(|state| state.search.as_ref().is_some_and(SuboptimalSearch::is_groping));
        match self.seconds {
            _ if !self.is_quick || is_groping() => f64::INFINITY,
            Some(end) => (end - self.elapsed()) / 4.0,
            None => HEAD_START[0] - self.elapsed(),
        }
    }
}
