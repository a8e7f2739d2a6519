//! Many starts, one a line.

use super::{lines, without_comment};
use crate::puzzle::{Goal, Puzzle, Rules};

impl Puzzle {
    /// Each line that holds a start, with its number. `#` begins a comment, unless this puzzle draws with it.
    pub(crate) fn batch_lines<'a>(&self, text: &'a str) -> impl Iterator<Item = (usize, &'a str)> + use<'a> {
        let goals = if let Goal::Positions(goals) = &self.goal { &goals[..] } else { &[] };
        let has_walls = matches!(&self.rules, Rules::Sliding(board) if board.walls.contains(&true));
        let draws_with_it = has_walls
            || self.start.iter().chain(goals).any(|position| position.labels().any(|label| label.contains('#')));
        let follows_start = self.rules.follows_start();
        let lines = (1..).zip(lines(text)).map(move |(number, line)| {
            // Where starts bring their own walls, those never stand beside a space in a line of one word.
            let is_wall = if follows_start {
                line.contains('/') || !(line.contains("# ") || line.contains(" #") || line.trim() == "#")
            } else {
                draws_with_it
            };
            (number, if is_wall { line } else { without_comment(line) })
        });
        lines.filter(|(_, line)| !line.trim_matches(|c: char| c.is_whitespace() || c == ',' || c == ';').is_empty())
    }
}
