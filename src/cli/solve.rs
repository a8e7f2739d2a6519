//! `fewest solve`

use std::io::Write;

use super::args::{Common, SolveArgs};
use super::console::{Console, terminal};
use super::{DEFAULT_LIMIT, Exit, Outcome, input};
use crate::error::Error;
use crate::format::batch::{Batch, Entry};
use crate::plan::{Answer, Options, Solver, Status};
use crate::puzzle::{Puzzle, Rules};
use crate::report::picture::sheet::sheet;
use crate::report::{Report, json, page, text};
use crate::wording::{counted, thousands};

pub fn run(args: &SolveArgs, common: &Common, out: &mut dyn Write) -> Outcome {
    input::one_reader(&[&args.puzzle.puzzle, args.batch.as_deref().unwrap_or_default()])?;
    let puzzle = input::puzzle(&args.puzzle, args.batch.is_none())?;
    if args.tree_index && !matches!(puzzle.rules, Rules::Permutation(_)) {
        return Err(Error::new("--tree-index needs a permutation puzzle").into());
    }
    args.pictures.check(&puzzle, &args.puzzle.puzzle)?;
    let (notation, terminal) = (args.puzzle.notation, terminal());
    let batch = args.batch.as_deref().map(input::text).transpose()?;
    let console = Console::open(common.quiet);
    let (limit, count) = listing(args.all, args.count, args.limit);
    let mut solver = Solver::new(Options {
        limit,
        count,
        quick: args.quick,
        steps: args.steps || args.tree_index,
        explain: args.explain,
        notation,
        engine: args.engine,
        ..args.limits.options(common, console.control())
    });
    let is_chatty = !args.json && !common.quiet;
    let write = if args.json {
        json::answer
    } else if common.quiet {
        text::bare
    } else {
        text::answer
    };
    let mut print = |puzzle: &Puzzle, outcome: Result<&Answer, &str>, line: Option<usize>, name: Option<&str>| {
        let report = Report { puzzle, outcome, notation, line, name, tree_index: args.tree_index, terminal };
        console.aside(|| write(out, &report).and_then(|()| out.flush()))
    };
    let Some(batch) = batch else {
        let answer = solver.solve(&puzzle, input::start(&puzzle)?)?;
        // A reader that has left does not cost the pictures.
        let printed = if args.pictures.takes_output() { Ok(()) } else { print(&puzzle, Ok(&answer), None, None) };
        drop(console);
        leave_to_the_system(solver);
        let (report, start) = (Report::new(&puzzle, &answer, notation), input::start(&puzzle)?);
        args.pictures.write(out, || page::answer(&report, start), || sheet(&report, start))?;
        printed?;
        return Ok(exit(&answer));
    };
    let (mut tally, origin) = (Tally::default(), input::origin(args.batch.as_deref().unwrap_or_default()));
    let Batch { count, warnings, entries } = puzzle.batch(&batch, args.puzzle.metric.is_some());
    if count == 0 {
        return Err(Error::new(format!("{origin} has no starts")).into());
    }
    warnings.iter().for_each(|warning| console.warn(&format!("{origin}: {warning}")));
    let mut worst = Exit::Answered;
    for (done, Entry { line, name, start }) in entries.enumerate() {
        console.place("start", done, count);
        solver.foresee((count - done) as u64);
        let outcome = start.as_ref().map_err(Error::clone).and_then(|(puzzle, start)| solver.solve(puzzle, start));
        print(
            start.as_ref().map_or(&puzzle, |(own, _)| own),
            outcome.as_ref().map_err(Error::message),
            Some(line),
            name,
        )?;
        if let (Err(error), false) = (&outcome, is_chatty) {
            console.warn(&format!("line {line}: {}", error.message()));
        }
        tally.add(outcome.as_ref().ok());
        worst = worst.max(outcome.as_ref().map_or(Exit::BadInput, exit));
        if console.is_interrupted() {
            worst = Exit::Interrupted;
            break;
        }
    }
    drop(console);
    leave_to_the_system(solver);
    if is_chatty {
        writeln!(out, "{}", tally.summary())?;
    }
    Ok(worst)
}

/// How many solutions are listed, and whether they are counted.
pub fn listing(all: bool, count: bool, limit: Option<usize>) -> (usize, bool) {
    match limit.or(all.then_some(DEFAULT_LIMIT)) {
        Some(limit) => (limit, true),
        None => (usize::from(!count), count),
    }
}

/// The process is about to end, which frees millions of positions faster than dropping them does.
fn leave_to_the_system<T>(memory: T) {
    std::mem::forget(memory);
}

fn exit(answer: &Answer) -> Exit {
    match answer.stopped {
        Some(stop) => stop.into(),
        None if answer.status == Status::Impossible => Exit::Impossible,
        None => Exit::Answered,
    }
}

#[derive(Default)]
struct Tally {
    /// Solved, impossible, unknown and invalid.
    starts: [u64; 4],
    moves: u64,
    /// Of those that are solved.
    unproved: u64,
}

impl Tally {
    fn add(&mut self, answer: Option<&Answer>) {
        let kind = match answer.map(|answer| answer.status) {
            Some(Status::Optimal | Status::Feasible) => 0,
            Some(Status::Impossible) => 1,
            Some(Status::Unknown) => 2,
            None => 3,
        };
        self.starts[kind] += 1;
        self.unproved += u64::from(answer.is_some_and(|answer| answer.status == Status::Feasible));
        self.moves += answer.and_then(|answer| answer.length).unwrap_or(0);
    }

    fn summary(&self) -> String {
        let unproved = if self.unproved > 0 {
            format!(" ({} not proved shortest)", thousands(self.unproved))
        } else {
            String::new()
        };
        let solved = format!("solved in {}{unproved}", counted(self.moves, "move"));
        let kinds =
            self.starts.iter().zip([&solved, "impossible", "unknown", "invalid"]).filter(|&(&starts, _)| starts > 0);
        let parts: Vec<String> = kinds.map(|(starts, kind)| format!("{} {kind}", thousands(starts))).collect();
        format!("{}: {}.", counted(self.starts.iter().sum::<u64>(), "start"), parts.join(", "))
    }
}
