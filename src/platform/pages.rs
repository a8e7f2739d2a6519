//! Large blocks of zeroed memory, for tables and bitmaps.
//!
//! On an operating system they are anonymous mappings. These cost nothing until they are written, and go back to the
//! system as soon as they are dropped. WebAssembly cannot map memory, so there they come from the allocator.

use crate::control::Stop;

/// Bytes that begin on a line of the processor's cache, so that they may be viewed as numbers of any width.
#[cfg(not(target_family = "wasm"))]
pub type Pages = memmap2::MmapMut;
/// What `Pages::make_read_only` returns.
#[cfg(not(target_family = "wasm"))]
pub type ReadOnlyPages = memmap2::Mmap;

#[cfg(target_family = "wasm")]
pub use allocated::{Pages, Pages as ReadOnlyPages};

/// So many zeroed bytes, in huge pages where the system gives them.
pub fn zeroed(bytes: usize) -> Result<Pages, Stop> {
    let memory = Pages::map_anon(bytes).map_err(|_| Stop::Memory)?;
    prefer_huge_pages(memory.as_ptr(), memory.len());
    Ok(memory)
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

/// Pages from the allocator, with the two methods of memmap2's that the library calls.
#[cfg(any(test, target_family = "wasm"))]
mod allocated {
    use std::io;
    use std::ops::{Deref, DerefMut};

    #[derive(Clone, Copy)]
    #[repr(C, align(64))]
    struct CacheLine([u8; 64]);

    // SAFETY: it consists of bytes, which may all be zero.
    unsafe impl bytemuck::Zeroable for CacheLine {}
    // SAFETY: it consists of bytes, which may have any values, and its size equals its alignment, so it has no padding.
    unsafe impl bytemuck::Pod for CacheLine {}

    pub struct Pages {
        lines: Box<[CacheLine]>,
        bytes: usize,
    }

    impl Pages {
        pub fn map_anon(bytes: usize) -> io::Result<Self> {
            let lines = bytemuck::try_zeroed_slice_box(bytes.div_ceil(size_of::<CacheLine>()));
            Ok(Self { lines: lines.map_err(|()| io::ErrorKind::OutOfMemory)?, bytes })
        }

        /// WebAssembly cannot protect memory, so this changes nothing.
        pub fn make_read_only(self) -> io::Result<Self> {
            Ok(self)
        }
    }

    impl Deref for Pages {
        type Target = [u8];

        fn deref(&self) -> &[u8] {
            &bytemuck::cast_slice(&self.lines)[..self.bytes]
        }
    }

    impl DerefMut for Pages {
        fn deref_mut(&mut self) -> &mut [u8] {
            &mut bytemuck::cast_slice_mut(&mut self.lines)[..self.bytes]
        }
    }

    #[test]
    fn allocated_pages_are_zeroed_aligned_and_of_the_size_asked_for() {
        for bytes in [0, 1, 64, 1000] {
            let mut pages = Pages::map_anon(bytes).unwrap();
            assert_eq!(*pages, vec![0; bytes]);
            assert_eq!(pages.as_ptr().addr() % 64, 0);
            pages.fill(7);
            assert_eq!(*pages.make_read_only().unwrap(), vec![7; bytes]);
        }
        assert!(Pages::map_anon(usize::MAX).is_err());
    }
}
