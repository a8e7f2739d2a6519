//! What the hardware offers: vector code chosen at run time, prefetch, huge pages, threads and memory.

mod cgroup;
pub mod memory;

use std::sync::Mutex;
use std::sync::atomic::{AtomicU8, AtomicU64};
pub use std::time::Instant;

use memmap2::MmapMut;

use crate::control::Stop;

/// Proof that this processor has AVX2, BMI and POPCNT.
#[derive(Clone, Copy)]
pub struct Avx2(());

impl Avx2 {
    #[inline]
    pub fn detect() -> Option<Self> {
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
/// Only what is inlined into it gains, so mark the closure and its hot callees `#[inline(always)]`.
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

/// Starts loading `items[index]`, so that a later read need not wait for it.
#[inline(always)]
pub fn prefetch<T>(items: &[T], index: usize) {
    prefetch_at(items.as_ptr().wrapping_add(index).cast());
}

/// The same for a large item, which often lies in more than one line of the processor's cache.
#[inline(always)]
pub fn prefetch_whole<T>(items: &[T], index: usize) {
    const LINE: usize = 64;
    let (first, bytes) = (items.as_ptr().wrapping_add(index).cast::<u8>(), size_of::<T>());
    for line in 0..bytes.div_ceil(LINE) {
        prefetch_at(first.wrapping_add(line * LINE));
    }
    if bytes > LINE / 2 {
        prefetch_at(first.wrapping_add(bytes - 1));
    }
}

#[inline(always)]
fn prefetch_at(address: *const u8) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch is a hint that cannot fault, and every x86-64 has it.
    unsafe {
        std::arch::x86_64::_mm_prefetch(address.cast(), std::arch::x86_64::_MM_HINT_T0);
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: a prefetch is a hint that cannot fault, and it writes nothing.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
    let _ = address;
}

/// Zeroed, page-aligned memory, in huge pages where the system gives them.
pub fn zeroed(bytes: usize) -> Result<MmapMut, Stop> {
    let memory = MmapMut::map_anon(bytes).map_err(|_| Stop::Memory)?;
    prefer_huge_pages(memory.as_ptr(), memory.len());
    Ok(memory)
}

/// `words`, for threads to share.
pub fn atomic(words: &mut [u64]) -> &[AtomicU64] {
    assert!(words.as_ptr().cast::<AtomicU64>().is_aligned());
    // SAFETY: the two types have one size, the alignment is checked, and nothing else has the words meanwhile.
    unsafe { &*(std::ptr::from_mut(words) as *const [AtomicU64]) }
}

pub fn atomic_bytes(bytes: &mut [u8]) -> &[AtomicU8] {
    // SAFETY: the two types have one size and alignment, and nothing else has the bytes meanwhile.
    unsafe { &*(std::ptr::from_mut(bytes) as *const [AtomicU8]) }
}

/// Asks that the room for so many items at `first` be kept in huge pages, whose addresses are found faster.
pub fn prefer_huge_pages<T>(first: *const T, items: usize) {
    #[cfg(target_os = "linux")]
    // SAFETY: the advice changes no byte, and the system refuses it for memory that is not ours.
    unsafe {
        let before = first.addr() % libc::sysconf(libc::_SC_PAGESIZE) as usize;
        libc::madvise(
            first.wrapping_byte_sub(before).cast_mut().cast(),
            before + items * size_of::<T>(),
            libc::MADV_HUGEPAGE,
        );
    }
    let _ = (first, items);
}

/// Hands out `jobs` in order, each to the next of `workers` to be free, with a thread a worker.
/// A worker whose job fails takes no more.
pub fn share<W: Send, J: Send>(
    workers: &mut [W],
    jobs: impl Iterator<Item = J> + Send,
    work: impl Fn(&mut W, J) -> Result<(), Stop> + Sync,
) -> Result<(), Stop> {
    let jobs = Mutex::new(jobs);
    let next = || jobs.lock().expect("no thread panics while it takes a job").next();
    let run = &|worker: &mut W| std::iter::from_fn(next).try_for_each(|job| work(worker, job));
    in_threads(workers.iter_mut().map(|worker| Box::new(move || run(worker)) as _).collect())
}

type Job<'a> = Box<dyn FnOnce() -> Result<(), Stop> + Send + 'a>;

/// Runs the first job on this thread, and each other on its own. It is not generic, so that it is compiled once.
fn in_threads(jobs: Vec<Job<'_>>) -> Result<(), Stop> {
    let mut jobs = jobs.into_iter();
    let first = jobs.next().expect("there is always one worker");
    std::thread::scope(|scope| {
        // A thread that the system refuses only leaves more work to the others.
        let threads: Vec<_> =
            jobs.filter_map(|job| std::thread::Builder::new().spawn_scoped(scope, job).ok()).collect();
        let own = first();
        let joined = threads.into_iter().map(|thread| thread.join().unwrap_or_else(|e| std::panic::resume_unwind(e)));
        joined.fold(own, Result::and)
    })
}
