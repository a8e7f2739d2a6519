//! The greatest sum of many partitions (Holte and others, 2004), for boards on which larger tile sets would not fit the
//! memory. Each sum is admissible, so the greatest is.
//!
//! A *lookup* is one database in one view, and a partition is a set of lookups that has each tile once. A move changes
//! exactly one lookup of each partition, by 1, so all sums keep the same parity. A partition that is not *leading* is
//! therefore at least 2 behind, and cannot overtake in one move. Hence the greatest sum rises by 1 if the changed
//! lookup of any leading partition rises, and else falls by 1.
//!
//! That equals the value from scratch, except that [`Leaders`] drops a partition which falls very far behind. The
//! greatest of the remaining sums is still admissible.
//!
//! The first stage asks the [`LookupCache`] for one changed lookup of a leading partition, and the second for all that
//! have changed. Each counts an unknown lookup as having fallen, which can only give too little. Only the third stage
//! reads the tables, for what is still unknown.

use std::array::from_fn;

use super::collection::{self, MOST_LOOKUPS, MOST_TILES};
use super::leaders::{Deficits, Leaders};
use super::lookup_cache::{LookupCache, MIX, Query, UNMIX};
use super::pattern::Pattern;
use super::tile_set::TileSet;
use crate::heuristic::Table;
use crate::heuristic::tile_sets::{Frame, MOST_CELLS, place};
use crate::search::{Heuristic, UNREACHABLE};
use crate::space::ranks::order;
use crate::space::ranks::subsets::{members, small_rank};
use crate::space::{Class, EMPTY, Layout, Packing, State, Step};

/// A key has a field of so many bits for the slot of each tile.
const FIELD: usize = MOST_CELLS.ilog2() as usize;
/// The orders of a tile set's tiles have ranks of so many bits.
const ORDER_BITS: u32 = order::WEIGHTS[MOST_TILES].next_power_of_two().ilog2();

/// A node keeps the addresses of so many lookups. More are seldom needed, and are then read without a prefetch.
const PREFETCHED: usize = 12;

pub struct MaxOfPartitions {
    shared: Box<Shared>,
    cache: LookupCache,
}

/// All but the cache, which is the same for every thread. Arrays are filled up with copies, so that no index needs a
/// check.
#[derive(Clone)]
struct Shared {
    packing: Packing,
    lookups: [Lookup; MOST_LOOKUPS],
    leaders: Leaders,
    /// Each class's tile, and each step's slide.
    tiles: [Tile; MOST_CELLS],
    slides: [Slide; 4 * MOST_CELLS],
}

#[derive(Clone)]
struct Lookup {
    tile_set: TileSet,
    tiles: usize,
    /// Each slot's cell in the lookup's view.
    cells: [u8; MOST_CELLS],
}

#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Tile {
    /// What each key gains when the tile goes to the next slot.
    gains: [u32; MOST_LOOKUPS],
    /// The lookups that have the tile.
    lookups: u32,
}

#[derive(Clone, Copy, Default)]
struct Slide {
    /// The slot that it fills less the one that it leaves.
    slots: i8,
    vacated: u8,
    /// The offset in a state of the slot that it fills.
    to: u8,
}

/// Each `u32` that is in no array has a bit for each lookup.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub struct Incremental {
    /// For each lookup, the slots of its tiles, a field for each, multiplied by [`MIX`].
    keys: [u32; MOST_LOOKUPS],
    /// For the first few that are unknown: the ranks of shape and order, and after the prefetch the table's bit.
    addresses: [u32; PREFETCHED],
    deficits: Deficits,
    /// The two lowest bits of each value.
    odd: u32,
    second: u32,
    /// The lookups that have the moved tile. Of these, `unknown` are those whose new second bit is not yet known, and
    /// `ones` those where it is 1.
    moved: u32,
    unknown: u32,
    ones: u32,
    value: u16,
    blank: u8,
}

impl MaxOfPartitions {
    /// `patterns` and `tables` are in the order of [`collection::tables`].
    pub fn new(layout: &Layout, frame: &Frame, patterns: &[Pattern], tables: &[Table]) -> Self {
        let homes: Vec<u32> = patterns.iter().map(|pattern| pattern.homes).collect();
        let lookups = collection::lookups(frame, &homes);
        let leaders = Leaders::new(collection::partitions(&lookups, frame.homes));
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
            Lookup { tile_set: TileSet::new(table, patterns, tables), tiles: patterns[table].tiles(), cells }
        });
        Self { shared: Box::new(Shared { packing, lookups, leaders, tiles, slides }), cache: LookupCache::new() }
    }
}

impl Shared {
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
        let (rising, value) = (incremental.rising(), incremental.value_so_far());
        self.leaders.follow(&mut incremental.deficits, rising);
        (incremental.value, incremental.odd, incremental.second) =
            (value, incremental.odd ^ incremental.moved, incremental.second & !incremental.moved | incremental.ones);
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
        self.tile_set.request_shape(rank);
        rank << ORDER_BITS | order as u32
    }

    #[inline(always)]
    fn request_bit(&self, ranks: u32, blank: u8) -> u32 {
        let order = ranks % (1 << ORDER_BITS);
        self.tile_set.request(ranks >> ORDER_BITS, self.cell(blank.into()), order as u16) * 8 + order % 8
    }

    #[cold]
    fn address(&self, query: Query) -> u32 {
        self.request_bit(self.request_shape(query.key), query.blank)
    }
}

impl Incremental {
    #[inline(always)]
    fn query(&self, lookup: usize) -> Query {
        Query { lookup, key: self.keys[lookup % MOST_LOOKUPS], blank: self.blank }
    }

    /// A changed lookup of a leading partition. Every partition has the moved tile, so there is one.
    #[inline(always)]
    fn first_leading(&self) -> usize {
        (self.moved & self.deficits.leading).trailing_zeros() as usize % MOST_LOOKUPS
    }

    #[inline(always)]
    fn consult_cache(&mut self, cache: &LookupCache, lookups: impl Iterator<Item = usize>) {
        let (mut known, mut ones) = (0, 0);
        for lookup in lookups {
            let bit = cache.get(self.query(lookup));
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
    fn value_so_far(&self) -> u16 {
        (self.value + 2 * u16::from(self.rising() & self.deficits.leading != 0)).saturating_sub(1)
    }
}

impl<T: State> Heuristic<T> for MaxOfPartitions {
    type Incremental = Incremental;

    fn for_another_thread(&self) -> Option<(Self, u64)> {
        Some((Self { shared: self.shared.clone(), cache: LookupCache::new() }, LookupCache::BYTES))
    }

    fn begin(&self, state: &T) -> (Incremental, u32) {
        let (shared, mut incremental, mut values) = (&*self.shared, Incremental::default(), [0; MOST_LOOKUPS]);
        let mut used = 0;
        for slot in 0..shared.packing.slots {
            match shared.packing.get(state, slot) {
                EMPTY => incremental.blank = slot as u8,
                class => used |= shared.shift(&mut incremental, class, slot as i8),
            }
        }
        for number in members(used.into()) {
            let lookup = shared.lookup(number);
            let (shape, rank) = lookup.decode(incremental.keys[number]);
            let (tiles, blank) = (order::unrank(rank, lookup.tiles), lookup.cell(incremental.blank.into()));
            let Some(value) = lookup.tile_set.value(shape, &tiles, blank.into()) else {
                return (incremental, UNREACHABLE);
            };
            values[number] = value;
            incremental.odd |= u32::from(value & 1) << number;
            incremental.second |= u32::from(value >> 1 & 1) << number;
        }
        (incremental.deficits, incremental.value) = shared.leaders.begin(&values);
        (incremental, incremental.value.into())
    }

    #[inline(always)]
    fn stages(&self) -> usize {
        3
    }

    #[inline(always)]
    fn request(&self, stage: usize, incremental: &mut Incremental, step: Step, state: &T) {
        let shared = &*self.shared;
        if stage == 0 {
            let slide = shared.slides[step as usize % (4 * MOST_CELLS)];
            incremental.moved = shared.shift(incremental, shared.packing.get_at(state, slide.to.into()), slide.slots);
            (incremental.unknown, incremental.ones, incremental.blank) = (incremental.moved, 0, slide.vacated);
        } else if stage == 2 {
            for (number, address) in members(incremental.unknown.into()).zip(&mut incremental.addresses) {
                *address = shared.lookup(number).request_shape(incremental.keys[number % MOST_LOOKUPS]);
            }
        }
    }

    #[inline(always)]
    fn prefetch(&self, stage: usize, incremental: &mut Incremental) {
        let unknown = members(incremental.unknown.into());
        match stage {
            0 => self.cache.request(incremental.query(incremental.first_leading())),
            1 => unknown.for_each(|number| self.cache.request(incremental.query(number))),
            _ => {
                for (number, address) in unknown.zip(&mut incremental.addresses) {
                    *address = self.shared.lookup(number).request_bit(*address, incremental.blank);
                }
            }
        }
    }

    #[inline(always)]
    fn read(&self, stage: usize, incremental: &mut Incremental) -> u32 {
        let unknown = members(incremental.unknown.into());
        match stage {
            0 => incremental.consult_cache(&self.cache, std::iter::once(incremental.first_leading())),
            1 => incremental.consult_cache(&self.cache, unknown),
            _ => {
                for (place, number) in unknown.enumerate() {
                    let (lookup, query) = (self.shared.lookup(number), incremental.query(number));
                    let address = incremental.addresses.get(place).copied().unwrap_or_else(|| lookup.address(query));
                    let bit = lookup.tile_set.second_bit(address / 8, address as u16);
                    self.cache.put(query, bit);
                    incremental.ones |= bit << number;
                }
                incremental.unknown = 0;
                self.shared.settle(incremental);
                return incremental.value.into();
            }
        }
        incremental.value_so_far().into()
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
