//! What the starts of one setting share: the space, the tables, and the goal's side of a two-sided search.

use std::sync::Arc;

use super::instance::{Instance, Setting};
use super::replay::Replay;
use super::scheduler::Contest;
use super::selector::{Selector, Stock};
use super::{Answer, Engine, Options};
use crate::control::{Limits, Stop};
use crate::group::Model;
use crate::heuristic::{self, Candidates, Gaps};
use crate::search::{Bidirectional, Layers, TranspositionTable};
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
    pub instance: &'a Instance,
    pub later_starts: u64,
    pub options: &'a Options,
    pub replay: Replay<'a>,
    pub limits: Limits<'a>,
}

pub trait AnySession: Send {
    /// Writes what it finds into `answer`, which stays true if a limit comes.
    fn solve(&mut self, task: &Task<'_>, answer: &mut Answer) -> Result<(), Stop>;

    fn stock(&self, options: &Options, limits: &Limits<'_>) -> Result<Stock, Stop>;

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

pub fn open(instance: &Instance) -> Box<dyn AnySession> {
    match &instance.setting {
        Setting::Board(layout) => match layout.packing().words() {
            1 => on_board::<[u64; 1]>(layout),
            2 => on_board::<[u64; 2]>(layout),
            ..=4 => on_board::<[u64; 4]>(layout),
            _ => on_board::<Box<[u64]>>(layout),
        },
        Setting::Group(model) => match measure(model) {
            (false, ..=2) => in_group::<[u64; 2]>(model, instance),
            (false, ..=4) => in_group::<[u64; 4]>(model, instance),
            (false, ..=8) => in_group::<[u64; 8]>(model, instance),
            _ => in_group::<Box<[u64]>>(model, instance),
        },
    }
}

fn on_board<T: State>(layout: &Layout) -> Box<dyn AnySession> {
    let (own, favourite) = (layout.clone(), if layout.is_tree_like() { Favourite::Ida } else { Favourite::Neither });
    Session::open(
        Slots::<T>::new(layout),
        layout.packing().words(),
        favourite,
        Box::new(move || heuristic::on_board(&own)),
    )
}

fn in_group<T: State>(model: &Arc<Model>, instance: &Instance) -> Box<dyn AnySession> {
    let (own, gaps, space) = (model.clone(), Gaps::new(model), Turns::<T>::new(model));
    let is_tree_like = || {
        model.constraints.is_none()
            && heuristic::has_tables(model)
            && space.is_tree_like(&space.pack(&instance.start), instance.positions)
    };
    let favourite = match model.moves.len() {
        moves if moves > FEW_MOVES && gaps.as_ref().is_some_and(|gaps| gaps.is_strong) => Favourite::Ida,
        ..=FEW_MOVES if instance.positions <= SMALL_FROM_BOTH_ENDS => Favourite::Layers,
        _ if instance.positions > SMALL && is_tree_like() => Favourite::Ida,
        ..=FEW_MOVES => Favourite::Layers,
        _ => Favourite::Neither,
    };
    Session::open(space, measure(model).1, favourite, Box::new(move || heuristic::in_group(&own, gaps.clone())))
}

struct Session<S: Space> {
    space: Arc<S>,
    /// What a position takes.
    words: usize,
    favourite: Favourite,
    bounds: Box<dyn Fn() -> Candidates<S> + Send>,
    selector: Option<Selector<S>>,
    backward: Layers<S::State>,
    /// One for each thread.
    seen: Vec<TranspositionTable<S::State>>,
}

impl<S: Space + Send + 'static> Session<S> {
    fn open(
        space: S,
        words: usize,
        favourite: Favourite,
        bounds: Box<dyn Fn() -> Candidates<S> + Send>,
    ) -> Box<dyn AnySession> {
        Box::new(Self {
            space: Arc::new(space),
            words,
            favourite,
            bounds,
            selector: None,
            backward: Layers::default(),
            seen: Vec::new(),
        })
    }
}

impl<S: Space + Send + 'static> AnySession for Session<S> {
    fn solve(&mut self, task: &Task<'_>, answer: &mut Answer) -> Result<(), Stop> {
        let Self { space, words, favourite, bounds, selector, backward, seen } = self;
        let space = &**space;
        let (engine, start) = (task.options.engine, space.pack(&task.instance.start));
        // Every engine holds the successors of one position at once.
        task.limits.allow((2.0 * space.most_moves() * (start.bytes() + 16) as f64) as u64)?;
        let is_small = engine == Engine::Auto && task.instance.positions <= SMALL;
        // Only layers are sure to end where there is no solution.
        let sharers = match engine {
            Engine::Bfs => Some(0),
            Engine::Ida => None,
            Engine::Auto if task.instance.solvable && !is_small && *favourite == Favourite::Ida => None,
            Engine::Auto | Engine::Bidirectional => Some(1 + task.later_starts),
        };
        let has_tables = matches!(engine, Engine::Auto | Engine::Ida);
        seen.resize_with(task.limits.threads, TranspositionTable::default);
        let contest = Contest {
            space,
            start: &start,
            task,
            answer,
            layers: sharers.map(|sharers| Bidirectional::new(space, &start, backward, sharers)),
            layers_node_seconds: space.branching() * (2e-8 + 2e-9 * *words as f64),
            is_small,
            waits_for_layers: *favourite == Favourite::Layers
                || (is_small && matches!(task.instance.setting, Setting::Group(_))),
            clocks: Default::default(),
        };
        selector.take_if(|selector| has_tables && selector.exact_only != is_small);
        contest.run(has_tables.then(|| selector.get_or_insert_with(|| Selector::new(bounds(), is_small))), seen)
    }

    fn stock(&self, options: &Options, limits: &Limits<'_>) -> Result<Stock, Stop> {
        Selector::new((self.bounds)(), false).stock(options.cache.as_deref(), limits)
    }

    fn space(&self) -> Arc<dyn AnySpace> {
        self.space.clone()
    }

    fn bytes(&self) -> u64 {
        self.selector.as_ref().map_or(0, Selector::bytes)
            + self.backward.bytes()
            + self.seen.iter().map(TranspositionTable::bytes).sum::<u64>()
    }

    fn shed(&mut self) {
        (self.backward, self.seen) = Default::default();
    }
}
