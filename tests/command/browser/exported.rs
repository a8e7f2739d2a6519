//! The page that `--html` writes.

use super::page::on;
use super::user::{END, LEFT, RIGHT, button, named};
use super::webdriver::Browser;
use super::webdriver::Device::{Desktop, Firefox};
use crate::Desk;
use crate::pictures::MARKUP;

fn shows_markup_as_text(browser: &Browser) {
    browser.until("document.body.innerText.includes('</script><i>')");
    browser.find(&button("<u>"));
    browser.stages("<b>& \"x' y");
    assert_eq!(browser.value("document.querySelectorAll('b, i, u').length"), 0);
}

#[test]
fn an_exported_page_plays_from_disk_and_text_stays_text() {
    on(&[Desktop, Firefox], |page| {
        let (browser, desk): (&Browser, _) = (page, Desk::new());
        let export = |arguments: &str| {
            desk.run(&format!("solve {arguments} --html page.html")).exits(0);
            browser.visit(&format!("file://{}", desk.path("page.html").display()));
            browser.shows("Start");
        };
        export("floyd --all");
        browser.press(&RIGHT.repeat(3));
        browser.shows("Move 3 of 30");
        browser.press(END);
        browser.stages("1 2 3 4 5 6 7 8");
        assert_eq!(browser.value("document.querySelector('.solutions').length"), 10);

        export("burnt-pancake:3 --scramble 'f2 f3'");
        browser.stages("3+1 1 2");
        browser.click("Play");
        browser.shows("Move 2 of 2");
        browser.find(&button("Play"));
        browser.stages("1 2 3");
        browser.press(LEFT);
        browser.find(&named(".stage .piece", "2+1"));

        desk.write("odd.toml", MARKUP);
        export("odd.toml");
        shows_markup_as_text(browser);
        page.open(MARKUP);
        shows_markup_as_text(page);
    });
}
