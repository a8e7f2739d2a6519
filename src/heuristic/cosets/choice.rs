//! Picks, for each budget of building time, the databases that tell the most positions apart, in the most views.
//!
//! A subgroup of the symmetries sorts the classes of pieces into *families*, which are its orbits on them. A database
//! that it reduces must give all classes of a family the same mask. Choosing a mask for each family, within a size, is
//! then a knapsack problem.
//!
//! The choice affects only strength, never admissibility. It depends on the puzzle alone, and not on the memory, so
//! that a cached table is chosen again.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use itertools::Itertools;

use super::abstraction::{Abstraction, PieceMask, SizeEstimator};
use super::design::Design;
use crate::cost::groups::lookups_ln_pruning;
use crate::group::GroupStructure;
use crate::heuristic::keys::MOST_SUBGROUPS;

/// The seconds that the cheapest candidate may take to build, how many times dearer each next one may be, and how many
/// such budgets there are.
const CHEAPEST: f64 = 5e-4;
const STEP: f64 = 3.5;
const CANDIDATES: usize = 12;
/// A candidate gets more databases until it has so many views. It never has more than `MOST_VIEWS`, as each further
/// lookup prunes less and takes as long.
const FEWEST_VIEWS: usize = 3;
pub const MOST_VIEWS: usize = 6;

/// The most piece masks that the knapsacks examine, which takes some hundredths of a second. Each pair of abstractions
/// counts for a few more than it has.
const MOST_WORK: usize = 3_000_000;
const WORK_PER_PAIR: usize = 10;
/// The most subgroups of one order that get a knapsack.
const SUBGROUPS_PER_ORDER: usize = 3;
/// Of the designs for one budget, so many of the best are tested, and so many of those that pass are compared.
const MOST_TESTED: usize = 40;
const MOST_COMPARED: usize = 12;

// The rest are scores. Their unit is a factor e in the number of positions that a database tells apart.

/// A knapsack keeps one pair of abstractions for each cell of a grid over their two sizes, with so many cells a unit.
const CELLS_PER_UNIT: f64 = 1.3;
/// Within a cell, what a pair loses for each unit of its entries, against one for each unit that it tells apart.
const SIZE_PENALTY: f64 = 0.8;
/// A smaller difference is rounding, which must not decide, since it differs between mathematical libraries.
const ROUNDING: f64 = 1e-9;
/// The major coordinate must have this much more than its symmetries take away, or the database is one block.
const LEAST_MAJOR: f64 = 0.5;
/// A dearer candidate is kept only if it scores this much more than all cheaper ones.
const LEAST_GAIN: f64 = 0.5;
/// What a database that hides nothing gains over the others of its budget, and over all dearer candidates.
const LOSSLESS_IN_BUDGET: f64 = 5.0;
const LOSSLESS_OVERALL: f64 = 100.0;
/// Further views count in full once they show this much that is new. Each so many units of it also break a tie by one.
const FULLY_NEW: f64 = 4.0;
const NEW_PER_TIE_BREAK: f64 = 100.0;
/// A design loses a unit for each so many factors e in its time to build.
const SLOWNESS_PER_UNIT: f64 = 2.0;
/// A further database must show this much that is new, and may be only this much smaller than the first.
const LEAST_NEW: f64 = 1.0;
const MOST_SMALLER: f64 = 2.0;

/// One database of a candidate, and how it is looked up.
#[derive(Clone)]
pub struct Choice {
    pub design: Design,
    /// For each lookup, the symmetry that is applied to the position first.
    pub views: Vec<usize>,
}

struct Subgroup {
    members: Vec<usize>,
    generators: Vec<usize>,
    families: Vec<Vec<usize>>,
}

/// The databases of each candidate, the cheapest candidate first.
pub fn candidates(structure: &Arc<GroupStructure>) -> Vec<Vec<Choice>> {
    let estimator = SizeEstimator::new(structure);
    let has_twist =
        structure.model.orbits.iter().flat_map(|orbit| orbit.classes.iter().map(|class| class.modulus > 1)).collect();
    let images = (0..structure.symmetries.all.len()).map(|symmetry| estimator.images(symmetry)).collect();
    let mut chooser = Chooser { structure, estimator, has_twist, images, pools: vec![Vec::new(); CANDIDATES], work: 0 };
    for mut subgroup in chooser.subgroups() {
        // A table with few views needs others beside it, of other pieces.
        let tries = if structure.symmetries.all.len() < FEWEST_VIEWS * subgroup.members.len() {
            FEWEST_VIEWS.min(subgroup.families.len())
        } else {
            1
        };
        for _ in 0..tries {
            if chooser.work < MOST_WORK {
                chooser.solve_knapsack(&subgroup);
            }
            let by = subgroup.families.len() / tries;
            subgroup.families.rotate_left(by);
        }
    }
    let mut best = 0.0;
    let candidates = std::mem::take(&mut chooser.pools).into_iter().filter_map(|pool| chooser.combine(pool));
    candidates
        .filter(|&(score, _)| {
            score > best + LEAST_GAIN && {
                best = score;
                true
            }
        })
        .map(|(_, choices)| choices)
        .collect()
}

struct Chooser<'a> {
    structure: &'a Arc<GroupStructure>,
    estimator: SizeEstimator<'a>,
    /// For each class, whether its twist matters; for each symmetry, the image of each class.
    has_twist: Vec<bool>,
    images: Vec<Vec<usize>>,
    /// For each budget, the designs that fit it and no smaller one.
    pools: Vec<Vec<Design>>,
    work: usize,
}

impl Chooser<'_> {
    /// The subgroups that are worth a knapsack, the largest first: a few of each order, and only one of any whose
    /// families have the same orbits and sizes.
    fn subgroups(&self) -> Vec<Subgroup> {
        let classes = self.has_twist.len();
        let with_families = |(members, generators): (Vec<usize>, Vec<usize>)| {
            let first = |class: usize| members.iter().map(|&member| self.images[member][class]).min();
            let families =
                (0..classes).into_group_map_by(|&class| first(class)).into_values().sorted_unstable().collect();
            Subgroup { members, generators, families }
        };
        let firsts = self.structure.model.first_classes();
        let shape = |subgroup: &Subgroup| {
            let of_family = |family: &Vec<usize>| {
                let mut masks = vec![PieceMask::default(); classes];
                family.iter().for_each(|&class| {
                    masks[class] = PieceMask { label: PieceMask::POOLED, shows_twist: self.has_twist[class] }
                });
                (
                    !self.estimator.is_kept_by(&masks, &subgroup.generators),
                    firsts.partition_point(|&first| first <= family[0]),
                    family.len(),
                )
            };
            subgroup.families.iter().map(of_family).sorted_unstable().collect_vec()
        };
        let all = self.structure.symmetries.subgroups(MOST_SUBGROUPS).into_iter().map(with_families);
        let shaped = all
            .map(|subgroup| (shape(&subgroup), subgroup))
            .unique_by(|(shape, subgroup)| (shape.clone(), subgroup.members.len()));
        // Those that can show twists and have small families leave the most choice.
        let sorted = shaped.sorted_by_key(|(shape, subgroup)| {
            (
                Reverse(subgroup.members.len()),
                shape.iter().filter(|family| family.0).map(|family| family.2).sum::<usize>(),
                Reverse(shape.len()),
            )
        });
        let orders = sorted.map(|(_, subgroup)| subgroup).chunk_by(|subgroup| subgroup.members.len());
        orders.into_iter().flat_map(|(_, same)| same.take(SUBGROUPS_PER_ORDER)).collect()
    }

    /// The masks that a family may have in the major and the minor abstraction.
    fn options(&self, family: &[usize]) -> Vec<[PieceMask; 2]> {
        let (hidden, twist) = (PieceMask::default(), PieceMask { label: PieceMask::POOLED, shows_twist: true });
        let labels = [Some(PieceMask::OWN), (family.len() > 1).then_some(2 + family[0] as u16)];
        let mut options = Vec::new();
        for plain in labels.into_iter().flatten().map(|label| PieceMask { label, shows_twist: false }) {
            options.push([plain, hidden]);
            options.extend(
                [[PieceMask { shows_twist: true, ..plain }, hidden], [plain, twist]]
                    .into_iter()
                    .filter(|_| self.has_twist[family[0]]),
            );
        }
        options.extend(self.has_twist[family[0]].then_some([twist, hidden]));
        options.into_iter().flat_map(|[one, other]| [[one, other], [other, one]]).collect()
    }

    /// Finds, for about each size of the two abstractions, the pair that overlap least, and adds those to the pools.
    fn solve_knapsack(&mut self, subgroup: &Subgroup) {
        let hidden = vec![PieceMask::default(); self.has_twist.len()];
        let none = Design::new(self.structure, subgroup.members.clone(), [hidden.clone(), hidden], [0.0; 3]);
        let score = |[major, minor, both]: [f64; 3]| both - SIZE_PENALTY * (major + minor);
        let mut best = BTreeMap::from([((0, 0), none)]);
        for family in &subgroup.families {
            let options = self.options(family);
            for old in best.values().cloned().collect_vec() {
                let mut masks = old.abstractions.clone();
                for option in &options {
                    (0..2).for_each(|side| family.iter().for_each(|&class| masks[side][class] = option[side]));
                    let is_changed = |side: usize| option[side] != PieceMask::default();
                    let [major, minor] = [0, 1].map(|side| {
                        if is_changed(side) { self.estimator.ln_size(&masks[side]) } else { old.ln_sizes[side] }
                    });
                    self.work += masks[0].len() + WORK_PER_PAIR;
                    if !Design::is_within_limits(major, minor, subgroup.members.len()) {
                        continue;
                    }
                    let ln_sizes =
                        [major, minor, self.estimator.ln_size(&joined(&masks[0], &masks[1])).min(major + minor)];
                    let cell = ((major * CELLS_PER_UNIT).ceil() as u32, (minor * CELLS_PER_UNIT).ceil() as u32);
                    let is_better =
                        best.get(&cell).is_none_or(|held| score(ln_sizes) > score(held.ln_sizes) + ROUNDING);
                    if is_better
                        && (0..2).all(|side| {
                            !is_changed(side) || self.estimator.is_kept_by(&masks[side], &subgroup.generators)
                        })
                    {
                        best.insert(
                            cell,
                            Design::new(self.structure, subgroup.members.clone(), masks.clone(), ln_sizes),
                        );
                    }
                }
            }
        }
        for design in
            best.into_values().filter(|design| design.ln_sizes[0] > (design.symmetries.len() as f64).ln() + LEAST_MAJOR)
        {
            let candidate = (design.seconds() / CHEAPEST).log(STEP).ceil().max(0.0) as usize;
            self.pools.get_mut(candidate).into_iter().for_each(|pool| pool.push(design.clone()));
        }
    }

    /// The best database of `pool`, with others if it has few views, and their score.
    fn combine(&self, mut pool: Vec<Design>) -> Option<(f64, Vec<Choice>)> {
        let order = self.structure.symmetries.all.len();
        let best_case = |design: &Design| {
            design.ln_sizes[2] + lookups_ln_pruning((order / design.symmetries.len()).min(MOST_VIEWS))
        };
        pool.sort_by(|one, other| best_case(other).total_cmp(&best_case(one)));
        let mut pool =
            pool.into_iter().take(MOST_TESTED).filter(Design::is_buildable).take(MOST_COMPARED).collect_vec();
        let (mut choices, mut seen, mut views) =
            (Vec::<Choice>::new(), vec![PieceMask::default(); self.has_twist.len()], 0);
        while views < FEWEST_VIEWS && !choices.first().is_some_and(|first| first.design.is_lossless()) {
            let before = self.estimator.ln_size(&seen);
            let rated = pool.iter().enumerate().map(|(index, design)| {
                let (own, seen) = self.views(design, &seen, views);
                let added =
                    self.estimator.ln_size(&seen) - if choices.is_empty() { design.ln_sizes[2] } else { before };
                let bonus = if design.is_lossless() {
                    LOSSLESS_IN_BUDGET
                } else {
                    lookups_ln_pruning(views + own.len()) * (added / FULLY_NEW).min(1.0) + added / NEW_PER_TIE_BREAK
                };
                (design.ln_sizes[2] + bonus - design.seconds().ln() / SLOWNESS_PER_UNIT, added, index, own, seen)
            });
            let rated = rated.filter(|rated| {
                choices.is_empty()
                    || (rated.1 > LEAST_NEW && pool[rated.2].ln_sizes[2] > choices[0].design.ln_sizes[2] - MOST_SMALLER)
            });
            let Some((_, _, index, own, more)) = rated.max_by(|one, other| one.0.total_cmp(&other.0)) else { break };
            (seen, views) = (more, views + own.len());
            choices.push(Choice { design: pool.remove(index), views: own });
        }
        let first = &choices.first()?.design;
        Some((
            first.ln_sizes[2] + if first.is_lossless() { LOSSLESS_OVERALL } else { lookups_ln_pruning(views) },
            choices,
        ))
    }

    /// The views of `design` that add most to what is `seen` by `earlier` ones, and what all of them see.
    fn views(&self, design: &Design, seen: &Abstraction, earlier: usize) -> (Vec<usize>, Abstraction) {
        let symmetries = &self.structure.symmetries;
        let is_first_of_coset = |&view: &usize| {
            design.symmetries.iter().all(|&member| usize::from(symmetries.products[member][view]) >= view)
        };
        let masks = joined(&design.abstractions[0], &design.abstractions[1]);
        let mut untried = (0..symmetries.all.len()).filter(is_first_of_coset).collect_vec();
        // A view that shows the same as another is left out. Equal masks do not prove that, as a symmetry may measure
        // twists differently, so the stickers are compared.
        let same = (0..symmetries.all.len())
            .filter(|&view| design.abstractions.iter().all(|masks| self.estimator.is_kept_by(masks, &[view])))
            .collect_vec();
        let (mut views, mut seen) = (Vec::new(), seen.clone());
        while earlier + views.len() < MOST_VIEWS && !(design.is_lossless() && views.len() == 1) {
            let with = |&view: &usize| {
                let seen: Abstraction =
                    seen.iter().zip(&self.images[view]).map(|(old, &image)| old.with(masks[image])).collect();
                (self.estimator.ln_size(&seen), view, seen)
            };
            let Some((_, view, more)) = untried.iter().rev().map(with).max_by(|one, other| one.0.total_cmp(&other.0))
            else {
                break;
            };
            untried.retain(|&other| same.iter().all(|&member| usize::from(symmetries.products[member][view]) != other));
            views.push(view);
            seen = more;
        }
        (views, seen)
    }
}

fn joined(one: &[PieceMask], other: &[PieceMask]) -> Abstraction {
    one.iter().zip(other).map(|(one, &other)| one.with(other)).collect()
}
