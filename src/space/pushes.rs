//! Moves of a straight line of tiles by one cell.
//!
//! A push leaves empty the slot of its last tile. A second push into that slot along the same axis is pruned. If it
//! goes the same way, the two are one longer push. If it goes back, it undoes the first in part, in whole, or with some
//! more tiles, and the two are one shorter push, none, or one push of those further tiles. In each case a solution with
//! the pair can be shortened, so every shortest solution is kept.

use super::{Displacement, EMPTY, Grid, NO_STEP, Packing, State, Step, Traversal};
use crate::puzzle::Direction;

/// Boards of up to so many slots have their moves listed beforehand. The lists grow with the square of the slots.
const LISTED_SLOTS: usize = 64;

pub struct Pushes {
    pub grid: Grid,
    /// With one empty cell, the canonical successors: for each slot and axis, the pushes into it across that axis.
    successors: Vec<Vec<Step>>,
    /// If a position is one word and the board has no walls, a push moves all its fields equally far. This has their
    /// mask and that rotation, by the push's two ends.
    rotations: Vec<(u64, u32)>,
}

impl Pushes {
    pub fn new(grid: &Grid, packing: Packing, empty: usize) -> Self {
        let mut pushes = Self { grid: grid.clone(), successors: Vec::new(), rotations: Vec::new() };
        let slots = packing.slots;
        if slots > LISTED_SLOTS {
            return pushes;
        }
        let into = |to: usize, direction: Direction| {
            grid.ray(to, direction.opposite()).map(move |from| Displacement { direction, from, to })
        };
        if empty == 1 {
            let across = |index: usize| {
                let directions =
                    grid.directions_for(Traversal::Forwards).filter(|direction| direction.axis() != index % 2);
                directions.flat_map(|direction| into(index / 2, direction)).map(Displacement::step).collect()
            };
            pushes.successors = (0..2 * slots).map(across).collect();
        }
        if packing.words() == 1 && grid.is_plain() {
            pushes.rotations = vec![(0, 0); slots * slots];
            for (to, direction) in itertools::iproduct!(0..slots, Direction::ALL) {
                let (mut mask, mut ahead) = (0, to);
                for Displacement { from, .. } in into(to, direction) {
                    mask |= u64::from(packing.full()) << packing.offset(from);
                    let rotation = packing.offset(ahead).wrapping_sub(packing.offset(from)) % 64;
                    (pushes.rotations[from * slots + to], ahead) = ((mask, rotation as u32), from);
                }
            }
        }
        pushes
    }

    /// Visits the legal moves, in the order that sorts solutions.
    #[inline(always)]
    pub fn each<T: State>(&self, packing: Packing, state: &T, traversal: Traversal, mut visit: impl FnMut(Step)) {
        for direction in self.grid.directions_for(traversal) {
            for to in std::iter::successors(packing.next_empty(state, 0), |&to| packing.next_empty(state, to + 1)) {
                let tiles =
                    self.grid.ray(to, direction.opposite()).take_while(|&from| packing.get(state, from) != EMPTY);
                tiles.for_each(|from| visit(Displacement { direction, from, to }.step()));
            }
        }
    }

    #[inline(always)]
    pub fn canonical_successors<T: State>(
        &self,
        packing: Packing,
        state: &T,
        last: Step,
        tag: u32,
        steps: &mut Vec<(u32, Step)>,
    ) {
        let before = Displacement::of(last);
        if let Some(successors) = self.successors.get(2 * before.from + before.direction.axis()) {
            return steps.extend(successors.iter().map(|&step| (tag, step)));
        }
        self.all_but_redundant(packing, state, last, tag, steps);
    }

    /// Applies the pruning rule to each legal move, where the successors are not listed.
    #[inline(never)]
    fn all_but_redundant<T: State>(
        &self,
        packing: Packing,
        state: &T,
        last: Step,
        tag: u32,
        steps: &mut Vec<(u32, Step)>,
    ) {
        let before = Displacement::of(last);
        let is_redundant = |push: Displacement| {
            last != NO_STEP && push.to == before.from && push.direction.axis() == before.direction.axis()
        };
        self.each(packing, state, Traversal::Forwards, |step| {
            steps.extend((!is_redundant(Displacement::of(step))).then_some((tag, step)))
        });
    }

    #[inline(always)]
    pub fn apply<T: State>(&self, packing: Packing, state: &T, step: Step) -> T {
        let Displacement { from, to, .. } = Displacement::of(step);
        let Some(&(mask, rotation)) = self.rotations.get(from * packing.slots + to) else {
            return self.tile_by_tile(packing, state, step);
        };
        let mut next = state.clone();
        let word = &mut next.as_mut()[0];
        *word = *word & !mask | (*word & mask).rotate_left(rotation);
        next
    }

    #[inline(never)]
    fn tile_by_tile<T: State>(&self, packing: Packing, state: &T, step: Step) -> T {
        let (Displacement { direction, from, mut to }, mut next) = (Displacement::of(step), state.clone());
        while to != from {
            let behind = self.grid.beside[to][direction.opposite() as usize] as usize;
            let class = packing.get(state, behind);
            packing.toggle(&mut next, behind, class);
            packing.toggle(&mut next, std::mem::replace(&mut to, behind), class);
        }
        next
    }
}
