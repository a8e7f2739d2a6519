//! Compares the positions that IDA* expands on one 8-puzzle, with no heuristic and with the Manhattan distance.

use std::num::NonZeroUsize;

use fewest::{Error, Options, Puzzle, Solver};

fn main() -> Result<(), Error> {
    let puzzle = Puzzle::from_text("1 6 2/5 7 3/0 4 8")?;
    let start = puzzle.start().expect("a board is its own start");
    let mut expanded = Vec::new();
    for heuristic in ["none", "manhattan"] {
        let mut options = Options::default();
        options.heuristic = Some(heuristic.into());
        // On one thread, the count is the same each time.
        options.threads = Some(NonZeroUsize::MIN);
        let answer = Solver::new(options).solve(&puzzle, start)?;
        println!("{heuristic:>9}: {} after {} positions", answer.solutions[0].moves, answer.stats.expanded);
        expanded.push(answer.stats.expanded);
    }
    assert!(expanded[1] < expanded[0]);
    Ok(())
}

#[test]
fn runs() -> Result<(), Error> {
    main()
}
