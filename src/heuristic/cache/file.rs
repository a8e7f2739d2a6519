//! The format of one table's file: the table's bytes, then its key, its description and a [`Trailer`].
//!
//! A file is read into memory, and the checksum is computed from that copy. Mapping the file would be faster, but
//! another program that overwrote it in place, as `cp` does, could then crash a search or change its distances.

use std::hash::Hasher;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use twox_hash::XxHash3_64;

use crate::control::{Limits, Stop};
use crate::heuristic::Table;
use crate::platform::files::fs::File;
use crate::platform::{share, zeroed};

const MAGIC: u64 = u64::from_le_bytes(*b"FEWTABLE");
/// Raise this when the layout of a file changes. A change to one kind of table belongs in that kind's key.
pub const VERSION: u64 = 1;
/// The bytes that are read, hashed or written between two checks of the limits. The checksum depends on it.
const CHUNK_BYTES: usize = 2 << 20;

/// So many bytes are read at a time, so that they are hashed while they are still in the processor's cache.
const PIECE_BYTES: usize = 256 << 10;

type Hash = [u8; 8];

/// The end of a file. It has seven little-endian words: the lengths in bytes of the table, the key and the description,
/// the table's depth, [`VERSION`], [`MAGIC`], and a checksum of everything before it.
struct Trailer {
    table: usize,
    key: usize,
    about: usize,
    depth: u32,
}

impl Trailer {
    const WORDS: usize = 7;
    const BYTES: usize = Self::WORDS * size_of::<u64>();

    /// The trailer's bytes, without the checksum.
    fn bytes(&self) -> Vec<u8> {
        let words = [self.table as u64, self.key as u64, self.about as u64, self.depth.into(), VERSION, MAGIC];
        words.map(u64::to_le_bytes).concat()
    }

    /// It returns `None` unless the file is of this version, its lengths add up, and it can be addressed in memory.
    fn read(file: &mut File) -> Option<Self> {
        let (body, mut bytes) = (file.seek(SeekFrom::End(-(Self::BYTES as i64))).ok()?, [0; Self::BYTES]);
        file.read_exact(&mut bytes).ok()?;
        let words: [u64; Self::WORDS] = std::array::from_fn(|index| u64::from_le_bytes(bytes.as_chunks().0[index]));
        let [table, key, about, depth, version, magic, _checksum] = words;
        let length = table.checked_add(key)?.checked_add(about)?;
        let is_valid = version == VERSION && magic == MAGIC && length == body && isize::try_from(body).is_ok();
        let [table, key, about] = [table, key, about].map(|length| length as usize);
        is_valid.then_some(Self { table, key, about, depth: depth as u32 })
    }
}

fn hash(bytes: &[u8]) -> Hash {
    XxHash3_64::oneshot(bytes).to_le_bytes()
}

/// A file's checksum is the hash of a list of hashes: one for each chunk of the table, and one for the `rest` of the
/// file. So threads can share the work.
fn checksum(mut chunks: Vec<Hash>, rest: &[u8]) -> Hash {
    chunks.push(hash(rest));
    hash(chunks.as_flattened())
}

fn threads(table_bytes: usize, limits: &Limits<'_>) -> usize {
    limits.threads.min(1 + table_bytes / CHUNK_BYTES)
}

fn read_at(file: &mut File, offset: usize, bytes: &mut [u8]) -> Option<()> {
    file.seek(SeekFrom::Start(offset as u64)).and_then(|_| file.read_exact(bytes)).ok()
}

fn read_and_hash(file: &mut File, offset: usize, chunk: &mut [u8]) -> Option<Hash> {
    let mut hasher = XxHash3_64::new();
    file.seek(SeekFrom::Start(offset as u64)).ok()?;
    for piece in chunk.chunks_mut(PIECE_BYTES) {
        file.read_exact(piece).ok()?;
        hasher.write(piece);
    }
    Some(hasher.finish().to_le_bytes())
}

/// An open file of this version whose lengths add up. Its checksum has not been checked yet.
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

    /// Reads all that follows the table. It returns the bytes before the checksum, and the checksum that the file states.
    fn rest(&mut self) -> Option<(Vec<u8>, Hash)> {
        let (mut rest, length) = (Vec::new(), self.trailer.key + self.trailer.about + Trailer::BYTES);
        rest.try_reserve_exact(length).ok()?;
        rest.resize(length, 0);
        read_at(&mut self.file, self.trailer.table, &mut rest)?;
        let stated = rest.split_off(length - size_of::<Hash>()).try_into().ok()?;
        Some((rest, stated))
    }

    /// Reads the table. It returns `None` if the file has another key, or is damaged.
    pub fn load(mut self, key: &str, limits: &Limits<'_>) -> Result<Option<Table>, Stop> {
        let Some((rest, stated)) = self.rest() else { return Ok(None) };
        let Trailer { table: bytes, depth, .. } = self.trailer;
        if rest[..self.trailer.key] != *key.as_bytes() {
            return Ok(None);
        }
        limits.allow(bytes as u64)?;
        // Each thread opens the file again, to seek on its own. If the file is replaced meanwhile, the checksum fails.
        let others = (1..threads(bytes, limits)).filter_map(|_| File::open(&self.path).ok());
        let mut files: Vec<File> = others.chain([self.file]).collect();
        let (mut memory, mut hashes) = (zeroed(bytes)?, vec![None; bytes.div_ceil(CHUNK_BYTES)]);
        share(
            &mut files,
            memory.chunks_mut(CHUNK_BYTES).zip(&mut hashes).enumerate(),
            |file, (index, (chunk, own))| {
                *own = read_and_hash(file, index * CHUNK_BYTES, chunk);
                limits.check()
            },
        )?;
        let is_intact =
            hashes.into_iter().collect::<Option<_>>().is_some_and(|hashes| checksum(hashes, &rest) == stated);
        is_intact.then(|| Table::new(memory, depth)).transpose()
    }

    /// Reads the whole file, and returns the table's description if the checksum is right.
    pub fn verify(mut self) -> Option<String> {
        let ((rest, stated), bytes, mut buffer) = (self.rest()?, self.trailer.table, vec![0; CHUNK_BYTES]);
        let hashes = (0..bytes).step_by(CHUNK_BYTES).map(|offset| {
            let chunk = &mut buffer[..CHUNK_BYTES.min(bytes - offset)];
            read_and_hash(&mut self.file, offset, chunk)
        });
        (checksum(hashes.collect::<Option<_>>()?, &rest) == stated).then_some(())?;
        String::from_utf8(rest[self.trailer.key..][..self.trailer.about].to_vec()).ok()
    }
}

/// The size of the file that [`write`] makes.
pub fn size(table: &Table, key: &str, about: &str) -> u64 {
    (table.len() + key.len() + about.len() + Trailer::BYTES) as u64
}

/// Writes a table's file. The outer error is a limit that was reached, and the inner one a failure to write.
pub fn write(
    file: &mut File,
    table: &Table,
    key: &str,
    about: &str,
    limits: &Limits<'_>,
) -> Result<io::Result<()>, Stop> {
    let trailer = Trailer { table: table.len(), key: key.len(), about: about.len(), depth: table.depth };
    let rest = [key.as_bytes(), about.as_bytes(), &trailer.bytes()].concat();
    let mut hashes = vec![Hash::default(); table.len().div_ceil(CHUNK_BYTES)];
    share(
        &mut vec![(); threads(table.len(), limits)],
        table.chunks(CHUNK_BYTES).zip(&mut hashes),
        |(), (chunk, own)| {
            *own = hash(chunk);
            limits.check()
        },
    )?;
    for chunk in table.chunks(CHUNK_BYTES).chain([&rest[..], &checksum(hashes, &rest)]) {
        limits.check()?;
        if let Err(error) = file.write_all(chunk) {
            return Ok(Err(error));
        }
    }
    Ok(Ok(()))
}
