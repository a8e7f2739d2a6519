//! Moves of a straight line of tiles by one cell.

use super::{EMPTY, Grid, Hop, NO_STEP, Packing, Sense, State, Step};
use crate::puzzle::Direction;

/// Boards of up to so many slots have their moves listed beforehand.
const LISTED_SLOTS: usize = 64;

pub struct Pushes {
    pub grid: Grid,
    /// With one empty cell, for each slot and axis: the pushes into it across that axis.
    followers: Vec<Vec<Step>>,
    /// Where each push moves its fields equally far within one word: their mask and rotation, by its two ends.
    rotations: Vec<(u64, u32)>,
}

impl Pushes {
    pub fn new(grid: &Grid, packing: Packing, empty: usize) -> Self {
        let mut pushes = Self { grid: grid.clone(), followers: Vec::new(), rotations: Vec::new() };
        let slots = packing.slots;
        if slots > LISTED_SLOTS {
            return pushes;
        }
        let into = |to: usize, way: Direction| grid.ray(to, way.opposite()).map(move |from| Hop { way, from, to });
        if empty == 1 {
            let across = |index: usize| {
                let ways = grid.ways(Sense::Forwards).filter(|way| way.axis() != index % 2);
                ways.flat_map(|way| into(index / 2, way)).map(Hop::step).collect()
            };
            pushes.followers = (0..2 * slots).map(across).collect();
        }
        if packing.words() == 1 && grid.is_plain() {
            pushes.rotations = vec![(0, 0); slots * slots];
            for (to, way) in itertools::iproduct!(0..slots, Direction::ALL) {
                let (mut mask, mut ahead) = (0, to);
                for Hop { from, .. } in into(to, way) {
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
    pub fn each<T: State>(&self, packing: Packing, state: &T, sense: Sense, mut visit: impl FnMut(Step)) {
        for way in self.grid.ways(sense) {
            for to in std::iter::successors(packing.next_empty(state, 0), |&to| packing.next_empty(state, to + 1)) {
                let tiles = self.grid.ray(to, way.opposite()).take_while(|&from| packing.get(state, from) != EMPTY);
                tiles.for_each(|from| visit(Hop { way, from, to }.step()));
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
        let before = Hop::of(last);
        if let Some(followers) = self.followers.get(2 * before.from + before.way.axis()) {
            return steps.extend(followers.iter().map(|&step| (tag, step)));
        }
        self.all_but_redundant(packing, state, last, tag, steps);
    }

    /// A push along the line of the last, into the slot that it has left, does what one push or none could.
    #[inline(never)]
    fn all_but_redundant<T: State>(
        &self,
        packing: Packing,
        state: &T,
        last: Step,
        tag: u32,
        steps: &mut Vec<(u32, Step)>,
    ) {
        let before = Hop::of(last);
        let is_redundant = |hop: Hop| last != NO_STEP && hop.to == before.from && hop.way.axis() == before.way.axis();
        self.each(packing, state, Sense::Forwards, |step| {
            steps.extend((!is_redundant(Hop::of(step))).then_some((tag, step)))
        });
    }

    #[inline(always)]
    pub fn apply<T: State>(&self, packing: Packing, state: &T, step: Step) -> T {
        let Hop { from, to, .. } = Hop::of(step);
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
        let (Hop { way, from, mut to }, mut next) = (Hop::of(step), state.clone());
        while to != from {
            let behind = self.grid.beside[to][way.opposite() as usize] as usize;
            let class = packing.get(state, behind);
            packing.toggle(&mut next, behind, class);
            packing.toggle(&mut next, std::mem::replace(&mut to, behind), class);
        }
        next
    }
}
