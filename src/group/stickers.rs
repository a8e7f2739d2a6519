//! Finds the pieces of a puzzle that is written as stickers.
//!
//! The stickers of one piece are moved by the same moves, and stay together. So the places are first grouped by the moves
//! that touch them, and a group is split wherever a move would part it. What is left is a system of blocks of the group.
//! If the moves can bring a block back to its place only in the powers of one rearrangement, those are its twists, and
//! the block is a piece. Its label lists its stickers.
//!
//! A move does the same to the pieces as to their stickers, and a position meets a goal in both forms or in neither. So
//! both forms have exactly the same solutions.

use hashbrown::HashMap;
use itertools::Itertools;

use super::{Misses, Reduced};
use crate::puzzle::{Cell, MAX_TWISTS, Named, Permutation, Permutations, Position, Set, Twist};
use crate::wording::counted;

/// The most entries of [`Misses`] that are made. A puzzle that needs more is searched as stickers under a tolerance.
const MOST_MISSES: usize = 1 << 22;
/// The blocks of a twisty puzzle are found in fewer rounds than this, and so without the powers of its many moves.
const ROUNDS_BEFORE_POWERS: usize = 4;

/// A puzzle of stickers, written again with pieces.
pub struct Assembled {
    pub permutations: Permutations,
    pub start: Position,
    pub goals: Vec<Position>,
    /// One for each set of `permutations`.
    orbits: Vec<PieceOrbit>,
}

/// Pieces that can take each other's places.
struct PieceOrbit {
    /// The places of the stickers, for each place of a piece.
    blocks: Vec<Vec<usize>>,
    /// For each twist, the place in the label of the sticker that is at each place of a block.
    twists: Vec<Vec<usize>>,
}

/// For each place, a number that it shares with the others of its block.
fn blocks(moves: &[&Permutation], places: usize) -> Vec<usize> {
    let numbered = |keys: &mut dyn Iterator<Item = (usize, usize)>| {
        let mut numbers = HashMap::new();
        let number = |key| {
            let next = numbers.len();
            *numbers.entry(key).or_insert(next)
        };
        (keys.map(number).collect_vec(), numbers.len())
    };
    // A place that no move touches is a block by itself.
    let is_still = |place: usize| moves.iter().all(|step| !step.touches(place));
    let (mut blocks, mut count) =
        numbered(&mut (0..places).map(|place| (usize::from(is_still(place)) * (1 + place), 0)));
    let (mut rounds, mut powers) = (0, Vec::new());
    loop {
        let before = count;
        for step in moves {
            if count < places {
                let key =
                    |place: usize| (blocks[place], 2 * blocks[step.pull[place]] + usize::from(step.touches(place)));
                (blocks, count) = numbered(&mut (0..places).map(key));
            }
        }
        if count == before {
            return blocks;
        }
        // A move carries a split only one place along a ring. Its powers keep blocks together too, and carry it further.
        rounds += 1;
        if rounds == ROUNDS_BEFORE_POWERS {
            powers = moves.iter().map(|step| step.pull.clone()).collect();
        }
        for power in &mut powers {
            *power = power.iter().map(|&from| power[from]).collect();
            (blocks, count) = numbered(&mut (0..places).map(|place| (blocks[place], blocks[power[place]])));
        }
    }
}

impl PieceOrbit {
    /// The orbit of `first`, with its stickers in an order that one way from there keeps. It has no twists yet.
    fn around(
        first: Vec<usize>,
        moves: &[&Permutation],
        found: &mut [Option<(usize, usize)>],
    ) -> (Self, Vec<Vec<usize>>) {
        let (mut blocks, mut returns, mut done) = (vec![first], Vec::new(), 0);
        blocks[0].iter().enumerate().for_each(|(order, &place)| found[place] = Some((0, order)));
        while done < blocks.len() {
            for step in moves.iter().filter(|step| step.touches(blocks[done][0])).collect_vec() {
                let sources = blocks[done].iter().map(|&place| step.pull[place]).collect_vec();
                if let Some(orders) = sources.iter().map(|&place| Some(found[place]?.1)).collect() {
                    returns.push(orders);
                } else {
                    sources.iter().enumerate().for_each(|(order, &place)| found[place] = Some((blocks.len(), order)));
                    blocks.push(sources);
                }
            }
            done += 1;
        }
        (Self { twists: vec![(0..blocks[0].len()).collect()], blocks }, returns.into_iter().unique().collect())
    }

    /// Takes for its twists the group that the `returns` generate. It fails unless that group is cyclic.
    fn with_twists(self, returns: &[Vec<usize>]) -> Result<Self, Self> {
        let then = |first: &[usize], second: &[usize]| second.iter().map(|&order| first[order]).collect_vec();
        let (mut group, mut done) = (indexmap::IndexSet::<_>::from_iter(self.twists.clone()), 0);
        while done < group.len() && group.len() <= MAX_TWISTS as usize {
            group.extend(returns.iter().map(|other| then(&group[done], other)).collect_vec());
            done += 1;
        }
        let powers = |twist: &Vec<usize>| {
            let next = |power: &Vec<usize>| Some(then(power, twist)).filter(|next| *next != self.twists[0]);
            std::iter::successors(Some(self.twists[0].clone()), next).take(group.len() + 1).collect_vec()
        };
        match group.iter().take_while(|_| done == group.len()).map(powers).find(|powers| powers.len() == group.len()) {
            Some(twists) => Ok(Self { twists, ..self }),
            None => Err(self),
        }
    }

    /// Whether `goal` asks for all stickers of each piece or for none. Other goals cannot be put in terms of pieces.
    fn suits(&self, goal: &Position) -> bool {
        self.blocks.iter().all(|block| block.iter().map(|&place| goal.cells[place] == Cell::Any).all_equal())
    }

    fn piece(&self, block: &[usize], position: &Position) -> (Cell, Twist) {
        let orientations = self.twists.len() as u32;
        if block.len() == 1 || position.cells[block[0]] == Cell::Any {
            return (position.cells[block[0]].clone(), if block.len() == 1 { Twist::default() } else { Twist::ANY });
        }
        let label = |twist: &Vec<usize>| {
            let mut stickers = vec![""; block.len()];
            block.iter().zip(twist).for_each(|(&place, &order)| stickers[order] = position.cells[place].symbol());
            stickers
        };
        // A piece whose stickers repeat looks the same in several twists.
        let least = self.twists.iter().map(label).enumerate().min_set_by_key(|(_, label)| label.clone());
        let twist = Twist::new(least[0].0 as u32, orientations / least.len() as u32, orientations);
        (Cell::Piece(format!("[{}]", least[0].1.join(" ")).into()), twist)
    }
}

/// The puzzle with pieces, if any that can change places has more than one sticker.
/// Puzzles with twists or restrictions are left as they are.
pub fn assemble(permutations: &Permutations, start: &Position, goals: &[&Position]) -> Option<Assembled> {
    (!permutations.has_twists() && permutations.restrictions.is_empty()).then_some(())?;
    let (moves, places) = (permutations.moves.iter().map(|named| &named.permutation).collect_vec(), start.cells.len());
    let numbers = blocks(&moves, places);
    let members = (0..places).into_group_map_by(|&place| numbers[place]);
    (members.len() < places).then_some(())?;

    // For each place, its block's place in its orbit, and its own in the block.
    let (mut orbits, mut found) = (Vec::<PieceOrbit>::new(), vec![None; places]);
    for place in 0..places {
        if found[place].is_some() {
            continue;
        }
        let (orbit, returns) = PieceOrbit::around(members[&numbers[place]].clone(), &moves, &mut found);
        match orbit.with_twists(&returns) {
            Ok(orbit) if goals.iter().all(|goal| orbit.suits(goal)) => orbits.push(orbit),
            Ok(orbit) | Err(orbit) => {
                let blocks = orbit.blocks.concat().into_iter().map(|place| vec![place]).collect_vec();
                blocks.iter().enumerate().for_each(|(block, own)| found[own[0]] = Some((block, 0)));
                orbits.push(PieceOrbit { blocks, twists: vec![vec![0]] });
            }
        }
    }
    // A ring that only ever turns as a whole is a block too, but nobody would call it a piece, and it gains nothing.
    orbits.iter().any(|orbit| orbit.blocks.len() > 1 && orbit.blocks[0].len() > 1).then_some(())?;

    let set = |orbit: &PieceOrbit| Set {
        name: Some(format!("{} (as at place {})", counted(orbit.blocks[0].len(), "sticker"), orbit.blocks[0][0] + 1)),
        places: orbit.blocks.len(),
        orientations: orbit.twists.len() as u32,
    };
    let on_pieces = |Named { name, permutation }: &Named| {
        let (mut pull, mut twists) = (Vec::new(), Vec::new());
        for orbit in &orbits {
            let first = pull.len();
            for block in &orbit.blocks {
                let source = |place: usize| found[permutation.pull[place]].expect("every place is in an orbit");
                let is_twist =
                    |twist: &Vec<usize>| block.iter().zip(twist).all(|(&place, &order)| source(place).1 == order);
                pull.push(first + source(block[0]).0);
                twists.push(orbit.twists.iter().position(is_twist).expect("the twists are a group") as u32);
            }
        }
        Named { name: name.clone(), permutation: Permutation { pull, twists } }
    };
    let sets = orbits.iter().map(set).collect_vec();
    let position = |stickers: &Position| {
        let pieces = orbits.iter().flat_map(|orbit| orbit.blocks.iter().map(|block| orbit.piece(block, stickers)));
        Position::of_sets(&sets, pieces.collect())
    };
    let (start, goals) = (position(start), goals.iter().map(|goal| position(goal)).collect());
    let permutations = Permutations::new(sets.clone(), permutations.moves.iter().map(on_pieces).collect(), Vec::new());
    Some(Assembled { permutations, start, goals, orbits })
}

impl Assembled {
    /// How many stickers differ from each of the `goals`, for each slot and value of `reduced`. That is a model of this
    /// puzzle which tells all different pieces and twists apart, and `start` and `goals` are the positions as stickers.
    pub fn misses(&self, reduced: &Reduced, start: &Position, goals: &[&Position]) -> Option<Misses> {
        let Reduced { model, places, sets, .. } = reduced;
        let entries: usize = model.orbits.iter().map(|orbit| orbit.slots.len() * orbit.values() as usize).sum();
        (entries.saturating_mul(goals.len()) <= MOST_MISSES).then_some(())?;
        let mut misses = vec![Vec::new(); goals.len()];
        for (orbit, &set) in model.orbits.iter().zip(sets) {
            let (PieceOrbit { blocks, twists }, first) = (&self.orbits[set], self.start.row(set).start);
            let block = |slot: usize| &blocks[places[slot] - first];
            // The stickers of each class in the order of its label, read from one of its pieces in the start.
            let mut stickers = vec![vec![&Cell::Any; blocks[0].len()]; orbit.classes.len()];
            for slot in orbit.slots.clone() {
                let (class, turn) = orbit.piece(reduced.start[slot]);
                for (&place, &order) in block(slot).iter().zip(&twists[turn as usize]) {
                    stickers[class][order] = &start.cells[place];
                }
            }
            for ((index, goal), slot) in goals.iter().enumerate().cartesian_product(orbit.slots.clone()) {
                let count = |(class, turn): (usize, u32)| {
                    let shown = block(slot).iter().zip(&twists[turn as usize]);
                    shown
                        .filter(|&(&place, &order)| ![&Cell::Any, stickers[class][order]].contains(&&goal.cells[place]))
                        .count()
                };
                misses[index].push((0..orbit.values()).map(|value| count(orbit.piece(value)) as u32).collect());
            }
        }
        Some(misses)
    }
}
