//! A connected part of a board, and its rooms and corridors.
//!
//! Its cells are *vertices*, numbered as a depth-first search meets them, so each comes after its parent.
//! A *block* is a largest piece that no single vertex cuts in two (Hopcroft and Tarjan, 1973). One of
//! two vertices is a *bridge*, a larger one is a *room*, and a run of bridges with no fork is a *corridor*.

use crate::puzzle::Board;

const UNMET: usize = usize::MAX;

pub struct Part {
    /// For each vertex, as are the next five.
    pub cells: Vec<usize>,
    pub links: Vec<Vec<usize>>,
    /// The first vertex is its own.
    pub parents: Vec<usize>,
    pub depths: Vec<usize>,
    /// The block of the edge to the parent, named by its second vertex.
    pub blocks: Vec<usize>,
    /// The corridor of the edge to the parent, if that is a bridge.
    pub corridor_of: Vec<Option<usize>>,
    pub corridors: Vec<Corridor>,
}

#[derive(Clone, Copy)]
pub struct Corridor {
    pub top: usize,
    pub bottom: usize,
    /// In edges.
    pub length: usize,
}

/// The connected parts that the cells which are not `still` make.
pub fn parts(board: &Board, still: &[bool]) -> Vec<Part> {
    let neighbours = |cell: usize| board.neighbours(cell).filter(|&next| !still[next]);
    let (mut vertices, mut parts) = (vec![UNMET; still.len()], Vec::new());
    // A search that begins inside a corridor would cut it in two. What is left after the forks and ends is rings.
    let (inner, others): (Vec<usize>, Vec<usize>) =
        (0..still.len()).filter(|&cell| !still[cell]).partition(|&cell| neighbours(cell).count() == 2);
    for root in others.into_iter().chain(inner) {
        let (mut cells, mut parents, mut waiting) = (Vec::new(), Vec::new(), vec![(root, 0)]);
        while let Some((cell, parent)) = waiting.pop() {
            if vertices[cell] == UNMET {
                vertices[cell] = cells.len();
                waiting
                    .extend(neighbours(cell).filter(|&next| vertices[next] == UNMET).map(|next| (next, cells.len())));
                cells.push(cell);
                parents.push(parent);
            }
        }
        if !cells.is_empty() {
            let links = cells.iter().map(|&cell| neighbours(cell).map(|next| vertices[next]).collect()).collect();
            parts.push(Part::new(cells, links, parents));
        }
    }
    parts
}

impl Part {
    fn new(cells: Vec<usize>, links: Vec<Vec<usize>>, parents: Vec<usize>) -> Self {
        let count = cells.len();
        // The first vertex that an edge from each one's subtree leads to, the edge to its parent aside.
        let mut highest: Vec<usize> = (0..count).collect();
        for vertex in (1..count).rev() {
            let others = links[vertex].iter().filter(|&&next| next != parents[vertex]);
            highest[vertex] = others.fold(highest[vertex], |highest, &next| highest.min(next));
            highest[parents[vertex]] = highest[parents[vertex]].min(highest[vertex]);
        }
        let (depths, blocks, corridor_of) = (vec![0; count], vec![0; count], vec![None; count]);
        let mut part = Self { cells, links, parents, depths, blocks, corridor_of, corridors: Vec::new() };
        for (vertex, &highest) in highest.iter().enumerate().skip(1) {
            let parent = part.parents[vertex];
            part.depths[vertex] = part.depths[parent] + 1;
            part.blocks[vertex] = if highest >= parent { vertex } else { part.blocks[parent] };
            if highest == vertex {
                let index = part.corridor_of[parent].filter(|_| part.is_inner(parent)).unwrap_or(part.corridors.len());
                part.corridors.extend((index == part.corridors.len()).then_some(Corridor {
                    top: parent,
                    bottom: parent,
                    length: 0,
                }));
                let corridor = &mut part.corridors[index];
                (corridor.bottom, corridor.length, part.corridor_of[vertex]) =
                    (vertex, corridor.length + 1, Some(index));
            }
        }
        part
    }

    /// Whether a vertex is inside a corridor, and no end of it.
    pub fn is_inner(&self, vertex: usize) -> bool {
        self.links[vertex].len() == 2 && self.corridor_of[vertex].is_some()
    }

    /// Whether the end of a corridor is a room or a fork, where tiles can pass each other, and no dead end.
    pub fn is_hub(&self, end: usize) -> bool {
        self.links[end].len() > 1
    }

    pub fn is_ring(&self) -> bool {
        self.links.iter().all(|links| links.len() == 2)
    }

    /// Each room's block, and its vertices in order.
    pub fn rooms(&self) -> impl Iterator<Item = (usize, Vec<usize>)> {
        let mut rooms = std::collections::BTreeMap::new();
        for vertex in (1..self.cells.len()).filter(|&vertex| self.corridor_of[vertex].is_none()) {
            let block = self.blocks[vertex];
            rooms.entry(block).or_insert_with(|| vec![self.parents[block]]).push(vertex);
        }
        rooms.into_iter()
    }

    /// The lower vertex of each edge on the way through the tree from one vertex to another.
    pub fn way(&self, mut from: usize, mut to: usize) -> Vec<usize> {
        let (mut up, mut down) = (Vec::new(), Vec::new());
        while from != to {
            let (end, edges) = if from > to { (&mut from, &mut up) } else { (&mut to, &mut down) };
            edges.push(std::mem::replace(end, self.parents[*end]));
        }
        up.extend(down.into_iter().rev());
        up
    }
}
