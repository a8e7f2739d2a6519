//! Published figures.

use crate::{Desk, fewest, moves, solve};

#[test]
fn floyd_has_ten_solutions_of_thirty_moves_with_every_engine() {
    let answer = solve("floyd --all");
    assert_eq!((&answer["length"], &answer["count"], moves(&answer).len()), (&30.into(), &"10".into(), 10));
    for other in ["floyd --engine bfs", "floyd --engine bidirectional", "floyd --engine ida --threads 3", "9876543210"]
    {
        assert_eq!(moves(&solve(&format!("{other} --all"))), moves(&answer), "{other}");
    }
}

#[test]
fn floyds_method_is_explained() {
    let run = fewest("solve floyd --engine bidirectional --explain").prints("share 10 positions");
    assert!(run.out.lines().any(|line| line.split_whitespace().eq(["15", "2,512", "2,512"])), "{run:#?}");
}

#[test]
fn floyds_mistyped_goal_lacks_tile_four() {
    fewest("solve 912356780").refuses(&["tile 4 is missing"]);
    fewest("solve floyd --goal 912356780").refuses(&["tile 4 is missing"]);
}

#[test]
fn flamingoes_is_found_in_the_word_list() {
    let answer = solve("flamingoes --all --tree-index");
    assert_eq!((&answer["length"], &answer["count"]), (&18.into(), &"1".into()));
    assert_eq!(answer["solutions"][0]["end"], "FLAMINGOES");
    assert_eq!(answer["solutions"][0]["tree_indices"][18], "325433");
    let table = fewest("solve flamingoes --steps").out;
    assert!(table.lines().last().is_some_and(|line| line.starts_with("18 ") && line.ends_with(" FLAMINGOES")));
}

#[test]
fn flamingoes_takes_other_letters_and_words() {
    assert_eq!(solve("flamingoes --start BEEEKKOOPR")["solutions"][0]["end"], "BOOKKEEPER");
    fewest("solve flamingoes --start QQQQQZZZZZ").exits(1).prints("No word");
    let desk = Desk::new();
    desk.write("mine.txt", "My own words\r\n\r\nsAefgilmno\r\nother\r\n");
    assert_eq!(desk.solve("flamingoes --words mine.txt")["solutions"][0]["end"], "SAEFGILMNO");
}

#[test]
fn foxhole_lengths() {
    let desk = Desk::new();
    let known = [("B3", 0), ("C3", 2), ("C6", 6), ("E6", 12), ("H9", 28), ("J12", 40), ("K12", 52), ("Q18", 114)];
    for (order, length) in known {
        assert_eq!(desk.solve(&format!("foxhole:{order}"))["length"], length, "{order}");
    }
    for order in ["A3", "F6", "I9", "L12", "X24"] {
        desk.run(&format!("solve foxhole:{order}")).exits(1);
    }
    assert_eq!(desk.solve("foxhole:H9 --count")["count"], "1202248");
}

const REPLIES: &str = "\
Can't move I to A with 9 soldiers.
Moving C to A in a squad of 3 soldiers...
     *
 0) ABC
     B
 1) A*C
     B
 2) AC*
Moving B to A in a squad of 6 soldiers...
      **
 0) ABCDEF
Can't move A to A with 6 soldiers.
";

#[test]
fn foxhole_orders_are_read_as_typed() {
    let desk = Desk::new();
    for orders in ["I 9\nC 3\nB 6\nA 6\nA 0\nnot read", "\u{feff}<BOF>\r\ni\t9\r\n\r\n c  3\r\nB6\r\na,6\r\n<EOF>"] {
        desk.write("prob20.in", orders).run("foxhole").exits(0);
        assert_eq!(desk.read("prob20.out"), REPLIES);
        assert_eq!(desk.pipe(orders, "foxhole - -").out, REPLIES);
    }
}

#[test]
fn a_bad_order_leaves_the_earlier_output() {
    let desk = Desk::new();
    desk.write("prob20.out", "earlier");
    desk.write("prob20.in", "C 6\nC 7\n").run("foxhole").refuses(&["line 2", "squad of 7"]);
    desk.write("prob20.in", "\n\nG 6\n").run("foxhole").refuses(&["line 3", "G is not in"]);
    assert_eq!(desk.read("prob20.out"), "earlier");
}

#[test]
fn a_long_order_is_numbered_in_three_columns() {
    let out = Desk::new().pipe("Q 18", "foxhole - -").out;
    let lines: Vec<&str> = out.lines().collect();
    assert_eq!(lines[1..3], ["           ******", "  0) ABCDEFGHIJKLMNOPQR"]);
    assert!(lines.last().unwrap().starts_with("114) AQ"));
}

/// Three of Korf's (1985) boards, and one of Korf and Schultze's (2005) hardest.
#[test]
fn fifteen_puzzles_take_their_published_lengths() {
    let korf = "14 13 15 7 11 12 9 5 6 0 2 1 4 8 10 3\n13 5 4 10 9 12 8 14 2 3 7 1 0 15 11 6\n14 7 8 2 13 11 10 4 9 12 5 0 3 6 1 15";
    let desk = Desk::new();
    let batch = |flags: &str| {
        desk.pipe(korf, &format!("solve tiles:4x4 --goal blank-first --batch - --all --json {flags}")).json()
    };
    let cold = batch("--threads 1");
    assert_eq!(cold.iter().map(|answer| answer["length"].as_u64().unwrap()).collect::<Vec<_>>(), [57, 55, 59]);
    desk.run("tables build tiles:4x4 --memory 1GB").exits(0).prints("8 and 7 tiles");
    for (warm, cold) in batch("--threads 3").iter().zip(&cold) {
        assert_eq!((&warm["solutions"], &warm["count"]), (&cold["solutions"], &cold["count"]));
    }
    let hardest = |threads: u8| desk.solve(&format!("'0 12 9 13/15 11 10 14/3 7 2 5/4 8 6 1' --threads {threads}"));
    let (alone, shared) = (hardest(1), hardest(4));
    assert_eq!((&alone["length"], &alone["solutions"]), (&80.into(), &shared["solutions"]));
}
