//! The files that the process reads, known by identity and not by name, so that no output replaces one of them.
//!
//! All input becomes text through `Text::open`, which takes only a [`Source`]. So no reader can be missed.

use std::fs::File;
use std::io::{self, Read, Stdin};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use same_file::Handle;

/// Each handle keeps its file open, so there is no list unless the command has asked for one.
static OPENED: Mutex<Option<Vec<Handle>>> = Mutex::new(None);
static IS_WAITING: AtomicBool = AtomicBool::new(false);
static BEFORE_WAITING: OnceLock<fn()> = OnceLock::new();

fn opened() -> MutexGuard<'static, Option<Vec<Handle>>> {
    OPENED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// From now on, each source that is opened is remembered.
pub fn remember() {
    opened().get_or_insert_default();
}

/// Whether `file` is a regular file that has been opened as a source.
pub fn include(file: &Handle) -> bool {
    opened().iter().flatten().any(|source| source == file)
}

/// Whether the process is waiting for a pipe or a terminal to bring more.
pub fn is_waiting() -> bool {
    IS_WAITING.load(SeqCst)
}

/// Has `act` called before each such wait, once [`is_waiting`] is true.
pub fn before_waiting(act: fn()) {
    BEFORE_WAITING.get_or_init(|| act);
}

pub trait Source: Read + Sized + 'static {
    fn handle(&self) -> io::Result<Handle>;

    /// Notes that this is read.
    fn noted(self) -> Box<dyn Read> {
        let is_regular = |handle: &Handle| handle.as_file().metadata().is_ok_and(|about| about.is_file());
        let Some(handle) = self.handle().ok().filter(is_regular) else { return Box::new(Stream(self)) };
        if let Some(opened) = &mut *opened() {
            opened.push(handle);
        }
        Box::new(self)
    }
}

impl Source for File {
    fn handle(&self) -> io::Result<Handle> {
        Handle::from_file(self.try_clone()?)
    }
}

impl Source for Stdin {
    fn handle(&self) -> io::Result<Handle> {
        Handle::stdin()
    }
}

/// A source that may keep its reader waiting for ever.
struct Stream<R>(R);

impl<R: Read> Read for Stream<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        IS_WAITING.store(true, SeqCst);
        if let Some(act) = BEFORE_WAITING.get() {
            act();
        }
        let read = self.0.read(buffer);
        IS_WAITING.store(false, SeqCst);
        read
    }
}
