//! A web host of the plainest kind, for the static page.
//!
//! It has the site below its root, sends no header that it can do without, and does not know what a `.wasm` file is.

use std::io::{BufRead, BufReader, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::thread;

const SUB_PATH: &str = "/some/fewest";

/// The folder of the static page, if the tests are to use that in place of the server's page.
pub fn site() -> Option<PathBuf> {
    std::env::var_os("FEWEST_SITE").map(|folder| Path::new(&folder).canonicalize().expect("FEWEST_SITE is a folder"))
}

/// Its thread lasts as long as the tests do.
pub struct Host {
    /// With no `/` at its end.
    pub address: String,
    state: Arc<State>,
}

struct State {
    folder: PathBuf,
    is_down: AtomicBool,
    strays: Mutex<Vec<String>>,
}

impl Host {
    pub fn start(folder: PathBuf) -> Self {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
        let address = format!("http://{}{SUB_PATH}", listener.local_addr().unwrap());
        let state = Arc::new(State { folder, is_down: false.into(), strays: Mutex::default() });
        let own = state.clone();
        thread::spawn(move || {
            // A browser may open a connection and send nothing, so each has a thread of its own.
            for stream in listener.incoming().flatten() {
                let state = own.clone();
                thread::spawn(move || state.answer(stream));
            }
        });
        Self { address, state }
    }

    /// While it is down, it closes each connection without a reply.
    pub fn set_down(&self, is_down: bool) {
        self.state.is_down.store(is_down, Ordering::Relaxed);
    }

    /// The requests for anything but a file of the site.
    pub fn strays(&self) -> Vec<String> {
        self.state.strays.lock().unwrap().clone()
    }
}

impl State {
    fn answer(&self, mut stream: TcpStream) -> Option<()> {
        let lines = BufReader::new(&stream).lines().map_while(Result::ok);
        let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
        let request = head.first().filter(|_| !self.is_down.load(Ordering::Relaxed))?;
        let (status, (media_type, body)) = match self.file(request) {
            Some(file) => ("200 OK", file),
            None => {
                // The browser itself asks for an icon when it shows a file that is no page.
                self.strays.lock().unwrap().extend(Some(request.clone()).filter(|line| !line.contains("favicon")));
                ("404 Not Found", ("text/plain", Vec::new()))
            }
        };
        let head = format!("HTTP/1.0 {status}\r\nContent-Type: {media_type}\r\nContent-Length: {}\r\n\r\n", body.len());
        stream.write_all(&[head.as_bytes(), &body].concat()).ok()
    }

    fn file(&self, request: &str) -> Option<(&'static str, Vec<u8>)> {
        let (path, _) = request.strip_prefix("GET ")?.strip_prefix(SUB_PATH)?.strip_prefix('/')?.split_once(' ')?;
        let path = if path.is_empty() { "index.html" } else { path };
        let media_type = match path.rsplit_once('.')?.1 {
            "html" => "text/html",
            "css" => "text/css",
            "js" => "text/javascript",
            _ => "application/octet-stream",
        };
        let file = self.folder.join(path).canonicalize().ok().filter(|file| file.starts_with(&self.folder))?;
        Some((media_type, std::fs::read(file).ok()?))
    }
}
