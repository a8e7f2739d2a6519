//! Lists and counts the shortest solutions of a search that has found their length.

use hashbrown::DefaultHashBuilder;
use indexmap::IndexMap;
use num_bigint::BigUint;

use super::engine::Search;
use crate::control::{Limits, Pace, Stop};
use crate::space::{Space, State, Step};

fn successors<T: State>(space: &dyn Space<State = T>, state: &T) -> std::vec::IntoIter<(Step, T)> {
    let mut moves = Vec::with_capacity(space.branching() as usize);
    space.successors(state, &mut |step, next| moves.push((step, next)));
    moves.into_iter()
}

/// Hands the solutions to `take` in order, for as long as it asks for more.
pub fn list<T: State>(
    space: &dyn Space<State = T>,
    start: &T,
    search: &mut dyn Search<T>,
    limits: &Limits<'_>,
    take: &mut dyn FnMut(&[Step]) -> Result<bool, Stop>,
) -> Result<(), Stop> {
    let length = search.lower_bound();
    if length == 0 {
        return take(&[]).map(drop);
    }
    // Most callers want no more than this.
    let mut is_known = search.first().is_some();
    if !search.first().map_or(Ok(true), &mut *take)? {
        return Ok(());
    }
    let (mut path, mut forks) = (Vec::new(), vec![(start.clone(), successors(space, start))]);
    while let Some((from, untried)) = forks.last_mut() {
        let Some((step, to)) = untried.next() else {
            forks.pop();
            path.pop();
            continue;
        };
        let depth = path.len() as u32 + 1;
        if !search.leads(from, step, &to, depth, limits)? {
            continue;
        }
        path.push(step);
        if depth < length {
            let untried = successors(space, &to);
            forks.push((to, untried));
        } else if std::mem::take(&mut is_known) || take(&path)? {
            path.pop();
            limits.check()?;
        } else {
            break;
        }
    }
    Ok(())
}

/// Counts the ways to each position on a shortest solution, a layer at a time.
pub fn count<T: State>(
    space: &dyn Space<State = T>,
    start: &T,
    search: &mut dyn Search<T>,
    limits: &Limits<'_>,
) -> Result<BigUint, Stop> {
    let mut pace = Pace::default();
    // A layer is visited in the order in which it was found, so that IDA* searches the same nodes in every run.
    let mut layer = IndexMap::<T, BigUint, DefaultHashBuilder>::from_iter([(start.clone(), BigUint::from(1_u8))]);
    for depth in 1..=search.lower_bound() {
        let mut next = IndexMap::<T, BigUint, DefaultHashBuilder>::default();
        for (from, ways) in &layer {
            for (step, to) in successors(space, from) {
                if pace.is_due(8 * to.bytes()) {
                    // A growing map holds its old entries beside room for twice as many.
                    let entry = to.bytes() + size_of::<BigUint>() + ways.bits() as usize / 8 + 48;
                    limits.check()?;
                    limits.allow(search.bytes() + (layer.capacity() + 3 * next.capacity()) as u64 * entry as u64)?;
                }
                if let Some(sum) = next.get_mut(&to) {
                    *sum += ways;
                } else if search.leads(from, step, &to, depth, limits)? {
                    next.insert(to, ways.clone());
                }
            }
        }
        layer = next;
    }
    Ok(layer.into_values().sum())
}
