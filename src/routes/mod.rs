//! The server's routes without the server: each takes a JSON object and returns one. The manual lists their fields.
//!
//! A request carries its whole question, so a [`Service`] remembers nothing but tables. It reads no file that a
//! request names, and a request can lower the service's limits but not raise them.
//!
//! ```
//! use fewest::routes::{Route, Service};
//!
//! let mut service = Service::new(Default::default());
//! let reply = service.call(Route::Solve, r#"{"puzzle": "floyd", "count": true}"#)?;
//! assert!(reply.contains(r#""count":"10""#));
//!
//! let error = service.call(Route::Check, r#"{"puzzle": "floyd", "solution": "Q"}"#).unwrap_err();
//! assert_eq!(serde_json::to_value(&error).unwrap()["field"], "solution");
//! # Ok::<(), fewest::Error>(())
//! ```

mod api;
mod drawing;
mod feed;
mod files;
mod page;
mod question;

pub use feed::ProgressFeed;
pub use files::{File, files};
use question::Question;

use crate::catalog;
use crate::control::Limits;
use crate::error::Result;
use crate::plan::{Options, Solver};

/// Something that a [`Service`] can be asked. The routes of the page change with the page, from release to release.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Route {
    /// The answer for a start.
    Solve,
    /// Whether some moves are a solution.
    Check,
    /// The puzzle as a file.
    Show,
    /// A random position that can be solved.
    Scramble,
    /// The position after some moves, and the moves that may follow.
    Moves,
    /// For the page: all that it shows of a puzzle.
    PageOpen,
    /// For the page: the drawing of a file that is not yet a puzzle.
    PageDrawing,
    /// For the page: the state of a game.
    PagePlay,
    /// For the page: the solutions as a film. While it waits, the page expects lines from a [`ProgressFeed`].
    PageSolve,
    /// The positions at each distance, and the farthest ones.
    Explore,
}

/// A route's work, which returns a JSON object.
type Job = fn(&mut Work<'_>) -> Result<String>;

const ROUTES: [(Route, &str, Job); 10] = [
    (Route::Solve, "/api/solve", api::solve),
    (Route::Check, "/api/check", api::check),
    (Route::Show, "/api/show", api::show),
    (Route::Scramble, "/api/scramble", api::scramble),
    (Route::Explore, "/api/explore", api::explore),
    (Route::Moves, "/api/moves", api::moves),
    (Route::PageOpen, "/page/open", page::open),
    (Route::PageDrawing, "/page/drawing", page::drawing),
    (Route::PagePlay, "/page/play", page::play),
    (Route::PageSolve, "/page/solve", page::solve),
];

impl Route {
    /// Every route, with the path at which the server has it, such as `/api/solve`.
    pub fn all() -> impl Iterator<Item = (Self, &'static str)> {
        ROUTES.into_iter().map(|(route, path, _)| (route, path))
    }

    /// Whether it searches, and so may take all of its time and memory.
    pub fn is_search(self) -> bool {
        matches!(self, Self::Solve | Self::Explore | Self::PageSolve)
    }
}

/// The catalog as a JSON array, which is the reply of `/api/list`.
pub fn list() -> String {
    serde_json::to_string(catalog::ENTRIES).expect("it is plain data")
}

/// Answers requests, one at a time, and keeps its tables from one to the next.
#[derive(Debug)]
pub struct Service {
    options: Options,
    solver: Solver,
}

/// What a job has to work with.
struct Work<'a> {
    question: &'a Question,
    solver: &'a mut Solver,
    /// The limits for work that is not a search, such as playing a long scramble.
    limits: Limits<'a>,
    feed: Option<&'a ProgressFeed>,
}

impl Service {
    /// The `options` give the limits, the cache and the control. Each request says what it wants listed and counted.
    pub fn new(options: Options) -> Self {
        Self { solver: Solver::new(options.clone()), options }
    }

    /// The options for the next requests.
    pub fn options_mut(&mut self) -> &mut Options {
        &mut self.options
    }

    /// Says that the next requests to solve are for so many `starts` of one puzzle, as [`Solver::foresee`] does.
    pub fn foresee(&mut self, starts: u64) {
        self.solver.foresee(starts);
    }

    /// Answers a request with a JSON object. An error serializes as the object that refuses the request.
    pub fn call(&mut self, route: Route, request: impl AsRef<[u8]>) -> Result<String> {
        self.answer(route, request.as_ref(), self.options.clone(), None)
    }

    /// Like [`call`](Self::call), but reports progress to `feed`, which another thread may read meanwhile. The
    /// control's own observer is not called.
    pub fn call_with_feed(&mut self, route: Route, request: impl AsRef<[u8]>, feed: &ProgressFeed) -> Result<String> {
        let follower = feed.clone();
        let control = self.options.control.clone().on_progress(move |progress| follower.follow(&progress));
        self.answer(route, request.as_ref(), Options { control, ..self.options.clone() }, Some(feed))
    }

    fn answer(
        &mut self,
        route: Route,
        request: &[u8],
        options: Options,
        feed: Option<&ProgressFeed>,
    ) -> Result<String> {
        let question = Question::read(request)?;
        *self.solver.options_mut() = question.options(options.clone())?;
        let limits = Limits::new(&options.control, options.time, u64::MAX, 1);
        let (.., job) = ROUTES.into_iter().find(|&(own, ..)| own == route).expect("every route has a job");
        job(&mut Work { question: &question, solver: &mut self.solver, limits, feed })
    }
}
