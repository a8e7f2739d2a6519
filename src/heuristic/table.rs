//! The table of a heuristic, and the specification from which it is built or found in the cache.

use std::ops::{Deref, Range};
use std::sync::Arc;

use serde::Serialize;
use twox_hash::XxHash3_64;

use crate::control::{Limits, Progress, Stop};
use crate::platform::{Pages, ReadOnlyPages};

/// Read-only bytes, newly built or read from the cache, and aligned to a cache line. [`Table::part`] gives some of them
/// as a slice of wider numbers.
#[derive(Clone)]
pub struct Table<T: 'static = u8> {
    /// Borrowed from `_memory`, and so never handed out for longer than the table lives.
    items: &'static [T],
    _memory: Arc<ReadOnlyPages>,
    /// No distance in it is greater.
    pub depth: u32,
}

impl Table {
    pub fn new(memory: Pages, depth: u32) -> Result<Self, Stop> {
        let memory = memory.make_read_only().map_err(|_| Stop::Memory)?;
        // SAFETY: the bytes stay where they are when `memory` moves, and every clone of the table keeps them alive.
        let items = unsafe { &*std::ptr::from_ref(&memory[..]) };
        Ok(Self { items, _memory: Arc::new(memory), depth })
    }

    pub fn part<T: bytemuck::Pod>(&self, bytes: Range<usize>) -> Table<T> {
        Table { items: bytemuck::cast_slice(&self.items[bytes]), _memory: self._memory.clone(), depth: self.depth }
    }
}

impl<T> Deref for Table<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        self.items
    }
}

/// A builder that makes one simple pass over a table checks the limits after each so many bytes.
pub const BYTES_BETWEEN_CHECKS: usize = 1 << 20;

/// A table's needs, estimated before it is built.
#[derive(Clone, Copy)]
pub struct Cost {
    pub bytes: u64,
    /// The memory that building takes besides.
    pub scratch_bytes: u64,
    /// The time to build it, by the [cost model](crate::cost).
    pub seconds: f64,
}

/// A short stand-in for many numbers in a key.
pub fn digest(numbers: impl IntoIterator<Item = u64>) -> u64 {
    XxHash3_64::oneshot(&numbers.into_iter().flat_map(u64::to_le_bytes).collect::<Vec<u8>>())
}

/// The key of a table of this `kind`, whose bytes depend on `numbers`. Those are written as JSON, so they must be only
/// numbers, text, tuples, lists and options: then no name in this source is part of a key.
pub fn key(kind: &str, numbers: impl Serialize) -> String {
    format!("{kind} {}", serde_json::to_string(&numbers).expect("they are plain numbers"))
}

/// Why a table was not built.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BuildError {
    /// The time or the memory ran out, or the user cancelled.
    Limit(Stop),
    /// No limit would allow it, for a reason that only building could show.
    Unbuildable(Unbuildable),
}

/// The reason, in words that complete "cannot be built, because …".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unbuildable(pub &'static str);

impl Unbuildable {
    /// A sentence about the heuristic that has this `description`.
    pub fn explain(self, description: &str) -> String {
        format!("{description} cannot be built, because {}", self.0)
    }
}

impl From<Stop> for BuildError {
    fn from(stop: Stop) -> Self {
        Self::Limit(stop)
    }
}

impl From<Unbuildable> for BuildError {
    fn from(reason: Unbuildable) -> Self {
        Self::Unbuildable(reason)
    }
}

/// A table that could be built: what it is, what it would take, and how to build it.
pub trait TableSpec: Send + Sync {
    /// All that the table's bytes depend on. Equal keys must mean equal tables, in every release.
    ///
    /// A hash function or a derived choice that the bytes depend on goes in by its values, as a [`digest`]. After any
    /// other change to the bytes, which the tests in `pinned` notice, change the key's first word.
    fn key(&self) -> String;

    /// What the table is, for a person.
    fn about(&self) -> String;

    fn cost(&self) -> Cost;

    fn build(&self, limits: &Limits<'_>) -> Result<Table, BuildError>;

    /// Tells the user that a pass of its building begins.
    fn announce(&self, pass: u32, limits: &Limits<'_>) {
        limits.report(Progress::Building { table: &self.about(), pass });
    }
}
