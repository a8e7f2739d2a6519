//! One stage: the puzzle of getting from a subgroup into the next, and the search for all its solutions of one length.

use std::sync::Arc;

use itertools::Itertools;

use crate::control::{Limits, Stop};
use crate::group::{Chain, Model, Point, Reduced};
use crate::puzzle::{Cell, Named, Permutations, Position, Set, Twist};
use crate::search::{Evaluator, Expansion, Parents, Snapshot};
use crate::space::{NO_STEP, Space, Step, Turns};
use crate::suboptimal::words::alphabet::{Alphabet, Letter};

/// A position of a stage, with a byte for each slot.
pub type StageState = [u64; 8];
/// The most moves in a stage's solution.
pub const MOST_LENGTH: usize = 48;

const BATCHES_BETWEEN_CHECKS: u64 = 16;

pub struct Stage {
    pub model: Arc<Model>,
    space: Turns<StageState>,
    /// The letter of each of its moves.
    pub letters: Vec<Letter>,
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
        Self { space: Turns::new(&model), model, letters, points, values, next }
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

/// One thread's depth-first search. Unlike IDA*'s, it goes on after a solution, and has no transposition table.
pub struct Walker {
    evaluator: Box<dyn Evaluator<StageState>>,
    states: Vec<StageState>,
    steps: Vec<Step>,
    depths: Vec<u32>,
    paths: Vec<[u8; MOST_LENGTH]>,
    parent_paths: Vec<[u8; MOST_LENGTH]>,
    expansion: Expansion<StageState>,
    batches: u64,
    pub expanded: u64,
}

impl Walker {
    pub fn new(evaluator: Box<dyn Evaluator<StageState>>) -> Self {
        let (states, steps, depths, paths, parent_paths, expansion) = Default::default();
        Self { evaluator, states, steps, depths, paths, parent_paths, expansion, batches: 0, expanded: 0 }
    }

    /// Hands `visit` each canonical sequence of so many moves that meets the goal first at its end, for as long as that
    /// asks for more. From a `root` that is solved there is only the empty one.
    pub fn each_solution(
        &mut self,
        Stage { space, .. }: &Stage,
        (root, snapshot): (&StageState, &Snapshot),
        length: u32,
        limits: &Limits<'_>,
        visit: &mut dyn FnMut(&[u8]) -> bool,
    ) -> Result<(), Stop> {
        let Self { evaluator, states, steps, depths, paths, parent_paths, expansion, batches, expanded } = self;
        if length == 0 || space.is_goal(root) {
            _ = length == 0 && space.is_goal(root) && visit(&[]);
            return Ok(());
        }
        evaluator.enter(snapshot);
        states.splice(.., [*root]);
        steps.splice(.., [NO_STEP]);
        depths.splice(.., [0]);
        paths.splice(.., [[0; MOST_LENGTH]]);
        while !states.is_empty() {
            (*batches, *expanded) = (*batches + 1, *expanded + states.len().min(evaluator.batch()) as u64);
            if batches.is_multiple_of(BATCHES_BETWEEN_CHECKS) {
                limits.check()?;
            }
            let below = states.len().saturating_sub(evaluator.batch());
            evaluator.expand(
                space,
                Parents { states: &states[below..], steps: &steps[below..], depths: &depths[below..] },
                length,
                expansion,
            );
            parent_paths.splice(.., paths.drain(below..));
            let (Expansion { children, unpruned, .. }, mut wants_more) = (&mut *expansion, true);
            let path_to = |child: u32, depth: u32| {
                let (parent, step) = children.moves()[child as usize];
                let mut path = parent_paths[parent as usize];
                path[depth as usize - 1] = step as u8;
                path
            };
            unpruned.retain(|kept| {
                let is_goal = space.is_goal(&children.states()[kept.child as usize]);
                if is_goal && kept.depth == length && wants_more {
                    wants_more = visit(&path_to(kept.child, length)[..length as usize]);
                }
                !is_goal && kept.depth < length
            });
            if !wants_more {
                break;
            }
            states.splice(below.., unpruned.iter().rev().map(|kept| children.states()[kept.child as usize]));
            steps.splice(below.., unpruned.iter().rev().map(|kept| children.moves()[kept.child as usize].1));
            depths.splice(below.., unpruned.iter().rev().map(|kept| kept.depth));
            paths.extend(unpruned.iter().rev().map(|kept| path_to(kept.child, kept.depth)));
            evaluator.descend(below, unpruned);
        }
        Ok(())
    }
}
