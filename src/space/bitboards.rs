//! The moves of `routes` for many positions at once, on a grid of up to 64 cells.
//!
//! A set of cells is a word, and [`Sets`] has one for each of a few positions, or pieces. Each operation
//! is on all of them, with no branch, and so becomes vector code.

use std::ops::{BitAnd, BitOr, BitXor, Shl, Shr};

use super::ranks::subsets::below;
use super::routes::Floor;
use super::{Class, Grid, NOWHERE, Packing, Reach, Routes, Sense, State};
use crate::platform::accelerated;
use crate::puzzle::Direction;

const LANES: usize = 8;

#[derive(Clone, Copy, Default)]
struct Sets([u64; LANES]);

/// Gives [`Sets`] an operator that works on each lane, with another's lane or with one number.
macro_rules! lanewise {
    ($($operator:ident $method:ident $other:ty, $lane:expr;)*) => {$(
        impl $operator<$other> for Sets {
            type Output = Self;

            #[inline(always)]
            fn $method(mut self, other: $other) -> Self {
                for lane in 0..LANES {
                    self.0[lane] = self.0[lane].$method($lane(&other, lane));
                }
                self
            }
        }
    )*};
}

lanewise! {
    BitAnd bitand Sets, |other: &Sets, lane: usize| other.0[lane];
    BitOr bitor Sets, |other: &Sets, lane: usize| other.0[lane];
    BitXor bitxor Sets, |other: &Sets, lane: usize| other.0[lane];
    BitAnd bitand u64, |other: &u64, _| *other;
    BitXor bitxor u64, |other: &u64, _| *other;
    Shl shl u32, |other: &u32, _| other % 64;
    Shr shr u32, |other: &u32, _| other % 64;
}

/// So many bits up and so many down, of which one is zero.
type Shift = [u32; 2];

impl Sets {
    #[inline(always)]
    fn shifted(self, [up, down]: Shift) -> Self {
        self << up >> down
    }

    #[inline(always)]
    fn is_empty(self) -> bool {
        self.0.iter().fold(0, |any, set| any | set) == 0
    }
}

pub struct Bitboards {
    packing: Packing,
    reach: Reach,
    /// The shifts and masks that draw one bit of each field of a word together.
    gathering: Vec<(u32, u64)>,
    /// The sets of slots whose cells lie equally far beyond them, and how far.
    spreading: Vec<(u64, u32)>,
    /// For each cell.
    slots: [u8; 64],
    open: u64,
    /// The bits that a class has.
    planes: usize,
    bodies: Vec<Body>,
}

/// The pieces of one shape.
struct Body {
    classes: Vec<Class>,
    /// How far each cell lies beyond the first, and the same as a set.
    offsets: Vec<u32>,
    cells: u64,
    /// For each sense.
    ways: [Vec<Way>; 2],
}

/// A move by one cell.
struct Way {
    /// The first cells from which it stays on the board.
    from: u64,
    shift: Shift,
    /// From each cell that it newly covers, back to the first cell.
    front: Vec<Shift>,
}

impl Body {
    fn new(routes: &Routes, grid: &Grid, class: Class) -> Self {
        let (shape, cell) = (routes.shape(class), |[row, column]: [i32; 2]| row * grid.width as i32 + column);
        let shift = |cells: i32| [cells.max(0) as u32, (-cells).max(0) as u32];
        let fits = |slot: usize| routes.fits(class, slot, |_| true);
        let way = |way: Direction| {
            let [down, right] = way.offset();
            let origins = (0..grid.places.len()).filter(|&slot| grid.next(slot, way).is_some_and(fits));
            let covered = shape.iter().map(|place| [place[0] + down, place[1] + right]);
            Way {
                from: origins.map(|slot| 1 << cell(grid.places[slot])).sum(),
                shift: shift(cell([down, right])),
                front: covered.filter(|place| !shape.contains(place)).map(|place| shift(-cell(place))).collect(),
            }
        };
        let ways = |sense| grid.ways(sense).filter(|&way| routes.may_go(class, way)).map(way).collect();
        let offsets: Vec<u32> = shape.iter().map(|&place| cell(place) as u32).collect();
        let cells = offsets.iter().map(|offset| 1 << offset).sum();
        Self { classes: vec![class], offsets, cells, ways: [Sense::Forwards, Sense::Backwards].map(ways) }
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
        let Floor::Grid(grid) = &routes.floor else { return None };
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

        let mut bodies: Vec<Body> = Vec::new();
        for class in 1..classes as Class {
            match bodies.iter_mut().find(|body| routes.shape(body.classes[0]) == routes.shape(class)) {
                Some(body) => body.classes.push(class),
                None => bodies.push(Body::new(routes, grid, class)),
            }
        }
        let planes = classes.next_power_of_two().ilog2() as usize;
        Some(Self { packing, reach: routes.reach, gathering, spreading, slots, open, planes, bodies })
    }

    pub fn neighbours<T: State>(&self, states: &[T], sense: Sense, found: &mut Vec<T>) {
        let chunks = states.len().div_ceil(LANES);
        let mut memory = vec![[0; LANES]; chunks * (self.bodies.len() + 4)];
        let (working, firsts) = memory.split_at_mut(4 * chunks);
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
                for (body, movable) in self.bodies.iter().zip(firsts.chunks_mut(chunks)) {
                    let ways = &body.ways[sense as usize];
                    for (firsts, &free) in movable.iter_mut().zip(&*free) {
                        *firsts = can_move(ways, Sets(*firsts), Sets(free)).0;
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
                                room.0[index] = free.as_flattened()[lane as usize] | body.cells << cell;
                                *cells &= cells.wrapping_sub(1);
                            }
                            targets[chunk] = self.flood(body, ways, first, room).0;
                        }
                        self.emit(states, targets.as_flattened_mut(), tags.as_flattened_mut(), count, found);
                        count = compact(movable.as_flattened_mut(), lanes.as_flattened_mut(), count);
                    }
                }
            },
        );
    }

    /// Writes each body's first cells, and returns the cells that are empty.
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
        for (body, firsts) in self.bodies.iter().zip(firsts) {
            let (mut slots, mut cells) = (Sets::default(), Sets::default());
            for class in &body.classes {
                let mut matching = Sets([u64::MAX; LANES]);
                for (&plane, bit) in planes[..self.planes].iter().zip(0..) {
                    matching = matching & (plane ^ u64::from(class >> bit & 1).wrapping_sub(1));
                }
                slots = slots | matching;
            }
            for &(run, shift) in &self.spreading {
                cells = cells | (slots & run) << shift;
            }
            for &offset in &body.offsets {
                covered = covered | cells << offset;
            }
            *firsts = cells.0;
        }
        covered ^ self.open
    }

    /// The cells that one move takes each piece to from its `first`, with `room` for it.
    #[inline(always)]
    fn flood(&self, body: &Body, ways: &[Way], first: Sets, room: Sets) -> Sets {
        let (mut fits, mut all) = (room, first);
        for &offset in &body.offsets[1..] {
            fits = fits & room >> offset;
        }
        for ways in ways.chunks(if self.reach == Reach::Path { 4 } else { 1 }) {
            let mut reached = first;
            loop {
                let before = reached;
                for way in ways {
                    reached = reached | (reached & way.from).shifted(way.shift) & fits;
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

/// Those of `firsts` whose pieces have room to go one of the `ways`.
#[inline(always)]
fn can_move(ways: &[Way], firsts: Sets, free: Sets) -> Sets {
    let mut movable = Sets::default();
    for way in ways {
        let mut able = firsts & way.from;
        for &front in &way.front {
            able = able & free.shifted(front);
        }
        movable = movable | able;
    }
    movable
}
