//! Tiles that are being put in order, and the cheap way to place one: carrying it with an empty cell.

use super::floor::{Cell, Floor, Router};
use crate::space::{Class, EMPTY, Shift};

pub struct Yard<'a> {
    pub floor: &'a Floor,
    pub classes: Vec<Class>,
    /// The cells that are finished, which carrying leaves alone.
    pub is_done: Vec<bool>,
    pub shifts: Vec<Shift>,
    /// For each class that has one piece, its cell.
    lone: Vec<Option<Cell>>,
    router: Router,
}

impl<'a> Yard<'a> {
    pub fn new(floor: &'a Floor, start: &[Class], counts: &[usize]) -> Self {
        let mut lone = vec![None; counts.len()];
        for (cell, &class) in (0..).zip(start).filter(|&(_, &class)| counts[class as usize] == 1) {
            lone[class as usize] = Some(cell);
        }
        let (is_done, router) = (vec![false; start.len()], Router::new(floor));
        Self { floor, classes: start.to_vec(), is_done, shifts: Vec::new(), lone, router }
    }

    pub fn class(&self, cell: Cell) -> Class {
        self.classes[cell as usize]
    }

    pub fn shift(&mut self, [from, to]: Shift) {
        self.classes.swap(from as usize, to as usize);
        for cell in [from, to] {
            self.lone[self.classes[cell as usize] as usize].iter_mut().for_each(|place| *place = cell);
        }
        if self.shifts.pop_if(|last| *last == [to, from]).is_none() {
            self.shifts.push([from, to]);
        }
    }

    /// The way to `cell` from the nearest piece of `class`, or from a later one, over unfinished cells but `avoided`.
    fn way_from(&mut self, class: Class, mut passed: usize, cell: Cell, avoided: Option<Cell>) -> Option<Vec<Cell>> {
        let Self { floor, classes, is_done, lone, router, .. } = self;
        let is_open = |cell: Cell| !is_done[cell as usize] && Some(cell) != avoided;
        let is_end =
            |cell: Cell| classes[cell as usize] == class && passed.checked_sub(1).map(|fewer| passed = fewer).is_none();
        router.way(floor, (cell, lone[class as usize]), is_open, is_end)
    }

    /// Makes `cell` empty without touching `avoided`, if that can be done.
    fn empty(&mut self, cell: Cell, avoided: Option<Cell>) -> bool {
        let way = self.way_from(EMPTY, 0, cell, avoided);
        way.iter().flat_map(|way| way.windows(2)).for_each(|hop| self.shift([hop[1], hop[0]]));
        way.is_some()
    }

    /// Brings a piece of `class` as near to `cell` as it can. It takes the second nearest, if it is to `vary`.
    pub fn carry(&mut self, class: Class, cell: Cell, vary: bool) {
        if class == EMPTY {
            self.empty(cell, None);
            return;
        }
        let other =
            if vary && self.lone[class as usize].is_none() { self.way_from(class, 1, cell, None) } else { None };
        let Some(way) = other.or_else(|| self.way_from(class, 0, cell, None)) else { return };
        for hop in way.windows(2) {
            if !self.empty(hop[1], Some(hop[0])) {
                return;
            }
            self.shift([hop[0], hop[1]]);
        }
    }

    /// Moves a tile into `cell` if it is empty, and if an unfinished one can come.
    pub fn fill(&mut self, cell: Cell) {
        let Self { floor, classes, is_done, router, .. } = self;
        let way =
            router.way(floor, (cell, None), |cell| !is_done[cell as usize], |cell| classes[cell as usize] != EMPTY);
        way.iter().flat_map(|way| way.windows(2)).for_each(|hop| self.shift([hop[0], hop[1]]));
    }
}
