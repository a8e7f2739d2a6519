//! Files of scrambles for twsearch and ksolve+.

use std::borrow::Cow;

use super::Numbering;
use super::blocks::{Line, Lines};
use crate::error::{Error, Result, span_of};
use crate::format::batch::{Batch, Entry};
use crate::format::moves::Notation;
use crate::format::sets::read_twist;
use crate::puzzle::{Cell, Goal, Metric, Position, Puzzle, Set, Twist};
use crate::wording::{counted, quoted, suggestion};

const STARTS: [&str; 6] = ["Scramble", "ScrambleState", "StartState", "ScrambleAlg", "RandomScramble", "CPOS"];
const KEYWORDS: [&str; 11] = [
    "Scramble",
    "ScrambleState",
    "StartState",
    "ScrambleAlg",
    "RandomScramble",
    "CPOS",
    "MaxDepth",
    "Slack",
    "QTM",
    "HTM",
    "MoveLimits",
];

pub fn is_scrambles(text: &str) -> bool {
    Lines::new(text).any(|line| line.keyword(&STARTS).is_some())
}

struct Scramble<'t> {
    keyword: &'static str,
    head: Line<'t>,
    body: Result<Vec<Line<'t>>>,
    metric: Option<Metric>,
}

/// `QTM` and `HTM` count for nothing if the metric `is_fixed`.
pub fn read<'a>(puzzle: &'a Puzzle, sets: &'a [Set], text: &'a str, is_fixed: bool) -> Batch<'a> {
    let (mut lines, mut scrambles, mut warnings, mut metric) = (Lines::new(text), Vec::new(), Vec::new(), None);
    while let Some(head) = lines.next() {
        let mut warn = |warning: String| warnings.push(format!("line {}: {warning}", head.number));
        match head.keyword(&KEYWORDS) {
            Some(keyword @ ("QTM" | "HTM")) if is_fixed => {
                warn(format!("{keyword} is not honoured, as --metric is given"))
            }
            Some("QTM") => metric = Some(Metric::Inverses),
            Some("HTM") => metric = Some(Metric::Powers),
            Some("MaxDepth") => {
                warn("MaxDepth is not honoured: a solution may be longer. --time limits a search".into())
            }
            Some("Slack") => warn("Slack is not honoured: only shortest solutions are listed".into()),
            Some("MoveLimits") => {
                let unclosed =
                    if lines.body(&head, &KEYWORDS, sets).is_ok() { "" } else { ", and is not closed by `End`" };
                warn(format!("MoveLimits is not honoured{unclosed}: a solution may make any move any number of times"));
            }
            Some(keyword) => {
                let body = if keyword == "CPOS" { Ok(Vec::new()) } else { lines.body(&head, &KEYWORDS, sets) };
                scrambles.push(Scramble { keyword, head, body, metric });
            }
            None if scrambles.is_empty() => {
                warn(format!("{} is no directive, and is taken for a title", quoted(head.text)))
            }
            None => {
                let word = head.words[0];
                let fault =
                    lines.error(word, format!("there is no directive {}{}", quoted(word), suggestion(word, KEYWORDS)));
                // What follows, up to an `End` or a directive, is its own.
                let _ = lines.body(&head, &KEYWORDS, sets);
                scrambles.push(Scramble { keyword: "", head, body: Err(fault), metric });
            }
        }
    }
    warnings.extend(lines.unclosed.take());
    let words = |scramble: &Scramble<'a>| {
        scramble.body.iter().flatten().flat_map(|line| &line.words).any(|word| word.starts_with('?'))
    };
    let has_marks = puzzle.solved.is_some() && scrambles.iter().any(words);
    if has_marks {
        warnings.push("these scrambles mark with `?` what they ignore, so nothing else is left open".into());
    }
    let (count, reader) =
        (scrambles.len(), Reader { puzzle, sets, lines, numbering: Numbering::of(puzzle), has_marks });
    let entry = move |scramble: Scramble<'a>| {
        let name =
            Some(scramble.head.after(1)).filter(|name| !name.is_empty() && !["CPOS", ""].contains(&scramble.keyword));
        let start = reader.start(&scramble).map_err(|error| {
            let error = error.at(text, scramble.head.text).within(text);
            match error.line().filter(|&line| line != scramble.head.number) {
                Some(line) => error.reworded(|fault| format!("in line {line}, {fault}")),
                None => error,
            }
        });
        Entry { line: scramble.head.number, name, start }
    };
    Batch { count, warnings, entries: Box::new(scrambles.into_iter().map(entry)) }
}

struct Reader<'a> {
    puzzle: &'a Puzzle,
    sets: &'a [Set],
    lines: Lines<'a>,
    numbering: Numbering<'a>,
    /// Whether each scramble says itself what it ignores, as in ksolve+, in place of the puzzle's goal.
    has_marks: bool,
}

type Piece = (Cell, Twist);

impl<'a> Reader<'a> {
    fn start(&self, Scramble { keyword, head, body, metric }: &Scramble<'a>) -> Result<(Cow<'a, Puzzle>, Position)> {
        let (body, mut puzzle) = (body.as_ref().map_err(Error::clone)?, Cow::Borrowed(self.puzzle));
        let solved = self.puzzle.scramble_origin().ok_or_else(|| Error::new("a scramble needs one complete goal"))?;
        let (start, goal) = match *keyword {
            "RandomScramble" => {
                return Err(Error::new("RandomScramble is not honoured: `fewest scramble` prints random starts"));
            }
            "ScrambleAlg" => (self.played(body)?, None),
            "CPOS" => (self.compact(head.after(1), solved)?, None),
            _ => self.drawn(body, u32::from(*keyword == "Scramble"), solved)?,
        };
        if let Some(goal) = goal.or_else(|| self.has_marks.then(|| solved.clone())) {
            puzzle.to_mut().goal = Goal::Positions(vec![goal]);
        }
        if let Some(metric) = metric.filter(|&metric| metric != puzzle.metric) {
            puzzle = Cow::Owned(puzzle.into_owned().with_metric(metric)?);
        }
        puzzle.admit(&start)?;
        Ok((puzzle, start))
    }

    fn played(&self, body: &[Line<'a>]) -> Result<Position> {
        let moves = body.iter().map(|line| line.text).collect::<Vec<_>>().join("\n");
        self.puzzle.scrambled(&moves, Notation::Tile).map_err(|error| {
            match error.line().and_then(|line| body.get(line - 1)) {
                Some(line) => {
                    Error::new(error.message()).spanning(span_of(self.lines.source, line.text).unwrap_or(0..0))
                }
                None => error,
            }
        })
    }

    /// The start, and its own goal if it has a `?`: that opens the place, unless the twist is one that never matters.
    fn drawn(&self, body: &[Line<'a>], origin: u32, solved: &Position) -> Result<(Position, Option<Position>)> {
        let (mut start, mut goal): (Vec<Piece>, Vec<Piece>) = (solved.pieces().collect(), solved.pieces().collect());
        for (set, numbers) in self.lines.numbers(body, self.sets)?.into_iter().enumerate() {
            let (Some(numbers), row, ways) = (numbers, solved.row(set), self.sets[set].ways) else { continue };
            let is_open = |cell: &Cell| {
                row.clone().any(|place| solved.cells[place] == *cell && solved.twist(place) == Twist::ANY)
            };
            for (index, place) in row.clone().enumerate() {
                let (word, twist) = (numbers.pieces[index], numbers.twists.get(index).copied().unwrap_or("0"));
                start[place].0 = match word.strip_prefix('?').inspect(|_| goal[place].0 = Cell::Any).unwrap_or(word) {
                    "" => Cell::Any,
                    digits => self.numbering.piece(set, self.lines.piece_number(digits, origin)?),
                };
                let digits = match twist.strip_prefix('?') {
                    Some("") if is_open(&start[place].0) => "?",
                    Some(hint) => {
                        goal[place].1 = Twist::new(0, 1, ways);
                        if hint.is_empty() { "0" } else { hint }
                    }
                    None => twist,
                };
                start[place].1 = read_twist(digits, ways).map_err(|error| error.at(self.lines.source, twist))?;
            }
            name_unknown(&mut start[row.clone()], &goal[row.clone()], &solved.cells[row])?;
        }
        let goal = Some(Position::of_sets(self.sets, goal)).filter(|goal| goal != solved);
        Ok((Position::of_sets(self.sets, start), goal))
    }

    /// Each place is one digit in base 62, or two where a set needs them. The pieces are numbered without gaps.
    fn compact(&self, text: &str, solved: &Position) -> Result<Position> {
        const DIGITS: &str = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
        let width = |set: &Set| if set.places * set.ways as usize <= DIGITS.len() { 1 } else { 2 };
        let length: usize = self.sets.iter().map(|set| set.places * width(set)).sum();
        let digits: Option<Vec<usize>> = text.chars().map(|digit| DIGITS.find(digit)).collect();
        let digits = digits.filter(|digits| digits.len() == length);
        let digits = digits.ok_or_else(|| Error::new(format!("CPOS needs {} in base 62", counted(length, "digit"))))?;
        let (mut digits, mut pieces) = (digits.into_iter(), Vec::new());
        for (index, set) in self.sets.iter().enumerate() {
            let mut kinds = solved.cells[solved.row(index)].to_vec();
            kinds.sort_by_key(|cell| cell.label().and_then(|label| label.parse::<u64>().ok()));
            kinds.dedup();
            for _ in 0..set.places {
                let value = digits.by_ref().take(width(set)).fold(0, |value, digit| value * DIGITS.len() + digit);
                let cell = kinds
                    .get(value / set.ways as usize)
                    .ok_or_else(|| Error::new("a digit of CPOS is out of range"))?;
                pieces.push((cell.clone(), Twist::new(value as u32, set.ways, set.ways)));
            }
        }
        Ok(Position::of_sets(self.sets, pieces))
    }
}

/// Gives the pieces that a scramble leaves unknown the labels that it lacks, which its goal must not need.
fn name_unknown(start: &mut [Piece], goal: &[Piece], solved: &[Cell]) -> Result<()> {
    if start.iter().all(|piece| piece.0 != Cell::Any) {
        return Ok(());
    }
    let count = |pieces: &[Piece], cell: &Cell| pieces.iter().filter(|piece| piece.0 == *cell).count();
    if let Some(label) =
        goal.iter().find_map(|(cell, _)| cell.label().filter(|_| count(goal, cell) > count(start, cell)))
    {
        return Err(Error::new(format!("piece {label} is needed, and the scramble does not say where it is")));
    }
    let mut lacking = solved.to_vec();
    for (cell, _) in &*start {
        lacking.iter().position(|other| other == cell).map(|place| lacking.remove(place));
    }
    start.iter_mut().filter(|piece| piece.0 == Cell::Any).zip(lacking).for_each(|(piece, cell)| piece.0 = cell);
    Ok(())
}
