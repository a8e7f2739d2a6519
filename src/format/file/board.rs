//! The keys of a sliding puzzle's board.

use super::{File, Value, at, items, label, string};
use crate::error::Result;
use crate::format::board::unsized_board;
use crate::format::drawing::Drawing;
use crate::format::lot;
use crate::format::position::{Role, tiles};
use crate::puzzle::{Blocks, Board, Goal, Kind, Label, Position, Puzzle, Rules};
use crate::wording::{counted, quoted};

impl File<'_> {
    pub(super) fn sliding(&self, has_blocks: bool, goals: &[Value<'_>]) -> Result<Puzzle> {
        let goal = goals.first().map(string).transpose()?;
        let (first, start) = self.first_position(goals, |text, role| match (self.get("edges"), self.get("exit")) {
            (Some(_), _) => in_one_row(text, role),
            (_, Some(_)) if role == Role::Start => lot::read(text),
            // Where blocks draw their empty cells as `.`, one of them may be number 0.
            _ => unsized_board(Drawing::loose(text)?, role, goal, !(has_blocks && text.contains(['.', '*']))),
        })?;
        let mut board = Board::under(&first);
        board.fixed = self.get("fixed").map_or(Ok(Vec::new()), |fixed| pieces(fixed, start.as_ref()))?;
        if let Some(edges) = self.get("edges") {
            board.kind = Kind::Graph(links(edges, first.cells.len())?);
        } else if has_blocks {
            board.kind = Kind::Blocks(self.blocks(&board.fixed, start.as_ref())?);
        }
        let puzzle = Puzzle::new(Rules::Sliding(board), start, Goal::Positions(Vec::new()));
        let Some(moves) = self.get("moves") else { return Ok(puzzle) };
        let directions = items(moves).iter().map(string).collect::<Result<Vec<_>>>();
        let directions = directions.map_err(|_| {
            at(moves.span(), "on a board, `moves` is a list of directions, such as [\"U\", \"L\"]".into())
        })?;
        puzzle.with_moves(&directions).map_err(|error| error.spanning(moves.span()))
    }

    fn blocks(&self, fixed: &[Label], start: Option<&Position>) -> Result<Blocks> {
        let flag = |value: &Value<'_>| {
            value.get_ref().as_bool().ok_or_else(|| at(value.span(), "write true or false, without quotes".into()))
        };
        let lengthwise = self.get("lengthwise").map_or(Ok(false), flag)?;
        // One flat list is one group.
        let groups = match self.get("alike") {
            Some(alike) if items(alike).iter().any(|group| group.get_ref().is_array()) => items(alike),
            alike => alike.map_or(&[][..], std::slice::from_ref),
        };
        let (mut alike, mut seen) = (Vec::new(), hashbrown::HashSet::new());
        for group in groups {
            let labels = pieces(group, start)?;
            for (label, value) in labels.iter().zip(items(group)) {
                if fixed.contains(label) {
                    return Err(at(value.span(), format!("block {label} is fixed, so it cannot take another's place")));
                }
                if !seen.insert(label.clone()) {
                    return Err(at(value.span(), format!("block {label} is in `alike` twice")));
                }
            }
            alike.push(labels);
        }
        Ok(Blocks { lengthwise, alike, follows_start: self.get("exit").is_some() })
    }
}

/// Labels, each of which the start has, if there is one.
fn pieces(list: &Value<'_>, start: Option<&Position>) -> Result<Vec<Label>> {
    let known: Option<hashbrown::HashSet<&str>> = start.map(|start| start.labels().map(|label| &**label).collect());
    let read = |value: &Value<'_>| match label(value)? {
        label if known.as_ref().is_some_and(|known| !known.contains(label)) => {
            Err(at(value.span(), format!("{} is not in the start", quoted(label))))
        }
        label => Ok(label.into()),
    };
    items(list).iter().map(read).collect()
}

fn in_one_row(text: &str, role: Role) -> Result<Position> {
    let drawing = Drawing::loose(text)?;
    let cells: Vec<&str> = drawing.cells().collect();
    tiles(&drawing, cells.len(), &cells, role, true)
}

/// Each cell's neighbours, in ascending order.
fn links(edges: &Value<'_>, cells: usize) -> Result<Vec<Vec<usize>>> {
    let cell = |value: &Value<'_>| {
        let text = label(value)?;
        text.parse::<usize>().ok().filter(|cell| (1..=cells).contains(cell)).map(|cell| cell - 1).ok_or_else(|| {
            at(
                value.span(),
                format!("there is no cell {text}: a position has {}, counted from 1", counted(cells, "cell")),
            )
        })
    };
    let mut links = vec![Vec::new(); cells];
    for edge in items(edges) {
        let [one, other] = items(edge) else {
            return Err(at(edge.span(), "an edge is two cells: write edges = [[1, 2], [2, 3]]".into()));
        };
        let (one, other) = (cell(one)?, cell(other)?);
        if one == other {
            return Err(at(edge.span(), format!("this edge joins cell {} to itself", one + 1)));
        }
        links[one].push(other);
        links[other].push(one);
    }
    for neighbours in &mut links {
        neighbours.sort_unstable();
        neighbours.dedup();
    }
    Ok(links)
}
