//! The files that the process reads, known by identity and not by name, so that no output replaces one of them.
//!
//! All input is opened here, even the word list that a puzzle's file names. So no reader can be missed.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use fewest::{Error, Source};
use same_file::Handle;

use super::{Result, signals};

static OPENED: Mutex<Vec<Handle>> = Mutex::new(Vec::new());

fn opened() -> MutexGuard<'static, Vec<Handle>> {
    OPENED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Whether `file` is a regular file that has been opened as a source.
pub fn include(file: &Handle) -> bool {
    opened().contains(file)
}

pub fn file(path: &Path) -> Result<Source<'static>> {
    let name = path.display().to_string();
    let file = File::open(path).map_err(|error| Error::new(format!("{name} cannot be read: {error}")))?;
    Ok(noted(&name, file.try_clone().and_then(Handle::from_file), file))
}

pub fn standard_input() -> Source<'static> {
    noted("standard input", Handle::stdin(), io::stdin())
}

/// Remembers a regular file. Anything else is a stream.
fn noted(name: &str, handle: io::Result<Handle>, reader: impl Read + 'static) -> Source<'static> {
    let is_regular = |handle: &Handle| handle.as_file().metadata().is_ok_and(|about| about.is_file());
    let Some(handle) = handle.ok().filter(is_regular) else { return Source::new(name, Stream(reader)) };
    opened().push(handle);
    Source::new(name, reader)
}

/// A source that may keep its reader waiting for ever.
struct Stream<R>(R);

impl<R: Read> Read for Stream<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        signals::while_waiting(|| self.0.read(buffer))
    }
}
