//! `fewest solve --batch`, which answers each start as soon as it has been read.

use fewest::wording::{counted, thousands};
use fewest::{Answer, BatchReader, Entry, Error, More, Puzzle, Solver, Status};

use super::printer::{Place, Printer};
use super::{Exit, Failure, input};

/// Solves and prints the starts of the file at `path`, which `reader` has opened.
pub fn solve(
    mut reader: BatchReader<'_>,
    path: &str,
    puzzle: &Puzzle,
    solver: &mut Solver,
    printer: &mut Printer<'_>,
) -> Result<Tally, Failure> {
    let (origin, console) = (input::origin(path), printer.console);
    let mut tally = Tally { assumed_goal: puzzle.assumed_goal(), ..Tally::default() };
    while let Some((batch, more)) = reader.read()? {
        batch.warnings.iter().for_each(|warning| console.warn(&format!("{origin}: {warning}")));
        let count = batch.len();
        let is_last = more == More::No || (more == More::Perhaps && path != "-");
        let all = is_last.then_some(tally.starts() + count);
        for (done, Entry { line, name, start, slack, max_length, is_random, .. }) in batch.enumerate() {
            console.place("start", tally.starts(), all);
            solver.foresee((count - done + if more == More::Likely { count } else { 0 }) as u64);
            let (options, args) = (solver.options_mut(), printer.args);
            (options.slack, options.max_length) = (args.slack, args.max_length);
            options.fill_in(slack, max_length);
            options.set_listing(args.all, args.count, args.limit);
            let (place, own) =
                (Place { line: Some(line), name, is_random }, start.as_ref().map_or(puzzle, |(own, _)| own));
            let outcome =
                start.as_ref().map_err(Error::clone).and_then(|(_, start)| printer.solve(solver, own, start, place));
            match outcome {
                // The fault is the flag's and not this line's, so every later line would only repeat it.
                Err(error) if matches!(error.origin(), Some("heuristic" | "work_dir")) => {
                    return Err(input::blame_flag(error).into());
                }
                Err(error) => printer.print_invalid(own, &error, place).map(|()| tally.add(None))?,
                Ok((answer, printed)) => printed.map(|()| tally.add(Some(&answer)))?,
            }
            if console.is_interrupted() {
                return Ok(Tally { worst: Exit::Interrupted, ..tally });
            }
        }
    }
    if console.is_interrupted() {
        return Ok(Tally { worst: Exit::Interrupted, ..tally });
    }
    if tally.starts() == 0 { Err(Error::new(format!("{origin} has no starts")).into()) } else { Ok(tally) }
}

#[derive(Default)]
pub struct Tally {
    /// How many starts were solved, impossible, unknown and invalid.
    kinds: [usize; 4],
    moves: u64,
    /// How many of the solved starts have a solution that is not proved shortest.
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
            Some(_) => 2,
            None => 3,
        };
        self.kinds[kind] += 1;
        self.unproved += usize::from(answer.is_some_and(|answer| answer.status == Status::Feasible));
        self.moves += answer.and_then(|answer| answer.length).unwrap_or(0);
        self.worst = self.worst.max(answer.map_or(Exit::BadInput, Exit::from));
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
