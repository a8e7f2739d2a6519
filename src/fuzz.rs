//! Gives any text to each parser. None may panic, and what one accepts must read back as it is printed.

use crate::catalog::{self, foxhole};
use crate::control::{Control, Limits};
use crate::format::moves::Player;
use crate::format::{any, words};
use crate::puzzle::Goal;
use crate::{BatchReader, Distances, Game, Notation, Puzzle, Setup, Source};

/// The name of each parser that [`parse`] knows.
pub const PARSERS: [&str; 9] = ["toml", "tws", "json", "gap", "board", "position", "moves", "batch", "other"];

/// Positions, moves, batches and options are read for each of these puzzles, and for those of the `FILES`.
const NAMES: [&str; 8] = ["floyd", "klotski", "rush-hour", "store:3x2", "cube:2", "cube:3", "pyraminx", "flamingoes"];

/// What the catalog lacks: a graph, gates, a definition with aliases, and moves that have numbers for names.
const FILES: [&str; 4] = [
    "kind = 'tiles'\nedges = [[1, 2], [2, 3], [2, 4]]\nstart = 'A . A .'\ngoal = 'A ? ? A'",
    "kind = 'blocks'\nstart = 'Xa./.bb/.../#.#'\ngoal = '???/???/???/#X#'\ngates = { X = [[4, 2]] }\n\
     moves = { b = ['L', 'R'] }\n[goals]\ncorner = '??X/???/???/#?#'",
    "Set A 3 2\nSet B 2 1\nSolved\nEnd\nMove R\nA\n2 3 1\n1 0 1\nEnd\nMove x\nB\n2 1\nEnd\n\
     MoveSequence Q R x R\nMoveAlias P R2\n",
    "kind = 'permutation'\ngoal = '1 2 3'\n[moves]\n2 = '(1 2)'\n3 = '(1 3)'",
];

thread_local! {
    static PUZZLES: Vec<Puzzle> = {
        let puzzles = NAMES.map(Puzzle::named).into_iter().chain(FILES.map(Puzzle::from_text));
        puzzles.map(|puzzle| puzzle.expect("it is valid")).collect()
    };
}

fn read_back(puzzle: &Puzzle) {
    // A Rush Hour board whose red car is in doubt is read, and is refused later unless an option names the car.
    if matches!(puzzle.goal, Goal::RedCar) && puzzle.start().is_some_and(|start| puzzle.admit(start).is_err()) {
        return;
    }
    let file = puzzle.to_toml();
    let again = Puzzle::from_text(&file).unwrap_or_else(|error| panic!("{error}\n{file}"));
    assert_eq!(again.start, puzzle.start, "{file}");
    assert!(again.goal_names().eq(puzzle.goal_names()), "{file}");
}

/// A named goal is read only when it is chosen, and gates and free moves act only on a start.
fn use_once(puzzle: &Puzzle) {
    for name in puzzle.goal_names() {
        let _ = puzzle.clone().with_goal(name);
    }
    if let Some(Ok(mut game)) = puzzle.start().map(|start| Game::new(puzzle, start, Notation::default())) {
        let first = game.legal_moves().next();
        first.iter().for_each(|first| game.play(first).expect("it is legal"));
    }
}

fn read_batch(puzzle: &Puzzle, text: &str) {
    let batch = puzzle.batch(text);
    assert_eq!(batch.len(), batch.count());
    let Ok(mut reader) = BatchReader::new(puzzle, Source::new("the batch", text.as_bytes())) else { return };
    while let Ok(Some((batch, _))) = reader.read() {
        assert_eq!(batch.len(), batch.count());
    }
}

/// The text is the options `moves`, `adjust`, `goal`, `exit` and `scramble`, with `|` between them.
fn read_options(puzzle: &Puzzle, text: &str, limits: &Limits<'_>) {
    let mut fields = text.split('|');
    let [moves, adjust, goal, exit, scramble] =
        [(); 5].map(|()| fields.next().filter(|field| !field.is_empty()).map(String::from));
    let setup = Setup { moves, adjust, goal, exit, scramble, ..Setup::default() };
    let _ = setup.apply_within(puzzle.clone(), limits);
}

/// Panics at a fault.
pub fn parse(parser: &str, text: &str) {
    let control = Control::new();
    let limits = Limits::new(&control, Some(std::time::Duration::from_millis(20)), u64::MAX, 1);
    let each = |check: &dyn Fn(&Puzzle)| PUZZLES.with(|puzzles| puzzles.iter().for_each(check));
    match parser {
        "toml" | "tws" | "json" | "gap" | "board" => {
            // In this folder no word list can be found.
            let path = std::path::Path::new("/dev/null/puzzle").with_extension(parser);
            if let Ok(puzzle) = Setup::default().read_file(text, &path, |path| Source::open(path)) {
                read_back(&puzzle);
                use_once(&puzzle);
            }
        }
        "position" => each(&|puzzle| {
            if let Ok(start) = puzzle.position(text) {
                assert_eq!(puzzle.position(&start.to_string()), Ok(start));
            }
            let _ = puzzle.clone().with_goal(text);
        }),
        "moves" => each(&|puzzle| {
            let start = puzzle.start().or(puzzle.scramble_origin()).expect("each has one");
            let _ = puzzle.check_within(start, text, Notation::Tile, &limits);
            for (notation, strict) in itertools::iproduct!([Notation::Tile, Notation::Piece], [true, false]) {
                let _ = Player::new(puzzle, start, notation)
                    .and_then(|mut player| player.play_all(text, strict, &limits, &mut |_, _, _| {}));
            }
        }),
        "batch" => each(&|puzzle| read_batch(puzzle, text)),
        "other" => {
            let _ = (foxhole::read_orders(text), words::built_in_or_listed(text));
            let goal = text.split_once('|').map(|(_, goal)| goal);
            let _ = catalog::name_or_board(text, any::Expected { goal, exit: None });
            if let Ok(distances) = text.parse::<Distances>() {
                assert_eq!(distances.to_string().parse(), Ok(distances));
            }
            if goal.is_some() {
                each(&|puzzle| read_options(puzzle, text, &limits));
            }
        }
        _ => panic!("the parsers are {PARSERS:?}"),
    }
}

#[cfg(test)]
mod tests {
    /// Each is a parser, and a text that it once failed on.
    const FINDINGS: &[(&str, &str)] = &[
        ("toml", "kind = 'tiles'\nstart = ';;10.'"),
        ("toml", "kind = 'permutation'\ngoal = '10,'\n[moves]\nstay = [1]"),
        ("position", "467\r;*;76+05\r6"),
        ("position", "<,D>"),
        ("board", "..../BBCC/..../...."),
    ];

    #[test]
    fn findings_stay_mended() {
        FINDINGS.iter().for_each(|(parser, text)| super::parse(parser, text));
        super::PARSERS.iter().for_each(|parser| super::parse(parser, ""));
    }
}
