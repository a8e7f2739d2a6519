//! Takes a request's work off the server's thread, within limits, and ends it when nobody waits for it.

use std::convert::Infallible;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::body::{Body, Bytes};
use axum::extract::rejection::BytesRejection;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde_json::json;
use tokio::sync::Semaphore;
use tokio::task::JoinHandle;
use tokio::time::timeout;

use super::lock;
use super::news::News;
use super::question::Question;
use crate::control::{Control, Limits};
use crate::error::{Error, Result};
use crate::plan::{Options, Solver};
use crate::platform::memory::Allowance;
use crate::report::json::without_nulls;
use crate::wording::{sentence, size};

/// So many at once. Together the chores have a quarter of the memory, and the searches the rest.
const SEARCHES: usize = 2;
const CHORES: usize = 4;
/// How long a request waits for its turn.
const PATIENCE: Duration = Duration::from_secs(2);
const USUAL_TIME: Duration = Duration::from_secs(60);
const CHORE_TIME: Duration = Duration::from_secs(10);
pub const REFRESH: Duration = Duration::from_millis(150);

/// It returns a JSON object.
pub type Job = fn(&mut Work<'_>) -> Result<String>;

/// What a job has to work with.
pub struct Work<'a> {
    pub question: &'a Question,
    pub solver: &'a mut Solver,
    pub limits: Limits<'a>,
    pub news: &'a News,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// It has turns of its own, so that the page responds while searches run.
    Chore,
    Search,
    /// Lines of progress come before its answer.
    FollowedSearch,
}

pub struct Desk {
    options: Options,
    searches: Arc<Semaphore>,
    chores: Arc<Semaphore>,
    /// Those that are idle, with their tables.
    solvers: Mutex<Vec<Solver>>,
}

fn reply(status: StatusCode, object: String) -> Response {
    (status, [(header::CONTENT_TYPE, "application/json")], object).into_response()
}

fn complaint(error: &Error) -> String {
    let fields = json!({"error": sentence(error.message()), "field": error.origin, "line": error.line()});
    serde_json::Value::Object(without_nulls(fields)).to_string()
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
    news: Arc<News>,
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
        (Ok(format!("{}\n", self.news.report())), Some(self))
    }
}

impl Desk {
    /// Cancelling the control of `options` ends all work.
    pub fn new(options: Options) -> Self {
        let memory = Some(Allowance::ask().limit(options.memory, 1));
        Self {
            options: Options { memory, time: options.time.or(Some(USUAL_TIME)), ..options },
            searches: Arc::new(Semaphore::new(SEARCHES)),
            chores: Arc::new(Semaphore::new(CHORES)),
            solvers: Mutex::default(),
        }
    }

    pub async fn take(self: Arc<Self>, kind: Kind, job: Job, body: Result<Bytes, BytesRejection>) -> Response {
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
        let turns = if kind == Kind::Chore { &self.chores } else { &self.searches };
        let Ok(Ok(turn)) = timeout(PATIENCE, turns.clone().acquire_owned()).await else {
            let busy = refusal(
                StatusCode::SERVICE_UNAVAILABLE,
                "the server is busy: try again when another request has ended",
            );
            return ([(header::RETRY_AFTER, "1")], busy).into_response();
        };
        let news = Arc::new(News::default());
        let (followed, filmed) = (news.clone(), news.clone());
        let control = Control::new().on_progress(move |progress| followed.follow(&progress));
        let (own, closing) = (control.clone(), self.options.control.clone());
        let work = tokio::task::spawn_blocking(move || {
            let _turn = turn;
            self.work(kind, job, &body, own, &filmed)
        });
        let mut errand = Errand { work, control, closing, news };
        if kind == Kind::FollowedSearch {
            let lines = futures_util::stream::unfold(Some(errand), async |errand| Some(errand?.line().await));
            return ([(header::CONTENT_TYPE, "application/x-ndjson")], Body::from_stream(lines)).into_response();
        }
        let (status, object) = errand.end().await;
        reply(status, object)
    }

    fn work(&self, kind: Kind, job: Job, body: &[u8], control: Control, news: &News) -> Result<String> {
        let question: Question = serde_json::from_slice(body)
            .map_err(|error| Error::new(format!("the request is not understood: {error}")))?;
        let Options { memory, time, .. } = self.options;
        let (memory, time) = match kind {
            Kind::Chore => (memory.map(|all| all / 4 / CHORES as u64), time.min(Some(CHORE_TIME))),
            _ => (memory.map(|all| all / 4 * 3 / SEARCHES as u64), time),
        };
        let options = question.options(Options { memory, time, control: control.clone(), ..self.options.clone() })?;
        let limits = Limits::new(&control, time, u64::MAX, 1);
        if kind == Kind::Chore {
            return job(&mut Work { question: &question, solver: &mut Solver::new(options), limits, news });
        }
        let mut solver = lock(&self.solvers).pop().unwrap_or_else(|| Solver::new(Options::default()));
        *solver.options_mut() = options;
        let object = job(&mut Work { question: &question, solver: &mut solver, limits, news });
        lock(&self.solvers).push(solver);
        object
    }
}
