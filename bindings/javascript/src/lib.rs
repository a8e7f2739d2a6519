//! The library's [`routes`], as a WebAssembly module. Requests and replies cross as JSON text.
//!
//! `lib/engine.js` is the only caller. It gives each instance of the module to one [`Engine`].

use std::cell::RefCell;
use std::sync::Mutex;
use std::time::Duration;

use fewest::report::ProgressLine;
use fewest::routes::{self, ProgressFeed, Route, Service};
use fewest::{Control, Options, Progress};
use serde_json::json;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// The object in JavaScript that hears what happens during a call.
    pub type Host;

    /// Takes a JSON object, and returns whether the search is to go on.
    #[wasm_bindgen(method)]
    fn progress(this: &Host, news: &str) -> bool;

    /// Takes a panic's message. A trap follows, which carries none.
    #[wasm_bindgen(method)]
    fn panic(this: &Host, message: &str);
}

thread_local! {
    /// Observers and the panic hook must be `Send`, which no object of JavaScript is, so they find it here.
    static HOST: RefCell<Option<Host>> = const { RefCell::new(None) };
}

fn with_host<T>(tell: impl FnOnce(&Host) -> T) -> T {
    HOST.with_borrow(|host| tell(host.as_ref().expect("an engine has been made")))
}

/// Answers requests, and keeps its tables from one to the next.
#[wasm_bindgen]
pub struct Engine(Service);

#[wasm_bindgen]
impl Engine {
    #[wasm_bindgen(constructor)]
    pub fn new(host: Host) -> Self {
        HOST.set(Some(host));
        std::panic::set_hook(Box::new(|panic| with_host(|host| host.panic(&panic.to_string()))));
        Self(Service::new(Options::default()))
    }

    pub fn foresee(&mut self, starts: f64) {
        self.0.foresee(starts as u64);
    }

    /// The reply of the route at `path`, or the object that refuses the request. The limits are in bytes and seconds.
    pub fn call(&mut self, path: &str, request: &str, memory: f64, seconds: f64) -> String {
        if path == "/api/list" {
            return routes::list();
        }
        let (route, _) = Route::all().find(|&(_, own)| own == path).expect("the caller names only routes that exist");
        let (control, options) = (Control::new(), self.0.options_mut());
        options.memory = Some(memory as u64);
        options.time = Duration::try_from_secs_f64(seconds).ok();
        options.control = control.clone().on_progress(observer(control.clone()));
        let reply = match route {
            Route::PageSolve => {
                let feed = ProgressFeed::default().on_change(move |feed| tell(&feed.take(), &control));
                self.0.call_with_feed(route, request, &feed)
            }
            _ => self.0.call(route, request),
        };
        reply.unwrap_or_else(|error| json!(error).to_string())
    }
}

fn tell(news: &str, control: &Control) {
    if !with_host(|host| host.progress(news)) {
        control.cancel();
    }
}

/// Reports a search as the `Progress` of `types/index.d.ts`.
fn observer(control: Control) -> impl Fn(Progress<'_>) + Send + Sync {
    let line = Mutex::new(ProgressLine::searching());
    move |progress| {
        let line = &mut *line.lock().expect("a panic ends the instance");
        line.follow(&progress);
        let news = json!({"text": line.to_string(), "lower_bound": line.lower_bound(), "length": line.length()});
        tell(&news.to_string(), &control);
    }
}

/// The files of the server's page, as a JSON object of texts by their paths. `build.js` makes the static page of them.
#[wasm_bindgen]
pub fn page_files() -> String {
    serde_json::Value::from_iter(routes::files().into_iter().map(|file| (file.path, file.text))).to_string()
}
