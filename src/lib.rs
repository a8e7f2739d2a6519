//! Provably shortest solutions to sliding and permutation puzzles.
//!
//! Make a [`Puzzle`], and give it to a [`Solver`] with a start:
//!
//! ```
//! use fewest::{Options, Puzzle, Solver, Status};
//!
//! let puzzle = Puzzle::named("tiles:3x3")?;
//! let start = puzzle.position("8 7 6/5 4 3/2 1 0")?;
//! let mut options = Options::default();
//! options.count = true;
//!
//! let answer = Solver::new(options).solve(&puzzle, &start)?;
//! assert_eq!(answer.status, Status::Optimal);
//! assert_eq!(answer.length, Some(30));
//! assert_eq!(answer.count.as_deref(), Some("10"));
//! # Ok::<(), fewest::Error>(())
//! ```
//!
//! A puzzle comes from the catalog, from [text](Puzzle::from_text), or from code: [`Puzzle::tiles`],
//! [`Puzzle::blocks`] and [`Puzzle::permutation`]. A [`Control`] follows a search and cancels it.
//!
//! The library neither prints nor exits. Turn off the default feature `cli` to leave out the command.

// Some of what the library can read and write is reached only through the command.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod catalog;
mod census;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod control;
mod cost;
#[cfg(test)]
mod differential;
mod error;
mod format;
#[cfg(any(test, fuzzing))]
#[doc(hidden)]
pub mod fuzz;
mod group;
mod heuristic;
mod plan;
mod platform;
mod proof;
mod puzzle;
#[cfg(feature = "cli")]
mod report;
mod search;
mod sources;
mod space;
mod suboptimal;
mod sweep;
mod wording;

pub use control::{Control, FoundMoves, Progress, Stop};
pub use error::Error;
pub use format::moves::{Notation, Verdict};
pub use plan::{Answer, BuiltTables, Engine, Options, Solution, Solver, Stats, Status};
pub use puzzle::{Metric, Position, Puzzle};
