//! Solves Klotski, and tells which block each move takes from where to where.

use fewest::{Error, Game, Options, Puzzle, Solver};

fn main() -> Result<(), Error> {
    let puzzle = Puzzle::named("klotski")?;
    let start = puzzle.start().expect("this puzzle of the catalog has a start");
    let answer = Solver::new(Options::default()).solve(&puzzle, start)?;
    assert_eq!(answer.length, Some(81));

    let width = start.row_lengths()[0];
    let row_and_column = |cell: usize| (cell / width + 1, cell % width + 1);
    let mut game = Game::new(&puzzle, start, answer.notation)?;
    for made in game.replay(&answer.solutions[0]) {
        let made = made?;
        for (block, trip) in made.trips() {
            let route: Vec<_> = trip.route.iter().copied().map(row_and_column).collect();
            println!("{made:6} takes {block} through {route:?}");
        }
    }
    assert!(game.is_solved());
    Ok(())
}

#[test]
fn runs() -> Result<(), Error> {
    main()
}
