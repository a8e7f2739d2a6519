//! Pattern databases for permutation puzzles (Korf, 1997), derived from the moves and reduced by their symmetries.
//!
//! An *abstraction* makes some pieces alike and hides some twists. The positions that it cannot tell from the goal form
//! a subgroup, if all pieces are distinct, and the abstract positions are its cosets. A *coordinate* (Kociemba's word)
//! numbers the abstract positions. A database has two: the *major* coordinate, which is reduced by a group of
//! symmetries, picks a *block* of the table, and the *minor* one picks an entry in that block.
//!
//! An entry holds the exact distance of its abstract position, with move constraints ignored. It is admissible because
//! a move acts on slots whatever pieces they hold, so any solution also takes the abstract position to an abstract
//! goal. A symmetry maps moves to moves and goals to goals, so a position and its image are equally far from the goal.
//! That is why images may share an entry, and why a symmetry that does not reduce the table gives another admissible
//! lookup in it (Reid, 1997), which is here called a *view*.
//!
//! Where the puzzle [is invertible](GroupStructure::is_invertible), a solution reversed and inverted solves the inverse
//! position. So the inverse is equally far from the goal, and its lookup, the *dual lookup* (Felner and others, 2005),
//! is admissible too.
//!
//! [`choice`] picks each database's [`design`], which is two [`abstraction`]s and a group of symmetries. [`terms`]
//! gives each abstract position a key, and [`coordinate`] numbers the keys. [`build`] lays the table out, [`sweep`]
//! fills it, and [`lookups`] is the heuristic.

mod abstraction;
mod build;
mod choice;
mod coordinate;
mod design;
mod lookups;
mod sweep;
mod terms;

use std::sync::Arc;

use choice::Choice;
use itertools::Itertools;
use lookups::Lookups;

use super::blind::move_seconds;
use super::candidate::{Candidate, Outline};
use super::table::TableSpec;
use crate::cost;
use crate::group::GroupStructure;
use crate::space::State;
use crate::wording::{counted, thousands};

/// The candidates whose typical value is above `to_beat`. The puzzle's values must be bytes, and its moves at most 256.
pub fn candidates<T: State>(structure: &Arc<GroupStructure>, to_beat: f64) -> Vec<Candidate<T>> {
    let candidate = |(outline, choices): (Outline, Vec<Choice>)| {
        outline.with(move |tables| Arc::new(Lookups::new(&choices, tables)))
    };
    outlines(structure, to_beat).into_iter().map(candidate).collect()
}

fn outlines(structure: &Arc<GroupStructure>, to_beat: f64) -> Vec<(Outline, Vec<Choice>)> {
    let useful =
        choice::candidates(structure).into_iter().filter(|choices| choices[0].design.typical_value() > to_beat);
    useful.zip(1..).map(|(choices, number)| (outline(&choices, number), choices)).collect()
}

fn description(choices: &[Choice]) -> String {
    let entries: f64 = choices.iter().map(|choice| choice.design.entries()).sum();
    let symmetries = choices.iter().map(|choice| choice.design.symmetries.len()).max().unwrap_or(1);
    let views: usize = choices.iter().map(|choice| choice.views.len()).sum();
    let digits = 10_f64.powf((entries.log10().floor() - 1.0).max(0.0));
    let parts = [
        Some(format!(
            "{} of about {} entries",
            counted(choices.len(), "pattern table"),
            thousands((entries / digits).round() * digits)
        )),
        (symmetries > 1).then(|| format!("reduced by {symmetries} symmetries")),
        (views > choices.len()).then(|| format!("with {views} lookups")),
        lookups::inverts(&choices[0]).then(|| "of the position and its inverse".into()),
    ];
    parts.into_iter().flatten().join(", ")
}

fn outline(choices: &[Choice], number: u32) -> Outline {
    let (first, views) = (&choices[0].design, choices.iter().map(|choice| choice.views.len()).sum());
    let GroupStructure { model, goals, .. } = &*first.structure;
    let (entries, block_entries) = (first.entries(), first.ln_sizes[1].exp());
    Outline {
        name: format!("patterns-{number}"),
        description: description(choices),
        specs: choices.iter().map(|choice| Box::new(choice.design.clone()) as Box<dyn TableSpec>).collect(),
        is_exact: false,
        node_seconds: cost::groups::database_expansion(model.moves.len(), move_seconds(model), entries, block_entries),
        ln_pruning: cost::groups::database_ln_pruning(first.ln_sizes[2], views, goals.len(), first.is_lossless()),
    }
}
