//! What a solver holds for the starts of one setting, and how it answers one of them.

use super::anytime::Pursuit;
use super::instance::{Instance, Setting};
use super::replay::Replay;
use super::session::{self, AnySession, Task};
use super::stages::Solvers;
use super::{Answer, Options, Status};
use crate::control::{Limits, Stop};
use crate::space::AnySpace;
use crate::suboptimal::{GroupCache, SuboptimalSearch};
use crate::wording::counted;

/// What `quick` may have beside the exact search, though its share be less.
const SMALL_CHANGE: u64 = 2 << 20;

pub struct Held {
    setting: Setting,
    pub session: Box<dyn AnySession>,
    cache: GroupCache,
    parts: Solvers,
}

/// What is held for a subject's setting, which takes the place of any other's.
pub fn enter<'a>(held: &'a mut Option<Held>, instance: &Instance, options: &Options) -> &'a mut Held {
    held.take_if(|held| held.setting != instance.setting);
    held.get_or_insert_with(|| Held {
        setting: instance.setting.clone(),
        session: session::open(instance),
        cache: GroupCache::default(),
        parts: Solvers::new(options),
    })
}

fn search<'a>(
    space: &'a dyn AnySpace,
    instance: &'a Instance,
    (cache, parts): (&'a mut GroupCache, &'a mut Solvers),
) -> SuboptimalSearch<'a> {
    match &instance.setting {
        Setting::Board(layout) => SuboptimalSearch::on_board(space, layout, &instance.start),
        Setting::Group(model) => SuboptimalSearch::in_group(space, model, &instance.start, (cache, parts)),
    }
}

/// The solution that `quick` has after each of its rounds, with no exact search to get there first.
#[cfg(test)]
pub fn quick_rounds(puzzle: &crate::Puzzle, rounds: usize) -> Vec<super::Solution> {
    let (control, start, options) = (crate::Control::new(), puzzle.start().unwrap(), Options::default());
    let (limits, targets) = (Limits::new(&control, None, 1 << 26, 1), puzzle.targets(start));
    let Ok(instance) = Instance::new(puzzle, start, &targets, &mut Default::default(), &limits) else {
        return Vec::new();
    };
    let player = crate::format::moves::Player::new(puzzle, start, options.notation).unwrap();
    let replay = Replay { player, instance: &instance, targets: &targets, keeps_positions: false };
    let (space, mut cache, mut parts) =
        (session::open(&instance).space(), GroupCache::default(), Solvers::new(&options));
    let (mut search, mut found) = (search(&*space, &instance, (&mut cache, &mut parts)), Vec::new());
    for _ in 0..200 {
        if found.len() < rounds {
            search.round(0.001, &limits).unwrap();
            found.extend(search.best.iter().map(|steps| replay.solution(steps, &limits).unwrap()));
        }
    }
    found
}

impl Held {
    /// Runs the exact search, and falls back on the best other solution. Returns the limit that left the answer short.
    pub fn pursue(&mut self, task: Task<'_>, answer: &mut Answer) -> Option<Stop> {
        let (Self { session, cache, parts, .. }, Task { instance, options, limits, replay, later_starts }) =
            (self, task);
        let (space, share) = (session.space(), limits.memory / if options.quick { 2 } else { 16 });
        (parts.later_starts, parts.table_seconds) = (if options.quick { later_starts } else { 0 }, 0.0);
        let (space, kept) = (&*space, (cache, &mut *parts));
        let make = move || search(space, instance, kept);
        let mut own = limits.with_memory(share.max(limits.memory.min(SMALL_CHANGE)));
        // Its rounds are taken on one of the exact search's threads.
        own.threads = 1;
        let pursuit = Pursuit::new(options, own, replay.clone(), Box::new(make));
        let mut exact = limits.beside(share);
        exact.interlude = Some(&pursuit);

        let mut stopped = session
            .solve(&Task { limits: exact, replay: replay.clone(), instance, options, later_starts }, answer)
            .err();
        if stopped == Some(Stop::Memory) && answer.status == Status::Unknown {
            session.shed();
            stopped = pursuit.finish(&limits.beside(session.bytes())).err().or(stopped);
        }
        let (found, history, expanded) = pursuit.harvest();
        drop(pursuit);
        answer.stats.expanded += expanded;

        if let Some(steps) = found.filter(|_| answer.status == Status::Unknown) {
            if options.steps {
                session.shed();
            }
            let fits = !options.steps || replay.bytes(steps.len()) <= limits.beside(session.bytes()).memory;
            let replay = Replay { keeps_positions: options.steps && fits, ..replay };
            let solution = replay.solution(&steps, &Limits::unlimited()).expect("it has no limits");
            answer.solutions.extend((options.limit > 0).then_some(solution));
            answer.length = Some(steps.len() as u64);
            answer.status = if answer.length == answer.lower_bound { Status::Optimal } else { Status::Feasible };
            assert!(answer.lower_bound <= answer.length, "no solution is shorter than a lower bound");
            let told = history
                .iter()
                .map(|(length, method)| format!("A solution of {}, by {method}.", counted(length, "move")));
            answer.explanation.extend(told.filter(|_| options.explain));
            stopped =
                stopped.filter(|&stop| !options.quick || stop == Stop::Cancelled).or((!fits).then_some(Stop::Memory));
        }
        answer.stats.table_seconds += parts.table_seconds;
        stopped
    }
}
