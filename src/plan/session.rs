//! What the starts of one layout share: the space, the tables, and the goal's side of a two-sided search.

use super::contest::Contest;
use super::ladder::{Ladder, Stock};
use super::replay::Replay;
use super::{Answer, Engine, Options};
use crate::control::{Stop, Watch};
use crate::search::{Bidirectional, Layers, Seen};
use crate::space::subsets::arrangements;
use crate::space::{Class, Layout, NO_STEP, Slots, Space, State};

/// A space of at most so many positions is searched whole sooner than a table is built.
const SMALL: f64 = 1e6;

/// One start to solve.
pub struct Task<'a> {
    pub start: &'a [Class],
    /// Whether a proof says that there is a solution.
    pub solvable: bool,
    pub later_starts: u64,
    pub options: &'a Options,
    pub replay: Replay<'a>,
    pub watch: Watch<'a>,
}

pub trait AnySession: Send {
    /// Writes what it finds into `answer`, which stays true if a limit comes.
    fn solve(&mut self, task: &Task<'_>, answer: &mut Answer) -> Result<(), Stop>;

    fn stock(&self, options: &Options, watch: &Watch<'_>) -> Result<Stock, Stop>;
}

pub fn open(layout: &Layout) -> Box<dyn AnySession> {
    match layout.packing().words() {
        1 => Box::new(Session::<[u64; 1]>::new(layout)),
        2 => Box::new(Session::<[u64; 2]>::new(layout)),
        ..=4 => Box::new(Session::<[u64; 4]>::new(layout)),
        _ => Box::new(Session::<Box<[u64]>>::new(layout)),
    }
}

struct Session<T: State> {
    layout: Layout,
    space: Slots<T>,
    ladder: Option<Ladder<T>>,
    backward: Layers<T>,
    /// One for each thread.
    seen: Vec<Seen<T>>,
}

impl<T: State> Session<T> {
    fn new(layout: &Layout) -> Self {
        Self {
            layout: layout.clone(),
            space: Slots::new(layout),
            ladder: None,
            backward: Layers::default(),
            seen: Vec::new(),
        }
    }
}

impl<T: State> AnySession for Session<T> {
    fn solve(&mut self, task: &Task<'_>, answer: &mut Answer) -> Result<(), Stop> {
        let Self { layout, space, ladder, backward, seen } = self;
        let (engine, start) = (task.options.engine, space.packing.pack(task.start.iter().copied()));
        // Every engine holds the successors of one position at once.
        let mut moves = Vec::new();
        space.continuations(&start, NO_STEP, 0, &mut moves);
        task.watch.allow(2 * (moves.len() * start.bytes()) as u64)?;
        let is_small = engine == Engine::Auto && arrangements(&layout.counts) <= SMALL;
        // Only layers are sure to end where there is no solution. Where there is one, a large tree is IDA*'s.
        let sharers = match engine {
            Engine::Bfs => Some(0),
            Engine::Ida => None,
            Engine::Auto if task.solvable && !is_small && layout.is_tree_like() => None,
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
            layers_node_seconds: layout.branching() * (2e-8 + 2e-9 * layout.packing().words() as f64),
            is_small,
            clocks: Default::default(),
        };
        ladder.take_if(|ladder| has_tables && ladder.exact_only != is_small);
        contest.run(has_tables.then(|| ladder.get_or_insert_with(|| Ladder::new(layout, is_small))), seen)
    }

    fn stock(&self, options: &Options, watch: &Watch<'_>) -> Result<Stock, Stop> {
        Ladder::<T>::new(&self.layout, false).stock(options.cache.as_deref(), watch)
    }
}
