//! The ways to lay blocks on their board so that they meet a goal.

use itertools::Itertools;

use super::routes::Floor;
use super::{ANY, Class, EMPTY, Layout, Moves, Routes};
use crate::control::{Limits, Pace, Stop};

/// A block's class and, if it moves along its length only, the row or column that it never leaves.
type Sort = (Class, Option<i32>);

type Visit<'a> = dyn FnMut(&[Class]) -> Result<(), Stop> + 'a;

/// A board that is being filled, slot by slot in reading order.
struct Filling<'a> {
    routes: &'a Routes,
    slots: Vec<Class>,
    is_taken: Vec<bool>,
    /// How many of each sort are still to be laid. An empty cell is laid like a block, and the larger sorts come first.
    stock: Vec<(Sort, usize)>,
}

impl Layout {
    /// Visits each solved position that has the blocks of `sample`, with any lengthwise ones in the same lanes. One that
    /// meets several goals comes once for each.
    pub fn each_solved_layout(&self, sample: &[Class], limits: &Limits<'_>, visit: &mut Visit<'_>) -> Result<(), Stop> {
        let Moves::Routes(routes) = &self.moves else { unreachable!("blocks move along routes") };
        let blocks = sample.iter().enumerate().filter(|&(_, &class)| class != EMPTY);
        let mut stock = blocks.map(|(slot, &class)| routes.sort_of(class, slot)).counts().into_iter().collect_vec();
        stock.sort_unstable_by_key(|&(sort, _)| (std::cmp::Reverse(routes.shape(sort.0).len()), sort));
        stock.push(((EMPTY, None), self.slots() - routes.area(&self.counts)));
        for goal in &self.goals {
            let (slots, is_taken) = (vec![EMPTY; goal.len()], vec![false; goal.len()]);
            let mut filling = Filling { routes, slots, is_taken, stock: stock.clone() };
            let lay_named = |(slot, &class): (usize, &Class)| {
                let sort = filling.stock.iter().position(|&(sort, _)| sort == routes.sort_of(class, slot));
                sort.is_some_and(|sort| filling.lay(sort, slot))
            };
            if goal.iter().enumerate().filter(|&(_, &class)| class != ANY).all(lay_named) {
                filling.complete(limits, visit)?;
            }
        }
        Ok(())
    }
}

impl Routes {
    fn sort_of(&self, class: Class, slot: usize) -> Sort {
        let lane = match (&self.floor, self.shape(class)) {
            (Floor::Grid(grid), [_, second, ..]) if self.lengthwise => Some(grid.places[slot][second[0] as usize]),
            _ => None,
        };
        (class, lane)
    }
}

impl Filling<'_> {
    /// Lays a block of the stock's sort number `sort` with its first cell in `slot`, if it can.
    fn lay(&mut self, sort: usize, slot: usize) -> bool {
        let (own @ (class, _), left) = self.stock[sort];
        let can = left > 0
            && self.routes.sort_of(class, slot) == own
            && self.routes.fits(class, slot, |cell| !self.is_taken[cell]);
        if can {
            self.mark(class, slot, true);
            (self.slots[slot], self.stock[sort].1) = (class, left - 1);
        }
        can
    }

    fn lift(&mut self, sort: usize, slot: usize) {
        self.mark(self.slots[slot], slot, false);
        self.slots[slot] = EMPTY;
        self.stock[sort].1 += 1;
    }

    fn mark(&mut self, class: Class, slot: usize, is_taken: bool) {
        self.routes.fits(class, slot, |cell| {
            self.is_taken[cell] = is_taken;
            true
        });
    }

    /// Visits every way to lay the rest of the stock. The first free slot must be the first cell of whatever covers it,
    /// so trying each sort there finds each layout once.
    fn complete(&mut self, limits: &Limits<'_>, visit: &mut Visit<'_>) -> Result<(), Stop> {
        let (mut laid, mut pace) = (Vec::new(), Pace::default());
        let (mut first_slot, mut first_sort) = (0, 0);
        loop {
            pace.after(self.stock.len(), limits)?;
            let next = match (first_slot..self.slots.len()).find(|&slot| !self.is_taken[slot]) {
                Some(slot) => {
                    (first_sort..self.stock.len()).find(|&sort| self.lay(sort, slot)).map(|sort| (sort, slot))
                }
                None => visit(&self.slots).map(|()| None)?,
            };
            (first_slot, first_sort) = if let Some((sort, slot)) = next {
                laid.push((sort, slot));
                (slot, 0)
            } else if let Some((sort, slot)) = laid.pop() {
                self.lift(sort, slot);
                (slot, sort + 1)
            } else {
                return Ok(());
            };
        }
    }
}
