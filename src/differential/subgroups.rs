//! Goals that are subgroups, against the list of all their positions.

use hashbrown::HashSet;
use itertools::Itertools;
use rand::RngExt;
use rand::seq::SliceRandom;

use super::{Cells, LABELS, Moves, Random, Sample, pick, plain, samples, wander};
use crate::{Options, Solver};

/// A cell is a label's number times this, plus a twist.
const TWISTS: u8 = 4;

/// Two sets of pieces with twists. The first moves generate the goal, and some starts cannot be reached.
fn sample(random: &mut Random) -> Option<Sample> {
    let sets = pick(random, &[[(4, 2), (3, 1)], [(3, 3), (3, 2)], [(5, 1), (2, 4)], [(4, 1), (4, 1)]]);
    let twists = sets.iter().flat_map(|&(places, twists)| vec![twists; places]).collect_vec();
    let some_move = |random: &mut Random| {
        let mut pull = (0..twists.len()).map(|place| (place, 0_u8)).collect_vec();
        for (set, &(places, count)) in sets.iter().enumerate() {
            let mut cycle = (0..places).map(|place| place + set * sets[0].0).collect_vec();
            cycle.shuffle(random);
            cycle.truncate(random.random_range(0..=places));
            let is_twisted = random.random_bool(0.5);
            for (&from, &to) in cycle.iter().circular_tuple_windows() {
                pull[to] = (from, if is_twisted { random.random_range(0..count) } else { 0 });
            }
        }
        pull
    };
    let (pulls, generators) = ((0..4).map(|_| some_move(random)).collect_vec(), random.random_range(1..=3));
    let rows = |words: Vec<String>| format!("{}/{}", words[..sets[0].0].join(" "), words[sets[0].0..].join(" "));
    let first_of = |from: usize| if from < sets[0].0 { 0 } else { sets[0].0 };
    let written = |pull: &Vec<(usize, u8)>| {
        rows(pull.iter().map(|&(from, by)| format!("{}+{by}", from + 1 - first_of(from))).collect())
    };
    let lines: String =
        pulls.iter().zip("pqrs".chars()).map(|(pull, name)| format!("{name} = '{}'\n", written(pull))).collect();
    let (kinds, counts) = (pick(random, &[3, 6, 60, 60]), twists.clone());
    let solved: Cells =
        (0..twists.len()).map(|place| (place % kinds) as u8 * TWISTS + random.random_range(0..twists[place])).collect();
    let after = move |cells: &Cells, pull: &[(usize, u8)]| -> Cells {
        pull.iter()
            .map(|&(from, by)| cells[from] / TWISTS * TWISTS + (cells[from] % TWISTS + by) % counts[from])
            .collect()
    };
    let odd = after(&solved, &some_move(random));
    let moves: Moves = Box::new(move |cells| {
        pulls.iter().zip("pqrs".chars()).map(|(pull, name)| (name.into(), after(cells, pull))).collect()
    });
    let (mut goals, mut open) = (HashSet::<_>::from([solved.clone()]), vec![solved.clone()]);
    while let Some(cells) = open.pop() {
        open.extend(
            moves(&cells).into_iter().take(generators).map(|(_, next)| next).filter(|next| goals.insert(next.clone())),
        );
        (goals.len() < 4000).then_some(())?;
    }
    let origin = pick(random, &[&solved, &solved, &odd]);
    let start = wander(random, origin, &moves, 20);
    let draw = |cells: &Cells| {
        rows(
            cells
                .iter()
                .map(|cell| format!("{}+{}", LABELS[usize::from(cell / TWISTS)] as char, cell % TWISTS))
                .collect(),
        )
    };
    let file = format!(
        "kind = 'permutation'\ntwists = {:?}\nstart = '{}'\nsolved = '{}'\ngoal = '<{}>'\n[moves]\n{lines}",
        sets.map(|(_, twists)| twists),
        draw(&start),
        draw(&solved),
        "pqr".chars().take(generators).join(",")
    );
    Some(Sample::new(file, start, moves, std::rc::Rc::new(move |cells| usize::from(!goals.contains(cells)))))
}

#[test]
fn a_subgroup_is_reached_as_its_listed_positions_are() {
    let (mut merged, mut impossible) = (0, 0);
    for sample in samples(600, sample).flatten() {
        let (Ok(truth), puzzle) = (plain::solve(&sample, 30_000), sample.puzzle()) else { continue };
        let options = Options { limit: plain::LIMIT, count: true, ..Options::default() };
        let answer = Solver::new(options).solve(&puzzle, puzzle.start().unwrap()).unwrap();
        let first = answer.solutions.into_iter().map(|solution| solution.moves).collect();
        assert_eq!(
            answer.length.map(|length| plain::Truth { length, count: answer.count.unwrap(), first }),
            truth,
            "{}",
            sample.file
        );
        let subgroup = puzzle.goal.subgroup().unwrap();
        (merged, impossible) =
            (merged + usize::from(subgroup.patterns[0] != subgroup.solved), impossible + usize::from(truth.is_none()));
    }
    assert!(merged > 100 && impossible > 30, "{merged} {impossible}");
}
