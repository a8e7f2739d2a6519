//! Random boards of one-cell tiles.

use rand::RngExt;
use rand::seq::SliceRandom;

use super::{Cells, LABELS, Moves, Random, Sample, blurred, drawn, matches_any, pick, wander};

const WAYS: [(char, isize, isize); 4] = [('U', -1, 0), ('D', 1, 0), ('R', 0, 1), ('L', 0, -1)];

#[derive(Clone)]
struct Rules {
    width: usize,
    fixed: Option<u8>,
    ways: Vec<char>,
}

impl Rules {
    fn plain(width: usize) -> Self {
        Self { width, fixed: None, ways: "UDRL".chars().collect() }
    }

    fn moves(self) -> Moves {
        Box::new(move |cells| {
            let (width, mut moves) = (self.width, Vec::new());
            let count = |label: u8| cells.iter().filter(|&&cell| cell == label).count();
            for (way, down, right) in WAYS.into_iter().filter(|(way, ..)| self.ways.contains(way)) {
                for (from, &label) in cells.iter().enumerate() {
                    let (row, column) = (from / width, from % width);
                    let (next_row, next_column) = (row.wrapping_add_signed(down), column.wrapping_add_signed(right));
                    let is_inside = next_row < cells.len() / width && next_column < width;
                    let is_movable = !b".#".contains(&label) && Some(label) != self.fixed;
                    if !is_inside || !is_movable || cells[next_row * width + next_column] != b'.' {
                        continue;
                    }
                    let name = match (count(b'.'), count(label)) {
                        (1, _) => way.to_string(),
                        (_, 1) => format!("{}:{way}", char::from(label)),
                        _ => format!("{}@{},{}:{way}", char::from(label), row + 1, column + 1),
                    };
                    let mut next = cells.clone();
                    next.swap(from, next_row * width + next_column);
                    moves.push((name, next));
                }
            }
            moves
        })
    }

    fn sample(self, start: Cells, goals: Vec<Cells>) -> Sample {
        let draw = |cells: &Cells| drawn(cells, vec![self.width; cells.len() / self.width]);
        let file = format!(
            "kind = 'tiles'\nstart = '{}'\ngoal = {:?}\nfixed = {:?}\nmoves = {:?}\n",
            draw(&start),
            goals.iter().map(draw).collect::<Vec<_>>(),
            self.fixed.iter().map(|&label| char::from(label)).collect::<Vec<_>>(),
            self.ways,
        );
        Sample { file, start, moves: self.moves(), is_goal: matches_any(goals) }
    }
}

fn board(random: &mut Random, cells: usize, walls: usize, empty: usize, kinds: usize) -> Cells {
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
    let rules = Rules { width, fixed, ways };
    let (moves, share) = (rules.clone().moves(), pick(random, &[0.0, 0.0, 0.15, 0.5, 0.8]));
    let goals = (0..pick(random, &[1, 1, 1, 2, 3])).map(|_| {
        let goal = match random.random_range(0..10) {
            0 => shuffled(random, &start, None),
            1..5 => shuffled(random, &start, fixed),
            _ => wander(random, &start, &moves, 40),
        };
        blurred(random, goal, share)
    });
    let goals = goals.collect();
    rules.sample(start, goals)
}

/// Up to 72 cells, a few moves from its goal: large enough for every width of state and of table.
pub fn large(random: &mut Random) -> Sample {
    let sizes = [(4, 3), (3, 4), (4, 4), (4, 4), (5, 3), (7, 2), (2, 8), (5, 4), (5, 5), (8, 4), (7, 6), (9, 8)];
    let (width, height) = pick(random, &sizes);
    let (walls, empty) = (pick(random, &[0, 0, 0, 1, 2]), pick(random, &[1, 1, 1, 1, 2, 3]));
    let kinds = pick(random, &[2, 5, LABELS.len(), LABELS.len(), LABELS.len()]);
    let start = board(random, width * height, walls, empty, kinds);
    let rules = Rules::plain(width);
    let goal = wander(random, &start, &rules.clone().moves(), [11, 7, 5][empty - 1]);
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
