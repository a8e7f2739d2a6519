//! Finds the colourings that promise the best tables, from the moves and their symmetries alone.
//!
//! Take a large subgroup S of the symmetries. It sorts the moves, and their squares, into orbits. Any union of those
//! generates a subgroup H of the puzzle that S keeps, and the orbits of H on the stickers are a colouring. These come
//! first. Then the most promising colouring so far is made coarser, again and again: an orbit of pieces is hidden, or
//! two colours are merged together with all their images under S.
//!
//! The choice affects only strength, never admissibility.

use indexmap::IndexMap;
use itertools::Itertools;

use super::colouring::{Colouring, Stickers};
use super::rating::{Rated, Rater};
use crate::heuristic::keys::MOST_SUBGROUPS;

/// S must be large enough to leave a colouring at most so many views, as each further lookup prunes less.
pub const MOST_VIEWS: usize = 6;
/// The most colourings that the moves give for one S, and the most pairs of colours that are tried in one orbit.
const MOST_GENERATED: usize = 48;
const MOST_MERGES: usize = 256;

/// A subgroup of the symmetries.
struct Family {
    members: Vec<usize>,
    generators: Vec<usize>,
}

/// The subgroups that may be S, the largest first. Conjugate ones would give the same tables, so only one is kept.
fn families(stickers: &Stickers<'_>) -> Vec<Family> {
    let symmetries = &stickers.structure.symmetries;
    let (products, order) = (&symmetries.products, symmetries.all.len());
    let least_conjugate = |members: &[usize]| {
        let conjugate = |by: usize| {
            let inverse = symmetries.inverse(by);
            members.iter().map(|&member| 1 << products[usize::from(products[by][member])][inverse]).sum::<u128>()
        };
        (0..order).map(conjugate).min()
    };
    let large =
        symmetries.subgroups(MOST_SUBGROUPS).into_iter().filter(|(members, _)| members.len() * MOST_VIEWS >= order);
    let different = large.unique_by(|(members, _)| least_conjugate(members));
    let families = different.map(|(members, generators)| Family { members, generators });
    families.sorted_by_key(|family| order - family.members.len()).collect()
}

/// The colourings of the subgroups that unions of the `family`'s orbits generate, the finest first.
fn generated(stickers: &Stickers<'_>, family: &Family) -> Vec<Colouring> {
    let (moves, symmetries) = (stickers.model().distinct_moves(), &stickers.structure.symmetries);
    let is_first_of_orbit =
        |&step: &usize| family.members.iter().all(|&member| symmetries.all[member].moves[step] >= step);
    let firsts = (0..moves.len()).filter(is_first_of_orbit).map(|step| moves[step]);
    let with_squares = firsts.flat_map(|step| [step.clone(), step.then(step, &stickers.model().orientations)]);
    let mixed = with_squares.unique().map(|step| stickers.mixed_by(&step)).collect_vec();
    let (mut found, mut done) = (vec![stickers.distinct()], 0);
    while done < found.len() && found.len() < MOST_GENERATED {
        for pairs in &mixed {
            let coarser = stickers.merged(&found[done], pairs.clone(), &family.generators);
            found.extend((!found.contains(&coarser)).then_some(coarser));
        }
        done += 1;
    }
    found
}

/// The colourings that are a little coarser than `colouring`, and that the `family` keeps too.
fn coarser(stickers: &Stickers<'_>, colouring: &Colouring, family: &Family) -> Vec<Colouring> {
    let (symmetries, mut merges) = (&stickers.structure.symmetries, Vec::<Vec<[usize; 2]>>::new());
    let images = |colour: usize| family.members.iter().map(move |&member| symmetries.all[member].stickers[colour]);
    for orbit in 0..stickers.model().orbits.len() {
        let (own, kinds) = (stickers.of_orbit(orbit), stickers.kinds(colouring, orbit));
        let colours = kinds.iter().flat_map(|kind| &kind.colours).map(|&colour| usize::from(colour)).collect_vec();
        let is_first = |&colour: &usize| images(colour).all(|image| usize::from(colouring.0[image]) >= colour);
        let firsts = colours.iter().copied().filter(is_first).collect_vec();
        merges.push(own.clone().map(|sticker| [own.start, sticker]).collect());
        let symmetric = |first: usize| images(first).filter(|image| own.contains(image));
        merges.extend(firsts.iter().map(|&first| symmetric(first).map(|image| [first, image]).collect()));
        let pairs = firsts.iter().cartesian_product(&colours).filter(|(first, other)| first < other);
        merges.extend(pairs.take(MOST_MERGES).map(|(&first, &other)| vec![[first, other]]));
    }
    merges.into_iter().map(|pairs| stickers.merged(colouring, pairs, &family.generators)).collect()
}

/// Rates colourings until the `rater` has used up its time, or none is left.
pub fn search(stickers: &Stickers<'_>, rater: &mut Rater<'_>) -> IndexMap<Colouring, Rated> {
    let (families, mut found, mut open) = (families(stickers), IndexMap::<Colouring, Rated>::new(), Vec::new());
    let mut pending = (0..families.len())
        .flat_map(|family| generated(stickers, &families[family]).into_iter().map(move |colouring| (colouring, family)))
        .collect_vec();
    loop {
        for (colouring, family) in pending {
            let entry = found.entry(colouring);
            if let indexmap::map::Entry::Vacant(_) = entry
                && rater.is_exhausted()
            {
                return found;
            }
            let place = entry.index();
            entry.or_insert_with_key(|colouring| rater.rate(colouring));
            open.extend((!open.iter().any(|&(own, _)| own == (place, family))).then_some(((place, family), false)));
        }
        let waiting = open.iter_mut().filter(|((place, _), is_done)| !is_done && found[*place].promise.is_finite());
        let Some(((place, family), is_done)) =
            waiting.min_by(|one, other| found[other.0.0].promise.total_cmp(&found[one.0.0].promise))
        else {
            return found;
        };
        *is_done = true;
        let (colouring, _) = found.get_index(*place).expect("it has been rated");
        pending =
            coarser(stickers, colouring, &families[*family]).into_iter().map(|coarser| (coarser, *family)).collect();
    }
}
