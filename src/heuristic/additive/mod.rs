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
mod sum;
mod tile_set;
mod view;

use std::sync::Arc;

use itertools::Itertools;
use pattern::Pattern;
use race::MOST_SETS;
use sets::Sets;
use sum::Additive;

use super::candidate::{Candidate, CandidateGenerator, Outline};
use super::table::TableSpec;
use super::tile_sets::{ALL_ORIENTATIONS, Frame, LARGEST_TABLE, partition};
use crate::cost;
use crate::space::ranks::order;
use crate::space::{Layout, State};
use crate::wording::listed;

/// A database of fewer tiles gains too little over the Manhattan distance to be worth its lookups.
const FEWEST_TILES: usize = 5;
/// No partition has more tile sets: 31 tiles, in sets of [`FEWEST_TILES`].
const MOST_TILE_SETS: usize = 7;

/// A partition, or a collection of them, before its tables are built.
struct Design {
    layout: Layout,
    frame: Frame,
    patterns: Vec<Pattern>,
}

fn frame(layout: &Layout) -> Option<Frame> {
    Frame::new(layout, layout.grid()?, ALL_ORIENTATIONS)
}

/// The sizes of tile set that are worth a database, and whose database would fit a table.
fn sizes(frame: &Frame) -> impl Iterator<Item = usize> {
    let fits = |size: &usize| Pattern::new(frame, u32::MAX >> (32 - size)).cost().bytes <= LARGEST_TABLE;
    (FEWEST_TILES..=order::MOST_TILES).map(|size| size.min(frame.homes.count_ones() as usize)).dedup().take_while(fits)
}

/// A collection needs two to six tiles in each tile set, and a goal cell of its own for every tile.
fn suits_collection(layout: &Layout, frame: &Frame) -> bool {
    let tiles = frame.homes.count_ones() as usize;
    (2 * collection::TILE_SETS..=collection::TILE_SETS * collection::MOST_TILES).contains(&tiles)
        && tiles + layout.counts[0] == layout.slots()
}

/// Where even the largest databases need four tile sets, many small databases prune more than a few large ones.
fn wants_collection(layout: &Layout, frame: &Frame) -> bool {
    let tiles = frame.homes.count_ones() as usize;
    sizes(frame).last().is_some_and(|size| tiles.div_ceil(size) == collection::TILE_SETS)
        && suits_collection(layout, frame)
}

/// Whether a state of so many words may get a collection. Narrower ones have too few tiles to want one.
const fn has_room_for_collection(words: usize) -> bool {
    words > 2 && words <= 4
}

/// One candidate for each size of tile set, if the layout suits additive pattern databases.
pub fn candidates<T: State>(layout: &Layout) -> Option<Vec<Candidate<T>>> {
    let candidate = |(outline, design): (Outline, Design)| {
        outline.with(move |tables| {
            let Design { layout, frame, patterns } = &design;
            // Each of these is compiled anew, so a width of state gets only those that it often needs.
            if const { T::ROOM == 1 } && tables.len() <= 2 {
                return Arc::new(Additive::<2>::new(layout, frame, patterns, &tables));
            }
            if const { T::ROOM != 2 } && tables.len() <= 3 {
                return Arc::new(Additive::<3>::new(layout, frame, patterns, &tables));
            }
            Arc::new(Additive::<MOST_TILE_SETS>::new(layout, frame, patterns, &tables))
        })
    };
    Some(single_partitions(layout, has_room_for_collection(T::ROOM))?.into_iter().map(candidate).collect())
}

fn single_partitions(layout: &Layout, may_have_collection: bool) -> Option<Vec<(Outline, Design)>> {
    let frame = frame(layout)?;
    let mut partitions: Vec<Vec<u32>> = sizes(&frame).map(|size| partition::split(&frame, size)).collect();
    if may_have_collection && wants_collection(layout, &frame) {
        // The collection begins with this partition, so its tables are not built in vain.
        partitions.retain(|tile_sets| tile_sets.len() > collection::TILE_SETS);
        partitions.push(collection::first_tables(&frame));
    }
    Some(partitions.iter().map(|tile_sets| outline(layout, &frame, tile_sets, 1)).collect())
}

/// Derives the candidate that is stronger than those of [`candidates`], if there is one.
pub fn generator<T: State>(layout: &Layout) -> Option<CandidateGenerator<T>> {
    if const { has_room_for_collection(T::ROOM) } && wants_collection(layout, &frame(layout)?) {
        let layout = layout.clone();
        return Some(CandidateGenerator {
            seconds: cost::boards::COLLECTION_CHOICE,
            generate: Box::new(move || Vec::from_iter(collection(&layout))),
        });
    }
    None
}

/// The greatest sum of many partitions into small tile sets.
pub fn collection<T: State>(layout: &Layout) -> Option<Candidate<T>> {
    let (outline, Design { layout, frame, patterns }) = many_partitions(layout)?;
    Some(outline.with(move |tables| Arc::new(Sets::new(&layout, &frame, &patterns, &tables))))
}

fn many_partitions(layout: &Layout) -> Option<(Outline, Design)> {
    let frame = frame(layout).filter(|frame| suits_collection(layout, frame))?;
    let tile_sets = collection::tables(&frame);
    let partitions = collection::sets(&collection::lookups(&frame, &tile_sets), frame.homes).len().min(MOST_SETS);
    Some(outline(layout, &frame, &tile_sets, partitions))
}

/// The `tile_sets` make so many `partitions`, and begin with those of the first.
fn outline(layout: &Layout, frame: &Frame, tile_sets: &[u32], partitions: usize) -> (Outline, Design) {
    let patterns: Vec<Pattern> = tile_sets.iter().map(|&homes| Pattern::new(frame, homes)).collect();
    let in_first = if partitions > 1 { collection::TILE_SETS } else { patterns.len() };
    let sizes = listed(patterns.iter().take(in_first).map(Pattern::tiles));
    let mirrored = if frame.views.len() > 1 { ", with a mirrored lookup" } else { "" };
    let several = if partitions > 1 { format!("{partitions} sets of ") } else { String::new() };
    let entries = f64::from(u8::BITS) * patterns.iter().map(|pattern| pattern.cost().bytes).max().unwrap_or(0) as f64;
    let outline = Outline {
        name: match partitions {
            1 => format!("additive-{}", patterns.iter().map(Pattern::tiles).format("-")),
            _ => "additive-sets".into(),
        },
        description: format!("{several}additive tables of {sizes} tiles{mirrored}"),
        specs: patterns.iter().map(|pattern| Box::new(pattern.clone()) as _).collect(),
        is_exact: false,
        ln_pruning: cost::boards::ln_pruning(entries, partitions),
        node_seconds: cost::boards::additive_expansion(layout.branching(), partitions),
    };
    (outline, Design { layout: layout.clone(), frame: frame.clone(), patterns })
}
