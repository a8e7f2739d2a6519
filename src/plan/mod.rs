//! From a puzzle and a start to an answer.
//!
//! The [`Solver`] tries the proofs of impossibility, and compiles what they leave open to an `Instance`. The `planner`
//! picks the engines from its structure. The `scheduler` gives steps of work to those engines, to the tables that the
//! `selector` asks for, and to the suboptimal search, whose share the `anytime` policy sets. Each solution is then
//! checked by the puzzle's plain rules, in `replay`, as it is written out. A search that fills the memory goes on
//! `on_disk`, if it has a folder to work in.
//!
//! Starts that differ only in where their pieces stand share a `SolverCache`, and so their tables.

mod adjusted;
mod answer;
mod anytime;
mod assumed;
mod astar;
mod budget;
mod canonical;
mod different;
mod explore;
mod heuristics;
mod instance;
mod layouts;
mod listing;
mod on_disk;
mod options;
mod planner;
mod replay;
mod scheduler;
mod scramble;
mod selector;
mod session;
mod shortfall;
mod slack;
mod solver;
mod solver_cache;
mod stages;
mod storing;
mod tables;
mod task;
mod tolerance;

pub use answer::{Answer, Solution, Stats, Status};
pub use explore::{Census, ExploreOptions, Ranks};
pub use heuristics::HeuristicInfo;
pub use options::{Engine, Options};
pub use scramble::{Distances, Level, ScrambleError};
pub use solver::Solver;
#[cfg(test)]
pub(crate) use solver_cache::{suboptimal_rounds, suboptimal_rounds_until};
pub use tables::BuiltTables;
#[cfg(test)]
pub(crate) use {instance::Instance, instance::Setting, stages::StageSelectors};
