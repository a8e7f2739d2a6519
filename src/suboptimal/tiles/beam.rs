//! Beam search: a breadth-first search that keeps only the best positions of each depth, by their [`Evaluation`].
//!
//! The positions are not stored. They are the leaves of a `Tree` of shifts, and a `WalkingBoard` visits them in order
//! by making and taking back shifts. So a node costs the same on any size of board. Each `Child` carries its score and
//! its Zobrist hash, which are both updated from its parent's.
//!
//! A [`Beam`] advances by several depths at a time. For those, each thread's `Worker` takes an equal part of the best
//! positions and searches on from them alone. Then the parts are joined, so that a part which did badly dies out.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use super::evaluation::{Evaluation, Terms};
use super::graph::Cell;
use crate::control::{Limits, Pace, Stop};
use crate::platform::share;
use crate::space::{Class, EMPTY, Shift};

/// The score that a child must beat is estimated from about so many children. More would keep the width more exactly,
/// and take longer.
const SAMPLE_SIZE: usize = 512;
/// The table of positions that have been seen has so many entries for each position of the beam, and at least so many.
const SEEN_PER_NODE: usize = 8;
const LEAST_SEEN: usize = 1 << 12;
/// A narrower part of the beam is not worth a thread.
const LEAST_PART: usize = 32;
/// The paths of a beam may differ in their last so many shifts, and in one more for so many positions of its width.
const LEAST_BRANCH: usize = 48;
const WIDTH_PER_BRANCH_SHIFT: usize = 4;

#[derive(Clone, Copy)]
struct Child {
    score: i64,
    terms: Terms,
    hash: u64,
    shift: Shift,
    parent: u32,
}

impl Child {
    /// The order of children: by score, with ties broken by the hash, and so in effect at random.
    #[inline(always)]
    fn key(&self) -> i64 {
        self.score << 8 | (self.hash >> 56) as i64
    }
}

/// The paths from the root to the leaves, in depth-first order. Each leaf has the length of the prefix that it shares
/// with the leaf before, and the index in `shifts` at which the rest of its path ends.
#[derive(Default)]
struct Tree {
    leaves: Vec<(u32, u32)>,
    shifts: Vec<Shift>,
}

impl Tree {
    /// Changes `path` from that of the leaf before to that of this leaf. Returns the length of their common prefix.
    #[inline(always)]
    fn follow(&self, leaf: usize, path: &mut Vec<Shift>) -> usize {
        let ((shared, end), first) = (self.leaves[leaf], leaf.checked_sub(1).map_or(0, |before| self.leaves[before].1));
        path.truncate(shared as usize);
        self.shifts[first as usize..end as usize].iter().for_each(|&shift| path.push(shift));
        shared as usize
    }

    /// Adds a leaf, whose `path` has its first `shared` shifts in common with the last one's.
    #[inline(always)]
    fn push(&mut self, path: &[Shift], shared: usize) {
        path[shared..].iter().for_each(|&shift| self.shifts.push(shift));
        self.leaves.push((shared as u32, self.shifts.len() as u32));
    }
}

/// The positions of one depth, with their children.
#[derive(Default)]
struct Layer {
    tree: Tree,
    children: Vec<Child>,
}

impl Layer {
    fn clear(&mut self) {
        self.tree.leaves.clear();
        self.tree.shifts.clear();
        self.children.clear();
    }

    /// Keeps only the children whose paths have their first `shared` shifts in common with the best one's.
    ///
    /// On a large board, positions that differ only far from the empty cell go on alike, and none of them dies out.
    /// They would fill the beam with copies, and the walk from one to the next would grow without bound.
    fn keep_best_branch(&mut self, shared: usize) {
        let Some(best) = self.children.iter().min_by_key(|child| child.key()) else { return };
        let (before, after) = self.tree.leaves.split_at(best.parent as usize + 1);
        let begins_branch = |leaf: &(u32, u32)| (leaf.0 as usize) < shared;
        let first = before.iter().rposition(begins_branch).unwrap_or(0);
        let end = before.len() + after.iter().position(begins_branch).unwrap_or(after.len());
        self.children.retain(|child| (first..end).contains(&(child.parent as usize)));
    }
}

/// A board that walks the tree. An empty cell holds the bitwise complement of its index in `empties`.
#[derive(Clone)]
struct WalkingBoard {
    cells: Vec<Class>,
    empties: Vec<Cell>,
    /// For each class, the cell of one of its tiles.
    places: Vec<Cell>,
    /// The shifts that lead from the root to its position.
    path: Vec<Shift>,
}

#[inline(always)]
fn is_empty(content: Class) -> bool {
    content.cast_signed() < 0
}

#[inline(always)]
fn class_of(content: Class) -> Class {
    if is_empty(content) { EMPTY } else { content }
}

/// The key of a tile in a cell. A position's hash is the exclusive or of its tiles' keys (Zobrist, 1970).
#[inline(always)]
fn zobrist_key(class: Class, cell: Cell) -> u64 {
    let product =
        u128::from((u64::from(class) << 32 | u64::from(cell)) ^ 0x243f_6a88_85a3_08d3) * 0x9e37_79b9_7f4a_7c15;
    (product as u64 ^ (product >> 64) as u64).wrapping_mul(0xd6e8_feb8_6659_fd93)
}

impl WalkingBoard {
    fn new(start: &[Class]) -> Self {
        let empties = (0..).zip(start).filter(|&(_, &class)| class == EMPTY).map(|(cell, _)| cell).collect();
        let mut board = Self { cells: start.to_vec(), empties, places: vec![0; start.len() + 1], path: Vec::new() };
        (0..).zip(start).for_each(|(cell, &class)| board.places[class as usize] = cell);
        (0..).zip(&board.empties).for_each(|(number, &cell): (Class, _)| board.cells[cell as usize] = !number);
        board
    }

    #[inline(always)]
    fn shift(&mut self, [from, to]: Shift) {
        let empty = self.cells[to as usize];
        self.cells[to as usize] = std::mem::replace(&mut self.cells[from as usize], empty);
        self.empties[!empty as usize] = from;
        self.places[self.cells[to as usize] as usize] = to;
    }

    #[inline(always)]
    fn go(&mut self, shift: Shift) {
        self.shift(shift);
        self.path.push(shift);
    }

    #[inline(always)]
    fn back_to(&mut self, depth: usize) {
        while self.path.len() > depth {
            let [from, to] = self.path.pop().expect("it is longer");
            self.shift([to, from]);
        }
    }

    /// Adds the children of `node`, which is the board's position, but for the one that takes back its last shift.
    #[inline(always)]
    fn expand(&self, evaluation: &Evaluation<'_>, node: &Child, parent: u32, children: &mut Vec<Child>) {
        for &to in &self.empties {
            for from in evaluation.graph.neighbours(to) {
                let class = self.cells[from as usize];
                if !is_empty(class) && node.shift != [to, from] {
                    let class_in = |cell: Cell| class_of(self.cells[cell as usize]);
                    let place_of = |wanted| if wanted == class { to } else { self.places[wanted as usize] };
                    let terms = evaluation.after(node.terms, class, [from, to], class_in);
                    let score = evaluation.score(terms, place_of, from);
                    let hash = node.hash ^ zobrist_key(class, from) ^ zobrist_key(class, to);
                    children.push(Child { score, terms, hash, shift: [from, to], parent });
                }
            }
        }
    }
}

/// Keeps about the `width` best children, in their order, and drops those whose hash is in `seen`. That table is lossy,
/// which can only cost a duplicate or a good position, and never makes a solution wrong.
fn choose(children: &mut Vec<Child>, width: usize, seen: &[AtomicU32], keys: &mut Vec<i64>) {
    let mut kept = children.len();
    if kept > width {
        keys.clear();
        keys.extend(children.iter().step_by(1 + kept / SAMPLE_SIZE).map(Child::key));
        let rank = width * keys.len() / kept;
        let (most, all) = (*keys.select_nth_unstable(rank).1, std::mem::take(&mut kept));
        for place in 0..all {
            let child = children[place];
            children[kept] = child;
            kept += usize::from(child.key() <= most);
        }
    }
    let mask = seen.len() - 1;
    for place in 0..std::mem::take(&mut kept) {
        let child = children[place];
        let entry = &seen[(child.hash >> 24) as usize & mask];
        children[kept] = child;
        kept += usize::from(entry.load(Relaxed) != child.hash as u32);
        entry.store(child.hash as u32, Relaxed);
    }
    // A narrow beam may have seen all of its best children, and must not die of that.
    children.truncate(kept.max(1));
}

/// The best position so far. Its path is the first `trunk` shifts of the beam's trunk, and then the `rest`.
#[derive(Clone)]
struct Best {
    score: i64,
    trunk: usize,
    rest: Vec<Shift>,
}

/// One thread's part of the beam. The alignment keeps threads off each other's cache lines.
#[repr(align(128))]
struct Worker {
    board: WalkingBoard,
    /// The path of the leaf that was last read.
    path: Vec<Shift>,
    /// How many shifts both those paths are known to share with the beam's trunk.
    agreed: usize,
    layer: Layer,
    spare: Layer,
    /// How many shifts the leaves of `layer` all share.
    fork: usize,
    keys: Vec<i64>,
    best: Best,
    nodes: u64,
}

impl Worker {
    fn new(board: WalkingBoard, best: Best) -> Self {
        let (layer, spare) = Default::default();
        Self { board, path: Vec::new(), agreed: 0, layer, spare, fork: 0, keys: Vec::new(), best, nodes: 0 }
    }

    /// Takes the board and the path to the end of `trunk`.
    fn return_to(&mut self, trunk: &[Shift]) {
        self.board.back_to(self.agreed);
        self.path.truncate(self.agreed);
        self.path.extend_from_slice(&trunk[self.agreed..]);
        trunk[self.agreed..].iter().for_each(|&shift| self.board.go(shift));
        (self.agreed, self.fork) = (trunk.len(), trunk.len());
    }

    /// Makes the `chosen` children of the leaves of `tree` its new layer, and expands them.
    fn deepen(
        &mut self,
        (tree, chosen): (&Tree, &[Child]),
        evaluation: &Evaluation<'_>,
        pace: &mut Pace,
        limits: &Limits<'_>,
    ) -> Result<(), Stop> {
        let Self { board, path, layer, best, .. } = self;
        layer.clear();
        let (mut followed, mut shared, mut fork) = (0, self.fork, usize::MAX);
        for (leaf, node) in (0..).zip(chosen) {
            while followed <= node.parent as usize {
                (shared, followed) = (shared.min(tree.follow(followed, path)), followed + 1);
            }
            board.back_to(shared);
            path[shared..].iter().for_each(|&shift| board.go(shift));
            board.go(node.shift);
            // The first leaf's path is recorded from the fork on, though the board may have had to back up further.
            layer.tree.push(&board.path, if leaf == 0 { self.fork } else { shared });
            fork = fork.min(if leaf == 0 { path.len() } else { shared });
            if node.score < best.score && node.terms.keeps_finished_cells() {
                (best.score, best.trunk) = (node.score, self.agreed);
                board.path[self.agreed..].clone_into(&mut best.rest);
            }
            board.expand(evaluation, node, leaf, &mut layer.children);
            pace.after(2 + board.empties.len(), limits)?;
            shared = path.len();
        }
        (self.fork, self.nodes) = (fork, self.nodes + chosen.len() as u64);
        Ok(())
    }
}

pub struct Beam {
    workers: Vec<Worker>,
    /// The shifts that all positions of the beam begin with.
    trunk: Vec<Shift>,
    layer: Layer,
    seen: Vec<AtomicU32>,
    best: Best,
    pub depth: usize,
}

impl Beam {
    /// The memory that each position in the beam takes, with its children, where so many cells are empty.
    pub fn node_bytes(empties: usize) -> u64 {
        // Children are held in three layers, whose vectors have room to spare.
        (300 + 12 * empties * size_of::<Child>()) as u64
    }

    /// The greatest width at which a layer's children and shifts can surely be counted in 32 bits.
    pub fn most_width(empties: usize) -> usize {
        (1 << 25) / empties.max(1)
    }

    pub fn new(evaluation: &mut Evaluation<'_>, start: &[Class]) -> Self {
        let (board, terms) = (WalkingBoard::new(start), evaluation.begin(start));
        let score = evaluation.score(terms, |class| board.places[class as usize], board.places[EMPTY as usize]);
        let (mut layer, best) = (Layer::default(), Best { score, trunk: 0, rest: Vec::new() });
        let root = Child { score, terms, hash: 0, shift: [Cell::MAX; 2], parent: 0 };
        layer.tree.push(&[], 0);
        board.expand(evaluation, &root, 0, &mut layer.children);
        let workers = vec![Worker::new(board, best.clone())];
        Self { workers, trunk: Vec::new(), layer, seen: Vec::new(), best, depth: 0 }
    }

    /// Whether it has reached the goal, or has no position left.
    pub fn has_ended(&self) -> bool {
        self.best.score == Evaluation::SOLVED || self.layer.children.is_empty()
    }

    /// The depths since the best position.
    pub fn idle_depths(&self) -> usize {
        self.depth - self.best.trunk - self.best.rest.len()
    }

    /// The class in a cell, in one of the positions that it has now.
    pub fn class_in(&self, cell: Cell) -> Class {
        class_of(self.workers[0].board.cells[cell as usize])
    }

    /// The shifts that lead to the position of `class_in`.
    pub fn path(&self) -> &[Shift] {
        &self.workers[0].board.path
    }

    /// The shifts that lead to the best position so far.
    pub fn into_best_path(mut self) -> Vec<Shift> {
        self.trunk.truncate(self.best.trunk);
        self.trunk.append(&mut self.best.rest);
        self.trunk
    }

    /// Goes so many `depths` further, unless it ends. Returns the number of nodes that it expanded.
    pub fn advance(
        &mut self,
        evaluation: &Evaluation<'_>,
        (depths, width): (usize, usize),
        limits: &Limits<'_>,
    ) -> Result<u64, Stop> {
        let entries = (SEEN_PER_NODE * width).max(LEAST_SEEN).next_power_of_two();
        self.seen.resize_with(entries.max(self.seen.len()), AtomicU32::default);
        let longest_branch = LEAST_BRANCH + width / WIDTH_PER_BRANCH_SHIFT;
        if self.depth > self.trunk.len() + longest_branch {
            self.layer.keep_best_branch(self.depth - longest_branch);
        }
        choose(&mut self.layer.children, width, &self.seen, &mut self.workers[0].keys);
        let Self { workers, trunk, layer, seen, best, .. } = self;
        if layer.children.is_empty() {
            return Ok(0);
        }
        let threads = (layer.children.len() / LEAST_PART).clamp(1, limits.threads);
        let parts = layer.children.chunks(layer.children.len().div_ceil(threads));
        let threads = parts.len();
        while workers.len() < threads {
            workers[0].return_to(trunk);
            let mut board = workers[0].board.clone();
            board.back_to(0);
            workers.push(Worker::new(board, best.clone()));
        }
        share(&mut vec![(); threads], workers.iter_mut().zip(parts), |(), (worker, part)| {
            let mut pace = Pace::default();
            worker.return_to(trunk);
            worker.best.clone_from(best);
            worker.deepen((&layer.tree, part), evaluation, &mut pace, limits)?;
            for _ in 1..depths {
                choose(&mut worker.layer.children, width / threads, seen, &mut worker.keys);
                if worker.best.score == Evaluation::SOLVED || worker.layer.children.is_empty() {
                    worker.layer.clear();
                    break;
                }
                let last = std::mem::replace(&mut worker.layer, std::mem::take(&mut worker.spare));
                worker.deepen((&last.tree, &last.children), evaluation, &mut pace, limits)?;
                worker.spare = last;
            }
            Ok(())
        })?;
        self.depth += depths;
        Ok(self.join(threads))
    }

    /// Joins the layers of the first so many workers into one, and lengthens the trunk. Returns their nodes.
    fn join(&mut self, threads: usize) -> u64 {
        let Self { workers, trunk, layer, best, .. } = self;
        let workers = &mut workers[..threads];
        let found = workers.iter().map(|worker| &worker.best);
        best.clone_from(found.min_by_key(|best| (best.score, best.trunk + best.rest.len())).expect("one has worked"));
        let common = |one: &[Shift], other: &[Shift]| one.iter().zip(other).take_while(|(a, b)| a == b).count();
        let alive = || workers.iter().filter(|worker| !worker.layer.children.is_empty());
        if let Some(first) = alive().next() {
            let ahead = &first.board.path[trunk.len()..];
            let shared = alive().map(|worker| common(ahead, &worker.board.path[trunk.len()..worker.fork])).min();
            trunk.extend_from_slice(&ahead[..shared.unwrap_or(0)]);
        }
        layer.clear();
        // The last leaf of the worker before, which is where its board stands.
        let mut before: &[Shift] = trunk;
        for Worker { board, path, layer: own, .. } in workers.iter_mut().filter(|one| !one.layer.children.is_empty()) {
            let first = layer.tree.leaves.len() as u32;
            layer.children.extend(own.children.iter().map(|&child| Child { parent: first + child.parent, ..child }));
            own.tree.follow(0, path);
            layer.tree.push(path, trunk.len() + common(&before[trunk.len()..], &path[trunk.len()..]));
            let (skipped, offset) = (own.tree.leaves[0].1, layer.tree.shifts.len() as u32);
            layer.tree.shifts.extend_from_slice(&own.tree.shifts[skipped as usize..]);
            layer
                .tree
                .leaves
                .extend(own.tree.leaves[1..].iter().map(|&(shared, end)| (shared, end - skipped + offset)));
            before = &board.path;
        }
        workers.iter_mut().map(|worker| std::mem::take(&mut worker.nodes)).sum()
    }
}
