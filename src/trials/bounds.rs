//! Each rung in turn guides IDA*, which an easy puzzle would never earn.

use std::collections::BTreeSet;

use super::{Random, Sample, blocks, graphs, permutations, plain, samples, tiles};
use crate::bound::rungs;
use crate::control::{Control, Watch};
use crate::proof::{Finding, examine};
use crate::search::{Seen, Turn, solutions};
use crate::space::{Compiled, Slots};

/// Tables that take longer are left to the tests of published figures.
const MOST_SECONDS: f64 = 0.03;

type State = Box<[u64]>;

/// Returns the names of the rungs that were tried.
fn guide(usual: u64, make: fn(&mut Random) -> Sample) -> BTreeSet<String> {
    let (control, mut tried) = (Control::new(), BTreeSet::new());
    let watch = Watch::new(&control, None, 1 << 30, 2);
    for sample in samples(usual, make) {
        let (Ok(truth), puzzle) = (plain::solve(&sample, 30_000), sample.puzzle()) else { continue };
        let (start, file) = (puzzle.start().unwrap(), &sample.file);
        let targets = puzzle.targets(start);
        let Finding::Open { goals, .. } = examine(&puzzle, start, &targets) else { continue };
        let Compiled { layout, start, .. } = Compiled::new(&puzzle, start, &targets, &goals);

        let space = Slots::<State>::new(&layout);
        let start = space.packing.pack(start);
        for rung in rungs::<State>(&layout) {
            if rung.recipes.iter().map(|recipe| recipe.cost().seconds).sum::<f64>() > MOST_SECONDS {
                continue;
            }
            let guide = (rung.assemble)(rung.recipes.iter().map(|recipe| recipe.build(&watch).unwrap()).collect());
            let mut seen = [Seen::default()];
            let mut ida = guide.aim(&space, &start, 0, &mut seen);
            while ida.expanded() < 30_000 && ida.lower_bound() != 200 {
                let (turn, blame) = (ida.advance(10_000, &watch).unwrap(), format!("{}\n{file}", rung.name));
                assert!(truth.as_ref().is_none_or(|truth| u64::from(ida.lower_bound()) <= truth.length), "{blame}");
                match turn {
                    Turn::Going => continue,
                    Turn::Exhausted(_) => assert_eq!(truth, None, "{blame}"),
                    Turn::Found => {
                        let count = solutions::count(&space, &start, &mut *ida, &watch).unwrap().to_string();
                        let wanted = truth.as_ref().map(|truth| (truth.length, &truth.count));
                        assert_eq!(Some((ida.lower_bound().into(), &count)), wanted, "{blame}");
                        tried.insert(rung.name.clone());
                    }
                }
                break;
            }
        }
    }
    tried
}

fn assert_tried(tried: &BTreeSet<String>, kinds: &[&str]) {
    for kind in kinds {
        assert!(tried.iter().any(|name| name.contains(kind)), "no {kind} among {tried:?}");
    }
}

#[test]
fn small_boards() {
    assert_tried(&guide(500, tiles::small), &["Manhattan", "additive tables of 7", "mirrored", "pattern", "exact"]);
}

#[test]
fn large_boards() {
    assert_tried(&guide(120, tiles::large), &["additive tables of 5, 5 and 5", "pattern"]);
}

#[test]
fn one_marked_tile() {
    assert_tried(&guide(150, tiles::marked), &["exact"]);
}

#[test]
fn blocks_and_graphs() {
    assert_tried(&guide(200, blocks::small), &["empty board"]);
    assert_tried(&guide(200, graphs::small), &["empty board", "pattern"]);
}

#[test]
fn permutations() {
    assert_tried(&guide(300, permutations::small), &["1 pattern table", "2 pattern tables"]);
    assert_tried(&guide(30, permutations::large), &["4 pattern tables"]);
}
