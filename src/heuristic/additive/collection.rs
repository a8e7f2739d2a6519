//! Chooses many small groups that make up all the tiles in many ways (Holte and others, 2004).
//!
//! It begins with four. Each step takes two groups of one set and splits their tiles anew, so that pairs which no
//! table has yet seen together come together, and few are parted that get in each other's way.

use itertools::Itertools;

use crate::heuristic::tile_sets::partition::pairs;
use crate::heuristic::tile_sets::{Frame, MOST_CELLS};
use crate::space::ranks::subsets::members;

/// The tile sets of each partition.
pub const TILE_SETS: usize = 4;
/// The most tiles in one tile set.
pub const MOST_TILES: usize = 6;
const MOST_TABLES: usize = 16;
/// Each table, plain and mirrored. A set of them is a `u32`.
pub const MOST_LOOKUPS: usize = 2 * MOST_TABLES;

/// What is left of a pair's worth each time that a lookup has it.
const FADE: f32 = 0.5;
/// What a split's whole worth counts for, beside the logarithm of what is left of it.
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
    /// Their homes in the first view.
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

/// Each set of the lookups that has each of `tiles` once.
pub fn sets(lookups: &[Lookup], tiles: u32) -> Vec<u32> {
    if tiles == 0 {
        return vec![0];
    }
    let fits = |own: u32| own & !tiles == 0 && own.trailing_zeros() == tiles.trailing_zeros();
    let firsts = lookups.iter().enumerate().filter(|(_, lookup)| fits(lookup.tiles));
    firsts
        .flat_map(|(first, lookup)| sets(lookups, tiles ^ lookup.tiles).into_iter().map(move |rest| rest | 1 << first))
        .collect()
}

/// How much two tiles get in each other's way, by their homes. The figures are fitted to tables of a square board.
fn worth(frame: &Frame, one: usize, other: usize) -> f32 {
    let touches = |cell: usize, other: usize| frame.distance(cell, other) == 1;
    let is_corner = |cell: usize| (0..frame.places.len()).filter(|&near| touches(cell, near)).count() <= 2;
    // One of the blank's neighbours must make the last move, which only a table with all of them can see.
    let is_last =
        |home: u32| home.is_power_of_two() && [one, other].iter().all(|&cell| touches(cell, home.ilog2() as _));
    let nearness = match [0, 1].map(|axis| frame.places[one][axis].abs_diff(frame.places[other][axis])) {
        [0, 1] | [1, 0] if is_corner(one) || is_corner(other) => AT_CORNER,
        [0, 1] | [1, 0] => ADJACENT,
        [1, 1] => DIAGONAL,
        [0, _] | [_, 0] => IN_LINE,
        _ => 0.0,
    };
    nearness + if frame.blank_homes.is_some_and(is_last) { LAST_MOVE } else { 0.0 }
}

/// For each home and each lower one.
#[derive(Clone)]
struct Worths([[f32; MOST_CELLS]; MOST_CELLS]);

impl Worths {
    fn new(frame: &Frame) -> Self {
        let mut worths = Self(Default::default());
        pairs(frame.homes).for_each(|(one, other)| worths.0[one][other] = worth(frame, one, other));
        worths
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

/// The homes of the tiles in each table of the first set: the best split of each half of the board.
pub fn first_tables(frame: &Frame) -> Vec<u32> {
    let worths = Worths::new(frame);
    let early = members(frame.homes.into()).take(frame.homes.count_ones() as usize / 2).map(|home| 1 << home).sum();
    let halve = |half: u32| best(splits(half).map(|split| (worths.of(split), split)));
    [early, frame.homes ^ early].into_iter().filter_map(halve).flatten().collect()
}

/// Those, and then the rest.
pub fn tables(frame: &Frame) -> Vec<u32> {
    let (worths, mut tables) = (Worths::new(frame), first_tables(frame));
    while let Some(more) = next_tables(frame, &worths, &tables) {
        tables.extend(more);
    }
    tables
}

fn next_tables(frame: &Frame, worths: &Worths, tables: &[u32]) -> Option<Vec<u32>> {
    let lookups = &lookups(frame, tables);
    let faded = &worths.faded(lookups);
    let is_new = |group: &u32| lookups.iter().all(|lookup| lookup.tiles != *group);
    let fits =
        |split: &[u32; 2]| (1..=MOST_TABLES - tables.len()).contains(&split.iter().filter(|g| is_new(g)).count());
    let known = sets(lookups, frame.homes)
        .into_iter()
        .flat_map(|set| pairs(set).map(|(one, other)| [lookups[one].tiles, lookups[other].tiles]))
        .map(|split| (split[0] | split[1], worths.of(split)))
        .sorted_unstable_by(|one, other| one.0.cmp(&other.0).then(other.1.total_cmp(&one.1)))
        .dedup_by(|one, other| one.0 == other.0);
    let scored = known.filter(|_| tables.len() < MOST_TABLES).flat_map(|(tiles, best_known)| {
        let score = move |split| faded.of(split).ln() + CAUTION * (worths.of(split) - best_known);
        splits(tiles).filter(fits).map(move |split| (score(split), split))
    });
    Some(best(scored)?.into_iter().filter(is_new).collect())
}
