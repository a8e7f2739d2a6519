//! Why a census ends before its last layer.

use std::fmt::Display;
use std::io;
use std::path::Path;

use crate::control::Stop;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Failure {
    Limit(Stop),
    /// A message that says what is wrong with the folder.
    Storage(String),
}

pub type Result<T> = std::result::Result<T, Failure>;

impl From<Stop> for Failure {
    fn from(stop: Stop) -> Self {
        Self::Limit(stop)
    }
}

pub fn unwritable(path: &Path) -> impl Fn(io::Error) -> Failure {
    move |error| Failure::Storage(format!("{} cannot be written: {error}. No finished layer is lost", path.display()))
}

pub fn damaged(path: &Path, how: impl Display) -> Failure {
    Failure::Storage(format!("the checkpoint is damaged, and was left as it is: {}: {how}", path.display()))
}
