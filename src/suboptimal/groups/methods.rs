//! One attempt of each method, within the time that its round has.

use itertools::Itertools;
use rand::RngExt;

use super::{GroupCache, Groups, MOST_NEAR_MOVES, Method, Outcome};
use crate::control::Stop;
use crate::group::{Chain, Model, Value};
use crate::platform::Instant;
use crate::space::Step;
use crate::suboptimal::insertion::{Special, Tools};
use crate::suboptimal::stages::{Attempt, StageHeuristics, Stages};
use crate::suboptimal::words::{WORK_GROWTH, Words};
use crate::suboptimal::{Algorithm, Round, beam};

/// The most goals that are tried, as each needs a stabiliser chain of its own.
const MOST_GOALS: usize = 16;
/// The points that a pass over the Minkwitz table looks at in a second.
const WORK_A_SECOND: f64 = 4e8;

/// A stage's table may take this long, or as long as the round. Larger ones save a quick answer hardly a move.
const TABLE_SECONDS: f64 = 1.0;
/// The memory that the search for stages takes, beside its chains.
const STAGES_BYTES: u64 = 4 << 20;
/// The first beam through the stages is so wide. Each next one is at most so many times wider than the last, and at
/// least so many, and is meant to take this share of the time that is left.
const FIRST_WIDTH: usize = 8;
const MOST_WIDENING: f64 = 16.0;
const LEAST_WIDENING: f64 = 1.3;
const BEAM_SHARE: f64 = 0.7;
/// The first beam gains so much that it may outlast its round: by the time of so many tables, and by so many times its
/// estimate, up to so many seconds.
const FIRST_BEAM_TABLES: f64 = 3.0;
const FIRST_BEAM_CAUTION: f64 = 20.0;
const MOST_FIRST_BEAM_SECONDS: f64 = 10.0;
/// Where a length is asked for, the beam begins so wide and grows by this factor, since it may stop at any width.
const FIRST_WIDTH_FOR_A_LENGTH: usize = 32;
const WIDENING_FOR_A_LENGTH: f64 = 8.0;

/// A skeleton may take this share of a round, and so many seconds at most.
const SKELETON_SHARE: f64 = 0.1;
const MOST_SKELETON_SECONDS: f64 = 2.0;
/// A skeleton may leave parities that no free letter mends. So many are tried, each after more random moves.
const MOST_SKELETONS: usize = 24;

impl Groups<'_> {
    /// Finds `fit`, and says whether there is one.
    fn is_fitted(&mut self, round: &Round<'_>) -> Result<bool, Stop> {
        let (model, start, GroupCache { alphabet, words, .. }) = (self.model, self.start, &mut *self.cache);
        round.limits.allow(Chain::bytes_however_slow(model).unwrap_or(0))?;
        self.fit = self.fit.take().or_else(|| words.as_ref()?.fit(model, start));
        for goal in model.goals.iter().take(MOST_GOALS) {
            if self.fit.is_none() {
                self.fit = words
                    .insert(Words::new(model, alphabet.as_ref().expect("it is made first"), goal, &round.limits)?)
                    .fit(model, start);
            }
        }
        Ok(self.fit.is_some())
    }

    /// Solves by the Minkwitz table. The first solution is taken as it comes. Later rounds spend half their time on
    /// improving the table, and half on searching it.
    pub(super) fn by_words(&mut self, round: &mut Round<'_>) -> Result<Outcome, Stop> {
        self.is_fitted(round)?;
        let (GroupCache { alphabet: Some(alphabet), words: Some(words), .. }, Some(fit)) =
            (&mut *self.cache, &self.fit)
        else {
            return Ok(Outcome::Unsuitable);
        };
        let limits = round.limits.beside(Chain::bytes_however_slow(self.model).unwrap_or(0));
        let seconds = if self.best.is_some() { round.seconds / 2.0 } else { 0.0 };
        while seconds > 0.0 && (WORK_GROWTH * words.work) as f64 <= seconds * WORK_A_SECOND {
            words.improve(alphabet, round.random, &limits)?;
        }
        let word = words.solve((self.model, alphabet), (self.start, fit), seconds, round.random, &limits)?;
        Ok(word.map_or(Outcome::Unsuitable, Outcome::Word))
    }

    /// Searches the stages with wider and wider beams, for as long as the round lasts.
    pub(super) fn by_stages(&mut self, round: &mut Round<'_>) -> Result<Outcome, Stop> {
        if self.cache.stages.is_none() {
            round.limits.allow(self.heuristics.bytes() + 4 * Chain::bytes(self.model).unwrap_or(0) + STAGES_BYTES)?;
            self.cache.stages = Some(Stages::new(self.model, self.alphabet(), &round.limits)?);
        }
        if !matches!(self.cache.stages, Some(Some(_))) || !self.is_fitted(round)? {
            return Ok(Outcome::Unsuitable);
        }
        let (began, whole, mut bound) = (Instant::now(), round.limits, self.best_cost().unwrap_or(u64::MAX));
        let (GroupCache { alphabet: Some(alphabet), stages: Some(Some(stages)), .. }, Some(fit)) =
            (&mut *self.cache, &self.fit)
        else {
            return Ok(Outcome::Unsuitable);
        };
        let (mut outcome, table_seconds, enough) =
            (Outcome::Nothing, round.seconds.max(TABLE_SECONDS), round.enough.unwrap_or(0));
        bound = round.enough.map_or(bound, |enough| bound.min(enough.saturating_add(1)));
        let first_seconds =
            FIRST_BEAM_TABLES * table_seconds + (FIRST_BEAM_CAUTION * stages.seconds).min(MOST_FIRST_BEAM_SECONDS);
        if self.last_beam.is_none() && round.seconds < self.stalled_seconds {
            return Ok(outcome);
        }
        loop {
            let left = round.seconds - began.elapsed().as_secs_f64();
            let (width, most_seconds) = match self.last_beam {
                None if round.enough.is_some() => (FIRST_WIDTH_FOR_A_LENGTH, first_seconds),
                None => (FIRST_WIDTH, first_seconds),
                Some((width, _)) if round.enough.is_some() && left > 0.0 => {
                    ((width as f64 * WIDENING_FOR_A_LENGTH) as usize, f64::INFINITY)
                }
                Some((width, seconds)) => match (BEAM_SHARE * left / seconds).min(MOST_WIDENING) {
                    widening @ LEAST_WIDENING.. => ((width as f64 * widening) as usize, left),
                    _ => return Ok(outcome),
                },
            };
            let width = width.min(Stages::widest(alphabet, whole.memory));
            if self.last_beam.is_some_and(|(last, _)| last >= width) {
                return Ok(if matches!(outcome, Outcome::Nothing) { Outcome::Unsuitable } else { outcome });
            }
            let (entered, tables) = (Instant::now(), self.heuristics.seconds());
            round.limits = whole.within(most_seconds).with_memory(whole.memory / 2);
            round.limits.most_table_seconds = table_seconds;
            let takes_first = round.enough.is_some() && self.last_beam.is_some();
            let attempt = Attempt { alphabet, heuristics: self.heuristics, width, bound, takes_first };
            let found = stages.solve(fit, attempt, round);
            round.limits = whole;
            let Ok(found) = found else {
                self.stalled_seconds = entered.elapsed().as_secs_f64();
                return Ok(outcome);
            };
            self.last_beam = Some((width, entered.elapsed().as_secs_f64() - (self.heuristics.seconds() - tables)));
            if let Some(word) = found {
                (bound, outcome) = (alphabet.cost(&word), Outcome::Word(word));
            }
            if bound <= enough {
                return Ok(outcome);
            }
        }
    }

    /// Solves the special orbits by the other methods, and then the rest by insertions.
    pub(super) fn by_insertion(&mut self, round: &mut Round<'_>) -> Result<Outcome, Stop> {
        let (model, start) = (self.model, self.start);
        if self.cache.insertion.is_none() {
            let tools = Tools::new(model, self.alphabet(), &round.limits)?;
            self.cache.insertion = Some(
                tools
                    .map(|tools| (Special::new(model, &tools), tools))
                    .map(|(special, tools)| (tools, special, Box::default())),
            );
        }
        let GroupCache { alphabet: Some(alphabet), insertion: Some(Some((tools, special, cache))), .. } =
            &mut *self.cache
        else {
            return Ok(Outcome::Unsuitable);
        };
        let (began, seconds) = (Instant::now(), round.seconds);
        for tried in 0..MOST_SKELETONS {
            let first = (0..tried.div_ceil(4)).map(|_| round.random.random_range(0..model.moves.len())).collect_vec();
            let moved = special.position(
                &first.iter().fold(start.to_vec(), |position, &step| model.after(&position, &model.moves[step])),
            );
            let mut own = Round {
                seconds: (SKELETON_SHARE * seconds).min(MOST_SKELETON_SECONDS),
                enough: None,
                ..round.reborrow()
            };
            let Some(steps) = Groups::skeleton(&special.model, &moved, cache, self.heuristics, &mut own)? else {
                return Ok(Outcome::Unsuitable);
            };
            let mut skeleton = Vec::new();
            for step in first.into_iter().chain(steps.into_iter().map(|step| step as usize)) {
                _ = alphabet.of_steps[step].map(|letter| alphabet.push(&mut skeleton, letter));
            }
            let end = alphabet
                .spell(&skeleton)
                .into_iter()
                .fold(start.to_vec(), |end, step| model.after(&end, &model.moves[step as usize]));
            let mut goals = model.goals.iter().filter(|goal| special.meets(model, &end, goal));
            if let Some(residue) = goals.find_map(|goal| tools.residue((model, alphabet), start, goal, &skeleton)) {
                let mut own = Round { seconds: seconds - began.elapsed().as_secs_f64(), ..round.reborrow() };
                return Ok(tools
                    .finish(alphabet, skeleton, residue, &mut own)?
                    .map_or(Outcome::Unsuitable, Outcome::Word));
            }
        }
        Ok(Outcome::Nothing)
    }

    /// The steps that solve the special orbits of a larger puzzle, which are all that `model` has.
    fn skeleton(
        model: &Model,
        start: &[Value],
        cache: &mut GroupCache,
        heuristics: &mut dyn StageHeuristics,
        round: &mut Round<'_>,
    ) -> Result<Option<Vec<Step>>, Stop> {
        if model.is_goal(|slot| start[slot]) {
            return Ok(Some(Vec::new()));
        }
        let Some(mut groups) = Groups::new(model, start, cache, heuristics) else { return Ok(None) };
        groups.standings.retain(|standing| matches!(standing.method, Method::Words | Method::Stages));
        while groups.next_trial().is_some() {
            // A better skeleton must leave time to finish the solution, so the one at hand will do if that runs short.
            let has_one = groups.best.is_some();
            let limits = if has_one { round.limits.within(round.limits.seconds_left() / 2.0) } else { round.limits };
            match groups.find(&mut Round { limits, ..round.reborrow() }) {
                Err(stop) if !has_one => return Err(stop),
                Err(_) => break,
                Ok(_) => {}
            }
        }
        Ok(groups.best.as_ref().map(|word| groups.alphabet().spell(word)))
    }

    pub(super) fn by_beam(&mut self, round: &mut Round<'_>) -> Result<Outcome, Stop> {
        let Some(goal) = self.model.goals.first().filter(|_| beam::suits(self.model, self.alphabet())) else {
            return Ok(Outcome::Unsuitable);
        };
        Ok(beam::solve((self.model, self.alphabet()), (self.start, goal), self.best_cost(), round)?
            .map_or(Outcome::Nothing, Outcome::Word))
    }

    /// If it fails at first, the start is not an easy one.
    pub(super) fn by_near_beam(&mut self, round: &mut Round<'_>) -> Result<Outcome, Stop> {
        let Some(goal) = self.model.goals.first() else { return Ok(Outcome::Unsuitable) };
        let bound = self.best_cost().unwrap_or(u64::MAX).min(MOST_NEAR_MOVES + 1);
        let failure = if self.best.is_some() { Outcome::Nothing } else { Outcome::Unsuitable };
        Ok(beam::solve((self.model, self.alphabet()), (self.start, goal), Some(bound), round)?
            .map_or(failure, Outcome::Word))
    }
}
