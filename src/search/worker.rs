//! One thread's depth-first search for a solution of a given length.
//!
//! It expands the top few positions of its stack together, so that their table lookups overlap.
//! The stack stays in the order of solutions, with no position deeper than one above it. Hence
//! the positions of each depth are generated in that order, and the first goal met is the first solution.

use super::parent_links::{Mark, ParentLinks, ROOT};
use super::{Heuristic, TranspositionTable, UNREACHABLE};
use crate::control::Limits;
use crate::platform::accelerated;
use crate::space::{NO_STEP, Space, State, Step};

#[derive(Clone)]
pub struct Node<T, M> {
    pub state: T,
    pub incremental: M,
    pub depth: u32,
    /// The shortest solution that the bound allows through it. Only a hopeful child's is set.
    least: u32,
    /// The move that led here, and the path before it.
    pub step: Step,
    pub path: Mark,
}

impl<T, M> Node<T, M> {
    pub fn root(state: T, incremental: M, depth: u32) -> Self {
        Self { state, incremental, depth, least: 0, step: NO_STEP, path: ROOT }
    }
}

pub struct Worker<'a, S: Space, B: Heuristic<S::State>> {
    space: &'a S,
    bound: &'a B,
    /// Takes the place of `bound`, and so many bytes.
    own_bound: Option<(B, u64)>,
    pub seen: &'a mut TranspositionTable<S::State>,
    /// The last comes first.
    pub stack: Vec<Node<S::State, B::Incremental>>,
    /// As many count as there are `steps`.
    children: Vec<Node<S::State, B::Incremental>>,
    /// The children's moves, each after its parent's place.
    steps: Vec<(u32, Step)>,
    /// The places of the children that are not yet ruled out.
    hopeful: Vec<usize>,
    trail: ParentLinks,
    /// The least length that a position cut off in this round might still make.
    pub next_length: u32,
    pub expanded: u64,
}

impl<'a, S: Space, B: Heuristic<S::State>> Worker<'a, S, B> {
    pub fn new(space: &'a S, bound: &'a B, seen: &'a mut TranspositionTable<S::State>) -> Self {
        seen.new_start();
        let (stack, children, steps, hopeful, trail) = Default::default();
        let (own_bound, next_length) = (None, UNREACHABLE);
        Self { space, bound, own_bound, seen, stack, children, steps, hopeful, trail, next_length, expanded: 0 }
    }

    /// Makes it ready to run beside the first dive, with a bound of its own if that takes at most `room`.
    pub fn detach(&mut self, room: u64) {
        if self.own_bound.is_none() {
            self.own_bound = self.bound.for_another_thread().filter(|&(_, bytes)| bytes <= room);
        }
    }

    pub fn new_round(&mut self) {
        self.seen.new_round();
        self.next_length = UNREACHABLE;
    }

    pub fn enter(&mut self, root: Node<S::State, B::Incremental>) {
        self.trail.clear();
        self.stack.clear();
        self.stack.push(Node { path: ROOT, ..root });
    }

    /// The moves to `node`, beginning with the one that led to the root if there was one.
    pub fn steps_to(&self, node: &Node<S::State, B::Incremental>) -> Vec<Step> {
        let mut steps = self.trail.steps(node.path);
        steps.push(node.step);
        steps.retain(|&step| step != NO_STEP);
        steps
    }

    pub fn stack_bytes(&self) -> u64 {
        let each =
            size_of::<Node<S::State, B::Incremental>>() + self.stack.first().map_or(0, |node| node.state.bytes());
        ((self.stack.len() + self.children.len()) * each) as u64
    }

    pub fn bytes(&self) -> u64 {
        self.seen.bytes() + self.stack_bytes() + self.own_bound.as_ref().map_or(0, |(_, bytes)| *bytes)
    }

    /// Frees the room that a wide expansion has taken.
    pub fn shed(&mut self) {
        (self.children, self.steps, self.hopeful) = Default::default();
    }

    /// Expands about `nodes` positions, `width` at a time, and returns the solution if it meets one.
    pub fn run(&mut self, length: u32, width: usize, nodes: u64, table_limits: &Limits<'_>) -> Option<Vec<Step>> {
        let (end, own_bound) = (self.expanded + nodes, self.own_bound.take());
        let bound = own_bound.as_ref().map_or(self.bound, |(bound, _)| bound);
        let solution = accelerated(
            #[inline(always)]
            |_| {
                while let Some(top) = self.stack.last().filter(|_| self.expanded < end) {
                    self.seen.make_room(&top.state, table_limits);
                    if self.trail.is_cluttered() {
                        self.trail.tidy(&mut self.stack.iter_mut().map(|node| &mut node.path));
                    }
                    let rest = self.stack.len().saturating_sub(width);
                    self.expand(bound, rest, length);
                    let hopeful = self.cut_off(bound, length);
                    if let Some(goal) = self.descend(rest, hopeful, length) {
                        return Some(self.steps_to(&self.children[goal]));
                    }
                }
                None
            },
        );
        self.own_bound = own_bound;
        solution
    }

    /// Makes the children of the stack's positions from `rest` on.
    #[inline(always)]
    fn expand(&mut self, bound: &B, rest: usize, length: u32) {
        let Self { space, stack, children, trail, steps, hopeful, .. } = self;
        let (space, parents) = (*space, &mut stack[rest..]);
        steps.clear();
        for (place, parent) in parents.iter_mut().enumerate().rev() {
            parent.path = trail.extend(parent.path, parent.step);
            // Both this and `seen` keep the first of the shortest ways to a position, so they can be used together.
            space.canonical_successors(&parent.state, parent.step, place as u32, steps);
        }
        if children.len() < steps.len() {
            children.resize(steps.len(), parents[0].clone());
            hopeful.resize(steps.len(), 0);
        }
        let children = &mut children[..steps.len()];
        for (child, &(place, step)) in children.iter_mut().zip(&*steps) {
            let parent = &parents[place as usize];
            child.incremental = parent.incremental;
            child.state = space.apply(&parent.state, step);
            (child.depth, child.step, child.path) = (parent.depth + 1, step, parent.path);
        }
        for child in children.iter_mut() {
            if !bound.is_idle(length - child.depth) {
                bound.request(0, &mut child.incremental, child.step, &child.state);
            }
        }
        for child in children.iter_mut() {
            bound.prefetch(0, &mut child.incremental);
        }
        self.expanded += parents.len() as u64;
    }

    /// Says how many children are hopeful: their bound does not show that they cannot make `length`.
    #[inline(always)]
    fn cut_off(&mut self, bound: &B, length: u32) -> usize {
        let (children, hopeful) = (&mut self.children[..self.steps.len()], &mut self.hopeful[..]);
        // Less `length + 1`, the lengths that are within reach wrap round to the greatest numbers.
        let (mut excess, mut kept) = (self.next_length.wrapping_sub(length + 1), 0);
        // Without branches, which would go either way at random.
        let mut is_hopeful = |least: u32| {
            excess = excess.min(least.wrapping_sub(length + 1));
            usize::from(least <= length)
        };
        for (place, child) in children.iter_mut().enumerate() {
            hopeful[kept] = place;
            child.least = child.depth
                + if bound.is_idle(length - child.depth) { 0 } else { bound.read(0, &mut child.incremental) };
            kept += is_hopeful(child.least);
        }
        for stage in 1..bound.stages() {
            let hopeful = &mut hopeful[..std::mem::take(&mut kept)];
            for &place in hopeful.iter() {
                let child = &mut children[place];
                bound.request(stage, &mut child.incremental, child.step, &child.state);
            }
            for &place in hopeful.iter() {
                bound.prefetch(stage, &mut children[place].incremental);
            }
            for index in 0..hopeful.len() {
                hopeful[kept] = hopeful[index];
                let child = &mut children[hopeful[index]];
                child.least = child.least.max(child.depth + bound.read(stage, &mut child.incremental));
                kept += is_hopeful(child.least);
            }
        }
        for &place in &hopeful[..kept] {
            self.seen.request(&children[place].state);
        }
        self.next_length = excess + length + 1;
        kept
    }

    /// Stacks the hopeful children that are new in place of their parents, or returns the first that is a goal.
    #[inline(always)]
    fn descend(&mut self, rest: usize, hopeful: usize, length: u32) -> Option<usize> {
        let (children, hopeful, mut kept) = (&self.children[..], &mut self.hopeful[..hopeful], 0);
        for index in 0..hopeful.len() {
            let place = hopeful[index];
            let child = &children[place];
            if child.depth < length {
                hopeful[kept] = place;
                kept += usize::from(self.seen.is_new(&child.state, child.depth, child.least));
            } else if self.space.is_goal(&child.state) {
                return Some(place);
            } else {
                self.next_length = length + 1;
            }
        }
        if self.stack.len() < rest + kept {
            self.stack.resize(rest + kept, children[0].clone());
        }
        self.stack.truncate(rest + kept);
        // Field by field: a whole node would go by way of the call stack, and stall.
        for (node, &place) in self.stack[rest..].iter_mut().rev().zip(&*hopeful) {
            let child = &children[place];
            node.incremental = child.incremental;
            node.state.clone_from(&child.state);
            (node.depth, node.step, node.path) = (child.depth, child.step, child.path);
        }
        None
    }
}
