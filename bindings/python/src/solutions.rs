//! An iterator over solutions. The library hands them to a callback, so the search needs a thread of its own.

use std::ops::ControlFlow;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex};

use fewest::report::Report;
use fewest::{Answer, Error, Position, Puzzle, Stop};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pythonize::pythonize;
use serde_json::{Value, json};

use crate::errors::{IncompleteError, input_error};
use crate::keywords::Limits;
use crate::search::{Link, POLL_INTERVAL, lock};

/// The search waits when it is so many solutions ahead of its reader.
const MOST_WAITING: usize = 256;

enum Item {
    Solution(Value),
    End(Box<Result<Answer, Error>>),
}

/// Dropping it ends the search.
#[pyclass(frozen, module = "fewest._native")]
pub struct Solutions {
    items: Mutex<Receiver<Item>>,
    link: Arc<Link>,
    /// A process that is forked from this one does not have the search's thread.
    process: u32,
}

impl Solutions {
    pub fn begin(puzzle: Arc<Puzzle>, start: Position, limits: Limits) -> PyResult<Self> {
        let ((link, options), (sender, items)) = (Link::new(limits), mpsc::sync_channel(MOST_WAITING));
        let own = link.clone();
        std::thread::Builder::new().spawn(move || {
            let pending = Answer::pending(&options);
            let report = Report::new(&puzzle, &start, &pending);
            let send = |solution| {
                let sent = sender.send(Item::Solution(json!(report.solution(&solution))));
                sent.map_or(ControlFlow::Break(()), ControlFlow::Continue)
            };
            let answer = own.search(options, |solver| solver.solve_each(&puzzle, &start, send));
            // It fails if the iterator has been dropped, and then nobody wants the answer.
            let _ = sender.send(Item::End(Box::new(answer)));
        })?;
        Ok(Self { items: Mutex::new(items), link, process: std::process::id() })
    }
}

#[pymethods]
impl Solutions {
    /// Waits for the next solution. After the last one it returns `None`, once.
    fn take<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        if std::process::id() != self.process {
            return Err(PyRuntimeError::new_err("these solutions belong to the process that asked for them"));
        }
        let answer = loop {
            // A traceback may keep this iterator alive, so an exception must end the search itself.
            self.link.poll(py).inspect_err(|_| self.link.cancel())?;
            match py.detach(|| lock(&self.items).recv_timeout(POLL_INTERVAL)) {
                Ok(Item::Solution(solution)) => return Ok(Some(pythonize(py, &solution)?)),
                Ok(Item::End(answer)) => break *answer,
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Err(PyRuntimeError::new_err("the search has failed")),
            }
        };
        self.link.finish(py).map_or(Ok(()), Err)?;
        let answer = answer.map_err(input_error)?;
        match answer.stopped {
            // A length that the user has ruled out leaves nothing out.
            None | Some(Stop::Length) => Ok(None),
            Some(_) => Err(IncompleteError::new_err(answer.reason.unwrap_or_default())),
        }
    }
}

impl Drop for Solutions {
    fn drop(&mut self) {
        self.link.cancel();
    }
}
