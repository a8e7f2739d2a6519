//! One table's file: its bytes, its key, its description and a [`Trailer`].
//!
//! A file is read into memory, and its checksum is taken of that copy. A mapping would load faster, but another
//! program that wrote the file in place, as `cp` does, could then crash a search or change its distances.

use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use twox_hash::XxHash3_64;

use crate::control::{Limits, Stop};
use crate::heuristic::Table;
use crate::platform::files::fs::File;
use crate::platform::{share, zeroed};

const MAGIC: u64 = u64::from_le_bytes(*b"FEWTABLE");
/// Raise it when the layout of a file changes. A change to one kind of table belongs in that kind's key.
pub const VERSION: u64 = 1;
/// Bytes that are read, summed or written between two looks at the limits.
const CHUNK: usize = 2 << 20;

type Sum = [u8; 8];

/// Seven little-endian words: three lengths, the depth, the version, the mark, and a checksum of all before it.
struct Trailer {
    table: usize,
    key: usize,
    about: usize,
    depth: u32,
}

impl Trailer {
    const BYTES: usize = 7 * 8;

    /// All but the checksum.
    fn bytes(&self) -> Vec<u8> {
        let words = [self.table as u64, self.key as u64, self.about as u64, self.depth.into(), VERSION, MAGIC];
        words.map(u64::to_le_bytes).concat()
    }

    fn read(file: &mut File) -> Option<Self> {
        let (body, mut bytes) = (file.seek(SeekFrom::End(-(Self::BYTES as i64))).ok()?, [0; Self::BYTES]);
        file.read_exact(&mut bytes).ok()?;
        let word = |index: usize| u64::from_le_bytes(bytes.as_chunks().0[index]);
        let length = (0..3).map(|index| u128::from(word(index))).sum::<u128>();
        let [table, key, about] = [0, 1, 2].map(|index| word(index) as usize);
        let is_sound = word(4) == VERSION && word(5) == MAGIC && length == body.into() && usize::try_from(body).is_ok();
        is_sound.then_some(Self { table, key, about, depth: word(3) as u32 })
    }
}

fn sum(bytes: &[u8]) -> Sum {
    XxHash3_64::oneshot(bytes).to_le_bytes()
}

/// The hash of the hashes of a table's chunks and of the `rest` of its file, so that threads can share the work.
fn checksum(mut chunks: Vec<Sum>, rest: &[u8]) -> Sum {
    chunks.push(sum(rest));
    sum(chunks.as_flattened())
}

fn threads(table_bytes: usize, limits: &Limits<'_>) -> usize {
    limits.threads.min(1 + table_bytes / CHUNK)
}

fn read_at(file: &mut File, offset: usize, bytes: &mut [u8]) -> Option<()> {
    file.seek(SeekFrom::Start(offset as u64)).and_then(|_| file.read_exact(bytes)).ok()
}

/// A file of this version whose lengths add up. Nothing else of it has been checked yet.
pub struct TableFile {
    path: PathBuf,
    file: File,
    trailer: Trailer,
}

impl TableFile {
    pub fn open(path: &Path) -> Option<Self> {
        // Opening a pipe would wait for a writer.
        let mut file = path.is_file().then(|| File::open(path).ok())??;
        Some(Self { path: path.into(), trailer: Trailer::read(&mut file)?, file })
    }

    /// What lies between the table and the checksum, and the checksum.
    fn rest(&mut self) -> Option<(Vec<u8>, Sum)> {
        let (mut rest, length) = (Vec::new(), self.trailer.key + self.trailer.about + Trailer::BYTES);
        rest.try_reserve_exact(length).ok()?;
        rest.resize(length, 0);
        read_at(&mut self.file, self.trailer.table, &mut rest)?;
        let sum = rest.split_off(length - size_of::<Sum>()).try_into().ok()?;
        Some((rest, sum))
    }

    /// The table, if it is whole and has this key.
    pub fn load(mut self, key: &str, limits: &Limits<'_>) -> Result<Option<Table>, Stop> {
        let Some((rest, stated)) = self.rest() else { return Ok(None) };
        let Trailer { table: bytes, depth, .. } = self.trailer;
        if rest[..self.trailer.key] != *key.as_bytes() {
            return Ok(None);
        }
        limits.allow(bytes as u64)?;
        // Each thread needs a position of its own. If the file is replaced meanwhile, the checksum tells.
        let others = (1..threads(bytes, limits)).filter_map(|_| File::open(&self.path).ok());
        let mut files: Vec<File> = others.chain([self.file]).collect();
        let (mut memory, mut sums) = (zeroed(bytes)?, vec![None; bytes.div_ceil(CHUNK)]);
        share(&mut files, memory.chunks_mut(CHUNK).zip(&mut sums).enumerate(), |file, (index, (chunk, own))| {
            *own = read_at(file, index * CHUNK, chunk).map(|()| sum(chunk));
            limits.check()
        })?;
        let is_whole = sums.into_iter().collect::<Option<_>>().is_some_and(|sums| checksum(sums, &rest) == stated);
        is_whole.then(|| Table::new(memory, depth)).transpose()
    }

    /// The table's description, if the whole file is sound.
    pub fn verify(mut self) -> Option<String> {
        let ((rest, stated), bytes, mut room) = (self.rest()?, self.trailer.table, vec![0; CHUNK]);
        let sums = (0..bytes).step_by(CHUNK).map(|offset| {
            let chunk = &mut room[..CHUNK.min(bytes - offset)];
            read_at(&mut self.file, offset, chunk).map(|()| sum(chunk))
        });
        (checksum(sums.collect::<Option<_>>()?, &rest) == stated).then_some(())?;
        String::from_utf8(rest[self.trailer.key..][..self.trailer.about].to_vec()).ok()
    }
}

/// The size of the file that [`write`] makes.
pub fn size(table: &Table, key: &str, about: &str) -> u64 {
    (table.len() + key.len() + about.len() + Trailer::BYTES) as u64
}

/// A limit that comes meanwhile is the outer error.
pub fn write(
    file: &mut File,
    table: &Table,
    key: &str,
    about: &str,
    limits: &Limits<'_>,
) -> Result<io::Result<()>, Stop> {
    let trailer = Trailer { table: table.len(), key: key.len(), about: about.len(), depth: table.depth };
    let rest = [key.as_bytes(), about.as_bytes(), &trailer.bytes()].concat();
    let mut sums = vec![Sum::default(); table.len().div_ceil(CHUNK)];
    share(&mut vec![(); threads(table.len(), limits)], table.chunks(CHUNK).zip(&mut sums), |(), (chunk, own)| {
        *own = sum(chunk);
        limits.check()
    })?;
    for chunk in table.chunks(CHUNK).chain([&rest[..], &checksum(sums, &rest)]) {
        limits.check()?;
        if let Err(error) = file.write_all(chunk) {
            return Ok(Err(error));
        }
    }
    Ok(Ok(()))
}
