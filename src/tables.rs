//! The tables that solvers keep on disk.

use std::io;
use std::path::{Path, PathBuf};

use crate::heuristic::cache::{self, Stored};

/// A folder of tables, as [`Options::cache`](crate::Options::cache) names one. Solvers fill it as they search, and
/// [`Solver::build_tables`](crate::Solver::build_tables) does so beforehand.
///
/// ```
/// let folder = tempfile::tempdir()?;
/// let cache = fewest::Cache::new(folder.path());
/// for table in cache.tables()? {
///     println!("{}: {} bytes", table.path().display(), table.bytes());
/// }
/// assert!(cache.clear()?.is_empty());
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Cache {
    folder: PathBuf,
}

/// The file of one table in a [`Cache`], finished or not.
pub struct CachedTable(Stored);

impl Cache {
    /// The cache in `folder`, which need not exist.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into() }
    }

    /// Its tables, the smallest first.
    pub fn tables(&self) -> io::Result<Vec<CachedTable>> {
        Ok(cache::contents(&self.folder)?.into_iter().map(CachedTable).collect())
    }

    /// Deletes its tables and returns them. Those that are being written stay, and so do files that are not its own.
    pub fn clear(&self) -> io::Result<Vec<CachedTable>> {
        Ok(cache::clear(&self.folder)?.into_iter().map(CachedTable).collect())
    }

    /// Whether a cache may replace or delete a file of this name in its folder.
    pub fn owns(file_name: &str) -> bool {
        cache::owns(file_name)
    }
}

impl CachedTable {
    /// The path of the file.
    pub fn path(&self) -> &Path {
        &self.0.path
    }

    /// The size of the file.
    pub fn bytes(&self) -> u64 {
        self.0.bytes
    }

    /// What it is a table of, or none if it is unfinished, damaged or of another version. This reads the whole file.
    pub fn about(&self) -> Option<String> {
        self.0.about()
    }
}

impl std::fmt::Debug for CachedTable {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("CachedTable").field("path", &self.path()).field("bytes", &self.bytes()).finish()
    }
}
