//! Chooses a *collection*: many small tile sets, which partition the tiles in many ways (Holte and others, 2004).
//!
//! It begins with one partition into four sets. Each step takes two sets of some partition and splits their tiles anew.
//! It prefers a split that brings together pairs of tiles which no database has yet seen together, and that separates
//! few which conflict. The choice affects only strength, never admissibility.

use itertools::Itertools;

use crate::heuristic::tile_sets::partition::pairs;
use crate::heuristic::tile_sets::{Frame, MOST_CELLS};
use crate::space::ranks::subsets::members;

/// The tile sets of each partition.
pub const TILE_SETS: usize = 4;
/// The most tiles in one tile set.
pub const MOST_TILES: usize = 6;
/// More databases would prune more, but each node has a key for every lookup.
const MOST_TABLES: usize = 16;
/// Each database is looked up plain and reflected. A set of lookups is a `u32`.
pub const MOST_LOOKUPS: usize = 2 * MOST_TABLES;

/// What is left of a pair's conflict each time that a lookup has both its tiles, since that lookup sees it already.
const FADE: f32 = 0.5;
/// What all the conflicts within a split count for, beside the logarithm of what is left of them.
const CAUTION: f32 = 0.1;

/// How much two tiles get in each other's way, by where their goal cells lie: side by side with one in a corner, side
/// by side elsewhere, diagonally adjacent, or further apart in one line. They are fitted to tables of a square board.
const AT_CORNER: f32 = 3.0;
const ADJACENT: f32 = 2.0;
const DIAGONAL: f32 = 1.0;
const IN_LINE: f32 = 0.7;
/// What it adds if both goal cells are next to the blank's.
const LAST_MOVE: f32 = 10.0;

/// A table, as one of the frame's views reads it.
pub struct Lookup {
    pub table: usize,
    pub view: usize,
    /// The homes of its tiles, in the first view.
    pub tiles: u32,
}

/// The lookups of these tables, less any that sees the same tiles as an earlier one.
pub fn lookups(frame: &Frame, tables: &[u32]) -> Vec<Lookup> {
    let lookup = |(table, view): (usize, usize)| {
        let cells = frame.views[view].iter().zip(&frame.views[0]);
        Lookup { table, view, tiles: cells.map(|(cell, first)| (tables[table] >> cell & 1) << first).sum() }
    };
    (0..tables.len()).cartesian_product(0..frame.views.len()).map(lookup).unique_by(|lookup| lookup.tiles).collect()
}

/// Each set of the lookups that has each of `tiles` exactly once.
pub fn partitions(lookups: &[Lookup], tiles: u32) -> Vec<u32> {
    if tiles == 0 {
        return vec![0];
    }
    let fits = |own: u32| own & !tiles == 0 && own.trailing_zeros() == tiles.trailing_zeros();
    let firsts = lookups.iter().enumerate().filter(|(_, lookup)| fits(lookup.tiles));
    firsts
        .flat_map(|(first, lookup)| {
            partitions(lookups, tiles ^ lookup.tiles).into_iter().map(move |rest| rest | 1 << first)
        })
        .collect()
}

/// About how much two tiles get in each other's way, by their homes.
fn conflict(frame: &Frame, one: usize, other: usize) -> f32 {
    let touches = |cell: usize, other: usize| frame.distance(cell, other) == 1;
    let is_corner = |cell: usize| (0..frame.places.len()).filter(|&other| touches(cell, other)).count() <= 2;
    // One of the blank's neighbours must make the last move, which only a table with all of them can see.
    let is_last =
        |home: u32| home.is_power_of_two() && [one, other].iter().all(|&cell| touches(cell, home.ilog2() as _));
    let by_place = match [0, 1].map(|axis| frame.places[one][axis].abs_diff(frame.places[other][axis])) {
        [0, 1] | [1, 0] if is_corner(one) || is_corner(other) => AT_CORNER,
        [0, 1] | [1, 0] => ADJACENT,
        [1, 1] => DIAGONAL,
        [0, _] | [_, 0] => IN_LINE,
        _ => 0.0,
    };
    by_place + if frame.blank_homes.is_some_and(is_last) { LAST_MOVE } else { 0.0 }
}

/// The conflict of each home with each lower one.
#[derive(Clone)]
struct Conflicts([[f32; MOST_CELLS]; MOST_CELLS]);

impl Conflicts {
    fn new(frame: &Frame) -> Self {
        let mut conflicts = Self(Default::default());
        pairs(frame.homes).for_each(|(one, other)| conflicts.0[one][other] = conflict(frame, one, other));
        conflicts
    }

    fn of(&self, split: [u32; 2]) -> f32 {
        split.into_iter().flat_map(pairs).map(|(one, other)| self.0[one][other]).sum()
    }

    fn faded(&self, lookups: &[Lookup]) -> Self {
        let mut faded = self.clone();
        lookups.iter().flat_map(|lookup| pairs(lookup.tiles)).for_each(|(one, other)| faded.0[one][other] *= FADE);
        faded
    }
}

/// Each way to halve these tiles.
fn splits(tiles: u32) -> impl Iterator<Item = [u32; 2]> {
    let parts = std::iter::successors(Some(tiles), move |&part| (part != 0).then(|| (part - 1) & tiles));
    let is_half = move |&part: &u32| part.count_ones().abs_diff((tiles ^ part).count_ones()) <= 1;
    parts.take_while(move |&part| part > tiles ^ part).filter(is_half).map(move |part| [part, tiles ^ part])
}

fn best(splits: impl Iterator<Item = (f32, [u32; 2])>) -> Option<[u32; 2]> {
    splits.max_by(|one, other| one.0.total_cmp(&other.0)).map(|(_, split)| split)
}

/// The tile sets of the first partition: the best split of each half of the board.
pub fn first_tables(frame: &Frame) -> Vec<u32> {
    let conflicts = Conflicts::new(frame);
    let early = members(frame.homes.into()).take(frame.homes.count_ones() as usize / 2).map(|home| 1 << home).sum();
    let halve = |half: u32| best(splits(half).map(|split| (conflicts.of(split), split)));
    [early, frame.homes ^ early].into_iter().filter_map(halve).flatten().collect()
}

/// All tile sets of the collection, which begin with the [`first_tables`].
pub fn tables(frame: &Frame) -> Vec<u32> {
    let (conflicts, mut tables) = (Conflicts::new(frame), first_tables(frame));
    while let Some(more) = next_tables(frame, &conflicts, &tables) {
        tables.extend(more);
    }
    tables
}

/// The new tile sets of the best new split, if there is room for any.
fn next_tables(frame: &Frame, conflicts: &Conflicts, tables: &[u32]) -> Option<Vec<u32>> {
    let lookups = &lookups(frame, tables);
    let faded = &conflicts.faded(lookups);
    let is_new = |tile_set: &u32| lookups.iter().all(|lookup| lookup.tiles != *tile_set);
    let fits = |split: &[u32; 2]| {
        (1..=MOST_TABLES - tables.len()).contains(&split.iter().filter(|tile_set| is_new(tile_set)).count())
    };
    let known = partitions(lookups, frame.homes)
        .into_iter()
        .flat_map(|partition| pairs(partition).map(|(one, other)| [lookups[one].tiles, lookups[other].tiles]))
        .map(|split| (split[0] | split[1], conflicts.of(split)))
        .sorted_unstable_by(|one, other| one.0.cmp(&other.0).then(other.1.total_cmp(&one.1)))
        .dedup_by(|one, other| one.0 == other.0);
    let scored = known.filter(|_| tables.len() < MOST_TABLES).flat_map(|(tiles, best_known)| {
        let score = move |split| faded.of(split).ln() + CAUTION * (conflicts.of(split) - best_known);
        splits(tiles).filter(fits).map(move |split| (score(split), split))
    });
    Some(best(scored)?.into_iter().filter(is_new).collect())
}
