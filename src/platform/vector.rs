//! Chooses between vector code and portable code when the program runs, so that one binary suits every processor.

/// Proof that this processor has AVX2, BMI and POPCNT.
#[derive(Clone, Copy)]
pub struct Avx2(());

impl Avx2 {
    #[inline]
    pub fn detect() -> Option<Self> {
        #[cfg(test)]
        if IS_PORTABLE.get() {
            return None;
        }
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt")
        {
            return Some(Self(()));
        }
        None
    }
}

/// Runs `work` as compiled for the best instructions that this processor has.
///
/// Only code that is inlined into it gains, so mark the closure and its hot callees `#[inline(always)]`. That code is
/// compiled twice, so keep everything else outside the closure.
#[inline(always)]
pub fn accelerated<T>(work: impl FnOnce(Option<Avx2>) -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = Avx2::detect() {
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        fn with_avx2<T>(avx2: Avx2, work: impl FnOnce(Option<Avx2>) -> T) -> T {
            work(Some(avx2))
        }
        // SAFETY: `detect` has just found each of the enabled features.
        return unsafe { with_avx2(avx2, work) };
    }
    work(None)
}

#[cfg(test)]
thread_local! {
    /// Whether this thread behaves as if the processor had no AVX2.
    pub(super) static IS_PORTABLE: std::cell::Cell<bool> = const { std::cell::Cell::new(false) };
}

/// Runs `work` with the portable code in place of AVX2, on this thread and on those that it [shares](super::share)
/// jobs with.
///
/// A value that holds an [`Avx2`] keeps it, so make the spaces and the solver inside `work`.
#[cfg(test)]
pub fn portably<T>(work: impl FnOnce() -> T) -> T {
    /// Restores the earlier choice, even if `work` panics.
    struct Restore(bool);

    impl Drop for Restore {
        fn drop(&mut self) {
            IS_PORTABLE.set(self.0);
        }
    }

    let _restore = Restore(IS_PORTABLE.replace(true));
    work()
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    use super::*;
    use crate::platform::share;

    #[test]
    fn portable_code_is_forced_on_every_worker_and_only_for_a_while() {
        let has_avx2 = || accelerated(|avx2| avx2.is_some());
        let before = has_avx2();
        // The barrier makes each of the two threads take one job.
        let (mut workers, barrier) = ([true; 2], Barrier::new(2));
        let note = |worker: &mut bool, _| {
            barrier.wait();
            *worker = has_avx2();
            Ok(())
        };
        portably(|| share(&mut workers, 0..2, note)).unwrap();
        assert_eq!(workers, [false; 2]);
        assert_eq!(has_avx2(), before);
    }
}
