//! The heuristic selector: it gets better tables only when the search has earned them.
//!
//! Nobody knows beforehand whether a start is easy, so this is the ski-rental problem, and one rule serves every
//! puzzle. Let a candidate's *saving* be the share of the search's time that it would save, and its *price* be the
//! seconds that its tables take, divided by that saving: a search of that length would pay for them. Let the *demand* be
//! the seconds of search so far, with those foreseen for the next iteration and for the rest of the batch. As soon as
//! the demand reaches some price, the selector upgrades to the candidate that would gain most if the demand grew a few
//! times more. So an easy start builds nothing, and a hard one loses only a constant factor against knowing the future.
//!
//! A table may prune far less than was expected of it. The selector measures that [`Shortfall`], and may then change to
//! a heuristic that had seemed slower.
//!
//! All seconds come from [`cost`](crate::cost), so on one thread it upgrades at the same node in every run.

use std::path::Path;
use std::sync::Arc;

use itertools::Itertools;

use super::shortfall::Shortfall;
use super::tables::{Need, Source, Tables, file_names};
use crate::control::{Limits, Stop};
use crate::heuristic::cache::Keeper;
use crate::heuristic::{BuildError, Candidate, CandidateGenerator, Candidates};
use crate::search::AnyHeuristic;

/// A table of exact distances ends all search, for this start and every later one, so it costs this share of its time.
const EXACT_DISCOUNT: f64 = 1.0 / 64.0;
/// An upgrade is chosen for a demand so many times the present one, as more work is likely to follow than is foreseen.
const EXPECTED_GROWTH: f64 = 3.0;
/// The next iteration counts for this share of its forecast, as it may end early with a solution.
const ITERATION_SHARE: f64 = 0.7;
/// Some starts are a thousand times harder than others, so the first few say little about the rest of a batch. The
/// average so far is taken as if there had been so many more starts that needed no search.
const PRIOR_STARTS: u64 = 3;
/// A program that has asked for several starts, one call at a time, is likely to be in a loop. So the price of tables that
/// need only be loaded is divided by the number of those calls, up to so many. A wrong guess costs no more than loading.
const MOST_READY_DISCOUNT: u64 = 8;
/// The cost model cannot tell a smaller saving from none, so no table is built for one.
const LEAST_SAVING: f64 = 1.0 / 3.0;
/// A heuristic that prunes alike from every start is worth so many times as long to build as one that may fall short.
const STEADY_WORTH: f64 = 3.0;
/// One that is so many times as fast is of a larger size, and takes no other's place.
const MOST_LIKE_GAIN: f64 = 5.0;
/// A search is not interrupted just to look at the prices again before so many seconds.
const LEAST_STEP: f64 = 0.01;
/// A table that has met a limit is tried again only with so many times the memory or the time.
const RETRY_RATIO: f64 = 2.0;

pub struct Selector<T> {
    pub heuristic: Arc<dyn AnyHeuristic<T>>,
    pub current: Candidate<T>,
    /// The candidate that needs no table, once it is no longer the current one.
    first: Option<Candidate<T>>,
    /// The name of the one heuristic that the user has asked for, if any.
    pub pinned: Option<String>,
    /// Why that one cannot be built, once a search has found this out and until the user is told.
    pub pinned_fault: Option<String>,
    tables: Tables,
    /// The candidates that it may upgrade to, slowest first, and what each needs, once the cache has been asked.
    upgrades: Vec<Candidate<T>>,
    needs: Vec<Need>,
    generators: Vec<CandidateGenerator<T>>,
    /// The candidates whose tables have met a limit, each with the bytes and the seconds that it had.
    set_aside: Vec<(Candidate<T>, u64, f64)>,
    /// The seconds that the search so far would have taken with the current heuristic, and its starts.
    spent: f64,
    starts: u64,
    shortfall: Shortfall,
    /// How many starts in a row have come with no later ones foreseen.
    lone_starts: u64,
    has_warned: bool,
}

/// What the selector is told of the work that is still to come.
pub struct Outlook {
    /// The expansions that the next iteration will take, or 0 if that is not known.
    pub next_iteration: u64,
    pub later_starts: u64,
    /// Whether only a table of exact distances is of any use now.
    pub exact_only: bool,
}

pub enum Advice {
    /// Search for so many seconds, and then ask again.
    Search(f64),
    Upgrade(Upgrade),
}

/// Why an upgrade has ended without its tables.
pub enum Failure {
    Limit(Stop),
    /// No limit would allow one of its tables. The sentence says why.
    Unbuildable(String),
}

/// An upgrade that is under way.
pub struct Upgrade {
    index: usize,
    /// The candidate's first few tables.
    tables: Tables,
    pub peak_bytes: u64,
    /// The time that was left when it began.
    seconds_left: f64,
    /// The share of the search's time that it would save, against the heuristic of that time.
    saving: f64,
}

impl<T> Selector<T> {
    pub fn new(Candidates { first, generators }: Candidates<T>) -> Self {
        Self {
            heuristic: (first.assemble)(Vec::new()),
            shortfall: Shortfall::new(first.node_seconds),
            current: first,
            first: None,
            pinned: None,
            pinned_fault: None,
            tables: Tables::default(),
            upgrades: Vec::new(),
            needs: Vec::new(),
            generators,
            set_aside: Vec::new(),
            spent: 0.0,
            starts: 0,
            lone_starts: 0,
            has_warned: false,
        }
    }

    /// A selector that upgrades from `first` to one of `wanted` before any search, and never again. Those have one name.
    pub fn pinned(first: Candidate<T>, wanted: Vec<Candidate<T>>) -> Self {
        let mut selector = Self::new(Candidates { first, generators: Vec::new() });
        selector.pinned = wanted.first().map(|candidate| candidate.name.clone());
        wanted.into_iter().for_each(|candidate| candidate.insert_by_speed(&mut selector.upgrades));
        selector
    }

    pub fn bytes(&self) -> u64 {
        self.tables.bytes()
    }

    /// The candidates that were set aside get another chance if this start has much larger `limits`.
    pub fn new_start(&mut self, later_starts: u64, limits: &Limits<'_>) {
        self.starts += 1;
        self.shortfall.end_iteration();
        self.lone_starts = if later_starts == 0 { self.lone_starts + 1 } else { 0 };
        let has_more = |(_, bytes, seconds): &mut (Candidate<T>, u64, f64)| {
            limits.memory as f64 > RETRY_RATIO * *bytes as f64 || limits.seconds_left() > RETRY_RATIO * *seconds
        };
        for (candidate, ..) in self.set_aside.extract_if(.., has_more) {
            candidate.insert_by_speed(&mut self.upgrades);
        }
    }

    /// About how long an expansion takes with the current heuristic.
    pub fn node_seconds(&self) -> f64 {
        self.shortfall.node_seconds(&self.current)
    }

    pub fn spend(&mut self, seconds: f64) {
        self.spent += seconds;
    }

    /// Spends the time of so many `expansions` of a depth-first search within this `threshold`.
    pub fn count(&mut self, threshold: u32, expansions: u64) {
        self.spend(expansions as f64 * self.node_seconds());
        self.shortfall.count(&self.current, threshold, expansions);
    }

    /// Whether there is a table that would end the search, and the memory is too small for it.
    pub fn lacks_exact(&self, limits: &Limits<'_>) -> bool {
        let mut upgrades = self.upgrades.iter().zip(&self.needs);
        upgrades.any(|(candidate, need)| candidate.is_exact && need.peak_bytes > limits.memory)
    }

    fn saving(&self, candidate: &Candidate<T>) -> f64 {
        (1.0 - (self.shortfall.ln_speed(&self.current) - self.shortfall.ln_speed(candidate)).exp()).max(0.0)
    }

    fn price(&self, index: usize) -> f64 {
        let (candidate, need) = (&self.upgrades[index], &self.needs[index]);
        let discount = if need.is_ready { self.lone_starts.clamp(1, MOST_READY_DISCOUNT) } else { 1 };
        need.seconds / discount as f64 * if candidate.is_exact { EXACT_DISCOUNT } else { 1.0 / self.saving(candidate) }
    }

    /// Runs the generators that so many seconds of `demand` pay for, and finds out what each candidate needs.
    fn find_upgrades(&mut self, demand: f64, cache: Option<&Path>) {
        for generator in self.generators.extract_if(.., |generator| generator.seconds <= demand) {
            let generated = (generator.generate)();
            let outdone = generated.iter().map(|own| generated.iter().any(|other| outdoes(other, own))).collect_vec();
            for (candidate, _) in generated.into_iter().zip(outdone).filter(|(_, is_outdone)| !is_outdone) {
                candidate.insert_by_speed(&mut self.upgrades);
            }
        }
        if self.needs.len() != self.upgrades.len() {
            self.needs = self.upgrades.iter().map(|candidate| self.tables.need(&candidate.specs, cache)).collect();
        }
    }

    /// Applies the rule.
    pub fn advise(&mut self, outlook: &Outlook, cache: Option<&Path>, limits: &Limits<'_>) -> Advice {
        let batch = 1.0 + outlook.later_starts as f64 / (self.starts + PRIOR_STARTS) as f64;
        let next_iteration = outlook.next_iteration as f64 * self.node_seconds();
        let demand = (self.spent + ITERATION_SHARE * next_iteration) * batch;
        self.find_upgrades(demand, cache);
        let upgrade = |index: usize| {
            Advice::Upgrade(Upgrade {
                index,
                tables: Tables::default(),
                peak_bytes: self.needs[index].peak_bytes,
                seconds_left: limits.seconds_left(),
                saving: self.saving(&self.upgrades[index]),
            })
        };
        if self.pinned.is_some() && !self.upgrades.is_empty() {
            // The largest size that fits, but rather one that is ready. If none fits, the smallest says what it needs.
            let fitting = (0..self.upgrades.len()).filter(|&index| self.needs[index].peak_bytes <= limits.memory);
            return upgrade(fitting.max_by_key(|&index| self.needs[index].is_ready).unwrap_or(0));
        }

        let most_seconds = limits.seconds_left().min(limits.most_table_seconds);
        let possible = (0..self.upgrades.len()).filter(|&index| {
            let (candidate, Need { seconds, peak_bytes, is_ready }) = (&self.upgrades[index], self.needs[index]);
            let least_saving = if is_ready { 0.0 } else { LEAST_SAVING };
            let is_useful = candidate.is_exact || !outlook.exact_only && self.saving(candidate) > least_saving;
            is_useful && peak_bytes <= limits.memory && seconds <= most_seconds
        });
        let prices = possible.clone().map(|index| self.price(index));
        let lowest =
            prices.chain(self.generators.iter().map(|generator| generator.seconds)).fold(f64::INFINITY, f64::min);
        let gain = |&index: &usize| (EXPECTED_GROWTH * demand - self.price(index)) * self.saving(&self.upgrades[index]);
        // A shortfall may show or be forgotten meanwhile, so the prices are looked at again when the search has doubled.
        let most = self.spent.max(LEAST_STEP);
        match possible.max_by(|one, other| gain(one).total_cmp(&gain(other))) {
            Some(best) if lowest <= demand => upgrade(best),
            // An upgrade begins the iteration again, so one that has just been judged worth searching may finish.
            _ => Advice::Search(((lowest - demand) / batch).min(most) + next_iteration),
        }
    }

    /// The most memory that `upgrade` takes while the present tables are kept.
    pub fn peak_beside_present(&self, upgrade: &Upgrade) -> u64 {
        upgrade.peak_bytes + self.bytes() - self.tables.among(&self.upgrades[upgrade.index].specs).bytes()
    }

    /// Goes back to the heuristic that needs no table, and lets go of the tables that `upgrade` does not need. If that
    /// upgrade fails, the present heuristic can be had again like any other.
    pub fn make_room(&mut self, upgrade: &mut Upgrade) {
        let Some(first) = self.first.take() else { return };
        (self.tables, self.heuristic) =
            (self.tables.among(&self.upgrades[upgrade.index].specs), (first.assemble)(Vec::new()));
        self.upgrades.insert(0, std::mem::replace(&mut self.current, first));
        upgrade.index += 1;
        self.needs.clear();
    }

    /// About how long the next step of `upgrade` takes.
    pub fn step_seconds(&self, upgrade: &Upgrade, cache: Option<&Path>) -> f64 {
        let left = &self.upgrades[upgrade.index].specs[upgrade.tables.len()..];
        self.tables.need(&left[..left.len().min(1)], cache).seconds
    }

    /// Gets the next table of `upgrade`, and says whether it has all. A candidate that fails is set aside, unless it is
    /// pinned or was only cancelled.
    pub fn step(&mut self, upgrade: &mut Upgrade, cache: Option<&Path>, limits: &Limits<'_>) -> Result<bool, Failure> {
        let specs = &self.upgrades[upgrade.index].specs;
        let Some(spec) = specs.get(upgrade.tables.len()) else { return Ok(true) };
        let source = Source { cache, keeper: Keeper::Search(&file_names(specs)) };
        match (upgrade.tables.add(&**spec, &self.tables, source, limits), cache) {
            (Err(error), _) => {
                let failure = match error {
                    BuildError::Limit(stop) => Failure::Limit(stop),
                    BuildError::Unbuildable(reason) => {
                        Failure::Unbuildable(reason.explain(&self.upgrades[upgrade.index].description))
                    }
                };
                if self.pinned.is_none() && !matches!(failure, Failure::Limit(Stop::Cancelled)) {
                    let candidate = self.upgrades.remove(upgrade.index);
                    if let Failure::Limit(_) = failure {
                        self.set_aside.push((candidate, upgrade.peak_bytes.max(limits.memory), upgrade.seconds_left));
                    }
                    self.needs.clear();
                }
                return Err(failure);
            }
            (Ok(Err(error)), Some(folder)) if !self.has_warned => {
                self.has_warned = true;
                limits.warn(&format!("tables cannot be kept in {}: {error}", folder.display()));
            }
            (Ok(_), _) => {}
        }
        Ok(upgrade.tables.len() == specs.len())
    }

    /// Gets all tables of `upgrade` in one go, and says whether it has the new heuristic. It fails only if the time is up.
    pub fn upgrade(&mut self, mut upgrade: Upgrade, cache: Option<&Path>, limits: &Limits<'_>) -> Result<bool, Stop> {
        loop {
            match self.step(&mut upgrade, cache, limits) {
                Ok(false) => {}
                Ok(true) => break,
                Err(Failure::Limit(stop @ (Stop::Time | Stop::Cancelled))) => return Err(stop),
                Err(_) => return Ok(false),
            }
        }
        self.finish(upgrade);
        Ok(true)
    }

    /// Takes the heuristic of an `upgrade` that has all its tables, and forgets the candidates that cannot overtake it.
    pub fn finish(&mut self, upgrade: Upgrade) {
        let next = self.upgrades.remove(upgrade.index);
        self.heuristic = (next.assemble)(upgrade.tables.to_vec());
        self.spent *= 1.0 - upgrade.saving;
        if next.depends_on_start() {
            self.shortfall.forget();
        }
        let last = std::mem::replace(&mut self.current, next);
        match self.first {
            Some(_) => last.insert_by_speed(&mut self.upgrades),
            None => self.first = Some(last),
        }
        let current = &self.current;
        self.upgrades.retain(|other| {
            other.ln_speed() > current.ln_speed() || current.depends_on_start() && !other.depends_on_start()
        });
        self.tables = upgrade.tables;
        if self.pinned.is_some() {
            self.upgrades.clear();
        }
        self.needs.clear();
    }
}

/// Whether `steady` prunes alike from every start, is somewhat faster, and is not much dearer for its speed.
/// Where a subgroup hides nothing of the puzzle, its table is only a perimeter that takes several times the memory.
fn outdoes<T>(steady: &Candidate<T>, other: &Candidate<T>) -> bool {
    let gain = (steady.ln_speed() - other.ln_speed()).exp();
    other.depends_on_start()
        && !steady.depends_on_start()
        && (1.0..MOST_LIKE_GAIN).contains(&gain)
        && steady.build_seconds() < STEADY_WORTH * gain * other.build_seconds()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::heuristic::{Cost, Table, TableSpec, Unbuildable, blind};
    use crate::plan::tables::build_all;

    const WHY: &str = "a broken table cannot be built, because it is broken";

    struct Broken {
        scratch_bytes: u64,
    }

    impl TableSpec for Broken {
        fn key(&self) -> String {
            "broken".into()
        }

        fn about(&self) -> String {
            self.key()
        }

        fn cost(&self) -> Cost {
            Cost { bytes: 1, scratch_bytes: self.scratch_bytes, seconds: 1.0 }
        }

        fn build(&self, _: &Limits<'_>) -> Result<Table, BuildError> {
            Err(Unbuildable("it is broken").into())
        }
    }

    fn broken() -> Candidate<[u64; 1]> {
        let description = "a broken table".into();
        Candidate {
            description,
            specs: vec![Arc::new(Broken { scratch_bytes: 0 })],
            ln_pruning: 10.0,
            ..blind::candidate(1.0)
        }
    }

    #[test]
    fn a_table_that_cannot_be_built_is_explained_and_not_tried_again() {
        let generators = vec![CandidateGenerator { seconds: 0.0, generate: Box::new(|| vec![broken()]) }];
        let mut selector = Selector::new(Candidates { first: blind::candidate(1.0), generators });
        let (outlook, limits) =
            (Outlook { next_iteration: 100, later_starts: 0, exact_only: false }, Limits::unlimited());
        let Advice::Upgrade(mut upgrade) = selector.advise(&outlook, None, &limits) else { panic!("it pays") };
        assert!(matches!(selector.step(&mut upgrade, None, &limits), Err(Failure::Unbuildable(why)) if why == WHY));
        assert!(matches!(selector.advise(&outlook, None, &limits), Advice::Search(_)));
    }

    #[test]
    fn a_table_that_met_a_limit_is_tried_again_with_a_larger_one() {
        let large = || Candidate { specs: vec![Arc::new(Broken { scratch_bytes: 1000 })], ..broken() };
        let generators = vec![CandidateGenerator { seconds: 0.0, generate: Box::new(move || vec![large()]) }];
        let mut selector = Selector::new(Candidates { first: blind::candidate(1.0), generators });
        let outlook = Outlook { next_iteration: 100, later_starts: 0, exact_only: false };
        let memory = |bytes| Limits::unlimited().with_memory(bytes);
        let Advice::Upgrade(mut upgrade) = selector.advise(&outlook, None, &memory(1500)) else { panic!("it fits") };
        assert!(matches!(selector.step(&mut upgrade, None, &memory(900)), Err(Failure::Limit(Stop::Memory))));
        for (bytes, is_tried) in [(1500, false), (3000, true)] {
            selector.new_start(0, &memory(bytes));
            assert_eq!(matches!(selector.advise(&outlook, None, &memory(bytes)), Advice::Upgrade(_)), is_tried);
        }
    }

    #[test]
    fn a_heuristic_that_falls_short_gives_way_to_a_steady_one_for_a_while() {
        let named = |name: &str, ln_pruning: f64, sequences| Candidate::<[u64; 1]> {
            name: name.into(),
            ln_pruning,
            sequences,
            ..blind::candidate(1e-6)
        };
        let both = vec![named("steady", 5.0, None), named("unsteady", 10.0, Some([10_f64.exp() * 1e4].into()))];
        let generators = vec![CandidateGenerator { seconds: 0.0, generate: Box::new(|| both) }];
        let mut selector = Selector::new(Candidates { first: blind::candidate(1e-6), generators });
        let (outlook, limits) =
            (Outlook { next_iteration: 0, later_starts: 0, exact_only: false }, Limits::unlimited());
        let mut after = |expansions: u64| {
            selector.new_start(0, &limits);
            selector.count(1, expansions);
            if let Advice::Upgrade(upgrade) = selector.advise(&outlook, None, &limits) {
                assert_eq!(selector.upgrade(upgrade, None, &limits), Ok(true));
            }
            selector.current.name.clone()
        };
        let names = [1, 10_000, 100_000, 100_000_000, 100_000_000, 1_000_000_000].map(&mut after);
        assert_eq!(names, ["unsteady", "unsteady", "unsteady", "steady", "steady", "unsteady"]);
    }

    #[test]
    fn building_ahead_of_time_reports_the_true_cause() {
        let built = build_all(&[broken()], None, &Limits::unlimited());
        assert_eq!((built.unbuildable, built.too_large, built.stopped), (vec![WHY.into()], None, None));
    }
}
