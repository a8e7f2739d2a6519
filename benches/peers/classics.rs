//! The three classics, beside plain breadth-first search.

use std::collections::HashSet;
use std::process::Command;
use std::time::Duration;

use pathfinding::prelude::bfs;

use crate::process::{cold, command, fewest, time, usual};
use crate::{Bench, row};

/// The plain search is cut off at ten times our time. The orders that it has answered by then are compared.
pub fn foxhole(_: &Bench) {
    let squads = || (3..=24).step_by(3);
    let orders: String =
        squads().flat_map(|squad| ('A'..).take(squad).map(move |soldier| format!("{soldier} {squad}\n"))).collect();
    let ours = usual(3, || cold(|cache| fewest("foxhole - - --threads 1 --memory 1GB", &orders, cache))).unwrap();
    let sizes: Vec<String> = squads().map(|squad| squad.to_string()).collect();
    let theirs = time(command("foxhole-baseline").args(sizes), "", ours.times(10.0));
    for line in theirs.iter().flat_map(|theirs| theirs.output.lines()) {
        let [soldier, squad, moves] = line.split('\t').collect::<Vec<_>>()[..] else { panic!("no answer: {line}") };
        let reply = ours.output.split_once(&format!("Moving {soldier} to A in a squad of {squad} soldiers...\n"));
        let drawn = |(_, rest): (_, &str)| rest.lines().take_while(|line| !line.contains("soldiers")).count() / 2 - 1;
        assert_eq!(reply.map(drawn), moves.parse().ok(), "{line}");
    }
    row("all 108 orders, empty cache", &ours, "foxhole-baseline", theirs.as_ref());
}

pub fn beside_plain_search(_: &Bench) {
    for (puzzle, options) in [("floyd", " --all"), ("flamingoes", "")] {
        let solve = format!("solve {puzzle}{options} --json --threads 1");
        let ours = cold(|cache| usual(101, || fewest(&solve, "", cache))).unwrap();
        let plain =
            || time(Command::new(std::env::current_exe().unwrap()).args(["--plain", puzzle]), "", Duration::MAX);
        let theirs = usual(21, plain).unwrap();
        assert_eq!(ours.lengths(), [theirs.output.trim().parse::<u64>().unwrap()]);
        row(&format!("{puzzle}{options}"), &ours, "pathfinding's bfs", Some(&theirs));
    }
}

/// Prints the length of one shortest solution, found as a user of the `pathfinding` crate would.
pub fn plain_search(puzzle: &str) {
    let positions = if puzzle == "floyd" {
        let slides = |board: &[u8; 9]| {
            let (board, blank) = (*board, board.iter().position(|&tile| tile == 0).unwrap());
            let beside = [(blank >= 3, -3), (blank < 6, 3), (blank % 3 > 0, -1), (blank % 3 < 2, 1)];
            beside.into_iter().filter(|&(is_there, _)| is_there).map(move |(_, offset)| {
                let mut next = board;
                next.swap(blank, blank.wrapping_add_signed(offset));
                next
            })
        };
        bfs(&[8, 7, 6, 5, 4, 3, 2, 1, 0], slides, |board| *board == [1, 2, 3, 4, 5, 6, 7, 8, 0]).map(|path| path.len())
    } else {
        let words = include_str!("../../src/puzzle/english/words.txt").lines();
        let words: HashSet<[u8; 10]> = words.filter_map(|word| word.as_bytes().try_into().ok()).collect();
        let orders = [[1, 2, 3, 4, 5, 6, 7, 8, 9, 0], [0, 2, 4, 6, 8, 1, 3, 5, 7, 9]];
        let shuffles = |letters: &[u8; 10]| orders.map(|order| order.map(|old: usize| letters[old]));
        bfs(b"aefgilmnos", shuffles, |letters| words.contains(letters)).map(|path| path.len())
    };
    println!("{}", positions.unwrap() - 1);
}
