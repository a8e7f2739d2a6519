//! A chain of subgroups, each made by some of the moves, from the whole group down to nothing.
//!
//! A subgroup's orbits colour the points, and a position is in it only if each point has its own colour. Getting the
//! colours right is a smaller puzzle. On a cube this finds the two phases of Kociemba (1992).

use indexmap::IndexMap;
use itertools::Itertools;

use super::words::alphabet::{Alphabet, Letter};
use super::words::orbits;
use crate::control::{Limits, Stop};
use crate::group::{Chain, Model, Point};
use crate::puzzle::{Cell, Goal, Named, Permutation, Permutations, Position, Puzzle, Rules, Set, Twist};

/// The logarithm of the most positions of a stage.
const LARGEST_STAGE: f64 = 33.0;
/// The most subgroups that are looked at, and the most points in all of them.
const MOST_SUBGROUPS: usize = 5000;
const MOST_POINTS: usize = 1 << 20;
/// What a second of search is worth, in moves.
const MOVES_A_SECOND: f64 = 6.0;

/// Some letters, a bit each.
type Letters = u128;

/// From one subgroup into the next.
pub struct Stage {
    pub puzzle: Puzzle,
    /// The letter of each of its moves.
    pub letters: Vec<Letter>,
    /// For each slot, the label and the twist that the piece which belongs there has.
    pieces: Vec<(Cell, u32)>,
    /// It tells the positions that are truly in the next subgroup, from those that only have its colours.
    pub next: Chain,
    /// About how long a search takes with no table.
    pub seconds: f64,
}

struct Subgroup {
    colours: Vec<Point>,
    /// The logarithm of how many positions have its colours.
    size: f64,
    /// Those that made it.
    generators: Vec<Letter>,
}

fn members(letters: Letters) -> impl Iterator<Item = Letter> {
    (0..Letters::BITS).filter(move |letter| letters >> letter & 1 == 1)
}

impl Subgroup {
    fn new(model: &Model, alphabet: &Alphabet, generators: Vec<Letter>) -> Self {
        let colours = orbits(alphabet.points, generators.iter().map(|&letter| &alphabet.pulls[letter as usize]));
        let (mut size, mut slots, mut points) = (0.0, vec![0_u32; colours.len()], &colours[..]);
        for &orientations in &model.orientations {
            let own = points.split_off(..orientations as usize).expect("each slot has its points");
            let least = *own.iter().min().expect("a slot has a point");
            slots[usize::from(least)] += 1;
            size += f64::from(slots[usize::from(least)] * own.iter().filter(|&&colour| colour == least).count() as u32)
                .ln();
        }
        Self { colours, size, generators }
    }

    fn chain(&self, model: &Model, alphabet: &Alphabet) -> Chain {
        let moves = self.generators.iter().map(|&letter| permutation(model, alphabet, letter)).collect();
        Chain::random_schreier_sims(
            &Model { moves, goals: Vec::new(), ..model.clone() },
            &(0..model.slots()).collect_vec(),
        )
    }
}

fn permutation(model: &Model, alphabet: &Alphabet, letter: Letter) -> Permutation {
    let (points, firsts) = (model.points().collect_vec(), model.first_points());
    let (pull, twists) = firsts[..model.slots()]
        .iter()
        .map(|&first| points[usize::from(alphabet.pulls[letter as usize][first])])
        .unzip();
    Permutation { pull, twists }
}

/// The seconds and the moves of a stage with so many letters, between two sizes.
fn effort(letters: Letters, index: f64) -> (f64, f64) {
    let branching = (0.7 * f64::from(letters.count_ones())).max(1.3);
    ((index / 2.0).exp() * branching.sqrt() * 3e-7, index / branching.ln() + 1.0)
}

/// The stages that promise the shortest solutions in good time. It is empty if there is no chain of small steps.
pub fn stages(model: &Model, alphabet: &Alphabet, limits: &Limits<'_>) -> Result<Vec<Stage>, Stop> {
    let usable = alphabet.letters().filter(|&letter| alphabet.costs[letter as usize] == 1).collect_vec();
    if usable.is_empty() || usable.len() > Letters::BITS as usize {
        return Ok(Vec::new());
    }
    let kept_by = |subgroup: &Subgroup| {
        let keeps = |&&letter: &&Letter| {
            alphabet.pulls[letter as usize]
                .iter()
                .zip(&subgroup.colours)
                .all(|(&from, &colour)| subgroup.colours[usize::from(from)] == colour)
        };
        usable.iter().filter(keeps).fold(0, |letters: Letters, letter| letters | 1 << letter)
    };
    let whole = Subgroup::new(model, alphabet, usable.clone());
    let mut found = IndexMap::from([(kept_by(&whole), whole), (0, Subgroup::new(model, alphabet, Vec::new()))]);
    let mut done = 1;
    while done < found.len() && found.len() < MOST_SUBGROUPS.min(MOST_POINTS / alphabet.points) {
        limits.check()?;
        let (mut tried, generators) =
            found.get_index(done).map(|(&letters, own)| (letters, own.generators.clone())).expect("it is there");
        for &letter in &usable {
            if tried >> letter & 1 == 0 {
                let larger = Subgroup::new(model, alphabet, [&generators[..], &[letter]].concat());
                tried |= 1_u128.checked_shl(alphabet.inverses[letter as usize]).unwrap_or(0);
                found.entry(kept_by(&larger)).or_insert(larger);
            }
        }
        done += 1;
    }
    found.sort_by(|_, one, _, other| one.size.total_cmp(&other.size));
    found.iter_mut().for_each(|(&letters, subgroup)| subgroup.generators = members(letters).collect());
    // A subgroup serves only if it has a fair share of the positions with its colours, as the whole group does.
    let lack = |subgroup: &Subgroup| subgroup.size - subgroup.chain(model, alphabet).rough_order().ln();
    let most_lack = lack(&found[found.len() - 1]) + 1.0;
    for _ in 0..40 {
        limits.check()?;
        let way = cheapest(&found);
        match way.iter().find(|&&index| lack(&found[index]) > most_lack) {
            Some(&unfit) => _ = found.shift_remove_index(unfit),
            None if way.len() <= 2 => break,
            None => {
                let stage =
                    |(&above, &below): (&usize, &usize)| Stage::new(model, alphabet, &found[above], &found[below]);
                return Ok(way.iter().tuple_windows().map(stage).collect());
            }
        }
    }
    Ok(Vec::new())
}

/// The best way from the last of `found`, which is the largest, to the first.
fn cheapest(found: &IndexMap<Letters, Subgroup>) -> Vec<usize> {
    let all = found.iter().map(|(&letters, subgroup)| (letters, subgroup.size)).collect_vec();
    let mut best = vec![(0.0, None)];
    for &(letters, size) in &all[1..] {
        let near = (0..best.len()).rev().take_while(|&below| size - all[below].1 <= LARGEST_STAGE);
        let priced = near.filter(|&below| all[below].0 & !letters == 0).map(|below| {
            let (seconds, moves) = effort(letters, size - all[below].1);
            (best[below].0 + moves + MOVES_A_SECOND * seconds, Some(below))
        });
        best.push(priced.min_by(|one, other| one.0.total_cmp(&other.0)).unwrap_or((f64::INFINITY, None)));
    }
    let top = Some(all.len() - 1).filter(|&top| best[top].0.is_finite());
    std::iter::successors(top, |&index| best[index].1).collect()
}

impl Stage {
    fn new(model: &Model, alphabet: &Alphabet, above: &Subgroup, below: &Subgroup) -> Self {
        let sets = model
            .orbits
            .iter()
            .map(|orbit| Set { name: None, places: orbit.slots.len(), orientations: orbit.orientations })
            .collect_vec();
        let (mut pieces, mut goal) = (Vec::new(), Vec::new());
        for (&first, &orientations) in model.first_points().iter().zip(&model.orientations) {
            let own = &below.colours[first..first + orientations as usize];
            let least = own.iter().position_min().expect("a slot has a point");
            let (label, turn) =
                (Cell::Piece(own[least].to_string().into()), (orientations - least as u32) % orientations);
            let modulus = orientations / own.iter().filter(|&&colour| colour == own[least]).count() as u32;
            goal.push((label.clone(), Twist::new(turn, modulus, orientations)));
            pieces.push((label, turn));
        }
        let named =
            |&letter: &Letter| Named { name: letter.to_string(), permutation: permutation(model, alphabet, letter) };
        let goal = Goal::Positions(vec![Position::of_sets(&sets, goal)]);
        let rules = Rules::Permutation(Box::new(Permutations::new(
            sets,
            above.generators.iter().map(named).collect(),
            Vec::new(),
        )));
        let (seconds, _) = effort(above.generators.iter().map(|letter| 1 << letter).sum(), above.size - below.size);
        Self {
            puzzle: Puzzle::new(rules, None, goal),
            letters: above.generators.clone(),
            pieces,
            next: below.chain(model, alphabet),
            seconds,
        }
    }

    /// The element `pull`, as this stage sees it.
    pub fn start(&self, model: &Model, pull: &[Point]) -> Position {
        let (points, firsts) = (model.points().collect_vec(), model.first_points());
        let piece = |(&first, &orientations): (&usize, &u32)| {
            let (home, turn) = points[usize::from(pull[first])];
            (self.pieces[home].0.clone(), Twist::new(self.pieces[home].1 + turn, orientations, orientations))
        };
        let sets = &self.puzzle.rules.permutations().expect("a stage is a permutation puzzle").sets;
        Position::of_sets(sets, firsts.iter().zip(&model.orientations).map(piece).collect())
    }
}
