//! What a search tells the page while it runs: a line of progress, and each better solution as a film.

use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use serde_json::json;

use crate::control::Progress;
use crate::format::notation::Notation;
use crate::puzzle::Puzzle;
use crate::report::ProgressLine;
use crate::report::film::Film;
use crate::wording::sentence;

/// What one request's search has to tell the page so far. Clones share it, and may go to other threads.
#[derive(Clone)]
pub struct ProgressFeed {
    /// The puzzle whose solutions are to be filmed, if the route shows them.
    filmed: Arc<OnceLock<(Puzzle, Notation)>>,
    latest: Arc<Mutex<Latest>>,
    listener: Option<Arc<Listener>>,
}

type Listener = dyn Fn(&ProgressFeed) + Send + Sync;

struct Latest {
    line: ProgressLine,
    is_out_of_reach: bool,
    /// The length of the best solution so far, and its film until that has been sent.
    best: u64,
    film: Option<Film>,
}

impl Default for ProgressFeed {
    fn default() -> Self {
        let latest = Latest { line: ProgressLine::searching(), is_out_of_reach: false, best: u64::MAX, film: None };
        Self { filmed: Arc::default(), latest: Arc::new(Mutex::new(latest)), listener: None }
    }
}

impl ProgressFeed {
    /// Calls `listener` whenever the search has reported something, for a program that has no other thread with which to
    /// read the feed meanwhile.
    #[must_use]
    pub fn on_change(self, listener: impl Fn(&Self) + Send + Sync + 'static) -> Self {
        Self { listener: Some(Arc::new(listener)), ..self }
    }

    /// The latest progress as a JSON object. Each better solution is in only one such object.
    pub fn take(&self) -> String {
        let Latest { line, is_out_of_reach, film, .. } = &mut *self.latest();
        let object = json!({
            "progress": sentence(&line.to_string()),
            "bounds": line.bounds(),
            "isOutOfReach": is_out_of_reach,
            "film": film.take(),
        });
        object.to_string()
    }

    fn latest(&self) -> MutexGuard<'_, Latest> {
        self.latest.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// From now on, each better solution of the puzzle's start is filmed. A search reports those without their
    /// free moves, so a puzzle that has such moves gets only the film of its answer.
    pub(super) fn film_solutions(&self, puzzle: &Puzzle, notation: Notation) {
        if !puzzle.has_free_moves() {
            self.filmed.get_or_init(|| (puzzle.clone(), notation));
        }
    }

    pub(super) fn follow(&self, progress: &Progress<'_>) {
        if let (&Progress::Found { length, moves, .. }, Some((puzzle, notation))) = (progress, self.filmed.get())
            && length < self.latest().best
        {
            // A long film takes a while, during which the server's thread must be able to read the rest.
            let film = Film::unproved(puzzle, *notation, &moves.to_string(), length);
            let latest = &mut *self.latest();
            (latest.best, latest.film) = (length, Some(film));
        }
        let mut latest = self.latest();
        latest.line.follow(progress);
        latest.is_out_of_reach |= matches!(progress, Progress::OutOfReach { .. });
        drop(latest);
        if let Some(listener) = &self.listener {
            listener(self);
        }
    }
}

impl fmt::Debug for ProgressFeed {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("ProgressFeed").finish_non_exhaustive()
    }
}
