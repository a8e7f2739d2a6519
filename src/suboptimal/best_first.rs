//! Greedy best-first search, for any space.
//!
//! A weak estimate has wide plateaus. To cross them, the search prefers a *novel* position: one that has some piece in
//! a slot where no earlier position with the same estimate had it. This is best-first width search (Lipovetzky and
//! Geffner, 2017). Its closed list is a [`Store`].

use hashbrown::HashSet;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{Algorithm, Found, Round};
use crate::control::{Pace, Stop};
use crate::platform::Instant;
use crate::space::{AnySpace, Class, NO_STEP, Step, Store};

/// About how far a position is from the goal, or `None` if it cannot get there. It need not be admissible.
pub type Estimate<'a> = Box<dyn FnMut(&[Class]) -> Option<u32> + Send + 'a>;

/// An entry of the open list: its priority, its parent and a move. A position is stored only when it is expanded.
type OpenNode = Reverse<(u64, u32, Step)>;

pub struct BestFirst<'a> {
    space: &'a dyn AnySpace,
    estimate: Estimate<'a>,
    /// Whether the estimate leads to the goal by itself, so that novelty is not needed.
    is_trusted: bool,
    slots: Vec<Class>,
    start: Vec<u64>,
    expanded: Store,
    /// The parent and the move of each expanded position.
    origins: Vec<(u32, Step)>,
    open: BinaryHeap<OpenNode>,
    /// Each estimate, slot and class that have occurred together.
    seen_features: HashSet<(u32, u32, Class)>,
}

impl<'a> BestFirst<'a> {
    pub fn new(space: &'a dyn AnySpace, start: &[Class], estimate: Estimate<'a>, is_trusted: bool) -> Self {
        Self {
            space,
            estimate,
            is_trusted,
            slots: start.to_vec(),
            start: space.pack(start),
            expanded: Store::new(space.words()),
            origins: Vec::new(),
            open: BinaryHeap::from([Reverse((0, 0, NO_STEP))]),
            seen_features: HashSet::new(),
        }
    }

    fn steps_to(&self, last: (u32, Step)) -> Vec<Step> {
        let origins = std::iter::successors(Some(last), |&(parent, _)| Some(self.origins[parent as usize]));
        let mut steps: Vec<Step> = origins.map(|(_, step)| step).take_while(|&step| step != NO_STEP).collect();
        steps.reverse();
        steps
    }

    /// Returns the move to a goal, if one of the position's moves leads to one.
    fn expand(&mut self, state: &[u64]) -> Option<Step> {
        let Self { space, estimate, is_trusted, slots, expanded, open, seen_features, .. } = self;
        let (number, mut solving, mut before) = (expanded.len() as u32 - 1, None, slots.clone());
        space.unpack(state, &mut before);
        space.successors(state, &mut |step, next| {
            solving = solving.or(space.is_goal(next).then_some(step));
            space.unpack(next, slots);
            let Some(distance) = estimate(slots).filter(|_| expanded.find(next).is_none()) else { return };
            let changed =
                (0..).zip(slots.iter().zip(&before)).filter(|(_, (now, before))| !*is_trusted && now != before);
            let is_novel = changed
                .fold(false, |is_novel, (slot, (&class, _))| seen_features.insert((distance, slot, class)) | is_novel);
            open.push(Reverse((u64::from(!is_novel) << 32 | u64::from(distance), number, step)));
        });
        solving
    }
}

impl Algorithm for BestFirst<'_> {
    fn find(&mut self, round: &mut Round<'_>) -> Result<Found, Stop> {
        let (began, mut pace, mut state) = (Instant::now(), Pace::default(), self.start.clone());
        while let Some(Reverse((_, parent, step))) = self.open.pop() {
            if step != NO_STEP {
                state.copy_from_slice(self.expanded.get(parent as usize));
                self.space.apply(&mut state, step);
            }
            if !self.expanded.add(&state) {
                continue;
            }
            self.origins.push((parent, step));
            *round.expanded += 1;
            if let Some(step) = self.expand(&state) {
                let steps = self.steps_to((self.expanded.len() as u32 - 1, step));
                self.free_memory();
                self.open.clear();
                return Ok(Found::Solution(steps, "best-first search"));
            }
            if pace.is_due(self.slots.len() * self.space.branching() as usize) {
                round.limits.check()?;
                round.limits.allow(self.bytes())?;
                if began.elapsed().as_secs_f64() > round.seconds {
                    return Ok(Found::Nothing);
                }
            }
        }
        Ok(Found::Exhausted)
    }

    fn free_memory(&mut self) {
        self.open = BinaryHeap::from([Reverse((0, 0, NO_STEP))]);
        (self.expanded, self.origins, self.seen_features) = (Store::new(self.start.len()), Vec::new(), HashSet::new());
    }

    fn bytes(&self) -> u64 {
        let lists = size_of_val(&*self.origins)
            + size_of::<OpenNode>() * self.open.len()
            + 3 * self.seen_features.allocation_size();
        self.expanded.bytes() + lists as u64
    }
}
