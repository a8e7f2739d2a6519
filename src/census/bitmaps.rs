//! Layers as one bit for each position: whether it has been seen.
//!
//! What is seen after a layer is what was seen before, and all that is one move from that, whether or not moves can be
//! taken back. So two bitmaps serve. With a folder, the old one is a run of the blocks that are not empty, each behind
//! its number, and the new one is made a part at a time. The members of a team own the blocks in turn.

use std::ops::Range;

use bytemuck::{cast_slice, cast_slice_mut};
use itertools::Itertools;

use super::ranking::Ranking;
use super::runs::{FRAME_BYTES, Reader, Run, Writer};
use super::{Fault, Means, Result, lists};
use crate::control::Stop;
use crate::platform::{Pages, accelerated, prefetch, zeroed};
use crate::sweep;

/// A member notes so many positions of each layer at least, in case it is the last.
const SAMPLE: usize = 1 << 16;
/// The words of new blocks that a thread takes at a time.
const JOB_WORDS: usize = 1 << 12;
/// The most blocks in a round, where they need not be copied.
const MOST_IN_ROUND: usize = 1 << 15;

enum Seen {
    Held(Pages),
    Filed(Run),
}

/// Looks up a member's own blocks, in ascending order.
enum Cursor<'a> {
    Held(&'a [u64]),
    Filed(Reader<'a>),
}

impl Seen {
    fn cursor(&self) -> Result<Cursor<'_>> {
        Ok(match self {
            Self::Held(bits) => Cursor::Held(cast_slice(bits)),
            Self::Filed(run) => Cursor::Filed(run.read()?),
        })
    }
}

/// How the blocks are dealt out. A block's *place* is its number among its owner's.
#[derive(Clone, Copy)]
struct Deal {
    rank: usize,
    ranks: usize,
    /// What a block takes.
    words: usize,
}

impl Deal {
    fn block(self, place: usize) -> usize {
        place * self.ranks + self.rank
    }

    /// It may be empty for an empty block.
    fn bits<'a>(self, cursor: &'a mut Cursor<'_>, place: usize) -> Result<&'a [u64]> {
        Ok(match cursor {
            Cursor::Held(bits) => &bits[place * self.words..][..self.words],
            Cursor::Filed(reader) => reader.seek(&[self.block(place) as u64])?.map_or(&[], |record| &record[1..]),
        })
    }
}

#[derive(Clone, Copy, Default)]
struct Standing {
    seen: u32,
    /// Whether it has positions of the last layer, and whether moves from that have come to it.
    is_fresh: bool,
    is_touched: bool,
}

/// A move from one of a round's blocks: the place that it leads to within the part, that block, and its map.
type Arrival = (u32, u32, u32);

pub struct Bitmaps<'a> {
    ranking: &'a Ranking<'a>,
    means: &'a Means<'a>,
    deal: Deal,
    seen: Seen,
    /// The new bitmap, or a part of it.
    room: Pages,
    standings: Vec<Standing>,
    /// The blocks in a part, in a round, and the most positions in a sample.
    part: usize,
    round: usize,
    sample: usize,
}

fn ones(words: &[u64]) -> u32 {
    accelerated(
        #[inline(always)]
        |_| words.iter().map(|word| word.count_ones()).sum(),
    )
}

impl<'a> Bitmaps<'a> {
    pub fn new(ranking: &'a Ranking<'a>, means: &'a Means<'a>) -> Result<Self> {
        let Means { question, store, communicator, limits } = means;
        let deal = Deal { rank: communicator.rank(), ranks: communicator.size(), words: ranking.orders.words() };
        let (places, bytes, memory) = (ranking.blocks().div_ceil(deal.ranks), 8 * deal.words, limits.memory as usize);
        let moves = (0..ranking.blocks()).map(|block| ranking.edges(block).len()).max().unwrap_or(0);
        // A block is sent to each member that it leads to, and a message at either end may have room for twice its words.
        let copies = usize::from(store.has_folder()) + 4 * moves.min(deal.ranks - 1);
        let each = copies * bytes + 32 + size_of::<Arrival>() * moves;
        let round = ((memory / 48).min(16 << 20) / each).clamp(1, MOST_IN_ROUND);
        let sample = question.limit.max(SAMPLE).min(memory / 64 / question.space.words());
        // Members that differed in it would divide their work differently.
        let sample = communicator.gather(&[sample as u64]).concat().into_iter().min().unwrap_or(0) as usize;
        let held = communicator.gather(&[store.bytes()]).concat().into_iter().max().unwrap_or(0);
        let beside = (ranking.bytes + held) as usize + round * each + 16 * sample + 5 * FRAME_BYTES.max(bytes);
        let part = (memory.saturating_sub(beside) / bytes).min(places * 2);
        let part = if store.has_folder() { places.div_ceil(places.div_ceil(part.max(1))).min(part) } else { part / 2 };
        communicator.agree((|| {
            // Each part costs a reading of the old bitmap, so lists are better than very many.
            if part * if store.has_folder() { 256 } else { 1 } < places {
                return Err(Stop::Memory.into());
            }
            let (standings, room) = (vec![Standing::default(); places], zeroed(part * bytes)?);
            let seen = match store.has_folder() {
                true => Seen::Filed(store.run_of(1 + deal.words, [])?),
                false => Seen::Held(zeroed(places * bytes)?),
            };
            Ok(Self { ranking, means, deal, seen, room, standings, part, round, sample })
        })())
    }

    /// Begins with what a checkpoint has seen, or else with the origin.
    pub fn begin(&mut self, seen: Option<&Run>) -> Result<()> {
        let (Deal { rank, ranks, words }, origin) = (self.deal, self.ranking.origin);
        let mut first = vec![0; 1 + words];
        cast_slice_mut::<u64, u8>(&mut first[1..])[origin / 8] = 1 << (origin % 8);
        match (&mut self.seen, seen) {
            (Seen::Held(bits), _) if rank == 0 => cast_slice_mut(bits)[..words].copy_from_slice(&first[1..]),
            (Seen::Held(_), _) => {}
            (Seen::Filed(run), None) => *run = self.means.store.run_of(1 + words, (rank == 0).then_some(&first[..]))?,
            (Seen::Filed(run), Some(seen)) => {
                *run = seen.clone();
                return seen.each(&mut |record| {
                    self.standings[record[0] as usize / ranks] =
                        Standing { seen: ones(&record[1..]), is_fresh: true, is_touched: false };
                    Ok(self.means.limits.check()?)
                });
            }
        }
        self.standings[0] = Standing { seen: (rank == 0).into(), is_fresh: rank == 0, is_touched: false };
        Ok(())
    }

    pub fn minors(&self) -> usize {
        self.ranking.orders.pieces
    }

    pub fn filed(&self) -> Option<Run> {
        if let Seen::Filed(run) = &self.seen { Some(run.clone()) } else { None }
    }

    /// Finds the next layer. Returns its size, and this member's first positions of it, each as a block and a bit.
    pub fn advance(&mut self) -> Result<(u64, Run)> {
        let Self { ranking, means, deal, seen, room, standings, part, round, sample } = self;
        let (communicator, store, places) = (means.communicator, &means.store, standings.len());
        let fresh = standings.iter().positions(|standing| standing.is_fresh).collect_vec();
        let (mut count, mut noted) = (0, Vec::new());
        let open = || {
            Ok((seen.cursor()?, seen.cursor()?, store.has_folder().then(|| store.writer(1 + deal.words)).transpose()?))
        };
        let (mut loaded, mut compared, mut writer) = communicator.agree(open())?;
        for first in (0..places).step_by(*part) {
            let range = first..places.min(first + *part);
            let (bits, standings) =
                (&mut cast_slice_mut(room)[..range.len() * deal.words], &mut standings[range.clone()]);
            let mut pass = Part { ranking, means, deal: *deal, range, bits, standings };
            communicator.agree(pass.load(&mut loaded))?;
            pass.receive(seen, &fresh, *round)?;
            count += communicator.agree(pass.settle(&mut compared, writer.as_mut(), (&mut noted, *sample)))?;
        }
        drop((loaded, compared));
        let sample = communicator.agree((|| {
            match (seen, writer) {
                (Seen::Held(bits), _) => std::mem::swap(bits, room),
                (Seen::Filed(run), writer) => *run = writer.expect("there is a folder").finish()?,
            }
            store.run_of(2, noted.chunks(2))
        })())?;
        Ok((communicator.sum(count), sample))
    }

    /// The positions of a sample.
    pub fn positions(&self, sample: &Run) -> Result<Run> {
        let (words, mut positions) = (self.means.question.space.words(), Vec::new());
        sample.each(&mut |record| {
            positions.extend(self.ranking.position(record[0] as usize, record[1] as usize));
            Ok(())
        })?;
        lists::sort(&mut positions, words);
        self.means.store.run_of(words, positions.chunks(words))
    }
}

/// The new bitmap of some places.
struct Part<'a> {
    ranking: &'a Ranking<'a>,
    means: &'a Means<'a>,
    deal: Deal,
    range: Range<usize>,
    bits: &'a mut [u64],
    standings: &'a mut [Standing],
}

impl Part<'_> {
    /// Has the threads do `work` on each block, which it is given with its number in the part.
    fn each_block(&mut self, load: usize, work: impl Fn(usize, &mut [u64], &mut Standing) + Sync) -> Result<()> {
        let (words, limits) = (self.deal.words, &self.means.limits);
        let blocks = JOB_WORDS.div_ceil(words);
        let jobs = self.bits.chunks_mut(blocks * words).zip(self.standings.chunks_mut(blocks)).enumerate();
        let mut threads = vec![(); limits.threads.min(1 + load * words / (8 * JOB_WORDS))];
        let done = sweep::pass(
            &mut threads,
            jobs,
            limits,
            #[inline(always)]
            |(), (job, (bits, standings)), _| {
                for ((index, bits), standing) in (job * blocks..).zip(bits.chunks_mut(words)).zip(standings) {
                    work(index, bits, standing);
                }
                // Only the whole team knows whether a layer is empty.
                Ok(false)
            },
        );
        done.map(drop).map_err(Fault::from)
    }

    /// Makes the new bitmap equal to the old.
    fn load(&mut self, old: &mut Cursor<'_>) -> Result<()> {
        if let Cursor::Held(old) = *old {
            // It is the bitmap of the layer before.
            return self.each_block(self.standings.len() / 8, |place, bits, standing| {
                if standing.is_fresh {
                    bits.copy_from_slice(&old[place * bits.len()..][..bits.len()]);
                }
            });
        }
        for (place, bits) in self.range.clone().zip(self.bits.chunks_mut(self.deal.words)) {
            match self.deal.bits(old, place)? {
                [] => bits.fill(0),
                old => bits.copy_from_slice(old),
            }
            self.means.limits.check()?;
        }
        Ok(())
    }

    /// Makes each move that leads here from a `fresh` place of any member, so many blocks in a `round`.
    fn receive(&mut self, seen: &Seen, fresh: &[usize], round: usize) -> Result<()> {
        let (ranking, communicator, deal, range) =
            (self.ranking, self.means.communicator, self.deal, self.range.clone());
        let owners = |place: usize| {
            let blocks = ranking.edges(deal.block(place)).iter().map(|edge| edge.block as usize);
            blocks.filter(|block| range.contains(&(block / deal.ranks))).map(|block| block % deal.ranks)
        };
        let wanted = fresh.iter().copied().filter(|&place| owners(place).next().is_some()).collect_vec();
        let rounds =
            communicator.gather(&[wanted.len().div_ceil(round) as u64]).concat().into_iter().max().unwrap_or(0);
        let (mut cursor, mut copied, mut mail) =
            (communicator.agree(seen.cursor())?, Vec::new(), vec![Vec::new(); deal.ranks]);
        for places in
            wanted.chunks(wanted.len().div_ceil(rounds.max(1) as usize).max(1)).pad_using(rounds as usize, |_| &[])
        {
            copied.clear();
            if let Cursor::Filed(_) = cursor {
                communicator.agree(
                    places.iter().try_for_each(|&place| deal.bits(&mut cursor, place).map(|bits| copied.extend(bits))),
                )?;
            }
            let bits = |(index, &place): (usize, &usize)| match cursor {
                Cursor::Held(bits) => (deal.block(place), &bits[place * deal.words..][..deal.words]),
                Cursor::Filed(_) => (deal.block(place), &copied[index * deal.words..][..deal.words]),
            };
            let mut sources = places.iter().enumerate().map(bits).collect_vec();
            mail.iter_mut().for_each(Vec::clear);
            for (&place, &(block, bits)) in places.iter().zip(&sources).filter(|_| deal.ranks > 1) {
                for owner in owners(place).filter(|&owner| owner != deal.rank).sorted().dedup() {
                    mail[owner].push(block as u64);
                    mail[owner].extend(bits);
                }
            }
            mail = communicator.exchange(mail);
            let received = mail.iter().flat_map(|records| records.chunks(1 + deal.words));
            sources.extend(received.map(|record| (record[0] as usize, &record[1..])));
            communicator.agree(self.spread(&sources))?;
        }
        Ok(())
    }

    fn spread(&mut self, sources: &[(usize, &[u64])]) -> Result<()> {
        let (ranking, Deal { rank, ranks, .. }, mut arrivals) = (self.ranking, self.deal, Vec::<Arrival>::new());
        for (&(block, _), source) in sources.iter().zip(0..) {
            for edge in ranking.edges(block).iter().filter(|edge| edge.block as usize % ranks == rank) {
                let index = (edge.block as usize / ranks).wrapping_sub(self.range.start);
                if let Some(standing) =
                    self.standings.get_mut(index).filter(|own| (own.seen as usize) < ranking.orders.len())
                {
                    standing.is_touched = true;
                    arrivals.push((index as u32, source, edge.map));
                }
            }
        }
        arrivals.sort_unstable_by_key(|arrival| arrival.0);
        self.each_block(arrivals.len(), |index, bits, _| {
            let first = arrivals.partition_point(|arrival| (arrival.0 as usize) < index);
            for (number, &(_, source, map)) in
                (first..).zip(&arrivals[first..]).take_while(|(_, own)| own.0 as usize == index)
            {
                if let Some(&(_, next, _)) = arrivals.get(number + 1) {
                    (0..32).step_by(8).for_each(|word| prefetch(sources[next as usize].1, word));
                }
                accelerated(
                    #[inline(always)]
                    |_| ranking.maps[map as usize].spread(sources[source as usize].1, bits),
                );
            }
        })
    }

    /// Counts the new positions, notes the first `most` of them, and writes the blocks.
    fn settle(
        &mut self,
        old: &mut Cursor<'_>,
        mut writer: Option<&mut Writer>,
        (noted, most): (&mut Vec<u64>, usize),
    ) -> Result<u64> {
        let total = |standings: &[Standing]| standings.iter().map(|standing| u64::from(standing.seen)).sum::<u64>();
        let before = total(self.standings);
        self.each_block(self.standings.len() / 8, |_, bits, standing| {
            let seen = if standing.is_touched { ones(bits) } else { standing.seen };
            *standing = Standing { seen, is_fresh: seen > standing.seen, is_touched: false };
        })?;
        for ((place, bits), standing) in self.range.clone().zip(self.bits.chunks(self.deal.words)).zip(&*self.standings)
        {
            let block = self.deal.block(place) as u64;
            if standing.is_fresh && noted.len() / 2 < most {
                let old = self.deal.bits(old, place)?.iter().chain(std::iter::repeat(&0));
                for ((new, old), first) in bits.iter().zip(old).zip((0..).step_by(64)) {
                    let entries = crate::space::ranks::subsets::members((new & !old).to_le());
                    entries.take(most - noted.len() / 2).for_each(|bit| noted.extend([block, first + bit as u64]));
                }
            }
            if let Some(writer) = writer.as_mut().filter(|_| standing.seen > 0) {
                writer.push(&[block])?;
                writer.push(bits)?;
                self.means.limits.check()?;
            }
        }
        Ok(total(self.standings) - before)
    }
}
