//! Drives Firefox by Marionette, its own carrier of WebDriver's commands, since Debian has no `geckodriver`.
//!
//! A message is its length in bytes, a colon, and JSON. A command is `[0, id, name, fields]`, and its answer is
//! `[1, id, error, result]`. See <https://firefox-source-docs.mozilla.org/testing/marionette/Protocol.html>.

use std::cell::RefCell;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{self, Child, Stdio};

use serde_json::{Value, json};

use super::webdriver::{Command, Driver, wait_for};

pub struct Firefox {
    process: Child,
    connection: RefCell<BufReader<TcpStream>>,
}

/// The profile's `user.js`.
fn preferences(downloads: &Path) -> String {
    let preferences = json!({
        // Firefox then picks a port, and writes it into the profile.
        "marionette.port": 0,
        "browser.download.dir": downloads,
        "browser.download.folderList": 2,
        "browser.download.alwaysOpenPanel": false,
        // The rest keep the browser from reaching anything but the test's server. Marionette itself turns off updates,
        // telemetry and the like, but only once it has started.
        "network.dns.disabled": true,
        "network.trr.mode": 5,
        "network.proxy.type": 0,
        "network.captive-portal-service.enabled": false,
        "network.connectivity-service.enabled": false,
        "app.normandy.enabled": false,
        "browser.newtabpage.enabled": false,
        "browser.region.network.url": "",
        "browser.safebrowsing.downloads.enabled": false,
        "datareporting.policy.dataSubmissionEnabled": false,
        "datareporting.healthreport.uploadEnabled": false,
        "dom.push.connection.enabled": false,
    });
    preferences.as_object().unwrap().iter().map(|(name, value)| format!("user_pref({name:?}, {value});\n")).collect()
}

impl Firefox {
    pub fn start(folder: &Path, downloads: &Path) -> Result<Self, String> {
        let profile = folder.join("profile");
        std::fs::create_dir(&profile).unwrap();
        std::fs::write(profile.join("user.js"), preferences(downloads)).unwrap();
        let mut process = process::Command::new("firefox-esr")
            .args(["--headless", "--marionette", "--no-remote", "--profile"])
            .arg(&profile)
            .env("HOME", folder)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .map_err(|error| format!("firefox-esr cannot be run: {error}"))?;
        let connect = || {
            let port: u16 = std::fs::read_to_string(profile.join("MarionetteActivePort")).ok()?.trim().parse().ok()?;
            TcpStream::connect(("127.0.0.1", port)).ok()
        };
        let Some(stream) = wait_for(connect) else {
            panic!("Firefox opened no port, and ended with {:?}", process.kill().and_then(|()| process.wait()));
        };
        let firefox = Self { process, connection: RefCell::new(BufReader::new(stream)) };
        assert_eq!(firefox.receive().unwrap()["marionetteProtocol"], 3);
        for (name, fields) in [("NewSession", json!({})), ("SetWindowRect", json!({"width": 1200, "height": 1000}))] {
            firefox.send(&Command { route: "", marionette: name }, &fields).unwrap();
        }
        Ok(firefox)
    }

    fn receive(&self) -> io::Result<Value> {
        let (mut connection, mut head) = (self.connection.borrow_mut(), Vec::new());
        connection.read_until(b':', &mut head)?;
        let length = String::from_utf8_lossy(&head).trim_end_matches(':').parse().map_err(io::Error::other)?;
        Ok(serde_json::from_reader(connection.by_ref().take(length))?)
    }

    /// Only one command is ever under way, so all can have the same id.
    fn exchange(&self, name: &str, fields: &Value) -> io::Result<Value> {
        let message = json!([0, 1, name, fields]).to_string();
        self.connection.borrow_mut().get_mut().write_all(format!("{}:{message}", message.len()).as_bytes())?;
        self.receive()
    }
}

impl Driver for Firefox {
    fn send(&self, command: &Command, fields: &Value) -> Result<Value, Value> {
        let mut answer = self.exchange(&format!("WebDriver:{}", command.marionette), fields).unwrap();
        if answer[2].is_null() { Ok(answer[3]["value"].take()) } else { Err(answer[2].take()) }
    }
}

impl Drop for Firefox {
    /// Its other processes end when they lose this one.
    fn drop(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).unwrap();
    }
}
