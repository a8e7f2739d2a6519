//! Breadth-first search by sweeps over a table, which fills every pattern database and every census's bitmaps.
//!
//! A table has an entry for each position, so the search needs no queue. Each *pass* scans the table and finds the
//! positions at the next distance. The search ends with the first pass that finds none.
//!
//! The caller divides a pass into jobs, and says what the moves do to its entries. This module shares the jobs among
//! threads, chooses the vector code, and checks the limits.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::control::{Limits, Stop};
use crate::platform::{Avx2, accelerated, share};

/// Calls `pass` with each of the numbers in `passes`, until it returns false because it has found no new position.
///
/// It returns the number of that pass, or `None` if every pass has found something. Before each pass, `announce` is
/// told how many have begun, from 1.
pub fn until_quiet(
    passes: Range<u32>,
    announce: &dyn Fn(u32),
    mut pass: impl FnMut(u32) -> Result<bool, Stop>,
) -> Result<Option<u32>, Stop> {
    for number in passes.clone() {
        announce(1 + number - passes.start);
        if !pass(number)? {
            return Ok(Some(number));
        }
    }
    Ok(None)
}

/// Makes one pass, with a thread for each of `workers`. It returns whether `visit` found a new position in any job.
///
/// The limits are checked between jobs. Mark `visit` `#[inline(always)]`, so that it is compiled as vector code too.
pub fn pass<W: Send, J: Send>(
    workers: &mut [W],
    jobs: impl Iterator<Item = J> + Send,
    limits: &Limits<'_>,
    visit: impl Fn(&mut W, J, Option<Avx2>) -> Result<bool, Stop> + Sync,
) -> Result<bool, Stop> {
    let has_found_any = AtomicBool::new(false);
    share(workers, jobs, |worker, job| {
        limits.check()?;
        let has_found = accelerated(
            #[inline(always)]
            |avx2| visit(worker, job, avx2),
        )?;
        // The flag is read first, since each write would evict it from the other threads' caches.
        if has_found && !has_found_any.load(Relaxed) {
            has_found_any.store(true, Relaxed);
        }
        Ok(())
    })?;
    Ok(has_found_any.into_inner())
}
