//! Rates a colouring before any table is designed for it: how it grows, which lookups it allows, and what they promise.

use itertools::Itertools;

use super::colouring::{Colouring, Stickers, SymmetrySet};
use super::coordinate::Radices;
use super::design::MOST_WORDS;
use super::growth::Growth;
use super::table::Radii;
use crate::cost::groups::{CosetRules, CosetSearch, coset_fill, coset_search};
use crate::heuristic::blind::move_seconds;
use crate::puzzle::Permutation;

/// A table has so many entries for each abstract position in it, unless it must be folded to fit the memory.
pub const ENTRIES_PER_POSITION: f64 = 8.0;
/// A radius that holds more than this share of all abstract positions prunes nothing.
const MOST_SHARE_WITHIN: f64 = 0.9;
/// No memory holds a table for more positions, after the symmetries have reduced them.
const MOST_POSITIONS: f64 = 3e11;
/// Each radius of a table has at least so many times the positions of the next.
const NESTING: f64 = 3.0;

/// A colouring's promise is its best ln(speed of the search) − w·ln(seconds to fill the table), among the tables that
/// take at most so many seconds. With w = 1, tiny tables would win, as they cost next to nothing.
const SECONDS_WEIGHT: f64 = 0.7;
const MOST_SECONDS: f64 = 60.0;
/// What it loses for each word by which a packed position is too long, so that a coarser one is preferred.
const EXCESS_WORD_PENALTY: f64 = 0.5;
/// Rating a colouring takes about so long besides, as if it looked at so many more stickers.
const STICKERS_BESIDES: usize = 20_000;

pub struct Rated {
    pub stabiliser: SymmetrySet,
    pub views: Vec<usize>,
    pub rules: CosetRules,
    /// About how many abstract positions there are, and how many within each radius that a table could have.
    pub positions: f64,
    pub within: Vec<f64>,
    /// The higher, the sooner coarser colourings are derived from it. It is −∞ if it allows no table.
    pub promise: f64,
}

pub struct Rater<'a> {
    stickers: &'a Stickers<'a>,
    pub growth: Growth,
    has_inverses: bool,
    /// For each distinct move, the pairs of stickers that it mixes in the goal.
    moves: Vec<(&'a Permutation, Vec<[usize; 2]>)>,
    /// How many more stickers it may look at.
    work_left: usize,
}

impl<'a> Rater<'a> {
    /// It is exhausted when it has looked at so many stickers of `work`.
    pub fn new(stickers: &'a Stickers<'a>, work: usize) -> Self {
        let (model, growth) = (stickers.model(), Growth::new(stickers));
        let moves = model.distinct_moves().into_iter().map(|step| (step, stickers.mixed_by(step))).collect();
        Self { stickers, growth, has_inverses: model.has_inverses(), moves, work_left: work }
    }

    pub fn is_exhausted(&self) -> bool {
        self.work_left == 0
    }

    pub fn rate(&mut self, colouring: &Colouring) -> Rated {
        self.work_left = self.work_left.saturating_sub(self.growth.work() + STICKERS_BESIDES);
        let (stickers, stabiliser) = (self.stickers, self.stickers.stabiliser(colouring));
        let (views, positions) = (stickers.views(stabiliser), stickers.ln_positions(colouring).exp());
        let (mut within, reduction) =
            (self.growth.within(stickers, colouring, positions), f64::from(stabiliser.count_ones()));
        within.truncate(
            within.partition_point(|&count| count <= (MOST_SHARE_WITHIN * positions).min(MOST_POSITIONS * reduction)),
        );
        let rules = self.rules(colouring, &views, &within);
        let mut rated = Rated { stabiliser, views, rules, positions, within, promise: f64::NEG_INFINITY };

        let words = Radices::new(stickers, colouring).words();
        for radius in 1..rated.within.len() {
            let seconds = coset_fill(rated.within[radius] / reduction, words);
            // Only a radius that is worth a candidate of its own is looked at.
            if seconds <= MOST_SECONDS && rated.radii_worth_a_table().contains(&radius) {
                let (ln_pruning, node_seconds) = self.search(&rated, radius, ENTRIES_PER_POSITION);
                rated.promise = rated.promise.max(ln_pruning - node_seconds.ln() - SECONDS_WEIGHT * seconds.ln());
            }
        }
        rated.promise -= EXCESS_WORD_PENALTY * words.saturating_sub(MOST_WORDS) as f64;
        rated
    }

    fn rules(&self, colouring: &Colouring, views: &[usize], within: &[f64]) -> CosetRules {
        let symmetries = &self.stickers.structure.symmetries;
        let keeps_goal = |(_, mixed): &(_, Vec<[usize; 2]>)| {
            mixed.iter().all(|&[one, other]| colouring.0[one] == colouring.0[other])
        };
        let in_subgroup = self.moves.iter().map(keeps_goal).collect_vec();
        let views_of =
            |step: usize| views.iter().map(|&view| in_subgroup[symmetries.all[view].moves[step]]).collect_vec();
        let classes = (0..self.moves.len()).map(views_of).counts().into_iter();
        let classes = classes.map(|(views, moves)| (views.into_iter().filter(|&has| has).count() as i32, moves));
        let inverts = self.stickers.may_invert(colouring, self.has_inverses);
        // The siblings that share a dual lookup are those whose moves lead from the goal to one abstract position.
        let cosets = within
            .get(1)
            .filter(|_| inverts)
            .map_or(f64::INFINITY, |near| near - 1.0 + f64::from(in_subgroup.contains(&true)));
        CosetRules {
            views: views.len(),
            inverts,
            first_lookups: (cosets / self.moves.len() as f64).min(1.0),
            move_classes: classes.sorted_unstable().collect(),
        }
    }

    /// The estimated ln(pruning) and seconds for each node, with a table of this `radius` and density.
    pub fn search(&self, rated: &Rated, radius: usize, entries_per_position: f64) -> (f64, f64) {
        let model = self.stickers.model();
        let touched: usize =
            self.moves.iter().map(|(step, _)| (0..model.slots()).filter(|&slot| step.touches(slot)).count()).sum();
        coset_search(&CosetSearch {
            rules: &rated.rules,
            sequences: &self.growth.sequences,
            within: &rated.within[..=radius],
            positions: rated.positions,
            radii: rated.radii(radius).map(|radius| radius as usize),
            entries_per_position,
            touched_slots: touched as f64 / self.moves.len() as f64,
            move_seconds: move_seconds(model),
        })
    }
}

impl Rated {
    /// The greatest radius that has far fewer positions than `radius`.
    fn inner(&self, radius: usize) -> usize {
        self.within.partition_point(|&count| count * NESTING <= self.within[radius]).saturating_sub(1)
    }

    pub fn radii(&self, radius: usize) -> Radii {
        [radius, self.inner(radius), self.inner(self.inner(radius))].map(|radius| radius as u32)
    }

    /// In descending order, each with far fewer positions than the one before.
    pub fn radii_worth_a_table(&self) -> Vec<usize> {
        let radii = std::iter::successors(self.within.len().checked_sub(1), |&radius| Some(self.inner(radius)));
        radii.take_while(|&radius| radius > 0).collect()
    }
}
