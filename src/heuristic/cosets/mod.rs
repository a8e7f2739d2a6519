//! Pattern databases from subgroups, for permutation puzzles.
//!
//! A subgroup H of the puzzle gives each sticker a colour: its orbit under H. The positions that show the same colours
//! are one *abstract position*, which is a coset of H or of a somewhat larger group. A table holds lower bounds on
//! their distances from the goal, with move constraints ignored. That is admissible because a move acts on slots
//! whatever pieces they hold, so any solution also brings the colours home. On Rubik's Cube the half turns give the
//! table of Tronto's H48, and two opposite faces give that of Rokicki's nxopt.
//!
//! A symmetry maps moves to moves and the goal to itself, so a position and its image are equally far from the goal.
//! The symmetries that keep the colouring let images share an entry. Any other gives one more admissible lookup in the
//! same table (Reid, 1997), which is here called a *view*. Where pieces are distinct and each move can be taken back, a
//! solution reversed and inverted solves the inverse position. So the lookup of the inverse, the *dual lookup* (Felner
//! and others, 2005), is admissible too.
//!
//! | step | modules |
//! |---|---|
//! | find colourings and rate them | [`colouring`], [`subgroups`], [`rating`], [`growth`] |
//! | pick tables | [`choice`], [`design`] |
//! | number the abstract positions | [`coordinate`], [`classes`] |
//! | fill a table | [`table`], [`build`] |
//! | search with it | [`lookups`], [`pruning`] |

mod build;
mod choice;
mod classes;
mod colouring;
mod coordinate;
mod design;
mod growth;
mod lookups;
mod pruning;
mod rating;
mod subgroups;
mod table;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use choice::Offer;
use design::Design;
use itertools::Itertools;
use lookups::{Lookups, MOST_MOVES};
use pruning::Cosets;

use super::candidate::{Candidate, Outline};
use crate::group::GroupStructure;
use crate::space::State;
use crate::wording::{counted, thousands};

/// The candidates whose radius is above `to_beat`. The sizes of one table share a name. The puzzle must
/// [suit](crate::group::Symmetries::suit) the search for symmetries.
pub fn candidates<T: State>(structure: &Arc<GroupStructure>, to_beat: f64) -> Vec<Candidate<T>> {
    let candidate = |(outline, design): (Outline, Design)| Candidate {
        sequences: Some(design.shape.sequences.clone()),
        ..outline.with(move |tables| match design.shape.estimates.words {
            1 => Arc::new(Cosets(Arc::new(Lookups::<1>::new(&design, &tables[0])))),
            _ => Arc::new(Cosets(Arc::new(Lookups::<2>::new(&design, &tables[0])))),
        })
    };
    outlines(structure, to_beat).into_iter().map(candidate).collect()
}

fn outlines(structure: &Arc<GroupStructure>, to_beat: f64) -> Vec<(Outline, Design)> {
    if structure.model.moves.len() > MOST_MOVES {
        return Vec::new();
    }
    let useful = choice::choose(structure).into_iter().filter(|sizes| f64::from(sizes[0].design.radii[0]) > to_beat);
    // The largest size comes first, as it is the one that a list of heuristics shows.
    useful
        .zip(1..)
        .flat_map(|(sizes, number)| sizes.into_iter().rev().map(move |offer| outline(offer, number)))
        .collect()
}

fn outline(Offer { design, ln_pruning, node_seconds }: Offer, number: u32) -> (Outline, Design) {
    let (shape, radius) = (&design.shape, counted(design.radii[0], "move"));
    let (symmetries, views) = (shape.symmetries.count_ones(), shape.views.len());
    let digits = 10_f64.powf((design.entries().log10().floor() - 1.0).max(0.0));
    let entries = thousands((design.entries() / digits).round() * digits);
    let parts = [
        Some(format!("a table of the positions within {radius} of a subgroup, in about {entries} entries")),
        (symmetries > 1).then(|| format!("reduced by {symmetries} symmetries")),
        (views > 1).then(|| format!("with {views} views")),
        shape.inverts.then(|| "of the position and its inverse".into()),
    ];
    let outline = Outline {
        name: format!("subgroup-{number}"),
        description: parts.into_iter().flatten().join(", "),
        specs: vec![Arc::new(design.clone())],
        is_exact: false,
        node_seconds,
        ln_pruning,
    };
    (outline, design)
}
