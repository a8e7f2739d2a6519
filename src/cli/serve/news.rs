//! What a search tells the page while it runs: a line of progress, and each better solution as a film.

use std::sync::{Mutex, OnceLock};

use serde_json::{Value, json};

use super::lock;
use crate::control::Progress;
use crate::format::moves::Notation;
use crate::puzzle::Puzzle;
use crate::report::film::Film;
use crate::report::progress::Standing;
use crate::wording::sentence;

pub struct News {
    /// The puzzle whose solutions are to be filmed, if anyone will watch them.
    filmed: OnceLock<(Puzzle, Notation)>,
    latest: Mutex<Latest>,
}

struct Latest {
    standing: Standing,
    is_out_of_reach: bool,
    /// The length of the best solution so far, and its film until that has been sent.
    best: u64,
    film: Option<Film>,
}

impl Default for News {
    fn default() -> Self {
        let latest = Latest { standing: Standing::searching(), is_out_of_reach: false, best: u64::MAX, film: None };
        Self { filmed: OnceLock::new(), latest: Mutex::new(latest) }
    }
}

impl News {
    /// From now on, each better solution of the puzzle's start is filmed.
    pub fn film_solutions(&self, puzzle: &Puzzle, notation: Notation) {
        self.filmed.get_or_init(|| (puzzle.clone(), notation));
    }

    pub fn follow(&self, progress: &Progress<'_>) {
        if let (&Progress::Found { length, moves, .. }, Some((puzzle, notation))) = (progress, self.filmed.get())
            && length < lock(&self.latest).best
        {
            // A long film takes a while, during which the server's thread must be able to read the rest.
            let film = Film::unproved(puzzle, *notation, &moves.to_string(), length);
            let latest = &mut *lock(&self.latest);
            (latest.best, latest.film) = (length, Some(film));
        }
        let latest = &mut *lock(&self.latest);
        latest.standing.follow(progress);
        latest.is_out_of_reach |= matches!(progress, Progress::OutOfReach { .. });
    }

    /// A film is in one report only.
    pub fn report(&self) -> Value {
        let Latest { standing, is_out_of_reach, film, .. } = &mut *lock(&self.latest);
        json!({
            "progress": sentence(&standing.to_string()),
            "bounds": standing.bounds(),
            "isOutOfReach": is_out_of_reach,
            "film": film.take(),
        })
    }
}
