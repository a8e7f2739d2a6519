//! The commands of the WebDriver standard that the tests need, for either browser.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::chromium::Chromium;
use super::firefox::Firefox;

/// A wait that lasts so long has failed. It is there to end a test that would hang, and measures nothing.
const PATIENCE: Duration = Duration::from_secs(120);
const POLLING_PAUSE: Duration = Duration::from_millis(20);
/// The key under which the standard puts an element's id.
const ELEMENT_KEY: &str = "element-6066-11e4-a52e-4f735466cecf";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Device {
    /// Chromium, with a mouse.
    Desktop,
    /// Chromium, with a narrow screen and touch.
    Phone,
    /// Firefox, with a mouse.
    Firefox,
}

/// One command, as each protocol names it.
pub struct Command {
    /// The end of its address over HTTP, where `{id}` stands for the field `id`.
    pub route: &'static str,
    pub marionette: &'static str,
}

pub trait Driver {
    /// Gives the command's value, or the browser's complaint.
    fn send(&self, command: &Command, fields: &Value) -> Result<Value, Value>;
}

pub struct Browser {
    pub device: Device,
    driver: Box<dyn Driver>,
    /// It holds the profile and the downloads, so it is dropped after the driver.
    folder: tempfile::TempDir,
}

/// Asks until there is an answer, or until patience ends.
pub fn wait_for<T>(mut ask: impl FnMut() -> Option<T>) -> Option<T> {
    let began = Instant::now();
    loop {
        let answer = ask();
        if answer.is_some() || began.elapsed() > PATIENCE {
            return answer;
        }
        std::thread::sleep(POLLING_PAUSE);
    }
}

impl Browser {
    /// Without the browser it says that the test is skipped, unless `FEWEST_NEEDS_BROWSER` is set.
    pub fn open(device: Device) -> Option<Self> {
        let folder = tempfile::tempdir().unwrap();
        let downloads = folder.path().join("downloads");
        std::fs::create_dir(&downloads).unwrap();
        let started = match device {
            Device::Firefox => Firefox::start(folder.path(), &downloads).map(|one| Box::new(one) as Box<dyn Driver>),
            _ => Chromium::start(device == Device::Phone, &downloads).map(|one| Box::new(one) as Box<dyn Driver>),
        };
        match started {
            Ok(driver) => {
                println!("on {device:?}");
                Some(Self { device, driver, folder })
            }
            Err(cause) => {
                assert!(std::env::var_os("FEWEST_NEEDS_BROWSER").is_none(), "{cause}");
                let thread = std::thread::current();
                // The harness would hide what `eprintln!` writes.
                let _ = writeln!(std::io::stderr(), "skipped: {} on {device:?}: {cause}", thread.name().unwrap());
                None
            }
        }
    }

    #[track_caller]
    fn send(&self, route: &'static str, marionette: &'static str, fields: Value) -> Value {
        match self.driver.send(&Command { route, marionette }, &fields) {
            Ok(value) => value,
            Err(complaint) => panic!("{route} {fields}: {complaint}"),
        }
    }

    pub fn downloads(&self) -> PathBuf {
        self.folder.path().join("downloads")
    }

    pub fn visit(&self, url: &str) {
        self.send("/url", "Navigate", json!({"url": url}));
    }

    pub fn refresh(&self) {
        self.send("/refresh", "Refresh", json!({}));
    }

    pub fn back(&self) {
        self.send("/back", "Back", json!({}));
    }

    #[track_caller]
    pub fn value(&self, expression: &str) -> Value {
        self.send("/execute/sync", "ExecuteScript", json!({"script": format!("return {expression}"), "args": []}))
    }

    /// Performs the actions of one source of input. What is pressed stays so until a later call releases it.
    pub fn perform(&self, source: Value) {
        self.send("/actions", "PerformActions", json!({"actions": [source]}));
    }

    /// The browser draws a list's options outside the page, where no pointer action reaches them.
    pub fn select(&self, option: &Value) {
        self.send("/element/{id}/click", "ElementClick", json!({"id": option[ELEMENT_KEY]}));
    }

    pub fn give_file(&self, input: &Value, path: &Path) {
        self.send("/element/{id}/value", "ElementSendKeys", json!({"id": input[ELEMENT_KEY], "text": path}));
    }
}
