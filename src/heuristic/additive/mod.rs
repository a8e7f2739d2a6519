//! Additive pattern databases (Korf and Felner, 2002), for distinct tiles on up to 32 cells and one goal.
//!
//! The tiles are partitioned into *tile sets*. The database of a set makes all other tiles alike, and stores the fewest
//! moves *of the set's own tiles* that bring them home; the others move for free. Any solution brings each set home, so
//! it has at least that many moves of the set's tiles. A move moves one tile, which is in one set, so no move is
//! counted twice, and the sum of the values is admissible. A tile that is in no set adds its Manhattan distance, by the
//! same argument.
//!
//! The databases are zero-aware and have one bit an entry (Clausecker and Reinefeld, 2019). *Zero-aware* means that an
//! entry also knows in which region among the set's tiles the blank is. One bit is enough because a move of one of the
//! set's tiles changes the value by exactly 1: by no more, as the move can be taken back, and not by 0, as it takes the
//! tile to the other colour of a chessboard and so changes the value's parity. The two possible results differ in their
//! second-lowest bit, and that is the bit which is stored.
//!
//! This file derives the candidates. [`pattern`] lays a table out, [`build`] fills it, and [`tile_set`] reads it.
//! [`sum`] is the heuristic of one partition. [`maximum`] is that of many, which [`collection`] chooses.

mod build;
mod collection;
mod leaders;
mod lookup_cache;
mod maximum;
mod pattern;
mod sum;
mod tile_set;
mod view;

use std::sync::Arc;

use itertools::Itertools;
use leaders::MOST_PARTITIONS;
use maximum::MaxOfPartitions;
use pattern::Pattern;
use sum::Additive;

use super::candidate::{Candidate, CandidateGenerator, Outline};
use super::table::TableSpec;
use super::tile_sets::{ALL_ORIENTATIONS, Frame, LARGEST_TABLE, partition};
use crate::cost;
use crate::search::staged;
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
                return staged(Additive::<2>::new(layout, frame, patterns, &tables));
            }
            if const { T::ROOM != 2 } && tables.len() <= 3 {
                return staged(Additive::<3>::new(layout, frame, patterns, &tables));
            }
            staged(Additive::<MOST_TILE_SETS>::new(layout, frame, patterns, &tables))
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
    Some(outline.with(move |tables| staged(MaxOfPartitions::new(&layout, &frame, &patterns, &tables))))
}

fn many_partitions(layout: &Layout) -> Option<(Outline, Design)> {
    let frame = frame(layout).filter(|frame| suits_collection(layout, frame))?;
    let tile_sets = collection::tables(&frame);
    let partitions =
        collection::partitions(&collection::lookups(&frame, &tile_sets), frame.homes).len().min(MOST_PARTITIONS);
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
        specs: patterns.iter().map(|pattern| Arc::new(pattern.clone()) as _).collect(),
        is_exact: false,
        ln_pruning: cost::boards::ln_pruning(entries, partitions),
        node_seconds: cost::boards::additive_expansion(layout.branching(), partitions),
    };
    (outline, Design { layout: layout.clone(), frame: frame.clone(), patterns })
}
