//! Text to puzzle and back, one file a format.
//!
//! `any` tells the format, and `changes` applies the options. `drawing` cuts text into rows of cells. `position` fits those to a puzzle, and `board` makes a
//! puzzle of them alone. `file` and `show` read and write puzzle files, and `twisty` reads
//! those of other solvers. `moves` and `sequence` read moves.

pub(crate) mod any;
pub(crate) mod batch;
pub(crate) mod board;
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
mod twisty;
pub(crate) mod words;

use std::io::Read;

use crate::error::{Error, Result};
use crate::wording::size;

/// The longest file that is read.
const MAX_BYTES: u64 = 256 << 20;

/// Reads UTF-8, or UTF-16 with a byte-order mark.
pub(crate) fn read_text(source: std::io::Result<impl Read>) -> Result<String> {
    let mut bytes = Vec::new();
    let read = source.and_then(|source| source.take(MAX_BYTES + 1).read_to_end(&mut bytes));
    match read {
        Err(error) => Err(Error::new(format!("cannot be read: {error}"))),
        Ok(length) if length as u64 > MAX_BYTES => {
            Err(Error::new(format!("is longer than the limit of {}", size(MAX_BYTES))))
        }
        Ok(_) => Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned()),
    }
}

/// The lines of a file, ended by LF, CRLF or CR.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().flat_map(|line| line.split('\r'))
}

pub(crate) fn without_comment(line: &str) -> &str {
    line.split_once('#').map_or(line, |(before, _)| before)
}
