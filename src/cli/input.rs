//! From arguments and files to a puzzle and its starts.

use std::fs::File;
use std::io;
use std::path::Path;

use super::args::PuzzleArgs;
use super::console::warn;
use crate::catalog;
use crate::control::Limits;
use crate::error::{Error, Result};
use crate::format::any::{self, Expected, has_extension};
use crate::format::changes::{Changes, Given};
use crate::format::text::Text;
use crate::format::words;
use crate::puzzle::{Position, Puzzle};

/// How an error names a path.
pub fn origin(path: &str) -> &str {
    if path == "-" { "standard input" } else { path }
}

/// Names the file in a failure to read it.
pub fn about(path: &str) -> impl Fn(Error) -> Error {
    move |error| error.reworded(|fault| format!("{} {fault}", origin(path)))
}

/// A file, or for `-` standard input.
pub fn open(path: &str) -> Result<Text> {
    if path == "-" { Text::open(Ok(io::stdin())) } else { Text::open(File::open(path)) }.map_err(about(path))
}

pub fn text(path: &str) -> Result<String> {
    open(path)?.rest().map_err(about(path))
}

pub fn one_reader(paths: &[&str]) -> Result<()> {
    match paths.iter().filter(|&&path| path == "-").count() {
        ..=1 => Ok(()),
        _ => Err(Error::new("only one thing can be read from standard input")),
    }
}

pub fn start(puzzle: &Puzzle) -> Result<&Position> {
    puzzle.start().ok_or_else(|| Error::new("this puzzle has no start: give one with --start or --scramble"))
}

/// The puzzle with the options' changes. `own_start` is false where a batch will bring the starts.
pub fn puzzle(args: &PuzzleArgs, own_start: bool) -> Result<Puzzle> {
    let puzzle = unchanged(args)?;
    let position = |text: &Option<String>, option| text.as_deref().map(|text| given(text, option, &puzzle)).transpose();
    let changes = Changes {
        prefix: "--",
        metric: args.metric,
        moves: args.moves.as_deref(),
        start: position(&args.start, "--start")?,
        scramble: args.scramble.as_deref(),
        goal: position(&args.goal, "--goal")?,
        words: args.words.as_deref().map(|name| words::named(name, Some(Path::new("")))).transpose()?,
        exit: args.exit.as_deref(),
        notation: args.notation,
        is_for_batch: !own_start,
    };
    changes.apply(puzzle, &Limits::unlimited())
}

/// What `--start` or `--goal` gives: a position, or the file of a KPuzzle pattern.
fn given(value: &str, option: &str, puzzle: &Puzzle) -> Result<Given> {
    if puzzle.rules.permutations().is_some() && has_extension(Path::new(value), "json") {
        return Ok(Given { text: text(value)?, origin: value.into(), mistake: None });
    }
    let mistake = Path::new(value).is_file().then(|| format!("this takes a position, and {value} is a file"));
    Ok(Given { text: value.into(), origin: option.into(), mistake })
}

fn unchanged(args: &PuzzleArgs) -> Result<Puzzle> {
    let (name, path) = (args.puzzle.as_str(), Path::new(&args.puzzle));
    // A word list is a goal too.
    let goal = args.goal.as_deref().or(args.words.as_ref().map(|_| ""));
    let expected = Expected { goal, exit: args.exit.as_deref() };
    let is_named = catalog::entry(name).is_some() && !(name.contains('.') && path.is_file());
    if is_named && path.is_file() {
        warn(&format!("this is the catalog's {name}, and not the file of that name; write ./{name} for the file"));
    }
    if !is_named && (name == "-" || path.exists()) {
        let puzzle = any::read(&text(name)?, Some(path), expected).map_err(|error| error.from(origin(name)))?;
        puzzle.warnings().iter().for_each(|warning| warn(&format!("{}: {warning}", origin(name))));
        return Ok(puzzle);
    }
    let is_file_name =
        path.extension().is_some_and(|end| end.len() > 1 && end.as_encoded_bytes().iter().all(u8::is_ascii_lowercase));
    if !is_named && is_file_name && !name.contains(char::is_whitespace) {
        return Err(Error::new(format!("there is no file {name}")));
    }
    catalog::name_or_board(name, expected).inspect(|puzzle| puzzle.warnings().iter().for_each(|warning| warn(warning)))
}
