//! Positions by their distance from a source, each stored once.

use std::ops::Range;

use hashbrown::HashTable;

use crate::control::{Pace, Stop, Watch};
use crate::space::State;

pub struct Layers<T> {
    /// In order of distance.
    states: Vec<T>,
    index: HashTable<u32>,
    /// Where each finished layer ends.
    ends: Vec<usize>,
}

impl<T: State> Default for Layers<T> {
    fn default() -> Self {
        Self { states: Vec::new(), index: HashTable::new(), ends: Vec::new() }
    }
}

impl<T: State> Layers<T> {
    /// The distance of the last layer, if there is one.
    pub fn depth(&self) -> Option<usize> {
        self.ends.len().checked_sub(1)
    }

    pub fn states(&self) -> &[T] {
        &self.states
    }

    /// The places in [`states`](Self::states) of the positions at `depth`.
    pub fn layer(&self, depth: usize) -> Range<usize> {
        depth.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[depth]
    }

    pub fn frontier(&self) -> Range<usize> {
        self.depth().map_or(0..0, |depth| self.layer(depth))
    }

    #[inline(always)]
    pub fn find(&self, state: &T) -> Option<usize> {
        self.index.find(state.scatter(), |&place| self.states[place as usize] == *state).map(|&place| place as usize)
    }

    pub fn depth_of(&self, state: &T) -> Option<usize> {
        self.find(state).map(|place| self.ends.partition_point(|&end| end <= place))
    }

    pub fn bytes(&self) -> u64 {
        (self.states.len() * self.states.first().map_or(0, State::bytes) + self.index.allocation_size()) as u64
    }

    /// Adds a position to the layer that is being made, unless some layer has it.
    #[inline(always)]
    pub fn add(&mut self, state: T, pace: &mut Pace, watch: &Watch<'_>) -> Result<(), Stop> {
        if pace.is_due(state.bytes()) {
            watch.check()?;
            watch.allow(self.bytes())?;
        }
        if self.index.len() == self.index.capacity() {
            self.enlarge(watch)?;
        }
        let states = &self.states;
        let rehash = |&place: &u32| states[place as usize].scatter();
        let entry = self.index.entry(state.scatter(), |&place| states[place as usize] == state, rehash);
        if let hashbrown::hash_table::Entry::Vacant(entry) = entry {
            entry.insert(states.len() as u32);
            self.states.push(state);
        }
        Ok(())
    }

    pub fn finish_layer(&mut self) {
        self.ends.push(self.states.len());
    }

    /// Makes the next layer, of the `neighbours` of the last. After an error the layers are of no more use.
    #[inline(always)]
    pub fn grow(
        &mut self,
        neighbours: impl Fn(&T, &mut Vec<T>),
        expanded: &mut u64,
        watch: &Watch<'_>,
    ) -> Result<(), Stop> {
        let (mut pace, mut next) = (Pace::default(), Vec::new());
        for place in self.frontier() {
            *expanded += 1;
            neighbours(&self.states[place], &mut next);
            for state in next.drain(..) {
                self.add(state, &mut pace, watch)?;
            }
        }
        self.finish_layer();
        Ok(())
    }

    /// Grows the index here and not inside the table, where it could be neither stopped nor held to the limit.
    #[cold]
    fn enlarge(&mut self, watch: &Watch<'_>) -> Result<(), Stop> {
        let count = self.states.len();
        let room = (count * if count < 1 << 16 { 4 } else { 2 }).max(200);
        watch.allow(self.bytes() + self.index.allocation_size() as u64)?;
        let states = &mut self.states;
        if room > u32::MAX as usize || states.try_reserve_exact(room - count).is_err() {
            return Err(Stop::Memory);
        }
        let rehash = |&place: &u32| states[place as usize].scatter();
        self.index = HashTable::new();
        self.index.try_reserve(room, rehash).map_err(|_| Stop::Memory)?;
        let mut pace = Pace::default();
        for (state, place) in states.iter().zip(0..) {
            pace.after(state.bytes(), watch)?;
            self.index.insert_unique(state.scatter(), place, rehash);
        }
        Ok(())
    }
}
