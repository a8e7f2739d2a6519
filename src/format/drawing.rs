//! Splits a drawing into rows of cells, whether a person typed it or a spreadsheet saved it.
//!
//! Every row and cell is a slice of the text, so that an error can point at it.

use itertools::Itertools;
use unicode_segmentation::UnicodeSegmentation;

use super::{lines, without_comment};
use crate::error::{Error, Result};
use crate::puzzle::MAX_CELLS;
use crate::wording::{counted, quoted, thousands};

const BARS: [char; 4] = ['|', '│', '┃', '║'];
const BRACKETS: [char; 6] = ['[', ']', '(', ')', '{', '}'];

pub struct Row<'a> {
    pub text: &'a str,
    /// The row's cells. An empty field is `""`.
    pub cells: Vec<&'a str>,
    /// How many walls the row's indentation implies before its cells.
    pub indent: usize,
}

pub struct Drawing<'a> {
    pub source: &'a str,
    pub rows: Vec<Row<'a>>,
    /// Whether the cells had separators between them, rather than being one character each.
    pub spaced: bool,
}

/// What a text may hold besides its drawing.
#[derive(Clone, Copy, Default)]
pub struct Extras {
    pub comments: bool,
    /// Whether lines of words may stand above a board of numbers.
    pub title: bool,
}

pub fn is_number(cell: &str) -> bool {
    !cell.is_empty() && cell.bytes().all(|byte| byte.is_ascii_digit())
}

/// The integer in a cell such as `4.0` or `4.`, which for both is `4`.
fn whole_part(cell: &str) -> Option<&str> {
    cell.trim_end_matches('0').strip_suffix('.').filter(|whole| is_number(whole))
}

/// Whether a numbered board could have this cell.
pub fn is_numeric(cell: &str) -> bool {
    is_number(cell) || is_blank(cell) || matches!(cell, "#" | "?")
}

/// Whether this is one of the ways to write the blank of a numbered board.
pub fn is_blank(cell: &str) -> bool {
    matches!(cell, "_" | "x" | "X" | "." | "*" | "-" | "-1") || cell.bytes().all(|byte| byte == b'0')
}

/// The first spreadsheet error value in `line`, such as `#N/A`, `#REF!` or `#####`.
pub fn spreadsheet_error(line: &str) -> Option<&str> {
    let from = &line[line.find('#')?..];
    let value = from.split([',', ';', '\t', ' ', '"']).next().unwrap_or(from);
    let is_field = from[value.len()..].starts_with([',', ';', '\t', '"']);
    let name = value.trim_start_matches('#');
    let is_in_capitals = name.contains(char::is_uppercase) && !name.contains(char::is_lowercase);
    let is_error = match name {
        "" => value.len() > 1 && is_field,
        // `#NV` is German for `#N/A`. Most other languages keep the `/`, which the next case catches.
        "NV" | "GETTING_DATA" => true,
        _ => is_in_capitals && (name.ends_with(['!', '?']) || name.contains('/')),
    };
    is_error.then_some(value)
}

pub fn spreadsheet_fault(value: &str) -> Error {
    Error::new(format!("{} is a spreadsheet's error, where a cell should be", quoted(value)))
}

impl<'a> Drawing<'a> {
    /// Reads only the plain form, in which line breaks or `/` separate the rows, and cells are either separated by
    /// spaces or one character each.
    pub fn plain(source: &'a str) -> Result<Self> {
        Self::from_rows(source, plain_rows(lines(source).collect()))
    }

    /// Reads the plain form, and also boxes, nested lists and other separators.
    pub fn loose(source: &'a str) -> Result<Self> {
        Self::among(source, Extras::default())
    }

    pub fn among(source: &'a str, Extras { comments, title }: Extras) -> Result<Self> {
        if let Some(value) = comments.then(|| lines(source).find_map(spreadsheet_error)).flatten() {
            return Err(spreadsheet_fault(value).at(source, value));
        }
        let mut lines: Vec<&str> =
            lines(source).map(|line| if comments { without_comment(line) } else { line }).collect();
        lines.retain(|line| !line.trim().is_empty());
        if let [line] = lines[..]
            && let Some(rows) = game_id(line.trim())
        {
            return Self::checked(source, rows.map_err(|error| error.at(source, line))?, true);
        }
        let titles = lines.iter().take_while(|line| title && has_word(line)).count();
        let numeric = is_all_numeric(&lines[titles..]) && !has_signs_as_pieces(&lines[titles..]);
        if numeric {
            lines.drain(..titles);
        }

        let boxed = lines.iter().any(|line| is_border(line)) && lines.iter().any(|line| line.contains(BARS));
        if boxed || numeric {
            lines.retain(|line| !is_border(line) && !is_only_separators(line));
        }
        if boxed || (numeric && lines.iter().all(|line| line.trim().starts_with(BARS))) {
            lines.iter_mut().for_each(|line| *line = inside_bars(line));
        }
        let rows = if numeric { numeric_rows(&lines) } else { plain_rows(lines) };
        match fields(&rows, numeric, boxed) {
            Some(rows) => Self::checked(source, rows, true),
            None if numeric && rows.iter().any(|(row, _)| row.contains(is_punctuation)) => {
                let split = |&(text, _): &(&'a str, usize)| Row { text, cells: tokens(text).collect(), indent: 0 };
                Self::checked(source, rows.iter().map(split).collect(), true)
            }
            None => Self::from_rows(source, rows),
        }
    }

    fn from_rows(source: &'a str, rows: Vec<(&'a str, usize)>) -> Result<Self> {
        let spaced = rows.iter().any(|(row, _)| row.trim().contains(char::is_whitespace));
        let margin = rows.iter().map(|&(_, indent)| indent).min().unwrap_or(0);
        let split = |&(text, indent): &(&'a str, usize)| {
            let text = text.trim();
            if spaced {
                Row { text, cells: text.split_whitespace().take(MAX_CELLS + 2).collect(), indent: 0 }
            } else {
                Row { text, cells: text.graphemes(true).take(MAX_CELLS + 2).collect(), indent: indent - margin }
            }
        };
        Self::checked(source, rows.iter().map(split).collect(), spaced)
    }

    fn checked(source: &'a str, mut rows: Vec<Row<'a>>, spaced: bool) -> Result<Self> {
        // Programs save a table of floating-point numbers with `4.0` or `4.` for 4. Such a table never has a cell `.`
        // or `?`, so in a drawing that has one, `4.0` is a label.
        let cells = || rows.iter().flat_map(|row| &row.cells);
        if spaced
            && cells().any(|cell| whole_part(cell).is_some())
            && !cells().any(|cell| matches!(*cell, "." | "?"))
            && cells().all(|cell| is_numeric(cell) || whole_part(cell).is_some())
        {
            rows.iter_mut().flat_map(|row| &mut row.cells).for_each(|cell| *cell = whole_part(cell).unwrap_or(cell));
        }
        let drawing = Self { source, rows, spaced };
        match drawing.cells().count() {
            0 => Err(Error::new("there are no cells here")),
            // The two extra cells allow for a line that gives the board's size, which has not been removed yet.
            cells if cells > MAX_CELLS + 2 => Err(too_large()),
            _ => Ok(drawing),
        }
    }

    pub fn cells(&self) -> impl Iterator<Item = &'a str> + Clone {
        self.rows.iter().flat_map(|row| row.cells.iter().copied())
    }

    pub fn is_numeric(&self) -> bool {
        self.cells().all(is_numeric)
    }

    pub fn error(&self, part: &str, message: String) -> Error {
        Error::new(message).at(self.source, part)
    }

    /// Treats each whole row as one cell, which is the only way to draw a single column of long labels.
    pub fn join_characters(&mut self) {
        self.rows.iter_mut().for_each(|row| (row.cells, row.indent) = (vec![row.text], 0));
        self.spaced = true;
    }

    /// Returns the width and all the cells, including the walls that indentation implies. A row of the wrong length is
    /// an error.
    pub fn rectangle(&self) -> Result<(usize, Vec<&'a str>)> {
        let lengths = || self.rows.iter().filter(|row| row.indent == 0).map(|row| row.cells.len());
        // The commonest length is taken as the width, so that the error points at the row that differs.
        let mut tally = std::collections::BTreeMap::new();
        lengths().for_each(|length| *tally.entry(length).or_insert(0) += 1);
        let width = tally.into_iter().max_by_key(|&(_, rows)| rows).map_or(0, |(length, _)| length);
        if width * self.rows.len() > MAX_CELLS {
            return Err(too_large());
        }
        let mut cells = Vec::new();
        for (index, row) in self.rows.iter().enumerate() {
            let length = row.indent + row.cells.len();
            if length > width || (length < width && row.indent == 0) {
                let fault = if length < width { "short" } else { "long" };
                let others = if self.rows.len() > 2 { "the others have" } else { "the other has" };
                let found = counted(length, "cell");
                let hint = if self.spaced && width == 1 {
                    "; a space separates cells, and an empty cell is drawn as `.`"
                } else {
                    ""
                };
                return Err(self.error(
                    row.text,
                    format!("row {} is too {fault}: it has {found}, and {others} {width}{hint}", index + 1),
                ));
            }
            cells.extend(std::iter::repeat_n("#", row.indent).chain(row.cells.iter().copied()));
            cells.resize((index + 1) * width, "#");
        }
        Ok((width, cells))
    }
}

pub fn too_large() -> Error {
    Error::new(format!("this is past the limit of {} cells", thousands(MAX_CELLS)))
}

/// Each row with its indentation, which counts only where the row has a line to itself.
fn plain_rows(lines: Vec<&str>) -> Vec<(&str, usize)> {
    let joined = lines.iter().any(|line| line.contains('/'));
    let rows = lines.into_iter().flat_map(|line| line.split('/')).filter(|row| !row.trim().is_empty());
    let indent = |row: &str| if joined { 0 } else { row.chars().take_while(|c| c.is_whitespace()).count() };
    rows.map(|row| (row, indent(row))).collect()
}

/// Splits a board of numbers into rows. They may also be the inner lists of a nested list, or be joined by a second
/// kind of separator, as in `1 2 3; 4 5 0`.
fn numeric_rows<'a>(lines: &[&'a str]) -> Vec<(&'a str, usize)> {
    if lines.iter().any(|line| line.contains(BRACKETS)) {
        let lists = lines.iter().flat_map(|line| line.split(BRACKETS));
        let lists: Vec<&str> =
            lists.map(|list| list.trim_matches([',', ' ', '\t'])).filter(|list| !is_only_separators(list)).collect();
        return numeric_rows(&lists);
    }
    let rows = plain_rows(lines.to_vec());
    let [(line, _)] = rows[..] else { return rows };
    let split_by = |separator: char| {
        let parts: Vec<&str> = line.split(separator).filter(|part| !is_only_separators(part)).collect();
        let is_row = |part: &&str| tokens(part).count() > 1;
        (parts.len() > 1 && parts.iter().all(is_row)).then(|| parts.into_iter().map(|part| (part, 0)).collect())
    };
    [';', '|', ','].into_iter().find_map(split_by).unwrap_or(rows)
}

/// Splits the rows into fields at a bar, semicolon, comma or tab, if they are all written with one of those.
fn fields<'a>(rows: &[(&'a str, usize)], numeric: bool, boxed: bool) -> Option<Vec<Row<'a>>> {
    let split_by = |separator: &[char]| {
        let field = |field: &'a str| if numeric { field.trim().trim_matches(['"', '\'']).trim() } else { field.trim() };
        let split = |&(text, _): &(&'a str, usize)| Row {
            text: text.trim(),
            cells: text.split(separator).map(field).collect(),
            indent: 0,
        };
        if !rows.iter().any(|(row, _)| row.contains(separator)) {
            return None;
        }
        let rows: Vec<Row<'a>> = rows.iter().map(split).collect();
        // Where the labels are not numbers, a comma may be a label too. It is a separator only if it stands between all
        // the cells.
        let between_all = |row: &Row<'_>| {
            let (short, padded) =
                (row.cells.iter().all(|cell| cell.graphemes(true).count() == 1), row.text.contains(' '));
            row.cells.len() > 1 && !row.cells.contains(&"") && (short || padded)
        };
        let single = |cell: &&str| {
            if numeric { is_numeric(cell) || whole_part(cell).is_some() } else { !cell.contains(char::is_whitespace) }
        };
        rows.iter().all(|row| row.cells.iter().all(single) && (numeric || boxed || between_all(row))).then_some(rows)
    };
    let mut rows = [&BARS[..], &[';'], &[','], &['\t']].into_iter().find_map(split_by)?;
    if numeric {
        drop_padding(&mut rows);
    }
    Some(rows)
}

/// Drops the empty fields that cannot be the blank. If the blank is written out, that is all of them. Otherwise it is
/// those in wholly empty columns.
fn drop_padding(rows: &mut [Row<'_>]) {
    let written = rows.iter().any(|row| row.cells.iter().any(|cell| !cell.is_empty() && is_blank(cell)));
    let mut used = vec![rows.len() == 1; rows.iter().map(|row| row.cells.len()).max().unwrap_or(0)];
    rows.iter()
        .flat_map(|row| row.cells.iter().enumerate())
        .for_each(|(column, cell)| used[column] |= !cell.is_empty());
    for row in rows {
        let mut columns = used.iter();
        row.cells.retain(|cell| columns.next() == Some(&true) && !(written && cell.is_empty()));
    }
}

fn is_punctuation(c: char) -> bool {
    matches!(c, ',' | ';' | '"' | '\'') || BARS.contains(&c)
}

fn tokens(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c.is_whitespace() || is_punctuation(c)).filter(|token| !token.is_empty())
}

fn is_only_separators(line: &str) -> bool {
    tokens(line).next().is_none()
}

pub fn has_word(line: &str) -> bool {
    line.chars().zip(line.chars().skip(1)).any(|(first, second)| first.is_alphabetic() && second.is_alphabetic())
}

fn is_all_numeric(lines: &[&str]) -> bool {
    let fits = |c: char| {
        c.is_ascii_digit()
            || c.is_whitespace()
            || is_punctuation(c)
            || BRACKETS.contains(&c)
            || "_xX×.*#?/-".contains(c)
    };
    lines.iter().any(|line| line.contains(|c: char| c.is_ascii_digit()))
        && lines.iter().all(|line| is_border(line) || line.chars().all(fits))
}

/// Whether brackets, bars or commas among numbers are pieces, because they stand where no separator would.
fn has_signs_as_pieces(lines: &[&str]) -> bool {
    let (opening, closing) = (['[', '(', '{'], [']', ')', '}']);
    let mut bracketed = lines.iter().map(|line| line.trim()).filter(|line| line.contains(BRACKETS));
    if let Some(first) = bracketed.next() {
        let last = bracketed.next_back().unwrap_or(first).trim_end_matches([',', ';']);
        let count = |brackets: [char; 3]| lines.iter().map(|line| line.matches(brackets).count()).sum::<usize>();
        // A list may follow an index, and a length may follow the list.
        let is_margin = |c: char| c.is_ascii_digit() || c.is_whitespace() || matches!(c, ',' | '"');
        let is_list = count(opening) == count(closing)
            && first.trim_start_matches(is_margin).starts_with(opening)
            && last.trim_end_matches(is_margin).ends_with(closing)
            && (first.starts_with(opening) || first.contains(','));
        return !is_list;
    }
    if !lines.iter().any(|line| line.contains(is_punctuation)) || lines.iter().any(|line| is_border(line)) {
        return false;
    }
    let rows = plain_rows(lines.to_vec());
    let is_compact = rows.iter().all(|(row, _)| !row.trim().contains([' ', '\t', ',', ';']));
    let is_sign = |word: &str| word.chars().count() == 1 && word.contains(is_punctuation);
    // For each row, which of its cells are punctuation marks. The result is `None` if a mark is attached to a number,
    // as a separator would be.
    let signs = |&(row, _): &(&str, usize)| -> Option<Vec<bool>> {
        if is_compact {
            return Some(row.trim().chars().map(is_punctuation).collect());
        }
        row.split_whitespace()
            .map(|word| (is_sign(word) || !word.contains(is_punctuation)).then(|| is_sign(word)))
            .collect()
    };
    let Some(signs) = rows.iter().map(signs).collect::<Option<Vec<_>>>() else { return false };
    let count = |row: &Vec<bool>| row.iter().filter(|&&is_sign| is_sign).count();
    // Separators stand in the same columns of every row. If there are empty fields, they at least occur equally often
    // in every row.
    signs.iter().map(Vec::len).all_equal()
        && !signs.iter().all_equal()
        && !(signs.iter().map(count).all_equal() && count(&signs[0]) > 1)
}

/// The rows of a game ID of Simon Tatham's Fifteen, such as `3x2:1,5,2,4,0,3`: the width, the height and the tiles.
fn game_id(line: &str) -> Option<Result<Vec<Row<'_>>>> {
    let (size, tiles) = line.split_once([':', '#'])?;
    let (width, height) = size.split_once('x')?;
    let (width, height) = (width.parse::<usize>().ok()?, height.parse::<usize>().ok()?);
    if line.contains('#') {
        let message =
            "this is a random seed, which only the game can turn into a board: copy its game ID, which has a `:`";
        return Some(Err(Error::new(message)));
    }
    let cells: Vec<&str> = tiles.split(',').map(str::trim).collect();
    if width.checked_mul(height) != Some(cells.len()) {
        let found = counted(cells.len(), "cell");
        return Some(Err(Error::new(format!("this game ID is for a board of {width}×{height}, but it has {found}"))));
    }
    Some(Ok(cells.chunks(width).map(|cells| Row { text: tiles, cells: cells.to_vec(), indent: 0 }).collect()))
}

/// Whether the line is a border such as `+---+---+`, or the like in box-drawing characters.
fn is_border(line: &str) -> bool {
    let is_rule = |c: char| "-=─━═".contains(c);
    line.chars().all(|c| is_rule(c) || c.is_whitespace() || "+|:".contains(c) || ('─'..='╿').contains(&c))
        && line.matches(is_rule).count() > 1
}

fn inside_bars(line: &str) -> &str {
    line.trim().strip_prefix(BARS).and_then(|line| line.strip_suffix(BARS)).unwrap_or(line)
}
