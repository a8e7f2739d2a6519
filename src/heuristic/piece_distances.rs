//! The heuristic that every board has with no table: the sum of the moves that each piece would need if it were alone
//! on the board. For tiles that is the Manhattan distance.
//!
//! It is admissible because the sum is 0 at every goal, and a move of one piece lowers only that piece's term, by at
//! most 1. A push moves up to k tiles by one cell each, so there the sum is divided by k and rounded up.
//!
//! A term depends only on where its own piece is. So an update, which replaces the terms of the pieces that have moved,
//! equals the sum from scratch. A sum that has been cut down to [`MOST`] stays below the true one.
//!
//! Under a tolerance of k places, at most k of the pieces that are counted need not get home. The k greatest terms are
//! then left out, and the sum is taken from scratch for each position.

use hashbrown::HashSet;

use super::manhattan::Manhattan;
use crate::search::UNREACHABLE;
use crate::space::{Class, Displacement, Grid, Layout, Moves, Packing, Reach, Routes, State, Step, Traversal};

/// A sum is cut down to this, so that it is never mistaken for [`UNREACHABLE`].
const MOST: u32 = UNREACHABLE / 2;

/// The most distances that are stored, which is classes times slots. Further classes count as 0, which is admissible.
const MOST_DISTANCES: usize = 1 << 20;

/// The distance from a slot from which a piece cannot reach its goal.
const NEVER: u16 = u16::MAX;

/// Under a tolerance a term is cut down to this, so that the greatest terms can be found by a short tally.
const MOST_TOLERANT_TERM: usize = 127;

pub enum PieceDistances {
    Slides(Grid, Manhattan),
    /// One push takes so many tiles across a row or column, at most.
    Pushes(Grid, Manhattan, u32),
    /// For each class, the moves that it needs from each slot, or nothing if it may end anywhere.
    Routes(Vec<Vec<u16>>),
    /// One of the others, without so many of its greatest terms.
    Tolerant(Box<Self>, u32),
}

impl PieceDistances {
    /// Its name as a candidate, and its description.
    pub fn names(layout: &Layout) -> (&'static str, &'static str) {
        match layout.moves {
            Moves::Slides(_) | Moves::Pushes(_) => ("manhattan", "the Manhattan distance"),
            Moves::Routes(_) => ("distances", "each piece's distance on an empty board"),
        }
    }

    pub fn new(layout: &Layout) -> Self {
        let Some(goals) = &layout.tolerant_goals else { return Self::of_classes(layout, |_| true) };
        let exact = Layout { goals: layout.accountable_goals(goals), tolerant_goals: None, ..layout.clone() };
        let counted: HashSet<Class> = exact.goals.iter().flatten().copied().collect();
        let tolerance = goals.iter().map(|goal| goal.tolerance).max().unwrap_or(0);
        Self::Tolerant(Box::new(Self::of_classes(&exact, |class| counted.contains(&class))), tolerance)
    }

    /// Counts the classes that are `wanted`, of a layout with exact goals.
    fn of_classes(layout: &Layout, wanted: impl Fn(Class) -> bool) -> Self {
        let manhattan = |grid| Manhattan::new(layout, grid, &wanted);
        match &layout.moves {
            Moves::Slides(grid) => Self::Slides(grid.clone(), manhattan(grid)),
            Moves::Pushes(grid) => {
                Self::Pushes(grid.clone(), manhattan(grid), grid.extent(0).max(grid.extent(1)).max(2) as u32 - 1)
            }
            Moves::Routes(routes) => {
                let unplaced: Vec<Vec<usize>> = layout.goals.iter().map(|goal| layout.unplaced(goal)).collect();
                let counted = MOST_DISTANCES / (layout.slots() * layout.goals.len()).max(1);
                let is_counted = |class: usize| {
                    (1..=counted).contains(&class)
                        && wanted(class as Class)
                        && unplaced.iter().all(|left| left[class] == 0)
                };
                let of_class = |class: usize| {
                    if is_counted(class) { distances(layout, routes, class as Class) } else { Vec::new() }
                };
                Self::Routes((0..layout.counts.len()).map(of_class).collect())
            }
        }
    }

    /// The sum from scratch.
    pub fn total<T: State>(&self, packing: Packing, state: &T) -> u32 {
        match self {
            Self::Slides(_, manhattan) | Self::Pushes(_, manhattan, _) => manhattan.total(packing, state, MOST),
            Self::Routes(distances) => {
                let each = (0..packing.slots).filter_map(|slot| distances[packing.get(state, slot) as usize].get(slot));
                each.fold(0, |total, &distance| added(total, distance))
            }
            Self::Tolerant(terms, tolerance) => terms.total_without_greatest(*tolerance, packing, state),
        }
    }

    #[inline(never)]
    fn total_without_greatest<T: State>(&self, mut spared: u32, packing: Packing, state: &T) -> u32 {
        let (mut tally, mut greatest, mut total) = ([0_u32; MOST_TOLERANT_TERM + 1], 0, 0);
        for slot in 0..packing.slots {
            let term = (self.term(packing.get(state, slot), slot) as usize).min(MOST_TOLERANT_TERM);
            tally[term] += 1;
            greatest = greatest.max(term);
        }
        for (term, &pieces) in tally[..=greatest].iter().enumerate().rev() {
            total += term as u32 * pieces.saturating_sub(spared);
            spared = spared.saturating_sub(pieces);
        }
        total
    }

    #[inline(always)]
    fn term(&self, class: Class, slot: usize) -> u32 {
        match self {
            Self::Slides(_, manhattan) | Self::Pushes(_, manhattan, _) => manhattan.distance(class, slot),
            Self::Routes(distances) => distances[class as usize].get(slot).map_or(0, |&distance| distance.into()),
            Self::Tolerant(..) => unreachable!("the terms are those of exact goals"),
        }
    }

    /// `total` after `step` has led to `state`.
    #[inline(always)]
    pub fn after<T: State>(&self, total: u32, packing: Packing, step: Step, state: &T) -> u32 {
        match self {
            Self::Slides(grid, manhattan) => {
                let (from, to) = grid.ends(step);
                manhattan.moved(total, packing.get(state, to), from, to)
            }
            Self::Pushes(grid, manhattan, _) => {
                let (Displacement { direction, mut from, to }, mut total) = (Displacement::of(step), total);
                while from != to {
                    let next = grid.beside[from][direction as usize] as usize;
                    total = manhattan.moved(total, packing.get(state, next), std::mem::replace(&mut from, next), next);
                }
                total
            }
            Self::Routes(distances) => {
                let Displacement { from, to, .. } = Displacement::of(step);
                match &distances[packing.get(state, to) as usize][..] {
                    [] => total,
                    distances => added(total.saturating_sub(distances[from].into()), distances[to]),
                }
            }
            Self::Tolerant(terms, tolerance) => terms.total_without_greatest(*tolerance, packing, state),
        }
    }

    /// The fewest moves that cover `total`.
    #[inline(always)]
    pub fn moves(&self, total: u32) -> u32 {
        let terms = if let Self::Tolerant(terms, _) = self { terms } else { self };
        if let &Self::Pushes(_, _, tiles) = terms { total.div_ceil(tiles) } else { total }
    }
}

#[inline(always)]
fn added(total: u32, distance: u16) -> u32 {
    if distance == NEVER || total == UNREACHABLE { UNREACHABLE } else { (total + u32::from(distance)).min(MOST) }
}

/// For each slot, the moves that a lone piece of `class` needs, by breadth-first search from its goal slots.
fn distances(layout: &Layout, routes: &Routes, class: Class) -> Vec<u16> {
    let is_home = |slot: &usize| layout.goals.iter().any(|goal| goal[*slot] == class);
    let (mut distances, mut queue) = (vec![NEVER; layout.slots()], Vec::from_iter((0..layout.slots()).filter(is_home)));
    queue.iter().for_each(|&home| distances[home] = 0);
    let (mut done, mut displacements) = (0, Vec::new());
    while let Some(&from) = queue.get(done) {
        let moves = distances[from] + 1;
        // A slide goes on past a slot that another has reached in as many moves.
        let enters = |to: usize| {
            let is_new = distances[to] == NEVER && routes.fits(class, to, |_| true);
            if is_new {
                distances[to] = moves;
                queue.push(to);
            }
            is_new || (routes.reach == Reach::Slide && distances[to] == moves)
        };
        routes.moves_of(class, from, Traversal::Backwards, enters, &mut displacements);
        displacements.clear();
        done += 1;
    }
    distances
}
