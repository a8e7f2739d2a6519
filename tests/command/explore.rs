//! `explore`: published figures, its limits, and its folder.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::{Desk, fewest, solve};

fn explore(arguments: &str) -> Value {
    fewest(&format!("explore {arguments} --json")).exits(0).json().remove(0)
}

const PANCAKES: [u64; 12] = [1, 9, 72, 575, 3963, 22825, 106_461, 377_863, 919_365, 1_309_756, 814_678, 73232];

#[test]
fn published_censuses() {
    assert_eq!(explore("pancake:10")["layers"], json!(PANCAKES));
    for (puzzle, positions, depth) in [
        ("tiles:3x3", 181_440, 31),
        ("tiles:3x3 --metric push", 181_440, 24),
        ("cube:2", 3_674_160, 11),
        ("cube:2 --metric inverses", 3_674_160, 14),
        ("burnt-pancake:6", 46080, 12),
        ("flamingoes", 3_628_800, 28),
    ] {
        let census = explore(puzzle);
        assert_eq!((&census["positions"], &census["depth"]), (&json!(positions), &json!(depth)), "{puzzle}");
    }
    assert_eq!(explore("klotski")["positions"], 25955);
}

#[test]
fn the_hardest_positions_are_ready_for_solve() {
    for puzzle in ["klotski", "rush-hour", "tiles:4x2"] {
        let census = explore(&format!("{puzzle} --hardest"));
        let start = census["farthest"][0].as_str().unwrap();
        assert_eq!(solve(&format!("{puzzle} --start '{start}'"))["length"], census["depth"]);
    }
    fewest("explore '2 1 3/4 5 6/7 8 0' --hardest").exits(1).prints("parity");
}

#[test]
fn a_limit_leaves_the_finished_layers() {
    let run = fewest("explore cube:3 --memory 4MB --json").exits(3).prints("--work-dir");
    assert_eq!(run.json()[0]["layers"], json!([1, 18, 243, 3240, 43239]));
    assert_eq!(run.json()[0]["complete"], false);
}

fn names(folder: &Path) -> Vec<String> {
    let mut names: Vec<_> =
        fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

/// Starts `command`, and returns once its checkpoint has so many layers or it has ended.
pub fn until_layers(desk: &Desk, command: &mut std::process::Command, layers: usize) -> std::process::Child {
    let mut child = command.spawn().unwrap();
    let finished = || {
        let manifest: Value = serde_json::from_slice(&fs::read(desk.path("work/fewest-census.json")).ok()?).unwrap();
        Some(manifest["layers"].as_array()?.len())
    };
    while finished().unwrap_or(0) < layers && child.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    child
}

#[test]
fn a_killed_census_resumes_and_deletes_only_its_own_files() {
    let (desk, arguments) = (Desk::new(), "explore pancake:10 --work-dir work --memory 1MB --json");
    fs::create_dir(desk.path("work")).unwrap();
    desk.write("work/notes.run", "mine").write("work/fewest-census-old.run", "mine");
    for layers in [2, 7, 9] {
        let mut child = until_layers(&desk, &mut desk.command(arguments), layers);
        child.kill().and_then(|()| child.wait()).unwrap();
    }
    let census = desk.run(arguments).exits(0).json().remove(0);
    assert!(census["layers"] == json!(PANCAKES) && census["resumed_at"].as_u64() >= Some(8), "{census}");
    assert_eq!(names(&desk.path("work")).len(), 5);
    assert_eq!([desk.read("work/notes.run"), desk.read("work/fewest-census-old.run")], ["mine"; 2]);
}

#[test]
fn a_folder_serves_one_census() {
    let desk = Desk::new();
    let mut child = until_layers(&desk, &mut desk.command("explore tiles:5x5 --work-dir work --threads 1"), 3);
    let second = desk.run("explore tiles:5x5 --work-dir work");
    child.kill().and_then(|()| child.wait()).unwrap();
    second.refuses(&["another census is running"]);
    let before = names(&desk.path("work"));
    for other in ["tiles:5x4", "tiles:5x5 --metric push", "tiles:5x5 --hardest"] {
        desk.run(&format!("explore {other} --work-dir work")).refuses(&["another puzzle"]);
    }
    assert_eq!(names(&desk.path("work")), before);
    desk.write("file", "").run("explore tiles:3x2 --work-dir file").refuses(&["cannot be written"]);
}

/// A desk whose folder `work` has a checkpoint that an earlier release wrote.
fn stored(name: &str) -> Desk {
    Desk::with_stored(name, "work")
}

const STORED: [(&str, &str); 5] = [
    ("census-1-pushes", "tiles:3x2 --metric push"),
    ("census-1-powers", "lrx:5 --metric powers"),
    ("census-1-bitmaps", "burnt-pancake:6"),
    ("census-1-tiles", "tiles:4x2"),
    ("census-1-lists", "klotski --hardest"),
];

#[test]
#[cfg(target_endian = "little")]
fn stored_checkpoints_resume() {
    for (name, puzzle) in STORED {
        let mut census =
            stored(name).run(&format!("explore {puzzle} --work-dir work --json")).exits(0).json().remove(0);
        let resumed_at = census.as_object_mut().unwrap().shift_remove("resumed_at").unwrap();
        assert!(resumed_at.as_u64() < census["depth"].as_u64());
        assert_eq!(census, explore(puzzle));
    }
}

/// The first release counted 32 positions here, since it told apart twists that differ by their modulus.
#[test]
#[cfg(target_endian = "little")]
fn a_miscounted_checkpoint_is_refused_and_kept() {
    let puzzle = "kind = 'permutation'\ntwists = [4]\ngoal = 'a b+0%2'\nstart = 'a b+0%2'\n\
        [moves]\ns = '2 1'\nt = '1 2+1'";
    for (name, measure) in [("census-1-miscounted", ""), ("census-1-miscounted-hardest", "--hardest")] {
        let desk = stored(name);
        let (manifest, before) = (desk.read("work/fewest-census.json"), names(&desk.path("work")));
        let explore = |folder| desk.run(&format!("explore modulus.toml {measure} --work-dir {folder} --json"));
        desk.write("modulus.toml", puzzle);
        explore("work").refuses(&["miscounted", "choose another folder"]);
        assert_eq!(desk.read("work/fewest-census.json"), manifest);
        assert!(before.iter().all(|file| desk.path("work").join(file).exists()));
        explore("fresh").exits(0).prints("[1,2,2,3,4,3,1]");
        explore("fresh").exits(0).prints("[1,2,2,3,4,3,1]").prints("resumed_at");
    }
}

#[test]
#[cfg(target_endian = "little")]
fn damage_is_reported_and_nothing_is_deleted() {
    for (name, puzzle) in STORED {
        let whole = stored(name);
        for file in
            names(&whole.path("work")).iter().filter(|file| whole.path("work").join(file).metadata().unwrap().len() > 0)
        {
            for cut in [false, true] {
                let (desk, path) = (stored(name), format!("work/{file}"));
                let (mut bytes, before) = (fs::read(desk.path(&path)).unwrap(), names(&desk.path("work")));
                let middle = bytes.len() / 2;
                if cut {
                    bytes.truncate(middle)
                } else {
                    bytes[middle] ^= 1
                }
                desk.write(&path, bytes).run(&format!("explore {puzzle} --work-dir work")).refuses(&["damaged"]);
                assert!(before.iter().all(|file| desk.path("work").join(file).exists()));
            }
        }
    }
}

#[test]
#[cfg(unix)]
fn a_write_that_fails_loses_no_layer() {
    let (desk, arguments) = (Desk::new(), "explore pancake:10 --work-dir work --json");
    let limited = format!("trap '' XFSZ; ulimit -f 400; exec '{}' {arguments}", env!("CARGO_BIN_EXE_fewest"));
    let full = std::process::Command::new("sh").args(["-c", &limited]).current_dir(desk.path("")).output().unwrap();
    assert!(
        full.status.code() == Some(2) && String::from_utf8_lossy(&full.stderr).contains("cannot be written"),
        "{full:?}"
    );
    let census = desk.run(arguments).exits(0).json().remove(0);
    assert!(census["layers"] == json!(PANCAKES) && census["resumed_at"].as_u64() >= Some(3), "{census}");
}

#[cfg(feature = "mpi")]
mod ranks {
    use std::process::{Command, Stdio};

    use super::*;

    fn mpirun(desk: &Desk, ranks: usize, arguments: &str) -> Command {
        let mut command = Command::new("mpirun");
        let on_loopback =
            "--mca btl self,vader --mca pml ob1 --mca oob_tcp_if_include lo --oversubscribe --allow-run-as-root";
        command.args(on_loopback.split(' ')).args([
            "-n",
            &ranks.to_string(),
            env!("CARGO_BIN_EXE_fewest"),
            "explore",
            "--json",
        ]);
        command.args(arguments.split(' ')).current_dir(desk.path("")).stdin(Stdio::null()).stdout(Stdio::piped());
        command
    }

    fn census(command: &mut Command) -> Value {
        serde_json::from_slice(&command.output().unwrap().stdout).unwrap()
    }

    #[test]
    fn any_number_gives_the_same_census() {
        for puzzle in ["pancake:9", "klotski --hardest"] {
            let alone = explore(puzzle);
            (1..=3).for_each(|ranks| assert_eq!(census(&mut mpirun(&Desk::new(), ranks, puzzle)), alone));
        }
    }

    #[test]
    fn a_run_resumes_after_a_rank_has_died() {
        let (desk, arguments) = (Desk::new(), "pancake:10 --work-dir work");
        let mut launcher = until_layers(&desk, &mut mpirun(&desk, 3, arguments), 7);
        Command::new("pkill").args(["-KILL", "--newest", "--parent", &launcher.id().to_string()]).status().unwrap();
        launcher.wait().unwrap();
        let census = census(&mut mpirun(&desk, 2, arguments));
        assert!(census["layers"] == json!(PANCAKES) && census["resumed_at"].as_u64() >= Some(6), "{census}");
    }
}
