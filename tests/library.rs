//! The library as another program uses it. Its plainest uses are in its documentation and in `examples`.

use std::collections::HashSet;
use std::io::Read;
use std::path::{Path, PathBuf};

use fewest::report::{CensusReport, Report};
use fewest::routes::{Route, Service};
use fewest::{
    BatchReader, Cache, Error, ExploreOptions, Game, Hint, Metric, More, Move, Notation, Options, PermutationBuilder,
    Position, Puzzle, ScrambleError, Setup, Solver, Source, Stop,
};
use serde_json::{Value, json};

fn solver() -> Solver {
    Solver::new(Options::default())
}

/// Puzzles with every kind of move, each with a start.
fn samples() -> Vec<(Puzzle, Position, Notation)> {
    let graph = "kind = 'tiles'\nedges = [[1, 2], [2, 3], [2, 4]]\nstart = 'A . B .'\ngoal = 'B ? A ?'";
    let forbidden = "kind = 'permutation'\nstart = 'cbda'\ngoal = 'abcd'\nforbidden = ['turn turn']\n\
        moves = { turn = '(1 2 3 4)', swap = '(1 2)', back = '(4 3 2 1)' }";
    let cases = [
        ("1 2 3/4 0 6/7 5 8", None, &[Metric::Step, Metric::Push, Metric::Slide, Metric::Path][..]),
        ("kind = 'tiles'\nstart = 'AAB/.B.'\ngoal = 'B??/??A'", None, &[Metric::Step, Metric::Push, Metric::Path]),
        (
            "kind = 'blocks'\nstart = 'LLa/Lb./...'\ngoal = '???/?LL/?L?'",
            None,
            &[Metric::Step, Metric::Slide, Metric::Path],
        ),
        // This start brings a board of another size than the puzzle's own.
        ("rush-hour", Some("..../AA.B/...B/...."), &[Metric::Step, Metric::Path]),
        (graph, None, &[Metric::Step, Metric::Path]),
        ("burnt-pancake:3", Some("2+1 1 3"), &[Metric::Listed]),
        ("lrx:5", Some("3 1 2 5 4"), &[Metric::Powers]),
        (forbidden, None, &[Metric::Listed]),
    ];
    let mut samples = Vec::new();
    for (text, start, metrics) in cases {
        for (&metric, notation) in itertools::iproduct!(metrics, [Notation::Tile, Notation::Blank, Notation::Piece]) {
            let puzzle = Setup::default().puzzle(text).unwrap().with_metric(metric).unwrap();
            let start = start.map_or_else(|| puzzle.start().unwrap().clone(), |text| puzzle.position(text).unwrap());
            if Game::new(&puzzle, &start, notation).is_ok() {
                samples.push((puzzle, start, notation));
            } else {
                assert_eq!(notation, Notation::Blank);
            }
        }
    }
    samples
}

#[test]
fn a_search_by_legal_moves_finds_the_solvers_length() {
    for (puzzle, start, notation) in samples() {
        let (mut layer, mut depth) = (vec![Game::new(&puzzle, &start, notation).unwrap()], 0);
        let mut seen = HashSet::new();
        while !layer.iter().any(Game::is_solved) {
            let mut next = Vec::new();
            for (game, legal) in layer.iter().flat_map(|game| game.legal_moves().map(move |legal| (game, legal))) {
                let mut child = game.clone();
                child.play(&legal).unwrap();
                for (label, trip) in legal.trips() {
                    assert_eq!(child.position().cells()[*trip.route.last().unwrap()].symbol(), label);
                }
                // The last move is a part of the state, as it may forbid the next.
                next.extend(seen.insert((child.position().clone(), legal)).then_some(child));
            }
            assert!(!next.is_empty());
            (layer, depth) = (next, depth + 1);
        }
        assert_eq!(solver().solve(&puzzle, &start).unwrap().length, Some(depth), "{}", puzzle.to_toml());
    }
}

#[test]
fn a_solution_replays_as_typed_moves_and_as_pictures() {
    for (puzzle, start, notation) in samples() {
        let mut solver = solver();
        solver.options_mut().notation = notation;
        let answer = solver.solve(&puzzle, &start).unwrap();
        let mut game = Game::new(&puzzle, &start, answer.notation).unwrap();
        let moves: Vec<Move> = game.replay(&answer.solutions[0]).map(Result::unwrap).collect();
        assert_eq!(moves.iter().map(Move::name).collect::<Vec<_>>().join(" "), answer.solutions[0].moves);
        assert!(game.is_solved() && *game.position() == answer.solutions[0].end);

        let report = Report::new(&puzzle, &start, &answer);
        let svg = report.svg().unwrap();
        let sheet = roxmltree::Document::parse(&svg).unwrap();
        let frames = sheet.descendants().filter(|node| node.attribute("class") == Some("step")).count();
        assert_eq!(frames, moves.len() + 1);
        assert!(report.html().unwrap().contains("data-film"));
    }
}

#[test]
fn a_move_from_elsewhere_is_made_rightly_or_changes_nothing() {
    let samples = samples();
    let games: Vec<Game<'_>> =
        samples.iter().map(|(puzzle, start, notation)| Game::new(puzzle, start, *notation).unwrap()).collect();
    let moves: HashSet<Move> = games.iter().flat_map(Game::legal_moves).collect();
    for (game, foreign) in itertools::iproduct!(&games, &moves) {
        let (mut after, legal) = (game.clone(), game.legal_moves().collect::<Vec<_>>());
        match after.play(foreign) {
            Ok(()) => assert!(legal.iter().any(|own| own.trips().eq(foreign.trips())), "{foreign:?} in {game:?}"),
            Err(_) => assert!(after.position() == game.position() && after.legal_moves().eq(legal)),
        }
    }
    let mut game = games[0].clone();
    assert!(game.play_text("U U").is_err() && game.position() == games[0].position());
    assert!(game.play_text("U L").is_ok() && game.is_solved());
}

#[test]
fn the_builder_refuses_what_is_no_puzzle() {
    let refusal = |labels: &[&str], set: &str, order: &[usize], twists: &[u32]| {
        let built = PermutationBuilder::new().set("ring", labels, 2).permute("turn", set, order, twists).build();
        built.unwrap_err().to_string()
    };
    for (message, words) in [
        (refusal(&["a", "b"], "rung", &[2, 1], &[]), "did you mean `ring`"),
        (refusal(&["a", "b"], "ring", &[2], &[]), "each of the 2 places"),
        (refusal(&["a", "b"], "ring", &[2, 1], &[1]), "each of the 2 places"),
        (refusal(&["a", "b"], "ring", &[1, 1], &[]), "place 1 twice"),
        (refusal(&["a", "b"], "ring", &[0, 1], &[]), "counted from 1"),
        (refusal(&["a+1", "b"], "ring", &[2, 1], &[]), "labels"),
        (refusal(&[], "ring", &[], &[]), "needs a piece"),
    ] {
        assert!(message.contains(words), "{message}");
    }
    // A set of one piece is no row of letters.
    let mut builder = PermutationBuilder::new();
    builder.set("ring", &["ab", "cd"], 1).set("hub", &["top"], 4).permute("turn", "hub", &[1], &[3]);
    let turned = builder.build().unwrap().scrambled("turn", Notation::Tile).unwrap();
    assert_eq!((turned.row_lengths(), turned.orientation(2)), (&[2, 1][..], Some(3)));
}

#[test]
fn a_board_that_arrives_in_parts_is_one_start() {
    let puzzle = Puzzle::named("tiles:2x2").unwrap();
    let pipe = "1 2\n0 3\n\n1 0\n".as_bytes().chain("3 2\n".as_bytes());
    let mut reader = BatchReader::new(&puzzle, Source::new("the pipe", pipe)).unwrap();
    let (mut starts, mut last) = (Vec::new(), More::Likely);
    while let Some((batch, more)) = reader.read().unwrap() {
        starts.extend(batch.map(|entry| (entry.line, entry.start.unwrap().1.to_string())));
        last = more;
    }
    assert_eq!((starts, last), (vec![(1, "1 2/0 3".into()), (4, "1 0/3 2".into())], More::No));
}

#[test]
fn only_a_puzzle_from_a_file_may_name_another() {
    let folder = tempfile::tempdir().unwrap();
    let (path, text) =
        (folder.path().join("p.toml"), "kind = 'permutation'\nstart = 'ab'\nwords = 'list'\nmoves.X = '(1 2)'");
    std::fs::write(&path, text).unwrap();
    assert!(Puzzle::open(&path).unwrap_err().message().contains("cannot be read"));
    std::fs::write(folder.path().join("list"), "ba").unwrap();
    let puzzle = Puzzle::open(&path).unwrap();
    assert_eq!(solver().solve(&puzzle, puzzle.start().unwrap()).unwrap().length, Some(1));
    assert!(Setup::default().puzzle(text).unwrap_err().message().contains("a list of words"));
}

#[test]
fn a_scramble_says_why_there_is_none() {
    let puzzle = Puzzle::permutation("ab", &[("swap", &[2, 1])]).unwrap();
    let wordless = puzzle.clone().with_start(puzzle.position("ab").unwrap()).unwrap().with_words(["xy"]);
    assert!(matches!(solver().scramble(&wordless, None), Err(ScrambleError::Impossible(_))));
    let mut stopped = solver();
    stopped.options_mut().memory = Some(1);
    let large = Puzzle::named("tiles:100x100").unwrap();
    assert_eq!(stopped.scramble(&large, None), Err(ScrambleError::Stopped(Stop::Memory)));
}

#[test]
fn tables_are_built_listed_and_cleared() {
    let (folder, mut solver) = (tempfile::tempdir().unwrap(), solver());
    solver.options_mut().cache = Some(folder.path().into());
    assert!(!solver.build_tables(&Puzzle::named("foxhole:H15").unwrap()).unwrap().ready.is_empty());
    let cache = Cache::new(folder.path());
    let tables = cache.tables().unwrap();
    assert!(!tables.is_empty() && tables.iter().all(|table| table.about().is_some() && table.path().is_file()));
    assert_eq!(cache.clear().unwrap().len(), tables.len());
    assert!(cache.tables().unwrap().is_empty());
}

#[test]
fn a_service_forgets_one_requests_options_before_the_next() {
    let mut service = Service::new(Options::default());
    let mut solve = |request: Value| {
        serde_json::from_str::<Value>(&service.call(Route::Solve, request.to_string()).unwrap()).unwrap()
    };
    let board = "1 6 2/5 7 3/0 4 8";
    assert_eq!(solve(json!({"puzzle": board, "time": 0, "heuristic": "none", "count": true}))["status"], "unknown");
    let answer = solve(json!({"puzzle": board}));
    assert!(answer["status"] == "optimal" && answer["count"].is_null(), "{answer}");
}

fn names_a_flag(text: &str) -> bool {
    text.contains("`fewest ") || text.split("--").skip(1).any(|after| after.starts_with(char::is_alphabetic))
}

fn library_files(folder: &Path) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let paths = paths.filter(|path| !path.ends_with("src/bin"));
    let files = paths.flat_map(|path| if path.is_dir() { library_files(&path) } else { vec![path] });
    files.filter(|path| path.extension().is_some_and(|end| end == "rs" || end == "toml")).collect()
}

/// The source is searched, since no set of inputs would bring out every message.
#[test]
fn no_message_of_the_library_names_a_flag() {
    assert!(names_a_flag("see --limit") && !names_a_flag("|---|"));
    let files = library_files(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"));
    assert!(files.iter().any(|path| path.ends_with("error.rs")));
    for path in files {
        for line in std::fs::read_to_string(&path).unwrap().lines() {
            assert!(line.trim_start().starts_with("//") || !names_a_flag(line), "{}: {line}", path.display());
        }
    }
}

#[test]
fn hints_name_the_options_that_would_help() {
    let spell = |hint: &Hint| format!("{}={}", hint.option, hint.value.as_deref().unwrap_or_default());
    let hints = |error: Error| error.hints().iter().map(spell).collect::<Vec<_>>();
    let cars = Puzzle::named("rush-hour").unwrap();
    assert_eq!(hints(cars.position("..../BBCC/..../....").unwrap_err()), ["exit="]);
    assert_eq!(hints(Puzzle::from_text("1 2/3 0\n1 2/0 3\n0 2/1 3").unwrap_err()), ["batch="]);
    assert_eq!(hints(Setup::default().puzzle("kind = 'tiles'\nstart = 'AB.'").unwrap_err()), ["goal=", "words="]);

    let (puzzle, mut solver) = (Puzzle::named("cube:3").unwrap(), solver());
    solver.options_mut().memory = Some(1 << 20);
    let census = solver.explore(&puzzle, ExploreOptions::default()).unwrap();
    let mut report = CensusReport::new(&puzzle, &census);
    assert!(report.reason().unwrap().ends_with("goes to disk."));
    report.spell_hint = Some(spell);
    assert!(report.reason().unwrap().ends_with("goes to disk. Try `work_dir=`."));
}

const _: () = {
    const fn is_shareable<T: Clone + std::fmt::Debug + Send + Sync>() {}
    is_shareable::<(Game<'_>, Move, Setup, Hint, fewest::Census, Cache, Report<'_>, fewest::routes::ProgressFeed)>();
};
