//! A cheap word for every 3-cycle of one orbit: a listed commutator between setup moves.
//!
//! A setup move takes a 3-cycle to the 3-cycle of three other points. So Dijkstra's search over all triples, from the
//! listed ones, finds what each costs. If it reaches them all, the group has every even permutation of this orbit with
//! nothing else moved.

use itertools::Itertools;
use rand::RngExt;

use super::commutators::Commutators;
use crate::control::{Limits, Pace, Stop};
use crate::group::Point;
use crate::suboptimal::Random;
use crate::suboptimal::words::alphabet::{Alphabet, Letter};

/// The most points of an orbit. The table grows as their cube.
pub const MOST_POINTS: usize = 420;
/// A setup move that costs more, with its inverse, counts as this much.
const MOST_SETUP_COST: u64 = 16;

/// Three points, counted from the orbit's first, each of which pulls from the next.
pub type Triple = [u16; 3];

struct Setup {
    letter: Letter,
    cost: u16,
    /// Its pull on this orbit, and its inverse's.
    pulls: [Vec<u16>; 2],
}

pub struct Triples {
    pub first: Point,
    pub points: usize,
    /// For each triple what its 3-cycle costs, or 0 if there is none.
    costs: Vec<u16>,
    setups: Vec<Setup>,
    /// The place of each listed 3-cycle among the commutators, after its triple's in `costs`, in order.
    listed: Vec<(u32, u32)>,
}

impl Triples {
    /// The orbit has so many `points` from `first` on, and its 3-cycles have the places `own` among the `commutators`. It
    /// is `None` unless every triple is reached.
    pub fn new(
        alphabet: &Alphabet,
        (first, points): (Point, usize),
        (commutators, own): (&Commutators, &[usize]),
        limits: &Limits<'_>,
    ) -> Result<Option<Self>, Stop> {
        limits.allow(4 * points.pow(3) as u64)?;
        let local = |letter: Letter| {
            alphabet.pulls[letter as usize][first.into()..][..points].iter().map(|from| from - first).collect_vec()
        };
        let setup = |letter: Letter| {
            let both = [letter, alphabet.inverses[letter as usize]];
            Setup { letter, cost: alphabet.cost(&both).min(MOST_SETUP_COST) as u16, pulls: both.map(local) }
        };
        let setups = alphabet.letters().filter(|&letter| alphabet.is_basic(letter)).map(setup);
        let setups = setups.filter(|setup| setup.pulls[0].iter().zip(0..).any(|(&from, to)| from != to)).collect();
        let mut triples = Self { first, points, costs: vec![0; points.pow(3)], setups, listed: Vec::new() };
        // The triples that are waiting, by their costs.
        let (mut waiting, mut reached, mut pace) = (Vec::<Vec<Triple>>::new(), 0, Pace::default());
        let mut offer = |costs: &mut [u16], waiting: &mut Vec<Vec<Triple>>, triple: Triple, cost: u16| {
            let known = &mut costs[place(points, triple)];
            if *known == 0 || cost < *known {
                reached += usize::from(*known == 0);
                *known = cost;
                waiting.resize(waiting.len().max(usize::from(cost) + 1), Vec::new());
                waiting[usize::from(cost)].push(triple);
            }
        };
        for &index in own {
            let (commutator, effect) = (&commutators.all[index], commutators.all[index].effect());
            let third = if effect[1][0] == effect[0][1] { effect[1][1] } else { effect[1][0] };
            let triple = [effect[0][0], effect[0][1], third].map(|point| point - first);
            offer(&mut triples.costs, &mut waiting, triple, commutator.cost.into());
            triples.listed.push((place(points, triple) as u32, index as u32));
        }
        let mut cost = 0;
        while usize::from(cost) < waiting.len() && cost < u16::MAX - MOST_SETUP_COST as u16 {
            for triple in std::mem::take(&mut waiting[usize::from(cost)]) {
                pace.after(triples.setups.len(), limits)?;
                if triples.costs[place(points, triple)] == cost {
                    for Setup { cost: more, pulls: [pull, _], .. } in &triples.setups {
                        offer(
                            &mut triples.costs,
                            &mut waiting,
                            triple.map(|point| pull[usize::from(point)]),
                            cost + more,
                        );
                    }
                }
            }
            cost += 1;
        }
        triples.listed.sort_unstable();
        Ok((3 * reached == points * (points - 1) * (points - 2)).then_some(triples))
    }

    pub fn bytes(&self) -> u64 {
        (size_of_val(&*self.costs) + size_of_val(&*self.listed) + 4 * self.setups.len() * self.points) as u64
    }

    #[inline]
    pub fn cost(&self, triple: Triple) -> u16 {
        self.costs[place(self.points, triple)]
    }

    /// Writes one of the cheapest words for the 3-cycle into `word`. If it can, it begins with a letter that `is_welcome`.
    pub fn word(
        &self,
        (alphabet, commutators): (&Alphabet, &Commutators),
        mut triple: Triple,
        is_welcome: impl Fn(Letter) -> bool,
        random: &mut Random,
        word: &mut Vec<Letter>,
    ) {
        word.clear();
        let commutator = loop {
            let (own, cost) = (place(self.points, triple) as u32, self.cost(triple));
            let mut merit = |first: Letter| (word.is_empty() && is_welcome(first), random.random::<u32>());
            let listed = self.listed[self.listed.partition_point(|&(other, _)| other < own)..].iter();
            let listed =
                listed.take_while(|&&(other, _)| other == own).map(|&(_, index)| &commutators.all[index as usize]);
            let cheapest = listed.filter(|commutator| u16::from(commutator.cost) == cost);
            if let Some(commutator) =
                cheapest.max_by_key(|commutator| merit(commutator.word().next().expect("it has letters")))
            {
                break commutator;
            }
            let before = |setup: &Setup| triple.map(|point| setup.pulls[1][usize::from(point)]);
            let nearer = self.setups.iter().filter(|setup| self.cost(before(setup)) + setup.cost == cost);
            let setup = nearer.max_by_key(|setup| merit(setup.letter)).expect("the search came by some setup move");
            triple = before(setup);
            word.push(setup.letter);
        };
        let back = alphabet.backwards(word);
        word.extend(commutator.word().chain(back));
    }
}

/// A 3-cycle has one place, whichever of its points is named first.
#[inline]
fn place(points: usize, [one, two, three]: Triple) -> usize {
    let rotated = [[one, two, three], [two, three, one], [three, one, two]];
    let [one, two, three] = rotated[if one < two.min(three) {
        0
    } else if two < three {
        1
    } else {
        2
    }]
    .map(usize::from);
    (one * points + two) * points + three
}
