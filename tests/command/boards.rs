//! Boards, lots, batches and moves as other tools write them are read as they were meant, or refused.

use serde_json::Value;

use crate::{Desk, fewest, moves, solve};

/// A ThinkFun board, whose ordinary car `A` is at the right edge already.
const RED_X: &str = "....AA/...B../XX.B../...CC./....../......";

fn solve_file(text: &str, options: &str) -> Value {
    Desk::new().write("in.txt", text).solve(&format!("in.txt {options}"))
}

#[track_caller]
fn refuses(text: &str, options: &str, words: &[&str]) {
    Desk::new().write("in.txt", text).run(&format!("solve in.txt {options}")).refuses(words);
}

/// For each start, its line and its length or else its status.
fn batch(puzzle: &str, text: &str) -> Vec<String> {
    let answers = Desk::new().write("in.txt", text).run(&format!("solve {puzzle} --batch in.txt --json")).json();
    let result = |answer: &Value| answer.get("length").unwrap_or(&answer["status"]).to_string().replace('"', "");
    answers.iter().map(|answer| format!("{}: {}", answer["line"], result(answer))).collect()
}

#[test]
fn the_red_car_is_told_from_the_exit_row_and_named() {
    for (start, car, length) in [
        (RED_X, "X", 2),
        ("....aa/...b../xx.b../...cc./....../......", "x", 2),
        ("...B/RR.B/..../....", "R", 2),
        ("....../....../BBAA../....../....../......", "A", 1),
        ("AA.B/...B/..../....", "A", 2),
        ("...o/AA.o/..../....", "A", 2),
        ("oooB/AAoB/o..o/....", "A", 2),
    ] {
        let answer = solve(&format!("rush-hour --start {start}"));
        assert_eq!((&answer["exit"], &answer["length"]), (&car.into(), &length.into()), "{start}");
    }
    fewest(&format!("solve rush-hour --start {RED_X}")).prints("The exit is for X.");
    assert_eq!(batch("rush-hour", &format!("{RED_X}\n...BAA.B........\n")), ["1: 2", "2: 2"]);
}

#[test]
fn a_red_car_in_doubt_is_asked_for() {
    for start in ["..AA/RR.B/...B/....", "XX../AA.B/...B/....", "...../...../PPQQ./...../.....", "...A/...A/..../...."]
    {
        fewest(&format!("solve rush-hour --start {start}")).refuses(&["in doubt", "--exit"]);
    }
    fewest("solve rush-hour --start ..AA/xx.B/...B/....").refuses(&["red car or walls"]);
    assert_eq!(solve("rush-hour --start ..AA/xx.B/...B/.... --exit x")["length"], 2);
    assert_eq!(solve("rush-hour --start ..AA/RR.B/...B/.... --exit R")["length"], 2);
    assert_eq!(solve(&format!("rush-hour --start {RED_X} --exit A"))["length"], 0);
    fewest("solve rush-hour --exit Z").refuses(&["no block Z"]);
    fewest("solve floyd --exit 1").refuses(&["--exit", "blocks"]);
}

#[test]
fn a_saved_exit_does_not_pass_to_a_start_that_names_its_cars_otherwise() {
    let desk = Desk::with_stored("puzzles-1", "");
    desk.run(&format!("solve exit.toml --start {RED_X}")).refuses(&["`--exit X`", "`--exit A`"]);
    assert_eq!(desk.solve(&format!("exit.toml --start {RED_X} --exit X"))["length"], 2);
    assert_eq!(desk.solve(&format!("exit.toml --start {RED_X} --exit A"))["length"], 0);
    for (options, length) in [("", 2), ("--exit A", 0)] {
        let shown = desk.run(&format!("show rush-hour --start {RED_X} {options}")).exits(0).out;
        assert_eq!(desk.write("shown.toml", &shown).solve("shown.toml")["length"], length);
        assert_eq!(desk.run("show shown.toml").out, shown);
    }
}

#[test]
fn a_lot_needs_no_puzzle_file_and_a_puzzle_file_no_lot() {
    let file = "kind = 'blocks'\nmetric = 'slide'\nlengthwise = true\nexit = 'X'";
    assert_eq!(solve_file(file, "--start ...B/XX.B/..../....")["length"], 2);
    refuses(file, "", &["no start"]);
    assert_eq!(solve_file("# Card 1\n...B..\n...B..\nAA.B..\n......\n......\n......\n", "")["length"], 2);
    assert_eq!(solve_file("..AA\nRR.B\n...B\n....\n", "--exit R")["length"], 2);
    assert_eq!(solve("ooBoooooBoooAABooooooooooooooooooooo")["length"], 2);
    assert_eq!(
        batch("rush-hour", "# Two lots\n02 #..BAA.B........ 9\n# . . B A A . B . . . . . . . .\n"),
        ["2: 2", "3: 2"]
    );
    let rows = "...B\nAA.B\n....\n....\n";
    assert_eq!(batch("rush-hour", &format!("{rows}{rows}\n{rows}....\n")), ["1: 2", "5: 2", "10: 2"]);
}

#[test]
fn a_flat_list_is_a_square_or_must_say_its_shape() {
    assert_eq!(solve("'1 2 1 2 0 2 1 2 1' --goal '1 1 1 1 0 2 2 2 2'")["length"], 12);
    fewest("solve 'a b c d . e' --goal 'a b . d e c'").refuses(&["shape", "`a b c/d . e`"]);
    let row = "'1 2 3 4 5 0 6 7 8/'";
    assert_eq!(solve(row)["length"], 3);
    assert_eq!(solve_file(&fewest(&format!("show {row}")).out, "")["length"], 3);
}

#[test]
fn numbers_round_a_board_are_no_part_of_it() {
    assert_eq!(solve_file("16  1 2 3 4 5 6 7 8 9 0 10 12 13 14 11 15", "")["length"], 3);
    for text in [
        "3\n4\n1\n3\n0\n2\n6\n7\n5\n8\n",
        "4\n1\n3\n0\n2\n6\n7\n5\n8\n",
        "1  4 1 3 0 2 6 7 5 8  5",
        "3 4 1 3 0 2 6 7 5 8",
        "1\n3\n4 1 3\n0 2 6\n7 5 8\n",
        "4 1 3\n0 2 6\n7 5 8\n5\n",
        "3x3:4,1,3,0,2,6,7,5,8",
        "4.0,1.0,3.0\n,2.0,6.0\n7.0,5.0,8.0",
        "[[4. 1. 3.]\n [0. 2. 6.]\n [7. 5. 8.]]",
    ] {
        assert_eq!(solve_file(text, "")["length"], 5, "{text}");
    }
    refuses("8 4 1 3 0 2 6 7 5 8", "", &["before it", "after it"]);
    refuses("1 2 3 4 5 6 7 0 8 9", "", &["shape"]);
    assert_eq!(solve("3x2:1,5,2,4,0,3")["length"], 3);
    fewest("solve '4x4#12345'").refuses(&["random seed"]);
    refuses("2\n4 1 3\n0 2 6\n7 5 8\n1 2 3\n5 0 6\n4 7 8\n", "", &["--batch"]);
    fewest("solve 3x3:1,5,2,4,0,3").refuses(&["game ID", "6 cells"]);
}

#[test]
fn a_batch_may_number_its_boards_and_draw_them_on_several_lines() {
    let read = |text: &str| batch("tiles:3x3", text);
    assert_eq!(read("1  4 1 3 0 2 6 7 5 8  5\n2  1 2 3 5 0 6 4 7 8  4\n"), ["1: 5", "2: 4"]);
    assert_eq!(read("1: 413026758\n2: 123506478\n"), ["1: 5", "2: 4"]);
    // The first line alone could be read in two ways.
    assert_eq!(read("8,4,1,3,0,2,6,7,5,8\n9,1,2,3,5,0,6,4,7,8\n"), ["1: 5", "2: 4"]);
    assert_eq!(read("8,4,1,3,0,2,6,7,5,8\n"), ["1: invalid"]);
    assert_eq!(read("2\n4 1 3\n0 2 6\n7 5 8\n1 2 3\n5 0 6\n4 7 8\n"), ["2: 5", "5: 4"]);
    assert_eq!(read("1\n413\n026\n758\n\n2\n1,2,3\n5,,6\n4,7,8"), ["2: 5", "7: 4"]);
    assert_eq!(
        read("4 1 3\n0 2 6\n\n1 2 3\n5 0\n4 7 8\n1 2 3\n5 0 6\n4 7 8\n7 8 0"),
        ["1: invalid", "4: invalid", "7: 4", "10: invalid"]
    );
    assert_eq!(read("My two boards\n4 1 3\n0 2 6\n7 5 8\n"), ["1: invalid", "2: 5"]);
    assert!(Desk::new().pipe("5\n413026758\n", "solve tiles:3x3 --batch - -q").err.contains("says 5"));
}

#[test]
fn a_board_of_several_lines_may_straddle_what_is_read_at_once() {
    let boards = 8_000;
    let answers = batch("tiles:3x3", &"1 2 3\n4 5 6\n7 0 8\n".repeat(boards));
    assert!(answers.into_iter().eq((0..boards).map(|board| format!("{}: 1", 3 * board + 1))));
}

#[test]
fn a_spreadsheets_error_is_no_comment() {
    for error in ["#N/A", "#REF!", "#DIV/0!", "#NAME?", "#NV", "####"] {
        let rows = format!("{error},1,3,7,2,6,0,5,8\n# a remark\n#ID,A,B\n1,2,3,4,0,6,7,5,8\n");
        let run = Desk::new().pipe(&rows, "solve tiles:3x3 --batch - -q").exits(2);
        assert!(run.out == "invalid\nU L\n" && run.err.contains(error), "{run:#?}");
    }
    refuses("1,2,3\n4,0,5\n#N/A,7,8\n", "", &["line 3", "spreadsheet"]);
}

#[test]
fn reserved_characters_are_pieces_or_refused() {
    let file = |kind: &str, start: &str, goal: &str| format!("kind = '{kind}'\nstart = '{start}'\ngoal = '{goal}'");
    refuses(&file("blocks", "a**b/c**d/.ef./.gh.", "????/????/?**?/?**?"), "", &["line 2", "`*` and `.`"]);
    refuses(&file("tiles", "0 1/2 .", "1 0/. 2"), "", &["`0` and `.`"]);
    for (start, goal, length) in
        [("2 |/( .", ". 2/( |", 2), ("2 |/| .", ". 2/| |", 2), ("2|/1.", ".2/1|", 2), ("2 )/( .", ". 2/( )", 2)]
    {
        assert_eq!(solve_file(&file("tiles", start, goal), "")["length"], length, "{start}");
    }
}

#[test]
fn other_blanks_are_read_and_a_full_board_is_refused() {
    assert_eq!(solve_file("1 2 3\n-1 5 6\n4 7 8", "--goal '1 2 3/4 5 6/7 8 -1'")["length"], 3);
    assert_eq!(solve_file("1,2,3\n-,5,6\n4,7,8", "")["length"], 3);
    refuses("1 2 3\n9 5 6\n4 7 8", "--goal '1 2 3/4 5 6/7 8 9'", &["no empty cell"]);
    refuses("kind = 'tiles'\nstart = 'ab/_c'\ngoal = 'ab/c_'", "", &["line 2", "no empty cell"]);
}

#[test]
fn an_answer_names_the_goal_that_it_assumed() {
    let reason = |arguments: &str| solve(arguments)["reason"].as_str().unwrap().to_owned();
    assert!(
        reason("013/824/765")
            .ends_with("blank-last, 1 2 3/4 5 6/7 8 0. The start can reach the goal snail. Try `--goal snail`.")
    );
    assert_eq!(solve("013/824/765 --goal snail")["length"], 2);
    assert!(reason("tiles:4x4 --start '1 0 2 3 4 5 6 7 8 9 10 11 12 13 14 15'").contains("`--goal blank-first`"));
    assert!(!reason("013/824/765 --goal blank-last").contains("taken"));
    assert!(reason("'2 1 0'").ends_with("blank-last, 1 2 0."));
    fewest("solve 123406758").prints("blank-last, 1 2 3/4 5 6/7 8 0");
    assert_eq!(fewest("solve 013/824/765 -q").out, "impossible\n");
}

#[test]
fn a_file_is_not_taken_for_another_thing_in_silence() {
    refuses("#####\n#*ab#\n#c  #\n##-##\n   ..\n   ..\n", "", &["no format that Fewest knows", "KPuzzle"]);
    let desk = Desk::new();
    assert!(desk.write("floyd", "1 2/0 3").run("solve floyd").prints("30 moves").err.contains("./floyd"));
    assert_eq!(moves(&desk.solve("./floyd")), ["L"]);
}

#[test]
fn other_tools_moves_are_read() {
    fewest("check '8 2 0/4 6 1/3 7 5' --solution R2U2LDLDRURDLULDRULURDLU").exits(0).prints("Solved in 24");
    let check = |options: &str| fewest(&format!("check rush-hour --start ...B/AA.B/..../.... {options}"));
    check("--solution 'B+2 A+2'").exits(0).prints("Solved in 2");
    check("--solution 'BD2, AR2'").exits(0).prints("Solved in 2");
    check("--solution 'B+2 A+2' --metric step").exits(0).prints("Solved in 4");
    check("--solution 'B-1'").exits(1).prints("not legal");
    check("--solution 'B+99999999999'").exits(1).prints("not legal");
}

#[test]
fn a_files_row_of_nine_numbers_with_repeats_is_never_a_square_in_silence() {
    let file =
        |start: &str, goal: &str| format!("kind = 'tiles'\nmetric = 'step'\nstart = '{start}'\ngoal = '{goal}'\n");
    // Version 0.1.0 saved rows in this way.
    assert_eq!(solve_file(&file("1 1 1 1 1 0 1 1 1", "1 1 1 1 1 1 1 1 0"), "")["length"], 3);
    assert_eq!(solve_file(&file("2 0 3 4 5 6 7 7 8", "? ? 4 ? ? ? 0 ? 8"), "")["length"], 5);
    for goal in ["1 1 1 1 0 2 2 2 2", "2 ? ? ? ? ? ? ? ?"] {
        refuses(&file("1 2 1 2 0 2 1 2 1", goal), "", &["3×3 or one row", "`/`"]);
    }
    assert_eq!(solve_file(&file("1 2 1 2 0 2 1 2 1", "1 1 1/1 0 2/2 2 2"), "")["length"], 12);
    assert_eq!(solve_file(&file("1 2 1 2 0 2 1 2 1/", "1 1 1 1 0 2 2 2 2"), "")["status"], "impossible");
}

#[test]
fn saved_labels_that_look_like_other_numbers_stay_labels() {
    assert_eq!(solve_file("kind = 'tiles'\nstart = '1 . -1'\ngoal = '0 1 ?'\n", "")["length"], 1);
    assert_eq!(solve_file("kind = 'blocks'\nstart = '1.0 . ./2 . .'\nexit = '1.0'\n", "")["length"], 1);
}

#[test]
fn an_index_may_be_written_with_a_number_sign() {
    let indexed = "#7 1 2 3 4 0 6 7 5 8\n#8: 1 2 3 4 5 6 7 0 8 # easy\n";
    assert_eq!(batch("tiles:3x3", indexed), ["1: 2", "2: 1"]);
    assert_eq!(batch("tiles:3x3", "#7 1 2 3 4 0 6 7 5 8 2\n"), ["1: 2"]);
    let comments = "#1 2 3 4 0 6 7 5 8\n# 7 1 2 3 4 0 6 7 5 8\n#1 is easy\n1 2 3 4 5 6 7 0 8\n";
    assert_eq!(batch("tiles:3x3", comments), ["4: 1"]);
    assert_eq!(batch("tiles:3x3", "123456708\n#7 1 2 3 4 0 6 7 5 8\n"), ["1: 1", "2: invalid"]);
}

#[test]
fn a_batch_may_draw_lots_nine_cells_wide_or_with_spaces() {
    let nine = "...AA....\n..B......\n..B..CC..\n.........\nXXD......\n..D......\n.........\n...EE....\n.........\n";
    assert_eq!(batch("rush-hour", &format!("{nine}{nine}\n{nine}")), ["1: 2", "10: 2", "20: 2"]);
    assert_eq!(batch("rush-hour", "...AA....\n....AA...\n...AA....\n"), ["1: 1", "2: 0", "3: 1"]);
    assert_eq!(batch("rush-hour", ". . . B\nA A . B\n. . . .\n. . . .\n"), ["1: 2"]);
}

#[test]
fn an_argument_of_several_lines_has_walls_and_no_comments() {
    assert_eq!(solve("'1 2 #\n0 3 #'")["solutions"][0]["end"], "1 2 #/3 0 #");
}
