//! Gives each position a bit of its own in a bitmap.
//!
//! A position is split into two coordinates. The minor coordinate is the permutation of a few [`RankedPieces`], the
//! *minors*, among the slots that they occupy. The major coordinate is everything else, including which slots those
//! are. The major coordinate picks a *block* of the bitmap, and the minor coordinate picks a bit in that block.
//!
//! The moves treat all minors alike, so a move takes a whole block to one other block, and permutes the minors of each
//! of its positions in the same way. The blocks are numbered as a breadth-first search reaches them, so none is spent
//! on positions that a sum of twists or a parity rules out.

use indexmap::IndexSet;
use itertools::Itertools;

use super::context::Context;
use super::permutations::{IDENTITY, MinorCoordinate, MoveTable, Permutation, factorial, is_odd};
use super::question::Question;
use super::ranked_pieces::RankedPieces;
use crate::control::{Pace, Stop};
use crate::space::{Class, Store};

/// With fewer minors a block is so small that its edges take more memory than its bits.
const FEWEST_MINORS: usize = 5;
/// A block of so many minors fits in the processor's first cache. More are taken only to avoid too many blocks.
const USUAL_MINORS: usize = 8;
/// Fewer blocks could not be divided among threads, and more would take long to number.
const FEWEST_BLOCKS: f64 = 16.0;
const MANY_BLOCKS: f64 = 4e6;
/// The move tables may take one byte for so many positions, which is a quarter of a bitmap, or else the bytes below.
const POSITIONS_PER_TABLE_BYTE: u64 = 32;
const SMALL_TABLES_BYTES: u64 = 4 << 20;
/// They may never take more than one part in so many of the memory.
const MEMORY_PER_TABLE_BYTE: u64 = 8;
/// A bitmap with more bits than this for each position is so sparse that lists do better.
const MOST_BITS_PER_POSITION: f64 = 16.0;
/// A block's parity and the index of its first edge, rounded up.
const BYTES_PER_BLOCK: u64 = 16;
/// What a [`MinorCoordinate`] takes for each permutation, rounded up.
const BYTES_PER_PERMUTATION: u64 = 6;

/// The first few of the ranked pieces.
struct Minors<'a> {
    ranked: &'a RankedPieces,
    count: usize,
    /// For each value that a slot may hold, the minor and its twist, if it is one.
    pieces: Vec<Option<(u8, usize)>>,
}

impl<'a> Minors<'a> {
    fn new(ranked: &'a RankedPieces, count: usize) -> Self {
        let mut pieces = vec![None; ranked.values.iter().flatten().max().map_or(0, |&last| last as usize + 1)];
        for (values, piece) in ranked.values[..count].iter().zip(0..) {
            values.iter().enumerate().for_each(|(turn, &value)| pieces[value as usize] = Some((piece, turn)));
        }
        Self { ranked, count, pieces }
    }

    /// Gives the minors in `slots` the permutation `new`, and returns the one that they had. Twists stay in their slots.
    fn replace(&self, slots: &mut [Class], new: &Permutation) -> Permutation {
        let (mut old, mut place) = (IDENTITY, 0);
        for value in &mut slots[self.ranked.slots.clone()] {
            if let Some(&Some((piece, turn))) = self.pieces.get(*value as usize) {
                (old[place], *value) = (piece, self.ranked.values[usize::from(new[place])][turn]);
                place += 1;
            }
        }
        old
    }
}

/// A move from a block: the block that it leads to, and the index of its table in [`Ranking::move_tables`].
#[derive(Clone, Copy)]
pub struct Edge {
    pub block: u32,
    pub table: u32,
}

/// How large a ranking may grow before it is not worth having.
struct Bounds {
    table_bytes: u64,
    bits: f64,
}

/// Which of its [`Bounds`] a ranking has passed.
enum Unsuitable {
    /// The moves permute the minors in many ways, each of which needs a table. Fewer minors may do.
    LargeMoveTables,
    /// Few permutations of the minors can be reached, so most bits would be wasted.
    Sparse,
}

pub struct Ranking<'a> {
    question: &'a Question<'a>,
    minors: Minors<'a>,
    pub coordinate: MinorCoordinate,
    /// For each block, its position in which the minors are in order.
    blocks: Store,
    /// For each block, whether its permutations are odd. This matters only if those of each block have one parity.
    parities: Vec<bool>,
    edges: Vec<Edge>,
    /// The index of each block's first edge, followed by the number of edges.
    first_edges: Vec<usize>,
    pub move_tables: Vec<MoveTable>,
    /// The origin's bit, which is in block 0.
    pub origin: usize,
    /// The memory that all of this takes.
    pub bytes: u64,
}

impl<'a> Ranking<'a> {
    /// The ranking with as many minors as suit the puzzle, or `None` if no ranking is worth having.
    pub fn choose(context: &Context<'a>) -> Result<Option<Self>, Stop> {
        let Question { ranked: Some(ranked), positions, .. } = context.question else { return Ok(None) };
        let blocks = |minors: usize| positions / factorial(minors) as f64;
        let suits = |&minors: &usize| {
            blocks(minors) >= FEWEST_BLOCKS && (minors <= USUAL_MINORS || blocks(minors - 1) > MANY_BLOCKS)
        };
        let table_bytes = (*positions as u64 / POSITIONS_PER_TABLE_BYTE).max(SMALL_TABLES_BYTES);
        let bounds = Bounds {
            table_bytes: table_bytes.min(context.limits.memory / MEMORY_PER_TABLE_BYTE),
            bits: MOST_BITS_PER_POSITION * positions,
        };
        for minors in (FEWEST_MINORS..=ranked.values.len()).rev().filter(suits) {
            match Self::build(context, Minors::new(ranked, minors), &bounds)? {
                Ok(ranking) => return Ok(Some(ranking)),
                Err(Unsuitable::LargeMoveTables) => {}
                Err(Unsuitable::Sparse) => break,
            }
        }
        Ok(None)
    }

    /// The ranking with exactly so many `minors`, or `None` if the puzzle has too few ranked pieces.
    pub fn with_minors(context: &Context<'a>, minors: usize) -> Result<Option<Self>, Stop> {
        let Some(ranked) = context.question.ranked.as_ref().filter(|ranked| ranked.values.len() >= minors) else {
            return Ok(None);
        };
        let unbounded = Bounds { table_bytes: u64::MAX, bits: f64::INFINITY };
        Ok(Self::build(context, Minors::new(ranked, minors), &unbounded)?.ok())
    }

    /// Numbers the blocks by a breadth-first search from the origin's. Checkpoints depend on this numbering.
    fn build(context: &Context<'a>, minors: Minors<'a>, bounds: &Bounds) -> Result<Result<Self, Unsuitable>, Stop> {
        let Context { question, limits, .. } = context;
        let (space, permutations) = (question.space, factorial(minors.count) as u64);
        let (mut slots, mut blocks) = (question.origin.to_vec(), Store::new(space.words()));
        let origin = minors.replace(&mut slots, &IDENTITY);
        blocks.add(&space.pack(&slots));
        let (mut edges, mut first_edges, mut moves) = (Vec::new(), vec![0], IndexSet::new());
        // The blocks have parities unless two ways to one block permute the minors with different parities.
        let (mut parities, mut has_parity) = (vec![is_odd(&origin)], true);
        let (mut successors, mut pace, mut bytes) = (Vec::new(), Pace::default(), 0);
        while let block = first_edges.len() - 1
            && block < blocks.len()
        {
            successors.clear();
            space.neighbours(blocks.get(block), question.measure.traversal(), &mut successors);
            for state in successors.chunks(space.words()) {
                space.unpack(state, &mut slots);
                let moved = minors.replace(&mut slots, &IDENTITY);
                let (major, parity) = (space.pack(&slots), parities[block] ^ is_odd(&moved));
                let target = blocks.find(&major).unwrap_or(blocks.len());
                if target == blocks.len() {
                    blocks.add(&major);
                    parities.push(parity);
                }
                has_parity &= parities[target] == parity;
                edges.push(Edge { block: target as u32, table: moves.insert_full(moved).0 as u32 });
            }
            first_edges.push(edges.len());
            pace.after(size_of_val(&*successors), limits)?;

            // A move table has four bytes for each eight permutations.
            let table_bytes = moves.len() as u64 * permutations / 2;
            if table_bytes > bounds.table_bytes {
                return Ok(Err(Unsuitable::LargeMoveTables));
            }
            let graph_bytes = blocks.bytes() + size_of_val(&*edges) as u64 + BYTES_PER_BLOCK * blocks.len() as u64;
            bytes = graph_bytes + table_bytes + BYTES_PER_PERMUTATION * permutations;
            limits.allow(bytes)?;
            if (blocks.len() as u64 * permutations) as f64 > bounds.bits {
                return Ok(Err(Unsuitable::Sparse));
            }
        }
        let coordinate = MinorCoordinate::new(minors.count, has_parity, limits)?;
        let move_tables =
            moves.iter().map(|moved| limits.check().map(|()| coordinate.move_table(moved))).try_collect()?;
        let origin = coordinate.bit(&origin);
        Ok(Ok(Self { question, minors, coordinate, blocks, parities, edges, first_edges, move_tables, origin, bytes }))
    }

    pub fn blocks(&self) -> usize {
        self.blocks.len()
    }

    pub fn edges(&self, block: usize) -> &[Edge] {
        &self.edges[self.first_edges[block]..self.first_edges[block + 1]]
    }

    /// The packed position that one bit stands for.
    pub fn position(&self, block: usize, bit: usize) -> Vec<u64> {
        let mut slots = self.question.origin.to_vec();
        self.question.space.unpack(self.blocks.get(block), &mut slots);
        self.minors.replace(&mut slots, &self.coordinate.permutation(bit, self.parities[block]));
        self.question.space.pack(&slots)
    }
}
