//! How good a position is, for the beam.
//!
//! Each tile has a price that rises ever faster with its way home, so the empty cell helps far tiles as it passes.
//! That alone leaves stragglers all over a large board. So the cells are also finished in order, and the next one's
//! tile is in *focus*: it costs more, and draws the empty cell to it.

use super::floor::{Cell, Floor};
use crate::space::{Class, EMPTY, Shift};

/// The most distances that are listed, for classes whose rows and columns do not tell them.
const MOST_DISTANCES: usize = 1 << 22;
/// The price of a tile beside its home.
const UNIT: f64 = 32.0;

/// What a beam makes of the prices. All but the first two are in the price of a tile beside its home.
#[derive(Clone, Copy, Debug)]
pub struct Taste {
    /// Of a tile's distance.
    pub power: f64,
    /// For two tiles in the line of their homes, in the wrong order.
    pub conflict: f64,
    /// So many last cells have no focus.
    pub free: usize,
    /// For each cell between the tile in focus and its home, and between it and the empty cell.
    pub focus: [f64; 2],
    /// For each finished cell that is disturbed.
    pub breach: f64,
    /// For finishing a cell.
    pub reward: f64,
}

impl Taste {
    /// What did best on random square boards of about so many cells.
    pub fn of(cells: usize) -> Self {
        let middling = Self { power: 1.8, conflict: 4.0, free: 20, focus: [3.0, 1.5], breach: 2.0, reward: 2.0 };
        match cells {
            ..=40 => Self { power: 1.5, conflict: 3.0, free: cells, ..middling },
            41..=300 => middling,
            _ => Self { power: 1.3, conflict: 0.0, focus: [6.0, 3.0], reward: 15.0, ..middling },
        }
    }
}

/// What a position's score is updated from.
#[derive(Clone, Copy)]
pub struct Standing {
    prices: i64,
    /// How many cells have been finished, and how many of those are disturbed now.
    done: u32,
    breaches: u32,
}

impl Standing {
    pub fn is_sound(&self) -> bool {
        self.breaches == 0
    }
}

const NO_PLACE: [i32; 2] = [-1; 2];

#[derive(Clone, Copy)]
struct Home {
    place: [i32; 2],
    /// Where its distances begin, if they are listed.
    listed: Option<u32>,
}

pub struct Prices<'a> {
    pub floor: &'a Floor,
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
    breach: i64,
    reward: i64,
    /// For each number of finished cells that has been met, what keeps the score from jumping with the focus.
    offsets: Vec<i64>,
}

impl<'a> Prices<'a> {
    pub const SOLVED: i64 = i64::MIN >> 10;

    /// It is none if there would be too many distances.
    pub fn new(
        floor: &'a Floor,
        (goal, counts): (&'a [Class], &'a [usize]),
        order: &'a [Cell],
        taste: Taste,
        memory: u64,
    ) -> Option<Self> {
        let most = MOST_DISTANCES.min(memory as usize / 8);
        let lists_all = floor.is_graph || (!floor.is_plain && counts.len() * floor.len() <= most);
        let mut cells_of = vec![Vec::new(); counts.len()];
        (0..)
            .zip(goal)
            .filter(|&(_, &class)| class != EMPTY)
            .for_each(|(cell, &class)| cells_of[class as usize].push(cell));
        let (mut homes, mut distances) = (vec![Home { place: NO_PLACE, listed: None }; counts.len()], Vec::new());
        for (home, cells) in homes.iter_mut().zip(&cells_of).filter(|(_, cells)| !cells.is_empty()) {
            home.place = if cells.len() == 1 { floor.places[cells[0] as usize] } else { NO_PLACE };
            if lists_all || cells.len() > 1 {
                let first = Some(distances.len()).filter(|first| first + floor.len() <= most)?;
                home.listed = Some(first as u32);
                distances.resize(first + floor.len(), 0);
                for (cell, distance, _) in floor.flood(cells, usize::MAX) {
                    distances[first + cell as usize] = distance.min(u16::MAX.into()) as u16;
                }
            }
        }
        let (order, mut ranks) = (&order[..order.len().saturating_sub(taste.free)], vec![u32::MAX; goal.len()]);
        order.iter().zip(0..).for_each(|(&cell, rank)| ranks[cell as usize] = rank);
        let lines = [0, 1].map(|axis| {
            let mut lines = Vec::new();
            for (cell, place) in (0..).zip(&floor.places).filter(|_| taste.conflict > 0.0 && !floor.is_graph) {
                lines.resize(lines.len().max(place[axis] as usize + 1), Vec::new());
                lines[place[axis] as usize].push(cell);
            }
            lines
        });
        let scaled = |price: f64| (price * UNIT) as i64;
        Some(Self {
            by_distance: (0..1024).map(|distance| scaled(f64::from(distance).powf(taste.power))).collect(),
            focus: [taste.focus[0], if counts[0] == 1 { taste.focus[1] } else { 0.0 }].map(scaled),
            conflict: scaled(taste.conflict),
            lines,
            breach: scaled(taste.breach),
            reward: scaled(taste.reward),
            offsets: Vec::new(),
            floor,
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
                let here = self.floor.places[cell as usize];
                (row.abs_diff(here[0]) + column.abs_diff(here[1])) as usize
            }
        }
    }

    #[inline(always)]
    fn of(&self, class: Class, cell: Cell) -> i64 {
        self.by_distance[self.distance(class, cell).min(self.by_distance.len() - 1)]
    }

    /// The tiles that a tile in `cell` must pass within its line, if that line across `axis` is its home's.
    #[inline(always)]
    fn conflicts(&self, class: Class, cell: Cell, axis: usize, class_in: impl Fn(Cell) -> Class) -> i64 {
        let (home, mut count) = (self.homes[class as usize].place, 0);
        if home[axis] == self.floor.places[cell as usize][axis] {
            for &other in self.lines[axis].get(home[axis] as usize).into_iter().flatten() {
                let its = self.homes[class_in(other) as usize].place;
                count += i64::from(
                    (its[axis] == home[axis]) & (other != cell) & ((its[1 - axis] < home[1 - axis]) != (other < cell)),
                );
            }
        }
        count
    }

    pub fn begin(&mut self, classes: &[Class]) -> Standing {
        let prices = (0..)
            .zip(classes)
            .filter(|&(_, &class)| class != EMPTY)
            .map(|(cell, &class)| self.of(class, cell))
            .sum::<i64>();
        let conflicts = itertools::iproduct!((0..).zip(classes), 0..2)
            .map(|((cell, &class), axis)| self.conflicts(class, cell, axis, |cell| classes[cell as usize]));
        let prices = prices + self.conflict * (conflicts.sum::<i64>() / 2);
        let done = self.order.iter().take_while(|&&cell| classes[cell as usize] == self.goal[cell as usize]).count();
        self.offsets = vec![0; done + 1];
        Standing { prices, done: done as u32, breaches: 0 }
    }

    /// `class_in` tells the position after a tile of `class` has made this shift.
    #[inline(always)]
    pub fn after(
        &self,
        mut standing: Standing,
        class: Class,
        [from, to]: Shift,
        class_in: impl Fn(Cell) -> Class,
    ) -> Standing {
        standing.prices += self.of(class, to) - self.of(class, from);
        if self.conflict > 0 {
            let axis = usize::from(self.floor.places[from as usize][0] == self.floor.places[to as usize][0]);
            standing.prices += self.conflict
                * (self.conflicts(class, to, axis, &class_in) - self.conflicts(class, from, axis, &class_in));
        }
        for (cell, old, new) in [(from, class, EMPTY), (to, EMPTY, class)] {
            if self.ranks[cell as usize] < standing.done {
                let wanted = self.goal[cell as usize];
                standing.breaches = standing.breaches + u32::from(old == wanted) - u32::from(new == wanted);
            }
        }
        let is_right = |&cell: &Cell| class_in(cell) == self.goal[cell as usize];
        while standing.breaches == 0 && self.order.get(standing.done as usize).is_some_and(is_right) {
            standing.done += 1;
        }
        standing
    }

    /// Less is better. `place_of` tells where a class of one tile is, and `empty` is the last cell to be emptied.
    #[inline(always)]
    pub fn score(
        &mut self,
        Standing { prices, done, breaches }: Standing,
        place_of: impl Fn(Class) -> Cell,
        empty: Cell,
    ) -> i64 {
        let focus = self.order.get(done as usize).map_or(0, |&cell| {
            let class = self.goal[cell as usize];
            let place = if class != EMPTY && self.counts[class as usize] == 1 { place_of(class) } else { cell };
            let [rows, columns] = self.floor.apart(place, empty);
            let way = if place == cell { 0 } else { self.distance(class, place) as i64 };
            self.focus[0] * way + self.focus[1] * i64::from(rows + columns)
        });
        if self.offsets.len() <= done as usize {
            self.offsets.resize(done as usize + 1, self.offsets[self.offsets.len() - 1] - focus - self.reward);
        }
        if prices == 0 {
            Self::SOLVED
        } else {
            prices + focus + self.breach * i64::from(breaches) + self.offsets[done as usize]
        }
    }
}
