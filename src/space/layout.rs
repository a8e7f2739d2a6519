//! What matters of a puzzle: walls and fixed tiles are dropped, and pieces that no goal names are merged.

use hashbrown::HashMap;

use super::{Packing, Step};
use crate::puzzle::{Board, Cell, Direction, Label, Move, Position, Rules, Targets};

/// A kind of piece. Pieces of one class are interchangeable.
pub type Class = u32;
pub const EMPTY: Class = 0;
/// In a goal: any class will do.
pub const ANY: Class = Class::MAX;
/// The slot beyond an edge or a wall.
pub const NOWHERE: u32 = u32::MAX;

/// Starts with equal layouts share their tables, whatever their labels.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layout {
    /// How many slots hold each class.
    pub counts: Vec<usize>,
    /// Each gives a class, or [`ANY`], for every slot.
    pub goals: Vec<Vec<Class>>,
    pub moves: Moves,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Moves {
    Slides(Grid),
    /// The pull of each move. Its step is its place in this list.
    Shuffles(Vec<Vec<usize>>),
}

/// Slots in reading order, between which tiles slide.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grid {
    /// The row and column of each slot.
    pub places: Vec<[i32; 2]>,
    /// For each slot and direction, the next slot or [`NOWHERE`].
    pub beside: Vec<[u32; 4]>,
    /// The ways that tiles may go, in order.
    pub directions: Vec<Direction>,
}

impl Grid {
    fn new(board: &Board, cells: &[usize]) -> Self {
        let mut slots = vec![NOWHERE; board.walls.len()];
        cells.iter().enumerate().for_each(|(slot, &cell)| slots[cell] = slot as u32);
        let around =
            |&cell: &usize| Direction::ALL.map(|way| board.beside(cell, way).map_or(NOWHERE, |next| slots[next]));
        Self {
            places: cells.iter().map(|cell| [(cell / board.width) as i32, (cell % board.width) as i32]).collect(),
            beside: cells.iter().map(around).collect(),
            directions: board.directions.clone(),
        }
    }

    #[inline(always)]
    pub fn step(from: usize, direction: Direction) -> Step {
        (from * 4 + direction as usize) as Step
    }

    /// The slot that a step's tile leaves, and the one that it enters.
    #[inline(always)]
    pub fn ends(&self, step: Step) -> (usize, usize) {
        let from = step as usize / 4;
        (from, self.beside[from][step as usize % 4] as usize)
    }

    /// Every step that the board has room for and the puzzle allows.
    pub fn steps(&self) -> impl Iterator<Item = Step> {
        let from = |slot: usize| self.directions.iter().map(move |&way| Self::step(slot, way));
        (0..self.places.len()).flat_map(from).filter(|&step| self.ends(step).1 != NOWHERE as usize)
    }
}

impl Layout {
    pub fn slots(&self) -> usize {
        self.counts.iter().sum()
    }

    pub fn packing(&self) -> Packing {
        Packing::new(self.slots(), self.counts.len())
    }

    pub fn grid(&self) -> Option<&Grid> {
        match &self.moves {
            Moves::Slides(grid) => Some(grid),
            Moves::Shuffles(_) => None,
        }
    }

    /// About how many moves a position has.
    pub fn branching(&self) -> f64 {
        match &self.moves {
            Moves::Slides(_) => 3.0 * self.counts[0].min(self.slots() - self.counts[0]).max(1) as f64,
            Moves::Shuffles(pulls) => pulls.len() as f64,
        }
    }

    /// Text that differs between layouts that search differently.
    pub fn fingerprint(&self) -> String {
        let moves = match &self.moves {
            Moves::Slides(grid) => format!("slides {:?}", grid.steps().map(|step| grid.ends(step)).collect::<Vec<_>>()),
            Moves::Shuffles(pulls) => format!("shuffles {pulls:?}"),
        };
        format!("{:?} {moves} {:?}", self.counts, self.goals)
    }

    /// How many pieces of each class `goal` leaves to its open slots.
    pub fn unplaced(&self, goal: &[Class]) -> Vec<usize> {
        let mut counts = self.counts.clone();
        goal.iter().filter(|&&class| class != ANY).for_each(|&class| counts[class as usize] -= 1);
        counts
    }
}

/// A start and its layout, and the way back to the puzzle's own moves.
pub struct Compiled {
    pub layout: Layout,
    pub start: Vec<Class>,
    /// The puzzle's cell for each slot.
    cells: Vec<usize>,
}

impl Compiled {
    /// `start` has all that each of the `open` goals names, and agrees with it on the fixed tiles.
    pub fn new(rules: &Rules, start: &Position, targets: &Targets<'_>, open: &[usize]) -> Self {
        let (all, goals) = (0..start.cells.len(), open.iter().map(|&goal| &targets.patterns[goal]).collect::<Vec<_>>());
        let (cells, moves) = match rules {
            Rules::Tiles(board) => {
                let still = board.still_cells(start);
                let cells: Vec<usize> = all.filter(|&cell| !still[cell]).collect();

                let grid = Grid::new(board, &cells);
                (cells, Moves::Slides(grid))
            }
            Rules::Permutation(shuffles) => {
                (all.collect(), Moves::Shuffles(shuffles.moves.iter().map(|shuffle| shuffle.pull.clone()).collect()))
            }
        };
        let mut named: HashMap<&Label, Class> = HashMap::new();
        for label in goals.iter().flat_map(|goal| cells.iter().filter_map(|&cell| goal.cells[cell].label())) {
            let next = named.len() as Class + 1;
            named.entry(label).or_insert(next);
        }
        let unnamed = named.len() as Class + 1;
        let classes = |position: &Position| -> Vec<Class> {
            let class = |&cell: &usize| match &position.cells[cell] {
                Cell::Piece(label) => named.get(label).copied().unwrap_or(unnamed),
                Cell::Empty => EMPTY,
                Cell::Any | Cell::Wall => ANY,
            };
            cells.iter().map(class).collect()
        };
        let start = classes(&targets.comparable(start));
        let mut counts = vec![0; start.iter().max().map_or(1, |&last| last as usize + 1)];
        start.iter().for_each(|&class| counts[class as usize] += 1);
        let goals = goals.iter().map(|goal| classes(goal)).collect();
        Self { layout: Layout { counts, goals, moves }, start, cells }
    }

    pub fn meaning(&self, step: Step) -> Move {
        let step = step as usize;
        match self.layout.moves {
            Moves::Slides(_) => Move::Slide { cell: self.cells[step / 4], direction: Direction::ALL[step % 4] },
            Moves::Shuffles(_) => Move::Shuffle(step),
        }
    }
}
