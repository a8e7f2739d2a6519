//! The moves of `routes` for many positions at once, on a grid of up to 64 cells.
//!
//! A set of cells is a word, and a [`Column`] holds one such set for each position. Every stage
//! is a loop over whole columns with no branch inside, which becomes vector code.

use super::routes::Floor;
use super::subsets::below;
use super::{Class, Grid, NOWHERE, Packing, Reach, Routes, Sense, State};
use crate::puzzle::Direction;

type Column = [u64];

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
    /// How far it goes, and how far beyond the first cell it needs room, as rotations of a word.
    rotation: u32,
    front: Vec<u32>,
}

impl Body {
    fn new(routes: &Routes, grid: &Grid, class: Class) -> Self {
        let (shape, cell) = (routes.shape(class), |[row, column]: [i32; 2]| row * grid.width as i32 + column);
        let rotation = |place: [i32; 2]| cell(place).rem_euclid(64) as u32;
        let fits = |slot: usize| routes.fits(class, slot, |_| true);
        let way = |way: Direction| {
            let [down, right] = way.offset();
            let origins = (0..grid.places.len()).filter(|&slot| grid.next(slot, way).is_some_and(fits));
            let covered = shape.iter().map(|place| [place[0] + down, place[1] + right]);
            Way {
                from: origins.map(|slot| 1 << cell(grid.places[slot])).sum(),
                rotation: rotation([down, right]),
                front: covered.filter(|place| !shape.contains(place)).map(rotation).collect(),
            }
        };
        let ways = |sense| grid.ways(sense).filter(|&way| routes.may_go(class, way)).map(way).collect();
        let offsets: Vec<u32> = shape.iter().map(|&place| rotation(place)).collect();
        let cells = offsets.iter().map(|offset| 1 << offset).sum();
        Self { classes: vec![class], offsets, cells, ways: [Sense::Forwards, Sense::Backwards].map(ways) }
    }
}

/// `target[lane] = change(target[lane], source[lane])`
#[inline(always)]
fn merge(target: &mut Column, source: &Column, change: impl Fn(u64, u64) -> u64) {
    target.iter_mut().zip(source).for_each(|(target, &source)| *target = change(*target, source));
}

/// Keeps the first `count` pairs whose set is not empty, and says how many those are.
#[inline(always)]
fn compact(sets: &mut Column, tags: &mut Column, count: usize) -> usize {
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

    #[inline(always)]
    pub fn neighbours<T: State>(&self, states: &[T], sense: Sense, found: &mut Vec<T>) {
        const WORKING: usize = 9;
        let lanes = states.len();
        let mut memory = vec![0; lanes * (WORKING + self.planes + self.bodies.len())];
        let mut columns = memory.chunks_exact_mut(lanes.max(1));
        let Some(working) = itertools::Itertools::next_array::<WORKING>(&mut columns) else { return };
        let [free, movable, waiting, first, fits, reached, all, tags, spare] = working;
        let mut planes: Vec<&mut Column> = columns.by_ref().take(self.planes).collect();
        let mut firsts: Vec<&mut Column> = columns.collect();

        for (bit, plane) in planes.iter_mut().enumerate() {
            self.unpack(states, bit, plane, fits, spare);
        }
        free.fill(self.open);
        for (body, firsts) in self.bodies.iter().zip(&mut firsts) {
            for class in &body.classes {
                spare.fill(u64::MAX);
                for (bit, plane) in planes.iter().enumerate() {
                    let flip = u64::from(class >> bit & 1).wrapping_sub(1);
                    merge(spare, plane, |cells, plane| cells & (plane ^ flip));
                }
                merge(firsts, spare, |firsts, more| firsts | more);
            }
            for &offset in &body.offsets {
                merge(free, firsts, |free, firsts| free & !(firsts << offset));
            }
        }

        for (body, firsts) in self.bodies.iter().zip(&firsts) {
            let ways = &body.ways[sense as usize];
            movable.fill(0);
            for way in ways {
                merge(spare, firsts, |_, firsts| firsts & way.from);
                for &front in &way.front {
                    merge(spare, free, |cells, free| cells & free.rotate_right(front));
                }
                merge(movable, spare, |movable, more| movable | more);
            }
            waiting.iter_mut().zip(0..).for_each(|(tag, lane)| *tag = lane);
            // Each round takes one piece from every position that still has one to move.
            let mut count = compact(movable, waiting, lanes);
            while count > 0 {
                for index in 0..count {
                    let (lane, cell) = (waiting[index], movable[index].trailing_zeros() % 64);
                    (first[index], spare[index]) = (1 << cell, free[lane as usize] | body.cells << cell);
                    (tags[index], movable[index]) = (lane << 6 | u64::from(cell), movable[index] ^ 1 << cell);
                }
                fits[..count].fill(u64::MAX);
                for &offset in &body.offsets {
                    merge(&mut fits[..count], spare, |fits, room| fits & room >> offset);
                }
                self.flood(ways, &first[..count], fits, reached, all);
                self.emit(states, all, tags, count, found);
                count = compact(movable, waiting, count);
            }
        }
    }

    /// Fills `plane` with the cells whose class has this `bit`.
    #[inline(always)]
    fn unpack<T: State>(&self, states: &[T], bit: usize, plane: &mut Column, slots: &mut Column, word: &mut Column) {
        let (lowest, fields) = (u64::MAX / u64::from(self.packing.full()), 64 / self.packing.offset(1));
        slots.fill(0);
        for index in 0..self.packing.words() {
            for (word, state) in word.iter_mut().zip(states) {
                *word = state.as_ref()[T::index(index)] >> bit & lowest;
            }
            for &(shift, mask) in &self.gathering {
                word.iter_mut().for_each(|word| *word = (*word | *word >> shift) & mask);
            }
            merge(slots, word, |slots, word| slots | word << (index * fields));
        }
        for &(run, shift) in &self.spreading {
            merge(plane, slots, |cells, slots| cells | (slots & run) << shift);
        }
    }

    /// Fills `all` with the cells that one move takes each piece to, from its `first` through those where it `fits`.
    #[inline(always)]
    fn flood(&self, ways: &[Way], first: &Column, fits: &Column, reached: &mut Column, all: &mut Column) {
        let (reached, all) = (&mut reached[..first.len()], &mut all[..first.len()]);
        all.fill(0);
        for ways in ways.chunks(if self.reach == Reach::Path { 4 } else { 1 }) {
            reached.copy_from_slice(first);
            loop {
                let mut gained = 0;
                for &Way { from, rotation, .. } in ways {
                    for (reached, fits) in reached.iter_mut().zip(fits) {
                        let new = (*reached & from).rotate_left(rotation) & fits & !*reached;
                        (*reached, gained) = (*reached | new, gained | new);
                    }
                }
                if gained == 0 || self.reach == Reach::Step {
                    break;
                }
            }
            merge(all, reached, |all, reached| all | reached);
        }
        merge(all, first, |all, first| all ^ first);
    }

    /// Makes the moves to the cells of `targets`. A tag is a position's lane and its piece's cell.
    #[inline(always)]
    fn emit<T: State>(
        &self,
        states: &[T],
        targets: &mut Column,
        tags: &mut Column,
        mut count: usize,
        found: &mut Vec<T>,
    ) {
        let (packing, slots) = (self.packing, &self.slots);
        while count > 0 {
            found.extend(targets[..count].iter_mut().zip(&tags[..count]).map(
                #[inline(always)]
                |(targets, &tag)| {
                    let (from, to) = (slots[tag as usize % 64], slots[targets.trailing_zeros() as usize % 64]);
                    *targets &= targets.wrapping_sub(1);
                    packing.moved(&states[tag as usize / 64], from.into(), to.into())
                },
            ));
            count = compact(targets, tags, count);
        }
    }
}
