//! Prunes the children of a batch of nodes together, by the values of their lookups and by four rules.
//!
//! Let T(p) be a lookup of the position p, which is a lower bound on the moves from p into the subgroup H. Let a
//! solution have at most r ≥ 1 moves left at p. If T(p) > r there is none. If T(p) = r, the lookup is *tight*.
//!
//! 1. If T(p) is tight, the last move is not in H, or the moves before it would already have led into H. That also
//!    holds for all that lies below p. Where the views together leave no last move, p is pruned.
//! 2. If T(p⁻¹) is tight, the next move is not in H. This is rule 1 for the inverse, whose solutions are those of p,
//!    reversed and inverted.
//! 3. The inverse of the child p·m is m⁻¹·p⁻¹, so its lookup depends only on the coset of m. Siblings share it.
//! 4. If a child needs two moves more than it has left, a sibling that it reaches in one move needs one more too.
//!
//! Rules 1 and 2 are Rokicki's, from nxopt, and extend Reid's (1997) use of three axes. All four remove only sequences
//! that are no solutions, so the first shortest solution stays the first. They hold under move constraints too, which
//! only take solutions away.

use std::sync::Arc;

use super::lookups::{Key, Lookup, Lookups, MOST_MOVES, MOST_SLOTS, Position};
use crate::platform::accelerated;
use crate::search::{AnyHeuristic, Evaluator, Expansion, Parents, Snapshot, UNREACHABLE, Unpruned, incremental};
use crate::space::turns::{MovePruning, MoveSet, bytes};
use crate::space::{Space, State, Step};

/// A [`Lookups`] as a heuristic for any width of state. A snapshot holds a node's keys.
pub struct Cosets(pub Arc<Lookups>);

#[inline(always)]
fn position<T: State>(state: &T) -> Position {
    let (mut position, values) = ([0; MOST_SLOTS], bytes(state));
    let length = values.len().min(MOST_SLOTS);
    position[..length].copy_from_slice(&values[..length]);
    position
}

impl<T: State> AnyHeuristic<T> for Cosets {
    fn evaluate(&self, state: &T) -> (Snapshot, u32) {
        let keys: Vec<Key> = self.0.all.iter().map(|lookup| lookup.key(&position(state))).collect();
        let value = self.0.value(&keys);
        (Arc::new(keys), value)
    }

    fn evaluate_child(&self, _: &Snapshot, _: Step, state: &T) -> (Snapshot, u32) {
        self.evaluate(state)
    }

    fn is_exact_value(&self, _: u32) -> bool {
        false
    }

    fn evaluator(&self) -> Box<dyn Evaluator<T>> {
        Box::new(Pruner { lookups: self.0.clone(), stack: Nodes::default(), batch: Batch::default() })
    }
}

/// The moves that rules 1 and 2 have left to a node's solutions.
#[derive(Clone, Copy)]
struct Ends {
    next: MoveSet,
    last: MoveSet,
}

/// Each node has a key for each lookup.
#[derive(Default)]
struct Nodes {
    ends: Vec<Ends>,
    keys: Vec<Key>,
}

struct Parent {
    position: Position,
    /// The moves to the children that are not pruned yet.
    alive: MoveSet,
    /// The moves that its children have left.
    left: u32,
}

/// One lookup that is under way, for a child and for the siblings that share it.
#[derive(Clone, Copy, Default)]
struct Request {
    key: Key,
    entry: usize,
    parent: u32,
    step: u32,
}

#[derive(Default)]
struct Batch {
    parents: Vec<Parent>,
    /// For each parent and lookup, the moves to the children for which that lookup is tight.
    tight: Vec<MoveSet>,
    /// It only grows, and each lookup uses its first entries.
    requests: Vec<Request>,
    children: Nodes,
}

struct Pruner {
    lookups: Arc<Lookups>,
    stack: Nodes,
    batch: Batch,
}

impl Batch {
    /// Makes the lookup with this `number` for all children that are alive, and returns how many entries that read.
    ///
    /// A lookup waits for memory twice, for the class and for the entry, so each wait has a loop of its own.
    #[inline(always)]
    fn look_up(&mut self, lookups: &Lookups, number: usize, keys: &[Key]) -> usize {
        let (lookup, each, mut count) = (&lookups.all[number], lookups.all.len(), 0);
        for (place, parent) in self.parents.iter().enumerate() {
            // With more moves left than any value, a lookup is not even tight.
            let mut pending = if parent.left > lookups.distances.most() { 0 } else { parent.alive };
            while pending != 0 {
                let step = pending.trailing_zeros();
                let effect = &lookup.steps[step as usize % MOST_MOVES];
                let key = lookup.key_after(keys[place * each + number], &parent.position, effect);
                lookups.prefetch_class(&key);
                self.requests[count] = Request { key, entry: 0, parent: place as u32, step };
                (count, pending) = (count + 1, pending & !effect.alike);
            }
        }
        for request in &mut self.requests[..count] {
            request.entry = lookups.locate(&request.key);
        }
        for request in &self.requests[..count] {
            let (parent, effect) =
                (&mut self.parents[request.parent as usize], &lookup.steps[request.step as usize % MOST_MOVES]);
            let value = lookups.distances.read(request.entry, parent.left);
            // The outcome is as good as random, so nothing branches on it.
            let only_if = |condition: bool, moves: MoveSet| moves & MoveSet::from(condition).wrapping_neg();
            parent.alive &= !(only_if(value > parent.left, effect.alike) | only_if(value > parent.left + 1, effect.neighbours));
            self.tight[request.parent as usize * each + number] |= only_if(value == parent.left, effect.alike);
        }
        count
    }

    /// The ends that the first `made` lookups leave to a child.
    #[inline(always)]
    fn ends(&self, made: &[Lookup], each: usize, (place, step): (usize, u32), mut ends: Ends) -> Ends {
        if self.parents[place].left > 0 {
            for (lookup, tight) in made.iter().zip(&self.tight[place * each..]) {
                let barred = lookup.subgroup & (tight >> step & 1).wrapping_neg();
                *if lookup.is_dual { &mut ends.next } else { &mut ends.last } &= !barred;
            }
        }
        ends
    }
}

fn each_move(mut moves: MoveSet) -> impl Iterator<Item = Step> {
    std::iter::from_fn(move || {
        let step = (moves != 0).then_some(moves.trailing_zeros());
        moves &= moves.wrapping_sub(1);
        step
    })
}

impl Pruner {
    /// Prunes the children of the batch's parents, which are the top of the stack, and lists the others in `moves`. It
    /// returns the number of lookups. It does not depend on the type of state, and so is compiled once.
    #[inline(never)]
    fn prune(&mut self, move_pruning: Option<&MovePruning>, moves: &mut Vec<(u32, Step)>) -> u64 {
        let (Self { lookups, stack, batch }, mut count) = (self, 0);
        let (each, first) = (lookups.all.len(), stack.ends.len() - batch.parents.len());
        let (parent_ends, keys) = (&stack.ends[first..], &stack.keys[first * each..]);
        let most_requests = batch.parents.len() * lookups.moves.count_ones() as usize;
        batch.requests.resize(batch.requests.len().max(most_requests), Request::default());
        batch.tight.clear();
        batch.tight.resize(keys.len(), 0);
        batch.children.ends.clear();
        batch.children.keys.clear();
        let ends = |batch: &Batch, made: usize, place: usize, step: Step| {
            let next = move_pruning.map_or(lookups.moves, |move_pruning| move_pruning.set_after(step));
            let ends = batch.ends(&lookups.all[..made], each, (place, step), Ends { next, last: parent_ends[place].last });
            (batch.parents[place].left == 0 || ends.next != 0 && ends.last != 0).then_some(ends)
        };
        accelerated(
            #[inline(always)]
            |_| {
                for number in 0..each {
                    // With several views, rule 2 may prune a child before its regular lookups.
                    if number > 1 && lookups.all[number - 1].is_dual != lookups.all[number].is_dual {
                        for place in 0..batch.parents.len() {
                            for step in each_move(batch.parents[place].alive) {
                                batch.parents[place].alive &= !(MoveSet::from(ends(batch, number, place, step).is_none()) << step);
                            }
                        }
                    }
                    count += batch.look_up(lookups, number, keys) as u64;
                }
                for place in (0..batch.parents.len()).rev() {
                    for step in each_move(batch.parents[place].alive) {
                        let Some(own) = ends(batch, each, place, step) else { continue };
                        moves.push((place as u32, step));
                        batch.children.ends.push(own);
                        for (lookup, &key) in lookups.all.iter().zip(&keys[place * each..]) {
                            let effect = &lookup.steps[step as usize % MOST_MOVES];
                            batch.children.keys.push(lookup.key_after(key, &batch.parents[place].position, effect));
                        }
                    }
                }
            },
        );
        count
    }
}

impl<T: State> Evaluator<T> for Pruner {
    fn enter(&mut self, root: &Snapshot) {
        // What the rules had left holds only for one threshold, so a snapshot does not keep it.
        let ends = vec![Ends { next: MoveSet::MAX, last: self.lookups.moves }];
        self.stack = Nodes { ends, keys: incremental::<Vec<Key>>(root).clone() };
    }

    fn snapshot(&self, place: usize) -> Snapshot {
        let each = self.lookups.all.len();
        Arc::new(self.stack.keys[place * each..][..each].to_vec())
    }

    fn expand(&mut self, space: &dyn Space<State = T>, parents: Parents<'_, T>, threshold: u32, out: &mut Expansion<T>) {
        let (move_pruning, Parents { states, steps, depths }) = (space.move_pruning(), parents);
        let ends = &self.stack.ends[self.stack.ends.len() - states.len()..];
        self.batch.parents.clear();
        self.batch.parents.extend((0..states.len()).map(|place| Parent {
            position: position(&states[place]),
            alive: move_pruning.map_or(0, |move_pruning| move_pruning.set_after(steps[place]) & ends[place].next),
            left: threshold - depths[place] - 1,
        }));
        let mut has_children = true;
        if move_pruning.is_none() {
            space.expand(states, steps, &mut out.children);
            for &(place, step) in out.children.moves() {
                self.batch.parents[place as usize].alive |= 1 << step & ends[place as usize].next;
            }
            has_children = !out.children.moves().is_empty();
        }
        out.lookups += self.prune(move_pruning, out.children.choose());
        space.follow(states, &mut out.children);
        let unpruned = |(&(place, _), child): (&(u32, Step), u32)| Unpruned { child, depth: depths[place as usize] + 1, f: threshold };
        out.unpruned.clear();
        out.unpruned.extend(out.children.moves().iter().zip(0..).map(unpruned));
        out.least_pruned = if has_children { threshold + 1 } else { UNREACHABLE };
    }

    fn descend(&mut self, height: usize, children: &[Unpruned]) {
        let (each, Nodes { ends, keys }) = (self.lookups.all.len(), &self.batch.children);
        self.stack.ends.truncate(height);
        self.stack.keys.truncate(height * each);
        for child in children.iter().rev().map(|kept| kept.child as usize) {
            self.stack.ends.push(ends[child]);
            keys[child * each..][..each].iter().for_each(|&key| self.stack.keys.push(key));
        }
    }

    fn detach(&mut self, _: u64) {}

    fn shed(&mut self) {
        self.batch = Batch::default();
    }

    fn bytes(&self) -> u64 {
        (size_of_val(&*self.stack.keys) + size_of_val(&*self.batch.children.keys) + size_of_val(&*self.batch.requests)) as u64
    }
}
