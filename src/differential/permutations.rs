//! Random permutation puzzles.

use rand::RngExt;
use rand::seq::SliceRandom;

use super::{Cells, LABELS, Moves, Random, Sample, blurred, drawn, misses_of, pick, wander};

/// Up to eight places, in one set or two.
pub fn small(random: &mut Random) -> Sample {
    let sets = pick(random, &[&[3][..], &[5], &[6], &[7], &[8], &[4, 3], &[5, 2]]);
    sample(random, sets, 30, 0.5, |random| order(random, sets))
}

/// Too many places for one word, a few moves from its goal.
pub fn large(random: &mut Random) -> Sample {
    let sets = pick(random, &[&[12][..], &[17], &[20, 13], &[50]]);
    sample(random, sets, 6, 0.0, |random| order(random, sets))
}

/// Pieces of several stickers, whose places are shuffled. A move twists the pieces, or in some puzzles also mirrors them.
pub fn stickers(random: &mut Random) -> Sample {
    let (pieces, each) = pick(random, &[(3, 2), (4, 2), (5, 2), (3, 3), (4, 3), (2, 4), (3, 4)]);
    let (mut places, may_mirror) = ((0..pieces * each).collect::<Vec<usize>>(), random.random_bool(0.25));
    places.shuffle(random);
    sample(random, &[pieces * each], 30, 0.2, |random| {
        let mut stickers = vec![0; places.len()];
        for (piece, source) in order(random, &[pieces]).into_iter().enumerate() {
            let mut sources = places[source * each..][..each].to_vec();
            if source != piece || random.random_bool(0.2) {
                sources.rotate_left(random.random_range(0..each));
                sources[..if may_mirror { random.random_range(0..=each) } else { 0 }].reverse();
            }
            places[piece * each..].iter().zip(sources).for_each(|(&place, source)| stickers[place] = source);
        }
        stickers
    })
}

/// A random order of the places, within each set.
fn order(random: &mut Random, sets: &[usize]) -> Vec<usize> {
    let mut order = Vec::new();
    for &places in sets {
        let first = order.len();
        order.extend(first..first + places);
        match random.random_range(0..4) {
            0 => order[first..].rotate_left(1),
            1 => order[first..first + random.random_range(1..=places)].reverse(),
            _ => order[first..].shuffle(random),
        }
    }
    order
}

fn sample(
    random: &mut Random,
    sets: &[usize],
    distance: usize,
    anywhere: f64,
    order: impl Fn(&mut Random) -> Vec<usize>,
) -> Sample {
    let kinds = pick(random, &[2, 4, 60, 60]);
    let start: Cells = (0..sets.iter().sum()).map(|place: usize| LABELS[place % kinds]).collect();
    let listed: Vec<Vec<usize>> = (0..random.random_range(1..=3)).map(|_| order(random)).collect();
    let metric = pick(random, &["listed", "inverses"]);
    let (mut lines, mut known, mut all) = (String::new(), listed.clone(), Vec::new());
    for (order, name) in listed.iter().zip(["p", "q", "r"]) {
        let firsts = sets.iter().scan(0, |first, places| Some((std::mem::replace(first, *first + places), places)));
        let set = |(first, places): (usize, &usize)| {
            order[first..first + places].iter().map(|place| format!("{} ", place - first + 1)).collect()
        };
        lines += &format!("{name} = '{}'\n", firsts.map(set).collect::<Vec<String>>().join("/"));
        all.push((name.to_owned(), order.clone()));
        let inverse: Vec<usize> =
            (0..order.len()).map(|place| order.iter().position(|&old| old == place).unwrap()).collect();
        if metric == "inverses" && !known.contains(&inverse) {
            known.push(inverse.clone());
            all.push((format!("{name}'"), inverse));
        }
    }
    let after = |cells: &Cells, order: &[usize]| -> Cells { order.iter().map(|&old| cells[old]).collect() };
    let moves: Moves =
        Box::new(move |cells| all.iter().map(|(name, order)| (name.clone(), after(cells, order))).collect());
    let share = pick(random, &[0.0, 0.0, 0.3]);
    let goals = (0..pick(random, &[1, 1, 2])).map(|_| {
        let goal = match random.random_bool(anywhere) {
            true => after(&start, &order(random)),
            false => wander(random, &start, &moves, distance),
        };
        blurred(random, goal, share)
    });
    let goals: Vec<Cells> = goals.collect();
    let draw = |cells: &Cells| drawn(cells, sets.iter().copied());
    let file = format!(
        "kind = 'permutation'\nmetric = '{metric}'\nstart = '{}'\ngoal = {:?}\n[moves]\n{lines}",
        draw(&start),
        goals.iter().map(draw).collect::<Vec<_>>()
    );
    Sample::new(file, start, moves, misses_of(goals))
}
