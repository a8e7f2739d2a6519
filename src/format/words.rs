//! Word lists as people keep them: plain words, tables such as frequency lists, and Hunspell's dictionaries.

use super::source::{Location, Source};
use super::{lines, without_comment};
use crate::error::{Error, Result};
use crate::puzzle::{Goal, Puzzle, Words};

impl Puzzle {
    /// The same puzzle, solved when its pieces spell any of these words, whatever their case.
    #[must_use]
    pub fn with_words<'a>(mut self, words: impl IntoIterator<Item = &'a str>) -> Self {
        self.set_goal(Goal::Words(Words::new(words.into_iter().flat_map(str::split_whitespace))));
        self
    }
}

impl Words {
    /// Reads a list as people keep them: plain words, a table such as a frequency list, or a dictionary of Hunspell.
    ///
    /// ```
    /// let mut setup = fewest::Setup::default();
    /// setup.words = Some(fewest::Words::read(fewest::Source::new("mine", "word,count\ncat,7\ndog,3".as_bytes()))?);
    /// let puzzle = setup.puzzle("kind = 'permutation'\nstart = 'ACT'\nmoves = { swap = '(1 2)' }")?;
    /// assert!(puzzle.check(puzzle.start().unwrap(), "swap", setup.notation)?.solved);
    /// # Ok::<(), fewest::Error>(())
    /// ```
    pub fn read(mut source: Source<'_>) -> Result<Self> {
        let text = source.text().map_err(about_the_list)?;
        listed(&text).map_err(|error| error.reworded(|fault| format!("the word list {} {fault}", source.name())))
    }

    /// The built-in list of this name, which is `english` in any case.
    pub fn named(name: &str) -> Option<Self> {
        name.trim().eq_ignore_ascii_case("english").then(Self::english)
    }
}

fn about_the_list(error: Error) -> Error {
    error.reworded(|fault| format!("the word list {fault}"))
}

/// The built-in list, or the file of that name beside the puzzle's. A puzzle that has no `location` can name no file.
pub(crate) fn built_in_or_file(name: &str, location: Option<Location<'_>>) -> Result<Words> {
    if let Some(words) = Words::named(name) {
        return Ok(words);
    }
    let no_file = || Error::new("words must be \"english\" or a list of words");
    let Location { path, open } = location.ok_or_else(no_file)?;
    Words::read(open(&path.parent().ok_or_else(no_file)?.join(name)).map_err(about_the_list)?)
}

/// The built-in list, or the text of another.
pub(crate) fn built_in_or_listed(text: &str) -> Result<Words> {
    Words::named(text).map_or_else(|| listed(text).map_err(about_the_list), Ok)
}

/// The headings that tables give to their column of words, and to other columns of text.
const WORD_HEADINGS: [&str; 5] = ["word", "words", "lemma", "term", "token"];
const OTHER_HEADINGS: [&str; 6] = ["definition", "meaning", "translation", "pos", "category", "clue"];
const MAX_TITLE_ROWS: usize = 10;

fn listed(text: &str) -> Result<Words> {
    let mut rows: Vec<&str> = lines(text.trim_start_matches('\u{feff}')).map(without_comment).collect();
    // A byte that is not UTF-8 has become the replacement character, and UTF-16 without its mark has zeros.
    if let Some(index) = rows.iter().position(|row| row.contains([char::REPLACEMENT_CHARACTER, '\0'])) {
        return Err(Error::new(format!("is not UTF-8 in line {}: save it as UTF-8", index + 1)));
    }
    let is_blank = |row: &&str| plain_words(row).next().is_none();
    let has_gap = rows.iter().skip_while(|row| is_blank(row)).nth(1).is_some_and(is_blank);
    rows.retain(|row| !is_blank(row));
    if rows.len() > 1 && is_title(rows[0], has_gap) {
        rows.remove(0);
    }
    let words = match &rows[..] {
        [count, entries @ ..] if is_hunspell(count, entries) => Words::new(entries.iter().filter_map(|row| stem(row))),
        // Lists that are not Hunspell's may begin with a count too.
        [count, entries @ ..]
            if count.trim().parse() == Ok(entries.len()) && !entries.iter().any(|row| is_number(row)) =>
        {
            Words::new(entries.iter().flat_map(|row| plain_words(row)))
        }
        _ => Words::new(column_of_words(&rows)?.as_ref().unwrap_or(&rows).iter().flat_map(|text| plain_words(text))),
    };
    if words.iter().next().is_none() {
        return Err(Error::new("has no words"));
    }
    Ok(words)
}

/// A first line is a title if it ends in a colon, or if it reads as a sentence and `has_gap` says that an empty line
/// follows it. Otherwise it holds words of the list.
fn is_title(row: &str, has_gap: bool) -> bool {
    let mut words = row.split_whitespace();
    let is_sentence = words.next().is_some_and(|word| word.starts_with(char::is_uppercase))
        && words.any(|word| word.starts_with(char::is_lowercase));
    row.trim_end().ends_with(':') || (is_sentence && has_gap && !row.contains([',', ';']))
}

fn plain_words(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| c.is_whitespace() || ",;:|\"“”[]{}".contains(c));
    let words = words.map(|word| word.strip_prefix('\'').and_then(|word| word.strip_suffix('\'')).unwrap_or(word));
    // In `cat/SM`, Hunspell's flags follow the word. In `grey/gray` and `GREY/GRAY`, another word does.
    let words = words.map(|word| match word.split_once('/') {
        Some((stem, flags)) if stem.contains(char::is_lowercase) && !flags.chars().all(char::is_lowercase) => stem,
        _ => word,
    });
    words.flat_map(|word| word.split('/')).filter(|word| !word.is_empty())
}

/// Whether the text is a number in any common form, such as `1,200`, `1 200`, `0.5%` or `2e-5`.
fn is_number(text: &str) -> bool {
    text.starts_with(|c: char| c.is_numeric() || "+-.".contains(c))
        && text.contains(char::is_numeric)
        && text.chars().all(|c| c.is_numeric() || c.is_whitespace() || ".,'%+-eE".contains(c))
}

/// Whether this is a Hunspell dictionary: its first line counts the entries, and some entries have flags.
fn is_hunspell(count: &str, entries: &[&str]) -> bool {
    count.trim().parse::<usize>().is_ok() && entries.iter().any(|entry| entry.contains('/'))
}

/// The word of an entry of Hunspell's, without its flags and fields. A line that begins with a tab is a remark.
fn stem(entry: &str) -> Option<&str> {
    let word = entry.split(['/', '\t']).next()?;
    let word = word.split_once(':').map_or(word, |(before, _)| before.rsplit_once(' ').map_or(before, |parts| parts.0));
    Some(word.trim()).filter(|word| !word.is_empty())
}

/// The column of words, if `rows` are a table. They count as one if they have a column of numbers or of definitions, or
/// known headings.
fn column_of_words<'t>(rows: &[&'t str]) -> Result<Option<Vec<&'t str>>> {
    let is_usual =
        |separator: &char| 2 * rows.iter().filter(|row| row.trim().contains(*separator)).count() > rows.len();
    let Some(separator) = ['\t', ';', ',', '|', ':', '=', ' '].into_iter().find(is_usual) else { return Ok(None) };
    let table: Vec<Vec<&str>> = rows.iter().map(|row| cells(row, separator)).collect();
    let cell = |row: &Vec<&'t str>, column: usize| row.get(column).copied().unwrap_or_default();
    let heading = |row: &[&str], known: &[&str]| {
        row.iter().position(|cell| known.iter().any(|name| cell.eq_ignore_ascii_case(name)))
    };
    // Titles may stand above the headings, but rows of data may not, so the search ends at the first row with a number.
    let mut above = table.iter().take(MAX_TITLE_ROWS).take_while(|row| !row.iter().any(|cell| is_number(cell)));
    let top = above.position(|row| row.len() > 1 && heading(row, &WORD_HEADINGS).is_some()).unwrap_or(0);
    let (first, others) = (&table[top], &table[top + 1..]);
    // A few numbers may be missing.
    let has_numbers = |&column: &usize| {
        let numbers = others.iter().filter(|row| is_number(cell(row, column))).count();
        numbers > 0 && 2 * numbers >= others.len()
    };
    let width = first.len().max(others.first().map_or(0, Vec::len));
    let (numbers, mut texts): (Vec<usize>, Vec<usize>) = (0..width).partition(has_numbers);
    texts.retain(|&column| others.iter().any(|row| !cell(row, column).is_empty()));
    let has_headings = numbers.iter().any(|&column| cell(first, column).starts_with(char::is_alphabetic))
        || (heading(first, &WORD_HEADINGS).is_some() && heading(first, &OTHER_HEADINGS).is_some());
    let column = match (heading(first, &WORD_HEADINGS).filter(|_| has_headings), &texts[..]) {
        (Some(column), _) => column,
        _ if separator == '\t' && is_glossary(&table) => 0,
        _ if numbers.is_empty() || texts.is_empty() => return Ok(None),
        (None, &[only]) => only,
        _ => return Err(Error::new("is a table with several columns of text: put the heading `word` above the words")),
    };
    let body = if has_headings { others } else { &table };
    Ok(Some(body.iter().map(|row| cell(row, column.min(row.len().saturating_sub(1)))).collect()))
}

/// Whether most rows are a word and a phrase that explains it, as in a Scrabble list with definitions.
fn is_glossary(table: &[Vec<&str>]) -> bool {
    let is_entry = |row: &&Vec<&str>| matches!(row[..], [word, phrase] if !word.contains(' ') && !is_number(word) && phrase.contains(' '));
    2 * table.iter().filter(is_entry).count() > table.len()
}

/// Splits a row at each `separator` that is not in quotes. A run of spaces counts as one separator.
fn cells(row: &str, separator: char) -> Vec<&str> {
    let mut is_quoted = false;
    let cells = row.split(|c| {
        is_quoted ^= c == '"';
        c == separator && !is_quoted
    });
    cells.map(|cell| cell.trim().trim_matches('"')).filter(|cell| separator != ' ' || !cell.is_empty()).collect()
}
