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
    /// How many of the published 24-puzzles, and of random cubes, to solve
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
}

fn main() {
    let bench = Bench::parse();
    if let Some(puzzle) = &bench.plain {
        return classics::plain_search(puzzle);
    }
    for (name, group) in GROUPS {
        if bench.groups.is_empty() || bench.groups.iter().any(|wanted| wanted == name) {
            println!("\n{name}");
            group(&bench);
        }
    }
}

/// Prints one comparison. `theirs` is none where the peer is not on PATH.
fn row(work: &str, ours: &Timing, peer: &str, theirs: Option<&Timing>) {
    let beside = theirs.map_or(format!("{peer} is not on PATH"), |theirs| {
        let (more, ratio) = (if theirs.is_cut_off { "over " } else { "" }, theirs.seconds / ours.seconds);
        format!("{peer} {more}{:.4} s: {more}{ratio:.2} times as fast", theirs.seconds)
    });
    println!("  {work:<48}{:>9.4} s{:>6} MiB   {beside}", ours.seconds, ours.peak_bytes >> 20);
}
