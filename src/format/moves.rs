//! Moves as text. A [`Player`] follows a position move by move, since a tile move's spelling depends on it.

use hashbrown::HashMap;

use crate::error::{Error, Result};
use crate::puzzle::{Board, Direction, Label, Move, Position, Puzzle, Rules, Shuffles};
use crate::wording::{counted, quoted};

/// How a move is written on a board with one empty cell. Other puzzles have one way only.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Notation {
    /// `U`, `D`, `R` or `L`: the way that the tile goes.
    #[default]
    Tile,
    /// `U`, `D`, `R` or `L`: the way that the empty cell goes.
    Blank,
    /// The label of the tile that moves.
    Piece,
}

/// What [`Puzzle::check`] found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Verdict {
    /// Whether every move could be made.
    pub legal: bool,
    /// Whether they are legal and end at the goal.
    pub solved: bool,
    /// The moves that were made: all, or those before the first that is not legal.
    pub length: u64,
    /// The position after them.
    pub end: Position,
    /// Why they are no solution, in one sentence.
    pub reason: Option<String>,
}

impl Puzzle {
    /// Plays `moves` from `start`. Text that is no move at all is an error; a move that cannot be made is a verdict.
    pub fn check(&self, start: &Position, moves: &str, notation: Notation) -> Result<Verdict> {
        self.admit(start)?;
        let mut player = Player::new(self, start, notation)?;
        let (length, fault) = player.play_text(moves, true).map_err(|error| error.within(moves))?;
        let (legal, end) = (fault.is_none(), player.position);
        let solved = legal && self.goal.targets(start).are_met_by(&end);
        let reason = match fault {
            Some((word, fault)) => Some(format!("Move {}, {}, is not legal: {fault}.", length + 1, quoted(word))),
            None => (!solved).then(|| "The moves are legal, but they do not end at the goal.".into()),
        };
        Ok(Verdict { legal, solved, length, end, reason })
    }

    /// The position that `moves` make of the goal, which must be one complete position.
    ///
    /// They may be any of the puzzle's moves or their powers, whatever a solution is limited to.
    pub fn scrambled(&self, moves: &str, notation: Notation) -> Result<Position> {
        let goal =
            self.goal.complete().ok_or_else(|| Error::new("a scramble needs one complete goal to start from"))?;
        let mut player = Player::new(self, goal, notation)?;
        match player.play_text(moves, false).map_err(|error| error.within(moves))? {
            (made, Some((word, fault))) => {
                Err(Error::new(format!("move {}, {}, is not legal: {fault}", made + 1, quoted(word)))
                    .at(moves, word)
                    .within(moves))
            }
            (_, None) => Ok(player.position),
        }
    }
}

#[derive(Clone)]
pub(crate) struct Player<'a> {
    puzzle: &'a Puzzle,
    notation: Notation,
    pub position: Position,
    /// The empty cell, on a board that has just one.
    blank: Option<usize>,
    copies: HashMap<&'a Label, usize>,
}

/// A well-formed move that cannot be made, and why.
type Illegal<'t> = (&'t str, String);

/// A tile move as it is written.
struct Written<'t> {
    label: Option<&'t str>,
    /// Row and column, from 1.
    cell: Option<(usize, usize)>,
    /// The way that the tile goes.
    direction: Option<Direction>,
    steps: usize,
}

impl<'a> Player<'a> {
    pub fn new(puzzle: &'a Puzzle, start: &'a Position, notation: Notation) -> Result<Self> {
        let blank = start.only_empty_cell();
        if notation == Notation::Blank && blank.is_none() {
            return Err(Error::new("the notation `blank` needs a board with exactly one empty cell"));
        }
        let mut copies = HashMap::new();
        start.labels().for_each(|label| *copies.entry(label).or_insert(0) += 1);
        Ok(Self { puzzle, notation, position: start.clone(), blank, copies })
    }

    /// How `step` is written in the present position.
    pub fn spell(&self, step: Move) -> String {
        match (&self.puzzle.rules, step) {
            (Rules::Tiles(board), Move::Slide { cell, direction }) => {
                let piece = || match self.position.cells[cell].label() {
                    Some(label) if self.copies[label] == 1 => label.to_string(),
                    _ => {
                        format!("{}@{},{}", self.position.symbol(cell), cell / board.width + 1, cell % board.width + 1)
                    }
                };
                match (self.blank, self.notation) {
                    (None, _) => format!("{}:{}", piece(), direction.letter()),
                    (_, Notation::Tile) => direction.letter().into(),
                    (_, Notation::Blank) => direction.opposite().letter().into(),
                    (_, Notation::Piece) => piece(),
                }
            }
            (Rules::Permutation(shuffles), Move::Shuffle(index)) => shuffles.moves[index].name.clone(),
            _ => unreachable!("a move of another kind of puzzle"),
        }
    }

    pub fn play(&mut self, step: Move) -> Result<(), String> {
        self.puzzle.play(&mut self.position, step)?;
        self.follow_blank(step);
        Ok(())
    }

    fn follow_blank(&mut self, step: Move) {
        if let (Some(blank), Move::Slide { cell, .. }) = (&mut self.blank, step) {
            *blank = cell;
        }
    }

    /// Plays moves up to the first that is not legal, and counts them. `strict` holds them to the metric.
    fn play_text<'t>(&mut self, text: &'t str, strict: bool) -> Result<(u64, Option<Illegal<'t>>)> {
        let (mut made, mut fault) = (0, None);
        for word in self.words(text) {
            // Past a fault the rest is only read, so that a typing error is always reported as one.
            let played = match &self.puzzle.rules {
                Rules::Tiles(board) => {
                    let written = self.read_slide(word).map_err(|error| error.at(text, word))?;
                    fault.is_none().then(|| self.slide(board, &written, strict))
                }
                Rules::Permutation(shuffles) => {
                    let pull = shuffles.reads_as(word).ok_or_else(|| shuffles.unknown(word).at(text, word))?;
                    fault.is_none().then(|| self.shuffle(shuffles, pull, strict))
                }
            };
            match played {
                Some(Ok(())) => made += 1,
                Some(Err(why)) => fault = Some((word, why)),
                None => {}
            }
        }
        Ok((made, fault))
    }

    /// Cuts at spaces, at commas and semicolons that are not part of a move, and inside runs such as `DDL`.
    fn words<'t>(&self, text: &'t str) -> Vec<&'t str> {
        let by_letter = self.blank.is_some() && self.notation != Notation::Piece;
        let mut words = Vec::new();
        for mut rest in text.split_whitespace() {
            while !rest.is_empty() {
                let own = if self.is_name(rest) { rest.len() } else { self.first_word(rest) };
                let (word, after) = rest.split_at(own);
                let is_run = by_letter
                    && word.starts_with(char::is_alphabetic)
                    && word.chars().all(|c| c.is_ascii_digit() || "UDRLudrl".contains(c));
                if is_run {
                    let starts = word.match_indices(char::is_alphabetic).map(|(start, _)| start);
                    words.extend(
                        starts.clone().zip(starts.skip(1).chain([word.len()])).map(|(start, end)| &word[start..end]),
                    );
                } else if !word.is_empty() {
                    words.push(word);
                }
                rest = after.get(1..).unwrap_or_default();
            }
        }
        words
    }

    fn is_name(&self, word: &str) -> bool {
        match &self.puzzle.rules {
            Rules::Tiles(_) => {
                word.len() < 200
                    && self.has_label(word.split([':', '@']).next().unwrap_or(word))
                    && word.starts_with([',', ';'])
            }
            Rules::Permutation(shuffles) => word.len() < 200 && shuffles.reads_as(word).is_some(),
        }
    }

    /// The length of the first move of `text`. The comma of `o@1,3` ends none, nor does one inside a label.
    fn first_word(&self, text: &str) -> usize {
        let label = text.bytes().take(200).position(|byte| matches!(byte, b':' | b'@')).unwrap_or(text.len());
        let mut from = if label < 200 && self.has_label(&text[..label]) { label } else { 0 };
        if text[from..].starts_with('@') {
            from += text[from..].find(',').map_or(0, |comma| comma + 1);
        }
        text[from..].find([',', ';']).map_or(text.len(), |end| from + end)
    }

    fn has_label(&self, label: &str) -> bool {
        self.copies.contains_key(&Label::from(label))
    }

    fn read_slide<'t>(&self, word: &'t str) -> Result<Written<'t>> {
        let by_letter = self.blank.is_some() && self.notation != Notation::Piece;
        let form = match (self.blank, self.notation) {
            (None, _) => "write a tile and its direction, such as B:R",
            (_, Notation::Piece) => "write the label of a tile",
            _ => "write U, D, R or L, or choose the notation `piece`",
        };
        let malformed = || Error::new(format!("{} is not a move: {form}", quoted(word)));
        let (piece, route) = match word.split_once(':') {
            Some((piece, route)) => (Some(piece), Some(route)),
            None if by_letter => (None, Some(word)),
            None if self.blank.is_some() => (Some(word), None),
            None => return Err(malformed()),
        };
        let (mut direction, steps) = route
            .map_or(Some((None, 1)), |route| read_route(route).map(|(way, steps)| (Some(way), steps)))
            .ok_or_else(malformed)?;
        if piece.is_none() && self.notation == Notation::Blank {
            direction = direction.map(Direction::opposite);
        }
        let (label, cell) = match piece.map(|piece| (piece, piece.split_once('@'))) {
            Some((_, Some((label, place)))) => {
                let cell = place.split_once(',').and_then(|(row, column)| row.parse().ok().zip(column.parse().ok()));
                (Some(label), Some(cell.ok_or_else(malformed)?))
            }
            other => (other.map(|(label, _)| label), None),
        };
        match label {
            Some(label) if !self.has_label(label) => Err(Error::new(format!("there is no tile {}", quoted(label)))),
            _ => Ok(Written { label, cell, direction, steps }),
        }
    }

    fn slide(&mut self, board: &Board, written: &Written<'_>, strict: bool) -> Result<(), String> {
        if written.steps != 1 {
            return Err(format!(
                "it makes {}, and in the metric step a move is one tile going one cell",
                counted(written.steps, "step")
            ));
        }
        let is_meant = |&(cell, direction): &(usize, Direction)| {
            written.direction.is_none_or(|way| way == direction)
                && written
                    .label
                    .is_none_or(|label| self.position.cells[cell].label().is_some_and(|other| &**other == label))
                && written.cell.is_none_or(|place| place == (cell / board.width + 1, cell % board.width + 1))
        };
        let empty: Vec<usize> = self.blank.map_or_else(|| self.position.empty_cells().collect(), |blank| vec![blank]);
        let into = |to: usize| {
            Direction::ALL.into_iter().filter_map(move |way| Some((board.beside(to, way.opposite())?, way)))
        };
        let meant: Vec<(usize, Direction)> = empty.into_iter().flat_map(into).filter(is_meant).collect();
        let way = written.direction.map_or(String::new(), |way| format!(" {}", way.word()));
        let (cell, direction) = match (&meant[..], written.label, written.cell) {
            ([only], ..) => *only,
            ([], None, _) => return Err(format!("no tile can go{way}")),
            ([], Some(label), None) => return Err(format!("{label} has no empty cell to go{way} to")),
            ([], Some(label), Some((row, column))) => {
                return Err(format!("no {label} can go{way} from row {row}, column {column}"));
            }
            (_, label, _) => {
                return Err(format!(
                    "more than one {0} could be meant, so name its cell, as in {0}@1,3",
                    label.unwrap_or_default()
                ));
            }
        };
        let step = Move::Slide { cell, direction };
        if strict {
            return self.play(step);
        }
        board.slide_any_way(&mut self.position, cell, direction)?;
        self.follow_blank(step);
        Ok(())
    }

    fn shuffle(&mut self, shuffles: &Shuffles, pull: Vec<usize>, strict: bool) -> Result<(), String> {
        if strict && !shuffles.moves.iter().any(|shuffle| shuffle.pull == pull) {
            let names = crate::wording::listed(shuffles.moves.iter().map(|shuffle| &shuffle.name));
            return Err(format!("in the metric {} the moves are {names}", self.puzzle.metric));
        }
        self.position.pull(&pull);
        Ok(())
    }
}

/// The first direction of `R`, `right`, `R2` or `RRD`, and how many steps that is.
fn read_route(route: &str) -> Option<(Direction, usize)> {
    if let Some(direction) = Direction::named(route) {
        return Some((direction, 1));
    }
    let letters = route.trim_end_matches(|c: char| c.is_ascii_digit());
    let directions =
        (0..letters.len()).map(|index| Direction::named(letters.get(index..=index)?)).collect::<Option<Vec<_>>>()?;
    let times: usize = if letters.len() == route.len() { 1 } else { route[letters.len()..].parse().ok()? };
    Some((*directions.first()?, (directions.len() - 1).saturating_add(times)))
}
