//! Moves as text. A [`Player`] follows a position move by move, since a sliding move's spelling depends on it.

use super::sequence;
use super::slides::Slides;
use crate::error::{Error, Result};
use crate::puzzle::{Move, Position, Puzzle, Rules, Shuffles};
use crate::wording::{listed, quoted};

/// How a move is written on a grid of one-cell tiles with one empty cell. Other puzzles have one way only.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Notation {
    /// `U`, `D`, `R` or `L`: the way that the tile goes.
    #[default]
    Tile,
    /// `U`, `D`, `R` or `L`: the way that the empty cell goes.
    Blank,
    /// The label of the tile that moves, or of the last of a push.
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
        let puzzle = self.admit(start)?;
        let mut player = Player::new(&puzzle, start, notation)?;
        let (length, fault) = player.play_text(moves, true).map_err(|error| error.within(moves))?;
        let (legal, end) = (fault.is_none(), player.position);
        let solved = legal && puzzle.targets(start).are_met_by(&end);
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
            self.scramble_origin().ok_or_else(|| Error::new("a scramble needs one complete goal to start from"))?;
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
    pub puzzle: &'a Puzzle,
    pub position: Position,
    speech: Speech<'a>,
}

#[derive(Clone)]
enum Speech<'a> {
    Slides(Slides<'a>),
    /// With the last move.
    Shuffles(&'a Shuffles, Option<usize>),
}

/// A well-formed move that cannot be made, and why.
type Illegal<'t> = (&'t str, String);

impl<'a> Player<'a> {
    pub fn new(puzzle: &'a Puzzle, start: &'a Position, notation: Notation) -> Result<Self> {
        let speech = match &puzzle.rules {
            Rules::Sliding(board) => Speech::Slides(Slides::new(board, start, notation)),
            Rules::Permutation(shuffles) => Speech::Shuffles(shuffles, None),
        };
        if notation == Notation::Blank && !matches!(&speech, Speech::Slides(slides) if slides.is_by_letter()) {
            return Err(Error::new("the notation `blank` needs a grid of one-cell tiles with exactly one empty cell"));
        }
        Ok(Self { puzzle, position: start.clone(), speech })
    }

    /// How `step` is written in the present position.
    pub fn spell(&self, step: &Move) -> String {
        match (&self.speech, step) {
            (Speech::Shuffles(shuffles, _), &Move::Shuffle(index)) => shuffles.moves[index].name.clone(),
            (Speech::Slides(slides), step) => slides.spell(&self.position, step),
            _ => unreachable!("a move of another kind of puzzle"),
        }
    }

    /// `strict` holds the move to the metric and the puzzle's choice of moves.
    pub fn play(&mut self, step: &Move, strict: bool) -> Result<(), String> {
        if let (Speech::Shuffles(shuffles, last), &Move::Shuffle(next)) = (&mut self.speech, step)
            && let Some(last) = last.replace(next).filter(|&last| shuffles.banned.contains(&[last, next]))
        {
            return Err(format!("it is forbidden straight after {}", shuffles.moves[last].name));
        }
        self.puzzle.play(&mut self.position, step, strict)?;
        if let Speech::Slides(slides) = &mut self.speech {
            slides.follow(step);
        }
        Ok(())
    }

    /// Plays moves up to the first that is not legal, and counts them. All are read first, so that a typing error is always reported as one.
    fn play_text<'t>(&mut self, text: &'t str, strict: bool) -> Result<(u64, Option<Illegal<'t>>)> {
        match &self.speech {
            Speech::Slides(slides) => {
                let read = |word| Ok((slides.read(word).map_err(|error| error.at(text, word))?, word));
                let moves = words(slides, text).into_iter().map(read).collect::<Result<Vec<_>>>()?;
                Ok(play_each(moves, |written| {
                    let Speech::Slides(slides) = &self.speech else { unreachable!("the speech is still the board's") };
                    let step = slides.resolve(&self.position, &written)?;
                    self.play(&step, strict)
                }))
            }
            &Speech::Shuffles(shuffles, _) if strict => Ok(play_each(sequence::read(text, shuffles)?, |power| {
                let names = || listed(shuffles.moves.iter().map(|named| &named.name));
                let index = shuffles
                    .move_of(power)
                    .ok_or_else(|| format!("in the metric {} the moves are {}", self.puzzle.metric, names()))?;
                self.play(&Move::Shuffle(index), true)
            })),
            &Speech::Shuffles(shuffles, _) => {
                let moves = sequence::read(text, shuffles)?;
                self.position.shuffle(&shuffles.first_grip(moves.iter().map(|&(power, _)| power)), &shuffles.ways);
                Ok(play_each(moves, |power| shuffles.play(&mut self.position, &shuffles.shuffle(power))))
            }
        }
    }
}

fn play_each<'t, T>(
    moves: Vec<(T, &'t str)>,
    mut play: impl FnMut(T) -> Result<(), String>,
) -> (u64, Option<Illegal<'t>>) {
    let count = moves.len() as u64;
    let fault = (0..).zip(moves).find_map(|(made, (step, word))| Some((made, (word, play(step).err()?))));
    fault.map_or((count, None), |(made, fault)| (made, Some(fault)))
}

/// Cuts at spaces, and at commas and semicolons that are not part of a move.
fn words<'t>(slides: &Slides<'_>, text: &'t str) -> Vec<&'t str> {
    let mut words = Vec::new();
    for mut rest in text.split_whitespace() {
        while !rest.is_empty() {
            let own = slides.own_commas(rest);
            let (word, after) = rest.split_at(rest[own..].find([',', ';']).map_or(rest.len(), |end| own + end));
            words.extend(slides.split_run(word));
            rest = after.get(1..).unwrap_or_default();
        }
    }
    words.retain(|word| !word.is_empty());
    words
}
