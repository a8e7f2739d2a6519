//! Breadth-first search from the start and from the goals, a whole layer at a time, until they meet.
//!
//! While the sides share nothing, every solution is longer than their depths together. So the
//! first positions that they share are the middles of all shortest solutions (Pohl, 1969). Plain
//! breadth-first search is this with no turn for the goals' side.

use super::{Layers, Search, Turn};
use crate::control::{Pace, Stop, Watch};
use crate::space::{Space, State, Step};
use crate::wording::{counted, thousands};

pub struct Bidirectional<'a, S: Space> {
    space: &'a S,
    start: &'a S::State,
    forward: Layers<S::State>,
    /// Outlives the search, for the next start. Until it has a layer, the goal test stands in for it.
    backward: &'a mut Layers<S::State>,
    /// How many starts will use the backward side: none, in plain breadth-first search.
    sharers: u64,
    /// Which positions of the forward side are on a shortest solution.
    useful: Vec<bool>,
    shared: usize,
    lower_bound: u32,
    expanded: u64,
}

impl<'a, S: Space> Bidirectional<'a, S> {
    pub fn new(space: &'a S, start: &'a S::State, backward: &'a mut Layers<S::State>, sharers: u64) -> Self {
        let forward = Layers::default();
        Self { space, start, forward, backward, sharers, useful: Vec::new(), shared: 0, lower_bound: 0, expanded: 0 }
    }

    /// Frees both sides. What has been ruled out stays so.
    pub fn release(&mut self) {
        (self.forward, *self.backward) = Default::default();
    }

    fn distance_to_goal(&self, state: &S::State) -> Option<usize> {
        match self.backward.depth() {
            Some(_) => self.backward.depth_of(state),
            None => self.space.is_goal(state).then_some(0),
        }
    }

    fn is_backward_cheaper(&self, watch: &Watch<'_>) -> bool {
        let size = self.backward.depth().map_or(self.space.goal_count(), |_| self.backward.frontier().len() as f64);
        // Later starts pay their share, but not with memory that this one may need.
        let sharers = if self.backward.bytes() < watch.memory / 16 { self.sharers } else { self.sharers.min(1) };
        size < self.forward.frontier().len() as f64 * sharers as f64
    }

    fn grow_forward(&mut self, watch: &Watch<'_>) -> Result<(), Stop> {
        let (space, watch) = (self.space, watch.beside(self.backward.bytes()));
        if self.forward.depth().is_none() {
            self.forward.add(self.start.clone(), &mut Pace::default(), &watch)?;
            self.forward.finish_layer();
            return Ok(());
        }
        self.forward.grow(|state, next| space.successors(state, |_, to| next.push(to)), &mut self.expanded, &watch)
    }

    fn grow_backward(&mut self, watch: &Watch<'_>) -> Result<(), Stop> {
        let (space, watch) = (self.space, watch.beside(self.forward.bytes()));
        // Taken out meanwhile, so that a stop leaves no half-made layer to the next start.
        let mut side = std::mem::take(self.backward);
        if side.depth().is_none() {
            let mut pace = Pace::default();
            space.each_goal(|goal| side.add(goal, &mut pace, &watch))?;
            side.finish_layer();
        } else {
            side.grow(|state, next| space.predecessors(state, |from| next.push(from)), &mut self.expanded, &watch)?;
        }
        *self.backward = side;
        Ok(())
    }

    /// The positions of the forward frontier that the backward side has too.
    fn meeting(&self, watch: &Watch<'_>) -> Result<Vec<usize>, Stop> {
        let (mut pace, mut shared) = (Pace::default(), Vec::new());
        for place in self.forward.frontier() {
            let state = &self.forward.states()[place];
            pace.after(state.bytes(), watch)?;
            shared.extend(self.distance_to_goal(state).map(|_| place));
        }
        Ok(shared)
    }

    /// Marks the forward positions that lead to `layer` without a detour.
    fn trace_back(&mut self, mut layer: Vec<usize>, watch: &Watch<'_>) -> Result<(), Stop> {
        let (forward, mut pace) = (&self.forward, Pace::default());
        self.useful = vec![false; forward.states().len()];
        layer.iter().for_each(|&place| self.useful[place] = true);
        for depth in (0..forward.depth().unwrap_or(0)).rev() {
            for place in std::mem::take(&mut layer) {
                pace.after(self.start.bytes(), watch)?;
                self.space.predecessors(&forward.states()[place], |from| {
                    let earlier = forward.find(&from).filter(|place| forward.layer(depth).contains(place));
                    layer.extend(earlier.filter(|&place| !std::mem::replace(&mut self.useful[place], true)));
                });
            }
        }
        Ok(())
    }

    fn exhausted(&self) -> Option<String> {
        let is_spent = |side: &Layers<S::State>| side.depth().is_some() && side.frontier().is_empty();
        let size = |side: &Layers<S::State>| counted(side.states().len(), "position");
        if is_spent(&self.forward) {
            Some(format!("The start can reach only {}, and the goal is not among them.", size(&self.forward)))
        } else {
            is_spent(self.backward)
                .then(|| format!("Only {} can reach the goal, and the start is not among them.", size(self.backward)))
        }
    }
}

impl<S: Space> Search<S::State> for Bidirectional<'_, S> {
    fn advance(&mut self, _budget: u64, watch: &Watch<'_>) -> Result<Turn, Stop> {
        if self.forward.depth().is_some() && self.is_backward_cheaper(watch) {
            self.grow_backward(watch)?;
        } else {
            self.grow_forward(watch)?;
        }
        let (ahead, shared) = (self.forward.depth().unwrap_or(0), self.meeting(watch)?);
        let Some(behind) = shared.first().and_then(|&place| self.distance_to_goal(&self.forward.states()[place]))
        else {
            self.lower_bound = (ahead + self.backward.depth().unwrap_or(0) + 1) as u32;
            return Ok(self.exhausted().map_or(Turn::Going, Turn::Exhausted));
        };
        (self.lower_bound, self.shared) = ((ahead + behind) as u32, shared.len());
        self.trace_back(shared, watch)?;
        Ok(Turn::Found)
    }

    fn lower_bound(&self) -> u32 {
        self.lower_bound
    }

    fn expanded(&self) -> u64 {
        self.expanded
    }

    fn bytes(&self) -> u64 {
        self.forward.bytes() + self.backward.bytes() + self.useful.len() as u64
    }

    fn leads(&mut self, _: &S::State, _: Step, to: &S::State, depth: u32, _: &Watch<'_>) -> Result<bool, Stop> {
        Ok(if Some(depth as usize) <= self.forward.depth() {
            self.forward.find(to).is_some_and(|at| self.useful[at] && self.forward.layer(depth as usize).contains(&at))
        } else {
            self.distance_to_goal(to) == Some((self.lower_bound - depth) as usize)
        })
    }

    fn explain(&self) -> Vec<String> {
        let Some(ahead) = self.forward.depth() else { return Vec::new() };
        let size = |side: &Layers<S::State>, depth: usize| {
            if Some(depth) <= side.depth() { thousands(side.layer(depth).len()) } else { String::new() }
        };
        let row =
            |depth: &str, ahead: &str, behind: &str| format!("{depth:>7}{ahead:>16}{behind:>16}").trim_end().into();
        let (method, other) = match self.backward.depth() {
            Some(_) => ("Breadth-first search from both ends. Positions at each depth:", "from the goal"),
            None => ("Breadth-first search from the start. Positions at each depth:", ""),
        };
        let mut lines = vec![method.into(), row("depth", "from the start", other)];
        for depth in 0..=ahead.max(self.backward.depth().unwrap_or(0)) {
            lines.push(row(&depth.to_string(), &size(&self.forward, depth), &size(self.backward, depth)));
        }
        let shared = counted(self.shared, "position");
        match (self.shared, (self.lower_bound as usize).saturating_sub(ahead)) {
            (0, _) => {}
            (_, 0) => lines.push(format!("The goal is first met at depth {ahead}, in {shared}.")),
            (_, behind) => {
                lines.push(format!("Depth {ahead} from the start and depth {behind} from the goal share {shared}."));
            }
        }
        lines
    }
}
