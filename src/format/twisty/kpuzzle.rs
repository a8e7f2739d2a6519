//! Reads KPuzzle JSON, as cubing.js and twips write it. Everything in it is numbered from 0, and unknown keys are
//! ignored.

use indexmap::IndexMap;
use serde_json::value::RawValue;

use super::{Numbering, declare, find_set};
use crate::error::{Error, Hint, Result, span_of};
use crate::format::definitions::{Body, Definition, resolve};
use crate::format::permutation;
use crate::format::sets::read_twist;
use crate::puzzle::{Goal, Metric, Permutation, Position, Puzzle, Rules, Set, check_move_count};
use crate::wording::{counted, quoted};

impl Puzzle {
    /// Reads a KPuzzle definition, which is JSON. Its metric is [`Metric::Powers`].
    pub(crate) fn from_kpuzzle(text: &str) -> Result<Self> {
        definition(text).map_err(|error| error.within(text))
    }
}

/// A value that is still text, so that an error can point at it.
#[derive(Clone, Copy)]
struct Json<'t> {
    source: &'t str,
    text: &'t str,
}

struct Object<'t> {
    whole: Json<'t>,
    fields: IndexMap<String, Json<'t>>,
}

impl<'t> Json<'t> {
    fn parse(source: &'t str) -> Result<Self> {
        let text = source.trim_start_matches('\u{feff}');
        let value: &RawValue = serde_json::from_str(text).map_err(|error| {
            let line = text.split('\n').nth(error.line().saturating_sub(1)).unwrap_or_default();
            let message = error.to_string();
            let message = message.rsplit_once(" at line").map_or(&*message, |(message, _)| message);
            let from = line.floor_char_boundary(error.column().saturating_sub(1));
            Error::new(format!("this is not valid JSON: {message}"))
                .at(source, &line[from..line.ceil_char_boundary(from + 1)])
        })?;
        Ok(Self { source, text: value.get() })
    }

    fn error(self, message: String) -> Error {
        Error::new(message).at(self.source, self.text)
    }

    fn expected(self, what: &str) -> Error {
        self.error(format!("expected {what}, and found {}", quoted(self.text)))
    }

    fn inner(self, value: &'t RawValue) -> Self {
        // JSON has one kind of number, so `3.0` is 3.
        Self { text: value.get().strip_suffix(".0").unwrap_or(value.get()), ..self }
    }

    fn object(self) -> Result<Object<'t>> {
        let fields: IndexMap<String, &RawValue> =
            serde_json::from_str(self.text).map_err(|_| self.expected("an object"))?;
        Ok(Object { whole: self, fields: fields.into_iter().map(|(key, value)| (key, self.inner(value))).collect() })
    }

    fn list(self) -> Result<Vec<Self>> {
        let items: Vec<&RawValue> = serde_json::from_str(self.text).map_err(|_| self.expected("a list"))?;
        Ok(items.into_iter().map(|item| self.inner(item)).collect())
    }

    fn string(self) -> Result<String> {
        serde_json::from_str(self.text).map_err(|_| self.expected("text"))
    }

    fn number(self) -> Result<u64> {
        self.text.parse::<u32>().map(u64::from).map_err(|_| self.expected("a whole number"))
    }
}

impl<'t> Object<'t> {
    fn get(&self, key: &str) -> Option<Json<'t>> {
        let any_case = || self.fields.iter().find(|(own, _)| own.eq_ignore_ascii_case(key)).map(|(_, value)| value);
        self.fields.get(key).or_else(any_case).copied().filter(|value| value.text != "null")
    }

    fn need(&self, key: &str) -> Result<Json<'t>> {
        self.get(key).ok_or_else(|| self.whole.error(format!("the key `{key}` is missing")))
    }

    /// A list with an item for each place of `set`.
    fn row(&self, key: &str, set: &Set) -> Result<Option<Vec<Json<'t>>>> {
        let Some(list) = self.get(key) else { return Ok(None) };
        match list.list()? {
            items if items.len() == set.places => Ok(Some(items)),
            items => Err(list.error(format!(
                "`{key}` has {}, but the set has {}",
                counted(items.len(), "number"),
                counted(set.places, "place")
            ))),
        }
    }

    /// The field for each set. Any other key is ignored if all the sets are present. If one is missing, such a key is
    /// an error, because it may be that set's name mistyped.
    fn by_set(&self, sets: &[Set]) -> Result<Vec<Option<Self>>> {
        let mut all: Vec<Option<Self>> = sets.iter().map(|_| None).collect();
        let has_all = self.fields.keys().filter(|name| find_set(sets, name).is_ok()).count() == sets.len();
        for (name, value) in self.fields.iter().filter(|(name, _)| !has_all || find_set(sets, name).is_ok()) {
            all[find_set(sets, name).map_err(|error| value.error(error.message().into()))?] = Some(value.object()?);
        }
        Ok(all)
    }
}

fn definition(text: &str) -> Result<Puzzle> {
    let (file, mut sets) = (Json::parse(text)?.object()?, Vec::new());
    if file.get("orbits").is_none() && text.contains("\"pieces\"") {
        let error = Error::new("this is a KPuzzle pattern, not a puzzle: give it as the start or the goal of one");
        return Err(error.hinting(["start", "goal"].map(Hint::new)));
    }
    for orbit in file.need("orbits")?.list()? {
        let fields = orbit.object()?;
        let (places, orientations) = (fields.need("numPieces")?.number()?, fields.need("numOrientations")?.number()?);
        declare(&mut sets, &fields.need("orbitName")?.string()?, places, orientations)
            .map_err(|error| error.at(text, orbit.text))?;
    }
    let moves = file.need("moves")?.object()?;
    if sets.is_empty() || moves.fields.is_empty() {
        return Err(file.whole.error("a puzzle needs at least one orbit and one move".into()));
    }
    check_move_count(moves.fields.len(), sets.iter().map(|set| set.places).sum())?;
    let goal = position(&file.need("defaultPattern")?.object()?, &sets, &Numbering { by_place: None, first: 0 }, None)?;
    let define = |name: &String, value: &Json<'_>, body| Definition {
        name: name.clone(),
        body,
        span: span_of(text, value.text).unwrap_or(0..0),
    };
    let mut definitions = Vec::new();
    for (name, value) in &moves.fields {
        definitions.push(define(name, value, Body::Given(transformation(name, *value, &sets)?)));
    }
    if let Some(derived) = file.get("derivedMoves") {
        // As in twips, a move takes precedence over a derived move of the same name.
        for (name, value) in derived.object()?.fields.iter().filter(|(name, _)| !moves.fields.contains_key(*name)) {
            definitions.push(define(name, value, Body::Sequence(value.string()?)));
        }
    }
    let puzzle =
        Puzzle::new(Rules::Permutation(Box::new(resolve(sets, definitions)?)), None, Goal::Positions(vec![goal]));
    Puzzle { name: file.get("name").map(Json::string).transpose()?, ..puzzle }.with_metric(Metric::Powers)
}

fn transformation(name: &str, value: Json<'_>, sets: &[Set]) -> Result<Permutation> {
    let blame = |item: &Json<'_>, error: Error| item.error(format!("the move {} {}", quoted(name), error.message()));
    let in_move = |error: Error| error.reworded(|fault| format!("in the move {}, {fault}", quoted(name)));
    let mut permutation = Permutation::identity(0);
    for (set, fields) in sets.iter().zip(value.object().and_then(|fields| fields.by_set(sets)).map_err(in_move)?) {
        let row = |key| fields.as_ref().map_or(Ok(None), |fields| fields.row(key, set)).map(Option::unwrap_or_default);
        fields.as_ref().map(|fields| fields.need("permutation")).transpose().map_err(in_move)?;
        let (places, twists) = (row("permutation").map_err(in_move)?, row("orientationDelta").map_err(in_move)?);
        let (first, mut used) = (permutation.pull.len(), vec![false; set.places]);
        for place in 0..set.places {
            let from =
                |item: &Json<'_>| permutation::place(item.text, 0, &mut used).map_err(|error| blame(item, error));
            let turn = |item: &Json<'_>| {
                permutation::turn(&forwards(item.text, set.orientations), set.orientations)
                    .map_err(|error| blame(item, error))
            };
            permutation.pull.push(first + places.get(place).map_or(Ok(place), from)?);
            permutation.twists.push(twists.get(place).map_or(Ok(0), turn)?);
        }
    }
    Ok(permutation)
}

/// Converts a negative twist to the equal one that is not negative. Other text is returned unchanged.
fn forwards(twist: &str, orientations: u32) -> String {
    match twist.parse::<i64>() {
        Ok(turn) if turn <= 0 => turn.rem_euclid(orientations.into()).to_string(),
        _ => twist.into(),
    }
}

pub fn is_object(text: &str) -> bool {
    text.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}').starts_with('{') && text.contains('"')
}

/// Reads a pattern as a start or a goal for `puzzle`. A set that the pattern leaves out is solved.
pub fn pattern(puzzle: &Puzzle, sets: &[Set], text: &str) -> Result<Position> {
    position(&Json::parse(text)?.object()?, sets, &Numbering::of(puzzle), puzzle.scramble_origin())
}

fn position(
    pattern: &Object<'_>,
    sets: &[Set],
    numbering: &Numbering<'_>,
    solved: Option<&Position>,
) -> Result<Position> {
    let mut pieces = Vec::new();
    for (index, (set, fields)) in sets.iter().zip(pattern.by_set(sets)?).enumerate() {
        let Some(fields) = fields else {
            let missing = || {
                pattern.whole.error(format!("the set {} is missing", quoted(set.name.as_deref().unwrap_or_default())))
            };
            pieces.extend(solved.ok_or_else(missing)?.pieces().skip(pieces.len()).take(set.places));
            continue;
        };
        fields.need("pieces")?;
        let [numbers, turns, moduli] = ["pieces", "orientation", "orientationMod"].map(|key| fields.row(key, set));
        let (turns, moduli) = (turns?.unwrap_or_default(), moduli?.unwrap_or_default());
        for (place, number) in numbers?.unwrap_or_default().into_iter().enumerate() {
            let (turn, modulus) =
                (turns.get(place).copied(), moduli.get(place).copied().filter(|modulus| modulus.text != "0"));
            let text = format!(
                "{}{}",
                turn.map_or("0".into(), |turn| forwards(turn.text, set.orientations)),
                modulus.map_or(String::new(), |modulus| format!("%{}", modulus.text))
            );
            let twist = read_twist(&text, set.orientations)
                .map_err(|error| turn.or(modulus).unwrap_or(number).error(error.message().into()))?;
            pieces.push((numbering.piece(index, number.number()?), twist));
        }
    }
    Ok(Position::of_sets(sets, pieces))
}
