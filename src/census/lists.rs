//! Layers as sorted lists of packed positions.
//!
//! Where each move can be taken back, a layer's neighbours lie in it, before it or after it, so two layers are kept.
//! One-way moves can return to any layer, so all are.
//!
//! Where a position remembers the last move, a record has one more word. It is 1 in a *mark*, which stands for the
//! position alone. Marks are counted, and the other records are expanded.

use itertools::Itertools;

use super::checkpoint::{Ledger, Role, Stage};
use super::merge::{Pool, Sieve, merge, stack};
use super::runs::{Run, Writer};
use super::{Fault, Means, Measure, Question, Result};
use crate::platform::share;
use crate::space::{Sense, hash64};

/// A thread sorts at most so many bytes at once, which takes a fraction of a second.
const MOST_TO_SORT: u64 = 32 << 20;

/// The memory in which successors wait to be sorted, with room for those in transit.
pub fn buffer_bytes(memory: u64, threads: usize) -> u64 {
    (memory / 4).min(2 * MOST_TO_SORT * threads as u64)
}

fn width(question: &Question<'_>) -> usize {
    question.space.words() + usize::from(question.has_memory)
}

pub fn owner(record: &[u64], ranks: usize) -> usize {
    (hash64(record) % ranks as u64) as usize
}

/// Appends the records of a position that has been reached.
fn note(question: &Question<'_>, state: &[u64], slots: &mut [u32], records: &mut Vec<u64>) {
    records.extend(state);
    if question.has_memory {
        records.push(0);
        if question.space.may_stop(state) {
            question.space.unpack(state, slots);
            records.extend(question.space.packed(slots).into_iter().chain([1]));
        }
    }
}

fn expand(question: &Question<'_>, sense: Sense, records: &[u64], found: &mut Vec<u64>) {
    if !question.has_memory {
        return question.space.around(records, sense, found);
    }
    let (words, mut near, mut slots) = (question.space.words(), Vec::new(), question.origin.to_vec());
    let states = records.chunks(words + 1).filter(|record| record[words] == 0).flat_map(|record| &record[..words]);
    question.space.around(&states.copied().collect_vec(), sense, &mut near);
    near.chunks(words).for_each(|state| note(question, state, &mut slots, found));
}

pub fn sort(records: &mut Vec<u64>, width: usize) {
    match width {
        1 => records.sort_unstable(),
        2 => {
            records.as_chunks_mut::<2>().0.sort_unstable_by_key(|&[high, low]| u128::from(high) << 64 | u128::from(low))
        }
        _ => *records = records.chunks(width).sorted_unstable().flatten().copied().collect(),
    }
}

/// Empties each buffer into a run.
fn drain(buffers: &mut [Vec<u64>], width: usize, open: &dyn Fn() -> Result<Writer>) -> Result<Vec<Run>> {
    let mut threads = vec![(); buffers.iter().filter(|buffer| buffer.len() > 4096).count().max(1)];
    share(&mut threads, buffers.iter_mut(), |(), buffer| {
        sort(buffer, width);
        Ok(())
    })?;
    let write = |buffer: &mut Vec<u64>| {
        let mut writer = open()?;
        buffer.chunks(width).dedup_by(|one, other| one.iter().eq(*other)).try_for_each(|record| writer.push(record))?;
        buffer.clear();
        writer.finish()
    };
    buffers.iter_mut().filter(|buffer| !buffer.is_empty()).map(write).collect()
}

/// This member's share of the positions that are one move from `last` and pass the sieve.
fn successors(last: &Run, sense: Sense, sieve: Sieve<'_>, means: &Means<'_>) -> Result<Run> {
    let Means { question, store, communicator, limits } = means;
    let (width, ranks, threads) = (last.width, communicator.size(), limits.threads);
    let room = buffer_bytes(limits.memory, threads) as usize / 16 / threads;
    let each = width * (1 + question.space.usual_moves() as usize) * (1 + usize::from(question.has_memory));
    let batch = (room / 8 / each).min((1 << 17) / each).max(1) * width;
    let (mut pool, mut buffers, mut taken) = (Pool::new(width, sieve, means), vec![Vec::new(); threads], Vec::new());
    let fits = limits.allow(store.bytes() + (32 * each * threads) as u64).map_err(Fault::from);
    let mut reader = communicator.agree(fits.and_then(|()| last.read()))?;
    while communicator.sum(reader.head().is_some().into()) > 0 {
        let mut outgoing = vec![Vec::new(); ranks];
        communicator.agree((|| {
            limits.check()?;
            if buffers.iter().any(|buffer: &Vec<u64>| buffer.len() >= room) {
                drain(&mut buffers, width, &|| store.writer(width))?.into_iter().try_for_each(|run| pool.add(run))?;
            }
            taken.clear();
            while let Some(record) = reader.head().filter(|_| taken.len() < batch * threads) {
                taken.extend(record);
                reader.advance()?;
            }
            let before = buffers.iter().map(Vec::len).collect_vec();
            let mut workers = vec![(); taken.len().div_ceil(batch).max(1)];
            share(&mut workers, taken.chunks(batch).zip(&mut buffers), |(), (records, found)| {
                expand(question, sense, records, found);
                Ok(())
            })?;
            for (buffer, before) in buffers.iter_mut().zip(before).filter(|_| ranks > 1) {
                buffer[before..].chunks(width).for_each(|record| outgoing[owner(record, ranks)].extend(record));
                buffer.truncate(before);
            }
            Ok(())
        })())?;
        for records in communicator.exchange(outgoing) {
            buffers.iter_mut().min_by_key(|buffer| buffer.len()).expect("there is a thread").extend(records);
        }
    }
    let rest = drain(&mut buffers, width, &|| Ok(store.in_memory(width)));
    drop(buffers);
    communicator.agree(rest.and_then(|rest| pool.finish(rest)))
}

pub fn begin(means: &Means<'_>) -> Result<Ledger> {
    let (Means { question, communicator, .. }, mut records) = (means, Vec::new());
    note(question, &question.space.packed(question.origin), &mut question.origin.to_vec(), &mut records);
    let own =
        records.chunks(width(question)).filter(|record| owner(record, communicator.size()) == communicator.rank());
    let first = communicator.agree(means.store.run_of(width(question), own))?;
    let stage = if question.measure == Measure::ToGoals { Stage::Scouting } else { Stage::Counting };
    Ok(Ledger { stage, layers: vec![1], minors: 0, runs: vec![(Role::Last, first)] })
}

fn count(layer: &Run, question: &Question<'_>) -> Result<u64> {
    let mut marks = 0;
    if question.has_memory {
        layer.each(&mut |record| {
            marks += record[layer.width - 1];
            Ok(())
        })?;
    }
    Ok(if question.has_memory { marks } else { layer.len })
}

/// The ledger after one more layer. Unless it fails, it may take the counts of the old one.
pub fn advance(ledger: &mut Ledger, means: &Means<'_>) -> Result<Ledger> {
    let (Means { question, communicator, .. }, is_scouting) = (means, ledger.stage == Stage::Scouting);
    let (last, earlier, mut goals) =
        (ledger.runs(Role::Last).remove(0), ledger.runs(Role::Earlier), ledger.runs(Role::Goals));
    let (reach, width) = (ledger.runs(Role::Reach), last.width);
    let sense = if is_scouting || question.measure == Measure::FromOrigin { Sense::Forwards } else { Sense::Backwards };
    let without = [std::slice::from_ref(&last), &earlier].concat();
    let next = successors(&last, sense, Sieve { without: &without, within: &reach, keeps: None }, means)?;
    let is_spent = communicator.sum(next.len) == 0;
    if is_spent && !is_scouting {
        let mut layers = ledger.layers.clone();
        // Moves that only change what is remembered may have gone on past the last position.
        while layers.pop_if(|count| *count == 0).is_some() {}
        let marked = ledger.runs(Role::Sample).pop();
        return Ok(Ledger::complete(layers, marked.unwrap_or(last)));
    }
    if is_scouting {
        let solved = Sieve { keeps: Some(&|state| question.space.is_solved(state)), ..Sieve::default() };
        goals = communicator
            .agree(merge(width, std::slice::from_ref(&last), solved, means).and_then(|run| stack(goals, run, means)))?;
    }
    let with = |role: Role, runs: Vec<Run>| runs.into_iter().map(move |run| (role, run));
    if is_spent {
        let first = communicator.agree(merge(width, &goals, Sieve::default(), means))?;
        let (layers, reach) =
            (vec![communicator.sum(first.len)], if question.space.can_undo() { Vec::new() } else { without });
        let runs = with(Role::Last, vec![first]).chain(with(Role::Reach, reach)).collect();
        return Ok(Ledger { stage: Stage::Counting, layers, minors: 0, runs });
    }
    let count = communicator.sum(communicator.agree(count(&next, question))?);
    let mut marked = ledger.runs(Role::Sample);
    if count > 0 {
        marked.clear();
    } else if marked.is_empty() {
        marked.push(last.clone());
    }
    let earlier =
        if question.space.can_undo() { vec![last] } else { communicator.agree(stack(earlier, last, means))? };
    let mut layers = std::mem::take(&mut ledger.layers);
    layers.push(count);
    let runs = [
        (Role::Last, vec![next]),
        (Role::Earlier, earlier),
        (Role::Goals, goals),
        (Role::Reach, reach),
        (Role::Sample, marked),
    ];
    Ok(Ledger {
        stage: ledger.stage,
        layers,
        minors: 0,
        runs: runs.into_iter().flat_map(|(role, runs)| with(role, runs)).collect(),
    })
}

/// This member's first positions of the last layer, one after another.
pub fn first_positions(ledger: &Ledger, means: &Means<'_>) -> Result<Vec<u64>> {
    let (last, words, mut positions) = (ledger.runs(Role::Last).remove(0), means.question.space.words(), Vec::new());
    let mut reader = last.read()?;
    while let Some(record) = reader.head().filter(|_| positions.len() / words < means.question.limit) {
        if record.get(words) != Some(&0) {
            positions.extend(&record[..words]);
        }
        reader.advance()?;
    }
    Ok(positions)
}
