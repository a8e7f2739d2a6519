//! Text to puzzle and back, one file a format.
//!
//! `any` tells the format, and `changes` applies the options. `drawing` cuts text into rows of cells. `position` fits those to a puzzle, and `board` makes a
//! puzzle of them alone. `file` and `show` read and write puzzle files, and `twisty` reads
//! those of other solvers. `moves` and `sequence` read moves. `lot` reads Rush Hour boards, `rows` cuts a `batch` into
//! its starts, and `numbers` takes off the numbers that stand round a board.

pub(crate) mod any;
pub(crate) mod batch;
pub(crate) mod board;
mod build;
pub(crate) mod changes;
mod definitions;
mod drawing;
mod file;
pub(crate) mod lot;
pub(crate) mod moves;
mod numbers;
mod permutation;
mod position;
mod rows;
mod sequence;
mod sets;
mod show;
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
