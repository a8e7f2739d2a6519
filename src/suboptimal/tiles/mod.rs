//! Good solutions for one-cell tiles, on any board or graph.
//!
//! [`Tiles`] finishes the cells of a [`Graph`] one after another, as a person would, in an order that keeps the
//! unfinished cells connected (compare Parberry, 1995). Each cell is one *stage*. A [`WorkingBoard`] carries the right
//! tile there with the help of an empty cell, and where that is impossible, as at the end of a row, `window` places it
//! by group theory.
//!
//! That gives a first solution at once. Later rounds run a `beam` search, guided by an [`Evaluation`]. On a large board
//! they begin with `sorting`, which brings all tiles near their homes. A second beam finishes the board, and uses a
//! stage only to get out of a local minimum.

mod beam;
mod board;
mod costs;
mod evaluation;
mod graph;
mod pacer;
mod pairs;
mod sorting;
#[cfg(test)]
mod tests;
mod weights;
mod window;

use beam::Beam;
use board::WorkingBoard;
use evaluation::Evaluation;
use graph::Cell;
pub use graph::Graph;
use itertools::Itertools;
use pacer::Pacer;
use rand::RngExt;
use rand::seq::SliceRandom;
use weights::Weights;

use super::{Algorithm, Found, MOST_MOVES, Random, Round};
use crate::control::{Limits, Stop};
use crate::platform::Instant;
use crate::space::{ANY, Class, EMPTY, Layout, Shift};

/// The stages are given up after so many attempts have failed.
const MOST_FAILURES: usize = 24;
/// The most cells of a window, in early attempts and in later ones. A large window is slow, and another choice among
/// identical tiles may need none.
const WINDOWS: [usize; 2] = [60, 400];
/// A beam hands over to a stage after so many depths without a better position.
const PATIENCE: usize = 30;

/// After so many failures, a large board gets the larger windows.
const FAILURES_WITH_SMALL_WINDOWS: usize = 4;
/// After a failure, the chance that a stage takes the second nearest of identical tiles, so that attempts differ.
const VARIATION: f64 = 0.3;
/// The chance that a tile in a cell which the goal leaves open is to stay there, in successive attempts. Staying saves
/// moves, but may ask for a position that cannot be reached.
const CHANCES_TO_STAY: [f64; 3] = [1.0, 0.8, 0.0];
/// A beam is worth beginning only if it has time for so many nodes for each shift of the first solution.
const NODES_PER_SHIFT: f64 = 5.0;
/// A board does better without sorting unless some cell is so far from the one that is finished last.
const LEAST_SORTED_DISTANCE: u32 = 19;
/// Until it has been measured, finishing a sorted board is expected to take so many depths for each cell.
const DEPTHS_PER_CELL: usize = 10;
/// A depth of finishing gets so many times as long as one of sorting. Its nodes are slower, and width gains more there.
const FINISHING_WEIGHT: usize = 6;

pub struct Tiles<'a> {
    layout: &'a Layout,
    graph: Graph,
    start: &'a [Class],
    failures: usize,
    /// The goal that was last reached, with a class for every cell, and the shifts that it took.
    reached: Option<(Vec<Class>, usize)>,
    /// The number of depths that the last round went through to finish the board.
    depths: Option<usize>,
}

impl<'a> Tiles<'a> {
    /// Returns `None` unless all pieces are tiles that may move in every direction.
    pub fn new(layout: &'a Layout, start: &'a [Class]) -> Option<Self> {
        Some(Self { layout, graph: Graph::new(layout)?, start, failures: 0, reached: None, depths: None })
    }

    /// `goal` with a piece for every cell. The pieces that it does not name go to its open cells, within their own
    /// component of the board: at first they stay where they are, and after failures they go at random.
    fn completed(&self, goal: &[Class], random: &mut Random) -> Vec<Class> {
        let (mut goal, mut is_seen) = (goal.to_vec(), vec![false; goal.len()]);
        for root in 0..goal.len() {
            if is_seen[root] || goal[root] != ANY {
                continue;
            }
            let reached = self.graph.breadth_first(&[root as Cell], usize::MAX);
            let mut component = reached.into_iter().map(|(cell, ..)| cell as usize).collect_vec();
            let mut left = component.iter().map(|&cell| self.start[cell]).counts();
            component.iter().for_each(|&cell| is_seen[cell] = true);
            let mut takes =
                |class: Class| left.get_mut(&class).filter(|left| **left > 0).map(|left| *left -= 1).is_some();
            component.extract_if(.., |cell| goal[*cell] != ANY).for_each(|cell| _ = takes(goal[cell]));
            let kept = CHANCES_TO_STAY[self.failures / self.layout.goals.len() % CHANCES_TO_STAY.len()];
            component
                .extract_if(.., |cell| random.random_bool(kept) && takes(self.start[*cell]))
                .for_each(|cell| goal[cell] = self.start[cell]);
            component.shuffle(random);
            let rest = left.into_iter().sorted_unstable().flat_map(|(class, count)| std::iter::repeat_n(class, count));
            component.into_iter().zip(rest).for_each(|(cell, class)| goal[cell] = class);
        }
        goal
    }

    /// The cells in the order of the stages. Each component of the board ends with a cell that is empty in the goal.
    fn order(&self, goal: &[Class]) -> Vec<Cell> {
        let (mut order, mut is_seen) = (Vec::new(), vec![false; goal.len()]);
        for root in (0..goal.len()).rev().filter(|&cell| goal[cell] == EMPTY) {
            if !is_seen[root] {
                order.extend(
                    self.graph.peeling_order(root as Cell).into_iter().inspect(|&cell| is_seen[cell as usize] = true),
                );
            }
        }
        order
    }

    /// Finishes one cell after another, and returns the shifts unless a stage fails. Before each stage, `prelude` may
    /// make any shifts; this is where the beam search comes in.
    fn by_stages(
        &self,
        goal: &[Class],
        prelude: &mut dyn FnMut(&WorkingBoard<'_>) -> Result<Vec<Shift>, Stop>,
        random: &mut Random,
        limits: &Limits<'_>,
    ) -> Result<Option<Vec<Shift>>, Stop> {
        let (order, mut board) = (self.order(goal), WorkingBoard::new(&self.graph, self.start, &self.layout.counts));
        let (most, mut done) =
            (WINDOWS[usize::from(self.failures >= FAILURES_WITH_SMALL_WINDOWS || goal.len() <= WINDOWS[1])], 0);
        let is_right = |board: &WorkingBoard<'_>, cell: Cell| board.class(cell) == goal[cell as usize];
        // Each prelude must be followed by a stage that has not been made before, or the two could undo each other for
        // ever.
        let mut furthest = 0;
        while let Some(&cell) = order.get(done) {
            limits.check()?;
            limits.allow(3 * size_of_val(&*board.shifts) as u64 / 2 + 200 * goal.len() as u64)?;
            if !is_right(&board, cell) && done >= furthest {
                let shifts = prelude(&board)?;
                furthest = done + 1;
                if !shifts.is_empty() {
                    shifts.into_iter().for_each(|shift| board.shift(shift));
                    board.is_done.fill(false);
                    done = 0;
                    while order.get(done).is_some_and(|&cell| is_right(&board, cell)) {
                        (board.is_done[order[done] as usize], done) = (true, done + 1);
                    }
                    furthest = furthest.max(done + 1);
                    continue;
                }
            }
            if !is_right(&board, cell) {
                board.carry(goal[cell as usize], cell, self.failures > 0 && random.random_bool(VARIATION));
            }
            let is_placed = is_right(&board, cell) || window::place(&mut board, goal, (cell, most), random, limits)?;
            if !is_placed || board.shifts.len() as u64 > MOST_MOVES {
                return Ok(None);
            }
            (board.is_done[cell as usize], done) = (true, done + 1);
        }
        Ok((board.classes == goal).then_some(board.shifts))
    }

    /// Solves each component as one window. In corridors, few of the ways to complete a goal can be reached, so this
    /// takes only the empty cells from `goal`, and the rest from the goal as it was `asked`. It leaves in `goal` the
    /// position that it reaches.
    fn all_at_once(
        &self,
        asked: &[Class],
        goal: &mut Vec<Class>,
        round: &mut Round<'_>,
    ) -> Result<Option<Vec<Shift>>, Stop> {
        let loose =
            asked.iter().zip(&*goal).map(|(&asked, &class)| if class == EMPTY { EMPTY } else { asked }).collect_vec();
        let mut board = WorkingBoard::new(&self.graph, self.start, &self.layout.counts);
        for root in loose.iter().positions(|&class| class == EMPTY) {
            let whole = window::Window::new(&self.graph, root as Cell, usize::MAX);
            let is_first = whole.cells.iter().all(|&cell| loose[cell as usize] != EMPTY || cell as usize >= root);
            if is_first && !window::place_all(&mut board, &loose, &whole, round.random, &round.limits)? {
                return Ok(None);
            }
        }
        *goal = board.classes;
        Ok(asked.iter().zip(&*goal).all(|(asked, class)| [ANY, *class].contains(asked)).then_some(board.shifts))
    }

    /// Solves again with a beam as wide as the round's time allows. The first solution took so many `shifts`.
    fn by_beam(&mut self, goal: &[Class], shifts: usize, round: &mut Round<'_>) -> Result<Option<Vec<Shift>>, Stop> {
        let began = Instant::now();
        let (counts, order, memory) = (&self.layout.counts, self.order(goal), round.limits.memory);
        let evaluate = |weights| Evaluation::new(&self.graph, (goal, counts), &order, weights, memory / 2);
        let Some(mut finishing) = evaluate(Weights::for_finishing(&self.graph, counts)) else { return Ok(None) };
        let from_last = self.graph.breadth_first(order.last().copied().as_slice(), usize::MAX);
        let is_large = from_last.last().is_some_and(|&(_, distance, _)| distance >= LEAST_SORTED_DISTANCE);
        let mut sorting = is_large.then(|| evaluate(Weights::for_sorting())).flatten();
        // The solution is held several times over: by each thread's board and path, by the beam and by the stages.
        let paths = (2 * round.limits.threads + 2) * shifts * size_of::<Shift>();
        let limits = round.limits.beside(finishing.bytes() + sorting.as_ref().map_or(0, Evaluation::bytes));
        let seconds = round.seconds - began.elapsed().as_secs_f64();
        let mut pacer = Pacer::new(seconds, counts[0], limits.beside(paths as u64));
        let expected = self.depths.unwrap_or((shifts * 3 / 4).min(DEPTHS_PER_CELL * goal.len()));
        let mut sorting_depths = 0;
        let mut prelude = |board: &WorkingBoard<'_>| {
            let (mut position, mut path) = (board.classes.clone(), Vec::new());
            if let Some(mut sorting) = sorting.take() {
                path = sorting::sort(&mut sorting, &position, (&mut pacer, FINISHING_WEIGHT * expected), &limits)?;
                path.iter().for_each(|&[from, to]| position.swap(from as usize, to as usize));
                sorting_depths = pacer.depths;
            }
            let mut beam = Beam::new(&mut finishing, &position);
            while !beam.has_ended() && beam.idle_depths() <= PATIENCE {
                // It may take more depths than expected, so some time is always kept back.
                let left = (sorting_depths + expected).saturating_sub(pacer.depths).max(expected / 12 + 4);
                pacer.advance(&mut beam, &finishing, left, PATIENCE)?;
            }
            path.extend(beam.into_best_path());
            Ok(path)
        };
        let found = self.by_stages(goal, &mut prelude, round.random, &limits);
        *round.expanded += pacer.nodes;
        self.depths = Some(pacer.depths - sorting_depths);
        found
    }
}

impl Algorithm for Tiles<'_> {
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
            return Ok(Found::Exhausted);
        };
        Ok(shifts.map_or(Found::Nothing, |shifts| Found::Solution(self.layout.steps_of(&shifts), method)))
    }

    fn least_seconds(&self) -> f64 {
        let node_seconds = Pacer::node_seconds(self.layout.counts[0]);
        self.reached.as_ref().map_or(0.0, |(_, shifts)| NODES_PER_SHIFT * node_seconds * *shifts as f64)
    }
}
