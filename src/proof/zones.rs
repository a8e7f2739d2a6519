//! Which tiles can trade places (Kornhauser, Miller and Spirakis, 1984).
//!
//! Tiles can pass each other only at a *hub*, which is a room or a fork. A [`Zoning`] gives each tile a [`Zone`] that
//! no move changes, so a goal must ask each zone for tiles that it has at the start.
//!
//! Take a tile that is i cells from one end of a corridor. Nothing can pass it there, so each step towards that end
//! uses up one of the empty cells on that side. It takes i of them to reach the hub and one more to step aside, so the
//! tile belongs to that hub's zone if more than i empty cells are on that side. If that holds at neither end, the tile
//! is trapped, and is a zone of its own. It can hold at both ends only if there are at least two more empty cells than
//! the corridor has edges, and then the two hubs are in one zone.
//!
//! With one empty cell, a tile never leaves its room. With more, the tiles of a zone can take any order, unless the
//! whole component is a ring.

use super::component::{Component, Corridor};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Zone {
    /// The tile can reach a hub. With one empty cell the number is its room's block, and with more it is the first
    /// vertex of the hubs that share the zone.
    Open(usize),
    /// The tile cannot leave its corridor. Its `slack` is the number of empty cells above it, less its distance from
    /// the corridor's top. A step of the tile changes both alike, and no other move changes either.
    Trapped { corridor: usize, slack: isize },
}

pub struct Zoning {
    pub component: Component,
    pub empty: usize,
    /// For each vertex of a room or fork, the first vertex of its zone.
    firsts: Vec<usize>,
}

impl Zoning {
    pub fn new(component: Component, empty: usize) -> Self {
        let mut firsts = vec![0; component.cells.len()];
        for vertex in 1..firsts.len() {
            let is_barrier =
                component.corridor_of[vertex].is_some_and(|corridor| !passes(component.corridors[corridor], empty));
            firsts[vertex] = if is_barrier { vertex } else { firsts[component.parents[vertex]] };
        }
        Self { component, empty, firsts }
    }

    /// The zone of the tile in each vertex, where `is_empty` tells the vertices that have none.
    pub fn zones(&self, is_empty: impl Fn(usize) -> bool) -> Vec<Option<Zone>> {
        let Self { component, empty, .. } = self;
        let count = component.cells.len();
        // The empty cells in each subtree, and those that only the vertex joins to its parent.
        let (mut below, mut behind) = (vec![0; count], vec![0; count]);
        // The block on whose side of the vertex all empty cells are, if they are.
        let mut towards = vec![None; count];
        for vertex in (0..count).rev() {
            below[vertex] += usize::from(is_empty(vertex));
            if vertex > 0 {
                let (parent, block) = (component.parents[vertex], component.blocks[vertex]);
                towards[vertex] = towards[vertex].or((behind[vertex] == 0).then_some(block));
                below[parent] += below[vertex];
                if block == vertex {
                    behind[parent] += below[vertex];
                    towards[parent] = towards[parent].or((below[vertex] == *empty).then_some(block));
                }
            }
        }
        let zone = |vertex: usize| {
            let edge = if component.is_inner(vertex) { Some(vertex) } else { towards[vertex] };
            match (edge, edge.and_then(|edge| component.corridor_of[edge])) {
                (_, Some(corridor)) => self.in_corridor(corridor, vertex, empty - below[vertex]),
                (Some(block), None) if *empty == 1 => Zone::Open(block),
                _ => Zone::Open(self.firsts[vertex]),
            }
        };
        (0..count).map(|vertex| (!is_empty(vertex)).then(|| zone(vertex))).collect()
    }

    /// The zone of a tile in `vertex` that has so many empty cells `above` it.
    fn in_corridor(&self, corridor: usize, vertex: usize, above: usize) -> Zone {
        let (component, Corridor { top, bottom, length }) = (&self.component, self.component.corridors[corridor]);
        let distance = component.depths[vertex] - component.depths[top];
        if component.is_hub(top) && above > distance {
            Zone::Open(self.firsts[top])
        } else if component.is_hub(bottom) && self.empty - above > length - distance {
            Zone::Open(self.firsts[bottom])
        } else {
            Zone::Trapped { corridor, slack: above as isize - distance as isize }
        }
    }

    /// False only if no tile of `zone` can ever be in `vertex`.
    pub fn may_hold(&self, vertex: usize, zone: Zone) -> bool {
        let component = &self.component;
        // Each edge is known by its later vertex.
        let mut edges = component.neighbours[vertex].iter().map(|&next| next.max(vertex));
        let by_corridor = |corridor: usize| {
            let distance = component.depths[vertex] - component.depths[component.corridors[corridor].top];
            let trapped_above =
                if let Zone::Trapped { slack, .. } = zone { distance.checked_add_signed(slack) } else { None };
            let choices = [0, self.empty].into_iter().chain(trapped_above.filter(|&above| above <= self.empty));
            choices.into_iter().any(|above| self.in_corridor(corridor, vertex, above) == zone)
        };
        let is_in_room = match zone {
            Zone::Open(block) if self.empty == 1 => edges.clone().any(|edge| component.blocks[edge] == block),
            _ => zone == Zone::Open(self.firsts[vertex]),
        };
        is_in_room || edges.any(|edge| component.corridor_of[edge].is_some_and(by_corridor))
    }

    /// The first corridor between two hubs that lies wholly on the path from one vertex to another, and that is too
    /// long for a tile to pass.
    pub fn barrier(&self, from: usize, to: usize) -> Option<Corridor> {
        let (component, path) = (&self.component, self.component.path(from, to));
        let runs = path.chunk_by(|&one, &other| component.corridor_of[one] == component.corridor_of[other]);
        let whole = runs.filter_map(|run| {
            Some(component.corridors[component.corridor_of[run[0]]?]).filter(|corridor| corridor.length == run.len())
        });
        whole.into_iter().find(|&corridor| {
            component.is_hub(corridor.top) && component.is_hub(corridor.bottom) && !passes(corridor, self.empty)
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
