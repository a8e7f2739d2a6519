//! The key and the bytes of one small table of each kind, as checksums.
//!
//! Users' caches outlive a release. If a table's bytes change while its key stays, an old file is read by new rules,
//! and a wrong length may be called the fewest. So a checksum of bytes may change here only together with its key's.

use std::sync::Arc;

use twox_hash::XxHash3_64;

use super::{Candidates, TableSpec, in_group, on_board};
use crate::control::Limits;
use crate::group::Reduced;
use crate::puzzle::{Metric, Puzzle, Rules};
use crate::space::Compiled;

/// Large enough to have some structure, and small enough to be built in a moment.
const LEAST_BYTES: u64 = 2000;

fn specs_of<T>(candidates: Candidates<T>) -> Vec<Arc<dyn TableSpec>> {
    candidates.all().flat_map(|candidate| candidate.specs).collect()
}

fn specs(puzzle: &Puzzle) -> Vec<Arc<dyn TableSpec>> {
    let start = puzzle.start().or(puzzle.scramble_origin()).unwrap();
    let targets = puzzle.targets(start);
    match &puzzle.rules {
        Rules::Sliding(board) => {
            let goals: Vec<usize> = (0..targets.patterns.len()).collect();
            specs_of(on_board::<[u64; 4]>(&Compiled::new(board, puzzle.metric, start, &targets, &goals).layout))
        }
        Rules::Permutation(permutations) => {
            let model = Reduced::new(permutations, start, &targets.patterns.iter().collect::<Vec<_>>()).model;
            specs_of(in_group::<[u64; 4]>(&Arc::new(model), None))
        }
    }
}

/// Checks the smallest table of `puzzle` that has all of `words` in its key.
#[track_caller]
fn pin(puzzle: &Puzzle, words: &[&str], [pinned_key, pinned_bytes]: [&str; 2]) {
    let is_wanted =
        |spec: &dyn TableSpec| spec.cost().bytes >= LEAST_BYTES && words.iter().all(|word| spec.key().contains(word));
    let specs = specs(puzzle).into_iter().filter(|spec| is_wanted(&**spec));
    let spec = specs.min_by_key(|spec| (spec.cost().bytes, spec.key())).expect("it has such a table");
    let table = spec.build(&Limits::unlimited()).unwrap();
    let [key, bytes] = [spec.key().as_bytes(), &[&table[..], &table.depth.to_le_bytes()].concat()]
        .map(|bytes| format!("{:016x}", XxHash3_64::oneshot(bytes)));
    assert_eq!(key, pinned_key, "the key of the {} is new, which is safe: pin {key} and {bytes}", spec.about());
    assert_eq!(bytes, pinned_bytes, "the bytes of the {} have changed, so its key must", spec.about());
}

fn named(name: &str) -> Puzzle {
    Puzzle::named(name).unwrap()
}

#[test]
fn an_additive_table() {
    pin(&named("tiles:4x4"), &["additive"], ["39be3b53eb5d060c", "5a5511c88362dd99"]);
}

#[test]
fn a_table_of_pushes() {
    let mut puzzle = named("tiles:4x4");
    puzzle.metric = Metric::Push;
    pin(&puzzle, &["pushes "], ["68e24e84e8516cf9", "40c1f647b8375b30"]);
}

#[test]
fn an_exact_table_of_one_marked_tile() {
    pin(&named("foxhole:H9"), &["marked"], ["b34efed1a31d6955", "87020d62cf2bebf0"]);
}

#[test]
fn a_pattern_table_of_a_board() {
    let ring = "kind = 'tiles'\ngoal = '1 2 3 4/5 # 6 7/8 9 10 0'\nmetric = 'push'";
    pin(&Puzzle::from_toml(ring).unwrap(), &["pattern"], ["74807f2a659d6420", "42e1752c4d894243"]);
}

#[test]
fn a_plain_filter() {
    pin(&named("pancake:9"), &["perimeter plain"], ["5db59e4af3be932e", "46709edcf2028464"]);
}

#[test]
fn a_filter_reduced_by_symmetries() {
    pin(&named("cube:2"), &["perimeter symmetric"], ["770ae7c73fb6be0d", "740823cc30fbe32a"]);
}

#[test]
fn a_table_of_cosets() {
    pin(&named("cube:2"), &["subgroup"], ["9a65b7fc5f06eee2", "d7963b9882d238fc"]);
}
