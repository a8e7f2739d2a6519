//! Chooses the adjacent pairs of the gap heuristic. Any choice is admissible. Its *strength* is the number of pairs
//! divided by the most that one move makes, which is about the heuristic's value for a random position.

use itertools::Itertools;

use crate::group::{Model, Orbit};

/// If one move could close more gaps than this, the heuristic would be too weak to pay.
const MOST_CLOSED: usize = 4;
/// The search for a better cycle ends when it has examined about so many points.
const MOST_WORK: usize = 1_000_000;
/// A cycle that is rejected at once takes about so many scans of the points, and any other so many for each move.
const SCANS_IF_REJECTED: usize = 4;
const SCANS_PER_MOVE: usize = 6;

/// For each point of one orbit, and last for the sentinel, the point that follows it, if one does.
#[derive(Clone)]
pub struct Adjacencies(pub Vec<Option<usize>>);

impl Adjacencies {
    pub fn each(&self) -> impl Iterator<Item = [usize; 2]> {
        self.0.iter().enumerate().filter_map(|(point, &other)| Some([point, other?]))
    }

    /// The pairs that the move `pull` makes: those whose stickers come from two points that are not adjacent.
    pub fn made_by<'a>(&'a self, pull: &'a [usize]) -> impl Iterator<Item = [usize; 2]> {
        self.each()
            .filter(|pair| self.0[pull[pair[0]]] != Some(pull[pair[1]]) && self.0[pull[pair[1]]] != Some(pull[pair[0]]))
    }

    /// The most pairs that one move makes, unless that is more than `most`.
    fn closed(&self, pulls: &[Vec<usize>], most: usize) -> Option<usize> {
        pulls.iter().try_fold(1, |closed, pull| {
            Some(closed.max(self.made_by(pull).take(most + 1).count())).filter(|&closed| closed <= most)
        })
    }

    /// The strongest of four choices, with its strength: this cycle, the path that is left without its most often
    /// broken pair, and that path with the sentinel at either end.
    fn opened(self, pulls: &[Vec<usize>]) -> Option<(f64, Self)> {
        self.closed(pulls, MOST_CLOSED)?;
        let (mut path, sentinel) = (self.clone(), self.0.len() - 1);
        let [last, first] = pulls
            .iter()
            .flat_map(|pull| self.made_by(pull))
            .counts()
            .into_iter()
            .max_by_key(|&(pair, times)| (times, pair))?
            .0;
        path.0[last] = None;
        let (mut below, mut above) = (path.clone(), path.clone());
        (below.0[last], above.0[sentinel]) = (Some(sentinel), Some(first));
        let strength = |adjacencies: Self| {
            Some((adjacencies.each().count() as f64 / adjacencies.closed(pulls, MOST_CLOSED)? as f64, adjacencies))
        };
        [self, path, below, above].into_iter().filter_map(strength).max_by(|one, other| one.0.total_cmp(&other.0))
    }
}

/// For each move, and each of the orbit's points and the sentinel, the point that its new sticker comes from.
pub fn pulls(model: &Model, orbit: &Orbit) -> Vec<Vec<usize>> {
    let sentinel = orbit.slots.len() * orbit.orientations as usize;
    model.moves.iter().map(|permutation| orbit.on_points(permutation).chain([sentinel]).collect()).collect()
}

/// The strongest choice that is found, with its strength. It starts from the slots in the order in which they are
/// listed, from the cycles of each move, and from those of each product of two moves.
pub fn strongest(orbit: &Orbit, pulls: &[Vec<usize>], work: &mut usize) -> Option<(f64, Adjacencies)> {
    let (orientations, points) = (orbit.orientations as usize, orbit.slots.len() * orbit.orientations as usize);
    let listed = (0..points).map(|point| (point + orientations) % points).collect_vec();
    let products = pulls
        .iter()
        .rev()
        .cartesian_product(pulls.iter().rev())
        .map(|(one, other)| one.iter().map(|&point| other[point]).collect_vec());
    let mut best: Option<(f64, Adjacencies)> = None;
    for next in [listed].into_iter().chain(pulls.iter().cloned()).chain(products) {
        // With twists, one side of a piece is joined to another side of the next.
        for side in 0..orientations.min(2) {
            let mut cycle = Adjacencies(vec![None; points + 1]);
            for point in (side..points).step_by(orientations) {
                let other = next[point - side + (side + 1) % orientations];
                cycle.0[point] =
                    (other / orientations != point / orientations && cycle.0[other] != Some(point)).then_some(other);
            }
            let found = cycle.opened(pulls);
            *work += points * if found.is_some() { SCANS_PER_MOVE * pulls.len() } else { SCANS_IF_REJECTED };
            best = best.into_iter().chain(found).reduce(|old, new| if new.0 > old.0 { new } else { old });
        }
        if *work > MOST_WORK || best.as_ref().is_some_and(|(strength, _)| *strength >= orbit.slots.len() as f64) {
            break;
        }
    }
    best
}
