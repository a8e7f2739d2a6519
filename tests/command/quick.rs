//! `--quick` and `scramble`.

use crate::{Desk, fewest, moves};

#[path = "../../benches/peers/families.rs"]
#[expect(dead_code, reason = "only cubes are needed here")]
mod families;

#[test]
fn scrambles_feed_a_quick_batch_whose_solutions_check() {
    for puzzle in ["tiles:8x7 --goal snail", "cube:3", "pancake:60", "lrx:25", "topspin:20 --moves L,X"] {
        let desk = Desk::new();
        let starts = desk.run(&format!("scramble {puzzle} -n 2 --seed 7")).exits(0).out;
        let answers = desk.pipe(&starts, &format!("solve {puzzle} --batch - --quick --json")).exits(0).json();
        assert_eq!(answers.len(), 2);
        for (start, answer) in starts.lines().zip(answers) {
            let (least, length) = (answer["lower_bound"].as_u64().unwrap(), answer["length"].as_u64().unwrap());
            assert!(least <= length && (answer["status"] == "optimal") == (least == length), "{answer}");
            desk.pipe(moves(&answer)[0], &format!("check {puzzle} --start '{start}' --solution -")).exits(0);
        }
    }
}

#[test]
fn a_seed_fixes_the_scrambles() {
    let with = |seed: u8| fewest(&format!("scramble tiles:4x4 -n 3 --seed {seed}")).exits(0).out;
    assert_eq!(with(1), with(1));
    assert_ne!(with(1), with(2));
    assert_eq!(with(1).lines().count(), 3);
}

#[test]
fn scrambles_for_a_partial_goal_are_positions_of_the_real_puzzle() {
    let starts = fewest("scramble cube:2 --goal 'URF ? ? ? ? ? ? ?' -n 20 --seed 1").exits(0).out;
    Desk::new().pipe(&starts, "solve cube:2 --batch -").exits(0).prints("20 solved");
}

#[test]
fn a_random_walk_is_said_to_be_one() {
    assert!(fewest("scramble pancake:1000").exits(0).err.contains("not uniformly random"));
    assert_eq!(fewest("scramble klotski").exits(0).err, "");
}

#[test]
fn quick_still_proves_a_puzzle_impossible() {
    fewest("solve '2 1 3/4 5 6/7 8 0' --quick").exits(1).prints("parity");
}

#[test]
fn a_walk_goes_on_past_positions_that_are_illegal() {
    let file =
        crate::fewest("show lrx:16").out.replace("[moves]", "illegal = [{ place = 3, labels = ['1'] }]\n[moves]");
    let file = file.replace("[moves]", "[moves]\nY = '(2 4)(3 5)'");
    let run = crate::Desk::new().pipe(&file, "scramble - -n 10 --seed 1 --memory 1MB").exits(0);
    let neighbours = |line: &str| {
        line.split(' ')
            .map(|label| label.parse::<i32>().unwrap())
            .collect::<Vec<_>>()
            .windows(2)
            .filter(|pair| pair[1] == pair[0] + 1)
            .count()
    };
    assert!(run.err.contains("random walk") && run.out.lines().all(|line| neighbours(line) < 6), "{run:#?}");
}

/// Next to any other move, `A` must be made twice. So an odd turn of the first four pieces has no solution.
#[test]
fn a_walk_does_not_end_halfway_through_a_whole_power() {
    let pairs = ["B", "C", "D"].map(|other| format!(r#""A {other}", "A' {other}", "{other} A", "{other} A'""#));
    let file = format!(
        "kind = 'permutation'\nwhole_powers = true\ngoal = 'abcdefghijklmnop'\nforbidden = [{}]\n[moves]\n\
         A = '(1 2 3 4)'\nB = '(5 6)(7 8)(9 10)(11 12)(13 14)(15 16)'\nC = '(6 7)(8 9)(10 11)(12 13)(14 15)'\nD = '(5 6)'",
        pairs.join(", ")
    );
    let run = Desk::new().pipe(&file, "scramble - -n 10 --seed 1 --memory 1MB").exits(0);
    assert!(run.err.contains("random walk"), "{run:#?}");
    assert_eq!(run.out.lines().filter(|start| start.starts_with(['a', 'c'])).count(), 10, "{run:#?}");
}

fn cube_of_colours(side: usize) -> String {
    families::file(&families::cube(side as i32), |place| place / side / side, "inverses")
}

#[test]
fn an_easy_start_of_a_large_puzzle_gets_a_short_solution() {
    let question = "solve - --scramble 'm1_ m14_ m27_ m7_ m12_ m30_' --quick --json";
    let answer = Desk::new().pipe(&cube_of_colours(11), question).exits(0).json().remove(0);
    assert!(answer["length"].as_u64().unwrap() <= 32, "{answer}");
}

/// Place 0 is on a corner. Exchanging two of that corner's stickers mirrors it, and cycling all three twists it.
#[test]
fn a_cube_of_stickers_gets_the_proofs_of_its_pieces() {
    for side in [3, 15] {
        let moves = families::cube(side as i32);
        let is_with_first = |&place: &usize| moves.iter().all(|order| (order[place] == place) == (order[0] == 0));
        let corner: Vec<usize> = (0..6 * side * side).filter(is_with_first).collect();
        for (sources, reason) in [([1, 2, 0], "add up to"), ([1, 0, 2], "of 3 stickers (as at place 1)")] {
            let source = |place| corner.iter().position(|&own| own == place).map_or(place, |own| corner[sources[own]]);
            let start: String =
                (0..6 * side * side).map(|place| format!("c{} ", source(place) / side / side)).collect();
            Desk::new()
                .pipe(&cube_of_colours(side), &format!("solve - --start '{start}' --quick"))
                .exits(1)
                .prints(reason);
        }
    }
}
