//! What every part of a census works with.

use super::communicator::Communicator;
use super::question::Question;
use super::runs::RunStore;
use crate::control::Limits;

pub struct Context<'a> {
    pub question: &'a Question<'a>,
    pub store: RunStore,
    pub communicator: &'a dyn Communicator,
    /// Their memory limit is the same on every rank.
    pub limits: Limits<'a>,
}
