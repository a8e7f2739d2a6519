//! Each method by itself solves random starts of the puzzles that it suits.

use itertools::{Itertools, iproduct};
use rand::{RngExt, SeedableRng};

use super::{GroupCache, Groups, Method};
use crate::Puzzle;
use crate::control::{Control, Limits};
use crate::group::{Model, Value};
use crate::plan::{Instance, Setting, StageSelectors};
use crate::suboptimal::{Algorithm, Found, Random, Round};

type Order = Vec<usize>;

fn cycle(size: usize, places: &[usize]) -> Order {
    let mut order = (0..size).collect_vec();
    (0..places.len()).for_each(|own| order[places[own]] = places[(own + 1) % places.len()]);
    order
}

/// A move shifts a row or a column round.
fn torus(width: usize, height: usize) -> Vec<Order> {
    let rows = (0..height).map(|row| (0..width).map(|column| row * width + column).collect_vec());
    let columns = (0..width).map(|column| (0..height).map(|row| row * width + column).collect_vec());
    rows.chain(columns).map(|places| cycle(width * height, &places)).collect()
}

/// The stickers of a cube, face by face. A move turns one layer.
fn cube(side: i32) -> Vec<Order> {
    let steps = (1 - side..side).step_by(2);
    let on_face = |(axis, sign, one, other): (usize, i32, i32, i32)| {
        let mut sticker = [sign * side, one, other];
        sticker.rotate_right(axis);
        sticker
    };
    let stickers = iproduct!(0..3, [1, -1], steps.clone(), steps.clone()).map(on_face).collect_vec();
    let turn = |(axis, layer): (usize, i32)| {
        let source = |mut sticker: [i32; 3]| {
            let (one, other) = ((axis + 1) % 3, (axis + 2) % 3);
            if sticker[axis].clamp(1 - side, side - 1) == layer {
                (sticker[one], sticker[other]) = (-sticker[other], sticker[one]);
            }
            stickers.iter().position(|&own| own == sticker).unwrap()
        };
        stickers.iter().copied().map(source).collect()
    };
    iproduct!(0..3, steps).map(turn).collect()
}

/// The goal has runs of so many equal pieces.
fn puzzle(moves: &[Order], run: usize, metric: &str) -> Puzzle {
    let goal = (0..moves[0].len()).map(|place| format!("c{}", place / run)).join(" ");
    let line =
        |(number, order): (usize, &Order)| format!("m{number}_ = [{}]\n", order.iter().map(|old| old + 1).join(","));
    let moves: String = moves.iter().enumerate().map(line).collect();
    Puzzle::from_toml(&format!(
        "kind = 'permutation'\nmetric = '{metric}'\nstart = '{goal}'\ngoal = '{goal}'\n[moves]\n{moves}"
    ))
    .unwrap()
}

fn after(model: &Model, start: &[Value], steps: impl IntoIterator<Item = usize>) -> Vec<Value> {
    steps.into_iter().fold(start.to_vec(), |position, step| model.after(&position, &model.moves[step]))
}

/// The length of each solution, for three starts. `puzzle` has a start that can be solved.
fn lengths(puzzle: &Puzzle, method: Method, enough: Option<u64>) -> Vec<usize> {
    let (control, start, mut random) = (Control::new(), puzzle.start().unwrap(), Random::seed_from_u64(1));
    let limits = Limits::new(&control, None, 1 << 28, 2);
    let instance = Instance::new(puzzle, start, &puzzle.targets(start), &mut Default::default(), &limits).unwrap();
    let (Setting::Group(model), mut cache, mut selectors) =
        (&instance.setting, GroupCache::default(), StageSelectors::default())
    else {
        panic!("it is a permutation puzzle")
    };
    let length = |number: usize| {
        let start = after(model, &instance.start, (0..600 + number).map(|_| random.random_range(0..model.moves.len())));
        let mut groups = Groups::new(model, &start, &mut cache, &mut selectors).unwrap();
        groups.standings.retain(|standing| standing.method == method);
        let mut round = Round { seconds: 0.02, enough, random: &mut random, expanded: &mut 0, limits };
        let steps = loop {
            match groups.find(&mut round).unwrap() {
                Found::Solution(steps, _) => break steps,
                Found::Nothing => round.seconds *= 2.0,
                Found::Exhausted => panic!("it gave up"),
            }
        };
        let end = after(model, &start, steps.iter().map(|&step| step as usize));
        assert!(model.is_goal(|slot| end[slot]));
        steps.len()
    };
    (0..3).map(length).collect()
}

#[test]
fn insertions_solve_tori_of_either_parity() {
    for ((width, height), run) in iproduct!([(3, 3), (4, 4), (7, 4), (5, 9)], [1, 2, 5]) {
        for metric in ["inverses", "powers", "listed"] {
            assert!(
                lengths(&puzzle(&torus(width, height), run, metric), Method::Insertion, None)
                    .iter()
                    .all(|&length| length < 2000)
            );
        }
    }
}

#[test]
fn insertions_solve_cubes_of_colours_and_of_distinct_stickers() {
    for side in [4, 5, 6] {
        for run in [1, (side * side) as usize] {
            assert!(
                lengths(&puzzle(&cube(side), run, "inverses"), Method::Insertion, None)
                    .iter()
                    .all(|&length| length < 2000)
            );
        }
    }
}

#[test]
fn stages_keep_to_a_length_that_is_asked_for() {
    assert!(lengths(&puzzle(&cube(2), 4, "powers"), Method::Stages, Some(14)).iter().all(|&length| length <= 14));
    assert!(lengths(&puzzle(&cube(3), 9, "inverses"), Method::Stages, None).iter().all(|&length| length < 80));
}

#[test]
fn a_beam_solves_crossing_rings() {
    let rings = [cycle(20, &(0..11).collect_vec()), cycle(20, &[0, 11, 12, 13, 14, 15, 16, 17, 3, 18, 19])];
    assert!(lengths(&puzzle(&rings, 10, "inverses"), Method::Beam, None).iter().all(|&length| length < 60));
}
