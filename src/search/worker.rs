//! One thread's depth-first search for a solution within a threshold.
//!
//! It expands the top few nodes of its stack together, so that their table lookups overlap. It still finds the
//! lexicographically first solution: the stack stays in the order of paths, and no node is deeper than one above it.
//! So the nodes of each depth are generated in the order of their paths, and so are the goals at the threshold.
//!
//! Move pruning and a transposition table can together lose every shortest path (Holte, 2013).
//! Here they cannot: both keep the lexicographically first shortest path to a position, and each prefix of that path
//! is such a path too.
//!
//! A symmetry of the start maps each solution to another of the same length. So a path that it maps to an earlier path
//! begins no first solution, and is dropped.

use super::evaluator::{Evaluator, Expansion, Parents, Snapshot, Unpruned};
use super::heuristic::UNREACHABLE;
use super::parent_links::{ParentLinks, Path, ROOT};
use super::transposition::TranspositionTable;
use crate::control::Limits;
use crate::space::{NO_STEP, Space, State, Step};

/// Paths of up to so many moves are compared with their symmetric images. Few longer ones have an image left.
const MOST_SYMMETRIC_DEPTH: u32 = 4;

/// The root of a search, or of one thread's part of it.
#[derive(Clone)]
pub struct Node<T> {
    pub state: T,
    pub incremental: Snapshot,
    pub depth: u32,
    /// The moves that led here from the root of the search. Move pruning goes by the last.
    pub steps: Vec<Step>,
}

/// The nodes that wait to be expanded, with the next one last. The evaluator has their incremental states.
struct Stack<T> {
    states: Vec<T>,
    depths: Vec<u32>,
    /// The move that led to each node, and the path before that move.
    steps: Vec<Step>,
    paths: Vec<Path>,
}

impl<T> Stack<T> {
    fn truncate(&mut self, height: usize) {
        self.states.truncate(height);
        self.depths.truncate(height);
        self.steps.truncate(height);
        self.paths.truncate(height);
    }
}

pub struct Worker<'a, T> {
    space: &'a dyn Space<State = T>,
    pub evaluator: Box<dyn Evaluator<T>>,
    pub transpositions: &'a mut TranspositionTable<T>,
    stack: Stack<T>,
    links: ParentLinks,
    /// The moves that lead to the root of its subtree, but for the last.
    prefix: Vec<Step>,
    /// For each symmetry of the search's root, the image of each step.
    pub symmetries: Vec<Vec<Step>>,
    /// The batch that is being expanded: its parents' paths, and its children.
    parent_paths: Vec<Path>,
    pub expansion: Expansion<T>,
    /// The least f of the nodes that this iteration has pruned.
    pub next_threshold: u32,
    /// The number of the subtree that is on its stack, once the iteration is shared among threads.
    pub subtree: usize,
    pub expanded: u64,
}

impl<'a, T: State> Worker<'a, T> {
    pub fn new(
        space: &'a dyn Space<State = T>,
        evaluator: Box<dyn Evaluator<T>>,
        transpositions: &'a mut TranspositionTable<T>,
    ) -> Self {
        transpositions.new_start();
        Self {
            space,
            evaluator,
            transpositions,
            stack: Stack { states: Vec::new(), depths: Vec::new(), steps: Vec::new(), paths: Vec::new() },
            links: ParentLinks::default(),
            prefix: Vec::new(),
            symmetries: Vec::new(),
            parent_paths: Vec::new(),
            expansion: Expansion::default(),
            next_threshold: UNREACHABLE,
            subtree: 0,
            expanded: 0,
        }
    }

    pub fn new_iteration(&mut self) {
        self.transpositions.new_iteration();
        self.stack.truncate(0);
        self.next_threshold = UNREACHABLE;
    }

    /// Makes `root` the only node on the stack.
    pub fn enter(&mut self, root: Node<T>) {
        self.links.clear();
        self.stack.truncate(0);
        self.stack.states.push(root.state);
        self.stack.depths.push(root.depth);
        self.prefix = root.steps;
        self.stack.steps.push(self.prefix.pop().unwrap_or(NO_STEP));
        self.stack.paths.push(ROOT);
        self.evaluator.enter(&root.incremental);
    }

    /// How many nodes wait on the stack.
    pub fn height(&self) -> usize {
        self.stack.states.len()
    }

    /// Empties the stack into the roots of subtrees, in order.
    pub fn split(&mut self) -> Vec<Node<T>> {
        let Stack { states, depths, steps, paths } = &self.stack;
        let subtree = |place: usize| {
            let (state, incremental) = (states[place].clone(), self.evaluator.snapshot(place));
            Node { state, incremental, depth: depths[place], steps: self.moves(paths[place], steps[place]) }
        };
        let subtrees = (0..self.height()).rev().map(subtree).collect();
        self.stack.truncate(0);
        self.expansion = Expansion { lookups: self.expansion.lookups, ..Expansion::default() };
        self.evaluator.shed();
        subtrees
    }

    /// The moves from the root of the search along `path`, and then `last`.
    fn moves(&self, path: Path, last: Step) -> Vec<Step> {
        let mut steps = [&self.prefix[..], &self.links.steps(path), &[last]].concat();
        steps.retain(|&step| step != NO_STEP);
        steps
    }

    /// The moves to a child of the batch.
    fn moves_to(&self, child: usize) -> Vec<Step> {
        let (parent, step) = self.expansion.children.moves()[child];
        self.moves(self.parent_paths[parent as usize], step)
    }

    /// The memory of the stack and the batch.
    pub fn stack_bytes(&self) -> u64 {
        let each = self.stack.states.first().map_or(0, State::bytes) + size_of::<Node<()>>();
        ((self.height() + self.expansion.children.moves().len()) * each) as u64
    }

    pub fn bytes(&self) -> u64 {
        self.transpositions.bytes() + self.stack_bytes() + self.evaluator.bytes()
    }

    /// Expands about `nodes` nodes, `batch` at a time, and returns the solution if it meets one.
    pub fn run(&mut self, threshold: u32, batch: usize, nodes: u64, table_limits: &Limits<'_>) -> Option<Vec<Step>> {
        let end = self.expanded + nodes;
        while let Some(top) = self.stack.states.last().filter(|_| self.expanded < end) {
            self.transpositions.make_room(top, table_limits);
            if self.links.has_much_garbage() {
                self.links.collect_garbage(&mut self.stack.paths);
            }
            let below = self.height().saturating_sub(batch);
            let uses_table = self.expand(below, threshold);
            if !self.symmetries.is_empty() {
                self.drop_symmetric_paths();
            }
            if let Some(goal) = self.drop_transpositions(threshold, uses_table) {
                return Some(self.moves_to(goal));
            }
            self.descend(below);
        }
        None
    }

    /// Generates the children of the nodes above the lowest `below`, and prunes them by the heuristic. It returns
    /// whether the transposition table is to be asked about them.
    fn expand(&mut self, below: usize, threshold: u32) -> bool {
        let Self { space, evaluator, stack, links, parent_paths, expansion, .. } = self;
        let steps = &stack.steps[below..];
        let parents = Parents { states: &stack.states[below..], steps, depths: &stack.depths[below..] };
        evaluator.expand(*space, parents, threshold, expansion);
        let uses_table = self.transpositions.wants(expansion.unpruned.len());
        for kept in expansion.unpruned.iter().take_while(|_| uses_table) {
            self.transpositions.request(&expansion.children.states()[kept.child as usize]);
        }
        parent_paths.clear();
        parent_paths.extend(links.extend_each(&stack.paths[below..], steps));
        self.next_threshold = self.next_threshold.min(expansion.least_pruned);
        self.expanded += steps.len() as u64;
        uses_table
    }

    #[cold]
    fn drop_symmetric_paths(&mut self) {
        let mut unpruned = std::mem::take(&mut self.expansion.unpruned);
        unpruned.retain(|kept| {
            kept.depth > MOST_SYMMETRIC_DEPTH || {
                let steps = self.moves_to(kept.child as usize);
                let is_earlier = |images: &Vec<Step>| steps.iter().map(|&step| &images[step as usize]).lt(&steps);
                !self.symmetries.iter().any(is_earlier)
            }
        });
        self.expansion.unpruned = unpruned;
    }

    /// Keeps the unpruned children that are worth expanding, or returns the place of the first that is a goal.
    ///
    /// Only a child at the threshold can be a goal, since the earlier iterations have ruled out shorter solutions.
    fn drop_transpositions(&mut self, threshold: u32, uses_table: bool) -> Option<usize> {
        let (states, unpruned, mut kept) = (self.expansion.children.states(), &mut self.expansion.unpruned[..], 0);
        for index in 0..unpruned.len() {
            let node @ Unpruned { child, depth, f } = unpruned[index];
            let state = &states[child as usize];
            if depth < threshold {
                unpruned[kept] = node;
                kept += usize::from(!uses_table || self.transpositions.is_new(state, depth, f));
            } else if self.space.is_goal(state) {
                return Some(child as usize);
            } else {
                self.next_threshold = threshold + 1;
            }
        }
        self.expansion.unpruned.truncate(kept);
        None
    }

    /// Puts the children that are left in the place of their parents.
    fn descend(&mut self, below: usize) {
        let Self { evaluator, stack, parent_paths, expansion: Expansion { children, unpruned, .. }, .. } = self;
        let (moves, states) = (children.moves(), children.states());
        let last_first = || unpruned.iter().rev().map(|kept| kept.child as usize);
        stack.truncate(below);
        stack.states.extend(last_first().map(|child| states[child].clone()));
        stack.depths.extend(unpruned.iter().rev().map(|kept| kept.depth));
        stack.steps.extend(last_first().map(|child| moves[child].1));
        stack.paths.extend(last_first().map(|child| parent_paths[moves[child].0 as usize]));
        evaluator.descend(below, unpruned);
    }
}
