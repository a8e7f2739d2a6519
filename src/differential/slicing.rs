//! An engine finds the same, however its work is cut into slices.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use num_bigint::BigUint;
use rand::{RngExt, SeedableRng};

use super::compiled::{Compiled, Packed, Tables};
use super::{Random, blocks, permutations, pick, plain, samples, tiles, twisty};
use crate::control::Limits;
use crate::platform::Instant;
use crate::search::{
    AnyHeuristic, Bidirectional, Heuristic, Ida, Layers, Outcome, Search, Slice, TranspositionTable, solutions, staged,
};
use crate::space::Step;
use crate::{Metric, Puzzle};

/// The engines are the same code for every width, and both boards and groups use this one.
type State = [u64; 4];

/// A search that needs more expansions, or more iterations, is left out. IDA* need not end where there is no solution.
const MOST_EXPANSIONS: u64 = 40_000;
const MOST_ITERATIONS: usize = 60;

struct Case {
    compiled: Compiled,
    packed: Packed<State>,
}

/// What a search has done.
#[derive(Debug, PartialEq)]
struct Record {
    /// The lower bound and the expansions so far, after each iteration or layer, and at the end.
    progress: Vec<(u32, u64)>,
    /// It is none where there is no solution.
    found: Option<Found>,
}

#[derive(Debug, PartialEq)]
struct Found {
    length: u32,
    first: Vec<Vec<Step>>,
    count: BigUint,
}

/// Some slices allow no expansion, and some have ended before they begin.
fn random_slice(random: &mut Random) -> Slice {
    Slice { expansions: pick(random, &[0, 0, 1, 30, 300, 1000, 4000]), end: random.random_bool(0.2).then(Instant::now) }
}

impl Case {
    fn new(puzzle: &Puzzle) -> Option<Self> {
        let compiled = Compiled::new(puzzle)?;
        Some(Self { packed: compiled.pack()?, compiled })
    }

    /// Moves the start by a random walk.
    fn wander(&mut self, length: usize, random: &mut Random) {
        let mut visited = vec![self.packed.start];
        for _ in 0..length {
            let mut onward = Vec::new();
            self.packed.space.successors(&self.packed.start, &mut |_, next| onward.push(next));
            onward.retain(|next| !visited.contains(next));
            if !onward.is_empty() {
                self.packed.start = pick(random, &onward);
                visited.push(self.packed.start);
            }
        }
    }

    /// `none`, and then the better ones that are built in a moment.
    fn heuristics(&self) -> Vec<Arc<dyn AnyHeuristic<State>>> {
        let mut tables = Tables::within(0.003);
        self.compiled.candidates().iter().filter_map(|candidate| tables.assemble(candidate)).collect()
    }

    fn gather(&self, search: &mut dyn Search<State>) -> Found {
        let (Packed { space, start }, limits, mut first) = (&self.packed, &Limits::unlimited(), Vec::new());
        let mut take = |steps: &[Step]| {
            first.push(steps.to_vec());
            Ok(first.len() < plain::LIMIT)
        };
        solutions::list(&**space, start, search, limits, &mut take).unwrap();
        Found { length: search.lower_bound(), first, count: solutions::count(&**space, start, search, limits).unwrap() }
    }

    /// Runs `search` to its end, unless `next_slice` gives up. That is told whether the last slice ended in a pause.
    fn record(
        &self,
        search: &mut dyn Search<State>,
        threads: usize,
        next_slice: &mut dyn FnMut(&dyn Search<State>, bool) -> Option<Slice>,
    ) -> Option<Record> {
        let control = crate::Control::new();
        let (limits, mut progress, mut has_paused) = (Limits::new(&control, None, 1 << 30, threads), Vec::new(), false);
        while progress.len() < MOST_ITERATIONS {
            let slice = next_slice(search, has_paused)?;
            let outcome = search.advance(slice, &limits).unwrap();
            has_paused = matches!(outcome, Outcome::Paused);
            progress.extend((!has_paused).then(|| (search.lower_bound(), search.expanded())));
            match outcome {
                Outcome::Paused | Outcome::Deeper => {}
                Outcome::Found => return Some(Record { progress, found: Some(self.gather(search)) }),
                Outcome::Exhausted(_) => return Some(Record { progress, found: None }),
            }
        }
        None
    }

    /// The record of a search that never pauses, if that is short enough.
    fn unsliced(&self, search: &mut dyn Search<State>) -> Option<Record> {
        self.record(search, 1, &mut |search, has_paused| {
            let expansions = MOST_EXPANSIONS.checked_sub(search.expanded()).filter(|_| !has_paused)?;
            Some(Slice { expansions, end: None })
        })
    }

    /// The record under random slices. It adds to `pauses` those that came after some work on an iteration or a layer.
    fn sliced(
        &self,
        search: &mut dyn Search<State>,
        threads: usize,
        random: &mut Random,
        pauses: &mut usize,
    ) -> Record {
        let mut before = 0;
        let record = self.record(search, threads, &mut |search, has_paused| {
            *pauses += usize::from(has_paused && search.expanded() > before);
            before = search.expanded();
            Some(random_slice(random))
        });
        record.unwrap_or_else(|| panic!("it goes on for too long\n{}", self.compiled.file))
    }

    fn ida<'a>(
        &'a self,
        heuristic: &Arc<dyn AnyHeuristic<State>>,
        tables: &'a mut [TranspositionTable<State>],
    ) -> Ida<'a, State> {
        Ida::new(&*self.packed.space, heuristic.clone(), &self.packed.start, tables)
    }

    fn bidirectional<'a>(&'a self, backward: &'a mut Layers<State>, sharers: u64) -> Bidirectional<'a, State> {
        Bidirectional::new(&*self.packed.space, &self.packed.start, backward, sharers)
    }
}

fn tables(threads: usize) -> Vec<TranspositionTable<State>> {
    (0..threads).map(|_| TranspositionTable::default()).collect()
}

/// Starts whose searches take thousands of expansions, with no heuristic or with a weak one.
fn deep_cases(random: &mut Random) -> Vec<Case> {
    let named = |name| Puzzle::named(name).unwrap();
    let walks = [
        (named("tiles:3x3"), 18),
        (named("tiles:4x4"), 32),
        (Puzzle { metric: Metric::Push, ..named("tiles:4x3") }, 14),
        (named("pancake:8"), 8),
        (named("pyraminx"), 6),
    ];
    let case = |(puzzle, length): &(Puzzle, usize)| {
        let mut case = Case::new(puzzle).unwrap();
        case.wander(*length, random);
        case
    };
    walks.iter().cycle().take(2 * walks.len()).map(case).collect()
}

fn cases(random: &mut Random) -> impl Iterator<Item = Case> + use<> {
    let generators = [tiles::small, tiles::numbered, blocks::small, permutations::small, twisty::restricted];
    let small = generators.into_iter().flat_map(|make| samples(8, make));
    small.filter_map(|sample| Case::new(&sample.puzzle())).chain(deep_cases(random))
}

#[test]
fn ida_expands_the_same_nodes_in_any_slices() {
    let (random, mut pauses) = (&mut Random::seed_from_u64(0), 0);
    for case in cases(random) {
        for heuristic in &case.heuristics() {
            let Some(whole) = case.unsliced(&mut case.ida(heuristic, &mut tables(1))) else { continue };
            let sliced = case.sliced(&mut case.ida(heuristic, &mut tables(1)), 1, random, &mut pauses);
            assert_eq!(sliced, whole, "{}", case.compiled.file);
        }
    }
    assert!(pauses > 100, "only {pauses} pauses");
}

/// No heuristic, but it counts the threads that have been given subtrees, as each of them asks for a copy.
struct SplitCounter(Arc<AtomicUsize>);

impl Heuristic<State> for SplitCounter {
    type Incremental = ();

    fn for_another_thread(&self) -> Option<(Self, u64)> {
        self.0.fetch_add(1, Relaxed);
        None
    }

    fn begin(&self, _: &State) -> ((), u32) {
        ((), 0)
    }

    fn stages(&self) -> usize {
        1
    }

    fn request(&self, _: usize, (): &mut (), _: Step, _: &State) {}

    fn prefetch(&self, _: usize, (): &mut ()) {}

    fn read(&self, _: usize, (): &mut ()) -> u32 {
        0
    }
}

/// Each thread has its own transposition table, so the expansions differ from run to run. An iteration may then prune a
/// node that another drops as a transposition, so the thresholds on the way may differ too.
#[test]
fn ida_finds_the_same_solutions_in_any_slices_on_several_threads() {
    let (random, counter, mut pauses) = (&mut Random::seed_from_u64(1), Arc::new(AtomicUsize::new(0)), 0);
    for case in deep_cases(random) {
        let mut heuristics = case.heuristics();
        heuristics[0] = staged(SplitCounter(counter.clone()));
        for heuristic in &heuristics {
            let Some(whole) = case.unsliced(&mut case.ida(heuristic, &mut tables(1))) else { continue };
            for threads in [2, 3] {
                let sliced = case.sliced(&mut case.ida(heuristic, &mut tables(threads)), threads, random, &mut pauses);
                assert_eq!(sliced.found, whole.found, "on {threads} threads\n{}", case.compiled.file);
                assert!(sliced.progress.is_sorted(), "{sliced:?}\n{}", case.compiled.file);
            }
        }
    }
    let splits = counter.load(Relaxed);
    assert!(splits > 10 && pauses > 100, "only {splits} splits and {pauses} pauses");
}

#[test]
fn ida_may_change_its_heuristic_in_the_middle_of_an_iteration() {
    const MOST_CHANGES: usize = 4;
    let (random, limits, mut changes) = (&mut Random::seed_from_u64(2), Limits::unlimited(), 0);
    for case in cases(random) {
        let heuristics = case.heuristics();
        let Some(whole) = case.unsliced(&mut case.ida(&heuristics[0], &mut tables(1))) else { continue };
        // Whether IDA* can show that there is no solution depends on the heuristic.
        let Some(found) = whole.found else { continue };
        for threads in [1, 1, 2, 3] {
            let mut tables = tables(threads);
            let (mut ida, mut left) = (case.ida(&heuristics[0], &mut tables), MOST_CHANGES);
            loop {
                let (bound, before) = (ida.lower_bound(), ida.expanded());
                match ida.advance(random_slice(random), &limits).unwrap() {
                    Outcome::Paused if left > 0 && ida.expanded() > before && random.random_bool(0.3) => {
                        ida.set_heuristic(pick(random, &heuristics));
                        (left, changes) = (left - 1, changes + 1);
                    }
                    Outcome::Paused | Outcome::Deeper => {}
                    Outcome::Found => break,
                    Outcome::Exhausted(reason) => panic!("{reason}\n{}", case.compiled.file),
                }
                assert!((bound..=found.length).contains(&ida.lower_bound()), "{}", case.compiled.file);
            }
            assert_eq!(case.gather(&mut ida), found, "on {threads} threads\n{}", case.compiled.file);
        }
    }
    assert!(changes > 30, "only {changes} changes");
}

#[test]
fn breadth_first_search_expands_the_same_nodes_in_any_slices() {
    let (random, mut pauses) = (&mut Random::seed_from_u64(3), 0);
    for case in cases(random) {
        // From the start alone, from both ends, and mostly from the goal.
        for sharers in [0, 1, 100] {
            let Some(whole) = case.unsliced(&mut case.bidirectional(&mut Layers::default(), sharers)) else { continue };
            let sliced = case.sliced(&mut case.bidirectional(&mut Layers::default(), sharers), 1, random, &mut pauses);
            assert_eq!(sliced, whole, "for {sharers} starts\n{}", case.compiled.file);
        }
    }
    assert!(pauses > 100, "only {pauses} pauses");
}

#[test]
fn a_half_grown_side_of_the_goal_serves_the_next_start() {
    const SHARERS: u64 = 30;
    let (random, mut half_grown) = (&mut Random::seed_from_u64(4), 0);
    for mut case in deep_cases(random) {
        for _ in 0..3 {
            let mut backward = Layers::default();
            case.record(&mut case.bidirectional(&mut backward, SHARERS), 1, &mut |_, has_paused| {
                (!has_paused || random.random_bool(0.5)).then_some(Slice { expansions: 1, end: None })
            });
            half_grown += usize::from(backward.states().len() > backward.frontier().end);
            // The later starts may be nearer or further, and some leave the side as they find it.
            for sharers in [0, 1, SHARERS] {
                case.wander(1, random);
                let Some(alone) = case.unsliced(&mut case.bidirectional(&mut Layers::default(), 1)) else { continue };
                let Some(next) = case.unsliced(&mut case.bidirectional(&mut backward, sharers)) else { continue };
                assert_eq!(next.found, alone.found, "{}", case.compiled.file);
            }
        }
    }
    assert!(half_grown >= 10, "only {half_grown} sides were left half grown");
}
