//! Fills a pattern database by breadth-first search, a block at a time.
//!
//! A move takes all of one block to one other block, so the work on a block stays in the processor's cache. Each pass
//! gives the distance d + 1 to the entries that have none yet and from which a move leads to an entry of distance d,
//! the *frontier*. It follows moves towards the goal, so it is right for one-way moves too.
//!
//! Only one thread writes a block. Another that reads it meanwhile looks only for d, which no write of this pass adds
//! or removes.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::coordinate::ends;
use crate::control::{Limits, Pace, Stop};
use crate::heuristic::table::BYTES_BETWEEN_CHECKS;
use crate::platform::{atomic, prefetch};
use crate::sweep;

/// A job has about so many words. Smaller jobs balance the threads better, and larger ones take less handing out.
const WORDS_PER_JOB: usize = 1 << 12;
/// A thread is started for each so many words, since a smaller share would not pay for it.
const WORDS_PER_THREAD: usize = 1 << 14;
/// A larger block is not prefetched, as it would push the one in use out of the processor's first cache.
const MOST_PREFETCHED_WORDS: usize = 1024;
/// Finding an entry of the frontier in its block costs at most about so many times as much as following it.
const SCAN_PER_ENTRY: usize = 4;

/// Entries of four bits or eight. The greatest value stands for every distance from there on, and for no solution,
/// which keeps it admissible.
#[derive(Clone, Copy)]
pub struct Packing {
    /// The logarithm of an entry's bits.
    log_bits: u32,
}

impl Packing {
    pub fn new(is_shallow: bool) -> Self {
        Self { log_bits: if is_shallow { 2 } else { 3 } }
    }

    /// The greatest value of an entry.
    #[inline(always)]
    pub fn far(self) -> u32 {
        (1 << (1 << self.log_bits)) - 1
    }

    /// The words that a block of so many entries takes.
    pub fn words(self, entries: usize) -> usize {
        (entries << self.log_bits).div_ceil(64)
    }

    /// The word of a block that holds `entry`, and its lowest bit there.
    #[inline(always)]
    pub fn locate(self, entry: usize) -> (usize, usize) {
        ((entry << self.log_bits) / 64, (entry << self.log_bits) % 64)
    }

    #[inline(always)]
    pub fn get(self, word: u64, bit: usize) -> u32 {
        (word >> bit) as u32 & self.far()
    }

    /// The lowest bit of every entry.
    #[inline(always)]
    fn ones(self) -> u64 {
        u64::MAX / u64::from(self.far())
    }

    /// Writes the entries of `block` that are equal to `distance` into `found`, and counts them. It may write a few
    /// more, which mean nothing.
    #[inline(always)]
    fn find(self, block: &[AtomicU64], distance: u32, found: &mut [u16]) -> usize {
        let (wanted, tops, mut count) =
            (self.ones() * u64::from(distance), self.ones() << ((1 << self.log_bits) - 1), 0);
        for (index, word) in block.iter().enumerate() {
            let other = word.load(Relaxed) ^ wanted;
            // The sum carries into an entry's top bit unless the bits below it are all zero.
            let mut equal = !(((other & !tops) + !tops) | other) & tops;
            let end = count + equal.count_ones() as usize;
            // They are written four at a time, as the processor mispredicts the end of a short loop.
            while equal != 0 {
                for place in &mut found[count..count + 4] {
                    *place = ((index * 64 + equal.trailing_zeros() as usize) >> self.log_bits) as u16;
                    equal &= equal.wrapping_sub(1);
                }
                count += 4;
            }
            count = end;
        }
        count
    }
}

/// The move tables of a database, as in its `Parts`, and the layout of its distances.
pub struct Blocks<'a> {
    pub major_moves: &'a [u32],
    pub minor_moves: &'a [u16],
    pub minor_images: &'a [u16],
    pub moves: usize,
    /// The entries in a block.
    pub size: usize,
    pub packing: Packing,
}

/// What all threads share in one pass.
struct Pass<'a> {
    blocks: &'a Blocks<'a>,
    table: &'a [AtomicU64],
    /// The inverses of `minor_moves` and `minor_images`.
    inverse_moves: &'a [u16],
    inverse_images: &'a [u16],
    frontier: &'a [Frontier],
    /// The blocks that each [`Frontier`] covers.
    run: usize,
    depth: u32,
    words: usize,
}

/// A block lists its entries of one depth if they are at most so small a part of it.
pub const SPARSE: usize = 32;

/// The entries at one depth, in a run of blocks.
#[derive(Clone, Default)]
struct Frontier {
    /// For each block, how many it has, and where in `listed` they begin if they are few.
    blocks: Vec<(u16, Option<u16>)>,
    listed: Vec<u16>,
}

/// One thread's working memory.
struct Scratch {
    entries: Vec<u16>,
    /// For each entry, 1 if a move leads from it to the last depth.
    marks: Vec<u8>,
}

fn inverses(maps: &[u16], size: usize) -> Vec<u16> {
    let mut inverses = maps.to_vec();
    for (map, inverse) in maps.chunks(size).zip(inverses.chunks_mut(size)) {
        map.iter().zip(0..=u16::MAX).for_each(|(&new, old)| inverse[usize::from(new)] = old);
    }
    inverses
}

impl Blocks<'_> {
    /// Returns the greatest distance. Each goal is a block and an entry.
    pub fn sweep(
        &self,
        table: &mut [u64],
        goals: &[(usize, usize)],
        announce: &dyn Fn(u32),
        limits: &Limits<'_>,
    ) -> Result<u32, Stop> {
        let (packing, words) = (self.packing, self.packing.words(self.size));
        table
            .chunks_mut(BYTES_BETWEEN_CHECKS / 8)
            .try_for_each(|chunk| limits.check().map(|()| chunk.fill(u64::MAX)))?;
        let (count, run) = (table.len() / words, (WORDS_PER_JOB / words).max(1).next_power_of_two());
        let mut frontier: Vec<Frontier> = (0..count)
            .step_by(run)
            .map(|first| Frontier { blocks: vec![(0, None); run.min(count - first)], listed: Vec::new() })
            .collect();
        let mut unseen = vec![self.size as u16; count];
        for &(block, entry) in goals {
            let (word, bit) = packing.locate(entry);
            let is_new = u16::from(packing.get(table[block * words + word], bit) != 0);
            table[block * words + word] &= !(u64::from(packing.far()) << bit);
            frontier[block / run].blocks[block % run].0 += is_new;
            unseen[block] -= is_new;
        }
        let table = atomic(table);
        let (inverse_moves, inverse_images, mut next) =
            (inverses(self.minor_moves, self.size), inverses(self.minor_images, self.size), frontier.clone());
        let scratch = |_| Scratch { entries: vec![0; self.size + 32], marks: vec![0; self.size.next_multiple_of(16)] };
        let mut threads: Vec<Scratch> =
            (0..limits.threads.min(1 + table.len() / WORDS_PER_THREAD)).map(scratch).collect();
        let quiet = sweep::until_quiet(0..packing.far() - 1, &|pass| announce(pass + 1), |depth| {
            let pass = Pass {
                blocks: self,
                table,
                inverse_moves: &inverse_moves,
                inverse_images: &inverse_images,
                frontier: &frontier,
                run,
                depth,
                words,
            };
            let jobs = next.iter_mut().zip(unseen.chunks_mut(run)).enumerate();
            let has_gained = sweep::pass(
                &mut threads,
                jobs,
                limits,
                #[inline(always)]
                |scratch, (job, (next, unseen)), _| pass.fill(job * run, next, unseen, scratch, limits),
            );
            std::mem::swap(&mut frontier, &mut next);
            has_gained
        })?;
        Ok(quiet.unwrap_or(packing.far()))
    }
}

impl Pass<'_> {
    /// Says whether any entry has the next depth.
    #[inline(always)]
    fn fill(
        &self,
        first: usize,
        next: &mut Frontier,
        unseen: &mut [u16],
        Scratch { entries, marks }: &mut Scratch,
        limits: &Limits<'_>,
    ) -> Result<bool, Stop> {
        let mut pace = Pace::default();
        next.listed.clear();
        for (block, (own, unseen)) in (first..).zip(next.blocks.iter_mut().zip(unseen)) {
            let count = if *unseen > 0 { self.advance(block, usize::from(*unseen), entries, marks) } else { 0 };
            let is_sparse = (1..=self.blocks.size / SPARSE).contains(&count.into());
            (*own, *unseen) = ((count, is_sparse.then_some(next.listed.len() as u16)), *unseen - count);
            if is_sparse {
                let found = self.blocks.packing.find(self.block(block), self.depth + 1, entries);
                next.listed.extend(&entries[..found]);
            }
            pace.after(count.into(), limits)?;
        }
        Ok(next.blocks.iter().any(|&(count, _)| count > 0))
    }

    #[inline(always)]
    fn block(&self, block: usize) -> &[AtomicU64] {
        &self.table[block * self.words..][..self.words]
    }

    /// How many entries `block` has at the last depth, and which if they are listed.
    #[inline(always)]
    fn frontier(&self, block: usize) -> (usize, Option<&[u16]>) {
        let frontier = &self.frontier[block >> self.run.trailing_zeros()];
        let (count, first) = frontier.blocks[block & (self.run - 1)];
        (count.into(), first.map(|first| &frontier.listed[first.into()..][..count.into()]))
    }

    /// Finds a block's entries at the next depth, and counts them.
    #[inline(always)]
    fn advance(&self, block: usize, unseen: usize, entries: &mut [u16], marks: &mut [u8]) -> u16 {
        let depth = self.depth;
        let Blocks { moves, size, packing, .. } = *self.blocks;
        let major_moves = &self.blocks.major_moves[block * moves..][..moves];
        let frontier: usize = major_moves.iter().map(|&edge| self.frontier(ends(edge).0).0).sum();
        if frontier == 0 {
            return 0;
        }
        // Either each entry of the frontier is followed back, or each unseen one tries moves until one leads into it.
        let searches_forwards = unseen * (moves * size / frontier).clamp(1, moves)
            < frontier + (SCAN_PER_ENTRY * frontier).min(moves * self.words);
        let mut waiting = if searches_forwards { packing.find(self.block(block), packing.far(), entries) } else { 0 };
        while waiting > 0 && usize::from(entries[waiting - 1]) >= size {
            waiting -= 1;
        }
        for (step, &edge) in major_moves.iter().enumerate() {
            if let Some(&later) = major_moves.get(step + 1).filter(|&&later| {
                self.words <= MOST_PREFETCHED_WORDS
                    && (searches_forwards || self.frontier(ends(later).0).0 > size / SPARSE)
            }) {
                (0..self.words).step_by(8).for_each(|word| prefetch(self.table, ends(later).0 * self.words + word));
            }
            let (other, symmetry) = ends(edge);
            let (count, listed) = self.frontier(other);
            if count == 0 {
                continue;
            }
            let other = self.block(other);
            if !searches_forwards {
                let (inverse_moves, inverse_images) =
                    (&self.inverse_moves[step * size..][..size], &self.inverse_images[symmetry * size..][..size]);
                if listed.is_none() {
                    packing.find(other, depth, entries);
                }
                listed.unwrap_or(&entries[..count]).iter().for_each(|&entry| {
                    marks[usize::from(inverse_moves[usize::from(inverse_images[usize::from(entry)])])] = 1
                });
                continue;
            }
            let (minor_moves, minor_images) =
                (&self.blocks.minor_moves[step * size..][..size], &self.blocks.minor_images[symmetry * size..][..size]);
            for index in 0..std::mem::take(&mut waiting) {
                let entry = entries[index];
                let (word, bit) = packing.locate(minor_images[usize::from(minor_moves[usize::from(entry)])].into());
                let reaches_frontier = packing.get(other[word].load(Relaxed), bit) == depth;
                (marks[usize::from(entry)], entries[waiting]) = (reaches_frontier.into(), entry);
                waiting += usize::from(!reaches_frontier);
            }
            if waiting == 0 {
                break;
            }
        }
        self.settle(self.block(block), marks)
    }

    /// Gives the next depth to the marked entries that have none, and clears the marks.
    #[inline(always)]
    fn settle(&self, block: &[AtomicU64], marks: &mut [u8]) -> u16 {
        let (packing, mut count) = (self.blocks.packing, 0);
        let lanes = marks.as_chunks::<8>().0;
        // From a byte for each of eight entries to four bits each.
        let halved = |bytes: [u8; 8]| {
            let bits = u64::from_le_bytes(bytes);
            let bits = (bits | bits >> 4) & 0x00ff_00ff_00ff_00ff;
            let bits = (bits | bits >> 8) & 0x0000_ffff_0000_ffff;
            (bits | bits >> 16) & 0xffff_ffff
        };
        for (index, word) in block.iter().enumerate() {
            let old = word.load(Relaxed);
            let full = (old & old >> 1) & (old & old >> 1) >> 2;
            let new = match packing.log_bits {
                2 => (halved(lanes[2 * index]) | halved(lanes[2 * index + 1]) << 32) & full,
                _ => u64::from_le_bytes(lanes[index]) & full & full >> 4,
            };
            word.store(old - new * u64::from(packing.far() - self.depth - 1), Relaxed);
            count += new.count_ones() as u16;
        }
        marks.fill(0);
        count
    }
}
