//! Presses controls at random, and checks that the puzzle which is shown, solved, saved and linked is always the same.
//!
//! The seed fixes the choices but not the server's shuffles, so a failure also prints all that was pressed.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};

use super::page::{Page, TWO_BLOCKS, on, source};
use super::user::{BACKSPACE, DOWN, Element, LEFT, RIGHT, button, field, named, pieces_in};
use super::webdriver::Device::Desktop;

const SEED: u64 = 1;
const ROUNDS: usize = 12;
const PRESSES_A_ROUND: usize = 6;
/// All that can be made of these is solved in a moment.
const PUZZLES: [&str; 4] = [
    TWO_BLOCKS,
    "1 2 3/5 0 4",
    "kind = 'blocks'\nmetric = 'slide'\nlengthwise = true\nexit = 'A'\nstart = 'AA.B/...B/.CC./....'",
    "kind = 'permutation'\nstart = 'DCAB'\ngoal = 'ABCD'\n[moves]\nturn = '2 3 4 1'\nswap = '(1 2)'",
];
/// The controls that lead out of the page or to large puzzles. The check itself presses Save and Copy link.
const LEFT_OUT: [&str; 5] = ["Catalog", "Open…", "Start…", "Save", "Copy link"];

/// One of the visible elements that match, if there are any. Its name is printed.
fn any(page: &Page, selector: &str, random: &mut ChaCha8Rng) -> Option<Element> {
    let all = format!(
        "[...document.querySelectorAll({})].filter(one => (one.closest('select') ?? one).checkVisibility() &&
            !{}.includes(one.textContent))",
        json!(selector),
        json!(LEFT_OUT)
    );
    let names = page.value(&format!("{all}.map(one => one.ariaLabel ?? one.textContent)"));
    let names = names.as_array().filter(|names| !names.is_empty())?;
    let index = random.random_range(0..names.len());
    println!("{selector}: {}", names[index]);
    // A search that ends may take a button away meanwhile, and then its neighbour does as well.
    Some(Element(format!("(all => all[{index}] ?? all.at(-1))({all})")))
}

#[derive(Clone, Copy)]
enum Action {
    Tap(&'static str),
    Choose,
    Key,
    Type,
    Open,
    Reload,
}

/// Each action, and how often it is taken in relation to the others.
const ACTIONS: [(Action, usize); 10] = [
    (Action::Tap("nav button"), 4),
    (Action::Tap("header button, .titlebar button, #setup button"), 4),
    (Action::Tap("section button:not(.grid *)"), 5),
    (Action::Tap(".grid button"), 8),
    (Action::Tap("#play .stage .label"), 3),
    (Action::Choose, 2),
    (Action::Key, 3),
    (Action::Type, 3),
    (Action::Open, 2),
    (Action::Reload, 1),
];

/// Takes one action, and gives nothing if the view that is shown has no control for it.
fn act(page: &Page, random: &mut ChaCha8Rng) -> Option<()> {
    let actions: Vec<Action> = ACTIONS.iter().flat_map(|&(action, weight)| vec![action; weight]).collect();
    match *actions.choose(random).unwrap() {
        Action::Tap(selector) => page.tap(&any(page, selector, random)?),
        Action::Choose => page.select(&page.find(&any(page, "main option", random)?)),
        Action::Key => {
            let key = [LEFT, RIGHT, DOWN, BACKSPACE, " "].choose(random).unwrap();
            println!("key {key:?}");
            page.press(key);
        }
        Action::Type => {
            let text = PUZZLES.choose(random).filter(|_| page.has(&source()))?;
            println!("type {text:?}");
            page.fill(&source(), text);
        }
        Action::Open => {
            let text = PUZZLES.choose(random).unwrap();
            println!("open {text:?}");
            page.upload("open", text);
        }
        Action::Reload => {
            println!("reload");
            page.reload();
        }
    }
    page.settle();
    Some(())
}

fn show_view(page: &Page, name: &str) {
    page.tap(&named("nav button", name));
    page.settle();
}

/// Waits for the stage to show the pieces of this position.
#[track_caller]
fn stages_position(page: &Page, puzzle: &str, position: &Value) {
    let (_, opened) = page.server.post_to("/page/open", &json!({"puzzle": puzzle, "start": position}));
    let picture = format!("new DOMParser().parseFromString({}, 'text/html')", opened["setting"]["picture"]);
    page.becomes(&pieces_in(&named(".stage", "").0), page.value(&pieces_in(&picture)));
}

/// Compares everything with the Text view, and says whether that holds a puzzle.
fn check(page: &Page) -> bool {
    show_view(page, "Play");
    let link = page.copy_link();
    let linked =
        |key| page.value(&format!("new URLSearchParams(new URL({}).hash.slice(1)).get('{key}') ?? ''", json!(link)));
    page.becomes("location.href", link.as_str());
    let text = page.value("document.querySelector('#text textarea').value");
    assert_eq!(linked("puzzle"), text);
    let text = text.as_str().unwrap();

    let (status, opened) = page.server.post_to("/page/open", &json!({"puzzle": text}));
    if status != 200 {
        for view in ["Play", "Solve"] {
            show_view(page, view);
            page.shows("is not yet a puzzle");
            assert!(!page.has(&named(".stage", "")) && !page.has(&button("Find the shortest")));
        }
        page.click("Save");
        page.find(&named("[role=alert].trouble", ""));
        assert_eq!(std::fs::read_dir(page.downloads()).unwrap().count(), 0);
        return false;
    }
    let played = page.ask("moves", json!({"puzzle": text, "solution": linked("moves")}))["end"].take();
    stages_position(page, text, &played);
    assert_eq!(page.ask("show", json!({"puzzle": page.save()}))["file"], opened["file"]);

    show_view(page, "Draw");
    if let Some(start) = opened["drawing"]["start"].as_array().filter(|_| opened["drawing"]["kind"] != "permutation") {
        let row = |row: &Value| row.as_array().unwrap().iter().map(|sign| sign.as_str().unwrap()).collect::<String>();
        page.has_drawn("start", &start.iter().map(row).collect::<Vec<_>>().join("/"));
    }

    show_view(page, "Solve");
    let is_from_game = page.value(&format!("{}?.selectedIndex == 1", field("Solve from").0)) == true;
    let start = if is_from_game { &played } else { &opened["start"] };
    page.click("Find the shortest");
    let asked = page.searches().pop().unwrap();
    assert_eq!([&asked["puzzle"], &asked["start"]], [&opened["file"], start]);
    page.until("!document.querySelector('#solve .status').textContent");
    let summary = page.until(&format!("{}?.textContent", named("#solve .summary", "").0));
    let answer = page.ask("solve", json!({"puzzle": text, "start": start}));
    match answer["length"].as_u64() {
        Some(length @ 1..) => assert!(summary.as_str().unwrap().starts_with(&format!("{length} move")), "{summary}"),
        _ => assert!(!summary.as_str().unwrap().starts_with(|sign| ('1'..='9').contains(&sign)), "{summary}"),
    }
    stages_position(page, text, start);
    true
}

#[test]
fn the_puzzle_that_is_shown_solved_saved_and_linked_is_always_the_same() {
    on(&[Desktop], |page| {
        let (mut random, mut puzzles) = (ChaCha8Rng::seed_from_u64(SEED), 0);
        page.open(TWO_BLOCKS);
        for _ in 0..ROUNDS {
            for _ in 0..PRESSES_A_ROUND {
                while act(page, &mut random).is_none() {}
            }
            println!("check");
            let is_puzzle = check(page);
            puzzles += usize::from(is_puzzle);
            // Random strokes seldom finish a drawing, so it would mostly be the same lack that is checked.
            if !is_puzzle {
                page.upload("open", PUZZLES.choose(&mut random).unwrap());
            }
            show_view(page, ["Play", "Solve", "Draw", "Text"].choose(&mut random).unwrap());
        }
        assert!(puzzles > 0);
    });
}
