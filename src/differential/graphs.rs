//! Pebbles on random graphs: rings and forks, joined by corridors.

use rand::RngExt;

use super::tiles::{board, goals_for};
use super::{Cells, Moves, Random, Sample, drawn, misses_of, pick};

type Edges = Vec<[usize; 2]>;

fn moves(edges: Edges, metric: &'static str, fixed: Option<u8>) -> Moves {
    Box::new(move |cells| {
        let mut moves = Vec::new();
        for from in (0..cells.len()).filter(|&cell| !b".#".contains(&cells[cell]) && Some(cells[cell]) != fixed) {
            let (mut routes, mut done) = (vec![vec![from]], 0);
            while let Some(route) = routes.get(done).filter(|_| done == 0 || metric == "path").cloned() {
                let last = route[route.len() - 1];
                for to in (0..cells.len())
                    .filter(|&to| cells[to] == b'.' && (edges.contains(&[last, to]) || edges.contains(&[to, last])))
                {
                    routes.extend(
                        (!routes.iter().any(|route| route.contains(&to))).then(|| [&route[..], &[to]].concat()),
                    );
                }
                done += 1;
            }
            routes[1..].sort_by_key(|route| route[route.len() - 1]);
            for route in &routes[1..] {
                let (mut next, names) =
                    (cells.clone(), Vec::from_iter(route.iter().map(|cell| (cell + 1).to_string())));
                next.swap(from, route[route.len() - 1]);
                moves.push((format!("{}:{}", char::from(cells[from]), names.join("-")), next));
            }
        }
        moves
    })
}

fn sample(random: &mut Random, cells: usize, edges: Edges, empty: usize, kinds: usize) -> Sample {
    let start = board(random, cells, 0, empty, kinds);
    let (metric, fixed) = (pick(random, &["step", "path"]), random.random_bool(0.08).then_some(b'a'));
    let moves = moves(edges.clone(), metric, fixed);
    let (goals, draw) = (goals_for(random, &start, &moves, fixed), |position: &Cells| drawn(position, [cells]));
    let file = format!(
        "kind = 'tiles'\nmetric = '{metric}'\nedges = {:?}\nstart = '{}'\ngoal = {:?}\nfixed = {:?}\n",
        edges.iter().map(|edge| edge.map(|cell| cell + 1)).collect::<Vec<_>>(),
        draw(&start),
        goals.iter().map(draw).collect::<Vec<_>>(),
        fixed.iter().map(|&label| char::from(label)).collect::<Vec<_>>(),
    );
    Sample::new(file, start, moves, misses_of(goals))
}

/// Mostly a tree with long branches, and a few more edges.
fn edges(random: &mut Random, cells: usize) -> Edges {
    let mut edges = Edges::new();
    for cell in 1..cells {
        let parent = if random.random_bool(0.7) { cell - 1 } else { random.random_range(0..cell) };
        edges.extend((!random.random_bool(0.02)).then_some([parent, cell]));
    }
    for _ in 0..pick(random, &[0, 0, 1, 1, 2, 2, 3, 5]) {
        let one = random.random_range(0..cells);
        let other = if random.random_bool(0.5) {
            (one + random.random_range(2..4)) % cells
        } else {
            random.random_range(0..cells)
        };
        edges.extend((one != other).then_some([one, other]));
    }
    edges
}

pub fn small(random: &mut Random) -> Sample {
    let cells = random.random_range(3..=8);
    let (edges, empty, kinds) = (
        edges(random, cells),
        pick(random, &[0, 1, 1, 1, 1, 2, 2, 2, 3, 3, 4]).min(cells - 1),
        pick(random, &[2, 3, 4, 12, 12]),
    );
    sample(random, cells, edges, empty, kinds)
}

/// Longer corridors, with few tiles that can be told apart.
pub fn long(random: &mut Random) -> Sample {
    let cells = random.random_range(9..=14);
    let (edges, empty, kinds) = (edges(random, cells), random.random_range(1..=5), pick(random, &[2, 2, 3]));
    sample(random, cells, edges, empty, kinds)
}

/// Two cells joined by three ways, as Wilson's exceptional graph is, or a ring.
pub fn theta(random: &mut Random) -> Sample {
    let inner = pick(random, &[&[2, 2, 1][..], &[2, 2, 1], &[3, 1, 1], &[3, 2, 0], &[4, 1, 0], &[2, 1, 1], &[3, 2]]);
    let (mut edges, mut cells) = (Edges::new(), 2);
    for &count in inner {
        let way: Vec<usize> = [0].into_iter().chain(cells..cells + count).chain([1]).collect();
        edges.extend(way.windows(2).map(|ends| [ends[0], ends[1]]));
        cells += count;
    }
    if random.random_bool(0.3) {
        edges.push([random.random_range(0..cells), cells]);
        cells += 1;
    }
    let (empty, kinds) = (pick(random, &[1, 1, 1, 2]), pick(random, &[4, 5, 12, 12]));
    sample(random, cells, edges, empty, kinds)
}
