//! Blocks, graphs, stores and the metrics beyond `step`.

use crate::{Desk, fewest, moves, solve};

#[test]
fn the_classic_blocks_take_their_published_lengths() {
    let classics = [
        ("klotski", [116, 90, 81], "256"),
        ("klotski --goal ????/????/????/XX??/XX??", [86, 66, 58], "16"),
        ("dads-puzzler", [83, 62, 59], "864"),
        ("century", [131, 111, 99], "15120"),
        ("century-and-a-half", [205, 169, 148], "870912"),
        ("mas-puzzle", [36, 26, 23], "48"),
        ("mini-ma", [279, 230, 199], "1161216"),
        ("traffic-jam", [181, 147, 132], "100800"),
        ("rush-hour", [81, 51, 51], "191226816"),
        ("rush-hour --start IBBxooIooLDDJAALooJoKEEMFFKooMGGHHHM", [103, 60, 60], "907200"),
    ];
    for (puzzle, lengths, paths) in classics {
        for (metric, length) in ["step", "slide", "path"].into_iter().zip(lengths) {
            let answer = solve(&format!("{puzzle} --metric {metric} --limit 1"));
            assert_eq!(answer["length"], length, "{puzzle} in {metric}");
            assert!(metric != "path" || answer["count"] == paths, "{puzzle}: {}", answer["count"]);
            fewest(&format!("check {puzzle} --metric {metric} --solution '{}'", moves(&answer)[0])).exits(0);
        }
    }
    let answer = solve("climb12 --count");
    assert_eq!((&answer["length"], &answer["count"]), (&59.into(), &"48".into()));
}

#[test]
fn every_catalog_puzzle_reads_back_from_show() {
    let desk = Desk::new();
    for entry in desk.run("list --json").json() {
        let shown = desk.run(&format!("show {}", entry["name"].as_str().unwrap())).exits(0).out;
        assert_eq!(desk.pipe(&shown, "show -").exits(0).out, shown);
    }
}

#[test]
fn rush_hour_takes_boards_of_any_size_with_their_own_walls() {
    let boards =
        "ooBoooooBoooAABooooooooooooooooooooo\n02 ..Q.AAQ......... 9\nooooooooooooAAoxoooooooooooooooooooo\nAAo\n";
    let answers = Desk::new().pipe(boards, "solve rush-hour --batch - --json").exits(2).json();
    assert_eq!([moves(&answers[0]), moves(&answers[1])], [["B:DDD A:RRRR"], ["Q:DD A:RR"]]);
    assert_eq!(answers[2]["reason"], "A cannot get to the right edge, even with the other blocks taken away.");
    assert!(answers[3]["reason"].as_str().unwrap().contains("no square"));
    fewest("solve rush-hour --start ooooxoooooBoAAooBoooooxooooooooooooo").exits(1).prints("only 3 positions");
}

#[test]
fn a_full_store_takes_eight_moves_a_side_less_eleven() {
    for side in [2, 4, 8, 12] {
        assert_eq!(solve(&format!("store:{side}x{side}"))["length"], 8 * side - 11);
    }
    // Gue and Kim give 6i + 2j − 13 for i > j.
    assert_eq!(solve("store:20x9")["length"], 6 * 20 + 2 * 9 - 13);
}

#[test]
fn korfs_first_two_boards_take_33_and_32_pushes() {
    let boards = "14 13 15 7 11 12 9 5 6 0 2 1 4 8 10 3\n13 5 4 10 9 12 8 14 2 3 7 1 0 15 11 6\n";
    let answers = Desk::new().pipe(boards, "solve tiles:4x4 --goal blank-first --metric push --batch - --json").json();
    assert_eq!([&answers[0]["length"], &answers[1]["length"]], [33, 32]);
}

#[test]
fn a_push_is_written_in_each_notation() {
    for (notation, written) in [("tile", "L2"), ("blank", "R2"), ("piece", "5")] {
        let puzzle = format!("'1 2 3/0 4 5' --metric push --notation {notation}");
        assert_eq!(moves(&solve(&puzzle)), [written]);
        fewest(&format!("check {puzzle} --solution {written}")).exits(0);
    }
    fewest("check '1 2 3/0 4 5' --solution L2").exits(0).prints("Solved in 2 moves");
    fewest("check '1 2 3/0 4 5' --solution 4:L2").exits(1).prints("in the metric step");
}

#[test]
fn proofs_need_no_search() {
    let swapped: Vec<String> = (1..68).chain([69, 68, 0]).map(|tile| tile.to_string()).collect();
    let rooms = "kind = 'tiles'\nstart = 'Bab#######cde/fghijklmnopqr/...#######stu'\ngoal = '???#######??B/?????????????/???#######???'";
    let desk = Desk::new();
    desk.write("rooms.toml", rooms);
    for (puzzle, reason) in [
        (&*format!("tiles:10x7 --start '{}'", swapped.join(" ")), "The parity is wrong"),
        ("foxhole:X24", "X must get out of a corridor of 8 cells, and only 8 cells are empty"),
        ("rooms.toml", "B must pass a corridor of 7 cells, and only 3 cells are empty"),
    ] {
        let answer = desk.solve(puzzle);
        assert!(answer["reason"].as_str().unwrap().starts_with(reason), "{answer}");
        assert_eq!(answer["stats"]["expanded"], 0);
    }
}

#[test]
fn a_bad_file_gets_its_cause_and_line() {
    for (file, words) in [
        ("kind = 'blocks'\nstart = 'aa./...'\ngoal = '?a?/?a?'", &["another shape", "3"][..]),
        (
            "kind = 'blocks'\nlengthwise = true\nstart = 'aa./a..'\ngoal = '???/???'",
            &["block a", "not a straight bar", "3"],
        ),
        ("kind = 'tiles'\nstart = 'ab.'\ngoal = 'ba.'\nedges = [[1, 2], [2, 4]]", &["no cell 4", "4"]),
        ("kind = 'blocks'\nstart = 'aa.'\ngoal = '.aa'\nmetric = 'push'", &["push does not suit", "4"]),
        (
            "kind = 'tiles'\nstart = 'ab.'\ngoal = 'ba.'\nedges = [[1, 2]]\nmetric = 'slide'",
            &["slide does not suit a graph", "5"],
        ),
        ("kind = 'blocks'\nstart = 'aab.'\ngoal = '.aab'\nalike = [['a', 'b']]", &["cannot be alike"]),
    ] {
        Desk::new().write("bad.toml", file).run("solve bad.toml").refuses(words);
    }
}

#[test]
fn numbers_after_a_wall_are_a_row_and_no_comment() {
    let desk = crate::Desk::new();
    desk.write("board.txt", "1 2 3\n4 0 5\n# 6 7\n").run("solve board.txt").exits(1).prints("parity");
    desk.write("board.txt", "1 2 3\n4 0 5\n# 3 2\n").run("solve board.txt").exits(0).prints("1 move");
}

#[test]
fn a_block_may_be_number_zero() {
    let file = "kind = 'blocks'\nstart = '1002/1002/3445/3675/8..9'\ngoal = '????/????/????/?00?/?00?'";
    assert_eq!(crate::Desk::new().write("k.toml", file).solve("k.toml")["length"], 81);
    crate::fewest("solve klotski --start aXXb/aXXb/cdde/cfge/hhii").refuses(&["no empty cell"]);
}

#[test]
fn boards_with_too_many_moves_or_exits_stop_at_once() {
    let desk = crate::Desk::new();
    desk.write("lot.toml", format!("kind = 'blocks'\nexit = 'A'\nstart = 'AA..{}'", "/....".repeat(7999)));
    desk.run("solve lot.toml").refuses(&["exit", "limit"]);
    let rows = format!("/{}/{}", ".".repeat(170), "o.".repeat(85)).repeat(84);
    let goal = format!("{}X{}", "?".repeat(169), format!("/{}", "?".repeat(170)).repeat(168));
    desk.write(
        "wide.toml",
        format!("kind = 'tiles'\nmetric = 'path'\nstart = 'X.{}{rows}'\ngoal = '{goal}'", "o.".repeat(84)),
    );
    desk.run("solve wide.toml --memory 100MiB").exits(3).prints("memory limit");
}
