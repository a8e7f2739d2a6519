//! Shortens a solution by plan neighbourhood graph search (Nakhost and Müller, 2010).
//!
//! It gathers the positions near a window of the solution, and takes the shortest path through those. The window's own
//! positions are among them, so the result is never longer.

use crate::control::{Limits, Pace, Stop};
use crate::space::{AnySpace, NO_STEP, Step, Store, Traversal};

/// The most moves in a window. A longer one could cut longer detours, and needs more memory.
const WINDOW: usize = 2000;

/// About how long it takes for each position that it gathers.
pub fn node_seconds(space: &dyn AnySpace) -> f64 {
    3e-7 + space.branching() * (4e-8 + 6e-9 * space.words() as f64)
}

/// Shortens `steps`, gathering about so many `nodes` in all. If a limit stops it, `steps` is still a solution.
pub fn shorten(
    space: &dyn AnySpace,
    start: &[u64],
    steps: &mut Vec<Step>,
    nodes: usize,
    limits: &Limits<'_>,
) -> Result<(), Stop> {
    let each = (nodes / steps.len().max(1)).max(1);
    let room = (limits.memory as usize / (8 * space.words() + 48)).max(2);
    let (mut first, mut done) = (start.to_vec(), 0);
    while done < steps.len() {
        let end = steps.len().min(done + WINDOW.min(room / each).max(room.min(16)));
        let shorter = through_neighbours(space, &first, &steps[done..end], (each * (end - done)).min(room), limits)?;
        let is_solved = shorter.1;
        // Windows overlap by half, so that no detour is cut in two each time.
        let passed = if end == steps.len() { shorter.0.len() } else { shorter.0.len().div_ceil(2) };
        shorter.0[..passed].iter().for_each(|&step| space.apply(&mut first, step));
        steps.splice(done..if is_solved { steps.len() } else { end }, shorter.0);
        done = if is_solved { steps.len() } else { done + passed };
    }
    Ok(())
}

/// The shortest path within so many `nodes` around `steps`, to their end or to a goal. Also returns whether it ends at
/// a goal.
fn through_neighbours(
    space: &dyn AnySpace,
    first: &[u64],
    steps: &[Step],
    nodes: usize,
    limits: &Limits<'_>,
) -> Result<(Vec<Step>, bool), Stop> {
    let (mut near, mut last, mut pace) = (Store::new(space.words()), first.to_vec(), Pace::default());
    near.add(first);
    for &step in steps {
        space.apply(&mut last, step);
        near.add(&last);
    }
    let (mut done, mut found, work) = (0, Vec::new(), 8 * first.len() * space.branching() as usize);
    while done < near.len() && near.len() < nodes {
        pace.after(work, limits)?;
        for traversal in Traversal::BOTH.into_iter().take(if space.is_reversible() { 1 } else { 2 }) {
            space.neighbours(near.get(done), traversal, &mut found);
        }
        found.chunks_exact(first.len()).for_each(|state| _ = near.add(state));
        found.clear();
        done += 1;
    }
    let (mut origins, mut queue) = (vec![None; near.len()], std::collections::VecDeque::from([0]));
    origins[0] = Some((0, NO_STEP));
    loop {
        let node = queue.pop_front().expect("the window itself is a way to its end");
        let is_solved = space.is_goal(near.get(node));
        if is_solved || near.get(node) == last {
            let back = std::iter::successors(origins[node], |&(parent, _)| origins[parent as usize]);
            let mut path: Vec<Step> = back.map(|(_, step)| step).take_while(|&step| step != NO_STEP).collect();
            path.reverse();
            return Ok((path, is_solved));
        }
        pace.after(work, limits)?;
        space.successors(near.get(node), &mut |step, next| {
            if let Some(next) = near.find(next).filter(|&next| origins[next].is_none()) {
                origins[next] = Some((node as u32, step));
                queue.push_back(next);
            }
        });
    }
}
