//! A start, made ready to search: the proofs have been tried, and what they leave open is compiled.

use std::sync::Arc;

use crate::control::Watch;
use crate::group::{Model, Reduced};
use crate::proof::{Chains, Finding, examine, no_word, size_of_group};
use crate::puzzle::{Position, Puzzle, Rules, Shuffles, Targets};
use crate::space::{Class, Compiled, Layout};

/// What the starts that share a session have in common.
#[derive(Clone, PartialEq, Eq)]
pub enum Setting {
    Board(Layout),
    Group(Arc<Model>),
}

pub struct Subject {
    pub setting: Setting,
    pub start: Vec<Class>,
    /// The board's cell for each slot.
    pub cells: Vec<usize>,
    /// Whether a proof says that there is a solution.
    pub solvable: bool,
    /// About how many positions the start can reach, at most.
    pub positions: f64,
    /// Whether each element of its group is another position that can be reached.
    is_plain: bool,
}

impl Subject {
    /// It fails with the reason why there is no solution.
    pub fn new(
        puzzle: &Puzzle,
        start: &Position,
        targets: &Targets<'_>,
        chains: &mut Chains,
        watch: &Watch<'_>,
    ) -> Result<Self, String> {
        no_word(puzzle, start, targets).map_or(Ok(()), Err)?;
        let board = match &puzzle.rules {
            Rules::Sliding(board) => board,
            Rules::Permutation(shuffles) => return Self::of_group(shuffles, start, targets, chains, watch),
        };
        let (goals, solvable) = open(examine(puzzle, board, start, targets))?;
        let Compiled { layout, start, cells } = Compiled::new(board, puzzle.metric, start, targets, &goals);
        Ok(Self {
            positions: layout.arrangements(),
            setting: Setting::Board(layout),
            start,
            cells,
            solvable,
            is_plain: false,
        })
    }

    fn of_group(
        shuffles: &Shuffles,
        start: &Position,
        targets: &Targets<'_>,
        chains: &mut Chains,
        watch: &Watch<'_>,
    ) -> Result<Self, String> {
        let start = &*targets.comparable(start);
        let goals: Vec<&Position> = targets.patterns.iter().collect();
        let whole = Reduced::new(shuffles, start, &goals);
        let (open, solvable) = open(chains.examine(shuffles, &whole, watch))?;
        let is_plain = whole.model.is_plain();
        // After a limit, some goals have not been looked at.
        let Reduced { model, start, .. } =
            if watch.check().is_ok() { whole.narrowed(shuffles, start, &goals, &open) } else { whole };
        let positions = model.arrangements().min(chains.rough_order().unwrap_or(f64::INFINITY));
        Ok(Self { setting: Setting::Group(Arc::new(model)), start, cells: Vec::new(), solvable, positions, is_plain })
    }

    /// What is known of the group, for a person.
    pub fn explain(&self, chains: &mut Chains, watch: &Watch<'_>) -> Option<String> {
        let Setting::Group(_) = &self.setting else { return None };
        let end = if self.solvable { ", and the goal is among them" } else { "" };
        Some(format!("The moves make {}{end}.", size_of_group(&chains.order(watch)?, self.is_plain)))
    }
}

fn open(finding: Finding) -> Result<(Vec<usize>, bool), String> {
    match finding {
        Finding::Impossible(reason) => Err(reason),
        Finding::Open { goals, solvable } => Ok((goals, solvable)),
    }
}
