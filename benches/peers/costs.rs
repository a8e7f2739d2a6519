//! The figures of `src/cost.rs`: what the cost model expects of each heuristic, beside what it takes.

use std::num::NonZeroUsize;
use std::time::Duration;

use fewest::{Answer, Control, Engine, Options, Position, Progress, Puzzle, Solver};

use crate::Bench;
use crate::process::{cold, fewest};

/// Heuristics whose tables are expected to take longer are left out, and a search is cut off after so long.
const MOST_BUILD_SECONDS: f64 = 8.0;
const SEARCH_TIME: Duration = Duration::from_secs(1);
const STARTS: usize = 3;

/// One puzzle for each kind of heuristic.
const PUZZLES: [&str; 7] = [
    "tiles:4x4",
    "tiles:4x4 --metric push",
    "tiles:4x3 --goal '1 2 3 4/5 6 7 8/9 10 . .' --metric path",
    "foxhole:H21",
    "pancake:30",
    "topspin:14",
    "cube:3",
];

fn load(arguments: &str) -> (Puzzle, Vec<Position>) {
    let run = |command: &str| cold(|cache| fewest(command, "", cache)).output;
    let puzzle = Puzzle::from_text(&run(&format!("show {arguments}"))).unwrap();
    let starts = run(&format!("scramble {arguments} -n {STARTS} --seed 1"));
    let starts = starts.lines().map(|start| puzzle.position(start).unwrap()).collect();
    (puzzle, starts)
}

fn solver(engine: Engine, heuristic: Option<&str>) -> Solver {
    let mut options = Options::default();
    (options.engine, options.heuristic, options.threads) = (engine, heuristic.map(Into::into), NonZeroUsize::new(1));
    Solver::new(options)
}

/// The seconds that the solver's tables take. The search that follows them is cancelled at once.
fn build(solver: &mut Solver, puzzle: &Puzzle, start: &Position) -> f64 {
    let handle = Control::new();
    solver.options_mut().control = handle.clone().on_progress(move |progress| {
        if let Progress::Searching { .. } = progress {
            handle.cancel();
        }
    });
    let seconds = solver.solve(puzzle, start).unwrap().stats.table_seconds;
    solver.options_mut().control = Control::new();
    seconds
}

/// The nodes of all `starts`, if each was solved, and the nanoseconds of one node.
fn search(solver: &mut Solver, puzzle: &Puzzle, starts: &[Position]) -> (Option<u64>, f64) {
    solver.options_mut().time = Some(SEARCH_TIME);
    let answers: Vec<Answer> = starts.iter().map(|start| solver.solve(puzzle, start).unwrap()).collect();
    let nodes: u64 = answers.iter().map(|answer| answer.stats.expanded).sum();
    let seconds: f64 = answers.iter().map(|answer| answer.stats.seconds).sum();
    (answers.iter().all(|answer| answer.stopped.is_none()).then_some(nodes), 1e9 * seconds / nodes.max(1) as f64)
}

pub fn model(_: &Bench) {
    for arguments in PUZZLES {
        let (puzzle, starts) = load(arguments);
        let (_, bfs) = search(&mut solver(Engine::Bfs, None), &puzzle, &starts[..1]);
        println!("  {arguments}: breadth-first search takes {bfs:.0} ns a node");
        println!("    {:<24}{:>20}{:>20}{:>26}", "model, measured", "build, s", "node, ns", "pruning, nodes");
        let heuristics = solver(Engine::Ida, None).heuristics(&puzzle).unwrap();
        for info in heuristics.iter().filter(|info| info.build_seconds <= MOST_BUILD_SECONDS) {
            let mut solver = solver(Engine::Ida, Some(&info.name));
            let built = build(&mut solver, &puzzle, &starts[0]);
            let (nodes, each) = search(&mut solver, &puzzle, &starts);
            let (name, nodes) = (&info.name, nodes.map_or("cut off".into(), |nodes| nodes.to_string()));
            println!(
                "    {name:<24}{:>10.3}{built:>10.3}{:>10.0}{each:>10.0}{:>13.1e}{nodes:>13}",
                info.build_seconds,
                1e9 * info.node_seconds,
                info.pruning
            );
        }
    }
}
