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

use std::hint::select_unpredictable;
use std::sync::Arc;

use super::lookups::{Key, Lookup, Lookups, MOST_MOVES, MOST_SLOTS, Position, Row, locate};
use crate::platform::accelerated;
use crate::search::{AnyHeuristic, Evaluator, Expansion, Parents, Snapshot, UNREACHABLE, Unpruned, incremental};
use crate::space::turns::{MovePruning, MoveSet, bytes};
use crate::space::{Space, State, Step};

/// A [`Lookups`] as a heuristic for any width of state. A snapshot holds a node's keys.
pub struct Cosets<const N: usize>(pub Arc<Lookups<N>>);

/// At most so many parents are worked on at a time, so that their children's keys stay in the processor's cache.
const MOST_PARENTS: usize = 64;
/// An entry is prefetched so many reads before its own.
const READ_AHEAD: usize = 32;

#[inline(always)]
fn copy_position<T: State>(state: &T, position: &mut Position) {
    let length = bytes(state).len().min(MOST_SLOTS);
    position[..length].copy_from_slice(&bytes(state)[..length]);
}

impl<T: State, const N: usize> AnyHeuristic<T> for Cosets<N> {
    fn evaluate(&self, state: &T) -> (Snapshot, u32) {
        let mut position = [0; MOST_SLOTS];
        copy_position(state, &mut position);
        let keys: Vec<Key<N>> = self.0.all.iter().map(|lookup| lookup.key(&position)).collect();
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
        Box::new(Pruner {
            lookups: self.0.clone(),
            stack: Nodes::default(),
            children: Nodes::default(),
            batch: Batch::new(&self.0),
        })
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
struct Nodes<const N: usize> {
    ends: Vec<Ends>,
    keys: Vec<Key<N>>,
}

#[derive(Clone, Copy)]
struct Parent {
    position: Position,
    /// The moves to the children that are not pruned yet.
    alive: MoveSet,
    /// The moves that its children have left.
    left: u32,
}

/// One lookup that is under way, for a child and for the siblings that share it.
#[derive(Clone, Copy, Default)]
struct Request<const N: usize> {
    key: Key<N>,
    entry: usize,
    parent: u8,
    step: u8,
}

/// The work on a few parents.
struct Batch<const N: usize> {
    parents: [Parent; MOST_PARENTS],
    count: usize,
    /// For each lookup and parent, the moves to the children for which that lookup is tight.
    tight: Vec<[MoveSet; MOST_PARENTS]>,
    /// For each lookup, bundle and parent, the keys of the children. Only those of the living are up to date.
    rows: Vec<Vec<[Row; MOST_PARENTS]>>,
    requests: Box<[Request<N>; MOST_PARENTS * MOST_MOVES]>,
}

struct Pruner<const N: usize> {
    lookups: Arc<Lookups<N>>,
    stack: Nodes<N>,
    /// The unpruned children of the last expansion.
    children: Nodes<N>,
    batch: Batch<N>,
}

fn each_move(mut moves: MoveSet) -> impl Iterator<Item = Step> {
    std::iter::from_fn(move || {
        let step = (moves != 0).then_some(moves.trailing_zeros());
        moves &= moves.wrapping_sub(1);
        step
    })
}

impl<const N: usize> Batch<N> {
    fn new(lookups: &Lookups<N>) -> Self {
        Self {
            parents: [Parent { position: [0; MOST_SLOTS], alive: 0, left: 0 }; MOST_PARENTS],
            count: 0,
            tight: vec![[0; MOST_PARENTS]; lookups.all.len()],
            rows: lookups.all.iter().map(|lookup| vec![[Row::default(); MOST_PARENTS]; lookup.bundles.len()]).collect(),
            requests: Box::new([Request::default(); MOST_PARENTS * MOST_MOVES]),
        }
    }

    /// Makes the lookup with this `number` for all children that are alive, and returns how many entries that read. It
    /// waits for memory twice, for the class and for the entry, so each wait has a loop of its own.
    #[inline(always)]
    fn look_up(&mut self, lookups: &Lookups<N>, number: usize, keys: &[Key<N>]) -> usize {
        let (Lookup { children, bundles, most_left, .. }, reader) = (&lookups.all[number], lookups.distances.reader());
        let (parents, requests, rows) = (&mut self.parents, &mut *self.requests, &mut self.rows[number][..]);
        let (children, bundles, hashes, mut count) = (&**children, &bundles[..], &*lookups.hashes, 0);
        for (place, (parent, keys)) in parents[..self.count].iter().zip(keys.chunks(lookups.all.len())).enumerate() {
            let mut pending = parent.alive;
            while pending != 0 {
                let bundle = usize::from(children[pending.trailing_zeros() as usize].bundle);
                let (row, bundle) = (&mut rows[bundle][place], &bundles[bundle]);
                *row = bundle.keys(keys[number], &parent.position);
                let mut wanted = if parent.left > *most_left { 0 } else { pending & bundle.moves };
                while wanted != 0 {
                    let (step, request) = (wanted.trailing_zeros(), &mut requests[count % (MOST_PARENTS * MOST_MOVES)]);
                    let child = &children[step as usize];
                    (request.key, request.parent, request.step) = (row.key(child.lane), place as u8, step as u8);
                    reader.prefetch_class(request.key.major());
                    (count, wanted) = (count + 1, wanted & !child.alike);
                }
                pending &= !bundle.moves;
            }
        }
        for request in &mut requests[..count] {
            request.entry = locate(reader, hashes, lookups.words, request.key);
        }
        let tight = &mut self.tight[number];
        *tight = [0; MOST_PARENTS];
        requests[..count.min(READ_AHEAD)].iter().for_each(|request| reader.prefetch(request.entry));
        for (number, request) in requests[..count].iter().enumerate() {
            reader.prefetch(requests[(number + READ_AHEAD).min(count - 1)].entry);
            let (place, child) =
                (usize::from(request.parent) % MOST_PARENTS, &children[usize::from(request.step) % MOST_MOVES]);
            let (left, value) = (parents[place].left, reader.read(request.entry, parents[place].left));
            // The outcome is as good as random, so nothing branches on it.
            let only_if = |condition: bool, moves: MoveSet| select_unpredictable(condition, moves, 0);
            parents[place].alive &= !(only_if(value > left, child.alike) | only_if(value > left + 1, child.neighbours));
            tight[place] |= only_if(value == left, child.alike);
        }
        count
    }

    /// What the lookups that have been `made` leave of a child's `ends`, unless they prune it.
    #[inline(always)]
    fn ends(&self, made: &[Lookup<N>], place: usize, step: Step, Ends { mut next, mut last }: Ends) -> Option<Ends> {
        for (lookup, tight) in made.iter().zip(&self.tight) {
            let barred = lookup.subgroup & (tight[place] >> step & 1).wrapping_neg();
            (next, last) = if lookup.is_dual { (next & !barred, last) } else { (next, last & !barred) };
        }
        (self.parents[place].left == 0 || next != 0 && last != 0).then_some(Ends { next, last })
    }
}

impl<const N: usize> Pruner<N> {
    /// Prunes the children of the batch's parents, which begin at place `first` of the stack, and appends the others to
    /// `moves`, with their parents counted from `below`. It returns the number of lookups.
    ///
    /// It does not depend on the type of state, and so is compiled once.
    #[inline(never)]
    fn prune(
        &mut self,
        [below, first]: [usize; 2],
        move_pruning: Option<&MovePruning>,
        moves: &mut Vec<(u32, Step)>,
    ) -> u64 {
        let (Self { lookups, stack, children, batch }, mut count) = (self, 0);
        let (all, parent_ends, keys) =
            (&lookups.all[..], &stack.ends[first..], &stack.keys[first * lookups.all.len()..]);
        let usual_ends = |place: usize, step: Step| Ends {
            next: move_pruning.map_or(lookups.moves, |move_pruning| move_pruning.set_after(step)),
            last: parent_ends[place].last,
        };
        accelerated(
            #[inline(always)]
            |_| {
                for number in 0..all.len() {
                    // With several views, rule 2 may prune a child before its regular lookups.
                    if number > 1 && all[number - 1].is_dual != all[number].is_dual {
                        for place in 0..batch.count {
                            for step in each_move(batch.parents[place].alive) {
                                let ends = batch.ends(&all[..number], place, step, usual_ends(place, step));
                                batch.parents[place].alive &= !(MoveSet::from(ends.is_none()) << step);
                            }
                        }
                    }
                    count += batch.look_up(lookups, number, keys) as u64;
                }
                for place in (0..batch.count).rev() {
                    for step in each_move(batch.parents[place].alive) {
                        let Some(ends) = batch.ends(all, place, step, usual_ends(place, step)) else { continue };
                        moves.push(((first - below + place) as u32, step));
                        children.ends.push(ends);
                        for (lookup, rows) in all.iter().zip(&batch.rows) {
                            let child = &lookup.children[step as usize];
                            children.keys.push(rows[usize::from(child.bundle)][place].key(child.lane));
                        }
                    }
                }
            },
        );
        count
    }
}

impl<T: State, const N: usize> Evaluator<T> for Pruner<N> {
    fn enter(&mut self, root: &Snapshot) {
        // What the rules had left holds only for one threshold, so a snapshot does not keep it.
        let ends = vec![Ends { next: MoveSet::MAX, last: self.lookups.moves }];
        self.stack = Nodes { ends, keys: incremental::<Vec<Key<N>>>(root).clone() };
    }

    fn snapshot(&self, place: usize) -> Snapshot {
        let each = self.lookups.all.len();
        Arc::new(self.stack.keys[place * each..][..each].to_vec())
    }

    fn expand(
        &mut self,
        space: &dyn Space<State = T>,
        parents: Parents<'_, T>,
        threshold: u32,
        out: &mut Expansion<T>,
    ) {
        let (move_pruning, Parents { states, steps, depths }) = (space.move_pruning(), parents);
        let (below, mut legal) = (self.stack.ends.len() - states.len(), Vec::new());
        if move_pruning.is_none() {
            space.expand(states, steps, &mut out.children);
            legal.resize(states.len(), 0);
            out.children.moves().iter().for_each(|&(place, step)| legal[place as usize] |= 1 << step);
        }
        let (moves, mut canonical_children) = (out.children.clear_moves(), 0);
        self.children.ends.clear();
        self.children.keys.clear();
        for first in (0..states.len()).step_by(MOST_PARENTS).rev() {
            self.batch.count = MOST_PARENTS.min(states.len() - first);
            for (parent, place) in self.batch.parents.iter_mut().zip(first..states.len()) {
                let canonical =
                    move_pruning.map_or_else(|| legal[place], |move_pruning| move_pruning.set_after(steps[place]));
                canonical_children += canonical.count_ones() as usize;
                copy_position(&states[place], &mut parent.position);
                (parent.alive, parent.left) =
                    (canonical & self.stack.ends[below + place].next, threshold - depths[place] - 1);
            }
            out.lookups += self.prune([below, below + first], move_pruning, moves);
        }
        out.least_pruned = if moves.len() < canonical_children { threshold + 1 } else { UNREACHABLE };
        space.follow(states, &mut out.children);
        let unpruned = |(&(place, _), child): (&(u32, Step), u32)| Unpruned {
            child,
            depth: depths[place as usize] + 1,
            f: threshold,
        };
        out.unpruned.clear();
        out.unpruned.extend(out.children.moves().iter().zip(0..).map(unpruned));
    }

    fn descend(&mut self, height: usize, children: &[Unpruned]) {
        let (each, Nodes { ends, keys }) = (self.lookups.all.len(), &self.children);
        self.stack.ends.truncate(height);
        self.stack.ends.extend(children.iter().rev().map(|kept| ends[kept.child as usize]));
        self.stack.keys.resize((height + children.len()) * each, Key::default());
        for number in 0..each {
            let own = self.stack.keys[height * each..].chunks_exact_mut(each);
            own.zip(children.iter().rev())
                .for_each(|(own, kept)| own[number] = keys[kept.child as usize * each + number]);
        }
    }

    /// A node needs only a few lookups.
    fn batch(&self) -> usize {
        MOST_PARENTS
    }

    fn detach(&mut self, _: u64) {}

    fn shed(&mut self) {
        self.children = Nodes::default();
    }

    fn bytes(&self) -> u64 {
        let rows: usize = self.batch.rows.iter().map(|rows| size_of_val(&rows[..])).sum();
        (size_of_val(&*self.stack.keys) + size_of_val(&*self.children.keys) + size_of_val(&*self.batch.requests) + rows)
            as u64
    }
}
