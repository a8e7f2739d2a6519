//! Files of scrambles for twsearch and ksolve+.

use std::borrow::Cow;
use std::ops::Range;

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::blocks::{Line, Lines};
use super::{Numbering, order};
use crate::error::{Error, Result, span_of};
use crate::format::entries::{Batch, Entry};
use crate::format::notation::Notation;
use crate::format::sets::read_twist;
use crate::platform::random_seed;
use crate::puzzle::{Cell, Goal, Metric, MoveLimit, Permutations, Position, Puzzle, Rules, Set, Twist};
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
    let is_start = |word: &&str| STARTS.iter().any(|start| start.eq_ignore_ascii_case(word));
    Lines::new(text).any(|line| line.keyword(&KEYWORDS).is_some() && line.words.iter().any(is_start))
}

struct Scramble<'t> {
    keyword: &'static str,
    head: Line<'t>,
    body: Result<Vec<Line<'t>>>,
    settings: Settings,
}

/// What the directives above a scramble have set.
#[derive(Clone)]
struct Settings {
    metric: Option<Metric>,
    limits: Result<Vec<MoveLimit>>,
    slack: Result<Option<u64>>,
    max_length: Result<Option<u64>>,
}

/// A random start is so many random moves from the solved puzzle, or one more, so that it may have either parity.
const RANDOM_MOVES: usize = 10_000;

/// Reads a file of scrambles. `QTM` and `HTM` are ignored if the metric `is_fixed`.
pub fn read<'a>(puzzle: &'a Puzzle, sets: &'a [Set], text: &'a str, is_fixed: bool) -> Batch<'a> {
    let (mut lines, mut scrambles, mut warnings) = (Lines::new(text), Vec::new(), Vec::new());
    let mut settings = Settings { metric: None, limits: Ok(Vec::new()), slack: Ok(None), max_length: Ok(None) };
    while let Some(head) = lines.next() {
        // As in ksolve+, another directive may follow one of these on the same line.
        let head = match head.keyword(&KEYWORDS) {
            Some("QTM" | "HTM" | "MoveLimits") => lines.cut(head, 1),
            Some("MaxDepth" | "Slack") => lines.cut(head, 2),
            _ => head,
        };
        let mut warn = |warning: String| warnings.push(format!("line {}: {warning}", head.number));
        match head.keyword(&KEYWORDS) {
            Some(keyword @ ("QTM" | "HTM")) if is_fixed => {
                warn(format!("{keyword} is not honoured, as a metric is given"))
            }
            Some("QTM") => settings.metric = Some(Metric::Inverses),
            Some("HTM") => settings.metric = Some(Metric::Powers),
            Some("MaxDepth") => settings.max_length = number(&lines, &head).map(Some),
            Some("Slack") => settings.slack = number(&lines, &head).map(Some),
            Some("MoveLimits") => {
                settings.limits = lines.body(&head, &KEYWORDS, sets).and_then(|body| limits(puzzle, &lines, &body));
            }
            Some(keyword) => {
                let body = if keyword == "CPOS" { Ok(Vec::new()) } else { lines.body(&head, &KEYWORDS, sets) };
                scrambles.push(Scramble { keyword, head, body, settings: settings.clone() });
            }
            None if scrambles.is_empty() => {
                warn(format!("{} is no directive, and is taken for a title", quoted(head.text)))
            }
            None => {
                let word = head.words[0];
                let fault =
                    lines.error(word, format!("there is no directive {}{}", quoted(word), suggestion(word, KEYWORDS)));
                // Skip the body of the faulty directive, which runs up to an `End` or the next directive.
                let _ = lines.body(&head, &KEYWORDS, sets);
                scrambles.push(Scramble { keyword: "", head, body: Err(fault), settings: settings.clone() });
            }
        }
    }
    warnings.extend(lines.unclosed.take());
    let reader = Reader { puzzle, sets, lines, numbering: Numbering::of(puzzle) };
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
        let [slack, max_length] = [scramble.settings.slack, scramble.settings.max_length].map(|own| own.ok().flatten());
        Entry {
            name,
            slack,
            max_length,
            is_random: scramble.keyword == "RandomScramble",
            ..Entry::new(scramble.head.number, start)
        }
    };
    Batch::new(warnings, scrambles.into_iter().map(entry))
}

/// The number after a directive.
fn number<'t>(lines: &Lines<'t>, head: &Line<'t>) -> Result<u64> {
    let number = head.words.get(1).and_then(|word| word.parse().ok());
    number.ok_or_else(|| lines.error(head.text, format!("{} needs a whole number after it", head.words[0])))
}

/// Reads the body of `MoveLimits`.
fn limits<'t>(puzzle: &Puzzle, lines: &Lines<'t>, body: &[Line<'t>]) -> Result<Vec<MoveLimit>> {
    let permutations = puzzle.rules.permutations().expect("only permutation puzzles have scrambles");
    let words: Vec<&str> = body.iter().flat_map(|line| line.words.iter().copied()).collect();
    let read = |words: &[&'t str]| {
        let limit = permutations.read_limit(words[0], 0).map_err(|error| error.at(lines.source, words[0]))?;
        let most = words.get(1).and_then(|most| most.parse::<i64>().ok());
        let most =
            most.ok_or_else(|| lines.error(words[0], format!("{} needs a number after it", quoted(words[0]))))?;
        Ok(MoveLimit { most: most.clamp(0, u32::MAX.into()) as u32, ..limit })
    };
    words.chunks(2).map(read).collect()
}

/// A move that may not be used at all is simply not chosen, which leaves the search its pruning.
fn impose(limits: &[MoveLimit], permutations: &mut Permutations) -> Result<()> {
    for limit @ &MoveLimit { power, is_for_all_powers, most } in limits {
        if most == 0 && (is_for_all_powers || power.times == 1 && permutations.order(power.base) == Some(2)) {
            permutations.chosen.retain(|chosen| chosen.base != power.base);
        } else {
            permutations.restrictions.limits.push(limit.clone());
        }
    }
    if permutations.restrictions.limits.is_empty() || permutations.restrictions.whole_powers {
        Ok(())
    } else {
        order::impose(permutations)
    }
}

struct Reader<'a> {
    puzzle: &'a Puzzle,
    sets: &'a [Set],
    lines: Lines<'a>,
    numbering: Numbering<'a>,
}

type Piece = (Cell, Twist);

impl<'a> Reader<'a> {
    fn start(&self, Scramble { keyword, head, body, settings }: &Scramble<'a>) -> Result<(Cow<'a, Puzzle>, Position)> {
        let (body, mut puzzle) = (body.as_ref().map_err(Error::clone)?, Cow::Borrowed(self.puzzle));
        let solved = self.puzzle.scramble_origin().ok_or_else(|| Error::new("a scramble needs one complete goal"))?;
        let (start, goal) = match *keyword {
            "RandomScramble" => (self.random(solved)?, None),
            "ScrambleAlg" => (self.played(body)?, None),
            "CPOS" => (self.compact(head.after(1), solved)?, None),
            _ => self.drawn(body, u32::from(*keyword == "Scramble"), solved)?,
        };
        if let Some(goal) = goal {
            puzzle.to_mut().goal = Goal::Positions(vec![goal]);
        }
        let Settings { metric, limits, slack, max_length } = settings.clone();
        let (limits, metric) = (slack.and(max_length).and(limits)?, metric.unwrap_or(puzzle.metric));
        if metric != puzzle.metric || !limits.is_empty() {
            if let Rules::Permutation(permutations) = &mut puzzle.to_mut().rules {
                impose(&limits, permutations)?;
            }
            puzzle = Cow::Owned(puzzle.into_owned().with_metric(metric)?);
        }
        puzzle.admit(&start)?;
        Ok((puzzle, start))
    }

    /// As in ksolve+, it is the end of a long random walk, on which moves that are not legal are passed over.
    fn random(&self, solved: &Position) -> Result<Position> {
        let permutations = self.puzzle.rules.permutations().expect("only permutation puzzles have scrambles");
        let (mut random, mut position) = (Xoshiro256PlusPlus::seed_from_u64(random_seed()), solved.clone());
        for _ in 0..RANDOM_MOVES + random.random_range(0..2) {
            let named = permutations.moves.choose(&mut random).ok_or_else(|| Error::new("the puzzle has no moves"))?;
            _ = permutations.play(&mut position, &named.permutation);
        }
        Ok(position)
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

    /// Reads a scramble that is given as a position. Returns the start, and a goal of its own if it has a `?`. A `?`
    /// makes that piece or twist irrelevant to the goal, unless it marks a twist that never matters anyway.
    fn drawn(&self, body: &[Line<'a>], origin: u32, solved: &Position) -> Result<(Position, Option<Position>)> {
        let (mut start, mut goal): (Vec<Piece>, Vec<Piece>) = (solved.pieces().collect(), solved.pieces().collect());
        for (set, numbers) in self.lines.numbers(body, self.sets)?.into_iter().enumerate() {
            let (Some(numbers), row, orientations) = (numbers, solved.row(set), self.sets[set].orientations) else {
                continue;
            };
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
                        goal[place].1 = Twist::new(0, 1, orientations);
                        if hint.is_empty() { "0" } else { hint }
                    }
                    None => twist,
                };
                start[place].1 =
                    read_twist(digits, orientations).map_err(|error| error.at(self.lines.source, twist))?;
            }
            let unknown = numbers.pieces.iter().filter(|word| **word == "?").collect::<Vec<_>>();
            if unknown.len() > 1 && self.is_restricted(set, &row, &start[row.clone()], &solved.cells[row.clone()]) {
                let fault = "the legal moves depend on which piece this is: write its number after the `?`, as in `?3`";
                return Err(self.lines.error(unknown[0], fault.into()));
            }
            name_unknown(&mut start[row.clone()], &goal[row.clone()], &solved.cells[row])?;
        }
        let goal = Some(Position::of_sets(self.sets, goal)).filter(|goal| goal != solved);
        Ok((Position::of_sets(self.sets, start), goal))
    }

    /// Whether a piece of this `set` that `start` leaves unknown is glued, or illegal somewhere in its `row` of places.
    fn is_restricted(&self, set: usize, row: &Range<usize>, start: &[Piece], solved: &[Cell]) -> bool {
        let Some(Permutations { restrictions, .. }) = self.puzzle.rules.permutations() else { return false };
        let glued = restrictions.glued.iter().flatten().filter(|piece| piece.0 == set).map(|piece| &piece.1);
        let illegal = restrictions.illegal.iter().filter(|entry| row.contains(&entry.0)).flat_map(|entry| &entry.1);
        let lacking = lacking(start, solved);
        glued.chain(illegal).any(|label| lacking.iter().any(|cell| cell.label() == Some(label)))
    }

    /// Reads twsearch's compact form, `CPOS`. Each place is one digit in base 62, or two if its set has more than 62
    /// combinations of piece and orientation. The pieces are numbered without gaps.
    fn compact(&self, text: &str, solved: &Position) -> Result<Position> {
        const DIGITS: &str = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
        let width = |set: &Set| if set.places * set.orientations as usize <= DIGITS.len() { 1 } else { 2 };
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
                    .get(value / set.orientations as usize)
                    .ok_or_else(|| Error::new("a digit of CPOS is out of range"))?;
                pieces.push((cell.clone(), Twist::new(value as u32, set.orientations, set.orientations)));
            }
        }
        Ok(Position::of_sets(self.sets, pieces))
    }
}

/// Fills the places that a scramble marks with a bare `?` with the pieces that it does not name. It is an error if the
/// goal needs one of those pieces.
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
    let lacking = lacking(start, solved);
    start.iter_mut().filter(|piece| piece.0 == Cell::Any).zip(lacking).for_each(|(piece, cell)| piece.0 = cell);
    Ok(())
}

/// The pieces of `solved` that `start` does not name.
fn lacking(start: &[Piece], solved: &[Cell]) -> Vec<Cell> {
    let mut lacking = solved.to_vec();
    for (cell, _) in start {
        lacking.iter().position(|other| other == cell).map(|place| lacking.remove(place));
    }
    lacking
}
