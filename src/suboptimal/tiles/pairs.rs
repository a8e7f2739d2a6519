//! What pairs of tiles on a grid cost, beyond the distances of each.
//!
//! Neighbours that lie to each other as their homes do can travel together, one behind the other, while those that
//! must pass each other need detours. So each two neighbours cost something by the offset between their homes. Linear
//! conflicts (Hansson, Mayer and Yung, 1992) are counted too: two tiles in the line of their homes, in the wrong order.

use itertools::{Itertools, iproduct};

use super::graph::{Cell, Graph};
use super::weights::{PairWeights, scaled};
use crate::space::{Class, EMPTY, Shift};

const DIRECTIONS: [[i32; 2]; 4] = [[-1, 0], [1, 0], [0, -1], [0, 1]];
/// How many cells touch one end of a shift or the other, if only at a corner.
const AROUND: usize = 10;
/// Homes that are further apart along an axis count as if they were so far, which saves working out their costs.
const REACH: i32 = 5;
/// The home of an empty cell, and of a tile that has several. Its index is far outside all tables.
const NO_HOME: Home = Home { place: [-1; 2], index: 1 << 30 };

#[derive(Clone, Copy)]
struct Home {
    place: [i32; 2],
    index: u32,
}

pub struct PairCosts<'a> {
    graph: &'a Graph,
    homes: Vec<Home>,
    /// For each cell and each direction of a shift from it, the cells around that shift. Where the board has none, it
    /// is the cell that the shift goes to, which is empty.
    around: Vec<[[Cell; AROUND]; 4]>,
    /// What a shift changes the cost by, for each direction, each offset from the moving tile's home to another's, and
    /// each cell around the shift in which that other may be. The last offset stands for no home.
    changes: [Vec<[i16; AROUND]>; 4],
    /// For each axis, the cells at each place along it, and what a conflict among them costs.
    lines: [Vec<(Vec<Cell>, i32)>; 2],
}

impl<'a> PairCosts<'a> {
    /// About the memory that it takes: four offsets for each place of the grid, and the cells around each shift.
    pub fn bytes(graph: &Graph) -> u64 {
        let places = graph.extent[0] as u64 * graph.extent[1] as u64;
        places * (DIRECTIONS.len() * AROUND * (4 * size_of::<i16>() + size_of::<Cell>())) as u64
    }

    pub fn new(graph: &'a Graph, (goal, counts): (&[Class], &[usize]), weights: &PairWeights) -> Self {
        let mut homes = vec![NO_HOME; counts.len()];
        for (cell, &class) in (0..).zip(goal).filter(|&(_, &class)| class != EMPTY && counts[class as usize] == 1) {
            homes[class as usize] = Home { place: graph.places[cell as usize], index: graph.index(cell) };
        }
        let [rows, columns] = graph.extent;
        let mut cells = vec![None; (rows * columns) as usize];
        (0..)
            .zip(&graph.places)
            .for_each(|(cell, [row, column])| cells[(row * columns + column) as usize] = Some(cell));
        let cell_at = |[row, column]: [i32; 2]| {
            let is_inside = (0..rows).contains(&row) && (0..columns).contains(&column);
            is_inside.then(|| cells[(row * columns + column) as usize]).flatten()
        };
        let offsets = DIRECTIONS.map(offsets_around);
        let around_cell = |&place: &[i32; 2]| {
            std::array::from_fn(|way| {
                let to = cell_at(plus(place, DIRECTIONS[way])).unwrap_or(0);
                offsets[way].map(|offset| cell_at(plus(place, offset)).unwrap_or(to))
            })
        };
        let changes = std::array::from_fn(|way| {
            let near = iproduct!(-REACH..=REACH, -REACH..=REACH).map(|homes_apart| {
                let cost = |apart| scaled(weights.cost(apart, homes_apart.into()));
                offsets[way].map(|offset| (cost(minus(offset, DIRECTIONS[way])) - cost(offset)) as i16)
            });
            let near = near.collect_vec();
            let nearest = |length: i32| (length.clamp(-REACH, REACH) + REACH) as usize;
            let all = iproduct!(1 - rows..rows, 1 - columns..columns)
                .map(|(row, column)| near[nearest(row) * (2 * REACH as usize + 1) + nearest(column)]);
            all.chain([[0; AROUND]]).collect()
        });
        let lines = [0, 1].map(|axis| {
            let line = |at: i32| {
                let places = (0..graph.extent[1 - axis]).map(|other| if axis == 0 { [at, other] } else { [other, at] });
                let is_edge = at == 0 || at == graph.extent[axis] - 1;
                let cost = scaled(weights.conflict[usize::from(is_edge)]);
                (places.filter_map(cell_at).collect(), cost)
            };
            (0..graph.extent[axis]).map(line).collect()
        });
        Self { graph, homes, around: graph.places.iter().map(around_cell).collect(), changes, lines }
    }

    /// What the cost changes by when a tile of `class` makes this shift. `class_in` tells the position before it.
    #[inline(always)]
    pub fn change(&self, class: Class, [from, to]: Shift, class_in: impl Fn(Cell) -> Class) -> i32 {
        let home = self.homes[class as usize];
        if home.index == NO_HOME.index {
            return 0;
        }
        let [here, there] = [from, to].map(|cell| self.graph.places[cell as usize]);
        let axis = usize::from(here[0] == there[0]);
        let way = 2 * axis + usize::from(there[axis] > here[axis]);
        let (changes, mut change) = (&self.changes[way][..], 0);
        let (last, origin) = (changes.len() - 1, ((changes.len() as u32 - 1) / 2).wrapping_sub(home.index));
        for (number, &cell) in self.around[from as usize][way].iter().enumerate() {
            let offset = self.homes[class_in(cell) as usize].index.wrapping_add(origin);
            change += i32::from(changes[last.min(offset as usize)][number]);
        }
        // Only a tile that enters or leaves its home's line changes the conflicts.
        let (line, along) = (home.place[axis], 1 - axis);
        if (line == here[axis]) | (line == there[axis]) {
            let ((cells, cost), mut conflicts) = (&self.lines[axis][line as usize], 0);
            let own = if line == here[axis] { from } else { to };
            for &other in cells {
                let its = self.homes[class_in(other) as usize].place;
                conflicts += i32::from((its[axis] == line) & ((its[along] < home.place[along]) != (other < own)));
            }
            change += conflicts * if line == here[axis] { -cost } else { *cost };
        }
        change
    }
}

fn plus(one: [i32; 2], other: [i32; 2]) -> [i32; 2] {
    [one[0] + other[0], one[1] + other[1]]
}

fn minus(one: [i32; 2], other: [i32; 2]) -> [i32; 2] {
    [one[0] - other[0], one[1] - other[1]]
}

/// The offsets from a cell of the cells that are around a shift from it in this `direction`.
fn offsets_around(direction: [i32; 2]) -> [[i32; 2]; AROUND] {
    let is_near = |[rows, columns]: [i32; 2]| rows.abs().max(columns.abs()) <= 1;
    let others =
        iproduct!(-2..=2, -2..=2).map(<[i32; 2]>::from).filter(|&offset| offset != [0; 2] && offset != direction);
    let around = others.filter(|&offset| is_near(offset) || is_near(minus(offset, direction)));
    around.collect_array().expect("they are so many")
}
