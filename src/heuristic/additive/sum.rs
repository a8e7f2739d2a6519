//! The heuristic of one partition: the sum of its databases' values. Where the goal has a symmetry, the reflected
//! position is looked up too, in a second stage, and the greater sum counts.
//!
//! The update equals the value from scratch. A move leaves the tiles of every other set where they are, and keeps the
//! blank within its region among them, so their entries stay the same. The moved tile's set gets a new entry, whose bit
//! says whether its value has gone up or down by 1.

use super::pattern::Pattern;
use super::tile_set::{Part, TileSet};
use super::view::{NO_TILE_SET, View};
use crate::heuristic::manhattan::Manhattan;
use crate::heuristic::table::Table;
use crate::heuristic::tile_sets::Frame;
use crate::search::{Heuristic, UNREACHABLE};
use crate::space::{Grid, Layout, Packing, State, Step};

pub struct Additive<const TILE_SETS: usize> {
    packing: Packing,
    grid: Grid,
    /// Only the first `used` count. The rest are copies, so that no index needs a check.
    tile_sets: [TileSet; TILE_SETS],
    used: usize,
    views: [View; 2],
    is_mirrored: bool,
    /// The Manhattan distance of the tiles that are in no database.
    others: Manhattan,
}

#[derive(Clone, Copy)]
pub struct Incremental<const TILE_SETS: usize> {
    /// For each view, the entry and value of each tile set, and their sum.
    parts: [[Part; TILE_SETS]; 2],
    totals: [u16; 2],
    /// The view and the tile set that were last requested, and the blank's cell in that view.
    view: u8,
    tile_set: u8,
    blank: u8,
    /// The rank of the tile set's shape, and after the prefetch the byte of its table.
    address: u32,
}

impl<const TILE_SETS: usize> Additive<TILE_SETS> {
    pub fn new(layout: &Layout, frame: &Frame, patterns: &[Pattern], tables: &[Table]) -> Self {
        let (grid, used) = (layout.grid().expect("a frame is made of a grid"), tables.len());
        let views = [0, 1].map(|view| View::new(layout, &frame.views[view % frame.views.len()], patterns));
        Self {
            packing: layout.packing(),
            grid: grid.clone(),
            tile_sets: std::array::from_fn(|index| TileSet::new(index % used, patterns, tables)),
            used,
            others: Manhattan::new(layout, grid, |class| views[0].tile(class).tile_set == NO_TILE_SET),
            views,
            is_mirrored: frame.views.len() > 1,
        }
    }
}

impl<T: State, const TILE_SETS: usize> Heuristic<T> for Additive<TILE_SETS> {
    type Incremental = Incremental<TILE_SETS>;

    fn begin(&self, state: &T) -> (Self::Incremental, u32) {
        let others = self.others.total(self.packing, state, u16::MAX.into()) as u16;
        let mut incremental = Incremental {
            parts: [[Part::default(); TILE_SETS]; 2],
            totals: [others; 2],
            view: 0,
            tile_set: 0,
            blank: 0,
            address: 0,
        };
        for (index, view) in self.views[..1 + usize::from(self.is_mirrored)].iter().enumerate() {
            for (number, tile_set) in self.tile_sets[..self.used].iter().enumerate() {
                let Some(part) = tile_set.part(number, view, self.packing, state) else {
                    return (incremental, UNREACHABLE);
                };
                incremental.parts[index][number] = part;
                incremental.totals[index] += part.value;
            }
        }
        (incremental, incremental.totals[0].max(incremental.totals[1]).into())
    }

    #[inline(always)]
    fn stages(&self) -> usize {
        1 + usize::from(self.is_mirrored)
    }

    #[inline(always)]
    fn request(&self, stage: usize, incremental: &mut Self::Incremental, step: Step, state: &T) {
        // The view with the higher total goes first, as it is the likelier to rule the position out.
        incremental.view = if stage == 0 {
            u8::from(self.is_mirrored & (incremental.totals[1] > incremental.totals[0]))
        } else {
            incremental.view ^ 1
        };
        let index = usize::from(incremental.view % 2);
        let view = &self.views[index];
        let slide = view.slide(step);
        let class = self.packing.get_at(state, slide.to.into());
        let tile = view.tile(class);
        incremental.tile_set = tile.tile_set;
        let Some(part) = incremental.parts[index].get_mut(usize::from(tile.tile_set)) else {
            let (from, to) = self.grid.ends(step);
            let total = self.others.moved(incremental.totals[index].into(), class, from, to);
            incremental.totals[index] = total as u16;
            return;
        };
        (incremental.address, incremental.blank) = (part.follow(view, tile, slide, self.packing, state), slide.vacated);
    }

    #[inline(always)]
    fn prefetch(&self, _: usize, incremental: &mut Self::Incremental) {
        let number = usize::from(incremental.tile_set);
        if let Some(tile_set) = self.tile_sets.get(number) {
            incremental.address = tile_set.request(
                incremental.address,
                incremental.blank,
                incremental.parts[usize::from(incremental.view % 2)][number].order,
            );
        }
    }

    #[inline(always)]
    fn read(&self, _: usize, incremental: &mut Self::Incremental) -> u32 {
        let (index, tile_set) = (usize::from(incremental.view % 2), usize::from(incremental.tile_set));
        let total = &mut incremental.totals[index];
        if let Some(part) = incremental.parts[index].get_mut(tile_set) {
            let change = self.tile_sets[tile_set].change(incremental.address, part.order, part.value);
            (*total, part.value) = (total.wrapping_add_signed(change), part.value.wrapping_add_signed(change));
        }
        (*total).into()
    }
}
