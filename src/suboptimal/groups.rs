//! Good solutions for a permutation puzzle whose moves are always legal.
//!
//! [`Groups`] gets its first solution from a Minkwitz table (`words`). If the group has a chain of `subgroups` with
//! small steps, later rounds solve one [`Stage`] after another in the fewest moves, as the algorithms of Thistlethwaite
//! and Kociemba do for the cube. The exact searches are the caller's, behind [`StageSolver`]. A [`GroupCache`] keeps
//! the table and the stages from one start to the next.

use rand::RngExt;

use super::subgroups::{Stage, stages};
use super::words::alphabet::{Alphabet, Letter, inverted, then};
use super::words::{WORK_GROWTH, Words, pull_of};
use super::{Algorithm, Found, Round};
use crate::control::Stop;
use crate::group::{Chain, Model, Point, Value};
use crate::puzzle::{Position, Puzzle};
use crate::space::Step;

/// The most goals that are tried, as each needs a stabiliser chain of its own.
const MOST_GOALS: usize = 16;
/// A stage's goal only approximates its subgroup. So it is solved up to so many times, after more and more random
/// moves, until a solution ends in the subgroup itself.
const MOST_TRIES: usize = 40;
/// Stages that have once given a solution are kept through so many failed attempts in a row.
const SPARE_FAILURES: u32 = 2;
/// A stage's table may take this long, or as long as the round. Larger ones save a quick answer hardly a move.
const TABLE_SECONDS: f64 = 1.0;
/// The memory that the search for stages takes, beside its chains.
const STAGES_BYTES: u64 = 4 << 20;
/// The points that a pass over the Minkwitz table looks at in a second.
const WORK_A_SECOND: f64 = 4e8;

/// Solves the stages of one chain.
pub trait StageSolver: Send {
    /// The first few shortest solutions of the stage with this number. A step is a move's place in `puzzle`.
    fn solve(
        &mut self,
        stage: usize,
        puzzle: &Puzzle,
        start: &Position,
        round: &mut Round<'_>,
    ) -> Result<Vec<Vec<Step>>, Stop>;

    fn bytes(&self) -> u64;
}

/// What the starts of one model share.
#[derive(Default)]
pub struct GroupCache {
    alphabet: Option<Alphabet>,
    words: Option<Words>,
    stages: Option<Vec<Stage>>,
    spare_failures: u32,
}

pub struct Groups<'a> {
    model: &'a Model,
    start: &'a [Value],
    cache: &'a mut GroupCache,
    solver: &'a mut dyn StageSolver,
    /// An element that takes the start to a goal, and the first word that was found to do so.
    fit: Option<Vec<Point>>,
    word: Option<Vec<Letter>>,
    /// The attempts by stages, and whether one has succeeded.
    attempts: usize,
    is_staged: bool,
}

impl<'a> Groups<'a> {
    /// Returns `None` if the puzzle has restrictions, or its group is too large for a stabiliser chain.
    pub fn new(
        model: &'a Model,
        start: &'a [Value],
        cache: &'a mut GroupCache,
        solver: &'a mut dyn StageSolver,
    ) -> Option<Self> {
        (model.constraints.is_none() && Chain::bytes(model).is_some()).then_some(Self {
            model,
            start,
            cache,
            solver,
            fit: None,
            word: None,
            attempts: 0,
            is_staged: false,
        })
    }

    /// Solves by the Minkwitz table. The first solution is taken as it comes. Later rounds spend half their time on
    /// improving the table, and half on searching it.
    fn by_words(&mut self, round: &mut Round<'_>) -> Result<Option<Vec<Letter>>, Stop> {
        let (model, start, limits) =
            (self.model, self.start, round.limits.beside(Chain::bytes(self.model).unwrap_or(0)));
        round.limits.allow(Chain::bytes(model).unwrap_or(0))?;
        let GroupCache { alphabet, words, .. } = &mut *self.cache;
        let alphabet = &*alphabet.get_or_insert_with(|| Alphabet::new(model, |_| 1));
        self.fit = self.fit.take().or_else(|| words.as_ref()?.fit(model, start));
        for goal in model.goals.iter().take(MOST_GOALS) {
            if self.fit.is_none() {
                limits.check()?;
                self.fit = words.insert(Words::new(model, alphabet, goal)).fit(model, start);
            }
        }
        let (Some(words), Some(fit)) = (words, &self.fit) else { return Ok(None) };
        if self.word.is_some() {
            while (WORK_GROWTH * words.work) as f64 <= round.seconds / 2.0 * WORK_A_SECOND {
                words.improve(alphabet, round.random, &limits)?;
            }
        }
        words.solve(
            (model, alphabet),
            (start, fit),
            if self.word.is_some() { round.seconds / 2.0 } else { 0.0 },
            round.random,
            &limits,
        )
    }

    /// Another word for the element of `word`, stage by stage. Shortest stages need not add up to a short solution, so
    /// attempts must differ: each begins or ends with other random moves, or solves the inverse.
    fn by_stages(&mut self, word: &[Letter], round: &mut Round<'_>) -> Result<Option<Vec<Letter>>, Stop> {
        let GroupCache { alphabet: Some(alphabet), stages: Some(stages), .. } = &*self.cache else { return Ok(None) };
        let is_inverted = self.attempts % 2 == 1 && alphabet.costs.iter().all(|&cost| cost == 1);
        let ends =
            (self.attempts / 2).checked_ilog(alphabet.pulls.len().max(2)).map_or(0, |length| 1 + length as usize);
        let mut letters =
            |count: usize| Vec::from_iter((0..count).map(|_| round.random.random_range(alphabet.letters())));
        let before = if self.attempts % 4 < 2 { ends } else { ends / 2 };
        let (mut found, last) = (letters(before), letters(ends - before));
        let target = if is_inverted { pull_of(alphabet, word) } else { inverted(&pull_of(alphabet, word)) };
        let mut position = then(&then(&pull_of(alphabet, &last), &target), &pull_of(alphabet, &found));
        self.attempts += 1;
        for (index, stage) in stages.iter().enumerate() {
            let Some(more) = solve_stage(self.solver, (index, stage), self.model, alphabet, &position, round)? else {
                return Ok(None);
            };
            position = then(&position, &pull_of(alphabet, &more));
            alphabet.append(&mut found, &more);
        }
        alphabet.append(&mut found, &last);
        Ok(Some(if is_inverted { alphabet.backwards(&found) } else { found }))
    }

    /// One attempt, with limits of its own. Stages that prove too large or too slow are given up.
    fn try_stages(&mut self, word: &[Letter], round: &mut Round<'_>) -> Result<Option<Vec<Letter>>, Stop> {
        let (whole, table_seconds) = (round.limits, round.seconds.max(TABLE_SECONDS));
        round.limits = whole.within(3.0 * table_seconds + 20.0 * self.least_seconds());
        round.limits.most_table_seconds = table_seconds;
        let found = self.by_stages(word, round).unwrap_or_default();
        round.limits = whole;
        whole.check()?;
        match (&found, self.cache.spare_failures) {
            (Some(_), _) => (self.is_staged, self.cache.spare_failures) = (true, SPARE_FAILURES),
            (None, 0) => self.cache.stages = Some(Vec::new()),
            (None, _) => self.cache.spare_failures -= 1,
        }
        Ok(found)
    }

    fn stages(&self) -> &[Stage] {
        self.cache.stages.as_deref().unwrap_or_default()
    }
}

/// A word that takes `position` into the stage's subgroup, if one is found.
fn solve_stage(
    solver: &mut dyn StageSolver,
    (index, stage): (usize, &Stage),
    model: &Model,
    alphabet: &Alphabet,
    position: &[Point],
    round: &mut Round<'_>,
) -> Result<Option<Vec<Letter>>, Stop> {
    for tried in 0..MOST_TRIES {
        let first: Vec<Letter> =
            (0..tried.div_ceil(4)).map(|_| stage.letters[round.random.random_range(0..stage.letters.len())]).collect();
        let start = stage.start(model, &then(position, &pull_of(alphabet, &first)));
        let solutions = solver.solve(index, &stage.puzzle, &start, round)?;
        let words = solutions.iter().map(|steps| {
            first.iter().copied().chain(steps.iter().map(|&step| stage.letters[step as usize])).collect::<Vec<Letter>>()
        });
        let mut words: Vec<_> = words.filter(|word| stage.next.has(then(position, &pull_of(alphabet, word)))).collect();
        if !words.is_empty() {
            return Ok(Some(words.swap_remove(round.random.random_range(0..words.len()))));
        }
    }
    Ok(None)
}

impl Algorithm for Groups<'_> {
    fn find(&mut self, round: &mut Round<'_>) -> Result<Found, Stop> {
        if let (Some(_), None, Some(alphabet)) = (&self.word, &self.cache.stages, &self.cache.alphabet) {
            let fits =
                round.limits.allow(self.bytes() + 4 * Chain::bytes(self.model).unwrap_or(0) + STAGES_BYTES).is_ok();
            self.cache.stages = Some(if fits { stages(self.model, alphabet, &round.limits)? } else { Vec::new() });
            return Ok(Found::Nothing);
        }
        let (word, method) = match self.word.clone() {
            Some(word) if !self.stages().is_empty() => {
                (self.try_stages(&word, round)?, "a chain of subgroups, each stage solved in the fewest moves")
            }
            _ => (self.by_words(round)?, "a stabiliser chain with short sequences"),
        };
        let (Some(word), Some(alphabet)) = (word, &self.cache.alphabet) else {
            return Ok(if self.word.is_some() { Found::Nothing } else { Found::Exhausted });
        };
        let steps = alphabet.spell(&word);
        self.word.get_or_insert(word);
        Ok(Found::Solution(steps, method))
    }

    fn least_seconds(&self) -> f64 {
        self.stages().iter().map(|stage| stage.seconds).sum()
    }

    fn promises_large_gain(&self) -> bool {
        self.word.is_some() && (self.cache.stages.is_none() || !(self.is_staged || self.stages().is_empty()))
    }

    fn bytes(&self) -> u64 {
        self.cache.words.as_ref().map_or(0, Words::bytes) + self.solver.bytes()
    }
}
