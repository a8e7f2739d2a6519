//! Moves of one tile by one cell of a grid.
//!
//! The one pruning rule is *parent pruning*: a move is not followed by its inverse. Taking such a pair out of a
//! solution leaves a shorter one, so no shortest solution has it, and the first is kept with all the others.

use super::{EMPTY, Grid, NO_STEP, Packing, State, Step, Traversal};

pub struct Slides {
    pub grid: Grid,
    /// For each traversal, slot and direction: the step that enters the slot, or [`NO_STEP`].
    entering: [Vec<[Step; 4]>; 2],
    one_empty: bool,
    /// The inverse of each step.
    undo: Vec<Step>,
    /// With one empty cell, the canonical successors depend on the last step alone. These are they, with their number.
    successors: Vec<([Step; 3], u32)>,
}

impl Slides {
    pub fn new(grid: &Grid, empty: usize) -> Self {
        let slots = grid.places.len();
        let (mut entering, mut undo) = ([(); 2].map(|()| vec![[NO_STEP; 4]; slots]), vec![NO_STEP; slots * 4]);
        for (from, &direction) in itertools::iproduct!(0..slots, &grid.directions) {
            let Some(to) = grid.next(from, direction) else { continue };
            let (step, back) = (Grid::step(from, direction), Grid::step(to, direction.opposite()));
            entering[Traversal::Forwards as usize][to][direction as usize] = step;
            entering[Traversal::Backwards as usize][from][direction.opposite() as usize] = back;
            undo[step as usize] = back;
        }
        // One of the four moves into the slot that a step has left is its inverse, so at most three remain.
        let follow = |(last, &undo): (usize, &Step)| {
            let steps = entering[Traversal::Forwards as usize][last / 4]
                .into_iter()
                .filter(|&step| step != NO_STEP && step != undo);
            let mut successors = [NO_STEP; 3];
            let count = successors.iter_mut().zip(steps).map(|(successor, step)| *successor = step).count();
            (successors, count as u32)
        };
        let successors = if empty == 1 { undo.iter().enumerate().map(follow).collect() } else { Vec::new() };
        Self { grid: grid.clone(), entering, one_empty: empty == 1, undo, successors }
    }

    /// Visits the legal moves, in the order that sorts solutions.
    #[inline(always)]
    pub fn each<T: State>(&self, packing: Packing, state: &T, traversal: Traversal, mut visit: impl FnMut(Step)) {
        let Some(first) = packing.next_empty(state, 0) else { return };
        for direction in 0..4 {
            let mut to = first;
            loop {
                let step = self.entering[traversal as usize][to][direction];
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
        if let Some(&(successors, count)) = self.successors.get(last as usize) {
            // Writing all three and taking some back needs no branch on how many there are.
            let end = steps.len() + count as usize;
            steps.extend(successors.map(|step| (tag, step)));
            return steps.truncate(end);
        }
        self.all_but_undo(packing, state, last, tag, steps);
    }

    #[inline(never)]
    fn all_but_undo<T: State>(&self, packing: Packing, state: &T, last: Step, tag: u32, steps: &mut Vec<(u32, Step)>) {
        let undo = self.undo.get(last as usize).copied();
        self.each(packing, state, Traversal::Forwards, |step| {
            steps.extend((Some(step) != undo).then_some((tag, step)))
        });
    }
}
