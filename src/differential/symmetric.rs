//! From a start that has symmetries, or whose solutions all have one parity, IDA* skips paths and thresholds. It still
//! gives the solutions of breadth-first search, in the same order.

use std::num::NonZeroUsize;

use itertools::Itertools;

use crate::{Engine, Metric, Notation, Options, Puzzle, Solver};

#[test]
fn every_short_scramble_has_the_solutions_of_breadth_first_search() {
    let mut symmetric = 0;
    for (name, metric, moves, length) in [
        ("cube:3", Metric::Powers, &["U2 D2", "R2 L2", "F2 B2", "U D'", "R L"][..], 2),
        ("cube:3", Metric::Inverses, &["U D", "R L'", "U2", "F B"], 2),
        ("cube:2", Metric::Powers, &["U2", "R2", "F2", "U", "R'"], 4),
    ] {
        let puzzle = Puzzle::named(name).unwrap().with_metric(metric).unwrap();
        let solver = |engine, threads| {
            let threads = NonZeroUsize::new(threads);
            Solver::new(Options { engine, threads, count: true, limit: 50, explain: true, ..Options::default() })
        };
        let mut solvers = [solver(Engine::Bidirectional, 1), solver(Engine::Ida, 1), solver(Engine::Ida, 2)];
        for scramble in
            std::iter::repeat_n(moves, length).multi_cartesian_product().map(|parts| parts.into_iter().join(" "))
        {
            let start = puzzle.scrambled(&scramble, Notation::default()).unwrap();
            let answers = solvers.each_mut().map(|solver| solver.solve(&puzzle, &start).unwrap());
            symmetric += usize::from(answers[1].explanation.iter().any(|line| line.contains("The start has")));
            let found =
                answers.map(|answer| (answer.count, answer.solutions.into_iter().map(|own| own.moves).collect_vec()));
            assert!(found.iter().all_equal(), "{name}: {scramble}: {found:?}");
        }
    }
    assert!(symmetric > 50, "only {symmetric} starts had symmetries");
}

#[test]
fn quarter_turns_skip_every_other_threshold() {
    let puzzle = Puzzle::named("cube:3").unwrap().with_metric(Metric::Inverses).unwrap();
    let start = puzzle.scrambled("R U F L D", Notation::default()).unwrap();
    let options = Options { heuristic: Some("none".into()), explain: true, ..Options::default() };
    let lines = Solver::new(options).solve(&puzzle, &start).unwrap().explanation;
    let thresholds = lines.iter().filter_map(|line| line.split_whitespace().next()?.parse::<u32>().ok());
    assert_eq!(thresholds.collect_vec(), [1, 3, 5]);
}
