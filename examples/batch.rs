//! Writes a batch of random 8-puzzles, reads it back, and prints each answer as a line of JSON.

use std::error::Error;
use std::io::stdout;

use fewest::report::Report;
use fewest::{Options, Puzzle, Solver, Status};

fn main() -> Result<(), Box<dyn Error>> {
    let puzzle = Puzzle::named("tiles:3x3")?;
    // One solver serves the whole batch, so that the starts share their tables.
    let mut solver = Solver::new(Options::default());
    let mut text = String::new();
    for seed in 0..5 {
        text += &format!("{}\n", solver.scramble(&puzzle, Some(seed))?);
    }

    let batch = puzzle.batch(&text);
    solver.foresee(batch.len() as u64);
    for entry in batch {
        let (puzzle, start) = entry.start?;
        let answer = solver.solve(&puzzle, &start)?;
        assert_eq!(answer.status, Status::Optimal);
        let mut report = Report::new(&puzzle, &start, &answer);
        report.line = Some(entry.line);
        report.write_json(&mut stdout())?;
    }
    Ok(())
}

#[test]
fn runs() -> Result<(), Box<dyn Error>> {
    main()
}
