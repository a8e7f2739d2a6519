//! Additive pattern tables, for distinct tiles on up to 32 cells and one goal (Korf and Felner, 2002).
//!
//! The tiles are split into groups. A group's table counts the moves of its own tiles alone, so
//! the tables' values add up. Each table knows which region among its tiles the blank is in, and
//! keeps one bit an entry (Clausecker and Reinefeld, 2019): a tile's move changes its table's
//! value by exactly one, up or down, and the two results differ in their second bit.
//!
//! Where the board and goal have a symmetry, the mirrored position is looked up as well.

mod build;
mod frame;
mod lanes;
mod order;
mod partition;
mod pattern;
mod view;

use std::sync::Arc;

use frame::Frame;
use pattern::{Pattern, Shapes};
use view::{NO_GROUP, View};

use super::manhattan::Manhattan;
use super::{Recipe, Rung, Table};
use crate::machine::prefetch;
use crate::search::{Bound, UNREACHABLE};
use crate::space::subsets::small_rank;
use crate::space::{Class, EMPTY, Grid, Layout, Packing, State, Step};
use crate::wording::listed;

const MOST_CELLS: usize = 32;
const LARGEST_TABLE: u64 = 1 << 30;

pub fn rungs<T: State>(layout: &Layout) -> Option<Vec<Rung<T>>> {
    let frame = Arc::new(Frame::new(layout)?);
    let tiles = frame.homes.count_ones() as usize;
    let mut sizes: Vec<usize> = (5..=order::MOST_TILES).map(|size| size.min(tiles)).collect();
    sizes.dedup();
    let rung = |size: usize| {
        let groups = partition::split(&frame, size);
        let patterns: Vec<Pattern> = groups.into_iter().map(|homes| frame.pattern(homes)).collect();
        if patterns.iter().any(|pattern| pattern.cost().bytes > LARGEST_TABLE) {
            return None;
        }
        let (layout, frame) = (layout.clone(), frame.clone());
        let mirrored = if frame.views.len() > 1 { ", with a mirrored lookup" } else { "" };
        Some(Rung {
            name: format!("additive tables of {} tiles{mirrored}", listed(patterns.iter().map(Pattern::tiles))),
            recipes: patterns.iter().map(|pattern| Box::new(pattern.clone()) as _).collect(),
            is_exact: false,
            node_seconds: 2e-8 * layout.branching(),
            assemble: Box::new(move |tables| match tables.len() {
                ..=2 => Box::new(Additive::<2>::new(&layout, &frame, &patterns, tables)),
                3 => Box::new(Additive::<3>::new(&layout, &frame, &patterns, tables)),
                _ => Box::new(Additive::<7>::new(&layout, &frame, &patterns, tables)),
            }),
        })
    };
    Some(sizes.into_iter().map_while(rung).collect())
}

struct Additive<const GROUPS: usize> {
    packing: Packing,
    grid: Grid,
    /// Only the first `used` count. The rest are copies, so that no index needs a check.
    groups: [Group; GROUPS],
    used: usize,
    views: [View; 2],
    is_mirrored: bool,
    /// For the tiles that are in no table.
    others: Manhattan,
}

struct Group {
    pattern: Pattern,
    table: Table,
}

/// Where one group's tiles are, and its table's value there.
#[derive(Clone, Copy, Default)]
struct Part {
    cells: u32,
    order: u16,
    value: u16,
}

#[derive(Clone, Copy)]
struct Memo<const GROUPS: usize> {
    parts: [[Part; GROUPS]; 2],
    totals: [u16; 2],
    /// The view and the group that were last requested, and the blank's cell in that view.
    view: u8,
    group: u8,
    blank: u8,
    /// The rank of the group's shape, and after the prefetch the byte of its table.
    address: u32,
}

impl<const GROUPS: usize> Additive<GROUPS> {
    fn new(layout: &Layout, frame: &Frame, patterns: &[Pattern], tables: Vec<Table>) -> Self {
        let (grid, used) = (layout.grid().expect("a frame is made of a grid"), tables.len());
        let views = [0, 1].map(|view| View::new(layout, &frame.views[view % frame.views.len()], patterns));
        let group =
            |index: usize| Group { pattern: patterns[index % used].clone(), table: tables[index % used].clone() };
        Self {
            packing: layout.packing(),
            grid: grid.clone(),
            groups: std::array::from_fn(group),
            used,
            others: Manhattan::new(layout, grid, |class| views[0].tile(class).group == NO_GROUP),
            views,
            is_mirrored: frame.views.len() > 1,
        }
    }
}

impl<T: State, const GROUPS: usize> Bound<T> for Additive<GROUPS> {
    type Memo = Memo<GROUPS>;

    fn begin(&self, state: &T) -> (Self::Memo, u32) {
        let others = self.others.total(self.packing, state, u16::MAX.into()) as u16;
        let mut memo = Memo {
            parts: [[Part::default(); GROUPS]; 2],
            totals: [others; 2],
            view: 0,
            group: 0,
            blank: 0,
            address: 0,
        };
        for (index, view) in self.views[..1 + usize::from(self.is_mirrored)].iter().enumerate() {
            let mut board: [Class; MOST_CELLS] = [EMPTY; _];
            for (slot, &cell) in view.cells.iter().enumerate() {
                board[usize::from(cell)] = self.packing.get(state, slot);
            }
            let blank = board.iter().position(|&class| class == EMPTY).expect("a frame has an empty cell");
            for (number, Group { pattern, table }) in self.groups[..self.used].iter().enumerate() {
                let own = (0..view.cells.len()).filter(|&cell| usize::from(view.tile(board[cell]).group) == number);
                let cells = own.clone().map(|cell| 1 << cell).sum();
                let tiles: Vec<u8> = own.map(|cell| view.tile(board[cell]).number).collect();
                let Some(value) = pattern.distance(table, cells, &tiles, blank) else { return (memo, UNREACHABLE) };
                memo.parts[index][number] = Part { cells, order: order::rank(&tiles) as u16, value };
                memo.totals[index] += value;
            }
        }
        (memo, memo.totals[0].max(memo.totals[1]).into())
    }

    #[inline(always)]
    fn stages(&self) -> usize {
        1 + usize::from(self.is_mirrored)
    }

    #[inline(always)]
    fn request(&self, stage: usize, memo: &mut Self::Memo, step: Step, state: &T) {
        // The view with the higher total goes first, as it is the likelier to rule the position out.
        memo.view =
            if stage == 0 { u8::from(self.is_mirrored & (memo.totals[1] > memo.totals[0])) } else { memo.view ^ 1 };
        let index = usize::from(memo.view % 2);
        let view = &self.views[index];
        let slide = view.slide(step);
        let class = self.packing.get_at(state, slide.to.into());
        let tile = view.tile(class);
        memo.group = tile.group;
        let Some(part) = memo.parts[index].get_mut(usize::from(tile.group)) else {
            let (from, to) = self.grid.ends(step);
            let total = self.others.moved(memo.totals[index].into(), class, from, to);
            memo.totals[index] = total as u16;
            return;
        };
        part.order = part.order.wrapping_add_signed(view.gain(tile, slide, |slot| self.packing.get_at(state, slot)));
        part.cells ^= slide.ends;
        (memo.address, memo.blank) = (small_rank(part.cells) as u32, slide.vacated);
    }

    #[inline(always)]
    fn prefetch(&self, _: usize, memo: &mut Self::Memo) {
        let group = usize::from(memo.group);
        if let Some(Group { pattern, table }) = self.groups.get(group) {
            let block = Shapes(table).ranked_block(memo.address as usize, memo.blank.into());
            memo.address = pattern.byte(block, memo.parts[usize::from(memo.view % 2)][group].order.into()) as u32;
            prefetch(table, memo.address as usize);
        }
    }

    #[inline(always)]
    fn read(&self, _: usize, memo: &mut Self::Memo) -> u32 {
        let (index, group) = (usize::from(memo.view % 2), usize::from(memo.group));
        let total = &mut memo.totals[index];
        if let Some(part) = memo.parts[index].get_mut(group) {
            let bit = u32::from(self.groups[group].table[memo.address as usize]) >> (part.order % 8);
            // One up, or one down if the table has another second bit than that would give.
            let change = 1 - (((2 * bit) ^ (u32::from(part.value) + 1)) & 2) as i16;
            part.value = part.value.wrapping_add_signed(change);
            *total = total.wrapping_add_signed(change);
        }
        (*total).into()
    }
}
