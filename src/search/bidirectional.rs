//! Breadth-first search from the start and from the goals, a layer at a time, until the two sides meet.
//!
//! While the sides share no position, every solution is longer than their depths together. So the
//! first positions that they share are the middles of all shortest solutions (Pohl, 1969). Plain
//! breadth-first search is this with a goals' side that never grows.

use hashbrown::HashSet;

use super::engine::{Outcome, Search, Slice};
use super::layers::{Layers, batch_size};
use crate::control::{Limits, Pace, Stop};
use crate::space::{Space, State, Step, Traversal};
use crate::wording::{counted, thousands};

pub struct Bidirectional<'a, T> {
    space: &'a dyn Space<State = T>,
    start: &'a T,
    forward: Layers<T>,
    /// Outlives the search, for the next start. Until it has a layer, the goal test stands in for it.
    backward: &'a mut Layers<T>,
    /// How many starts will use the backward side: none, in plain breadth-first search.
    sharers: u64,
    /// The side whose next layer has been paused.
    growing: Option<Traversal>,
    /// The places of the forward positions that are on a shortest solution.
    on_solution: HashSet<u32>,
    shared: usize,
    lower_bound: u32,
    expanded: u64,
}

impl<'a, T: State> Bidirectional<'a, T> {
    pub fn new(space: &'a dyn Space<State = T>, start: &'a T, backward: &'a mut Layers<T>, sharers: u64) -> Self {
        let forward = Layers::default();
        Self {
            space,
            start,
            forward,
            backward,
            sharers,
            growing: None,
            on_solution: HashSet::new(),
            shared: 0,
            lower_bound: 0,
            expanded: 0,
        }
    }

    /// Frees both sides. What has been ruled out stays so.
    pub fn release(&mut self) {
        (self.forward, *self.backward) = Default::default();
    }

    fn distance_to_goal(&self, state: &T) -> Option<usize> {
        match self.backward.depth() {
            Some(_) => self.backward.depth_of(state),
            None => self.space.is_goal(state).then_some(0),
        }
    }

    fn is_backward_cheaper(&self, limits: &Limits<'_>) -> bool {
        let size = self.backward.depth().map_or(self.space.goal_count(), |_| self.backward.frontier().len() as f64);
        // Later starts pay their share, but not with memory that this one may need.
        let sharers = if self.backward.bytes() < limits.memory / 16 { self.sharers } else { self.sharers.min(1) };
        size < self.forward.frontier().len() as f64 * sharers as f64
    }

    /// This and the next say whether the side's next layer is finished.
    fn grow_forward(&mut self, slice: Slice, limits: &Limits<'_>) -> Result<bool, Stop> {
        let (space, limits) = (self.space, limits.beside(self.backward.bytes()));
        if self.forward.depth().is_none() {
            self.forward.add(self.start.clone(), &mut Pace::default(), &limits)?;
            self.forward.finish_layer();
            return Ok(true);
        }
        self.forward.grow(space, Traversal::Forwards, slice, &mut self.expanded, &limits)
    }

    fn grow_backward(&mut self, slice: Slice, limits: &Limits<'_>) -> Result<bool, Stop> {
        let (space, limits) = (self.space, limits.beside(self.forward.bytes()));
        // The side is taken out meanwhile, so that an error leaves no broken layers to the next start.
        let mut side = std::mem::take(self.backward);
        let is_finished = if side.depth().is_none() {
            let mut pace = Pace::default();
            space.each_goal(&mut |goal| side.add(goal, &mut pace, &limits))?;
            side.finish_layer();
            true
        } else {
            side.grow(space, Traversal::Backwards, slice, &mut self.expanded, &limits)?
        };
        *self.backward = side;
        Ok(is_finished)
    }

    /// The positions of the forward frontier that the backward side has too.
    fn meeting(&self, limits: &Limits<'_>) -> Result<Vec<usize>, Stop> {
        const AHEAD: usize = 16;
        let (mut pace, mut shared) = (Pace::default(), Vec::new());
        let (states, backward) = (self.forward.states(), &*self.backward);
        // Past the start, a position in an earlier layer would have had its parent met before it.
        let floor = if self.forward.depth() > Some(0) { backward.frontier().start } else { 0 };
        for place in self.forward.frontier() {
            let state = &states[place];
            pace.after(state.bytes(), limits)?;
            let is_shared = if backward.depth().is_some() {
                states.get(place + AHEAD).inspect(|later| backward.request(later));
                backward.find(state, floor).is_some()
            } else {
                self.space.is_goal(state)
            };
            shared.extend(is_shared.then_some(place));
        }
        Ok(shared)
    }

    /// Marks the forward positions that lead to `layer` without a detour.
    fn trace_back(&mut self, mut layer: Vec<usize>, limits: &Limits<'_>) -> Result<(), Stop> {
        let (forward, mut pace, mut found) = (&self.forward, Pace::default(), Vec::new());
        self.on_solution = HashSet::from_iter(layer.iter().map(|&place| place as u32));
        for depth in (0..forward.depth().unwrap_or(0)).rev() {
            for places in std::mem::take(&mut layer).chunks(batch_size(self.space, self.start)) {
                let batch: Vec<T> = places.iter().map(|&place| forward.states()[place].clone()).collect();
                self.space.neighbours(&batch, Traversal::Backwards, &mut found);
                pace.after(found.len() * self.start.bytes(), limits)?;
                let parents = found.drain(..).filter_map(|from| forward.find_in_layer(&from, depth));
                layer.extend(parents.filter(|&place| self.on_solution.insert(place as u32)));
            }
        }
        Ok(())
    }

    fn exhausted(&self) -> Option<String> {
        let is_spent = |side: &Layers<T>| side.depth().is_some() && side.frontier().is_empty();
        let size = |side: &Layers<T>| self.space.counted(side.states().len());
        if is_spent(&self.forward) {
            Some(format!("The start can reach only {}, and the goal is not among them.", size(&self.forward)))
        } else {
            is_spent(self.backward)
                .then(|| format!("Only {} can reach the goal, and the start is not among them.", size(self.backward)))
        }
    }
}

impl<T: State> Search<T> for Bidirectional<'_, T> {
    fn advance(&mut self, slice: Slice, limits: &Limits<'_>) -> Result<Outcome, Stop> {
        let traversal = self.growing.take().unwrap_or_else(|| {
            let is_backward = self.forward.depth().is_some() && self.is_backward_cheaper(limits);
            if is_backward { Traversal::Backwards } else { Traversal::Forwards }
        });
        let is_finished = match traversal {
            Traversal::Forwards => self.grow_forward(slice, limits)?,
            Traversal::Backwards => self.grow_backward(slice, limits)?,
        };
        if !is_finished {
            self.growing = Some(traversal);
            return Ok(Outcome::Paused);
        }
        let (ahead, shared) = (self.forward.depth().unwrap_or(0), self.meeting(limits)?);
        let Some(behind) = shared.first().and_then(|&place| self.distance_to_goal(&self.forward.states()[place]))
        else {
            self.lower_bound = (ahead + self.backward.depth().unwrap_or(0) + 1) as u32;
            return Ok(self.exhausted().map_or(Outcome::Deeper, Outcome::Exhausted));
        };
        (self.lower_bound, self.shared) = ((ahead + behind) as u32, shared.len());
        self.trace_back(shared, limits)?;
        Ok(Outcome::Found)
    }

    fn lower_bound(&self) -> u32 {
        self.lower_bound
    }

    fn expanded(&self) -> u64 {
        self.expanded
    }

    fn bytes(&self) -> u64 {
        self.forward.bytes() + self.backward.bytes() + self.on_solution.allocation_size() as u64
    }

    fn leads(&mut self, _: &T, _: Step, to: &T, depth: u32, _: &Limits<'_>) -> Result<bool, Stop> {
        Ok(if Some(depth as usize) <= self.forward.depth() {
            let place = self.forward.find_in_layer(to, depth as usize);
            place.is_some_and(|place| self.on_solution.contains(&(place as u32)))
        } else {
            self.backward.find_in_layer(to, (self.lower_bound - depth) as usize).is_some()
        })
    }

    fn explain(&self) -> Vec<String> {
        let Some(ahead) = self.forward.depth() else { return Vec::new() };
        let size = |side: &Layers<T>, depth: usize| {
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
