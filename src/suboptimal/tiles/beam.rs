//! Beam search: a breadth-first search that keeps only the best positions of each depth, by their [`Evaluation`].
//!
//! The positions are not stored. They are the leaves of a `Tree` of shifts, and a single `WalkingBoard` visits them in
//! order by making and taking back shifts. So a node costs the same on any size of board. Each `Child` carries its
//! score and its Zobrist hash, which are both updated from its parent's.

use super::evaluation::{Evaluation, Terms};
use super::graph::Cell;
use crate::control::{Limits, Pace, Stop};
use crate::space::{Class, EMPTY, Shift};

/// The memory that each position in the beam takes, with its children.
pub const NODE_BYTES: u64 = 300;

/// The score that a child must beat is estimated from about so many children. More would keep the width more exactly,
/// and take longer.
const SAMPLE_SIZE: usize = 512;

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
}

/// The one board that walks the tree. An empty cell holds the bitwise complement of its index in `empties`.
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

/// The key of a tile in a cell. A position's hash is the exclusive or of its tiles' keys (Zobrist, 1970).
#[inline(always)]
fn zobrist_key(class: Class, cell: Cell) -> u64 {
    let product =
        u128::from((u64::from(class) << 32 | u64::from(cell)) ^ 0x243f_6a88_85a3_08d3) * 0x9e37_79b9_7f4a_7c15;
    (product as u64 ^ (product >> 64) as u64).wrapping_mul(0xd6e8_feb8_6659_fd93)
}

impl WalkingBoard {
    #[inline(always)]
    fn shift(&mut self, [from, to]: Shift) {
        let empty = self.cells[to as usize];
        self.cells[to as usize] = std::mem::replace(&mut self.cells[from as usize], empty);
        self.empties[!empty as usize] = from;
        self.places[self.cells[to as usize] as usize] = to;
    }

    /// Adds the children of `node`, which is the board's position, but for the one that takes back its last shift.
    #[inline(always)]
    fn expand(&self, evaluation: &mut Evaluation<'_>, node: &Child, parent: u32, children: &mut Vec<Child>) {
        for &to in &self.empties {
            let graph = evaluation.graph;
            for from in graph.neighbours(to) {
                let class = self.cells[from as usize];
                if !is_empty(class) && node.shift != [to, from] {
                    let class_in = |cell: Cell| {
                        let held = if cell == from {
                            EMPTY
                        } else {
                            self.cells[cell as usize].cast_signed().max(0).cast_unsigned()
                        };
                        if cell == to { class } else { held }
                    };
                    let terms = evaluation.after(node.terms, class, [from, to], class_in);
                    let score = evaluation.score(
                        terms,
                        |wanted| if wanted == class { to } else { self.places[wanted as usize] },
                        from,
                    );
                    let hash = node.hash ^ zobrist_key(class, from) ^ zobrist_key(class, to);
                    children.push(Child { score, terms, hash, shift: [from, to], parent });
                }
            }
        }
    }
}

/// Keeps about the `width` best children, in their order, and drops those whose hash is in `seen`. That table is lossy,
/// which can only cost a duplicate or a good position, and never makes a solution wrong.
fn choose(children: &mut Vec<Child>, width: usize, seen: &mut [u32], keys: &mut Vec<i64>) {
    let mut kept = children.len();
    if kept > width {
        keys.clear();
        keys.extend(children.iter().step_by(1 + kept / SAMPLE_SIZE).map(Child::key));
        let rank = width * keys.len() / kept;
        let (most, all) = (*keys.select_nth_unstable(rank).1, std::mem::take(&mut kept));
        for place in 0..all {
            children[kept] = children[place];
            kept += usize::from(children[kept].key() <= most);
        }
    }
    let mask = seen.len() - 1;
    for place in 0..std::mem::take(&mut kept) {
        let child = children[place];
        children[kept] = child;
        kept += usize::from(
            std::mem::replace(&mut seen[(child.hash >> 24) as usize & mask], child.hash as u32) != child.hash as u32,
        );
    }
    children.truncate(kept);
}

/// Returns the path to the best position that the beam finds. It ends at the goal, or after `patience` depths without a
/// better position. `width` gives the beam's width, from the depth and the nodes since it was last asked.
pub fn descend(
    evaluation: &mut Evaluation<'_>,
    start: &[Class],
    patience: usize,
    width: &mut dyn FnMut(usize, u64) -> usize,
    limits: &Limits<'_>,
) -> Result<Vec<Shift>, Stop> {
    let empties: Vec<Cell> = (0..).zip(start).filter(|&(_, &class)| class == EMPTY).map(|(cell, _)| cell).collect();
    let mut board = WalkingBoard { cells: start.to_vec(), empties, places: vec![0; start.len() + 1], path: Vec::new() };
    (0..).zip(start).for_each(|(cell, &class)| board.places[class as usize] = cell);
    (0..).zip(&board.empties).for_each(|(number, &cell): (Class, _)| board.cells[cell as usize] = !number);
    let terms = evaluation.begin(start);
    let score = evaluation.score(terms, |class| board.places[class as usize], board.places[EMPTY as usize]);
    let (mut chosen, mut children, mut pace) = (Vec::new(), Vec::new(), Pace::default());
    board.expand(evaluation, &Child { score, terms, hash: 0, shift: [Cell::MAX; 2], parent: 0 }, 0, &mut chosen);
    let (mut tree, mut next) = (Tree { leaves: vec![(0, 0)], shifts: Vec::new() }, Tree::default());
    let (mut path, mut seen, mut keys, mut nodes) = (Vec::new(), Vec::new(), Vec::new(), 0);
    // All leaves share their first `trunk` shifts, and the best path shares the first `settled` of those.
    let (mut trunk, mut best, mut best_way, mut settled) = (0, score, Vec::new(), 0);
    let mut most = 0;
    for depth in 0.. {
        if best == Evaluation::SOLVED || chosen.is_empty() || depth > best_way.len() + patience {
            break;
        }
        if depth % 4 == 0 {
            most = width(depth, std::mem::take(&mut nodes));
            seen.resize(seen.len().max((8 * most).max(1 << 12).next_power_of_two()), 0);
        }
        choose(&mut chosen, most, &mut seen, &mut keys);
        let (mut followed, mut shared, mut fork) = (0, trunk, depth);
        for (leaf, node) in (0..).zip(&chosen) {
            while followed <= node.parent as usize {
                (shared, followed) = (shared.min(tree.follow(followed, &mut path)), followed + 1);
            }
            // The first leaf's path is recorded from the trunk on, though the board may have to back up further.
            while board.path.len() > shared {
                let [from, to] = board.path.pop().expect("it is longer");
                board.shift([to, from]);
            }
            let first = if leaf == 0 { trunk } else { shared };
            for &shift in path[shared..].iter().chain([&node.shift]) {
                board.shift(shift);
                board.path.push(shift);
            }
            board.path[first..].iter().for_each(|&shift| next.shifts.push(shift));
            next.leaves.push((first as u32, next.shifts.len() as u32));
            fork = if leaf == 0 { fork } else { fork.min(shared) };
            if node.score < best && node.terms.keeps_finished_cells() {
                best_way.truncate(settled);
                best_way.extend_from_slice(&board.path[settled..]);
                (best, settled) = (node.score, trunk);
            }
            board.expand(evaluation, node, leaf, &mut children);
            pace.after(2 + board.empties.len(), limits)?;
            shared = depth;
        }
        (trunk, nodes) = (fork, nodes + chosen.len() as u64);
        std::mem::swap(&mut tree, &mut next);
        std::mem::swap(&mut chosen, &mut children);
        children.clear();
        next.leaves.clear();
        next.shifts.clear();
    }
    Ok(best_way)
}
