//! An output costs nothing: no input, no earlier answer, no line of a log and no mode.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use crate::{Desk, Run};

const BOARD: &str = "1 2/0 3";

impl Desk {
    /// Runs a line of `sh`, in which `$fewest` is the command.
    pub fn shell(&self, line: &str) -> Run {
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", line]).current_dir(self.path(""));
        let shell = shell.env("fewest", env!("CARGO_BIN_EXE_fewest")).env("FEWEST_CACHE", self.path("cache"));
        let output = shell.output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Run { code: output.status.code().unwrap_or(-1), out, err }
    }
}

#[test]
fn no_name_of_an_input_is_written() {
    let desk = Desk::new();
    let puzzle = "kind = 'permutation'\nstart = 't a c'\nwords = 'w.txt'\n[moves]\nA = '(1 3)'\n";
    desk.write("k.toml", puzzle).write("w.txt", "cat\n").write("prob20.in", "C 3\n").write("starts", BOARD);
    fs::hard_link(desk.path("k.toml"), desk.path("hard")).unwrap();
    symlink("w.txt", desk.path("soft")).unwrap();
    for line in [
        "solve k.toml --html w.txt",
        "solve k.toml --svg hard",
        "explore k.toml --svg soft",
        "solve - --html k.toml < k.toml",
        "solve - --html /dev/stdin < k.toml",
        "foxhole - prob20.in < prob20.in",
        "solve tiles:2x2 --batch starts -q >> starts",
    ] {
        desk.shell(&format!("\"$fewest\" {line}")).refuses(&["this run reads"]);
    }
    assert_eq!(
        ["k.toml", "w.txt", "prob20.in", "starts"].map(|name| desk.read(name)),
        [puzzle, "cat\n", "C 3\n", BOARD]
    );
}

#[test]
fn a_checkpoint_and_a_table_are_not_written() {
    let desk = Desk::new();
    desk.run("explore pancake:4 --work-dir work").exits(0);
    symlink("work/fewest-census.json", desk.path("plot.svg")).unwrap();
    desk.run("explore pancake:4 --work-dir work --svg plot.svg").refuses(&["checkpoint"]);
    desk.run("explore pancake:4 --work-dir work --svg work/plot.svg").exits(0).prints("Resumed");
    desk.run("explore pancake:4 --cache work --svg work/fewest-0123456789abcdef.table").refuses(&["cache"]);
}

#[test]
fn a_run_with_nothing_to_show_leaves_an_earlier_output() {
    let desk = Desk::new();
    desk.write("prob20.out", "earlier").write("old.svg", "earlier");
    desk.write("prob20.in", "").run("foxhole").refuses(&["no orders"]);
    assert!(desk.write("prob20.in", "A 0").run("foxhole").exits(0).err.contains("left as it was"));
    for command in ["solve floyd", "explore floyd"] {
        let run = desk.run(&format!("{command} --time 0 --svg old.svg")).exits(3);
        assert!(run.err.contains("left as it was"), "{run:#?}");
    }
    assert_eq!([desk.read("prob20.out"), desk.read("old.svg")], ["earlier"; 2]);
}

#[test]
fn an_open_descriptor_is_appended_to() {
    for redirected in ["/dev/stdout >> log", "/dev/stderr 2>> log", "/dev/fd/3 3>> log", "log >> log"] {
        let desk = Desk::new();
        desk.write("log", "earlier\n").shell(&format!("\"$fewest\" solve '{BOARD}' --svg {redirected}")).exits(0);
        let log = desk.read("log");
        assert!(log.starts_with("earlier\n") && log.ends_with("</svg>\n"), "{redirected}: {log}");
    }
}

#[test]
fn a_replaced_file_keeps_its_mode_and_its_links() {
    let desk = Desk::new();
    fs::set_permissions(desk.write("old.svg", "earlier").path("old.svg"), fs::Permissions::from_mode(0o664)).unwrap();
    symlink("old.svg", desk.path("link")).unwrap();
    desk.shell(&format!("umask 027; \"$fewest\" solve '{BOARD}' --svg link --html new.html")).exits(0);
    let mode = |name| desk.path(name).metadata().unwrap().permissions().mode() & 0o777;
    assert_eq!([mode("old.svg"), mode("new.html")], [0o664, 0o640]);
    assert!(desk.path("link").is_symlink() && desk.read("old.svg").contains("<svg"));
    desk.run("solve floyd --svg link --html old.svg").refuses(&["of their own"]);
}
