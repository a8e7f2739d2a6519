//! Places a tile that cannot be carried, as at the end of a row or in a corridor.
//!
//! Within a window round the cell, the walks that bring the empty cells back where they were make a group of
//! permutations of the tiles (Wilson, 1974). That group is solved by `words`. The window grows until this succeeds.

use itertools::Itertools;
use rand::seq::SliceRandom;

use super::floor::Cell;
use super::yard::Yard;
use crate::control::{Limits, Stop};
use crate::group::{Chain, Class as Pieces, GoalConstraint, Model, Orbit};
use crate::puzzle::Permutation;
use crate::space::{ANY, Class, EMPTY, Shift};
use crate::suboptimal::Random;
use crate::suboptimal::words::Words;
use crate::suboptimal::words::alphabet::Alphabet;

/// Some connected cells, numbered as a flood meets them, with the tree that it follows.
pub struct Tree {
    pub cells: Vec<Cell>,
    parents: Vec<usize>,
    links: Vec<Vec<usize>>,
}

/// What each cell of a tree holds, if anything, and the shifts so far.
#[derive(Clone)]
pub struct Walk {
    tiles: Vec<Option<usize>>,
    pub shifts: Vec<[usize; 2]>,
}

impl Walk {
    pub fn new(is_empty: impl Iterator<Item = bool>) -> Self {
        let mut numbers = 0..;
        Self {
            tiles: is_empty.map(|is_empty| if is_empty { None } else { numbers.next() }).collect(),
            shifts: Vec::new(),
        }
    }

    fn shift(&mut self, from: usize, to: usize) {
        self.tiles.swap(from, to);
        if self.shifts.pop_if(|last| *last == [to, from]).is_none() {
            self.shifts.push([from, to]);
        }
    }
}

impl Tree {
    pub fn new(floor: &super::Floor, root: Cell, size: usize) -> Self {
        let (cells, parents): (Vec<Cell>, _) =
            floor.flood(&[root], size).into_iter().map(|(cell, _, parent)| (cell, parent)).unzip();
        let numbers: hashbrown::HashMap<Cell, usize> = cells.iter().copied().zip(0..).collect();
        let links = cells
            .iter()
            .map(|&cell| floor.around(cell).filter_map(|next| numbers.get(&next).copied()).collect())
            .collect();
        Self { cells, parents, links }
    }

    fn branches(&self, vertex: usize) -> impl Iterator<Item = usize> {
        self.links[vertex]
            .iter()
            .copied()
            .filter(move |&next| self.parents[next] == vertex || self.parents[vertex] == next)
    }

    /// The vertices beyond `first`, as seen from `vertex`, that are `below` this number: nearest first, each with the
    /// place of the one before it.
    fn beyond(&self, vertex: usize, first: usize, below: usize, is_end: impl Fn(usize) -> bool) -> Vec<(usize, usize)> {
        let (mut met, mut done) = (vec![(first, 0)], 0);
        while let Some(&(here, before)) = met.get(done) {
            if is_end(here) {
                met.truncate(done + 1);
                break;
            }
            let back = if done == 0 { vertex } else { met[before].0 };
            met.extend(self.branches(here).filter(|&next| next != back && next < below).map(|next| (next, done)));
            done += 1;
        }
        met
    }

    /// Shifts tiles along the tree until just the `wanted` vertices are empty. They are as many as are empty now.
    pub fn arrange(&self, walk: &mut Walk, wanted: &[bool]) {
        for leaf in (1..self.cells.len()).rev() {
            let met = self.beyond(leaf, leaf, leaf, |vertex| walk.tiles[vertex].is_none() == wanted[leaf]);
            let mut place = met.len() - 1;
            while place > 0 {
                let (far, near) = (met[place].0, met[met[place].1].0);
                if wanted[leaf] {
                    walk.shift(near, far)
                } else {
                    walk.shift(far, near)
                }
                place = met[place].1;
            }
        }
    }

    /// Walks that end with the empty cells where `home` has them: across each edge that the tree lacks, and an
    /// exchange of two tiles at each fork. Between them they nearly always make every such walk's permutation.
    fn laps(&self, home: &Walk, random: &mut Random) -> Vec<Walk> {
        let (size, is_home) = (self.cells.len(), home.tiles.iter().map(Option::is_none).collect_vec());
        let (empty, mut laps) = (is_home.iter().filter(|&&is_empty| is_empty).count(), Vec::new());
        // The other empty cells are the first of `rest`, and then stay at home if they can.
        let mut lap = |shifts: &[[usize; 2]], empties: &[usize], tiles: &[usize], rest: &[usize]| {
            let others = rest.iter().copied().chain((0..size).sorted_by_key(|&vertex| !is_home[vertex]));
            let mut wanted = vec![false; size];
            let chosen = empties.iter().copied().chain(others.filter(|vertex| !tiles.contains(vertex))).unique();
            if empties.len() <= empty && chosen.take(empty).map(|vertex| wanted[vertex] = true).count() == empty {
                let mut walk = home.clone();
                self.arrange(&mut walk, &wanted);
                shifts.iter().for_each(|&[from, to]| walk.shift(from, to));
                self.arrange(&mut walk, &is_home);
                laps.push(walk);
            }
        };
        for vertex in 0..size {
            let mut branches = self.branches(vertex).collect_vec();
            for &next in self.links[vertex].iter().filter(|&&next| next < vertex && !branches.contains(&next)) {
                lap(&[[next, vertex]], &[vertex], &[next], &[]);
            }
            // The mouth of a dead end need not be a fork of the tree.
            if branches.len() <= 2 {
                branches.clone_from(&self.links[vertex]);
            }
            for _ in (0..2).filter(|_| branches.len() > 2 && empty > 1).collect_vec() {
                branches.shuffle(random);
                for (&one, &other, &aside) in branches.iter().circular_tuple_windows() {
                    let exchange = [
                        [one, vertex],
                        [vertex, aside],
                        [other, vertex],
                        [vertex, one],
                        [aside, vertex],
                        [vertex, other],
                    ];
                    let side =
                        self.beyond(vertex, one, size, |_| false).into_iter().map(|(vertex, _)| vertex).collect_vec();
                    let mut elsewhere = (0..size).filter(|vertex| !side.contains(vertex)).collect_vec();
                    elsewhere.shuffle(random);
                    // Each further empty cell behind the fork brings a further tile of that side up to it.
                    for behind in 0..(empty - 1).min(side.len()) {
                        lap(&exchange, &[vertex, aside], &[one, other], &[&side[1..=behind], &elsewhere].concat());
                    }
                }
            }
        }
        laps
    }

    /// Shifts that give each vertex its `wanted` class, and leave the empty cells as they are.
    fn solve(
        &self,
        classes: &[Class],
        wanted: &[Class],
        random: &mut Random,
        limits: &Limits<'_>,
    ) -> Result<Option<Vec<Shift>>, Stop> {
        let (home, full) = (
            Walk::new(classes.iter().map(|&class| class == EMPTY)),
            classes.iter().positions(|&class| class != EMPTY).collect_vec(),
        );
        let kinds = full.iter().map(|&vertex| classes[vertex]).sorted_unstable().dedup_with_count().collect_vec();
        let kind = |class: Class| kinds.binary_search_by_key(&class, |kind| kind.1).ok().map(|kind| kind as u32);
        let want = |&vertex: &usize| match wanted[vertex] {
            ANY => Some(GoalConstraint::ANYTHING),
            class => Some(GoalConstraint { kind: Some(kind(class)?), ..GoalConstraint::ANYTHING }),
        };
        let Some(goal) = full.iter().map(want).collect::<Option<Vec<_>>>() else { return Ok(None) };
        let (mut moves, mut routes, orientations) = (Vec::new(), Vec::new(), vec![1; full.len()]);
        let laps = self.laps(&home, random).into_iter().sorted_by_key(|lap| lap.shifts.len());
        for Walk { tiles, shifts } in laps.unique_by(|lap| lap.tiles.clone()) {
            let permutation = Permutation::untwisted(tiles.into_iter().flatten().collect());
            moves.extend([permutation.power(-1, &orientations), permutation]);
            routes.extend([shifts.iter().rev().map(|&[from, to]| [to, from]).collect(), shifts]);
        }
        let pieces = kinds.iter().zip(0..).map(|(&(count, _), kind)| Pieces { kind, modulus: 1, count }).collect();
        let orbits = vec![Orbit { slots: 0..full.len(), orientations: 1, classes: pieces, twisted: 0 }];
        let model =
            Model { orbits, orbit_of: vec![0; full.len()], orientations, moves, goals: Vec::new(), constraints: None };
        limits.check()?;
        limits.allow(Chain::bytes(&model).ok_or(Stop::Memory)?)?;
        let alphabet = Alphabet::new(&model, |step| routes[step as usize].len() as u64);
        let start = full.iter().filter_map(|&vertex| kind(classes[vertex])).collect_vec();
        let mut words = Words::new(&model, &alphabet, &goal);
        let Some(fit) = words.fit(&model, &start) else { return Ok(None) };
        let word = words.solve((&model, &alphabet), (&start, &fit), 0.0, random, limits)?;
        let shifts = |word: Vec<_>| alphabet.spell(&word).into_iter().flat_map(|step| &routes[step as usize]);
        Ok(word.map(|word| shifts(word).map(|shift| shift.map(|vertex| self.cells[vertex])).collect()))
    }
}

/// Gives `cell` its tile and keeps the finished cells, with a window of at most `most` cells. It says whether it could.
pub fn place(
    yard: &mut Yard<'_>,
    goal: &[Class],
    (cell, most): (Cell, usize),
    random: &mut Random,
    limits: &Limits<'_>,
) -> Result<bool, Stop> {
    yard.fill(cell);
    let reach = yard.floor.flood(&[cell], most + 1).len();
    for size in std::iter::successors(Some(7), |size| Some(size * 3 / 2)).take_while(|&size| size <= most) {
        // A board that needs so large a window would need it for most tiles, so all are placed at once.
        if reach <= most && 2 * size > reach.max(20) {
            return place_all(yard, goal, &Tree::new(yard.floor, cell, reach), random, limits);
        }
        let tree = Tree::new(yard.floor, cell, size);
        let wanted_in = |own: usize| if yard.is_done[own] || own == cell as usize { goal[own] } else { ANY };
        let (mut classes, mut wanted) = (yard.classes.clone(), (0..goal.len()).map(wanted_in).collect_vec());
        // Empty cells are borrowed from outside, and go back the same way. What a cell wants travels with its tile.
        let (mut borrowed, mut outside) = (Vec::new(), yard.floor.flood(&[cell], usize::MAX));
        let held = tree.cells.iter().filter(|&&cell| yard.class(cell) == EMPTY).count();
        let far =
            (tree.cells.len()..outside.len()).filter(|&place| yard.class(outside[place].0) == EMPTY).collect_vec();
        for mut place in far.into_iter().take((size / 4).saturating_sub(held)) {
            while place >= tree.cells.len() || (outside[place].2 > 0 && place > tree.cells.len() / 2) {
                let [from, to] = [outside[outside[place].2].0, outside[place].0];
                if classes[from as usize] != EMPTY {
                    classes.swap(from as usize, to as usize);
                    wanted.swap(from as usize, to as usize);
                    borrowed.push([from, to]);
                }
                place = outside[place].2;
            }
        }
        outside.clear();
        let [classes, wanted] =
            [classes, wanted].map(|all| tree.cells.iter().map(|&cell| all[cell as usize]).collect_vec());
        if let Some(shifts) = tree.solve(&classes, &wanted, random, limits)? {
            let returned = borrowed.iter().rev().map(|&[from, to]| [to, from]);
            borrowed.iter().copied().chain(shifts).chain(returned).for_each(|shift| yard.shift(shift));
            if yard.class(cell) == goal[cell as usize] {
                return Ok(true);
            }
        }
    }
    Ok(false)
}

/// `tree` is a whole part of the board.
pub fn place_all(
    yard: &mut Yard<'_>,
    goal: &[Class],
    tree: &Tree,
    random: &mut Random,
    limits: &Limits<'_>,
) -> Result<bool, Stop> {
    let within = |all: &[Class]| tree.cells.iter().map(|&cell| all[cell as usize]).collect_vec();
    let (wanted, mut walk) = (within(goal), Walk::new(tree.cells.iter().map(|&cell| yard.class(cell) == EMPTY)));
    tree.arrange(&mut walk, &wanted.iter().map(|&class| class == EMPTY).collect_vec());
    walk.shifts.iter().for_each(|shift| yard.shift(shift.map(|vertex| tree.cells[vertex])));
    let shifts = tree.solve(&within(&yard.classes), &wanted, random, limits)?;
    Ok(shifts.map(|shifts| shifts.into_iter().for_each(|shift| yard.shift(shift))).is_some())
}
