//! The weights of the evaluation's terms, and the costs that they give to tiles and to pairs of tiles.
//!
//! They were tuned on random boards, from 7×7 to 20×20, by simultaneous perturbation (Spall, 1992) of all at once. The
//! benchmark `quick-tiles` shows what a change does.

use super::graph::Graph;

/// Scores are integers, so this sets their precision.
const UNIT: f64 = 16.0;
/// Neighbours whose homes are further out of place along an axis cost no more.
const MOST_STRAIN: i32 = 3;
/// A board of so few cells needs no focus.
const SMALL_BOARD: usize = 40;
/// How many of a larger board's last cells are finished with no focus: at least, and at most.
const UNFOCUSED: [usize; 2] = [20, 64];

pub fn scaled(cost: f64) -> i32 {
    (cost * UNIT).round() as i32
}

#[derive(Clone, Copy, Default)]
pub struct Weights {
    /// A tile that is `d` cells from home along an axis costs `d.powf(power) + linear * d` for that axis.
    power: f64,
    linear: f64,
    /// The cost of the product of its rows and columns from home.
    diagonal: f64,
    /// What is taken off for any tile that is not at home, so that one beside its home costs little.
    discount: f64,
    /// The share that a tile costs more if its home is on no edge of the board, on one, or in a corner.
    edges: [f64; 3],
    pub pairs: Option<PairWeights>,
    /// The number of last cells that are finished with no focus.
    pub unfocused: usize,
    /// The cost of each cell between the tile in focus and its home, and of each between it and the empty cell.
    pub focus: [f64; 2],
    /// The cost of each finished cell that is disturbed.
    pub disturbance: f64,
    /// What is gained by finishing a cell.
    pub reward: f64,
}

/// The costs of two tiles, by how their homes lie to each other.
#[derive(Clone, Copy)]
pub struct PairWeights {
    /// A linear conflict in an inner line of the board, and in one along its edge.
    pub conflict: [f64; 2],
    /// For tiles side by side: each cell by which they must close up or pass each other, part, or move sideways.
    closing: f64,
    parting: f64,
    shearing: f64,
    /// For the same: that their homes lie in any other way than they do, in the opposite order, or just exchanged.
    unlike: f64,
    reversed: f64,
    exchanged: f64,
    /// For tiles that touch at a corner: each cell by which they must close up, and each by which they must turn.
    diagonal_closing: f64,
    diagonal_turning: f64,
}

impl Weights {
    /// The sum of the squared distances, and nothing else.
    pub fn for_sorting() -> Self {
        Self { power: 2.0, unfocused: usize::MAX, ..Self::default() }
    }

    /// For a beam that is to reach the goal, on a board with so many tiles of each class.
    pub fn for_finishing(graph: &Graph, counts: &[usize]) -> Self {
        let lone_tiles = counts[1..].iter().filter(|&&count| count == 1).count();
        let has_pairs = !graph.is_gridless && 2 * lone_tiles > counts[1..].iter().sum();
        let unfocused = |cells| if graph.len() <= SMALL_BOARD { graph.len() } else { cells };
        if !has_pairs {
            let (focus, unfocused) = ([3.0, 1.5], unfocused(UNFOCUSED[0]));
            return Self { power: 1.8, unfocused, focus, disturbance: 2.0, reward: 2.0, ..Self::default() };
        }
        let pairs = PairWeights {
            conflict: [11.0, 18.0],
            closing: 3.0,
            parting: 0.3,
            shearing: 0.3,
            unlike: 0.9,
            reversed: 0.8,
            exchanged: 4.0,
            diagonal_closing: 1.1,
            diagonal_turning: -0.8,
        };
        let short_side = graph.extent[0].min(graph.extent[1]) as usize;
        Self {
            power: 2.4,
            linear: 2.5,
            diagonal: 0.4,
            discount: 1.9,
            edges: [0.0, 0.2, 0.5],
            pairs: Some(pairs),
            unfocused: unfocused(short_side.pow(2).clamp(UNFOCUSED[0], UNFOCUSED[1])),
            focus: [5.0, 3.0],
            disturbance: 2.5,
            reward: 6.0,
        }
    }

    /// The cost of a tile that is so many rows and columns from a home, which lies on so many `edges` of the board.
    pub fn tile_cost(&self, apart: [u32; 2], edges: usize) -> f64 {
        let [rows, columns] = apart.map(f64::from);
        let along = |cells: f64| cells.powf(self.power) + self.linear * cells;
        let discount = if apart == [0; 2] { 0.0 } else { self.discount };
        (along(rows) + along(columns)) * (1.0 + self.edges[edges]) + self.diagonal * rows * columns - discount
    }
}

impl PairWeights {
    /// The cost of two tiles with the offset `apart` from one to the other, and the offset `homes` between their homes.
    pub fn cost(&self, mut apart: [i32; 2], mut homes: [i32; 2]) -> f64 {
        // Both offsets are reflected alike, until the first points down, or down and to the right.
        for axis in 0..2 {
            if apart[axis] < 0 {
                (apart[axis], homes[axis]) = (-apart[axis], -homes[axis]);
            }
        }
        if apart[1] > apart[0] {
            apart.reverse();
            homes.reverse();
        }
        let ([rows, columns], strain) = (homes, |cells: i32| f64::from(cells.clamp(0, MOST_STRAIN)));
        match apart {
            [1, 0] => {
                self.closing * strain(1 - rows)
                    + self.parting * strain(rows - 1)
                    + self.shearing * strain(columns.abs())
                    + self.unlike * f64::from(homes != apart)
                    + self.reversed * f64::from(rows < 0)
                    + self.exchanged * f64::from(homes == [-1, 0])
            }
            [1, 1] => {
                self.diagonal_closing * (strain(1 - rows) + strain(1 - columns))
                    + self.diagonal_turning * strain((rows - columns).abs())
            }
            _ => 0.0,
        }
    }
}
