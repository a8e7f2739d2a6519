//! A coordinate: it numbers the abstract positions that the moves reach from the goals, and has a *move table* that
//! says where each move leads from each.
//!
//! The numbers are given out by breadth-first search, and an *index*, which is a hash table, maps keys to them. So no
//! formula for ranking is needed, and positions that cannot occur take no room.

use crate::control::{Limits, Pace};
use crate::group::{GroupStructure, MOST_SYMMETRIES};
use crate::heuristic::keys::{Keys, Terms};
use crate::heuristic::table::{BuildError, Unbuildable};
use crate::platform::{accelerated, prefer_huge_pages, prefetch};
use crate::space::Step;
use crate::space::turns::Mover;

/// An index has two entries for each key that is expected, and some to spare, as small estimates are the least exact.
const SPARE_PER_KEY: usize = 20;
const MOST_SPARE: usize = 4096;
const LEAST_SPARE: usize = 16;
/// An index is given up when it is so full, since linear probing is then slow.
const MOST_FULL_EIGHTHS: usize = 7;

/// An entry of an index: a key and one more than its number, or zeros if it is free. An index uses linear probing, and
/// is never full.
pub type Entry = [u64; 2];

/// Where the probing for `key` begins.
#[inline(always)]
pub fn home(index: &[Entry], key: u64) -> usize {
    home_among(index.len(), key)
}

#[inline(always)]
pub fn home_among(entries: usize, key: u64) -> usize {
    let mixed = (key ^ key >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let mixed = (mixed ^ mixed >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93);
    ((u128::from(mixed) * entries as u128) >> 64) as usize
}

/// The entries of an index for about so many keys.
pub fn index_entries(expected: usize) -> usize {
    2 * expected + (SPARE_PER_KEY * expected).min(MOST_SPARE) + LEAST_SPARE
}

/// Where `key` is, or would be put.
#[inline(always)]
fn place(index: &[Entry], key: u64) -> usize {
    let mut place = home(index, key);
    while index[place][0] != key && index[place][1] != 0 {
        place = if place + 1 == index.len() { 0 } else { place + 1 };
    }
    place
}

/// The number of the abstract position that has `key`, if it can reach a goal.
#[inline(always)]
pub fn number(index: &[Entry], key: u64) -> Option<u32> {
    (index[place(index, key)][1] as u32).checked_sub(1)
}

/// Unpacks an entry of a move table: the number that the move leads to, and the place among the symmetries of the one
/// that maps the result to the representative of that number.
#[inline(always)]
pub fn ends(edge: u32) -> (usize, usize) {
    (edge as usize / MOST_SYMMETRIES, edge as usize % MOST_SYMMETRIES)
}

/// Abstract positions that the symmetries map to each other share a number. Their *representative* is the one with the
/// least key.
pub struct Coordinate {
    pub index: Vec<Entry>,
    /// For each number and distinct move, where it leads from the representative. See [`ends`].
    pub move_table: Vec<u32>,
    /// For each number, a position that has it, and the lane of that position's least key.
    samples: Vec<u8>,
    lanes: Vec<u8>,
    slots: usize,
}

impl Coordinate {
    /// It fails if there are far more numbers than `expected`, since the index is made for those.
    pub fn new(
        structure: &GroupStructure,
        terms: &Terms,
        symmetries: &[usize],
        expected: usize,
        limits: &Limits<'_>,
    ) -> Result<Self, BuildError> {
        let (moves, slots, all) = (structure.model.distinct_moves(), structure.model.slots(), &structure.symmetries);
        let (keys, mover) =
            (Keys::new(structure, terms, symmetries, &[false]), Mover::new(&structure.model, moves.iter().copied()));
        let room = index_entries(expected);
        let mut coordinate = Self {
            index: Vec::with_capacity(room),
            move_table: Vec::with_capacity(expected * moves.len()),
            samples: Vec::new(),
            lanes: Vec::new(),
            slots,
        };
        prefer_huge_pages(coordinate.index.as_ptr(), room);
        coordinate.index.resize(room, [0; 2]);
        for goal in structure.goal_bytes() {
            coordinate.enter(&goal, keys.least(&goal))?;
        }
        // The symmetry that maps one lane's image of a position to another's.
        let between = |from: usize, to: usize| {
            symmetries.binary_search(&all.products[symmetries[to]][all.inverse(symmetries[from])].into())
        };
        let between: Vec<Vec<usize>> = (0..symmetries.len())
            .map(|from| (0..symmetries.len()).map(|to| between(from, to).expect("they are a group")).collect())
            .collect();
        let (mut next, mut found, mut pace, mut done) =
            (vec![0; slots * moves.len()], vec![(0, 0); moves.len()], Pace::default(), 0);
        accelerated(
            #[inline(always)]
            |_| {
                while let Some(lane) = coordinate.lanes.get(done).map(|&lane| usize::from(lane)) {
                    pace.after(8 * next.len(), limits)?;
                    for (step, (next, found)) in next.chunks_exact_mut(slots).zip(&mut found).enumerate() {
                        mover.on_bytes(&coordinate.samples[done * slots..][..slots], step as Step, next);
                        *found = keys.least(next);
                        prefetch(&coordinate.index, home(&coordinate.index, found.0));
                    }
                    coordinate.move_table.resize((done + 1) * moves.len(), 0);
                    for ((next, &found), &image_move) in
                        next.chunks_exact(slots).zip(&found).zip(&all.all[symmetries[lane]].moves)
                    {
                        let edge = coordinate.enter(next, found)? * MOST_SYMMETRIES + between[lane][found.1];
                        coordinate.move_table[done * moves.len() + image_move] = edge as u32;
                    }
                    done += 1;
                }
                Ok::<(), BuildError>(())
            },
        )?;
        Ok(coordinate)
    }

    #[inline(always)]
    fn enter(&mut self, values: &[u8], (key, lane): (u64, usize)) -> Result<usize, Unbuildable> {
        let place = place(&self.index, key);
        if self.index[place][1] == 0 {
            if self.len() >= self.index.len() * MOST_FULL_EIGHTHS / 8 {
                return Err(Unbuildable("it has far more entries than was estimated"));
            }
            self.samples.extend_from_slice(values);
            self.lanes.push(lane as u8);
            self.index[place] = [key, self.len() as u64];
        }
        Ok(self.index[place][1] as usize - 1)
    }

    pub fn len(&self) -> usize {
        self.lanes.len()
    }

    pub fn samples(&self) -> impl Iterator<Item = &[u8]> {
        self.samples.chunks_exact(self.slots)
    }

    pub fn drop_samples(&mut self) {
        self.samples = Vec::new();
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::group::Reduced;
    use crate::puzzle::{Puzzle, Rules};

    #[test]
    fn an_estimate_that_is_far_too_low_is_not_blamed_on_the_memory() {
        let puzzle = Puzzle::named("pancake:5").unwrap();
        let (Rules::Permutation(permutations), Some(start)) = (&puzzle.rules, puzzle.scramble_origin()) else {
            panic!("pancakes are a permutation puzzle");
        };
        let model = Reduced::new(permutations, start, &Vec::from_iter(&*puzzle.targets(start).patterns)).model;
        let (terms, goals) = (Terms::random(&model), model.few_goals(1).unwrap());
        let structure = GroupStructure::new(Arc::new(model), goals);
        let numbers =
            |expected| Coordinate::new(&structure, &terms, &[0], expected, &Limits::unlimited()).map(|all| all.len());
        assert_eq!(numbers(120), Ok(120));
        assert!(matches!(numbers(1), Err(BuildError::Unbuildable(_))));
    }
}
