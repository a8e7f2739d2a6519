//! How a sliding move is written: `D`, `D2`, `7`, `B:RRD`, `o@1,3:R2` or `B:4-5-7`.
//!
//! Other tools' forms are read too: slidy's `R2U2L`, Michael Fogleman's `B+2`, and ThinkFun's `XR3`.

use std::borrow::Cow;
use std::iter::RepeatN;
use std::sync::Arc;

use hashbrown::HashMap;

use super::notation::Notation;
use crate::error::{Error, Result};
use crate::puzzle::{Board, Cell, Direction, Label, Metric, Position, RawMove, Shape};
use crate::wording::quoted;

/// The greatest number of moves that one word such as `R12` may stand for, so that a short text cannot fill the memory.
const MOST_STEPS: usize = 100;

#[derive(Clone)]
pub struct Slides<'a> {
    board: Cow<'a, Board>,
    notation: Notation,
    /// The empty cell, on a grid of tiles that has just one.
    blank: Option<usize>,
    /// How many cells have each label.
    copies: Arc<HashMap<Label, usize>>,
}

/// A parsed move that has not yet been matched to a position.
#[derive(Clone)]
pub struct Written<'t> {
    label: Option<&'t str>,
    /// The piece's row and column, counted from 1, if they are given.
    place: Option<(usize, usize)>,
    going: Going,
    /// Whether the move is in another program's notation, where a number counts cells, whatever the metric.
    counts_cells: bool,
}

#[derive(Clone)]
enum Going {
    /// No direction is given. The tile slides towards the blank, and pushes any tiles in between.
    Unsaid,
    /// Each direction, with the number that follows it.
    Ways(Vec<(Direction, usize)>),
    /// A car slides this many cells along its length. Forward is right or down.
    Along { is_forward: bool, cells: usize },
    /// The cells of a route on a graph.
    Cells(Vec<usize>),
}

impl<'a> Slides<'a> {
    pub fn new(board: Cow<'a, Board>, start: &Position, notation: Notation) -> Self {
        let blank = start.only_empty_cell().filter(|_| !board.is_graph() && board.has_only_tiles(start));
        let mut copies = HashMap::new();
        start.labels().for_each(|label| *copies.entry(label.clone()).or_insert(0) += 1);
        Self { board, notation, blank, copies: Arc::new(copies) }
    }

    pub fn is_by_letter(&self) -> bool {
        self.blank.is_some() && self.notation != Notation::Piece
    }

    /// Updates the blank's cell after a move has been made.
    pub fn follow(&mut self, step: &RawMove) {
        self.blank = self.blank.map(|_| self.last_tile(step));
    }

    fn last_tile(&self, step: &RawMove) -> usize {
        match *step {
            RawMove::Route(ref route) => route[0],
            RawMove::Push { front, way, tiles } => self.board.line(front, way, tiles).last().unwrap_or(front),
            RawMove::Permutation(_) => unreachable!("a move of another kind of puzzle"),
        }
    }

    pub fn spell(&self, position: &Position, step: &RawMove) -> String {
        let board = &*self.board;
        let piece = |cell: usize| match position.cells[cell].label() {
            Some(label) if self.copies[label] == 1 || board.blocks().is_some() => label.to_string(),
            _ => format!("{}@{},{}", position.symbol(cell), cell / board.width + 1, cell % board.width + 1),
        };
        let letter =
            |way: Direction| if self.notation == Notation::Blank { way.opposite().letter() } else { way.letter() };
        let (first, ways) = match *step {
            RawMove::Route(ref route) if board.is_graph() => {
                let cells: Vec<String> = route.iter().map(|cell| (cell + 1).to_string()).collect();
                return format!("{}:{}", position.symbol(route[0]), cells.join("-"));
            }
            RawMove::Route(ref route) => {
                (route[0], route.windows(2).filter_map(|hop| board.direction(hop[0], hop[1])).map(letter).collect())
            }
            RawMove::Push { front, way, tiles: 1 } => (front, letter(way).to_owned()),
            RawMove::Push { front, way, tiles } => (front, format!("{}{tiles}", letter(way))),
            RawMove::Permutation(_) => unreachable!("a move of another kind of puzzle"),
        };
        match (self.blank, self.notation) {
            (None, _) => format!("{}:{ways}", piece(first)),
            (_, Notation::Piece) => piece(self.last_tile(step)),
            _ => ways,
        }
    }

    fn has_label(&self, label: &str) -> bool {
        self.copies.contains_key(&Label::from(label))
    }

    /// The length of the prefix of `text` in which a comma does not end the first move, because it belongs to a label
    /// or to a place such as `o@1,3`.
    pub fn own_commas(&self, text: &str) -> usize {
        let label = text.bytes().take(200).position(|byte| matches!(byte, b':' | b'@')).unwrap_or(text.len());
        let from = if label < 200 && self.has_label(&text[..label]) { label } else { 0 };
        from + text[from..].find(',').filter(|_| text[from..].starts_with('@')).map_or(0, |comma| comma + 1)
    }

    /// The moves of a run such as `DDL`, or else the word itself.
    pub fn split_run<'t>(&self, word: &'t str) -> Vec<&'t str> {
        let is_run = self.is_by_letter()
            && word.starts_with(char::is_alphabetic)
            && word.chars().all(|c| c.is_ascii_digit() || "UDRLudrl".contains(c));
        if is_run { at_letters(word).collect() } else { vec![word] }
    }

    pub fn read<'t>(&self, word: &'t str) -> Result<Written<'t>> {
        let (board, noun) = (&*self.board, self.board.piece_noun());
        let form = match (self.blank, self.notation) {
            _ if board.is_graph() => "write a tile and its cells, such as B:4-5".into(),
            (None, _) => format!("write a {noun} and its route, such as B:R"),
            (_, Notation::Piece) => "write the label of a tile".into(),
            _ => "write U, D, R or L, or choose the notation `piece`".into(),
        };
        let malformed = || Error::new(format!("{} is not a move: {form}", quoted(word)));
        if let Some(written) = self.read_car(word) {
            return Ok(written);
        }
        let (piece, route) = match word.split_once(':') {
            Some((piece, route)) => (Some(piece), Some(route)),
            None if self.is_by_letter() => (None, Some(word)),
            None if self.blank.is_some() => (Some(word), None),
            None => return Err(malformed()),
        };
        let going = match route {
            None => Going::Unsaid,
            Some(route) if board.is_graph() => Going::Cells(read_cells(route).ok_or_else(malformed)?),
            Some(route) => {
                let is_blanks = piece.is_none() && self.notation == Notation::Blank;
                let ways = read_ways(route).ok_or_else(malformed)?.into_iter();
                Going::Ways(ways.map(|(way, times)| (if is_blanks { way.opposite() } else { way }, times)).collect())
            }
        };
        let (label, place) = match piece.map(|piece| (piece, piece.split_once('@'))) {
            Some((_, Some((label, place)))) => {
                let place = place.split_once(',').and_then(|(row, column)| row.parse().ok().zip(column.parse().ok()));
                (Some(label), Some(place.ok_or_else(malformed)?))
            }
            other => (other.map(|(label, _)| label), None),
        };
        match (label, &going) {
            (Some(label), _) if !self.has_label(label) => {
                Err(Error::new(format!("there is no {noun} {}", quoted(label))))
            }
            (_, Going::Cells(cells)) if cells.iter().any(|&cell| cell >= board.walls.len()) => Err(Error::new(
                format!("{} is not a move: the cells are counted from 1 to {}", quoted(word), board.walls.len()),
            )),
            _ => Ok(Written { label, place, going, counts_cells: label.is_none() }),
        }
    }

    /// Reads `B+2` or `B-1`, and `BR2` or `BU1`, as moves of a block.
    fn read_car<'t>(&self, word: &'t str) -> Option<Written<'t>> {
        self.board.blocks().filter(|_| self.blank.is_none() && !word.contains(':'))?;
        let head = word.trim_end_matches(|c: char| c.is_ascii_digit());
        let cells = word[head.len()..].parse().ok().filter(|&cells| cells > 0)?;
        let (label, sign) = head.split_at(head.char_indices().next_back()?.0);
        let going = match sign {
            "+" | "-" => Going::Along { is_forward: sign == "+", cells },
            letter => Going::Ways(vec![(Direction::named(letter)?, cells)]),
        };
        self.has_label(label).then_some(Written { label: Some(label), place: None, going, counts_cells: true })
    }

    /// Expands one written move into the moves of `metric`. For example, `R2` becomes `R R` unless the metric has a
    /// single move that goes so far.
    pub fn in_metric<'t>(&self, mut written: Written<'t>, metric: Metric) -> RepeatN<Written<'t>> {
        let is_one_move = if written.label.is_some() { metric != Metric::Step } else { metric == Metric::Push };
        let longest = self.board.width.max(self.board.height());
        let cells = match &mut written.going {
            Going::Along { cells, .. } => Some(cells),
            Going::Ways(ways) if ways.len() == 1 => Some(&mut ways[0].1),
            _ => None,
        };
        // A number that is too large for the board is not expanded. It stays one move, which is then reported as
        // illegal.
        let cells = cells.filter(|cells| written.counts_cells && !is_one_move && **cells <= longest.min(MOST_STEPS));
        let times = cells.map_or(1, |cells| std::mem::replace(cells, 1));
        std::iter::repeat_n(written, times)
    }

    /// Finds the move that `written` means in `position`, or says why there is none.
    pub fn resolve(&self, position: &Position, written: &Written<'_>) -> Result<RawMove, String> {
        let (board, label) = (&*self.board, written.label.unwrap_or_default());
        let is_meant = |&cell: &usize| {
            position.cells[cell].label().is_some_and(|other| written.label.is_none_or(|label| label == &**other))
                && written.place.is_none_or(|place| place == (cell / board.width + 1, cell % board.width + 1))
        };
        let ways = match &written.going {
            Going::Cells(route) if is_meant(&route[0]) => return Ok(RawMove::Route(route.clone())),
            Going::Cells(route) => return Err(format!("{label} is not in {}", board.describe(route[0]))),
            Going::Unsaid => {
                let fronts = Direction::ALL
                    .into_iter()
                    .filter_map(|way| Some((board.beside(self.blank?, way.opposite())?, way)));
                let pushes = fronts.flat_map(|(front, way)| {
                    let line = board.line(front, way, usize::MAX).zip(1..);
                    line.filter(|(cell, _)| is_meant(cell)).map(move |(_, tiles)| RawMove::Push { front, way, tiles })
                });
                return only(pushes.collect(), label, || format!("{label} is not in line with the empty cell"));
            }
            &Going::Along { is_forward, cells } => {
                let places: Vec<usize> = (0..position.cells.len()).filter(is_meant).collect();
                let way = match Shape::of(&places, board.width).bar_axis() {
                    Some(axis) if axis == Direction::Down.axis() => Direction::Down,
                    Some(_) => Direction::Right,
                    None => return Err(format!("{label} is no bar, so write its way, as in {label}:R")),
                };
                &vec![(if is_forward { way } else { way.opposite() }, cells)]
            }
            Going::Ways(ways) => ways,
        };
        let (way, number) = ways[0];
        let mut cells: Vec<usize> = match (self.blank, written.label) {
            (Some(blank), None) => board.beside(blank, way.opposite()).into_iter().collect(),
            _ => (0..position.cells.len()).filter(is_meant).collect(),
        };
        if cells.len() > 1 && board.blocks().is_none() {
            cells.retain(|&cell| board.beside(cell, way).is_some_and(|next| position.cells[next] == Cell::Empty));
        } else if board.blocks().is_some() && !cells.is_empty() {
            cells = position.cells[cells[0]]
                .label()
                .into_iter()
                .flat_map(|label| position.cells_of(label))
                .take(1)
                .collect();
        }
        let first = only(cells, label, || match written.place {
            Some((row, column)) => format!("there is no {label} in row {row}, column {column}"),
            None => format!("no {} can go {}", written.label.unwrap_or("tile"), way.word()),
        })?;
        // After a single direction, a number says how many tiles are pushed. Blocks cannot push, so for them it repeats
        // the direction.
        if ways.len() == 1 && (board.blocks().is_none() || self.blank.is_some()) {
            return Ok(RawMove::Push { front: first, way, tiles: number });
        }
        let mut route = vec![first];
        for way in ways.iter().flat_map(|&(way, times)| std::iter::repeat_n(way, times)) {
            let next = board.beside(route[route.len() - 1], way);
            route.push(next.ok_or_else(|| format!("{} has no room to go {}", position.symbol(first), way.word()))?);
        }
        Ok(RawMove::Route(route))
    }
}

fn only<T>(mut meant: Vec<T>, label: &str, why_none: impl FnOnce() -> String) -> Result<T, String> {
    match (meant.pop(), meant.is_empty()) {
        (Some(only), true) => Ok(only),
        (Some(_), false) => Err(format!("more than one {label} could be meant, so name its cell, as in {label}@1,3")),
        (None, _) => Err(why_none()),
    }
}

/// Splits `word` before each letter except the first.
fn at_letters(word: &str) -> impl Iterator<Item = &str> {
    let cuts = word.match_indices(char::is_alphabetic).map(|(cut, _)| cut).filter(|&cut| cut > 0);
    [0].into_iter().chain(cuts.clone()).zip(cuts.chain([word.len()])).map(|(start, end)| &word[start..end])
}

/// Reads a route such as `R`, `right`, `R2` or `RRD`.
fn read_ways(route: &str) -> Option<Vec<(Direction, usize)>> {
    let read = |part: &str| {
        let (way, digits) = part.split_at(part.trim_end_matches(|c: char| c.is_ascii_digit()).len());
        Direction::named(way).zip(if digits.is_empty() {
            Some(1)
        } else {
            digits.parse().ok().filter(|&number| number > 0)
        })
    };
    read(route).map(|way| vec![way]).or_else(|| at_letters(route).map(read).collect())
}

/// Reads a route such as `4-5-7`, and returns its cells counted from 0.
fn read_cells(route: &str) -> Option<Vec<usize>> {
    let cells: Vec<usize> =
        route.split('-').map(|cell| cell.parse::<usize>().ok()?.checked_sub(1)).collect::<Option<_>>()?;
    (cells.len() > 1).then_some(cells)
}
