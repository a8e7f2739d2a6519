//! The [`Graph`] of the cells that tiles slide on, and a [`PathFinder`] for the shortest paths between them.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::space::Layout;

pub type Cell = u32;

pub struct Graph {
    /// The neighbours of each cell.
    pub links: Vec<Vec<Cell>>,
    /// The row and column of each cell. Without a grid they are all zero.
    pub places: Vec<[i32; 2]>,
    /// The numbers of rows and of columns.
    pub extent: [i32; 2],
    /// Whether the distance between any two cells is their Manhattan distance.
    pub is_plain: bool,
    pub is_gridless: bool,
}

impl Graph {
    /// Returns `None` unless all pieces are tiles that may move in every direction.
    pub fn new(layout: &Layout) -> Option<Self> {
        let (links, grid) = (layout.links()?, layout.any_grid());
        let places = grid.map_or_else(|| vec![[0; 2]; links.len()], |grid| grid.places.clone());
        let extent = [0, 1].map(|axis| places.iter().map(|place| place[axis] + 1).max().unwrap_or(1));
        let (is_plain, is_gridless) = (grid.is_some_and(|grid| grid.is_plain()), grid.is_none());
        Some(Self { links, places, extent, is_plain, is_gridless })
    }

    pub fn len(&self) -> usize {
        self.links.len()
    }

    pub fn neighbours(&self, cell: Cell) -> impl Iterator<Item = Cell> {
        self.links[cell as usize].iter().copied()
    }

    /// A cell's index on a grid that is about twice as wide. There, the difference of two indices tells the offset
    /// between their cells.
    pub fn index(&self, cell: Cell) -> u32 {
        let [row, column] = self.places[cell as usize];
        (row * (2 * self.extent[1] - 1) + column) as u32
    }

    /// The rows and the columns between two cells.
    pub fn apart(&self, one: Cell, other: Cell) -> [u32; 2] {
        [0, 1].map(|axis| self.places[one as usize][axis].abs_diff(self.places[other as usize][axis]))
    }

    /// The cells in breadth-first order from `sources`, until there are at least `most`. Each comes with its distance,
    /// and the index of its parent in the list.
    pub fn breadth_first(&self, sources: &[Cell], most: usize) -> Vec<(Cell, u32, usize)> {
        let mut is_seen = vec![false; self.len()];
        sources.iter().for_each(|&cell| is_seen[cell as usize] = true);
        let (mut seen, mut done) =
            (Vec::from_iter(sources.iter().enumerate().map(|(place, &cell)| (cell, 0, place))), 0);
        while let Some(&(cell, distance, _)) = seen.get(done).filter(|_| seen.len() < most) {
            let new = self.neighbours(cell).filter(|&next| !std::mem::replace(&mut is_seen[next as usize], true));
            seen.extend(new.map(|next| (next, distance + 1, done)));
            done += 1;
        }
        seen
    }

    /// The cells that `root` can reach, in an order that ends with it and always leaves the remaining cells connected.
    /// On a grid that is a row or a column at a time, from the far sides.
    ///
    /// It is the reverse of an order in which each cell is beside an earlier one, which is why the rest stays
    /// connected.
    pub fn peeling_order(&self, root: Cell) -> Vec<Cell> {
        let (mut is_seen, mut order) = (vec![false; self.len()], Vec::new());
        let mut open = BinaryHeap::from([(Reverse([0; 4]), root)]);
        while let Some((Reverse([.., depth]), cell)) = open.pop() {
            if !std::mem::replace(&mut is_seen[cell as usize], true) {
                order.push(cell);
                open.extend(self.neighbours(cell).map(|next| {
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

/// A* with the Manhattan distance. It keeps its buffers from one search to the next.
pub struct PathFinder {
    /// For each cell, the number of the last search that reached it, its distance in that search, and its parent.
    seen: Vec<(u32, u32, Cell)>,
    search: u32,
    open: BinaryHeap<Reverse<(u64, Cell)>>,
}

impl PathFinder {
    pub fn new(graph: &Graph) -> Self {
        Self { seen: vec![(0, 0, 0); graph.len()], search: 0, open: BinaryHeap::new() }
    }

    /// A shortest path over open cells, from the nearest cell that `is_end` back to `from`. `aim` is the only end, if
    /// that is known. Among equals it takes the path with most turns: a tile is carried round a turn in three moves,
    /// and straight on in five.
    pub fn path(
        &mut self,
        graph: &Graph,
        (from, aim): (Cell, Option<Cell>),
        is_open: impl Fn(Cell) -> bool,
        mut is_end: impl FnMut(Cell) -> bool,
    ) -> Option<Vec<Cell>> {
        self.search += 1;
        self.seen[from as usize] = (self.search, 0, from);
        self.open.clear();
        let mut cell = from;
        while !is_end(cell) {
            let distance = self.seen[cell as usize].1 + 1;
            for next in graph.neighbours(cell).filter(|&next| is_open(next)) {
                let known = &mut self.seen[next as usize];
                if known.0 != self.search || distance < known.1 {
                    *known = (self.search, distance, cell);
                    let [rows, columns] = aim.map_or([0; 2], |aim| graph.apart(next, aim)).map(u64::from);
                    // The least f = g + h goes first, then the least h, and then the cell nearest the diagonal.
                    let key = (u64::from(distance) + rows + columns) << 42 | (rows + columns) << 21 | rows.max(columns);
                    self.open.push(Reverse((key, next)));
                }
            }
            Reverse((_, cell)) = self.open.pop()?;
        }
        Some(std::iter::successors(Some(cell), |&cell| (cell != from).then(|| self.seen[cell as usize].2)).collect())
    }
}
