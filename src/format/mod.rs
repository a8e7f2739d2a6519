//! Text to puzzle and back, one file a format.
//!
//! `any` tells the format, and `changes` applies the options. `drawing` cuts text into rows of cells. `position` fits those to a puzzle, and `board` makes a
//! puzzle of them alone. `file` and `show` read and write puzzle files, and `twisty` reads
//! those of other solvers. `moves` and `sequence` read moves.

pub(crate) mod any;
pub(crate) mod batch;
pub(crate) mod board;
mod build;
pub(crate) mod changes;
mod definitions;
mod drawing;
mod file;
mod lot;
pub(crate) mod moves;
mod position;
mod sequence;
mod sets;
mod show;
mod shuffle;
mod slides;
pub(crate) mod text;
mod twisty;
pub(crate) mod words;

/// The lines of a file, ended by LF, CRLF or CR.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().flat_map(|line| line.split('\r'))
}

pub(crate) fn without_comment(line: &str) -> &str {
    line.split_once('#').map_or(line, |(before, _)| before)
}
