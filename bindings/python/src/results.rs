//! Finished work, which can still be written as text, as a picture or as a page.

use std::io;
use std::sync::Arc;

use fewest::Error;
use fewest::report::{CensusReport, Report};
use pyo3::prelude::*;
use pythonize::pythonize;

use crate::errors::{input_error, spell_hint};
use crate::start::Start;

fn written(write: impl FnOnce(&mut Vec<u8>) -> io::Result<()>) -> PyResult<String> {
    let mut text = Vec::new();
    write(&mut text)?;
    Ok(String::from_utf8_lossy(&text).trim_end().into())
}

#[pyclass(frozen, module = "fewest._native")]
pub struct Answer {
    pub start: Py<Start>,
    /// It is an error for an invalid start of a batch.
    pub answer: Result<fewest::Answer, Error>,
}

impl Answer {
    fn report(&self) -> Report<'_> {
        self.start.get().report(&self.answer)
    }
}

#[pymethods]
impl Answer {
    fn fields<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        Ok(pythonize(py, &self.report())?)
    }

    fn text(&self) -> PyResult<String> {
        written(|text| self.report().write_text(text))
    }

    fn svg(&self) -> PyResult<String> {
        self.report().svg().map_err(input_error)
    }

    fn html(&self) -> PyResult<String> {
        self.report().html().map_err(input_error)
    }
}

#[pyclass(frozen, module = "fewest._native")]
pub struct Census {
    pub puzzle: Arc<fewest::Puzzle>,
    pub census: fewest::Census,
}

impl Census {
    fn report(&self) -> CensusReport<'_> {
        let mut report = CensusReport::new(&self.puzzle, &self.census);
        report.spell_hint = Some(spell_hint);
        report
    }
}

#[pymethods]
impl Census {
    fn fields<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        Ok(pythonize(py, &self.report())?)
    }

    fn text(&self) -> PyResult<String> {
        written(|text| self.report().write_text(text))
    }

    fn svg(&self) -> String {
        self.report().svg()
    }

    fn html(&self) -> PyResult<String> {
        self.report().html().map_err(input_error)
    }
}
