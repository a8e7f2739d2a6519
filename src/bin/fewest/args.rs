//! Every flag, with its help.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand};
use etcetera::BaseStrategy;
use fewest::{Control, Engine, Hint, Metric, Notation, Options};

pub const CACHE_VARIABLE: &str = "FEWEST_CACHE";
pub const CACHE_SIZE_VARIABLE: &str = "FEWEST_CACHE_SIZE";

const EXAMPLES: &str = "\
Examples:
  fewest solve \"1 2 3/4 0 6/7 5 8\"
  fewest solve floyd --all
  fewest solve flamingoes --steps
  fewest solve cube:3 --scramble \"R U R' F2\"
  fewest show foxhole:H9 > mine.toml

Exit codes: 0 answered, 1 impossible or not a solution, 2 bad input, 3 a limit came first, 130 interrupted, 143 terminated.";

/// Provably shortest solutions to sliding and permutation puzzles.
#[derive(Parser)]
#[command(name = "fewest", version, after_help = EXAMPLES)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Subcommand)]
pub enum Command {
    /// Find the shortest solution, all of them, or why there is none
    #[command(after_help = examples(&[r#"solve "1 2 3/4 0 6/7 5 8" --steps"#, "solve klotski --html klotski.html", "solve tiles:4x4 --batch boards.txt --json"]))]
    Solve(SolveArgs),
    /// Play moves, and say whether they are legal and reach the goal
    #[command(after_help = examples(&[r#"check "1 2 3/4 0 6/7 5 8" --solution "U L""#]))]
    Check(CheckArgs),
    /// Count the positions at each distance, and find the farthest
    #[command(after_help = examples(&["explore klotski --hardest", "explore pancake:12 --memory 64MiB --work-dir census"]))]
    Explore(ExploreArgs),
    /// Print random positions that can be solved, one a line
    #[command(after_help = examples(&["scramble tiles:4x4 -n 10 --seed 1 > boards.txt"]))]
    Scramble(ScrambleArgs),
    /// Answer the foxhole contest problem: orders such as "C 6", one a line
    #[command(after_help = examples(&["foxhole orders.txt -"]))]
    Foxhole(FoxholeArgs),
    /// Serve a page on which to draw, play and solve puzzles
    #[command(after_help = examples(&["serve --port 8080"]))]
    Serve(ServeArgs),
    /// List the puzzles that have names
    #[command(after_help = examples(&["list"]))]
    List {
        /// Print a JSON object for each
        #[arg(long)]
        json: bool,
    },
    /// Print a puzzle as a file to edit
    #[command(after_help = examples(&["show foxhole:H9 > mine.toml"]))]
    Show(PuzzleArgs),
    /// List, build or clear the cached distance tables
    #[command(after_help = examples(&["tables build tiles:4x4", "tables list"]))]
    Tables {
        #[command(subcommand)]
        action: TablesAction,
    },
    /// Print a script that completes commands in a shell
    #[command(after_help = examples(&["completions bash > ~/.local/share/bash-completion/completions/fewest"]))]
    Completions {
        /// Which shell
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
    /// Print the manual page, in roff
    #[command(after_help = examples(&["manual | man -l -"]))]
    Manual,
}

fn examples(arguments: &[&str]) -> String {
    arguments.iter().fold("Examples:".into(), |text, arguments| format!("{text}\n  fewest {arguments}"))
}

#[derive(Subcommand)]
pub enum TablesAction {
    /// List the tables in the cache
    #[command(after_help = examples(&["tables list --json"]))]
    List {
        /// Print a JSON object for each
        #[arg(long)]
        json: bool,
    },
    /// Build a puzzle's tables now, as large as the memory allows
    #[command(after_help = examples(&["tables build cube:3 --memory 1GB"]))]
    Build {
        #[command(flatten)]
        puzzle: Box<PuzzleArgs>,
        /// Build the tables of this heuristic only
        #[arg(long, value_name = "NAME")]
        heuristic: Option<String>,
        #[command(flatten)]
        limits: LimitArgs,
    },
    /// Delete the tables in the cache, and nothing else
    #[command(after_help = examples(&["tables clear"]))]
    Clear,
}

#[derive(Args)]
#[command(next_help_heading = "General")]
pub struct Common {
    /// Where tables are kept [default: the platform's cache folder]
    #[arg(long, global = true, env = CACHE_VARIABLE, value_name = "DIR", hide_env_values = true)]
    cache: Option<OsString>,
    /// The most that the kept tables may take, such as 500MB or 20GiB [default: 4GiB]
    #[arg(long, global = true, env = CACHE_SIZE_VARIABLE, value_name = "SIZE", hide_env_values = true, value_parser = cache_size)]
    cache_size: Option<u64>,
    /// Print the bare result, and no progress
    #[arg(long, short, global = true)]
    pub quiet: bool,
}

#[derive(Args)]
pub struct PuzzleArgs {
    /// A name from `fewest list`, a file (.toml, .tws, .def, KPuzzle .json, GAP's .g or a board), - for standard input, or a board such as "1 2 3/4 0 6/7 5 8"
    pub puzzle: String,
    /// Start from this position, or from a KPuzzle pattern in a .json file
    #[arg(long, value_name = "POSITION", help_heading = "Puzzle", allow_hyphen_values = true)]
    pub start: Option<String>,
    /// Start from the solved puzzle, after these moves
    #[arg(long, value_name = "MOVES", help_heading = "Puzzle", conflicts_with = "start", allow_hyphen_values = true)]
    pub scramble: Option<String>,
    /// Another goal: a position, where ? is anything; a name that the puzzle has, such as cross; a subgroup, such as "<U,D,R2>"; a KPuzzle pattern in a .json file; or blank-last, blank-first or snail
    #[arg(long, value_name = "POSITION", help_heading = "Puzzle", allow_hyphen_values = true)]
    pub goal: Option<String>,
    /// The goal is any word of this list
    #[arg(long, value_name = "english|FILE", help_heading = "Puzzle", conflicts_with = "goal")]
    pub words: Option<String>,
    /// The car that must reach the right edge
    #[arg(long, value_name = "LABEL", help_heading = "Puzzle", conflicts_with_all = ["goal", "words"])]
    pub exit: Option<String>,
    /// A goal is reached when at most K places differ from it
    #[arg(long, value_name = "K", help_heading = "Puzzle", value_parser = whole_number::<u32>, allow_negative_numbers = true)]
    pub tolerance: Option<u32>,
    /// What counts as one move: step, push, slide or path on a board; listed, inverses or powers for permutations; htm, qtm or stm for cubes
    #[arg(long, value_name = "NAME", help_heading = "Puzzle")]
    pub metric: Option<Metric>,
    /// Use only these moves
    #[arg(long, value_name = "A,B", help_heading = "Puzzle")]
    pub moves: Option<String>,
    /// These moves are free before and after a solution, such as U or x,y
    #[arg(long, value_name = "A,B", help_heading = "Puzzle")]
    pub adjust: Option<String>,
    /// With one empty cell, a move is the way the tile goes, the way the blank goes, or the piece's label
    #[arg(long, value_name = "NAME", help_heading = "Puzzle", default_value = "tile", ignore_case = true, value_parser = one_of(NOTATIONS))]
    pub notation: Notation,
}

#[derive(Args)]
#[command(next_help_heading = "Limits")]
pub struct LimitArgs {
    /// Stop after so long, for each start [default: no limit]
    #[arg(long, value_name = "SECONDS", value_parser = seconds, allow_negative_numbers = true)]
    time: Option<Duration>,
    /// Use at most so much, such as 500MB or 2GiB [default: half of what is available]
    #[arg(long, value_name = "SIZE", value_parser = bytes)]
    memory: Option<u64>,
    /// Use so many threads [default: all cores]
    #[arg(long, value_name = "N", value_parser = threads)]
    threads: Option<NonZeroUsize>,
}

#[derive(Args)]
pub struct Pictures {
    /// Write a page that shows the answer, and needs no network; - is standard output
    #[arg(long, value_name = "FILE", help_heading = "Answer")]
    pub html: Option<String>,
    /// Write a picture of the answer, to print; - is standard output
    #[arg(long, value_name = "FILE", help_heading = "Answer")]
    pub svg: Option<String>,
}

#[derive(Args)]
#[command(mut_arg("time", |time| time.help("Stop each search after so long [default: 60]")))]
pub struct ServeArgs {
    /// Listen on this port of 127.0.0.1; 0 is any that is free
    #[arg(long, value_name = "N", default_value_t = 8015)]
    pub port: u16,
    #[command(flatten)]
    pub limits: LimitArgs,
}

#[derive(Args)]
pub struct SolveArgs {
    #[command(flatten)]
    pub puzzle: PuzzleArgs,
    /// Solve many starts: a position or a scramble on each line, or a .scr file; - is standard input
    #[arg(long, value_name = "FILE", help_heading = "Puzzle", conflicts_with_all = ["start", "scramble", "html", "svg"])]
    pub batch: Option<String>,
    /// Give a good solution now, with no proof that it is shortest; with --time, improve it until then
    #[arg(long, help_heading = "Answer", conflicts_with_all = ["all", "count", "limit", "slack", "engine"])]
    pub quick: bool,
    /// Only solutions of at most N moves count; --quick stops at the first that is so short
    #[arg(long, value_name = "N", help_heading = "Answer", value_parser = whole_number::<u64>, allow_negative_numbers = true)]
    pub max_length: Option<u64>,
    /// List every shortest solution, and count them
    #[arg(long, help_heading = "Answer")]
    pub all: bool,
    /// List and count the different solutions that are at most N moves longer than the shortest
    #[arg(long, value_name = "N", help_heading = "Answer", value_parser = whole_number::<u64>, allow_negative_numbers = true)]
    pub slack: Option<u64>,
    /// Only count the shortest solutions
    #[arg(long, help_heading = "Answer")]
    pub count: bool,
    /// List at most so many; implies --all [default: 1000]
    #[arg(long, value_name = "N|all", help_heading = "Answer", value_parser = limit)]
    pub limit: Option<usize>,
    /// Show the position after each move
    #[arg(long, help_heading = "Answer")]
    pub steps: bool,
    /// Show the steps, each with its number in the tree of move sequences
    #[arg(long, help_heading = "Answer")]
    pub tree_index: bool,
    /// Say how the answer was reached
    #[arg(long, help_heading = "Answer")]
    pub explain: bool,
    /// Print a JSON object for each start
    #[arg(long, help_heading = "Answer")]
    pub json: bool,
    /// Force a method of search; the answer is the same
    #[arg(long, value_name = "NAME", help_heading = "Answer", default_value = "auto", ignore_case = true, value_parser = one_of(ENGINES))]
    pub engine: Engine,
    /// Use this heuristic for the whole search, and build no other table: none, manhattan, or another that suits the puzzle
    #[arg(long, value_name = "NAME", help_heading = "Answer")]
    pub heuristic: Option<String>,
    /// When breadth-first search fills the memory, go on in this folder; the same command resumes from there
    #[arg(long, value_name = "DIR", help_heading = "Limits", conflicts_with_all = ["quick", "heuristic"])]
    pub work_dir: Option<PathBuf>,
    #[command(flatten)]
    pub pictures: Pictures,
    #[command(flatten)]
    pub limits: LimitArgs,
}

#[derive(Args)]
pub struct CheckArgs {
    #[command(flatten)]
    pub puzzle: PuzzleArgs,
    /// The moves, separated by spaces; - reads them from standard input
    #[arg(long, value_name = "MOVES", allow_hyphen_values = true)]
    pub solution: String,
    /// Print a JSON object
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct ExploreArgs {
    #[command(flatten)]
    pub puzzle: PuzzleArgs,
    /// Measure to the nearest goal, among the positions that the start can reach
    #[arg(long, help_heading = "Answer")]
    pub hardest: bool,
    /// With --hardest: take every way to lay the pieces on the board, whether or not the start reaches it
    #[arg(long, requires = "hardest", help_heading = "Answer")]
    pub all_layouts: bool,
    /// List at most so many of the farthest positions [default: 10, or 1000 with --json or --quiet]
    #[arg(long, value_name = "N|all", help_heading = "Answer", value_parser = limit)]
    pub limit: Option<usize>,
    /// Print a JSON object
    #[arg(long, help_heading = "Answer")]
    pub json: bool,
    #[command(flatten)]
    pub pictures: Pictures,
    #[command(flatten)]
    pub limits: LimitArgs,
    /// Keep the layers in this folder: what does not fit in memory, and a checkpoint to resume from
    #[arg(long, value_name = "DIR", help_heading = "Limits")]
    pub work_dir: Option<PathBuf>,
}

#[derive(Args)]
pub struct ScrambleArgs {
    #[command(flatten)]
    pub puzzle: PuzzleArgs,
    /// How many
    #[arg(short, long, value_name = "N", default_value_t = 1)]
    pub number: u64,
    /// Give different starts whose shortest solution is proved to have so many moves
    #[arg(long, value_name = "N|N-M")]
    pub distance: Option<fewest::Distances>,
    /// The same seed gives the same positions [default: a new one each time]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Print a JSON object for each position
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub limits: LimitArgs,
}

#[derive(Args)]
pub struct FoxholeArgs {
    /// The orders; - is standard input
    #[arg(value_name = "IN", default_value = "prob20.in")]
    pub input: String,
    /// Where the moves go; - is standard output
    #[arg(value_name = "OUT", default_value = "prob20.out")]
    pub output: String,
    #[command(flatten)]
    pub limits: LimitArgs,
}

/// The flag for an option that the library suggests.
pub fn flag(hint: &Hint) -> String {
    let placeholder = match hint.option {
        "batch" => Some("FILE"),
        "exit" => Some("LABEL"),
        "work_dir" => Some("DIR"),
        _ => None,
    };
    let value = hint.value.as_deref().or(placeholder).map_or(String::new(), |value| format!(" {value}"));
    format!("--{}{value}", hint.option.replace('_', "-"))
}

const NOTATIONS: &[(&str, Notation)] =
    &[("tile", Notation::Tile), ("blank", Notation::Blank), ("piece", Notation::Piece)];
pub const ENGINES: &[(&str, Engine)] = &[
    ("auto", Engine::Auto),
    ("bfs", Engine::Bfs),
    ("bidirectional", Engine::Bidirectional),
    ("ida", Engine::Ida),
    ("astar", Engine::AStar),
];

fn one_of<T: Copy + Send + Sync>(choices: &'static [(&'static str, T)]) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.iter().map(|&(name, _)| name)).map(move |typed| {
        choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(&typed)).expect("the parser admits only these").1
    })
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds =
        text.trim().trim_end_matches('s').parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.ok_or("write a number of seconds, such as 10 or 0.5")
}

pub fn bytes(text: &str) -> Result<u64, &'static str> {
    parse_size::parse_size(text).map_err(|_| "write a size, such as 500MB or 2GiB")
}

/// An environment variable that is empty counts as one that is not set.
pub fn cache_size(text: &str) -> Result<u64, &'static str> {
    if text.is_empty() { Ok(Options::default().cache_size) } else { bytes(text) }
}

fn threads(text: &str) -> Result<NonZeroUsize, &'static str> {
    text.parse().map_err(|_| "write a number from 1 up")
}

fn whole_number<N: std::str::FromStr>(text: &str) -> Result<N, &'static str> {
    text.parse().map_err(|_| "write a whole number, from 0 up")
}

fn limit(text: &str) -> Result<usize, &'static str> {
    if text.eq_ignore_ascii_case("all") { Ok(usize::MAX) } else { text.parse().map_err(|_| "write a number, or all") }
}

/// The folder that was `given`, or else the platform's.
pub fn cache_folder(given: Option<OsString>) -> Option<PathBuf> {
    let given = given.filter(|folder| !folder.is_empty()).map(PathBuf::from);
    given.or_else(|| Some(etcetera::base_strategy::choose_native_strategy().ok()?.cache_dir().join("fewest")))
}

impl Common {
    pub fn cache_size(&self) -> u64 {
        self.cache_size.unwrap_or_else(|| Options::default().cache_size)
    }

    pub fn cache(&self) -> Option<PathBuf> {
        cache_folder(self.cache.clone())
    }
}

impl LimitArgs {
    pub fn options(&self, common: &Common, control: Control) -> Options {
        let mut options = Options::default();
        (options.time, options.memory, options.threads) = (self.time, self.memory, self.threads);
        (options.cache, options.cache_size, options.control) = (common.cache(), common.cache_size(), control);
        options
    }
}
