//! The clock by which time limits are kept.

/// A moment on a clock that never goes back.
///
/// It is the standard library's `Instant`, except on WebAssembly, where that one panics when it is read.
pub type Instant = web_time::Instant;
