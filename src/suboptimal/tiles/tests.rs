//! The beam's parts, on seeded random boards. No test here depends on the clock: each beam has a fixed width.

use itertools::{Itertools, iproduct};
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};

use super::beam::Beam;
use super::evaluation::Evaluation;
use super::graph::{Cell, Graph};
use super::pacer::Pacer;
use super::sorting::sort;
use super::weights::Weights;
use crate::control::Limits;
use crate::space::{Class, EMPTY, Shift};
use crate::suboptimal::Random;

struct Board {
    graph: Graph,
    goal: Vec<Class>,
    counts: Vec<usize>,
    order: Vec<Cell>,
}

impl Board {
    /// Its last `empties` cells are empty in the goal, and each class has so many `copies`.
    fn new(extent: [i32; 2], walls: &[[i32; 2]], empties: usize, copies: usize) -> Self {
        let places = iproduct!(0..extent[0], 0..extent[1]).map(<[i32; 2]>::from);
        let places = places.filter(|place| !walls.contains(place)).collect_vec();
        let beside = |one: &[i32; 2]| {
            let cells = places.iter().positions(|other| one[0].abs_diff(other[0]) + one[1].abs_diff(other[1]) == 1);
            cells.map(|cell| cell as Cell).collect()
        };
        let (links, cells) = (places.iter().map(beside).collect(), places.len());
        let graph = Graph { links, places, extent, is_plain: walls.is_empty(), is_gridless: false };
        let tiles = (0..cells - empties).map(|cell| (cell / copies + 1) as Class);
        let goal = tiles.chain(std::iter::repeat_n(EMPTY, empties)).collect_vec();
        let counts = goal.iter().sorted().dedup_with_count().map(|(count, _)| count).collect();
        Self { order: graph.peeling_order(cells as Cell - 1), graph, goal, counts }
    }

    fn evaluation(&self, weights: Weights) -> Evaluation<'_> {
        Evaluation::new(&self.graph, (&self.goal, &self.counts), &self.order, weights, u64::MAX).unwrap()
    }

    fn finishing(&self) -> Evaluation<'_> {
        self.evaluation(Weights::for_finishing(&self.graph, &self.counts))
    }

    /// The position after `shifts`, each of which must be legal.
    fn play(&self, start: &[Class], shifts: &[Shift]) -> Vec<Class> {
        let mut position = start.to_vec();
        for &[from, to] in shifts {
            assert!(self.graph.neighbours(from).contains(&to));
            assert!(position[from as usize] != EMPTY && position[to as usize] == EMPTY);
            position.swap(from as usize, to as usize);
        }
        position
    }

    fn random_shift(&self, position: &[Class], random: &mut Random) -> Shift {
        let empties = position.iter().positions(|&class| class == EMPTY).map(|cell| cell as Cell);
        let shifts = empties.flat_map(|to| self.graph.neighbours(to).map(move |from| [from, to]));
        *shifts.filter(|&[from, _]| position[from as usize] != EMPTY).collect_vec().choose(random).unwrap()
    }
}

fn small_boards() -> [Board; 5] {
    [
        Board::new([4, 4], &[], 1, 1),
        Board::new([2, 6], &[], 1, 1),
        Board::new([4, 5], &[[1, 2]], 1, 1),
        Board::new([5, 3], &[], 3, 1),
        Board::new([4, 4], &[], 2, 3),
    ]
}

/// Scores are only ever updated, so a wrong update would show as a score that depends on the way to a position.
#[test]
fn a_score_depends_only_on_the_position() {
    let mut random = Random::seed_from_u64(1);
    for board in [Board::new([2, 3], &[], 1, 1), Board::new([3, 2], &[], 2, 1), Board::new([3, 3], &[[0, 0]], 4, 1)] {
        let (mut evaluation, mut position) = (board.finishing(), board.goal.clone());
        let (mut terms, mut scores) = (evaluation.begin(&position), std::collections::HashMap::new());
        for _ in 0..5000 {
            let shift = board.random_shift(&position, &mut random);
            terms = evaluation.after(terms, position[shift[0] as usize], shift, |cell| position[cell as usize]);
            position = board.play(&position, &[shift]);
            let score = evaluation.score(terms, |_| unreachable!("it has no focus"), shift[0]);
            assert_eq!(*scores.entry(position.clone()).or_insert(score), score);
            assert_eq!(score == Evaluation::SOLVED, position == board.goal);
        }
        assert!((100..2500).contains(&scores.len()));
    }
}

#[test]
fn a_beam_reaches_the_goal_on_any_number_of_threads() {
    let mut random = Random::seed_from_u64(2);
    for (board, threads) in iproduct!(&small_boards(), [1, 2, 5]) {
        let start = (0..300).fold(board.goal.clone(), |at, _| board.play(&at, &[board.random_shift(&at, &mut random)]));
        let (mut evaluation, mut limits) = (board.finishing(), Limits::unlimited());
        limits.threads = threads;
        let mut beam = Beam::new(&mut evaluation, &start);
        while !beam.has_ended() {
            // The width varies, so that threads drop out and join in again.
            let width = *[60, 400, 1000].choose(&mut random).unwrap();
            beam.advance(&evaluation, (random.random_range(1..6), width), &limits).unwrap();
            let position = (0..start.len() as Cell).map(|cell| beam.class_in(cell)).collect_vec();
            assert_eq!(board.play(&start, beam.path()), position);
        }
        assert_eq!(board.play(&start, &beam.into_best_path()), board.goal);
    }
}

#[test]
fn even_the_narrowest_beam_sorts_a_board_in_twice_its_distance() {
    let mut random = Random::seed_from_u64(3);
    for board in [Board::new([24, 24], &[], 1, 1), Board::new([12, 30], &[[5, 5], [6, 20]], 2, 1)] {
        let (mut start, limits) = (board.goal.clone(), Limits::unlimited());
        start.shuffle(&mut random);
        let mut evaluation = board.evaluation(Weights::for_sorting());
        let shifts = sort(&mut evaluation, &start, (&mut Pacer::new(0.0, 1, limits), 0), &limits).unwrap();
        let distance = |at: &[Class]| (0..).zip(at).map(|(cell, &class)| evaluation.tiles.distance(class, cell)).sum();
        let [before, after]: [u32; 2] = [distance(&start), distance(&board.play(&start, &shifts))];
        assert!(after < before / 3 && shifts.len() < 2 * before as usize, "{before} to {after} in {}", shifts.len());
    }
}
