//! The Solve view, its player, and the catalog.

use serde_json::json;

use super::page::{Page, on};
use super::user::{DOWN, END, HOME, RIGHT, button, field, named};
use super::webdriver::Device::Desktop;

/// The solution that the player holds.
fn solution(page: &Page) -> String {
    page.value("spy.copied = null");
    page.click("Copy the moves");
    page.until("spy.copied").as_str().unwrap().into()
}

#[test]
fn quick_shows_its_best_solution_while_it_searches_and_stop_keeps_it() {
    on(&[Desktop], |page| {
        // A cube's first solution to be shown may be hard to better, but a large board's goes on improving.
        for (name, awaited) in [("cube:3", 1), ("tiles:9x9", 2)] {
            let start = page.ask("scramble", json!({"puzzle": name, "seed": 1}))["position"].take();
            let puzzle = page.ask("show", json!({"puzzle": name, "start": start}))["file"].take();
            page.open(puzzle.as_str().unwrap());
            page.click("Solve");
            // Each length that the player offers is noted as it appears, since the next may follow at once.
            page.value(
                "new MutationObserver(() => {
                const length = Number(document.querySelector('#solve input[type=range]')?.max);
                if (length && length != spy.lengths?.at(-1)) (spy.lengths ??= []).push(length);
            }).observe(document.body, { childList: true, subtree: true })",
            );
            page.click("Quick");
            page.until(&format!("spy.lengths?.length >= {awaited}"));
            page.click("Stop");
            page.shows("Stopped.");
            let lengths: Vec<usize> = serde_json::from_value(page.value("spy.lengths")).unwrap();
            assert!(lengths.is_sorted_by(|earlier, later| earlier > later), "{lengths:?}");
            let moves = solution(page);
            assert_eq!(Some(&moves.split(' ').count()), lengths.last());
            assert_eq!(page.ask("check", json!({"puzzle": puzzle, "solution": moves}))["solved"], true);

            // The first solutions of another search are longer, and must not take the place of this one.
            page.click("Find the shortest");
            page.shows("Between");
            page.click("Stop");
            page.shows("Stopped.");
            assert!(solution(page).split(' ').count() <= moves.split(' ').count());
        }
    });
}

#[test]
fn the_players_keys_work_after_a_click_on_any_of_its_controls() {
    on(&[Desktop], |page| {
        page.open("floyd");
        page.click("Solve");
        page.click("Find all");
        page.shows("There are 10 shortest solutions.");
        for control in [field("Move"), button("One move on (→)"), named(".chips button", ""), button("Copy the moves")]
        {
            page.tap(&control);
            page.press(&format!("{HOME}{RIGHT}{RIGHT}"));
            page.shows("Move 2 of 30");
            page.press(" ");
            page.find(&button("Pause"));
            page.press(END);
            page.stages("1 2 3 4 5 6 7 8");
        }
    });
}

#[test]
fn the_played_position_is_solved_as_well_as_the_start() {
    on(&[Desktop], |page| {
        page.open("1 2 3/4 5 6/7 0 8");
        page.press(DOWN);
        page.scores("1 move");
        page.click("Solve");
        page.click("Find the shortest");
        page.shows("1 move, the fewest possible");
        page.choose("Solve from", "From my position");
        page.stages("1 2 3 4 6 7 5 8");
        page.click("Find the shortest");
        page.shows("2 moves, the fewest possible");
        assert_eq!(solution(page), "U L");
    });
}

#[test]
fn the_catalog_has_pictures_descriptions_and_sizes() {
    on(&[Desktop], |page| {
        page.open("floyd");
        page.click("Catalog");
        page.shows("sort a stack of any height by flips");
        page.find(&named("[aria-label='Open pancake'] svg", ""));
        page.fill(&named("form:has([aria-label='Open pancake']) input", "Size"), "5");
        page.becomes("document.querySelectorAll('[aria-label=\"Open pancake\"] .piece').length", 5);
        page.click("Open pancake");
        page.becomes("document.querySelectorAll('#play .stage .piece').length", 5);
        page.scores("0 moves");
    });
}

#[test]
fn a_game_and_its_hints_go_on_beside_a_search() {
    on(&[Desktop], |page| {
        let start = page.ask("scramble", json!({"puzzle": "tiles:6x6", "seed": 1}))["position"].take();
        page.open(start.as_str().unwrap());
        page.click("Solve");
        page.click("Quick");
        page.find(&button("Stop"));
        page.click("Play");
        page.click("Hint");
        page.click("Play it");
        page.scores("1 move");
        page.click("Solve");
        page.click("Stop");
        page.shows("Stopped.");
    });
}
