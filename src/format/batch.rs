//! Many starts: one a line, or a file of scrambles.

use std::borrow::Cow;

use super::twisty::scrambles;
use super::{lines, without_comment};
use crate::error::Result;
use crate::puzzle::{Goal, Position, Puzzle, Rules};

pub struct Batch<'a> {
    pub count: usize,
    /// What the file asks for and does not get.
    pub warnings: Vec<String>,
    pub entries: Box<dyn Iterator<Item = Entry<'a>> + 'a>,
}

pub struct Entry<'a> {
    pub line: usize,
    pub name: Option<&'a str>,
    /// With the puzzle, which a scramble may give a goal or a metric of its own.
    pub start: Result<(Cow<'a, Puzzle>, Position)>,
}

impl Puzzle {
    pub(crate) fn is_scrambles(&self, text: &str) -> bool {
        self.rules.shuffles().is_some() && scrambles::is_scrambles(text)
    }

    /// The file may choose a metric, unless that `is_fixed`.
    pub(crate) fn batch<'a>(&'a self, text: &'a str, is_fixed: bool) -> Batch<'a> {
        if let Some(shuffles) = self.rules.shuffles().filter(|_| self.is_scrambles(text)) {
            return scrambles::read(self, &shuffles.sets, text, is_fixed);
        }
        self.batch_of_lines(text)
    }

    pub(crate) fn batch_of_lines<'a>(&'a self, text: &'a str) -> Batch<'a> {
        let entry = |(line, text)| Entry {
            line,
            name: None,
            start: self.position(text).map(|start| (Cow::Borrowed(self), start)),
        };
        Batch {
            count: self.batch_lines(text).count(),
            warnings: Vec::new(),
            entries: Box::new(self.batch_lines(text).map(entry)),
        }
    }

    /// Each line that holds a start, with its number. `#` begins a comment, unless this puzzle draws with it.
    fn batch_lines<'a>(&self, text: &'a str) -> impl Iterator<Item = (usize, &'a str)> + use<'a> {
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
