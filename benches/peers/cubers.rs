//! What cubers ask for: lists of algorithms beside twsearch, the last layer, and the steps of a solve beside nissy.

use itertools::Itertools;

use crate::process::{cold, command, fewest, time, usual};
use crate::twisty::{LIMITS, QUARTERS, Work, definition, scramble_file, sequences};
use crate::{Bench, row, row_alone};

const T_PERM: &str = "R U R' U' R' F R2 U' R' U' R U R' F'";
const U_PERM: &str = "R U' R U R U R U' R' U' R2";
const FACES: &str = "U,R,F,D,L,B";

pub fn algorithms(bench: &Bench) {
    let definition = bench.set("cube333.tws").unwrap_or_else(|| definition("cube:3"));
    for (name, scramble, moves, slack, longest) in [
        ("the T-perm", T_PERM, FACES, 3, 14),
        ("the T-perm", T_PERM, "U,R,F", 2, 16),
        ("a U-perm", U_PERM, "U,R", 8, 19),
    ] {
        let work = Work { definition: definition.clone(), scrambles: scramble_file(vec![scramble.into()]) };
        let options = format!("{LIMITS} --moves {moves} --slack {slack} --limit all");
        let ours = usual(3, || cold(|cache| work.ours(&options, cache))).unwrap();
        let theirs =
            cold(|folder| work.theirs(&format!("-c 1000000 --maxdepth {longest} --moves {moves}"), 600, folder));
        let count = ours.answers().next().unwrap()["solutions"].as_array().unwrap().len();
        // It begins the line of each solution with a space.
        let listed = theirs.as_ref().map(|theirs| theirs.output.lines().filter(|line| line.starts_with(' ')).count());
        assert!(listed.is_none_or(|listed| listed == count), "twsearch lists {listed:?}, and Fewest {count}");
        row(&format!("{name} in {moves}: {count} of up to {longest} moves"), &ours, "twsearch", theirs.as_ref());
    }
}

/// The 288 positions in which only the last layer's pieces have changed places.
pub fn last_layer(_: &Bench) {
    let is_odd =
        |order: &[usize]| order.iter().array_combinations().filter(|[one, other]| one > other).count() % 2 == 1;
    let named = |order: &[usize], names: [&str; 4]| order.iter().map(|&place| names[place]).join(" ");
    let position = |(edges, corners): (Vec<usize>, Vec<usize>)| {
        let (own, theirs) = (named(&edges, ["UF", "UR", "UB", "UL"]), named(&corners, ["URF", "UBR", "ULB", "UFL"]));
        (is_odd(&edges) == is_odd(&corners))
            .then(|| format!("{own} DF DR DB DL FR FL BR BL/{theirs} DFR DLF DBL DRB\n"))
    };
    let batch: String = (0..4).permutations(4).cartesian_product((0..4).permutations(4)).filter_map(position).collect();
    for (adjust, sum) in [("", 3353), ("--adjust U", 3228)] {
        let ours = cold(|cache| fewest(&format!("solve cube:3 --batch - --json {LIMITS} {adjust}"), &batch, cache));
        assert_eq!(ours.lengths().iter().sum::<u64>(), sum);
        row_alone(&format!("the last layer in {sum} moves {adjust}"), &ours);
    }
}

/// Both solvers first get their tables from a run that is not timed. nissy has no step for the cross.
pub fn steps(_: &Bench) {
    let scrambles = sequences(&["U", "R", "F", "D", "L", "B"], 1000, 25, QUARTERS);
    let batch = scrambles.join("\n") + "\n";
    for (goal, step) in [("cross", None), ("xcross", None), ("eo", Some("eofb")), ("dr", Some("drud"))] {
        let ours = cold(|cache| {
            let solve = || fewest(&format!("solve cube:3 --goal {goal} --batch - --json {LIMITS}"), &batch, cache);
            solve();
            usual(5, solve).unwrap()
        });
        let Some(step) = step else {
            row_alone(&format!("1,000 of {goal}"), &ours);
            continue;
        };
        let commands: String = scrambles.iter().map(|scramble| format!("solve {step} -t 1 {scramble}\n")).collect();
        let nissy = || time(&mut command("nissy -b"), &commands, std::time::Duration::MAX);
        let theirs = nissy().and_then(|_| usual(5, nissy));
        if let Some(theirs) = &theirs {
            let length = |line: &str| line.strip_suffix(')')?.rsplit_once('(')?.1.parse::<u64>().ok();
            assert_eq!(theirs.output.lines().filter_map(length).collect_vec(), ours.lengths());
        }
        row(&format!("1,000 of {goal}"), &ours, "nissy", theirs.as_ref());
    }
}
