//! The table of one pattern database: its parts, its key and size, and the steps that build it.
//!
//! The table holds the indices and move tables of both coordinates as well as the distances, so one that is read from
//! the cache is ready at once.

use bytemuck::{Pod, cast_slice};
use itertools::Itertools;

use super::abstraction::PieceMask;
use super::coordinate::{Coordinate, Entry, ends, home_among, index_entries, number};
use super::design::Design;
use super::sweep::{Blocks, SPARSE};
use crate::control::Limits;
use crate::group::{GroupStructure, Model};
use crate::heuristic::keys::{Keys, LANE_BITS};
use crate::heuristic::table::{BuildError, Cost, Table, TableSpec, Unbuildable, digest, key};
use crate::platform::zeroed;
use crate::wording::thousands;

/// The bytes that an index takes for each key, and that both indices take besides.
const INDEX_BYTES_PER_KEY: f64 = 32.0;
const SPARE_INDEX_BYTES: f64 = 1e5;
/// The bytes that the breadth-first search keeps for each block.
const SWEEP_BYTES_PER_BLOCK: f64 = 16.0;
/// The parts of a table begin at multiples of this.
const ALIGNMENT: usize = 64;
/// So many made-up keys show whether the hash function of the indices has changed.
const PROBES: u64 = 8;

/// The parts of a table, which follow a header with their lengths.
pub struct Parts {
    /// The indices of the major and the minor coordinate.
    pub indices: [Table<Entry>; 2],
    /// The move table of the major coordinate: for each block and distinct move, a block and a symmetry.
    pub major_moves: Table<u32>,
    /// The move table of the minor coordinate: for each distinct move, what it makes of each entry of a block.
    pub minor_moves: Table<u16>,
    /// The same for each symmetry.
    pub minor_images: Table<u16>,
    pub distances: Table<u64>,
}

impl Parts {
    pub fn of(table: &Table) -> Self {
        fn next<T: Pod>(table: &Table, part: usize) -> Table<T> {
            let lengths = table.part::<u64>(0..ALIGNMENT);
            let first = ALIGNMENT
                + lengths[..part].iter().map(|&bytes| (bytes as usize).next_multiple_of(ALIGNMENT)).sum::<usize>();
            table.part(first..first + lengths[part] as usize)
        }
        Self {
            indices: [next(table, 0), next(table, 1)],
            major_moves: next(table, 2),
            minor_moves: next(table, 3),
            minor_images: next(table, 4),
            distances: next(table, 5),
        }
    }
}

impl Design {
    /// About how many keys the major and the minor index will have. The estimates are often whole numbers but for
    /// their last bits, which differ between mathematical libraries, so they are rounded to the nearest.
    fn expected(&self) -> [usize; 2] {
        [self.blocks(), self.ln_sizes[1].exp()].map(|keys| keys.round() as usize)
    }

    /// A digest of all that decides where an entry lies: the terms of the keys, what each symmetry does to a position,
    /// the order of the goals, the hash function and size of each index, and the layout's constants.
    fn numbering(&self) -> u64 {
        let GroupStructure { model, symmetries, goals } = &*self.structure;
        let mut numbers = vec![LANE_BITS.into(), ALIGNMENT as u64];
        numbers.extend(self.terms().into_iter().flatten().flat_map(|terms| terms.0).flatten());
        for &symmetry in &self.symmetries {
            numbers.extend(symmetries.all[symmetry].stickers.iter().map(|&sticker| sticker as u64));
            for slot in 0..model.slots() {
                // With the stickers, the image of one value gives those of the others.
                let (from, values) = symmetries.source(model, symmetry, slot);
                numbers.extend(values.take(1).map(u64::from).chain([from as u64]));
            }
        }
        numbers.extend(goals.iter().flatten().map(|&value| u64::from(value)));
        for entries in self.expected().map(index_entries) {
            let homes = (0..PROBES).map(|probe| home_among(entries, digest([probe])) as u64);
            numbers.extend(homes.chain([entries as u64]));
        }
        digest(numbers)
    }
}

impl TableSpec for Design {
    fn key(&self) -> String {
        let GroupStructure { model, symmetries, .. } = &*self.structure;
        let renamed = self.symmetries.iter().map(|&symmetry| &symmetries.all[symmetry].moves).collect_vec();
        // The table ignores move constraints and repeated moves, so puzzles that differ only in those share it.
        let moves = model.distinct_moves().into_iter().cloned().collect();
        let model = Model { moves, constraints: None, ..Model::clone(model) }.fingerprint();
        let numbers = |masks: &Vec<PieceMask>| masks.iter().map(|mask| (mask.label, mask.shows_twist)).collect_vec();
        key(
            "cosets",
            (self.numbering(), model, renamed, self.abstractions.each_ref().map(numbers), self.packing().far()),
        )
    }

    fn about(&self) -> String {
        format!(
            "pattern table of about {} entries for {} places",
            thousands(self.entries().round()),
            self.structure.model.slots()
        )
    }

    fn cost(&self) -> Cost {
        let (minor, moves) = (self.ln_sizes[1].exp(), self.moves() as f64);
        let maps = self.blocks() * (INDEX_BYTES_PER_KEY + 4.0 * moves)
            + minor * (INDEX_BYTES_PER_KEY + 2.0 * (moves + self.symmetries.len() as f64))
            + SPARE_INDEX_BYTES;
        let distances = self.blocks() * 8.0 * self.packing().words(minor.round() as usize) as f64;
        // The maps are made before the distances, and are copied into the table one by one.
        let scratch = (maps + self.blocks() * self.structure.model.slots() as f64 - distances).max(maps / 2.0)
            + SWEEP_BYTES_PER_BLOCK * self.blocks()
            + 4.0 * self.entries() / SPARSE as f64;
        Cost { bytes: (maps + distances) as u64, scratch_bytes: scratch as u64, seconds: self.seconds() }
    }

    fn build(&self, limits: &Limits<'_>) -> Result<Table, BuildError> {
        let (structure, [major_terms, minor_terms]) = (&*self.structure, self.terms().expect("it can be built"));
        self.announce(1, limits);
        let mut major = Coordinate::new(structure, &major_terms, &self.symmetries, self.expected()[0], limits)?;
        major.drop_samples();
        let minor = Coordinate::new(structure, &minor_terms, &[0], self.expected()[1], limits)?;
        let size =
            u16::try_from(minor.len()).map_err(|_| Unbuildable("its blocks have more entries than was estimated"))?;
        let (blocks, size, moves) = (major.len(), usize::from(size), self.moves());
        let [major_keys, minor_keys] =
            [major_terms, minor_terms].map(|terms| Keys::new(structure, &terms, &self.symmetries, &[false]));
        let entry = |values: &[u8], lane| {
            number(&minor.index, minor_keys.in_lane(values, lane)).expect("an image reaches the goal too") as u16
        };
        let minor_moves = (0..moves)
            .cartesian_product(0..size)
            .map(|(step, old)| ends(minor.move_table[old * moves + step]).0 as u16)
            .collect_vec();
        let minor_images = (0..self.symmetries.len())
            .flat_map(|lane| minor.samples().map(move |values| entry(values, lane)))
            .collect_vec();
        let goal = |values: Vec<u8>| {
            let (key, lane) = major_keys.least(&values);
            (
                number(&major.index, key).expect("the numbering began with the goals") as usize,
                entry(&values, lane).into(),
            )
        };
        let goals: Vec<(usize, usize)> = structure.goal_bytes().map(goal).collect();

        let parts: [&[u8]; 5] = [
            cast_slice(&major.index),
            cast_slice(&minor.index),
            cast_slice(&major.move_table),
            cast_slice(&minor_moves),
            cast_slice(&minor_images),
        ];
        let lengths =
            parts.iter().map(|part| part.len()).chain([8 * blocks * self.packing().words(size)]).collect_vec();
        let bytes = ALIGNMENT + lengths.iter().map(|length| length.next_multiple_of(ALIGNMENT)).sum::<usize>();
        limits.allow(bytes as u64)?;
        let mut memory = zeroed(bytes)?;
        let (header, mut rest) = (lengths.iter().map(|&length| length as u64).collect_vec(), &mut memory[..]);
        let [_, _, _, major_moves, minor_moves, minor_images] =
            [cast_slice(&header), parts[0], parts[1], parts[2], parts[3], parts[4]].map(|part: &[u8]| {
                let room =
                    rest.split_off_mut(..part.len().next_multiple_of(ALIGNMENT)).expect("the lengths were summed");
                room[..part.len()].copy_from_slice(part);
                &room[..part.len()]
            });
        drop(major);
        let blocks = Blocks {
            major_moves: cast_slice(major_moves),
            minor_moves: cast_slice(minor_moves),
            minor_images: cast_slice(minor_images),
            moves,
            size,
            packing: self.packing(),
        };
        let depth = blocks.sweep(
            bytemuck::cast_slice_mut(&mut rest[..lengths[5]]),
            &goals,
            &|pass| self.announce(pass, limits),
            limits,
        )?;
        Ok(Table::new(memory, depth)?)
    }
}
