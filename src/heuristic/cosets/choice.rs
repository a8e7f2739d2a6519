//! Picks, for each price, the tables that tell the most positions apart, in the most views.
//!
//! A subgroup of the symmetries sorts the classes into *families*, which a table that it reduces must paint alike.
//! Choosing a paint for each family is then a knapsack. The choice depends on the model alone, and not on the
//! memory, so that a cached table is wanted again.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use itertools::Itertools;

use super::GroupStructure;
use super::abstraction::{Abstraction, Gauge, PieceMask};
use super::build::Design;
use super::lookups::MOST_VIEWS;

/// The cheapest rung's seconds, and how many times dearer each next one may be.
const CHEAPEST: f64 = 5e-4;
const STEP: f64 = 3.5;
const CANDIDATES: usize = 12;
/// A rung has more tables until it has so many lookups.
const FEWEST_VIEWS: usize = 3;
/// The most paints that are looked at in the knapsacks, which takes some hundredths of a second.
const MOST_WORK: usize = 3_000_000;

#[derive(Clone)]
pub struct Choice {
    pub design: Design,
    /// The symmetries that a position is turned by, one for each lookup.
    pub views: Vec<usize>,
}

struct Subgroup {
    members: Vec<usize>,
    generators: Vec<usize>,
    families: Vec<Vec<usize>>,
}

pub fn candidates(structure: &Arc<GroupStructure>) -> Vec<Vec<Choice>> {
    let gauge = Gauge::new(structure);
    let has_twist =
        structure.model.orbits.iter().flat_map(|orbit| orbit.classes.iter().map(|class| class.modulus > 1)).collect();
    let images = (0..structure.symmetries.all.len()).map(|symmetry| gauge.images(symmetry)).collect();
    let mut chooser = Chooser { structure, gauge, has_twist, images, pools: vec![Vec::new(); CANDIDATES], work: 0 };
    for mut subgroup in chooser.subgroups() {
        // A table with few views needs others beside it, of other pieces.
        let tries = if structure.symmetries.all.len() < FEWEST_VIEWS * subgroup.members.len() {
            FEWEST_VIEWS.min(subgroup.families.len())
        } else {
            1
        };
        for _ in 0..tries {
            if chooser.work < MOST_WORK {
                chooser.pack(&subgroup);
            }
            let by = subgroup.families.len() / tries;
            subgroup.families.rotate_left(by);
        }
    }
    let mut best = 0.0;
    let candidates = std::mem::take(&mut chooser.pools).into_iter().filter_map(|pool| chooser.combine(pool));
    candidates
        .filter(|&(worth, _)| {
            worth > best + 0.5 && {
                best = worth;
                true
            }
        })
        .map(|(_, choices)| choices)
        .collect()
}

struct Chooser<'a> {
    structure: &'a Arc<GroupStructure>,
    gauge: Gauge<'a>,
    /// For each class, whether its twist matters; for each symmetry, the image of each class.
    has_twist: Vec<bool>,
    images: Vec<Vec<usize>>,
    /// The candidates for each rung.
    pools: Vec<Vec<Design>>,
    work: usize,
}

/// What several lookups add to a table's size, as a logarithm, if they see different things.
pub fn worth_of_views(views: usize) -> f64 {
    2.5 * (1.0 - 1.0 / views.min(MOST_VIEWS) as f64)
}

impl Chooser<'_> {
    /// The largest first, a few of each order, and one of any that paint alike.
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
                    masks[class] = PieceMask { colour: PieceMask::POOLED, shows_twist: self.has_twist[class] }
                });
                (
                    !self.gauge.is_kept_by(&masks, &subgroup.generators),
                    firsts.partition_point(|&first| first <= family[0]),
                    family.len(),
                )
            };
            subgroup.families.iter().map(of_family).sorted_unstable().collect_vec()
        };
        let all = self.structure.symmetries.subgroups(200).into_iter().map(with_families);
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
        orders.into_iter().flat_map(|(_, same)| same.take(3)).collect()
    }

    /// The paints that a family may have in the major and the minor colouring.
    fn options(&self, family: &[usize]) -> Vec<[PieceMask; 2]> {
        let (hidden, twist) = (PieceMask::default(), PieceMask { colour: PieceMask::POOLED, shows_twist: true });
        let colours = [Some(PieceMask::OWN), (family.len() > 1).then_some(2 + family[0] as u16)];
        let mut options = Vec::new();
        for plain in colours.into_iter().flatten().map(|colour| PieceMask { colour, shows_twist: false }) {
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

    /// For about each size of the two colourings, finds the pair that overlap least.
    fn pack(&mut self, subgroup: &Subgroup) {
        let hidden = vec![PieceMask::default(); self.has_twist.len()];
        let none = Design::new(self.structure, subgroup.members.clone(), [hidden.clone(), hidden], [0.0; 3]);
        let merit = |[major, minor, both]: [f64; 3]| both - 0.8 * (major + minor);
        let mut best = BTreeMap::from([((0, 0), none)]);
        for family in &subgroup.families {
            let options = self.options(family);
            for old in best.values().cloned().collect_vec() {
                let mut masks = old.abstractions.clone();
                for option in &options {
                    (0..2).for_each(|side| family.iter().for_each(|&class| masks[side][class] = option[side]));
                    let is_changed = |side: usize| option[side] != PieceMask::default();
                    let [major, minor] = [0, 1]
                        .map(|side| if is_changed(side) { self.gauge.size(&masks[side]) } else { old.sizes[side] });
                    self.work += masks[0].len() + 10;
                    if !Design::is_within_limits(major, minor, subgroup.members.len()) {
                        continue;
                    }
                    let sizes = [major, minor, self.gauge.size(&joined(&masks[0], &masks[1])).min(major + minor)];
                    let cell = ((major * 1.3).ceil() as u32, (minor * 1.3).ceil() as u32);
                    let is_better = best.get(&cell).is_none_or(|held| merit(sizes) > merit(held.sizes) + 1e-9);
                    if is_better
                        && (0..2)
                            .all(|side| !is_changed(side) || self.gauge.is_kept_by(&masks[side], &subgroup.generators))
                    {
                        best.insert(cell, Design::new(self.structure, subgroup.members.clone(), masks.clone(), sizes));
                    }
                }
            }
        }
        for design in best.into_values().filter(|design| design.sizes[0] > (design.symmetries.len() as f64).ln() + 0.5)
        {
            let candidate = (design.seconds() / CHEAPEST).log(STEP).ceil().max(0.0) as usize;
            self.pools.get_mut(candidate).into_iter().for_each(|pool| pool.push(design.clone()));
        }
    }

    /// The best table of `pool`, with others if it has few views, and their worth.
    fn combine(&self, mut pool: Vec<Design>) -> Option<(f64, Vec<Choice>)> {
        let order = self.structure.symmetries.all.len();
        let hope = |design: &Design| design.sizes[2] + worth_of_views(order / design.symmetries.len());
        pool.sort_by(|one, other| hope(other).total_cmp(&hope(one)));
        let mut pool = pool.into_iter().take(40).filter(Design::is_buildable).take(12).collect_vec();
        let (mut choices, mut seen, mut views) =
            (Vec::<Choice>::new(), vec![PieceMask::default(); self.has_twist.len()], 0);
        while views < FEWEST_VIEWS && !choices.first().is_some_and(|first| first.design.is_lossless()) {
            let before = self.gauge.size(&seen);
            let rated = pool.iter().enumerate().map(|(index, design)| {
                let (own, seen) = self.views(design, &seen, views);
                let added = self.gauge.size(&seen) - if choices.is_empty() { design.sizes[2] } else { before };
                let bonus = if design.is_lossless() {
                    5.0
                } else {
                    worth_of_views(views + own.len()) * (added / 4.0).min(1.0) + added / 100.0
                };
                (design.sizes[2] + bonus - design.seconds().ln() / 2.0, added, index, own, seen)
            });
            let rated = rated.filter(|rated| {
                choices.is_empty() || (rated.1 > 1.0 && pool[rated.2].sizes[2] > choices[0].design.sizes[2] - 2.0)
            });
            let Some((_, _, index, own, more)) = rated.max_by(|one, other| one.0.total_cmp(&other.0)) else { break };
            (seen, views) = (more, views + own.len());
            choices.push(Choice { design: pool.remove(index), views: own });
        }
        let first = &choices.first()?.design;
        Some((first.sizes[2] + if first.is_lossless() { 100.0 } else { worth_of_views(views) }, choices))
    }

    /// The views of `design` that add most to what is `seen` by `earlier` ones, and what all of them see.
    fn views(&self, design: &Design, seen: &Abstraction, earlier: usize) -> (Vec<usize>, Abstraction) {
        let symmetries = &self.structure.symmetries;
        let is_first_of_coset = |&view: &usize| {
            design.symmetries.iter().all(|&member| usize::from(symmetries.products[member][view]) >= view)
        };
        let masks = joined(&design.abstractions[0], &design.abstractions[1]);
        let mut untried = (0..symmetries.all.len()).filter(is_first_of_coset).collect_vec();
        // A view that shows what another does is left out. Twists may look different though the paints agree.
        let same = (0..symmetries.all.len())
            .filter(|&view| design.abstractions.iter().all(|masks| self.gauge.is_kept_by(masks, &[view])))
            .collect_vec();
        let (mut views, mut seen) = (Vec::new(), seen.clone());
        while earlier + views.len() < MOST_VIEWS && !(design.is_lossless() && views.len() == 1) {
            let with = |&view: &usize| {
                let seen: Abstraction =
                    seen.iter().zip(&self.images[view]).map(|(old, &image)| old.with(masks[image])).collect();
                (self.gauge.size(&seen), view, seen)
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
