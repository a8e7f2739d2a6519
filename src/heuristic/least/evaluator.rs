//! Searches for several goals at once. Each goal follows only the nodes that its own heuristic has not pruned, so it
//! makes the lookups that a search for it alone would make. A node is pruned when no goal follows it.

use std::sync::Arc;

use itertools::Itertools;

use super::Part;
use crate::search::{AnyHeuristic, Evaluator, Expansion, Parents, Snapshot, UNREACHABLE, Unpruned, incremental};
use crate::space::{Space, State, Step};

pub struct Least<T> {
    pub parts: Arc<[Part<T>]>,
    /// One for each source.
    pub heuristics: Vec<Arc<dyn AnyHeuristic<T>>>,
}

/// For each part its own snapshot, unless its goal is out of reach.
type Snapshots = Vec<Option<Snapshot>>;

fn least(values: impl Iterator<Item = Option<(Snapshot, u32)>>) -> (Snapshot, u32) {
    let values = values.map(|own| own.filter(|&(_, value)| value < UNREACHABLE)).collect_vec();
    let least = values.iter().flatten().map(|&(_, value)| value).min().unwrap_or(UNREACHABLE);
    let snapshots: Snapshots = values.into_iter().map(|own| Some(own?.0)).collect();
    (Arc::new(snapshots), least)
}

impl<T: State> AnyHeuristic<T> for Least<T> {
    fn evaluate(&self, state: &T) -> (Snapshot, u32) {
        least(self.parts.iter().map(|part| Some(self.heuristics[part.source].evaluate(&part.state(state)))))
    }

    fn evaluate_child(&self, parent: &Snapshot, step: Step, state: &T) -> (Snapshot, u32) {
        least(self.parts.iter().zip(incremental::<Snapshots>(parent)).map(|(part, parent)| {
            let (heuristic, parent) = (&self.heuristics[part.source], parent.as_ref()?);
            // A renaming serves only the moves that a search makes, which leave out any that repeats another.
            Some(if part.image.is_some() {
                heuristic.evaluate(&part.state(state))
            } else {
                heuristic.evaluate_child(parent, step, state)
            })
        }))
    }

    fn is_exact_value(&self, _: u32) -> bool {
        false
    }

    fn evaluator(&self) -> Box<dyn Evaluator<T>> {
        let follower = |part: &Part<T>| Follower {
            evaluator: self.heuristics[part.source].evaluator(),
            places: Vec::new(),
            expansion: Expansion::default(),
            kept: Vec::new(),
        };
        let followers = self.parts.iter().map(follower).collect();
        Box::new(Followers { parts: self.parts.clone(), followers, height: 0, scratch: Scratch::default() })
    }
}

/// One part's search.
struct Follower<T> {
    evaluator: Box<dyn Evaluator<T>>,
    /// For each node on its own stack, that node's place on the whole stack.
    places: Vec<usize>,
    expansion: Expansion<T>,
    /// Its unpruned children of the last batch, in ascending order of their places among all children.
    kept: Vec<(u32, Unpruned)>,
}

struct Followers<T> {
    parts: Arc<[Part<T>]>,
    followers: Vec<Follower<T>>,
    height: usize,
    scratch: Scratch<T>,
}

struct Scratch<T> {
    /// The parents that one part follows, as it sees them.
    states: Vec<T>,
    steps: Vec<Step>,
    depths: Vec<u32>,
    /// For each parent the place of its first child, and for each child its least f.
    first_children: Vec<usize>,
    costs: Vec<u32>,
    descending: Vec<Unpruned>,
}

impl<T> Default for Scratch<T> {
    fn default() -> Self {
        let (states, steps, depths, first_children, costs, descending) = Default::default();
        Self { states, steps, depths, first_children, costs, descending }
    }
}

impl<T: State> Evaluator<T> for Followers<T> {
    fn enter(&mut self, root: &Snapshot) {
        self.height = 1;
        for (follower, root) in self.followers.iter_mut().zip(incremental::<Snapshots>(root)) {
            follower.places.clear();
            if let Some(root) = root {
                follower.places.push(0);
                follower.evaluator.enter(root);
            }
        }
    }

    /// It leaves out the parts that have pruned the node, so it holds only for the present threshold.
    fn snapshot(&self, place: usize) -> Snapshot {
        let own =
            |follower: &Follower<T>| Some(follower.evaluator.snapshot(follower.places.binary_search(&place).ok()?));
        Arc::new(self.followers.iter().map(own).collect::<Snapshots>())
    }

    fn expand(
        &mut self,
        space: &dyn Space<State = T>,
        parents: Parents<'_, T>,
        threshold: u32,
        out: &mut Expansion<T>,
    ) {
        let (below, Scratch { states, steps, depths, first_children, costs, .. }) =
            (self.height - parents.states.len(), &mut self.scratch);
        space.expand(parents.states, parents.steps, &mut out.children);
        let moves = out.children.moves();
        first_children.resize(parents.states.len(), 0);
        moves.iter().enumerate().rev().for_each(|(child, &(parent, _))| first_children[parent as usize] = child);
        costs.clear();
        costs.resize(moves.len(), UNREACHABLE);
        out.least_pruned = UNREACHABLE;
        for (part, Follower { evaluator, places, expansion, kept }) in self.parts.iter().zip(&mut self.followers) {
            kept.clear();
            let places = &places[places.partition_point(|&place| place < below)..];
            if places.is_empty() {
                continue;
            }
            states.splice(.., places.iter().map(|place| part.state(&parents.states[place - below])));
            steps.splice(.., places.iter().map(|place| part.step(parents.steps[place - below])));
            depths.splice(.., places.iter().map(|place| parents.depths[place - below]));
            let own_space = part.image.as_ref().map_or(space, |image| &image.space);
            evaluator.expand(own_space, Parents { states, steps, depths }, threshold, expansion);
            out.least_pruned = out.least_pruned.min(expansion.least_pruned);
            out.lookups += std::mem::take(&mut expansion.lookups);
            for &unpruned in &expansion.unpruned {
                let (parent, step) = expansion.children.moves()[unpruned.child as usize];
                let (first, step) = (first_children[places[parent as usize] - below], part.real_step(step));
                let child = first
                    + moves[first..].iter().position(|&(_, own)| own == step).expect("all parts have the same moves");
                costs[child] = costs[child].min(unpruned.f);
                kept.push((child as u32, unpruned));
            }
            if part.image.is_some() {
                kept.sort_unstable_by_key(|&(child, _)| child);
            }
        }
        out.unpruned.clear();
        for ((&(parent, _), &f), child) in moves.iter().zip(&*costs).zip(0..).filter(|&((_, &f), _)| f <= threshold) {
            out.unpruned.push(Unpruned { child, depth: parents.depths[parent as usize] + 1, f });
        }
    }

    fn descend(&mut self, height: usize, children: &[Unpruned]) {
        self.height = height + children.len();
        for Follower { evaluator, places, kept, .. } in &mut self.followers {
            let (own_height, descending) =
                (places.partition_point(|&place| place < height), &mut self.scratch.descending);
            if own_height == places.len() {
                continue;
            }
            places.truncate(own_height);
            descending.clear();
            for (child, place) in children.iter().rev().zip(height..) {
                if let Ok(own) = kept.binary_search_by_key(&child.child, |&(child, _)| child) {
                    places.push(place);
                    descending.push(kept[own].1);
                }
            }
            descending.reverse();
            evaluator.descend(own_height, descending);
        }
    }

    fn batch(&self) -> usize {
        self.followers[0].evaluator.batch()
    }

    fn detach(&mut self, room: u64) {
        let each = room / self.followers.len() as u64;
        self.followers.iter_mut().for_each(|follower| follower.evaluator.detach(each));
    }

    fn shed(&mut self) {
        self.scratch = Scratch::default();
        for follower in &mut self.followers {
            (follower.expansion, follower.kept) = Default::default();
            follower.evaluator.shed();
        }
    }

    fn bytes(&self) -> u64 {
        let each_child = size_of::<T>() + 2 * size_of::<(u32, Unpruned)>();
        let own = |follower: &Follower<T>| {
            size_of_val(&*follower.places) + follower.expansion.children.moves().len() * each_child
        };
        self.followers.iter().map(|follower| follower.evaluator.bytes() + own(follower) as u64).sum()
    }
}
