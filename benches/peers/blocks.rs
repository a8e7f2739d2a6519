//! Block puzzles, beside their specialists.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::time::{Duration, Instant};

use fewest::{Options, Puzzle, Solver};
use rand::{RngExt, SeedableRng};

use crate::process::{Timing, cold, command, fewest, peer, time, usual};
use crate::{Bench, row, row_alone};

pub fn one_thread() -> Options {
    let mut options = Options::default();
    (options.threads, options.memory) = (NonZeroUsize::new(1), Some(4_000_000_000));
    options
}

pub fn klotski(_: &Bench) {
    let puzzle = Puzzle::named("klotski").unwrap();
    let ours = usual(1001, || {
        let began = Instant::now();
        assert_eq!(Solver::new(one_thread()).solve(&puzzle, puzzle.start().unwrap()).unwrap().length, Some(81));
        Timing::of(began.elapsed().as_secs_f64())
    });
    let theirs = cold(|cache| peer("klotski-fastcal 1001", "", cache));
    let theirs =
        theirs.map(|theirs| Timing::of(theirs.output.trim().strip_prefix("81 ").expect("81 moves").parse().unwrap()));
    row("Klotski, in process", &ours.unwrap(), "klotski-fastcal", theirs.as_ref());
}

/// The cells of each label, as columns and rows.
fn cells_by_label(drawing: &str) -> BTreeMap<char, Vec<(i32, i32)>> {
    let mut cells: BTreeMap<char, Vec<_>> = BTreeMap::new();
    for (row, y) in drawing.lines().zip(0..) {
        row.chars().zip(0..).for_each(|(label, x)| cells.entry(label).or_default().push((x, y)));
    }
    cells.retain(|label, _| !".?".contains(*label));
    cells
}

/// A catalog puzzle, as js2 reads it.
fn for_js2(name: &str) -> String {
    let file: toml::Table = Puzzle::named(name).unwrap().to_toml().parse().unwrap();
    let [start, goal] = ["start", "goal"].map(|key| file[key].as_str().unwrap());
    let (width, height, homes) = (start.lines().next().unwrap().len(), start.lines().count(), cells_by_label(goal));
    let mut text = format!("numthreads: 1\nbigmem: 4000000000\nsmallmem: 200000\nxsize: {width}\nysize: {height}\n");
    let mut kinds = Vec::new();
    for (label, cells) in cells_by_label(start) {
        if label == '#' {
            text.extend(cells.iter().map(|(x, y)| format!("wall: ({x},{y})\n")));
            continue;
        }
        let (x, y) = cells[0];
        let kind = (
            cells.iter().map(|cell| format!(" ({},{})", cell.0 - x, cell.1 - y)).collect::<String>(),
            homes.get(&label),
        );
        let number = kinds.iter().position(|known| *known == kind).unwrap_or(kinds.len());
        if number == kinds.len() {
            text += &format!("piece: {number}{}\n", kind.0);
            kinds.push(kind);
        }
        text += &format!("put: {number} ({x},{y})\n");
        text.extend(homes.get(&label).map(|home| format!("win: {number} ({},{})\n", home[0].0, home[0].1)));
    }
    text
}

pub fn large(_: &Bench) {
    let solve = |name: &str| {
        cold(|cache| fewest(&format!("solve {name} --json --explain --threads 1 --memory 4GB"), "", cache))
    };
    let least = solve("store:2x2").peak_bytes;
    for name in ["traffic-jam", "climb12"] {
        let ours = usual(9, || solve(name)).unwrap();
        let js2 = |folder: &std::path::Path| {
            std::fs::write(folder.join("puzzle"), for_js2(name)).unwrap();
            time(command("js2 puzzle").current_dir(folder), "", Duration::MAX)
        };
        let theirs = usual(3, || cold(js2));
        if let Some(theirs) = &theirs {
            let level = theirs.output.rsplit_once("level: ").and_then(|(_, rest)| rest.split(' ').next()?.parse().ok());
            assert_eq!(level, Some(ours.lengths()[0]));
        }
        let answer = ours.answers().next().unwrap();
        let lines = answer["explanation"].as_array().unwrap().iter().filter_map(|line| line.as_str());
        let layers = lines.skip_while(|line| !line.starts_with("Breadth-first"));
        let positions: u64 =
            layers.filter_map(|line| line.split_whitespace().nth(1)?.replace(',', "").parse::<u64>().ok()).sum();
        let each = ours.peak_bytes.saturating_sub(least) as f64 / positions as f64;
        row(&format!("{name}, {positions} positions of {each:.1} bytes"), &ours, "js2", theirs.as_ref());
    }
}

/// Solves a puzzle's file, from an empty cache and on one thread.
pub fn solve_file(text: &str, options: &str) -> Timing {
    cold(|cache| {
        let path = cache.join("puzzle.toml");
        std::fs::write(&path, text).unwrap();
        fewest(&format!("solve '{}' {options} --threads 1 --json", path.display()), "", cache)
    })
}

/// The start Spring of Minoru Abe's Climb 15, whose shortest solution is published. The project does not include it.
pub fn hard(bench: &Bench) {
    let Some(text) = bench.needed_set("climb15-spring.toml") else { return };
    let ours = solve_file(&text, "--count --memory 2GiB");
    let answer = ours.answers().next().unwrap();
    assert_eq!((answer["status"].as_str(), answer["length"].as_u64()), (Some("optimal"), Some(104)), "{answer}");
    let work = format!("climb15-spring: {} solutions, {} nodes", answer["count"].as_str().unwrap(), ours.expanded());
    row_alone(&work, &ours);
}

/// Crowded lots that can be solved, one a line.
fn random_lots(count: usize) -> String {
    let (mut random, puzzle) = (rand_chacha::ChaCha8Rng::seed_from_u64(1996), Puzzle::named("rush-hour").unwrap());
    let lot = || {
        let (mut cells, mut cars) = ([b'o'; 36], b'B'..b'N');
        cells[12..14].fill(b'A');
        for _ in 0..60 {
            let (length, lane, is_upright) =
                (random.random_range(2..=3), random.random_range(0..6), random.random_bool(0.5));
            let first = random.random_range(0..=6 - length);
            let car = (first..first + length).map(|along| if is_upright { along * 6 + lane } else { lane * 6 + along });
            if let Some(label) = car.clone().all(|cell| cells[cell] == b'o').then(|| cars.next()).flatten() {
                car.for_each(|cell| cells[cell] = label);
            }
        }
        String::from_utf8(cells.to_vec()).unwrap() + "\n"
    };
    let length = |lot: &str| Solver::new(one_thread()).solve(&puzzle, &puzzle.position(lot).unwrap()).unwrap().length;
    std::iter::repeat_with(lot).filter(|lot| length(lot) > Some(10)).take(count).collect()
}

pub fn rush_hour(bench: &Bench) {
    let boards = bench.set("rush-hour250.txt").unwrap_or_else(|| random_lots(250));
    let ours =
        usual(9, || cold(|cache| fewest("solve rush-hour --batch - --json --threads 1", &boards, cache))).unwrap();
    let theirs = usual(5, || cold(|cache| peer("rush-solve", &boards, cache)));
    if let Some(theirs) = &theirs {
        assert_eq!(theirs.output.lines().map(|line| line.parse().unwrap()).collect::<Vec<u64>>(), ours.lengths());
    }
    row("250 Rush Hour boards", &ours, "rush-solve", theirs.as_ref());
}
