//! Pattern tables for permutation puzzles, derived from the moves and reduced by their symmetries.
//!
//! A table sees a position in two *colourings*, each of which hides some pieces and twists. What the *major* one
//! shows, up to some symmetries, picks a block, and what the *minor* one shows picks an entry in it. The entry is
//! the exact distance of that simpler puzzle, with no restrictions, and so a lower bound. Each other symmetry
//! gives another view of a position in the same table (Reid, 1997), and so may the position's inverse.
//!
//! `choice` picks the colourings, `terms` tells what they show, `factor` numbers that, `build` and `sweep` make a table,
//! and `lookups` is the bound.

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
    let useful = choice::candidates(structure).into_iter().filter(|choices| choices[0].design.reach() > to_beat);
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
    let (entries, block_entries) = (first.entries(), first.sizes[1].exp());
    Outline {
        name: format!("patterns-{number}"),
        description: description(choices),
        specs: choices.iter().map(|choice| Box::new(choice.design.clone()) as Box<dyn TableSpec>).collect(),
        is_exact: false,
        node_seconds: cost::groups::database_expansion(model.moves.len(), move_seconds(model), entries, block_entries),
        ln_pruning: cost::groups::database_ln_pruning(first.sizes[2], views, goals.len(), first.is_lossless()),
    }
}
