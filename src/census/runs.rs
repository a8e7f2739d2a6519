//! Records of one width in ascending order, which are written once and read in sequence.
//!
//! A run is cut into frames. In a file each frame is followed by its checksum, which depends on its place too.

use std::borrow::Cow;
use std::cell::Cell;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use bytemuck::{cast_slice, cast_slice_mut};
use twox_hash::XxHash3_64;

use super::{Fault, Result};
use crate::control::Stop;
use crate::platform::files::fs::{self, File};

pub const FRAME_BYTES: usize = 1 << 16;
const PREFIX: &str = "fewest-census-";
const SUFFIX: &str = ".run";

/// Makes runs, and knows the memory that they hold.
pub struct RunStore {
    folder: Option<PathBuf>,
    rank: u64,
    /// The number of the next file.
    pub serial: Cell<u64>,
    held: Rc<Cell<u64>>,
    most: u64,
}

/// Clones share the records, which go with the last of them unless a checkpoint keeps them.
pub type Run = Rc<Records>;

pub struct Records {
    pub width: usize,
    pub len: u64,
    frames: Vec<Box<[u64]>>,
    held: Rc<Cell<u64>>,
    pub file: Option<Filed>,
}

pub struct Filed {
    /// Its serial number, and the rank that wrote it.
    pub name: [u64; 2],
    pub path: PathBuf,
    pub is_kept: Cell<bool>,
}

impl Drop for Records {
    fn drop(&mut self) {
        self.held.update(|held| held - self.frames.iter().map(|frame| size_of_val(&**frame) as u64).sum::<u64>());
        if let Some(file) = self.file.as_ref().filter(|file| !file.is_kept.get()) {
            // The next run in this folder tries again.
            let _ = fs::remove_file(&file.path);
        }
    }
}

pub fn unwritable(path: &Path) -> impl Fn(io::Error) -> Fault {
    move |error| Fault::Storage(format!("{} cannot be written: {error}. No finished layer is lost", path.display()))
}

pub fn damaged(path: &Path, how: impl std::fmt::Display) -> Fault {
    Fault::Storage(format!("the checkpoint is damaged, and was left as it is: {}: {how}", path.display()))
}

/// The serial number and the rank in a file's name, if it is a run's.
pub fn name_of(file: &str) -> Option<[u64; 2]> {
    let (serial, rank) = file.strip_prefix(PREFIX)?.strip_suffix(SUFFIX)?.split_once('-')?;
    Some([serial.parse().ok()?, rank.parse().ok()?]).filter(|&name| file_name(name) == file)
}

fn file_name([serial, rank]: [u64; 2]) -> String {
    format!("{PREFIX}{serial:06}-{rank}{SUFFIX}")
}

fn checksum(frame: &[u64], [serial, rank]: [u64; 2], index: u64) -> u64 {
    XxHash3_64::oneshot(cast_slice(&[XxHash3_64::oneshot(cast_slice(frame)), serial, rank, index]))
}

fn records_in_frame(width: usize) -> usize {
    (FRAME_BYTES / 8 / width).max(1)
}

impl RunStore {
    /// Its runs may hold `most` bytes of memory.
    pub fn new(folder: Option<&Path>, rank: usize, most: u64) -> Self {
        Self { folder: folder.map(Path::to_owned), rank: rank as u64, serial: Cell::new(0), held: Rc::default(), most }
    }

    pub fn has_folder(&self) -> bool {
        self.folder.is_some()
    }

    pub fn bytes(&self) -> u64 {
        self.held.get()
    }

    fn records(&self, width: usize, len: u64, name: Option<[u64; 2]>, is_kept: bool) -> Records {
        let filed =
            |(folder, name): (&PathBuf, _)| Filed { name, path: folder.join(file_name(name)), is_kept: is_kept.into() };
        Records {
            width,
            len,
            frames: Vec::new(),
            held: self.held.clone(),
            file: self.folder.as_ref().zip(name).map(filed),
        }
    }

    /// A run that a checkpoint names.
    pub fn kept(&self, name: [u64; 2], width: usize, len: u64) -> Run {
        Rc::new(self.records(width, len, Some(name), true))
    }

    pub fn in_memory(&self, width: usize) -> Writer {
        Writer { records: self.records(width, 0, None, false), frame: Vec::new(), file: None, most: self.most }
    }

    /// It writes to the folder, if there is one.
    pub fn writer(&self, width: usize) -> Result<Writer> {
        let name = [self.serial.replace(self.serial.get() + 1), self.rank];
        let records = self.records(width, 0, Some(name), false);
        let file = records.file.as_ref().map(|file| File::create_new(&file.path).map_err(unwritable(&file.path)));
        Ok(Writer { file: file.transpose()?, records, frame: Vec::new(), most: self.most })
    }

    pub fn run_of<'a>(&self, width: usize, records: impl IntoIterator<Item = &'a [u64]>) -> Result<Run> {
        let mut writer = self.writer(width)?;
        records.into_iter().try_for_each(|record| writer.push(record))?;
        writer.finish()
    }
}

pub struct Writer {
    // Declared first, so that it is closed before an unfinished run removes it.
    file: Option<File>,
    records: Records,
    frame: Vec<u64>,
    most: u64,
}

impl Writer {
    /// A record may come in pieces.
    #[inline]
    pub fn push(&mut self, words: &[u64]) -> Result<()> {
        match words {
            [word] => self.frame.push(*word),
            _ => self.frame.extend_from_slice(words),
        }
        let width = self.records.width;
        if self.frame.len() + width > FRAME_BYTES / 8 && self.frame.len().is_multiple_of(width) {
            self.flush()
        } else {
            Ok(())
        }
    }

    fn flush(&mut self) -> Result<()> {
        let Self { records, frame, file, most } = self;
        let index = records.len / records_in_frame(records.width) as u64;
        records.len += (frame.len() / records.width) as u64;
        if let (Some(file), Some(Filed { name, path, .. })) = (file, &records.file) {
            frame.push(checksum(frame, *name, index));
            file.write_all(cast_slice(frame)).map_err(unwritable(path))?;
        } else {
            let held = Some(records.held.get() + size_of_val(&**frame) as u64).filter(|held| held <= most);
            records.held.set(held.ok_or(Stop::Memory)?);
            records.frames.push(frame[..].into());
        }
        frame.clear();
        Ok(())
    }

    pub fn finish(mut self) -> Result<Run> {
        if !self.frame.is_empty() {
            self.flush()?;
        }
        Ok(Rc::new(self.records))
    }
}

pub struct Reader<'a> {
    records: &'a Records,
    file: Option<File>,
    frame: Cow<'a, [u64]>,
    /// The first word of the next record, and the frames that have been read.
    at: usize,
    frames: u64,
}

impl Records {
    pub fn read(&self) -> Result<Reader<'_>> {
        let file = self.file.as_ref().map(|file| File::open(&file.path).map_err(|error| damaged(&file.path, error)));
        let mut reader = Reader { records: self, file: file.transpose()?, frame: Cow::Borrowed(&[]), at: 0, frames: 0 };
        reader.load()?;
        Ok(reader)
    }

    pub fn each(&self, visit: &mut dyn FnMut(&[u64]) -> Result<()>) -> Result<()> {
        let mut reader = self.read()?;
        while let Some(record) = reader.head() {
            visit(record)?;
            reader.advance()?;
        }
        Ok(())
    }
}

impl Reader<'_> {
    fn load(&mut self) -> Result<()> {
        let Records { width, len, frames, file, .. } = self.records;
        let each = records_in_frame(*width) as u64;
        let words = len.saturating_sub(self.frames * each).min(each) as usize * width;
        match self.file.as_mut().zip(file.as_ref()) {
            _ if words == 0 => self.frame = Cow::Borrowed(&[]),
            None => self.frame = Cow::Borrowed(&frames[self.frames as usize]),
            Some((file, Filed { name, path, .. })) => {
                let frame = self.frame.to_mut();
                frame.resize(words + 1, 0);
                file.read_exact(cast_slice_mut(frame)).map_err(|error| match error.kind() {
                    io::ErrorKind::UnexpectedEof => damaged(path, "it is cut short"),
                    _ => damaged(path, error),
                })?;
                if frame.pop() != Some(checksum(frame, *name, self.frames)) {
                    return Err(damaged(path, "a checksum is wrong"));
                }
            }
        }
        (self.at, self.frames) = (0, self.frames + 1);
        Ok(())
    }

    #[inline]
    pub fn head(&self) -> Option<&[u64]> {
        self.frame.get(self.at..self.at + self.records.width)
    }

    #[inline]
    pub fn advance(&mut self) -> Result<()> {
        self.at += self.records.width;
        if self.at >= self.frame.len() { self.load() } else { Ok(()) }
    }

    /// Goes on to the first record that does not come before `key`, and returns it if it begins with that.
    #[inline]
    pub fn seek(&mut self, key: &[u64]) -> Result<Option<&[u64]>> {
        let width = self.records.width;
        let is_early = |frame: &[u64], at: usize| at < frame.len() && frame[at..].iter().take(key.len()).lt(key);
        while is_early(&self.frame, self.at) {
            // Strides that double keep a few keys from costing as much as a long run.
            let mut stride = width;
            while is_early(&self.frame, self.at + stride) {
                (self.at, stride) = (self.at + stride, 2 * stride);
            }
            self.advance()?;
        }
        Ok(self.head().filter(|head| head.iter().take(key.len()).eq(key)))
    }
}
