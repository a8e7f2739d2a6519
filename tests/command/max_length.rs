//! `--max-length`.

use crate::{Desk, fewest, moves, solve};

#[test]
fn every_engine_stops_once_the_limit_is_ruled_out() {
    for engine in ["auto", "bfs", "bidirectional", "ida", "astar"] {
        let question = format!("solve '7 2 4/5 0 6/8 3 1' --engine {engine} --all --json --max-length");
        let short = fewest(&format!("{question} 19")).exits(3).json().remove(0);
        assert_eq!((short["status"].as_str(), short["lower_bound"].as_u64()), (Some("unknown"), Some(20)));
        assert_eq!(short["reason"], "The length limit of 19 moves was reached; no solution has fewer than 20 moves.");
        assert!(moves(&short).is_empty() && short.get("count").is_none() && short.get("length").is_none());
        assert_eq!(fewest(&format!("{question} 20")).exits(0).json()[0]["length"], 20);
    }
}

#[test]
fn a_limit_of_no_moves_admits_only_a_solved_start() {
    assert_eq!(solve("'1 2/3 0' --max-length 0")["length"], 0);
    assert_eq!(fewest("solve '1 2/0 3' --max-length 0 --quiet").exits(3).out, "unknown\n");
    fewest("solve '2 1/3 0' --max-length 0").exits(1).prints("Impossible");
    fewest("solve '1 2/0 3' --max-length -1").refuses(&["whole number"]);
}

#[test]
fn what_earlier_starts_have_left_gives_no_longer_solution() {
    let starts = "2 1 3 4 5 6 7\n1 3 7 5 2 6 4\n".repeat(30);
    let answers = Desk::new().pipe(&starts, "solve pancake:7 --batch - --max-length 3 --json").exits(3).json();
    for pair in answers.chunks(2) {
        assert_eq!((pair[0]["length"].as_u64(), pair[1]["status"].as_str()), (Some(1), Some("unknown")));
    }
}

#[test]
fn quick_answers_are_short_enough_or_ruled_out() {
    let desk = Desk::new();
    let starts = desk.run("scramble tiles:6x6 -n 3 --seed 1").out;
    for answer in desk.pipe(&starts, "solve tiles:6x6 --batch - --quick --max-length 400 --json").exits(0).json() {
        assert!(answer["length"].as_u64().unwrap() <= 400 && answer["lower_bound"].as_u64() > Some(0), "{answer}");
    }
    for answer in desk.pipe(&starts, "solve tiles:6x6 --batch - --quick --max-length 50 --json").exits(3).json() {
        assert!(moves(&answer).is_empty() && answer["lower_bound"].as_u64() > Some(50), "{answer}");
    }
    // Only a shortest solution will do, so the search must outlast an ordinary quick one if need be.
    assert_eq!(solve("klotski --quick --max-length 81")["length"], 81);
    fewest("solve klotski --quick --max-length 80").exits(3).prints("fewer than 81 moves");
}

#[test]
fn a_time_limit_leaves_no_solution_that_is_too_long() {
    let start = fewest("scramble tiles:8x8 --seed 1").out;
    let least = solve(&format!("'{}' --quick", start.trim()))["lower_bound"].as_u64().unwrap();
    for flag in ["", "--quick"] {
        let question = format!("solve '{}' {flag} --time 0.5 --max-length {} --json", start.trim(), least + 30);
        let answer = fewest(&question).exits(3).json().remove(0);
        assert!(answer["status"] == "unknown" && moves(&answer).is_empty(), "{answer}");
    }
}

#[test]
fn a_length_that_few_candidates_reach_is_met_by_a_chain_of_subgroups() {
    let desk = Desk::new();
    let starts = desk.run("scramble cube:3 -n 12 --seed 1").out;
    for (metric, most, threads) in [("htm", 21, 1), ("qtm", 29, 2)] {
        let question =
            format!("solve cube:3 --batch - --quick --max-length {most} --metric {metric} --threads {threads}");
        let answers = desk.pipe(&starts, &(question + " --json")).exits(0).json();
        assert_eq!(answers.iter().filter(|answer| answer["length"].as_u64().unwrap() <= most).count(), 12);
    }
}
