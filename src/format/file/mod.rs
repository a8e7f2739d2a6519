//! Reads Fewest's puzzle files, which are TOML.

pub(crate) mod block_rules;
mod board;
mod goals;
pub(crate) mod net;
mod permutation;

use std::ops::Range;

use toml::Spanned;
use toml::de::{DeTable, DeValue};
use unicode_segmentation::UnicodeSegmentation;

use super::board::default_goal;
use super::cells::{Role, check_room};
use super::source::Location;
use super::words;
use crate::error::{Error, Result};
use crate::puzzle::{Goal, Position, Puzzle, Rules, Style, Words};
use crate::wording::{listed, quoted, suggestion};

const KINDS: [&str; 3] = ["tiles", "blocks", "permutation"];

/// Each key, with the kinds of puzzle that may have it.
const KEYS: [(&str, &[&str]); 32] = [
    ("kind", &KINDS),
    ("name", &KINDS),
    ("about", &KINDS),
    ("metric", &KINDS),
    ("start", &KINDS),
    ("goal", &KINDS),
    ("goals", &KINDS),
    ("tolerance", &KINDS),
    ("adjust", &KINDS),
    ("moves", &KINDS),
    ("words", &["tiles", "permutation"]),
    ("fixed", &["tiles", "blocks"]),
    ("edges", &["tiles"]),
    ("lengthwise", &["blocks"]),
    ("gates", &["blocks"]),
    ("alike", &["blocks"]),
    ("exit", &["blocks"]),
    ("twists", &["permutation"]),
    ("sets", &["permutation"]),
    ("solved", &["permutation"]),
    ("use", &["permutation"]),
    ("aliases", &["permutation"]),
    ("regrips", &["permutation"]),
    ("frame", &["permutation"]),
    ("slices", &["permutation"]),
    ("faces", &["permutation"]),
    ("nouns", &["permutation"]),
    ("illegal", &["permutation"]),
    ("glued", &["permutation"]),
    ("forbidden", &["permutation"]),
    ("limits", &["permutation"]),
    ("whole_powers", &["permutation"]),
];

type Value<'a> = Spanned<DeValue<'a>>;

impl Puzzle {
    /// Reads a built-in puzzle file. It skips the check for a start with no empty cell, which in a user's file would be
    /// a mistake.
    pub(crate) fn from_toml(text: &str) -> Result<Self> {
        with_file(text, |file| file.puzzle(None))
    }

    /// Reads a puzzle from the keys of a puzzle file, as a program has them. There is no text, so errors name no line.
    ///
    /// ```
    /// let keys = serde_json::json!({"kind": "tiles", "start": "A.B", "goal": ".AB", "fixed": ["B"]});
    /// assert_eq!(fewest::Puzzle::from_keys(&keys)?.start().unwrap().to_string(), "A.B");
    /// # Ok::<(), fewest::Error>(())
    /// ```
    pub fn from_keys(keys: &impl serde::Serialize) -> Result<Self> {
        let text = toml::to_string(keys)
            .map_err(|error| Error::new(format!("these are not the keys of a puzzle: {error}")))?;
        read(&text, None).map_err(|error| Error::new(error.message()).hinting(error.hints().to_vec()))
    }
}

/// Reads a puzzle file, whose word list may be another file, if its `location` is known.
pub(crate) fn read(text: &str, location: Option<Location<'_>>) -> Result<Puzzle> {
    with_file(text, |file| {
        let puzzle = file.puzzle(location)?;
        if let (Rules::Sliding(_), Some(start), Some(value)) = (&puzzle.rules, &puzzle.start, file.get("start")) {
            check_room(start).map_err(|error| error.spanning(value.span()))?;
        }
        Ok(puzzle)
    })
}

fn with_file(text: &str, read: impl FnOnce(&File<'_>) -> Result<Puzzle>) -> Result<Puzzle> {
    let text = &text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    let parsed = DeTable::parse(text).map_err(|error| syntax_error(text, &error));
    parsed.and_then(|table| read(&File::new(text, table.get_ref())?)).map_err(|error| error.within(text))
}

fn syntax_error(text: &str, error: &toml::de::Error) -> Error {
    let span = error.span().unwrap_or(0..0);
    let line = text[..text.floor_char_boundary(span.start)].rfind('\n').map_or(0, |end| end + 1);
    let hint = match text[line..].lines().next().unwrap_or_default() {
        // Web pages and word processors put these in, and they look like the right characters.
        line if line.contains(|c: char| c.is_whitespace() && !c.is_ascii()) => {
            "; the line has a no-break space or the like, so type its spaces again"
        }
        line if line.contains(['“', '”', '‘', '’']) => "; quotes must be straight ones, \" or '",
        line if line.contains('=') && !line.contains(['"', '\'', '[']) => "; text must stand in quotes",
        line if line.contains(['=', '[']) => "",
        _ => "; a title or remark must start with #",
    };

    Error::new(format!("this is not valid TOML: {}{hint}", error.message())).spanning(span)
}

struct File<'a> {
    source: &'a str,
    /// The value of each key, in the order of `KEYS`.
    values: [Option<&'a Value<'a>>; KEYS.len()],
}

impl<'a> File<'a> {
    fn new(source: &'a str, table: &'a DeTable<'a>) -> Result<Self> {
        let mut values = [None; KEYS.len()];
        // The kind is checked first, because a mistyped kind would be the real cause of any unknown keys.
        let kind = table
            .iter()
            .find(|(key, _)| key.get_ref().eq_ignore_ascii_case("kind"))
            .map(|(_, kind)| kind_of(kind))
            .transpose()?;
        for (key, value) in table {
            let name = key.get_ref();
            let Some(index) = KEYS.iter().position(|(known, _)| known.eq_ignore_ascii_case(name)) else {
                return Err(at(
                    key.span(),
                    format!("there is no key {}{}", quoted(name), suggestion(name, KEYS.map(|key| key.0))),
                ));
            };
            let (name, kinds) = KEYS[index];
            if let Some(kind) = kind.filter(|kind| !kinds.contains(kind)) {
                return Err(at(
                    key.span(),
                    format!("`{name}` is for {} puzzles, and the kind of this one is {kind}", listed(kinds)),
                ));
            }
            if values[index].replace(value).is_some() {
                return Err(at(key.span(), format!("`{name}` is given twice")));
            }
        }
        Ok(Self { source, values })
    }

    fn get(&self, key: &str) -> Option<&'a Value<'a>> {
        self.values[KEYS.iter().position(|(known, _)| *known == key).expect("a known key")]
    }

    /// Reads a string with `parse`, whose errors then point into the file.
    fn parse<T>(&self, value: &Value<'_>, parse: impl FnOnce(&str) -> Result<T>) -> Result<T> {
        let text = string(value)?;
        parse(text).map_err(|error| error.quoted_in(self.source, value.span(), text))
    }

    /// A start may list the colours of stickers, so a puzzle that has a net is read before its start.
    fn puzzle(&self, location: Option<Location<'_>>) -> Result<Puzzle> {
        let Some(start) = self.get("start").filter(|_| self.get("faces").is_some()) else {
            return self.read_keys(location);
        };
        let values = self.values.map(|value| value.filter(|&value| !std::ptr::eq(value, start)));
        let puzzle = Self { values, ..*self }.read_keys(location)?;
        self.parse(start, |text| puzzle.read_start(text).and_then(|start| puzzle.with_start(start)))
    }

    fn read_keys(&self, location: Option<Location<'_>>) -> Result<Puzzle> {
        let kind = self
            .get("kind")
            .ok_or_else(|| at(0..0, "the file needs kind = \"tiles\", \"blocks\" or \"permutation\"".into()))?;
        let goals = self.get("goal").map_or(Ok(&[][..]), |goals| non_empty("goal", goals))?;
        let mut puzzle = match kind_of(kind)? {
            "permutation" => self.permutation(goals)?,
            kind => self.sliding(kind == "blocks", goals)?,
        };
        if let Some(metric) = self.get("metric") {
            puzzle = self.parse(metric, |name| puzzle.with_metric(name.parse()?))?;
        }
        if let (Some(start), Some(value)) = (&puzzle.start, self.get("start")) {
            puzzle.admit_alone(start).map_err(|error| error.spanning(value.span()))?;
        }
        if let Some(other) = self.get("words").or(self.get("exit")).filter(|_| !goals.is_empty()) {
            return Err(at(other.span(), "this takes the place of `goal`, so give one or the other".into()));
        }
        let generators = match goals {
            [goal] => self.parse(goal, |text| puzzle.read_generators(text).transpose())?,
            _ => None,
        };
        let goals = if generators.is_some() { &[] } else { goals };
        let read_goal = |goal| {
            self.parse(goal, |text| puzzle.read_goal(text).and_then(|goal| puzzle.check_goal(&goal).map(|()| goal)))
        };
        let goals = goals.iter().map(read_goal).collect::<Result<Vec<_>>>()?;
        match (self.get("words"), &puzzle.rules, &puzzle.start) {
            _ if let Some(exit) = self.get("exit") => puzzle = self.exit(puzzle, exit)?,
            _ if let (Some(generators), Some(value)) = (generators, self.get("goal")) => {
                puzzle.goal = puzzle.subgroup(generators).map_err(|error| error.spanning(value.span()))?;
            }
            (Some(words), ..) => puzzle.goal = Goal::Words(self.words(words, location)?),
            (None, Rules::Sliding(board), Some(start))
                if goals.is_empty() && start.style == Style::Numbered && board.has_only_tiles(start) =>
            {
                (puzzle.goal, puzzle.is_goal_assumed) = (Goal::Positions(vec![default_goal(board)]), true);
            }
            _ => puzzle.goal = Goal::Positions(goals),
        }
        if let Some(value) = self.get("tolerance") {
            let places = label(value).ok().and_then(|digits| digits.parse().ok());
            let places = places
                .ok_or_else(|| at(value.span(), "the tolerance is a whole number of places, from 0 up".into()))?;
            puzzle = puzzle.with_tolerance(places).map_err(|error| error.spanning(value.span()))?;
        }
        let has_goal = !matches!(&puzzle.goal, Goal::Positions(goals) if goals.is_empty());
        if let (Some(start), Some(blamed), true) =
            (&puzzle.start, self.get("goal").or(self.get("exit")).or(self.get("start")), has_goal)
        {
            puzzle.admit(start).map_err(|error| error.spanning(blamed.span()))?;
        }
        if let (Some(solved), Some(value)) = (&puzzle.solved, self.get("solved").filter(|_| has_goal)) {
            puzzle.admit(solved).map_err(|error| {
                error.reworded(|fault| fault.replace("the start", "`solved`")).spanning(value.span())
            })?;
        }
        self.check_restrictions(&puzzle)?;
        self.check_column(&puzzle)?;
        self.add_net(&mut puzzle)?;
        puzzle.named_goals = self.named_goals(&puzzle)?.into();
        if let Some(value) = self.get("adjust") {
            let names = non_empty("adjust", value)?.iter().map(string).collect::<Result<Vec<_>>>()?;
            puzzle = puzzle.with_adjust(&names).map_err(|error| error.spanning(value.span()))?;
        }
        puzzle.name = self.get("name").map(string).transpose()?.map(str::to_owned);
        puzzle.about = self.get("about").map(string).transpose()?.map(str::to_owned);
        Ok(puzzle)
    }

    /// Refuses long labels in a position with one cell per row. No space stands between its cells, so it could not be
    /// printed in a form that reads back.
    fn check_column(&self, puzzle: &Puzzle) -> Result<()> {
        let goal = if let Goal::Positions(goals) = &puzzle.goal { goals.first() } else { None };
        let Some(first) = puzzle.start().or(goal).or(puzzle.solved.as_ref()) else { return Ok(()) };
        let long = first.labels().filter(|label| label.graphemes(true).count() > 1).count();
        // The exception is a column numbered from 1, which `unsized_board` recognises by its ten one-character cells.
        let is_counting = first.style == Style::Numbered && first.cells.len() - long == 10;
        if first.rows.len() < first.cells.len() || long == 0 || is_counting {
            return Ok(());
        }
        let blamed = ["start", "goal", "solved"].into_iter().find_map(|key| self.get(key));
        Err(at(blamed.map_or(0..0, Spanned::span), "with one cell a row, each label must be one character".into()))
    }

    /// Reads the position that gives the puzzle its size: the start, or else the first goal. The second result is the
    /// start, if there is one.
    fn first_position(
        &self,
        goals: &[Value<'_>],
        read: impl Fn(&str, Role) -> Result<Position>,
    ) -> Result<(Position, Option<Position>)> {
        match (self.get("start"), goals.first()) {
            (Some(start), _) => {
                self.parse(start, |text| read(text, Role::Start)).map(|start| (start.clone(), Some(start)))
            }
            (None, Some(goal)) => Ok((self.parse(goal, |text| read(text, Role::Goal))?, None)),
            (None, None) => Err(at(0..0, "the file needs a `start` or a `goal`".into())),
        }
    }

    fn words(&self, value: &Value<'_>, location: Option<Location<'_>>) -> Result<Words> {
        if value.get_ref().is_str() {
            return self.parse(value, |name| words::built_in_or_file(name, location));
        }
        let words = non_empty("words", value)?.iter().map(string).collect::<Result<Vec<_>>>()?;
        Ok(Words::new(words.into_iter().flat_map(str::split_whitespace)))
    }
}

fn at(span: Range<usize>, message: String) -> Error {
    Error::new(message).spanning(span)
}

fn kind_of(value: &Value<'_>) -> Result<&'static str> {
    let name = string(value)?.trim();
    let known = KINDS.into_iter().find(|kind| kind.eq_ignore_ascii_case(name));
    known.ok_or_else(|| at(value.span(), format!("there is no kind {}{}", quoted(name), suggestion(name, KINDS))))
}

fn string<'v>(value: &'v Value<'_>) -> Result<&'v str> {
    value.get_ref().as_str().ok_or_else(|| {
        let hint = if value.get_ref().is_array() { "; a position is one text, such as \"1 2/3 0\"" } else { "" };
        at(value.span(), format!("expected text in quotes, and found this {}{hint}", value.get_ref().type_str()))
    })
}

/// Reads a label, which may be written as a string or as an integer.
fn label<'v>(value: &'v Value<'_>) -> Result<&'v str> {
    match value.get_ref() {
        DeValue::Integer(number) if number.radix() == 10 => Ok(number.as_str()),
        _ => string(value),
    }
}

/// A list's items, or a single value as a list of one.
fn items<'v, 'a>(value: &'v Value<'a>) -> &'v [Value<'a>] {
    match value.get_ref() {
        DeValue::Array(items) => items,
        _ => std::slice::from_ref(value),
    }
}

fn non_empty<'v, 'a>(key: &str, value: &'v Value<'a>) -> Result<&'v [Value<'a>]> {
    Some(items(value))
        .filter(|items| !items.is_empty())
        .ok_or_else(|| at(value.span(), format!("`{key}` is an empty list")))
}
