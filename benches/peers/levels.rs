//! Making puzzles, beside solving them.

use std::time::Instant;

use fewest::{ExploreOptions, Puzzle, Solver};

use crate::blocks::one_thread;
use crate::process::{Timing, cold, fewest, usual};
use crate::{Bench, row};

/// The usual time of some `work` with a new solver, in this process.
fn in_process(work: impl Fn(&mut Solver)) -> Timing {
    let once = || {
        let began = Instant::now();
        work(&mut Solver::new(one_thread()));
        Timing::of(began.elapsed().as_secs_f64())
    };
    usual(101, once).unwrap()
}

pub fn beside_solving(_: &Bench) {
    let (klotski, mut options) = (Puzzle::named("klotski").unwrap(), ExploreOptions::default());
    (options.hardest, options.all_layouts) = (true, true);
    let exploring = in_process(|solver| assert_eq!(solver.explore(&klotski, options).unwrap().positions(), 53_954));
    let solving =
        in_process(|solver| assert_eq!(solver.solve(&klotski, klotski.start().unwrap()).unwrap().length, Some(81)));
    row("all layouts of Klotski's pieces, in process", &exploring, "solving Klotski", Some(&solving));

    let run = |arguments: &str, input: &str| usual(21, || cold(|cache| fewest(arguments, input, cache))).unwrap();
    let drawing = run("scramble tiles:4x4 --distance 20 -n 1000 --seed 1 --threads 1", "");
    let solving = run("solve tiles:4x4 --batch - --json --threads 1", &drawing.output);
    assert_eq!(solving.lengths(), [20; 1000]);
    row("1,000 15-puzzles at distance 20", &drawing, "solving them", Some(&solving));
}
