//! Limits, progress and cancelling.
//!
//! A [`Control`] is the caller's handle. A `Watch` adds one search's limits to it, and is what
//! the engines and table builders poll.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// Follows and cancels searches. Clones share one cancel flag, and may go to other threads.
#[derive(Clone, Default)]
pub struct Control {
    pub(crate) cancelled: Arc<AtomicBool>,
    observer: Option<Arc<Observer>>,
}

type Observer = dyn Fn(Progress<'_>) + Send + Sync;

/// What a search is doing.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Progress<'a> {
    /// A distance table is being built.
    #[non_exhaustive]
    Building {
        /// Which table, in words.
        table: &'a str,
        /// The pass over it that has begun, from 1.
        pass: u32,
    },
    /// The search has gone deeper.
    #[non_exhaustive]
    Searching {
        /// The fewest moves not yet ruled out.
        lower_bound: u64,
        /// Positions expanded so far for this start.
        expanded: u64,
    },
    /// The shortest length is known, and its solutions are being listed or counted.
    #[non_exhaustive]
    Gathering {
        /// The moves in each of them.
        length: u64,
    },
    /// A fault that does not change the answer, such as a cache that cannot be written.
    Warning(&'a str),
}

impl Control {
    /// A handle that nobody has cancelled, and that reports to nobody.
    pub fn new() -> Self {
        Self::default()
    }

    /// Calls `observer` as work goes on, from whichever thread does it.
    #[must_use]
    pub fn on_progress(mut self, observer: impl Fn(Progress<'_>) + Send + Sync + 'static) -> Self {
        self.observer = Some(Arc::new(observer));
        self
    }

    /// Stops every search that has this handle or a clone of it, now or later.
    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    /// Whether [`cancel`](Self::cancel) has been called.
    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }
}

impl fmt::Debug for Control {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Control").field("cancelled", &self.cancelled).finish_non_exhaustive()
    }
}

/// Why work ended before its answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stop {
    /// The time limit was reached.
    Time,
    /// Going on would pass the memory limit.
    Memory,
    /// [`Control::cancel`] was called.
    Cancelled,
}

#[derive(Clone, Copy)]
pub(crate) struct Watch<'a> {
    control: &'a Control,
    deadline: Option<Instant>,
    /// Bytes that the holder may have in use.
    pub memory: u64,
    pub threads: usize,
}

impl<'a> Watch<'a> {
    pub fn new(control: &'a Control, time: Option<Duration>, memory: u64, threads: usize) -> Self {
        let deadline = time.and_then(|time| Instant::now().checked_add(time));
        Self { control, deadline, memory, threads }
    }

    /// The same limits, for one who shares the memory with `bytes` held elsewhere.
    pub fn beside(self, bytes: u64) -> Self {
        Self { memory: self.memory.saturating_sub(bytes), ..self }
    }

    pub fn check(&self) -> Result<(), Stop> {
        if self.control.is_cancelled() {
            Err(Stop::Cancelled)
        } else if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            Err(Stop::Time)
        } else {
            Ok(())
        }
    }

    pub fn allow(&self, bytes: u64) -> Result<(), Stop> {
        if bytes <= self.memory { Ok(()) } else { Err(Stop::Memory) }
    }

    pub fn seconds_left(&self) -> f64 {
        self.deadline.map_or(f64::INFINITY, |end| end.saturating_duration_since(Instant::now()).as_secs_f64())
    }

    pub fn report(&self, progress: Progress<'_>) {
        if let Some(observer) = &self.control.observer {
            observer(progress);
        }
    }
}

/// Spaces out a hot loop's looks at the clock, by the bytes that it has handled.
#[derive(Default)]
pub(crate) struct Pace(usize);

impl Pace {
    #[inline(always)]
    pub fn is_due(&mut self, bytes: usize) -> bool {
        self.0 += bytes;
        let is_due = self.0 >= 1 << 15;
        if is_due {
            self.0 = 0;
        }
        is_due
    }

    #[inline(always)]
    pub fn after(&mut self, bytes: usize, watch: &Watch<'_>) -> Result<(), Stop> {
        if self.is_due(bytes) { watch.check() } else { Ok(()) }
    }
}
