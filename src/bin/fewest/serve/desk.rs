//! Takes a request's work off the server's thread, within limits, and ends it when nobody waits for it.

use std::convert::Infallible;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use axum::body::{Body, Bytes};
use axum::extract::rejection::BytesRejection;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use fewest::routes::{News, Route, Service};
use fewest::wording::size;
use fewest::{Control, Error, Options};
use serde_json::json;
use tokio::sync::Semaphore;
use tokio::task::JoinHandle;
use tokio::time::timeout;

use crate::Result;

/// So many requests are worked on at once. A chore is one that does not search; chores have turns of their own, so that
/// the page responds while searches run. Together they have a quarter of the memory, and the searches the rest.
const SEARCHES: usize = 2;
const CHORES: usize = 4;
/// How long a request waits for its turn.
const PATIENCE: Duration = Duration::from_secs(2);
const USUAL_TIME: Duration = Duration::from_secs(60);
const CHORE_TIME: Duration = Duration::from_secs(10);
pub const REFRESH: Duration = Duration::from_millis(150);

pub struct Desk {
    options: Options,
    searches: Arc<Semaphore>,
    chores: Arc<Semaphore>,
    /// The services that have searched before and are free, with their tables.
    idle: Mutex<Vec<Service>>,
}

fn reply(status: StatusCode, object: String) -> Response {
    (status, [(header::CONTENT_TYPE, "application/json")], object).into_response()
}

fn complaint(error: &Error) -> String {
    json!(error).to_string()
}

pub fn refusal(status: StatusCode, message: &str) -> Response {
    reply(status, complaint(&Error::new(message)))
}

/// Work under way. The server drops it when its connection closes.
struct Errand {
    work: JoinHandle<Result<String>>,
    control: Control,
    /// It is cancelled when the server is to end.
    closing: Control,
    news: News,
}

impl Drop for Errand {
    fn drop(&mut self) {
        self.control.cancel();
    }
}

impl Errand {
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
            Ok(Err(error)) => (StatusCode::BAD_REQUEST, complaint(&error)),
            Err(fault) => {
                (StatusCode::INTERNAL_SERVER_ERROR, complaint(&Error::new(format!("a fault in Fewest: {fault}"))))
            }
        }
    }

    /// The next line, and the errand if there is more to come.
    async fn line(mut self) -> (Result<String, Infallible>, Option<Self>) {
        if let Ok((_, object)) = timeout(REFRESH, self.end()).await {
            return (Ok(object + "\n"), None);
        }
        (Ok(format!("{}\n", self.news.take())), Some(self))
    }
}

impl Desk {
    /// Cancelling the control of `options` ends all work.
    pub fn new(mut options: Options) -> Self {
        (options.memory, options.time) = (Some(options.memory_limit()), options.time.or(Some(USUAL_TIME)));
        Self {
            options,
            searches: Arc::new(Semaphore::new(SEARCHES)),
            chores: Arc::new(Semaphore::new(CHORES)),
            idle: Mutex::default(),
        }
    }

    pub async fn take(self: Arc<Self>, route: Route, body: Result<Bytes, BytesRejection>) -> Response {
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
        let turns = if route.is_search() { &self.searches } else { &self.chores };
        let Ok(Ok(turn)) = timeout(PATIENCE, turns.clone().acquire_owned()).await else {
            let busy = refusal(
                StatusCode::SERVICE_UNAVAILABLE,
                "the server is busy: try again when another request has ended",
            );
            return ([(header::RETRY_AFTER, "1")], busy).into_response();
        };
        let (news, control) = (News::default(), Control::new());
        let (own_news, own_control, closing) = (news.clone(), control.clone(), self.options.control.clone());
        let work = tokio::task::spawn_blocking(move || {
            let _turn = turn;
            self.work(route, &body, own_control, &own_news)
        });
        let mut errand = Errand { work, control, closing, news };
        if route == Route::PageSolve {
            let lines = futures_util::stream::unfold(Some(errand), async |errand| Some(errand?.line().await));
            return ([(header::CONTENT_TYPE, "application/x-ndjson")], Body::from_stream(lines)).into_response();
        }
        let (status, object) = errand.end().await;
        reply(status, object)
    }

    fn work(&self, route: Route, body: &[u8], control: Control, news: &News) -> Result<String> {
        let mut options = self.options.clone();
        options.control = control;
        if !route.is_search() {
            options.memory = options.memory.map(|all| all / 4 / CHORES as u64);
            options.time = options.time.min(Some(CHORE_TIME));
            return Service::new(options).call(route, body);
        }
        options.memory = options.memory.map(|all| all / 4 * 3 / SEARCHES as u64);
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let mut service = idle().pop().unwrap_or_else(|| Service::new(Options::default()));
        *service.options_mut() = options;
        let object = service.call_with_news(route, body, news);
        idle().push(service);
        object
    }
}
