//! Definitions for twsearch (`.tws`) and ksolve+ (`.def`).

use std::path::Path;

use num_integer::Integer;

use super::blocks::{Line, Lines, Numbers};
use super::dialect::{Dialect, is_rotation};
use super::order::{self, MAX_PAIRS, too_many_pairs};
use super::{declare, find_set, numbered};
use crate::error::{Error, Hint, Result, span_of};
use crate::format::definitions::{Body, Definition, resolve};
use crate::format::permutation;
use crate::format::sets::read_twist;
use crate::puzzle::{
    Cell, Goal, Label, MAX_TWISTS, Metric, Permutation, Permutations, Position, Power, Puzzle, Rules, Set, Twist,
    check_move_count,
};
use crate::wording::{listed, quoted, suggestion};

const ONE_LINERS: [&str; 5] = ["Name", "Set", "MoveAlias", "MoveSequence", "Illegal"];
const KEYWORDS: [&str; 16] = [
    "Name",
    "Set",
    "MoveAlias",
    "MoveSequence",
    "Illegal",
    "Solved",
    "StartState",
    "Move",
    "MoveTransformation",
    "Ignore",
    "Block",
    "ForbiddenPairs",
    "ForbiddenGroups",
    "Multiplicators",
    "ParallelMoves",
    "MoveLimits",
];
const MOVES: [&str; 4] = ["Move", "MoveTransformation", "MoveSequence", "MoveAlias"];

impl Puzzle {
    /// Reads a definition for twsearch (`.tws`) or ksolve+ (`.def`). Its metric is [`Metric::Powers`].
    pub(crate) fn from_tws(text: &str, path: Option<&Path>) -> Result<Self> {
        Reader::read(text, path).map_err(|error| error.within(text))
    }
}

/// Whether the text has a line that declares a set, as every definition does.
pub fn is_definition(text: &str) -> bool {
    Lines::new(text).any(|line| line.is("Set") && line.words.len() == 4 && line.words[3].parse::<u64>().is_ok())
}

struct Directive<'t> {
    keyword: &'static str,
    head: Line<'t>,
    body: Vec<Line<'t>>,
}

struct Reader<'t> {
    lines: Lines<'t>,
    sets: Vec<Set>,
    directives: Vec<Directive<'t>>,
    warnings: Vec<String>,
    /// Each with the index of its warning.
    hints: Vec<(usize, Hint)>,
}

impl<'t> Reader<'t> {
    fn read(text: &'t str, path: Option<&Path>) -> Result<Puzzle> {
        let mut reader = Self {
            lines: Lines::new(text),
            sets: Vec::new(),
            directives: Vec::new(),
            warnings: Vec::new(),
            hints: Vec::new(),
        };
        reader.split()?;
        reader.warnings.extend(reader.lines.unclosed.take());
        let (pieces, shift) = reader.solved()?;
        let (solved, definitions) = reader.with_pivots(pieces)?;
        let mut permutations = resolve(reader.sets.clone(), definitions)?;
        reader.restrict(&mut permutations, &solved, shift)?;
        reader.leave_out_rotations(&mut permutations, path)?;
        order::impose(&mut permutations)?;
        reader.check_ignore()?;
        let name = reader.each(&["Name"]).next().map(|name| name.head.after(1).to_owned());
        let puzzle = Puzzle::new(Rules::Permutation(Box::new(permutations)), None, Goal::Positions(vec![solved]));
        Puzzle { name, warnings: reader.warnings, hints: reader.hints, ..puzzle }.with_metric(Metric::Powers)
    }

    fn leave_out_rotations(&mut self, permutations: &mut Permutations, path: Option<&Path>) -> Result<()> {
        let names: Vec<&str> = permutations.listed.iter().map(|named| named.name.as_str()).collect();
        let (rotations, turns): (Vec<usize>, _) = (0..names.len()).partition(|&base| is_rotation(names[base]));
        let Some(&first) = rotations.first() else { return Ok(()) };
        let keywords: Vec<&str> = self.directives.iter().map(|directive| directive.keyword).collect();
        match Dialect::of(self.lines.source, path, &keywords, &names) {
            Some(Dialect::Ksolve) => {}
            Some(Dialect::Twsearch) => {
                let names = listed(rotations.iter().map(|&base| names[base]));
                self.warnings.push(format!(
                    "as in twsearch, a solution does not use the rotations of the whole puzzle ({names}), unless they are among the moves that are chosen"
                ));
                self.hints.push((self.warnings.len() - 1, Hint::new("moves")));
                permutations.chosen = turns.into_iter().map(Power::once).collect();
            }
            None => {
                let mut heads = self.each(&MOVES).map(|directive| &directive.head);
                let blamed = heads.find(|head| head.words[1] == names[first]).map_or("", |head| head.text);
                return Err(self.lines.error(
                    blamed,
                    format!(
                        "twsearch takes {} for a rotation that no solution uses, and ksolve+ for a move like any other. \
                         Say whose file this is: add a line `# twsearch` or `# ksolve+`, or end its name in .tws or .def",
                        quoted(names[first])
                    ),
                ));
            }
        }
        Ok(())
    }

    fn split(&mut self) -> Result<()> {
        while let Some(head) = self.lines.next() {
            let Some(keyword) = head.keyword(&KEYWORDS) else {
                let word = head.words[0];
                if !self.sets.is_empty() {
                    return Err(self
                        .lines
                        .error(word, format!("there is no directive {}{}", quoted(word), suggestion(word, KEYWORDS))));
                }
                self.warnings.push(format!(
                    "line {}: {} is no directive, and is taken for a title",
                    head.number,
                    quoted(head.text)
                ));
                continue;
            };
            // As in ksolve+, a block may begin on the line of its keyword.
            let head = match keyword {
                _ if ONE_LINERS.contains(&keyword) => head,
                "Move" | "MoveTransformation" => match head.words.get(2).map(|word| find_set(&self.sets, word)) {
                    Some(Ok(_)) => self.lines.cut(head, 2),
                    _ => head,
                },
                _ => self.lines.cut(head, 1),
            };
            let body = if ONE_LINERS.contains(&keyword) {
                Vec::new()
            } else {
                self.lines.body(&head, &KEYWORDS, &self.sets)?
            };
            if matches!(keyword, "Multiplicators" | "ParallelMoves" | "MoveLimits") {
                self.warnings
                    .push(format!("line {}: {keyword} is skipped in a definition, as in ksolve+", head.number));
            }
            match (keyword, &head.words[..]) {
                ("Set", &[_, name, places, orientations])
                    if let (Ok(places), Ok(orientations)) = (places.parse(), orientations.parse()) =>
                {
                    declare(&mut self.sets, name, places, orientations)
                        .map_err(|error| error.at(self.lines.source, head.text))?;
                }
                ("Set", _) => return Err(self.misused(&head, "Set NAME PLACES TWISTS")),
                _ => self.directives.push(Directive { keyword, head, body }),
            }
        }
        if self.sets.is_empty() {
            Err(Error::new("the file declares no set, as `Set EDGES 12 2` does"))
        } else {
            Ok(())
        }
    }

    fn misused(&self, head: &Line<'_>, form: &str) -> Error {
        self.lines.error(head.text, format!("write this as `{form}`"))
    }

    fn each(&self, keywords: &[&str]) -> impl Iterator<Item = &Directive<'t>> {
        self.directives.iter().filter(|directive| keywords.contains(&directive.keyword))
    }

    fn at_most_one(&self, keywords: &[&str]) -> Result<Option<&Directive<'t>>> {
        let mut all = self.each(keywords);
        match (all.next(), all.next()) {
            (_, Some(second)) => Err(self.lines.error(second.head.text, format!("{} is given twice", keywords[0]))),
            (only, None) => Ok(only),
        }
    }

    /// The solved position, and the label of the piece that is numbered 0.
    fn solved(&self) -> Result<(Vec<(Cell, Twist)>, u64)> {
        let solved =
            self.at_most_one(&["Solved", "StartState"])?.ok_or_else(|| Error::new("the file has no `Solved` block"))?;
        let (origin, mut pieces) = (u32::from(solved.keyword == "Solved"), Vec::new());
        for (set, numbers) in self.sets.iter().zip(self.lines.numbers(&solved.body, &self.sets)?) {
            let Numbers { pieces: words, twists } = numbers.unwrap_or_default();
            for place in 0..set.places {
                let number = words.get(place).map_or(Ok(place as u64), |word| self.lines.piece_number(word, origin))?;
                let twist = twists.get(place).unwrap_or(&"0");
                pieces.push((
                    number,
                    read_twist(twist, set.orientations).map_err(|error| error.at(self.lines.source, twist))?,
                ));
            }
        }
        // The labels themselves must show whether they count from 0 or from 1, because a scramble is later read with
        // only the puzzle at hand.
        let first = u64::from(origin == 1 || pieces.iter().all(|&(number, _)| number > 0));
        let pieces = pieces.into_iter().map(|(number, twist)| (numbered(number + first), twist));
        Ok((pieces.collect(), first))
    }

    /// The solved position and the moves.
    ///
    /// ksolve+ lets a move twist a piece in a set that has no orientations, to show that the piece turns along with
    /// those that are glued to it. Such a set is given orientations that never matter for the goal. Each of those moves
    /// twists the piece by as much as makes one full turn over all the move's powers.
    fn with_pivots(&mut self, mut pieces: Vec<(Cell, Twist)>) -> Result<(Position, Vec<Definition>)> {
        let (sets, orientations) = (self.sets.clone(), Set::orientations_of_places(&self.sets));
        let has_blocks = self.each(&["Block"]).next().is_some();
        self.sets.iter_mut().filter(|set| set.orientations == 1).for_each(|set| set.orientations = 2);
        let (mut definitions, mut first) = (self.definitions()?, 0);
        for (own, set) in self.sets.iter_mut().zip(sets) {
            let row = first..first + set.places;
            let mut turning = Vec::new();
            for definition in definitions.iter_mut().filter(|_| set.orientations == 1) {
                if let Body::Given(permutation) = &mut definition.body
                    && permutation.twists[row.clone()].contains(&1)
                {
                    let order = permutation.order(&orientations).unwrap_or(i64::MAX).clamp(2, MAX_TWISTS.into()) as u32;
                    turning.push((if has_blocks { order } else { 1 }, permutation));
                }
            }
            own.orientations = turning.iter().fold(set.orientations, |all, (order, _)| all.lcm(order).min(MAX_TWISTS));
            for (order, permutation) in turning {
                permutation.twists[row.clone()]
                    .iter_mut()
                    .for_each(|twist| *twist = *twist * (own.orientations / order) % own.orientations);
            }
            if own.orientations != set.orientations {
                pieces[row.clone()].iter_mut().for_each(|piece| piece.1 = Twist::ANY);
            }
            first = row.end;
        }
        Ok((Position::of_sets(&self.sets, pieces), definitions))
    }

    fn definitions(&self) -> Result<Vec<Definition>> {
        let moves = || self.each(&MOVES);
        check_move_count(moves().count(), self.sets.iter().map(|set| set.places).sum())?;
        let define = |Directive { keyword, head, body }: &Directive<'t>| {
            let body = match (*keyword, &head.words[..]) {
                ("MoveAlias", [_, _, old]) => Body::Alias((*old).into()),
                ("MoveAlias", _) => return Err(self.misused(head, "MoveAlias NEW OLD")),
                ("MoveSequence", [_, _, _, ..]) => Body::Sequence(head.after(2).into()),
                ("MoveSequence", _) => return Err(self.misused(head, "MoveSequence NEW MOVES")),
                (_, [_, name]) => Body::Given(self.permutation(name, body, *keyword == "Move")?),
                _ => return Err(self.misused(head, &format!("{keyword} NAME"))),
            };
            Ok(Definition {
                name: head.words[1].into(),
                body,
                span: span_of(self.lines.source, head.words[1]).unwrap_or(0..0),
            })
        };
        let definitions: Vec<Definition> = moves().map(define).collect::<Result<_>>()?;
        if definitions.is_empty() { Err(Error::new("the file has no `Move`")) } else { Ok(definitions) }
    }

    /// Reads the body of a move. A `Move` (`is_move`) numbers the places from 1, and gives each twist at the place that
    /// the piece leaves. A `MoveTransformation` numbers them from 0, and gives it at the place that the piece reaches.
    fn permutation(&self, name: &str, body: &[Line<'t>], is_move: bool) -> Result<Permutation> {
        let blame =
            |word: &str, error: Error| self.lines.error(word, format!("the move {} {}", quoted(name), error.message()));
        let in_move = |error: Error| error.reworded(|fault| format!("in the move {}, {fault}", quoted(name)));
        let mut permutation = Permutation::identity(0);
        for (set, numbers) in self.sets.iter().zip(self.lines.numbers(body, &self.sets).map_err(in_move)?) {
            let (Numbers { pieces, twists }, first) = (numbers.unwrap_or_default(), permutation.pull.len());
            let mut used = vec![false; set.places];
            for place in 0..set.places {
                let read = |word: &&str| {
                    permutation::place(word, is_move.into(), &mut used).map_err(|error| blame(word, error))
                };
                let from = pieces.get(place).map_or(Ok(place), read)?;
                let twist = twists.get(if is_move { from } else { place }).unwrap_or(&"0");
                permutation.pull.push(first + from);
                permutation
                    .twists
                    .push(permutation::turn(twist, set.orientations).map_err(|error| blame(twist, error))?);
            }
        }
        Ok(permutation)
    }

    fn restrict(&self, permutations: &mut Permutations, solved: &Position, first_label: u64) -> Result<()> {
        let source = self.lines.source;
        let label = |word: &&str| Ok(Label::from((self.lines.piece_number(word, 1)? + first_label).to_string()));
        for Directive { head, .. } in self.each(&["Illegal"]) {
            let [_, name, place, labels @ ..] = &head.words[..] else {
                return Err(self.misused(head, "Illegal SET PLACE PIECES"));
            };
            let mut row = solved.row(find_set(&self.sets, name).map_err(|error| error.at(source, name))?);
            let outside = self.lines.error(place, format!("{} is no place of a set of {}", quoted(place), row.len()));
            let place = place.parse::<usize>().ok().and_then(|place| row.nth(place.checked_sub(1)?)).ok_or(outside)?;
            permutations.restrictions.illegal.push((place, labels.iter().map(label).collect::<Result<_>>()?));
        }
        for Directive { body, .. } in self.each(&["Block"]) {
            let mut group = Vec::new();
            for (set, _, runs) in self.lines.runs(body, &self.sets)? {
                runs.concat().iter().try_for_each(|word| label(word).map(|label| group.push((set, label))))?;
            }
            permutations.restrictions.glued.push(group);
        }
        let blamed: Vec<&Directive<'_>> = self.each(&["Illegal"]).chain(self.each(&["Block"])).collect();
        permutations
            .restrictions
            .check_labels(solved)
            .map_err(|(index, error)| error.at(source, blamed[index].head.text))?;
        for Directive { keyword, body, .. } in self.each(&["ForbiddenPairs", "ForbiddenGroups"]) {
            for line in body {
                let read = |name: &&str| permutations.read_power(name).map_err(|error| error.at(source, name));
                let moves = line.words.iter().map(read).collect::<Result<Vec<_>>>()?;
                let pairs = &mut permutations.restrictions.forbidden;
                match (*keyword, moves.as_chunks()) {
                    _ if pairs.len() + moves.len().saturating_pow(2) > MAX_PAIRS => {
                        return Err(too_many_pairs().at(source, line.text));
                    }
                    ("ForbiddenPairs", (whole, [])) => pairs.extend(whole),
                    ("ForbiddenPairs", _) => return Err(self.misused(line, "MOVE MOVE")),
                    _ => pairs.extend(moves.iter().flat_map(|&first| moves.iter().map(move |&second| [first, second]))),
                }
            }
        }
        Ok(())
    }

    /// Checks the syntax of `Ignore`, which has no other effect. It tells ksolve+ what a scramble may mark with `?`,
    /// but Fewest lets a scramble mark anything.
    fn check_ignore(&self) -> Result<()> {
        let Some(Directive { body, .. }) = self.at_most_one(&["Ignore"])? else { return Ok(()) };
        let sets = self.lines.numbers(body, &self.sets)?.into_iter().flatten();
        match sets.flat_map(|numbers| [numbers.pieces, numbers.twists].concat()).find(|word| !["0", "1"].contains(word))
        {
            Some(word) => Err(self.lines.error(word, format!("`Ignore` takes 0 and 1, and this is {}", quoted(word)))),
            None => Ok(()),
        }
    }
}
