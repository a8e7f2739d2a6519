//! The colours of pieces. They say where each belongs, which its label says too.

use hashbrown::HashMap;
use itertools::Itertools;

use crate::puzzle::{Goal, Position, Puzzle, Shape};

/// For a few ranks, as even steps would give two greens.
const HUES: [usize; 6] = [8, 45, 150, 210, 270, 320];

#[derive(Clone)]
pub struct Look {
    pub colour: String,
    /// `named` by the goal, `fixed` or `plain`.
    pub class: &'static str,
}

/// By each piece's set and label.
pub struct Palette<'a>(HashMap<(usize, &'a str), Look>);

fn look(class: &'static str, hue: usize, saturation: u8, lightness: u8) -> Look {
    Look { colour: format!("hsl({},{saturation}%,{lightness}%)", hue % 360), class }
}

impl<'a> Palette<'a> {
    pub fn new(puzzle: &'a Puzzle, start: &'a Position) -> Self {
        let (mut looks, board) = (HashMap::new(), puzzle.rules.board());
        let goals = if let Goal::Positions(goals) = &puzzle.goal { &goals[..] } else { &[] };
        // Each is a run of pieces in the order of the rainbow, where several may share a rank.
        let mut runs: Vec<Vec<(usize, &str)>> = Vec::new();
        for goal in goals.first().into_iter().chain(matches!(puzzle.goal, Goal::Words(_)).then_some(start)) {
            let rows = goal.row_of_cells();
            let is_by_rows =
                board.is_some_and(|board| board.blocks().is_none() && board.height() > 2) && goal.is_complete();
            for (cell, label) in goal.cells.iter().enumerate().filter_map(|(index, cell)| Some((index, cell.label()?)))
            {
                let set = if board.is_some() { 0 } else { rows[cell] };
                runs.resize_with(runs.len().max(set + 1), Vec::new);
                runs[set].push((if is_by_rows { rows[cell] } else { cell }, label));
            }
        }
        if let Some(label) = puzzle.goal.exit(start) {
            runs.push(vec![(0, label)]);
        }
        for (set, run) in runs.iter().enumerate() {
            let run = run.iter().unique_by(|(_, label)| label).collect_vec();
            let ranks = run.chunk_by(|one, other| one.0 == other.0).collect_vec();
            for (rank, pieces) in ranks.iter().enumerate() {
                let hue = if ranks.len() <= HUES.len() { HUES[rank] } else { HUES[0] + rank * 300 / ranks.len() };
                looks.extend(pieces.iter().map(|(_, label)| ((set, *label), look("named", hue, 78, 74))));
            }
        }
        if puzzle.rules.blocks().is_some() {
            let mut shapes = indexmap::IndexSet::new();
            for (label, cells) in start.blocks() {
                let (number, _) = shapes.insert_full(Shape::of(&cells, start.rows[0]));
                looks.entry((0, &**label)).or_insert_with(|| look("plain", 160 + number * 47 % 130, 30, 80));
            }
        }
        looks.extend(
            board.iter().flat_map(|board| &board.fixed).map(|label| ((0, &**label), look("fixed", 220, 10, 36))),
        );
        Self(looks)
    }

    pub fn look(&self, set: usize, label: &str) -> Look {
        self.0.get(&(set, label)).cloned().unwrap_or_else(|| look("plain", 210, 22, 83))
    }
}
