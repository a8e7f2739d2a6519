//! Defines the Pocket Cube with two faces that turn, counts its positions, and solves the farthest one.

use fewest::{Error, ExploreOptions, Metric, Options, PermutationBuilder, Solver};

fn main() -> Result<(), Error> {
    let puzzle = PermutationBuilder::new()
        .set("corners", &["URF", "UFL", "ULB", "UBR", "DFR", "DRB"], 3)
        .permute("U", "corners", &[4, 1, 2, 3, 5, 6], &[])
        .permute("R", "corners", &[5, 2, 3, 1, 6, 4], &[2, 0, 0, 1, 1, 2])
        .build()?
        .with_metric(Metric::Powers)?;

    let mut solver = Solver::new(Options::default());
    let census = solver.explore(&puzzle, ExploreOptions::default())?;
    println!("{} positions, in layers of {:?}", census.positions(), census.layers);
    assert_eq!((census.positions(), census.depth()), (29_160, 14));

    let answer = solver.solve(&puzzle, &census.farthest[0])?;
    println!("{} takes {}", census.farthest[0], answer.solutions[0].moves);
    assert_eq!(answer.length, Some(14));
    Ok(())
}

#[test]
fn runs() -> Result<(), Error> {
    main()
}
