//! `fewest solve`

use std::io::{self, Write};

use fewest::report::{Report, Terminal};
use fewest::wording::{counted, thousands};
use fewest::{Answer, BatchReader, Error, PuzzleKind, Solver, Status};

use super::args::{Common, SolveArgs, flag};
use super::console::{Console, terminal, with_flags};
use super::output::{Outputs, check_standard_output};
use super::{Exit, Outcome, batch, input};

pub fn run(args: &SolveArgs, common: &Common, out: &mut dyn Write) -> Outcome {
    input::one_reader(&[&args.puzzle.puzzle, args.batch.as_deref().unwrap_or_default()])?;
    let puzzle = input::puzzle(&args.puzzle, args.batch.is_none())?;
    if args.tree_index && puzzle.kind() != PuzzleKind::Permutation {
        return Err(Error::new("--tree-index needs a permutation puzzle").into());
    }
    let outputs = Outputs::new(common, None);
    args.pictures.check(&puzzle, &outputs, args.json)?;
    let reader = args.batch.as_deref().map(|path| BatchReader::new(&puzzle, input::open(path)?)).transpose()?;
    if reader.is_some() {
        check_standard_output()?;
    }
    let console = Console::open(common.quiet);
    let mut options = args.limits.options(common, console.control());
    options.set_listing(args.all, args.count, args.limit);
    (options.quick, options.steps, options.explain) = (args.quick, args.steps || args.tree_index, args.explain);
    (options.notation, options.engine) = (args.puzzle.notation, args.engine);
    options.heuristic = args.heuristic.clone();
    let mut solver = Solver::new(options);
    let is_chatty = !args.json && !common.quiet;
    let mut printer = Printer { args, is_chatty, terminal: terminal(), console: &console, out };

    let Some((mut reader, path)) = reader.zip(args.batch.as_deref()) else {
        let start = input::start(&puzzle)?;
        let answer = solver.solve(&puzzle, start)?;
        let report = Report::new(&puzzle, start, &answer);
        // A reader that has left does not cost the pictures.
        let printed = if args.pictures.takes_output() { Ok(()) } else { printer.print(report, Ok(&answer)) };
        drop(console);
        leave_to_the_system(solver);
        args.pictures.write(&outputs, answer.status == Status::Unknown, out, || report.html(), || report.svg())?;
        printed?;
        return Ok(exit(&answer));
    };
    reader.keeps_metric = args.puzzle.metric.is_some();
    let tally = batch::solve(reader, path, &puzzle, &mut solver, &mut printer)?;
    drop(console);
    leave_to_the_system(solver);
    if is_chatty {
        writeln!(out, "{}", tally.summary())?;
    }
    Ok(tally.worst)
}

/// Writes each start's report in the form that the flags ask for.
pub struct Printer<'a> {
    args: &'a SolveArgs,
    /// Whether the output is text for a person.
    is_chatty: bool,
    terminal: Option<Terminal>,
    pub console: &'a Console,
    out: &'a mut dyn Write,
}

impl Printer<'_> {
    pub fn print(&mut self, mut report: Report<'_>, outcome: Result<&Answer, &Error>) -> io::Result<()> {
        (report.tree_index, report.terminal) = (self.args.tree_index, self.terminal);
        report.spell_hint = Some(flag);
        let write = match (self.is_chatty, self.args.json) {
            (true, _) => Report::write_text,
            (false, true) => Report::write_json,
            (false, false) => Report::write_bare,
        };
        let printed = self.console.aside(|| write(&report, self.out).and_then(|()| self.out.flush()));
        // The text for a person says all this itself.
        if !self.is_chatty {
            let warnings = match outcome {
                Ok(answer) => shortfalls(answer, self.args.json).collect(),
                Err(error) => vec![with_flags(error.message(), error.hints())],
            };
            for warning in warnings {
                self.console.warn(&report.line.map_or(warning.clone(), |line| format!("line {line}: {warning}")));
            }
        }
        printed
    }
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
