//! Ranks the positions of a space that has several pieces which no rule tells apart.
//!
//! Some of those are the *minors*. All else about a position picks its block, and their order picks a bit there.
//! A move takes a whole block to one other. Blocks are numbered as moves reach them, so none is spent on what a sum
//! of twists or a parity rules out.

use std::ops::Range;

use indexmap::IndexSet;
use itertools::Itertools;

use super::orders::{MOST_PIECES, Map, Order, Orders, SORTED, factorial, is_odd};
use super::{Means, Measure, Question, Sense};
use crate::control::{Pace, Stop};
use crate::group::Model;
use crate::space::{AnySpace, Class, Layout, Store};

const FEWEST_MINORS: usize = 5;
/// Blocks of so many minors stay in the nearest cache. More are taken only to keep the blocks few.
const USUAL_MINORS: usize = 8;
const BLOCKS: Range<f64> = 16.0..4e6;

/// Pieces that are each one of a kind, and move alike.
pub struct RankedPieces {
    slots: Range<usize>,
    /// For each piece, what its slot holds at each twist.
    values: Vec<Vec<Class>>,
}

impl RankedPieces {
    pub fn on_board(layout: &Layout) -> Option<Self> {
        let single = (1..layout.counts.len()).filter(|&class| layout.counts[class] == 1);
        let values = single.map(|class| vec![class as Class]).take(MOST_PIECES).collect();
        (!layout.has_blocks()).then(|| Self { slots: 0..layout.slots(), values })
    }

    pub fn in_group(model: &Model) -> Option<Self> {
        let choices = model.orbits.iter().cartesian_product([false, true]).map(|(orbit, is_twisted)| {
            // Twists stay in their slots while the minors trade places, so all of them must have one modulus.
            let modulus = if is_twisted { orbit.orientations } else { 1 };
            let single = orbit.classes.iter().positions(|class| class.count == 1 && class.modulus == modulus);
            let values = |class| (0..modulus).map(|turn| orbit.value(class, turn)).collect();
            Self { slots: orbit.slots.clone(), values: single.map(values).take(MOST_PIECES).collect() }
        });
        choices.max_by_key(|ranked| ranked.values.len()).filter(|_| model.constraints.is_none())
    }
}

/// The first so many of a kin.
struct Minors<'a> {
    ranked: &'a RankedPieces,
    /// For each value of theirs, the piece and its twist.
    pieces: Vec<Option<(u8, usize)>>,
}

impl<'a> Minors<'a> {
    fn new(ranked: &'a RankedPieces, count: usize) -> Self {
        let mut pieces = vec![None; ranked.values.iter().flatten().max().map_or(0, |&last| last as usize + 1)];
        for (values, piece) in ranked.values[..count].iter().zip(0..) {
            values.iter().enumerate().for_each(|(turn, &value)| pieces[value as usize] = Some((piece, turn)));
        }
        Self { ranked, pieces }
    }

    /// Puts them in `order`, and returns the order that they had. Twists stay in their slots.
    fn arrange(&self, slots: &mut [Class], order: &Order) -> Order {
        let (mut old, mut place) = (SORTED, 0);
        for value in &mut slots[self.ranked.slots.clone()] {
            if let Some(&Some((piece, turn))) = self.pieces.get(*value as usize) {
                (old[place], *value) = (piece, self.ranked.values[usize::from(order[place])][turn]);
                place += 1;
            }
        }
        old
    }
}

#[derive(Clone, Copy)]
pub struct Edge {
    pub block: u32,
    pub map: u32,
}

pub struct Ranking<'a> {
    question: &'a Question<'a>,
    minors: Minors<'a>,
    pub orders: Orders,
    /// Each block's position with the minors sorted, and the parity of its orders if they have one.
    blocks: Store,
    parities: Vec<bool>,
    edges: Vec<Edge>,
    /// Each block's first edge, and last their number.
    firsts: Vec<usize>,
    pub maps: Vec<Map>,
    /// The origin's bit in the first block.
    pub origin: usize,
    pub bytes: u64,
}

impl<'a> Ranking<'a> {
    /// With so many minors, or for 0 as many as suit. It fails for memory where the positions cannot be ranked.
    pub fn new(means: &Means<'a>, minors: usize) -> Result<Self, Stop> {
        let (question, positions) = (means.question, means.question.positions);
        let ranked = question.ranked.as_ref().filter(|ranked| ranked.values.len() >= minors).ok_or(Stop::Memory)?;
        if minors > 0 {
            return Self::with_minors(means, ranked, minors, u64::MAX)?.ok_or(Stop::Memory);
        }
        let blocks = |count: usize| positions / factorial(count) as f64;
        let suits =
            |&count: &usize| blocks(count) >= BLOCKS.start && (count <= USUAL_MINORS || blocks(count - 1) > BLOCKS.end);
        for count in (FEWEST_MINORS..=ranked.values.len()).rev().filter(suits) {
            // Moves that shuffle the minors in many ways need many maps, which fewer minors make smaller.
            let map_bytes = (positions as u64 / 32).max(1 << 22).min(means.limits.memory / 8);
            if let Some(ranking) = Self::with_minors(means, ranked, count, map_bytes)? {
                return Ok(ranking);
            }
        }
        Err(Stop::Memory)
    }

    /// It is none if the maps would take more than `map_bytes`.
    fn with_minors(
        means: &Means<'a>,
        ranked: &'a RankedPieces,
        count: usize,
        map_bytes: u64,
    ) -> Result<Option<Self>, Stop> {
        let Means { question, limits, .. } = means;
        let (space, minors, size): (&dyn AnySpace, _, _) =
            (question.space, Minors::new(ranked, count), factorial(count) as u64);
        let sense = if question.measure == Measure::FromOrigin { Sense::Forwards } else { Sense::Backwards };
        let (mut slots, mut blocks, mut moves) = (question.origin.to_vec(), Store::new(space.words()), IndexSet::new());
        let origin = minors.arrange(&mut slots, &SORTED);
        blocks.add(&space.packed(&slots));
        let (mut edges, mut firsts, mut parities, mut has_parity) = (Vec::new(), vec![0], vec![is_odd(&origin)], true);
        let (mut near, mut pace, mut bytes) = (Vec::new(), Pace::default(), 0);
        while let block = firsts.len() - 1
            && block < blocks.len()
        {
            near.clear();
            space.around(blocks.get(block), sense, &mut near);
            for state in near.chunks(space.words()) {
                space.unpack(state, &mut slots);
                let (moved, sorted) = (minors.arrange(&mut slots, &SORTED), space.packed(&slots));
                let (other, parity) = (blocks.find(&sorted).unwrap_or(blocks.len()), parities[block] ^ is_odd(&moved));
                parities.extend((other == blocks.len() && blocks.add(&sorted)).then_some(parity));
                has_parity &= parities[other] == parity;
                edges.push(Edge { block: other as u32, map: moves.insert_full(moved).0 as u32 });
            }
            firsts.push(edges.len());
            pace.after(8 * near.len(), limits)?;
            let maps = moves.len() as u64 * size / 2;
            if maps > map_bytes {
                return Ok(None);
            }
            bytes = blocks.bytes() + size_of_val(&*edges) as u64 + 16 * blocks.len() as u64 + maps + 6 * size;
            limits.allow(bytes)?;
            // Few orders can be reached, so that most bits would be wasted.
            if map_bytes < u64::MAX && (blocks.len() as u64 * size) as f64 > 16.0 * question.positions {
                return Err(Stop::Memory);
            }
        }
        let orders = Orders::new(count, has_parity, limits)?;
        let maps = moves.iter().map(|moved| limits.check().map(|()| orders.map(moved))).try_collect()?;
        Ok(Some(Self {
            origin: orders.entry(&origin),
            question,
            minors,
            orders,
            blocks,
            parities,
            edges,
            firsts,
            maps,
            bytes,
        }))
    }

    pub fn blocks(&self) -> usize {
        self.blocks.len()
    }

    pub fn edges(&self, block: usize) -> &[Edge] {
        &self.edges[self.firsts[block]..self.firsts[block + 1]]
    }

    /// The packed position of one bit.
    pub fn position(&self, block: usize, entry: usize) -> Vec<u64> {
        let mut slots = self.question.origin.to_vec();
        self.question.space.unpack(self.blocks.get(block), &mut slots);
        self.minors.arrange(&mut slots, &self.orders.order(entry, self.parities[block]));
        self.question.space.packed(&slots)
    }
}
