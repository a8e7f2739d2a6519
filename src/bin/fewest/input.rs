//! From arguments and files to a puzzle and its starts.

use std::path::Path;

use fewest::{Error, Position, Puzzle, PuzzleKind, Setup, Source, Words};

use super::args::PuzzleArgs;
use super::console::{warn, with_flags};
use super::{Result, sources};

/// How an error names a path.
pub fn origin(path: &str) -> &str {
    if path == "-" { "standard input" } else { path }
}

/// A file, or for `-` standard input.
pub fn open(path: &str) -> Result<Source<'static>> {
    if path == "-" { Ok(sources::standard_input()) } else { sources::file(Path::new(path)) }
}

pub fn text(path: &str) -> Result<String> {
    open(path)?.text()
}

/// Fails if more than one of the `paths` is standard input.
pub fn one_reader(paths: &[&str]) -> Result<()> {
    match paths.iter().filter(|&&path| path == "-").count() {
        ..=1 => Ok(()),
        _ => Err(Error::new("only one thing can be read from standard input")),
    }
}

/// The same error, with the flag as its origin in place of the library's option.
pub fn blame_flag(error: Error) -> Error {
    match error.origin().map(|option| format!("--{}", option.replace('_', "-"))) {
        Some(flag) => error.with_origin(flag),
        None => error,
    }
}

pub fn start(puzzle: &Puzzle) -> Result<&Position> {
    puzzle.start().ok_or_else(|| Error::new("this puzzle has no start: give one with --start or --scramble"))
}

/// The puzzle with the options' changes. `own_start` is false where a batch will bring the starts.
pub fn puzzle(args: &PuzzleArgs, own_start: bool) -> Result<Puzzle> {
    let mut setup = Setup::default();
    (setup.metric, setup.notation, setup.batch) = (args.metric, args.notation, !own_start);
    (setup.start, setup.scramble, setup.moves) = (args.start.clone(), args.scramble.clone(), args.moves.clone());
    (setup.goal, setup.exit, setup.tolerance) = (args.goal.clone(), args.exit.clone(), args.tolerance);
    setup.adjust.clone_from(&args.adjust);
    setup.words = args.words.as_deref().map(words).transpose()?;
    let puzzle = unchanged(&args.puzzle, &setup)?;

    // The start or the goal of a permutation puzzle may be the file of a KPuzzle pattern.
    let takes_patterns = puzzle.kind() == PuzzleKind::Permutation;
    let is_pattern = |value: &str| {
        takes_patterns && Path::new(value).extension().is_some_and(|end| end.eq_ignore_ascii_case("json"))
    };
    for value in [&mut setup.start, &mut setup.goal].into_iter().flatten().filter(|value| is_pattern(value)) {
        *value = text(value)?;
    }
    setup.apply(puzzle).map_err(|error| {
        let (option, position) = match error.origin() {
            Some("start") => ("start", args.start.as_deref()),
            Some("goal") => ("goal", args.goal.as_deref()),
            _ => return blame_flag(error),
        };
        match position {
            Some(file) if is_pattern(file) => error.with_origin(file),
            Some(file) if Path::new(file).is_file() => {
                blame_flag(Error::new(format!("this takes a position, and {file} is a file")).with_origin(option))
            }
            _ => blame_flag(error),
        }
    })
}

/// The built-in list of this name, or else the file.
fn words(name: &str) -> Result<Words> {
    let unreadable = |error: Error| Error::new(format!("the word list {error}"));
    Words::named(name).map_or_else(|| Words::read(sources::file(Path::new(name)).map_err(unreadable)?), Ok)
}

/// The puzzle that `name` stands for: one of the catalog, a file, or a board.
fn unchanged(name: &str, setup: &Setup) -> Result<Puzzle> {
    let path = Path::new(name);
    if name == "-" || Setup::names_file(name)? {
        let puzzle = setup.read_file(&text(name)?, path, sources::file);
        let puzzle = puzzle.map_err(|error| error.with_origin(origin(name)))?;
        show_warnings(&puzzle, &format!("{}: ", origin(name)));
        return Ok(puzzle);
    }
    if path.is_file() {
        warn(&format!("this is the catalog's {name}, and not the file of that name; write ./{name} for the file"));
    }
    setup.read_name_or_board(name).inspect(|puzzle| show_warnings(puzzle, ""))
}

fn show_warnings(puzzle: &Puzzle, prefix: &str) {
    for (index, warning) in puzzle.warnings().iter().enumerate() {
        let hints: Vec<_> = puzzle.hints(index).cloned().collect();
        warn(&with_flags(&format!("{prefix}{warning}"), &hints));
    }
}
