//! Random boards of one-cell tiles.

use rand::RngExt;
use rand::seq::SliceRandom;

use super::sliding::Rules;
use super::{Cells, LABELS, Moves, Random, Sample, blurred, pick, wander};

const METRICS: [&str; 6] = ["step", "step", "step", "push", "slide", "path"];

pub fn board(random: &mut Random, cells: usize, walls: usize, empty: usize, kinds: usize) -> Cells {
    let tiles = (0..cells - walls - empty).map(|tile| LABELS[tile.min(kinds - 1)]);
    let mut board: Cells = tiles.chain([b'#'].repeat(walls)).chain([b'.'].repeat(empty)).collect();
    board.shuffle(random);
    board
}

fn shuffled(random: &mut Random, cells: &Cells, keep: Option<u8>) -> Cells {
    let is_loose = |cell: u8| cell != b'#' && Some(cell) != keep;
    let mut loose: Cells = cells.iter().copied().filter(|&cell| is_loose(cell)).collect();
    loose.shuffle(random);
    cells.iter().map(|&cell| if is_loose(cell) { loose.remove(0) } else { cell }).collect()
}

/// Up to ten open cells, with anything that a tiles file may have. Many have no solution.
pub fn small(random: &mut Random) -> Sample {
    let sizes = [(1, 5), (5, 1), (2, 2), (3, 2), (2, 3), (4, 2), (2, 4), (3, 3), (3, 3), (5, 2), (4, 3)];
    let (width, height): (usize, usize) = pick(random, &sizes);
    let walls = (width * height).saturating_sub(random.random_range(7..=10));
    let empty = pick(random, &[0, 1, 1, 1, 1, 1, 1, 2, 2, 2, 3, 4]).min(width * height - walls - 1);
    let kinds = pick(random, &[1, 2, 2, 3, 4, 12, 12, 12]);
    let start = board(random, width * height, walls, empty, kinds);
    let fixed = random.random_bool(0.15).then_some(b'a');
    let ways = "UDRL".chars().filter(|&way| way == 'U' || random.random_bool(0.94)).collect();
    let rules = Rules { fixed, ways, metric: pick(random, &METRICS), ..Rules::plain(width) };
    let goals = goals_for(random, &start, &rules.clone().moves(), fixed);
    rules.sample(start, goals)
}

/// One goal or a few, whole or partial, which may be out of reach.
pub fn goals_for(random: &mut Random, start: &Cells, moves: &Moves, fixed: Option<u8>) -> Vec<Cells> {
    let share = pick(random, &[0.0, 0.0, 0.15, 0.5, 0.8]);
    let goals = (0..pick(random, &[1, 1, 1, 2, 3])).map(|_| {
        let mut goal = match random.random_range(0..10) {
            0 => shuffled(random, start, None),
            1..4 => shuffled(random, start, fixed),
            _ => wander(random, start, moves, 40),
        };
        // One swap away from a sure goal is where a proof is most easily wrong.
        let [one, other] = [(); 2].map(|()| random.random_range(0..goal.len()));
        if random.random_bool(0.4) && goal[one] != b'#' && goal[other] != b'#' {
            goal.swap(one, other);
        }
        blurred(random, goal, share)
    });
    goals.collect()
}

/// Up to 72 cells, a few moves from its goal: large enough for every width of state and of table.
pub fn large(random: &mut Random) -> Sample {
    let sizes = [(4, 3), (3, 4), (4, 4), (4, 4), (5, 3), (7, 2), (2, 8), (5, 4), (5, 5), (8, 4), (7, 6), (9, 8)];
    let (width, height) = pick(random, &sizes);
    let (walls, empty) = (pick(random, &[0, 0, 0, 1, 2]), pick(random, &[1, 1, 1, 1, 2, 3]));
    let kinds = pick(random, &[2, 5, LABELS.len(), LABELS.len(), LABELS.len()]);
    let start = board(random, width * height, walls, empty, kinds);
    let rules = Rules { metric: pick(random, &METRICS), ..Rules::plain(width) };
    let distance = if rules.metric == "step" { [11, 7, 5] } else { [6, 4, 3] }[empty - 1];
    let goal = wander(random, &start, &rules.clone().moves(), distance);
    let share = pick(random, &[0.0, 0.0, 0.0, 0.2]);
    let goal = blurred(random, goal, share);
    rules.sample(start, vec![goal])
}

/// One marked tile among tiles that are all alike.
pub fn marked(random: &mut Random) -> Sample {
    let (width, height) = (random.random_range(2..=9), random.random_range(2..=4));
    let cells = width * height;
    let (walls, empty) = (random.random_range(0..=cells / 4), random.random_range(1..=(cells / 3).min(3)));
    let start = board(random, cells, walls, empty, 2);
    let keeps_empty = random.random_bool(0.3);
    let hide = |cell: u8| if cell == b'a' || (cell == b'.' && keeps_empty) { cell } else { b'?' };
    let goal = shuffled(random, &start, None).into_iter().map(hide).collect();
    Rules::plain(width).sample(start, vec![goal])
}

/// Distinct tiles and one empty cell on a plain board, in `step` or `push`.
pub fn numbered(random: &mut Random) -> Sample {
    let (width, height) =
        pick(random, &[(2, 2), (3, 2), (4, 2), (2, 4), (3, 3), (3, 3), (4, 3), (3, 4), (2, 5), (4, 4), (6, 3)]);
    let start = board(random, width * height, 0, 1, LABELS.len());
    let rules = Rules { metric: pick(random, &["step", "push"]), ..Rules::plain(width) };
    let goal = wander(
        random,
        &start,
        &rules.clone().moves(),
        if start.len() < 9 {
            60
        } else if rules.metric == "step" {
            15
        } else {
            9
        },
    );
    rules.sample(start, vec![goal])
}
