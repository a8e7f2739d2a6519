//! The gap heuristic (Helmert, 2010), for any puzzle whose moves keep most neighbours together, such as the pancakes.
//!
//! A *point* is a slot with one of its orientations, and it holds a *sticker*. Some pairs of points are chosen as
//! *adjacent*; for pancakes they are the neighbours in the stack. One pair may end at a *sentinel* that never moves,
//! like the plate under the stack. An adjacent pair is a *gap* if its two stickers are adjacent in no goal.
//!
//! A move carries most adjacent pairs to adjacent pairs, and those stay gaps or not as they were. Only a pair that the
//! move makes, of two points that were not adjacent, can take the place of a gap. So if no move makes more than c
//! pairs, none closes more than c gaps. A solved position has at most s gaps, where s counts the pairs at which the
//! goal leaves a sticker open. Hence a position with g gaps needs at least (g − s) / c moves, and that is admissible
//! whichever pairs were chosen. [`adjacencies`] chooses them to make it large.
//!
//! The update adds the gaps among the pairs that a move makes, and subtracts those among the pairs that it breaks. All
//! other pairs only change places, so it equals the count from scratch.

mod adjacencies;

use std::sync::Arc;

use adjacencies::{Adjacencies, pulls, strongest};
use itertools::Itertools;

use crate::group::{Model, Orbit, Value};
use crate::space::Step;

/// An orbit with more points is passed over, since the table of gaps grows as their square.
const MOST_POINTS: usize = 3000;
/// The heuristic is not used if its typical value is lower, which it is for any orbit of fewer slots.
const WEAKEST: f64 = 3.5;
const FEWEST_SLOTS: usize = 4;

/// One end of a pair: a slot and an orientation, or `None` for the sentinel.
type End = Option<(usize, u32)>;

#[derive(Clone)]
pub struct Gaps {
    orbit: Orbit,
    adjacencies: Vec<[End; 2]>,
    /// For each move, the pairs that it makes. Beside each are the points where it leaves the stickers of a pair that
    /// it breaks.
    changes: Vec<Vec<[[End; 2]; 2]>>,
    /// For each two stickers, whether they make a gap. The last sticker is the sentinel's.
    is_gap: Arc<Vec<Vec<bool>>>,
    /// The gaps that a solved position may have, at places that its goal leaves open or that the tolerance lets differ.
    slack: u32,
    /// The most gaps that one move closes.
    closed: u32,
    /// Whether it sees most of the puzzle, and no move closes two gaps.
    pub is_strong: bool,
}

impl Gaps {
    /// The gap heuristic of the orbit in which it is strongest, unless it is too weak to pay.
    pub fn new(model: &Model) -> Option<Self> {
        let mut work = 0;
        let orbits = model.orbits.iter().filter(|orbit| {
            orbit.slots.len() >= FEWEST_SLOTS && orbit.slots.len() * orbit.orientations as usize <= MOST_POINTS
        });
        let found = orbits.filter_map(|orbit| Some((strongest(orbit, &pulls(model, orbit), &mut work)?, orbit)));
        let ((_, adjacencies), orbit) = found.max_by(|one, other| one.0.0.total_cmp(&other.0.0))?;
        Some(Self::with_adjacencies(model, orbit, &adjacencies)).filter(|gaps| gaps.typical_value() >= WEAKEST)
    }

    fn with_adjacencies(model: &Model, orbit: &Orbit, adjacencies: &Adjacencies) -> Self {
        let (orientations, pulls) = (orbit.orientations as usize, pulls(model, orbit));
        let end = |point: usize| {
            (point < adjacencies.0.len() - 1)
                .then_some((orbit.slots.start + point / orientations, (point % orientations) as u32))
        };
        let change = |pull: &Vec<usize>| {
            let mut push = vec![0; pull.len()];
            pull.iter().enumerate().for_each(|(to, &from)| push[from] = to);
            let broken = adjacencies.made_by(&push).map(|pair| pair.map(|point| end(push[point])));
            adjacencies.made_by(pull).zip_eq(broken).map(|(made, broken)| [made.map(end), broken]).collect_vec()
        };
        let changes = pulls.iter().map(change).collect_vec();
        let (sentinel, mut slack) = (orbit.values(), 0);
        let mut is_gap = vec![vec![true; sentinel as usize + 1]; sentinel as usize + 1];
        let adjacencies = adjacencies.each().map(|pair| pair.map(end)).collect_vec();
        let classes = orbit.classes.iter().enumerate().map(|(index, class)| (class.kind, index)).into_group_map();
        for goal in &model.goals {
            // The one sticker that the goal allows at an end.
            let sticker = |end: End| {
                let Some((slot, turn)) = end else { return Some(sentinel as usize) };
                let &[class] = &classes.get(&goal[slot].kind?)?[..] else { return None };
                let is_fixed = orbit.classes[class].modulus == 1 || goal[slot].modulus == orbit.orientations;
                is_fixed.then(|| orbit.value(class, goal[slot].turn + turn) as usize)
            };
            let fixed =
                adjacencies.iter().filter_map(|&[one, other]| Some((sticker(one)?, sticker(other)?))).collect_vec();
            fixed.iter().for_each(|&(one, other)| (is_gap[one][other], is_gap[other][one]) = (false, false));
            slack = slack.max((adjacencies.len() - fixed.len()) as u32);
        }
        if let Some(tolerance) = &model.tolerance {
            // Each slot that misses the goal may make a gap of every pair that ends in it.
            let pairs = adjacencies.iter().flatten().flatten().map(|&(slot, _)| slot).counts().into_values();
            slack += pairs.k_largest(tolerance.places as usize).sum::<usize>() as u32;
        }
        let closed = changes.iter().map(Vec::len).max().unwrap_or(0).max(1) as u32;
        let gaps = Self {
            orbit: orbit.clone(),
            adjacencies,
            changes,
            is_gap: Arc::new(is_gap),
            slack,
            closed,
            is_strong: false,
        };
        Self { is_strong: closed == 1 && 2.0 * gaps.typical_value() > model.slots() as f64, ..gaps }
    }

    /// About its value for a random position.
    pub fn typical_value(&self) -> f64 {
        let (gaps, all) = (self.is_gap.iter().flatten().filter(|&&is_gap| is_gap).count(), self.is_gap.len().pow(2));
        (self.adjacencies.len() as f64 * (gaps as f64 / all as f64).sqrt() - f64::from(self.slack))
            / f64::from(self.closed)
    }

    pub fn name(&self) -> String {
        format!("the gaps at {} adjacent pairs, of which a move closes at most {}", self.adjacencies.len(), self.closed)
    }

    #[inline(always)]
    fn gap(&self, pair: &[End; 2], value_in: &impl Fn(usize) -> Value) -> u32 {
        let sticker = |end: End| match end {
            None => self.is_gap.len() - 1,
            Some((slot, 0)) => value_in(slot) as usize,
            Some((slot, turn)) => self.orbit.turned(value_in(slot), turn) as usize,
        };
        self.is_gap[sticker(pair[0])][sticker(pair[1])].into()
    }

    /// The gaps of a position, from scratch.
    pub fn count(&self, value_in: impl Fn(usize) -> Value) -> u32 {
        self.adjacencies.iter().map(|pair| self.gap(pair, &value_in)).sum()
    }

    /// The count, after `step` has led to these values.
    #[inline(always)]
    pub fn after(&self, count: u32, step: Step, value_in: impl Fn(usize) -> Value) -> u32 {
        let changes = self.changes[step as usize].iter();
        changes.fold(count, |count, [made, broken]| count + self.gap(made, &value_in) - self.gap(broken, &value_in))
    }

    /// The heuristic value of a position with so many gaps.
    #[inline(always)]
    pub fn moves(&self, count: u32) -> u32 {
        let excess = count.saturating_sub(self.slack);
        if self.closed == 1 { excess } else { excess.div_ceil(self.closed) }
    }
}
