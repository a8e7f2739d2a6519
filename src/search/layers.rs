//! The layers of a breadth-first search: positions by their distance from a source, each stored once.
//!
//! Duplicates are found through a hash table whose chains run from the newest position to the oldest. Where moves can
//! be taken back, a new position can repeat only one of the last two layers. A lookup then stops at the first older
//! link, and so stays within what the processor has in its cache.

use std::ops::Range;

use super::engine::Slice;
use crate::control::{Limits, Pace, Stop};
use crate::platform::{prefer_huge_pages, prefetch};
use crate::space::{Space, State, Traversal};

/// One more than a position's place, or 0 for none.
type Link = u32;

pub struct Layers<T> {
    /// In order of distance.
    states: Vec<T>,
    /// For each position, the next older one of its chain.
    older: Vec<Link>,
    /// The newest position of each chain. Their number is a power of two.
    chains: Vec<Link>,
    /// Where each finished layer ends.
    ends: Vec<usize>,
    /// How many positions of the last finished layer have been expanded.
    expanded: usize,
}

impl<T: State> Default for Layers<T> {
    fn default() -> Self {
        Self { states: Vec::new(), older: Vec::new(), chains: vec![0], ends: Vec::new(), expanded: 0 }
    }
}

/// How many positions to expand at once, so that their neighbours fit the processor's cache.
pub fn batch_size<T: State>(space: &dyn Space<State = T>, sample: &T) -> usize {
    ((1 << 15) as f64 / (sample.bytes() as f64 * space.branching())).clamp(1.0, 256.0) as usize
}

impl<T: State> Layers<T> {
    /// The distance of the last layer, if there is one.
    pub fn depth(&self) -> Option<usize> {
        self.ends.len().checked_sub(1)
    }

    pub fn states(&self) -> &[T] {
        &self.states
    }

    /// The places in [`states`](Self::states) of the positions at `depth`.
    pub fn layer(&self, depth: usize) -> Range<usize> {
        depth.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[depth]
    }

    pub fn frontier(&self) -> Range<usize> {
        self.depth().map_or(0..0, |depth| self.layer(depth))
    }

    #[inline(always)]
    fn chain(&self, state: &T) -> usize {
        state.hash64() as usize & (self.chains.len() - 1)
    }

    /// Starts loading what [`find`](Self::find) will read first.
    #[inline(always)]
    pub fn request(&self, state: &T) {
        prefetch(&self.chains, self.chain(state));
    }

    /// The place of `state`, if that is `floor` or later, and in a finished layer.
    #[inline(always)]
    pub fn find(&self, state: &T, floor: usize) -> Option<usize> {
        self.find_along(self.chain(state), state, floor).filter(|&place| Some(&place) < self.ends.last())
    }

    #[inline(always)]
    fn find_along(&self, chain: usize, state: &T, floor: usize) -> Option<usize> {
        let mut link = self.chains[chain] as usize;
        while link > floor {
            if self.states[link - 1] == *state {
                return Some(link - 1);
            }
            link = self.older[link - 1] as usize;
        }
        None
    }

    /// The place of `state`, if it is at exactly this `depth`.
    #[inline]
    pub fn find_in_layer(&self, state: &T, depth: usize) -> Option<usize> {
        /// Reading a layer of so few positions is quicker than following a chain through all the later layers.
        const FEW: usize = 32;
        let layer = self.layer(depth);
        if layer.len() <= FEW {
            return layer.into_iter().find(|&place| self.states[place] == *state);
        }
        self.find(state, layer.start).filter(|place| layer.contains(place))
    }

    pub fn depth_of(&self, state: &T) -> Option<usize> {
        self.find(state, 0).map(|place| self.ends.partition_point(|&end| end <= place))
    }

    pub fn bytes(&self) -> u64 {
        let each = self.states.first().map_or(0, State::bytes) + size_of::<Link>();
        (self.states.len() * each + size_of_val(&*self.chains)) as u64
    }

    /// Adds a position to the first layer.
    pub fn add(&mut self, state: T, pace: &mut Pace, limits: &Limits<'_>) -> Result<(), Stop> {
        self.make_room(1, &state, 0, pace, limits)?;
        self.insert(self.chain(&state), &state, 0);
        Ok(())
    }

    #[inline(always)]
    fn insert(&mut self, chain: usize, state: &T, floor: usize) {
        if self.find_along(chain, state, floor).is_none() {
            self.states.push(state.clone());
            self.older.push(std::mem::replace(&mut self.chains[chain], self.states.len() as Link));
        }
    }

    pub fn finish_layer(&mut self) {
        self.ends.push(self.states.len());
        self.expanded = 0;
    }

    /// Goes on making the next layer, of the neighbours of the last, and says whether it is finished. It adds its
    /// expansions to `expanded`. After an error the layers are of no more use.
    pub fn grow(
        &mut self,
        space: &dyn Space<State = T>,
        traversal: Traversal,
        slice: Slice,
        expanded: &mut u64,
        limits: &Limits<'_>,
    ) -> Result<bool, Stop> {
        let (frontier, depth, before) = (self.frontier(), self.ends.len() - 1, *expanded);
        let floor = if space.is_reversible() { self.layer(depth.saturating_sub(1)).start } else { 0 };
        let size = batch_size(space, &self.states[0]);
        let (mut pace, mut found, mut doubtful) = (Pace::default(), Vec::new(), Vec::new());
        for first in (frontier.start + self.expanded..frontier.end).step_by(size) {
            if *expanded > before && slice.is_over(*expanded - before) {
                return Ok(false);
            }
            let batch = &self.states[first..frontier.end.min(first + size)];
            *expanded += batch.len() as u64;
            self.expanded += batch.len();
            found.clear();
            space.neighbours(batch, traversal, &mut found);
            let Some(sample) = found.first() else { continue };
            self.make_room(found.len(), sample, floor, &mut pace, limits)?;
            let kept = self.sift(&found, floor, &mut doubtful);
            for &(index, chain) in &doubtful[..kept] {
                self.insert(chain as usize, &found[index as usize], floor);
            }
        }
        self.finish_layer();
        Ok(true)
    }

    /// Lists the index and chain of each position that does not head its chain already, and counts them.
    /// That drops most repeats with no branch, which would go either way at random.
    #[inline(always)]
    fn sift(&self, found: &[T], floor: usize, doubtful: &mut Vec<(u32, u32)>) -> usize {
        doubtful.clear();
        doubtful.extend(found.iter().enumerate().map(|(index, state)| (index as u32, self.chain(state) as u32)));
        let (chains, states, doubtful) = (&self.chains[..], &self.states[..], &mut doubtful[..found.len()]);
        let head = |chain: u32| (chains[chain as usize] as usize).max(floor + 1) - 1;
        doubtful.iter().for_each(|&(_, chain)| prefetch(chains, chain as usize));
        doubtful.iter().for_each(|&(_, chain)| prefetch(states, head(chain)));
        let mut kept = 0;
        for (index, state) in found.iter().enumerate() {
            let (entry, newest) = (doubtful[index], head(doubtful[index].1));
            doubtful[kept] = entry;
            kept += usize::from(states[newest].differs(state));
        }
        doubtful[..kept].iter().for_each(|&(_, chain)| prefetch(&self.older, head(chain)));
        kept
    }

    /// Checks the limits, and prepares for so many `more` positions like `sample`.
    #[inline(always)]
    fn make_room(
        &mut self,
        more: usize,
        sample: &T,
        floor: usize,
        pace: &mut Pace,
        limits: &Limits<'_>,
    ) -> Result<(), Stop> {
        let (count, bytes) = (self.states.len() + more, more * sample.bytes());
        if pace.is_due(bytes) {
            limits.check()?;
            limits.allow(self.bytes() + 2 * bytes as u64)?;
        }
        if count >= Link::MAX as usize {
            return Err(Stop::Memory);
        }
        reserve(&mut self.states, more)?;
        reserve(&mut self.older, more)?;
        // Recent positions get short chains. The others need only be found now and then.
        let wanted = (2 * (count - floor)).min(count).max(count / 4);
        if wanted > self.chains.len() { self.relink(wanted, limits) } else { Ok(()) }
    }

    #[cold]
    fn relink(&mut self, wanted: usize, limits: &Limits<'_>) -> Result<(), Stop> {
        const AHEAD: usize = 16;
        let count = (wanted * if wanted < 1 << 15 { 4 } else { 1 }).next_power_of_two().clamp(256, 1 << 31);
        if count == self.chains.len() {
            return Ok(());
        }
        self.chains = Vec::new();
        let allowed = limits.allow(self.bytes() + (count * size_of::<Link>()) as u64);
        let count = allowed.and_then(|()| reserve(&mut self.chains, count)).map(|()| count);
        self.chains.resize(count.unwrap_or(1), 0);
        count?;
        let mut pace = Pace::default();
        for (place, state) in self.states.iter().enumerate() {
            pace.after(state.bytes(), limits)?;
            self.states.get(place + AHEAD).inspect(|later| self.request(later));
            let chain = self.chain(state);
            self.older[place] = std::mem::replace(&mut self.chains[chain], place as Link + 1);
        }
        Ok(())
    }
}

#[inline(always)]
fn reserve<T>(items: &mut Vec<T>, more: usize) -> Result<(), Stop> {
    // A huge page that is only begun is wasted, so few items get none.
    const MANY: usize = 1 << 20;
    if items.len() + more > items.capacity() {
        items.try_reserve(more).map_err(|_| Stop::Memory)?;
        if items.capacity() >= MANY {
            prefer_huge_pages(items.as_ptr(), items.capacity());
        }
    }
    Ok(())
}
