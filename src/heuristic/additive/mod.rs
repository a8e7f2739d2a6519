//! Additive pattern tables, for distinct tiles on up to 32 cells and one goal (Korf and Felner, 2002).
//!
//! The tiles are split into groups. A group's table counts the moves of its own tiles alone, so
//! the tables' values add up. Each table knows which region among its tiles the blank is in, and
//! keeps one bit an entry (Clausecker and Reinefeld, 2019): a tile's move changes its table's
//! value by exactly one, up or down, and the two results differ in their second bit.
//!
//! Where the board and goal have a symmetry, the mirrored position is looked up as well.

mod build;
mod collection;
mod pattern;
mod race;
mod recent;
mod sets;
mod tile_set;
mod view;

use std::sync::Arc;

use itertools::Itertools;
use pattern::Pattern;
use race::MOST_SETS;
use sets::Sets;
use tile_set::{Part, TileSet};
use view::{NO_SET, View};

use super::manhattan::Manhattan;
use super::tile_sets::{Frame, LARGEST_TABLE, partition};
use super::{Candidate, CandidateGenerator, Table, TableSpec};
use crate::cost;
use crate::search::{AnyHeuristic, Heuristic, UNREACHABLE};
use crate::space::ranks::order;
use crate::space::{Grid, Layout, Packing, State, Step};
use crate::wording::listed;

/// About what choosing a collection takes.
const GENERATOR_SECONDS: f64 = 0.01;

/// The sizes of group that are worth a table, and would fit one.
fn sizes(frame: &Frame) -> impl Iterator<Item = usize> {
    let fits = |size: &usize| Pattern::new(frame, u32::MAX >> (32 - size)).cost().bytes <= LARGEST_TABLE;
    (5..=order::MOST_TILES).map(|size| size.min(frame.homes.count_ones() as usize)).dedup().take_while(fits)
}

/// Every tile needs a home of its own.
fn suits_collection(layout: &Layout, frame: &Frame) -> bool {
    let tiles = frame.homes.count_ones() as usize;
    (8..=4 * collection::MOST_TILES).contains(&tiles) && tiles + layout.counts[0] == layout.slots()
}

/// Where no size makes fewer than four groups, many small tables do more than a few large ones.
fn wants_collection<T: State>(layout: &Layout, frame: &Frame) -> bool {
    let is_large = sizes(frame).last().is_some_and(|size| (frame.homes.count_ones() as usize).div_ceil(size) == 4);
    T::ROOM > 2 && is_large && suits_collection(layout, frame)
}

pub fn candidates<T: State>(layout: &Layout) -> Option<Vec<Candidate<T>>> {
    let frame = Frame::new(layout, layout.grid()?, 0..8)?;
    let mut partitions: Vec<Vec<u32>> = sizes(&frame).map(|size| partition::split(&frame, size)).collect();
    if wants_collection::<T>(layout, &frame) {
        partitions.retain(|groups| groups.len() > 4);
        partitions.push(collection::first_tables(&frame));
    }
    let single = |groups: Vec<u32>| {
        candidate(layout, &frame, groups, 1, |layout, frame, patterns, tables| {
            // Each of these is a whole search to compile, so a size of state gets only those that it often needs.
            if const { T::ROOM == 1 } && tables.len() <= 2 {
                return Arc::new(Additive::<2>::new(layout, frame, patterns, tables));
            }
            if const { T::ROOM != 2 } && tables.len() <= 3 {
                return Arc::new(Additive::<3>::new(layout, frame, patterns, tables));
            }
            Arc::new(Additive::<7>::new(layout, frame, patterns, tables))
        })
    };
    Some(partitions.into_iter().map(single).collect())
}

/// Finds the rung above those of [`candidates`], if there is one.
pub fn generator<T: State>(layout: &Layout) -> Option<CandidateGenerator<T>> {
    if const { T::ROOM > 2 && T::ROOM <= 4 }
        && wants_collection::<T>(layout, &Frame::new(layout, layout.grid()?, 0..8)?)
    {
        let layout = layout.clone();
        return Some(CandidateGenerator {
            seconds: GENERATOR_SECONDS,
            generate: Box::new(move || Vec::from_iter(collection(&layout))),
        });
    }
    None
}

/// Many partitions into small groups.
pub fn collection<T: State>(layout: &Layout) -> Option<Candidate<T>> {
    let frame = Frame::new(layout, layout.grid()?, 0..8).filter(|frame| suits_collection(layout, frame))?;
    let groups = collection::tables(&frame);
    let sets = collection::sets(&collection::lookups(&frame, &groups), frame.homes).len().min(MOST_SETS);
    let assemble: Assemble<T> = |layout, frame, patterns, tables| Arc::new(Sets::new(layout, frame, patterns, tables));
    Some(candidate(layout, &frame, groups, sets, assemble))
}

type Assemble<T> = fn(&Layout, &Frame, &[Pattern], &[Table]) -> Arc<dyn AnyHeuristic<T>>;

/// `groups` make so many `sets`, each a partition. Where those are several, the first is of four.
fn candidate<T: State>(
    layout: &Layout,
    frame: &Frame,
    groups: Vec<u32>,
    sets: usize,
    assemble: Assemble<T>,
) -> Candidate<T> {
    let patterns: Vec<Pattern> = groups.into_iter().map(|homes| Pattern::new(frame, homes)).collect();
    let sizes = listed(patterns.iter().take(if sets > 1 { 4 } else { usize::MAX }).map(Pattern::tiles));
    let (layout, frame) = (layout.clone(), frame.clone());
    let mirrored = if frame.views.len() > 1 { ", with a mirrored lookup" } else { "" };
    let several = if sets > 1 { format!("{sets} sets of ") } else { String::new() };
    let entries = 8.0 * patterns.iter().map(|pattern| pattern.cost().bytes).max().unwrap_or(0) as f64;
    Candidate {
        name: match sets {
            1 => format!("additive-{}", patterns.iter().map(Pattern::tiles).format("-")),
            _ => "additive-sets".into(),
        },
        description: format!("{several}additive tables of {sizes} tiles{mirrored}"),
        specs: patterns.iter().map(|pattern| Box::new(pattern.clone()) as _).collect(),
        is_exact: false,
        ln_pruning: cost::board_ln_pruning(entries, sets),
        node_seconds: if sets > 1 { 5e-8 } else { 2e-8 } * layout.branching(),
        assemble: Box::new(move |tables| assemble(&layout, &frame, &patterns, &tables)),
    }
}

struct Additive<const SETS: usize> {
    packing: Packing,
    grid: Grid,
    /// Only the first `used` count. The rest are copies, so that no index needs a check.
    groups: [TileSet; SETS],
    used: usize,
    views: [View; 2],
    is_mirrored: bool,
    /// For the tiles that are in no table.
    others: Manhattan,
}

#[derive(Clone, Copy)]
struct Incremental<const SETS: usize> {
    parts: [[Part; SETS]; 2],
    totals: [u16; 2],
    /// The view and the group that were last requested, and the blank's cell in that view.
    view: u8,
    group: u8,
    blank: u8,
    /// The rank of the group's shape, and after the prefetch the byte of its table.
    address: u32,
}

impl<const SETS: usize> Additive<SETS> {
    fn new(layout: &Layout, frame: &Frame, patterns: &[Pattern], tables: &[Table]) -> Self {
        let (grid, used) = (layout.grid().expect("a frame is made of a grid"), tables.len());
        let views = [0, 1].map(|view| View::new(layout, &frame.views[view % frame.views.len()], patterns));
        Self {
            packing: layout.packing(),
            grid: grid.clone(),
            groups: std::array::from_fn(|index| TileSet::new(index % used, patterns, tables)),
            used,
            others: Manhattan::new(layout, grid, |class| views[0].tile(class).group == NO_SET),
            views,
            is_mirrored: frame.views.len() > 1,
        }
    }
}

impl<T: State, const SETS: usize> Heuristic<T> for Additive<SETS> {
    type Incremental = Incremental<SETS>;

    fn begin(&self, state: &T) -> (Self::Incremental, u32) {
        let others = self.others.total(self.packing, state, u16::MAX.into()) as u16;
        let mut incremental = Incremental {
            parts: [[Part::default(); SETS]; 2],
            totals: [others; 2],
            view: 0,
            group: 0,
            blank: 0,
            address: 0,
        };
        for (index, view) in self.views[..1 + usize::from(self.is_mirrored)].iter().enumerate() {
            for (number, group) in self.groups[..self.used].iter().enumerate() {
                let Some(part) = group.part(number, view, self.packing, state) else {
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
        incremental.group = tile.group;
        let Some(part) = incremental.parts[index].get_mut(usize::from(tile.group)) else {
            let (from, to) = self.grid.ends(step);
            let total = self.others.moved(incremental.totals[index].into(), class, from, to);
            incremental.totals[index] = total as u16;
            return;
        };
        (incremental.address, incremental.blank) = (part.follow(view, tile, slide, self.packing, state), slide.vacated);
    }

    #[inline(always)]
    fn prefetch(&self, _: usize, incremental: &mut Self::Incremental) {
        let number = usize::from(incremental.group);
        if let Some(group) = self.groups.get(number) {
            incremental.address = group.request(
                incremental.address,
                incremental.blank,
                incremental.parts[usize::from(incremental.view % 2)][number].order,
            );
        }
    }

    #[inline(always)]
    fn read(&self, _: usize, incremental: &mut Self::Incremental) -> u32 {
        let (index, group) = (usize::from(incremental.view % 2), usize::from(incremental.group));
        let total = &mut incremental.totals[index];
        if let Some(part) = incremental.parts[index].get_mut(group) {
            let change = self.groups[group].change(incremental.address, part.order, part.value);
            (*total, part.value) = (total.wrapping_add_signed(change), part.value.wrapping_add_signed(change));
        }
        (*total).into()
    }
}
