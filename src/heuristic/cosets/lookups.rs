//! The lookups of a position: a regular one in each view of the table, and a dual one where the inverse may be used.
//!
//! A lookup's [`Key`] is a sum with a term for each slot. A move changes only the terms of the slots that it touches, so
//! a child's key follows from its parent's key and position, and the child need never be made. Moves that touch the same
//! slots make a [`Bundle`], whose keys are summed side by side in vectors.

use itertools::Itertools;

use super::coordinate::{ByteTerms, Words, sum_bytes};
use super::design::{Design, MOST_WORDS};
use super::table::{Distances, Reader};
use crate::group::{Model, Value};
use crate::heuristic::Table;
use crate::heuristic::keys::Terms;
use crate::puzzle::Permutation;
use crate::space::turns::MoveSet;

/// The most slots and moves of a puzzle.
pub const MOST_SLOTS: usize = crate::group::MOST_SYMMETRIC_SLOTS;
pub const MOST_MOVES: usize = MoveSet::BITS as usize;

/// The value in each slot.
pub type Position = [u8; MOST_SLOTS];

/// The 32-bit words of a packed minor and then the number of the major, two in each of `N` numbers.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Key<const N: usize>([u64; N]);

/// Keys side by side, which fill a cache line.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct Row([u64; ROW_NUMBERS]);

const ROW_NUMBERS: usize = 8;

/// For each symmetry, the hash of that image of a packed minor.
pub type Hashes = [[[ByteTerms<1>; 4]; MOST_WORDS]];

impl<const N: usize> Default for Key<N> {
    fn default() -> Self {
        Self([0; N])
    }
}

impl<const N: usize> Key<N> {
    fn new(minor: Words<MOST_WORDS>, major: u32) -> Self {
        let word = |index: usize| u64::from(if index + 1 == 2 * N { major } else { minor[index] });
        Self(std::array::from_fn(|number| word(2 * number) | word(2 * number + 1) << u32::BITS))
    }

    fn combined(self, other: Self, by: fn(u64, u64) -> u64) -> Self {
        Self(std::array::from_fn(|number| by(self.0[number], other.0[number])))
    }

    #[inline(always)]
    pub fn major(self) -> u32 {
        (self.0[N - 1] >> u32::BITS) as u32
    }

    #[inline(always)]
    fn hash_minor(self, terms: &[[ByteTerms<1>; 4]; MOST_WORDS], words: usize) -> u32 {
        let of_word = |word: usize| {
            let packed = [(self.0[word / 2 % N] >> (word % 2 * 32)) as u32];
            sum_bytes(&packed, std::array::from_ref(&terms[word]))[0]
        };
        let hash = if N > 1 { of_word(0).wrapping_add(of_word(1)) } else { of_word(0) };
        if N > 1 && words > 2 { hash.wrapping_add(of_word(2)) } else { hash }
    }
}

impl Row {
    #[inline(always)]
    pub fn key<const N: usize>(&self, lane: u8) -> Key<N> {
        Key(std::array::from_fn(|number| self.0[(usize::from(lane) * N + number) % ROW_NUMBERS]))
    }
}

/// One way to look a position up.
pub struct Lookup<const N: usize> {
    pub is_dual: bool,
    /// The moves in its subgroup, which are those that leave the colours of the goal as they are.
    pub subgroup: MoveSet,
    /// It prunes nothing where more moves are left.
    pub most_left: u32,
    terms: Terms<Key<N>>,
    pub children: Box<[Child; MOST_MOVES]>,
    pub bundles: Vec<Bundle>,
}

/// What a lookup knows of the child that one move leads to.
#[derive(Clone, Copy, Default)]
pub struct Child {
    /// The moves whose children always have the same key, which include this one.
    pub alike: MoveSet,
    /// The moves whose children can be reached in one move from one of those children.
    pub neighbours: MoveSet,
    /// Where its key is found.
    pub bundle: u8,
    pub lane: u8,
}

pub struct Bundle {
    pub moves: MoveSet,
    /// Each slot that they touch, and its first row in `changes`.
    touched: Vec<(u8, u16)>,
    /// For each value in that slot, what each lane's move adds to the key. At least 256 rows follow each first one.
    changes: Vec<Row>,
}

pub struct Lookups<const N: usize> {
    pub distances: Distances,
    /// The dual ones come first, since siblings share them.
    pub all: Vec<Lookup<N>>,
    pub moves: MoveSet,
    pub hashes: Box<Hashes>,
    /// The words of a packed minor.
    pub words: usize,
}

/// For each slot whose value decides something, what a move adds to the key for each value there.
type Changes<const N: usize> = Vec<(usize, Vec<Key<N>>)>;

fn changes<const N: usize>(model: &Model, Terms(terms): &Terms<Key<N>>, step: &Permutation) -> Changes<N> {
    let of_slot = |slot: usize| {
        let (orbit, from) = (model.orbit(slot), step.pull[slot]);
        let new = |value: Value| terms[slot][orbit.turned(value, step.twists[slot]) as usize];
        (
            from,
            (0..orbit.values())
                .map(|value| new(value).combined(terms[from][value as usize], u64::wrapping_sub))
                .collect_vec(),
        )
    };
    let touched = (0..model.slots()).filter(|&slot| step.touches(slot)).map(of_slot);
    touched.filter(|(_, rows)| rows.iter().any(|&row| row != Key::default())).sorted_by_key(|&(from, _)| from).collect()
}

fn key_of<const N: usize>(terms: &Terms<Key<N>>, values: impl IntoIterator<Item = usize>) -> Key<N> {
    let terms = terms.0.iter().zip(values).map(|(terms, value)| terms[value]);
    terms.fold(Key::default(), |sum, term| sum.combined(term, u64::wrapping_add))
}

fn set_of(steps: impl Iterator<Item = usize>) -> MoveSet {
    steps.fold(0, |set, step| set | 1 << step)
}

impl Bundle {
    fn new<const N: usize>(moves: MoveSet, lanes: &[&Changes<N>]) -> Self {
        let (mut touched, mut changes) = (Vec::<(u8, u16)>::new(), Vec::<Row>::new());
        for (lane, (slot, keys)) in
            lanes.iter().enumerate().flat_map(|(lane, own)| own.iter().map(move |own| (lane, own)))
        {
            assert!(*slot < MOST_SLOTS);
            let first =
                touched.iter().find(|&&(known, _)| usize::from(known) == *slot).map(|&(_, first)| usize::from(first));
            let first = first.unwrap_or_else(|| {
                touched.push((*slot as u8, changes.len() as u16));
                changes.resize(changes.len() + keys.len(), Row::default());
                changes.len() - keys.len()
            });
            changes[first..].iter_mut().zip(keys).for_each(|(row, key)| row.0[lane * N..][..N].copy_from_slice(&key.0));
        }
        changes.resize(changes.len() + usize::from(u8::MAX), Row::default());
        Self { moves, touched, changes }
    }

    /// The keys of the children of the `position` that has `key`.
    #[inline(always)]
    pub fn keys<const N: usize>(&self, key: Key<N>, position: &Position) -> Row {
        let mut sums: [u64; ROW_NUMBERS] = std::array::from_fn(|number| key.0[number % N]);
        for &(slot, first) in &self.touched {
            // SAFETY: `new` has checked that the slot is in a position, and has put a row for every value of a byte
            // after `first`. Checking both again here would take a tenth of the search's time.
            let Row(changes) = unsafe {
                self.changes.get_unchecked(usize::from(first) + usize::from(*position.get_unchecked(usize::from(slot))))
            };
            sums = std::array::from_fn(|number| sums[number].wrapping_add(changes[number]));
        }
        Row(sums)
    }
}

impl<const N: usize> Lookup<N> {
    /// `neighbours` has, for each move, those that equal it followed by one more.
    fn new(model: &Model, goals: &[Vec<Value>], terms: Terms<Key<N>>, is_dual: bool, neighbours: &[MoveSet]) -> Self {
        let key = |position: &[Value]| key_of(&terms, position.iter().map(|&value| value as usize));
        let goal_keys: hashbrown::HashSet<Key<N>> = goals.iter().map(|goal| key(goal)).collect();
        let keeps_goals =
            |step: &Permutation| goals.iter().all(|goal| goal_keys.contains(&key(&model.after(goal, step))));
        let subgroup = set_of(model.moves.iter().positions(keeps_goals));

        // The inverse of p·m is m⁻¹·p⁻¹. So two moves give the same dual key after any p if they do after the goal.
        let near_goal = model.moves.iter().map(|step| key(&model.after(&goals[0], step))).collect_vec();
        let alike = |step: usize| {
            set_of(
                (0..near_goal.len()).filter(|&other| other == step || is_dual && near_goal[other] == near_goal[step]),
            )
        };
        let with_changes =
            |alike: MoveSet| (alike, changes(model, &terms, &model.moves[alike.trailing_zeros() as usize]));
        let different = (0..near_goal.len()).map(alike).unique().map(with_changes).collect_vec();

        // If one row has a lane for each, they all share it. Otherwise only those do that touch the same slots.
        let slots = |(_, changes): &&(MoveSet, Changes<N>)| {
            changes.iter().map(|&(slot, _)| slot).filter(|_| different.len() * N > ROW_NUMBERS).collect_vec()
        };
        let (mut children, mut bundles) = (Box::new([Child::default(); MOST_MOVES]), Vec::new());
        let sorted = different.iter().sorted_by_cached_key(slots).collect_vec();
        for lanes in
            sorted.chunk_by(|one, other| slots(one) == slots(other)).flat_map(|same| same.chunks(ROW_NUMBERS / N))
        {
            for (&&(alike, _), lane) in lanes.iter().zip(0..) {
                let steps = (0..near_goal.len()).filter(|step| alike >> step & 1 == 1);
                let neighbours = steps.clone().fold(0, |set, step| set | neighbours[step]);
                steps.for_each(|step| children[step] = Child { alike, neighbours, bundle: bundles.len() as u8, lane });
            }
            let moves = lanes.iter().map(|(alike, _)| alike).sum();
            bundles.push(Bundle::new(moves, &lanes.iter().map(|(_, changes)| changes).collect_vec()));
        }
        Self { is_dual, subgroup, most_left: 0, terms, children, bundles }
    }

    pub fn key(&self, position: &Position) -> Key<N> {
        key_of(&self.terms, position.map(usize::from))
    }
}

/// The entry of the table for `key`.
#[inline(always)]
pub fn locate<const N: usize>(reader: Reader<'_>, hashes: &Hashes, words: usize, key: Key<N>) -> usize {
    reader.locate(
        key.major(),
        #[inline(always)]
        |symmetry| key.hash_minor(&hashes[symmetry], words),
    )
}

impl<const N: usize> Lookups<N> {
    pub fn new(design: &Design, table: &Table) -> Self {
        let (shape, distances) = (&*design.shape, Distances::new(table, design.radii));
        let (structure, numbering, model) = (&*shape.structure, shape.numbering(), &*shape.structure.model);
        let numbers = numbering.major.number_terms(distances.range()).into_iter().map(|term| [term]).collect_vec();
        let (Terms(minor), Terms(major)) =
            (numbering.minor.by_slots(&numbering.minor.packing_terms()), numbering.major.by_slots(&numbers));
        let of_slot = |(minor, major): (Vec<_>, Vec<Words<1>>)| {
            minor.into_iter().zip(major).map(|(minor, [major])| Key::new(minor, major)).collect()
        };
        let terms = Terms(minor.into_iter().zip(major).map(of_slot).collect());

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

        let mut hashes: Vec<[_; MOST_WORDS]> = bytemuck::zeroed_vec(structure.symmetries.all.len());
        let hash_terms = numbering.hash_terms();
        for &member in &numbering.members {
            let images = numbering.minor_maps.symmetries[member].iter().map(|&image| hash_terms[usize::from(image)]);
            numbering.minor.tabulate(&images.collect_vec(), &mut hashes[member]);
        }
        let (mut all, moves) =
            (directions.cartesian_product(&shape.views).map(lookup).collect_vec(), set_of(0..model.moves.len()));
        // With as many moves left as its greatest value, a lookup can only be tight. By rule 1 that prunes nothing unless
        // the subgroups have all moves between them.
        let covers_moves = all.iter().fold(0, |covered, lookup| covered | lookup.subgroup) == moves;
        for lookup in &mut all {
            let can_bar = lookup.subgroup != 0 && (lookup.is_dual || covers_moves);
            lookup.most_left = design.radii[0] + u32::from(can_bar);
        }
        Self { distances, all, moves, hashes: hashes.into(), words: shape.estimates.words }
    }

    /// The heuristic value of a position with these `keys`: the greatest lookup, and one more if by rule 1 or 2 no move
    /// could end or begin a solution of that length.
    pub fn value(&self, keys: &[Key<N>]) -> u32 {
        let reader = self.distances.reader();
        let values =
            keys.iter().map(|&key| reader.read(locate(reader, &self.hashes, self.words, key), 0)).collect_vec();
        let greatest = values.iter().copied().max().unwrap_or(0);
        let leaves_no_move = |is_dual: bool| {
            let tight =
                self.all.iter().zip(&values).filter(|&(own, &value)| own.is_dual == is_dual && value == greatest);
            tight.fold(self.moves, |moves, (lookup, _)| moves & !lookup.subgroup) == 0
        };
        greatest + u32::from(greatest > 0 && (leaves_no_move(false) || leaves_no_move(true)))
    }
}
