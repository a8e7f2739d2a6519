//! Whatever becomes of the cache, the answer is the same.

use std::collections::BTreeMap;
use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::time::{Duration, SystemTime};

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

/// The names of the cache's tables, with their sizes.
fn tables(desk: &Desk) -> BTreeMap<String, u64> {
    let files = fs::read_dir(desk.path("cache")).into_iter().flatten().map(Result::unwrap);
    let sized = files.map(|file| (file.file_name().into_string().unwrap(), file.metadata().unwrap().len()));
    sized.filter(|(name, _)| name.ends_with(".table")).collect()
}

/// Puts a file into the cache that was last used so many days ago.
fn plant(desk: &Desk, name: &str, bytes: usize, days: u64) -> fs::File {
    fs::create_dir_all(desk.path("cache")).unwrap();
    let path = format!("cache/{name}");
    let file = fs::File::options().write(true).open(desk.write(&path, vec![0; bytes]).path(&path)).unwrap();
    file.set_modified(SystemTime::now() - Duration::from_secs(days * 24 * 60 * 60)).unwrap();
    file
}

#[test]
fn the_tables_least_recently_used_make_room() {
    let desk = Desk::new();
    desk.solve(PUZZLE);
    let (used, bytes) = tables(&desk).pop_first().unwrap();
    let file = fs::File::options().write(true).open(desk.path("cache").join(&used)).unwrap();
    file.set_modified(SystemTime::UNIX_EPOCH).unwrap();
    let (older, newer) = ("fewest-00000000000000bb.table", "fewest-00000000000000aa.table");
    plant(&desk, older, 3_000_000, 9);
    plant(&desk, newer, 3_000_000, 8);
    desk.solve(PUZZLE);
    let mut command = desk.command("solve foxhole:N15");
    assert!(command.env("FEWEST_CACHE_SIZE", (bytes + 6_000_000).to_string()).output().unwrap().status.success());
    let left = tables(&desk);
    assert!(left.len() == 3 && left.contains_key(&used) && left.contains_key(newer), "{left:?}");
}

#[test]
fn a_search_keeps_no_table_past_the_limit() {
    let desk = Desk::new();
    let run = desk.run(&format!("solve {PUZZLE} --cache-size 1KB")).exits(0).prints("114 moves");
    assert!(run.err.contains("size limit"), "{run:#?}");
    assert_eq!(desk.run(&format!("solve {PUZZLE} --cache-size 0")).exits(0).err, "");
    assert_eq!(tables(&desk), BTreeMap::new());
}

#[test]
fn built_tables_stay_until_the_next_build() {
    let desk = Desk::new();
    assert!(desk.run(&format!("tables build {PUZZLE} --cache-size 1KB")).exits(0).err.contains("past its limit"));
    let built = tables(&desk);
    desk.run("solve foxhole:N15 --cache-size 1KB").exits(0);
    assert!(built.len() == 1 && tables(&desk) == built);
    desk.run("tables build foxhole:N15 --cache-size 1KB").exits(0);
    assert!(tables(&desk).len() == 1 && tables(&desk) != built);
}

#[test]
fn only_a_dead_writers_file_is_swept_away() {
    let (desk, [dead, living]) = (Desk::new(), ["fewest-aaaaaa.partial", "fewest-bbbbbb.partial"]);
    plant(&desk, dead, 100, 0);
    let writer = plant(&desk, living, 100, 9);
    writer.lock().unwrap();
    desk.solve(PUZZLE);
    assert!(!desk.path("cache").join(dead).exists());
    desk.run("tables clear").exits(0);
    assert!(desk.path("cache").join(living).exists());
}

#[test]
fn the_list_knows_a_damaged_table() {
    let desk = Desk::new();
    desk.solve(PUZZLE);
    desk.run("tables list").prints("exact table");
    let path = desk.path("cache").join(tables(&desk).pop_first().unwrap().0);
    let mut bytes = fs::read(&path).unwrap();
    bytes[0] ^= 1;
    fs::write(path, bytes).unwrap();
    desk.run("tables list").prints("damaged");
}

#[test]
fn a_table_in_use_may_be_overwritten_or_cut_short() {
    let desk = Desk::new();
    let start = desk.solve(&format!("{PUZZLE} --steps"))["solutions"][0]["positions"][0].as_str().unwrap().to_owned();
    let (name, bytes) = tables(&desk).pop_first().unwrap();
    let mut child = desk.command(&format!("solve {PUZZLE} --batch - --quiet")).spawn().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    let mut ask = || {
        writeln!(child.stdin.as_mut().unwrap(), "{start}").unwrap();
        answers.next().unwrap().unwrap()
    };
    let first = ask();
    assert_eq!(first.split(' ').count(), 114);
    for damage in [vec![200; bytes as usize], Vec::new()] {
        desk.write(&format!("cache/{name}"), damage);
        assert_eq!(ask(), first);
    }
    assert!(child.wait().unwrap().success());
}
