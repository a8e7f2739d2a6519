//! The beam search's evaluation function. It is not admissible, and need not be.
//!
//! Each tile costs a power of its distance from home. The power is above one, so that an empty cell gains most by
//! helping the far tiles that it passes. Linear conflicts (Hansson, Mayer and Yung, 1992) add to that. This alone
//! leaves stray tiles all over a large board. So the cells are also finished in order, and the tile for the next one is
//! in *focus*: its distance costs more, and it draws the empty cell towards it.
//!
//! An [`Evaluation`] holds the tables for one goal and its [`Weights`]. Each position carries its [`Terms`], which are
//! updated for each shift.

use super::graph::{Cell, Graph};
use crate::space::{Class, EMPTY, Shift};

/// The most entries in the table of distances, which serves where the Manhattan distance is not the true one.
const MOST_DISTANCES: usize = 1 << 22;
/// The cost of a tile beside its home. Scores are integers, so this sets their precision.
const UNIT: f64 = 32.0;

/// The weights of the evaluation's terms. Costs are in units of a tile that is beside its home.
#[derive(Clone, Copy, Debug)]
pub struct Weights {
    /// The power to which a tile's distance is raised.
    pub power: f64,
    /// The cost of a linear conflict: two tiles in the line of their homes, in the wrong order.
    pub conflict: f64,
    /// The number of last cells that are finished with no focus.
    pub unfocused: usize,
    /// The cost of each cell between the tile in focus and its home, and of each between it and the empty cell.
    pub focus: [f64; 2],
    /// The cost of each finished cell that is disturbed.
    pub disturbance: f64,
    /// What is gained by finishing a cell.
    pub reward: f64,
}

impl Weights {
    /// The weights that did best on random square boards of about so many cells.
    pub fn for_cells(cells: usize) -> Self {
        let middling =
            Self { power: 1.8, conflict: 4.0, unfocused: 20, focus: [3.0, 1.5], disturbance: 2.0, reward: 2.0 };
        match cells {
            ..=40 => Self { power: 1.5, conflict: 3.0, unfocused: cells, ..middling },
            41..=300 => middling,
            _ => Self { power: 1.3, conflict: 0.0, focus: [6.0, 3.0], reward: 15.0, ..middling },
        }
    }
}

/// The parts of a position's score that are updated incrementally.
#[derive(Clone, Copy)]
pub struct Terms {
    /// The sum of the tiles' costs and of their conflicts.
    cost: i64,
    /// How many cells have been finished, and how many of those are disturbed now.
    done: u32,
    disturbed: u32,
}

impl Terms {
    pub fn keeps_finished_cells(&self) -> bool {
        self.disturbed == 0
    }
}

const NO_PLACE: [i32; 2] = [-1; 2];

/// Where the goal has the tiles of one class.
#[derive(Clone, Copy)]
struct Home {
    /// The row and column, if the class has one tile.
    place: [i32; 2],
    /// Where its row of `distances` begins, if it has one.
    listed: Option<u32>,
}

pub struct Evaluation<'a> {
    pub graph: &'a Graph,
    goal: &'a [Class],
    counts: &'a [usize],
    /// The cells that are finished in focus, and each cell's place among them.
    order: &'a [Cell],
    ranks: Vec<u32>,
    homes: Vec<Home>,
    distances: Vec<u16>,
    by_distance: Vec<i64>,
    conflict: i64,
    /// Where conflicts count: for each axis, the cells at each place along it.
    lines: [Vec<Vec<Cell>>; 2],
    focus: [i64; 2],
    disturbance: i64,
    reward: i64,
    /// For each number of finished cells that has occurred, an offset that keeps the score from rising when the focus
    /// moves on to a tile that is far away.
    offsets: Vec<i64>,
}

impl<'a> Evaluation<'a> {
    pub const SOLVED: i64 = i64::MIN >> 10;

    /// Returns `None` if the table of distances would be too large.
    pub fn new(
        graph: &'a Graph,
        (goal, counts): (&'a [Class], &'a [usize]),
        order: &'a [Cell],
        weights: Weights,
        memory: u64,
    ) -> Option<Self> {
        let most = MOST_DISTANCES.min(memory as usize / 8);
        let lists_all = graph.is_gridless || (!graph.is_plain && counts.len().saturating_mul(graph.len()) <= most);
        let mut cells_of = vec![Vec::new(); counts.len()];
        (0..)
            .zip(goal)
            .filter(|&(_, &class)| class != EMPTY)
            .for_each(|(cell, &class)| cells_of[class as usize].push(cell));
        let (mut homes, mut distances) = (vec![Home { place: NO_PLACE, listed: None }; counts.len()], Vec::new());
        for (home, cells) in homes.iter_mut().zip(&cells_of).filter(|(_, cells)| !cells.is_empty()) {
            home.place = if cells.len() == 1 { graph.places[cells[0] as usize] } else { NO_PLACE };
            if lists_all || cells.len() > 1 {
                let first = Some(distances.len()).filter(|first| first + graph.len() <= most)?;
                home.listed = Some(first as u32);
                distances.resize(first + graph.len(), 0);
                for (cell, distance, _) in graph.breadth_first(cells, usize::MAX) {
                    distances[first + cell as usize] = distance.min(u16::MAX.into()) as u16;
                }
            }
        }
        let (order, mut ranks) = (&order[..order.len().saturating_sub(weights.unfocused)], vec![u32::MAX; goal.len()]);
        order.iter().zip(0..).for_each(|(&cell, rank)| ranks[cell as usize] = rank);
        let lines = [0, 1].map(|axis| {
            let mut lines = Vec::new();
            for (cell, place) in (0..).zip(&graph.places).filter(|_| weights.conflict > 0.0 && !graph.is_gridless) {
                lines.resize(lines.len().max(place[axis] as usize + 1), Vec::new());
                lines[place[axis] as usize].push(cell);
            }
            lines
        });
        let scaled = |weight: f64| (weight * UNIT) as i64;
        Some(Self {
            by_distance: (0..1024).map(|distance| scaled(f64::from(distance).powf(weights.power))).collect(),
            focus: [weights.focus[0], if counts[0] == 1 { weights.focus[1] } else { 0.0 }].map(scaled),
            conflict: scaled(weights.conflict),
            lines,
            disturbance: scaled(weights.disturbance),
            reward: scaled(weights.reward),
            offsets: Vec::new(),
            graph,
            goal,
            counts,
            order,
            ranks,
            homes,
            distances,
        })
    }

    #[inline(always)]
    fn distance(&self, class: Class, cell: Cell) -> usize {
        let Home { place: [row, column], listed } = self.homes[class as usize];
        match listed {
            Some(first) => self.distances[(first + cell) as usize].into(),
            None => {
                let here = self.graph.places[cell as usize];
                (row.abs_diff(here[0]) + column.abs_diff(here[1])) as usize
            }
        }
    }

    #[inline(always)]
    fn tile_cost(&self, class: Class, cell: Cell) -> i64 {
        self.by_distance[self.distance(class, cell).min(self.by_distance.len() - 1)]
    }

    /// The linear conflicts of a tile in `cell`: the tiles that it must pass within its line across `axis`, if that
    /// line is its home's.
    #[inline(always)]
    fn conflicts(&self, class: Class, cell: Cell, axis: usize, class_in: impl Fn(Cell) -> Class) -> i64 {
        let (home, mut count) = (self.homes[class as usize].place, 0);
        if home[axis] == self.graph.places[cell as usize][axis] {
            for &other in self.lines[axis].get(home[axis] as usize).into_iter().flatten() {
                let its = self.homes[class_in(other) as usize].place;
                count += i64::from(
                    (its[axis] == home[axis]) & (other != cell) & ((its[1 - axis] < home[1 - axis]) != (other < cell)),
                );
            }
        }
        count
    }

    /// The terms of the position from which a beam starts, computed from scratch.
    pub fn begin(&mut self, classes: &[Class]) -> Terms {
        let cost = (0..)
            .zip(classes)
            .filter(|&(_, &class)| class != EMPTY)
            .map(|(cell, &class)| self.tile_cost(class, cell))
            .sum::<i64>();
        let conflicts = itertools::iproduct!((0..).zip(classes), 0..2)
            .map(|((cell, &class), axis)| self.conflicts(class, cell, axis, |cell| classes[cell as usize]));
        let cost = cost + self.conflict * (conflicts.sum::<i64>() / 2);
        let done = self.order.iter().take_while(|&&cell| classes[cell as usize] == self.goal[cell as usize]).count();
        self.offsets = vec![0; done + 1];
        Terms { cost, done: done as u32, disturbed: 0 }
    }

    /// The terms after a tile of `class` has made this shift. `class_in` tells the position after it.
    #[inline(always)]
    pub fn after(&self, mut terms: Terms, class: Class, [from, to]: Shift, class_in: impl Fn(Cell) -> Class) -> Terms {
        terms.cost += self.tile_cost(class, to) - self.tile_cost(class, from);
        if self.conflict > 0 {
            let axis = usize::from(self.graph.places[from as usize][0] == self.graph.places[to as usize][0]);
            terms.cost += self.conflict
                * (self.conflicts(class, to, axis, &class_in) - self.conflicts(class, from, axis, &class_in));
        }
        for (cell, old, new) in [(from, class, EMPTY), (to, EMPTY, class)] {
            if self.ranks[cell as usize] < terms.done {
                let wanted = self.goal[cell as usize];
                terms.disturbed = terms.disturbed + u32::from(old == wanted) - u32::from(new == wanted);
            }
        }
        let is_right = |&cell: &Cell| class_in(cell) == self.goal[cell as usize];
        while terms.disturbed == 0 && self.order.get(terms.done as usize).is_some_and(is_right) {
            terms.done += 1;
        }
        terms
    }

    /// Less is better. `place_of` tells where a class of one tile is, and `empty` is the last cell to be emptied.
    #[inline(always)]
    pub fn score(
        &mut self,
        Terms { cost, done, disturbed }: Terms,
        place_of: impl Fn(Class) -> Cell,
        empty: Cell,
    ) -> i64 {
        let focus = self.order.get(done as usize).map_or(0, |&cell| {
            let class = self.goal[cell as usize];
            let place = if class != EMPTY && self.counts[class as usize] == 1 { place_of(class) } else { cell };
            let [rows, columns] = self.graph.apart(place, empty);
            let path = if place == cell { 0 } else { self.distance(class, place) as i64 };
            self.focus[0] * path + self.focus[1] * i64::from(rows + columns)
        });
        if self.offsets.len() <= done as usize {
            self.offsets.resize(done as usize + 1, self.offsets[self.offsets.len() - 1] - focus - self.reward);
        }
        if cost == 0 {
            Self::SOLVED
        } else {
            cost + focus + self.disturbance * i64::from(disturbed) + self.offsets[done as usize]
        }
    }
}
