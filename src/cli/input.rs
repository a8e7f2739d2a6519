//! From arguments and files to a puzzle and its starts.

use std::fs::File;
use std::io;
use std::path::Path;

use super::args::PuzzleArgs;
use super::console::warn;
use crate::catalog;
use crate::error::{Error, Result};
use crate::format::{board, file, read_text, twisty, words};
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
    let keeps_start = own_start && args.start.is_none() && args.scramble.is_none();
    if let Some(metric) = args.metric {
        puzzle = puzzle.with_metric(metric).map_err(|error| error.from("--metric"))?;
    }
    if let Some(moves) = &args.moves {
        let names: Vec<&str> =
            moves.split(|c: char| c == ',' || c.is_whitespace()).filter(|name| !name.is_empty()).collect();
        puzzle = puzzle.with_moves(&names).map_err(|error| error.from("--moves"))?;
    }
    let [start, goal] = [(&args.start, "--start"), (&args.goal, "--goal")]
        .map(|(given, option)| given.as_deref().map(|given| Given::new(given, option, &puzzle)).transpose());
    let (start, goal) = (start?, goal?);
    if let Some(start) = start.as_ref().filter(|_| puzzle.rules.follows_start()) {
        // The goal is read for the start's board.
        puzzle = puzzle.fitted(&start.read(|text| puzzle.position(text))?).into_owned();
    }
    if let Some(goal) = goal {
        let checked = |goal: Position| if keeps_start { puzzle.check_goal(&goal).map(|()| goal) } else { Ok(goal) };
        let goal = goal.read(|text| puzzle.read_goal(text).and_then(checked))?;
        puzzle.set_goal(Goal::Positions(vec![goal]));
    }
    if let Some(name) = &args.words {
        puzzle.set_goal(Goal::Words(words::named(name, Some(Path::new("")))?));
    }
    if matches!(&puzzle.goal, Goal::Positions(goals) if goals.is_empty()) {
        return Err(Error::new("the puzzle has no goal: give it one in its file, or with --goal or --words"));
    }
    if let Some(start) = start {
        puzzle.start = Some(start.read(|text| puzzle.position(text))?);
    } else if let Some(moves) = &args.scramble {
        puzzle.start = Some(puzzle.scrambled(moves, args.notation).map_err(|error| error.from("--scramble"))?);
    } else if let Some(start) = puzzle.start().filter(|_| keeps_start) {
        puzzle.admit(start)?;
    }
    Ok(puzzle)
}

/// What `--start` or `--goal` gives: a position, or the file of a KPuzzle pattern.
struct Given<'a> {
    text: String,
    origin: &'a str,
}

impl<'a> Given<'a> {
    fn new(given: &'a str, option: &'a str, puzzle: &Puzzle) -> Result<Self> {
        Ok(match puzzle.rules.shuffles().is_some() && has_extension(given, "json") {
            true => Self { text: text(given)?, origin: given },
            false => Self { text: given.into(), origin: option },
        })
    }

    fn read(&self, read: impl FnOnce(&str) -> Result<Position>) -> Result<Position> {
        let explained = |error: Error| match Path::new(&self.text).is_file() {
            true => Error::new(format!("this takes a position, and {} is a file", self.text)),
            false => error.within(&self.text),
        };
        read(&self.text).map_err(|error| explained(error).from(self.origin))
    }
}

fn has_extension(path: &str, extension: &str) -> bool {
    Path::new(path).extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

fn unchanged(args: &PuzzleArgs) -> Result<Puzzle> {
    let (name, path) = (args.puzzle.as_str(), Path::new(&args.puzzle));
    // A word list is a goal too, and lets a board have any labels.
    let goal = args.goal.as_deref().or(args.words.as_ref().map(|_| ""));
    if catalog::entry(name).is_some() && !(name.contains('.') && path.is_file()) {
        return Puzzle::named(name);
    }
    if name == "-" || path.exists() {
        let text = text(name)?;
        let read = if has_extension(name, "toml") || has_key(&text) {
            file::read(&text, path.parent())
        } else if has_extension(name, "tws") || has_extension(name, "def") || twisty::is_definition(&text) {
            Puzzle::from_tws(&text)
        } else if twisty::is_object(&text) || (has_extension(name, "json") && !text.trim_start().starts_with('[')) {
            Puzzle::from_kpuzzle(&text)
        } else {
            board::read_file(&text, goal)
        };
        read.iter().flat_map(Puzzle::warnings).for_each(|warning| warn(&format!("{}: {warning}", origin(name))));
        return read.map_err(|error| error.from(origin(name)));
    }
    let is_file_name =
        path.extension().is_some_and(|end| end.len() > 1 && end.as_encoded_bytes().iter().all(u8::is_ascii_lowercase));
    if is_file_name && !name.contains(char::is_whitespace) {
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
