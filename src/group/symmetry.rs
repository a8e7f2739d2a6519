//! The symmetries of a puzzle with one goal, found from its moves alone.
//!
//! A [`Symmetry`] renames the moves, the points and the stickers. It takes the goal to itself, and the position after a
//! move to the renamed position after the renamed move. So it maps each solution to one of the same length, and keeps
//! every distance from the goal. Mirror images are included: a cube has 48.
//!
//! A `SymmetrySearch` backtracks over the moves to which the generators could be renamed. Given those, the image of one
//! point forces the images of its whole orbit, which a `PartialMap` collects until they clash or are complete.
//! Missing a symmetry only makes tables larger, so the search may give up.

use hashbrown::HashMap;
use itertools::Itertools;

use super::{Class, Model, Orbit, Point, Value};

/// The most symmetries that are kept, so that a set of them fits a `u128`.
pub const MOST_SYMMETRIES: usize = 128;
/// The largest model whose symmetries are looked for.
pub const MOST_SYMMETRIC_SLOTS: usize = 64;
const MOST_MOVES: usize = 256;
/// The most points that are looked at, for the products of two moves and for the renamings that are tried.
const MOST_WORK: usize = 20_000_000;

#[derive(Clone)]
pub struct Symmetry {
    /// The image of each of the model's distinct moves.
    pub moves: Vec<usize>,
    /// For each point of the image, the point of the position whose sticker it shows.
    pub points: Vec<Point>,
    /// The new name of each sticker. Stickers are numbered as by [`Model::first_values`].
    pub stickers: Vec<usize>,
}

/// A group of symmetries. The first is the identity.
pub struct Symmetries {
    pub all: Vec<Symmetry>,
    /// `products[a][b]` is `b` and then `a`.
    pub products: Vec<Vec<u8>>,
    /// For each point, its slot and turn; for each slot, its first point; for each orbit, its first sticker.
    places: Vec<(usize, u32)>,
    first_points: Vec<usize>,
    first_stickers: Vec<usize>,
}

impl Symmetry {
    fn after(&self, first: &Self) -> Self {
        Self {
            moves: first.moves.iter().map(|&index| self.moves[index]).collect(),
            points: self.points.iter().map(|&point| first.points[point as usize]).collect(),
            stickers: first.stickers.iter().map(|&sticker| self.stickers[sticker]).collect(),
        }
    }
}

impl Symmetries {
    /// Whether a model is small enough for its symmetries to be looked for.
    pub fn suit(model: &Model) -> bool {
        model.fits_bytes() && model.slots() <= MOST_SYMMETRIC_SLOTS && model.moves.len() <= MOST_MOVES
    }

    /// Finds the symmetries, or a subgroup of them if they are too many. Without a `goal` there is only the identity.
    pub fn new(model: &Model, goal: Option<&[Value]>) -> Self {
        let (moves, places, first_stickers) =
            (model.distinct_moves(), model.points().collect_vec(), model.first_values());
        let identity = Symmetry {
            moves: (0..moves.len()).collect(),
            points: (0..places.len() as Point).collect(),
            stickers: (0..first_stickers[model.orbits.len()]).collect(),
        };
        let mut all = vec![identity];
        if let Some(goal) = goal.filter(|_| moves.len().pow(2) * places.len() <= MOST_WORK) {
            let number = |generator| {
                moves.iter().position(|&permutation| permutation == generator).expect("a generator is a move")
            };
            let numbered =
                |(value, &(slot, _)): (Value, &(usize, u32))| first_stickers[model.orbit_of[slot]] + value as usize;
            let mut search = SymmetrySearch {
                generators: model.generators().into_iter().map(number).collect(),
                moves: moves.iter().map(|permutation| model.on_points(permutation)).collect(),
                goal: model.stickers(goal).into_iter().zip(&places).map(numbered).collect(),
                slots: places.iter().map(|&(slot, _)| slot).collect(),
                pair_invariants: Vec::new(),
                found: Vec::new(),
                group: all,
                work: 0,
            };
            let row = |one: &Vec<Point>| search.moves.iter().map(|other| pair_invariant(one, other)).collect();
            search.pair_invariants = search.moves.iter().map(row).collect();
            search.try_images(&mut Vec::new());
            all = search.group;
        }
        let numbers: HashMap<&[usize], u8> = all.iter().map(|symmetry| &symmetry.moves[..]).zip(0..=u8::MAX).collect();
        let product = |last: &Symmetry, first: &Symmetry| {
            numbers[&first.moves.iter().map(|&index| last.moves[index]).collect_vec()[..]]
        };
        let products = all.iter().map(|last| all.iter().map(|first| product(last, first)).collect()).collect();
        drop(numbers);
        Self { all, products, places, first_points: model.first_points(), first_stickers }
    }

    /// The symmetries of the moves alone, as if all pieces differed and showed their twists.
    pub fn of_moves(model: &Model) -> Self {
        let distinct = |orbit: &Orbit| {
            let classes =
                (0..orbit.slots.len() as u32).map(|kind| Class { kind, modulus: orbit.orientations, count: 1 });
            Orbit { classes: classes.collect(), twisted: orbit.slots.len() as u32, ..orbit.clone() }
        };
        let model = Model { orbits: model.orbits.iter().map(distinct).collect(), goals: Vec::new(), ..model.clone() };
        let solved = model.orbits.iter().flat_map(|orbit| 0..orbit.slots.len() as Value).collect_vec();
        Self::new(&model, Self::suit(&model).then_some(&solved))
    }

    pub fn inverse(&self, symmetry: usize) -> usize {
        self.products[symmetry].iter().position(|&product| product == 0).expect("they are a group")
    }

    /// The slot of a position that decides `slot` of its image, and for each value there, the image's value.
    pub fn source(&self, model: &Model, symmetry: usize, slot: usize) -> (usize, impl Iterator<Item = Value>) {
        let symmetry = &self.all[symmetry];
        let (from, turn) = self.places[symmetry.points[self.first_points[slot]] as usize];
        let (orbit, [old, new]) =
            (model.orbit(from), [from, slot].map(|slot| self.first_stickers[model.orbit_of[slot]]));
        (
            from,
            (0..orbit.values())
                .map(move |value| (symmetry.stickers[old + orbit.turned(value, turn) as usize] - new) as Value),
        )
    }

    pub fn image(&self, model: &Model, symmetry: usize, position: &[Value]) -> Vec<Value> {
        let in_slot = |slot: usize| {
            let (from, mut images) = self.source(model, symmetry, slot);
            images.nth(position[from] as usize).expect("each value has an image")
        };
        (0..model.slots()).map(in_slot).collect()
    }

    /// The image of each of the model's moves. Of equal moves only the first is ever made, and none that changes
    /// nothing, so the others keep their numbers.
    pub fn renaming(&self, model: &Model, symmetry: usize) -> Vec<u32> {
        let number = |distinct| model.moves.iter().position(|other| other == distinct).expect("it is a move");
        let firsts = model.distinct_moves().into_iter().map(number).collect_vec();
        let mut renaming = (0..model.moves.len() as u32).collect_vec();
        for (&step, &image) in firsts.iter().zip(&self.all[symmetry].moves) {
            renaming[step] = firsts[image] as u32;
        }
        renaming
    }

    /// The subgroup that `generators` generate, which must include the subgroup `set`.
    fn generated(&self, mut set: u128, generators: &[usize]) -> u128 {
        let mut pending = (0..self.all.len()).filter(|member| set >> member & 1 == 1).collect_vec();
        while let Some(member) = pending.pop() {
            for product in generators.iter().map(|&generator| self.products[generator][member]) {
                pending.extend((set >> product & 1 == 0).then_some(usize::from(product)));
                set |= 1 << product;
            }
        }
        set
    }

    /// A subgroup that lies within `set`, which is all of it if that is a subgroup.
    ///
    /// Of the symmetries that rename the moves alike only one is kept. They do the same to each solvable position, but
    /// may rename the stickers differently. So those that have some property of stickers need not form a subgroup.
    pub fn subgroup_within(&self, set: u128) -> u128 {
        let (mut subgroup, mut generators) = (1, Vec::new());
        for extra in 0..self.all.len() {
            if (set & !subgroup) >> extra & 1 == 1 {
                generators.push(extra);
                match self.generated(subgroup, &generators) {
                    larger if larger & !set == 0 => subgroup = larger,
                    _ => drop(generators.pop()),
                }
            }
        }
        subgroup
    }

    /// Subgroups, each with symmetries that generate it: all of them, or `most` if there are more.
    pub fn subgroups(&self, most: usize) -> Vec<(Vec<usize>, Vec<usize>)> {
        let (mut found, mut pending) = (HashMap::<_, _>::from([(1_u128, (vec![0], Vec::new()))]), vec![1_u128]);
        while let Some(set) = pending.pop().filter(|_| found.len() < most) {
            let ((members, generators), mut tried) = (found[&set].clone(), set);
            for extra in 0..self.all.len() {
                if tried >> extra & 1 == 1 {
                    continue;
                }
                members.iter().for_each(|&member| tried |= 1 << self.products[member][extra]);
                let generators = [&generators[..], &[extra]].concat();
                let larger = self.generated(set, &generators);
                if !found.contains_key(&larger) {
                    found.insert(
                        larger,
                        ((0..self.all.len()).filter(|member| larger >> member & 1 == 1).collect(), generators),
                    );
                    pending.push(larger);
                }
            }
        }
        found.into_values().sorted_unstable().collect()
    }
}

/// A hash of the cycle types of the products ab and aab of two moves. A symmetry conjugates the moves, which keeps
/// cycle types, so it can only take a pair of moves to a pair with the same hash. This prunes the search.
fn pair_invariant(one: &[Point], other: &[Point]) -> u64 {
    let cycles = |image: &dyn Fn(usize) -> usize| {
        let (mut is_met, mut sum) = (vec![false; one.len()], 0_u64);
        for first in 0..one.len() {
            let (mut point, mut length) = (first, 0_u64);
            while !std::mem::replace(&mut is_met[point], true) {
                (point, length) = (image(point), length + 1);
            }
            sum = sum.wrapping_add(length.wrapping_pow(5));
        }
        sum
    };
    let product = |point: usize| one[other[point] as usize] as usize;
    cycles(&product).wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ cycles(&|point| one[product(point)] as usize)
}

struct SymmetrySearch {
    /// The distinct moves, as pulls of points.
    moves: Vec<Vec<Point>>,
    generators: Vec<usize>,
    pair_invariants: Vec<Vec<u64>>,
    /// For each point, its sticker in the goal and its slot.
    goal: Vec<usize>,
    slots: Vec<usize>,
    /// The symmetries that generate `group`.
    found: Vec<Symmetry>,
    group: Vec<Symmetry>,
    work: usize,
}

impl SymmetrySearch {
    /// Tries each image for the generators that have none yet.
    fn try_images(&mut self, images: &mut Vec<usize>) {
        let Some(&next) = self.generators.get(images.len()) else {
            let is_known =
                |known: &Symmetry| self.generators.iter().zip(&*images).all(|(&old, &new)| known.moves[old] == new);
            if !self.group.iter().any(is_known) {
                self.work += 8 * self.moves.len() * self.goal.len();
                self.with_images(images).into_iter().for_each(|symmetry| self.add(symmetry));
            }
            return;
        };
        for image in 0..self.moves.len() {
            self.work += 4;
            let is_free = !images.contains(&image);
            images.push(image);
            let fits =
                |(&old, &new): (&usize, &usize)| self.pair_invariants[old][next] == self.pair_invariants[new][image];
            if is_free && self.work < MOST_WORK && self.generators.iter().zip(&*images).all(fits) {
                self.try_images(images);
            }
            images.pop();
        }
    }

    /// The symmetry that takes the generators to `images`, if one is found.
    fn with_images(&self, images: &[usize]) -> Option<Symmetry> {
        let mut partial = PartialMap {
            points: vec![None; self.goal.len()],
            is_taken: vec![false; self.goal.len()],
            stickers: vec![None; self.group[0].stickers.len()],
        };
        while let Some(point) = partial.points.iter().position(Option::is_none) {
            let mut sources = (0..self.goal.len()).filter(|&source| !partial.is_taken[source]);
            partial = sources.find_map(|source| self.extended(partial.clone(), point, source, images))?;
        }
        let points: Vec<Point> = partial.points.into_iter().flatten().collect();
        let stickers: Vec<usize> = partial.stickers.into_iter().collect::<Option<_>>()?;
        let slot_of = |point: usize| self.slots[points[point] as usize];
        let keeps_slots = (1..points.len())
            .all(|point| self.slots[point] != self.slots[point - 1] || slot_of(point) == slot_of(point - 1));
        let image = |old: &Vec<Point>| {
            self.moves.iter().position(|new| {
                new.iter().zip(&points).all(|(&pulled, &source)| points[pulled as usize] == old[source as usize])
            })
        };
        let moves = self.moves.iter().map(image).collect::<Option<_>>()?;
        (keeps_slots && stickers.iter().all_unique()).then_some(Symmetry { moves, points, stickers })
    }

    /// `partial`, with all that follows if `point` shows what `source` did.
    fn extended(&self, mut partial: PartialMap, point: usize, source: usize, images: &[usize]) -> Option<PartialMap> {
        let mut pending = vec![(point, source)];
        while let Some((point, source)) = pending.pop() {
            if let Some(known) = partial.points[point] {
                (known as usize == source).then_some(())?;
                continue;
            }
            let renamed = *partial.stickers[self.goal[source]].get_or_insert(self.goal[point]);
            (renamed == self.goal[point] && !std::mem::replace(&mut partial.is_taken[source], true)).then_some(())?;
            partial.points[point] = Some(source as Point);
            let pulled =
                |(&old, &new): (&usize, &usize)| (self.moves[new][point] as usize, self.moves[old][source] as usize);
            pending.extend(self.generators.iter().zip(images).map(pulled));
        }
        Some(partial)
    }

    /// Closes the group under one more symmetry, unless that would make it too large.
    fn add(&mut self, symmetry: Symmetry) {
        let (mut group, mut done) = (self.group.clone(), 0);
        self.found.push(symmetry);
        while done < group.len() && group.len() <= MOST_SYMMETRIES {
            for generator in &self.found {
                let product = generator.after(&group[done]);
                self.work += product.points.len() + group.len();
                if group.iter().all(|known| known.moves != product.moves) {
                    group.push(product);
                }
            }
            done += 1;
        }
        if group.len() <= MOST_SYMMETRIES { self.group = group } else { drop(self.found.pop()) }
    }
}

/// A symmetry whose points and stickers are not all decided yet.
#[derive(Clone)]
struct PartialMap {
    points: Vec<Option<Point>>,
    is_taken: Vec<bool>,
    stickers: Vec<Option<usize>>,
}
