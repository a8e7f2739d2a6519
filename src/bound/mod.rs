//! Lower bounds, their tables, and the cache that keeps those.
//!
//! Every layout has the bound of `travel`, which needs no table. Above it stand [`Rung`]s: ever
//! better bounds with ever larger tables. Each kind of bound derives its own rungs from the
//! layout's structure, and says what their tables cost, so that a search can decide when they pay.

mod additive;
pub mod cache;
mod groups;
mod manhattan;
mod marked;
mod patterns;
mod pushes;
mod table;
mod travel;

#[cfg(test)]
pub use additive::collection;
pub use table::{Recipe, Table};

use crate::search::Guide;
use crate::space::{Layout, Slots, State};

pub type AnyGuide<T> = Box<dyn Guide<Slots<T>> + Send + Sync>;

/// A bound that could be had.
pub struct Rung<T: State> {
    /// In words that complete "guided by …".
    pub name: String,
    pub recipes: Vec<Box<dyn Recipe>>,
    /// Whether it leaves nothing to search.
    pub is_exact: bool,
    /// About how long an expansion takes with it.
    pub node_seconds: f64,
    /// Makes the bound from the tables of `recipes`.
    pub assemble: Box<dyn Fn(Vec<Table>) -> AnyGuide<T> + Send>,
}

/// Derives a layout's rungs, if its structure suits this kind of bound.
type Kind<T> = fn(&Layout) -> Option<Vec<Rung<T>>>;

/// The bounds that suit `layout`, the cheapest first. The first has no tables.
pub fn rungs<T: State>(layout: &Layout) -> Vec<Rung<T>> {
    let kinds: &[Kind<T>] = if const { T::ROOM <= 4 } {
        &[marked::rungs, additive::rungs, pushes::rungs, patterns::rungs]
    } else {
        &[patterns::rungs]
    };
    let mut rungs = vec![patterns::without_tables(layout)];
    rungs.extend(kinds.iter().find_map(|kind| kind(layout)).unwrap_or_default());
    rungs
}
