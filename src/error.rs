//! Bad input, and where in the text it is.

use std::fmt;
use std::ops::Range;

/// Input that Fewest cannot accept. It displays as one sentence, after the line's number if known.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    message: String,
    /// Bytes of the text being parsed, until `within` turns them into a place.
    span: Option<Range<usize>>,
    pub(crate) place: Option<Box<Place>>,
    /// The file or option that the text came from.
    pub(crate) origin: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Place {
    pub line: usize,
    pub text: String,
    /// The offending bytes of `text`.
    pub bytes: Range<usize>,
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// The bytes of `source` that `part` is, if it is a slice of it.
pub(crate) fn span_of(source: &str, part: &str) -> Option<Range<usize>> {
    let from = part.as_ptr().addr().checked_sub(source.as_ptr().addr())?;
    (from + part.len() <= source.len()).then(|| from..from + part.len())
}

impl Error {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), span: None, place: None, origin: None }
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

    pub(crate) fn from(mut self, origin: impl fmt::Display) -> Self {
        self.origin.get_or_insert_with(|| origin.to_string());
        self
    }

    /// What is wrong, without the place.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The line at fault, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.place.as_ref().map(|place| place.line)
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
