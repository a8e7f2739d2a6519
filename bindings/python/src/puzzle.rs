//! A puzzle that has been read, and the work that needs no start of its own.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use fewest::{BatchReader, Distances, Error, ExploreOptions, Notation, PuzzleKind, ScrambleError, Setup, Source};
use itertools::Itertools;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use pythonize::{depythonize, pythonize};
use serde_json::{Value, json};

use crate::errors::{IncompleteError, input_error, warn, with_hints};
use crate::keywords::{self, Limits};
use crate::results::Census;
use crate::search;
use crate::start::Start;

#[pyclass(frozen, module = "fewest._native")]
pub struct Puzzle {
    puzzle: Arc<fewest::Puzzle>,
    notation: Notation,
    /// Whether the user has chosen the metric, so that a file of scrambles may not.
    keeps_metric: bool,
    /// What the puzzle was read from, so that it can be read again with other changes.
    source: Arc<PuzzleSource>,
}

enum PuzzleSource {
    /// A name of the catalog, a board, or the text of a file.
    Text(String),
    File {
        text: String,
        path: PathBuf,
    },
    Keys(Value),
}

impl PuzzleSource {
    fn file(path: &Path) -> Result<Self, Error> {
        Ok(Self::File { text: Source::open(path)?.text()?, path: path.into() })
    }

    fn read(&self, setup: &Setup) -> Result<fewest::Puzzle, Error> {
        match self {
            Self::Text(text) => setup.read(text),
            Self::File { text, path } => setup
                .read_file(text, path, |beside| Source::open(beside))
                .map_err(|error| error.with_origin(path.display())),
            Self::Keys(keys) => fewest::Puzzle::from_keys(keys),
        }
    }
}

impl Puzzle {
    fn read(source: Arc<PuzzleSource>, changes: &Bound<'_, PyDict>, is_for_batch: bool) -> PyResult<Self> {
        let mut setup = keywords::setup(changes)?;
        setup.batch = is_for_batch;
        let puzzle = changes.py().detach(|| setup.apply(source.read(&setup)?)).map_err(input_error)?;
        Ok(Self { puzzle: Arc::new(puzzle), notation: setup.notation, keeps_metric: setup.metric.is_some(), source })
    }

    fn starts_of(&self, py: Python<'_>, source: Source<'_>) -> PyResult<Vec<Start>> {
        let (name, mut starts) = (source.name().to_owned(), Vec::new());
        let mut reader = BatchReader::new(&self.puzzle, source).map_err(input_error)?;
        reader.keeps_metric = self.keeps_metric;
        while let Some((batch, _)) = reader.read().map_err(input_error)? {
            batch.warnings.iter().try_for_each(|warning| warn(py, &format!("{name}: {warning}")))?;
            starts.extend(batch.map(|entry| Start::of_entry(&self.puzzle, self.notation, entry)));
            py.check_signals()?;
        }
        Ok(starts)
    }
}

#[pymethods]
impl Puzzle {
    /// The `source` is a string, a dictionary or a path.
    #[new]
    fn new(source: &Bound<'_, PyAny>, changes: &Bound<'_, PyDict>) -> PyResult<Self> {
        let py = source.py();
        let source = match source.extract::<&str>() {
            Ok(text) if Setup::names_file(text).map_err(input_error)? => PuzzleSource::file(Path::new(text)),
            Ok(text) => Ok(PuzzleSource::Text(text.into())),
            Err(_) if source.is_instance_of::<PyDict>() => Ok(PuzzleSource::Keys(depythonize(source)?)),
            Err(_) => PuzzleSource::file(&source.extract::<PathBuf>()?),
        };
        let own = Self::read(Arc::new(source.map_err(input_error)?), changes, false)?;
        for (index, warning) in own.puzzle.warnings().iter().enumerate() {
            warn(py, &with_hints(warning, own.puzzle.hints(index)))?;
        }
        Ok(own)
    }

    /// The puzzle of the same source, with these `changes` in place of its own.
    fn changed(&self, changes: &Bound<'_, PyDict>, is_for_batch: bool) -> PyResult<Self> {
        Self::read(self.source.clone(), changes, is_for_batch)
    }

    #[getter]
    fn name(&self) -> Option<&str> {
        self.puzzle.name()
    }

    #[getter]
    fn kind(&self) -> &'static str {
        match self.puzzle.kind() {
            PuzzleKind::Permutation => "permutation",
            PuzzleKind::Blocks => "blocks",
            _ => "tiles",
        }
    }

    #[getter]
    fn metric(&self) -> String {
        self.puzzle.metric().to_string()
    }

    #[getter]
    fn own_start(&self) -> Option<String> {
        self.puzzle.start().map(ToString::to_string)
    }

    /// How many cells its own start has.
    #[getter]
    fn cells(&self) -> Option<usize> {
        self.puzzle.start().map(|start| start.cells().len())
    }

    fn to_toml(&self) -> String {
        self.puzzle.to_toml()
    }

    fn svg(&self) -> PyResult<String> {
        fewest::report::puzzle_svg(&self.puzzle).map_err(input_error)
    }

    /// The start that `text` is, or else the puzzle's own.
    fn start(&self, text: Option<&str>) -> PyResult<Start> {
        let position = match text {
            Some(text) => self.puzzle.position(text).map_err(|error| error.with_origin("start")),
            None => self
                .puzzle
                .start()
                .cloned()
                .ok_or_else(|| Error::new("this puzzle has no start: give one with `start=...` or `scramble=...`")),
        };
        Ok(Start::new(self.puzzle.clone(), self.notation, position.map_err(input_error)?))
    }

    /// The start that `text` is, as this `line` of a batch. If it `may_be_moves`, it may also be a scramble.
    fn start_in_batch(&self, text: &str, line: usize, may_be_moves: bool) -> Start {
        let position = self.puzzle.position(text).or_else(|error| {
            // The reader of batches tells moves from a position, and so knows which of the two was mistyped.
            let is_read_again = may_be_moves && self.puzzle.kind() == PuzzleKind::Permutation;
            let entry = is_read_again.then(|| self.puzzle.batch(text).exactly_one().ok()).flatten();
            entry.map_or(Err(error), |entry| entry.start.map(|(_, position)| position))
        });
        Start::on_line(self.puzzle.clone(), self.notation, position, line)
    }

    fn invalid_start(&self, message: &str, line: usize) -> Start {
        Start::on_line(self.puzzle.clone(), self.notation, Err(Error::new(message)), line)
    }

    fn starts_of_file(&self, py: Python<'_>, path: PathBuf) -> PyResult<Vec<Start>> {
        self.starts_of(py, Source::open(path).map_err(input_error)?)
    }

    fn starts_of_text(&self, py: Python<'_>, text: &str) -> PyResult<Vec<Start>> {
        self.starts_of(py, Source::new("the batch", text.as_bytes()))
    }

    fn explore(
        &self,
        hardest: bool,
        all_layouts: bool,
        work_dir: Option<PathBuf>,
        keywords: &Bound<'_, PyDict>,
    ) -> PyResult<Census> {
        let outcome = search::run(keywords.py(), Limits::read_to_explore(keywords)?, |solver, link| {
            let (mut options, on_layer) = (ExploreOptions::default(), |layers: &[u64]| link.follow_census(layers));
            (options.hardest, options.all_layouts) = (hardest, all_layouts);
            options.work_dir = work_dir.as_deref();
            options.on_layer = Some(&on_layer);
            solver.explore(&self.puzzle, options)
        });
        Ok(Census { puzzle: self.puzzle.clone(), census: outcome.unless_raised()?.map_err(input_error)? })
    }

    /// Up to `number` scrambles, and why there are no more if they are fewer.
    fn scramble<'py>(
        &self,
        number: usize,
        seed: Option<u64>,
        distance: Option<&str>,
        keywords: &Bound<'py, PyDict>,
    ) -> PyResult<(Bound<'py, PyAny>, Option<String>)> {
        let distances = distance.map(str::parse::<Distances>).transpose();
        let (distances, mut found) =
            (distances.map_err(|error| input_error(error.with_origin("distance")))?, Vec::new());
        let outcome = search::run(keywords.py(), Limits::read(keywords)?, |solver, _| {
            let mut keep = |scramble: Value| {
                found.push(scramble);
                if found.len() < number { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            };
            match distances {
                _ if number == 0 => Ok(()),
                Some(distances) => solver.scramble_each_at(&self.puzzle, distances, seed, |level| keep(json!(level))),
                None => solver.scramble_each(&self.puzzle, seed, |start| keep(json!({"position": start.to_string()}))),
            }
        });
        let shortfall = match outcome.unless_raised()? {
            Err(error @ (ScrambleError::Invalid(_) | ScrambleError::Impossible(_))) => {
                return Err(input_error(error.into()));
            }
            ended => ended.err().map(|error| error.to_string()),
        };
        Ok((pythonize(keywords.py(), &found)?, shortfall))
    }

    fn heuristics<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let heuristics = py.detach(|| fewest::Solver::new(Default::default()).heuristics(&self.puzzle));
        let fields = |own: fewest::HeuristicInfo| json!({"name": own.name, "description": own.description, "table_bytes": own.table_bytes, "build_seconds": own.build_seconds});
        Ok(pythonize(py, &heuristics.map_err(input_error)?.into_iter().map(fields).collect::<Vec<_>>())?)
    }

    /// Returns what each set of tables that is ready is, and its bytes.
    fn build_tables(&self, heuristic: Option<String>, keywords: &Bound<'_, PyDict>) -> PyResult<Vec<(String, u64)>> {
        let mut limits = Limits::read(keywords)?;
        limits.options.heuristic = heuristic;
        let outcome = search::run(keywords.py(), limits, |solver, _| solver.build_tables(&self.puzzle));
        let built = outcome.unless_raised()?.map_err(input_error)?;
        match (built.unwritten, built.stopped) {
            (Some(error), _) => Err(error.into()),
            (None, Some(stop)) => Err(IncompleteError::new_err((stop.to_string(), built.ready))),
            (None, None) => Ok(built.ready),
        }
    }
}
