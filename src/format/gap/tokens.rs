//! Cuts GAP's text into tokens.

use std::borrow::Cow;

use crate::format::lines;

const PROMPT: &str = "gap>";
const CONTINUATIONS: [&str; 3] = ["\\\r\n", "\\\n", "\\\r"];

/// The tokens that are left. Each is a slice of the text, so that an error can point at it, and is empty at the end.
#[derive(Clone, Copy)]
pub struct Tokens<'t> {
    rest: &'t str,
    /// Whether the text is a transcript, in which only the lines that follow a prompt are input.
    is_transcript: bool,
    is_at_line_start: bool,
}

impl<'t> Tokens<'t> {
    pub fn new(text: &'t str) -> Self {
        let is_transcript = lines(text).any(|line| line.trim_start().starts_with(PROMPT));
        Self { rest: text, is_transcript, is_at_line_start: true }
    }

    pub fn peek(mut self) -> &'t str {
        self.take()
    }

    /// Takes the next token if it is `wanted`, and says whether it was.
    pub fn skip(&mut self, wanted: &str) -> bool {
        let mut ahead = *self;
        let is_next = ahead.take() == wanted;
        if is_next {
            *self = ahead;
        }
        is_next
    }

    pub fn take(&mut self) -> &'t str {
        self.skip_gaps();
        let length = match self.rest.chars().next() {
            None => 0,
            Some(':') if self.rest.starts_with(":=") => 2,
            Some('"') => string_length(self.rest),
            Some(first) if is_in_word(first) => word_length(self.rest),
            Some(mark) => mark.len_utf8(),
        };
        let (token, rest) = self.rest.split_at(length);
        self.rest = rest;
        token
    }

    /// Skips white space, comments, and a transcript's prompts and output.
    fn skip_gaps(&mut self) {
        let to_line_end = |text: &'t str| text.trim_start_matches(|c| c != '\n' && c != '\r');
        loop {
            self.rest = self.rest.trim_start_matches(|c: char| c.is_whitespace() && c != '\n' && c != '\r');
            if std::mem::take(&mut self.is_at_line_start) && self.is_transcript {
                let input = self.rest.strip_prefix(PROMPT).or_else(|| self.rest.strip_prefix('>'));
                self.rest = input.unwrap_or_else(|| to_line_end(self.rest));
            } else if self.rest.starts_with('#') {
                self.rest = to_line_end(self.rest);
            } else if let Some(rest) = after_continuation(self.rest).or_else(|| self.rest.strip_prefix(['\n', '\r'])) {
                (self.rest, self.is_at_line_start) = (rest, true);
            } else {
                return;
            }
        }
    }
}

pub fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '@'
}

/// A name or a number as it reads. GAP breaks long lines with a backslash, even in the middle of a number.
pub fn joined(token: &str) -> Cow<'_, str> {
    if token.contains('\\') { token.replace(['\\', '\r', '\n'], "").into() } else { token.into() }
}

fn after_continuation(text: &str) -> Option<&str> {
    CONTINUATIONS.iter().find_map(|continuation| text.strip_prefix(continuation))
}

fn word_length(text: &str) -> usize {
    let mut rest = text.trim_start_matches(is_in_word);
    while let Some(more) = after_continuation(rest).filter(|more| more.starts_with(is_in_word)) {
        rest = more.trim_start_matches(is_in_word);
    }
    text.len() - rest.len()
}

fn string_length(text: &str) -> usize {
    let mut is_escaped = false;
    let is_end = |&(_, c): &(usize, char)| {
        let was_escaped = std::mem::replace(&mut is_escaped, false);
        is_escaped = c == '\\' && !was_escaped;
        c == '"' && !was_escaped
    };
    text.char_indices().skip(1).find(is_end).map_or(text.len(), |(end, _)| end + 1)
}
