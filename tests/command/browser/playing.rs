//! The Play view, and its hints.

use super::page::{Page, TWO_BLOCKS, on, piece};
use super::user::{BACKSPACE, DOWN, RIGHT, button, named};
use super::webdriver::Device::{Desktop, Firefox};
use crate::limits::HARD;
use crate::serve::Server;

/// Asks for a hint, and gives the number of moves that it says are left.
fn hint(page: &Page) -> usize {
    page.click("Hint");
    let words = page.shows("This way takes");
    words.split_once("This way takes ").unwrap().1.split(' ').next().unwrap().replace(',', "").parse().unwrap()
}

#[test]
fn a_game_is_played_by_pointer_keys_and_hints() {
    on(&[Desktop, Firefox], |page| {
        page.open(TWO_BLOCKS);
        page.stroke(&[page.centre(&piece("B"))]);
        page.stroke(&[page.centre(&named(".dot", ""))]);
        page.scores("1 move");
        page.press(BACKSPACE);
        page.scores("0 moves");
        page.click("Fewest from here");
        page.shows("From here it takes 2 moves, the fewest possible.");
        for left in [2, 1] {
            assert_eq!(hint(page), left);
            page.click("Play it");
        }
        page.scores("Solved in 2 moves!");

        // The keys go on working after a click on a button, and a hint for one piece does not hold up another.
        page.open("kind = 'blocks'\nlengthwise = true\nstart = 'AA./..B/..B/...'\ngoal = '?AA/???/???/???'");
        assert_eq!(hint(page), 1);
        page.press(DOWN);
        page.scores("1 move");
        page.click("Restart");
        page.scores("0 moves");
        page.press(&format!(" {RIGHT}"));
        page.scores("Solved in 1 move!");
    });
}

#[test]
fn one_search_serves_many_hints_and_a_hint_does_not_wait_for_a_proof() {
    on(&[Desktop], |page| {
        for puzzle in ["klotski", HARD.trim_matches('\'')] {
            page.open(puzzle);
            let first = hint(page);
            for made in 1..4 {
                page.click("Play it");
                assert_eq!(hint(page), first - made);
            }
            assert_eq!(page.searches().len(), 1);
        }
        page.click("Play it");
        page.click("Fewest from here");
        page.find(&button("Stop"));
        assert!(hint(page) > 0);
    });
}

#[test]
fn the_game_and_its_hints_count_as_the_metric_does() {
    on(&[Desktop], |page| {
        // A slides two cells to the right and then B one, so half of A's slide leaves one more move.
        page.open("kind = 'blocks'\nmetric = 'slide'\nlengthwise = true\nstart = 'AA../BB..'\ngoal = '??AA/?BB?'");
        page.press(&format!(" {RIGHT}"));
        page.scores("1 move");
        let promised = hint(page);
        page.click("Play it");
        hint(page);
        page.click("Play it");
        page.scores("Solved in 2 moves!");
        assert_eq!(1 + promised, 2);

        page.open("cube:2");
        page.click("Start…");
        page.fill(&named("#scramble", ""), "U R2\n");
        page.settle();
        for (name, score) in [("R", "1 move"), ("R", "1 move"), ("U'", "Solved in 2 moves!")] {
            page.click(name);
            page.scores(score);
        }
    });
}

#[test]
fn climb12_is_shuffled() {
    on(&[Desktop], |page| {
        // The server gives a scramble 10 s. With little memory it lists few positions, so that load cannot fail this.
        page.server = Server::start("--threads 1 --memory 64MB");
        page.open("climb12");
        let own = page.save();
        page.click("Shuffle");
        assert!(page.has(&button("Own start")), "{}", page.text());
        assert_ne!(page.save(), own);
        page.scores("0 moves");
    });
}
