//! `--heuristic`, which pins one heuristic for the whole search.

use crate::{Desk, fewest, moves, solve};

const BOARD: &str = "'1 6 2/5 7 3/0 4 8'";

#[test]
fn a_heuristic_changes_the_work_and_not_the_answer() {
    let pinned = |name: &str| solve(&format!("{BOARD} --all --threads 1 --heuristic {name}"));
    let [usual, blind, manhattan, again] =
        [solve(&format!("{BOARD} --all")), pinned("none"), pinned("manhattan"), pinned("Manhattan")];
    assert!(moves(&blind) == moves(&usual) && moves(&manhattan) == moves(&usual));
    assert_eq!([&blind["stats"]["engine"], &manhattan["stats"]["engine"]], ["ida"; 2]);
    assert!(manhattan["stats"]["expanded"].as_u64() < blind["stats"]["expanded"].as_u64());
    assert_eq!(again["stats"]["expanded"], manhattan["stats"]["expanded"]);
}

#[test]
fn a_heuristic_that_does_not_suit_gets_the_list_of_those_that_do() {
    fewest(&format!("solve {BOARD} --heuristic euclid")).refuses(&["`euclid`", "none", "manhattan"]);
    fewest("solve '2 1/3 0' --heuristic euclid").refuses(&["`euclid`", "manhattan"]);
    fewest("solve pancake:5 --scramble f3 --heuristic manhattan").refuses(&["`manhattan`", "none", "gap"]);
    fewest("tables build tiles:3x3 --heuristic euclid").refuses(&["`euclid`", "manhattan"]);
    fewest(&format!("solve {BOARD} --heuristic none --engine bfs")).refuses(&["bfs uses none"]);
    Desk::new()
        .pipe("1 2/0 3\n1 0/3 2\n", "solve tiles:2x2 --batch - --heuristic euclid")
        .refuses(&["--heuristic", "`euclid`"]);
}

#[test]
fn a_heuristic_without_a_table_builds_none() {
    let desk = Desk::new();
    desk.run("tables build tiles:4x4 --heuristic manhattan").exits(0);
    desk.run("solve floyd --heuristic manhattan").exits(0).prints("30 moves");
    assert_eq!(desk.run("tables list --json").exits(0).out, "");
}
