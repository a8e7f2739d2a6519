//! Times whole processes.

use std::io::{Read, Seek, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use serde_json::Value;

#[derive(Clone)]
pub struct Timing {
    pub seconds: f64,
    pub peak_bytes: u64,
    pub output: String,
    /// Whether it was ended before it had finished.
    pub is_cut_off: bool,
}

impl Timing {
    /// A time that was not taken of a whole process.
    pub fn of(seconds: f64) -> Self {
        Self { seconds, peak_bytes: 0, output: String::new(), is_cut_off: false }
    }

    /// So many times as long as this run, which is how a slow peer's limit is given.
    pub fn times(&self, factor: f64) -> Duration {
        Duration::from_secs_f64(factor * self.seconds)
    }

    /// The answers that Fewest printed.
    pub fn answers(&self) -> impl Iterator<Item = Value> {
        // Otherwise a refused puzzle would agree with anything, and look fast.
        assert!(self.is_cut_off || !self.output.is_empty(), "there is no answer");
        self.output.lines().map(|line| serde_json::from_str(line).expect("a JSON answer"))
    }

    pub fn lengths(&self) -> Vec<u64> {
        self.answers()
            .map(|answer| answer["length"].as_u64().unwrap_or_else(|| panic!("no solution: {answer}")))
            .collect()
    }

    pub fn expanded(&self) -> u64 {
        self.answers().map(|answer| answer["stats"]["expanded"].as_u64().expect("a count")).sum()
    }
}

/// Runs `command` on `input`. It is none if the program is not on PATH.
pub fn time(command: &mut Command, input: &str, most: Duration) -> Option<Timing> {
    let [mut given, mut printed] = [(); 2].map(|()| tempfile::tempfile().unwrap());
    given.write_all(input.as_bytes()).and_then(|()| given.rewind()).unwrap();
    command.stdin(given).stdout(printed.try_clone().unwrap()).stderr(Stdio::null());
    let began = Instant::now();
    let child = command.spawn().ok()?;
    let (id, (ended, end)) = (child.id(), mpsc::channel::<()>());
    let guard = std::thread::spawn(move || {
        let is_late = end.recv_timeout(most) == Err(mpsc::RecvTimeoutError::Timeout);
        is_late && Command::new("kill").arg(id.to_string()).status().is_ok()
    });
    let peak_bytes = wait(child);
    let (seconds, mut output) = (began.elapsed().as_secs_f64(), String::new());
    drop(ended);
    printed.rewind().and_then(|()| printed.read_to_string(&mut output)).unwrap();
    // The time that a program takes to end once it is told to is no part of its search.
    Some(Timing { seconds: seconds.min(most.as_secs_f64()), peak_bytes, output, is_cut_off: guard.join().unwrap() })
}

/// Returns the peak of the memory in use.
#[cfg(target_os = "linux")]
fn wait(child: Child) -> u64 {
    // SAFETY: `rusage` is plain numbers, and `wait4` writes only to the two places that it is given.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        libc::wait4(child.id() as libc::pid_t, &mut 0, 0, &mut usage);
        usage
    };
    usage.ru_maxrss as u64 * 1024
}

#[cfg(not(target_os = "linux"))]
fn wait(mut child: Child) -> u64 {
    child.wait().map(|_| 0).unwrap()
}

/// Runs a peer, which keeps any tables of its own in `cache`.
pub fn peer(words: &str, input: &str, cache: &Path) -> Option<Timing> {
    time(command(words).env("XDG_CACHE_HOME", cache), input, Duration::MAX)
}

pub fn command(words: &str) -> Command {
    let words = shlex::split(words).unwrap();
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]);
    command
}

pub fn fewest(arguments: &str, input: &str, cache: &Path) -> Timing {
    let mut command = Command::new(env!("CARGO_BIN_EXE_fewest"));
    time(command.args(shlex::split(arguments).unwrap()).env("FEWEST_CACHE", cache), input, Duration::MAX).unwrap()
}

/// Runs `work` with a cache that is empty.
pub fn cold<T>(work: impl FnOnce(&Path) -> T) -> T {
    work(tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap().path())
}

pub fn median(timings: impl IntoIterator<Item = Option<Timing>>) -> Option<Timing> {
    let mut timings: Vec<Timing> = timings.into_iter().collect::<Option<_>>()?;
    timings.sort_by(|first, second| first.seconds.total_cmp(&second.seconds));
    Some(timings.swap_remove(timings.len() / 2))
}

/// The median of so many runs.
pub fn usual<T: Into<Option<Timing>>>(runs: usize, mut run: impl FnMut() -> T) -> Option<Timing> {
    median((0..runs).map(|_| run().into()))
}
