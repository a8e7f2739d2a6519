//! `fewest solve --batch`, which reads its starts a stretch at a time.

use std::io;

use super::args::SolveArgs;
use super::console::Console;
use super::solve::exit;
use super::{Exit, Failure, input};
use crate::error::{Error, Result};
use crate::format::batch::{Batch, Entry, Lines};
use crate::format::text::{STRETCH_BYTES, Text};
use crate::plan::{Answer, Solver, Status};
use crate::puzzle::Puzzle;
use crate::wording::{counted, thousands};

/// Writes one start's answer, or why it is not valid, with its line and its name.
pub type Printer<'a> = dyn FnMut(&Puzzle, Result<&Answer, &str>, Option<usize>, Option<&str>) -> io::Result<()> + 'a;

pub struct Starts<'a> {
    path: &'a str,
    text: Text,
    stretch: String,
    is_scrambles: bool,
}

impl<'a> Starts<'a> {
    /// It waits for the first stretch.
    pub fn open(path: &'a str, puzzle: &Puzzle) -> Result<Self> {
        let (mut text, mut stretch) = (input::open(path)?, String::new());
        // A pipe may bring a title sooner than what tells scrambles from positions.
        let tells = |text: &str| {
            puzzle.rules.permutations().is_none()
                || puzzle.is_scrambles(text)
                || puzzle.batch_of_lines(text).entries.any(|entry| entry.start.is_ok())
        };
        loop {
            let more = text.stretch().map_err(input::about(path))?;
            stretch += &more;
            if more.is_empty() || stretch.len() > STRETCH_BYTES / 2 || tells(&more) {
                break;
            }
        }
        // One scramble may change what all the others mean.
        let is_scrambles = puzzle.is_scrambles(&stretch);
        if is_scrambles {
            stretch += &text.rest().map_err(input::about(path))?;
        }
        Ok(Self { path, text, stretch, is_scrambles })
    }

    pub fn solve(
        mut self,
        args: &SolveArgs,
        puzzle: &Puzzle,
        solver: &mut Solver,
        console: &Console,
        print: &mut Printer<'_>,
    ) -> Result<Tally, Failure> {
        let (mut lines, origin) = (Lines::default(), input::origin(self.path));
        let mut tally = Tally { assumed_goal: puzzle.assumed_goal(), ..Tally::default() };
        let mut is_last = self.is_scrambles;
        loop {
            let has_more = !self.is_scrambles && self.stretch.len() > STRETCH_BYTES / 4;
            let (Batch { count, warnings, entries }, unfinished) = match self.is_scrambles {
                true => (puzzle.batch(&self.stretch, args.puzzle.metric.is_some()), ""),
                false => lines.read(puzzle, &self.stretch, is_last),
            };
            warnings.iter().for_each(|warning| console.warn(&format!("{origin}: {warning}")));
            let all = (!has_more && (self.is_scrambles || self.path != "-")).then_some(tally.starts() + count);
            for (done, Entry { line, name, start }) in entries.enumerate() {
                console.place("start", tally.starts(), all);
                solver.foresee((count - done + if has_more { count } else { 0 }) as u64);
                let outcome =
                    start.as_ref().map_err(Error::clone).and_then(|(puzzle, start)| solver.solve(puzzle, start));
                let own = start.as_ref().map_or(puzzle, |(own, _)| own);
                print(own, outcome.as_ref().map_err(Error::message), Some(line), name)?;
                tally.add(outcome.as_ref().ok());
                if console.is_interrupted() {
                    return Ok(Tally { worst: Exit::Interrupted, ..tally });
                }
            }
            if is_last {
                break;
            }
            let more = self.text.stretch().map_err(input::about(self.path))?;
            is_last = more.is_empty();
            self.stretch = unfinished.to_owned() + &more;
        }
        if console.is_interrupted() {
            return Ok(Tally { worst: Exit::Interrupted, ..tally });
        }
        if tally.starts() == 0 { Err(Error::new(format!("{origin} has no starts")).into()) } else { Ok(tally) }
    }
}

#[derive(Default)]
pub struct Tally {
    /// Solved, impossible, unknown and invalid.
    kinds: [usize; 4],
    moves: u64,
    /// Of those that are solved.
    unproved: usize,
    /// The sentence that names the goal, if nobody gave it.
    assumed_goal: Option<String>,
    pub worst: Exit,
}

impl Tally {
    fn starts(&self) -> usize {
        self.kinds.iter().sum()
    }

    fn add(&mut self, answer: Option<&Answer>) {
        let kind = match answer.map(|answer| answer.status) {
            Some(Status::Optimal | Status::Feasible) => 0,
            Some(Status::Impossible) => 1,
            Some(Status::Unknown) => 2,
            None => 3,
        };
        self.kinds[kind] += 1;
        self.unproved += usize::from(answer.is_some_and(|answer| answer.status == Status::Feasible));
        self.moves += answer.and_then(|answer| answer.length).unwrap_or(0);
        self.worst = self.worst.max(answer.map_or(Exit::BadInput, exit));
    }

    pub fn summary(&self) -> String {
        let unproved = if self.unproved > 0 {
            format!(" ({} not proved shortest)", thousands(self.unproved))
        } else {
            String::new()
        };
        let solved = format!("solved in {}{unproved}", counted(self.moves, "move"));
        let kinds =
            self.kinds.iter().zip([&solved, "impossible", "unknown", "invalid"]).filter(|&(&starts, _)| starts > 0);
        let parts: Vec<String> = kinds.map(|(starts, kind)| format!("{} {kind}", thousands(starts))).collect();
        let end = if self.worst == Exit::Interrupted { " Interrupted: any later starts have no answer." } else { "" };
        let goal = self.assumed_goal.as_ref().map_or(String::new(), |goal| format!(" {goal}"));
        format!("{}: {}.{goal}{end}", counted(self.starts(), "start"), parts.join(", "))
    }
}
