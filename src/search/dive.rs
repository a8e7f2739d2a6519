//! One thread's depth-first search for a solution of a given length.
//!
//! It expands the top few positions of its stack together, so that their table lookups overlap.
//! The stack stays in the order of solutions, with no position deeper than one above it. Hence
//! the positions of each depth are generated in that order, and the first goal met is the first solution.

use super::trail::{Mark, ROOT, Trail};
use super::{Bound, Seen, UNREACHABLE};
use crate::machine::accelerated;
use crate::space::{NO_STEP, Space, State, Step};

#[derive(Clone)]
pub struct Node<T, M> {
    pub state: T,
    pub memo: M,
    pub depth: u32,
    /// The move that led here, and the path before it.
    pub step: Step,
    pub path: Mark,
}

impl<T, M> Node<T, M> {
    pub fn root(state: T, memo: M, depth: u32) -> Self {
        Self { state, memo, depth, step: NO_STEP, path: ROOT }
    }
}

pub struct Dive<'a, S: Space, B: Bound<S::State>> {
    space: &'a S,
    bound: &'a B,
    pub seen: &'a mut Seen<S::State>,
    /// The last comes first.
    pub stack: Vec<Node<S::State, B::Memo>>,
    children: Vec<Node<S::State, B::Memo>>,
    /// The places of the children that are not yet ruled out.
    hopeful: Vec<usize>,
    trail: Trail,
    /// The least length that a position cut off in this round might still make.
    pub next_length: u32,
    pub expanded: u64,
}

impl<'a, S: Space, B: Bound<S::State>> Dive<'a, S, B> {
    pub fn new(space: &'a S, bound: &'a B, seen: &'a mut Seen<S::State>) -> Self {
        seen.new_start();
        let (stack, children, hopeful, trail) = Default::default();
        Self { space, bound, seen, stack, children, hopeful, trail, next_length: UNREACHABLE, expanded: 0 }
    }

    pub fn new_round(&mut self) {
        self.seen.new_round();
        self.next_length = UNREACHABLE;
    }

    pub fn enter(&mut self, root: Node<S::State, B::Memo>) {
        self.trail.clear();
        self.stack.clear();
        self.stack.push(Node { path: ROOT, ..root });
    }

    /// The moves to `node`, beginning with the one that led to the root if there was one.
    pub fn steps_to(&self, node: &Node<S::State, B::Memo>) -> Vec<Step> {
        let mut steps = self.trail.steps(node.path);
        steps.push(node.step);
        steps.retain(|&step| step != NO_STEP);
        steps
    }

    pub fn bytes(&self) -> u64 {
        let each = size_of::<Node<S::State, B::Memo>>() + self.stack.first().map_or(0, |node| node.state.bytes());
        self.seen.bytes() + ((self.stack.len() + self.children.len()) * each) as u64
    }

    /// Expands about `nodes` positions, `width` at a time, and returns the solution if it meets one.
    pub fn run(&mut self, length: u32, width: usize, nodes: u64, table_memory: u64) -> Option<Vec<Step>> {
        let end = self.expanded + nodes;
        accelerated(
            #[inline(always)]
            |_| {
                while let Some(top) = self.stack.last().filter(|_| self.expanded < end) {
                    self.seen.make_room(&top.state, table_memory);
                    if self.trail.is_cluttered() {
                        self.trail.tidy(self.stack.iter_mut().map(|node| &mut node.path));
                    }
                    self.expand(width);
                    self.cut_off(length);
                    if let Some(goal) = self.descend(length) {
                        return Some(self.steps_to(&self.children[goal]));
                    }
                }
                None
            },
        )
    }

    #[inline(always)]
    fn expand(&mut self, width: usize) {
        let Self { space, bound, stack, children, trail, .. } = self;
        let rest = stack.len().saturating_sub(width);
        children.clear();
        for parent in stack[rest..].iter().rev() {
            // No shortest solution takes a move back.
            let (undo, path) = (space.undo(parent.step), trail.extend(parent.path, parent.step));
            space.successors(
                &parent.state,
                #[inline(always)]
                |step, state| {
                    if step != undo {
                        children.push(Node { state, memo: parent.memo, depth: parent.depth + 1, step, path });
                    }
                },
            );
        }
        for child in children.iter_mut() {
            bound.request(0, &mut child.memo, child.step, &child.state);
        }
        self.expanded += (stack.len() - rest) as u64;
        stack.truncate(rest);
    }

    /// Drops the children whose bound shows that they cannot make `length`.
    #[inline(always)]
    fn cut_off(&mut self, length: u32) {
        let Self { bound, children, hopeful, seen, .. } = self;
        hopeful.clear();
        hopeful.extend(0..children.len());
        let mut next_length = self.next_length;
        for stage in 0..bound.stages() {
            // Without branches, which would go either way at random.
            let mut kept = 0;
            for index in 0..hopeful.len() {
                let place = hopeful[index];
                let child = &mut children[place];
                let least = child.depth + bound.read(stage, &mut child.memo);
                hopeful[kept] = place;
                kept += usize::from(least <= length);
                next_length = next_length.min(std::hint::select_unpredictable(least <= length, UNREACHABLE, least));
            }
            hopeful.truncate(kept);
            for &place in hopeful.iter() {
                let child = &mut children[place];
                if stage + 1 < bound.stages() {
                    bound.request(stage + 1, &mut child.memo, child.step, &child.state);
                } else {
                    seen.request(&child.state);
                }
            }
        }
        self.next_length = next_length;
    }

    /// Stacks the hopeful children that are new, or returns the first that is a goal.
    #[inline(always)]
    fn descend(&mut self, length: u32) -> Option<usize> {
        let mut kept = 0;
        for index in 0..self.hopeful.len() {
            let place = self.hopeful[index];
            let child = &self.children[place];
            if child.depth < length {
                self.hopeful[kept] = place;
                kept += usize::from(self.seen.is_new(&child.state, child.depth));
            } else if self.space.is_goal(&child.state) {
                return Some(place);
            } else {
                self.next_length = length + 1;
            }
        }
        self.stack.extend(self.hopeful[..kept].iter().rev().map(|&place| self.children[place].clone()));
        None
    }
}
