//! Parses the syntax of twsearch's and ksolve+'s files: lines of words, and blocks of numbers that end with `End`.

use itertools::{PutBackN, put_back_n};

use super::find_set;
use crate::error::{Error, Result};
use crate::format::{lines, without_comment};
use crate::puzzle::Set;
use crate::wording::{counted, quoted};

/// A line that has at least one word.
pub struct Line<'t> {
    pub text: &'t str,
    pub words: Vec<&'t str>,
    pub number: usize,
}

/// What a block says of one set.
#[derive(Clone, Default)]
pub struct Numbers<'t> {
    pub pieces: Vec<&'t str>,
    /// The twists. This is empty if the block leaves them out.
    pub twists: Vec<&'t str>,
}

/// A set, its name as it is written, and the numbers after that, line by line.
type Runs<'b, 't> = (usize, &'t str, Vec<&'b [&'t str]>);

pub struct Lines<'t> {
    pub source: &'t str,
    /// A warning, if the last block was ended by the end of the file rather than by `End`.
    pub unclosed: Option<String>,
    lines: PutBackN<Box<dyn Iterator<Item = Line<'t>> + 't>>,
}

impl<'t> Line<'t> {
    pub fn is(&self, keyword: &str) -> bool {
        self.words[0].eq_ignore_ascii_case(keyword)
    }

    /// The keyword that the line begins with, if it is one of `keywords`.
    pub fn keyword(&self, keywords: &[&'static str]) -> Option<&'static str> {
        keywords.iter().copied().find(|keyword| self.is(keyword))
    }

    /// The text that follows the first `words` words.
    pub fn after(&self, words: usize) -> &'t str {
        let from =
            self.words.get(words).map_or(self.text.len(), |word| word.as_ptr().addr() - self.text.as_ptr().addr());
        self.text[from..].trim_end_matches(is_separator)
    }
}

fn is_separator(c: char) -> bool {
    c.is_whitespace() || matches!(c, ',' | ';' | '\u{feff}')
}

/// Whether the word is a number, perhaps after the `?` that marks something as ignored. A minus sign is accepted here,
/// and reported as an error later.
fn is_number(word: &str) -> bool {
    word.strip_prefix(['?', '-']).unwrap_or(word).bytes().all(|byte| byte.is_ascii_digit())
}

impl<'t> Iterator for Lines<'t> {
    type Item = Line<'t>;

    fn next(&mut self) -> Option<Line<'t>> {
        self.lines.next()
    }
}

impl<'t> Lines<'t> {
    pub fn new(source: &'t str) -> Self {
        let line = |(number, text): (usize, &'t str)| {
            let text = without_comment(text).trim_matches(is_separator);
            (!text.is_empty()).then(|| Line {
                text,
                words: text.split(is_separator).filter(|word| !word.is_empty()).collect(),
                number,
            })
        };
        let lines: Box<dyn Iterator<Item = Line<'t>>> = Box::new((1..).zip(lines(source)).filter_map(line));
        Self { source, unclosed: None, lines: put_back_n(lines) }
    }

    pub fn error(&self, part: &str, message: String) -> Error {
        Error::new(message).at(self.source, part)
    }

    /// Cuts a line after its first `words` words, which must be at least one. The rest is put back, to be read next as
    /// a line of its own.
    pub fn cut(&mut self, mut line: Line<'t>, words: usize) -> Line<'t> {
        if words < line.words.len() {
            let text = line.after(words);
            self.lines.put_back(Line { text, words: line.words.split_off(words), number: line.number });
            line.text = line.text[..line.text.len() - text.len()].trim_end_matches(is_separator);
        }
        line
    }

    /// Reads the lines of the block that `head` opens, up to its `End`, which may share a line with other words. If one
    /// of `keywords` comes first, the `End` is missing, which is an error.
    pub fn body(&mut self, head: &Line<'t>, keywords: &[&'static str], sets: &[Set]) -> Result<Vec<Line<'t>>> {
        let unclosed = || format!("{} is not closed by `End`", quoted(head.text));
        let mut body = Vec::new();
        while let Some(line) = self.lines.next() {
            if line.keyword(keywords).is_some() && find_set(sets, line.words[0]).is_err() {
                self.lines.put_back(line);
                return Err(self.error(head.text, unclosed()));
            }
            match line.words.iter().position(|word| word.eq_ignore_ascii_case("End")) {
                Some(0) => {
                    self.cut(line, 1);
                    return Ok(body);
                }
                Some(end) => body.push(self.cut(line, end)),
                None => body.push(line),
            }
        }
        let fault = unclosed();
        if body.is_empty() {
            return Err(self.error(head.text, fault));
        }
        self.unclosed = Some(format!("line {}: {fault}, so it is taken to end with the file", head.number));
        Ok(body)
    }

    /// Each set that `body` names, with the runs of numbers that follow its name.
    pub fn runs<'b>(&self, body: &'b [Line<'t>], sets: &[Set]) -> Result<Vec<Runs<'b, 't>>> {
        let mut named: Vec<Runs<'b, 't>> = Vec::new();
        for Line { words, text, .. } in body {
            let mut numbers = &words[..];
            if !is_number(words[0]) {
                let set = find_set(sets, words[0]).map_err(|error| error.at(self.source, words[0]))?;
                if named.iter().any(|other| other.0 == set) {
                    return Err(self.error(words[0], format!("the set {} is given twice", quoted(words[0]))));
                }
                named.push((set, words[0], Vec::new()));
                numbers = &words[1..];
            }
            if let Some(word) = numbers.iter().find(|word| !is_number(word)) {
                return Err(self.error(word, format!("{} is no number", quoted(word))));
            }
            let (.., runs) = named.last_mut().ok_or_else(|| self.error(text, "a set's name must come first".into()))?;
            runs.extend(Some(numbers).filter(|numbers| !numbers.is_empty()));
        }
        Ok(named)
    }

    /// For each set, what `body` gives. Numbers may run on over several lines.
    pub fn numbers(&self, body: &[Line<'t>], sets: &[Set]) -> Result<Vec<Option<Numbers<'t>>>> {
        let mut all = vec![None; sets.len()];
        for (set, name, runs) in self.runs(body, sets)? {
            let (mut pieces, places) = (runs.concat(), sets[set].places);
            let ends_a_line = runs
                .iter()
                .scan(0, |sum, run| Some(*sum + run.len()).inspect(|end| *sum = *end))
                .any(|end| end == places);
            if pieces.len() != places && !(pieces.len() == 2 * places && (ends_a_line || runs.len() == 1)) {
                let set = format!("the set {} has {}", quoted(name), counted(places, "place"));
                return Err(match runs.iter().find(|run| run.len() != places) {
                    Some(run) => {
                        self.error(run[0], format!("this line has {}, but {set}", counted(run.len(), "number")))
                    }
                    None => self.error(
                        name,
                        format!("the set {} needs one line of pieces, and perhaps one of twists", quoted(name)),
                    ),
                });
            }
            let twists = pieces.split_off(places);
            all[set] = Some(Numbers { pieces, twists });
        }
        Ok(all)
    }

    /// Reads a piece's number, which is counted from `origin`, and returns it counted from 0.
    pub fn piece_number(&self, word: &str, origin: u32) -> Result<u64> {
        let number = word.parse::<u32>().ok().and_then(|number| number.checked_sub(origin));
        number.map(u64::from).ok_or_else(|| {
            self.error(word, format!("{} is no piece: here they are counted from {origin}", quoted(word)))
        })
    }
}
