//! The command `fewest`: flags, files, signals, progress, exit codes and HTTP. All else is the library's public API.
//!
//! The Python package includes these files as a module, so they name each other by `super` and never by `crate`.

pub(crate) mod args;
mod batch;
mod console;
mod explore;
mod foxhole;
mod input;
mod manual;
mod output;
mod printer;
mod scramble;
mod serve;
mod signals;
mod solve;
mod sources;
mod tables;

use std::ffi::OsString;
use std::io::{self, Write};
use std::process::ExitCode;

use args::{Arguments, Command, PuzzleArgs};
use clap::Parser;
use fewest::{Answer, Error, Status, Stop, catalog};
use serde_json::json;

type Result<T, E = Error> = std::result::Result<T, E>;

/// How a run ends. The variants go from best to worst, and a batch ends as its worst start does.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default)]
pub(crate) enum Exit {
    #[default]
    Answered,
    Impossible,
    Limit,
    BadInput,
    Interrupted,
}

impl From<Stop> for Exit {
    fn from(stop: Stop) -> Self {
        if stop == Stop::Cancelled { Self::Interrupted } else { Self::Limit }
    }
}

impl From<&Answer> for Exit {
    fn from(answer: &Answer) -> Self {
        match answer.stopped {
            Some(stop) => stop.into(),
            None if answer.status == Status::Impossible => Self::Impossible,
            None => Self::Answered,
        }
    }
}

pub(crate) enum Failure {
    Input(Error),
    /// Standard output could not be written.
    Output(io::Error),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Input(error)
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}

type Outcome = Result<Exit, Failure>;

fn main() -> ExitCode {
    run(std::env::args_os()).into()
}

/// Runs a command line, which begins with the program's name, and returns its exit code.
pub(crate) fn run(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let Arguments { command, common } = Arguments::parse_from(arguments);
    // Before the first thread, which would otherwise get an arena of its own.
    fewest::spare_address_space();
    let out = &mut io::BufWriter::new(io::stdout().lock());
    let outcome = match command {
        Command::Solve(args) => solve::run(&args, &common, out),
        Command::Check(args) => check(&args, common.quiet, out),
        Command::Explore(args) => explore::run(&args, &common, out),
        Command::Scramble(args) => scramble::run(&args, &common, out),
        Command::Foxhole(args) => foxhole::run(&args, &common, out),
        Command::Serve(args) => serve::run(&args, &common, out),
        Command::List { json } => list(json, out),
        Command::Show(args) => show(&args, out),
        Command::Completions { shell } => manual::completions(shell, out),
        Command::Manual => manual::page(out),
        Command::Tables { action } => tables::run(&action, &common, out),
    };
    let exit = outcome.and_then(|exit| Ok(out.flush().map(|()| exit)?)).unwrap_or_else(|failure| {
        match failure {
            Failure::Input(error) => console::show_error(&error),
            // A reader such as `head` has closed the pipe, which needs no message.
            Failure::Output(error) if error.kind() == io::ErrorKind::BrokenPipe => {}
            Failure::Output(error) => {
                console::show_error(&Error::new(format!("the output cannot be written: {error}")))
            }
        }
        // What was printed before the failure still counts.
        let _ = out.flush();
        Exit::BadInput
    });
    signals::obey();
    match exit {
        Exit::Answered => 0,
        Exit::Impossible => 1,
        Exit::BadInput => 2,
        Exit::Limit => 3,
        Exit::Interrupted => 130,
    }
}

fn check(args: &args::CheckArgs, quiet: bool, out: &mut dyn Write) -> Outcome {
    input::one_reader(&[&args.puzzle.puzzle, &args.solution])?;
    let puzzle = input::puzzle(&args.puzzle, true)?;
    let moves = if args.solution == "-" { input::text("-")? } else { args.solution.clone() };
    let verdict = puzzle
        .check(input::start(&puzzle)?, &moves, args.puzzle.notation)
        .map_err(|error| error.with_origin("--solution"))?;
    if args.json {
        writeln!(out, "{}", json!(verdict))?;
    } else if !quiet {
        writeln!(out, "{verdict}")?;
    }
    Ok(if verdict.solved { Exit::Answered } else { Exit::Impossible })
}

fn list(is_json: bool, out: &mut dyn Write) -> Outcome {
    let width = catalog::ENTRIES.iter().map(|entry| entry.example.len()).max().unwrap_or(0);
    match is_json {
        true => catalog::ENTRIES.iter().try_for_each(|entry| writeln!(out, "{}", json!(entry)))?,
        false => catalog::ENTRIES
            .iter()
            .try_for_each(|entry| writeln!(out, "{:width$}  {}", entry.example, entry.summary))?,
    }
    Ok(Exit::Answered)
}

fn show(args: &PuzzleArgs, out: &mut dyn Write) -> Outcome {
    write!(out, "{}", input::puzzle(args, true)?.to_toml())?;
    Ok(Exit::Answered)
}
