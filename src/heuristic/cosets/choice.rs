//! Turns rated colourings into the designs that are worth offering.
//!
//! Each colouring and radius gets the major coordinate, and the depth of its lists, that fill its table soonest. Of
//! those tables, the ones are kept that give a much faster search than any that is built sooner. Each then comes in a
//! ladder of sizes. So the choice depends on the puzzle alone and not on the memory, and a table that was built under
//! one limit is found again under any other.

use std::sync::{Arc, OnceLock};

use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;

use super::colouring::{Colouring, Stickers, SymmetrySet, members};
use super::coordinate::Radices;
use super::design::{Design, MOST_NUMBERS, MOST_WORDS, Shape, ShapeEstimates, list_bytes, minor_colouring};
use super::rating::{ENTRIES_PER_POSITION, Rated, Rater};
use super::subgroups::{self, MOST_VIEWS};
use super::table::{BYTES_PER_LINE, ENTRIES_PER_LINE};
use crate::cost::groups::{CosetBuild, coset_build, coset_choice_work};
use crate::group::{GroupStructure, Value};
use crate::heuristic::table::digest;

/// Tables are designed for so many of the most promising colourings that allow any.
const MOST_DESIGNED: usize = 40;
/// The symmetries that fix a major are counted on so many positions, each so many moves from the one before.
const SAMPLES: usize = 6;
const SAMPLE_MOVES: usize = 40;
/// The marks beyond the lists follow at most so many sequences from each class.
const MOST_SEQUENCES: f64 = 5000.0;
/// The lists may take this share of the table's bytes, or so many bytes.
const LIST_SHARE: f64 = 1.0 / 64.0;
const FREE_LIST_BYTES: f64 = 48e6;
/// A dearer table is offered only if it makes the search e^this times as fast as all cheaper ones.
const LEAST_GAIN: f64 = 0.4;
/// A table comes with between so few and so many entries for each of its positions.
const DENSITIES: [f64; 2] = [0.4, 2.0 * ENTRIES_PER_POSITION];
/// From this many bytes on, the memory may be the limit, and the ladder of sizes has so many steps for each doubling.
/// Below, it has one.
const LARGE_BYTES: u64 = 1 << 24;
const STEPS_PER_DOUBLING: u64 = 8;
/// The lines of a table are numbered in 32 bits.
const MOST_BYTES: u64 = 1 << 37;

/// A design, with the estimated ln(pruning) and seconds for each node.
pub struct Offer {
    pub design: Design,
    pub ln_pruning: f64,
    pub node_seconds: f64,
}

/// A colouring that is coarse enough to be a major coordinate.
struct Major {
    colouring: Colouring,
    stabiliser: SymmetrySet,
    /// For each of some positions, the symmetries that leave its colours as they are.
    fixing: Vec<SymmetrySet>,
    numbers: f64,
    positions: f64,
}

/// One table, but for its size.
struct Plan<'a> {
    colouring: &'a Colouring,
    rated: &'a Rated,
    major: &'a Major,
    estimates: ShapeEstimates,
    radius: usize,
    listed: usize,
    work: CosetBuild,
    seconds: f64,
}

/// Positions far from the goal, which are the same in every run.
fn samples(structure: &GroupStructure) -> Vec<Vec<Value>> {
    let (model, mut position) = (&structure.model, structure.goals[0].clone());
    let step = |turn: usize| {
        position = model.after(&position, &model.moves[digest([turn as u64]) as usize % model.moves.len()]);
        position.clone()
    };
    (0..=SAMPLES * SAMPLE_MOVES).map(step).step_by(SAMPLE_MOVES).skip(1).collect()
}

/// The possible majors: each colouring on one family of orbits, as it is and with symmetric colours merged, and the one
/// that shows nothing.
fn majors(stickers: &Stickers<'_>, rated: &IndexMap<Colouring, Rated>) -> Vec<Major> {
    let (GroupStructure { model, symmetries, .. }, orbits) = (stickers.structure, 0..stickers.model().orbits.len());
    let mut found = IndexSet::from([stickers.distinct().hiding(orbits.clone().map(|orbit| stickers.of_orbit(orbit)))]);
    for ((colouring, rated), orbit) in rated.iter().cartesian_product(orbits.clone()) {
        let images =
            |sticker: usize| members(rated.stabiliser).map(move |member| symmetries.all[member].stickers[sticker]);
        let others = orbits.clone().map(|other| stickers.of_orbit(other));
        let own = colouring
            .hiding(others.filter(|other| !images(stickers.of_orbit(orbit).start).any(|image| other.contains(&image))));
        if !found.contains(&own) {
            let in_orbit = |stickers: std::ops::Range<usize>| {
                stickers
                    .clone()
                    .filter_map(move |one| Some([one, images(one).filter(|image| stickers.contains(image)).min()?]))
            };
            let pairs = orbits.clone().map(|orbit| stickers.of_orbit(orbit)).flat_map(in_orbit);
            found.extend([stickers.merged(&own, pairs.collect(), &[]), own]);
        }
    }
    let samples = samples(stickers.structure);
    let images = |position: &Vec<Value>| {
        (0..symmetries.all.len()).map(|symmetry| symmetries.image(model, symmetry, position)).collect_vec()
    };
    let images = samples.iter().map(images).collect_vec();
    let major = |colouring: Colouring| {
        let numbers = Some(Radices::new(stickers, &colouring).product()).filter(|&numbers| numbers <= MOST_NUMBERS)?;
        let colour = |position: &[Value], slot: usize| colouring.0[stickers.in_slot(slot, position[slot])];
        let fixing = |images: &Vec<Vec<Value>>| {
            let is_same =
                |image: &Vec<Value>| (0..image.len()).all(|slot| colour(image, slot) == colour(&images[0], slot));
            images.iter().positions(is_same).map(|bit| 1 << bit).sum()
        };
        let (stabiliser, positions) = (stickers.stabiliser(&colouring), stickers.ln_positions(&colouring).exp());
        Some(Major { fixing: images.iter().map(fixing).collect(), colouring, stabiliser, numbers, positions })
    };
    found.into_iter().filter_map(major).collect()
}

/// The majors that suit a colouring, each with the shape that it gives.
fn shapes<'a>(
    stickers: &Stickers<'_>,
    colouring: &Colouring,
    rated: &Rated,
    majors: &'a [Major],
) -> Vec<(&'a Major, ShapeEstimates)> {
    let shape = |major: &'a Major| {
        let words = Radices::new(stickers, &minor_colouring(stickers, colouring, &major.colouring)).words();
        let symmetries = major.stabiliser & rated.stabiliser;
        let fixing: u32 = major.fixing.iter().map(|fixing| (fixing & symmetries).count_ones()).sum();
        let reduction = f64::from(symmetries.count_ones()) * major.fixing.len() as f64 / f64::from(fixing);
        let classes = (major.positions / reduction).ceil();
        (words <= MOST_WORDS).then_some((major, ShapeEstimates { reduction, classes, numbers: major.numbers, words }))
    };
    majors.iter().filter(|major| colouring.refines(&major.colouring)).filter_map(shape).collect()
}

fn bytes_for(positions: f64, entries_per_position: f64) -> f64 {
    positions * entries_per_position * BYTES_PER_LINE as f64 / ENTRIES_PER_LINE as f64
}

/// The soonest way to build one table with this major, among the depths of the lists that fit beside its `bytes`.
fn plan<'a>(
    rater: &Rater<'_>,
    (colouring, rated): (&'a Colouring, &'a Rated),
    (major, estimates): (&'a Major, ShapeEstimates),
    radius: usize,
    bytes: f64,
) -> Option<Plan<'a>> {
    let (ShapeEstimates { reduction, classes, numbers, words }, sequences) = (estimates, &rater.growth.sequences);
    let reduced = move |radius: usize| rated.within[radius] / reduction;
    let depths = (0..radius)
        .rev()
        .take_while(move |&listed| listed + 1 == radius || sequences[radius - listed] <= MOST_SEQUENCES);
    let plans = depths.filter_map(move |listed| {
        let (inner, moves) = (listed.checked_sub(1).map_or(0.0, reduced), sequences[1]);
        let beyond: f64 = sequences[1..=radius - listed].iter().sum();
        let lists: f64 = (0..listed).map(|depth| reduced(depth).min(classes)).sum();
        let work = CosetBuild {
            numbers,
            classes,
            moves,
            words,
            listed: reduced(listed),
            followed: inner * moves,
            marks: reduced(listed) + (reduced(listed) - inner) * beyond,
            pulled_lists: lists * moves + reduced(listed).min(classes) * beyond,
            sequences: classes * (beyond + moves * listed as f64),
        };
        let fits = list_bytes(&work) <= FREE_LIST_BYTES.max(LIST_SHARE * bytes);
        fits.then(|| Plan {
            colouring,
            rated,
            major,
            estimates,
            radius,
            listed,
            seconds: coset_build(&work, bytes),
            work,
        })
    });
    plans.min_by(|one, other| one.seconds.total_cmp(&other.seconds))
}

/// The sizes in bytes from `least` to `most` that a table may have.
fn ladder(least: f64, most: f64) -> impl Iterator<Item = u64> {
    let next = |&bytes: &u64| {
        Some(bytes + if bytes < LARGE_BYTES { bytes } else { (1 << bytes.ilog2()) / STEPS_PER_DOUBLING })
    };
    let sizes = std::iter::successors(Some(2 * BYTES_PER_LINE.next_power_of_two() as u64), next);
    let sizes = sizes.take_while(|&bytes| bytes <= MOST_BYTES).skip_while(move |&bytes| (bytes as f64) < least);
    sizes.enumerate().take_while(move |&(place, bytes)| place == 0 || bytes as f64 <= most).map(|(_, bytes)| bytes)
}

/// The table of the `natural` plan in each size, the smallest first.
fn offers(structure: &Arc<GroupStructure>, rater: &Rater<'_>, natural: &Plan<'_>) -> Vec<Offer> {
    let Plan { colouring, rated, major, estimates, radius, .. } = *natural;
    let shape = Arc::new(Shape {
        structure: structure.clone(),
        colouring: colouring.clone(),
        major: major.colouring.clone(),
        symmetries: major.stabiliser & rated.stabiliser,
        views: rated.views.clone(),
        inverts: rated.rules.inverts,
        estimates,
        sequences: rater.growth.sequences.clone(),
        numbering: OnceLock::new(),
    });
    let positions = rated.within[radius] / estimates.reduction;
    let [least, most] = DENSITIES.map(|density| bytes_for(positions, density));
    let offer = |bytes: u64| {
        let Plan { listed, work, .. } = plan(rater, (colouring, rated), (major, estimates), radius, bytes as f64)?;
        let lines = (bytes / BYTES_PER_LINE as u64) as usize;
        let design = Design { shape: shape.clone(), radii: rated.radii(radius), listed: listed as u32, lines, work };
        let (ln_pruning, node_seconds) = rater.search(rated, radius, design.entries() / positions);
        Some(Offer { design, ln_pruning, node_seconds })
    };
    // A small table is not worth folding.
    ladder(least.max((most / 2.0).min(LARGE_BYTES as f64)), most).filter_map(offer).collect()
}

/// The tables that are worth offering, the cheapest first, each in all its sizes.
pub fn choose(structure: &Arc<GroupStructure>) -> Vec<Vec<Offer>> {
    let stickers = &Stickers::new(structure);
    let mut rater = Rater::new(stickers, coset_choice_work(structure.model.arrangements()));
    let rated = subgroups::search(stickers, &mut rater);
    let (majors, rater) = (majors(stickers, &rated), &rater);
    let usable = rated.iter().filter(|(_, rated)| rated.promise.is_finite() && rated.views.len() <= MOST_VIEWS);
    let promising = usable.sorted_by(|one, other| other.1.promise.total_cmp(&one.1.promise));
    let shaped = promising.map(|(colouring, rated)| ((colouring, rated), shapes(stickers, colouring, rated, &majors)));
    let mut all = Vec::new();
    for (colouring, shapes) in shaped.filter(|(_, shapes)| !shapes.is_empty()).take(MOST_DESIGNED) {
        for radius in colouring.1.radii_worth_a_table() {
            let bytes = |estimates: ShapeEstimates| {
                bytes_for(colouring.1.within[radius] / estimates.reduction, ENTRIES_PER_POSITION)
            };
            let plans = shapes.iter().filter_map(|&shape| plan(rater, colouring, shape, radius, bytes(shape.1)));
            all.extend(plans.min_by(|one, other| one.seconds.total_cmp(&other.seconds)));
        }
    }
    all.sort_by(|one, other| one.seconds.total_cmp(&other.seconds));

    let ln_speed = |plan: &Plan<'_>| {
        let (ln_pruning, node_seconds) = rater.search(plan.rated, plan.radius, ENTRIES_PER_POSITION);
        ln_pruning - node_seconds.ln()
    };
    let mut kept: Vec<(f64, &Plan<'_>)> = Vec::new();
    for (speed, plan) in all.iter().map(|plan| (ln_speed(plan), plan)) {
        match kept.last() {
            // It takes the place of the last if it gains more than it costs.
            Some(&(last_speed, last))
                if speed - last_speed > (plan.seconds / last.seconds).ln() && plan.seconds < 2.0 * last.seconds =>
            {
                *kept.last_mut().expect("there is a last") = (speed, plan);
            }
            Some(&(last_speed, _)) if speed < last_speed + LEAST_GAIN => {}
            _ => kept.push((speed, plan)),
        }
    }
    kept.into_iter().map(|(_, plan)| offers(structure, rater, plan)).filter(|sizes| !sizes.is_empty()).collect()
}
