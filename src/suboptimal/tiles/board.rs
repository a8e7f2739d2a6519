//! The position that is being solved, with the shifts made so far, and the cheap way to place a tile: to carry it along
//! a path by bringing an empty cell in front of it for each step.

use super::graph::{Cell, Graph, PathFinder};
use crate::space::{Class, EMPTY, Shift};

pub struct WorkingBoard<'a> {
    pub graph: &'a Graph,
    pub classes: Vec<Class>,
    /// The cells that are finished, which carrying leaves alone.
    pub is_done: Vec<bool>,
    pub shifts: Vec<Shift>,
    /// For each class that has one piece, its cell.
    lone: Vec<Option<Cell>>,
    path_finder: PathFinder,
}

impl<'a> WorkingBoard<'a> {
    pub fn new(graph: &'a Graph, start: &[Class], counts: &[usize]) -> Self {
        let mut lone = vec![None; counts.len()];
        for (cell, &class) in (0..).zip(start).filter(|&(_, &class)| counts[class as usize] == 1) {
            lone[class as usize] = Some(cell);
        }
        let (is_done, path_finder) = (vec![false; start.len()], PathFinder::new(graph));
        Self { graph, classes: start.to_vec(), is_done, shifts: Vec::new(), lone, path_finder }
    }

    pub fn class(&self, cell: Cell) -> Class {
        self.classes[cell as usize]
    }

    /// Makes a shift. One that takes back the last is not recorded, and removes that one too.
    pub fn shift(&mut self, [from, to]: Shift) {
        self.classes.swap(from as usize, to as usize);
        for cell in [from, to] {
            self.lone[self.classes[cell as usize] as usize].iter_mut().for_each(|place| *place = cell);
        }
        if self.shifts.pop_if(|last| *last == [to, from]).is_none() {
            self.shifts.push([from, to]);
        }
    }

    /// The shortest path to `cell` from a piece of `class`, leaving out the `passed` nearest pieces. It keeps off
    /// finished cells and the cell that is `avoided`.
    fn path_from(&mut self, class: Class, mut passed: usize, cell: Cell, avoided: Option<Cell>) -> Option<Vec<Cell>> {
        let Self { graph, classes, is_done, lone, path_finder, .. } = self;
        let is_open = |cell: Cell| !is_done[cell as usize] && Some(cell) != avoided;
        let is_end =
            |cell: Cell| classes[cell as usize] == class && passed.checked_sub(1).map(|fewer| passed = fewer).is_none();
        path_finder.path(graph, (cell, lone[class as usize]), is_open, is_end)
    }

    /// Makes `cell` empty without touching `avoided`, if that can be done.
    fn empty(&mut self, cell: Cell, avoided: Option<Cell>) -> bool {
        let path = self.path_from(EMPTY, 0, cell, avoided);
        path.iter().flat_map(|path| path.windows(2)).for_each(|edge| self.shift([edge[1], edge[0]]));
        path.is_some()
    }

    /// Brings a piece of `class` as near to `cell` as it can. It takes the second nearest, if it is to `vary`.
    pub fn carry(&mut self, class: Class, cell: Cell, vary: bool) {
        if class == EMPTY {
            self.empty(cell, None);
            return;
        }
        let other =
            if vary && self.lone[class as usize].is_none() { self.path_from(class, 1, cell, None) } else { None };
        let Some(path) = other.or_else(|| self.path_from(class, 0, cell, None)) else { return };
        for edge in path.windows(2) {
            if !self.empty(edge[1], Some(edge[0])) {
                return;
            }
            self.shift([edge[0], edge[1]]);
        }
    }

    /// Moves a tile into `cell` if it is empty, and if an unfinished one can come.
    pub fn fill(&mut self, cell: Cell) {
        let Self { graph, classes, is_done, path_finder, .. } = self;
        let has_tile = |cell: Cell| classes[cell as usize] != EMPTY;
        let path = path_finder.path(graph, (cell, None), |cell| !is_done[cell as usize], has_tile);
        path.iter().flat_map(|path| path.windows(2)).for_each(|edge| self.shift([edge[0], edge[1]]));
    }
}
