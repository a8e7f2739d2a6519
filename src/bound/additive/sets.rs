//! Several partitions at once, for boards on which larger groups would not fit (Holte and others, 2004).
//!
//! The tiles are halved, and each half is split into two groups in more than one way. Any split of one half
//! adds to any of the other, so a halving's bound is the best of one plus the best of the other.

use super::pattern::Pattern;
use super::view::View;
use super::{Group, Part};
use crate::bound::Table;
use crate::bound::groups::{Frame, partition};
use crate::search::{Bound, UNREACHABLE};
use crate::space::{Layout, Packing, State, Step};

/// The ways to halve the tiles, and to split each half.
const HALVINGS: usize = 2;
const SPLITS: usize = 2;
pub const SETS: usize = HALVINGS * SPLITS;

/// Each halving, plain and mirrored.
const VIEWS: usize = 2 * HALVINGS;

/// For each halving and split: the first half's two groups, and then the second's.
pub fn groups(frame: &Frame) -> Vec<u32> {
    let mut groups = Vec::new();
    for halving in 0..HALVINGS {
        // Without a mirrored lookup, nothing else would keep a column together.
        let turn = if frame.views.len() > 1 { halving } else { 3 * halving };
        let [one, other] = partition::halves(frame, turn).map(|half| partition::splits(frame, half, SPLITS));
        groups.extend(one.into_iter().zip(other).flat_map(|(one, other)| [one, other]).flatten());
    }
    groups
}

pub struct Sets {
    packing: Packing,
    /// For each view and split. The first `used` views differ.
    sets: [[(View, [Group; 4]); SPLITS]; VIEWS],
    used: usize,
}

#[derive(Clone, Copy, Default)]
pub struct Memo {
    parts: [[[Part; 4]; SPLITS]; VIEWS],
    /// For each view, half and split.
    sums: [[[u16; SPLITS]; 2]; VIEWS],
    /// The view and split of each stage, below the bound that they gave before the move.
    plan: [u16; VIEWS * SPLITS],
    /// For each view, the best sum of the half that has not moved.
    rests: [u16; VIEWS],
    /// As in the memo of one partition.
    group: u8,
    blank: u8,
    address: u32,
}

impl Sets {
    /// `patterns` and `tables` are in the order of [`groups`].
    pub fn new(layout: &Layout, frame: &Frame, patterns: &[Pattern], tables: &[Table]) -> Self {
        let set = |view: usize, split: usize| {
            let (cells, first) =
                (&frame.views[view / HALVINGS % frame.views.len()], 4 * (view % HALVINGS * SPLITS + split));
            (
                View::new(layout, cells, &patterns[first..][..4]),
                std::array::from_fn(|group| Group::new(first + group, patterns, tables)),
            )
        };
        let sets = std::array::from_fn(|view| std::array::from_fn(|split| set(view, split)));
        Self { packing: layout.packing(), sets, used: HALVINGS * frame.views.len() }
    }
}

/// A plan's entry has so many bits for its view and split. On up to 32 cells, a bound needs fewer than the rest.
const SET_BITS: u32 = 5;

#[inline(always)]
fn best(sums: [u16; SPLITS]) -> u16 {
    sums.into_iter().fold(0, u16::max)
}

impl Memo {
    #[inline(always)]
    fn set(&self, stage: usize) -> (usize, usize) {
        let set = usize::from(self.plan[stage % (VIEWS * SPLITS)]) % (1 << SET_BITS);
        (set / SPLITS % VIEWS, set % SPLITS)
    }
}

impl<T: State> Bound<T> for Sets {
    type Memo = Memo;

    fn begin(&self, state: &T) -> (Memo, u32) {
        let mut memo = Memo::default();
        for (index, split, group) in itertools::iproduct!(0..self.used, 0..SPLITS, 0..4) {
            let (view, groups) = &self.sets[index][split];
            let Some(part) = groups[group].part(group, view, self.packing, state) else { return (memo, UNREACHABLE) };
            memo.parts[index][split][group] = part;
            memo.sums[index][group / 2][split] += part.value;
        }
        (memo, memo.sums.map(|[one, other]| best(one) + best(other)).into_iter().fold(0, u16::max).into())
    }

    #[inline(always)]
    fn stages(&self) -> usize {
        self.used * SPLITS
    }

    #[inline(always)]
    fn request(&self, stage: usize, memo: &mut Memo, step: Step, state: &T) {
        let class = self.packing.get_at(state, self.sets[0][0].0.slide(step).to.into());
        if stage == 0 {
            // The highest bound goes first, as it is the likeliest to rule the position out.
            let mut keys = [0; VIEWS * SPLITS];
            for (index, sums) in memo.sums.iter().enumerate().take(self.used) {
                let half = usize::from(self.sets[index][0].0.tile(class).group / 2 % 2);
                memo.rests[index] = best(sums[half ^ 1]);
                for split in 0..SPLITS {
                    keys[index * SPLITS + split] =
                        (1 + sums[half][split] + memo.rests[index]) << SET_BITS | (index * SPLITS + split) as u16;
                }
            }
            for key in keys {
                memo.plan[keys.iter().map(|&other| usize::from(other > key)).sum::<usize>() % (VIEWS * SPLITS)] = key;
            }
        }
        let (index, split) = memo.set(stage);
        let (view, groups) = &self.sets[index][split];
        let (tile, slide) = (view.tile(class), view.slide(step));
        let group = usize::from(tile.group % 4);
        memo.address = memo.parts[index][split][group].follow(view, tile, slide, self.packing, state);
        groups[group].request_shape(memo.address);
        (memo.group, memo.blank) = (tile.group, slide.vacated);
    }

    #[inline(always)]
    fn prefetch(&self, stage: usize, memo: &mut Memo) {
        let ((view, split), group) = (memo.set(stage), usize::from(memo.group % 4));
        memo.address =
            self.sets[view][split].1[group].request(memo.address, memo.blank, &memo.parts[view][split][group]);
    }

    #[inline(always)]
    fn read(&self, stage: usize, memo: &mut Memo) -> u32 {
        let ((view, split), group) = (memo.set(stage), usize::from(memo.group % 4));
        let change = self.sets[view][split].1[group].read(memo.address, &mut memo.parts[view][split][group]);
        let sum = &mut memo.sums[view][group / 2][split];
        *sum = sum.wrapping_add_signed(change);
        (*sum + memo.rests[view]).into()
    }
}
