//! Runs the solver without the GIL, while Python can still follow and stop it.
//!
//! The search runs on the calling thread, since starting another would take longer than solving an easy puzzle. Python
//! handles signals only when its main thread asks it to, so the search asks now and then, as it checks its limits.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

use fewest::report::ProgressLine;
use fewest::wording::counted;
use fewest::{Control, Progress, Solver};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::errors::warn;
use crate::keywords::Limits;

/// How often a search takes the GIL. That may cost Python's switch interval of 5 ms, if other threads are busy.
const POLL_INTERVAL: Duration = Duration::from_millis(100);

/// The solver of the last call, whose tables the next call may use. One that each `Puzzle` kept would hold a copy of
/// the tables for each board of a list.
static IDLE_SOLVER: Mutex<Option<Solver>> = Mutex::new(None);

fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

#[pyfunction]
pub fn release_memory() {
    lock(&IDLE_SOLVER).take();
}

/// What a search and Python tell each other. No lock is held while Python runs, as it may start another search.
pub struct Link {
    caller: ThreadId,
    progress: Option<Py<PyAny>>,
    cancel: Option<Py<PyAny>>,
    control: Control,
    state: Mutex<State>,
}

struct State {
    last_poll: Instant,
    status: Status,
    warnings: Vec<String>,
    /// The first exception that a signal's handler or a callback has raised.
    exception: Option<PyErr>,
}

/// The fields of `fewest.Progress`.
#[derive(Clone, Default)]
struct Status {
    line: ProgressLine,
    lower_bound: u64,
    length: Option<u64>,
    expanded: u64,
    layers: Option<Vec<u64>>,
}

impl Link {
    /// Calls Python. An exception stops the search, and is raised when that has ended.
    pub fn call<T>(&self, call: impl FnOnce(Python<'_>) -> PyResult<T>) -> Option<T> {
        if lock(&self.state).exception.is_some() {
            return None;
        }
        match Python::try_attach(call) {
            Some(Ok(result)) => return Some(result),
            Some(Err(exception)) => lock(&self.state).exception = Some(exception),
            // The interpreter is shutting down.
            None => {}
        }
        self.control.cancel();
        None
    }

    fn should_stop(&self) -> bool {
        if thread::current().id() != self.caller || lock(&self.state).last_poll.elapsed() < POLL_INTERVAL {
            return false;
        }
        let should_stop = self.call(|py| {
            py.check_signals()?;
            self.cancel.as_ref().map_or(Ok(false), |is_set| is_set.bind(py).call0()?.is_truthy())
        });
        lock(&self.state).last_poll = Instant::now();
        should_stop.unwrap_or(true)
    }

    fn follow(&self, progress: &Progress<'_>) {
        if let Progress::Warning { message, .. } = *progress {
            return lock(&self.state).warnings.push(message.into());
        }
        self.tell(|status| {
            status.line.follow(progress);
            match *progress {
                Progress::Searching { lower_bound, expanded, .. } => {
                    (status.lower_bound, status.expanded) = (lower_bound, expanded);
                }
                Progress::Found { length, .. } => status.length = Some(length),
                Progress::Gathering { length, .. } => (status.lower_bound, status.length) = (length, Some(length)),
                _ => {}
            }
        });
    }

    pub fn follow_census(&self, layers: &[u64]) {
        self.tell(|status| {
            status.expanded = layers.iter().sum();
            status.line.work =
                format!("{} in {}", counted(status.expanded, "position"), counted(layers.len(), "layer"));
            status.layers = Some(layers.into());
        });
    }

    /// Changes the status and hands it to the callback, if there is one.
    fn tell(&self, change: impl FnOnce(&mut Status)) {
        let Some(callback) = &self.progress else { return };
        let status = {
            let status = &mut lock(&self.state).status;
            change(status);
            status.clone()
        };
        self.call(|py| {
            let fields = PyDict::new(py);
            fields.set_item("text", status.line.to_string())?;
            fields.set_item("lower_bound", status.lower_bound)?;
            fields.set_item("length", status.length)?;
            fields.set_item("expanded", status.expanded)?;
            fields.set_item("layers", status.layers)?;
            let progress = py.import("fewest._results")?.call_method("Progress", (), Some(&fields))?;
            callback.call1(py, (progress,)).map(drop)
        });
    }
}

/// What some work has returned, and the exception that cut it short, if one did.
pub struct Outcome<T> {
    pub result: T,
    pub exception: Option<PyErr>,
}

impl<T> Outcome<T> {
    pub fn unless_raised(self) -> PyResult<T> {
        self.exception.map_or(Ok(self.result), Err)
    }
}

/// Does `work` within the `limits`, and then issues its warnings.
pub fn run<T: Send>(py: Python<'_>, limits: Limits, work: impl FnOnce(&mut Solver, &Link) -> T + Send) -> Outcome<T> {
    let Limits { mut options, progress, cancel } = limits;
    let status = Status { line: ProgressLine::searching(), ..Status::default() };
    let state = Mutex::new(State { last_poll: Instant::now(), status, warnings: Vec::new(), exception: None });
    let link = Arc::new(Link { caller: thread::current().id(), progress, cancel, control: Control::new(), state });
    let (follower, poller) = (link.clone(), link.clone());
    options.control = link
        .control
        .clone()
        .on_progress(move |progress| follower.follow(&progress))
        .cancel_when(move || poller.should_stop());

    let idle = lock(&IDLE_SOLVER).take();
    let mut solver = idle.unwrap_or_else(|| Solver::new(Default::default()));
    *solver.options_mut() = options;
    let result = py.detach(|| work(&mut solver, &link));
    // The idle solver must not keep the callbacks alive.
    solver.options_mut().control = link.control.clone();
    *lock(&IDLE_SOLVER) = Some(solver);

    let (warnings, exception) = {
        let state = &mut *lock(&link.state);
        (std::mem::take(&mut state.warnings), state.exception.take())
    };
    let exception = exception.or_else(|| warnings.iter().find_map(|message| warn(py, message).err()));
    Outcome { result, exception }
}
