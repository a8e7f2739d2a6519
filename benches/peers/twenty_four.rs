//! The 24-puzzle, beside Clausecker's `parsearch`.

use std::path::Path;
use std::time::Duration;

use crate::process::{cold, command, fewest, time};
use crate::{Bench, row};

/// The single set of tables whose node counts he publishes: Korf and Felner's groups, each with the blank.
const GROUPS: &str = "0,1,5,6,10,11,12\n0,2,3,4,7,8,9\n0,13,14,18,19,23,24\n0,15,16,17,20,21,22\n";

/// Korf and Felner's instance 38, which was their easiest.
const EASIEST: &str = "10 3 24 12 0/7 8 11 14 21/22 23 2 1 9/17 18 6 20 4/13 15 5 19 16\n";

fn parsearch(boards: &str, folder: &Path) -> Option<crate::process::Timing> {
    std::fs::write(folder.join("groups"), GROUPS).unwrap();
    std::fs::write(folder.join("boards"), boards.replace([' ', '/'], ",")).unwrap();
    time(command("parsearch -j 1 -t -d . groups boards").current_dir(folder), "", Duration::MAX)
}

pub fn easiest(bench: &Bench) {
    let set = bench.set("korf-felner50.txt").unwrap_or(EASIEST.into());
    let boards: String = set.split_inclusive('\n').take(bench.boards).collect();
    cold(|cache| {
        let limits = "tiles:5x5 --goal blank-first --threads 1 --memory 2GiB";
        let ours = fewest(&format!("tables build {limits}"), "", cache);
        row("building the tables", &ours, "parsearch", parsearch("", cache).as_ref());

        let (ours, theirs) =
            (fewest(&format!("solve {limits} --batch - --json"), &boards, cache), parsearch(&boards, cache));
        if let Some(theirs) = &theirs {
            let column = |index: usize| {
                theirs
                    .output
                    .lines()
                    .map(move |line| line.split_whitespace().nth(index).unwrap().parse::<u64>().unwrap())
            };
            assert_eq!(column(1).collect::<Vec<_>>(), ours.lengths());
            println!("  parsearch expands {} nodes", column(2).sum::<u64>());
        }
        row(
            &format!("the first {}, {} nodes", boards.lines().count(), ours.expanded()),
            &ours,
            "parsearch",
            theirs.as_ref(),
        );
    });
}
