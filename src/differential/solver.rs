//! What the public [`Solver`] promises of a named heuristic, of solutions that are handed over one by one, and of its
//! choice of an engine.

use std::collections::BTreeSet;
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};

use itertools::Itertools;

use super::{permutations, plain, samples, tiles};
use crate::{Answer, Control, Engine, Notation, Options, Position, Progress, Puzzle, Solver, Stop};

/// Hard enough that the solver would get tables for it by itself.
const ELEVEN: &str = "0 11 10 9/8 7 6 5/4 3 1 2";

fn tiles_at(name: &str, start: &str) -> (Puzzle, Position) {
    let puzzle = Puzzle::named(name).unwrap();
    let start = puzzle.position(start).unwrap();
    (puzzle, start)
}

fn with_heuristic(name: Option<&str>) -> Options {
    let (heuristic, threads, memory) = (name.map(String::from), NonZeroUsize::new(1), Some(1 << 28));
    Options { heuristic, threads, memory, ..Options::default() }
}

/// The answer, and each table that was built for it, in words.
fn solve_and_watch(solver: &mut Solver, puzzle: &Puzzle, start: &Position) -> (Answer, BTreeSet<String>) {
    let built = Arc::new(Mutex::new(BTreeSet::new()));
    let noted = built.clone();
    solver.options_mut().control = Control::new().on_progress(move |progress| {
        if let Progress::Building { table, .. } = progress {
            noted.lock().unwrap().insert(table.to_owned());
        }
    });
    let answer = solver.solve(puzzle, start).unwrap();
    let built = built.lock().unwrap().clone();
    (answer, built)
}

#[test]
fn an_unknown_heuristic_gets_the_list_of_those_that_suit() {
    let (puzzle, start) = tiles_at("tiles:3x3", "1 2 3/4 5 6/0 7 8");
    for unsuitable in ["nonsense", "gaps", ""] {
        let error = Solver::new(with_heuristic(Some(unsuitable))).solve(&puzzle, &start).unwrap_err().to_string();
        let names = error.lines().skip(1).filter_map(|line| line.split_whitespace().next()).collect_vec();
        assert!(names.starts_with(&["none", "manhattan"]) && names.len() > 2, "{error}");
        for name in names {
            assert_eq!(Solver::new(with_heuristic(Some(name))).solve(&puzzle, &start).unwrap().length, Some(2));
        }
    }
}

#[test]
fn a_heuristic_contradicts_breadth_first_search() {
    let (puzzle, start) = tiles_at("tiles:3x3", "1 2 3/4 5 6/0 7 8");
    for engine in [Engine::Bfs, Engine::Bidirectional] {
        assert!(Solver::new(Options { engine, ..with_heuristic(Some("manhattan")) }).solve(&puzzle, &start).is_err());
    }
}

#[test]
fn no_other_heuristic_stands_in_for_one_that_does_not_fit_the_memory() {
    let (puzzle, start) = tiles_at("tiles:4x4", "1 2 3 4/5 6 7 8/9 10 11 12/0 13 14 15");
    let mut solver = Solver::new(Options { memory: Some(16 << 20), ..with_heuristic(Some("additive-8-7")) });
    // The second start must fare as the first.
    for _ in 0..2 {
        let (answer, built) = solve_and_watch(&mut solver, &puzzle, &start);
        assert_eq!((answer.stopped, answer.stats.engine, built), (Some(Stop::Memory), None, BTreeSet::new()));
        assert_eq!(answer.lower_bound, Some(3), "the Manhattan distance still gives a lower bound");
    }
}

#[test]
fn a_named_heuristic_builds_its_own_tables_and_no_others() {
    let (puzzle, start) = tiles_at("tiles:4x3", ELEVEN);
    let built = |name| solve_and_watch(&mut Solver::new(with_heuristic(name)), &puzzle, &start).1;
    assert!(!built(None).is_empty());
    assert_eq!(built(Some("manhattan")), BTreeSet::new());
    // They are built even for a start that would never earn them.
    let (easy, mut solver) =
        (puzzle.position("1 2 3 4/5 6 7 8/9 10 0 11").unwrap(), Solver::new(with_heuristic(Some("additive-6-5"))));
    let (_, own) = solve_and_watch(&mut solver, &puzzle, &easy);
    assert_eq!(own.len(), 2, "{own:?}");
    assert_eq!(solve_and_watch(&mut solver, &puzzle, &start).1, BTreeSet::new());
}

#[test]
fn one_solver_may_change_its_heuristic_between_starts() {
    let (puzzle, start) = tiles_at("tiles:3x3", "7 2 4/5 0 6/8 3 1");
    let mut solver = Solver::new(with_heuristic(None));
    let names = [Some("none"), Some("manhattan"), None, Some("additive-5-3"), Some(" Manhattan"), Some("none"), None];
    for name in names {
        *solver.options_mut() = with_heuristic(Some("nonsense"));
        assert!(solver.solve(&puzzle, &start).is_err());
        for name in [Some("manhattan"), name] {
            *solver.options_mut() = Options { explain: true, engine: Engine::Ida, ..with_heuristic(name) };
            let fresh = Solver::new(solver.options_mut().clone()).solve(&puzzle, &start).unwrap();
            let answer = solver.solve(&puzzle, &start).unwrap();
            // The counts of nodes may differ, since a transposition table keeps its size from start to start.
            let guides = |answer: &Answer| {
                answer.explanation.iter().filter(|line| line.contains("guided by")).cloned().collect_vec()
            };
            assert!(!guides(&fresh).is_empty());
            assert_eq!((guides(&answer), &answer.solutions), (guides(&fresh), &fresh.solutions), "{name:?}");
        }
    }
}

#[test]
fn solutions_are_the_same_when_they_are_handed_over_one_by_one() {
    let mut broken_off = 0;
    for sample in samples(40, tiles::small).chain(samples(40, permutations::small)) {
        let puzzle = sample.puzzle();
        let options = Options { limit: plain::LIMIT, count: true, ..with_heuristic(None) };
        let (start, mut solver) = (puzzle.start().unwrap(), Solver::new(options));
        let whole = solver.solve(&puzzle, start).unwrap();
        for wanted in [usize::MAX, 2, 1] {
            let mut received = Vec::new();
            let answer = solver.solve_each(&puzzle, start, |solution| {
                received.push(solution);
                if received.len() < wanted { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            });
            let Answer { status, length, count, stopped, solutions, .. } = answer.unwrap();
            assert_eq!(received, whole.solutions[..wanted.min(whole.solutions.len())], "{}", sample.file);
            assert_eq!((status, length, &count, stopped), (whole.status, whole.length, &whole.count, None));
            assert_eq!(solutions, []);
            broken_off += usize::from(wanted < whole.solutions.len());
        }
    }
    assert!(broken_off > 10, "only {broken_off} lists were broken off");
}

/// Each start is so near its goal that the engine which begins also ends the search.
#[test]
fn the_structure_of_a_puzzle_decides_which_engine_begins() {
    let choices = [
        // A small board, and a large one that is like a tree.
        ("tiles:3x3", "R D", Engine::Bidirectional),
        ("tiles:4x4", "R D", Engine::Ida),
        // A small group, and a large one in which the gaps are a strong heuristic.
        ("pancake:7", "f3 f5", Engine::Bidirectional),
        ("pancake:20", "f3 f5", Engine::Ida),
        // Few moves make many short cycles, and many moves a tree.
        ("lrx:11", "L X", Engine::Bidirectional),
        ("cube:3", "R U", Engine::Ida),
    ];
    for (name, moves, engine) in choices {
        let puzzle = Puzzle::named(name).unwrap();
        let start = puzzle.scrambled(moves, Notation::Tile).expect(name);
        let begins = |heuristic| Solver::new(with_heuristic(heuristic)).solve(&puzzle, &start).unwrap().stats.engine;
        assert_eq!([begins(None), begins(Some("none"))], [Some(engine), Some(Engine::Ida)], "{name}");
    }
}
