//! Random positions that can be solved: uniformly random where the structure allows it, and else by a walk.

use std::ops::ControlFlow;

use itertools::Itertools;
use rand::{RngExt, SeedableRng};

use super::subject::{Setting, Subject};
use super::{Solver, session};
use crate::control::{Stop, Watch};
use crate::error::{Error, Result};
use crate::group::Chain;
use crate::proof::Dealer;
use crate::puzzle::{Direction, Goal, Position, Puzzle, Rules};
use crate::quick::Random;
use crate::space::{AnySpace, Sense, Store};

/// The most words of positions that are made to list them all, and to walk to one.
const WORDS_TO_LIST: f64 = 6e7;
const WORDS_TO_WALK: f64 = 2e7;
/// The most points that are looked at to prove a chain whole.
const WORK_FOR_A_CHAIN: usize = 4_000_000_000;

type Take<'a> = dyn FnMut(Position) -> ControlFlow<()> + 'a;

/// Why there are no scrambles, or no more.
pub enum Unscrambled {
    Impossible(String),
    Stopped(Stop),
}

impl Solver {
    /// Hands positions to `take` until it has enough. They are drawn from those that can reach the goal or,
    /// where that leaves something open, the start once it is known to have a solution.
    pub(crate) fn scramble(
        &mut self,
        puzzle: &Puzzle,
        seed: u64,
        take: &mut Take<'_>,
    ) -> Result<Result<(), Unscrambled>> {
        let budget = self.defaults.budget(&self.options, puzzle, 1);
        let watch = match budget.watch() {
            Ok(watch) => watch,
            Err(stop) => return Ok(Err(Unscrambled::Stopped(stop))),
        };
        let origin = match (puzzle.scramble_origin(), puzzle.start()) {
            (Some(origin), _) => origin.clone(),
            (None, None) => {
                return Err(Error::new("the goal leaves something open, so give a start that has the pieces"));
            }
            (None, Some(start)) => {
                // A seed must give the same positions every time, which a quick solution's end would not.
                let can_undo = match &puzzle.rules {
                    Rules::Sliding(board) => board.directions == Direction::ALL,
                    Rules::Permutation(shuffles) => shuffles.restrictions.is_empty(),
                };
                let asked = std::mem::replace(&mut self.options.quick, can_undo);
                // Any solution will do, so it is not improved until the time is up.
                let time = self.options.time.take();
                let answer = self.search(puzzle, start, &watch, true);
                self.options.time = time;
                self.options.quick = asked;
                let answer = answer?;
                match (answer.solutions.into_iter().next(), answer.stopped) {
                    (_, Some(stop)) => return Ok(Err(Unscrambled::Stopped(stop))),
                    (Some(solution), None) => {
                        if can_undo {
                            start.clone()
                        } else {
                            solution.end
                        }
                    }
                    (None, None) => return Ok(Err(Unscrambled::Impossible(answer.reason.unwrap_or_default()))),
                }
            }
        };
        let mut puzzle = puzzle.admit(&origin)?.into_owned();
        // Pieces that the goal does not name must still get only where they can.
        if puzzle.rules.blocks().is_none() {
            puzzle.goal = Goal::Positions(vec![origin.clone()]);
        }

        let mut drawing =
            Drawing { puzzle: &puzzle, origin: &origin, random: Random::seed_from_u64(seed), take, watch };
        Ok(drawing.run().map_err(Unscrambled::Stopped))
    }
}

struct Drawing<'a, 't> {
    puzzle: &'a Puzzle,
    origin: &'a Position,
    random: Random,
    take: &'a mut Take<'t>,
    watch: Watch<'a>,
}

impl Drawing<'_, '_> {
    fn run(&mut self) -> Result<(), Stop> {
        let (puzzle, origin) = (self.puzzle, self.origin);
        let targets = puzzle.targets(origin);
        if let Rules::Sliding(board) = &puzzle.rules
            && board.has_only_tiles(origin)
            && board.directions == Direction::ALL
        {
            let (dealer, trial) = (Dealer::new(board, origin, &targets), &mut Random::seed_from_u64(0));
            let tries = ((1 << 20) / origin.cells.len()).clamp(40, 2000);
            if (0..tries).filter_map(|_| dealer.deal(trial)).nth(1).is_some() {
                return self.each(|random| dealer.deal(random));
            }
        }
        let subject = Subject::unproved(puzzle, origin, &targets);
        if let Setting::Group(model) = &subject.setting
            && model.bars.is_none()
            && Chain::bytes(model).is_some_and(|bytes| bytes <= self.watch.memory)
        {
            let mut chain = Chain::sketch(model, &(0..model.slots()).collect_vec());
            let is_whole = model.is_plain()
                && chain.rough_order() >= 0.9 * model.arrangements()
                && model.arrangements().is_finite();
            if !is_whole && !chain.complete(WORK_FOR_A_CHAIN, &self.watch) {
                self.watch.check()?;
                self.watch.warn("the group is too large to prove that these are drawn from all of it, though they nearly surely are");
            }
            let (faces, firsts) = (model.faces(&subject.start), model.first_points());
            return self.each(|random| {
                let pull = chain.random(faces.len(), random);
                let values = firsts[..model.slots()].iter().map(|&first| faces[usize::from(pull[first])]).collect_vec();
                Some(subject.position(puzzle, origin, &values))
            });
        }
        let space = session::open(&subject).space();
        match &subject.setting {
            Setting::Group(model) if model.bars.is_none() && model.arrangements() > 1e100 => {
                self.by_any_moves(&subject, &*space, model.moves.len())
            }
            _ => self.by_moves(&subject, &*space),
        }
    }

    fn warn_of_walk(&self) {
        self.watch.warn("this puzzle has too many positions to list, so these come from a random walk: they can be solved, but are not uniformly random");
    }

    /// Where so many `moves` are always legal, a walk need not list them, and may go forwards.
    fn by_any_moves(&mut self, subject: &Subject, space: &dyn AnySpace, moves: usize) -> Result<(), Stop> {
        self.warn_of_walk();
        let (puzzle, origin, mut state, mut slots) =
            (self.puzzle, self.origin, space.packed(&subject.start), subject.start.clone());
        self.each(|random| {
            for _ in 0..WORDS_TO_WALK as usize / state.len() + random.random_range(1..=2) {
                space.make(&mut state, random.random_range(0..moves as u32));
            }
            space.unpack(&state, &mut slots);
            Some(subject.position(puzzle, origin, &slots))
        })
    }

    /// `draw` may fail, and is then asked again.
    fn each(&mut self, mut draw: impl FnMut(&mut Random) -> Option<Position>) -> Result<(), Stop> {
        while draw(&mut self.random).is_none_or(|position| (self.take)(position).is_continue()) {
            self.watch.check()?;
        }
        Ok(())
    }

    fn by_moves(&mut self, subject: &Subject, space: &dyn AnySpace) -> Result<(), Stop> {
        let (puzzle, origin, words) = (self.puzzle, self.origin, space.words());
        let (mut all, mut slots, mut near) = (Store::new(words), subject.start.clone(), Vec::new());
        all.add(&space.packed(&subject.start));
        // With forbidden pairs, the solved position is one for each move that may have led to it.
        if let Setting::Group(_) = subject.setting {
            space.each_solved(&mut |state| self.watch.allow(all.bytes()).map(|()| _ = all.add(state)))?;
        }
        let (solved, each, mut done) = (all.len(), words as f64 * space.usual_moves().max(1.0), 0);
        while done < all.len() && (done as f64) < WORDS_TO_LIST / each && all.bytes() < self.watch.memory / 2 {
            self.watch.check()?;
            let end = all.len().min(done + 1 + (4096.0 / each) as usize);
            space.around(all.run(std::mem::replace(&mut done, end)..end), Sense::Backwards, &mut near);
            near.chunks_exact(words).for_each(|state| _ = all.add(state));
            near.clear();
        }
        let mut position = |state: &[u64]| {
            space.unpack(state, &mut slots);
            (space.packed(&slots) == state).then(|| subject.position(puzzle, origin, &slots))
        };
        if done == all.len() {
            // A start remembers no move.
            return self.each(|random| position(all.get(random.random_range(0..all.len()))));
        }
        self.warn_of_walk();
        let mut beyond = Vec::new();
        let (mut state, steps) =
            (all.get(0).to_vec(), (WORDS_TO_WALK / each).min(50.0 * (subject.start.len() as f64).powi(2)));
        self.each(|random| {
            near.clear();
            space.around(&state, Sense::Backwards, &mut near);
            // An odd number of steps is as likely as an even one.
            for _ in 0..steps as usize + random.random_range(1..=2) {
                let next = near.chunks_exact(words).nth(random.random_range(0..(near.len() / words).max(1)));
                let next = next.unwrap_or_else(|| all.get(random.random_range(0..solved)));
                beyond.clear();
                space.around(next, Sense::Backwards, &mut beyond);
                // No move may lead to an illegal position, so the walk could not go on from one.
                if !beyond.is_empty() {
                    state.copy_from_slice(next);
                    std::mem::swap(&mut near, &mut beyond);
                }
            }
            let mut slots = subject.start.clone();
            space.unpack(&state, &mut slots);
            Some(subject.position(puzzle, origin, &slots))
        })
    }
}
