//! Breadth-first search with one bit for each position, which says whether it has been visited.
//!
//! The positions within distance d + 1 are those within d, and all that are one move from them. That holds even for
//! one-way moves, so two bitmaps are enough: the old one is read while the new one is written. Only the blocks that
//! gained a position in the last layer, the *frontier* blocks, need to be expanded.
//!
//! With a folder, the old bitmap is a run on disk. Each record is the number of a block that is not empty, followed by
//! its bits. The new bitmap is then made one *part* at a time, with one reading of the old bitmap for each part.
//!
//! The blocks are distributed cyclically among the ranks. A block's *local index* is its number among its owner's.

use std::ops::Range;

use bytemuck::{cast_slice, cast_slice_mut};
use itertools::Itertools;

use super::context::Context;
use super::failure::{Failure, Result};
use super::ranking::Ranking;
use super::runs::{FRAME_BYTES, Reader, Run, Writer, sort_records};
use crate::control::Stop;
use crate::platform::{Pages, accelerated, prefetch, zeroed};
use crate::space::ranks::subsets::members;
use crate::sweep;

/// Any layer may turn out to be the last, so each rank keeps a sample of its positions: this many, if memory allows.
const SAMPLE_POSITIONS: usize = 1 << 16;
/// A sample's record is a block's number and a bit's.
const SAMPLE_WIDTH: usize = 2;
/// A sample's positions, once they are packed, take at most one part in so many of the memory.
const MEMORY_PER_SAMPLE_BYTE: usize = 8;

/// The words of the new bitmap that a thread takes at a time.
const JOB_WORDS: usize = 1 << 12;
/// Each further thread must have so many words to work on, or it would cost more to start than it saves.
const THREAD_WORDS: u64 = 1 << 15;
/// Copying a block or counting its bits is about so many times faster than making a move on it.
const COPIES_PER_MOVE: usize = 8;
/// The first words of the next source block are prefetched, one in each cache line. The processor does the rest.
const PREFETCHED_WORDS: [usize; 4] = [0, 8, 16, 24];

/// Frontier blocks are expanded in batches, so that their copies and messages take little memory. A batch has at most
/// so many blocks, so many bytes, and one part in so many of the memory.
const BATCH_BLOCKS: usize = 1 << 15;
const BATCH_BYTES: usize = 16 << 20;
const MEMORY_PER_BATCH_BYTE: usize = 48;
/// The bookkeeping for each block in a batch.
const SOURCE_BYTES: usize = 32;
/// The frames of runs that may be in memory at once.
const OPEN_FRAMES: usize = 5;
/// Each part costs one reading of the old bitmap. Where memory allows only more parts than this, lists are faster.
const MOST_PARTS: usize = 256;

/// The old bitmap.
enum Visited {
    InMemory(Pages),
    OnDisk(Run),
}

/// Looks up this rank's blocks of the old bitmap, in ascending order.
enum Cursor<'a> {
    InMemory(&'a [u64]),
    OnDisk(Reader<'a>),
}

impl Visited {
    fn cursor(&self) -> Result<Cursor<'_>> {
        Ok(match self {
            Self::InMemory(bits) => Cursor::InMemory(cast_slice(bits)),
            Self::OnDisk(run) => Cursor::OnDisk(run.read()?),
        })
    }
}

/// Which blocks this rank owns.
#[derive(Clone, Copy)]
struct Distribution {
    rank: usize,
    ranks: usize,
    /// The words in each block.
    words: usize,
}

impl Distribution {
    fn block(self, local_index: usize) -> usize {
        local_index * self.ranks + self.rank
    }

    fn owner(self, block: usize) -> usize {
        block % self.ranks
    }

    fn local_index(self, block: usize) -> usize {
        block / self.ranks
    }

    /// The bits of one of this rank's blocks. On disk, a block without positions has no words at all.
    fn bits<'a>(self, cursor: &'a mut Cursor<'_>, local_index: usize) -> Result<&'a [u64]> {
        Ok(match cursor {
            Cursor::InMemory(bits) => &bits[local_index * self.words..][..self.words],
            Cursor::OnDisk(reader) => {
                reader.seek(&[self.block(local_index) as u64])?.map_or(&[], |record| &record[1..])
            }
        })
    }
}

#[derive(Clone, Copy, Default)]
struct BlockState {
    /// How many of its bits are set.
    visited: u32,
    /// Whether it has positions of the last finished layer.
    is_frontier: bool,
    /// Whether a move from the frontier has led to it, so that its bits must be counted again.
    is_touched: bool,
}

/// A move from a block of the current batch to a block of the current part.
#[derive(Clone, Copy)]
struct Arrival {
    /// The index of a block within the part.
    target: u32,
    /// The index of a block within the batch.
    source: u32,
    table: u32,
}

/// The first positions that this rank has found in a layer.
struct Sample {
    records: Vec<u64>,
    most: usize,
}

impl Sample {
    fn room(&self) -> usize {
        self.most - self.records.len() / SAMPLE_WIDTH
    }
}

pub struct Bitmaps<'a> {
    ranking: &'a Ranking<'a>,
    context: &'a Context<'a>,
    distribution: Distribution,
    visited: Visited,
    /// The new bitmap, or one part of it.
    new_bits: Pages,
    /// The state of each of this rank's blocks.
    states: Vec<BlockState>,
    blocks_in_part: usize,
    blocks_in_batch: usize,
    most_in_sample: usize,
}

fn count_ones(words: &[u64]) -> u32 {
    accelerated(
        #[inline(always)]
        |_| words.iter().map(|word| word.count_ones()).sum(),
    )
}

impl<'a> Bitmaps<'a> {
    /// Divides the memory among the bitmaps, a batch and a sample. Every rank comes to the same sizes.
    pub fn new(ranking: &'a Ranking<'a>, context: &'a Context<'a>) -> Result<Self> {
        let Context { question, store, communicator, limits } = context;
        let (rank, ranks, words) = (communicator.rank(), communicator.size(), ranking.coordinate.words_in_block());
        let (blocks, block_bytes) = (ranking.blocks().div_ceil(ranks), size_of::<u64>() * words);
        let memory = usize::try_from(limits.memory).unwrap_or(usize::MAX);

        // A block is copied if it comes from disk. It is also sent to each rank that one of its moves leads to, and the
        // buffer at each end of that message may have room for twice its words.
        let moves = (0..ranking.blocks()).map(|block| ranking.edges(block).len()).max().unwrap_or(0);
        let copies = usize::from(store.has_folder()) + 4 * moves.min(ranks - 1);
        let bytes_per_source = copies * block_bytes + SOURCE_BYTES + size_of::<Arrival>() * moves;
        let batch_bytes = BATCH_BYTES.min(memory / MEMORY_PER_BATCH_BYTE);
        let blocks_in_batch = (batch_bytes / bytes_per_source).clamp(1, BATCH_BLOCKS);

        let affordable = memory / MEMORY_PER_SAMPLE_BYTE / (size_of::<u64>() * question.space.words());
        let most_in_sample = communicator.min(question.limit.max(SAMPLE_POSITIONS).min(affordable) as u64) as usize;

        let buffers = blocks_in_batch * bytes_per_source
            + size_of::<u64>() * SAMPLE_WIDTH * most_in_sample
            + OPEN_FRAMES * FRAME_BYTES.max(block_bytes);
        let taken = ranking.bytes + communicator.max(store.bytes()) + buffers as u64;
        let blocks_that_fit = (memory as u64).saturating_sub(taken) as usize / block_bytes;
        // Without a folder, both bitmaps must fit whole.
        let parts = match store.has_folder() {
            true => {
                (blocks_that_fit > 0).then(|| blocks.div_ceil(blocks_that_fit)).filter(|&parts| parts <= MOST_PARTS)
            }
            false => (blocks_that_fit / 2 >= blocks).then_some(1),
        };

        let allocate = || {
            let blocks_in_part = blocks.div_ceil(parts.ok_or(Stop::Memory)?);
            let visited = match store.has_folder() {
                true => Visited::OnDisk(store.run_of(1 + words, [])?),
                false => Visited::InMemory(zeroed(blocks * block_bytes)?),
            };
            Ok(Self {
                ranking,
                context,
                distribution: Distribution { rank, ranks, words },
                visited,
                new_bits: zeroed(blocks_in_part * block_bytes)?,
                states: vec![BlockState::default(); blocks],
                blocks_in_part,
                blocks_in_batch,
                most_in_sample,
            })
        };
        communicator.agree(allocate())
    }

    /// Begins with the bitmap that a checkpoint has `saved`, or else with the origin alone.
    pub fn begin(&mut self, saved: Option<&Run>) -> Result<()> {
        let (Distribution { rank, words, .. }, origin) = (self.distribution, self.ranking.origin);
        let owns_origin = rank == 0;
        let mut record = vec![0; 1 + words];
        cast_slice_mut::<u64, u8>(&mut record[1..])[origin / 8] = 1 << (origin % 8);
        match (&mut self.visited, saved) {
            (Visited::InMemory(bits), _) if owns_origin => cast_slice_mut(bits)[..words].copy_from_slice(&record[1..]),
            (Visited::InMemory(_), _) => {}
            (Visited::OnDisk(run), None) => {
                *run = self.context.store.run_of(1 + words, owns_origin.then_some(&record[..]))?;
            }
            (Visited::OnDisk(run), Some(saved)) => {
                *run = saved.clone();
                // A checkpoint does not say which blocks are the frontier. Expanding them all does no harm.
                return saved.each(&mut |record| {
                    self.states[self.distribution.local_index(record[0] as usize)] =
                        BlockState { visited: count_ones(&record[1..]), is_frontier: true, is_touched: false };
                    Ok(self.context.limits.check()?)
                });
            }
        }
        self.states[0] = BlockState { visited: owns_origin.into(), is_frontier: owns_origin, is_touched: false };
        Ok(())
    }

    pub fn minors(&self) -> usize {
        self.ranking.coordinate.pieces
    }

    /// The bitmap of the visited positions, if there is a folder.
    pub fn run_on_disk(&self) -> Option<Run> {
        if let Visited::OnDisk(run) = &self.visited { Some(run.clone()) } else { None }
    }

    /// Finds the next layer. It returns the layer's size over all ranks, and this rank's sample of it.
    pub fn next_layer(&mut self) -> Result<(u64, Run)> {
        let Self { ranking, context, distribution, ref mut visited, ref mut new_bits, ref mut states, .. } = *self;
        let (communicator, store, blocks) = (context.communicator, &context.store, states.len());
        let frontier = states.iter().positions(|state| state.is_frontier).collect_vec();
        let (mut count, mut sample) = (0, Sample { records: Vec::new(), most: self.most_in_sample });
        let open = || {
            let cursors = (visited.cursor()?, visited.cursor()?);
            Ok((cursors, store.has_folder().then(|| store.writer(1 + distribution.words)).transpose()?))
        };
        let ((mut to_copy, mut to_compare), mut writer) = communicator.agree(open())?;
        for first in (0..blocks).step_by(self.blocks_in_part) {
            let range = first..blocks.min(first + self.blocks_in_part);
            let bits = &mut cast_slice_mut(new_bits)[..range.len() * distribution.words];
            let mut part = Part { ranking, context, distribution, bits, states: &mut states[range.clone()], range };
            communicator.agree(part.copy_from(&mut to_copy))?;
            part.expand(visited, &frontier, self.blocks_in_batch)?;
            count += communicator.agree(part.finish(&mut to_compare, writer.as_mut(), &mut sample))?;
        }
        drop((to_copy, to_compare));
        let replace_old_bitmap = || {
            match visited {
                Visited::InMemory(bits) => std::mem::swap(bits, new_bits),
                Visited::OnDisk(run) => *run = writer.expect("there is a folder").finish()?,
            }
            store.run_of(SAMPLE_WIDTH, sample.records.chunks(SAMPLE_WIDTH))
        };
        let sample = communicator.agree(replace_old_bitmap())?;
        Ok((communicator.sum(count), sample))
    }

    /// The packed positions of a sample, sorted.
    pub fn positions(&self, sample: &Run) -> Result<Run> {
        let (words, mut positions) = (self.context.question.space.words(), Vec::new());
        sample.each(&mut |record| {
            positions.extend(self.ranking.position(record[0] as usize, record[1] as usize));
            Ok(())
        })?;
        sort_records(&mut positions, words);
        self.context.store.run_of(words, positions.chunks(words))
    }
}

/// The blocks of the new bitmap that are in memory at once.
struct Part<'a> {
    ranking: &'a Ranking<'a>,
    context: &'a Context<'a>,
    distribution: Distribution,
    /// The local indices of the blocks.
    range: Range<usize>,
    bits: &'a mut [u64],
    states: &'a mut [BlockState],
}

/// Work on one block, which is given with its index within the part.
type BlockWork<'a> = dyn Fn(usize, &mut [u64], &mut BlockState) + Sync + 'a;

impl Part<'_> {
    /// Shares `work` on each block among threads. All of it costs about as much as making so many `moves` on a block.
    fn for_each_block(&mut self, moves: usize, work: &BlockWork<'_>) -> Result<()> {
        let (words, limits) = (self.distribution.words, &self.context.limits);
        let blocks_in_job = JOB_WORDS.div_ceil(words);
        let jobs = self.bits.chunks_mut(blocks_in_job * words).zip(self.states.chunks_mut(blocks_in_job)).enumerate();
        let threads = (limits.threads as u64).min(1 + moves as u64 * words as u64 / THREAD_WORDS);
        let done = sweep::pass(&mut vec![(); threads as usize], jobs, limits, |(), (job, (bits, states)), _| {
            for ((index, bits), state) in (job * blocks_in_job..).zip(bits.chunks_mut(words)).zip(states) {
                work(index, bits, state);
            }
            // One rank cannot tell whether a layer is empty, so the caller ignores this.
            Ok(false)
        });
        done.map(drop).map_err(Failure::from)
    }

    /// Makes the part equal to the `old` bitmap.
    fn copy_from(&mut self, old: &mut Cursor<'_>) -> Result<()> {
        if let Cursor::InMemory(old) = *old {
            // The part is the whole bitmap of the layer before, which differs only in the frontier blocks.
            return self.for_each_block(self.states.len() / COPIES_PER_MOVE, &|index, bits, state| {
                if state.is_frontier {
                    bits.copy_from_slice(&old[index * bits.len()..][..bits.len()]);
                }
            });
        }
        for (local_index, bits) in self.range.clone().zip(self.bits.chunks_mut(self.distribution.words)) {
            match self.distribution.bits(old, local_index)? {
                [] => bits.fill(0),
                old => bits.copy_from_slice(old),
            }
            self.context.limits.check()?;
        }
        Ok(())
    }

    /// Makes every move that leads into this part from a frontier block of any rank.
    ///
    /// All ranks work on the same range of local indices at once. Each sends its `frontier` blocks, a batch at a time,
    /// to the ranks whose parts they lead into.
    fn expand(&mut self, old: &Visited, frontier: &[usize], blocks_in_batch: usize) -> Result<()> {
        let (ranking, communicator, range) = (self.ranking, self.context.communicator, self.range.clone());
        let distribution @ Distribution { rank, ranks, words } = self.distribution;
        let receivers = |local_index: usize| {
            let targets = ranking.edges(distribution.block(local_index)).iter().map(|edge| edge.block as usize);
            let in_parts = targets.filter(|&block| range.contains(&distribution.local_index(block)));
            in_parts.map(|block| distribution.owner(block))
        };
        let needed = frontier.iter().copied().filter(|&index| receivers(index).next().is_some()).collect_vec();
        // Each batch ends in a collective exchange, so every rank must have the same number, even if some are empty.
        let batches = communicator.max(needed.len().div_ceil(blocks_in_batch) as u64) as usize;
        let batch_size = needed.len().div_ceil(batches.max(1)).max(1);
        let mut cursor = communicator.agree(old.cursor())?;
        let (mut copies, mut messages) = (Vec::new(), vec![Vec::new(); ranks]);
        for batch in needed.chunks(batch_size).pad_using(batches, |_| &[]) {
            copies.clear();
            if let Cursor::OnDisk(_) = cursor {
                let copy = |&index: &usize| distribution.bits(&mut cursor, index).map(|bits| copies.extend(bits));
                communicator.agree(batch.iter().try_for_each(copy))?;
            }
            let source = |(in_batch, &index): (usize, &usize)| match cursor {
                Cursor::InMemory(bits) => (distribution.block(index), &bits[index * words..][..words]),
                Cursor::OnDisk(_) => (distribution.block(index), &copies[in_batch * words..][..words]),
            };
            let mut sources = batch.iter().enumerate().map(source).collect_vec();
            messages.iter_mut().for_each(Vec::clear);
            for (&index, &(block, bits)) in batch.iter().zip(&sources).filter(|_| ranks > 1) {
                for receiver in receivers(index).filter(|&receiver| receiver != rank).sorted_unstable().dedup() {
                    messages[receiver].push(block as u64);
                    messages[receiver].extend(bits);
                }
            }
            messages = communicator.exchange(messages);
            let received = messages.iter().flat_map(|records| records.chunks(1 + words));
            sources.extend(received.map(|record| (record[0] as usize, &record[1..])));
            communicator.agree(self.make_moves(&sources))?;
        }
        Ok(())
    }

    /// Makes the moves that lead into this part from `sources`, each of which is a block's number and its bits.
    ///
    /// The moves are sorted by their targets, so that only one thread writes to each block.
    fn make_moves(&mut self, sources: &[(usize, &[u64])]) -> Result<()> {
        let (ranking, distribution, mut arrivals) = (self.ranking, self.distribution, Vec::new());
        let is_own = |block: u32| distribution.owner(block as usize) == distribution.rank;
        let is_full = |state: &BlockState| state.visited as usize == ranking.coordinate.bits_in_block();
        for (&(block, _), source) in sources.iter().zip(0..) {
            for edge in ranking.edges(block).iter().filter(|edge| is_own(edge.block)) {
                // A block before this part wraps round to an index that lies beyond it.
                let target = distribution.local_index(edge.block as usize).wrapping_sub(self.range.start);
                if let Some(state) = self.states.get_mut(target).filter(|state| !is_full(state)) {
                    state.is_touched = true;
                    arrivals.push(Arrival { target: target as u32, source, table: edge.table });
                }
            }
        }
        arrivals.sort_unstable_by_key(|arrival| arrival.target);
        self.for_each_block(arrivals.len(), &|index, bits, _| {
            let rest = &arrivals[arrivals.partition_point(|arrival| (arrival.target as usize) < index)..];
            for (number, arrival) in rest.iter().take_while(|arrival| arrival.target as usize == index).enumerate() {
                if let Some(next) = rest.get(number + 1) {
                    PREFETCHED_WORDS.into_iter().for_each(|word| prefetch(sources[next.source as usize].1, word));
                }
                accelerated(
                    #[inline(always)]
                    |_| ranking.move_tables[arrival.table as usize].apply(sources[arrival.source as usize].1, bits),
                );
            }
        })
    }

    /// Returns the number of new positions. It adds the first of them to the `sample`, and writes the part to disk if
    /// there is a `writer`.
    fn finish(&mut self, old: &mut Cursor<'_>, mut writer: Option<&mut Writer>, sample: &mut Sample) -> Result<u64> {
        let total = |states: &[BlockState]| states.iter().map(|state| u64::from(state.visited)).sum::<u64>();
        let before = total(self.states);
        self.for_each_block(self.states.len() / COPIES_PER_MOVE, &|_, bits, state| {
            let visited = if state.is_touched { count_ones(bits) } else { state.visited };
            *state = BlockState { visited, is_frontier: visited > state.visited, is_touched: false };
        })?;
        let blocks = self.bits.chunks(self.distribution.words).zip(&*self.states);
        for (local_index, (bits, state)) in self.range.clone().zip(blocks) {
            let block = self.distribution.block(local_index) as u64;
            if state.is_frontier && sample.room() > 0 {
                let old = self.distribution.bits(old, local_index)?.iter().chain(std::iter::repeat(&0));
                for ((new, old), first_bit) in bits.iter().zip(old).zip((0..).step_by(64)) {
                    // Bits are numbered by the bytes in memory, whatever the machine's order of bytes in a word.
                    for bit in members((new & !old).to_le()).take(sample.room()) {
                        sample.records.extend([block, first_bit + bit as u64]);
                    }
                }
            }
            if let Some(writer) = writer.as_mut().filter(|_| state.visited > 0) {
                writer.push(&[block])?;
                writer.push(bits)?;
                self.context.limits.check()?;
            }
        }
        Ok(total(self.states) - before)
    }
}
