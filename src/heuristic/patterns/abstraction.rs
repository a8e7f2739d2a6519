//! The abstract puzzle of one pattern database, and how its table is built.

use std::sync::atomic::Ordering::Relaxed;

use crate::control::{Limits, Pace};
use crate::cost;
use crate::heuristic::table::{BYTES_BETWEEN_CHECKS, BuildError, Cost, Table, TableSpec};
use crate::platform::{atomic_bytes, prefetch, zeroed};
use crate::space::ranks::{self, arrangements};
use crate::space::{ANY, Class, EMPTY, Layout, Slots, Space, State, TolerantGoal, Traversal};
use crate::sweep;
use crate::wording::counted;

/// Stands for every distance from here on.
const FAR: u8 = 254;
/// The entry of a position from which no goal can be reached.
pub const UNSEEN: u8 = 255;
/// The entries of one job. Their neighbours are all ranked before any is read, so that the waits for memory overlap.
const CHUNK: usize = 1 << 11;
/// A thread is started for each so many entries, since a smaller share would not pay for it.
const ENTRIES_PER_THREAD: usize = 1 << 18;

/// An abstract position: up to 64 slots of four bits.
type AbstractState = [u64; 4];

/// An abstract puzzle. Its classes are the empty cell, the kept ones, and last one for all the others.
#[derive(Clone)]
pub struct AbstractBoard {
    layout: Layout,
    /// What becomes of each class of the real puzzle.
    pub classes: Vec<u8>,
}

impl AbstractBoard {
    pub fn counts(layout: &Layout, kept: &[Class]) -> Vec<usize> {
        let mut counts: Vec<usize> = [EMPTY].iter().chain(kept).map(|&class| layout.counts[class as usize]).collect();
        counts.push(layout.slots() - counts.iter().sum::<usize>());
        counts
    }

    pub fn new(real: &Layout, kept: &[Class]) -> Self {
        let mut classes = vec![kept.len() as u8 + 1; real.counts.len()];
        [EMPTY]
            .iter()
            .chain(kept)
            .zip(0..)
            .for_each(|(&class, abstract_class)| classes[class as usize] = abstract_class);
        let simplify = |&class: &Class| if class == ANY { ANY } else { classes[class as usize].into() };
        let mut goals: Vec<Vec<Class>> = real.goals.iter().map(|goal| goal.iter().map(simplify).collect()).collect();
        goals.sort_unstable();
        goals.dedup();
        // Making pieces alike can only lessen the slots that differ, so a solved position stays within the tolerance.
        let tolerant =
            |goal: &TolerantGoal| TolerantGoal { wanted: goal.wanted.iter().map(simplify).collect(), ..*goal };
        let tolerant_goals = real.tolerant_goals.as_ref().map(|goals| goals.iter().map(tolerant).collect());
        Self {
            layout: Layout { counts: Self::counts(real, kept), goals, tolerant_goals, moves: real.moves.clone() },
            classes,
        }
    }

    pub fn entries(&self) -> usize {
        arrangements(&self.layout.counts).round() as usize
    }

    #[inline(always)]
    pub fn rank(&self, slots: usize, class_in: impl Fn(usize) -> usize) -> usize {
        ranks::rank(&self.layout.counts, slots, class_in)
    }
}

impl TableSpec for AbstractBoard {
    fn key(&self) -> String {
        format!("pattern {}", self.layout.fingerprint())
    }

    fn about(&self) -> String {
        let counts = &self.layout.counts;
        let kept = counted(counts[1..counts.len() - 1].iter().sum::<usize>(), "piece");
        format!("pattern table of {kept} in {}", counted(self.layout.slots(), "place"))
    }

    fn cost(&self) -> Cost {
        let seconds = cost::boards::plain_build(self.entries(), self.layout.branching(), self.layout.slots());
        Cost { bytes: self.entries() as u64, scratch_bytes: 0, seconds }
    }

    /// Breadth-first search from the goals, with the moves backwards. The frontier is the entries that hold the last
    /// distance.
    fn build(&self, limits: &Limits<'_>) -> Result<Table, BuildError> {
        let space: Slots<AbstractState> = Slots::new(&self.layout);
        let packing = space.packing;
        let rank = |state: &AbstractState| self.rank(packing.slots, |slot| packing.get(state, slot) as usize);
        let (mut table, mut pace) = (zeroed(self.entries())?, Pace::default());
        table.chunks_mut(BYTES_BETWEEN_CHECKS).try_for_each(|chunk| limits.check().map(|()| chunk.fill(UNSEEN)))?;
        space.each_goal(&mut |goal| {
            table[rank(&goal)] = 0;
            pace.after(goal.bytes(), limits)
        })?;
        let mut scratch =
            vec![(Vec::new(), Vec::new(), Vec::new()); limits.threads.min(1 + table.len() / ENTRIES_PER_THREAD)];
        let shared = atomic_bytes(&mut table);
        let quiet = sweep::until_quiet(0..FAR.into(), &|pass| self.announce(pass, limits), |depth| {
            sweep::pass(
                &mut scratch,
                (0..shared.len()).step_by(CHUNK),
                limits,
                |(batch, neighbours, found), first, _| {
                    let entries = (first..shared.len().min(first + CHUNK))
                        .filter(|&entry| shared[entry].load(Relaxed) == depth as u8);
                    batch.clear();
                    batch.extend(entries.map(|entry| {
                        packing.pack::<AbstractState>(ranks::unrank(&self.layout.counts, entry as u64).map(Class::from))
                    }));
                    space.neighbours(batch, Traversal::Backwards, neighbours);
                    found.clear();
                    found.extend(
                        neighbours.drain(..).map(|state| rank(&state)).inspect(|&entry| prefetch(shared, entry)),
                    );
                    // Threads that meet at an entry write the same distance.
                    found.retain(|&entry| shared[entry].load(Relaxed) == UNSEEN);
                    found.iter().for_each(|&entry| shared[entry].store(depth as u8 + 1, Relaxed));
                    Ok(!found.is_empty())
                },
            )
        })?;
        if let Some(depth) = quiet {
            return Ok(Table::new(table, depth)?);
        }
        table.iter_mut().for_each(|distance| *distance = FAR.min(*distance));
        Ok(Table::new(table, FAR.into())?)
    }
}
