//! The layout of a table, and how an entry is written and read.
//!
//! Each class of the major coordinate has a *block* of cache lines, and a hash of the minor coordinate picks an entry of
//! two bits in it. Abstract positions may share an entry, which then holds the least of their distances. So a table of
//! any size is admissible.
//!
//! An entry tells which is the least of three *radii* that the distance is within, or that it is within none. For the
//! distances within the innermost radius there is one more byte for each line, with the least distance in that line.

use bytemuck::cast_slice;

use super::classes::{Entry, split};
use crate::heuristic::Table;
use crate::platform::prefetch;

pub const LINE_BYTES: usize = 64;
pub const ENTRIES_PER_LINE: usize = 4 * LINE_BYTES;
/// A line together with its least distance.
pub const BYTES_PER_LINE: usize = LINE_BYTES + 1;

/// In descending order. A small table may repeat the last.
pub type Radii = [u32; 3];

/// The two bits of an entry whose distance is within the innermost radius. Untouched memory means "within none".
const INNERMOST: u8 = 3;

/// The sizes of a table's parts, which its first line states. Then come the index of the major coordinate, the first
/// line of each block, the lines, and their least distances.
#[derive(Clone, Copy)]
pub struct Sizes {
    pub index: usize,
    pub blocks: usize,
    pub lines: usize,
}

impl Sizes {
    /// Where each part begins, and where the last one ends.
    pub fn offsets(self) -> [usize; 5] {
        let (mut end, entry) = (0, size_of::<Entry>());
        [LINE_BYTES, entry * self.index, entry * (self.blocks + 1), LINE_BYTES * self.lines, self.lines].map(|bytes| {
            end = usize::next_multiple_of(end + bytes, LINE_BYTES);
            end
        })
    }

    /// Writes all but the distances, and returns the lines and their least distances.
    pub fn lay_out<'a>(self, memory: &'a mut [u8], index: &[Entry], firsts: &[u32]) -> [&'a mut [u8]; 2] {
        let (header, [at_index, at_firsts, at_lines, at_minima, _]) =
            ([self.index, self.blocks, self.lines].map(|size| size as u64), self.offsets());
        let parts: [&[u8]; 3] = [cast_slice(&header), cast_slice(index), cast_slice(firsts)];
        for (part, offset) in parts.into_iter().zip([0, at_index, at_firsts]) {
            memory[offset..][..part.len()].copy_from_slice(part);
        }
        let (lines, minima) = memory[at_lines..].split_at_mut(at_minima - at_lines);
        [lines, &mut minima[..self.lines]]
    }
}

/// The entry that a minor with this `hash` has in a block of so many `lines`.
#[inline(always)]
fn entry_in_block(hash: u32, lines: u32) -> usize {
    ((u64::from(hash) * u64::from(lines)) >> (u32::BITS - ENTRIES_PER_LINE.ilog2())) as usize
}

/// One block while it is written. Greater distances must be written before lesser ones, which then replace them.
pub struct Block<'a> {
    pub lines: &'a mut [u8],
    pub minima: &'a mut [u8],
}

impl Block<'_> {
    /// Gives `distance` to the entries of these `hashes`.
    #[inline(always)]
    pub fn write(&mut self, hashes: &[u32], distance: u32, radii: Radii) {
        let code = radii.iter().filter(|&&radius| distance <= radius).count() as u8;
        // For each of the four entries of a byte, the bits to keep and those to set.
        let (kept, set) = ([0, 2, 4, 6].map(|shift| !(3_u8 << shift)), [0, 2, 4, 6].map(|shift| code << shift));
        let entries = hashes.iter().map(|&hash| entry_in_block(hash, self.minima.len() as u32));
        for entry in entries {
            let byte = &mut self.lines[entry / 4];
            *byte = *byte & kept[entry % 4] | set[entry % 4];
        }
        if code == INNERMOST {
            for &hash in hashes {
                self.minima[entry_in_block(hash, self.minima.len() as u32) / ENTRIES_PER_LINE] = distance as u8;
            }
        }
    }
}

/// A finished table.
pub struct Distances {
    index: Table<Entry>,
    firsts: Table<u32>,
    lines: Table,
    minima: Table,
    /// For each value of an entry's bits, the least distance that it can stand for.
    least: [u32; 4],
    innermost: u32,
}

impl Distances {
    pub fn new(table: &Table, radii: Radii) -> Self {
        let header = table.part::<u64>(0..LINE_BYTES);
        let sizes = Sizes { index: header[0] as usize, blocks: header[1] as usize, lines: header[2] as usize };
        let [at_index, at_firsts, at_lines, at_minima, end] = sizes.offsets();
        Self {
            index: table.part(at_index..at_index + sizes.index * size_of::<Entry>()),
            firsts: table.part(at_firsts..at_lines),
            lines: table.part(at_lines..at_minima),
            minima: table.part(at_minima..end),
            least: [radii[0] + 1, radii[1] + 1, radii[2] + 1, 0],
            innermost: radii[2],
        }
    }

    /// The numbers of the major coordinate are below this.
    pub fn range(&self) -> usize {
        self.index.len()
    }

    #[inline(always)]
    pub fn reader(&self) -> Reader<'_> {
        let Self { index, firsts, lines, minima, least, innermost } = self;
        Reader { index, firsts, lines, minima, least, innermost: *innermost }
    }
}

/// The parts of a table as plain slices, which a loop can keep in registers.
#[derive(Clone, Copy)]
pub struct Reader<'a> {
    index: &'a [Entry],
    firsts: &'a [u32],
    lines: &'a [u8],
    minima: &'a [u8],
    least: &'a [u32; 4],
    innermost: u32,
}

impl Reader<'_> {
    #[inline(always)]
    pub fn prefetch_class(self, major: u32) {
        prefetch(self.index, major as usize);
    }

    /// Finds a position's entry. `hash` takes a symmetry, and hashes that image of the minor.
    #[inline(always)]
    pub fn locate(self, major: u32, hash: impl FnOnce(usize) -> u32) -> usize {
        let (class, symmetry) = split(self.index[major as usize]);
        let (end, first) = (self.firsts[class + 1], self.firsts[class]);
        first as usize * ENTRIES_PER_LINE + entry_in_block(hash(symmetry), end - first)
    }

    #[inline(always)]
    pub fn prefetch(self, entry: usize) {
        prefetch(self.lines, entry / 4);
    }

    /// A lower bound on the distance of `entry`. It may be too low where it would be below `wanted` anyway, which mostly
    /// saves reading a second cache line.
    #[inline(always)]
    pub fn read(self, entry: usize, wanted: u32) -> u32 {
        let code = u32::from(self.lines[entry / 4]) >> (entry % 4 * 2) & 3;
        if wanted <= self.innermost && code == u32::from(INNERMOST) {
            return self.minima[entry / ENTRIES_PER_LINE].into();
        }
        self.least[code as usize]
    }
}
