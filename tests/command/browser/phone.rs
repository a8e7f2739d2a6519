//! A narrow screen, and a finger in place of the mouse.

use super::page::{Cell, cell, on, piece};
use super::user::{button, field, named, saying};
use super::webdriver::Device::{Desktop, Phone};

#[test]
fn the_board_keeps_still_while_a_lot_is_drawn() {
    on(&[Phone], |page| {
        page.open("rush-hour");
        page.click("Draw");
        page.click("Clear");
        // Fifteen cars have more brushes than fit across the screen.
        let cars: Vec<[Cell; 2]> =
            (1..=5).flat_map(|row| [1, 3, 5].map(|left| [(row, left), (row, left + 1)])).collect();
        page.paint("start", &cars.iter().map(|car| &car[..]).collect::<Vec<_>>());
        page.has_drawn("start", "AABBCC/DDEEFF/GGHHII/JJKKLL/MMNNOO/......");
        assert_eq!(page.value("document.documentElement.scrollWidth <= visualViewport.width"), true);
    });
}

#[test]
fn a_swipe_over_the_goal_scrolls_and_only_a_tap_paints_it() {
    on(&[Phone], |page| {
        page.open("klotski");
        page.click("Draw");
        let (before, from) = (page.save(), page.reach(&cell("goal", (2, 1))));
        let scrolled = page.value("scrollY");
        page.swipe(from, [from[0], from[1] + 120]);
        page.until(&format!("scrollY < {scrolled}"));
        page.has_drawn("goal", "????/????/????/?XX?/?XX?");
        assert_eq!(page.save(), before);
        page.click("h");
        page.tap(&cell("goal", (1, 1)));
        page.has_drawn("goal", "h???/????/????/?XX?/?XX?");

        // Where a car must get out, there is no goal that could override it.
        page.choose("Solved by", "One block at the right edge");
        page.choose("Block", "X");
        assert!(!page.has(&cell("goal", (1, 1))));
        let saved: toml::Table = page.save().parse().unwrap();
        assert_eq!((saved["exit"].as_str(), saved.get("goal")), (Some("X"), None));
    });
}

#[test]
fn a_truck_that_is_dragged_by_its_rear_follows_the_finger() {
    on(&[Phone, Desktop], |page| {
        page.open(
            "kind = 'blocks'\nmetric = 'slide'\nlengthwise = true\nstart = '.TTT../AB..../AB....'\ngoal = '???TTT/??????/??????'",
        );
        let [truck, left, right] = ["T", "A", "B"].map(|label| page.centre(&piece(label)));
        let (width, rear) = (right[0] - left[0], [right[0], truck[1]]);
        // Once it is picked, the dot of its move to the left lies on its rear.
        page.stroke(&[truck]);
        page.find(&named(".dot", ""));
        page.value(
            "addEventListener('pointerup', () => {
                spy.released = [...document.querySelectorAll('#play .stage .label')].find(one => one.textContent == 'T')
                    .getBoundingClientRect();
            }, { capture: true })",
        );
        let pull = width * 7 / 4;
        page.swipe(rear, [rear[0] + pull, rear[1]]);
        page.scores("Solved in 1 move!");
        let held_at = page.value("Math.round(spy.released.x + spy.released.width / 2)").as_i64().unwrap();
        assert!((held_at - truck[0] - pull).abs() <= 2, "it went from {truck:?} to {held_at} for a pull of {pull}");
    });
}

#[test]
fn counts_buttons_and_errors_are_on_the_screen() {
    on(&[Phone], |page| {
        for puzzle in ["klotski", "rush-hour", "floyd"] {
            page.open(puzzle);
            for part in [named(".stage", ""), named(".score", ""), button("Take back"), button("Hint")] {
                assert!(page.is_on_screen(&part), "{puzzle}: {}", part.0);
            }
            page.click("Hint");
            assert!(page.is_on_screen(&saying("This way takes")), "{puzzle}");
            page.click("Solve");
            page.click("Find the shortest");
            let controls = [field("Move"), button("One move on (→)"), named("#solve button", "Play")];
            for part in [saying("the fewest possible"), named(".stage", "")].into_iter().chain(controls) {
                assert!(page.is_on_screen(&part), "{puzzle}: {}", part.0);
            }
        }
        page.click("Start…");
        page.fill(&named("#start", ""), "1 2 3");
        page.click("Set");
        assert!(page.is_on_screen(&named("[role=alert].trouble", "")));

        page.open("rush-hour");
        page.click("Draw");
        page.click("Clear");
        assert!(page.is_on_screen(&saying("Paint some pieces.")));
        page.click("Save");
        assert!(page.is_on_screen(&named("[role=alert].trouble", "")));
    });
}
