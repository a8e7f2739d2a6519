//! Runs the solver without the GIL, while Python can still follow and stop it.
//!
//! The search runs on the calling thread, since starting another would take longer than solving an easy puzzle. Python
//! handles signals only when its main thread asks it to, so the search asks now and then, as it checks its limits.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

use fewest::report::ProgressLine;
use fewest::wording::counted;
use fewest::{Control, Options, Progress, Solver};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::errors::warn;
use crate::exit::call_unless_exiting;
use crate::keywords::Limits;

/// How often a search takes the GIL. That may cost Python's switch interval of 5 ms, if other threads are busy.
pub const POLL_INTERVAL: Duration = Duration::from_millis(100);

/// The solver of the last call, whose tables the next call may use. One that each `Puzzle` kept would hold a copy of
/// the tables for each board of a list.
static IDLE_SOLVER: Mutex<Option<Solver>> = Mutex::new(None);

pub fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

#[pyfunction]
pub fn release_memory() {
    lock(&IDLE_SOLVER).take();
}

/// What a search and Python tell each other. No lock is held while Python runs, as it may start another search.
pub struct Link {
    /// The thread that runs the search, which may have others work for it.
    searcher: OnceLock<ThreadId>,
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
    expanded: u64,
    layers: Option<Vec<u64>>,
}

impl Link {
    /// A link to the callbacks of `limits`, and the options that remain.
    pub fn new(Limits { options, progress, cancel }: Limits) -> (Arc<Self>, Options) {
        let status = Status { line: ProgressLine::searching(), ..Status::default() };
        let state = Mutex::new(State { last_poll: Instant::now(), status, warnings: Vec::new(), exception: None });
        (Arc::new(Self { searcher: OnceLock::new(), progress, cancel, control: Control::new(), state }), options)
    }

    /// Does `work` on this thread, which must not hold the GIL.
    pub fn search<T>(self: &Arc<Self>, mut options: Options, work: impl FnOnce(&mut Solver) -> T) -> T {
        let (follower, poller, searcher) = (self.clone(), self.clone(), thread::current().id());
        self.searcher.get_or_init(|| searcher);
        options.control = self.control.clone().on_progress(move |progress| follower.follow(&progress));
        options.control =
            options.control.cancel_when(move || thread::current().id() == searcher && poller.should_stop());

        let idle = lock(&IDLE_SOLVER).take();
        let mut solver = idle.unwrap_or_else(|| Solver::new(Options::default()));
        *solver.options_mut() = options;
        // The last batch may have been left unfinished.
        solver.foresee(0);
        let result = work(&mut solver);
        // The idle solver must not keep the callbacks alive.
        solver.options_mut().control = self.control.clone();
        *lock(&IDLE_SOLVER) = Some(solver);
        result
    }

    /// Issues the warnings of a search that has ended, and returns the exception that cut it short, if one did.
    pub fn finish(&self, py: Python<'_>) -> Option<PyErr> {
        let (warnings, exception) = {
            let state = &mut *lock(&self.state);
            (std::mem::take(&mut state.warnings), state.exception.take())
        };
        exception.or_else(|| warnings.iter().find_map(|message| warn(py, message).err()))
    }

    pub fn cancel(&self) {
        self.control.cancel();
    }

    /// Lets Python handle its signals, and cancels the search if the user's event has been set.
    pub fn poll(&self, py: Python<'_>) -> PyResult<()> {
        py.check_signals()?;
        if self.cancel.as_ref().map_or(Ok(false), |is_set| is_set.bind(py).call0()?.is_truthy())? {
            self.cancel();
        }
        Ok(())
    }

    /// Calls Python from the search. An exception stops the search, and is raised when that has ended.
    fn call(&self, call: impl FnOnce(Python<'_>) -> PyResult<()>) {
        let Some(&searcher) = self.searcher.get().filter(|_| !self.control.is_cancelled()) else { return };
        match call_unless_exiting(searcher, call) {
            Some(Ok(())) => return,
            Some(Err(exception)) => _ = lock(&self.state).exception.get_or_insert(exception),
            None => {}
        }
        self.cancel();
    }

    fn should_stop(&self) -> bool {
        if lock(&self.state).last_poll.elapsed() >= POLL_INTERVAL {
            self.call(|py| self.poll(py));
            lock(&self.state).last_poll = Instant::now();
        }
        self.control.is_cancelled()
    }

    fn follow(&self, progress: &Progress<'_>) {
        if let Progress::Warning { message, .. } = *progress {
            return lock(&self.state).warnings.push(message.into());
        }
        self.tell(|status| {
            status.line.follow(progress);
            if let Progress::Searching { expanded, .. } = *progress {
                status.expanded = expanded;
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
            fields.set_item("lower_bound", status.line.lower_bound())?;
            fields.set_item("length", status.line.length())?;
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
    let (link, options) = Link::new(limits);
    let result = py.detach(|| link.search(options, |solver| work(solver, &link)));
    Outcome { result, exception: link.finish(py) }
}
