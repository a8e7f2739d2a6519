//! Hints that memory will soon be read.
//!
//! A lookup in a large table nearly always misses the processor's caches. A search that prefetches a batch of entries
//! before it reads the first of them waits for all those misses at once.

const CACHE_LINE_BYTES: usize = 64;

/// Starts loading `items[index]`, so that a later read need not wait for it.
#[inline(always)]
pub fn prefetch<T>(items: &[T], index: usize) {
    prefetch_at(items.as_ptr().wrapping_add(index).cast());
}

/// The same for a large item, which often lies in more than one line of the processor's cache.
#[inline(always)]
pub fn prefetch_whole<T>(items: &[T], index: usize) {
    let (first, bytes) = (items.as_ptr().wrapping_add(index).cast::<u8>(), size_of::<T>());
    for line in 0..bytes.div_ceil(CACHE_LINE_BYTES) {
        prefetch_at(first.wrapping_add(line * CACHE_LINE_BYTES));
    }
    // The item need not begin where a line does, so its last byte may lie in one more.
    if bytes > CACHE_LINE_BYTES / 2 {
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
