//! What each tile costs in each cell: a convex function of its distance from home.
//!
//! Convexity makes an empty cell gain most by helping the far tiles that it passes, at the expense of near ones. On a
//! board without walls the cost depends only on the rows and columns between a tile and its home, so all tiles share a
//! few small tables. Elsewhere, and for identical tiles, a class has a table of its own, from a breadth-first search.

use itertools::iproduct;

use super::graph::{Cell, Graph};
use super::weights::{Weights, scaled};
use crate::space::{Class, EMPTY};

/// The three shared tables are each twice the size of one for a single class.
const SHARED_SIZES: usize = 6;
/// The most entries in all tables.
const MOST_ENTRIES: usize = 1 << 23;
const ENTRY_BYTES: usize = size_of::<i32>() + size_of::<u16>();
/// Greater distances cost no more, so that costs fit their type.
const MOST_DISTANCE: u32 = 1000;

pub struct TileCosts {
    /// Each cell's index within a table. On a grid, two indices differ by an amount that tells the cells' offset.
    indices: Vec<u32>,
    /// Where each class's table begins.
    tables: Vec<u32>,
    costs: Vec<i32>,
    distances: Vec<u16>,
}

impl TileCosts {
    /// Returns `None` if the tables would be too large.
    pub fn new(graph: &Graph, (goal, counts): (&[Class], &[usize]), weights: &Weights, memory: u64) -> Option<Self> {
        let indices: Vec<u32> =
            (0..goal.len() as Cell).map(|cell| if graph.is_gridless { cell } else { graph.index(cell) }).collect();
        let size = *indices.iter().max()? as usize + 1;
        let most = MOST_ENTRIES.min(usize::try_from(memory / 4).unwrap_or(usize::MAX) / ENTRY_BYTES);
        let lists_all = graph.is_gridless || (!graph.is_plain && counts.len().saturating_mul(size) <= most);
        let mut homes = vec![Vec::new(); counts.len()];
        (0..)
            .zip(goal)
            .filter(|&(_, &class)| class != EMPTY)
            .for_each(|(cell, &class)| homes[class as usize].push(cell));
        let is_listed = |cells: &Vec<Cell>| cells.len() > usize::from(!lists_all);
        let tables = homes.iter().filter(|cells| is_listed(cells)).count() + if lists_all { 0 } else { SHARED_SIZES };
        if tables.saturating_mul(size) > most {
            return None;
        }
        // The first table is the empty cell's, and is all zero.
        let mut all = Self { indices, tables: vec![0; counts.len()], costs: vec![0; size], distances: vec![0; size] };
        // Powers are slow, and the same few offsets recur for every class.
        let mut known = hashbrown::HashMap::new();
        let mut cost = |apart| *known.entry(apart).or_insert_with(|| scaled(weights.tile_cost(apart, 0)));
        let mut shared = [None; 3];
        for (class, cells) in homes.iter().enumerate().filter(|(_, cells)| !cells.is_empty()) {
            all.tables[class] = if is_listed(cells) {
                all.add_by_paths(graph, cells, size, &mut cost)
            } else {
                let place = graph.places[cells[0] as usize];
                let edges = (0..2).filter(|&axis| [0, graph.extent[axis] - 1].contains(&place[axis])).count();
                let centre = shared[edges].get_or_insert_with(|| all.add_by_offsets(graph, edges, weights));
                *centre - graph.index(cells[0])
            };
        }
        Some(all)
    }

    /// Adds a table of the distances to the nearest of `homes`, and returns where it begins.
    fn add_by_paths(
        &mut self,
        graph: &Graph,
        homes: &[Cell],
        size: usize,
        cost: &mut impl FnMut([u32; 2]) -> i32,
    ) -> u32 {
        let first = self.costs.len();
        self.costs.resize(first + size, 0);
        self.distances.resize(first + size, 0);
        for (cell, distance, _) in graph.breadth_first(homes, usize::MAX) {
            let (entry, distance) = (first + self.indices[cell as usize] as usize, distance.min(MOST_DISTANCE));
            // The way to a single home on a grid is its rows and columns, and a detour that they share.
            let apart = if let [home] = *homes { graph.apart(cell, home) } else { [0; 2] };
            let apart = match distance.checked_sub(apart[0] + apart[1]) {
                Some(detour) if apart != [0; 2] => [apart[0] + detour / 2, apart[1] + detour.div_ceil(2)],
                _ => [distance, 0],
            };
            (self.costs[entry], self.distances[entry]) = (cost(apart), distance as u16);
        }
        first as u32
    }

    /// Adds a table of all offsets from a home on so many `edges`, and returns the entry of the home itself.
    fn add_by_offsets(&mut self, graph: &Graph, edges: usize, weights: &Weights) -> u32 {
        let first = self.costs.len();
        for offset in iproduct!(1 - graph.extent[0]..graph.extent[0], 1 - graph.extent[1]..graph.extent[1]) {
            let apart = <[i32; 2]>::from(offset).map(|length| length.unsigned_abs().min(MOST_DISTANCE));
            self.costs.push(scaled(weights.tile_cost(apart, edges)));
            self.distances.push((apart[0] + apart[1]) as u16);
        }
        first.midpoint(self.costs.len()) as u32
    }

    #[inline(always)]
    fn entry(&self, class: Class, cell: Cell) -> usize {
        (self.tables[class as usize] + self.indices[cell as usize]) as usize
    }

    #[inline(always)]
    pub fn cost(&self, class: Class, cell: Cell) -> i32 {
        self.costs[self.entry(class, cell)]
    }

    /// What the cost changes by when a piece of `class` goes `from` one cell `to` another.
    #[inline(always)]
    pub fn change(&self, class: Class, [from, to]: [Cell; 2]) -> i32 {
        self.cost(class, to) - self.cost(class, from)
    }

    #[inline(always)]
    pub fn distance(&self, class: Class, cell: Cell) -> u32 {
        self.distances[self.entry(class, cell)].into()
    }

    pub fn bytes(&self) -> u64 {
        (self.costs.capacity() * ENTRY_BYTES) as u64
    }
}
