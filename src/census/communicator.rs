//! The processes that share a census. Each owns some of the positions, and all take the same steps.
//!
//! Every method here waits for all members. So work that may fail for one alone must pass through `agree`.

use super::{Fault, Result};
use crate::control::Stop;

pub trait Communicator {
    /// This member's number, from 0.
    fn rank(&self) -> usize;

    fn size(&self) -> usize;

    /// The members that share this machine's memory, this one included.
    fn neighbours(&self) -> usize;

    /// Whether this member may have other threads than the one that talks to the team.
    fn allows_threads(&self) -> bool {
        true
    }

    /// Gives each member its words, and returns those that each had for this one.
    fn exchange(&self, outgoing: Vec<Vec<u64>>) -> Vec<Vec<u64>>;
}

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

const STOPS: [Stop; 3] = [Stop::Memory, Stop::Time, Stop::Cancelled];

impl dyn Communicator + '_ {
    /// Each member's words.
    pub(super) fn gather(&self, words: &[u64]) -> Vec<Vec<u64>> {
        self.exchange(vec![words.to_vec(); self.size()])
    }

    pub(super) fn sum(&self, number: u64) -> u64 {
        self.gather(&[number]).iter().flatten().sum()
    }

    /// The limit that any member has met, or else this one's result.
    pub fn all<T>(&self, own: std::result::Result<T, Stop>) -> std::result::Result<T, Stop> {
        self.agree(own.map_err(Fault::from))
            .map_err(|fault| if let Fault::Limit(stop) = fault { stop } else { Stop::Cancelled })
    }

    /// The gravest fault of any member, or else this one's result.
    pub(super) fn agree<T>(&self, own: Result<T>) -> Result<T> {
        let words: Vec<u64> = match &own {
            Ok(_) => Vec::new(),
            Err(Fault::Limit(stop)) => {
                (0..).zip(STOPS).filter(|(_, known)| known == stop).map(|(code, _)| code).collect()
            }
            Err(Fault::Storage(message)) => [u64::MAX].into_iter().chain(message.chars().map(u64::from)).collect(),
        };
        match self.gather(&words).into_iter().max().unwrap_or_default()[..] {
            [] => own,
            [u64::MAX, ref message @ ..] => {
                Err(Fault::Storage(message.iter().filter_map(|&letter| char::from_u32(letter as u32)).collect()))
            }
            [code, ..] => Err(STOPS[code as usize].into()),
        }
    }
}
