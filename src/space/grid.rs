//! A [`Grid`] of slots, numbered in reading order, and the two ways in which moves on it are numbered: by
//! [`Grid::step`] for one tile and one cell, and as a [`Displacement`] for anything longer.

use super::{Step, Traversal};
use crate::puzzle::{Board, Direction, MAX_ROUTED_CELLS};

/// The slot beyond an edge or a wall.
pub const NOWHERE: u32 = u32::MAX;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grid {
    pub width: usize,
    /// For each cell of the board, its slot or [`NOWHERE`].
    pub slots: Vec<u32>,
    /// The row and column of each slot.
    pub places: Vec<[i32; 2]>,
    /// For each slot and direction, the next slot or [`NOWHERE`].
    pub beside: Vec<[u32; 4]>,
    /// The directions in which pieces may move, in the order that sorts solutions.
    pub directions: Vec<Direction>,
}

/// For each cell of `board`, its place among `cells` or [`NOWHERE`].
pub(super) fn slots_of(board: &Board, cells: &[usize]) -> Vec<u32> {
    let mut slots = vec![NOWHERE; board.walls.len()];
    cells.iter().zip(0..).for_each(|(&cell, slot)| slots[cell] = slot);
    slots
}

impl Grid {
    pub(super) fn new(board: &Board, cells: &[usize]) -> Self {
        let slots = slots_of(board, cells);
        let around = |&cell: &usize| {
            Direction::ALL.map(|direction| board.beside(cell, direction).map_or(NOWHERE, |next| slots[next]))
        };
        Self {
            width: board.width,
            places: cells.iter().map(|cell| [(cell / board.width) as i32, (cell % board.width) as i32]).collect(),
            beside: cells.iter().map(around).collect(),
            directions: board.directions.clone(),
            slots,
        }
    }

    /// Whether it is a rectangle with no wall and no fixed piece.
    pub fn is_plain(&self) -> bool {
        self.places.len() == self.slots.len()
    }

    /// The most slots that a line has along `axis`.
    pub fn extent(&self, axis: usize) -> usize {
        [self.slots.len() / self.width, self.width][axis]
    }

    #[inline(always)]
    pub fn next(&self, slot: usize, direction: Direction) -> Option<usize> {
        Some(self.beside[slot][direction as usize]).filter(|&next| next != NOWHERE).map(|next| next as usize)
    }

    /// The slots after `slot`, up to the next edge or wall.
    #[inline(always)]
    pub fn ray(&self, slot: usize, direction: Direction) -> impl Iterator<Item = usize> {
        std::iter::successors(self.next(slot, direction), move |&slot| self.next(slot, direction))
    }

    /// The slot that lies so many rows down and columns right of `slot`.
    #[inline(always)]
    pub fn offset(&self, slot: usize, [down, right]: [i32; 2]) -> Option<usize> {
        let [row, column] = self.places[slot];
        let column = usize::try_from(column + right).ok().filter(|&column| column < self.width)?;
        let found = *self.slots.get(usize::try_from(row + down).ok()? * self.width + column)?;
        (found != NOWHERE).then_some(found as usize)
    }

    /// The directions in which pieces move, or in which those moves are taken back.
    pub fn directions_for(&self, traversal: Traversal) -> impl Iterator<Item = Direction> + Clone {
        let is_forwards = traversal == Traversal::Forwards;
        self.directions.iter().map(move |&direction| if is_forwards { direction } else { direction.opposite() })
    }

    pub fn is_reversible(&self) -> bool {
        self.directions_for(Traversal::Backwards).all(|direction| self.directions.contains(&direction))
    }

    /// The number of one tile's move by one cell.
    #[inline(always)]
    pub fn step(from: usize, direction: Direction) -> Step {
        (from * 4 + direction as usize) as Step
    }

    /// The slot that such a step's tile leaves, and the one that it enters.
    #[inline(always)]
    pub fn ends(&self, step: Step) -> (usize, usize) {
        let from = step as usize / 4;
        (from, self.beside[from][step as usize % 4] as usize)
    }

    /// Every such step that the board has room for and the puzzle allows.
    pub fn steps(&self) -> impl Iterator<Item = Step> {
        let from = |slot: usize| self.directions.iter().map(move |&direction| Self::step(slot, direction));
        (0..self.places.len()).flat_map(from).filter(|&step| self.ends(step).1 != NOWHERE as usize)
    }
}

/// A move of any length: the slot that it empties, the slot that it fills, and the direction in which it sets out.
#[derive(Clone, Copy)]
pub struct Displacement {
    pub direction: Direction,
    pub from: usize,
    pub to: usize,
}

const SLOT_BITS: u32 = 15;
const SLOT_MASK: usize = (1 << SLOT_BITS) - 1;
const _: () = assert!(MAX_ROUTED_CELLS < SLOT_MASK, "no move may be numbered NO_STEP");

impl Displacement {
    #[inline(always)]
    pub fn of(step: Step) -> Self {
        let step = step as usize;
        let direction = Direction::ALL[step >> (2 * SLOT_BITS)];
        Self { direction, from: step >> SLOT_BITS & SLOT_MASK, to: step & SLOT_MASK }
    }

    #[inline(always)]
    pub fn step(self) -> Step {
        ((self.direction as usize) << (2 * SLOT_BITS) | self.from << SLOT_BITS | self.to) as Step
    }
}
