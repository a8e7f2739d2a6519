//! The WebAssembly module in Chromium, beside the command on one thread.

use std::process::Command;
use std::time::Duration;

use serde_json::{Value, json};

use crate::Bench;
use crate::process::{Timing, cold, fewest, median, time, usual};
use crate::tiles::hundred_boards;

const PACKAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/bindings/javascript");
/// The package's default, which the command is given too.
const MEMORY: u64 = 256 << 20;

pub fn beside_native(bench: &Bench) {
    if Command::new("chromium").arg("--version").output().is_err() {
        return println!("  chromium is not on PATH");
    }
    // The site is built here, so that no figure is that of an older module. Its builder prints the size.
    match Command::new("node").arg(format!("{PACKAGE}/build.js")).arg("site").output() {
        Ok(built) if !built.stdout.is_empty() => print!("  {}", String::from_utf8_lossy(&built.stdout)),
        _ => return println!("  the site could not be built: see docs/javascript.md for what that needs"),
    }
    compare("Klotski", "klotski", "", &[json!({"puzzle": "klotski"})], 51);
    let (name, boards) = hundred_boards(bench);
    let requests: Vec<Value> = boards.lines().map(|start| json!({"puzzle": "tiles:4x4", "start": start})).collect();
    compare(name, "tiles:4x4 --batch -", &boards, &requests, 5);
}

/// Both sides begin each run with no tables.
fn compare(work: &str, arguments: &str, input: &str, requests: &[Value], runs: usize) {
    let solve = format!("solve {arguments} --json --threads 1 --memory {MEMORY}");
    let native = usual(runs, || cold(|cache| fewest(&solve, input, cache))).unwrap();
    let timings = in_chromium(requests, runs);
    let solutions = |timing: &Timing| -> Vec<_> {
        timing.answers().map(|answer| ["status", "length", "solutions"].map(|field| answer[field].clone())).collect()
    };
    timings.iter().for_each(|timing| assert_eq!(solutions(timing), solutions(&native)));
    let first = timings[0].clone();
    for (which, timing) in
        [("a new browser's first run", first), ("median", median(timings.into_iter().map(Some)).unwrap())]
    {
        let (work, ratio) = (format!("{work}, {which}"), timing.seconds / native.seconds);
        println!("  {work:<48}{:>9.4} s   native {:.4} s: {ratio:.2} times as long", timing.seconds, native.seconds);
    }
}

fn in_chromium(requests: &[Value], runs: usize) -> Vec<Timing> {
    let input = json!({"requests": requests, "memory": MEMORY, "runs": runs}).to_string();
    let node = time(Command::new("node").arg(format!("{PACKAGE}/bench/main.js")), &input, Duration::MAX).unwrap();
    let timings: Vec<Value> = serde_json::from_str(&node.output).expect("Chromium has run the page");
    let timing = |run: &Value| Timing {
        seconds: run["seconds"].as_f64().unwrap(),
        peak_bytes: 0,
        output: run["answers"].as_array().unwrap().iter().map(|answer| format!("{answer}\n")).collect(),
        is_cut_off: false,
    };
    timings.iter().map(timing).collect()
}
