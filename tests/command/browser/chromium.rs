//! Drives Chromium through `chromedriver`, which takes WebDriver's commands over HTTP.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{self, Child, Stdio};

use serde_json::{Value, json};

use super::webdriver::{Command, Driver};
use crate::serve::{agent, reply};

const FLAGS: [&str; 12] = [
    "headless",
    "disable-gpu",
    "disable-dev-shm-usage",
    "no-first-run",
    "window-size=1200,1000",
    // Loading the address bar's pages would take two thirds of the browser's time to start.
    "disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup",
    // The rest keep the browser from reaching anything but the test's server.
    "disable-quic",
    "disable-background-networking",
    "disable-component-update",
    "disable-sync",
    "no-proxy-server",
    "host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
];
/// What a common phone leaves to a page between the browser's bars, in CSS pixels.
const PHONE_SCREEN: [u32; 2] = [390, 664];

pub struct Chromium {
    driver: Child,
    session: String,
}

impl Chromium {
    pub fn start(is_phone: bool, downloads: &Path) -> Result<Self, String> {
        let mut driver = process::Command::new("chromedriver")
            .arg("--port=0")
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .map_err(|error| format!("chromedriver cannot be run: {error}"))?;
        let mut lines = BufReader::new(driver.stdout.as_mut().unwrap()).lines().map(Result::unwrap);
        let port = lines
            .find_map(|line| Some(line.split_once("successfully on port ")?.1.trim_end_matches('.').to_owned()))
            .unwrap();
        let mut chromium = Self { driver, session: format!("http://127.0.0.1:{port}/session") };
        // Chromium will not start as root with its sandbox.
        let is_root = process::Command::new("id").arg("-u").output().is_ok_and(|id| id.stdout == b"0\n");
        let args: Vec<&str> = FLAGS.into_iter().chain(is_root.then_some("no-sandbox")).collect();
        let mut options = json!({"args": args, "prefs": {"download.default_directory": downloads}});
        if is_phone {
            let [width, height] = PHONE_SCREEN;
            options["mobileEmulation"] =
                json!({"deviceMetrics": {"width": width, "height": height, "pixelRatio": 1, "touch": true}});
        }
        let capabilities = json!({"capabilities": {"alwaysMatch": {"goog:chromeOptions": options}}});
        let session = chromium.post("", &capabilities).unwrap();
        chromium.session += &format!("/{}", session["sessionId"].as_str().unwrap());
        Ok(chromium)
    }

    fn post(&self, route: &str, fields: &Value) -> Result<Value, Value> {
        let (status, mut answer) = reply(agent().post(format!("{}{route}", self.session)).send(fields.to_string()));
        if status == 200 { Ok(answer["value"].take()) } else { Err(answer) }
    }
}

impl Driver for Chromium {
    fn send(&self, command: &Command, fields: &Value) -> Result<Value, Value> {
        self.post(&command.route.replace("{id}", fields["id"].as_str().unwrap_or_default()), fields)
    }
}

impl Drop for Chromium {
    fn drop(&mut self) {
        let _ = agent().delete(&self.session).call();
        self.driver.kill().and_then(|()| self.driver.wait()).unwrap();
    }
}
