//! One start of a puzzle, and what can be done from it.

use std::borrow::Cow;
use std::sync::Arc;

use fewest::report::Report;
use fewest::{Entry, Error, Game, Notation, Position};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use pythonize::pythonize;

use crate::errors::{input_error, spell_hint};
use crate::keywords::Limits;
use crate::results::Answer;
use crate::search;
use crate::solutions::Solutions;

#[pyclass(frozen, module = "fewest._native")]
pub struct Start {
    puzzle: Arc<fewest::Puzzle>,
    notation: Notation,
    /// Only a start of a batch can be invalid.
    position: Result<Position, Error>,
    in_batch: InBatch,
}

/// What a batch says of a start, besides its position.
#[derive(Default)]
struct InBatch {
    line: Option<usize>,
    name: Option<String>,
    slack: Option<u64>,
    max_length: Option<u64>,
    is_random: bool,
}

impl Start {
    pub fn new(puzzle: Arc<fewest::Puzzle>, notation: Notation, position: Position) -> Self {
        Self { puzzle, notation, position: Ok(position), in_batch: InBatch::default() }
    }

    pub fn on_line(
        puzzle: Arc<fewest::Puzzle>,
        notation: Notation,
        position: Result<Position, Error>,
        line: usize,
    ) -> Self {
        Self { puzzle, notation, position, in_batch: InBatch { line: Some(line), ..InBatch::default() } }
    }

    pub fn of_entry(puzzle: &Arc<fewest::Puzzle>, notation: Notation, entry: Entry<'_>) -> Self {
        let Entry { line, name, start, slack, max_length, is_random, .. } = entry;
        let in_batch = InBatch { line: Some(line), name: name.map(Into::into), slack, max_length, is_random };
        let (puzzle, position) = match start {
            Ok((Cow::Borrowed(own), position)) if std::ptr::eq(own, &**puzzle) => (puzzle.clone(), Ok(position)),
            Ok((own, position)) => (Arc::new(own.into_owned()), Ok(position)),
            Err(error) => (puzzle.clone(), Err(error)),
        };
        Self { puzzle, notation, position, in_batch }
    }

    fn position(&self) -> PyResult<&Position> {
        self.position.as_ref().map_err(|error| input_error(error.clone()))
    }

    fn limits(&self, keywords: &Bound<'_, PyDict>) -> PyResult<Limits> {
        let mut limits = Limits::read_to_solve(keywords, self.in_batch.slack, self.in_batch.max_length)?;
        limits.options.notation = self.notation;
        Ok(limits)
    }

    pub fn report<'a>(&'a self, answer: &'a Result<fewest::Answer, Error>) -> Report<'a> {
        let mut report = match (&self.position, answer) {
            (Ok(position), Ok(answer)) => Report::new(&self.puzzle, position, answer),
            (Err(error), _) | (_, Err(error)) => Report::invalid(&self.puzzle, error),
        };
        let InBatch { line, name, is_random, .. } = &self.in_batch;
        (report.line, report.name, report.shows_start) = (*line, name.as_deref(), *is_random);
        report.spell_hint = Some(spell_hint);
        report
    }
}

#[pymethods]
impl Start {
    /// Solves it as one of so many `starts` that are left. It also returns the exception that cut the search short, so
    /// that the answer so far can be attached to it.
    fn solve(own: &Bound<'_, Self>, keywords: &Bound<'_, PyDict>, starts: u64) -> PyResult<(Answer, Option<PyErr>)> {
        let Self { puzzle, position, .. } = own.get();
        let outcome = search::run(own.py(), own.get().limits(keywords)?, |solver, _| {
            solver.foresee(starts);
            solver.solve(puzzle, position.as_ref().map_err(Error::clone)?)
        });
        // A fault of a keyword would only repeat for every later start of a batch.
        let blames_keyword = |error: &Error| error.origin().is_some_and(|name| keywords.contains(name).unwrap_or(true));
        let is_for_line = |error: &Error| own.get().in_batch.line.is_some() && !blames_keyword(error);
        match outcome.result {
            Err(error) if !is_for_line(&error) => Err(input_error(error)),
            answer => Ok((Answer { start: own.clone().unbind(), answer }, outcome.exception)),
        }
    }

    fn solutions(&self, keywords: &Bound<'_, PyDict>) -> PyResult<Solutions> {
        let mut limits = self.limits(keywords)?;
        // Whoever takes the solutions one by one does not wait for their count.
        limits.options.count = false;
        Solutions::begin(self.puzzle.clone(), self.position()?.clone(), limits)
    }

    fn check<'py>(&self, py: Python<'py>, solution: &str) -> PyResult<Bound<'py, PyAny>> {
        let position = self.position()?;
        let verdict = py.detach(|| self.puzzle.check(position, solution, self.notation));
        let verdict = verdict.map_err(|error| input_error(error.with_origin("solution")))?;
        Ok(pythonize(py, &verdict)?)
    }

    /// The name of each legal move, and the position that it leads to.
    fn successors(&self) -> PyResult<Vec<(String, String)>> {
        let game = Game::new(&self.puzzle, self.position()?, self.notation).map_err(input_error)?;
        let after = |legal: fewest::Move| {
            let mut game = game.clone();
            game.play(&legal).map(|()| (legal.name().to_owned(), game.position().to_string()))
        };
        game.legal_moves().map(after).collect::<Result<_, _>>().map_err(input_error)
    }

    fn rows(&self) -> PyResult<Vec<Vec<String>>> {
        let position = self.position()?;
        let mut cells = position.cells().iter().enumerate().map(|(place, cell)| match position.orientation(place) {
            Some(twist @ 1..) => format!("{}+{twist}", cell.symbol()),
            _ => cell.symbol().to_owned(),
        });
        Ok(position.row_lengths().iter().map(|&length| cells.by_ref().take(length).collect()).collect())
    }
}
