//! Compares the pieces of two positions, and describes the difference for an error message.

use hashbrown::{HashMap, HashSet};
use itertools::Itertools;

use super::words::fold;
use super::{Cell, Label, Position, Rules, Twist};
use crate::wording::{counted, listed};

/// How often one label, or the empty cell, occurs in one set of each of the two positions.
struct Tally<'a> {
    cell: &'a Cell,
    times: [usize; 2],
}

/// Finds the first set in which the positions have different pieces. Returns the tallies that differ, in order of first
/// appearance, and a phrase that names the set. With `only_lacking`, surplus pieces of the first position are ignored.
fn differences<'a>(positions: [&'a Position; 2], rules: &Rules, only_lacking: bool) -> (Vec<Tally<'a>>, String) {
    let mut tallies: Vec<Tally<'a>> = Vec::new();
    let mut first = 0;
    for (set, length) in rules.sets().into_iter().enumerate() {
        let mut known: HashMap<&Cell, usize> = HashMap::with_capacity(length);
        for (side, position) in positions.into_iter().enumerate() {
            // A block counts once.
            let mut met = HashSet::new();
            let counts = |cell: &&'a Cell| match cell {
                Cell::Piece(label) => rules.blocks().is_none() || met.insert(label),
                other => **other == Cell::Empty,
            };
            for cell in position.cells[first..first + length].iter().filter(counts) {
                let index = *known.entry(cell).or_insert_with(|| {
                    tallies.push(Tally { cell, times: [0; 2] });
                    tallies.len() - 1
                });
                tallies[index].times[side] += 1;
            }
        }
        tallies.retain(|&Tally { times: [has, wanted], .. }| has < wanted || (has > wanted && !only_lacking));
        if !tallies.is_empty() {
            return (
                tallies,
                rules
                    .permutations()
                    .and_then(|permutations| permutations.set_name(set))
                    .map_or(String::new(), |name| format!(" in {name}")),
            );
        }
        first += length;
    }
    Default::default()
}

fn times(number: usize) -> String {
    match number {
        1 => "once".into(),
        2 => "twice".into(),
        _ => counted(number, "time"),
    }
}

/// Describes how the pieces of `position` differ from those of `model`, if they do.
pub fn mismatch(position: &Position, model: &Position, rules: &Rules) -> Option<String> {
    let ((tallies, set), noun) = (differences([position, model], rules, false), rules.piece_noun());
    // Pieces with the same fault are named together.
    let mut groups: Vec<([usize; 2], Vec<&Cell>)> = Vec::new();
    let mut places = HashMap::new();
    for &Tally { cell, times } in &tallies {
        let times = if times.contains(&0) { times.map(|times| times.min(1)) } else { times };
        let place = *places.entry((times, cell.label().is_some())).or_insert(groups.len());
        groups.resize_with(groups.len().max(place + 1), || (times, Vec::new()));
        groups[place].1.push(cell);
    }
    let fault = |(tally, cells): &([usize; 2], Vec<&Cell>)| {
        let labels = listed(cells.iter().filter_map(|cell| cell.label()));
        let (name, is, does) = match cells[..] {
            [Cell::Empty] => ("the blank".into(), "is", "does"),
            [_] => (format!("{noun} {labels}"), "is", "does"),
            _ => (format!("{noun}s {labels}"), "are", "do"),
        };
        match *tally {
            [0, _] => format!("{name} {is} missing"),
            [_, 0] => format!("{name} {does} not belong"),
            [found, 1] => format!("{name} {is} there {}", times(found)),
            [found, wanted] => format!("{name} {is} there {} instead of {}", times(found), times(wanted)),
        }
    };
    let folded = |side: usize| {
        tallies.iter().filter(move |tally| tally.times[side] == 0).filter_map(|tally| Some(fold(tally.cell.label()?)))
    };
    let missing: HashSet<String> = folded(0).collect();
    let hint = if folded(1).any(|label| missing.contains(&label)) { " (labels are case-sensitive)" } else { "" };
    (!groups.is_empty()).then(|| listed(groups.iter().map(fault)) + &set + hint)
}

/// Describes a piece, or the empty cell, that occurs more often in `goal` than in `start`.
pub fn lacking(start: &Position, goal: &Position, rules: &Rules) -> Option<String> {
    let (tallies, set) = differences([start, goal], rules, true);
    let tally = tallies.first()?;
    let name = tally.cell.label().map_or("an empty cell".into(), |label| format!("{} {label}", rules.piece_noun()));
    Some(match tally.times {
        [0, _] => format!("{name}, which the start lacks{set}"),
        [has, wanted] => format!("{name} {}, and the start has it {}{set}", times(wanted), times(has)),
    })
}

/// Finds a piece whose orientation `start` leaves partly or wholly open, although every place where `goal` needs that
/// piece asks for more of it.
pub fn vaguely_twisted<'a>(start: &'a Position, goal: &Position) -> Option<&'a Label> {
    let is_vague = |place: usize| !start.twist(place).can_meet(Twist::default());
    (0..start.twists.len()).any(is_vague).then_some(())?;
    (0..start.rows.len()).find_map(|set| {
        let mut wanted: HashMap<&Cell, (usize, HashSet<Twist>)> = HashMap::new();
        for place in goal.row(set) {
            let (count, twists) = wanted.entry(&goal.cells[place]).or_default();
            *count += 1;
            twists.insert(goal.twist(place));
        }
        let present = start.cells[start.row(set)].iter().counts();
        let is_useless = |&place: &usize| {
            wanted.get(&start.cells[place]).is_some_and(|(count, twists)| {
                *count >= present[&start.cells[place]]
                    && !twists.iter().any(|&twist| start.twist(place).can_meet(twist))
            })
        };
        start.cells[start.row(set).find(is_useless)?].label()
    })
}
