//! One start of a puzzle, and what can be done from it.

use std::borrow::Cow;
use std::ops::ControlFlow;
use std::sync::Arc;

use fewest::report::Report;
use fewest::{Entry, Error, Game, Notation, Position, Solution};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use pythonize::pythonize;
use serde_json::{Value, json};

use crate::errors::{input_error, spell_hint};
use crate::keywords::Limits;
use crate::results::Answer;
use crate::search;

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

    pub fn invalid(puzzle: Arc<fewest::Puzzle>, line: usize, error: Error) -> Self {
        let in_batch = InBatch { line: Some(line), ..InBatch::default() };
        Self { puzzle, notation: Notation::default(), position: Err(error), in_batch }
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
    /// Solves it as one of so many `starts` that are left. With `receive`, that gets each solution, and the answer none.
    /// It also returns the exception that cut the search short, so that the answer so far can be attached to it.
    #[pyo3(signature = (keywords, starts = 0, receive = None))]
    fn solve(
        own: &Bound<'_, Self>,
        keywords: &Bound<'_, PyDict>,
        starts: u64,
        receive: Option<Py<PyAny>>,
    ) -> PyResult<(Answer, Option<PyErr>)> {
        let Self { puzzle, notation, position, in_batch } = own.get();
        let mut limits = Limits::read_to_solve(keywords, in_batch.slack, in_batch.max_length)?;
        limits.options.notation = *notation;
        // Whoever receives the solutions one by one does not wait for their count.
        limits.options.count &= receive.is_none();
        let outcome = search::run(own.py(), limits, |solver, link| {
            let position = position.as_ref().map_err(Error::clone)?;
            solver.foresee(starts);
            let Some(receive) = &receive else { return solver.solve(puzzle, position) };
            solver.solve_each(puzzle, position, |solution| {
                let received = link.call(|py| receive.call1(py, (pythonize(py, &fields(&solution))?,)).map(drop));
                received.map_or(ControlFlow::Break(()), ControlFlow::Continue)
            })
        });
        match outcome.result {
            Err(error) if position.is_ok() => Err(input_error(error)),
            answer => Ok((Answer { start: own.clone().unbind(), answer }, outcome.exception)),
        }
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

fn fields(solution: &Solution) -> Value {
    let Solution { moves, before, after, end, positions, .. } = solution;
    let positions: Option<Vec<_>> =
        (!positions.is_empty()).then(|| positions.iter().map(ToString::to_string).collect());
    json!({"moves": moves, "before": before, "after": after, "end": end.to_string(), "positions": positions})
}
