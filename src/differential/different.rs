//! Slack and free moves, against the enumeration of all sequences.

use hashbrown::HashMap;
use indexmap::IndexSet;
use itertools::Itertools;
use rand::RngExt;

use super::{
    Cells, LABELS, Random, Sample, blocks, blurred, drawn, graphs, misses_of, permutations, pick, samples, tiles,
    twisty, wander,
};
use crate::{Notation, Options, Puzzle, PuzzleKind, Solution, Solver, Status};

const MOST_POSITIONS: usize = 3000;
const MOST_PATHS: usize = 3000;

/// The positions that `start` reaches by the moves that are `allowed`, in breadth-first order, unless they are too many.
fn reach(sample: &Sample, starts: &[Cells], is_allowed: &dyn Fn(&str) -> bool) -> Option<IndexSet<Cells>> {
    let (mut found, mut done) = (IndexSet::<Cells>::from_iter(starts.iter().cloned()), 0);
    while let Some(cells) = found.get_index(done).cloned() {
        found.extend((sample.moves)(&cells).into_iter().filter(|(name, _)| is_allowed(name)).map(|(_, next)| next));
        (found.len() <= MOST_POSITIONS).then_some(())?;
        done += 1;
    }
    Some(found)
}

/// For each position, its moves as names and numbers of positions, and its distance from a goal.
struct Graph {
    moves: Vec<Vec<(String, usize)>>,
    distances: Vec<Option<usize>>,
    starts: usize,
}

impl Graph {
    fn new(sample: &Sample, is_free: &dyn Fn(&str) -> bool) -> Option<Self> {
        let starts = reach(sample, std::slice::from_ref(&sample.start), is_free)?.into_iter().collect_vec();
        let all = reach(sample, &starts, &|_| true)?;
        let numbered = |(name, next): (String, Cells)| (name, all.get_index_of(&next).unwrap());
        let moves = all.iter().map(|cells| (sample.moves)(cells).into_iter().map(numbered).collect_vec()).collect_vec();
        let mut distances = all.iter().map(|cells| (sample.is_goal)(cells).then_some(0)).collect_vec();
        // The first passes spread the distance 0 over the free moves, and the others count every move.
        for counts in [false, true] {
            let through = |distances: &[Option<usize>], own: usize| {
                let onward = moves[own].iter().filter(|(name, _)| counts || is_free(name));
                onward.filter_map(|&(_, next)| Some(distances[next]? + usize::from(counts))).chain(distances[own]).min()
            };
            while let next = (0..all.len()).map(|own| through(&distances, own)).collect_vec()
                && next != distances
            {
                distances = next;
            }
        }
        Some(Self { moves, distances, starts: starts.len() })
    }

    /// Each sequence of so many moves that ends at its first goal, as the places of its moves in their lists.
    fn paths(
        &self,
        passed: &mut Vec<usize>,
        path: &mut Vec<usize>,
        left: usize,
        may_repeat: bool,
        found: &mut Vec<Vec<usize>>,
    ) {
        let own = passed[passed.len() - 1];
        if self.distances[own].is_none_or(|distance| distance > left) || found.len() > MOST_PATHS {
            return;
        }
        if left == 0 || self.distances[own] == Some(0) && !path.is_empty() {
            return found.extend((left == 0).then(|| path.clone()));
        }
        for (step, &(_, next)) in self.moves[own].iter().enumerate() {
            if may_repeat || !passed.contains(&next) {
                (_, _) = (passed.push(next), path.push(step));
                self.paths(passed, path, left - 1, may_repeat, found);
                (_, _) = (passed.pop(), path.pop());
            }
        }
    }

    fn names(&self, start: usize, path: &[usize]) -> Vec<&str> {
        let name = |own: &mut usize, &step: &usize| {
            let (name, next) = &self.moves[*own][step];
            *own = *next;
            Some(name.as_str())
        };
        path.iter().scan(start, name).collect()
    }
}

/// Says whether a sequence of moves of a puzzle without twists or restrictions is a different solution.
fn judge(sample: &Sample, is_free: &dyn Fn(&str) -> bool) -> impl Fn(&[usize]) -> bool + use<> {
    let identity: Cells = (0..sample.start.len() as u8).collect();
    let (names, singles): (Vec<String>, Vec<Cells>) = (sample.moves)(&identity).into_iter().unzip();
    let pairs =
        singles.iter().map(|first| (sample.moves)(first).into_iter().map(|(_, both)| both).collect_vec()).collect_vec();
    let free =
        names.iter().zip(&singles).filter(|(name, _)| is_free(name)).map(|(_, single)| single.clone()).collect_vec();
    let free = reach(sample, &free, is_free).unwrap();
    move |path| {
        let (mut orders, mut done) = (IndexSet::from([path.to_vec()]), 0);
        while let Some(order) = orders.get_index(done).cloned() {
            let is_free =
                |step: &usize| (singles[*step] != identity || free.len() == 1) && free.contains(&singles[*step]);
            if *order < *path || order.first().is_some_and(is_free) || order.last().is_some_and(is_free) {
                return false;
            }
            for (place, (&first, &second)) in order.iter().tuple_windows().enumerate() {
                if pairs[first][second] == identity || singles.contains(&pairs[first][second]) {
                    return false;
                }
                let swapped = [&order[..place], &[second, first], &order[place + 2..]].concat();
                orders.extend((pairs[first][second] == pairs[second][first]).then_some(swapped));
            }
            done += 1;
        }
        true
    }
}

/// The shortest length, and the solutions. Without `slack` those are all orders of the shortest.
type Truth = Option<(u64, Vec<String>)>;

fn truth(sample: &Sample, is_board: bool, is_free: &dyn Fn(&str) -> bool, slack: Option<usize>) -> Option<Truth> {
    let graph = Graph::new(sample, is_free)?;
    let Some(shortest) = graph.distances[..graph.starts].iter().flatten().copied().min() else { return Some(None) };
    let (mut all, is_different) = (IndexSet::new(), (!is_board).then(|| judge(sample, is_free)));
    for (length, start) in (shortest..=shortest + slack.unwrap_or(0)).cartesian_product(0..graph.starts) {
        let mut paths = Vec::new();
        graph.paths(&mut vec![start], &mut Vec::new(), length, !is_board, &mut paths);
        (paths.len() <= MOST_PATHS && length < 24).then_some(())?;
        for (path, names) in paths.iter().map(|path| (path, graph.names(start, path))) {
            let begins_free = names.first().is_some_and(|first| is_free(first));
            let is_kept = slack.is_none() || is_different.as_ref().map_or(!begins_free, |judge| judge(path));
            all.extend(is_kept.then(|| names.join(" ")));
        }
    }
    Some(Some((shortest as u64, all.into_iter().collect())))
}

fn listed(puzzle: &Puzzle, slack: Option<usize>, heuristic: Option<String>) -> (Option<u64>, Vec<Solution>) {
    let options = Options {
        slack: slack.map(|slack| slack as u64),
        limit: usize::MAX,
        count: true,
        heuristic,
        ..Options::default()
    };
    let answer = Solver::new(options).solve(puzzle, puzzle.start().unwrap()).unwrap();
    assert!(matches!(answer.status, Status::Optimal | Status::Impossible));
    assert_eq!(answer.count, Some(answer.solutions.len().to_string()));
    for solution in &answer.solutions {
        let verdict = puzzle.check(puzzle.start().unwrap(), &solution.all_moves(), Notation::Tile).unwrap();
        assert!(verdict.solved && verdict.end == solution.end && verdict.length <= solution.length, "{solution:?}");
    }
    (answer.length, answer.solutions)
}

/// Whether `moves` pass the positions of `solution`, after its free moves. A piece's route between two cells is spelt
/// differently from a start in which another piece is in the way, but it is the same move, and is listed once.
fn is_same_by_other_routes(puzzle: &Puzzle, solution: &Solution, moves: &str) -> bool {
    let positions = |moves: &str| {
        let (mut played, start) = (solution.before.clone(), puzzle.start().unwrap());
        let after = |name: &str| {
            played = format!("{played} {name}");
            puzzle.check(start, &played, Notation::Tile).ok().map(|verdict| verdict.end)
        };
        moves.split_whitespace().map(after).collect_vec()
    };
    positions(moves) == positions(&solution.moves)
}

/// Says whether the sample was small enough, and has solutions.
fn agrees(sample: &Sample, puzzle: &Puzzle, is_free: &dyn Fn(&str) -> bool, slack: Option<usize>) -> bool {
    let is_board = puzzle.kind() != PuzzleKind::Permutation;
    let Some(truth) = truth(sample, is_board, is_free, slack) else { return false };
    let (length, solutions) = listed(puzzle, slack, None);
    let mut moves = solutions.iter().map(|solution| solution.moves.clone()).collect_vec();
    let Some((shortest, mut expected)) = truth else { return (assert_eq!(length, None, "{}", sample.file), false).1 };
    // The starts that free moves lead to may come in another order.
    if puzzle.has_free_moves() {
        assert!(solutions.is_sorted_by_key(|solution| solution.length));
        (_, _) = (moves.sort(), expected.sort());
        let is_listed = |own: &String| solutions.iter().any(|solution| is_same_by_other_routes(puzzle, solution, own));
        expected.retain(|own| moves.contains(own) || !(is_board && is_listed(own)));
    }
    assert_eq!((length, moves), (Some(shortest), expected), "slack {slack:?} in\n{}", sample.file);
    true
}

/// Moves of few places, many of which commute or are products of others.
fn commuting(random: &mut Random) -> Sample {
    let (places, kinds) = (random.random_range(4..=6), pick(random, &[3, 60, 60]));
    let order = |_| {
        let (mut order, first) = ((0..places).collect_vec(), random.random_range(0..places - 1));
        let end = places.min(first + random.random_range(2..=3));
        order[first..end].rotate_left(random.random_range(1..end - first));
        order
    };
    let orders = (0..5).map(order).unique().collect_vec();
    let line =
        |(name, order): (&str, &Vec<usize>)| format!("{name} = {:?}\n", order.iter().map(|old| old + 1).collect_vec());
    let lines: String = ["p", "q", "r", "s", "t"].into_iter().zip(&orders).map(line).collect();
    let moves: super::Moves = Box::new(move |cells| {
        let after = |order: &Vec<usize>| order.iter().map(|&old| cells[old]).collect();
        ["p", "q", "r", "s", "t"].into_iter().zip(&orders).map(|(name, order)| (name.into(), after(order))).collect()
    });
    let start: Cells = (0..places).map(|place| LABELS[place % kinds]).collect();
    let (goal, share) = (wander(random, &start, &moves, 5), pick(random, &[0.0, 0.3]));
    let goal = blurred(random, goal, share);
    let [from, to] = [&start, &goal].map(|cells| drawn(cells, [places]));
    Sample::new(
        format!("kind = 'permutation'\nstart = '{from}'\ngoal = '{to}'\n[moves]\n{lines}"),
        start,
        moves,
        misses_of(vec![goal]),
    )
}

#[test]
fn slack_lists_the_different_solutions_in_order() {
    for make in [commuting, permutations::small, permutations::stickers, tiles::small, blocks::small, graphs::small] {
        let judged = samples(120, make).zip([0, 1, 2, 3, 4].into_iter().cycle());
        assert!(
            judged.filter(|(sample, slack)| agrees(sample, &sample.puzzle(), &|_| false, Some(*slack))).count() > 20
        );
    }
}

#[test]
fn free_moves_of_a_permutation_puzzle_count_for_nothing() {
    for make in [commuting, permutations::small, permutations::stickers] {
        let agree = |(sample, slack): &(Sample, Option<usize>)| {
            agrees(sample, &sample.puzzle().with_adjust(&["p"]).unwrap(), &|name| name.starts_with('p'), *slack)
        };
        assert!(samples(150, make).zip([None, Some(0), Some(2)].into_iter().cycle()).filter(agree).count() > 30);
    }
}

#[test]
fn free_slides_count_for_nothing() {
    for make in [tiles::small, blocks::small] {
        let agree = |(sample, (ways, slack)): &(Sample, (&[&str], Option<usize>))| {
            let is_free = |name: &str| {
                let route = name.rsplit(':').next().unwrap().trim_end_matches(|c: char| c.is_ascii_digit());
                route.chars().all(|way| ways.contains(&way.to_string().as_str()))
            };
            let puzzle = sample.puzzle().with_adjust(ways).unwrap();
            let suits =
                puzzle.admit(puzzle.start().unwrap()).is_ok() && sample.file.contains("moves = ['U', 'D', 'R', 'L']");
            suits && agrees(sample, &puzzle, &is_free, *slack)
        };
        let cases = [&["L", "R"][..], &["U"], &["D", "L"]].into_iter().cartesian_product([None, Some(2)]).cycle();
        assert!(samples(400, make).zip(cases).filter(agree).count() > 10);
    }
}

#[test]
fn every_heuristic_lists_the_same_solutions() {
    for make in [twisty::small, permutations::large, tiles::numbered, tiles::small] {
        let mut compared = 0;
        for sample in samples(40, make)
            .filter(|sample| matches!(super::plain::solve(sample, 2000), Ok(Some(truth)) if truth.length < 9))
        {
            let puzzle = sample.puzzle();
            let expected = listed(&puzzle, Some(2), Some("none".into()));
            let mut heuristics = Solver::new(Options::default()).heuristics(&puzzle).unwrap_or_default();
            // Slack keeps moves that a shortest solution never needs, and other tables may then suit.
            heuristics.retain(|heuristic| {
                let options = Options { slack: Some(0), heuristic: Some(heuristic.name.clone()), ..Options::default() };
                heuristic.table_bytes < 1 << 18 && Solver::new(options).solve(&puzzle, puzzle.start().unwrap()).is_ok()
            });
            for heuristic in heuristics {
                assert_eq!(listed(&puzzle, Some(2), Some(heuristic.name)), expected, "{}", sample.file);
                compared += 1;
            }
        }
        assert!(compared > 10);
    }
}

/// A sequence may be left out only for a legal one that ends alike and is no longer.
#[test]
fn restrictions_lose_no_end_of_a_shortest_solution() {
    for sample in samples(150, twisty::restricted).chain(samples(150, twisty::whole_powers)) {
        let Ok(Some(truth)) = super::plain::solve(&sample, 2000) else { continue };
        if truth.count.len() > 3 || truth.length > 12 {
            continue;
        }
        let puzzle = sample.puzzle();
        let [all, different] = [None, Some(1)].map(|slack| listed(&puzzle, slack, None).1);
        let ends = |solutions: &[Solution]| -> HashMap<_, _> {
            solutions
                .iter()
                .filter(|own| own.length == truth.length)
                .rev()
                .map(|own| (own.end.clone(), own.moves.clone()))
                .collect()
        };
        assert_eq!(ends(&all), ends(&different), "{}", sample.file);
    }
}
