//! Each rung in turn guides IDA*, which an easy puzzle would never earn.

use std::collections::BTreeSet;

use super::plain::Truth;
use super::{Random, Sample, blocks, graphs, permutations, plain, samples, tiles};
use crate::bound::{collection, rungs};
use crate::control::{Control, Watch};
use crate::proof::{Finding, examine};
use crate::search::{Seen, Turn, solutions};
use crate::space::{Compiled, Slots, State};

/// Tables that take longer are left to the tests of published figures.
const MOST_SECONDS: f64 = 0.03;

/// Returns the names of the rungs that were tried.
fn guide(usual: u64, make: fn(&mut Random) -> Sample) -> BTreeSet<String> {
    let mut tried = BTreeSet::new();
    for sample in samples(usual, make) {
        let (Ok(truth), puzzle) = (plain::solve(&sample, 30_000), sample.puzzle()) else { continue };
        let start = puzzle.start().unwrap();
        let targets = puzzle.targets(start);
        // Goals that the proofs rule out are kept where they can be, as a bound must be right for those too.
        let goals = match examine(&puzzle, start, &targets) {
            Finding::Open { goals, .. } => goals,
            Finding::Impossible(_) if sample.file.contains("fixed = []") => (0..targets.patterns.len()).collect(),
            Finding::Impossible(_) => continue,
        };
        let compiled = Compiled::new(&puzzle, start, &targets, &goals);
        let each_rung =
            if compiled.layout.packing().words() <= 4 { each_rung::<[u64; 4]> } else { each_rung::<Box<[u64]>> };
        tried.extend(each_rung(&compiled, truth.as_ref(), &sample.file));
    }
    tried
}

fn each_rung<T: State>(Compiled { layout, start, .. }: &Compiled, truth: Option<&Truth>, file: &str) -> Vec<String> {
    let (control, space, mut tried) = (Control::new(), Slots::<T>::new(layout), Vec::new());
    let (watch, start) = (Watch::new(&control, None, 1 << 30, 2), space.packing.pack(start.iter().copied()));
    for rung in rungs::<T>(layout).into_iter().chain(collection(layout)) {
        if rung.recipes.iter().map(|recipe| recipe.cost().seconds).sum::<f64>() > MOST_SECONDS {
            continue;
        }
        let guide = (rung.assemble)(rung.recipes.iter().map(|recipe| recipe.build(&watch).unwrap()).collect());
        let mut seen = [Seen::default()];
        let mut ida = guide.aim(&space, &start, 0, &mut seen);
        while ida.expanded() < if truth.is_some() { 30_000 } else { 1000 } && ida.lower_bound() != 200 {
            let (turn, blame) = (ida.advance(10_000, &watch).unwrap(), format!("{}\n{file}", rung.name));
            assert!(truth.is_none_or(|truth| u64::from(ida.lower_bound()) <= truth.length), "{blame}");
            match turn {
                Turn::Going => continue,
                Turn::Exhausted(_) => assert_eq!(truth, None, "{blame}"),
                Turn::Found => {
                    let count = solutions::count(&space, &start, &mut *ida, &watch).unwrap().to_string();
                    assert_eq!(
                        Some((ida.lower_bound().into(), &count)),
                        truth.map(|truth| (truth.length, &truth.count)),
                        "{blame}"
                    );
                    tried.push(rung.name.clone());
                }
            }
            break;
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
fn numbered_boards() {
    assert_tried(&guide(200, tiles::numbered), &["sets of", "push tables of 4", "push tables of 5", "of 7 tiles each"]);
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
