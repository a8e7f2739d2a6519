//! A board and its goal in a standard orientation: the least of its rotations and reflections.
//!
//! Goals that differ only in their orientation, as `blank-first` and `blank-last` do, then share their tables. If two
//! orientations give the same frame, the puzzle has a symmetry. It maps moves to moves and the goal to itself, so a
//! position and its image are equally far from the goal, and a lookup of either is admissible. Each such way to lay the
//! puzzle's slots on the frame's cells is a *view*.

use std::ops::Range;

use crate::space::{ANY, EMPTY, Grid, Layout};

/// A set of cells is a `u32`.
pub const MOST_CELLS: usize = 32;

/// The eight rotations and reflections of a rectangle: those that keep rows as rows, those that swap them with columns,
/// and all.
pub const KEEPING_AXES: Range<usize> = 0..4;
pub const SWAPPING_AXES: Range<usize> = 4..8;
pub const ALL_ORIENTATIONS: Range<usize> = 0..8;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Frame {
    /// This is compared first, so that the narrow orientation is the least: a move down then passes fewer cells.
    pub width: i32,
    /// The row and column of each cell, in reading order.
    pub places: Vec<[i32; 2]>,
    /// The cells where the goal lets the blank be, if there is just one blank.
    pub blank_homes: Option<u32>,
    /// The goal cells of the tiles that are one of a kind.
    pub homes: u32,
    /// For each of the one or two views, each slot's cell.
    pub views: Vec<Vec<u8>>,
}

impl Frame {
    /// The least of these `orientations`, if the layout has one goal, an empty cell and mostly distinct tiles. The bits
    /// of an orientation say whether it reverses the rows, reverses the columns, and swaps the two.
    pub fn new(layout: &Layout, grid: &Grid, orientations: Range<usize>) -> Option<Self> {
        let [goal] = &layout.goals[..] else { return None };
        let is_named = |slot: usize| goal[slot] != ANY && goal[slot] != EMPTY;
        let is_single = |slot: usize| is_named(slot) && layout.counts[goal[slot] as usize] == 1;
        let count = |wanted: &dyn Fn(usize) -> bool| (0..goal.len()).filter(|&slot| wanted(slot)).count();
        // Where most tiles have twins, plain pattern databases do better, as they can count those too.
        if goal.len() > MOST_CELLS || layout.counts[0] == 0 || count(&is_single) <= count(&is_named) / 2 {
            return None;
        }
        let blank = if goal.contains(&EMPTY) { EMPTY } else { ANY };
        let oriented = |orientation: usize| {
            let sign = |axis: usize| if orientation >> axis & 1 == 1 { -1 } else { 1 };
            let mut places: Vec<[i32; 2]> = grid
                .places
                .iter()
                .map(|place| [0, 1].map(|axis| sign(axis) * place[axis ^ orientation >> 2]))
                .collect();
            let corner = [0, 1].map(|axis| places.iter().map(|place| place[axis]).min().unwrap_or(0));
            places.iter_mut().for_each(|place| *place = [place[0] - corner[0], place[1] - corner[1]]);
            let cells: Vec<u8> =
                places.iter().map(|own| places.iter().filter(|&other| other < own).count() as u8).collect();
            let mask = |wanted: &dyn Fn(usize) -> bool| {
                (0..goal.len()).filter(|&slot| wanted(slot)).map(|slot| 1 << cells[slot]).sum()
            };
            places.sort_unstable();
            let frame = Self {
                width: places.iter().map(|place| place[1]).max().unwrap_or(0) + 1,
                places,
                blank_homes: (layout.counts[0] == 1).then(|| mask(&|slot| goal[slot] == blank)),
                homes: mask(&is_single),
                views: Vec::new(),
            };
            (frame, cells)
        };
        let orientations: Vec<(Self, Vec<u8>)> = orientations.map(oriented).collect();
        let least = orientations.iter().map(|(frame, _)| frame).min()?.clone();
        let mut views: Vec<Vec<u8>> =
            orientations.into_iter().filter(|(frame, _)| *frame == least).map(|(_, cells)| cells).collect();
        // The last differs most from the first: it swaps rows and columns, if any does.
        views.drain(1..views.len().max(2) - 1);
        views.dedup();
        Some(Self { views, ..least })
    }

    pub fn distance(&self, first: usize, second: usize) -> u32 {
        (0..2).map(|axis| self.places[first][axis].abs_diff(self.places[second][axis])).sum()
    }
}
