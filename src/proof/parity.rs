//! The parity argument of Johnson and Story (1879), for distinct tiles and one empty cell.
//!
//! A move swaps the blank with a tile, and takes the blank to the other colour of a chessboard.
//! So the number of swaps between two positions is odd exactly when their blanks differ in colour.
//! Walls and fixed tiles only take moves away, so this holds on any grid.

use hashbrown::HashMap;

use crate::puzzle::{Board, Cell, Direction, Position};

pub fn refute(board: &Board, start: &Position, goal: &Position) -> Option<String> {
    let destinations = destinations(start, goal)?;
    let blank = start.only_empty_cell()?;
    let colour = |cell: usize| (cell / board.width + cell % board.width) % 2;
    let odd_moves = colour(blank) != colour(destinations[blank]);
    let word = |odd: bool| if odd { "odd" } else { "even" };
    (is_odd(destinations) != odd_moves).then(|| {
        let (swaps, moves) = (word(!odd_moves), word(odd_moves));
        format!("The parity is wrong: each move swaps the blank with a tile, and the goal is an {swaps} number of swaps away, but the blank needs an {moves} number of moves to get home.")
    })
}

/// Whether the right parity is also enough, as it is on a plain rectangle.
pub fn decides(board: &Board, start: &Position, goal: &Position) -> bool {
    let plain = board.width > 1
        && board.height() > 1
        && board.directions == Direction::ALL
        && board.fixed.is_empty()
        && !board.walls.contains(&true);
    plain && start.only_empty_cell().is_some() && destinations(start, goal).is_some()
}

/// The cell that each cell's content must go to, if the goal leaves no choice.
fn destinations(start: &Position, goal: &Position) -> Option<Vec<usize>> {
    let open = |cell: &usize| start.cells[*cell] != Cell::Wall;
    let mut homes: HashMap<&Cell, Option<usize>> = HashMap::with_capacity(goal.cells.len());
    if (0..goal.cells.len()).filter(open).any(|cell| homes.insert(&goal.cells[cell], Some(cell)).is_some()) {
        return None;
    }
    // One `?` can only be the piece that the goal does not name. A second copy of a named piece would leave a choice.
    let mut spare = homes.remove(&Cell::Any);
    let destination = |cell: usize| match homes.get_mut(&start.cells[cell]) {
        _ if !open(&cell) => Some(cell),
        Some(home) => home.take(),
        None => spare.take().flatten(),
    };
    (0..start.cells.len()).map(destination).collect()
}

fn is_odd(mut permutation: Vec<usize>) -> bool {
    let mut odd = false;
    for place in 0..permutation.len() {
        while permutation[place] != place {
            let home = permutation[place];
            permutation.swap(place, home);
            odd = !odd;
        }
    }
    odd
}
