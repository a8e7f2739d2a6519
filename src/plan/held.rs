//! What a solver holds for the starts of one setting, and how it answers one of them.

use super::parts::Solvers;
use super::pursuit::Pursuit;
use super::replay::Replay;
use super::session::{self, AnySession, Task};
use super::subject::{Setting, Subject};
use super::{Answer, Options, Status};
use crate::control::{Stop, Watch};
use crate::quick::{Lore, Quest};
use crate::space::AnySpace;
use crate::wording::counted;

/// What `quick` may have beside the exact search, though its share be less.
const SMALL_CHANGE: u64 = 2 << 20;

pub struct Held {
    setting: Setting,
    pub session: Box<dyn AnySession>,
    lore: Lore,
    parts: Solvers,
}

/// What is held for a subject's setting, which takes the place of any other's.
pub fn enter<'a>(held: &'a mut Option<Held>, subject: &Subject, options: &Options) -> &'a mut Held {
    held.take_if(|held| held.setting != subject.setting);
    held.get_or_insert_with(|| Held {
        setting: subject.setting.clone(),
        session: session::open(subject),
        lore: Lore::default(),
        parts: Solvers::new(options),
    })
}

fn quest<'a>(
    space: &'a dyn AnySpace,
    subject: &'a Subject,
    (lore, parts): (&'a mut Lore, &'a mut Solvers),
) -> Quest<'a> {
    match &subject.setting {
        Setting::Board(layout) => Quest::on_board(space, layout, &subject.start),
        Setting::Group(model) => Quest::in_group(space, model, &subject.start, (lore, parts)),
    }
}

/// The solution that `quick` has after each of its rounds, with no exact search to get there first.
#[cfg(test)]
pub fn quick_rounds(puzzle: &crate::Puzzle, rounds: usize) -> Vec<super::Solution> {
    let (control, start, options) = (crate::Control::new(), puzzle.start().unwrap(), Options::default());
    let (watch, targets) = (Watch::new(&control, None, 1 << 26, 1), puzzle.targets(start));
    let Ok(subject) = Subject::new(puzzle, start, &targets, &mut Default::default(), &watch) else { return Vec::new() };
    let player = crate::format::moves::Player::new(puzzle, start, options.notation).unwrap();
    let replay = Replay { player, subject: &subject, targets: &targets, keeps_positions: false };
    let (space, mut lore, mut parts) = (session::open(&subject).space(), Lore::default(), Solvers::new(&options));
    let (mut quest, mut found) = (quest(&*space, &subject, (&mut lore, &mut parts)), Vec::new());
    for _ in 0..200 {
        if found.len() < rounds {
            quest.round(0.001, &watch).unwrap();
            found.extend(quest.best.iter().map(|steps| replay.solution(steps, &watch).unwrap()));
        }
    }
    found
}

impl Held {
    /// Runs the exact search, and falls back on the best other solution. Returns the limit that left the answer short.
    pub fn pursue(&mut self, task: Task<'_>, answer: &mut Answer) -> Option<Stop> {
        let (Self { session, lore, parts, .. }, Task { subject, options, watch, replay, later_starts }) = (self, task);
        let (space, share) = (session.space(), watch.memory / if options.quick { 2 } else { 16 });
        (parts.later_starts, parts.table_seconds) = (if options.quick { later_starts } else { 0 }, 0.0);
        let (space, kept) = (&*space, (lore, &mut *parts));
        let make = move || quest(space, subject, kept);
        let mut own = watch.with_memory(share.max(watch.memory.min(SMALL_CHANGE)));
        // Its rounds are taken on one of the exact search's threads.
        own.threads = 1;
        let pursuit = Pursuit::new(options, own, replay.clone(), Box::new(make));
        let mut exact = watch.beside(share);
        exact.interlude = Some(&pursuit);

        let mut stopped =
            session.solve(&Task { watch: exact, replay: replay.clone(), subject, options, later_starts }, answer).err();
        if stopped == Some(Stop::Memory) && answer.status == Status::Unknown {
            session.shed();
            stopped = pursuit.finish(&watch.beside(session.bytes())).err().or(stopped);
        }
        let (found, history, expanded) = pursuit.harvest();
        drop(pursuit);
        answer.stats.expanded += expanded;

        if let Some(steps) = found.filter(|_| answer.status == Status::Unknown) {
            if options.steps {
                session.shed();
            }
            let fits = !options.steps || replay.bytes(steps.len()) <= watch.beside(session.bytes()).memory;
            let replay = Replay { keeps_positions: options.steps && fits, ..replay };
            let solution = replay.solution(&steps, &Watch::unlimited()).expect("it has no limits");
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
