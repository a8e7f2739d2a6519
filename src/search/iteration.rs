//! One iteration of IDA*: a depth-first search within one threshold, which can pause and use several threads.
//!
//! The first worker begins alone. If the tree proves large, that worker expands breadth-first until its stack holds
//! many nodes, and their subtrees are handed out to the threads in order. A solution in one subtree cancels the later
//! subtrees and waits for the earlier ones, so the solution is the first in the order of moves on any number of threads.

use std::collections::VecDeque;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use super::engine::Slice;
use super::heuristic::UNREACHABLE;
use super::worker::{Node, Worker};
use crate::control::{Limits, Stop};
use crate::platform::share;
use crate::space::{State, Step};

/// A worker checks the limits whenever it has expanded states of so many bytes.
const BYTES_BETWEEN_CHECKS: usize = 1 << 13;
/// An iteration stays on one thread for so many expansions, which is about what starting another thread costs.
const EXPANSIONS_ALONE: u64 = 2048;
/// More subtrees keep the threads busy until the end, but each costs a little. There is one for so many expansions of
/// the previous iteration, within this range for each thread.
const EXPANSIONS_PER_SUBTREE: u64 = 64;
const SUBTREES_PER_THREAD: [usize; 2] = [64, 2048];
/// The memory is divided by these to give what the subtrees' roots may take, and all transposition tables together.
const ROOTS_SHARE: u64 = 256;
const TRANSPOSITIONS_SHARE: u64 = 4;

pub enum Ending {
    /// The moves of the first solution, from the iteration's root.
    Solved(Vec<Step>),
    /// There is no solution within the threshold, nor any shorter than this next threshold.
    Failed(u32),
}

pub struct Iteration<T> {
    threshold: u32,
    nodes_between_checks: usize,
    wanted_subtrees: usize,
    /// What the first worker had expanded when the iteration began.
    expanded_before: u64,
    subtrees: Option<Subtrees<T>>,
}

/// The subtrees that the threads share, numbered in the order of their paths.
struct Subtrees<T> {
    /// The roots that no worker has taken yet.
    waiting: Mutex<VecDeque<(usize, Node<T>)>>,
    solutions: Mutex<Vec<(usize, Vec<Step>)>>,
    /// The first subtree that is known to have a solution.
    first_solved: AtomicUsize,
}

const UNPOISONED: &str = "no thread panics while it holds this lock";

impl<T: State> Iteration<T> {
    /// `root` must be above the threshold's depth. The `previous` iteration has expanded so many nodes.
    pub fn new(workers: &mut [Worker<'_, T>], root: Node<T>, threshold: u32, previous: u64) -> Self {
        let nodes_between_checks = (BYTES_BETWEEN_CHECKS / root.state.bytes()).max(1);
        let [fewest, most] = SUBTREES_PER_THREAD.map(|each| (each * workers.len()) as u64);
        let wanted = (previous / EXPANSIONS_PER_SUBTREE).clamp(fewest, most) as usize;
        workers.iter_mut().for_each(Worker::new_iteration);
        workers[0].enter(root);
        Self {
            threshold,
            nodes_between_checks,
            // Splitting cannot be broken off, so large states get fewer subtrees.
            wanted_subtrees: wanted.min(4 * nodes_between_checks * workers.len()),
            expanded_before: workers[0].expanded,
            subtrees: None,
        }
    }

    /// Goes on from where it paused. It is none if it pauses again. After an error it can be resumed too.
    pub fn resume(
        &mut self,
        workers: &mut [Worker<'_, T>],
        slice: Slice,
        limits: &Limits<'_>,
    ) -> Result<Option<Ending>, Stop> {
        let (threads, before) = (workers.len(), workers[0].expanded);
        while self.subtrees.is_none() {
            let first = &mut workers[0];
            if first.height() == 0 {
                return Ok(Some(Ending::Failed(first.next_threshold)));
            }
            if slice.is_over(first.expanded - before) {
                return Ok(None);
            }
            let is_large = threads > 1 && first.expanded - self.expanded_before >= EXPANSIONS_ALONE;
            if is_large && (first.height() >= self.wanted_subtrees || first.stack_bytes() > limits.memory / ROOTS_SHARE)
            {
                self.split(workers, limits);
            } else if let Some(steps) = self.run(first, is_large, limits.memory / threads as u64, limits)? {
                return Ok(Some(Ending::Solved(steps)));
            }
        }
        let spent = workers[0].expanded - before;
        self.resume_in_threads(workers, slice, spent, limits)
    }

    /// Runs one worker until its next check of the limits. If it `widens`, it expands its whole stack once.
    fn run(
        &self,
        worker: &mut Worker<'_, T>,
        widens: bool,
        thread_memory: u64,
        limits: &Limits<'_>,
    ) -> Result<Option<Vec<Step>>, Stop> {
        limits.check()?;
        limits.allow(worker.bytes())?;
        let (batch, nodes) = if widens {
            (usize::MAX, 1)
        } else {
            (worker.evaluator.batch().min(self.nodes_between_checks), self.nodes_between_checks)
        };
        Ok(worker.run(self.threshold, batch, nodes as u64, &limits.with_memory(thread_memory / TRANSPOSITIONS_SHARE)))
    }

    fn split(&mut self, workers: &mut [Worker<'_, T>], limits: &Limits<'_>) {
        let roots = workers[0].split();
        let room = limits.memory / workers.len() as u64 / TRANSPOSITIONS_SHARE;
        workers[1..].iter_mut().for_each(|worker| worker.evaluator.detach(room));
        self.subtrees = Some(Subtrees {
            waiting: Mutex::new(roots.into_iter().enumerate().collect()),
            solutions: Mutex::default(),
            first_solved: AtomicUsize::new(usize::MAX),
        });
    }

    fn resume_in_threads(
        &self,
        workers: &mut [Worker<'_, T>],
        slice: Slice,
        spent: u64,
        limits: &Limits<'_>,
    ) -> Result<Option<Ending>, Stop> {
        let subtrees = self.subtrees.as_ref().expect("the tree has been split");
        let (spent, limits) = (AtomicU64::new(spent), limits.with_memory(limits.memory / workers.len() as u64));
        share(&mut vec![(); workers.len()], workers.iter_mut(), |(), worker| {
            while subtrees.keeps_busy(worker) && !slice.is_over(spent.load(Relaxed)) {
                let before = worker.expanded;
                if let Some(steps) = self.run(worker, false, limits.memory, &limits)? {
                    subtrees.first_solved.fetch_min(worker.subtree, Relaxed);
                    subtrees.solutions.lock().expect(UNPOISONED).push((worker.subtree, steps));
                }
                spent.fetch_add(worker.expanded - before, Relaxed);
            }
            Ok(())
        })?;
        if workers.iter_mut().any(|worker| subtrees.keeps_busy(worker)) {
            return Ok(None);
        }
        Ok(Some(match subtrees.solutions.lock().expect(UNPOISONED).iter().min() {
            Some((_, steps)) => Ending::Solved(steps.clone()),
            None => Ending::Failed(workers.iter().map(|worker| worker.next_threshold).min().unwrap_or(UNREACHABLE)),
        }))
    }
}

impl<T: State> Subtrees<T> {
    /// Whether `worker` has nodes that come before any solution. It takes the next subtree if it has finished its own.
    fn keeps_busy(&self, worker: &mut Worker<'_, T>) -> bool {
        if worker.height() == 0 {
            let Some((number, root)) = self.waiting.lock().expect(UNPOISONED).pop_front() else { return false };
            worker.subtree = number;
            worker.enter(root);
        }
        worker.subtree < self.first_solved.load(Relaxed)
    }
}
