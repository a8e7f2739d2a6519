//! Moves of one piece of any shape, on a grid or a graph of any size.

use super::{Class, EMPTY, Grid, Hop, NO_STEP, NOWHERE, Packing, Sense, State, Step};
use crate::puzzle::{Direction, Shape};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Routes {
    pub(super) floor: Floor,
    pub reach: Reach,
    /// For each class, or empty if all pieces are tiles.
    pub(super) shapes: Vec<Shape>,
    pub(super) lengthwise: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Floor {
    Grid(Grid),
    /// Each slot's neighbours.
    Graph(Vec<Vec<u32>>),
}

/// How far one move takes a piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    Step,
    Slide,
    Path,
}

impl Routes {
    pub fn has_blocks(&self) -> bool {
        !self.shapes.is_empty()
    }

    pub(super) fn shape(&self, class: Class) -> &[[i32; 2]] {
        self.shapes.get(class as usize).map_or(&[[0, 0]], |shape| &shape.0)
    }

    /// The slots that so many pieces of each class cover.
    pub fn area(&self, counts: &[usize]) -> usize {
        counts.iter().zip(0..).skip(1).map(|(count, class)| count * self.shape(class).len()).sum()
    }

    pub(super) fn may_go(&self, class: Class, way: Direction) -> bool {
        // The second cell of a bar lies along its length.
        !self.lengthwise || self.shape(class).get(1).is_some_and(|second| second[way.axis()] != 0)
    }

    pub(super) fn is_reversible(&self) -> bool {
        !matches!(&self.floor, Floor::Grid(grid) if !grid.is_reversible())
    }

    /// Whether a piece with its first cell in `slot` would lie on the board, on slots that `is_free` accepts.
    pub fn fits(&self, class: Class, slot: usize, mut is_free: impl FnMut(usize) -> bool) -> bool {
        match &self.floor {
            Floor::Grid(grid) => {
                self.shape(class).iter().all(|&cell| grid.offset(slot, cell).is_some_and(&mut is_free))
            }
            Floor::Graph(_) => is_free(slot),
        }
    }

    /// For each slot, the first slot of the piece that covers it, or [`NOWHERE`].
    pub(super) fn owners<T: State>(&self, packing: Packing, state: &T) -> Vec<u32> {
        let mut owners = vec![NOWHERE; packing.slots];
        for first in 0..packing.slots {
            let class = packing.get(state, first);
            if class != EMPTY {
                self.fits(class, first, |slot| {
                    owners[slot] = first as u32;
                    true
                });
            }
        }
        owners
    }

    /// Appends a piece's moves, each direction's by their first shortest routes. `enters` says whether the piece may
    /// stand in a slot; for a path, it must refuse `from` and any slot that it has accepted before.
    pub fn moves_of(
        &self,
        class: Class,
        from: usize,
        sense: Sense,
        mut enters: impl FnMut(usize) -> bool,
        hops: &mut Vec<Hop>,
    ) {
        let (mut done, mut last) = (hops.len(), None::<Hop>);
        loop {
            let slot = last.map_or(from, |last| last.to);
            let mut offer = |way: Direction, to: usize| {
                let way = last.map_or(way, |last| last.way);
                hops.extend(enters(to).then_some(Hop { way, from, to }));
            };
            match (&self.floor, last) {
                (Floor::Graph(links), _) => links[slot].iter().for_each(|&to| offer(Direction::Up, to as usize)),
                (Floor::Grid(grid), Some(Hop { way, .. })) if self.reach == Reach::Slide => {
                    grid.next(slot, way).into_iter().for_each(|to| offer(way, to));
                }
                (Floor::Grid(grid), _) => {
                    for way in grid.ways(sense).filter(|&way| self.may_go(class, way)) {
                        grid.next(slot, way).into_iter().for_each(|to| offer(way, to));
                    }
                }
            }
            (last, done) = (hops.get(done).copied(), done + 1);
            if last.is_none() || self.reach == Reach::Step {
                return;
            }
        }
    }

    /// The legal moves, in the order that sorts solutions.
    pub(super) fn steps<T: State>(
        &self,
        packing: Packing,
        state: &T,
        sense: Sense,
    ) -> impl Iterator<Item = Step> + use<T> {
        let (owners, mut visitors, mut hops) = (self.owners(packing, state), vec![NOWHERE; packing.slots], Vec::new());
        for from in (0..packing.slots).filter(|&slot| owners[slot] == slot as u32) {
            let (class, own) = (packing.get(state, from), from as u32);
            visitors[from] = own;
            let enters = |to: usize| {
                std::mem::replace(&mut visitors[to], own) != own
                    && self.fits(class, to, |slot| [NOWHERE, own].contains(&owners[slot]))
            };
            self.moves_of(class, from, sense, enters, &mut hops);
        }
        match self.floor {
            Floor::Grid(_) => hops.sort_by_key(|hop| hop.way as usize),
            Floor::Graph(_) => hops.sort_unstable_by_key(|hop| hop.step()),
        }
        hops.into_iter().map(Hop::step)
    }

    #[inline(never)]
    pub(super) fn canonical_successors<T: State>(
        &self,
        packing: Packing,
        state: &T,
        last: Step,
        tag: u32,
        steps: &mut Vec<(u32, Step)>,
    ) {
        let legal = self.steps(packing, state, Sense::Forwards);
        steps.extend(legal.filter(|&step| !self.is_redundant(last, step)).map(|step| (tag, step)));
    }

    /// Whether `step` after `last` does what one move or none could.
    fn is_redundant(&self, last: Step, step: Step) -> bool {
        let (before, hop) = (Hop::of(last), Hop::of(step));
        let is_same_move = match self.reach {
            Reach::Step => hop.to == before.from,
            Reach::Slide => hop.way.axis() == before.way.axis(),
            Reach::Path => true,
        };
        last != NO_STEP && hop.from == before.to && is_same_move
    }
}
