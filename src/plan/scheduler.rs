//! Gives the engines their turns at one start, and gathers the solutions of the one that finishes.
//!
//! Where both layers and IDA* may serve, no structure tells which is faster. So they alternate,
//! and the one that has ruled out more gets most of the time.

use crate::platform::Instant;

use super::selector::Selector;
use super::session::Task;
use super::{Answer, Engine, Status};
use crate::control::{Limits, Progress, Stop};
use crate::search::{Bidirectional, Search, TranspositionTable, Turn, UNREACHABLE, solutions};
use crate::space::Space;

/// Seconds that the layers have to themselves, which is all that an easy puzzle needs.
const HEAD_START: f64 = 4e-3;
/// The leader works so many times as long as the other. Layers that are far ahead get that cubed.
const LEAD: f64 = 4.0;

/// Once the layers have filled the memory, IDA* has so many times as long as they took to pass them.
const GRACE: f64 = 8.0;

pub struct Contest<'a, S: Space> {
    pub space: &'a S,
    pub start: &'a S::State,
    pub task: &'a Task<'a>,
    pub answer: &'a mut Answer,
    pub layers: Option<Bidirectional<'a, S>>,
    pub layers_node_seconds: f64,
    /// Whether the layers go on alone while they have memory.
    pub is_small: bool,
    /// Whether no table is built meanwhile, either.
    pub waits_for_layers: bool,
    pub clocks: Clocks,
}

/// Each engine's seconds, reckoned from its expansions, and its own lower bound.
#[derive(Default)]
pub struct Clocks {
    layers: f64,
    /// The same once the next layer has been grown. A layer cannot be paused, and may cost hundreds of times as much as
    /// all before it, so IDA* gets its share of that time beforehand.
    layers_ahead: f64,
    layers_bound: u32,
    ida: f64,
    ida_bound: u32,
    /// Whether the user has been told that only a solution can end the search.
    is_endless: bool,
}

/// Whose turn it is.
enum Next {
    Layers,
    /// For so many seconds.
    Ida(f64),
}

impl Clocks {
    /// While both engines run.
    fn next(&self, ida_bound: u32) -> Next {
        let lead = match i64::from(ida_bound) - i64::from(self.layers_bound) {
            1.. => 1,
            behind => (behind - 1).max(-3),
        };
        match self.layers_ahead * LEAD.powi(lead as i32) - self.ida {
            // A round that is paused starts again, so turns must grow.
            owed if owed > 0.0 => Next::Ida(owed.max(self.ida)),
            _ => Next::Layers,
        }
    }
}

/// Why the turns on one rung of the ladder have ended.
enum Break {
    Answered,
    Climb,
}

impl<S: Space> Contest<'_, S> {
    pub fn run(
        mut self,
        selector: Option<&mut Selector<S>>,
        seen: &mut [TranspositionTable<S::State>],
    ) -> Result<(), Stop> {
        let limits = self.task.limits;
        let Some(selector) = selector else {
            while !self.layers_turn(&limits)? {}
            return Ok(());
        };
        selector.new_start();
        loop {
            let guide = selector.guide.clone();
            let mut ida = guide.aim(self.space, self.start, self.clocks.ida_bound, seen);
            let ended = self.alternate(&mut *ida, selector);
            if let Some(lines) = self.task.options.explain.then(|| ida.explain()).filter(|lines| !lines.is_empty()) {
                self.answer.explanation.push(format!("IDA*, guided by {}:", selector.candidate.name));
                self.answer.explanation.extend(lines);
            }
            match ended {
                Ok(Break::Climb) => self.climb(selector, ida.bytes())?,
                ended => {
                    self.retire_layers(false);
                    return ended.map(drop);
                }
            }
        }
    }

    fn alternate(&mut self, ida: &mut dyn Search<S::State>, selector: &mut Selector<S>) -> Result<Break, Stop> {
        // A new table may hold the answer, which a turn of no length finds.
        let (task, mut is_fresh) = (self.task, !selector.candidate.specs.is_empty());
        self.raise(ida.lower_bound());
        loop {
            let is_early = self.layers.is_some()
                && (self.waits_for_layers || self.clocks.layers_ahead < HEAD_START / (1 + task.later_starts) as f64);
            let allowance = if is_early {
                f64::INFINITY
            } else {
                selector.allowance(task.later_starts, ida.forecast(), task.options.cache.as_deref(), &task.limits)
            };
            if allowance <= 0.0 && !is_fresh {
                return Ok(Break::Climb);
            }
            let next = match self.layers {
                Some(_) if is_early || self.is_small => Next::Layers,
                Some(_) => self.clocks.next(ida.lower_bound()),
                None => Next::Ida(self.seconds_alone(ida.lower_bound(), selector)?),
            };
            let (limits, layers_before) = (task.limits.beside(selector.bytes()), self.clocks.layers);
            let finished = match (next, std::mem::take(&mut is_fresh)) {
                (Next::Layers, false) => self.layers_turn(&limits.beside(ida.bytes())),
                (Next::Layers, true) => self.ida_turn(ida, selector, 0.0, &limits),
                (Next::Ida(seconds), _) => self.ida_turn(ida, selector, seconds.min(allowance), &limits),
            };
            selector.spend((self.clocks.layers - layers_before) / LEAD);
            match finished {
                Ok(true) => return Ok(Break::Answered),
                Err(Stop::Memory) if self.layers.is_some() && self.answer.status == Status::Unknown => {
                    self.retire_layers(true)
                }
                going => drop(going?),
            }
        }
    }

    /// How long IDA* may go on without the layers. If they have filled the memory, it must show that it can do better.
    fn seconds_alone(&mut self, ida_bound: u32, selector: &Selector<S>) -> Result<f64, Stop> {
        let (Task { instance, limits, .. }, clocks) = (self.task, &mut self.clocks);
        if clocks.layers == 0.0 {
            return Ok(f64::INFINITY);
        }
        if clocks.ida < GRACE * clocks.layers {
            return Ok(GRACE * clocks.layers - clocks.ida);
        }
        if ida_bound <= clocks.layers_bound || selector.lacks_exact(limits) {
            return Err(Stop::Memory);
        }
        if !instance.solvable && !std::mem::replace(&mut clocks.is_endless, true) {
            limits.warn(
                "the memory is too small to try every position, so if there is no solution, this search may never end",
            );
        }
        Ok(f64::INFINITY)
    }

    /// Says whether the answer is complete.
    fn ida_turn(
        &mut self,
        ida: &mut dyn Search<S::State>,
        selector: &mut Selector<S>,
        seconds: f64,
        limits: &Limits<'_>,
    ) -> Result<bool, Stop> {
        let (limits, before) = (limits.beside(self.layers.as_ref().map_or(0, Search::bytes)), ida.expanded());
        let finished = self.turn(ida, Engine::Ida, (seconds / selector.candidate.node_seconds).ceil() as u64, &limits);
        let seconds = (ida.expanded() - before) as f64 * selector.candidate.node_seconds;
        selector.spend(seconds);
        (self.clocks.ida, self.clocks.ida_bound) = (self.clocks.ida + seconds, ida.lower_bound());
        finished
    }

    fn climb(&mut self, selector: &mut Selector<S>, ida_bytes: u64) -> Result<(), Stop> {
        let Some((candidate, bytes)) = selector.choose(&self.task.limits) else { return Ok(()) };
        let layers_bytes = |layers: &Option<Bidirectional<'_, _>>| layers.as_ref().map_or(0, Search::bytes);
        if bytes + ida_bytes + layers_bytes(&self.layers) > self.task.limits.memory {
            self.retire_layers(true);
        }
        let (began, limits) = (Instant::now(), self.task.limits.beside(ida_bytes + layers_bytes(&self.layers)));
        let aside = || limits.interlude.map_or(0.0, |other| other.seconds_taken());
        let before = aside();
        let climbed = selector.climb(candidate, self.task.options.cache.as_deref(), &limits);
        self.answer.stats.table_seconds += (began.elapsed().as_secs_f64() + before - aside()).max(0.0);
        climbed.inspect_err(|_| self.retire_layers(false))
    }

    /// Says whether the answer is complete.
    fn layers_turn(&mut self, limits: &Limits<'_>) -> Result<bool, Stop> {
        let mut layers = self.layers.take().expect("the layers have a turn only while they last");
        let engine = if self.task.options.engine == Engine::Bfs { Engine::Bfs } else { Engine::Bidirectional };
        let finished = self.turn(&mut layers, engine, u64::MAX, limits);
        self.clocks.layers = (1 + layers.expanded()) as f64 * self.layers_node_seconds;
        self.clocks.layers_ahead = self.clocks.layers + layers.forecast() as f64 * self.layers_node_seconds;
        self.clocks.layers_bound = layers.lower_bound();
        self.layers = Some(layers);
        if finished != Ok(false) && self.task.options.engine != Engine::Auto {
            self.retire_layers(false);
        }
        finished
    }

    /// Ends the layers' part. The goal's side is kept for the next start, unless its memory is needed.
    fn retire_layers(&mut self, needs_memory: bool) {
        let Some(mut layers) = self.layers.take() else { return };
        if self.task.options.explain {
            self.answer.explanation.extend(layers.explain());
        }
        if needs_memory {
            layers.release();
        }
    }

    fn raise(&mut self, lower_bound: u32) {
        if lower_bound < UNREACHABLE {
            self.answer.lower_bound = self.answer.lower_bound.max(Some(lower_bound.into()));
            self.task.limits.interlude.inspect(|other| other.raise(lower_bound.into(), false));
        }
    }

    /// Says whether the answer is complete.
    fn turn(
        &mut self,
        search: &mut dyn Search<S::State>,
        engine: Engine,
        budget: u64,
        limits: &Limits<'_>,
    ) -> Result<bool, Stop> {
        let before = search.expanded();
        self.answer.stats.engine = Some(engine);
        let lower_bound = self.answer.lower_bound.unwrap_or(0);
        limits.report(Progress::Searching { lower_bound, expanded: self.answer.stats.expanded });
        let turn = search.advance(budget, limits);
        self.raise(search.lower_bound());
        let finished = turn.and_then(|turn| match turn {
            Turn::Going => limits.check().map(|()| false),
            Turn::Found => self.gather(search, limits).map(|()| true),
            Turn::Exhausted(reason) => {
                self.answer.refute(reason);
                Ok(true)
            }
        });
        self.answer.stats.expanded += search.expanded() - before;
        finished
    }

    /// Lists before it counts, so that a limit leaves a solution if it can. A list that fills the memory is still counted.
    fn gather(&mut self, search: &mut dyn Search<S::State>, limits: &Limits<'_>) -> Result<(), Stop> {
        let (Task { options, replay, .. }, answer) = (self.task, &mut *self.answer);
        let length = search.lower_bound();
        limits.interlude.inspect(|other| other.raise(length.into(), true));
        limits.report(Progress::Gathering { length: length.into() });
        let (room, each) = (limits.beside(search.bytes()), replay.bytes(length as usize));
        let listed = solutions::list(self.space, self.start, search, limits, |steps| {
            room.allow(answer.solutions.len() as u64 * each * 8 / 7 + if options.steps { each } else { 0 })?;
            let solution = replay.solution(steps, limits)?;
            (answer.status, answer.length) = (Status::Optimal, Some(length.into()));
            answer.solutions.extend((options.limit > 0).then_some(solution));
            Ok(answer.solutions.len() < options.limit)
        });
        if options.count && answer.status == Status::Optimal {
            let limits = limits.beside(answer.solutions.len() as u64 * each);
            answer.count = Some(solutions::count(self.space, self.start, search, &limits)?.to_string());
        }
        listed
    }
}
