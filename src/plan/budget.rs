//! What is left of the limits for a search, once the program and the puzzle have had their share.

use std::num::NonZeroUsize;
use std::sync::OnceLock;
use std::time::Duration;

use super::options::Options;
use crate::control::{Control, Limits, Stop};
use crate::cost;
use crate::platform::memory::Allowance;
use crate::puzzle::Puzzle;
use crate::wording::{counted, size};

/// More threads than this would only cost memory.
const MOST_THREADS: usize = 1024;
/// The number of threads is cut so that each has at least so much memory.
const THREAD_BYTES: u64 = 4 << 20;
/// The program's code and stacks. A limit as small as `LEAST_BYTES` cannot spare them.
const PROGRAM_BYTES: u64 = 7 << 20;
const LEAST_BYTES: u64 = 4 << 20;
/// Making a puzzle ready takes about so many bytes for each cell, and for each place of each move.
const CELL_BYTES: u64 = 600;
const ENTRY_BYTES: u64 = 64;
/// So much of its memory and time is not counted, so that a small puzzle is tried under any limit.
const FREE_BYTES: u64 = 1 << 19;
const FREE_SECONDS: f64 = 0.25;

/// The defaults, which are asked of the system once at most.
#[derive(Default)]
pub struct Defaults {
    allowance: OnceLock<Allowance>,
    cores: OnceLock<Option<NonZeroUsize>>,
}

pub struct Budget {
    control: Control,
    time: Option<Duration>,
    max_length: u64,
    memory: u64,
    /// Whether the system allows less memory than was asked for.
    is_capped: bool,
    cache_size: u64,
    threads: usize,
    /// What it takes to make the puzzle itself ready.
    bytes: u64,
    seconds: f64,
}

impl Defaults {
    /// The budget of one search. The default memory is divided among so many `sharers`, the processes on this machine.
    pub fn budget(&self, options: &Options, puzzle: &Puzzle, sharers: usize) -> Budget {
        let threads =
            options.threads.or_else(|| *self.cores.get_or_init(|| NonZeroUsize::new(crate::platform::cores())));
        let allowance = self.allowance.get_or_init(Allowance::ask);
        let memory = allowance.limit(options.memory, sharers);
        let most_threads = MOST_THREADS.min(allowance.most_threads).min(1 + (memory / THREAD_BYTES) as usize);
        let cells = puzzle.rules.sets().iter().sum::<usize>() as u64;
        let entries = cells * puzzle.rules.permutations().map_or(0, |permutations| permutations.moves.len() as u64);
        Budget {
            control: options.control.clone(),
            time: options.time,
            max_length: options.max_length.unwrap_or(u64::MAX),
            memory,
            is_capped: options.memory.is_some_and(|asked| memory < asked),
            cache_size: options.cache_size,
            threads: threads.map_or(1, NonZeroUsize::get).min(most_threads),
            bytes: (cells * CELL_BYTES + entries * ENTRY_BYTES).saturating_sub(FREE_BYTES),
            seconds: cost::preparation(cells, entries) - FREE_SECONDS,
        }
    }
}

impl Budget {
    /// Starts the clock. It fails where making the puzzle ready, which cannot be broken off, would pass a limit.
    pub fn limits(&self) -> Result<Limits<'_>, Stop> {
        let program = self.memory.saturating_sub(LEAST_BYTES).min(PROGRAM_BYTES);
        let mut limits = Limits::new(&self.control, self.time, self.memory - program, self.threads);
        limits.cache_size = self.cache_size;
        limits.allow(self.bytes)?;
        if limits.seconds_left() < self.seconds { Err(Stop::Time) } else { Ok(limits.beside(self.bytes)) }
    }

    /// Names the limit that `stop` stands for, as the first half of a sentence.
    pub fn cause(&self, stop: Stop) -> String {
        match stop {
            Stop::Time => format!("The time limit of {} s was reached", self.time.unwrap_or_default().as_secs_f64()),
            Stop::Memory if self.is_capped => {
                format!("The memory limit of {}, as much as the system allows, was reached", size(self.memory))
            }
            Stop::Memory => format!("The memory limit of {} was reached", size(self.memory)),
            Stop::Cancelled => "The search was interrupted".into(),
            Stop::Length => format!("The length limit of {} was reached", counted(self.max_length, "move")),
        }
    }
}
