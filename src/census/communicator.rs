//! The processes that share a census. Each of these *ranks* owns some of the positions, and all take the same steps.
//!
//! Every exchange is collective: it returns only when all ranks have called it. A rank that returned early with an
//! error would leave the others waiting for ever. So the result of any work that can fail on one rank alone must pass
//! through `agree`, which makes them all fail together.

use super::failure::{Failure, Result};
use crate::control::Stop;
use crate::space::hash64;

pub trait Communicator {
    /// This rank's number, from 0.
    fn rank(&self) -> usize;

    /// The number of ranks.
    fn size(&self) -> usize;

    /// The number of ranks that share this machine's memory, including this one.
    fn neighbours(&self) -> usize;

    /// Whether this rank may have other threads than the one that communicates.
    fn allows_threads(&self) -> bool {
        true
    }

    /// An all-to-all exchange: it sends `outgoing[r]` to rank `r`, and returns what each rank has sent to this one.
    fn exchange(&self, outgoing: Vec<Vec<u64>>) -> Vec<Vec<u64>>;
}

/// The communicator of a census that has only one process.
pub struct Alone;

impl Communicator for Alone {
    fn rank(&self) -> usize {
        0
    }

    fn size(&self) -> usize {
        1
    }

    fn neighbours(&self) -> usize {
        1
    }

    fn exchange(&self, outgoing: Vec<Vec<u64>>) -> Vec<Vec<u64>> {
        outgoing
    }
}

/// The rank that owns a record of a list. Equal records have one owner, which can therefore detect duplicates alone.
pub fn owner(record: &[u64], ranks: usize) -> usize {
    (hash64(record) % ranks as u64) as usize
}

/// A limit is sent as its index here. Where ranks fail differently, the greatest code is the one that is reported.
const STOPS: [Stop; 3] = [Stop::Memory, Stop::Time, Stop::Cancelled];
/// The code of a failure of storage. The characters of its message follow it.
const STORAGE: u64 = u64::MAX;

impl dyn Communicator + '_ {
    /// The `words` of every rank.
    pub(super) fn gather(&self, words: &[u64]) -> Vec<Vec<u64>> {
        self.exchange(vec![words.to_vec(); self.size()])
    }

    pub(super) fn sum(&self, own: u64) -> u64 {
        self.gather(&[own]).iter().flatten().sum()
    }

    pub(super) fn min(&self, own: u64) -> u64 {
        self.gather(&[own]).concat().into_iter().fold(own, u64::min)
    }

    pub(super) fn max(&self, own: u64) -> u64 {
        self.gather(&[own]).concat().into_iter().fold(own, u64::max)
    }

    /// Fails on every rank if any of them has reached a limit, and otherwise returns this rank's `own` result.
    pub fn all<T>(&self, own: std::result::Result<T, Stop>) -> std::result::Result<T, Stop> {
        self.agree(own.map_err(Failure::from))
            .map_err(|failure| if let Failure::Limit(stop) = failure { stop } else { Stop::Cancelled })
    }

    /// Fails on every rank if any of them has failed, and otherwise returns this rank's `own` result.
    pub(super) fn agree<T>(&self, own: Result<T>) -> Result<T> {
        self.gravest(own.as_ref().err()).map_or(own, Err)
    }

    /// The gravest failure of any rank.
    fn gravest(&self, own: Option<&Failure>) -> Option<Failure> {
        let words: Vec<u64> = match own {
            None => Vec::new(),
            Some(Failure::Limit(stop)) => {
                vec![STOPS.iter().position(|known| known == stop).expect("every limit has a code") as u64]
            }
            Some(Failure::Storage(message)) => [STORAGE].into_iter().chain(message.chars().map(u64::from)).collect(),
        };
        match self.gather(&words).into_iter().max()?[..] {
            [] => None,
            [STORAGE, ref message @ ..] => {
                Some(Failure::Storage(message.iter().filter_map(|&letter| char::from_u32(letter as u32)).collect()))
            }
            [code, ..] => Some(STOPS[code as usize].into()),
        }
    }
}
