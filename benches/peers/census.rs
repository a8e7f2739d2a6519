//! `explore`: beside twsearch, and with more threads, more ranks, more positions and less memory.

use std::time::Duration;

use crate::process::{Timing, cold, command, fewest, time, usual};
use crate::twisty::definition;
use crate::{Bench, row};

fn explore(arguments: &str, runs: usize) -> Timing {
    let timing = usual(runs, || {
        cold(|folder| {
            fewest(
                &format!("explore --json {}", arguments.replace("DIR", &format!("'{}'", folder.display()))),
                "",
                folder,
            )
        })
    })
    .unwrap();
    assert!(timing.answers().all(|census| census["complete"] == true));
    timing
}

fn layers(timing: &Timing) -> Vec<u64> {
    serde_json::from_value(timing.answers().next().unwrap()["layers"].take()).unwrap()
}

pub fn beside_peer(bench: &Bench) {
    for (file, name, metric) in
        [("pancake11", "pancake:11", "powers"), ("lrx11", "lrx:11", "inverses"), ("cube222", "cube:2", "powers")]
    {
        cold(|folder| {
            let path = folder.join("puzzle.tws");
            std::fs::write(&path, bench.set(&format!("{file}.tws")).unwrap_or_else(|| definition(name))).unwrap();
            let ours = explore(&format!("'{}' --metric {metric} --threads 1 --memory 1GiB", path.display()), 5);
            let mut peer = command(&format!(
                "twsearch -t 1 -M 1024 --nowrite -g {}",
                if metric == "inverses" { "-q" } else { "" }
            ));
            peer.arg(&path).env("GLIBC_TUNABLES", "glibc.malloc.hugetlb=1");
            let theirs = usual(if ours.seconds < 0.1 { 5 } else { 1 }, || time(&mut peer, "", Duration::MAX));
            if let Some(theirs) = &theirs {
                let counts = theirs
                    .output
                    .lines()
                    .filter_map(|line| line.strip_prefix("Dist ")?.split(' ').nth(2)?.parse().ok());
                assert_eq!(counts.filter(|&count| count > 0).collect::<Vec<u64>>(), layers(&ours));
            }
            row(file, &ours, "twsearch", theirs.as_ref());
        });
    }
}

pub fn scale(_: &Bench) {
    let [small, one, two] =
        ["11 --threads 1", "12 --threads 1", "12 --threads 2"].map(|size| explore(&format!("pancake:{size}"), 5));
    row("pancake:12, two threads", &two, "one thread", Some(&one));
    let each = |timing: &Timing| 1e9 * timing.seconds / layers(timing).iter().sum::<u64>() as f64;
    println!("  a position takes {:.2} ns in pancake:11, and {:.2} ns in pancake:12", each(&small), each(&one));
    let tiles = ["4x3", "6x2"].map(|size| each(&explore(&format!("tiles:{size} --threads 1"), 1)));
    println!("  a position takes {:.2} ns in tiles:4x3, and {:.2} ns in tiles:6x2", tiles[0], tiles[1]);
    for (threads, held) in [(1, &one), (2, &two)] {
        let filed = explore(&format!("pancake:12 --memory 64MiB --work-dir DIR --threads {threads}"), 3);
        assert_eq!(layers(&filed), layers(held));
        row(&format!("pancake:12 on disk in 64 MiB, --threads {threads}"), &filed, "in memory", Some(held));
    }
    let [alone, both] = [1, 2].map(|threads| explore(&format!("pancake:13 --threads {threads}"), 1));
    row("pancake:13, two threads", &both, "one thread", Some(&alone));
    if !cfg!(feature = "mpi") {
        return println!("  ranks are timed with --features mpi");
    }
    for (size, alone, runs) in [(12, &one, 5), (13, &alone, 1)] {
        let mut mpirun = command(
            "mpirun --allow-run-as-root --use-hwthread-cpus --mca btl self,vader --mca pml ob1 --mca oob_tcp_if_include lo -n 2",
        );
        mpirun.args([env!("CARGO_BIN_EXE_fewest"), "explore", &format!("pancake:{size}"), "--threads", "1", "--json"]);
        let Some(ranks) = usual(runs, || time(&mut mpirun, "", Duration::MAX)) else {
            return println!("  mpirun is not on PATH");
        };
        assert_eq!(layers(&ranks), layers(alone));
        row(&format!("pancake:{size}, two ranks"), &ranks, "one process", Some(alone));
    }
}
