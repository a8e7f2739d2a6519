//! Drives Chromium by the WebDriver protocol.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::serve::{agent, reply};

pub struct Browser {
    driver: Child,
    session: String,
}

impl Browser {
    /// Without `chromedriver` it says that `test` is skipped, unless `FEWEST_NEEDS_BROWSER` is set.
    pub fn open(test: &str) -> Option<Self> {
        let Ok(mut driver) =
            Command::new("chromedriver").arg("--port=0").stdout(Stdio::piped()).stderr(Stdio::null()).spawn()
        else {
            assert!(std::env::var_os("FEWEST_NEEDS_BROWSER").is_none(), "chromedriver is not on PATH");
            // The harness would hide what `eprintln!` writes.
            let _ = writeln!(std::io::stderr(), "skipped: {test}, as chromedriver is not on PATH");
            return None;
        };
        let mut lines = BufReader::new(driver.stdout.as_mut().unwrap()).lines().map(Result::unwrap);
        let port = lines
            .find_map(|line| Some(line.split_once("successfully on port ")?.1.trim_end_matches('.').to_owned()))
            .unwrap();
        let mut browser = Self { driver, session: format!("http://127.0.0.1:{port}/session") };
        let flags = "headless disable-gpu disable-quic no-first-run disable-background-networking disable-component-update \
            disable-sync disable-dev-shm-usage window-size=1200,1000";
        // Chromium will not start as root with its sandbox.
        let is_root = Command::new("id").arg("-u").output().is_ok_and(|id| id.stdout == b"0\n");
        let args: Vec<&str> = flags.split(' ').chain(is_root.then_some("no-sandbox")).collect();
        let session =
            browser.send("", json!({"capabilities": {"alwaysMatch": {"goog:chromeOptions": {"args": args}}}}));
        browser.session += &format!("/{}", session["sessionId"].as_str().unwrap());
        Some(browser)
    }

    #[track_caller]
    fn send(&self, command: &str, fields: Value) -> Value {
        let (status, mut answer) = reply(agent().post(format!("{}{command}", self.session)).send(fields.to_string()));
        assert_eq!(status, 200, "{command} {fields}: {answer}");
        answer["value"].take()
    }

    pub fn visit(&self, url: &str) {
        self.send("/url", json!({"url": url}));
    }

    pub fn value(&self, expression: &str) -> Value {
        self.send("/execute/sync", json!({"script": format!("return {expression}"), "args": []}))
    }

    #[track_caller]
    fn until(&self, expression: &str) -> Value {
        let began = Instant::now();
        loop {
            match self.value(expression) {
                Value::Null | Value::Bool(false) => std::thread::sleep(Duration::from_millis(20)),
                value => return value,
            }
            assert!(began.elapsed().as_secs() < 60, "never {expression} in\n{}", self.value("document.body.innerText"));
        }
    }

    #[track_caller]
    pub fn shows(&self, text: &str) {
        self.until(&format!("document.body.innerText.includes({})", json!(text)));
    }

    /// The first visible element that matches `selector`, and has `text` unless that is empty.
    #[track_caller]
    pub fn find(&self, selector: &str, text: &str) -> Value {
        let (selector, text) = (json!(selector), json!(text));
        self.until(&format!("[...document.querySelectorAll({selector})].find(one => one.checkVisibility() && (!{text} || one.textContent == {text}))"))
    }

    #[track_caller]
    pub fn click(&self, name: &str) {
        self.drag(&[self.find("button", name)]);
    }

    /// Presses on the first element, and lets go on the last.
    pub fn drag(&self, elements: &[Value]) {
        let mut actions: Vec<Value> =
            elements.iter().map(|element| json!({"type": "pointerMove", "origin": element, "x": 0, "y": 0})).collect();
        actions.insert(1, json!({"type": "pointerDown", "button": 0}));
        actions.push(json!({"type": "pointerUp", "button": 0}));
        self.send("/actions", json!({"actions": [{"type": "pointer", "id": "mouse", "actions": actions}]}));
    }

    pub fn press(&self, keys: &str) {
        let actions: Vec<Value> =
            keys.chars().flat_map(|key| ["keyDown", "keyUp"].map(|kind| json!({"type": kind, "value": key}))).collect();
        self.send("/actions", json!({"actions": [{"type": "key", "id": "keys", "actions": actions}]}));
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        let _ = agent().delete(&self.session).call();
        self.driver.kill().and_then(|()| self.driver.wait()).unwrap();
    }
}
