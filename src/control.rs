//! Limits, progress and cancelling.
//!
//! A [`Control`] is the caller's handle. `Limits` adds one search's deadline, memory and threads to it, and is what
//! the engines and table builders check.

use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use crate::platform::Instant;

/// Follows and cancels searches. Clones share one cancel flag, and may go to other threads.
///
/// ```
/// use fewest::{Control, Options, Progress, Puzzle, Solver, Stop};
///
/// let (handle, mut options) = (Control::new(), Options::default());
/// options.control = handle.clone().on_progress(move |progress| {
///     if let Progress::Searching { lower_bound: 20.., .. } = progress {
///         handle.cancel();
///     }
/// });
/// let puzzle = Puzzle::named("klotski")?;
/// let answer = Solver::new(options).solve(&puzzle, puzzle.start().unwrap())?;
/// assert_eq!(answer.stopped, Some(Stop::Cancelled));
/// assert!(answer.lower_bound >= Some(20));
/// # Ok::<(), fewest::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Control {
    pub(crate) cancelled: Arc<AtomicBool>,
    observer: Option<Arc<Observer>>,
    condition: Option<Arc<dyn Fn() -> bool + Send + Sync>>,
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
    /// There is a solution that is not yet proved shortest.
    #[non_exhaustive]
    Found {
        /// How many moves it has.
        length: u64,
        /// The moves themselves.
        moves: FoundMoves<'a>,
    },
    /// At this pace a proof would take days, and [`Options::quick`](crate::Options::quick) would serve. It comes once.
    #[non_exhaustive]
    OutOfReach {
        /// The fewest moves not yet ruled out.
        lower_bound: u64,
        /// The moves of the best solution so far.
        length: u64,
    },
    /// The shortest length is known, and its solutions are being listed or counted.
    #[non_exhaustive]
    Gathering {
        /// The moves in each of them.
        length: u64,
    },
    /// A fault that does not change the answer, such as a cache that cannot be written.
    #[non_exhaustive]
    Warning {
        /// What has happened.
        message: &'a str,
    },
}

/// The moves of a solution that has just been found. It displays as [`Solution::moves`](crate::Solution::moves) reads.
///
/// They are replayed and written only when it is displayed, since a solution may have millions.
#[derive(Clone, Copy)]
pub struct FoundMoves<'a>(pub(crate) &'a (dyn Fn() -> String + Sync));

impl fmt::Display for FoundMoves<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0())
    }
}

impl fmt::Debug for FoundMoves<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("FoundMoves").finish_non_exhaustive()
    }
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

    /// Asks `condition` whenever a search checks its limits, and [cancels](Self::cancel) once it holds. This serves a
    /// program that has no other thread to cancel from. Each thread of a search asks many times in a millisecond, so
    /// the condition must be quick.
    ///
    /// ```
    /// let mut options = fewest::Options::default();
    /// options.control = fewest::Control::new().cancel_when(|| true);
    /// let puzzle = fewest::Puzzle::named("klotski")?;
    /// let answer = fewest::Solver::new(options).solve(&puzzle, puzzle.start().unwrap())?;
    /// assert_eq!(answer.stopped, Some(fewest::Stop::Cancelled));
    /// # Ok::<(), fewest::Error>(())
    /// ```
    #[must_use]
    pub fn cancel_when(mut self, condition: impl Fn() -> bool + Send + Sync + 'static) -> Self {
        self.condition = Some(Arc::new(condition));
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Stop {
    /// The time limit was reached.
    Time,
    /// Going on would pass the memory limit.
    Memory,
    /// [`Control::cancel`] was called.
    Cancelled,
    /// No solution is as short as [`Options::max_length`](crate::Options::max_length).
    Length,
}

/// One search's limits. Checking them only checks: it never does other work.
#[derive(Clone, Copy)]
pub(crate) struct Limits<'a> {
    control: &'a Control,
    /// Whether only warnings and tables are reported.
    is_muted: bool,
    deadline: Option<Instant>,
    /// Bytes that the holder may have in use.
    pub memory: u64,
    pub threads: usize,
    /// No table is begun that is expected to take longer.
    pub most_table_seconds: f64,
    /// Bytes that the tables on disk may take.
    pub cache_size: u64,
}

impl<'a> Limits<'a> {
    pub fn new(control: &'a Control, time: Option<Duration>, memory: u64, threads: usize) -> Self {
        let deadline = time.and_then(|time| Instant::now().checked_add(time));
        Self {
            control,
            is_muted: false,
            deadline,
            memory,
            threads,
            most_table_seconds: f64::INFINITY,
            cache_size: u64::MAX,
        }
    }

    pub fn unlimited() -> Self {
        static NEVER: LazyLock<Control> = LazyLock::new(Control::new);
        Self::new(&NEVER, None, u64::MAX, 1)
    }

    /// The same limits, with a deadline that is at most so many `seconds` from now.
    pub fn within(self, seconds: f64) -> Self {
        let end = Duration::try_from_secs_f64(seconds).ok().and_then(|time| Instant::now().checked_add(time));
        Self { deadline: self.deadline.into_iter().chain(end).min(), ..self }
    }

    /// The same limits for a search that is a part of another, and whose own progress would mislead the user.
    pub fn muted(self) -> Self {
        Self { is_muted: true, ..self }
    }

    pub fn with_memory(self, memory: u64) -> Self {
        Self { memory, ..self }
    }

    /// The same limits, less the `bytes` of memory that are held elsewhere.
    pub fn beside(self, bytes: u64) -> Self {
        Self { memory: self.memory.saturating_sub(bytes), ..self }
    }

    pub fn check(&self) -> Result<(), Stop> {
        if self.control.condition.as_ref().is_some_and(|condition| condition()) {
            self.control.cancel();
        }
        if self.control.is_cancelled() {
            Err(Stop::Cancelled)
        } else if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            Err(Stop::Time)
        } else {
            Ok(())
        }
    }

    /// Fails unless the holder may have so many `bytes` in use.
    pub fn allow(&self, bytes: u64) -> Result<(), Stop> {
        if bytes <= self.memory { Ok(()) } else { Err(Stop::Memory) }
    }

    pub fn seconds_left(&self) -> f64 {
        self.deadline.map_or(f64::INFINITY, |end| end.saturating_duration_since(Instant::now()).as_secs_f64())
    }

    pub fn warn(&self, message: &str) {
        self.report(Progress::Warning { message });
    }

    pub fn report(&self, progress: Progress<'_>) {
        let is_heard = !self.is_muted || matches!(progress, Progress::Building { .. } | Progress::Warning { .. });
        if let Some(observer) = self.control.observer.as_ref().filter(|_| is_heard) {
            observer(progress);
        }
    }
}

/// Spaces out a hot loop's checks of the limits, by the bytes that it has handled.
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
    pub fn after(&mut self, bytes: usize, limits: &Limits<'_>) -> Result<(), Stop> {
        if self.is_due(bytes) { limits.check() } else { Ok(()) }
    }
}
