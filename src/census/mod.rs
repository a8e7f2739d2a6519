//! How many positions lie at each distance.
//!
//! A census begins with sorted `lists` of positions, which suit any space. Where it has earned an `ranking`, which ranks
//! the positions, it goes on with `bitmaps`. Both keep their layers as `runs`, in memory or in a `checkpoint`'s folder,
//! and both divide their work among a `communicator` of processes.

mod bitmaps;
mod checkpoint;
#[cfg(feature = "mpi")]
mod cluster;
mod communicator;
mod lists;
mod merge;
mod orders;
mod ranking;
mod runs;

use std::path::Path;

use bitmaps::Bitmaps;
use checkpoint::{Checkpoint, Ledger, Role, Stage};
#[cfg(feature = "mpi")]
pub use cluster::Cluster;
pub use communicator::{Alone, Communicator};
use itertools::Itertools;
pub use ranking::RankedPieces;
use ranking::Ranking;
use runs::RunStore;

use crate::control::{Limits, Stop};
use crate::space::{AnySpace, Class, Sense};

/// Bitmaps take over once the lists have found so small a part of the positions.
const EARNED: f64 = 1.0 / 2048.0;

pub struct Question<'a> {
    pub space: &'a dyn AnySpace,
    pub origin: &'a [Class],
    pub measure: Measure,
    /// Whether a position also remembers the last move, which must not count as another position.
    pub has_memory: bool,
    pub ranked: Option<RankedPieces>,
    /// About how many positions there are, at most.
    pub positions: f64,
    /// Text that differs between spaces.
    pub fingerprint: String,
    /// The most positions of the last layer to return.
    pub limit: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    FromOrigin = 0,
    ToOrigin = 1,
    /// To the nearest goal, from each position that the origin can reach.
    ToGoals = 2,
}

/// Where a census may work.
pub struct Site<'a> {
    pub folder: Option<&'a Path>,
    pub communicator: &'a dyn Communicator,
    /// It hears of each finished layer, with those before it.
    pub on_layer: &'a dyn Fn(&[u64]),
}

#[derive(Debug)]
pub struct Tally {
    pub layers: Vec<u64>,
    /// Packed, and in order. Only a complete census has any.
    pub farthest: Vec<Vec<u64>>,
    pub stopped: Option<Stop>,
    pub resumed_at: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Fault {
    Limit(Stop),
    /// What went wrong with the folder, for a person.
    Storage(String),
}

impl From<Stop> for Fault {
    fn from(stop: Stop) -> Self {
        Self::Limit(stop)
    }
}

type Result<T> = std::result::Result<T, Fault>;

/// What each part of a census works with.
struct Means<'a> {
    question: &'a Question<'a>,
    store: RunStore,
    communicator: &'a dyn Communicator,
    limits: Limits<'a>,
}

struct Count<'a> {
    means: &'a Means<'a>,
    checkpoint: Option<Checkpoint>,
    ledger: Ledger,
    on_layer: &'a dyn Fn(&[u64]),
}

/// Every member of the team must call it, and gets the same answer. It fails with a fault of the folder.
pub fn take(question: &Question<'_>, site: &Site<'_>, limits: &Limits<'_>) -> std::result::Result<Tally, String> {
    let memory = site.communicator.gather(&[limits.memory]).concat().into_iter().min().unwrap_or_default();
    let store =
        RunStore::new(site.folder, site.communicator.rank(), memory - lists::buffer_bytes(memory, limits.threads));
    let means = &Means { question, store, communicator: site.communicator, limits: limits.with_memory(memory) };
    let mut count = Count { means, checkpoint: None, ledger: Ledger::default(), on_layer: site.on_layer };
    let mut resumed_at = None;
    let ended = count.open(site.folder, &mut resumed_at).and_then(|()| count.finish());
    let (farthest, stopped) = match ended {
        Ok(farthest) => (farthest, None),
        Err(Fault::Limit(stop)) => (Vec::new(), Some(stop)),
        Err(Fault::Storage(message)) => return Err(message),
    };
    let layers = if count.ledger.stage == Stage::Scouting { Vec::new() } else { count.ledger.layers };
    Ok(Tally { layers, farthest, stopped, resumed_at })
}

impl Count<'_> {
    fn open(&mut self, folder: Option<&Path>, resumed_at: &mut Option<usize>) -> Result<()> {
        if let Some(folder) = folder {
            let (checkpoint, ledger) = Checkpoint::open(folder, self.means)?;
            let checkpoint = self.checkpoint.insert(checkpoint);
            if let Some(ledger) = ledger {
                *resumed_at = Some(ledger.layers.len().saturating_sub(1));
                self.ledger = ledger;
                self.ledger.runs = checkpoint.recover(self.means)?;
                return Ok(());
            }
        }
        self.enter(lists::begin(self.means)?)
    }

    fn enter(&mut self, ledger: Ledger) -> Result<()> {
        self.checkpoint.iter_mut().try_for_each(|checkpoint| checkpoint.commit(&ledger, self.means))?;
        self.ledger = ledger;
        (self.on_layer)(&self.ledger.layers);
        Ok(())
    }

    fn finish(&mut self) -> Result<Vec<Vec<u64>>> {
        let Means { question, communicator, .. } = self.means;
        let mut may_rank = question.measure != Measure::ToGoals;
        while self.ledger.stage != Stage::Complete {
            let is_due = self.ledger.minors > 0 || (may_rank && self.has_earned_bitmaps());
            may_rank &= !is_due;
            if !is_due || !self.by_bitmaps()? {
                let ledger = lists::advance(&mut self.ledger, self.means)?;
                self.enter(ledger)?;
            }
        }
        let own = communicator.agree(lists::first_positions(&self.ledger, self.means))?;
        let all = communicator.gather(&own).concat();
        Ok(all.chunks(question.space.words()).sorted().take(question.limit).map(<[u64]>::to_vec).collect())
    }

    fn has_earned_bitmaps(&self) -> bool {
        let layers = &self.ledger.layers;
        let next = if let [.., before, last] = layers[..] { (last as f64).powi(2) / before.max(1) as f64 } else { 0.0 };
        layers.iter().sum::<u64>() as f64 + next >= EARNED * self.means.question.positions
    }

    /// Completes the census, unless its positions cannot be ranked within the memory.
    fn by_bitmaps(&mut self) -> Result<bool> {
        let (means, minors) = (self.means, self.ledger.minors);
        let ranking = means.communicator.agree(Ranking::new(means, minors).map_err(Fault::from));
        let bitmaps = ranking.as_ref().map_err(Fault::clone).and_then(|ranking| Bitmaps::new(ranking, means));
        let mut bitmaps = match bitmaps {
            Err(Fault::Limit(Stop::Memory)) if minors == 0 => return Ok(false),
            bitmaps => bitmaps?,
        };
        let mut layers = if minors > 0 { self.ledger.layers.clone() } else { vec![1] };
        means.communicator.agree(bitmaps.begin(self.ledger.runs(Role::Seen).first()))?;
        loop {
            let (count, sample) = bitmaps.advance()?;
            if count == 0 {
                let last = match self.ledger.runs(Role::Sample).first() {
                    Some(sample) => means.communicator.agree(bitmaps.positions(sample))?,
                    None => self.ledger.runs(Role::Last).remove(0),
                };
                return self.enter(Ledger::complete(layers, last)).map(|()| true);
            }
            layers.push(count);
            // The layers that the lists have found are found again, and stay theirs.
            if layers.len() > self.ledger.layers.len() {
                let runs = bitmaps.filed().map(|seen| (Role::Seen, seen)).into_iter().chain([(Role::Sample, sample)]);
                let (layers, minors) = (layers.clone(), bitmaps.minors());
                self.enter(Ledger { stage: Stage::Counting, layers, minors, runs: runs.collect() })?;
            }
        }
    }
}
