//! Each rung in turn guides IDA*, which an easy puzzle would never earn.

use std::collections::BTreeSet;

use super::plain::Truth;
use super::{Random, Sample, blocks, graphs, permutations, plain, samples, tiles, twisty};
use crate::control::{Control, Limits};
use crate::group::Reduced;
use crate::heuristic::{Candidate, Candidates, Gaps, collection, in_group, on_board};
use crate::proof::{Finding, examine};
use crate::puzzle::Rules;
use crate::search::{Ida, Outcome, Search, Slice, TranspositionTable, solutions};
use crate::space::turns::measure;
use crate::space::{Class, Compiled, Slots, Space, State, Turns};

/// Tables that take longer are left to the tests of published figures.
const MOST_SECONDS: f64 = 0.03;

/// Returns the names of the rungs that were tried.
fn guide(usual: u64, make: fn(&mut Random) -> Sample) -> BTreeSet<String> {
    let mut tried = BTreeSet::new();
    for sample in samples(usual, make) {
        let (Ok(truth), puzzle) = (plain::solve(&sample, 30_000), sample.puzzle()) else { continue };
        let start = puzzle.start().unwrap();
        let targets = puzzle.targets(start);
        let board = match &puzzle.rules {
            Rules::Sliding(board) => board,
            Rules::Permutation(permutations) => {
                let reduced = Reduced::new(permutations, start, &targets.patterns.iter().collect::<Vec<_>>());
                let each_candidate = if matches!(measure(&reduced.model), (false, ..=8)) {
                    group_candidates::<[u64; 8]>
                } else {
                    group_candidates::<Box<[u64]>>
                };
                tried.extend(each_candidate(&reduced, truth.as_ref(), &sample.file));
                continue;
            }
        };
        // Goals that the proofs rule out are kept where they can be, as a bound must be right for those too.
        let goals = match examine(&puzzle, board, start, &targets) {
            Finding::Open { goals, .. } => goals,
            Finding::Impossible(_) if sample.file.contains("fixed = []") => (0..targets.patterns.len()).collect(),
            Finding::Impossible(_) => continue,
        };
        let compiled = Compiled::new(board, puzzle.metric, start, &targets, &goals);
        let each_candidate = if compiled.layout.packing().words() <= 4 {
            board_candidates::<[u64; 4]>
        } else {
            board_candidates::<Box<[u64]>>
        };
        tried.extend(each_candidate(&compiled, truth.as_ref(), &sample.file));
    }
    tried
}

fn board_candidates<T: State>(
    Compiled { layout, start, .. }: &Compiled,
    truth: Option<&Truth>,
    file: &str,
) -> Vec<String> {
    each_candidate(&Slots::<T>::new(layout), on_board(layout), collection(layout), start, truth, file)
}

fn group_candidates<T: State>(
    Reduced { model, start, .. }: &Reduced,
    truth: Option<&Truth>,
    file: &str,
) -> Vec<String> {
    let model = &std::sync::Arc::new(model.clone());
    each_candidate(&Turns::<T>::new(model), in_group(model, Gaps::new(model)), None, start, truth, file)
}

fn each_candidate<T: State>(
    space: &dyn Space<State = T>,
    bounds: Candidates<T>,
    extra: Option<Candidate<T>>,
    start: &[Class],
    truth: Option<&Truth>,
    file: &str,
) -> Vec<String> {
    let (control, mut tried) = (Control::new(), Vec::new());
    let (limits, start) = (Limits::new(&control, None, 1 << 30, 2), space.pack(start));
    for candidate in bounds.all().chain(extra) {
        if candidate.build_seconds() > MOST_SECONDS {
            continue;
        }
        // A table that proves much larger than was reckoned is given up.
        let Ok(tables) = candidate.specs.iter().map(|spec| spec.build(&limits)).collect() else { continue };
        let guide = (candidate.assemble)(tables);
        let mut seen: Vec<_> = (0..1 + file.len() % 2).map(|_| TranspositionTable::default()).collect();
        let mut ida = Ida::new(space, guide, &start, &mut seen);
        while ida.expanded() < if truth.is_some() { 30_000 } else { 1000 } && ida.lower_bound() != 200 {
            let (turn, blame) = (
                ida.advance(Slice { expansions: 500, end: None }, &limits).unwrap(),
                format!("{}\n{file}", candidate.description),
            );
            assert!(truth.is_none_or(|truth| u64::from(ida.lower_bound()) <= truth.length), "{blame}");
            match turn {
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
    assert_tried(&guide(200, permutations::small), &["no heuristic", "1 pattern table"]);
    assert_tried(&guide(30, permutations::large), &["3 pattern tables"]);
}

#[test]
fn twisty_puzzles() {
    assert_tried(&guide(250, twisty::small), &["gaps", "symmetries", "inverse"]);
    assert_tried(&guide(60, twisty::large), &["gaps", "filter", "symmetries", "6 lookups", "inverse"]);
    assert_tried(&guide(100, twisty::restricted), &["symmetries"]);
}
