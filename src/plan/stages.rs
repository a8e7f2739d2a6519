//! The exact engines, as `quick` has them solve the stages of a chain.

use super::{Options, Solver};
use crate::control::Stop;
use crate::puzzle::{Position, Puzzle};
use crate::suboptimal::{Parts, Round};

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
        if self.bytes() > round.limits.memory / 2 {
            self.solvers.iter_mut().filter_map(|solver| solver.held.as_mut()).for_each(|held| held.session.shed());
        }
        let limits = round.limits.beside(self.bytes() - self.solvers[stage].bytes()).muted();
        self.solvers[stage].foresee(2 + self.later_starts);
        let answer =
            self.solvers[stage].search(puzzle, start, &limits, false).expect("a stage's start is one of its positions");
        (*round.expanded, self.table_seconds) =
            (*round.expanded + answer.stats.expanded, self.table_seconds + answer.stats.table_seconds);
        answer.stopped.map_or(Ok(answer.solutions.into_iter().map(|solution| solution.moves).collect()), Err)
    }

    fn bytes(&self) -> u64 {
        self.solvers.iter().map(Solver::bytes).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::super::instance::{Instance, Setting};
    use super::super::session;
    use super::*;
    use crate::control::{Control, Limits};
    use crate::suboptimal::{GroupCache, SuboptimalSearch};

    /// Runs out of time in its next `failures` searches.
    struct Slow {
        solvers: Solvers,
        failures: usize,
    }

    impl Parts for Slow {
        fn solve(
            &mut self,
            stage: usize,
            puzzle: &Puzzle,
            start: &Position,
            round: &mut Round<'_>,
        ) -> Result<Vec<String>, Stop> {
            if self.failures == 0 {
                return self.solvers.solve(stage, puzzle, start, round);
            }
            self.failures -= 1;
            Err(Stop::Time)
        }

        fn bytes(&self) -> u64 {
            self.solvers.bytes()
        }
    }

    /// For each start of a batch, with so many failures, whether stages solve it.
    fn are_staged(failures: &[usize]) -> Vec<bool> {
        let (puzzle, control) = (Puzzle::named("cube:3").unwrap(), Control::new());
        let start = puzzle.scrambled("R U F2 D' L B2 U' R2 F D2 B' L2 U F' R D B L' U2 F", Default::default()).unwrap();
        let limits = Limits::new(&control, None, 1 << 28, 1);
        let instance = Instance::new(&puzzle, &start, &puzzle.targets(&start), &mut Default::default(), &limits);
        let Ok(instance @ Instance { setting: Setting::Group(model), .. }) = &instance else { panic!("it is a group") };
        let (space, mut cache) = (session::open(instance).space(), GroupCache::default());
        let mut parts = Slow { solvers: Solvers::new(&Options { cache: None, ..Options::default() }), failures: 0 };
        let is_staged = |&failures: &usize| {
            parts.failures = failures;
            let mut search = SuboptimalSearch::in_group(&*space, model, &instance.start, (&mut cache, &mut parts));
            while !search.is_content() {
                // Its seconds are many only so that a slow machine cannot fail an attempt.
                search.round(if search.best.is_some() { 10.0 } else { 0.0 }, &limits).unwrap();
            }
            search.history.iter().any(|(_, method)| method.contains("subgroups"))
        };
        failures.iter().map(is_staged).collect()
    }

    #[test]
    fn one_slow_attempt_does_not_cost_a_batch_its_stages() {
        assert_eq!(are_staged(&[0, 2, 3, 0]), [true, true, false, false]);
    }

    #[test]
    fn stages_that_never_served_are_given_up_at_once() {
        assert_eq!(are_staged(&[1, 0]), [false, false]);
    }
}
