//! The exact engines, at work on the stages of a chain of subgroups for the suboptimal search.

use super::answer::Answer;
use super::instance::{Instance, Setting};
use super::options::Options;
use super::session::{self, AnySession};
use super::task::{Sink, Task};
use crate::control::{Limits, Stop};
use crate::proof::Chains;
use crate::puzzle::{Position, Puzzle};
use crate::space::Step;
use crate::suboptimal::{Round, StageSolver};

/// The shortest solutions of a stage that are listed, for the suboptimal search to choose among.
const CHOICES: usize = 8;

#[derive(Default)]
pub struct ExactStages {
    options: Options,
    stages: Vec<Stage>,
    later_starts: u64,
    /// Whether the user has named the one heuristic whose tables may be built.
    builds_no_tables: bool,
    /// What tables have taken for this start.
    pub table_seconds: f64,
}

/// What is kept for one stage, above all its tables.
#[derive(Default)]
struct Stage {
    chains: Chains,
    session: Option<(Setting, Box<dyn AnySession>)>,
}

impl Stage {
    fn bytes(&self) -> u64 {
        self.session.as_ref().map_or(0, |(_, session)| session.bytes())
    }
}

impl Sink for Vec<Vec<Step>> {
    fn take(&mut self, steps: &[Step], _: &Limits<'_>) -> Result<bool, Stop> {
        self.push(steps.to_vec());
        Ok(self.len() < CHOICES)
    }

    fn bytes(&self) -> u64 {
        0
    }
}

impl ExactStages {
    /// So many `later_starts` will need the stages too.
    pub fn new_start(&mut self, options: &Options, later_starts: u64) {
        self.options.cache.clone_from(&options.cache);
        (self.later_starts, self.builds_no_tables, self.table_seconds) =
            (later_starts, options.heuristic.is_some(), 0.0);
    }
}

impl StageSolver for ExactStages {
    fn solve(
        &mut self,
        stage: usize,
        puzzle: &Puzzle,
        start: &Position,
        round: &mut Round<'_>,
    ) -> Result<Vec<Vec<Step>>, Stop> {
        self.stages.resize_with(self.stages.len().max(stage + 1), Stage::default);
        if self.bytes() > round.limits.memory / 2 {
            self.stages.iter_mut().flat_map(|stage| &mut stage.session).for_each(|(_, session)| session.shed());
        }
        let mut limits = round.limits.beside(self.bytes() - self.stages[stage].bytes()).muted();
        if self.builds_no_tables {
            limits.most_table_seconds = 0.0;
        }
        let Stage { chains, session } = &mut self.stages[stage];
        let puzzle = &*puzzle.admit(start).expect("a stage's start is one of its positions");
        let Ok(instance) = &Instance::new(puzzle, start, &puzzle.targets(start), chains, &limits) else {
            return Ok(Vec::new());
        };
        session.take_if(|(setting, _)| *setting != instance.setting);
        let (_, session) = session.get_or_insert_with(|| (instance.setting.clone(), session::open(instance)));
        // A stage is solved at least once more for each start, when the suboptimal search tries to do better.
        let (later_starts, limits) = (1 + self.later_starts, limits.beside(chains.bytes()));
        let (mut solutions, mut answer) = (Vec::new(), Answer::unknown());
        let task = Task { instance, later_starts, options: &self.options, limits };
        let ended = session.solve(task, None, &mut solutions, &mut answer);
        *round.expanded += answer.stats.expanded;
        self.table_seconds += answer.stats.table_seconds;
        ended.map(|()| solutions)
    }

    fn bytes(&self) -> u64 {
        self.stages.iter().map(Stage::bytes).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::control::Control;
    use crate::suboptimal::{GroupCache, SuboptimalSearch};

    /// Runs out of time in its next `failures` searches.
    struct Slow {
        solvers: ExactStages,
        failures: usize,
    }

    impl StageSolver for Slow {
        fn solve(
            &mut self,
            stage: usize,
            puzzle: &Puzzle,
            start: &Position,
            round: &mut Round<'_>,
        ) -> Result<Vec<Vec<Step>>, Stop> {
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
        let mut slow = Slow { solvers: ExactStages::default(), failures: 0 };
        let is_staged = |&failures: &usize| {
            slow.failures = failures;
            let mut search = SuboptimalSearch::in_group(&*space, model, &instance.start, &mut cache, &mut slow);
            while !search.has_good_solution() {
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
