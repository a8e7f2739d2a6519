//! Iterative-deepening A* (Korf, 1985): a depth-first search for each length in turn, cut off by a bound.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use hashbrown::HashMap;

use super::worker::{Node, Worker};
use super::{Heuristic, Search, TranspositionTable, Turn, UNREACHABLE};
use crate::control::{Limits, Stop};
use crate::platform::share;
use crate::space::{Space, State, Step};
use crate::wording::thousands;

/// Positions that are expanded together.
const WIDTH: usize = 20;
/// A round stays on one thread for so many expansions, which is about what starting another costs.
const ALONE: u64 = 2048;

/// A bound of any type, ready to search with.
pub trait Guide<S: Space> {
    /// A search from `start`, which is known to need `at_least` so many moves, on a thread for each of `seen`.
    fn aim<'a>(
        &'a self,
        space: &'a S,
        start: &S::State,
        at_least: u32,
        seen: &'a mut [TranspositionTable<S::State>],
    ) -> Box<dyn Search<S::State> + 'a>;
}

impl<S: Space, B: Heuristic<S::State>> Guide<S> for B {
    fn aim<'a>(
        &'a self,
        space: &'a S,
        start: &S::State,
        at_least: u32,
        seen: &'a mut [TranspositionTable<S::State>],
    ) -> Box<dyn Search<S::State> + 'a> {
        let (incremental, length) = self.begin(start);
        Box::new(Ida {
            space,
            bound: self,
            root: Node::root(start.clone(), incremental, 0),
            dives: seen.iter_mut().map(|seen| Worker::new(space, self, seen)).collect(),
            length: length.max(at_least),
            is_exact: self.is_exact(length),
            rounds: Vec::new(),
            first: None,
            useful: HashMap::new(),
            useless: HashMap::new(),
        })
    }
}

struct Ida<'a, S: Space, B: Heuristic<S::State>> {
    space: &'a S,
    bound: &'a B,
    root: Node<S::State, B::Incremental>,
    dives: Vec<Worker<'a, S, B>>,
    /// The next length to try.
    length: u32,
    is_exact: bool,
    /// Each length that was tried, and the expansions that it took.
    rounds: Vec<(u32, u64)>,
    first: Option<Vec<Step>>,
    /// Positions that are known to be on a shortest solution, with their depth on it.
    useful: HashMap<S::State, (u32, B::Incremental)>,
    /// Positions that are known to be on none at this depth or beyond.
    useless: HashMap<S::State, u32>,
}

enum Round {
    /// The first solution's moves from the round's root.
    Solved(Vec<Step>),
    /// None has this length, nor any below the one given.
    Failed(u32),
    Paused,
}

/// How a dive is run, so that it looks at the limits often enough.
#[derive(Clone, Copy)]
struct Pacing<'a> {
    length: u32,
    width: usize,
    stint: u64,
    /// What one thread's transposition table may take.
    table_memory: u64,
    limits: Limits<'a>,
}

impl Pacing<'_> {
    fn run<S: Space, B: Heuristic<S::State>>(&self, dive: &mut Worker<'_, S, B>) -> Result<Option<Vec<Step>>, Stop> {
        self.limits.check()?;
        self.limits.allow(dive.bytes())?;
        Ok(dive.run(self.length, self.width, self.stint, &self.limits.with_memory(self.table_memory)))
    }
}

impl<S: Space, B: Heuristic<S::State>> Ida<'_, S, B> {
    /// Searches below `root` for the first solution of the present length.
    fn round(&mut self, root: Node<S::State, B::Incremental>, budget: u64, limits: &Limits<'_>) -> Result<Round, Stop> {
        if root.depth == self.length {
            return Ok(if self.space.is_goal(&root.state) {
                Round::Solved(Vec::new())
            } else {
                Round::Failed(self.length + 1)
            });
        }
        let (threads, stint) = (self.dives.len(), ((1 << 13) / root.state.bytes()).max(1));
        let table_memory = limits.memory / 4 / threads as u64;
        let pacing =
            Pacing { length: self.length, width: WIDTH.min(stint), stint: stint as u64, table_memory, limits: *limits };

        self.dives.iter_mut().for_each(Worker::new_round);
        let parts =
            (self.rounds.last().map_or(0, |&(_, expanded)| expanded / 64) as usize).clamp(64 * threads, 2048 * threads);
        let first = &mut self.dives[0];
        let before = first.expanded;
        first.enter(root);
        while !first.stack.is_empty() {
            let spent = first.expanded - before;
            if spent >= budget {
                return Ok(Round::Paused);
            }
            let is_large = threads > 1 && spent >= ALONE;
            if is_large
                && (first.stack.len() >= parts.min(4 * stint * threads) || first.stack_bytes() > limits.memory / 256)
            {
                return self.divide(pacing, budget - spent);
            }
            // Expanding the whole stack at once splits it into parts for the threads.
            let pacing = if is_large { Pacing { width: usize::MAX, stint: 1, ..pacing } } else { pacing };
            if let Some(steps) = pacing.run(first)? {
                return Ok(Round::Solved(steps));
            }
        }
        Ok(Round::Failed(first.next_length))
    }

    /// Shares out the first dive's stack, in order. A solution ends the later parts, and waits for the earlier.
    fn divide(&mut self, pacing: Pacing<'_>, budget: u64) -> Result<Round, Stop> {
        let stack = std::mem::take(&mut self.dives[0].stack);
        let prefixes: Vec<Vec<Step>> = stack.iter().rev().map(|node| self.dives[0].steps_to(node)).collect();
        self.dives[0].shed();
        let share_of_memory = pacing.limits.memory / self.dives.len() as u64;
        self.dives[1..].iter_mut().for_each(|dive| dive.detach(share_of_memory / 4));
        let pacing = Pacing { limits: pacing.limits.beside(pacing.limits.memory - share_of_memory), ..pacing };
        let (winner, paused, spent) = (AtomicUsize::new(usize::MAX), AtomicUsize::new(usize::MAX), AtomicU64::new(0));
        let solutions = Mutex::new(Vec::new());
        let is_wanted = |part: usize| part < winner.load(Relaxed) && paused.load(Relaxed) == usize::MAX;
        let parts = stack.into_iter().rev().enumerate().take_while(|&(part, _)| is_wanted(part));
        share(&mut self.dives, parts, |dive, (part, root)| {
            dive.enter(root);
            while !dive.stack.is_empty() && part < winner.load(Relaxed) {
                if spent.load(Relaxed) >= budget {
                    paused.fetch_min(part, Relaxed);
                    break;
                }
                let before = dive.expanded;
                if let Some(steps) = pacing.run(dive)? {
                    winner.fetch_min(part, Relaxed);
                    solutions.lock().expect("no thread panics with this lock").push((part, steps));
                }
                spent.fetch_add(dive.expanded - before, Relaxed);
            }
            Ok(())
        })?;
        let (first, paused) =
            (solutions.into_inner().expect("no thread has panicked").into_iter().min(), paused.into_inner());
        Ok(match first {
            Some((part, steps)) if part < paused => Round::Solved([&prefixes[part], &steps[1..]].concat()),
            _ if paused < usize::MAX => Round::Paused,
            _ => Round::Failed(self.dives.iter().map(|dive| dive.next_length).min().unwrap_or(UNREACHABLE)),
        })
    }

    /// Notes the first solution below `node`: its positions are useful, and the moves before its own are not.
    fn note(&mut self, mut node: Node<S::State, B::Incremental>, steps: &[Step]) {
        for &taken in steps {
            let mut next = None;
            self.space.successors(&node.state, &mut |step, state| match next {
                None if step == taken => next = Some(state),
                None => note_useless(&mut self.useless, state, node.depth + 1),
                Some(_) => {}
            });
            let state = next.expect("a solution's moves are legal");
            let child = Node::root(state.clone(), self.bound.after(node.incremental, taken, &state).0, node.depth + 1);
            self.useful.insert(node.state, (node.depth, node.incremental));
            node = child;
        }
        self.useful.insert(node.state, (node.depth, node.incremental));
    }
}

fn note_useless<T: State>(useless: &mut HashMap<T, u32>, state: T, depth: u32) {
    let least = useless.entry(state).or_insert(depth);
    *least = depth.min(*least);
}

impl<S: Space, B: Heuristic<S::State>> Search<S::State> for Ida<'_, S, B> {
    fn advance(&mut self, budget: u64, limits: &Limits<'_>) -> Result<Turn, Stop> {
        if self.length >= UNREACHABLE {
            let reason = "A search of every position, looking only at some of the pieces, shows that those cannot get to their places.";
            return Ok(Turn::Exhausted(reason.into()));
        }
        if self.is_exact {
            return Ok(Turn::Found);
        }
        let before = self.expanded();
        let round = self.round(self.root.clone(), budget, limits);
        self.rounds.extend(Some((self.length, self.expanded() - before)).filter(|&(_, expanded)| expanded > 0));
        match round? {
            Round::Solved(steps) => {
                self.first = Some(steps);
                return Ok(Turn::Found);
            }
            Round::Failed(UNREACHABLE..) => {
                return Ok(Turn::Exhausted(
                    "Every way on from the start has been tried, and none leads to the goal.".into(),
                ));
            }
            Round::Failed(next_length) => self.length = next_length,
            Round::Paused => {}
        }
        Ok(Turn::Going)
    }

    fn lower_bound(&self) -> u32 {
        self.length
    }

    fn expanded(&self) -> u64 {
        self.dives.iter().map(|dive| dive.expanded).sum()
    }

    fn forecast(&self) -> u64 {
        match self.rounds[..] {
            [.., (earlier, before), (last, expanded)] if earlier < last && last < self.length => {
                expanded.saturating_mul(expanded) / before
            }
            _ => 0,
        }
    }

    fn bytes(&self) -> u64 {
        let notes = (self.useful.capacity() + self.useless.capacity()) * (self.root.state.bytes() + 8);
        self.dives.iter().map(Worker::bytes).sum::<u64>()
            + (notes + self.useful.capacity() * size_of::<B::Incremental>()) as u64
    }

    fn first(&self) -> Option<&[Step]> {
        self.first.as_deref()
    }

    fn leads(
        &mut self,
        from: &S::State,
        step: Step,
        to: &S::State,
        depth: u32,
        limits: &Limits<'_>,
    ) -> Result<bool, Stop> {
        if self.is_exact {
            return Ok(depth + self.bound.begin(to).1 == self.length);
        }
        if let Some(first) = self.first.take() {
            self.note(self.root.clone(), &first);
        }
        if let Some(&(useful_at, _)) = self.useful.get(to) {
            return Ok(useful_at == depth);
        }
        if self.useless.get(to).is_some_and(|&least| least <= depth) {
            return Ok(false);
        }
        let (incremental, bound) = self.bound.after(self.useful[from].1, step, to);
        if depth + bound > self.length {
            return Ok(false);
        }
        limits.allow(self.bytes())?;
        let node = Node::root(to.clone(), incremental, depth);
        if let Round::Solved(steps) = self.round(node.clone(), u64::MAX, limits)? {
            self.note(node, &steps);
            return Ok(true);
        }
        note_useless(&mut self.useless, node.state, depth);
        Ok(false)
    }

    fn explain(&self) -> Vec<String> {
        if self.is_exact || (self.length >= UNREACHABLE && self.rounds.is_empty()) {
            return vec!["The table gives the answer without search.".into()];
        }
        let row = |length: &str, expanded: &str| format!("{length:>7}{expanded:>16}");
        let lengths = self.rounds.chunk_by(|first, second| first.0 == second.0);
        let rows = lengths
            .map(|tries| row(&tries[0].0.to_string(), &thousands(tries.iter().map(|round| round.1).sum::<u64>())));
        (!self.rounds.is_empty()).then(|| row("length", "expanded")).into_iter().chain(rows).collect()
    }
}
