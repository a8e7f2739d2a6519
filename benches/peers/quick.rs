//! Solutions without proof: their lengths, and their times.

use std::path::Path;

use crate::Bench;
use crate::process::{cold, fewest};
use crate::twisty::definition;

pub fn solve(name: &str, arguments: &str, starts: &str, cache: &Path) {
    let run = fewest(&format!("solve {arguments} --quick --threads 1 --batch - --json"), starts, cache);
    let (count, moves) = (run.lengths().len(), run.lengths().iter().sum::<u64>());
    let bounds: u64 = run.answers().map(|answer| answer["lower_bound"].as_u64().unwrap()).sum();
    let slowest = run.answers().map(|answer| answer["stats"]["seconds"].as_f64().unwrap()).fold(0.0, f64::max);
    println!(
        "  {count:>3} of {name:<24}{:>11.1} moves each, at least {:.1}; {slowest:.2} s at most, {} MiB",
        moves as f64 / count as f64,
        bounds as f64 / count as f64,
        run.peak_bytes >> 20
    );
}

/// One start from an empty cache; then a batch, twice, as the first builds tables.
pub fn twisty(bench: &Bench) {
    for (name, count) in [("cube333", 100), ("megaminx", 3), ("4x4x4", 3)] {
        let Some(text) = bench.set(&format!("{name}.tws")).or((name == "cube333").then(|| definition("cube:3"))) else {
            println!("  {name}.tws is in none of the --sets");
            continue;
        };
        cold(|cache| {
            std::fs::write(cache.join("puzzle.tws"), text).unwrap();
            let file = format!("'{}'", cache.join("puzzle.tws").display());
            let starts = fewest(&format!("scramble {file} -n {count} --seed 1"), "", cache).output;
            solve(&format!("{name}, empty cache"), &file, starts.lines().next().unwrap(), cache);
            solve(&format!("{name}, earning tables"), &file, &starts, cache);
            solve(name, &file, &starts, cache);
        });
    }
}
