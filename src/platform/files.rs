//! Files. All of this compiles for WebAssembly, where each operation on a file returns an error.

pub use std::fs;

/// A file that is deleted when it is dropped, unless it has been given a lasting name.
pub type TemporaryFile = tempfile::NamedTempFile;

/// Chooses the name of a [`TemporaryFile`], and creates it.
pub type TemporaryFileBuilder<'a> = tempfile::Builder<'a, 'a>;

/// The time at which a file was modified. WebAssembly cannot read this clock, so read it only once a file is open.
pub type FileTime = std::time::SystemTime;
