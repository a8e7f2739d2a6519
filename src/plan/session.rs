//! What the starts of one setting share: the space, the tables, and the goal's side of a two-sided search.

use std::sync::Arc;

use super::contest::Contest;
use super::ladder::{Ladder, Stock};
use super::replay::Replay;
use super::subject::{Setting, Subject};
use super::{Answer, Engine, Options};
use crate::bound::{self, Bounds, Gaps};
use crate::control::{Stop, Watch};
use crate::group::Model;
use crate::search::{Bidirectional, Layers, Seen};
use crate::space::turns::measure;
use crate::space::{AnySpace, Layout, Slots, Space, State, Turns};

/// A space of at most so many positions is searched whole sooner than a table is built.
const SMALL: f64 = 1e6;
/// In one of at most so many, layers meet within milliseconds.
const SMALL_FROM_BOTH_ENDS: f64 = 1e8;
/// With at most so many moves solutions are long, and sequences that lead to one position multiply.
const FEW_MOVES: usize = 4;

/// One start to solve.
pub struct Task<'a> {
    pub subject: &'a Subject,
    pub later_starts: u64,
    pub options: &'a Options,
    pub replay: Replay<'a>,
    pub watch: Watch<'a>,
}

pub trait AnySession: Send {
    /// Writes what it finds into `answer`, which stays true if a limit comes.
    fn solve(&mut self, task: &Task<'_>, answer: &mut Answer) -> Result<(), Stop>;

    fn stock(&self, options: &Options, watch: &Watch<'_>) -> Result<Stock, Stop>;

    fn space(&self) -> Arc<dyn AnySpace>;

    /// What it holds between starts.
    fn bytes(&self) -> u64;

    /// Frees all but its tables.
    fn shed(&mut self);
}

/// Which engine the structure speaks for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Favourite {
    Neither,
    /// They go on alone, and no table is built, while they have memory.
    Layers,
    /// It goes on alone, where there is sure to be a solution.
    Ida,
}

pub fn open(subject: &Subject) -> Box<dyn AnySession> {
    match &subject.setting {
        Setting::Board(layout) => match layout.packing().words() {
            1 => on_board::<[u64; 1]>(layout),
            2 => on_board::<[u64; 2]>(layout),
            ..=4 => on_board::<[u64; 4]>(layout),
            _ => on_board::<Box<[u64]>>(layout),
        },
        Setting::Group(model) => match measure(model) {
            (false, ..=2) => in_group::<[u64; 2]>(model, subject),
            (false, ..=4) => in_group::<[u64; 4]>(model, subject),
            (false, ..=8) => in_group::<[u64; 8]>(model, subject),
            _ => in_group::<Box<[u64]>>(model, subject),
        },
    }
}

fn on_board<T: State>(layout: &Layout) -> Box<dyn AnySession> {
    let (own, favourite) = (layout.clone(), if layout.is_tree_like() { Favourite::Ida } else { Favourite::Neither });
    Session::open(Slots::<T>::new(layout), layout.packing().words(), favourite, Box::new(move || bound::on_board(&own)))
}

fn in_group<T: State>(model: &Arc<Model>, subject: &Subject) -> Box<dyn AnySession> {
    let (own, gaps, space) = (model.clone(), Gaps::new(model), Turns::<T>::new(model));
    let is_tree_like = || {
        model.bars.is_none()
            && bound::has_tables(model)
            && space.is_tree_like(&space.pack(&subject.start), subject.positions)
    };
    let favourite = match model.moves.len() {
        moves if moves > FEW_MOVES && gaps.as_ref().is_some_and(|gaps| gaps.is_strong) => Favourite::Ida,
        ..=FEW_MOVES if subject.positions <= SMALL_FROM_BOTH_ENDS => Favourite::Layers,
        _ if subject.positions > SMALL && is_tree_like() => Favourite::Ida,
        ..=FEW_MOVES => Favourite::Layers,
        _ => Favourite::Neither,
    };
    Session::open(space, measure(model).1, favourite, Box::new(move || bound::in_group(&own, gaps.clone())))
}

struct Session<S: Space> {
    space: Arc<S>,
    /// What a position takes.
    words: usize,
    favourite: Favourite,
    bounds: Box<dyn Fn() -> Bounds<S> + Send>,
    ladder: Option<Ladder<S>>,
    backward: Layers<S::State>,
    /// One for each thread.
    seen: Vec<Seen<S::State>>,
}

impl<S: Space + Send + 'static> Session<S> {
    fn open(
        space: S,
        words: usize,
        favourite: Favourite,
        bounds: Box<dyn Fn() -> Bounds<S> + Send>,
    ) -> Box<dyn AnySession> {
        Box::new(Self {
            space: Arc::new(space),
            words,
            favourite,
            bounds,
            ladder: None,
            backward: Layers::default(),
            seen: Vec::new(),
        })
    }
}

impl<S: Space + Send + 'static> AnySession for Session<S> {
    fn solve(&mut self, task: &Task<'_>, answer: &mut Answer) -> Result<(), Stop> {
        let Self { space, words, favourite, bounds, ladder, backward, seen } = self;
        let space = &**space;
        let (engine, start) = (task.options.engine, space.pack(&task.subject.start));
        // Every engine holds the successors of one position at once.
        task.watch.allow((2.0 * space.most_moves() * (start.bytes() + 16) as f64) as u64)?;
        let is_small = engine == Engine::Auto && task.subject.positions <= SMALL;
        // Only layers are sure to end where there is no solution.
        let sharers = match engine {
            Engine::Bfs => Some(0),
            Engine::Ida => None,
            Engine::Auto if task.subject.solvable && !is_small && *favourite == Favourite::Ida => None,
            Engine::Auto | Engine::Bidirectional => Some(1 + task.later_starts),
        };
        let has_tables = matches!(engine, Engine::Auto | Engine::Ida);
        seen.resize_with(task.watch.threads, Seen::default);
        let contest = Contest {
            space,
            start: &start,
            task,
            answer,
            layers: sharers.map(|sharers| Bidirectional::new(space, &start, backward, sharers)),
            layers_node_seconds: space.branching() * (2e-8 + 2e-9 * *words as f64),
            is_small,
            waits_for_layers: *favourite == Favourite::Layers
                || (is_small && matches!(task.subject.setting, Setting::Group(_))),
            clocks: Default::default(),
        };
        ladder.take_if(|ladder| has_tables && ladder.exact_only != is_small);
        contest.run(has_tables.then(|| ladder.get_or_insert_with(|| Ladder::new(bounds(), is_small))), seen)
    }

    fn stock(&self, options: &Options, watch: &Watch<'_>) -> Result<Stock, Stop> {
        Ladder::new((self.bounds)(), false).stock(options.cache.as_deref(), watch)
    }

    fn space(&self) -> Arc<dyn AnySpace> {
        self.space.clone()
    }

    fn bytes(&self) -> u64 {
        self.ladder.as_ref().map_or(0, Ladder::bytes)
            + self.backward.bytes()
            + self.seen.iter().map(Seen::bytes).sum::<u64>()
    }

    fn shed(&mut self) {
        (self.backward, self.seen) = Default::default();
    }
}
