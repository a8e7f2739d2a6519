//! Tables on disk, a `file` each, within a limit of size.
//!
//! A file is written under a temporary name, with a lock that shows that its writer lives, and then renamed. One that
//! fails any check is as good as absent. Its time of modification is that of its last use. When room is needed, the
//! tables least recently used go first, but never those in use or those of the latest `tables build`.

mod file;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use file::TableFile;
use itertools::Itertools;
use twox_hash::XxHash3_64;

use super::{Table, TableSpec};
use crate::control::{Limits, Stop};
use crate::platform::files::fs::{self, File};
use crate::platform::files::{FileTime, TemporaryFile, TemporaryFileBuilder};
use crate::wording::size;

const PREFIX: &str = "fewest-";
const FINISHED: &str = ".table";
const UNFINISHED: &str = ".partial";
const HASH_DIGITS: usize = 16;
const RANDOM_LETTERS: usize = 6;
/// The file that names the tables of the latest `tables build`, one a line.
const BUILT: &str = "fewest-built.txt";
/// A writer locks its file before it writes the first byte, and does so within this time.
const TIME_TO_LOCK: Duration = Duration::from_secs(60);

/// Tables hold words as the machine has them, so its order of bytes is a part of every key.
fn key(spec: &dyn TableSpec) -> String {
    spec.key() + if cfg!(target_endian = "big") { " big-endian" } else { "" }
}

/// The name of a table's file.
pub fn name(spec: &dyn TableSpec) -> String {
    let hash = XxHash3_64::oneshot_with_seed(file::VERSION, key(spec).as_bytes());
    format!("{PREFIX}{hash:0HASH_DIGITS$x}{FINISHED}")
}

fn is_finished(name: &str) -> bool {
    let hash = name.strip_prefix(PREFIX).and_then(|name| name.strip_suffix(FINISHED));
    hash.is_some_and(|hash| hash.len() == HASH_DIGITS && hash.bytes().all(|digit| digit.is_ascii_hexdigit()))
}

fn is_unfinished(name: &str) -> bool {
    let random = name.strip_prefix(PREFIX).and_then(|name| name.strip_suffix(UNFINISHED));
    random.is_some_and(|random| random.len() == RANDOM_LETTERS)
}

/// Whether the cache may read, write or delete a file of this name.
pub fn owns(name: &str) -> bool {
    is_finished(name) || is_unfinished(name) || name == BUILT
}

/// Whether the table seems to be there. Only [`load`] checks all of it.
pub fn has(folder: &Path, spec: &dyn TableSpec) -> bool {
    TableFile::open(&folder.join(name(spec))).is_some()
}

/// The table, if the folder has it whole and in this version.
pub fn load(folder: &Path, spec: &dyn TableSpec, limits: &Limits<'_>) -> Result<Option<Table>, Stop> {
    let path = folder.join(name(spec));
    let Some(file) = TableFile::open(&path) else { return Ok(None) };
    let table = file.load(&key(spec), limits)?;
    if table.is_some() {
        // A cache that may only be read still serves.
        let _ = File::options().write(true).open(path).and_then(|file| file.set_modified(FileTime::now()));
    }
    Ok(table)
}

/// For whom a table is stored, with the names of their other tables, which must stay.
#[derive(Clone, Copy)]
pub enum Keeper<'a> {
    /// It stores no table that would take its own past the limit.
    Search(&'a [String]),
    /// It stores every table, as the user has asked for them.
    Build(&'a [String]),
}

/// Writes a table, once older ones have made room. A limit that comes meanwhile is the outer error, and leaves no file.
pub fn store(
    folder: &Path,
    spec: &dyn TableSpec,
    table: &Table,
    keeper: Keeper<'_>,
    limits: &Limits<'_>,
) -> Result<io::Result<()>, Stop> {
    let (own_name, key, about, limit) = (name(spec), key(spec), spec.about(), limits.cache_size);
    let bytes = file::size(table, &key, &about);
    let (Keeper::Search(spared) | Keeper::Build(spared)) = keeper;
    if matches!(keeper, Keeper::Search(_)) {
        let others = spared.iter().filter(|&name| *name != own_name).unique();
        let others: u64 = others.filter_map(|name| folder.join(name).metadata().ok()).map(|file| file.len()).sum();
        if others + bytes > limit {
            let too_large = io::Error::other(format!("they would pass the cache's size limit of {}", size(limit)));
            // A limit of nothing asks for no cache, and needs no warning.
            return Ok(trim(folder, limit, spared).and(if limit == 0 { Ok(()) } else { Err(too_large) }));
        }
    }
    let mut new = match trim(folder, limit.saturating_sub(bytes), spared).and_then(|_| begin(folder)) {
        Ok(new) => new,
        Err(error) => return Ok(Err(error)),
    };
    let written = file::write(new.as_file_mut(), table, &key, &about, limits)?;
    Ok(written.and_then(|()| Ok(new.persist(folder.join(own_name)).map(drop)?)))
}

/// A new file, which is deleted unless it is persisted.
fn begin(folder: &Path) -> io::Result<TemporaryFile> {
    fs::create_dir_all(folder)?;
    let mut builder = TemporaryFileBuilder::new();
    builder.prefix(PREFIX).rand_bytes(RANDOM_LETTERS).suffix(UNFINISHED);
    let new = builder.make_in(folder, |path| File::create_new(path))?;
    // Where the file system has no locks, nobody else gets one either, and so nobody deletes the file.
    let _ = new.as_file().lock();
    Ok(new)
}

/// Protects the tables of these `names`, in place of those of an earlier build, and brings the rest within `limit`.
/// It returns the bytes that the cache then takes.
pub fn finish_build(folder: &Path, names: &[String], limit: u64) -> io::Result<u64> {
    let mut new = begin(folder)?;
    new.write_all(names.iter().unique().join("\n").as_bytes())?;
    new.persist(folder.join(BUILT))?;
    trim(folder, limit, names)
}

/// Deletes what dead processes have left, and then tables until the rest take at most `limit` bytes or must all stay.
/// It returns the bytes that are left.
fn trim(folder: &Path, limit: u64, spared: &[String]) -> io::Result<u64> {
    let built = fs::read_to_string(folder.join(BUILT)).unwrap_or_default();
    let mut files = contents(folder)?;
    files.retain(|file| !(file.is_abandoned() && file.delete().is_ok()));
    let mut total: u64 = files.iter().map(|file| file.bytes).sum();
    let may_go = |file: &&Stored| {
        is_finished(&file.name) && !spared.contains(&file.name) && !built.lines().any(|name| name == file.name)
    };
    for file in files.iter().filter(may_go).sorted_by_key(|file| file.used) {
        // A file that cannot be deleted, such as another user's, leaves it to the next to make room.
        if total > limit && file.delete().is_ok() {
            total -= file.bytes;
        }
    }
    Ok(total)
}

/// Deletes all the cache's files but those that are being written, and returns those that were tables.
pub fn clear(folder: &Path) -> io::Result<Vec<Stored>> {
    let mut files = contents(folder)?;
    files.retain(|file| !file.is_being_written());
    files.iter().try_for_each(Stored::delete)?;
    delete(&folder.join(BUILT))?;
    Ok(files)
}

/// It is no fault if another process was first.
fn delete(path: &Path) -> io::Result<()> {
    fs::remove_file(path).or_else(|error| if error.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(error) })
}

/// A table's file, finished or not.
pub struct Stored {
    pub name: String,
    pub path: PathBuf,
    pub bytes: u64,
    used: FileTime,
}

impl Stored {
    /// It reads the whole file, and is none for one that is unfinished, damaged or of another version.
    pub fn about(&self) -> Option<String> {
        TableFile::open(&self.path).filter(|_| is_finished(&self.name))?.verify()
    }

    fn delete(&self) -> io::Result<()> {
        delete(&self.path)
    }

    /// What comes of trying to lock it, if it is unfinished. The system frees a lock when its process ends.
    fn try_lock(&self) -> Option<Result<(), fs::TryLockError>> {
        is_unfinished(&self.name).then(|| File::open(&self.path).ok())?.map(|file| file.try_lock_shared())
    }

    fn is_being_written(&self) -> bool {
        matches!(self.try_lock(), Some(Err(fs::TryLockError::WouldBlock)))
    }

    fn is_abandoned(&self) -> bool {
        let had_time = self.bytes > 0 || self.used.elapsed().is_ok_and(|age| age > TIME_TO_LOCK);
        had_time && matches!(self.try_lock(), Some(Ok(())))
    }
}

/// The tables that the cache wrote in `folder`, and no other files, the smallest first.
pub fn contents(folder: &Path) -> io::Result<Vec<Stored>> {
    let entries = match fs::read_dir(folder) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries?,
    };
    let mut stored = Vec::new();
    for entry in entries {
        let (name, path) = entry.map(|entry| (entry.file_name(), entry.path()))?;
        let Some(name) = name.into_string().ok().filter(|name| is_finished(name) || is_unfinished(name)) else {
            continue;
        };
        // Another process may have deleted or renamed it just now.
        if let Some(file) = path.metadata().ok().filter(fs::Metadata::is_file) {
            stored.push(Stored { name, path, bytes: file.len(), used: file.modified()? });
        }
    }
    stored.sort_by(|first, second| (first.bytes, &first.name).cmp(&(second.bytes, &second.name)));
    Ok(stored)
}
