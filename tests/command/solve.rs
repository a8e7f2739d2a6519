//! The options of `solve`, and the small commands.

use serde_json::json;

use crate::{Desk, fewest, moves, solve};

#[test]
fn json_has_the_documented_fields() {
    let mut answer = solve("'1 2/0 3' --all --steps");
    let stats = answer.as_object_mut().unwrap().remove("stats").unwrap();
    let solution = json!({"moves": "L", "end": "1 2/3 0", "positions": ["1 2/0 3", "1 2/3 0"]});
    let wanted = json!({"status": "optimal", "metric": "step", "length": 1, "lower_bound": 1, "solutions": [solution], "count": "1"});
    assert_eq!(answer, wanted);
    assert!(stats.as_object().unwrap().keys().eq(["expanded", "seconds", "table_seconds", "engine"]));
}

#[test]
fn every_notation_is_read_back_by_check() {
    for (notation, written) in [("tile", "U L"), ("blank", "D R"), ("piece", "5 8")] {
        assert_eq!(moves(&solve(&format!("123406758 --notation {notation}"))), [written]);
        fewest(&format!("check 123406758 --notation {notation} --solution '{written}'")).exits(0);
    }
}

#[test]
fn check_tells_illegal_from_unsolved() {
    let check = |moves: &str| Desk::new().pipe(moves, "check 123406758 --solution - --json");
    assert_eq!(
        check("ul").exits(0).json(),
        [json!({"legal": true, "solved": true, "length": 2, "end": "1 2 3/4 5 6/7 8 0"})]
    );
    check("U").exits(1).prints(r#""legal":true,"solved":false"#);
    check("U U L").exits(1).prints(r#""legal":false,"solved":false,"length":1"#);
    check("U\nQ").refuses(&["line 2", "`Q`"]);
}

#[test]
fn named_goals() {
    for (name, end) in [("blank-first", "0 1 2/3 4 5/6 7 8"), ("snail", "1 2 3/8 0 4/7 6 5")] {
        let answer = solve(&format!("tiles:3x3 --goal {name} --scramble 'U L'"));
        assert_eq!((moves(&answer), &answer["solutions"][0]["end"]), (vec!["R D"], &end.into()));
    }
}

#[test]
fn a_limit_on_the_list_is_not_one_on_the_count() {
    fewest("solve floyd --limit 3").prints("10 shortest solutions").prints("the first 3");
    assert_eq!(moves(&solve("floyd --limit 3")), moves(&solve("floyd --all"))[..3]);
    assert_eq!(fewest("solve floyd --count --quiet").out, "10\n");
}

#[test]
fn a_count_may_pass_any_machine_word() {
    // Each of 70 places round a ring is reached by either of two equal moves.
    let order: Vec<usize> = (2..=71).chain([1]).collect();
    let others = "o".repeat(70);
    let file =
        format!("kind = 'permutation'\nstart = '{others}A'\ngoal = 'A{others}'\n[moves]\na = {order:?}\nb = {order:?}");
    assert_eq!(Desk::new().write("p.toml", file).solve("p.toml --count")["count"], (1_u128 << 70).to_string());
}

#[test]
fn parity_refutes_a_board_of_any_size_without_search() {
    let tiles = (1..9998).chain([9999, 9998, 0]).map(|tile: u32| format!("{tile} "));
    let answer = Desk::new().write("board.txt", tiles.collect::<String>()).solve("board.txt");
    assert_eq!((&answer["status"], &answer["stats"]["expanded"]), (&"impossible".into(), &0.into()));
}

#[test]
fn moves_can_be_taken_away_and_inverses_added() {
    fewest("solve flamingoes --moves rotate").exits(1).prints("10 positions");
    let back = "flamingoes --goal FLAMINGOES --scramble rotate";
    assert_eq!(moves(&solve(&format!("{back} --metric inverses"))), ["rotate'"]);
    assert_eq!(solve(&format!("{back} --moves rotate"))["length"], 9);
}

#[test]
fn every_listed_puzzle_is_shown_as_a_file_that_reads_back() {
    let desk = Desk::new();
    for entry in desk.run("list --json").json() {
        let file = desk.run(&format!("show {}", entry["name"])).exits(0).out;
        assert_eq!(desk.pipe(&file, "show -").out, file);
    }
    let file = desk.run("show foxhole:E6").out;
    assert_eq!(moves(&desk.write("mine.toml", file).solve("mine.toml")), moves(&solve("foxhole:E6")));
}

#[test]
fn parity_is_no_proof_where_an_open_cell_hides_a_second_copy() {
    let file = "kind = 'tiles'\nstart = '.b/ba'\ngoal = 'b./a?'";
    assert_eq!(Desk::new().write("p.toml", file).solve("p.toml")["length"], 3);
}

#[test]
fn a_fixed_letter_is_one_case_only_where_the_goal_is_a_word() {
    let desk = Desk::new();
    for (fixed, start, words, length) in [
        ("T", "CA/.T", "['cat']", None),
        ("a", "ah./..A", "['aha']", Some(1)),
        ("a", "a.Ac/..b.", "['aabc', 'acab']", Some(2)),
    ] {
        let file = format!("kind = 'tiles'\nfixed = '{fixed}'\nstart = '{start}'\nwords = {words}");
        let answer = desk.write("p.toml", file).solve("p.toml");
        assert_eq!(
            (answer["length"].as_u64(), answer["status"] == "impossible"),
            (length, length.is_none()),
            "{start}"
        );
    }
}
