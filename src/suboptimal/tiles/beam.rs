//! Beam search on a board: of the positions after so many shifts, it keeps those whose tiles are nearest home.
//!
//! It holds one board. The positions are the leaves of a tree of shifts, which it walks, so a node costs the same on
//! any size of board.

use super::floor::Cell;
use super::prices::{Prices, Standing};
use crate::control::{Limits, Pace, Stop};
use crate::space::{Class, EMPTY, Shift};

/// What one of the beam's positions takes.
pub const NODE_BYTES: u64 = 300;

#[derive(Clone, Copy)]
struct Child {
    score: i64,
    standing: Standing,
    hash: u64,
    shift: Shift,
    parent: u32,
}

impl Child {
    /// Equal scores are told apart at random.
    #[inline(always)]
    fn key(&self) -> i64 {
        self.score << 8 | (self.hash >> 56) as i64
    }
}

/// The leaves of the tree, in order. Each has how much of its way is that of the leaf before, and where the rest ends.
#[derive(Default)]
struct Tour {
    leaves: Vec<(u32, u32)>,
    shifts: Vec<Shift>,
}

impl Tour {
    /// Makes `way`, which is that of the leaf before, this leaf's. Returns how much of it they share.
    #[inline(always)]
    fn follow(&self, leaf: usize, way: &mut Vec<Shift>) -> usize {
        let ((shared, end), first) = (self.leaves[leaf], leaf.checked_sub(1).map_or(0, |before| self.leaves[before].1));
        way.truncate(shared as usize);
        self.shifts[first as usize..end as usize].iter().for_each(|&shift| way.push(shift));
        shared as usize
    }
}

/// A board on which each empty cell has a number, as the complement of a class.
struct Board {
    cells: Vec<Class>,
    empties: Vec<Cell>,
    /// For each class, the cell of one of its tiles.
    places: Vec<Cell>,
    /// The shifts that it has made.
    way: Vec<Shift>,
}

#[inline(always)]
fn is_empty(content: Class) -> bool {
    content.cast_signed() < 0
}

#[inline(always)]
fn mark(class: Class, cell: Cell) -> u64 {
    let product =
        u128::from((u64::from(class) << 32 | u64::from(cell)) ^ 0x243f_6a88_85a3_08d3) * 0x9e37_79b9_7f4a_7c15;
    (product as u64 ^ (product >> 64) as u64).wrapping_mul(0xd6e8_feb8_6659_fd93)
}

impl Board {
    #[inline(always)]
    fn shift(&mut self, [from, to]: Shift) {
        let empty = self.cells[to as usize];
        self.cells[to as usize] = std::mem::replace(&mut self.cells[from as usize], empty);
        self.empties[!empty as usize] = from;
        self.places[self.cells[to as usize] as usize] = to;
    }

    #[inline(always)]
    fn expand(&self, prices: &mut Prices<'_>, node: &Child, parent: u32, children: &mut Vec<Child>) {
        for &to in &self.empties {
            let floor = prices.floor;
            for from in floor.around(to) {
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
                    let standing = prices.after(node.standing, class, [from, to], class_in);
                    let score = prices.score(
                        standing,
                        |wanted| if wanted == class { to } else { self.places[wanted as usize] },
                        from,
                    );
                    let hash = node.hash ^ mark(class, from) ^ mark(class, to);
                    children.push(Child { score, standing, hash, shift: [from, to], parent });
                }
            }
        }
    }
}

/// Keeps about the `width` best, in their order, without those that are `met` already.
fn choose(children: &mut Vec<Child>, width: usize, met: &mut [u32], keys: &mut Vec<i64>) {
    let mut kept = children.len();
    if kept > width {
        keys.clear();
        keys.extend(children.iter().step_by(1 + kept / 512).map(Child::key));
        let rank = width * keys.len() / kept;
        let (most, all) = (*keys.select_nth_unstable(rank).1, std::mem::take(&mut kept));
        for place in 0..all {
            children[kept] = children[place];
            kept += usize::from(children[kept].key() <= most);
        }
    }
    let mask = met.len() - 1;
    for place in 0..std::mem::take(&mut kept) {
        let child = children[place];
        children[kept] = child;
        kept += usize::from(
            std::mem::replace(&mut met[(child.hash >> 24) as usize & mask], child.hash as u32) != child.hash as u32,
        );
    }
    children.truncate(kept);
}

/// The way to the best position that it meets. It ends at the goal, or after `patience` depths with nothing better.
/// `width` is told the depth and the nodes since it was last asked.
pub fn descend(
    prices: &mut Prices<'_>,
    start: &[Class],
    patience: usize,
    width: &mut dyn FnMut(usize, u64) -> usize,
    limits: &Limits<'_>,
) -> Result<Vec<Shift>, Stop> {
    let empties: Vec<Cell> = (0..).zip(start).filter(|&(_, &class)| class == EMPTY).map(|(cell, _)| cell).collect();
    let mut board = Board { cells: start.to_vec(), empties, places: vec![0; start.len() + 1], way: Vec::new() };
    (0..).zip(start).for_each(|(cell, &class)| board.places[class as usize] = cell);
    (0..).zip(&board.empties).for_each(|(number, &cell): (Class, _)| board.cells[cell as usize] = !number);
    let standing = prices.begin(start);
    let score = prices.score(standing, |class| board.places[class as usize], board.places[EMPTY as usize]);
    let (mut chosen, mut children, mut pace) = (Vec::new(), Vec::new(), Pace::default());
    board.expand(prices, &Child { score, standing, hash: 0, shift: [Cell::MAX; 2], parent: 0 }, 0, &mut chosen);
    let (mut tour, mut next) = (Tour { leaves: vec![(0, 0)], shifts: Vec::new() }, Tour::default());
    let (mut way, mut met, mut keys, mut nodes) = (Vec::new(), Vec::new(), Vec::new(), 0);
    // All leaves share so much of their way, and so much of that is the best way's too.
    let (mut trunk, mut best, mut best_way, mut settled) = (0, score, Vec::new(), 0);
    let mut most = 0;
    for depth in 0.. {
        if best == Prices::SOLVED || chosen.is_empty() || depth > best_way.len() + patience {
            break;
        }
        if depth % 4 == 0 {
            most = width(depth, std::mem::take(&mut nodes));
            met.resize(met.len().max((8 * most).max(1 << 12).next_power_of_two()), 0);
        }
        choose(&mut chosen, most, &mut met, &mut keys);
        let (mut followed, mut shared, mut fork) = (0, trunk, depth);
        for (leaf, node) in (0..).zip(&chosen) {
            while followed <= node.parent as usize {
                (shared, followed) = (shared.min(tour.follow(followed, &mut way)), followed + 1);
            }
            // The first leaf is told from the trunk on, though the walk may begin above it.
            while board.way.len() > shared {
                let [from, to] = board.way.pop().expect("it is longer");
                board.shift([to, from]);
            }
            let first = if leaf == 0 { trunk } else { shared };
            for &shift in way[shared..].iter().chain([&node.shift]) {
                board.shift(shift);
                board.way.push(shift);
            }
            board.way[first..].iter().for_each(|&shift| next.shifts.push(shift));
            next.leaves.push((first as u32, next.shifts.len() as u32));
            fork = if leaf == 0 { fork } else { fork.min(shared) };
            if node.score < best && node.standing.is_sound() {
                best_way.truncate(settled);
                best_way.extend_from_slice(&board.way[settled..]);
                (best, settled) = (node.score, trunk);
            }
            board.expand(prices, node, leaf, &mut children);
            pace.after(2 + board.empties.len(), limits)?;
            shared = depth;
        }
        (trunk, nodes) = (fork, nodes + chosen.len() as u64);
        std::mem::swap(&mut tour, &mut next);
        std::mem::swap(&mut chosen, &mut children);
        children.clear();
        next.leaves.clear();
        next.shifts.clear();
    }
    Ok(best_way)
}
