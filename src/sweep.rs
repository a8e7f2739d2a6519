//! The sweep that fills every distance table and every census's bitmaps: passes over blocks of ranked positions, until one
//! gains nothing.
//!
//! What a move does to a block depends on how the block is laid out, and is the caller's. The threads, the choice of
//! vector code, the limits and the end are here.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::control::{Limits, Stop};
use crate::platform::{Avx2, accelerated, share};

/// Makes the `passes` in turn, and returns the first that gains nothing.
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

/// One pass, on a thread for each of `workers`. It says whether any job has gained anything.
///
/// The limits are looked at between jobs. Mark `visit` `#[inline(always)]`, so that it becomes vector code.
pub fn pass<W: Send, J: Send>(
    workers: &mut [W],
    jobs: impl Iterator<Item = J> + Send,
    limits: &Limits<'_>,
    visit: impl Fn(&mut W, J, Option<Avx2>) -> Result<bool, Stop> + Sync,
) -> Result<bool, Stop> {
    let has_gained = AtomicBool::new(false);
    share(workers, jobs, |worker, job| {
        limits.check()?;
        let gains = accelerated(
            #[inline(always)]
            |avx2| visit(worker, job, avx2),
        )?;
        // A needless write would take the flag from the other threads' caches.
        if gains && !has_gained.load(Relaxed) {
            has_gained.store(true, Relaxed);
        }
        Ok(())
    })?;
    Ok(has_gained.into_inner())
}
