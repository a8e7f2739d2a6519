//! Keeps searches on other threads from calling Python while it shuts down.
//!
//! Before version 3.14, Python then ends any thread that asks for the GIL, by unwinding its stack. If that stack has a
//! search under a callback, the process aborts.

use std::sync::OnceLock;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

use pyo3::prelude::*;

/// A callback that does not return within this time is taken to be waiting for ever.
const MOST_WAIT: Duration = Duration::from_secs(2);

static EXITING_THREAD: OnceLock<ThreadId> = OnceLock::new();
static CALLS: AtomicUsize = AtomicUsize::new(0);

/// Calls Python for a search that runs on the thread `caller`, unless another thread is ending the program.
pub fn call_unless_exiting<T>(caller: ThreadId, call: impl FnOnce(Python<'_>) -> T) -> Option<T> {
    CALLS.fetch_add(1, SeqCst);
    let may_call = EXITING_THREAD.get().is_none_or(|&exiting| exiting == caller);
    let result = may_call.then(|| Python::try_attach(call)).flatten();
    CALLS.fetch_sub(1, SeqCst);
    result
}

/// The package registers this with `atexit`. It waits for the callbacks that are under way.
#[pyfunction]
pub fn prepare_exit(py: Python<'_>) {
    EXITING_THREAD.get_or_init(|| thread::current().id());
    let began = Instant::now();
    py.detach(|| {
        // A change of the count, unlike a load, is sure to be ordered after the store above.
        while CALLS.fetch_add(0, SeqCst) > 0 && began.elapsed() < MOST_WAIT {
            thread::sleep(Duration::from_millis(1));
        }
    });
}
