//! A connected [`Component`] of a board's graph, divided into rooms and corridors.
//!
//! Its cells are *vertices*, numbered in the order of a depth-first search, so each comes after its parent. A *block*
//! is a biconnected component: a largest subgraph that the loss of no single vertex disconnects. Blocks are found from
//! lowpoints (Hopcroft and Tarjan, 1973). A block of two vertices is a *bridge*, and a larger one is a *room*. A
//! [`Corridor`] is a path of bridges with no fork, which Kornhauser and others call an isthmus.

use crate::puzzle::Board;

const UNMET: usize = usize::MAX;

pub struct Component {
    /// The board's cell for each vertex. All fields but `corridors` are indexed by vertex.
    pub cells: Vec<usize>,
    pub neighbours: Vec<Vec<usize>>,
    /// The parent in the depth-first tree. The root is its own parent.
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
    /// The number of its edges.
    pub length: usize,
}

/// The connected components of the cells that are not `still`.
pub fn components(board: &Board, still: &[bool]) -> Vec<Component> {
    let neighbours = |cell: usize| board.neighbours(cell).filter(|&next| !still[next]);
    let (mut vertices, mut components) = (vec![UNMET; still.len()], Vec::new());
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
            let neighbours = cells.iter().map(|&cell| neighbours(cell).map(|next| vertices[next]).collect()).collect();
            components.push(Component::new(cells, neighbours, parents));
        }
    }
    components
}

impl Component {
    fn new(cells: Vec<usize>, neighbours: Vec<Vec<usize>>, parents: Vec<usize>) -> Self {
        let count = cells.len();
        // A vertex's lowpoint is the earliest vertex that an edge from its subtree leads to, leaving out the edge to
        // its parent. That edge begins a new block if the lowpoint is not above the parent, and is a bridge if the
        // lowpoint is the vertex itself.
        let mut lowpoint: Vec<usize> = (0..count).collect();
        for vertex in (1..count).rev() {
            let others = neighbours[vertex].iter().filter(|&&next| next != parents[vertex]);
            lowpoint[vertex] = others.fold(lowpoint[vertex], |lowpoint, &next| lowpoint.min(next));
            lowpoint[parents[vertex]] = lowpoint[parents[vertex]].min(lowpoint[vertex]);
        }
        let (depths, blocks, corridor_of) = (vec![0; count], vec![0; count], vec![None; count]);
        let mut component = Self { cells, neighbours, parents, depths, blocks, corridor_of, corridors: Vec::new() };
        for (vertex, &lowpoint) in lowpoint.iter().enumerate().skip(1) {
            let parent = component.parents[vertex];
            component.depths[vertex] = component.depths[parent] + 1;
            component.blocks[vertex] = if lowpoint >= parent { vertex } else { component.blocks[parent] };
            if lowpoint == vertex {
                let continued = component.corridor_of[parent].filter(|_| component.is_inner(parent));
                let index = continued.unwrap_or(component.corridors.len());
                if continued.is_none() {
                    component.corridors.push(Corridor { top: parent, bottom: parent, length: 0 });
                }
                let corridor = &mut component.corridors[index];
                (corridor.bottom, corridor.length, component.corridor_of[vertex]) =
                    (vertex, corridor.length + 1, Some(index));
            }
        }
        component
    }

    /// Whether a vertex is inside a corridor, and no end of it.
    pub fn is_inner(&self, vertex: usize) -> bool {
        self.neighbours[vertex].len() == 2 && self.corridor_of[vertex].is_some()
    }

    /// Whether the end of a corridor is a room or a fork, where tiles can pass each other, and no dead end.
    pub fn is_hub(&self, end: usize) -> bool {
        self.neighbours[end].len() > 1
    }

    pub fn is_ring(&self) -> bool {
        self.neighbours.iter().all(|neighbours| neighbours.len() == 2)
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

    /// The lower vertex of each edge on the path through the tree from one vertex to another.
    pub fn path(&self, mut from: usize, mut to: usize) -> Vec<usize> {
        let (mut up, mut down) = (Vec::new(), Vec::new());
        while from != to {
            let (end, edges) = if from > to { (&mut from, &mut up) } else { (&mut to, &mut down) };
            edges.push(std::mem::replace(end, self.parents[*end]));
        }
        up.extend(down.into_iter().rev());
        up
    }
}
