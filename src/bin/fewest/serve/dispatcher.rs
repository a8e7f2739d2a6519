//! Takes a request's work off the server's thread, within limits, and ends it when nobody waits for it.

use std::convert::Infallible;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use axum::body::{Body, Bytes};
use axum::extract::rejection::BytesRejection;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use fewest::routes::{ProgressFeed, Route, Service};
use fewest::wording::size;
use fewest::{Control, Error, Options};
use serde_json::json;
use tokio::sync::Semaphore;
use tokio::task::JoinHandle;
use tokio::time::timeout;

use super::super::Result;

/// How many requests are worked on at once. A light request is one that does not search. Light requests have a queue of
/// their own, so that the page responds while searches run. They share a quarter of the memory, and the searches share
/// the rest.
const SEARCHES: usize = 2;
const LIGHT_REQUESTS: usize = 4;
/// How long a request waits for its turn.
const MOST_WAIT: Duration = Duration::from_secs(2);
const USUAL_TIME: Duration = Duration::from_secs(60);
const LIGHT_REQUEST_TIME: Duration = Duration::from_secs(10);
pub const REFRESH: Duration = Duration::from_millis(150);

/// Runs requests on other threads, a few at a time, and divides the memory among them.
pub struct Dispatcher {
    options: Options,
    searches: Arc<Semaphore>,
    light_requests: Arc<Semaphore>,
    /// The services that have searched before and are free, with their tables.
    idle: Mutex<Vec<Service>>,
}

fn reply(status: StatusCode, object: String) -> Response {
    (status, [(header::CONTENT_TYPE, "application/json")], object).into_response()
}

fn error_json(error: &Error) -> String {
    json!(error).to_string()
}

pub fn refusal(status: StatusCode, message: &str) -> Response {
    reply(status, error_json(&Error::new(message)))
}

/// Work under way. The server drops it when its connection closes.
struct Job {
    work: JoinHandle<Result<String>>,
    control: Control,
    /// It is cancelled when the server is to end.
    closing: Control,
    feed: ProgressFeed,
}

impl Drop for Job {
    fn drop(&mut self) {
        self.control.cancel();
    }
}

impl Job {
    async fn end(&mut self) -> (StatusCode, String) {
        let ended = loop {
            if self.closing.is_cancelled() {
                self.control.cancel();
            }
            if let Ok(ended) = timeout(REFRESH, &mut self.work).await {
                break ended;
            }
        };
        match ended {
            Ok(Ok(object)) => (StatusCode::OK, object),
            Ok(Err(error)) => (StatusCode::BAD_REQUEST, error_json(&error)),
            Err(fault) => {
                (StatusCode::INTERNAL_SERVER_ERROR, error_json(&Error::new(format!("a fault in Fewest: {fault}"))))
            }
        }
    }

    /// The next line of a streamed reply, and the job if there is more to come.
    async fn line(mut self) -> (Result<String, Infallible>, Option<Self>) {
        if let Ok((_, object)) = timeout(REFRESH, self.end()).await {
            return (Ok(object + "\n"), None);
        }
        (Ok(format!("{}\n", self.feed.take())), Some(self))
    }
}

impl Dispatcher {
    /// Cancelling the control of `options` ends all work.
    pub fn new(mut options: Options) -> Self {
        (options.memory, options.time) = (Some(options.memory_limit()), options.time.or(Some(USUAL_TIME)));
        Self {
            options,
            searches: Arc::new(Semaphore::new(SEARCHES)),
            light_requests: Arc::new(Semaphore::new(LIGHT_REQUESTS)),
            idle: Mutex::default(),
        }
    }

    pub async fn answer(self: Arc<Self>, route: Route, body: Result<Bytes, BytesRejection>) -> Response {
        let body = match body {
            Ok(body) => body,
            Err(fault) if fault.status() == StatusCode::PAYLOAD_TOO_LARGE => {
                return refusal(
                    fault.status(),
                    &format!("this is past the limit of {} for a request", size(super::MOST_BYTES as u64)),
                );
            }
            Err(fault) => return refusal(fault.status(), &fault.body_text()),
        };
        let turns = if route.is_search() { &self.searches } else { &self.light_requests };
        let Ok(Ok(turn)) = timeout(MOST_WAIT, turns.clone().acquire_owned()).await else {
            let busy = refusal(
                StatusCode::SERVICE_UNAVAILABLE,
                "the server is busy: try again when another request has ended",
            );
            return ([(header::RETRY_AFTER, "1")], busy).into_response();
        };
        let (feed, control) = (ProgressFeed::default(), Control::new());
        let (own_feed, own_control, closing) = (feed.clone(), control.clone(), self.options.control.clone());
        let work = tokio::task::spawn_blocking(move || {
            let _turn = turn;
            self.work(route, &body, own_control, &own_feed)
        });
        let mut job = Job { work, control, closing, feed };
        if route == Route::PageSolve {
            let lines = futures_util::stream::unfold(Some(job), async |job| Some(job?.line().await));
            return ([(header::CONTENT_TYPE, "application/x-ndjson")], Body::from_stream(lines)).into_response();
        }
        let (status, object) = job.end().await;
        reply(status, object)
    }

    fn work(&self, route: Route, body: &[u8], control: Control, feed: &ProgressFeed) -> Result<String> {
        let mut options = self.options.clone();
        options.control = control;
        if !route.is_search() {
            options.memory = options.memory.map(|all| all / 4 / LIGHT_REQUESTS as u64);
            options.time = options.time.min(Some(LIGHT_REQUEST_TIME));
            return Service::new(options).call(route, body);
        }
        options.memory = options.memory.map(|all| all / 4 * 3 / SEARCHES as u64);
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let mut service = idle().pop().unwrap_or_else(|| Service::new(Options::default()));
        *service.options_mut() = options;
        let object = service.call_with_feed(route, body, feed);
        idle().push(service);
        object
    }
}
