//! Iterative-deepening A* (Korf, 1985).
//!
//! Each [`Iteration`] is a depth-first search that prunes every node whose f = depth + h is above a threshold. The
//! heuristic h is admissible, so no solution within the threshold is pruned. If the iteration finds none, no solution
//! is shorter than the least f that it pruned, and that f is the next threshold. So the first solution found is shortest.

use std::sync::Arc;

use hashbrown::HashMap;

use super::engine::{Outcome, Search, Slice};
use super::evaluator::{AnyHeuristic, Snapshot};
use super::heuristic::UNREACHABLE;
use super::iteration::{Ending, Iteration};
use super::transposition::TranspositionTable;
use super::worker::{Node, Worker};
use crate::control::{Limits, Stop};
use crate::space::{Space, State, Step};
use crate::wording::thousands;

/// The symmetries of the start are looked for after so many expansions, which take longer than that does.
const EXPANSIONS_BEFORE_SYMMETRIES: u64 = if cfg!(test) { 1 } else { 1 << 18 };
/// An iteration may be thousands of times the one before, if that ended at the start. A forecast takes the growth to be
/// at most so many times that of a search without a heuristic.
const MOST_GROWTH: f64 = 4.0;

pub struct Ida<'a, T> {
    space: &'a dyn Space<State = T>,
    heuristic: Arc<dyn AnyHeuristic<T>>,
    root: Node<T>,
    /// One for each thread.
    workers: Vec<Worker<'a, T>>,
    threshold: u32,
    /// See [`Space::length_parity`]. Thresholds of the other parity are skipped.
    parity: Option<u32>,
    /// See [`Space::symmetries_of`]. It is `None` until they have been looked for.
    symmetries: Option<Vec<Vec<Step>>>,
    /// Whether the heuristic gives the start's very distance, so that nothing need be searched.
    is_exact: bool,
    /// The iteration that has paused, if one has.
    paused: Option<Iteration<T>>,
    /// Each threshold that was tried with this heuristic, and the expansions that it has taken.
    history: Vec<(u32, u64)>,
    /// What listing and counting the solutions has expanded since.
    listing_expanded: u64,
    first: Option<Vec<Step>>,
    /// Positions that are known to be on a shortest solution, with their depth on it.
    on_solution: HashMap<T, (u32, Snapshot)>,
    /// Positions that are known to be on no shortest solution at this depth or beyond.
    dead_ends: HashMap<T, u32>,
}

impl<'a, T: State> Ida<'a, T> {
    /// A search from `start`, with a thread for each of the `tables`.
    pub fn new(
        space: &'a dyn Space<State = T>,
        heuristic: Arc<dyn AnyHeuristic<T>>,
        start: &T,
        tables: &'a mut [TranspositionTable<T>],
    ) -> Self {
        let ((incremental, value), parity) = (heuristic.evaluate(start), space.length_parity(start));
        Self {
            space,
            root: Node { state: start.clone(), incremental, depth: 0, steps: Vec::new() },
            workers: tables.iter_mut().map(|table| Worker::new(space, heuristic.evaluator(), table)).collect(),
            threshold: with_parity(value, parity),
            parity,
            symmetries: None,
            is_exact: heuristic.is_exact_value(value),
            heuristic,
            paused: None,
            history: Vec::new(),
            listing_expanded: 0,
            first: None,
            on_solution: HashMap::new(),
            dead_ends: HashMap::new(),
        }
    }

    /// Goes on with another heuristic. The lengths that it has searched stay ruled out, and a paused iteration begins again.
    pub fn set_heuristic(&mut self, heuristic: Arc<dyn AnyHeuristic<T>>) {
        let (incremental, value) = heuristic.evaluate(&self.root.state);
        for worker in &mut self.workers {
            worker.evaluator = heuristic.evaluator();
            worker.transpositions.new_start();
            worker.expansion.lookups = 0;
        }
        self.root.incremental = incremental;
        // Until a node has been expanded, the search is the same as one that began with this heuristic.
        let is_untouched = self.expanded() == 0 && self.threshold < UNREACHABLE;
        self.threshold = with_parity(if is_untouched { value } else { self.threshold.max(value) }, self.parity);
        self.is_exact = heuristic.is_exact_value(value);
        self.heuristic = heuristic;
        self.paused = None;
        self.history.clear();
    }

    /// No less than the memory that it would hold just after [`set_heuristic`](Self::set_heuristic).
    pub fn bytes_after_restart(&self) -> u64 {
        let freed = self.workers.iter().map(|worker| worker.transpositions.bytes_freed_by_new_start());
        self.bytes() - freed.sum::<u64>()
    }

    /// About how many expansions the next iteration will take, if the last two tell and it has not begun. Otherwise 0.
    pub fn forecast(&self) -> u64 {
        match self.history[..] {
            [.., (_, before), (threshold, last)] if threshold < self.threshold => {
                let most = MOST_GROWTH * self.space.branching().powf(f64::from(self.threshold - threshold));
                (last as f64 * (last as f64 / before as f64).min(most)) as u64
            }
            _ => 0,
        }
    }

    /// Searches below `root` for the first solution within the threshold, or goes on with the search that has paused.
    fn search(&mut self, root: &Node<T>, slice: Slice, limits: &Limits<'_>) -> Result<Option<Ending>, Stop> {
        if root.depth == self.threshold {
            let is_goal = self.space.is_goal(&root.state);
            return Ok(Some(if is_goal { Ending::Solved(Vec::new()) } else { Ending::Failed(self.threshold + 1) }));
        }
        if self.paused.is_none() {
            self.hand_out_symmetries(root);
        }
        let Self { workers, paused, threshold, history, .. } = self;
        let previous = history.last().map_or(0, |&(_, expanded)| expanded);
        let iteration = paused.get_or_insert_with(|| Iteration::new(workers, root.clone(), *threshold, previous));
        let ending = iteration.resume(workers, slice, limits)?;
        paused.take_if(|_| ending.is_some());
        Ok(ending)
    }

    /// Gives the workers the symmetries of `root`, if it is the start.
    fn hand_out_symmetries(&mut self, root: &Node<T>) {
        if self.symmetries.is_none() && self.expanded() >= EXPANSIONS_BEFORE_SYMMETRIES {
            self.symmetries = Some(self.space.symmetries_of(&self.root.state));
        }
        for worker in &mut self.workers {
            worker.symmetries = self.symmetries.clone().filter(|_| root.depth == 0).unwrap_or_default();
        }
    }

    /// Notes the first solution below `node`: its positions are on a solution, and the moves before its own are not.
    fn note_solution(&mut self, node: Node<T>, steps: &[Step]) {
        let Node { mut state, mut incremental, mut depth, .. } = node;
        for &taken in steps {
            let mut next = None;
            self.space.successors(&state, &mut |step, child| match next {
                None if step == taken => next = Some(child),
                None => note_dead_end(&mut self.dead_ends, child, depth + 1),
                Some(_) => {}
            });
            let child = next.expect("a solution's moves are legal");
            let (child_incremental, _) = self.heuristic.evaluate_child(&incremental, taken, &child);
            self.on_solution.insert(state, (depth, incremental));
            (state, incremental, depth) = (child, child_incremental, depth + 1);
        }
        self.on_solution.insert(state, (depth, incremental));
    }
}

/// The least length from `length` on that has this `parity`.
fn with_parity(length: u32, parity: Option<u32>) -> u32 {
    length + parity.map_or(0, |parity| (length ^ parity) & 1)
}

fn note_dead_end<T: State>(dead_ends: &mut HashMap<T, u32>, state: T, depth: u32) {
    let least = dead_ends.entry(state).or_insert(depth);
    *least = depth.min(*least);
}

impl<T: State> Search<T> for Ida<'_, T> {
    fn advance(&mut self, slice: Slice, limits: &Limits<'_>) -> Result<Outcome, Stop> {
        if self.threshold >= UNREACHABLE {
            let reason = "A search of every position, looking only at some of the pieces, shows that those cannot get to their places.";
            return Ok(Outcome::Exhausted(reason.into()));
        }
        if self.is_exact {
            return Ok(Outcome::Found);
        }
        let before = self.expanded();
        let ending = self.search(&self.root.clone(), slice, limits);
        let expanded = self.expanded() - before;
        match self.history.last_mut() {
            Some((threshold, so_far)) if *threshold == self.threshold => *so_far += expanded,
            _ => self.history.extend((expanded > 0).then_some((self.threshold, expanded))),
        }
        Ok(match ending? {
            None => Outcome::Paused,
            Some(Ending::Solved(steps)) => {
                self.first = Some(steps);
                Outcome::Found
            }
            Some(Ending::Failed(UNREACHABLE..)) => {
                Outcome::Exhausted("Every way on from the start has been tried, and none leads to the goal.".into())
            }
            Some(Ending::Failed(next_threshold)) => {
                self.threshold = with_parity(next_threshold, self.parity);
                Outcome::Deeper
            }
        })
    }

    fn lower_bound(&self) -> u32 {
        self.threshold
    }

    fn expanded(&self) -> u64 {
        self.workers.iter().map(|worker| worker.expanded).sum()
    }

    fn bytes(&self) -> u64 {
        // An entry's depth and its place in the map, and the counters and the allocation of a snapshot.
        const ENTRY: usize = 8;
        const SNAPSHOT: usize = size_of::<Snapshot>() + 32;
        let entries = (self.on_solution.capacity() + self.dead_ends.capacity()) * (self.root.state.bytes() + ENTRY);
        let snapshots = self.on_solution.capacity() * (size_of_val(&*self.root.incremental) + SNAPSHOT);
        self.workers.iter().map(Worker::bytes).sum::<u64>() + (entries + snapshots) as u64
    }

    fn first(&self) -> Option<&[Step]> {
        self.first.as_deref()
    }

    /// Where nothing is known of `to`, this is one more search, from there and within the same threshold.
    fn leads(&mut self, from: &T, step: Step, to: &T, depth: u32, limits: &Limits<'_>) -> Result<bool, Stop> {
        if self.is_exact {
            return Ok(depth + self.heuristic.evaluate(to).1 == self.threshold);
        }
        if let Some(first) = self.first.take() {
            self.note_solution(self.root.clone(), &first);
        }
        if let Some(&(known_depth, _)) = self.on_solution.get(to) {
            return Ok(known_depth == depth);
        }
        if self.dead_ends.get(to).is_some_and(|&least| least <= depth) {
            return Ok(false);
        }
        let (incremental, value) = self.heuristic.evaluate_child(&self.on_solution[from].1, step, to);
        if depth + value > self.threshold {
            return Ok(false);
        }
        limits.allow(self.bytes())?;
        let node = Node { state: to.clone(), incremental, depth, steps: Vec::new() };
        // A limit may have broken off the search below another node.
        self.paused = None;
        let before = self.expanded();
        let ending = self.search(&node, Slice::ENDLESS, limits);
        self.listing_expanded += self.expanded() - before;
        if let Some(Ending::Solved(steps)) = ending? {
            self.note_solution(node, &steps);
            return Ok(true);
        }
        note_dead_end(&mut self.dead_ends, node.state, depth);
        Ok(false)
    }

    fn explain(&self) -> Vec<String> {
        if self.is_exact || (self.threshold >= UNREACHABLE && self.history.is_empty()) {
            return vec!["The table gives the answer without search.".into()];
        }
        let row = |length: &str, expanded: &str| format!("{length:>7}{expanded:>16}");
        let rows = self.history.iter().map(|&(threshold, expanded)| row(&threshold.to_string(), &thousands(expanded)));
        let more = self.listing_expanded;
        let listing =
            (more > 0).then(|| format!("Finding the other shortest solutions expanded {} more.", thousands(more)));
        let symmetries = self.symmetries.as_ref().map(Vec::len).filter(|&others| others > 0).map(|others| {
            format!("The start has {} symmetries, so symmetric beginnings were searched only once.", 1 + others)
        });
        let lookups: u64 = self.workers.iter().map(|worker| worker.expansion.lookups).sum();
        let lookups = (lookups > 0).then(|| format!("Lookups: {}.", thousands(lookups)));
        let heading = (!self.history.is_empty()).then(|| row("length", "expanded"));
        heading.into_iter().chain(rows).chain(listing).chain(symmetries).chain(lookups).collect()
    }
}
