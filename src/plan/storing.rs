//! The engines that store their positions, as one search: breadth-first search, and then A* if it suits the puzzle.
//!
//! Breadth-first search is the faster for each position, and needs no table. A* expands fewer positions and stores each
//! in a few bytes, so it takes over a search that has grown large.

use super::astar::AStar;
use super::options::Engine;
use crate::control::{Limits, Stop};
use crate::search::{Bidirectional, Outcome, Search, Slice};
use crate::space::{AnySpace, Class, Layout, State, Step};

/// A start that A* may suit, and the expansions of breadth-first search after which it takes over. It also does when
/// the memory is full.
pub struct Handover<'a> {
    pub space: &'a dyn AnySpace,
    pub layout: &'a Layout,
    pub start: &'a [Class],
    pub after: u64,
}

pub struct Storing<'a, T> {
    bfs: Bidirectional<'a, T>,
    /// The name of that engine.
    first_engine: Engine,
    handover: Option<Handover<'a>>,
    astar: Option<AStar<'a>>,
    /// What breadth-first search had done when A* took over, in lines for a person.
    history: Vec<String>,
}

impl<'a, T: State> Storing<'a, T> {
    pub fn new(bfs: Bidirectional<'a, T>, first_engine: Engine, handover: Option<Handover<'a>>) -> Self {
        Self { bfs, first_engine, handover, astar: None, history: Vec::new() }
    }

    /// The engine that is at work.
    pub fn engine(&self) -> Engine {
        if self.astar.is_some() { Engine::AStar } else { self.first_engine }
    }

    pub fn table_seconds(&self) -> f64 {
        self.astar.as_ref().map_or(0.0, |astar| astar.table_seconds)
    }

    /// Frees all positions. What has been ruled out stays so.
    pub fn release(&mut self) {
        self.bfs.release();
        self.astar.iter_mut().for_each(AStar::release);
    }

    /// Says whether A* has taken over.
    fn hand_over(&mut self) -> bool {
        let Some(Handover { space, layout, start, .. }) = self.handover.take() else { return false };
        self.astar = AStar::new(space, layout, start, self.bfs.expanded());
        if self.astar.is_some() {
            self.history = self.bfs.explain();
            self.bfs.release();
        }
        self.astar.is_some()
    }

    fn astar(&self) -> Option<&dyn Search<T>> {
        self.astar.as_ref().map(|astar| astar as &dyn Search<T>)
    }
}

impl<T: State> Search<T> for Storing<'_, T> {
    fn advance(&mut self, slice: Slice, limits: &Limits<'_>) -> Result<Outcome, Stop> {
        let is_due = |own: &Self| own.handover.as_ref().is_some_and(|handover| own.bfs.expanded() >= handover.after);
        if self.bfs.expanded() == 0 && is_due(self) {
            self.hand_over();
        }
        if let Some(astar) = &mut self.astar {
            return Search::<T>::advance(astar, slice, limits);
        }
        let outcome = self.bfs.advance(slice, limits);
        let is_over = match outcome {
            Ok(Outcome::Deeper) => is_due(self),
            _ => matches!(outcome, Err(Stop::Memory)),
        };
        if is_over && self.hand_over() { Ok(Outcome::Deeper) } else { outcome }
    }

    fn lower_bound(&self) -> u32 {
        self.bfs.lower_bound().max(self.astar().map_or(0, Search::lower_bound))
    }

    fn expanded(&self) -> u64 {
        self.bfs.expanded() + self.astar().map_or(0, Search::expanded)
    }

    fn bytes(&self) -> u64 {
        self.bfs.bytes() + self.astar().map_or(0, Search::bytes)
    }

    fn leads(&mut self, from: &T, step: Step, to: &T, depth: u32, limits: &Limits<'_>) -> Result<bool, Stop> {
        match &mut self.astar {
            Some(astar) => astar.leads(from, step, to, depth, limits),
            None => self.bfs.leads(from, step, to, depth, limits),
        }
    }

    fn explain(&self) -> Vec<String> {
        self.astar().map_or_else(|| self.bfs.explain(), |astar| [self.history.clone(), astar.explain()].concat())
    }
}
