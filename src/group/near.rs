//! Lists the positions that differ from a goal in at most so many places.
//!
//! The slots are filled one after another from a stock of pieces, by backtracking. A piece that goes where it is not
//! wanted may be missed later. So beside the places that differ already, the search counts the *shortage*: the pieces
//! that the remaining slots want and the stock no longer has. Each of those will make one more place differ.

use std::ops::ControlFlow;

use itertools::Itertools;

use super::Value;

/// More positions than these, or more work to list them, and they count as countless.
const MOST_POSITIONS: usize = 1 << 13;
const MOST_TRIES: usize = 1 << 20;

pub type Visit<'a> = dyn FnMut(&[Value]) -> ControlFlow<()> + 'a;

/// The positions near one goal, of a board of one-cell tiles or of a permutation puzzle.
pub struct NearGoal<'a> {
    /// For each class of pieces, its kind and how many there are. The numbers run through all orbits.
    pub classes: Vec<(usize, usize)>,
    /// For each orbit, the values that its slots can hold, each with its class.
    pub values: Vec<Vec<(Value, usize)>>,
    /// For each slot, its orbit and the kind that the goal wants there, if it wants one.
    pub slots: Vec<(usize, Option<usize>)>,
    /// The places that differ where a slot holds a value. It is at least 1 for a kind that is not the wanted one.
    pub misses: Box<dyn Fn(usize, Value) -> u32 + 'a>,
    pub tolerance: u32,
}

struct Stock {
    /// For each class, the pieces that are left.
    left: Vec<usize>,
    /// For each kind, how many more are left than the remaining slots want.
    surplus: Vec<isize>,
    shortage: isize,
}

impl Stock {
    fn new(goal: &NearGoal<'_>) -> Self {
        let wanted = || goal.slots.iter().filter_map(|&(_, kind)| kind);
        let kinds = goal.classes.iter().map(|&(kind, _)| kind).chain(wanted()).max().map_or(0, |last| last + 1);
        let left = goal.classes.iter().map(|&(_, count)| count).collect();
        let mut stock = Self { left, surplus: vec![0; kinds], shortage: 0 };
        goal.classes.iter().for_each(|&(kind, count)| stock.add(kind, count as isize));
        wanted().for_each(|kind| stock.add(kind, -1));
        stock
    }

    fn add(&mut self, kind: usize, pieces: isize) {
        let before = self.surplus[kind];
        self.surplus[kind] += pieces;
        self.shortage += before.min(0) - self.surplus[kind].min(0);
    }

    /// Takes a piece of `class` for `slot` if `by` is −1, and puts it back if `by` is 1.
    fn change(&mut self, goal: &NearGoal<'_>, slot: usize, class: usize, by: isize) {
        self.left[class] = self.left[class].wrapping_add_signed(by);
        self.add(goal.classes[class].0, by);
        if let Some(wanted) = goal.slots[slot].1 {
            self.add(wanted, -by);
        }
    }
}

impl<'a> NearGoal<'a> {
    /// How many positions these `goals` visit, or infinity if they are too many to list.
    pub fn count(goals: impl IntoIterator<Item = Self>) -> f64 {
        let (mut count, mut tries) = (0, MOST_TRIES);
        let mut visit = |_: &[Value]| {
            count += 1;
            if count > MOST_POSITIONS { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let ended = goals.into_iter().try_for_each(|goal| goal.visit_within(&mut tries, &mut visit));
        if ended.is_break() { f64::INFINITY } else { count as f64 }
    }

    /// Visits each position once, until `visit` breaks.
    pub fn visit(&self, visit: &mut Visit<'_>) -> ControlFlow<()> {
        self.visit_within(&mut { usize::MAX }, visit)
    }

    /// It also breaks once it has used up its `tries` of a value in a slot.
    fn visit_within(&self, tries: &mut usize, visit: &mut Visit<'_>) -> ControlFlow<()> {
        // The slots that take any piece go last, so that they get only what is left over.
        let order = (0..self.slots.len()).sorted_by_key(|&slot| self.slots[slot].1.is_none()).collect_vec();
        let (mut stock, mut position) = (Stock::new(self), vec![0; order.len()]);
        // For each filled slot, the number of its value, and the places that differed before it.
        let (mut chosen, mut first, mut missed) = (Vec::<(usize, u32)>::new(), 0, 0);
        loop {
            let slot = order.get(chosen.len()).copied();
            match slot.and_then(|slot| Some((slot, *self.values[self.slots[slot].0].get(first)?))) {
                Some((slot, (value, class))) => {
                    let Some(fewer) = tries.checked_sub(1) else { return ControlFlow::Break(()) };
                    (*tries, first) = (fewer, first + 1);
                    if stock.left[class] == 0 {
                        continue;
                    }
                    let with_it = missed + (self.misses)(slot, value);
                    stock.change(self, slot, class, -1);
                    if with_it + stock.shortage as u32 <= self.tolerance {
                        chosen.push((first - 1, missed));
                        (position[slot], first, missed) = (value, 0, with_it);
                    } else {
                        stock.change(self, slot, class, 1);
                    }
                }
                None => {
                    if slot.is_none() {
                        visit(&position)?;
                    }
                    let Some((number, before)) = chosen.pop() else { return ControlFlow::Continue(()) };
                    let slot = order[chosen.len()];
                    stock.change(self, slot, self.values[self.slots[slot].0][number].1, 1);
                    (first, missed) = (number + 1, before);
                }
            }
        }
    }
}
