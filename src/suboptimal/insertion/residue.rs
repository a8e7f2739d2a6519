//! Where a solution that is not finished leaves the pieces, and how much that lacks.
//!
//! Where an orbit has identical pieces, what it lacks is its wrong pieces. Where all differ, it is the 3-cycles that it
//! needs, which is half of each cycle's length, rounded down. That also values a 3-cycle that puts no piece right but
//! splits a cycle well.

use std::ops::Range;

use itertools::Itertools;
use rand::RngExt;

use super::commutators::MOST_MOVED;
use crate::group::Point;
use crate::suboptimal::Random;

/// What a wrong piece and a needed 3-cycle count for. A 3-cycle puts between two and three identical pieces right.
pub const WRONG_PIECE: i32 = 10;
const NEEDED_CYCLE: i32 = 25;

/// In a goal: any piece will do.
pub const ANY: u32 = u32::MAX;

#[derive(Clone)]
pub struct Residue {
    /// For each point, the label of the piece that ends there, and the label that the goal asks for.
    ends: Vec<u32>,
    wanted: Vec<u32>,
    pub orbits: Vec<Orbit>,
    orbit_of: Vec<u16>,
    /// For each point of an orbit that counts cycles, where it lies on its cycle.
    places: Vec<Option<OnCycle>>,
}

#[derive(Clone)]
pub struct Orbit {
    pub points: Range<usize>,
    /// Whether its pieces all differ. A piece's label is then the point where it belongs.
    pub is_distinct: bool,
    wrong: Vec<Point>,
    pub lack: i32,
}

#[derive(Clone, Copy)]
struct OnCycle {
    first: Point,
    place: u16,
    length: u16,
}

impl Residue {
    /// It is `None` if some orbit lacks the pieces that the goal asks for.
    pub fn new(ends: Vec<u32>, wanted: Vec<u32>, orbits: impl Iterator<Item = Range<usize>>) -> Option<Self> {
        let orbits =
            orbits.map(|points| Orbit { points, is_distinct: false, wrong: Vec::new(), lack: 0 }).collect_vec();
        let mut residue = Self { orbit_of: vec![0; ends.len()], places: vec![None; ends.len()], ends, wanted, orbits };
        for orbit in 0..residue.orbits.len() {
            let points = residue.orbits[orbit].points.clone();
            residue.orbit_of[points.clone()].fill(orbit as u16);
            let homes = residue.homes(orbit)?;
            let open = residue.wanted[points.clone()].iter().filter(|&&label| label == ANY).count();
            if open <= 1 && residue.ends[points].iter().all_unique() {
                residue.name_by(orbit, &homes);
            }
            residue.recount(orbit, false);
        }
        Some(residue)
    }

    /// For each piece of an orbit, a point of its own where the goal accepts it. A piece that is right stays, unless it
    /// stands where any piece would do.
    fn homes(&self, orbit: usize) -> Option<Vec<usize>> {
        let points = self.orbits[orbit].points.clone();
        let mut homes =
            points.clone().map(|point| (self.ends[point] == self.wanted[point]).then_some(point)).collect_vec();
        let vacant = points.clone().filter(|&point| self.ends[point] != self.wanted[point]);
        for home in vacant.sorted_by_key(|&home| self.wanted[home] == ANY) {
            let suits = |&point: &usize| homes[point - points.start].is_none() && self.accepts(home, self.ends[point]);
            let piece = [home].into_iter().chain(points.clone()).find(suits)?;
            homes[piece - points.start] = Some(home);
        }
        homes.into_iter().collect()
    }

    fn name_by(&mut self, orbit: usize, homes: &[usize]) {
        self.orbits[orbit].is_distinct = true;
        for (point, &home) in self.orbits[orbit].points.clone().zip(homes) {
            (self.ends[point], self.wanted[point]) = (home as u32, point as u32);
        }
    }

    /// Tells the identical pieces of an orbit apart, in such a way that 3-cycles can put them right.
    pub fn make_distinct(&mut self, orbit: usize) {
        let (points, mut homes) =
            (self.orbits[orbit].points.clone(), self.homes(orbit).expect("it has the goal's pieces"));
        let can_swap = |&[one, other]: &[usize; 2]| {
            self.accepts(homes[one], self.ends[points.start + other])
                && self.accepts(homes[other], self.ends[points.start + one])
        };
        let [one, other] = (0..homes.len()).array_combinations().find(can_swap).expect("its pieces do not all differ");
        self.name_by(orbit, &homes);
        if self.is_odd(orbit) {
            homes.swap(one, other);
            self.name_by(orbit, &homes);
        }
        self.recount(orbit, true);
    }

    #[inline]
    fn accepts(&self, point: usize, label: u32) -> bool {
        (self.wanted[point] == label) | (self.wanted[point] == ANY)
    }

    /// The first point and the length of each cycle of an orbit whose pieces differ.
    fn cycles(&self, orbit: usize) -> Vec<(usize, usize)> {
        let points = self.orbits[orbit].points.clone();
        let mut is_met = vec![false; points.len()];
        let cycle = |first: usize| {
            let along = std::iter::successors(Some(first), |&point| Some(self.ends[point] as usize));
            (first, along.take_while(|point| !std::mem::replace(&mut is_met[point - points.start], true)).count())
        };
        points.clone().map(cycle).filter(|&(_, length)| length > 0).collect()
    }

    /// Whether no 3-cycles can put an orbit right.
    pub fn is_odd(&self, orbit: usize) -> bool {
        self.orbits[orbit].is_distinct && (self.orbits[orbit].points.len() - self.cycles(orbit).len()) % 2 == 1
    }

    /// Finds again what an orbit lacks: in 3-cycles if it `counts_cycles` and its pieces differ, and else in pieces.
    pub fn recount(&mut self, orbit: usize, counts_cycles: bool) {
        let wrong = self.orbits[orbit].points.clone().filter(|&point| !self.accepts(point, self.ends[point]));
        let wrong = wrong.map(|point| point as Point).collect_vec();
        let mut lack = WRONG_PIECE * wrong.len() as i32;
        if counts_cycles && self.orbits[orbit].is_distinct {
            lack = 0;
            for (first, length) in self.cycles(orbit) {
                let mut point = first;
                for place in 0..length as u16 {
                    self.places[point] = Some(OnCycle { first: first as Point, place, length: length as u16 });
                    point = self.ends[point] as usize;
                }
                lack += NEEDED_CYCLE * (length / 2) as i32;
            }
        }
        (self.orbits[orbit].wrong, self.orbits[orbit].lack) = (wrong, lack);
    }

    pub fn lack(&self) -> i32 {
        self.orbits.iter().map(|orbit| orbit.lack).sum()
    }

    /// How much less it would lack in wrong pieces, if each first point of `effect` got the piece of the second.
    #[inline]
    pub fn pieces_gained(&self, effect: impl Iterator<Item = [Point; 2]>) -> i32 {
        let gained = |[to, from]: [usize; 2]| {
            i32::from(self.accepts(to, self.ends[from])) - i32::from(self.accepts(to, self.ends[to]))
        };
        WRONG_PIECE * effect.map(|pair| gained(pair.map(usize::from))).sum::<i32>()
    }

    /// The same for an effect on a few points, by each orbit's own measure.
    #[inline]
    pub fn gain(&self, effect: &[[Point; 2]]) -> i32 {
        let is_counted = |&&[to, _]: &&[Point; 2]| self.places[usize::from(to)].is_some();
        let in_pieces = self.pieces_gained(effect.iter().filter(|pair| !is_counted(pair)).copied());
        if effect.iter().any(|pair| is_counted(&pair)) {
            in_pieces + self.cycles_gained(effect.iter().filter(is_counted))
        } else {
            in_pieces
        }
    }

    /// The moved points cut their cycles into stretches, and the effect joins those in another way.
    fn cycles_gained<'a>(&self, effect: impl Iterator<Item = &'a [Point; 2]>) -> i32 {
        let (mut cuts, mut count) = ([([0; 2], OnCycle { first: 0, place: 0, length: 0 }); MOST_MOVED], 0);
        for &pair in effect {
            cuts[count] = (pair, self.places[usize::from(pair[0])].expect("its orbit counts cycles"));
            count += 1;
        }
        // For each cut, the length of the stretch that follows it, the cut that ends that, and the cut that it pulls from.
        let (mut stretches, mut sources, mut before) = ([(0, 0); MOST_MOVED], [0; MOST_MOVED], 0);
        for (index, &([_, from], own)) in cuts[..count].iter().enumerate() {
            let (mut stretch, mut is_first) = ((own.length, index), true);
            for (other, &([to, _], theirs)) in cuts[..count].iter().enumerate() {
                sources[index] = if to == from { other } else { sources[index] };
                if theirs.first == own.first && other != index {
                    let ahead = if theirs.place > own.place {
                        theirs.place - own.place
                    } else {
                        own.length + theirs.place - own.place
                    };
                    (stretch, is_first) = (stretch.min((ahead, other)), is_first && index < other);
                }
            }
            (stretches[index], before) = (stretch, before + if is_first { own.length / 2 } else { 0 });
        }
        let (mut after, mut met) = (0, 0_u8);
        for mut cut in 0..count {
            let mut length = 0;
            while met >> cut & 1 == 0 {
                met |= 1 << cut;
                let (more, next) = stretches[sources[cut]];
                (length, cut) = (length + more, next);
            }
            after += length / 2;
        }
        NEEDED_CYCLE * (i32::from(before) - i32::from(after))
    }

    /// Gives each first point of `effect` the piece of the second.
    pub fn apply(&mut self, effect: &[[Point; 2]]) {
        let pieces = effect.iter().map(|&[_, from]| self.ends[usize::from(from)]).collect_vec();
        effect.iter().zip(pieces).for_each(|(&[to, _], piece)| self.ends[usize::from(to)] = piece);
        for orbit in effect.iter().map(|&[to, _]| usize::from(self.orbit_of[usize::from(to)])).sorted_unstable().dedup()
        {
            self.recount(orbit, self.places[self.orbits[orbit].points.start].is_some());
        }
    }

    /// Three different points of an unfinished orbit, whose 3-cycle is likely to gain something.
    #[inline]
    pub fn sample(&self, orbit: usize, random: &mut Random) -> Option<[Point; 3]> {
        let Orbit { wrong, points, is_distinct, .. } = &self.orbits[orbit];
        let any_wrong = |random: &mut Random| wrong[random.random_range(0..wrong.len())];
        // A wrong point whose piece would be right at `to`.
        let suiting = |to: Point, random: &mut Random| {
            let (later, earlier) = wrong.split_at(random.random_range(0..wrong.len()));
            earlier.iter().chain(later).copied().find(|&from| self.accepts(to.into(), self.ends[usize::from(from)]))
        };
        let first = any_wrong(random);
        let triple = if *is_distinct && random.random_bool(0.5) {
            [first, any_wrong(random), any_wrong(random)]
        } else if *is_distinct {
            [self.ends[usize::from(first)] as Point, first, any_wrong(random)]
        } else {
            let anywhere = |random: &mut Random| random.random_range(points.clone()) as Point;
            let second = suiting(first, random).unwrap_or_else(|| anywhere(random));
            let third = suiting(second, random).filter(|&third| third != first && random.random_bool(0.8));
            [first, second, third.unwrap_or_else(|| anywhere(random))]
        };
        (triple[0] != triple[1] && triple[1] != triple[2] && triple[0] != triple[2]).then_some(triple)
    }
}
