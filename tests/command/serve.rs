//! The server's routes and its guards.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Child;
use std::time::Duration;

use serde_json::{Value, json};

use crate::{Desk, fewest, moves, solve};

pub struct Server {
    child: Child,
    /// With no `/` at its end.
    pub address: String,
    desk: Desk,
}

pub fn agent() -> ureq::Agent {
    ureq::Agent::config_builder().http_status_as_error(false).proxy(None).build().into()
}

pub fn reply(response: Result<ureq::http::Response<ureq::Body>, ureq::Error>) -> (u16, Value) {
    let mut response = response.unwrap();
    (response.status().as_u16(), serde_json::from_reader(response.body_mut().as_reader()).unwrap())
}

impl Server {
    pub fn start(options: &str) -> Self {
        let (desk, mut address) = (Desk::new(), String::new());
        let mut child = desk.command(&format!("serve --port 0 {options}")).spawn().unwrap();
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut address).unwrap();
        Self { child, address: address.trim().trim_end_matches('/').into(), desk }
    }

    pub fn post(&self, route: &str, fields: &Value) -> (u16, Value) {
        self.post_to(&format!("/api/{route}"), fields)
    }

    pub fn post_to(&self, path: &str, fields: &Value) -> (u16, Value) {
        reply(agent().post(format!("{}{path}", self.address)).send(fields.to_string()))
    }

    pub fn stop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).unwrap();
    }

    /// Sends the head of a request, and as much of its body as is given.
    fn begin(&self, route: &str, length: usize, body: &str) -> TcpStream {
        let host = self.address.trim_start_matches("http://");
        let mut stream = TcpStream::connect(host).unwrap();
        write!(stream, "POST {route} HTTP/1.1\r\nHost: {host}\r\nContent-Length: {length}\r\n\r\n{body}").unwrap();
        stream
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.stop();
    }
}

#[test]
fn routes_give_the_commands_answers() {
    let server = Server::start("");
    let timeless = |mut answer: Value| answer.as_object_mut().unwrap().shift_remove("stats").map(|_| answer);
    for (fields, arguments) in [
        (json!({"puzzle": "floyd", "all": true, "steps": true}), "floyd --all --steps"),
        (json!({"puzzle": "2 1/3 0", "goal": "1 2/3 0"}), "'2 1/3 0' --goal '1 2/3 0'"),
        (json!({"puzzle": "floyd", "heuristic": "manhattan"}), "floyd --heuristic manhattan"),
        (
            json!({"puzzle": "cube:2", "scramble": "R2 U", "metric": "inverses", "count": true}),
            "cube:2 --scramble 'R2 U' --metric inverses --count",
        ),
        (json!({"puzzle": "floyd", "tolerance": 3}), "floyd --tolerance 3"),
        (
            json!({"puzzle": "pancake:5", "scramble": "-f2.f4", "max_length": 1}),
            "pancake:5 --scramble -f2.f4 --max-length 1",
        ),
        (json!({"puzzle": fewest("show klotski").out}), "klotski"),
        (json!({"puzzle": {"kind": "tiles", "start": "1 2/0 3"}, "notation": "blank"}), "'1 2/0 3' --notation blank"),
    ] {
        assert_eq!(timeless(server.post("solve", &fields).1), timeless(solve(arguments)));
    }
    assert_eq!(
        server.post("check", &json!({"puzzle": "floyd", "solution": "D U U"})).1,
        fewest("check floyd --solution 'D U U' --json").json()[0]
    );
    assert_eq!(
        server.post("show", &json!({"puzzle": "skewb"})).1,
        json!({"file": fewest("show skewb").out, "warnings": []})
    );
    assert_eq!(
        server.post("scramble", &json!({"puzzle": "lrx:9", "seed": 3})).1["position"],
        fewest("scramble lrx:9 --seed 3").out.trim()
    );
    assert_eq!(
        reply(agent().get(format!("{}/api/list", server.address)).call()).1,
        json!(fewest("list --json").json())
    );
    let moves = [
        json!({"name": "U", "routes": [[2, 0]], "twists": [0]}),
        json!({"name": "L", "routes": [[1, 0]], "twists": [0]}),
    ];
    assert_eq!(
        server.post("moves", &json!({"puzzle": "1 2/0 3", "solution": "D"})).1,
        json!({"end": "0 2/1 3", "solved": false, "moves": [moves[1], moves[0]]})
    );
}

#[test]
fn routes_name_no_flag_and_pin_a_heuristic() {
    let server = Server::start("");
    let (_, answer) = server.post("solve", &json!({"puzzle": "0 1 3/8 2 4/7 6 5"}));
    assert!(answer["reason"].as_str().unwrap().ends_with("The start can reach the goal snail."), "{answer}");
    let (_, answer) = server.post("solve", &json!({"puzzle": "1 2/0 3", "heuristic": "none"}));
    assert_eq!(answer["stats"]["engine"], "ida");
    let (status, answer) = server.post("solve", &json!({"puzzle": "floyd", "heuristic": "euclid"}));
    assert!(status == 400 && answer["error"].as_str().unwrap().contains("manhattan"), "{answer}");
}

#[test]
fn other_sites_are_refused() {
    let server = Server::start("");
    let port = server.address.rsplit(':').next().unwrap();
    let status = |name: &str, value: &str| {
        reply(agent().get(format!("{}/api/list", server.address)).header(name, value).call()).0
    };
    for host in [
        format!("example.com:{port}"),
        format!("localhost.example.com:{port}"),
        "localhost:1".into(),
        "localhost".into(),
    ] {
        assert_eq!([status("Host", &host), status("Origin", &format!("http://{host}"))], [403; 2], "{host}");
    }
    assert_eq!(
        [status("Origin", "null"), status("Origin", &server.address), status("Host", &format!("localhost:{port}"))],
        [403, 200, 200]
    );
}

#[test]
fn no_file_is_read() {
    let server = Server::start("");
    server.desk.write("mine.toml", fewest("show floyd").out).write("words", "ba");
    let file = "kind = 'permutation'\nstart = 'ab'\nwords = 'words'\n[moves]\nswap = '(1 2)'";
    assert_eq!(server.desk.pipe(file, "solve -").code, 0);
    assert_eq!(
        [json!("mine.toml"), json!(file)].map(|puzzle| server.post("solve", &json!({"puzzle": puzzle})).0),
        [400; 2]
    );
    let with_words = |words: &str| {
        server.post("solve", &json!({"puzzle": file.replace("'words'", "'english'"), "words": words})).1["status"]
            .take()
    };
    assert_eq!([with_words("words"), with_words("ba")], ["impossible", "optimal"]);
}

#[test]
fn requests_have_limits() {
    let server = Server::start("--time 0.2");
    for (route, fields, words) in [
        ("solve", json!({"puzzle": "floyd", "memory": 1}), "unknown field"),
        ("solve", json!({"puzzle": "floyd", "limit": 5000}), "at most 1,000"),
        ("show", json!({"puzzle": "tiles:900x900"}), "limit of 20,000 cells"),
        ("moves", json!({"puzzle": "pancake:600"}), "limit of 250,000"),
        ("check", json!({"puzzle": "lrx:9000", "scramble": "(L X)1000000"}), "time limit"),
    ] {
        let (status, answer) = server.post(route, &fields);
        assert!(status == 400 && answer["error"].as_str().unwrap().contains(words), "{answer}");
    }
    assert_eq!(server.post("solve", &json!({"puzzle": "floyd", "time": "5"})).1["field"], "time");
    let (_, answer) = server.post("solve", &json!({"puzzle": crate::limits::HARD.trim_matches('\''), "time": 1000}));
    assert!(answer["reason"].as_str().unwrap().contains("time limit of 0.2 s"), "{answer}");
    let mut status = [0; 12];
    server.begin("/api/show", 5 << 20, &" ".repeat((4 << 20) + 1)).read_exact(&mut status).unwrap();
    assert_eq!(&status, b"HTTP/1.1 413");
}

#[test]
fn a_busy_server_says_so_and_a_closed_connection_ends_its_search() {
    let (server, easy) = (Server::start("--time 1000 --threads 1 --memory 100MB"), json!({"puzzle": "floyd"}));
    let hard = json!({"puzzle": crate::limits::HARD.trim_matches('\'')}).to_string();
    let searches = ["/api/solve", "/page/solve"].map(|route| server.begin(route, hard.len(), &hard));
    assert!((0..1000).any(|_| server.post("solve", &easy).0 == 503));
    assert_eq!(server.post("moves", &easy).0, 200);
    for (search, route) in searches.into_iter().zip(["/api/solve", "/page/solve"]) {
        drop(search);
        assert!((0..15).any(|_| server.post("solve", &easy).0 == 200), "{route}");
        std::mem::forget(server.begin(route, hard.len(), &hard));
        assert!((0..1000).any(|_| server.post("solve", &easy).0 == 503));
    }
}

#[test]
fn fifty_requests_at_once_are_answered_or_told_to_wait() {
    let server = Server::start("");
    let answers: Vec<_> = std::thread::scope(|scope| {
        let asking: Vec<_> =
            (0..50).map(|_| scope.spawn(|| server.post("solve", &json!({"puzzle": "klotski"})))).collect();
        asking.into_iter().map(|thread| thread.join().unwrap()).collect()
    });
    assert!(
        answers
            .iter()
            .all(|(status, answer)| answer["length"] == 81 || (*status == 503 && answer.to_string().contains("busy")))
    );
    assert!(answers.iter().any(|(status, _)| *status == 200));
}

#[test]
fn quick_without_a_time_answers_with_its_first_solution() {
    // Neither the limit nor a proof can end these searches, so an answer comes only if they do not wait for one.
    let server = Server::start("--time 100000 --threads 1 --memory 1GB");
    let cube = server.post("scramble", &json!({"puzzle": "cube:3", "seed": 1})).1["position"].take();
    let board = server.post("scramble", &json!({"puzzle": "tiles:7x7", "seed": 1})).1["position"].take();
    // A search that did wait must fail the test, and not hang it.
    let impatient = ureq::Agent::config_builder().proxy(None).timeout_global(Some(Duration::from_secs(300))).build();
    let impatient = ureq::Agent::from(impatient);
    for (puzzle, start) in [("cube:3", cube), ("tiles:7x7", board)] {
        let question = json!({"puzzle": puzzle, "start": start, "quick": true}).to_string();
        let (_, answer) = reply(impatient.post(format!("{}/api/solve", server.address)).send(question));
        assert_ne!(answer["status"], "optimal");
        let claim = json!({"puzzle": puzzle, "start": start, "solution": moves(&answer)[0]});
        assert_eq!(server.post("check", &claim).1["solved"], true, "{answer}");
    }
}

#[test]
fn a_game_says_which_moves_join_its_last_one() {
    let server = Server::start("");
    let lot = json!({"kind": "blocks", "start": "A../...", "goal": "???/??A"});
    let cube =
        json!(fewest("show cube:2").out.replacen("goal =", "start = 'UBR URF ULB UFL DFR DLF DBL DRB'\ngoal =", 1));
    // After the moves that were made, the next one is joined into one move, or undoes the last, or does neither.
    for (puzzle, metric, made, next, joined, undoes) in [
        (&cube, "powers", "", "R", None, false),
        (&cube, "powers", "U R", "R", Some("R2"), false),
        (&cube, "powers", "R2", "R", Some("R'"), false),
        (&cube, "powers", "R", "R'", None, true),
        (&cube, "powers", "R U", "R", None, false),
        (&cube, "inverses", "R", "R", None, false),
        (&lot, "step", "A:R", "A:R", None, false),
        (&lot, "step", "A:R", "A:L", None, true),
        (&lot, "slide", "A:R", "A:R", Some("A:RR"), false),
        (&lot, "slide", "A:R", "A:D", None, false),
        (&lot, "path", "A:RR", "A:L", Some("A:R"), false),
    ] {
        let question = json!({"puzzle": puzzle, "metric": metric, "solution": made});
        let (_, game) = server.post_to("/page/play", &question);
        let step = game["moves"].as_array().and_then(|steps| steps.iter().find(|step| step["name"] == next));
        let step = step.unwrap_or_else(|| panic!("no {next} after {made} in {game}"));
        assert_eq!((step["joined"].as_str(), &step["undoes"]), (joined, &json!(undoes)), "{metric}: {made} {next}");
        assert_eq!(game["end"], server.post("moves", &question).1["end"]);
        assert_eq!(game["made"].as_array().unwrap().len(), made.split_whitespace().count());
    }
}

#[test]
fn a_scramble_of_climb12_does_not_wait_for_a_list_of_all_its_positions() {
    // The list would outlast the server's limit. The command has no limit, so no clock decides this test.
    let run = fewest("scramble climb12 --seed 2 --threads 1 --memory 800MB").exits(0);
    assert!(run.err.contains("random walk"), "{run:?}");
    let start = run.out.trim();
    let (_, game) = Server::start("").post("moves", &json!({"puzzle": "climb12", "start": start}));
    assert_eq!(game["solved"], false, "{game}");
}

#[test]
fn a_scramble_in_little_memory_is_not_already_solved() {
    let starts = fewest("scramble climb12 -n 2 --seed 1 --threads 1 --memory 12MB").exits(0).out;
    let server = Server::start("");
    for start in starts.lines() {
        let (_, game) = server.post("moves", &json!({"puzzle": "climb12", "start": start}));
        assert_eq!(game["solved"], false, "{game}");
    }
}
