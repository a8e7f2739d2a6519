//! Times Fewest beside other solvers, checks that their answers agree, and prints the ratios.
//!
//! `docs/benchmarks.md` gives the method. Peers are taken from PATH.

mod blocks;
mod browser;
mod census;
mod classics;
mod costs;
mod cubers;
mod cubes;
mod families;
mod levels;
mod process;
mod python;
mod quick;
mod quick_tiles;
mod tiles;
mod twenty_four;
mod twisty;
mod wide;

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use clap::Parser;
use process::Timing;

type Group = fn(&Bench);

const GROUPS: &[(&str, Group)] = &[
    ("fifteen", tiles::fifteen),
    ("hardest", tiles::hardest),
    ("foxhole", classics::foxhole),
    ("classics", classics::beside_plain_search),
    ("klotski", blocks::klotski),
    ("blocks", blocks::large),
    ("hard-blocks", blocks::hard),
    ("rush-hour", blocks::rush_hour),
    ("push", tiles::push),
    ("oblong", tiles::oblong),
    ("twenty-four", twenty_four::easiest),
    ("rows", twisty::rows),
    ("wide", wide::easy_starts),
    ("cubes", twisty::cubes),
    ("samples", twisty::samples),
    ("subgroups", twisty::beside_first_release),
    ("random-cubes", cubes::random),
    ("goal-lists", cubes::lists_of_goals),
    ("algorithms", cubers::algorithms),
    ("last-layer", cubers::last_layer),
    ("steps", cubers::steps),
    ("quick-tiles", quick_tiles::tiles),
    ("quick-twisty", quick::twisty),
    ("quick-large", quick::large),
    ("quick-blocks", quick::blocks),
    ("census", census::beside_peer),
    ("census-scale", census::scale),
    ("levels", levels::beside_solving),
    ("python", python::beside_command),
    ("costs", costs::model),
    ("browser", browser::beside_native),
    // Last, as a process inherits the peak of the memory that this one has used.
    ("growth", tiles::growth),
];

#[derive(Parser)]
struct Bench {
    /// Run only these groups
    #[arg(value_parser = clap::builder::PossibleValuesParser::new(GROUPS.iter().map(|group| group.0)))]
    groups: Vec<String>,
    /// A folder with published sets, to use in place of seeded ones; may be given again
    #[arg(long, value_name = "DIR")]
    sets: Vec<PathBuf>,
    /// The most starts to take where each is slow: 24-puzzles, random cubes, and boards that get 10 s
    #[arg(long, value_name = "N", default_value_t = 10)]
    boards: usize,
    /// Be the plain search of this puzzle, as a process of its own
    #[arg(long, hide = true)]
    plain: Option<String>,
    /// Cargo passes it.
    #[arg(long = "bench", hide = true)]
    _bench: bool,
}

impl Bench {
    /// The text of a published set, if it was given.
    fn set(&self, name: &str) -> Option<String> {
        self.sets.iter().find_map(|folder| std::fs::read_to_string(folder.join(name)).ok())
    }

    /// The text of a set that nothing seeded can stand in for. If it was not given, this says so.
    fn needed_set(&self, name: &str) -> Option<String> {
        let text = self.set(name);
        if text.is_none() {
            println!("  {name} is in none of the --sets");
        }
        text
    }
}

fn main() -> ExitCode {
    let bench = Bench::parse();
    if let Some(puzzle) = &bench.plain {
        classics::plain_search(puzzle);
        return ExitCode::SUCCESS;
    }
    let mut failed = Vec::new();
    for (name, group) in GROUPS {
        if bench.groups.is_empty() || bench.groups.iter().any(|wanted| wanted == name) {
            println!("\n{name}");
            let began = Instant::now();
            // A group panics when an answer is wrong. The later groups are still worth their figures.
            if std::panic::catch_unwind(|| group(&bench)).is_err() {
                failed.push(*name);
            }
            println!("  (the group took {:.0} s)", began.elapsed().as_secs_f64());
        }
    }
    if failed.is_empty() {
        return ExitCode::SUCCESS;
    }
    println!("\nThese groups failed: {}", failed.join(", "));
    ExitCode::FAILURE
}

/// Prints one comparison. `theirs` is none where the peer is not on PATH.
fn row(work: &str, ours: &Timing, peer: &str, theirs: Option<&Timing>) {
    let beside = theirs.map_or(format!("{peer} is not on PATH"), |theirs| {
        let (more, ratio) = (if theirs.is_cut_off { "over " } else { "" }, theirs.seconds / ours.seconds);
        format!("{peer} {more}{:.4} s: {more}{ratio:.2} times as fast", theirs.seconds)
    });
    println!("  {work:<48}{:>9.4} s{:>6} MiB   {beside}", ours.seconds, ours.peak_bytes >> 20);
}

/// Prints the time of some work that no peer does.
fn row_alone(work: &str, ours: &Timing) {
    println!("  {work:<48}{:>9.4} s{:>6} MiB", ours.seconds, ours.peak_bytes >> 20);
}
