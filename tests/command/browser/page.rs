//! The page, with a server of its own. The static page does not ask that server, but the tests check its answers there.

use std::ops::Deref;

use serde_json::{Value, json};

use super::host::{Host, site};
use super::user::{Element, Point, field, named};
use super::webdriver::{Browser, Device, wait_for};
use crate::Desk;
use crate::serve::Server;

/// Notes what the page searches for and copies, and whether it waits for the solver. It changes nothing that it does.
const SPY: &str = r#"() => {
  const spy = { pending: 0, searches: [], searchers: new Set(), copied: null };
  const counted = (promise) => {
    spy.pending++;
    return promise.finally(() => spy.pending--);
  };
  const [{ fetch }, { json }, { writeText }] = [window, Response.prototype, Clipboard.prototype];
  window.fetch = (route, request) => {
    if (route === "/page/solve") spy.searches.push(JSON.parse(request.body));
    return counted(fetch.call(window, route, request));
  };
  Response.prototype.json = function () {
    return counted(json.call(this));
  };
  // A worker has one call at a time. Unless that is a search, it ends with the next message, or with the worker.
  const [{ postMessage, terminate }, ends] = [Worker.prototype, new Map()];
  Worker.prototype.postMessage = function (message) {
    if (message.call.path === "/page/solve") {
      spy.searches.push(JSON.parse(message.call.request));
      spy.searchers.add(this);
    } else {
      counted(new Promise((end) => {
        ends.set(this, end);
        this.addEventListener("message", end, { once: true });
      }));
    }
    postMessage.call(this, message);
  };
  Worker.prototype.terminate = function () {
    ends.get(this)?.();
    terminate.call(this);
  };
  Clipboard.prototype.writeText = function (text) {
    spy.copied = text;
    return counted(writeText.call(this, text));
  };
  window.spy = spy;
}"#;

/// No search ends by the clock, however slow the machine is.
const SERVER_OPTIONS: &str = "--time 100000 --threads 1 --memory 1GB";

/// B must get out of the way of A, which takes two moves in all.
pub const TWO_BLOCKS: &str = "kind = 'blocks'\nstart = 'A B ./A . .'\ngoal = '? A ?/? A ?'\n";

/// A row and a column, from 1.
pub type Cell = (u8, u8);

pub struct Page {
    browser: Browser,
    pub server: Server,
    /// The host of the static page, if that is the one under test.
    pub host: Option<Host>,
}

impl Deref for Page {
    type Target = Browser;

    fn deref(&self) -> &Browser {
        &self.browser
    }
}

/// Runs a test on each of these devices whose browser is there.
pub fn on(devices: &[Device], test: impl Fn(&mut Page)) {
    for browser in devices.iter().filter_map(|&device| Browser::open(device)) {
        let mut page = Page { browser, server: Server::start(SERVER_OPTIONS), host: site().map(Host::start) };
        test(&mut page);
        assert_eq!(page.host.as_ref().map(Host::strays).unwrap_or_default(), [""; 0]);
    }
}

/// A cell of the Draw view's `start` or `goal`.
pub fn cell(side: &str, (row, column): Cell) -> Element {
    named(&format!("[aria-label^='{side}, row {row}, column {column}:']"), "")
}

pub fn piece(label: &str) -> Element {
    named(".stage .label", label)
}

pub fn source() -> Element {
    named("#text textarea", "")
}

impl Page {
    /// The page's address, with the `/` at its end.
    pub fn address(&self) -> String {
        format!("{}/", self.host.as_ref().map_or(&self.server.address, |host| &host.address))
    }

    /// Follows a link to a puzzle's name or text.
    pub fn open(&self, puzzle: &str) {
        let fields = self.value(&format!("new URLSearchParams({{puzzle: {}}}).toString()", json!(puzzle)));
        self.follow(&format!("{}#{}", self.address(), fields.as_str().unwrap()));
    }

    /// Loads the page afresh, with nothing but the link to go by.
    pub fn follow(&self, link: &str) {
        self.visit(&format!("{}page/style.css", self.address()));
        self.value("sessionStorage.clear()");
        self.visit(link);
        self.watch();
    }

    pub fn reload(&self) {
        self.refresh();
        self.watch();
    }

    fn watch(&self) {
        self.value(&format!("({SPY})()"));
        self.until("document.title.includes('·')");
        self.settle();
        self.until("document.querySelector('#play .score')?.textContent !== '' || !document.querySelector('#play').checkVisibility()");
    }

    /// Waits until the puzzle has been read and every request has its answer. A search may still be running.
    pub fn settle(&self) {
        self.until("!spy.pending && !document.querySelector('[aria-busy=true]')");
    }

    /// Clicks a button once the page is at rest, and waits for what comes of it.
    #[track_caller]
    pub fn click(&self, name: &str) {
        self.settle();
        self.browser.click(name);
        self.settle();
    }

    /// Waits for the game's count to read exactly so.
    #[track_caller]
    pub fn scores(&self, words: &str) {
        self.becomes(&format!("{}?.textContent", named(".score", "").0), words);
    }

    pub fn searches(&self) -> Vec<Value> {
        serde_json::from_value(self.value("spy.searches")).unwrap()
    }

    /// The answer of a route that must not refuse.
    #[track_caller]
    pub fn ask(&self, route: &str, fields: Value) -> Value {
        let (status, answer) = self.server.post(route, &fields);
        assert_eq!(status, 200, "{fields}: {answer}");
        answer
    }

    /// Presses Save, and takes the file out of the downloads.
    pub fn save(&self) -> String {
        self.click("Save");
        let take = || {
            // A download that is under way has another name, beside which Firefox keeps an empty file.
            let files: Vec<_> = std::fs::read_dir(self.downloads()).unwrap().map(|file| file.unwrap().path()).collect();
            let [file] = &files[..] else { return None };
            let is_whole = file.extension().is_some_and(|extension| extension == "toml");
            let text = std::fs::read_to_string(file).ok().filter(|text| is_whole && !text.is_empty())?;
            std::fs::remove_file(file).unwrap();
            Some(text)
        };
        wait_for(take).unwrap_or_else(|| panic!("nothing was saved from\n{}", self.text()))
    }

    pub fn copy_link(&self) -> String {
        self.value("spy.copied = null");
        self.click("Copy link");
        self.until("spy.copied").as_str().unwrap().into()
    }

    /// Gives a file to the chooser behind the button with this id, and waits until the page has dealt with it.
    pub fn upload(&self, id: &str, text: &str) {
        let desk = Desk::new();
        desk.write("file.txt", text);
        let input = format!("document.querySelector('#{id} + input[type=file]')");
        self.give_file(&self.until(&input), &desk.path("file.txt"));
        // The page empties the chooser last of all.
        self.becomes(&format!("{input}.value"), "");
    }

    pub fn new_board(&self, width: u8, height: u8) {
        self.click("New");
        self.fill(&field("Width"), &width.to_string());
        self.fill(&field("Height"), &height.to_string());
        self.settle();
    }

    /// Paints strokes through these cells. All of their places are taken before the first stroke, as by a person who
    /// expects the board to keep still.
    pub fn paint(&self, side: &str, strokes: &[&[Cell]]) {
        self.value(&format!("{}.parentNode.scrollIntoView({{block: 'center'}})", cell(side, (1, 1)).0));
        let places = |cells: &&[Cell]| cells.iter().map(|&one| self.centre(&cell(side, one))).collect();
        for points in strokes.iter().map(places).collect::<Vec<Vec<Point>>>() {
            self.stroke(&points);
        }
    }

    /// Draws `TWO_BLOCKS`, all but its goal.
    pub fn draw_two_blocks(&self) {
        self.new_board(3, 2);
        self.paint("start", &[&[(1, 1), (2, 1)], &[(1, 2)]]);
    }

    /// Waits for the Draw view's `start` or `goal` to have these rows, with `/` between them.
    #[track_caller]
    pub fn has_drawn(&self, side: &str, rows: &str) {
        let cells = format!("[...document.querySelectorAll('[aria-label^=\"{side}, row\"]')]");
        let sign =
            "(one, index) => (index && one.ariaLabel.includes('column 1:') ? '/' : '') + (one.textContent || '.')";
        self.find(&cell(side, (1, 1)));
        self.becomes(&format!("{cells}.map({sign}).join('')"), rows);
    }
}
