//! The solutions that the caller gets: replayed, and then kept for the answer or handed over at once.

use std::ops::ControlFlow;

use super::answer::Solution;
use super::replay::Replay;
use super::task::Sink;
use crate::control::{Limits, Stop};
use crate::space::Step;

pub type Receiver<'a> = &'a mut dyn FnMut(Solution) -> ControlFlow<()>;

pub struct Listing<'a, 'r> {
    pub replay: Replay<'a>,
    /// How many more solutions are wanted.
    wanted: usize,
    receiver: Option<Receiver<'r>>,
    /// The solutions, if there is no receiver, and their memory.
    pub kept: Vec<Solution>,
    bytes: u64,
}

impl<'a, 'r> Listing<'a, 'r> {
    pub fn new(replay: Replay<'a>, wanted: usize, receiver: Option<Receiver<'r>>) -> Self {
        Self { replay, wanted, receiver, kept: Vec::new(), bytes: 0 }
    }

    /// Takes a solution whatever the limits. Says whether `memory` had room for its positions, if they are wanted.
    pub fn take_anyway(&mut self, steps: &[Step], memory: u64) -> bool {
        let fits = !self.replay.keeps_positions || self.replay.bytes(steps.len()) <= memory;
        self.replay.keeps_positions &= fits;
        self.take(steps, &Limits::unlimited()).expect("it has no limits");
        fits
    }
}

impl Sink for Listing<'_, '_> {
    fn take(&mut self, steps: &[Step], limits: &Limits<'_>) -> Result<bool, Stop> {
        // The first solution is always worth its memory, unless it comes with all its positions. A growing list has
        // some spare room.
        let bytes = self.replay.bytes(steps.len());
        limits.allow(self.bytes + self.bytes / 7 + if self.replay.keeps_positions { bytes } else { 0 })?;
        // It is replayed even if no solution is wanted, since that checks the length.
        let solution = self.replay.solution(steps, limits)?;
        if self.wanted > 0 {
            self.wanted -= 1;
            if let Some(receiver) = &mut self.receiver {
                self.wanted = if receiver(solution).is_break() { 0 } else { self.wanted };
            } else {
                self.kept.push(solution);
                self.bytes += bytes;
            }
        }
        Ok(self.wanted > 0)
    }

    fn bytes(&self) -> u64 {
        self.bytes
    }
}
