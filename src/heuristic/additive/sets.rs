//! The greatest of many sets of tables, for boards on which larger groups would not fit.
//!
//! A move changes one lookup of each set, by one. So the bound rises if a lookup of any *leading* set does, and
//! else falls. The first stage asks [`Recent`] for one such lookup, and the second for all that have the tile. Only
//! the third reads the tables, for what is still not known.

use std::array::from_fn;

use super::collection::{self, MOST_LOOKUPS, MOST_TILES};
use super::pattern::Pattern;
use super::race::{Race, Standing};
use super::recent::{MIX, Question, Recent, UNMIX};
use super::tile_set::TileSet;
use crate::heuristic::Table;
use crate::heuristic::tile_sets::{Frame, MOST_CELLS, place};
use crate::search::{Heuristic, UNREACHABLE};
use crate::space::ranks::order;
use crate::space::ranks::subsets::{members, small_rank};
use crate::space::{Class, EMPTY, Layout, Packing, State, Step};

/// A key has a field of so many bits for the slot of each tile.
const FIELD: usize = MOST_CELLS.ilog2() as usize;
/// The orders of a group's tiles have ranks of so many bits.
const ORDER_BITS: u32 = order::WEIGHTS[MOST_TILES].next_power_of_two().ilog2();

/// A node keeps the addresses of so many lookups. More are seldom needed, and are then read without a prefetch.
const PREFETCHED: usize = 12;

pub struct Sets {
    rules: Box<Rules>,
    recent: Recent,
}

/// Arrays are filled up with copies, so that no index needs a check.
#[derive(Clone)]
struct Rules {
    packing: Packing,
    lookups: [Lookup; MOST_LOOKUPS],
    race: Race,
    /// For each class, and for each step.
    tiles: [Tile; MOST_CELLS],
    slides: [Slide; 4 * MOST_CELLS],
}

#[derive(Clone)]
struct Lookup {
    group: TileSet,
    tiles: usize,
    /// For each slot.
    cells: [u8; MOST_CELLS],
}

#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Tile {
    /// What each key gains when the tile goes to the next slot.
    gains: [u32; MOST_LOOKUPS],
    lookups: u32,
}

#[derive(Clone, Copy, Default)]
struct Slide {
    /// From the slot that it leaves to the one that it fills, which is given by its offset in a state.
    slots: i8,
    vacated: u8,
    to: u8,
}

/// Each `u32` that is in no array has a bit for each lookup.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub struct Incremental {
    keys: [u32; MOST_LOOKUPS],
    /// For the first few that are unknown: the ranks of shape and order, and after the prefetch the table's bit.
    addresses: [u32; PREFETCHED],
    standing: Standing,
    /// The two lowest bits of each value.
    odd: u32,
    second: u32,
    /// Those that have the moved tile; of these, the ones whose new second bit is not yet known, or is set.
    moved: u32,
    unknown: u32,
    ones: u32,
    bound: u16,
    blank: u8,
}

impl Sets {
    /// `patterns` and `tables` are in the order of [`collection::tables`].
    pub fn new(layout: &Layout, frame: &Frame, patterns: &[Pattern], tables: &[Table]) -> Self {
        let homes: Vec<u32> = patterns.iter().map(|pattern| pattern.homes).collect();
        let lookups = collection::lookups(frame, &homes);
        let race = Race::new(collection::sets(&lookups, frame.homes));
        let mut tiles = [Tile::default(); MOST_CELLS];
        for (number, lookup) in lookups.iter().enumerate() {
            let homes = homes[lookup.table];
            let own = layout.goals[0].iter().zip(&frame.views[lookup.view]).filter(|(_, cell)| homes >> *cell & 1 == 1);
            for (&class, &cell) in own {
                tiles[class as usize].gains[number] = MIX << (FIELD * place(homes, cell.into()));
                tiles[class as usize].lookups |= 1 << number;
            }
        }
        let (grid, packing) = (layout.grid().expect("a frame is made of a grid"), layout.packing());
        let mut slides = [Slide::default(); _];
        for step in grid.steps() {
            let (from, to) = grid.ends(step);
            slides[step as usize] =
                Slide { slots: to as i8 - from as i8, vacated: from as u8, to: packing.offset(to) as u8 };
        }
        let lookups = from_fn(|number| {
            let collection::Lookup { table, view, .. } = lookups[number % lookups.len()];
            let cells = from_fn(|slot| frame.views[view][slot % layout.slots()]);
            Lookup { group: TileSet::new(table, patterns, tables), tiles: patterns[table].tiles(), cells }
        });
        Self { rules: Box::new(Rules { packing, lookups, race, tiles, slides }), recent: Recent::new() }
    }
}

impl Rules {
    #[inline(always)]
    fn lookup(&self, number: usize) -> &Lookup {
        &self.lookups[number % MOST_LOOKUPS]
    }

    /// Follows the tile of `class` by so many slots, and returns the lookups that have it.
    #[inline(always)]
    fn shift(&self, incremental: &mut Incremental, class: Class, slots: i8) -> u32 {
        let tile = &self.tiles[class as usize % MOST_CELLS];
        // A copy, which is whole before any of it is stored, can become vector code.
        let mut keys = incremental.keys;
        for (key, gain) in keys.iter_mut().zip(&tile.gains) {
            *key = key.wrapping_add(gain.wrapping_mul(slots as u32));
        }
        incremental.keys = keys;
        tile.lookups
    }

    /// Completes a move, once all its lookups are known.
    #[inline(always)]
    fn settle(&self, incremental: &mut Incremental) {
        let (rising, bound) = (incremental.rising(), incremental.bound_so_far());
        self.race.follow(&mut incremental.standing, rising);
        (incremental.bound, incremental.odd, incremental.second) =
            (bound, incremental.odd ^ incremental.moved, incremental.second & !incremental.moved | incremental.ones);
    }
}

/// The cells of a key's tiles, and the rank of their order. `cell` must heed only the lowest field.
#[inline(always)]
fn decode(key: u32, tiles: usize, cell: impl Fn(u32) -> u8) -> (u32, usize) {
    let (slots, mut shape, mut rank) = (key.wrapping_mul(UNMIX), 0_u32, 0);
    for (tile, weight) in order::WEIGHTS[..MOST_TILES].iter().enumerate() {
        if tile < tiles {
            let cell = cell(slots >> (FIELD * tile));
            rank += (shape >> cell).count_ones() as usize * weight;
            shape |= 1 << cell;
        }
    }
    (shape, rank)
}

impl Lookup {
    #[inline(always)]
    fn cell(&self, slot: u32) -> u8 {
        self.cells[slot as usize % MOST_CELLS]
    }

    #[inline(always)]
    fn decode(&self, key: u32) -> (u32, usize) {
        decode(key, self.tiles, |slot| self.cell(slot))
    }

    #[inline(always)]
    fn request_shape(&self, key: u32) -> u32 {
        let (shape, order) = self.decode(key);
        let rank = small_rank(shape) as u32;
        self.group.request_shape(rank);
        rank << ORDER_BITS | order as u32
    }

    #[inline(always)]
    fn request_bit(&self, ranks: u32, blank: u8) -> u32 {
        let order = ranks % (1 << ORDER_BITS);
        self.group.request(ranks >> ORDER_BITS, self.cell(blank.into()), order as u16) * 8 + order % 8
    }

    #[cold]
    fn address(&self, question: Question) -> u32 {
        self.request_bit(self.request_shape(question.key), question.blank)
    }
}

impl Incremental {
    #[inline(always)]
    fn question(&self, lookup: usize) -> Question {
        Question { lookup, key: self.keys[lookup % MOST_LOOKUPS], blank: self.blank }
    }

    /// Every set has the moved tile, so there is one.
    #[inline(always)]
    fn first_leading(&self) -> usize {
        (self.moved & self.standing.leading).trailing_zeros() as usize % MOST_LOOKUPS
    }

    #[inline(always)]
    fn recall(&mut self, recent: &Recent, lookups: impl Iterator<Item = usize>) {
        let (mut known, mut ones) = (0, 0);
        for lookup in lookups {
            let bit = recent.get(self.question(lookup));
            known |= u32::from(bit <= 1) << lookup;
            ones |= (bit & 1) << lookup;
        }
        (self.unknown, self.ones) = (self.unknown & !known, self.ones | ones & known);
    }

    /// The lookups that are known to have risen: adding one to an odd number changes its second bit.
    #[inline(always)]
    fn rising(&self) -> u32 {
        !(self.ones ^ self.second ^ self.odd) & self.moved & !self.unknown
    }

    #[inline(always)]
    fn bound_so_far(&self) -> u16 {
        (self.bound + 2 * u16::from(self.rising() & self.standing.leading != 0)).saturating_sub(1)
    }
}

impl<T: State> Heuristic<T> for Sets {
    type Incremental = Incremental;

    fn for_another_thread(&self) -> Option<(Self, u64)> {
        Some((Self { rules: self.rules.clone(), recent: Recent::new() }, Recent::BYTES))
    }

    fn begin(&self, state: &T) -> (Incremental, u32) {
        let (rules, mut incremental, mut values) = (&*self.rules, Incremental::default(), [0; MOST_LOOKUPS]);
        let mut used = 0;
        for slot in 0..rules.packing.slots {
            match rules.packing.get(state, slot) {
                EMPTY => incremental.blank = slot as u8,
                class => used |= rules.shift(&mut incremental, class, slot as i8),
            }
        }
        for number in members(used.into()) {
            let lookup = rules.lookup(number);
            let (shape, rank) = lookup.decode(incremental.keys[number]);
            let (tiles, blank) = (order::unrank(rank, lookup.tiles), lookup.cell(incremental.blank.into()));
            let Some(value) = lookup.group.value(shape, &tiles, blank.into()) else {
                return (incremental, UNREACHABLE);
            };
            values[number] = value;
            incremental.odd |= u32::from(value & 1) << number;
            incremental.second |= u32::from(value >> 1 & 1) << number;
        }
        (incremental.standing, incremental.bound) = rules.race.begin(&values);
        (incremental, incremental.bound.into())
    }

    #[inline(always)]
    fn stages(&self) -> usize {
        3
    }

    #[inline(always)]
    fn request(&self, stage: usize, incremental: &mut Incremental, step: Step, state: &T) {
        let rules = &*self.rules;
        if stage == 0 {
            let slide = rules.slides[step as usize % (4 * MOST_CELLS)];
            incremental.moved = rules.shift(incremental, rules.packing.get_at(state, slide.to.into()), slide.slots);
            (incremental.unknown, incremental.ones, incremental.blank) = (incremental.moved, 0, slide.vacated);
        } else if stage == 2 {
            for (number, address) in members(incremental.unknown.into()).zip(&mut incremental.addresses) {
                *address = rules.lookup(number).request_shape(incremental.keys[number % MOST_LOOKUPS]);
            }
        }
    }

    #[inline(always)]
    fn prefetch(&self, stage: usize, incremental: &mut Incremental) {
        let unknown = members(incremental.unknown.into());
        match stage {
            0 => self.recent.request(incremental.question(incremental.first_leading())),
            1 => unknown.for_each(|number| self.recent.request(incremental.question(number))),
            _ => {
                for (number, address) in unknown.zip(&mut incremental.addresses) {
                    *address = self.rules.lookup(number).request_bit(*address, incremental.blank);
                }
            }
        }
    }

    #[inline(always)]
    fn read(&self, stage: usize, incremental: &mut Incremental) -> u32 {
        let unknown = members(incremental.unknown.into());
        match stage {
            0 => incremental.recall(&self.recent, std::iter::once(incremental.first_leading())),
            1 => incremental.recall(&self.recent, unknown),
            _ => {
                for (place, number) in unknown.enumerate() {
                    let (lookup, question) = (self.rules.lookup(number), incremental.question(number));
                    let address = incremental.addresses.get(place).copied().unwrap_or_else(|| lookup.address(question));
                    let bit = lookup.group.second_bit(address / 8, address as u16);
                    self.recent.put(question, bit);
                    incremental.ones |= bit << number;
                }
                incremental.unknown = 0;
                self.rules.settle(incremental);
                return incremental.bound.into();
            }
        }
        incremental.bound_so_far().into()
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    #[test]
    fn a_key_gives_the_shape_and_order_that_the_tables_use() {
        let cells: [u32; MOST_TILES] = [0, 3, 12, 13, 24, 31];
        for (tiles, order) in
            (1..=MOST_TILES).flat_map(|tiles| (0..tiles as u8).permutations(tiles).map(move |order| (tiles, order)))
        {
            let slots: u32 = order.iter().zip(cells).map(|(&tile, cell)| cell << (FIELD * usize::from(tile))).sum();
            let (shape, rank) = decode(slots.wrapping_mul(MIX), tiles, |slot| slot as u8 % 32);
            assert_eq!((shape, rank), (cells[..tiles].iter().map(|cell| 1 << cell).sum(), order::rank(&order)));
            assert!(rank < 1 << ORDER_BITS);
        }
    }
}
