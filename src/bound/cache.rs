//! Tables on disk, a file each.
//!
//! A file is the table's bytes, its key, its description and a [`Trailer`]. It appears by an
//! atomic rename and is never changed. One that fails any check is as good as absent.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use memmap2::Mmap;
use twox_hash::XxHash3_64;

use super::{Recipe, Table};
use crate::control::{Stop, Watch};
use crate::machine::share;

const MAGIC: u64 = u64::from_le_bytes(*b"FEWTABLE");
/// Raise it when the bytes of any kind of table change their meaning.
const VERSION: u64 = 1;
const PREFIX: &str = "fewest-";
const FINISHED: &str = ".table";
const UNFINISHED: &str = ".partial";
/// Bytes that are summed or written between two looks at the limits.
const CHUNK: usize = 2 << 20;

/// Seven little-endian words. The checksum, which is last, covers all that comes before it.
struct Trailer {
    table: usize,
    key: usize,
    about: usize,
    depth: u32,
}

impl Trailer {
    const BYTES: usize = 7 * 8;

    fn write(&self) -> Vec<u8> {
        let words = [self.table as u64, self.key as u64, self.about as u64, self.depth.into(), VERSION, MAGIC];
        words.map(u64::to_le_bytes).concat()
    }

    fn read(file: &[u8]) -> Option<Self> {
        let (body, trailer) = file.split_last_chunk::<{ Self::BYTES }>()?;
        let word = |index: usize| u64::from_le_bytes(trailer.as_chunks().0[index]);
        let length = (0..3).map(|index| u128::from(word(index))).sum::<u128>();
        let [table, key, about] = [0, 1, 2].map(|index| word(index) as usize);
        (word(4) == VERSION && word(5) == MAGIC && length == body.len() as u128).then_some(Self {
            table,
            key,
            about,
            depth: word(3) as u32,
        })
    }
}

/// The hash of the hashes of the table's chunks and of the rest, so that threads can share the work.
fn checksum(table: &[u8], rest: &[u8], watch: &Watch<'_>) -> Result<[u8; 8], Stop> {
    let mut sums = vec![[0; 8]; table.len().div_ceil(CHUNK) + 1];
    let threads = &mut vec![(); watch.threads.min(1 + table.len() / CHUNK)];
    share(threads, table.chunks(CHUNK).chain([rest]).zip(&mut sums), |(), (chunk, sum)| {
        *sum = XxHash3_64::oneshot(chunk).to_le_bytes();
        watch.check()
    })?;
    Ok(XxHash3_64::oneshot(sums.as_flattened()).to_le_bytes())
}

fn path(folder: &Path, key: &str) -> PathBuf {
    folder.join(format!("{PREFIX}{:016x}{FINISHED}", XxHash3_64::oneshot_with_seed(VERSION, key.as_bytes())))
}

fn map(path: &Path) -> Option<Mmap> {
    // Opening a pipe would wait for a writer.
    let file = File::open(Some(path).filter(|path| path.is_file())?).ok()?;
    // SAFETY: a table's file is replaced or removed, which leaves a mapping as it is, and never written in place.
    unsafe { Mmap::map(&file) }.ok()
}

/// Whether the table seems to be there. Only [`load`] checks all of it.
pub fn has(folder: &Path, recipe: &dyn Recipe) -> bool {
    map(&path(folder, &recipe.key())).is_some_and(|file| Trailer::read(&file).is_some())
}

/// The table, if the folder has it whole and in this version.
pub fn load(folder: &Path, recipe: &dyn Recipe, watch: &Watch<'_>) -> Result<Option<Table>, Stop> {
    let key = recipe.key();
    let Some(file) = map(&path(folder, &key)) else { return Ok(None) };
    let Some(trailer) = Trailer::read(&file) else { return Ok(None) };
    watch.allow(trailer.table as u64)?;
    let (table, rest) = file.split_at(trailer.table);
    let (rest, sum) = rest.split_at(rest.len() - 8);
    let is_whole = rest[..trailer.key] == *key.as_bytes() && checksum(table, rest, watch)? == sum;
    Ok(is_whole.then(|| Table::mapped(file, trailer.table, trailer.depth)))
}

/// Writes a table. A limit that comes meanwhile is the outer error, and leaves nothing behind.
pub fn store(folder: &Path, recipe: &dyn Recipe, table: &Table, watch: &Watch<'_>) -> Result<io::Result<()>, Stop> {
    let (key, about) = (recipe.key(), recipe.about());
    let trailer = Trailer { table: table.len(), key: key.len(), about: about.len(), depth: table.depth };
    let rest = [key.as_bytes(), about.as_bytes(), &trailer.write()].concat();
    let sum = checksum(table, &rest, watch)?;
    let write = || {
        fs::create_dir_all(folder)?;
        let open = |path: &Path| File::options().write(true).create_new(true).open(path);
        let mut file = tempfile::Builder::new().prefix(PREFIX).suffix(UNFINISHED).make_in(folder, open)?;
        for chunk in table.chunks(CHUNK).chain([&rest[..], &sum]) {
            if let Err(stop) = watch.check() {
                return Ok(Some(stop));
            }
            file.write_all(chunk)?;
        }
        file.persist(path(folder, &key))?;
        Ok(None)
    };
    match write() {
        Ok(Some(stop)) => Err(stop),
        written => Ok(written.map(drop)),
    }
}

pub struct Stored {
    pub path: PathBuf,
    pub bytes: u64,
    /// None for a file that is unfinished, cut short or of another version.
    pub about: Option<String>,
}

/// The files of `folder` that the cache wrote, and no others.
pub fn contents(folder: &Path) -> io::Result<Vec<Stored>> {
    let entries = match fs::read_dir(folder) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries?,
    };
    let mut stored = Vec::new();
    for entry in entries {
        let (name, path) = entry.map(|entry| (entry.file_name(), entry.path()))?;
        let Some(name) = name.to_str().and_then(|name| name.strip_prefix(PREFIX)) else { continue };
        let is_hash = |hash: &str| hash.len() == 16 && hash.bytes().all(|digit| digit.is_ascii_hexdigit());
        let finished = name.strip_suffix(FINISHED).is_some_and(is_hash);
        if path.is_file() && (finished || name.strip_suffix(UNFINISHED).is_some_and(|random| random.len() == 6)) {
            let about = map(&path).filter(|_| finished).and_then(|file| {
                let trailer = Trailer::read(&file)?;
                String::from_utf8(file[trailer.table + trailer.key..][..trailer.about].to_vec()).ok()
            });
            stored.push(Stored { bytes: path.metadata()?.len(), path, about });
        }
    }
    stored.sort_by(|first, second| (first.bytes, &first.path).cmp(&(second.bytes, &second.path)));
    Ok(stored)
}
