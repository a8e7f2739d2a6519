//! From arguments and files to a puzzle and its starts.

use std::fs::File;
use std::io;
use std::path::Path;

use super::args::PuzzleArgs;
use super::console::warn;
use crate::catalog;
use crate::error::{Error, Result};
use crate::format::{board, file, read_text, words};
use crate::puzzle::{Goal, Position, Puzzle};
use crate::wording::quoted;

/// How an error names a path.
pub fn origin(path: &str) -> &str {
    if path == "-" { "standard input" } else { path }
}

/// The text of a file, or for `-` of standard input.
pub fn text(path: &str) -> Result<String> {
    let text = if path == "-" { read_text(Ok(io::stdin())) } else { read_text(File::open(path)) };
    text.map_err(|error| error.reworded(|fault| format!("{} {fault}", origin(path))))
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
    let mut puzzle = unchanged(args)?;
    let not_a_file = |text: &str, error: Error| match Path::new(text).is_file() {
        true => Error::new(format!("this takes a position, and {text} is a file")),
        false => error,
    };
    let keeps_start = own_start && args.start.is_none() && args.scramble.is_none();
    if let Some(metric) = args.metric {
        puzzle = puzzle.with_metric(metric).map_err(|error| error.from("--metric"))?;
    }
    if let Some(moves) = &args.moves {
        let names: Vec<&str> =
            moves.split(|c: char| c == ',' || c.is_whitespace()).filter(|name| !name.is_empty()).collect();
        puzzle = puzzle.with_moves(&names).map_err(|error| error.from("--moves"))?;
    }
    if let Some(text) = args.start.as_ref().filter(|_| puzzle.rules.follows_start()) {
        // The goal is read for the start's board.
        puzzle = puzzle
            .fitted(&puzzle.position(text).map_err(|error| not_a_file(text, error).from("--start"))?)
            .into_owned();
    }
    if let Some(text) = &args.goal {
        let checked = |goal: Position| if keeps_start { puzzle.check_goal(&goal).map(|()| goal) } else { Ok(goal) };
        let goal = puzzle
            .read_goal(text)
            .and_then(checked)
            .map_err(|error| not_a_file(text, error.within(text)).from("--goal"))?;
        puzzle.goal = Goal::Positions(vec![goal]);
    }
    if let Some(name) = &args.words {
        puzzle.goal = Goal::Words(words::named(name, Some(Path::new("")))?);
    }
    if matches!(&puzzle.goal, Goal::Positions(goals) if goals.is_empty()) {
        return Err(Error::new("the puzzle has no goal: give it one in its file, or with --goal or --words"));
    }
    if let Some(text) = &args.start {
        puzzle.start = Some(puzzle.position(text).map_err(|error| not_a_file(text, error).from("--start"))?);
    } else if let Some(moves) = &args.scramble {
        puzzle.start = Some(puzzle.scrambled(moves, args.notation).map_err(|error| error.from("--scramble"))?);
    } else if let Some(start) = puzzle.start().filter(|_| keeps_start) {
        puzzle.admit(start)?;
    }
    Ok(puzzle)
}

fn unchanged(args: &PuzzleArgs) -> Result<Puzzle> {
    let (name, path) = (args.puzzle.as_str(), Path::new(&args.puzzle));
    // A word list is a goal too, and lets a board have any labels.
    let goal = args.goal.as_deref().or(args.words.as_ref().map(|_| ""));
    if catalog::entry(name).is_some() {
        return Puzzle::named(name);
    }
    if name == "-" || path.exists() {
        let text = text(name)?;
        let is_toml =
            path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml")) || has_key(&text);
        let read = if is_toml { file::read(&text, path.parent()) } else { board::read_file(&text, goal) };
        return read.map_err(|error| error.from(origin(name)));
    }
    let has_extension =
        path.extension().is_some_and(|end| end.len() > 1 && end.as_encoded_bytes().iter().all(u8::is_ascii_lowercase));
    if has_extension && !name.contains(char::is_whitespace) {
        return Err(Error::new(format!("there is no file {name}")));
    }
    if goal.is_none()
        && name.contains(|c: char| c.is_alphabetic() && !"xX".contains(c))
        && !name.contains([' ', '/', '\n'])
    {
        return Err(Error::new(format!("there is no puzzle or file {}{}", quoted(name), catalog::nearest(name))));
    }
    let puzzle = board::read(name, goal, false)?;
    if puzzle.start().is_some_and(|start| goal.is_none() && start.rows.len() == 1 && start.cells.len() > 3) {
        warn("this list is no square, so it is a board of one row; join rows by `/` for another shape");
    }
    Ok(puzzle)
}

/// Whether a line gives the `kind` that every puzzle file has.
fn has_key(text: &str) -> bool {
    let is_kind = |key: &str| key.trim().trim_matches(['"', '\'']).eq_ignore_ascii_case("kind");
    crate::format::lines(text).any(|line| line.split_once('=').is_some_and(|(key, _)| is_kind(key)))
}
