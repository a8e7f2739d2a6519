//! Applies the command's options, or the fields of a request to the server, to a puzzle.

use super::moves::Notation;
use crate::control::Limits;
use crate::error::{Error, Result};
use crate::puzzle::{Goal, Metric, Position, Puzzle, Words};

#[derive(Default)]
pub struct Changes<'a> {
    /// What an error message puts before the name of the faulty option, such as `--`.
    pub prefix: &'a str,
    pub metric: Option<Metric>,
    pub moves: Option<&'a str>,
    pub start: Option<Given>,
    pub scramble: Option<&'a str>,
    pub goal: Option<Given>,
    pub words: Option<Words>,
    pub exit: Option<&'a str>,
    pub notation: Notation,
    /// Whether the starts will come from a batch.
    pub is_for_batch: bool,
}

/// The text of a position, and where it came from.
pub struct Given {
    pub text: String,
    pub origin: String,
    /// A message to show in place of any error in the text.
    pub mistake: Option<String>,
}

impl Given {
    fn read(&self, read: impl FnOnce(&str) -> Result<Position>) -> Result<Position> {
        let explained = |error: Error| self.mistake.as_ref().map_or_else(|| error.within(&self.text), Error::new);
        read(&self.text).map_err(|error| explained(error).from(&self.origin))
    }
}

impl Changes<'_> {
    pub fn apply(self, mut puzzle: Puzzle, limits: &Limits<'_>) -> Result<Puzzle> {
        let blame = |name: &'static str| move |error: Error| error.from(format!("{}{name}", self.prefix));
        let keeps_start = !self.is_for_batch && self.start.is_none() && self.scramble.is_none();
        if let Some(metric) = self.metric {
            puzzle = puzzle.with_metric(metric).map_err(blame("metric"))?;
        }
        if let Some(moves) = self.moves {
            let names = moves.split(|c: char| c == ',' || c.is_whitespace()).filter(|name| !name.is_empty());
            puzzle = puzzle.with_moves(&names.collect::<Vec<_>>()).map_err(blame("moves"))?;
        }
        if let Some(exit) = self.exit {
            if self.goal.is_some() || self.words.is_some() {
                return Err(blame("exit")(Error::new("this takes the place of a goal, so give one or the other")));
            }
            puzzle = puzzle.with_exit(exit).map_err(blame("exit"))?;
        }
        if let Some(start) = self.start.as_ref().filter(|_| puzzle.rules.follows_start()) {
            // The goal must be read for the start's board, so the puzzle takes that board first.
            puzzle = puzzle.fitted(&start.read(|text| puzzle.read_lot(text))?).into_owned();
        }
        if let Some(goal) = self.goal {
            let checked = |goal: Position| if keeps_start { puzzle.check_goal(&goal).map(|()| goal) } else { Ok(goal) };
            let goal = goal.read(|text| puzzle.read_goal(text).and_then(checked))?;
            puzzle.set_goal(Goal::Positions(vec![goal]));
        }
        if let Some(words) = self.words {
            puzzle.set_goal(Goal::Words(words));
        }
        if matches!(&puzzle.goal, Goal::Positions(goals) if goals.is_empty()) {
            let prefix = self.prefix;
            return Err(Error::new(format!(
                "the puzzle has no goal: give it one in its file, or with {prefix}goal or {prefix}words"
            )));
        }
        if let Some(start) = self.start {
            puzzle.start = Some(start.read(|text| puzzle.position(text))?);
        } else if let Some(moves) = self.scramble {
            puzzle.start = Some(puzzle.scrambled_within(moves, self.notation, limits).map_err(blame("scramble"))?);
        } else if let Some(start) = puzzle.start().filter(|_| keeps_start) {
            puzzle.admit(start)?;
        }
        Ok(puzzle)
    }
}
