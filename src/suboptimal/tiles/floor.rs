//! The cells that tiles slide on, and the shortest ways between them.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::space::Layout;

pub type Cell = u32;

pub struct Floor {
    pub links: Vec<Vec<Cell>>,
    /// The row and column of each cell. On a graph they are all the same.
    pub places: Vec<[i32; 2]>,
    /// Whether the rows and columns between two cells are their distance.
    pub is_plain: bool,
    pub is_graph: bool,
}

impl Floor {
    /// It is none unless all pieces are tiles, and may go every way.
    pub fn new(layout: &Layout) -> Option<Self> {
        let (links, grid) = (layout.links()?, layout.any_grid());
        let places = grid.map_or_else(|| vec![[0; 2]; links.len()], |grid| grid.places.clone());
        Some(Self { links, places, is_plain: grid.is_some_and(|grid| grid.is_plain()), is_graph: grid.is_none() })
    }

    pub fn len(&self) -> usize {
        self.links.len()
    }

    pub fn around(&self, cell: Cell) -> impl Iterator<Item = Cell> {
        self.links[cell as usize].iter().copied()
    }

    /// The rows and the columns between two cells.
    pub fn apart(&self, one: Cell, other: Cell) -> [u32; 2] {
        [0, 1].map(|axis| self.places[one as usize][axis].abs_diff(self.places[other as usize][axis]))
    }

    /// The first `most` cells that are met from `sources`, each with its distance and the place of the one before it.
    pub fn flood(&self, sources: &[Cell], most: usize) -> Vec<(Cell, u32, usize)> {
        let mut is_met = vec![false; self.len()];
        sources.iter().for_each(|&cell| is_met[cell as usize] = true);
        let (mut met, mut done) =
            (Vec::from_iter(sources.iter().enumerate().map(|(place, &cell)| (cell, 0, place))), 0);
        while let Some(&(cell, distance, _)) = met.get(done).filter(|_| met.len() < most) {
            let new = self.around(cell).filter(|&next| !std::mem::replace(&mut is_met[next as usize], true));
            met.extend(new.map(|next| (next, distance + 1, done)));
            done += 1;
        }
        met
    }

    /// The cells that `root` can reach, in an order that ends with it and never parts those that are left.
    /// On a grid that is a row or a column at a time, from the far sides.
    pub fn peeling(&self, root: Cell) -> Vec<Cell> {
        let (mut is_met, mut order) = (vec![false; self.len()], Vec::new());
        let mut waiting = BinaryHeap::from([(Reverse([0; 4]), root)]);
        while let Some((Reverse([.., depth]), cell)) = waiting.pop() {
            if !std::mem::replace(&mut is_met[cell as usize], true) {
                order.push(cell);
                waiting.extend(self.around(cell).map(|next| {
                    let [rows, columns] = self.apart(root, next);
                    let is_before =
                        [0, 1].map(|axis| self.places[next as usize][axis] < self.places[root as usize][axis]);
                    let side = u32::from(rows >= columns) * 4 + u32::from(is_before[0]) * 2 + u32::from(is_before[1]);
                    (Reverse([rows.max(columns), side, rows + columns, depth + 1]), next)
                }));
            }
        }
        order.reverse();
        order
    }
}

/// A* on a floor, which keeps its room from one search to the next.
pub struct Router {
    /// For each cell, the search that last met it, its distance then, and the cell before it.
    met: Vec<(u32, u32, Cell)>,
    search: u32,
    waiting: BinaryHeap<Reverse<(u64, Cell)>>,
}

impl Router {
    pub fn new(floor: &Floor) -> Self {
        Self { met: vec![(0, 0, 0); floor.len()], search: 0, waiting: BinaryHeap::new() }
    }

    /// A shortest way over open cells, from the nearest end back to `from`. `aim` is the only end, if that is known.
    /// Among equals it takes the way with most turns, along which a tile is cheapest to carry.
    pub fn way(
        &mut self,
        floor: &Floor,
        (from, aim): (Cell, Option<Cell>),
        is_open: impl Fn(Cell) -> bool,
        mut is_end: impl FnMut(Cell) -> bool,
    ) -> Option<Vec<Cell>> {
        self.search += 1;
        self.met[from as usize] = (self.search, 0, from);
        self.waiting.clear();
        let mut cell = from;
        while !is_end(cell) {
            let distance = self.met[cell as usize].1 + 1;
            for next in floor.around(cell).filter(|&next| is_open(next)) {
                let known = &mut self.met[next as usize];
                if known.0 != self.search || distance < known.1 {
                    *known = (self.search, distance, cell);
                    let [rows, columns] = aim.map_or([0; 2], |aim| floor.apart(next, aim)).map(u64::from);
                    let key = (u64::from(distance) + rows + columns) << 42 | (rows + columns) << 21 | rows.max(columns);
                    self.waiting.push(Reverse((key, next)));
                }
            }
            Reverse((_, cell)) = self.waiting.pop()?;
        }
        Some(std::iter::successors(Some(cell), |&cell| (cell != from).then(|| self.met[cell as usize].2)).collect())
    }
}
