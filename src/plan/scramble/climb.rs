//! Finds starts at a distance by walks that the solver proves, where no uniform draw is affordable.
//!
//! A walk takes moves back from the ball's edge, and the solver finds the true distance of its end. If that is too
//! near, the next walk sets out from there, as in hill climbing. If it is far enough, its shortest solution passes a
//! position at just the distance that is wanted.
//!
//! On a crowded board a random walk seldom gets far, while the puzzle's own start was designed to be far. So once walks
//! have failed there, some set out from that start's shortest solution instead. Where blocks have more goals than a
//! ball holds, few of its sample are near any unsolved position, and the shortest solution may be out of reach. There
//! the walks set out from the end of any solution.

use itertools::Itertools;
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::ScrambleError;
use super::ball::{Ball, Growth};
use super::population::Population;
use crate::control::{Limits, Stop};
use crate::plan::instance::Setting;
use crate::plan::solver::Attempt;
use crate::plan::{Options, Solution, Solver};
use crate::puzzle::{Position, Puzzle};
use crate::space::{Store, Traversal};
use crate::suboptimal::{Blocks, Random};

/// The search for one start is given up after so many walks that got no farther, or ended at a start already given.
const MOST_FAILURES: u64 = 600;
/// After so many such walks in a row it begins again at the ball, since it may be in a dead end.
const FAILURES_PER_CLIMB: u64 = 60;
/// This share of the climbs begins on the solution of the puzzle's own start, once that is known.
const SHARE_FROM_OWN_START: f64 = 0.9;
/// The most words of states that one walk makes.
const WORDS_PER_WALK: f64 = 1e6;

pub struct Climber<'a> {
    solver: &'a mut Solver,
    puzzle: &'a Puzzle,
    options: Options,
    /// How many starts have been solved. As many more are expected, which tells the solver what tables will pay.
    solved: u64,
    /// A solution of the puzzle's own start, once it has been needed.
    own_solution: Option<OwnSolution>,
    /// The greatest distance that has been proved of any start.
    pub farthest: u64,
}

#[derive(Default)]
struct OwnSolution {
    /// From the goal back.
    states: Vec<Vec<u64>>,
    is_shortest: bool,
}

/// Where the walks go.
pub struct Ground<'a, 'p> {
    pub population: &'a mut Population<'p>,
    pub ball: &'a Ball,
}

impl<'a> Climber<'a> {
    pub fn new(solver: &'a mut Solver, puzzle: &'a Puzzle) -> Self {
        // The first shortest solution is the same with any threads and tables, and so are the starts that lie on it.
        let options = Options {
            limit: 1,
            steps: true,
            count: false,
            slack: None,
            quick: false,
            max_length: None,
            explain: false,
            work_dir: None,
            notation: Default::default(),
            ..solver.options.clone()
        };
        Self { solver, puzzle, options, solved: 0, own_solution: None, farthest: 0 }
    }

    /// A start at `distance` that `is_new` accepts, unless the walks find none.
    pub fn find(
        &mut self,
        distance: u64,
        Ground { population, ball }: Ground<'_, '_>,
        is_new: &mut dyn FnMut(&Population<'_>, &Position) -> bool,
        random: &mut Random,
        limits: &Limits<'_>,
    ) -> Result<Option<Position>, ScrambleError> {
        let most_steps = (WORDS_PER_WALK / population.merged().expansion_words()).max(1.0);
        // A walk that was far enough, but gave no new start, is no reason for longer ones.
        let (mut failures, mut short_walks) = (0, 0);
        if ball.growth == Growth::Sample && self.own_solution.is_none() {
            self.own_solution = self.any_own_solution(population, random, limits)?;
        }
        while failures < MOST_FAILURES {
            if failures >= FAILURES_PER_CLIMB && self.own_solution.is_none() {
                self.own_solution = Some(self.shortest_own_solution(population, limits)?);
            }
            let (mut state, mut reached) = self.origin(distance, short_walks / FAILURES_PER_CLIMB, ball, random);
            let mut failures_in_a_row = 0;
            while failures_in_a_row < FAILURES_PER_CLIMB && failures < MOST_FAILURES {
                // A walk that is too long makes a needlessly hard start, so walks get longer only as they fail. Their
                // lengths are then spread evenly on a logarithmic scale.
                let longest =
                    (distance.saturating_sub(reached).max(1) as f64 * (1 + short_walks) as f64).min(most_steps);
                let steps = if short_walks == 0 { longest } else { longest.powf(random.random()) };
                let end = walk(population, ball, &state, steps.round() as u64, random, limits)?;
                let solution = self.solve(&population.position(&end, random, limits)?, limits)?;
                let length = solution.as_ref().map(|solution| solution.length);
                if let Some(solution) = solution.filter(|solution| solution.length >= distance) {
                    let start = self.on_the_way(solution, distance, population.has_memory(), limits)?;
                    if let Some(start) = start.filter(|start| is_new(population, start)) {
                        return Ok(Some(start));
                    }
                    failures += 1;
                    break;
                }
                if length > Some(reached) {
                    failures_in_a_row = 0;
                } else {
                    (failures, short_walks, failures_in_a_row) = (failures + 1, short_walks + 1, failures_in_a_row + 1);
                }
                if let Some(length) = length.filter(|&length| length >= reached) {
                    (state, reached) = (end, length);
                }
            }
        }
        Ok(None)
    }

    /// A state from which to walk towards `distance`, and a distance that it has at least, after so many climbs have failed.
    fn origin(&self, distance: u64, climbs: u64, ball: &Ball, random: &mut Random) -> (Vec<u64>, u64) {
        if let Some(OwnSolution { states, is_shortest }) = &self.own_solution {
            // A solution with detours must be followed further back, to get as far.
            let wanted = if *is_shortest { distance } else { distance.saturating_mul(1 << climbs) };
            let moves = wanted.min(states.len().saturating_sub(1) as u64);
            if moves > ball.radius() && (!is_shortest || random.random_bool(SHARE_FROM_OWN_START)) {
                return (states[moves as usize].clone(), if *is_shortest { moves } else { 1 });
            }
        }
        (ball.get(random.random_range(ball.last_layer())).to_vec(), ball.radius())
    }

    /// Only on a board, and with no tolerance, is a start that can be solved sure to be among the population.
    fn own_start(&self) -> Option<&'a Position> {
        self.puzzle.start().filter(|_| self.puzzle.rules.board().is_some() && self.puzzle.tolerance == 0)
    }

    fn shortest_own_solution(
        &mut self,
        population: &Population<'_>,
        limits: &Limits<'_>,
    ) -> Result<OwnSolution, ScrambleError> {
        let Some(start) = self.own_start() else { return Ok(OwnSolution::default()) };
        let positions = self.solve(start, limits)?.map_or(Vec::new(), |solution| solution.positions);
        let states = positions.iter().rev().map(|position| population.state(position)).collect();
        Ok(OwnSolution { states, is_shortest: true })
    }

    /// It is `None` unless the puzzle has blocks and a start, and has only that start if no solution is found.
    fn any_own_solution(
        &self,
        population: &Population<'_>,
        random: &mut Random,
        limits: &Limits<'_>,
    ) -> Result<Option<OwnSolution>, Stop> {
        let (Setting::Board(layout), Some(start)) = (&population.instance.setting, self.own_start()) else {
            return Ok(None);
        };
        let (space, mut state, mut slots) =
            (&*population.space, population.state(start), population.instance.start.clone());
        space.unpack(&state, &mut slots);
        let Some(search) = Blocks::new(space, layout, &slots) else { return Ok(None) };
        let mut states = vec![state.clone()];
        for step in search.first_solution(random, limits)?.unwrap_or_default() {
            space.apply(&mut state, step);
            states.push(state.clone());
        }
        states.reverse();
        Ok(Some(OwnSolution { states, is_shortest: false }))
    }

    /// The position at `distance` from the end of a shortest `solution`, if that is its distance as a start too.
    fn on_the_way(
        &mut self,
        mut solution: Solution,
        distance: u64,
        has_memory: bool,
        limits: &Limits<'_>,
    ) -> Result<Option<Position>, ScrambleError> {
        let start = solution.positions.swap_remove((solution.length - distance) as usize);
        // The rest of a shortest solution is a shortest one, unless a start may do what the middle of a solution may
        // not: make free moves, or a move that the one before it would forbid.
        let is_in_doubt = has_memory || self.puzzle.has_free_moves();
        let is_proved = !is_in_doubt || self.solve(&start, limits)?.is_some_and(|own| own.length == distance);
        Ok(is_proved.then_some(start))
    }

    fn solve(&mut self, start: &Position, limits: &Limits<'_>) -> Result<Option<Solution>, ScrambleError> {
        let Self { puzzle, ref options, solved: later_starts, .. } = *self;
        let attempt = Attempt { puzzle, start, options, limits: &limits.muted(), later_starts, canonical: None };
        let mut answer = self.solver.search_whole(attempt, None).map_err(ScrambleError::Invalid)?;
        answer.stopped.map_or(Ok(()), Err)?;
        self.solved += 1;
        self.farthest = self.farthest.max(answer.length.unwrap_or(0));
        Ok(answer.solutions.pop())
    }
}

/// Takes so many moves back from `origin`. While it can, the walk keeps out of the ball and off its own path.
fn walk(
    population: &Population<'_>,
    ball: &Ball,
    origin: &[u64],
    steps: u64,
    random: &mut Random,
    limits: &Limits<'_>,
) -> Result<Vec<u64>, Stop> {
    let (mut state, mut path, mut near) = (origin.to_vec(), Store::new(origin.len()), Vec::new());
    for _ in 0..steps {
        limits.check()?;
        path.add(&state);
        near.clear();
        population.space.neighbours(&state, Traversal::Backwards, &mut near);
        // Vector code and portable code may list them in different orders.
        let all = near.chunks_exact(origin.len()).sorted_unstable().collect_vec();
        let onward = all.iter().copied().filter(|next| !ball.has(next) && path.find(next).is_none()).collect_vec();
        let Some(next) = onward.choose(random).or_else(|| all.choose(random)) else { break };
        state.copy_from_slice(next);
    }
    // Of the states that differ only in the last move, a start is the one that has none.
    let mut slots = population.instance.start.clone();
    population.space.unpack(&state, &mut slots);
    Ok(population.space.pack(&slots))
}
