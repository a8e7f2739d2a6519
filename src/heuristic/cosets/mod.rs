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
mod lookups;
mod sweep;
mod terms;

use std::sync::Arc;

use choice::Choice;

use itertools::Itertools;
use lookups::Lookups;

use super::{Candidate, TableSpec};
use crate::group::{GroupStructure, Model};
use crate::space::State;
use crate::space::turns::move_seconds;
use crate::wording::{counted, thousands};

/// How long a search must have taken before it is worth choosing tables.
pub fn generator_seconds(model: &Model) -> f64 {
    (model.arrangements().ln() / 45.0).clamp(0.1, 1.0).powi(3) * 0.3
}

/// Those that reach about as far as the `gaps` do, or further. The values must be bytes, and the moves at most 256.
pub fn candidates<T: State>(structure: &Arc<GroupStructure>, gaps: f64) -> Vec<Candidate<T>> {
    let candidates = choice::candidates(structure).into_iter();
    candidates.filter(|choices| choices[0].design.reach() > gaps).zip(1..).map(candidate).collect()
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

fn candidate<T: State>((choices, number): (Vec<Choice>, u32)) -> Candidate<T> {
    let (first, views) = (&choices[0].design, choices.iter().map(|choice| choice.views.len()).sum());
    let each_move = 1.5 * move_seconds(&first.structure.model)
        + if first.entries() < 2e6 { 4e-8 } else { 6e-8 + 2e-12 * first.sizes[1].exp() };
    let ln_pruning = first.sizes[2] + choice::worth_of_views(views) - 1.7 - (first.structure.goals.len() as f64).ln();
    Candidate {
        name: format!("patterns-{number}"),
        description: description(&choices),
        specs: choices.iter().map(|choice| Box::new(choice.design.clone()) as Box<dyn TableSpec>).collect(),
        is_exact: false,
        node_seconds: 1e-7 + 0.8 * first.structure.model.moves.len() as f64 * each_move,
        ln_pruning: if first.is_lossless() { ln_pruning + 10.0 } else { ln_pruning },
        assemble: Box::new(move |tables| Arc::new(Lookups::new(&choices, tables))),
    }
}
