//! Different starts whose shortest solutions are proved to have a given number of moves.
//!
//! A `ball` grows backwards from the goals, and each start comes from the first of these that can give it:
//!
//! 1. If the ball has the layer, the start is drawn from it. Only so is a layer known to have no more.
//! 2. If the ball reaches halfway, a `meeting` in the middle draws it, uniformly too. The ball gets its next layer once
//!    these draws have cost as much as that will, so a few starts need only a small ball.
//! 3. Otherwise a `climb` finds it, and a warning says that the starts are not uniform.

use std::ops::ControlFlow;

use hashbrown::{HashMap, HashSet};
use rand::{RngExt, SeedableRng};
use serde::{Serialize, Serializer};

use super::ball::{Ball, Growth, MOST_STATES};
use super::climb::{Climber, Ground};
use super::meeting::Meeting;
use super::population::Population;
use super::{Distances, ScrambleError, check_has_goal, is_decidable, no_solved_position, solved_position, with_goals};
use crate::control::Limits;
use crate::plan::Solver;
use crate::platform::random_seed;
use crate::puzzle::{Position, Puzzle};
use crate::space::Store;
use crate::suboptimal::Random;

/// Once the ball is full, a meeting may make so many states for each start that it gives, which takes some hundredths
/// of a second. It begins with the allowance of `STARTS_IN_ADVANCE`.
const WORK_PER_START: u64 = 500_000;
const STARTS_IN_ADVANCE: u64 = 8;

/// A start, and the proved length of its shortest solution. It serializes as the command's JSON.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Level {
    /// The start.
    #[serde(serialize_with = "as_text")]
    pub position: Position,
    /// The moves in its shortest solution.
    pub distance: u64,
    /// Whether every start at that distance had the same chance, but for those that were given before.
    #[serde(rename = "uniform")]
    pub is_uniform: bool,
}

fn as_text<S: Serializer>(position: &Position, out: S) -> Result<S::Ok, S::Error> {
    out.collect_str(position)
}

impl Solver {
    /// A random start whose shortest solution is proved to have one of these numbers of moves. The same `seed` gives the
    /// same one, and no seed a new one each time.
    ///
    /// ```
    /// let (puzzle, mut solver) = (fewest::Puzzle::named("tiles:4x4")?, fewest::Solver::new(Default::default()));
    /// let level = solver.scramble_at(&puzzle, 12.into(), Some(1))?;
    /// assert_eq!(solver.solve(&puzzle, &level.position)?.length, Some(12));
    /// # Ok::<(), fewest::Error>(())
    /// ```
    pub fn scramble_at(
        &mut self,
        puzzle: &Puzzle,
        distances: Distances,
        seed: Option<u64>,
    ) -> Result<Level, ScrambleError> {
        let mut first = None;
        self.scramble_each_at(puzzle, distances, seed, |level| {
            first = Some(level);
            ControlFlow::Break(())
        })?;
        Ok(first.expect("only a break ends the starts without an error"))
    }

    /// Hands such starts to `take`, all different, until it breaks or an error says why there are no more. For each
    /// start, every distance that still has one is equally likely.
    pub fn scramble_each_at(
        &mut self,
        puzzle: &Puzzle,
        distances: Distances,
        seed: Option<u64>,
        mut take: impl FnMut(Level) -> ControlFlow<()>,
    ) -> Result<(), ScrambleError> {
        self.levels(puzzle, distances, seed.unwrap_or_else(random_seed), MOST_STATES, &mut take)
    }

    /// The same, with a ball of at most so many states.
    pub(crate) fn levels(
        &mut self,
        puzzle: &Puzzle,
        distances: Distances,
        seed: u64,
        most_states: usize,
        take: &mut dyn FnMut(Level) -> ControlFlow<()>,
    ) -> Result<(), ScrambleError> {
        let budget = self.defaults.budget(&self.options, puzzle, 1);
        let limits = budget.limits()?;
        let pieces = puzzle.pieces().map_err(ScrambleError::Invalid)?;
        let puzzle = &*puzzle.admit(pieces).map_err(ScrambleError::Invalid)?;
        // As in any scramble, the starts are positions of the real puzzle, even if the goal asks for less than that.
        let is_tolerant_group =
            puzzle.tolerance > 0 && puzzle.rules.permutations().is_some() && is_decidable(puzzle, pieces);
        let solved = solved_position(puzzle, pieces, &limits).or(puzzle.goal.complete().filter(|_| is_tolerant_group));
        let subgroup = puzzle.goal.subgroup();
        let pieces = subgroup.map(|subgroup| &subgroup.solved).or(solved).unwrap_or(pieces);
        if puzzle.tolerance == 0 {
            check_has_goal(puzzle, pieces)?;
        }
        let whole =
            solved.filter(|_| subgroup.is_none()).map(|solved| with_goals(&puzzle.exact(), vec![solved.clone()]));

        let mut population = Population::new(puzzle, pieces, whole.as_ref());
        let has_proofs = whole.is_none() || is_decidable(puzzle, pieces);
        let ball = if has_proofs { Ball::new(&mut population, most_states, &limits)? } else { None };
        let (mut ball, asked) = match (ball, &whole) {
            (Some(ball), _) => (ball, None),
            // Walks in the real puzzle cannot leave it.
            (None, whole) => {
                let real = Population::new(whole.as_ref().expect("without one, every goal is real"), pieces, None);
                let asked = std::mem::replace(&mut population, real);
                (Ball::new(&mut population, most_states, &limits)?.expect("every goal of it is real"), Some(asked))
            }
        };
        if ball.last_layer().is_empty() {
            return Err(no_solved_position());
        }
        // Free moves before a solution, or a goal in another grip, may make a start nearer than the ball has it.
        if asked.is_some() || puzzle.has_free_moves() || puzzle.has_grips_apart() {
            ball.growth = Growth::Sample;
        }
        let mut draws = Draws {
            given: Store::new(asked.as_ref().unwrap_or(&population).space.words()),
            population,
            asked,
            ball,
            undrawn: HashMap::new(),
            efforts: HashMap::new(),
            work_at_this_radius: 0,
            climber: Climber::new(self, puzzle),
            has_climbed: false,
            random: Random::seed_from_u64(seed),
            limits,
        };
        draws.run(distances, take)
    }
}

/// What the meetings at one distance have cost and given since the ball was full.
#[derive(Default)]
struct Effort {
    work: u64,
    starts: u64,
}

struct Draws<'a> {
    /// Where the ball and the walks are.
    population: Population<'a>,
    /// The population of the puzzle as it was asked, if that is another. It tells which starts are different.
    asked: Option<Population<'a>>,
    ball: Ball,
    given: Store,
    /// For each layer of the ball that has been drawn from, the numbers of its other states.
    undrawn: HashMap<u64, Vec<u32>>,
    efforts: HashMap<u64, Effort>,
    /// The states that meetings have made since the ball last grew.
    work_at_this_radius: u64,
    climber: Climber<'a>,
    has_climbed: bool,
    random: Random,
    limits: Limits<'a>,
}

impl Draws<'_> {
    fn run(
        &mut self,
        distances: Distances,
        take: &mut dyn FnMut(Level) -> ControlFlow<()>,
    ) -> Result<(), ScrambleError> {
        let Distances { least, mut most } = distances;
        // The distances up to `most` that have no more starts, or none that can be found.
        let mut spent = HashSet::new();
        let mut has_given_up = false;
        while least <= most && spent.len() as u64 <= most - least {
            let distance = self.random.random_range(least..=most);
            if spent.contains(&distance) {
                continue;
            }
            self.limits.allow(self.ball.bytes() + self.given.bytes())?;
            if let Some(level) = self.level_at(distance)? {
                if take(level).is_break() {
                    return Ok(());
                }
                continue;
            }
            spent.insert(distance);
            if !self.is_listed(distance) {
                has_given_up = true;
                most = most.min(self.farthest());
            } else if self.ball.growth == Growth::Complete {
                most = most.min(self.ball.radius());
            }
            spent.retain(|&distance| distance <= most);
        }
        // Layers of states that remember a move may have no start, and only those beyond them tell if any is farther.
        while self.ball.growth == Growth::Possible && self.farthest() < least {
            self.ball.grow(&*self.population.space, &self.limits)?;
        }
        let (count, farthest) = (self.given.len() as u64, self.farthest());
        Err(if has_given_up {
            ScrambleError::NotFound { count, farthest }
        } else if self.ball.growth == Growth::Complete && least > farthest {
            ScrambleError::TooFar { farthest }
        } else {
            ScrambleError::NoMore { count }
        })
    }

    /// Whether the ball has all the states at `distance`, even if those are none.
    fn is_listed(&self, distance: u64) -> bool {
        match self.ball.growth {
            Growth::Possible | Growth::Full => distance <= self.ball.radius(),
            Growth::Complete => true,
            Growth::Sample => false,
        }
    }

    /// The greatest distance that any start is known to have.
    fn farthest(&self) -> u64 {
        let has_start =
            |&distance: &u64| self.ball.layer(distance).any(|number| self.population.is_start(self.ball.get(number)));
        let met = self.efforts.iter().filter(|(_, effort)| effort.starts > 0).map(|(&distance, _)| distance);
        met.chain((0..=self.ball.radius()).rfind(has_start)).fold(self.climber.farthest, u64::max)
    }

    fn level_at(&mut self, distance: u64) -> Result<Option<Level>, ScrambleError> {
        let state = loop {
            self.limits.check()?;
            if self.is_listed(distance) {
                let Some(state) = self.draw_from_ball(distance) else { return Ok(None) };
                break state;
            } else if let Some(most_predecessors) = self.bound_for_meeting(distance) {
                if let Some(state) = self.draw_by_meeting(distance, most_predecessors)? {
                    break state;
                }
            } else if self.ball.growth == Growth::Possible {
                self.ball.grow(&*self.population.space, &self.limits)?;
                self.work_at_this_radius = 0;
            } else {
                return Ok(self.climb(distance)?.map(|position| Level { position, distance, is_uniform: false }));
            }
        };
        let position = self.population.position(&state, &mut self.random, &self.limits)?;
        Ok(Some(Level { position, distance, is_uniform: true }))
    }

    fn draw_from_ball(&mut self, distance: u64) -> Option<Vec<u64>> {
        let layer = (distance <= self.ball.radius()).then(|| self.ball.layer(distance))?;
        let undrawn = self.undrawn.entry(distance).or_insert_with(|| layer.map(|number| number as u32).collect());
        while !undrawn.is_empty() {
            let state = self.ball.get(undrawn.swap_remove(self.random.random_range(0..undrawn.len())) as usize);
            if self.population.is_start(state) && self.given.add(state) {
                return Some(state.to_vec());
            }
        }
        None
    }

    /// The most predecessors of a state, if a meeting can reach `distance` and is the cheapest way there.
    fn bound_for_meeting(&self, distance: u64) -> Option<usize> {
        let is_worth_it = match self.ball.growth {
            Growth::Possible => {
                let next_layer = self.ball.last_layer().len() as f64 * self.population.space.branching();
                (self.work_at_this_radius as f64) < next_layer
            }
            Growth::Full => (self.efforts.get(&distance))
                .is_none_or(|effort| effort.work < WORK_PER_START * (effort.starts + STARTS_IN_ADVANCE)),
            Growth::Complete | Growth::Sample => false,
        };
        // The search from the start's side is then no larger than the ball.
        let is_halfway = distance <= 2 * self.ball.radius();
        self.population.most_predecessors().filter(|_| is_worth_it && is_halfway)
    }

    fn draw_by_meeting(&mut self, distance: u64, most_predecessors: usize) -> Result<Option<Vec<u64>>, ScrambleError> {
        let (space, mut work) = (&*self.population.space, 0);
        let mut meeting = Meeting { space, ball: &self.ball, most_predecessors, work: &mut work };
        let state = meeting.draw(distance, &mut self.random, &self.limits)?.filter(|state| self.given.add(state));
        self.work_at_this_radius += work;
        if self.ball.growth == Growth::Full {
            let effort = self.efforts.entry(distance).or_default();
            effort.work += work;
            effort.starts += u64::from(state.is_some());
        }
        Ok(state)
    }

    fn climb(&mut self, distance: u64) -> Result<Option<Position>, ScrambleError> {
        let Self { population, asked, ball, given, climber, random, limits, .. } = self;
        let limits = limits.beside(ball.bytes() + given.bytes());
        let mut is_new =
            |own: &Population<'_>, start: &Position| given.add(&asked.as_ref().unwrap_or(own).state(start));
        let start = climber.find(distance, Ground { population, ball }, &mut is_new, random, &limits)?;
        if start.is_some() && !std::mem::replace(&mut self.has_climbed, true) {
            limits.warn(
                "these starts cannot be listed, so they come from random walks: \
                 their distances are proved, but they are not uniformly random",
            );
        }
        Ok(start)
    }
}
