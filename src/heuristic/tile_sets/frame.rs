//! The board, turned the one way that all its rotations and mirror images agree on.
//!
//! Goals that differ only by such a turn, as `blank-first` and `blank-last` do, then share their
//! tables. Each further turn that gives the same frame is a symmetry, and a second way to look a position up.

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
    /// First, so that the narrow way wins: a move down then passes fewer cells.
    pub width: i32,
    /// The row and column of each cell, in reading order.
    pub places: Vec<[i32; 2]>,
    /// The cells where the goal lets the blank be, if there is just one blank.
    pub blank_homes: Option<u32>,
    /// The goal cells of the tiles that are one of a kind.
    pub homes: u32,
    /// One or two ways to give each slot its cell.
    pub views: Vec<Vec<u8>>,
}

impl Frame {
    /// The least of these `turns`. Those from 4 to 7 swap rows and columns, and those before do not.
    pub fn new(layout: &Layout, grid: &Grid, turns: Range<usize>) -> Option<Self> {
        let [goal] = &layout.goals[..] else { return None };
        let is_named = |slot: usize| goal[slot] != ANY && goal[slot] != EMPTY;
        let is_single = |slot: usize| is_named(slot) && layout.counts[goal[slot] as usize] == 1;
        let count = |wanted: &dyn Fn(usize) -> bool| (0..goal.len()).filter(|&slot| wanted(slot)).count();
        // Tables that can tell a group of identical tiles from the rest do better where those are most.
        if goal.len() > MOST_CELLS || layout.counts[0] == 0 || count(&is_single) <= count(&is_named) / 2 {
            return None;
        }
        let blank = if goal.contains(&EMPTY) { EMPTY } else { ANY };
        let turned = |turn: usize| {
            let sign = |axis: usize| if turn >> axis & 1 == 1 { -1 } else { 1 };
            let mut places: Vec<[i32; 2]> =
                grid.places.iter().map(|place| [0, 1].map(|axis| sign(axis) * place[axis ^ turn >> 2])).collect();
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
        let turns: Vec<(Self, Vec<u8>)> = turns.map(turned).collect();
        let least = turns.iter().map(|(frame, _)| frame).min()?.clone();
        let mut views: Vec<Vec<u8>> =
            turns.into_iter().filter(|(frame, _)| *frame == least).map(|(_, cells)| cells).collect();
        // The last differs most from the first: it swaps rows and columns, if any does.
        views.drain(1..views.len().max(2) - 1);
        views.dedup();
        Some(Self { views, ..least })
    }

    pub fn distance(&self, first: usize, second: usize) -> u32 {
        (0..2).map(|axis| self.places[first][axis].abs_diff(self.places[second][axis])).sum()
    }
}
