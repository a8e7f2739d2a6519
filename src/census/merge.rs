//! Unites runs, and drops what other runs have: duplicate detection that is delayed until it can go in sequence
//! (Korf, 2008).

use super::runs::{FRAME_BYTES, Reader, Run};
use super::{Means, Result};
use crate::control::Pace;

type Test<'a> = dyn Fn(&[u64]) -> bool + 'a;

/// Which records a merge keeps.
#[derive(Clone, Copy, Default)]
pub struct Sieve<'a> {
    pub without: &'a [Run],
    /// Unless there are none, a record must be in one of these.
    pub within: &'a [Run],
    pub keeps: Option<&'a Test<'a>>,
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

/// A record that several of `runs` have is kept once.
pub fn merge(width: usize, runs: &[Run], sieve: Sieve<'_>, means: &Means<'_>) -> Result<Run> {
    let (mut sources, mut without, mut within) = (readers(runs)?, readers(sieve.without)?, readers(sieve.within)?);
    let (mut writer, mut last, mut pace) = (means.store.writer(width)?, Vec::new(), Pace::default());
    // A heap of the sources, each with its next record's first word.
    let mut heap: Vec<(u64, usize)> =
        (0..).zip(&sources).filter_map(|(index, source)| Some((source.head()?[0], index))).collect();
    heap.sort_by_key(|&(_, index)| sources[index].head());
    while let Some(&(_, index)) = heap.first() {
        let record = sources[index].head().expect("a spent source has left the heap");
        if !record.iter().eq(&last) {
            record.clone_into(&mut last);
            let is_wanted = sieve.keeps.is_none_or(|keeps| keeps(record)) && !any_has(&mut without, record)?;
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
        pace.after(8 * width, &means.limits)?;
    }
    writer.finish()
}

/// Runs on their way to one merge, which are merged earlier where too many would have to be open at once.
pub struct Pool<'a> {
    width: usize,
    sieve: Sieve<'a>,
    means: &'a Means<'a>,
    /// By how often their records have been merged.
    tiers: Vec<Vec<Run>>,
}

impl<'a> Pool<'a> {
    pub fn new(width: usize, sieve: Sieve<'a>, means: &'a Means<'a>) -> Self {
        Self { width, sieve, means, tiers: Vec::new() }
    }

    pub fn add(&mut self, mut run: Run) -> Result<()> {
        let most = if self.means.store.has_folder() { 64 } else { 8 };
        let most = (self.means.limits.memory as usize / 16 / FRAME_BYTES.max(8 * self.width)).clamp(2, most);
        for tier in 0.. {
            self.tiers.resize_with(self.tiers.len().max(tier + 1), Vec::new);
            self.tiers[tier].push(run);
            if self.tiers[tier].len() < most {
                break;
            }
            run = merge(self.width, &std::mem::take(&mut self.tiers[tier]), self.sieve, self.means)?;
        }
        Ok(())
    }

    pub fn finish(self, more: Vec<Run>) -> Result<Run> {
        merge(self.width, &[self.tiers.concat(), more].concat(), self.sieve, self.means)
    }
}

/// Adds a run to others that it shares nothing with. Each stays over twice as long as the next, so they are few.
pub fn stack(mut runs: Vec<Run>, mut run: Run, means: &Means<'_>) -> Result<Vec<Run>> {
    while let Some(earlier) = runs.pop_if(|earlier| earlier.len <= 2 * run.len) {
        run = merge(run.width, &[earlier, run], Sieve::default(), means)?;
    }
    runs.push(run);
    Ok(runs)
}
