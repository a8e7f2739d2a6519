//! Large permutation puzzles, by the rules of Kaggle's Santa 2023, and Loopover. The unit tests use them too.

use itertools::{Itertools, iproduct};

/// A move, as the old place for each new one.
pub type Order = Vec<usize>;

fn cycle(size: usize, places: &[usize]) -> Order {
    let mut order = (0..size).collect_vec();
    (0..places.len()).for_each(|own| order[places[own]] = places[(own + 1) % places.len()]);
    order
}

/// A move shifts a row or a column round.
pub fn torus(width: usize, height: usize) -> Vec<Order> {
    let rows = (0..height).map(|row| (0..width).map(|column| row * width + column).collect_vec());
    let columns = (0..width).map(|column| (0..height).map(|row| row * width + column).collect_vec());
    rows.chain(columns).map(|places| cycle(width * height, &places)).collect()
}

/// The stickers of a cube, face by face. A move turns one layer.
pub fn cube(side: i32) -> Vec<Order> {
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

/// Two rings of so many beads, which cross twice. Their crossings come first, and then each ring's own beads.
pub fn wreath(beads: usize) -> Vec<Order> {
    let (size, apart) = (2 * beads - 2, beads.div_ceil(4));
    let ring = |own: std::ops::Range<usize>, crossing: usize| {
        let mut places = [0].into_iter().chain(own).collect_vec();
        places.insert(crossing, 1);
        cycle(size, &places)
    };
    vec![ring(beads..size, apart), ring(2..beads, beads - apart - 1)]
}

/// A move turns one of the `rows + 1` rings of `2 * half` tiles, or flips half of the globe over.
pub fn globe(rows: usize, half: usize) -> Vec<Order> {
    let (width, size) = (2 * half, (rows + 1) * 2 * half);
    let flip = |first: usize| {
        let mut order = (0..size).collect_vec();
        for (row, step) in iproduct!(0..=rows, 0..half).filter(|(row, _)| 2 * row != rows) {
            order[row * width + (first + step) % width] = (rows - row) * width + (first + half - 1 - step) % width;
        }
        order
    };
    torus(width, rows + 1).into_iter().take(rows + 1).chain((0..width).map(flip)).collect()
}

/// A puzzle file whose start is solved. `colour` gives the goal's piece for each place.
pub fn file(moves: &[Order], colour: impl Fn(usize) -> usize, metric: &str) -> String {
    let goal = (0..moves[0].len()).map(|place| format!("c{}", colour(place))).join(" ");
    let line =
        |(number, order): (usize, &Order)| format!("m{number}_ = [{}]\n", order.iter().map(|old| old + 1).join(","));
    let moves: String = moves.iter().enumerate().map(line).collect();
    format!("kind = 'permutation'\nmetric = '{metric}'\nstart = '{goal}'\ngoal = '{goal}'\n[moves]\n{moves}")
}
