//! The gap bound (Helmert, 2010), for any puzzle whose moves keep most neighbours together.
//!
//! Some pairs of points are *joints*. A joint is a gap if its two stickers are at no joint of the goal. A move takes
//! what is at most joints to other joints, so it closes at most as many gaps as it makes new joints. That holds
//! for any choice of joints, and they are chosen for it: rings are tried, and then opened, with a plate at one end.

use std::sync::Arc;

use itertools::Itertools;

use crate::group::{Model, Orbit, Value};
use crate::space::Step;

/// A bound whose moves close more gaps is too weak to pay.
const MOST_CLOSED: usize = 4;
const MOST_POINTS: usize = 3000;
/// The most points that are looked at for rings after the first.
const MOST_WORK: usize = 1_000_000;

/// A slot and a turn, or none for the plate, which never moves.
type End = Option<(usize, u32)>;

#[derive(Clone)]
pub struct Gaps {
    orbit: Orbit,
    joints: Vec<[End; 2]>,
    /// For each move, the joints that it makes, and where it leaves what was at those that it breaks.
    changes: Vec<Vec<[[End; 2]; 2]>>,
    /// For each two stickers, of which the last is the plate's.
    is_gap: Arc<Vec<Vec<bool>>>,
    /// The gaps that a solved position may have, at places that its goal leaves open.
    slack: u32,
    closed: u32,
    /// Whether it sees most of the puzzle, and no move closes two gaps.
    pub is_strong: bool,
}

/// Joints in one orbit, by its points and a last one for the plate: each may be joined to one other.
#[derive(Clone)]
struct Joints(Vec<Option<usize>>);

impl Joints {
    fn each(&self) -> impl Iterator<Item = [usize; 2]> {
        self.0.iter().enumerate().filter_map(|(point, &other)| Some([point, other?]))
    }

    /// Those whose stickers `pull` takes from no joint.
    fn made_by<'a>(&'a self, pull: &'a [usize]) -> impl Iterator<Item = [usize; 2]> {
        self.each().filter(|joint| {
            self.0[pull[joint[0]]] != Some(pull[joint[1]]) && self.0[pull[joint[1]]] != Some(pull[joint[0]])
        })
    }

    /// The most that one move makes, unless that is more than `most`.
    fn closed(&self, pulls: &[Vec<usize>], most: usize) -> Option<usize> {
        pulls.iter().try_fold(1, |closed, pull| {
            Some(closed.max(self.made_by(pull).take(most + 1).count())).filter(|&closed| closed <= most)
        })
    }

    /// The ring, or the row that is left without its most often broken joint, perhaps on a plate. With their strength.
    fn opened(self, pulls: &[Vec<usize>]) -> Option<(f64, Self)> {
        self.closed(pulls, MOST_CLOSED)?;
        let (mut row, plate) = (self.clone(), self.0.len() - 1);
        let [last, first] = pulls
            .iter()
            .flat_map(|pull| self.made_by(pull))
            .counts()
            .into_iter()
            .max_by_key(|&(joint, times)| (times, joint))?
            .0;
        row.0[last] = None;
        let (mut below, mut above) = (row.clone(), row.clone());
        (below.0[last], above.0[plate]) = (Some(plate), Some(first));
        let strength =
            |joints: Self| Some((joints.each().count() as f64 / joints.closed(pulls, MOST_CLOSED)? as f64, joints));
        [self, row, below, above].into_iter().filter_map(strength).max_by(|one, other| one.0.total_cmp(&other.0))
    }
}

/// The orbit's moves, as pulls of its points and the plate.
fn pulls(model: &Model, orbit: &Orbit) -> Vec<Vec<usize>> {
    let plate = orbit.slots.len() * orbit.orientations as usize;
    model.moves.iter().map(|permutation| orbit.on_points(permutation).chain([plate]).collect()).collect()
}

/// The rings are the slots as they are listed, and the cycles of a move or of two moves.
fn strongest(orbit: &Orbit, pulls: &[Vec<usize>], work: &mut usize) -> Option<(f64, Joints)> {
    let (orientations, points) = (orbit.orientations as usize, orbit.slots.len() * orbit.orientations as usize);
    let listed = (0..points).map(|point| (point + orientations) % points).collect_vec();
    let products = pulls
        .iter()
        .rev()
        .cartesian_product(pulls.iter().rev())
        .map(|(one, other)| one.iter().map(|&point| other[point]).collect_vec());
    let mut best: Option<(f64, Joints)> = None;
    for next in [listed].into_iter().chain(pulls.iter().cloned()).chain(products) {
        // With twists, one side of a piece is joined to another side of the next.
        for side in 0..orientations.min(2) {
            let mut ring = Joints(vec![None; points + 1]);
            for point in (side..points).step_by(orientations) {
                let other = next[point - side + (side + 1) % orientations];
                ring.0[point] =
                    (other / orientations != point / orientations && ring.0[other] != Some(point)).then_some(other);
            }
            let found = ring.opened(pulls);
            *work += points * if found.is_some() { 6 * pulls.len() } else { 4 };
            best = best.into_iter().chain(found).reduce(|old, new| if new.0 > old.0 { new } else { old });
        }
        if *work > MOST_WORK || best.as_ref().is_some_and(|(strength, _)| *strength >= orbit.slots.len() as f64) {
            break;
        }
    }
    best
}

impl Gaps {
    pub fn new(model: &Model) -> Option<Self> {
        const WEAKEST: f64 = 3.5;
        let mut work = 0;
        let orbits = model
            .orbits
            .iter()
            .filter(|orbit| orbit.slots.len() > 3 && orbit.slots.len() * orbit.orientations as usize <= MOST_POINTS);
        let found = orbits.filter_map(|orbit| Some((strongest(orbit, &pulls(model, orbit), &mut work)?, orbit)));
        let ((_, joints), orbit) = found.max_by(|one, other| one.0.0.total_cmp(&other.0.0))?;
        Some(Self::with_joints(model, orbit, &joints)).filter(|gaps| gaps.reach() >= WEAKEST)
    }

    fn with_joints(model: &Model, orbit: &Orbit, joints: &Joints) -> Self {
        let (orientations, pulls) = (orbit.orientations as usize, pulls(model, orbit));
        let end = |point: usize| {
            (point < joints.0.len() - 1)
                .then_some((orbit.slots.start + point / orientations, (point % orientations) as u32))
        };
        let change = |pull: &Vec<usize>| {
            let mut push = vec![0; pull.len()];
            pull.iter().enumerate().for_each(|(to, &from)| push[from] = to);
            let broken = joints.made_by(&push).map(|joint| joint.map(|point| end(push[point])));
            joints.made_by(pull).zip_eq(broken).map(|(made, broken)| [made.map(end), broken]).collect_vec()
        };
        let changes = pulls.iter().map(change).collect_vec();
        let (plate, mut slack) = (orbit.values(), 0);
        let mut is_gap = vec![vec![true; plate as usize + 1]; plate as usize + 1];
        let joints = joints.each().map(|joint| joint.map(end)).collect_vec();
        let classes = orbit.classes.iter().enumerate().map(|(index, class)| (class.kind, index)).into_group_map();
        for goal in &model.goals {
            // The one sticker that the goal allows at an end.
            let sticker = |end: End| {
                let Some((slot, turn)) = end else { return Some(plate as usize) };
                let &[class] = &classes.get(&goal[slot].kind?)?[..] else { return None };
                let is_fixed = orbit.classes[class].modulus == 1 || goal[slot].modulus == orbit.orientations;
                is_fixed.then(|| orbit.value(class, goal[slot].turn + turn) as usize)
            };
            let fixed = joints.iter().filter_map(|&[one, other]| Some((sticker(one)?, sticker(other)?))).collect_vec();
            fixed.iter().for_each(|&(one, other)| (is_gap[one][other], is_gap[other][one]) = (false, false));
            slack = slack.max((joints.len() - fixed.len()) as u32);
        }
        let closed = changes.iter().map(Vec::len).max().unwrap_or(0).max(1) as u32;
        let gaps =
            Self { orbit: orbit.clone(), joints, changes, is_gap: Arc::new(is_gap), slack, closed, is_strong: false };
        Self { is_strong: closed == 1 && 2.0 * gaps.reach() > model.slots() as f64, ..gaps }
    }

    /// About what it gives for a random position.
    pub fn reach(&self) -> f64 {
        let (gaps, all) = (self.is_gap.iter().flatten().filter(|&&is_gap| is_gap).count(), self.is_gap.len().pow(2));
        (self.joints.len() as f64 * (gaps as f64 / all as f64).sqrt() - f64::from(self.slack)) / f64::from(self.closed)
    }

    pub fn name(&self) -> String {
        format!("the gaps at {} joints, of which a move closes at most {}", self.joints.len(), self.closed)
    }

    #[inline(always)]
    fn gap(&self, joint: &[End; 2], value_in: &impl Fn(usize) -> Value) -> u32 {
        let sticker = |end: End| match end {
            None => self.is_gap.len() - 1,
            Some((slot, 0)) => value_in(slot) as usize,
            Some((slot, turn)) => self.orbit.turned(value_in(slot), turn) as usize,
        };
        self.is_gap[sticker(joint[0])][sticker(joint[1])].into()
    }

    pub fn count(&self, value_in: impl Fn(usize) -> Value) -> u32 {
        self.joints.iter().map(|joint| self.gap(joint, &value_in)).sum()
    }

    /// The count, after `step` has led to these values.
    #[inline(always)]
    pub fn after(&self, count: u32, step: Step, value_in: impl Fn(usize) -> Value) -> u32 {
        let changes = self.changes[step as usize].iter();
        changes.fold(count, |count, [made, broken]| count + self.gap(made, &value_in) - self.gap(broken, &value_in))
    }

    #[inline(always)]
    pub fn moves(&self, count: u32) -> u32 {
        let excess = count.saturating_sub(self.slack);
        if self.closed == 1 { excess } else { excess.div_ceil(self.closed) }
    }
}
