//! What the exact searches from the starts of one setting share: the space, the tables and the goal's side of a
//! breadth-first search. Here the width of a state is chosen, and from here on the code is generic over it.

use std::cell::OnceCell;
use std::sync::Arc;

use itertools::Itertools;

use super::answer::{Answer, Stats, Status};
use super::anytime::Anytime;
use super::astar::AStar;
use super::heuristics::{HeuristicInfo, unsuitable};
use super::instance::{Instance, Setting};
use super::on_disk::{Folder, Once};
use super::options::{Engine, Options};
use super::planner::{Kind, Plan, Structure, expansions_before_astar, plan};
use super::scheduler::{self, Engines};
use super::selector::Selector;
use super::slack::{Lister, Surroundings, Wanted};
use super::storing::{Handover, Storing};
use super::tables::{self, BuiltTables};
use super::task::{Sink, Task};
use crate::control::{Limits, Stop};
use crate::error::Error;
use crate::group::Model;
use crate::heuristic::{self, Candidate, Candidates, Gaps, blind};
use crate::search::{Bidirectional, Ida, Layers, TranspositionTable, Visit};
use crate::space::turns::measure;
use crate::space::{self, AnySpace, Layout, Slots, Space, State, Turns};

/// While solutions are listed, the engines keep at most the memory divided by this.
const IDLE_DIVISOR: u64 = 4;

/// A session with any width of state.
pub trait AnySession: Send {
    /// Chooses the heuristic that `options` name, if they name one. It fails if that does not suit the puzzle.
    fn pin_heuristic(&mut self, options: &Options) -> Result<(), Error>;

    /// Fails if the last search has found that the pinned heuristic cannot be built.
    fn check_pinned(&mut self) -> Result<(), Error>;

    /// See [`scheduler::run`]. With a folder to work in, a search that fills the memory goes on there.
    fn solve(
        &mut self,
        task: Task<'_>,
        anytime: Option<&mut Anytime<'_>>,
        sink: &mut dyn Sink,
        answer: &mut Answer,
    ) -> Result<(), Stop>;

    /// See [`Lister::list`].
    fn list(&mut self, task: Task<'_>, wanted: &Wanted<'_>, stats: &mut Stats, take: Visit<'_>) -> Result<(), Stop>;

    /// The heuristics that suit the puzzle.
    fn heuristics(&self) -> Vec<HeuristicInfo>;

    /// Fills the cache for the heuristic that `options` name, or else for all.
    fn build_tables(&self, options: &Options, limits: &Limits<'_>) -> BuiltTables;

    fn space(&self) -> Arc<dyn AnySpace>;

    /// What it holds between starts.
    fn bytes(&self) -> u64;

    /// Frees the breadth-first layers and the transposition tables, and keeps the heuristic.
    fn shed(&mut self);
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
            (false, ..=2) => in_group::<[u64; 2]>(model),
            (false, ..=4) => in_group::<[u64; 4]>(model),
            (false, ..=8) => in_group::<[u64; 8]>(model),
            _ => in_group::<Box<[u64]>>(model),
        },
    }
}

fn on_board<T: State>(layout: &Layout) -> Box<dyn AnySession> {
    let (own, is_tree_like) = (layout.clone(), layout.is_tree_like());
    Session::open(
        Arc::new(Slots::<T>::new(layout)),
        Kind::Board,
        Box::new(move |_, _| is_tree_like),
        Box::new(move || heuristic::on_board(&own)),
    )
}

fn in_group<T: State>(model: &Arc<Model>) -> Box<dyn AnySession> {
    let (own, gaps, space) = (model.clone(), Gaps::new(model), Arc::new(Turns::<T>::new(model)));
    // Without move pruning or tables, IDA* gains nothing from a tree.
    let suits_ida = model.constraints.is_none() && heuristic::has_tables(model);
    Session::open(
        space.clone(),
        Kind::Group { moves: model.moves.len(), has_strong_gaps: gaps.as_ref().is_some_and(|gaps| gaps.is_strong) },
        Box::new(move |start, positions| suits_ida && space.is_tree_like(start, positions)),
        Box::new(move || heuristic::in_group(&own, gaps.clone())),
    )
}

/// Takes a start and the positions that it can reach. See [`Structure::is_tree_like`].
type TreeTest<T> = Box<dyn Fn(&T, f64) -> bool + Send>;

struct Session<T> {
    space: Arc<dyn Space<State = T>>,
    kind: Kind,
    /// The test, and its result for the first start that needed it.
    tree_test: TreeTest<T>,
    is_tree_like: OnceCell<bool>,
    candidates: Box<dyn Fn() -> Candidates<T> + Send>,
    selector: Option<Selector<T>>,
    backward: Layers<T>,
    /// How many starts it has searched.
    starts: u64,
    surroundings: Surroundings<T>,
    /// A table for each thread.
    transpositions: Vec<TranspositionTable<T>>,
}

impl<T: State> Session<T> {
    fn open(
        space: Arc<dyn Space<State = T>>,
        kind: Kind,
        tree_test: TreeTest<T>,
        candidates: Box<dyn Fn() -> Candidates<T> + Send>,
    ) -> Box<dyn AnySession> {
        Box::new(Self {
            space,
            kind,
            tree_test,
            is_tree_like: OnceCell::new(),
            candidates,
            selector: None,
            backward: Layers::default(),
            starts: 0,
            surroundings: Surroundings::Unknown,
            transpositions: Vec::new(),
        })
    }

    fn plan(&self, start: &T, Task { instance, options, .. }: Task<'_>) -> Plan {
        let &Instance { positions, solvable, .. } = instance;
        let is_tree_like = &|| *self.is_tree_like.get_or_init(|| (self.tree_test)(start, positions));
        plan(&Structure { positions, is_solvable: solvable, kind: self.kind, is_tree_like }, options)
    }

    fn solve_in_memory(
        &mut self,
        task: Task<'_>,
        anytime: Option<&mut Anytime<'_>>,
        sink: &mut dyn Sink,
        answer: &mut Answer,
    ) -> Result<(), Stop> {
        let (space, start) = (&*self.space, &self.space.pack(&task.instance.start));
        self.surroundings = Surroundings::Unknown;
        // Every engine holds the successors of one position at once, each with its move.
        task.limits.allow((2.0 * space.most_moves() * (start.bytes() + 16) as f64) as u64)?;

        let plan = self.plan(start, task);
        // What an earlier start has left to an engine that this plan does not have still takes memory.
        let uses_ida = !matches!(plan, Plan::Bfs | Plan::Bidirectional);
        let idle_bytes = match plan {
            Plan::Ida => self.backward.bytes(),
            _ if uses_ida => 0,
            _ => self.bytes() - self.backward.bytes(),
        };
        let task = Task { limits: task.limits.beside(idle_bytes), ..task };
        // A program that asks for one start after another is likely to ask for as many again.
        let sharers = if plan == Plan::Bfs { 0 } else { 1 + task.later_starts.max(self.starts) };
        self.starts += 1;
        let erased = self.space();
        let handover = match (&task.instance.setting, expansions_before_astar(space.goal_count(), task.options)) {
            (Setting::Board(layout), Some(after)) if AStar::may_suit(&*erased, layout) => {
                Some(Handover { space: &*erased, layout, start: &task.instance.start, after })
            }
            _ => None,
        };
        let bfs = (plan != Plan::Ida).then(|| {
            let name = if plan == Plan::Bfs { Engine::Bfs } else { Engine::Bidirectional };
            Storing::new(Bidirectional::new(space, start, &mut self.backward, sharers), name, handover)
        });
        let ida = uses_ida.then(|| {
            let selector = self.selector.get_or_insert_with(|| Selector::new((self.candidates)()));
            selector.new_start(task.later_starts, &task.limits);
            self.transpositions.resize_with(task.limits.threads, TranspositionTable::default);
            (Ida::new(space, selector.heuristic.clone(), start, &mut self.transpositions), selector)
        });
        scheduler::run(Engines { space, start, plan, bfs, ida }, task, anytime, sink, answer)
    }

    /// Every heuristic that a user may name. Having none suits every puzzle, even where a better one is as cheap.
    fn all_candidates(&self) -> impl Iterator<Item = Candidate<T>> + use<T> {
        let candidates = (self.candidates)();
        [blind::candidate(candidates.first.node_seconds)].into_iter().chain(candidates.all())
    }
}

impl<T: State> AnySession for Session<T> {
    fn pin_heuristic(&mut self, options: &Options) -> Result<(), Error> {
        let wanted = options.heuristic.as_ref().map(|name| name.trim().to_lowercase());
        self.selector.take_if(|selector| selector.pinned != wanted);
        let Some(wanted) = wanted.filter(|_| self.selector.is_none()) else { return Ok(()) };
        // Having no heuristic is the first candidate, and nothing more need be derived to find it.
        let looked_at = if wanted == blind::NAME { 1 } else { usize::MAX };
        let sizes = self.all_candidates().take(looked_at).filter(|candidate| candidate.name == wanted).collect_vec();
        if sizes.is_empty() {
            return Err(unsuitable(&wanted, &self.heuristics()));
        }
        // Until its tables are ready, the heuristic that needs none gives a lower bound, though it guides no search.
        self.selector = Some(Selector::pinned((self.candidates)().first, sizes));
        Ok(())
    }

    fn heuristics(&self) -> Vec<HeuristicInfo> {
        let all = self.all_candidates().map(|candidate| HeuristicInfo::of(&candidate));
        all.unique_by(|info| info.name.clone()).collect()
    }

    fn check_pinned(&mut self) -> Result<(), Error> {
        self.selector
            .as_mut()
            .and_then(|selector| selector.pinned_fault.take())
            .map_or(Ok(()), |why| Err(Error::new(why)))
    }

    fn solve(
        &mut self,
        task: Task<'_>,
        mut anytime: Option<&mut Anytime<'_>>,
        sink: &mut dyn Sink,
        answer: &mut Answer,
    ) -> Result<(), Stop> {
        let Some(work_dir) = &task.options.work_dir else { return self.solve_in_memory(task, anytime, sink, answer) };
        let (space, sink) = (self.space(), &mut Once::new(sink));
        let folder = Folder::new(work_dir, &*space, task, answer)?;
        // What IDA* has found, or has been chosen to find, lies far beyond the layers that a disk could hold.
        let is_planned_for_ida = self.plan(&self.space.pack(&task.instance.start), task) == Plan::Ida;
        let resumes = folder.has_checkpoint() && !is_planned_for_ida && task.options.engine != Engine::AStar;
        if task.options.engine != Engine::Bfs && !resumes {
            let ended = self.solve_in_memory(task, anytime.as_deref_mut(), sink, answer);
            let is_for_ida =
                is_planned_for_ida || (answer.status == Status::Optimal && answer.stats.engine == Some(Engine::Ida));
            if ended != Err(Stop::Memory) || is_for_ida {
                return ended;
            }
            sink.rewind();
        }
        self.shed();
        (self.selector, self.surroundings) = (None, Surroundings::Unknown);
        folder.search(&*self.space, task, anytime, sink, answer)
    }

    fn list(&mut self, task: Task<'_>, wanted: &Wanted<'_>, stats: &mut Stats, take: Visit<'_>) -> Result<(), Stop> {
        let start = &self.space.pack(&task.instance.start);
        let has_ball = self.plan(start, task) != Plan::Ida;
        // The walk needs neither the layers nor the transpositions, but the next start of a batch may.
        let idle =
            |own: &Self| own.backward.bytes() + own.transpositions.iter().map(TranspositionTable::bytes).sum::<u64>();
        if task.later_starts == 0 || idle(self) > task.limits.memory / IDLE_DIVISOR {
            self.shed();
        }
        let task = Task { limits: task.limits.beside(idle(self)), ..task };
        let selector = self.selector.get_or_insert_with(|| Selector::new((self.candidates)()));
        let surroundings = has_ball.then_some(&mut self.surroundings);
        Lister { space: &*self.space, start, selector, surroundings, task, stats }.list(wanted, take)
    }

    fn build_tables(&self, options: &Options, limits: &Limits<'_>) -> BuiltTables {
        let pinned = self.selector.as_ref().and_then(|selector| selector.pinned.as_ref());
        let mut candidates = Vec::new();
        for candidate in (self.candidates)().all().filter(|candidate| pinned.is_none_or(|name| *name == candidate.name))
        {
            candidate.insert_by_speed(&mut candidates);
        }
        tables::build_all(&candidates, options.cache.as_deref(), limits)
    }

    fn space(&self) -> Arc<dyn AnySpace> {
        space::erase(self.space.clone())
    }

    fn bytes(&self) -> u64 {
        self.selector.as_ref().map_or(0, Selector::bytes)
            + self.backward.bytes()
            + self.surroundings.bytes()
            + self.transpositions.iter().map(TranspositionTable::bytes).sum::<u64>()
    }

    fn shed(&mut self) {
        (self.backward, self.transpositions) = Default::default();
    }
}
