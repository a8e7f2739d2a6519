//! One stage: the puzzle of getting from a subgroup into the next, and the search for all its solutions of one length.

use std::sync::Arc;

use itertools::Itertools;

use crate::control::{Limits, Stop};
use crate::group::{Chain, Model, Point, Reduced};
use crate::puzzle::{Cell, Named, Permutations, Position, Set, Twist};
use crate::search::{Snapshot, Visit, Walker};
use crate::space::{Space, Turns};
use crate::suboptimal::words::alphabet::{Alphabet, Letter};

/// A position of a stage, with a byte for each slot.
pub type StageState = [u64; 8];
/// The most moves in a stage's solution.
pub const MOST_LENGTH: usize = 48;
/// Where some letters cost more than one move, a cheap solution has this share of the extra cost of an average one.
const CHEAP_SHARE: f64 = 0.75;

pub struct Stage {
    pub model: Arc<Model>,
    space: Turns<StageState>,
    /// The letter of each of its moves.
    pub letters: Vec<Letter>,
    /// What a letter of a cheap solution costs on average.
    letter_cost: f64,
    /// For each of its slots, the whole puzzle's first point there; and for each point, the value of the piece that shows it.
    points: Vec<Point>,
    values: Vec<u8>,
    /// The next subgroup, unless every position that has its colours is in it.
    pub next: Option<Chain>,
}

impl Stage {
    /// It has these `letters` for its moves, and its goal is that each point shows its own of the `colours`.
    pub fn new(
        model: &Model,
        alphabet: &Alphabet,
        letters: Vec<Letter>,
        colours: &[Point],
        next: Option<Chain>,
    ) -> Self {
        let set = |orbit: &crate::group::Orbit| Set {
            name: None,
            places: orbit.slots.len(),
            orientations: orbit.orientations,
        };
        let (sets, firsts) = (model.orbits.iter().map(set).collect_vec(), model.first_points());
        let piece = |(&first, &orientations): (&usize, &u32)| {
            let own = &colours[first..first + orientations as usize];
            let least = own.iter().position_min().expect("a slot has a point");
            let modulus = orientations / own.iter().filter(|&&colour| colour == own[least]).count() as u32;
            (Cell::Piece(own[least].to_string().into()), Twist::new(orientations - least as u32, modulus, orientations))
        };
        let goal = Position::of_sets(&sets, firsts.iter().zip(&model.orientations).map(piece).collect());
        let named =
            |&letter: &Letter| Named { name: letter.to_string(), permutation: alphabet.permutation(model, letter) };
        let permutations = Permutations::new(sets, letters.iter().map(named).collect(), Vec::new());
        let Reduced { model: own, start, places, .. } =
            Reduced::new(&permutations, &goal, &[&goal]).narrowed(&permutations, &goal, &[&goal], &[0]);
        let mut values = vec![0; alphabet.points];
        for (slot, &place) in places.iter().enumerate() {
            for turn in 0..model.orientations[place] {
                values[firsts[place] + turn as usize] = own.orbit(slot).turned(start[slot], turn) as u8;
            }
        }
        let (model, points) = (Arc::new(own), places.iter().map(|&place| firsts[place] as Point).collect());
        let extra_cost = (alphabet.cost(&letters) as f64 / letters.len() as f64 - 1.0).max(0.0);
        let letter_cost = 1.0 + CHEAP_SHARE * extra_cost;
        Self { space: Turns::new(&model), model, letters, letter_cost, points, values, next }
    }

    /// The least number of letters that is not worth searching, if a solution must cost less than `bound`. The longer
    /// solutions are countless, and where letters cost several moves, nearly all of them would cost too much.
    pub fn too_many_letters(&self, bound: Option<u64>) -> u64 {
        bound.map_or(u64::MAX, |bound| (bound as f64 / self.letter_cost).ceil() as u64).min(MOST_LENGTH as u64)
    }

    /// Hands `visit` each canonical sequence of so many moves that meets the goal first at its end, for as long as that
    /// asks for more. From a `root` that is solved there is only the empty one.
    pub fn each_solution(
        &self,
        walker: &mut Walker<StageState>,
        (root, snapshot): (&StageState, &Snapshot),
        length: u32,
        limits: &Limits<'_>,
        visit: Visit<'_>,
    ) -> Result<(), Stop> {
        match (length, self.space.is_goal(root)) {
            (0, true) => visit(&[]).map(drop),
            (0, _) | (_, true) => Ok(()),
            _ => {
                walker.begin(root, snapshot, length);
                walker.run(&self.space, u64::MAX, (&mut |_, _, _| true, visit), limits).map(drop)
            }
        }
    }

    /// The position of this stage for the element `pull`: each piece shows only its colour.
    pub fn state(&self, pull: &[Point]) -> StageState {
        let mut state = StageState::default();
        for (value, &point) in bytemuck::cast_slice_mut(&mut state).iter_mut().zip(&self.points) {
            *value = self.values[usize::from(pull[usize::from(point)])];
        }
        state
    }
}
