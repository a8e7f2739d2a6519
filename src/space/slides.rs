//! Moves of one tile by one cell of a grid.

use super::{EMPTY, Grid, NO_STEP, Packing, Sense, State, Step};

pub struct Slides {
    pub grid: Grid,
    /// For each sense, slot and direction: the step that enters the slot, or [`NO_STEP`].
    entering: [Vec<[Step; 4]>; 2],
    one_empty: bool,
    /// For each step.
    undo: Vec<Step>,
    /// With one empty cell, for each step: those that can follow it, and how many they are.
    followers: Vec<([Step; 3], u32)>,
}

impl Slides {
    pub fn new(grid: &Grid, empty: usize) -> Self {
        let slots = grid.places.len();
        let (mut entering, mut undo) = ([(); 2].map(|()| vec![[NO_STEP; 4]; slots]), vec![NO_STEP; slots * 4]);
        for (from, &way) in itertools::iproduct!(0..slots, &grid.directions) {
            let Some(to) = grid.next(from, way) else { continue };
            let (step, back) = (Grid::step(from, way), Grid::step(to, way.opposite()));
            entering[Sense::Forwards as usize][to][way as usize] = step;
            entering[Sense::Backwards as usize][from][way.opposite() as usize] = back;
            undo[step as usize] = back;
        }
        // One of the four ways into the slot that a step has left leads back, so three are the most.
        let follow = |(last, &undo): (usize, &Step)| {
            let steps = entering[Sense::Forwards as usize][last / 4]
                .into_iter()
                .filter(|&step| step != NO_STEP && step != undo);
            let mut followers = [NO_STEP; 3];
            let count = followers.iter_mut().zip(steps).map(|(follower, step)| *follower = step).count();
            (followers, count as u32)
        };
        let followers = if empty == 1 { undo.iter().enumerate().map(follow).collect() } else { Vec::new() };
        Self { grid: grid.clone(), entering, one_empty: empty == 1, undo, followers }
    }

    /// Visits the legal moves, in the order that sorts solutions.
    #[inline(always)]
    pub fn each<T: State>(&self, packing: Packing, state: &T, sense: Sense, mut visit: impl FnMut(Step)) {
        let Some(first) = packing.next_empty(state, 0) else { return };
        for direction in 0..4 {
            let mut to = first;
            loop {
                let step = self.entering[sense as usize][to][direction];
                if step != NO_STEP && packing.get(state, step as usize / 4) != EMPTY {
                    visit(step);
                }
                match if self.one_empty { None } else { packing.next_empty(state, to + 1) } {
                    Some(empty) => to = empty,
                    None => break,
                }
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
        if let Some(&(followers, count)) = self.followers.get(last as usize) {
            // Writing all three and taking some back needs no branch on how many there are.
            let end = steps.len() + count as usize;
            steps.extend(followers.map(|step| (tag, step)));
            return steps.truncate(end);
        }
        self.all_but_undo(packing, state, last, tag, steps);
    }

    #[inline(never)]
    fn all_but_undo<T: State>(&self, packing: Packing, state: &T, last: Step, tag: u32, steps: &mut Vec<(u32, Step)>) {
        let undo = self.undo.get(last as usize).copied();
        self.each(packing, state, Sense::Forwards, |step| steps.extend((Some(step) != undo).then_some((tag, step))));
    }
}
