//! Impossibility without search, each proof with its sentence.
//!
//! `still` looks at fixed pieces and `blocks` at blocks. For one-cell tiles, `tiles` decides: `part`
//! finds a board's rooms and corridors, `zones` which tiles can trade places, and `orders` in what orders.

mod blocks;
mod orders;
mod part;
mod still;
mod tiles;
mod zones;

use crate::puzzle::{Direction, Goal, Position, Puzzle, Rules, Targets};
use crate::wording::counted;

pub enum Finding {
    Impossible(String),
    /// The goals that no proof rules out, and whether one of them is sure to be reachable.
    Open {
        goals: Vec<usize>,
        solvable: bool,
    },
}

/// What a proof says of one goal.
enum Verdict {
    Impossible(String),
    Possible,
    Undecided,
}

impl Verdict {
    /// The verdict where all of these must hold.
    fn all(verdicts: impl IntoIterator<Item = Self>) -> Self {
        let mut all = Self::Possible;
        for verdict in verdicts {
            match verdict {
                Self::Impossible(_) => return verdict,
                Self::Undecided => all = verdict,
                Self::Possible => {}
            }
        }
        all
    }
}

/// The work, in cells looked at, that is left for whatever takes more than one look at the board.
struct Budget(usize);

impl Budget {
    fn affords(&mut self, cells: usize) -> bool {
        self.0.checked_sub(cells).map(|left| self.0 = left).is_some()
    }
}

pub fn examine(puzzle: &Puzzle, start: &Position, targets: &Targets<'_>) -> Finding {
    let goals = &targets.patterns;
    if goals.is_empty() && matches!(puzzle.goal, Goal::Words(_)) {
        let letters: String = start.labels().map(|label| &**label).collect();
        return Finding::Impossible(format!("No word in the list has exactly the letters {}.", letters.to_uppercase()));
    }
    let Rules::Sliding(board) = &puzzle.rules else {
        return Finding::Open { goals: (0..goals.len()).collect(), solvable: false };
    };
    let (still, start, budget) = (board.still_cells(start), &*targets.comparable(start), &mut Budget(1 << 21));
    let tiles = board.has_only_tiles(start).then(|| tiles::Tiles::new(board, &still, start, targets));
    let mut blocks = blocks::Alone::new(board, start, targets);
    let decide = |goal| match (still::refute(board, &still, start, goal), &tiles) {
        (Some(reason), _) => Verdict::Impossible(reason),
        (None, Some(tiles)) => tiles.decide(goal, budget),
        (None, None) => blocks.decide(goal, budget),
    };
    let verdicts: Vec<Verdict> = goals.iter().map(decide).collect();

    let open: Vec<usize> = (0..goals.len()).filter(|&goal| !matches!(verdicts[goal], Verdict::Impossible(_))).collect();
    match (&verdicts[..], &puzzle.goal) {
        _ if !open.is_empty() => {
            // The proofs take every move to be allowed, which can only make more goals possible.
            let solvable = board.directions == Direction::ALL
                && verdicts.iter().any(|verdict| matches!(verdict, Verdict::Possible));
            Finding::Open { goals: open, solvable }
        }
        (_, Goal::Exit(label)) if tiles.is_none() || goals.is_empty() => {
            Finding::Impossible(format!("{label} cannot get to the right edge, even with the other blocks taken away."))
        }
        ([Verdict::Impossible(reason)], _) => Finding::Impossible(reason.clone()),
        ([Verdict::Impossible(reason), ..], _) => Finding::Impossible(format!(
            "None of the {} can be reached; for the first: {reason}",
            counted(goals.len(), "goal")
        )),
        _ => unreachable!("only a word list or an exit can give no goal"),
    }
}
