//! Sorted runs, as in an external merge sort: records of one width in ascending order, which are written once and then
//! read in sequence. A run lies in memory or in a file.
//!
//! A run is cut into *frames*, which are the unit of reading and writing. In a file, each frame is followed by a
//! checksum. That also covers the file's name and the frame's index, so it detects a frame in the wrong place too.

use std::borrow::Cow;
use std::cell::Cell;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use bytemuck::{cast_slice, cast_slice_mut};
use itertools::Itertools;
use twox_hash::XxHash3_64;

use super::failure::{Result, damaged, unwritable};
use crate::control::Stop;
use crate::platform::files::fs::{self, File};

/// A frame has as many whole records as fit in so many bytes, and at least one. Checkpoints depend on it.
pub const FRAME_BYTES: usize = 1 << 16;
const FRAME_WORDS: usize = FRAME_BYTES / size_of::<u64>();
const PREFIX: &str = "fewest-census-";
const SUFFIX: &str = ".run";

/// Makes one rank's runs, and keeps count of the memory that they take.
pub struct RunStore {
    folder: Option<PathBuf>,
    rank: u64,
    /// The serial number of the next file.
    pub serial: Cell<u64>,
    bytes_in_memory: Rc<Cell<u64>>,
    most_bytes: u64,
}

/// Clones share their records. Dropping the last clone deletes the file, unless a checkpoint keeps it.
pub type Run = Rc<Records>;

pub struct Records {
    /// The words in each record.
    pub width: usize,
    /// The number of records.
    pub len: u64,
    /// The frames of a run in memory. A run in a file has none here.
    frames: Vec<Box<[u64]>>,
    bytes_in_memory: Rc<Cell<u64>>,
    pub file: Option<RunFile>,
}

pub struct RunFile {
    /// Its serial number, and the rank that wrote it.
    pub name: [u64; 2],
    pub path: PathBuf,
    /// Whether a checkpoint names the file, which must then outlive this process.
    pub is_kept: Cell<bool>,
}

impl Drop for Records {
    fn drop(&mut self) {
        self.bytes_in_memory
            .update(|total| total - self.frames.iter().map(|frame| size_of_val(&**frame) as u64).sum::<u64>());
        if let Some(file) = self.file.as_ref().filter(|file| !file.is_kept.get()) {
            // If this fails, the next census in this folder deletes the file.
            let _ = fs::remove_file(&file.path);
        }
    }
}

/// Sorts records of `width` words each, which lie one after another.
pub fn sort_records(records: &mut Vec<u64>, width: usize) {
    match width {
        1 => records.sort_unstable(),
        2 => {
            records.as_chunks_mut::<2>().0.sort_unstable_by_key(|&[high, low]| u128::from(high) << 64 | u128::from(low))
        }
        _ => *records = records.chunks(width).sorted_unstable().flatten().copied().collect(),
    }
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
    (FRAME_WORDS / width).max(1)
}

impl RunStore {
    /// The runs in memory may take `most_bytes` together.
    pub fn new(folder: Option<&Path>, rank: usize, most_bytes: u64) -> Self {
        Self {
            folder: folder.map(Path::to_owned),
            rank: rank as u64,
            serial: Cell::new(0),
            bytes_in_memory: Rc::default(),
            most_bytes,
        }
    }

    pub fn has_folder(&self) -> bool {
        self.folder.is_some()
    }

    pub fn bytes(&self) -> u64 {
        self.bytes_in_memory.get()
    }

    fn records(&self, width: usize, len: u64, name: Option<[u64; 2]>, is_kept: bool) -> Records {
        let in_folder = |(folder, name): (&PathBuf, _)| RunFile {
            name,
            path: folder.join(file_name(name)),
            is_kept: is_kept.into(),
        };
        Records {
            width,
            len,
            frames: Vec::new(),
            bytes_in_memory: self.bytes_in_memory.clone(),
            file: self.folder.as_ref().zip(name).map(in_folder),
        }
    }

    /// A run that a checkpoint names.
    pub fn kept(&self, name: [u64; 2], width: usize, len: u64) -> Run {
        Rc::new(self.records(width, len, Some(name), true))
    }

    /// A writer that keeps its run in memory, even if there is a folder.
    pub fn in_memory(&self, width: usize) -> Writer {
        Writer {
            records: self.records(width, 0, None, false),
            frame: Vec::new(),
            file: None,
            most_bytes: self.most_bytes,
        }
    }

    /// A writer to a new file if there is a folder, and otherwise to memory.
    pub fn writer(&self, width: usize) -> Result<Writer> {
        let name = [self.serial.replace(self.serial.get() + 1), self.rank];
        let records = self.records(width, 0, Some(name), false);
        let file = records.file.as_ref().map(|file| File::create_new(&file.path).map_err(unwritable(&file.path)));
        Ok(Writer { file: file.transpose()?, records, frame: Vec::new(), most_bytes: self.most_bytes })
    }

    /// A run of `records`, which must be sorted already.
    pub fn run_of<'a>(&self, width: usize, records: impl IntoIterator<Item = &'a [u64]>) -> Result<Run> {
        let mut writer = self.writer(width)?;
        records.into_iter().try_for_each(|record| writer.push(record))?;
        writer.finish()
    }
}

pub struct Writer {
    // This field comes first, so that the file is closed before an unfinished run deletes it.
    file: Option<File>,
    records: Records,
    frame: Vec<u64>,
    most_bytes: u64,
}

impl Writer {
    /// Appends a record, or the next words of one.
    #[inline]
    pub fn push(&mut self, words: &[u64]) -> Result<()> {
        match words {
            [word] => self.frame.push(*word),
            _ => self.frame.extend_from_slice(words),
        }
        let width = self.records.width;
        if self.frame.len() + width > FRAME_WORDS && self.frame.len().is_multiple_of(width) {
            self.flush()
        } else {
            Ok(())
        }
    }

    fn flush(&mut self) -> Result<()> {
        let Self { records, frame, file, most_bytes } = self;
        let index = records.len / records_in_frame(records.width) as u64;
        records.len += (frame.len() / records.width) as u64;
        if let (Some(file), Some(RunFile { name, path, .. })) = (file, &records.file) {
            frame.push(checksum(frame, *name, index));
            file.write_all(cast_slice(frame)).map_err(unwritable(path))?;
        } else {
            let total =
                Some(records.bytes_in_memory.get() + size_of_val(&**frame) as u64).filter(|total| total <= most_bytes);
            records.bytes_in_memory.set(total.ok_or(Stop::Memory)?);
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
    /// Where the next record begins in the frame.
    at: usize,
    frames_read: u64,
}

impl Records {
    pub fn read(&self) -> Result<Reader<'_>> {
        let file = self.file.as_ref().map(|file| File::open(&file.path).map_err(|error| damaged(&file.path, error)));
        let mut reader =
            Reader { records: self, file: file.transpose()?, frame: Cow::Borrowed(&[]), at: 0, frames_read: 0 };
        reader.load_frame()?;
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
    fn load_frame(&mut self) -> Result<()> {
        let Records { width, len, frames, file, .. } = self.records;
        let per_frame = records_in_frame(*width) as u64;
        let words = len.saturating_sub(self.frames_read * per_frame).min(per_frame) as usize * width;
        match self.file.as_mut().zip(file.as_ref()) {
            _ if words == 0 => self.frame = Cow::Borrowed(&[]),
            None => self.frame = Cow::Borrowed(&frames[self.frames_read as usize]),
            Some((file, RunFile { name, path, .. })) => {
                let frame = self.frame.to_mut();
                frame.resize(words + 1, 0);
                file.read_exact(cast_slice_mut(frame)).map_err(|error| match error.kind() {
                    io::ErrorKind::UnexpectedEof => damaged(path, "it is cut short"),
                    _ => damaged(path, error),
                })?;
                if frame.pop() != Some(checksum(frame, *name, self.frames_read)) {
                    return Err(damaged(path, "a checksum is wrong"));
                }
            }
        }
        (self.at, self.frames_read) = (0, self.frames_read + 1);
        Ok(())
    }

    /// The next record, or `None` at the end of the run.
    #[inline]
    pub fn head(&self) -> Option<&[u64]> {
        self.frame.get(self.at..self.at + self.records.width)
    }

    #[inline]
    pub fn advance(&mut self) -> Result<()> {
        self.at += self.records.width;
        if self.at >= self.frame.len() { self.load_frame() } else { Ok(()) }
    }

    /// Skips the records that come before `key`, and returns the next record if it begins with `key`.
    #[inline]
    pub fn seek(&mut self, key: &[u64]) -> Result<Option<&[u64]>> {
        let width = self.records.width;
        let is_early = |frame: &[u64], at: usize| at < frame.len() && frame[at..].iter().take(key.len()).lt(key);
        while is_early(&self.frame, self.at) {
            // A galloping search: the stride doubles, so that skipping many records takes few comparisons.
            let mut stride = width;
            while is_early(&self.frame, self.at + stride) {
                (self.at, stride) = (self.at + stride, 2 * stride);
            }
            self.advance()?;
        }
        Ok(self.head().filter(|head| head.iter().take(key.len()).eq(key)))
    }
}
