//! `fewest serve`: the page and its routes, on loopback.
//!
//! The library's `routes` answer each request. This module adds the HTTP, and the `dispatcher` limits their work.

mod dispatcher;

use std::io::Write;
use std::net::Ipv4Addr;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::{DefaultBodyLimit, Request, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use dispatcher::{Dispatcher, refusal};
use fewest::routes::{self, Route};
use fewest::{Control, Error};

use super::args::{Common, ServeArgs};
use super::{Exit, Outcome, signals};

const MOST_BYTES: usize = 4 << 20;
/// How long the replies under way may take after Ctrl-C.
const CLOSING_TIME: Duration = Duration::from_secs(2);

pub fn run(args: &ServeArgs, common: &Common, out: &mut dyn Write) -> Outcome {
    let failure =
        |error| Error::new(format!("port {} cannot be served: {error}; choose another with --port", args.port));
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(failure)?;
    let listener =
        runtime.block_on(tokio::net::TcpListener::bind((Ipv4Addr::LOCALHOST, args.port))).map_err(failure)?;
    let address = listener.local_addr().map_err(failure)?;
    let closing = Control::new();
    signals::catch(&closing);
    writeln!(out, "http://{address}/").and_then(|()| out.flush())?;
    if !common.quiet {
        super::console::say("Open that address in a browser. Ctrl-C ends the server.");
    }
    let router = router(Dispatcher::new(args.limits.options(common, closing.clone())), address.port());
    runtime.block_on(async {
        let server = axum::serve(listener, router).with_graceful_shutdown(cancelled(closing.clone()));
        let server = tokio::spawn(server.into_future());
        cancelled(closing).await;
        // Each search under way replies with its best answer, but a client that does not take it is not waited for.
        let _ = tokio::time::timeout(CLOSING_TIME, server).await;
    });
    runtime.shutdown_background();
    Ok(Exit::Interrupted)
}

/// A signal's handler can do no more than set a flag, so this looks at the flag.
async fn cancelled(control: Control) {
    while !control.is_cancelled() {
        tokio::time::sleep(dispatcher::REFRESH).await;
    }
}

fn router(dispatcher: Dispatcher, port: u16) -> Router {
    let fixed = |kind: &str, text: String| get(([(header::CONTENT_TYPE, format!("{kind}; charset=utf-8"))], text));
    let mut router = Router::new().route("/api/list", fixed("application/json", routes::list()));
    for file in routes::files() {
        router = router.route(file.path, fixed(file.media_type, file.text));
    }
    for (route, path) in Route::all() {
        router = router
            .route(path, post(move |State(dispatcher): State<Arc<Dispatcher>>, body| dispatcher.answer(route, body)));
    }
    router
        .fallback(async || refusal(StatusCode::NOT_FOUND, "there is no such route"))
        .method_not_allowed_fallback(async || {
            refusal(StatusCode::METHOD_NOT_ALLOWED, "this route takes another method")
        })
        .layer(DefaultBodyLimit::max(MOST_BYTES))
        .layer(from_fn_with_state(port, guard))
        .with_state(Arc::new(dispatcher))
}

/// Keeps out other sites' pages, and names of theirs that resolve to loopback.
async fn guard(State(port): State<u16>, request: Request, next: Next) -> Response {
    let is_own = |authority: &str| {
        let (host, stated) = authority.split_once(':').unwrap_or((authority, "80"));
        (host == "127.0.0.1" || host.eq_ignore_ascii_case("localhost")) && stated == port.to_string()
    };
    let [host, origin] = [header::HOST, header::ORIGIN]
        .map(|name| request.headers().get(name).map(|value| value.to_str().unwrap_or_default()));
    let is_welcome =
        host.is_some_and(is_own) && origin.is_none_or(|origin| origin.strip_prefix("http://").is_some_and(is_own));
    if !is_welcome {
        return refusal(StatusCode::FORBIDDEN, "this server answers only its own Host and Origin");
    }
    let safeguards = [
        (header::CONTENT_SECURITY_POLICY, "default-src 'self'; img-src data:; frame-ancestors 'none'"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-store"),
    ];
    (safeguards.map(|(name, value)| (name, HeaderValue::from_static(value))), next.run(request).await).into_response()
}
