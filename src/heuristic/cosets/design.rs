//! All that decides the bytes of one table, and what it would take to build.

use std::sync::{Arc, OnceLock};

use itertools::Itertools;

use super::build::build;
use super::classes::{CellMaps, Entry};
use super::colouring::{Colouring, Stickers, SymmetrySet, members};
use super::coordinate::{Coordinate, Words};
use super::table::{BYTES_PER_LINE, ENTRIES_PER_LINE, LINE_BYTES, Radii};
use crate::control::Limits;
use crate::cost;
use crate::group::{GroupStructure, Model};
use crate::heuristic::table::{BuildError, Cost, Table, TableSpec, digest, key};
use crate::wording::{counted, thousands};

/// The most 32-bit words of a packed minor.
pub const MOST_WORDS: usize = 3;
/// The most numbers that the digits of a major may make, each of which has an entry in the index.
pub const MOST_NUMBERS: f64 = (1 << 21) as f64;
/// The lists are given room for so many times the minors that are expected.
const LIST_MARGIN: f64 = 1.4;
/// What a minor takes while it is compared with the others of its class, and how many times the average a class may have.
pub const BYTES_TO_COMPARE: usize = 48;
const LARGEST_CLASS: f64 = 16.0;
/// What each class takes while a table is built: for each move, for each layer, and besides.
const EDGE_BYTES: f64 = 4.0;
const LIST_BYTES: f64 = 32.0;
const CLASS_BYTES: f64 = 96.0;

/// What the tables of one abstraction share, whatever their radius and size.
pub struct Shape {
    pub structure: Arc<GroupStructure>,
    pub colouring: Colouring,
    /// A coarser colouring, which picks the block.
    pub major: Colouring,
    /// The group that reduces the tables. It keeps both colourings.
    pub symmetries: SymmetrySet,
    /// For each regular lookup, the symmetry that is applied to the position first.
    pub views: Vec<usize>,
    /// Whether each view has a dual lookup too.
    pub inverts: bool,
    pub estimates: ShapeEstimates,
    /// The puzzle's canonical sequences of each length.
    pub sequences: Arc<[f64]>,
    pub numbering: OnceLock<Numbering>,
}

#[derive(Clone, Copy)]
pub struct ShapeEstimates {
    /// The factor by which the symmetries reduce the positions.
    pub reduction: f64,
    pub classes: f64,
    /// The numbers that the major's digits can make, and the words of a packed minor.
    pub numbers: f64,
    pub words: usize,
}

/// The two coordinates of a [`Shape`], and what the moves and symmetries do to them.
pub struct Numbering {
    /// The puzzle with each move once, and without move constraints. Puzzles that differ only in those share tables.
    pub model: Model,
    pub members: Vec<usize>,
    pub major: Coordinate,
    pub minor: Coordinate,
    pub major_maps: CellMaps,
    pub minor_maps: CellMaps,
    /// A digest of all this, with the goals and the hash.
    digest: u64,
}

/// What the minor coordinate must show beside `major`: `colouring`, less the orbits that `major` shows just as well.
pub fn minor_colouring(stickers: &Stickers<'_>, colouring: &Colouring, major: &Colouring) -> Colouring {
    let orbits = (0..stickers.model().orbits.len()).map(|orbit| stickers.of_orbit(orbit));
    colouring.hiding(orbits.filter(|own| colouring.0[own.clone()] == major.0[own.clone()]))
}

impl Shape {
    pub fn numbering(&self) -> &Numbering {
        self.numbering.get_or_init(|| Numbering::new(self))
    }
}

impl Numbering {
    fn new(Shape { structure, colouring, major, symmetries, .. }: &Shape) -> Self {
        let (stickers, moves) = (&Stickers::new(structure), structure.model.distinct_moves().into_iter().cloned());
        let model = Model { moves: moves.collect(), constraints: None, ..Model::clone(&structure.model) };
        let [major, minor] =
            [major, &minor_colouring(stickers, colouring, major)].map(|own| Coordinate::new(stickers, own));
        let [major_maps, minor_maps] = [&major, &minor].map(|coordinate| {
            let of_symmetry = |symmetry: usize| match symmetries >> symmetry & 1 {
                1 => coordinate.map_of_symmetry(stickers, symmetry),
                _ => Vec::new(),
            };
            CellMaps {
                moves: model.moves.iter().map(|permutation| coordinate.map_of_move(stickers, permutation)).collect(),
                symmetries: (0..structure.symmetries.all.len()).map(of_symmetry).collect(),
            }
        });
        let mut numbers: Vec<u64> = Vec::new();
        for (coordinate, maps) in [(&major, &major_maps), (&minor, &minor_maps)] {
            let goals = structure.goals.iter().map(|goal| coordinate.cells(goal)).collect_vec();
            numbers.extend(coordinate.radices.0.iter().chain([&0]).map(|&radix| radix as u64));
            for cells in maps.moves.iter().chain(&maps.symmetries).chain(&goals) {
                numbers.extend(cells.iter().map(|&cell| u64::from(cell)).chain([u64::MAX]));
            }
        }
        let members = members(*symmetries).collect();
        let numbering = Self { model, members, major, minor, major_maps, minor_maps, digest: 0 };
        numbers.extend(numbering.hash_terms().into_iter().map(|[term]| u64::from(term)));
        Self { digest: digest(numbers), ..numbering }
    }

    /// For each cell of the minor, its term in the hash (Zobrist, 1970).
    pub fn hash_terms(&self) -> Vec<Words<1>> {
        (0..self.minor.cell_count() as u64).map(|cell| [digest([cell]) as u32]).collect()
    }
}

#[derive(Clone)]
pub struct Design {
    pub shape: Arc<Shape>,
    pub radii: Radii,
    /// The greatest distance whose positions are listed. It is below the first radius.
    pub listed: u32,
    /// About how many cache lines its blocks have together.
    pub lines: usize,
    pub work: cost::groups::CosetBuild,
}

/// The memory of the lists, and of the set in which one class's minors are compared.
pub fn list_bytes(work: &cost::groups::CosetBuild) -> f64 {
    let compared = work.followed * (LARGEST_CLASS / work.classes).min(1.0);
    work.listed * (work.words * size_of::<u32>()) as f64 + compared * BYTES_TO_COMPARE as f64
}

impl Design {
    pub fn entries(&self) -> f64 {
        (self.lines * ENTRIES_PER_LINE) as f64
    }
}

impl TableSpec for Design {
    fn key(&self) -> String {
        key("subgroup", (self.shape.numbering().digest, self.radii, self.listed, self.lines))
    }

    fn about(&self) -> String {
        let (radius, entries) = (counted(self.radii[0], "move"), thousands(self.entries()));
        format!("table of {entries} entries for the positions within {radius} of a subgroup")
    }

    fn cost(&self) -> Cost {
        let ShapeEstimates { classes, numbers, .. } = self.shape.estimates;
        let index = numbers * size_of::<Entry>() as f64;
        let bytes = (self.lines as f64 + classes) * BYTES_PER_LINE as f64 + index + (8 * LINE_BYTES) as f64;
        let each_class = EDGE_BYTES * self.work.moves + LIST_BYTES * f64::from(self.listed + 1) + CLASS_BYTES;
        let lists = LIST_MARGIN * list_bytes(&self.work);
        Cost {
            bytes: bytes as u64,
            scratch_bytes: (lists + classes * each_class) as u64,
            seconds: cost::groups::coset_build(&self.work, bytes),
        }
    }

    fn build(&self, limits: &Limits<'_>) -> Result<Table, BuildError> {
        Ok(match self.shape.estimates.words {
            1 => build::<1>(self, limits),
            2 => build::<2>(self, limits),
            _ => build::<MOST_WORDS>(self, limits),
        }?)
    }
}
