//! Impossibility without search, each proof with its sentence.

mod line;
mod parity;
mod still;

use crate::puzzle::{Goal, Position, Puzzle, Rules, Targets};
use crate::wording::counted;

pub enum Finding {
    Impossible(String),
    /// The goals that no proof rules out, and whether one of them is sure to be reachable.
    Open {
        goals: Vec<usize>,
        solvable: bool,
    },
}

pub fn examine(puzzle: &Puzzle, start: &Position, targets: &Targets<'_>) -> Finding {
    let goals = &targets.patterns;
    if goals.is_empty() && matches!(puzzle.goal, Goal::Words(_)) {
        let letters: String = start.labels().map(|label| &**label).collect();
        return Finding::Impossible(format!("No word in the list has exactly the letters {}.", letters.to_uppercase()));
    }
    let Rules::Tiles(board) = &puzzle.rules else {
        return Finding::Open { goals: (0..goals.len()).collect(), solvable: false };
    };
    let (still, start) = (board.still_cells(start), &*targets.comparable(start));
    let refute = |goal| {
        still::refute(board, &still, start, goal)
            .or_else(|| line::refute(board, start, goal))
            .or_else(|| parity::refute(board, start, goal))
    };
    let reasons: Vec<Option<String>> = goals.iter().map(refute).collect();
    let open: Vec<usize> = (0..goals.len()).filter(|&goal| reasons[goal].is_none()).collect();
    match &reasons[..] {
        _ if !open.is_empty() => Finding::Open {
            solvable: open.iter().any(|&goal| parity::decides(board, start, &goals[goal])),
            goals: open,
        },
        [Some(reason)] => Finding::Impossible(reason.clone()),
        _ => Finding::Impossible(format!(
            "None of the {} can be reached; for the first: {}",
            counted(goals.len(), "goal"),
            reasons[0].as_deref().unwrap_or_default()
        )),
    }
}
