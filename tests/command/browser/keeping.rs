//! The page has one puzzle, and keeps what its user draws, types and plays.

use serde_json::json;

use super::page::{TWO_BLOCKS, on, source};
use super::user::{DOWN, RIGHT, button, field, named};
use super::webdriver::Device::{Desktop, Firefox};

#[test]
fn a_drawing_is_at_once_the_puzzle_that_is_solved_saved_and_linked() {
    on(&[Desktop, Firefox], |page| {
        page.follow(&page.address());
        page.find(&named("h1", "Klotski"));
        page.draw_two_blocks();
        page.paint("goal", &[&[(1, 2)]]);
        page.click("Solve");
        page.click("Find all");
        page.shows("2 moves, the fewest possible. There are 2 shortest solutions.");
        let shown = |text: &str| page.ask("show", json!({"puzzle": text}));
        assert_eq!(shown(&page.save()), shown(TWO_BLOCKS));

        let link = page.copy_link();
        page.reload();
        page.stages("A B");
        page.click("Catalog");
        page.click("Open floyd");
        page.stages("8 7 6 5 4 3 2 1");
        page.back();
        page.stages("A B");

        page.follow(&link);
        page.click("Draw");
        page.has_drawn("start", "AB./A..");
        page.has_drawn("goal", "?A?/?A?");
    });
}

#[test]
fn an_unfinished_drawing_is_kept_and_every_view_says_what_it_lacks() {
    on(&[Desktop], |page| {
        page.open("klotski");
        page.draw_two_blocks();
        for name in ["Play", "Solve", "Draw", "Save", "Copy link", "Play", "Shuffle"] {
            page.click(name);
            page.shows("This drawing is not yet a puzzle. Put a piece into the goal.");
            assert!(!page.has(&named(".stage", "")), "{name}");
        }
        assert_eq!(std::fs::read_dir(page.downloads()).unwrap().count(), 0);

        page.reload();
        page.click("Go on drawing");
        page.has_drawn("start", "AB./A..");
        page.click("Undo");
        page.has_drawn("start", "A../A..");
        page.click("Redo");
        page.follow(&page.copy_link());
        page.has_drawn("start", "AB./A..");
    });
}

#[test]
fn typed_text_and_a_game_are_kept() {
    on(&[Desktop, Firefox], |page| {
        let (unfinished, rest) = TWO_BLOCKS.split_at(TWO_BLOCKS.len() - "?'\n".len());
        page.open("klotski");
        page.click("Text");
        page.fill(&source(), unfinished);
        page.reload();
        page.click("Solve");
        page.shows("This text is not yet a puzzle.");
        page.click("Edit the text");
        page.becomes(&format!("{}.value", source().0), unfinished);
        page.tap(&source());
        page.press(rest);
        page.click("Solve");
        page.click("Find the shortest");
        page.shows("2 moves, the fewest possible");
        assert_eq!(page.save(), TWO_BLOCKS);

        page.tap(&named("nav button", "Play"));
        page.scores("0 moves");
        page.press(DOWN);
        page.scores("1 move");
        page.click("Draw");
        page.click("Play");
        page.reload();
        page.scores("1 move");
        page.follow(&page.copy_link());
        page.scores("1 move");
        // Two steps of one block are one move.
        page.press(&format!("{RIGHT} {RIGHT}"));
        page.scores("Solved in 2 moves!");
    });
}

#[test]
fn a_shuffle_takes_the_moves_that_are_asked() {
    on(&[Desktop], |page| {
        page.open("floyd");
        page.fill(&field("Moves to solve"), "7");
        page.click("Shuffle");
        page.shows("This start takes 7 moves.");
        assert_eq!(page.ask("solve", json!({"puzzle": page.save()}))["length"], 7);

        page.fill(&field("Moves to solve"), "40");
        page.click("Shuffle");
        page.shows("the farthest takes 31 moves");
        page.fill(&field("Moves to solve"), "easy");
        page.click("Shuffle");
        page.shows("such as 10-15");
        page.click("Own start");
        page.stages("8 7 6 5 4 3 2 1");
    });
}

#[test]
fn a_shuffle_keeps_the_start_that_was_drawn_or_is_a_classics_own() {
    on(&[Desktop], |page| {
        page.open("floyd");
        page.click("Shuffle");
        page.click("Shuffle");
        page.reload();
        page.click("Own start");
        page.stages("8 7 6 5 4 3 2 1");
        assert!(!page.has(&button("Own start")));

        page.draw_two_blocks();
        page.paint("goal", &[&[(1, 2)]]);
        for way_back in ["Undo", "Own start"] {
            page.click("Play");
            // So small a board is often shuffled into its own start.
            let shuffles = (1..100).find(|_| {
                page.click("Shuffle");
                page.has(&button("Own start"))
            });
            assert!(shuffles.is_some());
            page.click(way_back);
            page.click("Draw");
            page.has_drawn("start", "AB./A..");
        }
    });
}

#[test]
fn the_counter_of_a_file_of_starts_names_the_start_that_is_shown() {
    on(&[Desktop], |page| {
        page.open("floyd");
        page.upload("open-starts", "1 2 3/4 5 6/7 0 8\n1 2 3/4 0 6/7 5 8\n1 2 3/0 5 6/4 7 8\n");
        page.fill(&field("No."), "2\n");
        page.stages("1 2 3 4 6 7 5 8");

        page.upload("open-starts", "no start\n");
        page.find(&named("[role=alert].trouble", ""));
        assert_eq!(page.value_of("No."), "2");
        page.fill(&field("No."), "1.5\n");
        page.shows("Write a whole number from 1 to 3.");
        page.fill(&field("No."), "3\n");
        page.stages("1 2 3 5 6 4 7 8");

        page.click("Shuffle");
        assert!(!page.has(&field("No.")));
        page.click("Undo");
        assert_eq!(page.value_of("No."), "3");

        if page.host.is_none() {
            page.server.stop();
            page.click("Shuffle");
            page.shows("The server does not answer.");
            page.stages("1 2 3 5 6 4 7 8");
        }
    });
}
