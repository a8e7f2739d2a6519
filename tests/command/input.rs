//! Input as people bring it, right and wrong.

use crate::{Desk, fewest, moves};

#[test]
fn one_board_typed_in_many_ways() {
    let desk = Desk::new();
    let utf16: Vec<u8> = "\u{feff}1\t2\t3\r\n4\t\t6\r\n7\t5\t8".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        "1 2 3\n4 0 6\n7 5 8\n",
        "123406758",
        "5123406758",
        "1 2 3 4 x 6 7 5 8",
        "123/4_6/758",
        "My puzzle\r\n\r\n1 2 3\r\n\r\n4 * 6\r\n7 5 8",
        "# mine\n3 # wide\n 1  2  3\n 4  .  6 # here\n 7  5  8",
        "[[1, 2, 3],\n [4, 0, 6],\n [7, 5, 8]]",
        "\u{feff}1,2,3\n4,,6\n7,5,8\n,,\n",
        "1;2;3\r4;;6\r7;5;8",
        "+---+---+---+\n| 1 | 2 | 3 |\n+---+---+---+\n| 4 |   | 6 |\n+---+---+---+\n| 7 | 5 | 8 |\n+---+---+---+",
    ];
    for bytes in texts.map(str::as_bytes).into_iter().chain([&utf16[..]]) {
        assert_eq!(moves(&desk.write("board.txt", bytes).solve("board.txt")), ["U L"], "{}", bytes.escape_ascii());
    }
}

#[test]
fn a_wrong_board_gets_its_cause() {
    let desk = Desk::new();
    let refuses = |board: &str, words: &[&str]| desk.write("board.txt", board).run("solve board.txt").refuses(words);
    refuses("1 2 3\n4 5\n7 8 0", &["line 2", "too short"]);
    refuses("1 2 3\n4 5 6\n7 5 0", &["line 3", "tile 5 is there twice", "tile 8 is missing"]);
    refuses("1 2 3\n4 5 6\n7 8 9", &["the blank is missing"]);
    refuses("1 2 3\n4 q 6\n7 8 0", &["line 2", "`q`"]);
    refuses("", &["no cells"]);
    fewest("solve flod").refuses(&["did you mean `floyd`"]);
    fewest("solve 15-Puzzle").refuses(&["did you mean `tiles:4x4`"]);
    fewest("solve absent.toml").refuses(&["no file"]);
    fewest("solve tiles:100000x100000").refuses(&["limit"]);
    fewest("solve tiles:3x3").refuses(&["no start"]);
}

#[test]
fn a_wrong_file_gets_its_place() {
    let desk = Desk::new();
    let refuses = |file: &str, words: &[&str]| desk.write("p.toml", file).run("solve p.toml").refuses(words);
    refuses("kind = 'tiles'\nstart = 'ab.'\ngaol = 'a.b'", &["line 3", "did you mean `goal`"]);
    refuses("kind = 'tiles'\nstart = '''\nabc\nde\nfg.'''\ngoal = 'abc/def/g..'", &["line 4", "too short"]);
    refuses("kind = 'tiles'\nstart = 'ab.'\ngoal = '?z?'", &["line 3", "tile z"]);
    refuses("kind = 'tiles'\nmetric = 'listed'\nstart = 'ab.'\ngoal = 'a.b'", &["line 2", "does not suit"]);
    refuses("kind = 'permutation'\nstart = 'abc'\ngoal = 'cab'\n[moves]\nm = [1, 1, 2]", &["line 5", "`m`", "twice"]);
    refuses("kind = 'permutation'\nstart = 'abc'\ngoal = 'cab'\n[moves]\nm = '(1 4)'", &["line 5", "1 to 3"]);
    refuses("A title\nkind = 'tiles'", &["line 1", "#"]);
    refuses(&format!("kind = 'tiles'\ngoal = {}", "[".repeat(100_000)), &["line 2"]);
}

#[test]
fn keywords_may_have_any_case() {
    let desk = Desk::new();
    desk.write(
        "p.toml",
        "\u{feff}Kind = 'TILES'\r\nMETRIC = 'Step'\r\nStart = '''\r\nab\r\nc.\r\n'''\r\nGoal = 'a./cb'\r\n",
    );
    assert_eq!(moves(&desk.solve("p.toml")), ["D"]);
}

#[test]
fn a_bad_line_does_not_stop_a_batch() {
    let run =
        Desk::new().pipe("123456708\n\n# a remark\n12345670\n213456780\n123456780", "solve tiles:3x3 --batch - --json");
    let answers = run.exits(2).json();
    let summary: Vec<String> =
        answers.iter().map(|answer| format!("{} {}", answer["line"], answer["status"])).collect();
    assert_eq!(summary, [r#"1 "optimal""#, r#"4 "invalid""#, r#"5 "impossible""#, r#"6 "optimal""#]);
}

#[test]
fn a_first_row_of_letters_is_no_title_where_tiles_may_be_letters() {
    let desk = Desk::new();
    desk.write("p.toml", "kind = 'tiles'\nstart = \"\"\"\nRED\n1.2\"\"\"\nwords = ['red12']")
        .write("board.txt", "RED\n1.2");
    assert_eq!(moves(&desk.solve("p.toml")), ["L"]);
    assert_eq!(moves(&desk.solve("board.txt --goal RED/12.")), ["L"]);
}

#[test]
fn common_slips_get_a_hint() {
    fewest("solve '4 1 2 0 5 3'").refuses(&["`4 1 2/0 5 3`", "one row"]);
    fewest("solve flamingoes --goal flamingoes").refuses(&["pieces f, l, a", "case-sensitive"]);
    Desk::new().pipe("1 2/3 0\n1 2/0 3\n0 2/1 3", "solve -").refuses(&["--batch"]);
    Desk::new().write("in", "C 6").run("foxhole in ./in").refuses(&["this run reads that file"]);
}

#[test]
fn characters_that_only_look_like_tomls_are_named() {
    let desk = Desk::new();
    desk.write("p.toml", "kind = 'tiles'\nstart\u{a0}= 'A.'")
        .run("solve p.toml")
        .refuses(&["line 2", "no-break space"]);
    desk.write("p.toml", "kind = 'tiles'\nstart = “A.”").run("solve p.toml").refuses(&["line 2", "straight"]);
}
