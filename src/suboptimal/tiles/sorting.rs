//! Brings all tiles of a large board near their homes at once.
//!
//! To carry one tile a step takes three to five shifts, and the others move other tiles at random. Here instead a beam
//! lowers the sum of the tiles' squared distances, so that nearly every shift takes some tile its way. A random n×n
//! board is sorted to within a few cells in about 0.8n³ shifts, where its Manhattan distance is 0.67n³.
//!
//! The difficulty is to keep the empty cell moving over the whole board. Most tiles want to go inwards, so the empty
//! cell gains by going outwards. That gain is only borrowed, since it must come back, but a beam cannot see so far and
//! would stay in a corner for ever. So the empty cell gets a [`Potential`] that cancels this drift. What is left is the
//! gain from moving tiles past each other.
//!
//! Let `g(a, b)` be what the tiles' cost changes by when the empty cell goes from `a` to its neighbour `b`. The
//! potential `p` makes `(g(a, b) - g(b, a)) / 2 + p(b) - p(a)` least in the sum of squares. This is Poisson's equation
//! on the board's graph, and successive over-relaxation solves it. A further source in that equation draws the empty
//! cell to where tiles are further from home than elsewhere, so that no part of the board is left behind.

use itertools::Itertools;

use super::beam::Beam;
use super::costs::TileCosts;
use super::evaluation::Evaluation;
use super::graph::Cell;
use super::pacer::Pacer;
use crate::control::{Limits, Stop};
use crate::space::{Class, Shift};

/// The board is sorted when its misplaced tiles are on average so far from home.
const SORTED_DISTANCE: f64 = 3.5;
/// About how many shifts it takes to lower the sum of the distances by one.
const SHIFTS_PER_DISTANCE: f64 = 1.3;
/// The beam's own shifts change the drift, enough to trap it. So the potential is fitted again after so many depths, in
/// so many cells around those shifts, by so many sweeps.
const LOCAL_DEPTHS: usize = 48;
const LOCAL_CELLS: usize = 160;
const LOCAL_SWEEPS: usize = 4;
/// The potential is fitted everywhere after one depth for so many cells, by so many sweeps.
const CELLS_PER_DEPTH: usize = 4;
const SWEEPS: usize = 8;
/// Sorting is given up after so many of those periods in which the distances have not fallen by so much for each depth.
const MOST_IDLE_PERIODS: usize = 6;
const LEAST_PROGRESS: f64 = 0.15;
/// How strongly the empty cell is drawn to tiles that are far from home.
const ATTRACTION: f32 = 2.0;
/// The factor of over-relaxation is `2 / (1 + DAMPING / side)`. On a square, π would converge soonest in the end, but a
/// few sweeps do better with more.
const DAMPING: f32 = 6.0;

/// How far the tiles of a position are from their homes.
struct Disorder {
    distances: u64,
    misplaced: u64,
}

impl Disorder {
    fn of(position: &[Class], tiles: &TileCosts) -> Self {
        let distances = (0..).zip(position).map(|(cell, &class)| u64::from(tiles.distance(class, cell)));
        let (distances, misplaced) = distances.fold((0, 0), |(sum, count), one| (sum + one, count + one.min(1)));
        Self { distances, misplaced }
    }

    /// About how many depths of sorting are left.
    fn depths_left(&self) -> usize {
        (SHIFTS_PER_DISTANCE * (self.distances as f64 - SORTED_DISTANCE * self.misplaced as f64)) as usize
    }
}

/// Returns shifts that sort `start`, as far as that goes well. The time of `later_depths` is kept for what follows.
pub fn sort(
    evaluation: &mut Evaluation<'_>,
    start: &[Class],
    (pacer, later_depths): (&mut Pacer<'_>, usize),
    limits: &Limits<'_>,
) -> Result<Vec<Shift>, Stop> {
    let (graph, mut disorder) = (evaluation.graph, Disorder::of(start, &evaluation.tiles));
    if disorder.depths_left() == 0 {
        return Ok(Vec::new());
    }
    let mut potential = Potential { values: vec![0.0; start.len()], mean_gain: 0.0 };
    potential.fit_everywhere(evaluation, start, 2 * start.len().isqrt(), limits)?;
    let (mut beam, period) = (Beam::new(evaluation, start), start.len() / CELLS_PER_DEPTH + 1);
    // The sum of the distances when there last was progress, and the depth then.
    let (mut least, mut useful) = (disorder.distances, 0);
    while disorder.depths_left() > 0 && beam.depth <= useful + MOST_IDLE_PERIODS * period && !beam.has_ended() {
        let end = beam.depth + period;
        while beam.depth < end && !beam.has_ended() {
            let (before, most_depths) = (beam.depth, LOCAL_DEPTHS.min(end - beam.depth));
            pacer.advance(&mut beam, evaluation, disorder.depths_left() + later_depths, most_depths)?;
            let visited = beam.path().iter().skip(before).map(|&[from, _]| from).sorted_unstable().dedup();
            let near = graph.breadth_first(&visited.collect_vec(), LOCAL_CELLS);
            let near = near.into_iter().map(|(cell, ..)| cell).collect_vec();
            potential.fit(evaluation, |cell| beam.class_in(cell), &near, LOCAL_SWEEPS, limits)?;
        }
        let position = (0..start.len() as Cell).map(|cell| beam.class_in(cell)).collect_vec();
        disorder = Disorder::of(&position, &evaluation.tiles);
        if (disorder.distances as f64) < least as f64 - LEAST_PROGRESS * period as f64 {
            (least, useful) = (disorder.distances, beam.depth);
        }
        potential.fit_everywhere(evaluation, &position, SWEEPS, limits)?;
    }
    Ok(beam.path().iter().take(useful).copied().collect())
}

/// What an empty cell costs in each cell.
struct Potential {
    values: Vec<f32>,
    /// The mean of `best_gain` over the board.
    mean_gain: f32,
}

impl Potential {
    fn fit_everywhere(
        &mut self,
        evaluation: &mut Evaluation<'_>,
        position: &[Class],
        sweeps: usize,
        limits: &Limits<'_>,
    ) -> Result<(), Stop> {
        let cells = Vec::from_iter(0..position.len() as Cell);
        let gains = cells.iter().map(|&cell| best_gain(evaluation, position[cell as usize], cell));
        self.mean_gain = gains.sum::<f32>() / cells.len() as f32;
        self.fit(evaluation, |cell| position[cell as usize], &cells, sweeps, limits)
    }

    /// Fits the values of some `cells` to the position, and gives them to `evaluation`.
    fn fit(
        &mut self,
        evaluation: &mut Evaluation<'_>,
        class_in: impl Fn(Cell) -> Class,
        cells: &[Cell],
        sweeps: usize,
        limits: &Limits<'_>,
    ) -> Result<(), Stop> {
        let (graph, tiles, values) = (evaluation.graph, &evaluation.tiles, &mut self.values);
        let attraction = ATTRACTION / (graph.len() as f32).sqrt();
        let source = |&cell: &Cell| {
            let class = class_in(cell);
            let drift = |next| (tiles.change(class_in(next), [next, cell]) - tiles.change(class, [cell, next])) as f32;
            let excess = best_gain(evaluation, class, cell) - self.mean_gain;
            graph.neighbours(cell).map(drift).sum::<f32>() / 2.0 - attraction * excess
        };
        let sources = cells.iter().map(source).collect_vec();
        let relaxation = (2.0 / (1.0 + DAMPING / (cells.len() as f32).sqrt())).max(1.0);
        for _ in 0..sweeps {
            limits.check()?;
            for (&cell, source) in cells.iter().zip(&sources) {
                let (links, own) = (&graph.links[cell as usize], values[cell as usize]);
                let residual = links.iter().map(|&next| values[next as usize] - own).sum::<f32>() + source;
                values[cell as usize] += relaxation / links.len().max(1) as f32 * residual;
            }
        }
        cells.iter().for_each(|&cell| evaluation.potential[cell as usize] = values[cell as usize] as i32);
        Ok(())
    }
}

/// The most that one shift of a piece of `class` from `cell` can gain.
#[inline(always)]
fn best_gain(evaluation: &Evaluation<'_>, class: Class, cell: Cell) -> f32 {
    evaluation.graph.neighbours(cell).map(|next| -evaluation.tiles.change(class, [cell, next])).fold(0, i32::max) as f32
}
