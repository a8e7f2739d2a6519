//! What only the static page does. These tests need its folder in `FEWEST_SITE`.

use serde_json::json;

use super::host::site;
use super::page::on;
use super::user::{DOWN, button};
use super::webdriver::Device::{Desktop, Firefox};

#[test]
#[ignore = "it needs FEWEST_SITE"]
fn the_site_has_the_servers_own_files_but_for_its_transport() {
    for file in fewest::routes::files() {
        let name = if file.path == "/" { "index.html" } else { &file.path[1..] };
        let own = std::fs::read_to_string(site().unwrap().join(name)).unwrap();
        assert_eq!(own == file.text, name != "page/transport.js", "{name}");
    }
}

#[test]
#[ignore = "it needs FEWEST_SITE"]
fn opened_as_a_file_it_says_what_to_do() {
    on(&[Desktop, Firefox], |page| {
        page.visit(&format!("file://{}", site().unwrap().join("index.html").display()));
        page.shows("A browser does not run this page from a file.");
        page.open("floyd");
        assert!(!page.text().contains("from a file"));
    });
}

#[test]
#[ignore = "it needs FEWEST_SITE"]
fn it_goes_on_without_its_host_and_recovers_when_a_worker_could_not_be_loaded() {
    on(&[Desktop], |page| {
        page.open("1 2 3/4 5 6/7 0 8");
        page.host.as_ref().unwrap().set_down(true);
        page.press(DOWN);
        page.scores("1 move");
        page.click("Solve");
        page.click("Find the shortest");
        page.shows("The solver could not be loaded.");
        page.host.as_ref().unwrap().set_down(false);
        page.click("Find the shortest");
        page.shows("1 move, the fewest possible");
    });
}

#[test]
#[ignore = "it needs FEWEST_SITE"]
fn the_searching_worker_is_kept_until_it_is_stopped() {
    on(&[Desktop], |page| {
        let start = page.ask("scramble", json!({"puzzle": "tiles:9x9", "seed": 1}))["position"].take();
        page.open("floyd");
        page.click("Solve");
        for (name, answer) in [("Find the shortest", "30 moves, the fewest"), ("Find all", "There are 10 shortest")] {
            page.click(name);
            page.shows(answer);
        }
        assert_eq!(page.value("spy.searchers.size"), 1);
        page.upload("open", start.as_str().unwrap());
        for workers in [1, 2] {
            page.click("Quick");
            page.find(&button("Stop"));
            page.click("Stop");
            page.shows("Stopped.");
            assert_eq!(page.value("spy.searchers.size"), workers);
        }
    });
}
