//! Permutation puzzles as groups.
//!
//! A [`Model`] is what matters of such a puzzle: orbits of slots, classes of pieces, moves and
//! goals. `reduce` makes one, and `goals` lists its solved positions. A slot with its twists is
//! several *points*, which the moves permute plainly: `chain` and `symmetry` work on those.

mod chain;
mod fitting;
mod goals;
mod model;
mod reduce;
mod structure;
mod symmetry;

pub use chain::Chain;
pub use fitting::Fit;
pub use model::{Class, GoalConstraint, Model, MoveConstraints, Orbit, Point, Value};
pub use reduce::Reduced;
pub use structure::GroupStructure;
pub use symmetry::{MOST_SYMMETRIES, Symmetries};
