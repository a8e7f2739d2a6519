//! The files that a command writes.

use std::fs::{File, canonicalize};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use itertools::Itertools;

use super::Failure;
use super::args::{Pictures, PuzzleArgs};
use crate::error::{Error, Result};
use crate::puzzle::Puzzle;
use crate::report::picture::check_size;

pub fn is_same_file(one: &str, other: &str) -> bool {
    one != "-" && canonicalize(one).is_ok_and(|one| canonicalize(other).is_ok_and(|other| one == other))
}

/// Writes a file, or for `-` to `out`. An earlier file gives way only to a whole new one.
pub fn write(
    path: &str,
    out: &mut dyn Write,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), Failure> {
    let whole = |out: &mut dyn Write| write(out).and_then(|()| out.flush());
    if path == "-" {
        return Ok(whole(out)?);
    }
    Ok(replace(Path::new(path), whole).map_err(|error| unwritable(path, error))?)
}

fn unwritable(path: &str, why: impl std::fmt::Display) -> Error {
    Error::new(format!("{path} cannot be written: {why}"))
}

fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    if !path.is_file() {
        return write(&mut BufWriter::new(File::create(path)?));
    }
    let path = canonicalize(path)?;
    let mut new =
        tempfile::Builder::new().permissions(path.metadata()?.permissions()).tempfile_in(path.with_file_name(""))?;
    write(&mut BufWriter::new(&mut new))?;
    Ok(new.persist(path).map(drop)?)
}

impl Pictures {
    fn paths(&self) -> impl Iterator<Item = &str> {
        self.html.iter().chain(&self.svg).map(String::as_str)
    }

    /// Whether one takes the place of the usual output.
    pub fn takes_output(&self) -> bool {
        self.paths().any(|path| path == "-")
    }

    /// Finds what would go wrong, before a search that may be long.
    pub fn check(&self, puzzle: &Puzzle, args: &PuzzleArgs, prints_json: bool) -> Result<()> {
        if prints_json && self.takes_output() {
            return Err(Error::new("with --json, a picture needs a file"));
        }
        let folder = |path: &str| canonicalize(Path::new(".").join(Path::new(path).parent()?)).ok();
        if self.paths().map(|path| (folder(path), Path::new(path).file_name())).duplicates().next().is_some() {
            return Err(Error::new("--html and --svg each need a file of their own"));
        }
        let inputs = [Some(&args.puzzle), args.words.as_ref(), args.start.as_ref(), args.goal.as_ref()];
        self.paths().try_for_each(|path| match folder(path) {
            _ if inputs.iter().flatten().any(|input| is_same_file(input, path)) => {
                Err(unwritable(path, "it is the puzzle, or a part of it"))
            }
            _ if Path::new(path).is_dir() => Err(unwritable(path, "it is a folder")),
            None => Err(unwritable(path, "there is no such folder")),
            Some(_) => check_size(puzzle),
        })
    }

    pub fn write(
        &self,
        out: &mut dyn Write,
        html: impl Fn() -> String,
        svg: impl Fn() -> String,
    ) -> Result<(), Failure> {
        self.html.iter().try_for_each(|path| write(path, out, |file| writeln!(file, "{}", html())))?;
        self.svg.iter().try_for_each(|path| write(path, out, |file| writeln!(file, "{}", svg())))
    }
}
