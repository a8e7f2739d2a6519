//! Merges sorted runs, and drops duplicates as it goes.
//!
//! This is delayed duplicate detection (Korf, 2008). Looking up each new position in a hash table would need random
//! access, which a disk is bad at. A merge reads every run once, in sequence.

use super::context::Context;
use super::failure::Result;
use super::runs::{FRAME_BYTES, Reader, Run};
use crate::control::Pace;

/// The most runs that are merged at once. Runs in memory are merged sooner, since their duplicates take up room.
const FAN_IN_ON_DISK: u64 = 64;
const FAN_IN_IN_MEMORY: u64 = 8;
/// The frames of the runs in one merge take at most one part in so many of the memory.
const MEMORY_PER_FRAME_BYTE: u64 = 16;

type Test<'a> = dyn Fn(&[u64]) -> bool + 'a;

/// Which records a merge keeps.
#[derive(Clone, Copy, Default)]
pub struct Filter<'a> {
    /// A record must be in none of these runs.
    pub without: &'a [Run],
    /// A record must be in one of these runs, if there are any.
    pub within: &'a [Run],
    /// A record must pass this test.
    pub test: Option<&'a Test<'a>>,
}

fn readers(runs: &[Run]) -> Result<Vec<Reader<'_>>> {
    runs.iter().map(|run| run.read()).collect()
}

fn any_has(readers: &mut [Reader<'_>], record: &[u64]) -> Result<bool> {
    for reader in readers {
        if reader.seek(record)?.is_some() {
            return Ok(true);
        }
    }
    Ok(false)
}

/// The records of `runs` that pass the `filter`, each only once.
pub fn merge(width: usize, runs: &[Run], filter: Filter<'_>, context: &Context<'_>) -> Result<Run> {
    let (mut sources, mut without, mut within) = (readers(runs)?, readers(filter.without)?, readers(filter.within)?);
    let (mut writer, mut last, mut pace) = (context.store.writer(width)?, Vec::new(), Pace::default());
    // A binary heap of the sources, ordered by their next records. Each entry has its record's first word, which settles
    // most comparisons, and the index of its source. A sorted list is a valid heap.
    let mut heap: Vec<(u64, usize)> =
        (0..).zip(&sources).filter_map(|(index, source)| Some((source.head()?[0], index))).collect();
    heap.sort_unstable_by_key(|&(_, index)| sources[index].head());
    while let Some(&(_, index)) = heap.first() {
        let record = sources[index].head().expect("an exhausted source has left the heap");
        if !record.iter().eq(&last) {
            record.clone_into(&mut last);
            let is_wanted = filter.test.is_none_or(|test| test(record)) && !any_has(&mut without, record)?;
            if is_wanted && (within.is_empty() || any_has(&mut within, record)?) {
                writer.push(record)?;
            }
        }
        sources[index].advance()?;
        match sources[index].head() {
            Some(next) => heap[0].0 = next[0],
            None => _ = heap.swap_remove(0),
        }
        let is_before = |one: (u64, usize), other: (u64, usize)| {
            one.0 < other.0 || (one.0 == other.0 && width > 1 && sources[one.1].head() < sources[other.1].head())
        };
        // Sifts the root down to its place.
        let mut parent = 0;
        while let Some(&left) = heap.get(2 * parent + 1) {
            let child =
                2 * parent + 1 + usize::from(heap.get(2 * parent + 2).is_some_and(|&right| is_before(right, left)));
            if !is_before(heap[child], heap[parent]) {
                break;
            }
            heap.swap(parent, child);
            parent = child;
        }
        pace.after(size_of::<u64>() * width, &context.limits)?;
    }
    writer.finish()
}

/// A merge of more runs than can be open at once.
///
/// New runs enter tier 0. When a tier is full, its runs are merged into one run of the next tier. So each record is
/// merged a number of times that grows only with the logarithm of the number of runs.
pub struct TieredMerge<'a> {
    width: usize,
    filter: Filter<'a>,
    context: &'a Context<'a>,
    tiers: Vec<Vec<Run>>,
}

impl<'a> TieredMerge<'a> {
    pub fn new(width: usize, filter: Filter<'a>, context: &'a Context<'a>) -> Self {
        Self { width, filter, context, tiers: Vec::new() }
    }

    pub fn add(&mut self, mut run: Run) -> Result<()> {
        let most = if self.context.store.has_folder() { FAN_IN_ON_DISK } else { FAN_IN_IN_MEMORY };
        let frame_bytes = FRAME_BYTES.max(size_of::<u64>() * self.width) as u64;
        let fan_in = (self.context.limits.memory / MEMORY_PER_FRAME_BYTE / frame_bytes).clamp(2, most) as usize;
        for tier in 0.. {
            self.tiers.resize_with(self.tiers.len().max(tier + 1), Vec::new);
            self.tiers[tier].push(run);
            if self.tiers[tier].len() < fan_in {
                break;
            }
            run = merge(self.width, &std::mem::take(&mut self.tiers[tier]), self.filter, self.context)?;
        }
        Ok(())
    }

    /// Merges all that has been added, and some `more`.
    pub fn finish(self, more: Vec<Run>) -> Result<Run> {
        merge(self.width, &[self.tiers.concat(), more].concat(), self.filter, self.context)
    }
}

/// Adds a `run` to a stack of `runs` that share no record with it.
///
/// It merges the top of the stack until each run is more than twice as long as the next, so that there are few.
pub fn push_merged(mut runs: Vec<Run>, mut run: Run, context: &Context<'_>) -> Result<Vec<Run>> {
    while let Some(earlier) = runs.pop_if(|earlier| earlier.len <= 2 * run.len) {
        run = merge(run.width, &[earlier, run], Filter::default(), context)?;
    }
    runs.push(run);
    Ok(runs)
}
