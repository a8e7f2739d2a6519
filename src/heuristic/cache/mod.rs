//! A cache of tables on disk, with one `file` for each table, and a limit on their total size.
//!
//! Several processes may use one folder at once. A file is written under a temporary name and then renamed, so no
//! reader sees half of one. Its writer holds a lock on it meanwhile, which tells it from a file that a killed process
//! has left. A file that fails any check is treated as absent, so its table is built again.
//!
//! A file's time of modification is set whenever it is loaded. When room is needed, the least recently used tables are
//! evicted first. The tables of the current search, and those of the latest `tables build`, are never evicted.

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
/// The file that lists the tables of the latest `tables build`, with one name on each line.
const BUILT: &str = "fewest-built.txt";
/// A writer locks its file just after it creates it. So an empty file without a lock is abandoned only after this time.
const TIME_TO_LOCK: Duration = Duration::from_secs(60);

/// Tables hold numbers in the machine's own order of bytes, so that order is a part of every key.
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

/// Whether the table seems to be there. This reads only the file's trailer; [`load`] checks the rest.
pub fn has(folder: &Path, spec: &dyn TableSpec) -> bool {
    TableFile::open(&folder.join(name(spec))).is_some()
}

/// The table, if the folder has it undamaged and in this version of the format.
pub fn load(folder: &Path, spec: &dyn TableSpec, limits: &Limits<'_>) -> Result<Option<Table>, Stop> {
    let path = folder.join(name(spec));
    let Some(file) = TableFile::open(&path) else { return Ok(None) };
    let table = file.load(&key(spec), limits)?;
    if table.is_some() {
        // This records the use. It fails in a read-only cache, which is still useful.
        let _ = File::options().write(true).open(path).and_then(|file| file.set_modified(FileTime::now()));
    }
    Ok(table)
}

/// Who stores a table. Each variant has the names of that user's other tables, which must not be evicted.
#[derive(Clone, Copy)]
pub enum Keeper<'a> {
    /// A search does not store a table if its own tables would then pass the size limit.
    Search(&'a [String]),
    /// `tables build` stores every table, whatever the limit, since the user has asked for them.
    Build(&'a [String]),
}

/// Evicts older tables to make room, and writes this one.
///
/// The outer error is a limit that was reached, and the inner one a failure to write. Neither leaves a file behind.
pub fn store(
    folder: &Path,
    spec: &dyn TableSpec,
    table: &Table,
    keeper: Keeper<'_>,
    limits: &Limits<'_>,
) -> Result<io::Result<()>, Stop> {
    let (own_name, key, about, limit) = (name(spec), key(spec), spec.about(), limits.cache_size);
    let bytes = file::size(table, &key, &about);
    let (Keeper::Search(protected) | Keeper::Build(protected)) = keeper;
    if matches!(keeper, Keeper::Search(_)) {
        let others = protected.iter().filter(|&name| *name != own_name).unique();
        let others: u64 = others.filter_map(|name| folder.join(name).metadata().ok()).map(|file| file.len()).sum();
        if others + bytes > limit {
            let too_large = io::Error::other(format!("they would pass the cache's size limit of {}", size(limit)));
            // A limit of 0 means that the user wants no cache, so it needs no warning.
            return Ok(evict(folder, limit, protected).and(if limit == 0 { Ok(()) } else { Err(too_large) }));
        }
    }
    let mut new = match evict(folder, limit.saturating_sub(bytes), protected).and_then(|_| create_unfinished(folder)) {
        Ok(new) => new,
        Err(error) => return Ok(Err(error)),
    };
    let written = file::write(new.as_file_mut(), table, &key, &about, limits)?;
    Ok(written.and_then(|()| Ok(new.persist(folder.join(own_name)).map(drop)?)))
}

/// Creates and locks a file with a temporary name. It is deleted unless it is persisted.
fn create_unfinished(folder: &Path) -> io::Result<TemporaryFile> {
    fs::create_dir_all(folder)?;
    let mut builder = TemporaryFileBuilder::new();
    builder.prefix(PREFIX).rand_bytes(RANDOM_LETTERS).suffix(UNFINISHED);
    let new = builder.make_in(folder, |path| File::create_new(path))?;
    // If the file system has no locks, other processes cannot lock the file either, and so never think it abandoned.
    let _ = new.as_file().lock();
    Ok(new)
}

/// Protects the tables with these `names` from eviction, in place of those of an earlier build, and evicts others to
/// meet the `limit`. It returns the bytes that the cache then takes.
pub fn finish_build(folder: &Path, names: &[String], limit: u64) -> io::Result<u64> {
    let mut new = create_unfinished(folder)?;
    new.write_all(names.iter().unique().join("\n").as_bytes())?;
    new.persist(folder.join(BUILT))?;
    evict(folder, limit, names)
}

/// Deletes abandoned files, and then the least recently used tables, until the cache takes at most `limit` bytes or
/// only protected tables are left. It returns the bytes that the cache then takes.
fn evict(folder: &Path, limit: u64, protected: &[String]) -> io::Result<u64> {
    let built = fs::read_to_string(folder.join(BUILT)).unwrap_or_default();
    let mut files = contents(folder)?;
    files.retain(|file| !(file.is_abandoned() && file.delete().is_ok()));
    let mut total: u64 = files.iter().map(|file| file.bytes).sum();
    let is_evictable = |file: &&Stored| {
        is_finished(&file.name) && !protected.contains(&file.name) && !built.lines().any(|name| name == file.name)
    };
    for file in files.iter().filter(is_evictable).sorted_unstable_by_key(|file| (file.used, file.bytes, &file.name)) {
        // If a file cannot be deleted, such as another user's, the next one goes instead.
        if total > limit && file.delete().is_ok() {
            total -= file.bytes;
        }
    }
    Ok(total)
}

/// Deletes all the cache's files, except those that are being written. It returns the deleted tables.
pub fn clear(folder: &Path) -> io::Result<Vec<Stored>> {
    let mut files = contents(folder)?;
    files.retain(|file| !file.is_being_written());
    files.iter().try_for_each(Stored::delete)?;
    delete(&folder.join(BUILT))?;
    Ok(files)
}

/// It is no error if another process has deleted the file first.
fn delete(path: &Path) -> io::Result<()> {
    fs::remove_file(path).or_else(|error| if error.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(error) })
}

/// A table's file, finished or not.
pub struct Stored {
    pub name: String,
    pub path: PathBuf,
    pub bytes: u64,
    /// When it was last written or loaded.
    used: FileTime,
}

impl Stored {
    /// The table's description, or `None` if the file is unfinished, damaged or of another version. It reads the whole
    /// file.
    pub fn about(&self) -> Option<String> {
        TableFile::open(&self.path).filter(|_| is_finished(&self.name))?.verify()
    }

    fn delete(&self) -> io::Result<()> {
        delete(&self.path)
    }

    /// Tries to lock an unfinished file. That succeeds only if its writer has ended, since the system then frees the lock.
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

/// The cache's tables in `folder`, the smallest first. Files with other names are not the cache's, and are left out.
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
    stored.sort_unstable_by(|first, second| (first.bytes, &first.name).cmp(&(second.bytes, &second.name)));
    Ok(stored)
}
