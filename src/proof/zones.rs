//! Which tiles can trade places (Kornhauser, Miller and Spirakis, 1984).
//!
//! No move changes a tile's *zone*. A tile `i` cells down a corridor can come out to where others pass it
//! only if more than `i` empty cells are on that side. If it can at neither end, it is shut in: a zone of its own.
//! It can at both only if the empty cells are two more than the corridor is long, and then its ends are one zone.
//! With one empty cell, a tile never leaves its room. With more, the tiles of a zone can take any order, but on a ring.

use super::part::{Corridor, Part};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Zone {
    /// A room's block if one cell is empty, and else the first vertex of some rooms and forks.
    Open(usize),
    /// The empty cells above the tile, less its distance from the corridor's top, stay the same.
    Shut { corridor: usize, slack: isize },
}

pub struct Zoning {
    pub part: Part,
    pub empty: usize,
    /// For each vertex of a room or fork, the first vertex of its zone.
    firsts: Vec<usize>,
}

impl Zoning {
    pub fn new(part: Part, empty: usize) -> Self {
        let mut firsts = vec![0; part.cells.len()];
        for vertex in 1..firsts.len() {
            let is_barrier = part.corridor_of[vertex].is_some_and(|corridor| !passes(part.corridors[corridor], empty));
            firsts[vertex] = if is_barrier { vertex } else { firsts[part.parents[vertex]] };
        }
        Self { part, empty, firsts }
    }

    /// The zone of the tile in each vertex, where `is_empty` tells the vertices that have none.
    pub fn zones(&self, is_empty: impl Fn(usize) -> bool) -> Vec<Option<Zone>> {
        let Self { part, empty, .. } = self;
        let count = part.cells.len();
        // The empty cells in each subtree, and those that only the vertex joins to its parent.
        let (mut below, mut behind) = (vec![0; count], vec![0; count]);
        // The block on whose side of the vertex all empty cells are, if they are.
        let mut towards = vec![None; count];
        for vertex in (0..count).rev() {
            below[vertex] += usize::from(is_empty(vertex));
            if vertex > 0 {
                let (parent, block) = (part.parents[vertex], part.blocks[vertex]);
                towards[vertex] = towards[vertex].or((behind[vertex] == 0).then_some(block));
                below[parent] += below[vertex];
                if block == vertex {
                    behind[parent] += below[vertex];
                    towards[parent] = towards[parent].or((below[vertex] == *empty).then_some(block));
                }
            }
        }
        let zone = |vertex: usize| {
            let edge = if part.is_inner(vertex) { Some(vertex) } else { towards[vertex] };
            match (edge, edge.and_then(|edge| part.corridor_of[edge])) {
                (_, Some(corridor)) => self.in_corridor(corridor, vertex, empty - below[vertex]),
                (Some(block), None) if *empty == 1 => Zone::Open(block),
                _ => Zone::Open(self.firsts[vertex]),
            }
        };
        (0..count).map(|vertex| (!is_empty(vertex)).then(|| zone(vertex))).collect()
    }

    /// The zone of a tile in `vertex` that has so many empty cells `above` it.
    fn in_corridor(&self, corridor: usize, vertex: usize, above: usize) -> Zone {
        let (part, Corridor { top, bottom, length }) = (&self.part, self.part.corridors[corridor]);
        let distance = part.depths[vertex] - part.depths[top];
        if part.is_hub(top) && above > distance {
            Zone::Open(self.firsts[top])
        } else if part.is_hub(bottom) && self.empty - above > length - distance {
            Zone::Open(self.firsts[bottom])
        } else {
            Zone::Shut { corridor, slack: above as isize - distance as isize }
        }
    }

    /// False only if no tile of `zone` can ever be in `vertex`.
    pub fn may_hold(&self, vertex: usize, zone: Zone) -> bool {
        let part = &self.part;
        // Each edge is known by its later vertex.
        let mut edges = part.links[vertex].iter().map(|&next| next.max(vertex));
        let by_corridor = |corridor: usize| {
            let distance = part.depths[vertex] - part.depths[part.corridors[corridor].top];
            let shut_above =
                if let Zone::Shut { slack, .. } = zone { distance.checked_add_signed(slack) } else { None };
            let choices = [0, self.empty].into_iter().chain(shut_above.filter(|&above| above <= self.empty));
            choices.into_iter().any(|above| self.in_corridor(corridor, vertex, above) == zone)
        };
        let is_in_room = match zone {
            Zone::Open(block) if self.empty == 1 => edges.clone().any(|edge| part.blocks[edge] == block),
            _ => zone == Zone::Open(self.firsts[vertex]),
        };
        is_in_room || edges.any(|edge| part.corridor_of[edge].is_some_and(by_corridor))
    }

    /// The first corridor between two hubs that the way between two vertices runs along whole, and no tile can.
    pub fn barrier(&self, from: usize, to: usize) -> Option<Corridor> {
        let (part, way) = (&self.part, self.part.way(from, to));
        let runs = way.chunk_by(|&one, &other| part.corridor_of[one] == part.corridor_of[other]);
        let whole = runs.filter_map(|run| {
            Some(part.corridors[part.corridor_of[run[0]]?]).filter(|corridor| corridor.length == run.len())
        });
        whole.into_iter().find(|&corridor| {
            part.is_hub(corridor.top) && part.is_hub(corridor.bottom) && !passes(corridor, self.empty)
        })
    }
}

/// The empty cells that it takes for a tile to come from one end of a corridor and be passed at the other.
pub fn needed(corridor: Corridor) -> usize {
    corridor.length + 2
}

fn passes(corridor: Corridor, empty: usize) -> bool {
    empty >= needed(corridor)
}
