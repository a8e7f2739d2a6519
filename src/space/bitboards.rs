//! Generates the moves of `routes` with bitboards, for many positions at once, on a grid of up to 64 cells.
//!
//! A *bitboard* is a set of cells in one word, and [`Sets`] has one for each of a few positions or pieces. Each
//! operation works on all of them with no branch, and so becomes vector code. [`Bitboards`] unpacks positions into a
//! bitboard for each [`Polyomino`], keeps the pieces that have room for some [`UnitMove`], and finds where each can go
//! by a flood fill.

use super::bitboard_sets::{LANES, Sets};
use super::ranks::subsets::below;
use super::routes::Topology;
use super::{Class, Grid, NOWHERE, Packing, Reach, Routes, State, Traversal};
use crate::platform::accelerated;
use crate::puzzle::Direction;

/// A shift by so many bits up and so many down, of which one is zero. Making both needs no branch.
type Shift = [u32; 2];

impl Sets {
    #[inline(always)]
    fn shifted(self, [up, down]: Shift) -> Self {
        self << up >> down
    }
}

pub struct Bitboards {
    packing: Packing,
    reach: Reach,
    /// The shifts and masks that gather one bit from each field of a word, as the instruction `pext` would.
    gathering: Vec<(u32, u64)>,
    /// Takes a set of slots to a set of cells, which differ by the walls: runs of slots, each with its shift.
    spreading: Vec<(u64, u32)>,
    /// The slot of each cell, and the set of the cells that have one.
    slots: [u8; 64],
    open: u64,
    /// The number of bits in a class.
    planes: usize,
    polyominoes: Vec<Polyomino>,
}

/// The pieces of one shape that have the same directions and gates.
struct Polyomino {
    classes: Vec<Class>,
    /// How far each cell lies beyond the first, and the same as a set.
    offsets: Vec<u32>,
    cells: u64,
    /// Its moves by one cell, for each traversal.
    unit_moves: [Vec<UnitMove>; 2],
}

/// A move by one cell.
struct UnitMove {
    /// The first cells from which it stays on the board, and off the gates that are closed to it.
    from: u64,
    shift: Shift,
    /// From each cell that it newly covers, back to the first cell.
    front: Vec<Shift>,
}

impl Polyomino {
    fn new(routes: &Routes, grid: &Grid, class: Class) -> Self {
        let (shape, cell) = (routes.shape(class), |[row, column]: [i32; 2]| row * grid.width as i32 + column);
        let shift = |cells: i32| [cells.max(0) as u32, (-cells).max(0) as u32];
        let fits = |slot: usize| routes.fits(class, slot, |_| true);
        let unit_move = |direction: Direction| {
            let [down, right] = direction.offset();
            let origins = (0..grid.places.len()).filter(|&slot| grid.next(slot, direction).is_some_and(fits));
            let covered = shape.iter().map(|place| [place[0] + down, place[1] + right]);
            UnitMove {
                from: origins.map(|slot| 1 << cell(grid.places[slot])).sum(),
                shift: shift(cell([down, right])),
                front: covered.filter(|place| !shape.contains(place)).map(|place| shift(-cell(place))).collect(),
            }
        };
        let unit_moves = |traversal| routes.directions_for(grid, class, traversal).map(unit_move).collect();
        let offsets: Vec<u32> = shape.iter().map(|&place| cell(place) as u32).collect();
        let cells = offsets.iter().map(|offset| 1 << offset).sum();
        Self { classes: vec![class], offsets, cells, unit_moves: Traversal::BOTH.map(unit_moves) }
    }
}

/// Keeps the first `count` pairs whose set is not empty, and says how many those are.
#[inline(always)]
fn compact(sets: &mut [u64], tags: &mut [u64], count: usize) -> usize {
    let (sets, tags, mut kept) = (&mut sets[..count], &mut tags[..count], 0);
    for index in 0..count {
        let set = sets[index];
        (sets[kept], tags[kept]) = (set, tags[index]);
        kept += usize::from(set != 0);
    }
    kept
}

impl Bitboards {
    pub fn new(routes: &Routes, packing: Packing, classes: usize) -> Option<Self> {
        let Topology::Grid(grid) = &routes.topology else { return None };
        if grid.slots.len() > 64 {
            return None;
        }
        let (mut spreading, mut slots, mut open) = (Vec::<(u64, u32)>::new(), [0; 64], 0);
        for (cell, &slot) in grid.slots.iter().enumerate().filter(|&(_, &slot)| slot != NOWHERE) {
            match spreading.last_mut() {
                Some((run, shift)) if *shift == cell as u32 - slot => *run |= 1 << slot,
                _ => spreading.push((1 << slot, cell as u32 - slot)),
            }
            (slots[cell], open) = (slot as u8, open | 1 << cell);
        }
        let width = packing.offset(1);
        let groups = |size: usize| (0..64).step_by(size * width).map(|first| below(size) << first).sum();
        let sizes = (0..6).map(|power| 1 << power).filter(|size| width > 1 && size * width < 64);
        let gathering = sizes.map(|size| ((size * (width - 1)) as u32, groups(2 * size))).collect();

        let mut polyominoes: Vec<Polyomino> = Vec::new();
        for class in 1..classes as Class {
            match polyominoes.iter_mut().find(|polyomino| routes.move_alike(polyomino.classes[0], class)) {
                Some(polyomino) => polyomino.classes.push(class),
                None => polyominoes.push(Polyomino::new(routes, grid, class)),
            }
        }
        let planes = classes.next_power_of_two().ilog2() as usize;
        Some(Self { packing, reach: routes.reach, gathering, spreading, slots, open, planes, polyominoes })
    }

    pub fn neighbours<T: State>(&self, states: &[T], traversal: Traversal, found: &mut Vec<T>) {
        let chunks = states.len().div_ceil(LANES);
        let mut scratch = vec![[0; LANES]; chunks * (self.polyominoes.len() + 4)];
        let (working, firsts) = scratch.split_at_mut(4 * chunks);
        let Some([free, lanes, targets, tags]) =
            itertools::Itertools::next_array(&mut working.chunks_mut(chunks.max(1)))
        else {
            return;
        };
        accelerated(
            #[inline(always)]
            |_| {
                for (chunk, states) in states.chunks(LANES).enumerate() {
                    free[chunk] = self.locate(states, firsts[chunk..].iter_mut().step_by(chunks)).0;
                }
                for (polyomino, movable) in self.polyominoes.iter().zip(firsts.chunks_mut(chunks)) {
                    let unit_moves = &polyomino.unit_moves[traversal as usize];
                    for (firsts, &free) in movable.iter_mut().zip(&*free) {
                        *firsts = can_move(unit_moves, Sets(*firsts), Sets(free)).0;
                    }
                    lanes.as_flattened_mut().iter_mut().zip(0..).for_each(|(tag, lane)| *tag = lane);
                    // Each round takes one piece from every position that still has one to move.
                    let mut count = compact(movable.as_flattened_mut(), lanes.as_flattened_mut(), states.len());
                    while count > 0 {
                        for chunk in 0..count.div_ceil(LANES) {
                            let (mut first, mut room) = (Sets::default(), Sets::default());
                            for index in 0..LANES {
                                let (lane, cells) = (lanes[chunk][index], &mut movable[chunk][index]);
                                let cell = cells.trailing_zeros() % 64;
                                (first.0[index], tags[chunk][index]) = (1 << cell, lane << 6 | u64::from(cell));
                                room.0[index] = free.as_flattened()[lane as usize] | polyomino.cells << cell;
                                *cells &= cells.wrapping_sub(1);
                            }
                            targets[chunk] = self.flood_fill(polyomino, unit_moves, first, room).0;
                        }
                        self.emit(states, targets.as_flattened_mut(), tags.as_flattened_mut(), count, found);
                        count = compact(movable.as_flattened_mut(), lanes.as_flattened_mut(), count);
                    }
                }
            },
        );
    }

    /// Writes the first cells of each polyomino's pieces to `firsts`, and returns the cells that are empty.
    #[inline(always)]
    fn locate<'a, T: State>(&self, states: &[T], firsts: impl Iterator<Item = &'a mut [u64; LANES]>) -> Sets {
        let (lowest, fields) = (u64::MAX / u64::from(self.packing.full()), 64 / self.packing.offset(1) as u32);
        // For each bit of a class, the slots that have it. With at most 65 classes, there are seven.
        let mut planes = [Sets::default(); 7];
        for index in 0..self.packing.words() {
            let mut words = Sets::default();
            for (word, state) in words.0.iter_mut().zip(states) {
                *word = state.as_ref()[T::index(index)];
            }
            for (plane, bit) in planes[..self.planes].iter_mut().zip(0..) {
                let mut bits = words >> bit & lowest;
                for &(shift, mask) in &self.gathering {
                    bits = (bits | bits >> shift) & mask;
                }
                *plane = *plane | bits << (index as u32 * fields);
            }
        }
        let mut covered = Sets::default();
        for (polyomino, firsts) in self.polyominoes.iter().zip(firsts) {
            let (mut slots, mut cells) = (Sets::default(), Sets::default());
            for class in &polyomino.classes {
                let mut matching = Sets([u64::MAX; LANES]);
                for (&plane, bit) in planes[..self.planes].iter().zip(0..) {
                    matching = matching & (plane ^ u64::from(class >> bit & 1).wrapping_sub(1));
                }
                slots = slots | matching;
            }
            for &(run, shift) in &self.spreading {
                cells = cells | (slots & run) << shift;
            }
            for &offset in &polyomino.offsets {
                covered = covered | cells << offset;
            }
            *firsts = cells.0;
        }
        covered ^ self.open
    }

    /// The cells to which one move can take each piece's `first` cell, while the piece stays within `room`.
    #[inline(always)]
    fn flood_fill(&self, polyomino: &Polyomino, unit_moves: &[UnitMove], first: Sets, room: Sets) -> Sets {
        let (mut fits, mut all) = (room, first);
        for &offset in &polyomino.offsets[1..] {
            fits = fits & room >> offset;
        }
        for unit_moves in unit_moves.chunks(if self.reach == Reach::Path { 4 } else { 1 }) {
            let mut reached = first;
            loop {
                let before = reached;
                for unit in unit_moves {
                    reached = reached | (reached & unit.from).shifted(unit.shift) & fits;
                }
                if self.reach == Reach::Step || (reached ^ before).is_empty() {
                    break;
                }
            }
            all = all | reached;
        }
        all ^ first
    }

    /// Makes the moves to the cells of `targets`. A tag is a position's lane and its piece's cell.
    #[inline(always)]
    fn emit<T: State>(
        &self,
        states: &[T],
        targets: &mut [u64],
        tags: &mut [u64],
        mut count: usize,
        found: &mut Vec<T>,
    ) {
        let (packing, slots) = (self.packing, &self.slots);
        while count > 0 {
            let (earlier, mut kept) = (found.len(), 0);
            found.resize(earlier + count, T::zero(0));
            let (targets, tags) = (&mut targets[..count], &mut tags[..count]);
            for (index, next) in found[earlier..].iter_mut().enumerate() {
                let (cells, tag) = (targets[index], tags[index]);
                let (from, to) = (slots[tag as usize % 64], slots[cells.trailing_zeros() as usize % 64]);
                *next = packing.moved(&states[tag as usize / 64], from.into(), to.into());
                (targets[kept], tags[kept]) = (cells & (cells - 1), tag);
                kept += usize::from(cells & (cells - 1) != 0);
            }
            count = kept;
        }
    }
}

/// Those of `firsts` whose pieces have room for one of the `unit_moves`.
#[inline(always)]
fn can_move(unit_moves: &[UnitMove], firsts: Sets, free: Sets) -> Sets {
    let mut movable = Sets::default();
    for unit in unit_moves {
        let mut able = firsts & unit.from;
        for &front in &unit.front {
            able = able & free.shifted(front);
        }
        movable = movable | able;
    }
    movable
}
