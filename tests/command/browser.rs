//! The pages, as a person uses them.

use crate::Desk;
use crate::pictures::MARKUP;
use crate::serve::Server;
use crate::webdriver::Browser;

const END: &str = "\u{e010}";
const LEFT: &str = "\u{e012}";
const RIGHT: &str = "\u{e014}";
const BACKSPACE: &str = "\u{e003}";

/// The labels on the stage that is shown, in the order of their cells, each with its twist.
fn on_stage(browser: &Browser) -> serde_json::Value {
    browser.value(
        "[...document.querySelectorAll('.stage .piece')].filter(piece => piece.checkVisibility())
            .sort((one, other) => one.dataset.slot - other.dataset.slot).map(piece => piece.textContent).join(' ')",
    )
}

#[test]
fn a_block_puzzle_is_drawn_solved_and_played_with_hints() {
    let Some(browser) = Browser::open("drawing, solving and playing") else { return };
    let server = Server::start("");
    let cell = |side: &str, row: u8, column: u8| {
        browser.find(&format!("[aria-label^='{side}, row {row}, column {column}:']"), "")
    };
    browser.visit(&server.address);
    browser.shows("0 moves");
    browser.click("Draw");
    browser.click("Clear");
    for (label, size) in [("Width", "3"), ("Height", "2")] {
        browser.drag(&[browser.find("label", &format!("{label} "))]);
        browser.press(&format!("{END}{BACKSPACE}{size}"));
    }
    browser.drag(&[cell("start", 1, 1), cell("start", 2, 1)]);
    browser.drag(&[cell("start", 1, 2)]);
    browser.shows("Put a piece into the goal");
    browser.drag(&[cell("goal", 1, 2)]);
    browser.click("Use this puzzle");
    browser.find("#play .stage", "AB");

    browser.click("Solve");
    browser.click("Find all");
    browser.shows("2 moves, the fewest possible. There are 2 shortest solutions.");
    browser.press(END);
    browser.shows("Move 2 of 2: A:R");

    browser.click("Play");
    browser.drag(&[browser.find("#play .stage .label", "B")]);
    browser.drag(&[browser.find("#play .dot", "")]);
    browser.find(".summary", "1 move");
    browser.press(BACKSPACE);
    browser.find(".summary", "0 moves");
    browser.click("Fewest from here");
    browser.shows("From here it takes 2 moves, the fewest possible.");
    for hint in ["Try B:DR", "Try A:R"] {
        browser.click("Hint");
        browser.shows(hint);
        browser.click("Play it");
    }
    browser.shows("Solved in 2 moves!");

    // The address is the link. By keys alone, two steps of one block are one move.
    let link = browser.value("location.href");
    browser.visit("about:blank");
    browser.visit(link.as_str().unwrap());
    browser.find(".summary", "0 moves");
    browser.press(&format!("\u{e015}{RIGHT}{}{RIGHT}", " "));
    browser.shows("Solved in 2 moves!");
}

#[test]
fn an_exported_page_plays_from_disk_and_text_stays_text() {
    let Some(browser) = Browser::open("the exported page") else { return };
    let desk = Desk::new();
    let export = |arguments: &str| {
        desk.run(&format!("solve {arguments} --html page.html")).exits(0);
        browser.visit(&format!("file://{}", desk.path("page.html").display()));
        browser.shows("Start");
    };
    export("floyd --all");
    browser.press(&RIGHT.repeat(3));
    browser.shows("Move 3 of 30");
    browser.press(END);
    assert_eq!(on_stage(&browser), "1 2 3 4 5 6 7 8");
    assert_eq!(browser.value("document.querySelector('.solutions').length"), 10);

    export("burnt-pancake:3 --scramble 'f2 f3'");
    assert_eq!(on_stage(&browser), "3+1 1 2");
    browser.click("Play");
    browser.shows("Move 2 of 2");
    browser.find("button", "Play");
    assert_eq!(on_stage(&browser), "1 2 3");
    browser.press(LEFT);
    browser.find(".stage .piece", "2+1");

    desk.write("odd.toml", MARKUP);
    export("odd.toml");
    let server = Server::start("");
    let link = browser.value(&format!("new URLSearchParams({{puzzle: {}}}).toString()", serde_json::json!(MARKUP)));
    for url in [None, Some(format!("{}/#{}", server.address, link.as_str().unwrap()))] {
        url.inspect(|url| browser.visit(url));
        browser.shows("</script><i>");
        browser.find("button", "<u>");
        assert_eq!(on_stage(&browser), "<b>& \"x' y");
        assert_eq!(browser.value("document.querySelectorAll('b, i, u').length"), 0);
    }
}
