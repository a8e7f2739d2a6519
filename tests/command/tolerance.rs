//! `--tolerance`, and the key of that name.

use itertools::Itertools;

use crate::{Desk, fewest, moves, solve};

const SWAPPED: &str = "'2 1 3/4 5 6/7 0 8'";

#[test]
fn a_tolerance_can_get_round_a_proof() {
    fewest(&format!("solve {SWAPPED} --tolerance 1")).exits(1).prints("parity").prints("tolerance of 1 place");
    let answer = solve(&format!("{SWAPPED} --tolerance 2"));
    assert_eq!((moves(&answer), answer["tolerance"].as_u64()), (vec!["L"], Some(2)));
    assert_eq!(solve(&format!("{SWAPPED} --tolerance 4000000000"))["length"], 0);

    let twisted = "cube:2 --start 'URF+1 UBR ULB UFL DFR DLF DBL DRB'";
    assert_eq!(solve(&format!("{twisted} --tolerance 1"))["length"], 0);
    let odd = solve("topspin:15 --start '2 1 3 4 5 6 7 8 9 10 11 12 13 14 15' --tolerance 1");
    assert_eq!((odd["status"].as_str(), odd["stats"]["engine"].as_str()), (Some("impossible"), Some("proof")));
}

#[test]
fn check_counts_the_places_that_differ() {
    fewest(&format!("check {SWAPPED} --tolerance 2 --solution L")).exits(0);
    fewest(&format!("check {SWAPPED} --tolerance 3 --solution ''")).exits(1).prints("4 places differ");
}

#[test]
fn a_file_keeps_its_tolerance_and_the_flag_replaces_it() {
    let desk = Desk::new();
    desk.write("near.toml", desk.run(&format!("show {SWAPPED} --tolerance 2")).prints("tolerance = 2").out);
    assert_eq!(desk.solve("near.toml")["length"], 1);
    desk.run("solve near.toml --tolerance 0").exits(1);
    assert!(!desk.run("show near.toml --tolerance 0").out.contains("tolerance"));
    desk.pipe("kind = 'tiles'\ngoal = 'AB.'\ntolerance = -1", "show -").refuses(&["line 3", "whole number"]);
}

#[test]
fn a_goal_that_is_no_position_is_refused() {
    fewest("solve flamingoes --tolerance 1").refuses(&["--tolerance", "word list"]);
    fewest("solve rush-hour --start ..AA/XX.B/...B/.... --tolerance 1").refuses(&["--tolerance", "exit"]);
}

#[test]
fn fixed_pieces_and_other_grips_count_too() {
    let fixed = "kind = 'tiles'\nfixed = ['A']\nstart = 'AB.C'\ngoal = 'B.AC'";
    Desk::new().pipe(fixed, "solve - --tolerance 1").exits(1);
    assert_eq!(Desk::new().pipe(fixed, "solve - --tolerance 2 --quiet").exits(0).out, "R\n");
    // Place 1 never moves, and is wrong in the grip `badcfe`. That grip is within the tolerance all the same.
    let held = "kind = 'permutation'\ngoal = 'abcdef'\nstart = 'abdcfe'\nregrips = ['x']\nframe = 'free'\n\
                use = ['t']\n[moves]\nt = '(2 3 4 5 6)'\nx = '(1 2)(3 4)(5 6)'";
    Desk::new().pipe(held, "solve - --tolerance 2").exits(0).prints("0 moves");
}

#[test]
fn quick_solves_large_starts_that_cannot_reach_the_goal_itself() {
    for (puzzle, tolerance) in [("tiles:7x7", 2), ("tiles:7x7", 9), ("topspin:25", 2), ("cube:3", 2), ("pancake:40", 3)]
    {
        let desk = Desk::new();
        let start = desk.run(&format!("scramble {puzzle} --tolerance {tolerance} --seed 1")).exits(0).out;
        let mut labels = start.trim().split(' ').collect_vec();
        labels.swap(0, 1);
        let question = format!("{puzzle} --start '{}' --tolerance {tolerance}", labels.join(" "));
        let answer = desk.solve(&format!("{question} --quick --time 100 --max-length 100000"));
        let (all_but_last, _) = moves(&answer)[0].rsplit_once(' ').unwrap();
        desk.pipe(moves(&answer)[0], &format!("check {question} --solution -")).exits(0);
        desk.pipe(all_but_last, &format!("check {question} --solution -")).exits(1);
    }
}

#[test]
fn each_sticker_of_a_piece_is_a_place() {
    // Four pieces of three stickers. No move changes the sum of their twists, and the start has one piece twisted.
    let file = "a := (1,4,7)(2,5,8)(3,6,9); b := (4,8,10)(5,9,11)(6,7,12);";
    let solve = |tolerance: u32| {
        Desk::new().pipe(file, &format!("solve - --start '2 3 1 4 5 6 7 8 9 10 11 12' --tolerance {tolerance} --json"))
    };
    assert_eq!(solve(2).exits(1).json()[0]["stats"]["engine"], "proof");
    assert_eq!(solve(3).exits(0).json()[0]["length"], 0);

    // With these colours a piece in another's place may have only two stickers wrong, but then so has that other.
    let coloured = "solve - --goal 'a b c a d e f g h i j k' --start 'b c a a d e f g h i j k' --tolerance 2 --json";
    assert_eq!(Desk::new().pipe(file, coloured).exits(1).json()[0]["stats"]["engine"], "proof");
}

#[test]
fn a_census_measures_to_the_nearest_position_within_the_tolerance() {
    let layers =
        |flags: &str| fewest(&format!("explore pancake:4 {flags} --json")).exits(0).json().remove(0)["layers"].take();
    assert_eq!(layers("--tolerance 2"), layers(""));
    // The goal and its six swaps.
    assert_eq!(layers("--tolerance 2 --hardest")[0], 7);
}
