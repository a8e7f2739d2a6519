//! Numbers the tree of move sequences level by level, from 1.

use num_bigint::BigUint;

use crate::plan::Solution;
use crate::puzzle::{Puzzle, Rules};

/// The number of each position of `solution`. With `b` moves, the children of `k` begin at `b(k − 1) + 2`.
pub fn indices(puzzle: &Puzzle, solution: &Solution) -> Vec<String> {
    let Rules::Permutation(permutations) = &puzzle.rules else { return Vec::new() };
    let mut index = BigUint::from(1_u8);
    let mut indices = vec![index.to_string()];
    for name in solution.moves.split_whitespace() {
        let branch = permutations
            .moves
            .iter()
            .position(|permutation| permutation.name == name)
            .expect("a solution's move is the puzzle's");
        index = (index - 1_u8) * permutations.moves.len() + (2 + branch);
        indices.push(index.to_string());
    }
    indices
}
