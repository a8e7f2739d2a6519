//! `fewest solve`

use std::io::Write;

use super::args::{Common, SolveArgs};
use super::batch::Starts;
use super::console::{Console, terminal};
use super::output::{Outputs, check_standard_output};
use super::{DEFAULT_LIMIT, Exit, Outcome, input};
use crate::error::Error;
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
    let outputs = Outputs::new(common, None);
    args.pictures.check(&puzzle, &outputs, args.json)?;
    let (notation, terminal) = (args.puzzle.notation, terminal());
    let batch = args.batch.as_deref().map(|path| Starts::open(path, &puzzle)).transpose()?;
    if batch.is_some() {
        check_standard_output()?;
    }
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
        let printed = console.aside(|| write(out, &report).and_then(|()| out.flush()));
        if let (Err(reason), Some(line), false) = (outcome, line, is_chatty) {
            console.warn(&format!("line {line}: {reason}"));
        }
        // The text for a person says all this itself.
        for warning in outcome.iter().filter(|_| !is_chatty).flat_map(|answer| shortfalls(answer, args.json)) {
            console.warn(&line.map_or(warning.clone(), |line| format!("line {line}: {warning}")));
        }
        printed
    };
    let Some(batch) = batch else {
        let answer = solver.solve(&puzzle, input::start(&puzzle)?)?;
        // A reader that has left does not cost the pictures.
        let printed = if args.pictures.takes_output() { Ok(()) } else { print(&puzzle, Ok(&answer), None, None) };
        drop(console);
        leave_to_the_system(solver);
        let (report, start) = (Report::new(&puzzle, &answer, notation), input::start(&puzzle)?);
        let is_empty = answer.status == Status::Unknown;
        args.pictures.write(&outputs, is_empty, out, || page::answer(&report, start), || sheet(&report, start))?;
        printed?;
        return Ok(exit(&answer));
    };
    let tally = batch.solve(args, &puzzle, &mut solver, &console, &mut print)?;
    drop(console);
    leave_to_the_system(solver);
    if is_chatty {
        writeln!(out, "{}", tally.summary())?;
    }
    Ok(tally.worst)
}

/// What an answer lacks: the rest of its list, or whatever a limit has stopped. JSON has the `reason` as a field.
fn shortfalls(answer: &Answer, is_json: bool) -> impl Iterator<Item = String> {
    let listed = answer.solutions.len();
    let count = answer.count.as_ref().filter(|count| listed > 0 && **count != listed.to_string());
    let advice = if answer.stopped.is_none() { "; see --limit" } else { "" };
    let cut = count.map(|count| {
        format!("the list has only {} of the {}{advice}", thousands(listed), counted(count, "shortest solution"))
    });
    cut.into_iter().chain(answer.reason.clone().filter(|_| answer.stopped.is_some() && !is_json))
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

pub fn exit(answer: &Answer) -> Exit {
    match answer.stopped {
        Some(stop) => stop.into(),
        None if answer.status == Status::Impossible => Exit::Impossible,
        None => Exit::Answered,
    }
}
