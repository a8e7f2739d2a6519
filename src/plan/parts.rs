//! The exact engines, as `quick` has them solve the stages of a chain.

use super::{Options, Solver};
use crate::control::Stop;
use crate::puzzle::{Position, Puzzle};
use crate::quick::{Parts, Round};

/// The shortest solutions of a stage that are listed, to choose among.
const CHOICES: usize = 8;

/// A solver for each stage, which keeps that stage's tables.
pub struct Solvers {
    options: Options,
    solvers: Vec<Solver>,
    pub table_seconds: f64,
    pub later_starts: u64,
}

impl Solvers {
    pub fn new(options: &Options) -> Self {
        let options = Options { limit: CHOICES, cache: options.cache.clone(), ..Options::default() };
        Self { options, solvers: Vec::new(), table_seconds: 0.0, later_starts: 0 }
    }
}

impl Parts for Solvers {
    fn solve(
        &mut self,
        stage: usize,
        puzzle: &Puzzle,
        start: &Position,
        round: &mut Round<'_>,
    ) -> Result<Vec<String>, Stop> {
        self.solvers.resize_with(self.solvers.len().max(stage + 1), || Solver::new(self.options.clone()));
        if self.bytes() > round.watch.memory / 2 {
            self.solvers.iter_mut().filter_map(|solver| solver.held.as_mut()).for_each(|held| held.session.shed());
        }
        let watch = round.watch.beside(self.bytes() - self.solvers[stage].bytes()).muted();
        self.solvers[stage].foresee(2 + self.later_starts);
        let answer =
            self.solvers[stage].search(puzzle, start, &watch, false).expect("a stage's start is one of its positions");
        (*round.expanded, self.table_seconds) =
            (*round.expanded + answer.stats.expanded, self.table_seconds + answer.stats.table_seconds);
        answer.stopped.map_or(Ok(answer.solutions.into_iter().map(|solution| solution.moves).collect()), Err)
    }

    fn bytes(&self) -> u64 {
        self.solvers.iter().map(Solver::bytes).sum()
    }
}
