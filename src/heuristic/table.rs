//! A distance table, and how one is made.

use std::ops::{Deref, Range};
use std::sync::Arc;

use twox_hash::XxHash3_64;

use crate::control::{Limits, Progress, Stop};
use crate::platform::{Pages, ReadOnlyPages};

/// Read-only bytes, newly built or read from the cache, and aligned to a cache line; or a part of such, as numbers.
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

/// A table's needs, estimated before it is built.
#[derive(Clone, Copy)]
pub struct Cost {
    pub bytes: u64,
    /// What building takes besides.
    pub scratch_bytes: u64,
    /// On one thread of an ordinary machine. Only its ratio to a rung's `node_seconds` matters much.
    pub seconds: f64,
}

/// A short stand-in for many numbers in a key.
pub fn digest(numbers: impl IntoIterator<Item = u64>) -> u64 {
    XxHash3_64::oneshot(&numbers.into_iter().flat_map(u64::to_le_bytes).collect::<Vec<u8>>())
}

pub trait TableSpec: Send {
    /// All that the table's bytes depend on. Equal keys must mean equal tables, in every release.
    ///
    /// A hash function or a derived choice that the bytes depend on goes in by its values, as a [`digest`]. After any
    /// other change to the bytes, which the tests in `pinned` notice, change the key's first word.
    fn key(&self) -> String;

    /// What the table is, for a person.
    fn about(&self) -> String;

    fn cost(&self) -> Cost;

    fn build(&self, limits: &Limits<'_>) -> Result<Table, Stop>;

    fn announce(&self, pass: u32, limits: &Limits<'_>) {
        limits.report(Progress::Building { table: &self.about(), pass });
    }
}
