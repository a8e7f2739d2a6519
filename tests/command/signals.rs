//! Ctrl-C and SIGTERM: the best answer is printed, and then the process dies by the signal.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::process::ExitStatusExt;
use std::process::Child;

use libc::{SIGINT, SIGTERM};

use crate::Desk;
use crate::explore::until_layers;
use crate::limits::HARD;

fn send(child: &Child, signal: i32) {
    // SAFETY: it takes no pointer, and the child has not been waited for, so the id is still its own.
    assert_eq!(unsafe { libc::kill(child.id() as i32, signal) }, 0);
}

fn lines(child: &mut Child) -> impl Iterator<Item = String> + use<> {
    BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap)
}

#[test]
fn a_census_prints_its_layers() {
    // `timeout` sends its signal twice.
    for signals in [&[SIGINT][..], &[SIGTERM], &[SIGINT, SIGINT]] {
        let desk = Desk::new();
        let mut child = until_layers(&desk, &mut desk.command("explore tiles:5x5 --work-dir work --json"), 3);
        signals.iter().for_each(|&signal| send(&child, signal));
        let census = lines(&mut child).next().unwrap();
        assert!(census.contains("[1,2,4") && census.contains("interrupted"), "{census}");
        assert_eq!(child.wait().unwrap().signal(), Some(signals[0]));
    }
}

#[test]
fn a_batch_ends_with_its_bound() {
    let desk = Desk::new();
    let solved: String = (1..36).chain([0]).map(|tile: u8| format!("{tile} ")).collect();
    desk.write("starts.txt", format!("{solved}\n{}\n{solved}", HARD.trim_matches('\'')));
    let mut child = desk.command("solve tiles:6x6 --batch starts.txt --json").spawn().unwrap();
    let mut lines = lines(&mut child);
    // The first answer shows that the handler is in place.
    assert!(lines.next().unwrap().contains("optimal"));
    send(&child, SIGINT);
    assert!(lines.all(|line| line.contains("interrupted")));
    assert_eq!(child.wait().unwrap().signal(), Some(SIGINT));
}

#[test]
fn a_batch_that_waits_for_a_line_ends() {
    let desk = Desk::new();
    let mut child = desk.command("solve lrx:3 --batch - --quiet").spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    writeln!(input, "2 1 3").unwrap();
    assert_eq!(lines(&mut child).next().unwrap(), "X");
    send(&child, SIGTERM);
    assert_eq!(child.wait().unwrap().signal(), Some(SIGTERM));
}

#[test]
fn the_server_answers_the_search_under_way() {
    let desk = Desk::new();
    let mut child = desk.command("serve --port 0").spawn().unwrap();
    let route = lines(&mut child).next().unwrap() + "page/solve";
    let question = serde_json::json!({"puzzle": HARD.trim_matches('\'')}).to_string();
    let response = crate::serve::agent().post(route).send(question).unwrap();
    let mut replies = BufReader::new(response.into_body().into_reader()).lines().map_while(Result::ok);
    assert!(replies.next().unwrap().contains("progress"));
    send(&child, SIGTERM);
    assert!(replies.last().unwrap().contains("interrupted"));
    assert_eq!(child.wait().unwrap().signal(), Some(SIGTERM));
}
