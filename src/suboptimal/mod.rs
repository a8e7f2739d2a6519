//! Good solutions without proof.
//!
//! A [`SuboptimalSearch`] works in rounds, each as long as it is told. A `Finder` that suits the puzzle's structure gives
//! solutions: `tiles`, `groups`, or for anything else `best_first`. `shorten` then takes out their detours.

mod best_first;
mod groups;
mod shorten;
mod subgroups;
mod tiles;
mod words;

use best_first::BestFirst;
use groups::Groups;
pub use groups::{GroupCache, StageSolver};
use rand::SeedableRng;
use tiles::Tiles;

use crate::control::{Limits, Stop};
use crate::group::{Model, Value};
use crate::heuristic::{Gaps, Travel};
use crate::platform::Instant;
use crate::search::UNREACHABLE;
use crate::space::{AnySpace, Class, Layout, Step};

/// No longer solution is made.
pub const MOST_MOVES: u64 = 20_000_000;

pub type Random = rand::rngs::Xoshiro256PlusPlus;

/// Each better solution's length, and its method.
pub type History = Vec<(usize, &'static str)>;

/// What a finder has for one attempt.
pub struct Round<'a> {
    /// About how long it should take.
    seconds: f64,
    random: &'a mut Random,
    pub expanded: &'a mut u64,
    pub limits: Limits<'a>,
}

enum Found {
    /// With its method, in words that complete "found by …".
    Solution(Vec<Step>, &'static str),
    Nothing,
    /// It has nothing more to give.
    Spent,
}

trait Finder: Send {
    fn find(&mut self, round: &mut Round<'_>) -> Result<Found, Stop>;

    /// Its next attempt cannot be made in less.
    fn least_seconds(&self) -> f64 {
        0.0
    }

    /// Whether its next attempt is so much better than the last that it is worth any time.
    fn is_owed(&self) -> bool {
        false
    }

    /// Frees what it can.
    fn shed(&mut self) {}

    /// What it holds between attempts.
    fn bytes(&self) -> u64 {
        0
    }
}

/// The search for ever better solutions from one start.
pub struct SuboptimalSearch<'a> {
    space: &'a dyn AnySpace,
    start: Vec<u64>,
    /// The last is tried first. The others are there in case it finds nothing.
    finders: Vec<Box<dyn Finder + 'a>>,
    /// Those that had too little memory.
    starved: Vec<Box<dyn Finder + 'a>>,
    random: Random,
    pub best: Option<Vec<Step>>,
    pub history: History,
    pub expanded: u64,
    /// The most positions that the best solution has been shortened among, and what each took.
    gathered: usize,
    node_seconds: f64,
}

impl<'a> SuboptimalSearch<'a> {
    pub fn on_board(space: &'a dyn AnySpace, layout: &'a Layout, start: &'a [Class]) -> Self {
        let (packing, mut travel) = (layout.packing(), None);
        let estimate = move |classes: &[Class]| {
            let state: Box<[u64]> = packing.pack(classes.iter().copied());
            Some(travel.get_or_insert_with(|| Travel::new(layout)).total(packing, &state))
                .filter(|&total| total < UNREACHABLE)
        };
        let mut search = Self::new(space, start, BestFirst::new(space, start, Box::new(estimate), false));
        search.finders.extend(Tiles::new(layout, start).map(|tiles| Box::new(tiles) as _));
        search
    }

    pub fn in_group(
        space: &'a dyn AnySpace,
        model: &'a Model,
        start: &'a [Value],
        cache: &'a mut GroupCache,
        solver: &'a mut dyn StageSolver,
    ) -> Self {
        let gaps = Gaps::new(model)
            .filter(|gaps| gaps.is_strong && model.moves.len() > model.slots() / 2 && model.goal_count() < 1.5);
        let is_trusted = gaps.is_some();
        let estimate = move |values: &[Value]| {
            let unmet = |goal: &Vec<_>| {
                (0..goal.len()).filter(|&slot| !model.orbit(slot).meets(values[slot], &goal[slot])).count() as u32
            };
            gaps.as_ref().map(|gaps| gaps.count(|slot| values[slot])).or_else(|| model.goals.iter().map(unmet).min())
        };
        let mut search = Self::new(space, start, BestFirst::new(space, start, Box::new(estimate), is_trusted));
        if let Some(groups) = Groups::new(model, start, cache, solver) {
            search.finders.insert(usize::from(!is_trusted), Box::new(groups));
        }
        search
    }

    fn new(space: &'a dyn AnySpace, start: &[Class], last_resort: BestFirst<'a>) -> Self {
        let start = space.pack(start);
        Self {
            best: space.is_goal(&start).then(Vec::new),
            finders: vec![Box::new(last_resort)],
            starved: Vec::new(),
            random: Random::seed_from_u64(0),
            history: Vec::new(),
            expanded: 0,
            gathered: 0,
            node_seconds: shorten::node_seconds(space),
            space,
            start,
        }
    }

    /// The least that a round can gain anything in. It is infinite when nothing is left to try.
    pub fn least_seconds(&self, memory: u64) -> f64 {
        let finding = self.finders.last().map_or(f64::INFINITY, |finder| finder.least_seconds());
        let nodes = (2 * self.gathered).max(self.best.as_ref().map_or(usize::MAX, Vec::len));
        let fits = self.finders.is_empty() && (self.gathered * (8 * self.start.len() + 48)) as u64 / 4 < memory;
        finding.min(if fits && self.best.is_some() { nodes as f64 * self.node_seconds } else { f64::INFINITY })
    }

    /// Whether it has a solution, and no far better one is within easy reach.
    pub fn is_content(&self) -> bool {
        self.best.is_some() && !self.finders.last().is_some_and(|finder| finder.is_owed())
    }

    /// Whether it is down to a search that may never find anything.
    pub fn is_groping(&self) -> bool {
        self.best.is_none() && self.finders.len() <= 1
    }

    /// Tries again the finders that had too little memory, if it still has no solution.
    pub fn revive(&mut self) {
        if self.best.is_none() {
            self.finders.extend(self.starved.drain(..).rev());
        }
    }

    fn offer(&mut self, steps: Vec<Step>, method: &'static str) {
        if self.best.as_ref().is_none_or(|best| steps.len() < best.len()) {
            self.history.push((steps.len(), method));
            self.best = Some(steps);
        }
    }

    /// Works for about so many `seconds`. A limit leaves the best solution as it is, or better.
    pub fn round(&mut self, seconds: f64, limits: &Limits<'_>) -> Result<(), Stop> {
        if self.best.as_ref().is_some_and(Vec::is_empty) {
            return Ok(());
        }
        let limits = limits.beside(self.best.as_deref().map_or(0, size_of_val) as u64);
        let Self { finders, random, expanded, .. } = self;
        let Some(finder) = finders.last_mut() else { return self.shorten(seconds, &limits) };
        match finder.find(&mut Round { seconds: 0.9 * seconds, random, expanded, limits }) {
            Ok(Found::Solution(steps, method)) => {
                let (held, had_none) = (finder.bytes(), self.best.is_none());
                self.finders.drain(..self.finders.len() - 1);
                let known = self.history.len();
                self.offer(steps, method);
                if self.history.len() > known && !had_none {
                    self.gathered = 0;
                    self.shorten(seconds / 20.0, &limits.beside(held))?;
                }
            }
            Ok(Found::Nothing) => {}
            Ok(Found::Spent) => _ = self.finders.pop(),
            Err(Stop::Memory) => self.starved.extend(self.finders.pop().map(|mut finder| {
                finder.shed();
                finder
            })),
            Err(stop) => return Err(stop),
        }
        Ok(())
    }

    fn shorten(&mut self, seconds: f64, limits: &Limits<'_>) -> Result<(), Stop> {
        let nodes = (seconds / self.node_seconds) as usize;
        let Some(mut steps) = self.best.clone().filter(|best| best.len() <= nodes) else { return Ok(()) };
        let (began, before) = (Instant::now(), steps.len());
        let ended = shorten::shorten(self.space, &self.start, &mut steps, nodes, limits);
        // A solution that has changed has new neighbours.
        self.gathered = if steps.len() < before { nodes / 4 } else { self.gathered.max(nodes) };
        self.node_seconds = (began.elapsed().as_secs_f64() / nodes.max(1) as f64).max(self.node_seconds / 2.0);
        self.expanded += nodes as u64;
        self.offer(steps, "shortening that");
        ended
    }
}
