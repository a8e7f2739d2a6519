//! All that the library asks of the processor and the operating system.
//!
//! The rest of the library reaches clocks, threads, mapped memory and files only through this module, because
//! WebAssembly in a browser has none of them. `clippy.toml` lists what the other modules must not name.
//!
//! | module | on an operating system | on WebAssembly |
//! |---|---|---|
//! | `clock` | the standard library's clock | `performance.now()` |
//! | `threads` | a thread for each worker | the calling thread does all the work |
//! | `pages` | mapped memory, in huge pages on Linux | memory from the allocator |
//! | `memory` | what the system, control groups and `ulimit` allow | what 32-bit addresses allow |
//! | `random` | the system's randomness | `Math.random()` |
//! | `files` | the standard library's files | every operation fails |
//! | `vector`, `prefetch` | the processor's own instructions, where it has them | portable code |

#![allow(clippy::disallowed_types, clippy::disallowed_methods, reason = "this is the one module that may use them")]

mod cgroup;
mod clock;
pub mod files;
pub mod memory;
mod pages;
mod prefetch;
mod random;
mod threads;
mod vector;

pub use clock::Instant;
pub use pages::{Pages, ReadOnlyPages, prefer_huge_pages, zeroed};
pub use prefetch::{prefetch, prefetch_whole};
pub use random::random_seed;
pub use threads::{atomic, atomic_bytes, cores, share};
#[cfg(test)]
pub use vector::portably;
pub use vector::{Avx2, accelerated};
