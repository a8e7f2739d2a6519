//! Good solutions for one-cell tiles, on any board or graph.
//!
//! The cells of a `floor` are finished one after another. A `yard` carries each tile home, and where that cannot be
//! done a `window` places it. Given time, a `beam` goes first, and the stages only get it out of where it sticks.

mod beam;
mod floor;
mod prices;
mod window;
mod yard;

use beam::NODE_BYTES;
use floor::Cell;
pub use floor::Floor;
use itertools::Itertools;
use prices::{Prices, Taste};
use rand::RngExt;
use rand::seq::SliceRandom;
use yard::Yard;

use super::{Finder, Found, MOST_MOVES, Random, Round};
use crate::control::{Limits, Stop};
use crate::platform::Instant;
use crate::space::{ANY, Class, EMPTY, Layout, Shift};

/// The stages are tried so often before they are given up.
const MOST_FAILURES: usize = 24;
/// The most cells of a window. The first tries have smaller ones, as another choice of identical tiles may need none.
const WINDOWS: [usize; 2] = [60, 400];
/// A beam hands over to a stage after so many depths with nothing better.
const PATIENCE: usize = 30;

pub struct Tiles<'a> {
    layout: &'a Layout,
    floor: Floor,
    start: &'a [Class],
    failures: usize,
    /// The goal that was last reached, with a class for every cell, and the shifts that it took.
    reached: Option<(Vec<Class>, usize)>,
    /// The depths that the last beam went through, and what a node took.
    depths: usize,
    node_seconds: f64,
}

/// Sets a beam's width so that it ends in time.
struct Throttle {
    began: Instant,
    seconds: f64,
    node_seconds: f64,
    nodes: u64,
    /// Those of earlier descents, and those that all are expected to take.
    depths: usize,
    expected: usize,
    most: usize,
}

impl Throttle {
    fn width(&mut self, depth: usize, nodes: u64) -> usize {
        let spent = self.began.elapsed().as_secs_f64();
        self.nodes += nodes;
        if spent > self.seconds / 20.0 {
            self.node_seconds = spent / self.nodes.max(1) as f64;
        }
        let left = self.expected.saturating_sub(self.depths + depth).max(self.expected / 12 + 4);
        (((self.seconds - spent) / self.node_seconds / left as f64) as usize).clamp(4, self.most.max(4))
    }
}

impl<'a> Tiles<'a> {
    pub fn new(layout: &'a Layout, start: &'a [Class]) -> Option<Self> {
        let floor = Floor::new(layout)?;
        let node_seconds = 6e-8 + 2e-8 * layout.counts[0] as f64;
        Some(Self { layout, floor, start, failures: 0, reached: None, depths: 0, node_seconds })
    }

    /// `goal`, with the pieces that it leaves open dealt to its open cells: at first to those that have them now.
    fn completed(&self, goal: &[Class], random: &mut Random) -> Vec<Class> {
        let (mut goal, mut is_met) = (goal.to_vec(), vec![false; goal.len()]);
        for root in 0..goal.len() {
            if is_met[root] || goal[root] != ANY {
                continue;
            }
            let mut part =
                self.floor.flood(&[root as Cell], usize::MAX).into_iter().map(|met| met.0 as usize).collect_vec();
            let mut left = part.iter().map(|&cell| self.start[cell]).counts();
            part.iter().for_each(|&cell| is_met[cell] = true);
            let mut takes =
                |class: Class| left.get_mut(&class).filter(|left| **left > 0).map(|left| *left -= 1).is_some();
            part.extract_if(.., |cell| goal[*cell] != ANY).for_each(|cell| _ = takes(goal[cell]));
            let kept = [1.0, 0.8, 0.0][self.failures / self.layout.goals.len() % 3];
            part.extract_if(.., |cell| random.random_bool(kept) && takes(self.start[*cell]))
                .for_each(|cell| goal[cell] = self.start[cell]);
            part.shuffle(random);
            let rest = left.into_iter().sorted().flat_map(|(class, count)| std::iter::repeat_n(class, count));
            part.into_iter().zip(rest).for_each(|(cell, class)| goal[cell] = class);
        }
        goal
    }

    /// The cells in the order of the stages. Each part of the board ends with one that the goal has empty.
    fn order(&self, goal: &[Class]) -> Vec<Cell> {
        let (mut order, mut is_met) = (Vec::new(), vec![false; goal.len()]);
        for root in (0..goal.len()).rev().filter(|&cell| goal[cell] == EMPTY) {
            if !is_met[root] {
                order
                    .extend(self.floor.peeling(root as Cell).into_iter().inspect(|&cell| is_met[cell as usize] = true));
            }
        }
        order
    }

    /// `lead` may make any shifts before each stage.
    fn by_stages(
        &self,
        goal: &[Class],
        lead: &mut dyn FnMut(&Yard<'_>) -> Result<Vec<Shift>, Stop>,
        random: &mut Random,
        limits: &Limits<'_>,
    ) -> Result<Option<Vec<Shift>>, Stop> {
        let (order, mut yard) = (self.order(goal), Yard::new(&self.floor, self.start, &self.layout.counts));
        let (most, mut done) = (WINDOWS[usize::from(self.failures >= 4 || goal.len() <= WINDOWS[1])], 0);
        let is_right = |yard: &Yard<'_>, cell: Cell| yard.class(cell) == goal[cell as usize];
        // Each lead must be followed by a stage that has not been made before, or they could undo each other for ever.
        let mut furthest = 0;
        while let Some(&cell) = order.get(done) {
            limits.check()?;
            limits.allow(3 * size_of_val(&*yard.shifts) as u64 / 2 + 200 * goal.len() as u64)?;
            if !is_right(&yard, cell) && done >= furthest {
                let shifts = lead(&yard)?;
                furthest = done + 1;
                if !shifts.is_empty() {
                    shifts.into_iter().for_each(|shift| yard.shift(shift));
                    yard.is_done.fill(false);
                    done = 0;
                    while order.get(done).is_some_and(|&cell| is_right(&yard, cell)) {
                        (yard.is_done[order[done] as usize], done) = (true, done + 1);
                    }
                    furthest = furthest.max(done + 1);
                    continue;
                }
            }
            if !is_right(&yard, cell) {
                yard.carry(goal[cell as usize], cell, self.failures > 0 && random.random_bool(0.3));
            }
            let is_placed = is_right(&yard, cell) || window::place(&mut yard, goal, (cell, most), random, limits)?;
            if !is_placed || yard.shifts.len() as u64 > MOST_MOVES {
                return Ok(None);
            }
            (yard.is_done[cell as usize], done) = (true, done + 1);
        }
        Ok((yard.classes == goal).then_some(yard.shifts))
    }

    /// In corridors, few ways to complete a goal can be reached. This keeps only the empty cells of `goal`, and leaves
    /// in it what it reaches.
    fn all_at_once(
        &self,
        asked: &[Class],
        goal: &mut Vec<Class>,
        round: &mut Round<'_>,
    ) -> Result<Option<Vec<Shift>>, Stop> {
        let loose =
            asked.iter().zip(&*goal).map(|(&asked, &class)| if class == EMPTY { EMPTY } else { asked }).collect_vec();
        let mut yard = Yard::new(&self.floor, self.start, &self.layout.counts);
        for root in loose.iter().positions(|&class| class == EMPTY) {
            let tree = window::Tree::new(&self.floor, root as Cell, usize::MAX);
            let is_first = tree.cells.iter().all(|&cell| loose[cell as usize] != EMPTY || cell as usize >= root);
            if is_first && !window::place_all(&mut yard, &loose, &tree, round.random, &round.limits)? {
                return Ok(None);
            }
        }
        *goal = yard.classes;
        Ok(asked.iter().zip(&*goal).all(|(asked, class)| [ANY, *class].contains(asked)).then_some(yard.shifts))
    }

    fn by_beam(&mut self, goal: &[Class], shifts: usize, round: &mut Round<'_>) -> Result<Option<Vec<Shift>>, Stop> {
        let (counts, limits) = (&self.layout.counts, round.limits);
        let order = self.order(goal);
        let taste = Taste::of(goal.len());
        let Some(mut prices) = Prices::new(&self.floor, (goal, counts), &order, taste, limits.memory) else {
            return Ok(None);
        };
        let mut throttle = Throttle {
            began: Instant::now(),
            seconds: round.seconds,
            node_seconds: self.node_seconds,
            nodes: 0,
            depths: 0,
            expected: if self.depths > 0 { self.depths } else { shifts * 3 / 4 },
            most: (limits.memory / 2 / (NODE_BYTES + 128 * (counts[0] as u64).saturating_sub(1))) as usize,
        };
        let mut lead = |yard: &Yard<'_>| {
            let mut width = |depth, nodes| throttle.width(depth, nodes);
            let way = beam::descend(&mut prices, &yard.classes, PATIENCE, &mut width, &limits)?;
            throttle.depths += way.len() + PATIENCE;
            Ok(way)
        };
        let found = self.by_stages(goal, &mut lead, round.random, &limits);
        *round.expanded += throttle.nodes;
        (self.depths, self.node_seconds) = (throttle.depths.saturating_sub(PATIENCE), throttle.node_seconds);
        found
    }
}

impl Finder for Tiles<'_> {
    fn find(&mut self, round: &mut Round<'_>) -> Result<Found, Stop> {
        let (shifts, method) = if let Some((goal, shifts)) = self.reached.clone() {
            (self.by_beam(&goal, shifts, round)?, "beam search")
        } else if self.failures < MOST_FAILURES {
            let asked = &self.layout.goals[self.failures % self.layout.goals.len()];
            let mut goal = self.completed(asked, round.random);
            let shifts = if goal.contains(&ANY) {
                None
            } else if self.failures >= MOST_FAILURES / 4 && asked.contains(&ANY) && goal.len() <= WINDOWS[1] {
                self.all_at_once(asked, &mut goal, round)?
            } else {
                self.by_stages(&goal, &mut |_| Ok(Vec::new()), round.random, &round.limits)?
            };
            self.failures += usize::from(shifts.is_none());
            self.reached = shifts.as_ref().map(|shifts| (goal, shifts.len()));
            (shifts, "placing one tile after another")
        } else {
            return Ok(Found::Spent);
        };
        Ok(shifts.map_or(Found::Nothing, |shifts| Found::Solution(self.layout.steps_of(&shifts), method)))
    }

    fn least_seconds(&self) -> f64 {
        self.reached.as_ref().map_or(0.0, |(_, shifts)| 12.0 * self.node_seconds * *shifts as f64)
    }
}
