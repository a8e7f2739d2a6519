//! The lookups of a position: a regular one in each view of the table, and a dual one where the inverse may be used.
//!
//! A lookup's [`Key`] is a sum with a term for each slot. A move changes only the terms of the slots that it touches, so
//! a child's key follows from its parent's key and position, and the child need never be made.

use itertools::Itertools;

use super::coordinate::{ByteTerms, Words, add, sum_bytes};
use super::design::{Design, MOST_WORDS};
use super::table::Distances;
use crate::group::{Model, Value};
use crate::heuristic::Table;
use crate::heuristic::keys::Terms;
use crate::puzzle::Permutation;
use crate::space::turns::MoveSet;

/// The most slots and moves of a puzzle.
pub const MOST_SLOTS: usize = 64;
pub const MOST_MOVES: usize = MoveSet::BITS as usize;

/// The words of the packed minor, and then the number of the major.
pub type Key = Words<{ MOST_WORDS + 1 }>;

/// The value in each slot.
pub type Position = [u8; MOST_SLOTS];

/// The changes of so many slots are added in one turn of a loop.
const SLOTS_TOGETHER: usize = 4;

/// One way to look a position up.
pub struct Lookup {
    pub is_dual: bool,
    /// The moves in its subgroup, which are those that leave the colours of the goal as they are.
    pub subgroup: MoveSet,
    terms: Terms<Key>,
    /// For each move, what it does to the key.
    pub steps: Box<[StepEffect; MOST_MOVES]>,
    /// A slot that a move touches, and its first row in `changes`.
    touched: Vec<[(u8, u32); SLOTS_TOGETHER]>,
    /// For each value in that slot, what the move adds to the key.
    changes: Vec<Key>,
}

#[derive(Clone, Copy, Default)]
pub struct StepEffect {
    /// The moves whose children always have the same key as this one's, which include it.
    pub alike: MoveSet,
    /// The moves whose children can be reached in one move from the child of one of those.
    pub neighbours: MoveSet,
    /// Its part of `touched`.
    first: u32,
    end: u32,
}

pub struct Lookups {
    pub distances: Distances,
    /// The dual ones come first, since siblings share them.
    pub all: Vec<Lookup>,
    pub moves: MoveSet,
    /// For each symmetry, the hash of that image of a packed minor.
    hashes: Vec<[[ByteTerms<1>; 4]; MOST_WORDS]>,
    is_one_word: bool,
}

fn key_of(terms: &Terms<Key>, values: impl IntoIterator<Item = usize>) -> Key {
    terms.0.iter().zip(values).map(|(terms, value)| terms[value]).fold(Key::default(), add)
}

pub fn set_of(steps: impl Iterator<Item = usize>) -> MoveSet {
    steps.fold(0, |set, step| set | 1 << step)
}

impl Lookup {
    /// `neighbours` has, for each move, those that equal it followed by one more.
    fn new(model: &Model, goals: &[Vec<Value>], terms: Terms<Key>, is_dual: bool, neighbours: &[MoveSet]) -> Self {
        let key = |position: &[Value]| key_of(&terms, position.iter().map(|&value| value as usize));
        let goal_keys: hashbrown::HashSet<Key> = goals.iter().map(|goal| key(goal)).collect();
        let keeps_goals = |step: &Permutation| goals.iter().all(|goal| goal_keys.contains(&key(&model.after(goal, step))));
        // The inverse of p·m is m⁻¹·p⁻¹. So two moves give the same dual key after any p if they do after the goal.
        let near_goal = model.moves.iter().map(|step| key(&model.after(&goals[0], step))).collect_vec();
        let (mut steps, mut touched, mut changes) = (Box::new([StepEffect::default(); MOST_MOVES]), Vec::new(), Vec::new());
        // Rows of zeros serve the slots that only fill up a turn of the loop.
        changes.resize(model.orbit(0).values() as usize, Key::default());
        for (step, Permutation { pull, twists }) in model.moves.iter().enumerate() {
            let alike = (0..near_goal.len()).filter(|&other| other == step || is_dual && near_goal[other] == near_goal[step]);
            let earliest = alike.clone().next().expect("a move is like itself");
            if earliest < step {
                steps[step] = steps[earliest];
                continue;
            }
            let mut slots = Vec::new();
            for (slot, &from) in pull.iter().enumerate() {
                let change = |value: Value| {
                    let new = terms.0[slot][model.orbit(slot).turned(value, twists[slot]) as usize];
                    add(new, terms.0[from][value as usize].map(u32::wrapping_neg))
                };
                let rows = (0..model.orbit(slot).values()).map(change).collect_vec();
                if rows.iter().any(|row| *row != Key::default()) {
                    slots.push((from as u8, changes.len() as u32));
                    changes.extend(rows);
                }
            }
            slots.resize(slots.len().next_multiple_of(SLOTS_TOGETHER), (0, 0));
            let first = touched.len() as u32;
            touched.extend(slots.as_chunks().0);
            let neighbours = alike.clone().fold(0, |set, other| set | neighbours[other]);
            steps[step] = StepEffect { alike: set_of(alike), neighbours, first, end: touched.len() as u32 };
        }
        Self { is_dual, subgroup: set_of(model.moves.iter().positions(keeps_goals)), terms, steps, touched, changes }
    }

    pub fn key(&self, position: &Position) -> Key {
        key_of(&self.terms, position.map(usize::from))
    }

    /// The key of a child of the `position` that has `key`.
    #[inline(always)]
    pub fn key_after(&self, mut key: Key, position: &Position, effect: &StepEffect) -> Key {
        for slots in &self.touched[effect.first as usize..effect.end as usize] {
            for &(slot, first) in slots {
                key = add(key, self.changes[first as usize + usize::from(position[usize::from(slot) % MOST_SLOTS])]);
            }
        }
        key
    }
}

impl Lookups {
    pub fn new(design: &Design, table: &Table) -> Self {
        let (shape, distances) = (&*design.shape, Distances::new(table, design.radii));
        let (structure, numbering, model) = (&*shape.structure, shape.numbering(), &*shape.structure.model);
        let numbers = numbering.major.number_terms(distances.range()).into_iter().map(|term| [0, 0, 0, term]);
        let mut terms = numbering.minor.by_slots(&numbering.minor.packing_terms());
        for (own, major) in terms.0.iter_mut().zip(numbering.major.by_slots(&numbers.collect_vec()).0) {
            own.iter_mut().zip(major).for_each(|(own, major)| *own = add(*own, major));
        }

        let numbered = model.moves.iter().zip(0..).into_group_map();
        let neighbours_of = |step: &Permutation| {
            let products = model.moves.iter().map(|next| step.then(next, &model.orientations));
            set_of(products.filter_map(|product| numbered.get(&product)).flatten().copied())
        };
        let neighbours = model.moves.iter().map(neighbours_of).collect_vec();
        let lookup = |(is_dual, &view): (bool, &usize)| {
            let terms = terms.of_image(structure, view);
            let terms = if is_dual { terms.of_inverse(structure) } else { terms };
            Lookup::new(model, &structure.goals, terms, is_dual, &neighbours)
        };
        let directions = shape.inverts.then_some(true).into_iter().chain([false]);

        let mut hashes = bytemuck::zeroed_vec(structure.symmetries.all.len());
        let hash_terms = numbering.hash_terms();
        for &member in &numbering.members {
            let images = numbering.minor_maps.symmetries[member].iter().map(|&image| hash_terms[usize::from(image)]);
            let tables: &mut [_; MOST_WORDS] = &mut hashes[member];
            numbering.minor.tabulate(&images.collect_vec(), tables);
        }
        Self {
            distances,
            all: directions.cartesian_product(&shape.views).map(lookup).collect(),
            moves: set_of(0..model.moves.len()),
            hashes,
            is_one_word: shape.estimates.words == 1,
        }
    }

    #[inline(always)]
    pub fn prefetch_class(&self, &[.., major]: &Key) {
        self.distances.prefetch_class(major);
    }

    /// The entry of the table for `key`, which it starts loading.
    #[inline(always)]
    pub fn locate(&self, &[ref minor @ .., major]: &Key) -> usize {
        self.distances.locate(
            major,
            #[inline(always)]
            |symmetry| {
                let tables = &self.hashes[symmetry];
                let [hash] = if self.is_one_word {
                    sum_bytes(&[minor[0]], std::array::from_ref(&tables[0]))
                } else {
                    sum_bytes(minor, tables)
                };
                hash
            },
        )
    }

    /// The heuristic value of a position with these `keys`: the greatest lookup, and one more if by rule 1 or 2 no move
    /// could end or begin a solution of that length.
    pub fn value(&self, keys: &[Key]) -> u32 {
        let values = keys.iter().map(|key| self.distances.read(self.locate(key), 0)).collect_vec();
        let greatest = values.iter().copied().max().unwrap_or(0);
        let leaves_no_move = |is_dual: bool| {
            let tight = self.all.iter().zip(&values).filter(|&(own, &value)| own.is_dual == is_dual && value == greatest);
            tight.fold(self.moves, |moves, (lookup, _)| moves & !lookup.subgroup) == 0
        };
        greatest + u32::from(greatest > 0 && (leaves_no_move(false) || leaves_no_move(true)))
    }
}
