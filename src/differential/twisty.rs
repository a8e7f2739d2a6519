//! Random puzzles with twists, symmetries and restrictions. A position is its labels, its twists and the last move.

use std::cell::RefCell;
use std::rc::Rc;

use indexmap::IndexSet;

use itertools::Itertools;
use rand::RngExt;
use rand::seq::SliceRandom;

use super::{Cells, Moves, Random, Sample, pick, wander};

/// For each place, where its piece comes from, and how far that turns.
type Turn = Vec<(usize, u8)>;

struct Shape {
    /// Each set's places and twists.
    sets: Vec<(usize, u8)>,
    /// For each place, its set's first place, size and twists.
    places: Vec<(usize, usize, u8)>,
}

const SMALL: [&[(usize, u8)]; 10] = [
    &[(4, 3)],
    &[(5, 2)],
    &[(3, 2), (4, 1)],
    &[(4, 2), (2, 3)],
    &[(6, 1)],
    &[(7, 1)],
    &[(3, 4)],
    &[(4, 1), (4, 1)],
    &[(2, 6), (3, 1)],
    &[(6, 2)],
];

pub fn small(random: &mut Random) -> Sample {
    let sets = pick(random, &SMALL);
    sample(random, Shape::new(sets), 30, 0.4, false)
}

pub fn restricted(random: &mut Random) -> Sample {
    let sets = pick(random, &SMALL);
    sample(random, Shape::new(sets), 9, 0.1, true)
}

/// The moves are powers of a few, and pairs of whole powers are forbidden. The last byte of a position numbers the
/// power before the present one, and the run of one move that makes the present one.
pub fn whole_powers(random: &mut Random) -> Sample {
    const MOST_ORDER: usize = 5;
    let shape = Shape::new(pick(random, &[&[(5, 1)][..], &[(6, 1)], &[(4, 2)], &[(3, 2), (3, 1)]]));
    let (count, bases) = (shape.places.len(), random.random_range(2..=3));
    let turns = std::iter::repeat_with(|| shape.powers(&shape.random_turn(random, 6)));
    let powers: Vec<Vec<Turn>> = turns.filter(|powers| (1..MOST_ORDER).contains(&powers.len())).take(bases).collect();
    let metric = pick(random, &["listed", "inverses", "inverses", "powers"]);
    let all = (0..bases).flat_map(|base| (1..=powers[base].len()).map(move |times| (base, times))).collect_vec();
    let forbidden = (0..random.random_range(0..10)).map(|_| [(); 2].map(|()| pick(random, &all))).collect_vec();
    let orders = powers.iter().map(|powers| powers.len() + 1).collect_vec();
    let spelled = |(base, times): (usize, usize)| match (&"pqr"[base..=base], times, orders[base] - times) {
        (name, 1, _) => name.to_owned(),
        (name, _, back) if back >= times => format!("{name}{times}"),
        (name, _, 1) => format!("{name}'"),
        (name, _, back) => format!("{name}{back}'"),
    };
    let is_move = |&(base, times): &(usize, usize)| {
        times == 1 || metric == "powers" || (metric == "inverses" && times + 1 == orders[base])
    };
    let steps = all.iter().copied().filter(is_move).collect_vec();
    let named = steps.iter().map(|&(base, times)| (spelled((base, times)), powers[base][times - 1].clone())).collect();
    let mut file = format!(
        "kind = 'permutation'\nmetric = '{metric}'\nwhole_powers = true\ntwists = {:?}\nforbidden = [{}]\n",
        shape.sets.iter().map(|set| set.1).collect_vec(),
        forbidden.iter().map(|&[first, second]| format!("\"{} {}\"", spelled(first), spelled(second))).join(", "),
    );

    let (pasts, free) = (RefCell::new(IndexSet::from([None])), rules(&shape, named, Bans::default()));
    let runs = Rc::new(Runs { metric, orders, steps, forbidden, pasts });
    let judge = runs.clone();
    let moves: Moves = Box::new(move |cells| {
        let legal = free(cells).into_iter().enumerate().filter_map(|(step, (name, mut next))| {
            next[2 * count] = judge.after(cells[2 * count], step)?;
            Some((name, next))
        });
        legal.collect()
    });
    let solved: Cells = (0..count as u8).chain(vec![0; count + 1]).collect();
    let mut start = wander(random, &solved, &moves, 7);
    start[2 * count] = 0;
    for (key, cells) in [("start", &start), ("goal", &solved)] {
        file +=
            &format!("{key} = '{}'\n", shape.written(|place| format!("n{}+{}", cells[place], cells[count + place])));
    }
    file += &shape.table_of_moves(&powers.iter().map(|powers| powers[0].clone()).collect_vec());
    let misses = move |cells: &Cells| {
        let differs = |&place: &usize| [place, count + place].iter().any(|&index| cells[index] != solved[index]);
        if runs.may_end(cells[2 * count]) { (0..count).filter(differs).count() } else { usize::MAX }
    };
    Sample::new(file, start, moves, Rc::new(misses))
}

/// A listed move and so many times of it.
type Whole = (usize, usize);

/// The power before the present one, and the move that is being made so many times in a row.
type Past = (Option<Whole>, usize, usize);

struct Runs {
    metric: &'static str,
    orders: Vec<usize>,
    /// The moves of the metric.
    steps: Vec<Whole>,
    forbidden: Vec<[Whole; 2]>,
    /// Those that have been met, each numbered by its place.
    pasts: RefCell<IndexSet<Option<Past>>>,
}

impl Runs {
    fn whole(&self, (_, step, length): Past) -> Whole {
        let (base, times) = self.steps[step];
        (base, times * length % self.orders[base])
    }

    fn is_legal(&self, past @ (before, _, length): Past) -> bool {
        let whole = self.whole(past);
        let longest = match self.metric {
            "listed" => self.orders[whole.0] - 1,
            "inverses" => self.orders[whole.0] / 2,
            _ => 1,
        };
        length <= longest
            && before.is_none_or(|before| before.0 != whole.0 && !self.forbidden.contains(&[before, whole]))
    }

    fn may_end(&self, past: u8) -> bool {
        self.pasts.borrow()[usize::from(past)].is_none_or(|past| self.is_legal(past))
    }

    fn after(&self, past: u8, step: usize) -> Option<u8> {
        let past = self.pasts.borrow()[usize::from(past)];
        let next = match past {
            None => (None, step, 1),
            Some((before, last, length)) if last == step => (before, step, length + 1),
            Some(past) => self.is_legal(past).then(|| (Some(self.whole(past)), step, 1))?,
        };
        let can_end = (next.2..self.orders[self.steps[step].0]).any(|length| self.is_legal((next.0, step, length)));
        can_end.then(|| self.pasts.borrow_mut().insert_full(Some(next)).0.try_into().unwrap())
    }
}

/// Each size of position, a few moves from its goal.
pub fn large(random: &mut Random) -> Sample {
    let sets = pick(
        random,
        &[
            &[(12, 1)][..],
            &[(8, 3)],
            &[(8, 2), (4, 3)],
            &[(12, 2), (6, 3)],
            &[(24, 1), (12, 2)],
            &[(70, 1)],
            &[(90, 3)],
        ],
    );
    let is_restricted = random.random_bool(0.15);
    sample(random, Shape::new(sets), 4, 0.0, is_restricted)
}

impl Shape {
    fn new(sets: &[(usize, u8)]) -> Self {
        let mut places = Vec::new();
        sets.iter().for_each(|&(size, orientations)| places.extend(vec![(places.len(), size, orientations); size]));
        Self { sets: sets.to_vec(), places }
    }

    fn then(&self, first: &Turn, second: &Turn) -> Turn {
        second.iter().map(|&(from, turn)| (first[from].0, (first[from].1 + turn) % self.places[from].2)).collect()
    }

    /// Its powers from the first on, without the last, which changes nothing.
    fn powers(&self, turn: &Turn) -> Vec<Turn> {
        let is_still = |turn: &Turn| turn.iter().enumerate().all(|(place, &entry)| entry == (place, 0));
        std::iter::successors(Some(turn.clone()), |power| Some(self.then(power, turn)))
            .take_while(|power| !is_still(power))
            .collect()
    }

    /// It rearranges the first few places of each set.
    fn random_turn(&self, random: &mut Random, most: usize) -> Turn {
        let mut turn: Turn = Vec::new();
        for &(size, orientations) in &self.sets {
            let (first, reach) = (turn.len(), random.random_range(size.min(2)..=size.min(most)));
            turn.extend((first..first + size).map(|place| (place, 0)));
            let moved = &mut turn[first..first + reach];
            match random.random_range(0..3) {
                0 => moved.shuffle(random),
                _ => moved.rotate_left(1),
            }
            let step = pick(random, &[0, 1, 1, 2]);
            moved.iter_mut().for_each(|entry| entry.1 = random.random_range(0..orientations) * step % orientations);
            if random.random_bool(0.7) {
                moved[0].1 = (moved[1..].iter().map(|entry| u32::from(orientations - entry.1)).sum::<u32>()
                    % u32::from(orientations)) as u8;
            }
        }
        turn
    }

    /// A few moves: unrelated, or the images of one as each set turns like a wheel, or the flips of a stack.
    fn random_moves(&self, random: &mut Random) -> Vec<Turn> {
        let (size, orientations) = self.sets[0];
        match random.random_range(0..5) {
            0 => (0..random.random_range(1..=3)).map(|_| self.random_turn(random, 7)).collect(),
            1 => {
                let flip = |count: usize| {
                    (0..self.places.len())
                        .map(|place| if place < count { (count - 1 - place, orientations - 1) } else { (place, 0) })
                        .collect()
                };
                (1..=size.min(9)).map(flip).collect()
            }
            _ => {
                let copies = (2..=7).rev().find(|copies| size % copies == 0).unwrap_or(2);
                let wheel = |place: usize, times: usize| {
                    let (first, size, _) = self.places[place];
                    first + (place - first + times * (size / copies).max(1)) % size
                };
                let turn = self.random_turn(random, size / copies + 2);
                let image = |times: usize| {
                    let mut image = turn.clone();
                    turn.iter()
                        .enumerate()
                        .for_each(|(place, &(from, turn))| image[wheel(place, times)] = (wheel(from, times), turn));
                    image
                };
                (0..copies).map(image).collect()
            }
        }
    }

    /// The moves of a metric with their names, in order.
    fn named(&self, listed: &[Turn], metric: &str) -> Vec<(String, Turn)> {
        let (mut known, mut all) = (listed.to_vec(), Vec::new());
        for (turn, name) in listed.iter().zip("pqrstuvwz".chars()) {
            all.push((name.to_string(), turn.clone()));
            let powers = self.powers(turn);
            let order = powers.len() + 1;
            for (power, times) in powers
                .into_iter()
                .zip(1..)
                .filter(|&(_, times)| metric == "powers" || (metric == "inverses" && times + 1 == order))
            {
                let spelled = match order - times {
                    back if back >= times => format!("{name}{times}"),
                    1 => format!("{name}'"),
                    back => format!("{name}{back}'"),
                };
                all.extend((!known.contains(&power)).then(|| (spelled, power.clone())));
                known.push(power);
            }
        }
        all
    }

    fn table_of_moves(&self, listed: &[Turn]) -> String {
        let line = |(turn, name): (&Turn, char)| {
            let order = self.written(|place| format!("{}+{}", turn[place].0 - self.places[place].0 + 1, turn[place].1));
            format!("{name} = '{order}'\n")
        };
        format!("[moves]\n{}", listed.iter().zip("pqrstuvwz".chars()).map(line).join(""))
    }

    fn written(&self, entry: impl Fn(usize) -> String) -> String {
        let sets = (0..self.places.len()).chunk_by(|&place| self.places[place].0);
        sets.into_iter().map(|(_, places)| places.map(&entry).join(" ")).join("/")
    }
}

#[derive(Default)]
struct Bans {
    /// A place and a label.
    illegal: Vec<(usize, u8)>,
    /// Two labels of the first set.
    glued: Vec<[u8; 2]>,
    forbidden: Vec<[usize; 2]>,
}

fn rules(shape: &Shape, named: Vec<(String, Turn)>, bans: Bans) -> Moves {
    let (places, first_set) = (shape.places.clone(), shape.sets[0].0);
    Box::new(move |cells| {
        let count = places.len();
        let after = |(index, (name, turn)): (usize, &(String, Turn))| {
            let twists = turn.iter().map(|&(from, turn)| (cells[count + from] + turn) % places[from].2);
            let last = if bans.forbidden.is_empty() { 0 } else { index as u8 + 1 };
            let next: Cells = turn.iter().map(|&(from, _)| cells[from]).chain(twists).chain([last]).collect();
            let is_touched = |label: u8| (0..first_set).any(|place| cells[place] == label && turn[place] != (place, 0));
            let is_legal = bans.illegal.iter().all(|&(place, label)| next[place] != label)
                && bans.glued.iter().all(|&[one, other]| is_touched(one) == is_touched(other))
                && !bans
                    .forbidden
                    .iter()
                    .any(|&[first, second]| first + 1 == usize::from(cells[2 * count]) && second == index);
            is_legal.then(|| (name.clone(), next))
        };
        named.iter().enumerate().filter_map(after).collect()
    })
}

fn sample(random: &mut Random, shape: Shape, distance: usize, anywhere: f64, is_restricted: bool) -> Sample {
    let (count, kinds, listed) = (shape.places.len(), pick(random, &[2, 3, 200, 200, 200]), shape.random_moves(random));
    let metric = pick(
        random,
        &[
            "listed",
            "inverses",
            if listed.iter().all(|turn| shape.powers(turn).len() < 6) { "powers" } else { "inverses" },
        ],
    );
    let (named, mut bans) = (shape.named(&listed, metric), Bans::default());
    let solved: Cells = (0..count).map(|place| (place % kinds) as u8).chain(vec![0; count + 1]).collect();
    for _ in 0..if is_restricted { random.random_range(1..=3) } else { 0 } {
        let [one, other] = [(); 2].map(|()| random.random_range(0..shape.sets[0].0));
        match random.random_range(0..3) {
            0 => bans.illegal.push((one, solved[other])),
            1 => bans.glued.push([solved[one], solved[other]]),
            _ => bans.forbidden.push([(); 2].map(|()| random.random_range(0..named.len()))),
        }
    }
    let mut file = format!(
        "kind = 'permutation'\nmetric = '{metric}'\ntwists = {:?}\nillegal = [{}]\nglued = {:?}\nforbidden = [{}]\n",
        shape.sets.iter().map(|set| set.1).collect_vec(),
        bans.illegal
            .iter()
            .map(|(place, label)| format!("{{ set = 1, place = {}, labels = ['n{label}'] }}", place + 1))
            .join(", "),
        bans.glued.iter().map(|[one, other]| format!("n{one} n{other}")).collect_vec(),
        bans.forbidden.iter().map(|&[first, second]| format!("\"{} {}\"", named[first].0, named[second].0)).join(", "),
    );
    let moves = rules(&shape, named, bans);
    let mut start = wander(random, &solved, &moves, distance);
    start[2 * count] = 0;
    if random.random_bool(anywhere) {
        let [one, other] = [(); 2].map(|()| random.random_range(0..shape.sets[0].0));
        start.swap(one, other);
        start[count + one] = random.random_range(0..shape.sets[0].1);
    }
    // For each place: the label if it matters, the twist, and the modulus that it matters by.
    let (open, loose) = pick(random, &[(0.0, 0.0), (0.0, 0.0), (0.0, 0.0), (0.0, 0.3), (0.3, 0.0), (0.2, 0.2)]);
    let others = (0..pick(random, &[0, 0, 0, 1])).map(|_| wander(random, &solved, &moves, distance)).collect_vec();
    let mut blurred = |cells: &Cells| -> Vec<(Option<u8>, u8, u8)> {
        let want = |place: usize| {
            let (orientations, is_open) = (shape.places[place].2, random.random_bool(open));
            let modulus = if is_open == random.random_bool(loose) {
                orientations
            } else {
                pick(random, &[1, 1, 2 - orientations % 2])
            };
            ((!is_open).then_some(cells[place]), cells[count + place] % modulus, modulus)
        };
        (0..count).map(want).collect()
    };
    let goals = [&solved].into_iter().chain(&others).map(&mut blurred).collect_vec();
    let want = |&(label, turn, modulus): &(Option<u8>, u8, u8)| {
        format!("{}+{turn}%{modulus}", label.map_or("?".into(), |label| format!("n{label}")))
    };
    file += &format!("start = '{}'\n", shape.written(|place| format!("n{}+{}", start[place], start[count + place])));
    file += &format!("goal = {:?}\n", goals.iter().map(|goal| shape.written(|place| want(&goal[place]))).collect_vec());
    file += &shape.table_of_moves(&listed);
    let misses = move |cells: &Cells, goal: &Vec<(Option<u8>, u8, u8)>| {
        let differs = |&(place, &(label, turn, modulus)): &(usize, &(Option<u8>, u8, u8))| {
            label.is_some_and(|label| label != cells[place]) || cells[count + place] % modulus != turn
        };
        goal.iter().enumerate().filter(differs).count()
    };
    Sample::new(file, start, moves, Rc::new(move |cells| goals.iter().map(|goal| misses(cells, goal)).min().unwrap()))
}
