use std::fmt;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use crate::control::Control;
use crate::error::{Error, Result};
use crate::format::notation::Notation;
use crate::platform::memory::Allowance;
use crate::wording::thousands;

/// It holds the tables of several large puzzles, and a laptop can spare it.
const DEFAULT_CACHE_SIZE: u64 = 4 << 30;
const MOST_SLACK: u64 = 1000;

/// What to ask of a [`Solver`](crate::Solver), and within what limits. Start from the default, and set fields.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The most shortest solutions to list. The default is 1.
    pub limit: usize,
    /// Whether to count all shortest solutions.
    pub count: bool,
    /// With this, what is listed and counted is the different solutions that are at most so many moves longer than the
    /// shortest, shorter ones first. It is at most 1,000.
    ///
    /// A solution ends at its first goal. Orders of commuting moves are one solution, and one in which two moves could
    /// be joined is left out. On a board, one that repeats a position is.
    pub slack: Option<u64>,
    /// Whether a good solution will do, with no proof that it is shortest. It takes under a second where it can; with a
    /// [`time`](Self::time), the solution and the lower bound are improved until then.
    pub quick: bool,
    /// Whether a quick search uses all of its [`time`](Self::time), as it does by default. If not, it ends as soon as it
    /// would with no limit, and `time` only bounds a search that finds nothing.
    pub improve: bool,
    /// Only solutions of at most so many moves count. If there is none, the answer is
    /// [`Unknown`](crate::Status::Unknown), with [`Stop::Length`](crate::Stop::Length) and a lower bound above this.
    ///
    /// A [`quick`](Self::quick) search ends at the first solution that is so short, and does not end by itself before it
    /// has found one or ruled it out.
    pub max_length: Option<u64>,
    /// Whether to fill [`Solution::positions`](crate::Solution::positions).
    pub steps: bool,
    /// Whether to fill [`Answer::explanation`](crate::Answer::explanation).
    pub explain: bool,
    /// How moves are written.
    pub notation: Notation,
    /// Which search to use. It changes the time that an answer takes, and never a proved answer.
    pub engine: Engine,
    /// The name of the one heuristic that IDA* is to use for the whole search, such as `none` or `manhattan`. No other
    /// table is built. For a name that does not suit the puzzle, the error lists those that do.
    ///
    /// By default the solver begins with a heuristic that needs no table, and gets better ones as the search goes on.
    pub heuristic: Option<String>,
    /// The limit for each start. By default there is none.
    pub time: Option<Duration>,
    /// The limit in bytes, of which up to 7 MiB are left for the program itself. The default is half of what is available.
    ///
    /// The process's control group and `ulimit -v` or `-d` lower both the default and a limit that would pass them.
    /// Under `ulimit -v`, a solver makes the process's threads share one arena of glibc's allocator.
    pub memory: Option<u64>,
    /// The default is one for each core.
    pub threads: Option<NonZeroUsize>,
    /// The folder in which tables are kept between runs. By default none are kept.
    pub cache: Option<PathBuf>,
    /// The bytes that this folder's tables may take. Those least recently used make room. The default is 4 GiB.
    pub cache_size: u64,
    /// A folder in which breadth-first search goes on once it has filled the memory, or from its first layer if the
    /// [`engine`](Self::engine) is [`Bfs`](Engine::Bfs). Each layer there is a checkpoint, from which a later search for
    /// the same start resumes. The answer is the one that enough memory would give.
    ///
    /// A folder that cannot be written, is damaged or is in use makes [`solve`](crate::Solver::solve) fail. A census has
    /// [its own](crate::ExploreOptions::work_dir) option, and may share the folder.
    pub work_dir: Option<PathBuf>,
    /// Follows and cancels the work.
    pub control: Control,
}

impl Options {
    /// So many solutions are listed where all are asked for, unless a limit is given too.
    pub const USUAL_LIMIT: usize = 1000;

    /// Sets [`limit`](Self::limit) and [`count`](Self::count) as the command's options of these names do: `all` or a
    /// `limit` lists and counts the solutions, and `count` alone lists none. A [`slack`](Self::slack) that has been set
    /// implies `all`, unless there is `count`.
    pub fn set_listing(&mut self, all: bool, count: bool, limit: Option<usize>) {
        (self.limit, self.count) = match limit.or((all || self.slack.is_some() && !count).then_some(Self::USUAL_LIMIT))
        {
            Some(limit) => (limit, true),
            None => (usize::from(!count), count),
        };
    }

    /// Takes the `slack` and the `max_length` that a batch's [`Entry`](crate::Entry) asks for, where these options have
    /// none of their own. A quick search takes no slack. Call it before [`set_listing`](Self::set_listing).
    pub fn fill_in(&mut self, slack: Option<u64>, max_length: Option<u64>) {
        self.slack = self.slack.or(slack.filter(|_| !self.quick));
        self.max_length = self.max_length.or(max_length);
    }

    /// The bytes that a search would be allowed now: [`memory`](Self::memory) or its default, within what the system
    /// allows. A program that runs several solvers at once can divide it among them.
    pub fn memory_limit(&self) -> u64 {
        Allowance::ask().limit(self.memory, 1)
    }
}

impl Default for Options {
    fn default() -> Self {
        Self {
            limit: 1,
            count: false,
            slack: None,
            quick: false,
            improve: true,
            max_length: None,
            steps: false,
            explain: false,
            notation: Notation::default(),
            engine: Engine::default(),
            heuristic: None,
            time: None,
            memory: None,
            threads: None,
            cache: None,
            cache_size: DEFAULT_CACHE_SIZE,
            work_dir: None,
            control: Control::new(),
        }
    }
}

impl Options {
    /// Whether a solution of this `length` would count.
    pub(super) fn allows_length(&self, length: u64) -> bool {
        self.max_length.is_none_or(|most| length <= most)
    }

    /// Fails if the options contradict each other.
    pub(super) fn check(&self) -> Result<()> {
        if self.quick && (self.count || self.limit > 1 || self.slack.is_some()) {
            return Err(Error::new("a quick search gives one solution, and cannot count or list the shortest ones")
                .with_origin("quick"));
        }
        if self.work_dir.is_some() && (self.quick || self.heuristic.is_some() || self.engine == Engine::Ida) {
            let fault =
                "only breadth-first search works in a folder: a quick search, and IDA* with its heuristic, do not";
            return Err(Error::new(fault).with_origin("work_dir"));
        }
        if self.slack > Some(MOST_SLACK) {
            return Err(Error::new(format!("this is past the limit of {}", thousands(MOST_SLACK))).with_origin("slack"));
        }
        if self.heuristic.is_some() && matches!(self.engine, Engine::Bfs | Engine::Bidirectional | Engine::AStar) {
            return Err(Error::new(format!(
                "a heuristic guides the engine ida, and the engine {} uses none",
                self.engine
            ))
            .with_origin("heuristic"));
        }
        Ok(())
    }
}

/// A method of search. It displays as its name in lower case.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Engine {
    /// Chosen from the puzzle's structure.
    #[default]
    Auto,
    /// Breadth-first from the start.
    Bfs,
    /// Breadth-first from the start and from the goal.
    Bidirectional,
    /// Iterative-deepening A*, with pattern databases.
    Ida,
    /// A* with pattern databases, for a board of blocks. Where it does not suit, [`Bidirectional`](Self::Bidirectional)
    /// is used.
    AStar,
}

impl fmt::Display for Engine {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Auto => "auto",
            Self::Bfs => "bfs",
            Self::Bidirectional => "bidirectional",
            Self::Ida => "ida",
            Self::AStar => "astar",
        })
    }
}
