//! Bad input, and where in the text it is.

use std::fmt;
use std::ops::Range;

use serde::{Serialize, Serializer};

use crate::wording::sentence;

/// Input that Fewest cannot accept. It displays as one sentence, after its origin and its line's number if known.
///
/// It serializes as the object with which the server refuses a request: `error`, and perhaps `field` and `line`.
///
/// ```
/// let error = fewest::Puzzle::from_text("kind = 'tiles'\nstrat = 'AB.'").unwrap_err();
/// assert_eq!(error.to_string(), "line 2: there is no key `strat`; did you mean `start`?");
/// assert_eq!(error.excerpt(), Some(("strat = 'AB.'", 0..5)));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    message: String,
    /// Bytes of the text being parsed, until `within` turns them into a place.
    span: Option<Range<usize>>,
    place: Option<Box<Place>>,
    origin: Option<String>,
    hints: Vec<Hint>,
}

/// An option that would help with an error, a warning or an incomplete answer.
///
/// Messages are whole without their hints, and name no flag or keyword, since each front end spells an option in its
/// own way. The command turns the hint below into `--goal snail`.
///
/// ```
/// let puzzle = fewest::Puzzle::from_text("0 1 3/8 2 4/7 6 5")?;
/// let answer = fewest::Solver::new(Default::default()).solve(&puzzle, puzzle.start().unwrap())?;
/// assert!(answer.reason.unwrap().ends_with("The start can reach the goal snail."));
/// assert_eq!((answer.hints[0].option, answer.hints[0].value.as_deref()), ("goal", Some("snail")));
/// # Ok::<(), fewest::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Hint {
    /// The name of a field of [`Setup`](crate::Setup), [`Options`](crate::Options) or
    /// [`ExploreOptions`](crate::ExploreOptions), such as `exit`.
    pub option: &'static str,
    /// The value to give it, if one is known.
    pub value: Option<String>,
}

impl Hint {
    pub(crate) fn new(option: &'static str) -> Self {
        Self { option, value: None }
    }

    pub(crate) fn with_value(option: &'static str, value: &str) -> Self {
        Self { option, value: Some(value.into()) }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Place {
    line: usize,
    text: String,
    /// The offending bytes of `text`.
    bytes: Range<usize>,
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// The bytes of `source` that `part` is, if it is a slice of it.
pub(crate) fn span_of(source: &str, part: &str) -> Option<Range<usize>> {
    let from = part.as_ptr().addr().checked_sub(source.as_ptr().addr())?;
    (from + part.len() <= source.len()).then(|| from..from + part.len())
}

impl Error {
    /// An error of the caller's own, to be shown as the library's are. A message has no capital and no full stop.
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), span: None, place: None, origin: None, hints: Vec::new() }
    }

    pub(crate) fn hinting(mut self, hints: impl IntoIterator<Item = Hint>) -> Self {
        self.hints.extend(hints);
        self
    }

    /// Points at `part`, a slice of `source`, unless the error points somewhere already.
    pub(crate) fn at(self, source: &str, part: &str) -> Self {
        match span_of(source, part) {
            Some(span) => self.spanning(span),
            None => self,
        }
    }

    pub(crate) fn spanning(mut self, span: Range<usize>) -> Self {
        self.span.get_or_insert(span);
        self
    }

    /// Carries an error in `inner` over to the text that quotes it at `quoted`.
    pub(crate) fn quoted_in(mut self, source: &str, quoted: Range<usize>, inner: &str) -> Self {
        let offset = source[quoted.clone()].find(inner).map(|offset| quoted.start + offset);
        self.span = Some(match (self.span.take(), offset) {
            (Some(span), Some(offset)) => offset + span.start..offset + span.end,
            _ => quoted,
        });
        self
    }

    /// Finds the line of `source` that the error points at.
    pub(crate) fn within(mut self, source: &str) -> Self {
        if let Some(span) = self.span.take() {
            let start = source.floor_char_boundary(span.start);
            let from = source[..start].rfind(['\n', '\r']).map_or(0, |end| end + 1);
            let to = source[start..].find(['\n', '\r']).map_or(source.len(), |end| start + end);
            let before = &source[..from];
            let line = 1 + before.matches(['\n', '\r']).count() - before.matches("\r\n").count();
            let bytes = start - from..source.floor_char_boundary(span.end.clamp(start, to)) - from;
            self.place = Some(Box::new(Place { line, text: source[from..to].to_owned(), bytes }));
        }
        self
    }

    pub(crate) fn reworded(self, reword: impl FnOnce(&str) -> String) -> Self {
        Self { message: reword(&self.message), ..self }
    }

    /// The same error, blamed on a file or an option of this name.
    #[must_use]
    pub fn with_origin(self, origin: impl fmt::Display) -> Self {
        Self { origin: Some(origin.to_string()), ..self }
    }

    /// The file or the option that the text at fault came from, such as `start` for [`Setup::start`](crate::Setup::start).
    pub fn origin(&self) -> Option<&str> {
        self.origin.as_deref()
    }

    /// What is wrong, without the place.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The line at fault, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.place.as_ref().map(|place| place.line)
    }

    /// The text of that line, and the bytes of it that are at fault.
    pub fn excerpt(&self) -> Option<(&str, Range<usize>)> {
        self.place.as_ref().map(|place| (place.text.as_str(), place.bytes.clone()))
    }

    /// The options that would mend it.
    pub fn hints(&self) -> &[Hint] {
        &self.hints
    }
}

impl Serialize for Error {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Refusal<'a> {
            error: String,
            #[serde(skip_serializing_if = "Option::is_none")]
            field: Option<&'a str>,
            #[serde(skip_serializing_if = "Option::is_none")]
            line: Option<usize>,
        }
        Refusal { error: sentence(&self.message), field: self.origin(), line: self.line() }.serialize(out)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.origin, self.line()) {
            (Some(origin), Some(line)) => write!(out, "{origin}, line {line}: ")?,
            (Some(origin), None) => write!(out, "{origin}: ")?,
            (None, Some(line)) => write!(out, "line {line}: ")?,
            (None, None) => {}
        }
        out.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
