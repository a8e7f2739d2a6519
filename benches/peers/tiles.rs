//! Numbered boards, beside slidy.

use rand::SeedableRng;
use rand::seq::SliceRandom;

use crate::process::{Timing, cold, command, fewest, median, peer, time, usual};
use crate::{Bench, row};

/// Uniformly random boards that can be solved, one a line.
pub fn random_boards(width: usize, height: usize, count: usize) -> String {
    let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(1985);
    let board = |_| {
        let mut cells: Vec<usize> = (0..width * height).collect();
        let is_solvable = |cells: &[usize]| {
            let tiles: Vec<usize> = cells.iter().copied().filter(|&tile| tile > 0).collect();
            let later_and_lower = |place: usize| tiles[place..].iter().filter(|&&later| later < tiles[place]).count();
            let rows_to_go = height - 1 - cells.iter().position(|&tile| tile == 0).unwrap() / width;
            ((0..tiles.len()).map(later_and_lower).sum::<usize>() + rows_to_go * (width - 1)).is_multiple_of(2)
        };
        cells.shuffle(&mut random);
        while !is_solvable(&cells) {
            cells.shuffle(&mut random);
        }
        let row = |row: &[usize]| row.iter().map(usize::to_string).collect::<Vec<_>>().join(" ");
        cells.chunks(width).map(row).collect::<Vec<_>>().join("/") + "\n"
    };
    (0..count).map(board).collect()
}

/// The steps of each of slidy's solutions, which it writes as `DR2U`.
fn steps(slidy: &Timing) -> Vec<u64> {
    let times = |digits: &str| digits.parse().unwrap_or(1);
    slidy.output.lines().map(|line| line.split(char::is_alphabetic).skip(1).map(times).sum()).collect()
}

pub fn hundred_boards(bench: &Bench) -> (&'static str, String) {
    bench
        .set("korf100-blank-last.txt")
        .map_or_else(|| ("100 random", random_boards(4, 4, 100)), |set| ("Korf's 100", set))
}

const SOLVE: &str = "solve tiles:4x4 --batch - --json --memory 1GB --threads";

pub fn fifteen(bench: &Bench) {
    let ((name, boards), solve) = (hundred_boards(bench), format!("{SOLVE} 1"));
    let slidy = |boards: &str| cold(|cache| peer("slidy solve", boards, cache));
    let from_nothing = |boards: &str| cold(|cache| fewest(&solve, boards, cache));

    let (theirs, ours) = (usual(5, || slidy(&boards)), usual(9, || from_nothing(&boards)).unwrap());
    theirs.iter().for_each(|theirs| assert_eq!(steps(theirs), ours.lengths()));
    row(&format!("{name}, empty cache"), &ours, "slidy", theirs.as_ref());

    let ready = cold(|cache| {
        let build = fewest("tables build tiles:4x4 --memory 1GB --threads 1", "", cache);
        println!("  tables build takes {:.2} s and {} MiB", build.seconds, build.peak_bytes >> 20);
        usual(21, || fewest(&solve, &boards, cache)).unwrap()
    });
    assert_eq!(ready.lengths(), ours.lengths());
    row(&format!("{name}, tables ready, {} nodes", ready.expanded()), &ready, "slidy", theirs.as_ref());

    let ten = || boards.lines().take(10);
    let ours = median(ten().map(|board| Some(from_nothing(board)))).unwrap();
    row("one board, empty cache (median of ten)", &ours, "slidy", median(ten().map(slidy)).as_ref());
}

/// Boards of 80 moves: all 17 if they are given, else one (Korf and Schultze, 2005).
pub fn hardest(bench: &Bench) {
    let boards = bench.set("antipodes17.txt").unwrap_or("0 11 9 13/12 15 10 14/3 7 6 2/4 8 5 1".into());
    cold(|cache| {
        fewest("tables build tiles:4x4 --memory 1GB", "", cache);
        let solve = |boards: &str, threads: u8| fewest(&format!("{SOLVE} {threads}"), boards, cache);
        let all = solve(&boards, 1);
        assert!(all.lengths().iter().all(|&length| length == 80));
        println!("  {} boards take {:.2} s and {} nodes", all.lengths().len(), all.seconds, all.expanded());
        let first = boards.lines().next().unwrap();
        let (one, two) = (usual(9, || solve(first, 1)), usual(9, || solve(first, 2)).unwrap());
        row("the first, on two threads", &two, "one thread", one.as_ref());
    });
}

/// A batch ten times as long, of boards that are solved at once.
pub fn growth(_: &Bench) {
    let [short, long] = [10_000, 100_000].map(|count| {
        let boards = random_boards(3, 3, count);
        usual(3, || cold(|cache| fewest("solve tiles:3x3 --batch - --quiet --threads 1", &boards, cache))).unwrap()
    });
    row(&format!("100,000 of 3×3, where 10,000 take {} MiB", short.peak_bytes >> 20), &long, "10,000", Some(&short));
}

pub fn push(bench: &Bench) {
    let (name, boards) = hundred_boards(bench);
    cold(|cache| {
        let build = fewest("tables build tiles:4x4 --metric push --memory 1GB --threads 1", "", cache);
        let slidy = |boards: &str| peer("slidy solve -m mtm", boards, cache);
        row("building the tables", &build, "slidy", slidy(boards.lines().next().unwrap()).as_ref());
        let ours = usual(9, || fewest(&format!("{SOLVE} 1 --metric push"), &boards, cache)).unwrap();
        let theirs = slidy(&boards);
        if let Some(theirs) = &theirs {
            let pushes = theirs.output.lines().map(|line| line.matches(char::is_alphabetic).count() as u64);
            assert_eq!(pushes.collect::<Vec<_>>(), ours.lengths());
        }
        row(&format!("{name}, tables ready, {} nodes", ours.expanded()), &ours, "slidy", theirs.as_ref());
    });
}

/// Ten boards together, beside the median of slidy's times for one. Its runs are cut off at three times ours.
pub fn oblong(_: &Bench) {
    for (width, height) in [(5, 3), (7, 2)] {
        let (boards, solve) = (
            random_boards(width, height, 10),
            format!("solve tiles:{width}x{height} --batch - --json --memory 1GB --threads 1"),
        );
        let ours = usual(5, || cold(|cache| fewest(&solve, &boards, cache))).unwrap();
        let slidy = |(board, length): (&str, u64)| {
            let most = ours.times(3.0);
            let theirs = cold(|cache| time(command("slidy solve").env("XDG_CACHE_HOME", cache), board, most))?;
            assert!(theirs.is_cut_off || steps(&theirs) == [length]);
            Some(theirs)
        };
        let theirs = median(boards.lines().zip(ours.lengths()).map(slidy));
        row(&format!("ten of {width}×{height}, empty cache"), &ours, "slidy, for one,", theirs.as_ref());
    }
}
