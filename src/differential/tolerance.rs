//! The random puzzles of the other modules, each with a tolerance, for the tests of engines, heuristics and censuses.

use itertools::Itertools;
use rand::RngExt;
use rand::seq::SliceRandom;

use super::{
    Cells, LABELS, Moves, Random, Sample, blocks, drawn, graphs, misses_of, permutations, pick, tiles, twisty, wander,
};

fn tolerant(random: &mut Random, makers: &[fn(&mut Random) -> Sample]) -> Sample {
    let sample = pick(random, makers)(random);
    // Most tolerances leave the start unsolved.
    let most = (sample.misses)(&sample.start).saturating_sub(1).clamp(1, 5);
    sample.with_tolerance(random.random_range(1..=most))
}

pub fn board(random: &mut Random) -> Sample {
    tolerant(random, &[tiles::small, tiles::small, tiles::numbered, tiles::large, graphs::small, blocks::small])
}

pub fn group(random: &mut Random) -> Sample {
    tolerant(
        random,
        &[permutations::small, permutations::large, twisty::small, twisty::restricted, twisty::whole_powers, flips],
    )
}

/// It can be counted whole.
pub fn small(random: &mut Random) -> Sample {
    tolerant(random, &[tiles::small, blocks::small, permutations::small, twisty::small])
}

pub fn stickers(random: &mut Random) -> Sample {
    tolerant(random, &[coloured_pieces])
}

/// A row of labels, whose moves are these `orders` of its places.
fn of_orders(start: Cells, goal: Cells, orders: &[Vec<usize>]) -> Sample {
    let draw = |cells: &Cells| drawn(cells, [cells.len()]);
    let line = |(index, order): (usize, &Vec<usize>)| {
        format!("m{index}_ = {:?}\n", order.iter().map(|old| old + 1).collect_vec())
    };
    let lines: String = orders.iter().enumerate().map(line).collect();
    let file = format!("kind = 'permutation'\nstart = '{}'\ngoal = '{}'\n[moves]\n{lines}", draw(&start), draw(&goal));
    Sample::new(file, start, moves_of(orders), misses_of(vec![goal]))
}

fn moves_of(orders: &[Vec<usize>]) -> Moves {
    let orders = orders.to_vec();
    Box::new(move |cells| {
        let after = |order: &Vec<usize>| order.iter().map(|&old| cells[old]).collect();
        orders.iter().enumerate().map(|(index, order)| (format!("m{index}_"), after(order))).collect()
    })
}

/// Prefix reversals, which have the gap heuristic.
fn flips(random: &mut Random) -> Sample {
    let goal = LABELS[..random.random_range(7..=14)].to_vec();
    let orders = (2..=goal.len()).map(|flipped| (0..flipped).rev().chain(flipped..goal.len()).collect()).collect_vec();
    of_orders(wander(random, &goal, &moves_of(&orders), 4), goal, &orders)
}

/// A few pieces of two or three stickers, whose colours may repeat. The start may have pieces that the goal has not.
fn coloured_pieces(random: &mut Random) -> Sample {
    let (pieces, size, colours) =
        (random.random_range(3..=4), random.random_range(2..=3), pick(random, &[2, 3, 5, 50]));
    let mut order = || {
        let (mut order, mut cycle) = ((0..pieces * size).collect_vec(), (0..pieces).collect_vec());
        cycle.shuffle(random);
        cycle.truncate(random.random_range(2..=3));
        for (&from, &to) in cycle.iter().circular_tuple_windows() {
            let twist = random.random_range(0..size);
            (0..size).for_each(|sticker| order[to * size + sticker] = from * size + (sticker + twist) % size);
        }
        order
    };
    let orders = [order(), order(), order()];
    let mut goal: Cells = (0..pieces * size).map(|place| LABELS[place % colours]).collect();
    goal.shuffle(random);
    let mut start = wander(random, &goal, &moves_of(&orders), 12);
    match random.random_range(0..5) {
        0 => start.swap(0, random.random_range(1..goal.len())),
        1 => start[..size].rotate_left(1),
        2 => goal[..2 * size].fill(b'?'),
        _ => {}
    }
    of_orders(start, goal, &orders)
}
