//! Ctrl-C and SIGTERM. The first cancels the work, so that its best answer is printed. Then the process dies by that
//! signal, since a shell goes on with its loop after a command that merely exits.

use std::ffi::c_int;
use std::sync::atomic::{AtomicBool, AtomicI32, AtomicU64, Ordering::SeqCst};
use std::time::Instant;

use fewest::Control;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::low_level;

/// A signal that follows the first within this time is the same request: `timeout` signals both its child and its
/// process group. A later one ends the process at once.
const SAME_REQUEST_MILLISECONDS: u64 = 500;
/// A shell reports a death by a signal as this number plus the signal's.
const SHELL_BASE: c_int = 128;
const NEVER: u64 = u64::MAX;

/// The first signal that came, or 0.
static RECEIVED: AtomicI32 = AtomicI32::new(0);
/// When it came, in milliseconds since the handlers were set.
static RECEIVED_AT: AtomicU64 = AtomicU64::new(NEVER);
/// Whether the process is waiting for a pipe or a terminal to bring more.
static IS_WAITING: AtomicBool = AtomicBool::new(false);

/// From now on these signals cancel `control`.
pub fn catch(control: &Control) {
    let began = Instant::now();
    for signal in [SIGINT, SIGTERM] {
        let control = control.clone();
        let handle = move || {
            let now = began.elapsed().as_millis() as u64;
            let first = RECEIVED_AT.fetch_min(now, SeqCst).min(now);
            let _ = RECEIVED.compare_exchange(0, signal, SeqCst, SeqCst);
            control.cancel();
            // A batch that waits for its next line has printed all its answers, and might never see the cancel.
            if now - first > SAME_REQUEST_MILLISECONDS || IS_WAITING.load(SeqCst) {
                die_by(signal);
            }
        };
        // SAFETY: the handler only uses atomics, reads the clock and ends the process, which are all async-signal-safe.
        // If it cannot be set, the signal still ends the process.
        let _ = unsafe { low_level::register(signal, handle) };
    }
}

/// Runs `wait`, which may block for ever, and so lets a signal end the process at once meanwhile.
pub fn while_waiting<T>(wait: impl FnOnce() -> T) -> T {
    IS_WAITING.store(true, SeqCst);
    // This is for a signal that came just before the wait. The handler sees to one that comes during it.
    obey();
    let result = wait();
    IS_WAITING.store(false, SeqCst);
    result
}

/// Ends the process if a signal has asked for that.
pub fn obey() {
    match RECEIVED.load(SeqCst) {
        0 => {}
        signal => die_by(signal),
    }
}

fn die_by(signal: c_int) -> ! {
    // The first process of a container cannot die by a signal of its own, and Windows has no such death.
    if cfg!(unix) && std::process::id() != 1 {
        let _ = low_level::emulate_default_handler(signal);
    }
    low_level::exit(SHELL_BASE + signal)
}
