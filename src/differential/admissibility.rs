//! Each heuristic, at each width of state, is at most the true distance of every position, and its incremental value is
//! the one from scratch.
//!
//! Two heuristics promise less, by design:
//!
//! - After a push, `pushes` counts only the solutions that go on along the other axis, and from scratch it takes the
//!   lesser of both axes. So its incremental value may be the greater, and may exceed the distance of a position whose
//!   shortest solutions all go on along the same axis. IDA* reaches that position's successors by a shorter way.
//! - `additive-sets` stops following a set whose total is far behind. If that set catches up, the incremental value is
//!   the lesser.

use std::collections::BTreeSet;
use std::sync::Arc;

use itertools::Itertools;
use rand::SeedableRng;
use rand::seq::IndexedRandom;

use super::compiled::{Compiled, Packed, Setting, Tables};
use super::distances::{Distances, Words};
use super::{Random, Sample, blocks, graphs, permutations, samples, tiles, tolerance, twisty};
use crate::platform::portably;
use crate::search::{AnyHeuristic, Expansion, Parents, UNREACHABLE, Unpruned};
use crate::space::{Children, NO_STEP, Space, State, Step};
use crate::{Metric, Puzzle};

/// Of a random puzzle, so many positions are listed, and tables are built that take so many seconds.
const MOST_POSITIONS: usize = 3000;
const MOST_SECONDS: f64 = 0.01;
/// Every position is evaluated from scratch, and about so many children incrementally, spread over all distances.
const MOST_CHILDREN: f64 = 2000.0;
/// So many positions at most are searched from.
const MOST_SEARCHES: usize = 3000;
/// A random walk takes so many nodes at a time through so many moves.
const WALK_BATCH: usize = 4;
const WALK_LENGTH: u32 = 60;
/// An additive set is dropped when it is 32 behind, and a move gains it at most 2. So for so many moves none is missed.
const MOVES_TO_CATCH_UP: u32 = 16;

const BOXED: usize = usize::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    None,
    Manhattan,
    Distances,
    Exact,
    /// With so many tables.
    Additive(usize),
    AdditiveSets,
    Pushes,
    BoardPatterns,
    Gaps,
    Perimeter,
    SymmetricPerimeter,
    Cosets,
    CosetsWithInverse,
    Least,
    LeastOfPushes,
}

impl Kind {
    fn counts_pushes(self) -> bool {
        matches!(self, Self::Pushes | Self::LeastOfPushes)
    }

    /// Whether a search with it prunes more than its values alone would.
    fn has_rules(self) -> bool {
        matches!(self, Self::Cosets | Self::CosetsWithInverse | Self::Least | Self::LeastOfPushes)
    }

    /// A new kind of heuristic fails here, until the tests below expect it.
    fn of(setting: &Setting, name: &str, description: &str) -> Self {
        match (&name.split('-').collect_vec()[..], setting) {
            (["least", "pushes", _], _) => Self::LeastOfPushes,
            _ if description.starts_with("the least") => Self::Least,
            (["none"], _) => Self::None,
            (["manhattan"], _) => Self::Manhattan,
            (["distances"], _) => Self::Distances,
            (["exact"], _) => Self::Exact,
            (["additive", "sets"], _) => Self::AdditiveSets,
            (["additive", sizes @ ..], _) => Self::Additive(sizes.len()),
            (["pushes", _], _) => Self::Pushes,
            (["patterns", _], Setting::Board(_)) => Self::BoardPatterns,
            (["subgroup", _], _) if description.contains("inverse") => Self::CosetsWithInverse,
            (["subgroup", _], _) => Self::Cosets,
            (["gaps"], _) => Self::Gaps,
            (["perimeter", _], _) => Self::Perimeter,
            (["perimeter", _, "symmetric"], _) => Self::SymmetricPerimeter,
            _ => panic!("{name} is of no known kind"),
        }
    }
}

/// One heuristic at one width.
struct Subject<'a, T> {
    space: &'a dyn Space<State = T>,
    heuristic: Arc<dyn AnyHeuristic<T>>,
    kind: Kind,
    /// What to show if it fails.
    blame: String,
}

fn widened<T: State>(words: &Words) -> T {
    let mut state = T::zero(words.len());
    state.as_mut()[..words.len()].copy_from_slice(words);
    state
}

impl<T: State> Subject<'_, T> {
    /// The value of a child, one move after its parent was evaluated from scratch. It is checked against the child's own.
    fn value_after(&self, parent: &T, step: Step, child: &T) -> u32 {
        let (_, value) = self.heuristic.evaluate_child(&self.heuristic.evaluate(parent).0, step, child);
        let (_, from_scratch) = self.heuristic.evaluate(child);
        let agrees = if self.kind.counts_pushes() { value >= from_scratch } else { value == from_scratch };
        assert!(
            agrees,
            "{value} after a move, and {from_scratch} from scratch, at {:x?}: {}",
            child.as_ref(),
            self.blame
        );
        value
    }

    /// Checks the value of each position, and says whether any that has a solution is above zero.
    fn check_from_scratch(&self, distances: &Distances, is_exact: bool) -> bool {
        let mut is_informed = false;
        for (words, &distance) in &distances.of {
            let (_, value) = self.heuristic.evaluate(&widened(words));
            let claims_exact = self.heuristic.is_exact_value(value);
            // `UNREACHABLE` is greater than any distance, so only a position with no solution may have that value.
            let holds = if claims_exact || is_exact { value == distance } else { value <= distance };
            assert!(holds, "{value} at distance {distance}, at {words:x?}: {}", self.blame);
            is_informed |= value > 0 && distance < UNREACHABLE;
        }
        is_informed
    }

    /// Checks the values of children, wherever a shortest solution goes on by a canonical successor or has ended.
    fn check_children(&self, distances: &Distances) {
        let stride = (distances.of.len() as f64 * self.space.branching() / MOST_CHILDREN) as usize + 1;
        let mut onward = Children::default();
        for words in distances.of.keys().step_by(stride) {
            let (parent, distance_of) =
                (widened(words), |state: &T| distances.of.get(&state.as_ref()[..words.len()]).copied());
            if self.heuristic.evaluate(&parent).1 >= UNREACHABLE {
                continue;
            }
            self.space.successors(&parent, &mut |step, child| {
                let value = self.value_after(&parent, step, &child);
                let Some(distance) = distance_of(&child).filter(|&distance| value > distance) else { return };
                self.space.expand(std::slice::from_ref(&child), &[step], &mut onward);
                let is_nearer = |next: &T| distance_of(next).is_some_and(|own| own < distance);
                let is_needed = distance == 0 || onward.states().iter().any(is_nearer);
                assert!(!is_needed, "{value} at distance {distance}, after a move from {words:x?}: {}", self.blame);
            });
        }
    }

    /// Searches from positions at all distances, with their true distance as the threshold. No canonical move along a
    /// shortest solution may be pruned, whatever the rules have gathered on the way there.
    fn check_shortest_solutions(&self, distances: &Distances, random: &mut Random) {
        let (stride, mut onward) = (distances.of.len() / MOST_SEARCHES + 1, Children::default());
        let (mut evaluator, mut children, mut expansion) =
            (self.heuristic.evaluator(), Children::default(), Expansion::default());
        for (words, &threshold) in distances.of.iter().step_by(stride).filter(|&(_, &distance)| distance < UNREACHABLE)
        {
            let (mut states, mut steps) = (vec![widened(words)], vec![NO_STEP]);
            evaluator.enter(&self.heuristic.evaluate(&states[0]).0);
            for depth in 1..=threshold {
                self.space.expand(&states, &steps, &mut children);
                let parents = Parents { states: &states, steps: &steps, depths: &vec![depth - 1; states.len()] };
                evaluator.expand(self.space, parents, threshold, &mut expansion);
                let needs = |state: &T, moves: u32| distances.of.get(&state.as_ref()[..words.len()]) == Some(&moves);
                // A child whose shortest solutions all go on by moves that are not canonical is reached another way.
                let is_on_solution = |&(&(_, step), state): &(&(u32, Step), &T)| {
                    self.space.expand(std::slice::from_ref(state), &[step], &mut onward);
                    needs(state, threshold - depth)
                        && (depth == threshold || onward.states().iter().any(|next| needs(next, threshold - depth - 1)))
                };
                let kept = |(step, _): (&(u32, Step), _)| {
                    let kept =
                        expansion.unpruned.iter().find(|kept| expansion.children.moves()[kept.child as usize] == *step);
                    *kept.unwrap_or_else(|| {
                        panic!("move {depth} of {threshold} from {words:x?} is pruned: {}", self.blame)
                    })
                };
                let needed =
                    children.moves().iter().zip(children.states()).filter(is_on_solution).map(kept).collect_vec();
                let chosen = needed.sample(random, WALK_BATCH).copied().collect_vec();
                if chosen.is_empty() {
                    break;
                }
                evaluator.descend(0, &chosen);
                let child = |kept: &Unpruned| {
                    (
                        expansion.children.states()[kept.child as usize].clone(),
                        expansion.children.moves()[kept.child as usize].1,
                    )
                };
                (states, steps) = chosen.iter().rev().map(child).unzip();
            }
        }
    }

    /// Follows a few random paths at once, as a worker of IDA* would, and never starts afresh. At each move it compares
    /// the value from scratch, the one of `evaluate_child`, and what the batched evaluator prunes.
    fn check_walk(&self, start: &T, length: u32, random: &mut Random) {
        let (root, value) = self.heuristic.evaluate(start);
        if value >= UNREACHABLE {
            return;
        }
        let mut evaluator = self.heuristic.evaluator();
        evaluator.enter(&root);
        let (mut states, mut steps, mut snapshots) = (vec![start.clone()], vec![NO_STEP], vec![root]);
        let (mut children, mut expansion) = (Children::default(), Expansion::default());
        for depth in 1..=length {
            self.space.expand(&states, &steps, &mut children);
            let (mut child_snapshots, mut costs) = (Vec::new(), Vec::new());
            for (&(parent, step), child) in children.moves().iter().zip(children.states()) {
                let (snapshot, value) = self.heuristic.evaluate_child(&snapshots[parent as usize], step, child);
                let fresh = self.value_after(&states[parent as usize], step, child);
                let may_lag = self.kind == Kind::AdditiveSets && depth > MOVES_TO_CATCH_UP;
                let agrees = if may_lag { value <= fresh && value % 2 == fresh % 2 } else { value == fresh };
                assert!(agrees, "{value} after {depth} moves, and {fresh} afresh: {}", self.blame);
                child_snapshots.push(snapshot);
                costs.push(depth + value);
            }
            let finite = costs.iter().filter(|&&f| f < UNREACHABLE).collect_vec();
            let Some(&&threshold) = finite.choose(random) else { return };
            // With moves to spare, a perimeter skips its lookup.
            let threshold = threshold + super::pick(random, &[0, 0, 0, 1, 20]);
            let parents = Parents { states: &states, steps: &steps, depths: &vec![depth - 1; states.len()] };
            evaluator.expand(self.space, parents, threshold, &mut expansion);
            let place_of = |kept: &Unpruned| {
                let (own, child) = (&expansion.children, kept.child as usize);
                let place = children.moves().iter().position(|&other| other == own.moves()[child]).unwrap();
                assert!(own.states()[child] == children.states()[place], "{}", self.blame);
                place
            };
            let kept = expansion.unpruned.iter().map(|kept| (place_of(kept), kept.f)).collect_vec();
            check_pruning(self.kind, &costs, depth, threshold, &kept, expansion.least_pruned, &self.blame);

            let chosen = expansion.unpruned.sample(random, WALK_BATCH).copied().collect_vec();
            if chosen.is_empty() {
                return;
            }
            evaluator.descend(0, &chosen);
            let places = || chosen.iter().rev().map(place_of);
            states = places().map(|place| children.states()[place].clone()).collect();
            steps = places().map(|place| children.moves()[place].1).collect();
            snapshots = places().map(|place| child_snapshots[place].clone()).collect();
        }
    }
}

/// `costs` has the f of each child at this `depth`, and `kept` has the place and the f of each that the evaluator kept.
fn check_pruning(
    kind: Kind,
    costs: &[u32],
    depth: u32,
    threshold: u32,
    kept: &[(usize, u32)],
    least_pruned: u32,
    blame: &str,
) {
    let within = costs.iter().positions(|&f| f <= threshold).collect_vec();
    if kind.has_rules() {
        assert!(
            kept.is_sorted() && kept.iter().all(|(place, _)| within.contains(place)),
            "{kept:?} {costs:?}: {blame}"
        );
        return;
    }
    assert_eq!(kept.iter().map(|&(place, _)| place).collect_vec(), within, "{costs:?} within {threshold}: {blame}");
    for &(place, f) in kept {
        let is_skipped = matches!(kind, Kind::Perimeter | Kind::SymmetricPerimeter) && f == depth;
        assert!(f == costs[place] || is_skipped, "f is {f} in a batch, and {} alone: {blame}", costs[place]);
    }
    // A child that an early stage prunes has only that stage's value, so the next threshold may be lower than it could be.
    let allowed = match costs.iter().filter(|&&f| f > threshold).min() {
        Some(&least) => threshold + 1..=least,
        None => UNREACHABLE..=UNREACHABLE,
    };
    assert!(allowed.contains(&least_pruned), "{least_pruned} is the least of {costs:?} above {threshold}: {blame}");
}

type Generator = fn(&mut Random) -> Sample;

/// Checks puzzles, and notes what that has covered.
struct Trial {
    /// The one heuristic that is checked, however long its tables take. By default it is all that are built in a moment.
    only: Option<&'static str>,
    most_positions: usize,
    walk_length: u32,
    /// Each kind and width that has given a solvable position a value above zero, or has been checked if it is `none`.
    reached: BTreeSet<(Kind, usize)>,
}

impl Trial {
    /// So many samples of each generator, a third of them with the portable code.
    fn random(generators: &[(u64, Generator)]) -> Self {
        let mut trial =
            Self { only: None, most_positions: MOST_POSITIONS, walk_length: WALK_LENGTH, reached: BTreeSet::new() };
        for (index, sample) in generators.iter().flat_map(|&(usual, make)| samples(usual, make)).enumerate() {
            let mut check = || trial.check(&sample.puzzle());
            if index % 3 == 0 { portably(check) } else { check() }
        }
        trial
    }

    /// One heuristic of a numbered board, with more positions and a longer walk.
    fn thorough(name: &str, metric: Metric, heuristic: &'static str) -> Self {
        let mut trial =
            Self { only: Some(heuristic), most_positions: 50_000, walk_length: 1000, reached: BTreeSet::new() };
        trial.check(&Puzzle::named(name).unwrap().with_metric(metric).unwrap());
        trial
    }

    fn check(&mut self, puzzle: &Puzzle) {
        let Some(compiled) = Compiled::new(puzzle) else { return };
        let distances =
            Distances::new(&compiled.pack().expect("a boxed state holds any position"), self.most_positions);
        let tables = &mut Tables::within(if self.only.is_some() { f64::INFINITY } else { MOST_SECONDS });
        self.check_width::<[u64; 1]>(&compiled, &distances, tables);
        self.check_width::<[u64; 2]>(&compiled, &distances, tables);
        self.check_width::<[u64; 4]>(&compiled, &distances, tables);
        self.check_width::<[u64; 8]>(&compiled, &distances, tables);
        self.check_width::<Words>(&compiled, &distances, tables);
    }

    fn check_width<T: State>(&mut self, compiled: &Compiled, distances: &Distances, tables: &mut Tables) {
        let Some(Packed { space, start }) = compiled.pack::<T>() else { return };
        let random = &mut Random::seed_from_u64(T::ROOM as u64);
        for candidate in compiled.candidates().into_iter().filter(|own| self.only.is_none_or(|name| name == own.name)) {
            let Some(heuristic) = tables.assemble(&candidate) else { continue };
            let kind = Kind::of(&compiled.setting, &candidate.name, &candidate.description);
            let blame = format!("{}, in {}\n{}", candidate.description, std::any::type_name::<T>(), compiled.file);
            let subject = Subject { space: &*space, heuristic, kind, blame };
            if subject.check_from_scratch(distances, candidate.is_exact) || kind == Kind::None {
                self.reached.insert((kind, T::ROOM));
            }
            subject.check_children(distances);
            if kind.has_rules() && !kind.counts_pushes() {
                subject.check_shortest_solutions(distances, random);
            }
            subject.check_walk(&start, self.walk_length, random);
        }
    }

    /// All heuristics of a puzzle file that are built in a moment.
    fn of_file(file: &str) -> Self {
        let mut trial = Self { only: None, most_positions: 30_000, walk_length: WALK_LENGTH, reached: BTreeSet::new() };
        trial.check(&Puzzle::from_toml(file).unwrap());
        trial
    }

    #[track_caller]
    fn assert_reached(&self, kinds: &[Kind], widths: &[usize]) {
        let pairs = kinds.iter().copied().cartesian_product(widths.iter().copied());
        assert_eq!(pairs.filter(|pair| !self.reached.contains(pair)).collect_vec(), [], "these were never checked");
    }
}

#[test]
fn small_boards() {
    let trial = Trial::random(&[(100, tiles::small), (40, tiles::marked)]);
    trial.assert_reached(&[Kind::None, Kind::Manhattan, Kind::Distances, Kind::BoardPatterns], &[1, 2, 4, BOXED]);
    trial.assert_reached(&[Kind::Exact, Kind::Additive(1)], &[1, 2, 4]);
}

#[test]
fn blocks_and_graphs() {
    let trial = Trial::random(&[(40, blocks::small), (10, blocks::large), (40, graphs::small)]);
    trial.assert_reached(&[Kind::Distances, Kind::BoardPatterns], &[1, 2, 4, BOXED]);
}

/// These fill the wider states, of which a small board uses only the first word.
#[test]
fn large_boards() {
    let trial = Trial::random(&[(40, tiles::large)]);
    trial.assert_reached(&[Kind::Manhattan, Kind::Distances, Kind::BoardPatterns], &[1, 2, 4, BOXED]);
}

#[test]
fn numbered_boards() {
    let trial = Trial::random(&[(30, tiles::numbered)]);
    trial.assert_reached(&[Kind::Additive(1), Kind::Additive(2), Kind::Pushes], &[1, 2, 4]);
    trial.assert_reached(&[Kind::AdditiveSets], &[4]);
}

/// The code for additive tables is compiled for up to two, three and seven of them.
#[test]
fn boards_with_many_additive_tables() {
    let trial = |name, heuristic| Trial::thorough(name, Metric::Step, heuristic);
    trial("tiles:4x3", "additive-6-5").assert_reached(&[Kind::Additive(2)], &[1, 2, 4]);
    trial("tiles:4x4", "additive-5-5-5").assert_reached(&[Kind::Additive(3)], &[1, 2, 4]);
    trial("tiles:6x3", "additive-5-5-5-2").assert_reached(&[Kind::Additive(4)], &[4]);
    trial("tiles:6x3", "additive-sets").assert_reached(&[Kind::AdditiveSets], &[4]);
}

/// Every solvable position of the first is listed, and the second has more cells than one word holds.
#[test]
fn boards_with_pushes() {
    Trial::thorough("tiles:4x2", Metric::Push, "pushes-5").assert_reached(&[Kind::Pushes], &[1, 2, 4]);
    Trial::thorough("tiles:6x3", Metric::Push, "pushes-4").assert_reached(&[Kind::Pushes], &[4]);
}

fn assert_reached_in_groups(trial: &Trial) {
    trial.assert_reached(&[Kind::None, Kind::Gaps, Kind::Perimeter], &[2, 4, 8, BOXED]);
    trial.assert_reached(&[Kind::SymmetricPerimeter, Kind::Cosets, Kind::CosetsWithInverse], &[2, 4, 8]);
}

#[test]
fn small_groups() {
    assert_reached_in_groups(&Trial::random(&[(40, permutations::small), (60, twisty::small)]));
}

#[test]
fn large_groups() {
    assert_reached_in_groups(&Trial::random(&[(6, permutations::large), (20, twisty::large)]));
}

#[test]
fn groups_with_restricted_moves() {
    let trial = Trial::random(&[(30, twisty::restricted), (10, twisty::whole_powers)]);
    trial.assert_reached(&[Kind::Cosets], &[2, 4, 8]);
}

#[test]
fn lists_of_goals_on_boards() {
    let goals = "kind = 'tiles'\ngoal = ['1 2 3/4 5 6/7 8 0', '0 1 2/3 4 5/6 7 8', '1 2 3/8 0 4/? ? ?']\nstart = '1 2 3/4 5 6/7 8 0'";
    Trial::of_file(goals).assert_reached(&[Kind::Least], &[1, 2, 4]);
    Trial::of_file(&format!("{goals}\nmetric = 'push'")).assert_reached(&[Kind::LeastOfPushes], &[1, 2, 4]);
}

/// The three goals of the first are images of each other, and the second's differ by their twists.
#[test]
fn lists_of_symmetric_goals() {
    let star = "kind = 'permutation'\nmetric = 'inverses'\nstart = 'o a b c d e f'\n\
        goal = ['o a b ? ? ? ?', 'o ? ? c d ? ?', 'o ? ? ? ? e f']\n[moves]\np = '(1 2 3)'\nq = '(1 4 5)'\nr = '(1 6 7)'";
    Trial::of_file(star).assert_reached(&[Kind::Least], &[2, 4, 8]);
    let twisted = "kind = 'permutation'\nmetric = 'powers'\ntwists = [3]\nstart = 'a b c d'\n\
        goal = ['a b c d', 'b+1 a+2 d c', 'a+1 b+1 c+1 d']\n[moves]\np = '2+1 3+2 1 4'\nq = '1 3 4+1 2+2'";
    Trial::of_file(twisted).assert_reached(&[Kind::Least], &[2, 4, 8]);
}

#[test]
fn boards_with_a_tolerance() {
    let trial = Trial::random(&[(80, tolerance::board)]);
    trial.assert_reached(&[Kind::Manhattan, Kind::Distances, Kind::BoardPatterns], &[4, BOXED]);
}

#[test]
fn groups_with_a_tolerance() {
    Trial::random(&[(80, tolerance::group)]).assert_reached(&[Kind::Gaps, Kind::Perimeter, Kind::Cosets], &[4]);
}
