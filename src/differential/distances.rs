//! The true distance of each position of a space, by plain breadth-first search backwards from the goals.
//!
//! It trusts the space's moves, which `engines` checks against the rules, and nothing else.

use indexmap::IndexMap;

use super::compiled::Packed;
use crate::search::UNREACHABLE;
use crate::space::Traversal;

/// A position, as the words that any state of sufficient width begins with.
pub type Words = Box<[u64]>;

#[derive(Default)]
pub struct Distances {
    /// Nearest first, and with [`UNREACHABLE`] for a position that has no solution.
    pub of: IndexMap<Words, u32>,
    /// Whether the search has run out of positions before it had too many.
    is_whole: bool,
}

impl Distances {
    /// The positions nearest to the goals, up to about `most`. If no others can be solved, it adds as many that the
    /// start can reach and that have no solution.
    ///
    /// Where the goals are too many to list, it keeps to the positions that the start can reach. If those are too many
    /// as well, it is empty.
    pub fn new(packed: &Packed<Words>, most: usize) -> Self {
        let space = &*packed.space;
        let search = |sources: Vec<Words>, traversal: Traversal, may_enter: &dyn Fn(&Words) -> bool| {
            let mut of: IndexMap<Words, u32> = sources.into_iter().map(|source| (source, 0)).collect();
            let (mut done, mut found) = (0, Vec::new());
            while let Some((position, &distance)) = of.get_index(done).filter(|_| of.len() <= most) {
                space.neighbours(std::slice::from_ref(position), traversal, &mut found);
                for next in found.drain(..).filter(may_enter) {
                    of.entry(next).or_insert(distance + 1);
                }
                done += 1;
            }
            Self { is_whole: done == of.len(), of }
        };
        let reachable = search(vec![packed.start.clone()], Traversal::Forwards, &|_| true);
        let mut distances = if space.goal_count() <= most as f64 {
            let mut goals = Vec::new();
            let mut note = |goal| {
                goals.push(goal);
                Ok(())
            };
            space.each_goal(&mut note).unwrap();
            search(goals, Traversal::Backwards, &|_| true)
        } else if reachable.is_whole {
            let goals = reachable.of.keys().filter(|position| space.is_goal(position)).cloned().collect();
            search(goals, Traversal::Backwards, &|position| reachable.of.contains_key(position))
        } else {
            return Self::default();
        };
        if distances.is_whole {
            for position in reachable.of.into_keys() {
                distances.of.entry(position).or_insert(UNREACHABLE);
            }
        }
        distances
    }
}
