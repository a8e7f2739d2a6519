//! Each heuristic in turn guides IDA* to the judge's length and count, though an easy puzzle would never earn it.

use std::collections::BTreeSet;

use super::compiled::{Compiled, Packed, Tables};
use super::plain::Truth;
use super::{Random, Sample, blocks, graphs, permutations, plain, samples, tiles, tolerance, twisty};
use crate::control::{Control, Limits};
use crate::search::{Ida, Outcome, Search, Slice, TranspositionTable, solutions};
use crate::space::State;

/// Tables that take longer are left to the tests of published figures.
const MOST_SECONDS: f64 = 0.03;

/// Returns the descriptions of the heuristics that have found a solution.
fn guide(usual: u64, make: fn(&mut Random) -> Sample) -> BTreeSet<String> {
    let mut tried = BTreeSet::new();
    for sample in samples(usual, make) {
        let Ok(truth) = plain::solve(&sample, 30_000) else { continue };
        let Some(compiled) = Compiled::new(&sample.puzzle()) else { continue };
        let in_narrowest = each_candidate::<[u64; 4]>(&compiled, truth.as_ref())
            .or_else(|| each_candidate::<[u64; 8]>(&compiled, truth.as_ref()))
            .or_else(|| each_candidate::<Box<[u64]>>(&compiled, truth.as_ref()));
        tried.extend(in_narrowest.expect("a boxed state holds any position"));
    }
    tried
}

/// It is none if the puzzle cannot be packed in `T`.
fn each_candidate<T: State>(compiled: &Compiled, truth: Option<&Truth>) -> Option<Vec<String>> {
    let (Packed { space, start }, file) = (compiled.pack::<T>()?, &compiled.file);
    let (control, mut tables, mut tried) = (Control::new(), Tables::within(MOST_SECONDS), Vec::new());
    let (space, limits) = (&*space, Limits::new(&control, None, 1 << 30, 2));
    for candidate in compiled.candidates() {
        let Some(heuristic) = tables.assemble(&candidate) else { continue };
        let blame = format!("{}\n{file}", candidate.description);
        let mut transpositions: Vec<_> = (0..1 + file.len() % 2).map(|_| TranspositionTable::default()).collect();
        let mut ida = Ida::new(space, heuristic, &start, &mut transpositions);
        while ida.expanded() < if truth.is_some() { 30_000 } else { 1000 } && ida.lower_bound() != 200 {
            let outcome = ida.advance(Slice { expansions: 500, end: None }, &limits).unwrap();
            assert!(truth.is_none_or(|truth| u64::from(ida.lower_bound()) <= truth.length), "{blame}");
            match outcome {
                Outcome::Paused | Outcome::Deeper => continue,
                Outcome::Exhausted(_) => assert_eq!(truth, None, "{blame}"),
                Outcome::Found => {
                    let count = solutions::count(space, &start, &mut ida, &limits).unwrap().to_string();
                    assert_eq!(
                        Some((ida.lower_bound().into(), &count)),
                        truth.map(|truth| (truth.length, &truth.count)),
                        "{blame}"
                    );
                    tried.push(candidate.description.clone());
                }
            }
            break;
        }
    }
    Some(tried)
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
    assert_tried(&guide(200, permutations::small), &["no heuristic", "subgroup", "the least"]);
    assert_tried(&guide(30, permutations::large), &["subgroup"]);
}

#[test]
fn twisty_puzzles() {
    assert_tried(&guide(250, twisty::small), &["gaps", "symmetries", "inverse"]);
    assert_tried(&guide(60, twisty::large), &["gaps", "filter", "symmetries", "views", "inverse"]);
    assert_tried(&guide(100, twisty::restricted), &["symmetries"]);
}

#[test]
fn puzzles_with_a_tolerance() {
    assert_tried(&guide(100, tolerance::board), &["Manhattan", "empty board", "pattern table"]);
    assert_tried(&guide(100, tolerance::group), &["gaps", "filter", "subgroup"]);
}
