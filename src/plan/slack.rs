//! Finds all different solutions of one start that have a given length, which need not be the shortest.
//!
//! A [`Walker`] lists them, under the best heuristic that the selector has, and earns better tables as any search does.
//! Where paths meet too often for IDA*, a [`Ball`] of exact distances is grown in turns with the walk. With each new
//! heuristic the walk begins again, and skips the solutions that it has handed out.

use std::sync::Arc;

use super::answer::Stats;
use super::canonical::Canonical;
use super::selector::{Advice, Outlook, Selector};
use super::task::Task;
use crate::control::{Progress, Stop};
use crate::platform::Instant;
use crate::search::{Ball, Trail, Visit, Walker, from_scratch};
use crate::space::{Space, State, Step};

/// The walk's first turn has so many expansions, and each later one as many as all before it.
const FIRST_TURN: u64 = 1 << 12;
/// A ball's expansion takes a few times as long as the walk's, so it gets this share of them. It may fill half the memory.
const BALL_DIVISOR: u64 = 4;

pub struct Wanted<'a> {
    pub length: u32,
    /// The length of the shortest solutions, and of the longest that will be asked for.
    pub shortest: u32,
    pub longest: u32,
    /// About how many expansions this length will take, or 0.
    pub forecast: u64,
    pub rule: Rule<'a>,
}

/// What makes solutions different.
#[derive(Clone, Copy)]
pub enum Rule<'a> {
    Canonical(&'a Canonical),
    /// No position may repeat. This says whether some moves end in a position that they have passed, with every label
    /// told apart.
    NoRepeats(&'a dyn Fn(&[Step]) -> bool),
}

/// What is known of the positions around the last start.
#[derive(Default)]
pub enum Surroundings<T> {
    #[default]
    Unknown,
    Growing(Ball<T>),
    Measured(Arc<Ball<T>>),
    /// The ball does not fit the memory.
    TooMany(T),
}

impl<T: State> Surroundings<T> {
    fn ball(&self) -> Option<&Ball<T>> {
        match self {
            Self::Growing(ball) => Some(ball),
            Self::Measured(ball) => Some(ball),
            _ => None,
        }
    }

    pub fn bytes(&self) -> u64 {
        self.ball().map_or(0, Ball::bytes)
    }

    fn are_for(&self, start: &T, radius: u32) -> bool {
        matches!(self, Self::TooMany(own) if own == start)
            || self.ball().is_some_and(|ball| (ball.start(), ball.radius) == (start, radius))
    }
}

pub struct Lister<'a, T> {
    pub space: &'a dyn Space<State = T>,
    pub start: &'a T,
    pub selector: &'a mut Selector<T>,
    /// It is `None` where IDA* needs no help.
    pub surroundings: Option<&'a mut Surroundings<T>>,
    pub task: Task<'a>,
    pub stats: &'a mut Stats,
}

impl<T: State> Lister<'_, T> {
    /// Hands the solutions to `take` in order, for as long as it asks for more.
    pub fn list(&mut self, wanted: &Wanted<'_>, take: Visit<'_>) -> Result<(), Stop> {
        let (space, start, limits) = (self.space, self.start, self.task.limits);
        if wanted.length == 0 {
            return if space.is_goal(start) { take(&[]).map(drop) } else { Ok(()) };
        }
        if space.length_parity(start).is_some_and(|parity| parity != wanted.length % 2) {
            return Ok(());
        }
        if let Some(own) = self.surroundings.as_mut().filter(|own| !own.are_for(start, wanted.longest)) {
            **own = Surroundings::Growing(Ball::new(start, wanted.longest));
        }
        let mut steps = Vec::new();
        let admits = &mut |trail: Trail<'_, T>, step: Step, state: &T| match wanted.rule {
            Rule::Canonical(canonical) => canonical.admits(space, trail, step, state),
            Rule::NoRepeats(repeats) => {
                // Without its cycle a solution is still one, so no cycle is longer than the slack. A cycle of two moves
                // takes one piece there and back, while a longer one may exchange pieces that the space has merged.
                let mut near = trail.clone().take((wanted.length - wanted.shortest) as usize);
                near.position(|(_, earlier)| earlier == state).is_none_or(|back| {
                    back > 1 && {
                        trail.write_steps(step, &mut steps);
                        !repeats(&steps)
                    }
                })
            }
        };
        let (mut taken, mut forecast) = (0_u64, wanted.forecast);
        loop {
            let (mut walker, mut met) = (self.walker(wanted), 0);
            let visit = &mut |steps: &[Step]| {
                met += u64::from(
                    !matches!(wanted.rule, Rule::Canonical(canonical) if !canonical.keeps(space, start, steps)),
                );
                if met <= taken {
                    return Ok(true);
                }
                taken = met;
                take(steps)
            };
            while let Some(expansions) = self.next_turn(walker.expanded, std::mem::take(&mut forecast))? {
                limits.report(Progress::Gathering { length: wanted.length.into() });
                let before = walker.expanded;
                let is_over = walker.run(space, expansions, (admits, visit), &limits);
                self.stats.expanded += walker.expanded - before;
                self.selector.count(wanted.length, walker.expanded - before);
                if is_over? {
                    return Ok(());
                }
            }
        }
    }

    fn walker(&self, wanted: &Wanted<'_>) -> Walker<T> {
        // A board's own pruning leaves out more than repeats, and a heuristic's updates may count on that.
        let prunes_moves = matches!(wanted.rule, Rule::Canonical(_)) || self.space.prunes_only_undoing();
        let heuristic = match (self.surroundings.as_deref(), self.selector.heuristic.clone()) {
            (Some(Surroundings::Measured(ball)), _) => {
                let ball = ball.clone();
                from_scratch(move |state| ball.distance(state))
            }
            (_, heuristic) if prunes_moves => heuristic,
            (_, heuristic) => from_scratch(move |state| heuristic.evaluate(state).1),
        };
        let mut walker = Walker::new(heuristic.evaluator());
        walker.prunes_moves = prunes_moves;
        walker.begin(self.start, &heuristic.evaluate(self.start).0, wanted.length);
        walker
    }

    /// The expansions for the next turn of a walk that has had so many, or `None` if there is now a better heuristic.
    fn next_turn(&mut self, expanded: u64, forecast: u64) -> Result<Option<u64>, Stop> {
        let (Task { options, later_starts, limits, .. }, mut most) = (self.task, u64::MAX);
        let limits = limits.beside(self.selector.bytes());
        match self.surroundings.as_deref_mut() {
            Some(Surroundings::Measured(_)) => return Ok(Some(most)),
            Some(own @ Surroundings::Growing(_)) => {
                let Surroundings::Growing(mut ball) = std::mem::take(own) else {
                    unreachable!("it has just been matched")
                };
                *own = match ball.grow(self.space, expanded / BALL_DIVISOR, &limits.with_memory(limits.memory / 2)) {
                    Ok(true) => Surroundings::Measured(Arc::new(ball)),
                    Ok(false) => Surroundings::Growing(ball),
                    Err(Stop::Memory) => Surroundings::TooMany(self.start.clone()),
                    Err(stop) => return Err(stop),
                };
                if matches!(own, Surroundings::Measured(_)) {
                    return Ok(None);
                }
                most = expanded.max(FIRST_TURN);
            }
            _ => {}
        }
        let limits = limits.beside(self.surroundings.as_deref().map_or(0, Surroundings::bytes));
        let (outlook, cache) =
            (Outlook { next_iteration: forecast, later_starts, exact_only: false }, options.cache.as_deref());
        match self.selector.advise(&outlook, cache, &limits) {
            Advice::Search(seconds) => {
                Ok(Some(((seconds / self.selector.node_seconds()) as u64).max(FIRST_TURN).min(most)))
            }
            Advice::Upgrade(upgrade) => {
                let (began, is_pinned) = (Instant::now(), self.selector.pinned.is_some());
                let has_upgraded = self.selector.upgrade(upgrade, cache, &limits);
                self.stats.table_seconds += began.elapsed().as_secs_f64();
                // A pinned heuristic that cannot be had would be offered again and again.
                match has_upgraded? {
                    false if is_pinned => Err(Stop::Memory),
                    has_upgraded => Ok((!has_upgraded).then_some(FIRST_TURN)),
                }
            }
        }
    }
}
