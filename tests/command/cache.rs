//! Whatever becomes of the cache, the answer is the same.

use std::fs;

use crate::Desk;

const PUZZLE: &str = "foxhole:Q18";

#[test]
fn a_damaged_table_is_rebuilt() {
    let desk = Desk::new();
    let answer = desk.solve(PUZZLE);
    let tables = desk.run("tables list --json").json();
    let path = tables[0]["file"].as_str().unwrap();
    let whole = fs::read(path).unwrap();
    let changed = |place: usize| {
        let mut bytes = whole.clone();
        bytes[place] ^= 1;
        bytes
    };
    // The last seven words are the lengths, the depth, the version, the mark and the sum.
    let flipped = (1..=7).map(|word| whole.len() - 8 * word).chain([0, whole.len() / 2]).map(changed);
    for damaged in flipped.chain([Vec::new(), whole[..whole.len() / 2].to_vec()]) {
        fs::write(path, damaged).unwrap();
        assert_eq!(desk.solve(PUZZLE)["solutions"], answer["solutions"]);
        assert!(fs::read(path).unwrap() == whole);
    }
}

#[test]
fn an_unwritable_cache_is_a_warning() {
    let desk = Desk::new();
    let run = desk.write("cache", "a file, and no folder").run(&format!("solve {PUZZLE}")).exits(0).prints("114 moves");
    assert!(run.err.starts_with("warning: tables cannot be kept"), "{run:#?}");
    desk.run(&format!("tables build {PUZZLE}")).refuses(&["cannot be written"]);
}

#[test]
fn clearing_deletes_tables_alone() {
    let desk = Desk::new();
    desk.run(&format!("tables build {PUZZLE}")).exits(0).prints("Ready");
    desk.write("cache/notes.table", "mine").run("tables list").prints("1 table,");
    desk.run("tables clear").prints("Deleted 1 table,");
    desk.run("tables list").prints("0 tables");
    assert_eq!(desk.read("cache/notes.table"), "mine");
}

#[test]
fn processes_share_a_cache_and_a_kill_harms_none() {
    let (desk, solve) = (Desk::new(), format!("solve {PUZZLE}"));
    let mut children = [(); 3].map(|()| desk.command(&solve).spawn().unwrap());
    let is_begun = || fs::read_dir(desk.path("cache")).is_ok_and(|mut files| files.next().is_some());
    while !is_begun() && children[0].try_wait().unwrap().is_none() {
        std::thread::yield_now();
    }
    children[0].kill().unwrap();
    let outputs = children.map(|child| child.wait_with_output().unwrap());
    assert!(
        outputs[1..].iter().all(|output| output.stdout.starts_with(b"114 moves") && output.stderr.is_empty()),
        "{outputs:?}"
    );
    desk.run(&solve).exits(0).prints("114 moves");
}

#[test]
#[cfg(unix)]
fn a_full_disk_is_a_warning_and_leaves_nothing() {
    let (desk, binary) = (Desk::new(), env!("CARGO_BIN_EXE_fewest"));
    let limited = format!("trap '' XFSZ; ulimit -f 8; exec '{binary}' solve {PUZZLE} --cache cache");
    let output = std::process::Command::new("sh").args(["-c", &limited]).current_dir(desk.path("")).output().unwrap();
    assert!(
        output.stdout.starts_with(b"114 moves") && output.stderr.starts_with(b"warning: tables cannot be kept"),
        "{output:?}"
    );
    assert_eq!(fs::read_dir(desk.path("cache")).unwrap().count(), 0);
}
