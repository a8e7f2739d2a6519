//! Several partitions at once, for boards on which larger groups would not fit (Holte and others, 2004).
//!
//! The tiles are halved, and each half is split into two groups in more than one way. Any split of one half
//! adds to any of the other, so a halving's bound is the best of one plus the best of the other.

use itertools::Itertools;

use super::pattern::Pattern;
use super::view::View;
use super::{Group, Part};
use crate::bound::Table;
use crate::bound::groups::{Frame, MOST_CELLS, partition};
use crate::search::{Bound, UNREACHABLE};
use crate::space::ranks::subsets::small_rank;
use crate::space::{Class, Layout, Packing, State, Step};

/// The ways to halve the tiles, and to split each half. The splits of a view are a pair of lanes.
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

/// One for each view and split, so that a move is followed in all of them by a few vector operations.
const LANES: usize = VIEWS * SPLITS;
type Lanes<T> = [T; LANES];

#[inline(always)]
fn lanes<T: Copy + Default>(each: impl Fn(usize) -> T) -> Lanes<T> {
    let mut lanes = [T::default(); LANES];
    // A plain loop is sure to be inlined, and so to become vector code.
    for (lane, own) in lanes.iter_mut().enumerate() {
        *own = each(lane);
    }
    lanes
}

pub struct Sets {
    packing: Packing,
    views: Vec<View>,
    /// In the order of [`groups`].
    groups: [Group; 4 * SETS],
    /// For each class, and for each step.
    tiles: [Tile; MOST_CELLS],
    slides: [Slide; 4 * MOST_CELLS],
}

#[repr(align(32))]
struct Tile {
    /// For each of a lane's four groups, all ones if it is this tile's.
    masks: [Lanes<i16>; 4],
    /// That group's place among all.
    groups: Lanes<u8>,
    /// As in a view.
    gains: [Lanes<i16>; MOST_CELLS],
}

#[derive(Default)]
struct Slide {
    ends: Lanes<u32>,
    vacated: Lanes<u8>,
    to: u8,
    /// Each slot that it passes in any lane: forwards (1), backwards (-1) or not at all.
    passes: Vec<(u8, Lanes<i16>)>,
}

#[derive(Clone, Copy, Default)]
pub struct Memo {
    /// The fields of a `Part`, for each of a lane's groups.
    cells: [Lanes<u32>; 4],
    orders: [Lanes<u16>; 4],
    values: [Lanes<u16>; 4],
    /// The rank of each moved group's shape, and after the prefetch the byte of its table.
    addresses: Lanes<u32>,
    class: u8,
    step: u8,
    /// The lane that gave the highest bound before the move, and so is the likeliest to rule the position out.
    first: u8,
    highest: u16,
}

impl Sets {
    /// `patterns` and `tables` are in the order of [`groups`].
    pub fn new(layout: &Layout, frame: &Frame, patterns: &[Pattern], tables: &[Table]) -> Self {
        let view = |lane: usize| {
            View::new(layout, &frame.views[lane / SETS % frame.views.len()], &patterns[4 * (lane % SETS)..][..4])
        };
        let views: Vec<View> = (0..LANES).map(view).collect();
        let tile = |class: usize| {
            let own = |lane: usize| views[lane].tile(class as Class);
            Tile {
                masks: [0, 1, 2, 3].map(|group| lanes(|lane| -i16::from(own(lane).group == group))),
                groups: lanes(|lane| 4 * (lane % SETS) as u8 + own(lane).group % 4),
                gains: std::array::from_fn(|other| lanes(|lane| own(lane).gains[other])),
            }
        };
        let mut slides = std::array::from_fn(|_| Slide::default());
        for step in layout.grid().expect("a frame is made of a grid").steps() {
            let sign = |lane: usize, slot: u8| {
                views[lane].passes(step).find(|pass| pass.0 == slot).map_or(0, |pass| pass.1.into())
            };
            let slots = views.iter().flat_map(|view| view.passes(step)).map(|(slot, _)| slot).unique();
            slides[step as usize] = Slide {
                ends: lanes(|lane| views[lane].slide(step).ends),
                vacated: lanes(|lane| views[lane].slide(step).vacated),
                to: views[0].slide(step).to,
                passes: slots.map(|slot| (slot, lanes(|lane| sign(lane, slot)))).collect(),
            };
        }
        let groups = std::array::from_fn(|group| Group::new(group, patterns, tables));
        Self { packing: layout.packing(), tiles: std::array::from_fn(tile), groups, slides, views }
    }

    #[inline(always)]
    fn tile(&self, memo: &Memo) -> &Tile {
        &self.tiles[usize::from(memo.class) % MOST_CELLS]
    }

    /// The group that has moved in a lane, and its number there.
    #[inline(always)]
    fn moved(&self, memo: &Memo, lane: usize) -> (&Group, usize) {
        let group = usize::from(self.tile(memo).groups[lane]) % (4 * SETS);
        (&self.groups[group], group % 4)
    }

    #[inline(always)]
    fn follow<T: State>(&self, memo: &mut Memo, step: Step, state: &T) {
        let slide = &self.slides[step as usize % (4 * MOST_CELLS)];
        (memo.class, memo.step) = (self.packing.get_at(state, slide.to.into()) as u8, step as u8);
        let (Tile { masks, gains, .. }, mut gain) = (self.tile(memo), [0_i16; LANES]);
        for (slot, signs) in &slide.passes {
            let gains = &gains[self.packing.get_at(state, (*slot).into()) as usize % MOST_CELLS];
            gain = lanes(|lane| gain[lane].wrapping_add(gains[lane].wrapping_mul(signs[lane])));
        }
        for (group, mask) in masks.iter().enumerate() {
            memo.cells[group] = lanes(|lane| memo.cells[group][lane] ^ slide.ends[lane] & mask[lane] as u32);
            memo.orders[group] = lanes(|lane| memo.orders[group][lane].wrapping_add_signed(gain[lane] & mask[lane]));
        }
        let ([one, other], [best, other_best]) = memo.halves();
        let is_in_first = |lane: usize| (masks[0][lane] | masks[1][lane]) as u16;
        let bound = |lane: usize| {
            (one[lane] + other_best[lane]) & is_in_first(lane) | (other[lane] + best[lane]) & !is_in_first(lane)
        };
        let highest = lanes(|lane| bound(lane) * LANES as u16 + lane as u16).into_iter().fold(0, u16::max);
        (memo.first, memo.highest) = (highest as u8 % LANES as u8, highest / LANES as u16);
    }

    #[inline(always)]
    fn change(&self, memo: &Memo, lane: usize) -> i16 {
        let (group, number) = self.moved(memo, lane);
        group.change(memo.addresses[lane], memo.orders[number][lane], memo.values[number][lane])
    }
}

impl Memo {
    /// Each half's sum, and the better of its two splits.
    #[inline(always)]
    fn halves(&self) -> ([Lanes<u16>; 2], [Lanes<u16>; 2]) {
        let [one, other] = [
            lanes(|lane| self.values[0][lane] + self.values[1][lane]),
            lanes(|lane| self.values[2][lane] + self.values[3][lane]),
        ];
        ([one, other], [lanes(|lane| one[lane].max(one[lane ^ 1])), lanes(|lane| other[lane].max(other[lane ^ 1]))])
    }

    #[inline(always)]
    fn bound(&self) -> u32 {
        let (_, [best, other_best]) = self.halves();
        lanes(|lane| best[lane] + other_best[lane]).into_iter().fold(0, u16::max).into()
    }

    /// The first stage looks up one lane, and the second all.
    #[inline(always)]
    fn lanes_of(&self, stage: usize) -> std::ops::Range<usize> {
        let first = usize::from(self.first) % LANES;
        if stage == 0 { first..first + 1 } else { 0..LANES }
    }
}

impl<T: State> Bound<T> for Sets {
    type Memo = Memo;

    fn begin(&self, state: &T) -> (Memo, u32) {
        let mut memo = Memo::default();
        for (lane, number) in itertools::iproduct!(0..LANES, 0..4) {
            let part = self.groups[4 * (lane % SETS) + number].part(number, &self.views[lane], self.packing, state);
            let Some(Part { cells, order, value }) = part else { return (memo, UNREACHABLE) };
            (memo.cells[number][lane], memo.orders[number][lane], memo.values[number][lane]) = (cells, order, value);
        }
        (memo, memo.bound())
    }

    #[inline(always)]
    fn stages(&self) -> usize {
        2
    }

    #[inline(always)]
    fn request(&self, stage: usize, memo: &mut Memo, step: Step, state: &T) {
        if stage == 0 {
            self.follow(memo, step, state);
        }
        for lane in memo.lanes_of(stage) {
            let (group, number) = self.moved(memo, lane);
            memo.addresses[lane] = small_rank(memo.cells[number][lane]) as u32;
            group.request_shape(memo.addresses[lane]);
        }
    }

    #[inline(always)]
    fn prefetch(&self, stage: usize, memo: &mut Memo) {
        let vacated = &self.slides[usize::from(memo.step) % (4 * MOST_CELLS)].vacated;
        for lane in memo.lanes_of(stage) {
            let (group, number) = self.moved(memo, lane);
            memo.addresses[lane] = group.request(memo.addresses[lane], vacated[lane], memo.orders[number][lane]);
        }
    }

    #[inline(always)]
    fn read(&self, stage: usize, memo: &mut Memo) -> u32 {
        if stage == 0 {
            return memo.highest.wrapping_add_signed(self.change(memo, usize::from(memo.first) % LANES)).into();
        }
        let changes = lanes(
            #[inline(always)]
            |lane| self.change(memo, lane),
        );
        for (group, mask) in self.tile(memo).masks.iter().enumerate() {
            memo.values[group] = lanes(|lane| memo.values[group][lane].wrapping_add_signed(changes[lane] & mask[lane]));
        }
        memo.bound()
    }
}
