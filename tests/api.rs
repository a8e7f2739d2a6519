//! The public API as it is released. A line may be added here, and none may change.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use fewest::{
    Answer, Control, Engine, Error, Metric, Notation, Options, Position, Progress, Puzzle, Solution, Solver, Stats,
    Status, Stop, Verdict,
};

type Made<T> = Result<T, Error>;
type Moves<'a> = &'a [(&'a str, &'a [usize])];

const _: [fn(&str) -> Made<Puzzle>; 2] = [Puzzle::named, Puzzle::from_text];
const _: [fn(&str, &str) -> Made<Puzzle>; 2] = [Puzzle::tiles, Puzzle::blocks];
const _: fn(&str, Moves<'_>) -> Made<Puzzle> = Puzzle::permutation;
const _: fn(Puzzle, &str) -> Made<Puzzle> = Puzzle::with_goal;
const _: fn(Puzzle, Metric) -> Made<Puzzle> = Puzzle::with_metric;
const _: fn(Puzzle, &[&str]) -> Made<Puzzle> = Puzzle::with_moves;
const _: fn(Puzzle, Vec<&'static str>) -> Puzzle = Puzzle::with_words;
const _: fn(&Puzzle) -> Option<&Position> = Puzzle::start;
const _: fn(&Puzzle) -> Metric = Puzzle::metric;
const _: fn(&Puzzle) -> &[String] = Puzzle::warnings;
const _: fn(&Puzzle) -> String = Puzzle::to_toml;
const _: fn(&Puzzle, &str) -> Made<Position> = Puzzle::position;
const _: fn(&Puzzle, &str, Notation) -> Made<Position> = Puzzle::scrambled;
const _: fn(&Puzzle, &Position, &str, Notation) -> Made<Verdict> = Puzzle::check;
const _: fn(Options) -> Solver = Solver::new;
const _: fn(&mut Solver) -> &mut Options = Solver::options_mut;
const _: fn(&mut Solver, u64) = Solver::foresee;
const _: fn(&mut Solver, &Puzzle, &Position) -> Made<Answer> = Solver::solve;
const _: fn() -> Control = Control::new;
const _: fn(Control, fn(Progress<'_>)) -> Control = Control::on_progress;
const _: fn(&Control) = Control::cancel;
const _: fn(&Control) -> bool = Control::is_cancelled;
const _: fn(&Error) -> &str = Error::message;
const _: fn(&Error) -> Option<usize> = Error::line;

const _: [Metric; 7] =
    [Metric::Step, Metric::Push, Metric::Slide, Metric::Path, Metric::Listed, Metric::Inverses, Metric::Powers];
const _: [Notation; 3] = [Notation::Tile, Notation::Blank, Notation::Piece];
const _: [Engine; 4] = [Engine::Auto, Engine::Bfs, Engine::Bidirectional, Engine::Ida];
const _: [Status; 4] = [Status::Optimal, Status::Feasible, Status::Impossible, Status::Unknown];
const _: [Stop; 3] = [Stop::Time, Stop::Memory, Stop::Cancelled];

macro_rules! fields {
    ($($owner:ty { $($name:ident: $kind:ty),* })*) => { $($(const _: fn($owner) -> $kind = |own| own.$name;)*)* };
}

fields! {
    Options { limit: usize, count: bool, quick: bool, steps: bool, explain: bool, notation: Notation, engine: Engine }
    Options { time: Option<Duration>, memory: Option<u64>, threads: Option<NonZeroUsize>, cache: Option<PathBuf>, control: Control }
    Answer { status: Status, length: Option<u64>, lower_bound: Option<u64>, solutions: Vec<Solution>, count: Option<String> }
    Answer { reason: Option<String>, stopped: Option<Stop>, stats: Stats, explanation: Vec<String> }
    Solution { moves: String, end: Position, positions: Vec<Position> }
    Stats { expanded: u64, seconds: f64, table_seconds: f64, engine: Option<Engine> }
    Verdict { legal: bool, solved: bool, length: u64, end: Position, reason: Option<String> }
}

const _: fn(Progress<'_>) -> (&str, u32, u64) = |progress| match progress {
    Progress::Building { table, pass, .. } => (table, pass, 0),
    Progress::Searching { lower_bound: one, expanded: other, .. }
    | Progress::OutOfReach { lower_bound: one, length: other, .. } => ("", 0, one + other),
    Progress::Found { length, .. } | Progress::Gathering { length, .. } => ("", 0, length),
    Progress::Warning { message: warning, .. } => (warning, 0, 0),
    _ => ("", 0, 0),
};

macro_rules! traits {
    ($($($kind:ty),*: [$($bounds:tt)*])*) => { $(const _: () = { const fn has<T: $($bounds)*>() {} $(has::<$kind>();)* };)* };
}

traits! {
    Puzzle, Position, Options, Control, Answer, Solution, Stats, Verdict, Error, Progress<'static>: [Clone + Debug + Send + Sync]
    Metric, Notation, Engine, Status, Stop: [Copy + Debug + Eq + Hash + Send + Sync]
    Options, Control, Stats, Notation, Engine: [Default]
    Position, Metric, Engine: [Display]
    Position: [Eq + Hash]
    Solution, Error: [Eq]
    Metric: [FromStr<Err = Error>]
    Error: [std::error::Error]
    Solver: [Debug + Send]
}
