//! Work that several threads share.
//!
//! A thread that the system refuses to start only leaves more jobs to the others. WebAssembly refuses every thread, so
//! there the calling thread does all the jobs.

use std::num::NonZeroUsize;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU8, AtomicU64};
use std::thread;

use crate::control::Stop;

/// How many threads this process can run at once, or 1 where the system does not say.
pub fn cores() -> usize {
    thread::available_parallelism().map_or(1, NonZeroUsize::get)
}

/// Hands out `jobs` in order, each to the next of `workers` to be free. Each worker has a thread of its own.
///
/// A worker whose job fails takes no more jobs. There must be at least one worker.
pub fn share<W: Send, J: Send>(
    workers: &mut [W],
    jobs: impl Iterator<Item = J> + Send,
    work: impl Fn(&mut W, J) -> Result<(), Stop> + Sync,
) -> Result<(), Stop> {
    let threads = workers.len();
    let (workers, jobs) = (Mutex::new(workers.iter_mut()), Mutex::new(jobs));
    in_threads(threads, &|| {
        let worker = take_next(&workers).expect("there is a worker for each thread");
        while let Some(job) = take_next(&jobs) {
            work(worker, job)?;
        }
        Ok(())
    })
}

/// Holds the lock only while it takes the item.
fn take_next<I: Iterator>(items: &Mutex<I>) -> Option<I::Item> {
    // The lock is poisoned only if another thread has panicked, and `in_threads` passes that panic on.
    items.lock().ok()?.next()
}

/// Calls `run` once on each of so many `threads`, of which this one is the first.
///
/// It is not generic, so that the code which starts and joins threads is compiled only once.
fn in_threads(threads: usize, run: &(dyn Fn() -> Result<(), Stop> + Sync)) -> Result<(), Stop> {
    #[cfg(test)]
    let is_portable = super::vector::IS_PORTABLE.get();
    let run_elsewhere = || {
        #[cfg(test)]
        super::vector::IS_PORTABLE.set(is_portable);
        run()
    };
    thread::scope(|scope| {
        let spawn = |_| thread::Builder::new().spawn_scoped(scope, run_elsewhere).ok();
        let others: Vec<_> = (1..threads).filter_map(spawn).collect();
        let own = run();
        let joined = others.into_iter().map(|other| other.join().unwrap_or_else(|e| std::panic::resume_unwind(e)));
        joined.fold(own, Result::and)
    })
}

/// Views `words` as atomic, so that several threads may write them.
pub fn atomic(words: &mut [u64]) -> &[AtomicU64] {
    assert!(words.as_ptr().cast::<AtomicU64>().is_aligned());
    // SAFETY: the two types have one size, the alignment is checked, and nothing else has the words meanwhile.
    unsafe { &*(std::ptr::from_mut(words) as *const [AtomicU64]) }
}

/// Views `bytes` as atomic, so that several threads may write them.
pub fn atomic_bytes(bytes: &mut [u8]) -> &[AtomicU8] {
    // SAFETY: the two types have one size and alignment, and nothing else has the bytes meanwhile.
    unsafe { &*(std::ptr::from_mut(bytes) as *const [AtomicU8]) }
}
