//! The space of a layout: pieces in slots, which slide or are shuffled.

use hashbrown::HashMap;

use super::subsets::arrangements;
use super::{ANY, Class, EMPTY, Grid, Layout, Moves, NO_STEP, NOWHERE, Packing, Space, State, Step};
use crate::control::Stop;

pub struct Slots<T> {
    pub packing: Packing,
    mover: Mover,
    /// For each step.
    undo: Vec<Step>,
    /// For each step, where it alone decides which steps can follow: those, and how many they are.
    followers: Vec<([Step; 3], u32)>,
    goals: Vec<Pattern<T>>,
    goal_count: f64,
}

enum Mover {
    Slides { grid: Grid, forwards: Slides, backwards: Slides },
    Shuffles { forwards: Vec<Shuffle>, backwards: Vec<Shuffle> },
}

struct Pattern<T> {
    mask: T,
    value: T,
    /// The slots that may hold anything, and the pieces that are left for them, in ascending order.
    open: Vec<usize>,
    unplaced: Vec<Class>,
}

impl<T: State> Slots<T> {
    pub fn new(layout: &Layout) -> Self {
        let packing = layout.packing();
        let (mover, undo) = match &layout.moves {
            Moves::Slides(grid) => slides(grid, layout.counts[0]),
            Moves::Shuffles(pulls) => shuffles(pulls, packing),
        };
        let pattern = |goal: &Vec<Class>| {
            let unplaced = layout.unplaced(goal).into_iter().zip(0..);
            Pattern {
                mask: packing.pack(goal.iter().map(|&class| if class == ANY { 0 } else { packing.full() })),
                value: packing.pack(goal.iter().map(|&class| if class == ANY { 0 } else { class })),
                open: (0..goal.len()).filter(|&slot| goal[slot] == ANY).collect(),
                unplaced: unplaced.flat_map(|(count, class)| std::iter::repeat_n(class, count)).collect(),
            }
        };
        let goal_count = layout.goals.iter().map(|goal| arrangements(&layout.unplaced(goal))).sum();
        let followers = match &mover {
            Mover::Slides { forwards, .. } if forwards.one_empty => {
                (0..).zip(&undo).map(|(last, &undo)| forwards.followers(last, undo)).collect()
            }
            _ => Vec::new(),
        };
        Self { packing, mover, undo, followers, goals: layout.goals.iter().map(pattern).collect(), goal_count }
    }

    #[inline(always)]
    fn each_step(&self, state: &T, visit: impl FnMut(Step)) {
        match &self.mover {
            Mover::Slides { forwards, .. } => forwards.each(self.packing, state, visit),
            Mover::Shuffles { forwards, .. } => (0..forwards.len() as Step).for_each(visit),
        }
    }
}

impl<T: State> Space for Slots<T> {
    type State = T;

    #[inline(always)]
    fn successors(&self, state: &T, mut visit: impl FnMut(Step, T)) {
        self.each_step(
            state,
            #[inline(always)]
            |step| visit(step, self.apply(state, step)),
        );
    }

    #[inline(always)]
    fn predecessors(&self, state: &T, mut visit: impl FnMut(T)) {
        match &self.mover {
            Mover::Slides { backwards, .. } => {
                backwards.each(self.packing, state, |step| visit(self.apply(state, step)))
            }
            Mover::Shuffles { backwards, .. } => backwards.iter().for_each(|shuffle| visit(shuffle.apply(state))),
        }
    }

    #[inline(always)]
    fn continuations(&self, state: &T, last: Step, tag: u32, steps: &mut Vec<(u32, Step)>) {
        if let Some(&(followers, count)) = self.followers.get(last as usize) {
            // Writing all three and taking some back needs no branch on how many there are.
            let end = steps.len() + count as usize;
            steps.extend(followers.map(|step| (tag, step)));
            return steps.truncate(end);
        }
        let undo = self.undo.get(last as usize).copied();
        self.each_step(state, |step| steps.extend((Some(step) != undo).then_some((tag, step))));
    }

    #[inline(always)]
    fn apply(&self, state: &T, step: Step) -> T {
        match &self.mover {
            Mover::Slides { grid, .. } => {
                let ((from, to), mut next) = (grid.ends(step), state.clone());
                let class = self.packing.get(state, from);
                self.packing.toggle(&mut next, from, class);
                self.packing.toggle(&mut next, to, class);
                next
            }
            Mover::Shuffles { forwards, .. } => forwards[step as usize].apply(state),
        }
    }

    #[inline(always)]
    fn is_goal(&self, state: &T) -> bool {
        self.goals.iter().any(|goal| {
            let wanted = goal.mask.as_ref().iter().zip(goal.value.as_ref());
            state.as_ref().iter().zip(wanted).all(|(word, (mask, value))| word & mask == *value)
        })
    }

    fn goal_count(&self) -> f64 {
        self.goal_count
    }

    fn each_goal(&self, mut visit: impl FnMut(T) -> Result<(), Stop>) -> Result<(), Stop> {
        for goal in &self.goals {
            let mut pieces = goal.unplaced.clone();
            loop {
                let mut state = goal.value.clone();
                goal.open.iter().zip(&pieces).for_each(|(&slot, &class)| self.packing.toggle(&mut state, slot, class));
                visit(state)?;
                if !next_arrangement(&mut pieces) {
                    break;
                }
            }
        }
        Ok(())
    }
}

/// Steps to the next order in a dictionary's, if there is one.
fn next_arrangement(pieces: &mut [Class]) -> bool {
    let Some(rise) = pieces.windows(2).rposition(|pair| pair[0] < pair[1]) else { return false };
    let larger = pieces.iter().rposition(|&piece| piece > pieces[rise]).expect("the piece after the rise is larger");
    pieces.swap(rise, larger);
    pieces[rise + 1..].reverse();
    true
}

struct Slides {
    /// For each slot and direction, the step that enters the slot, or [`NO_STEP`].
    entering: Vec<[Step; 4]>,
    one_empty: bool,
}

fn slides(grid: &Grid, empty: usize) -> (Mover, Vec<Step>) {
    let none = || Slides { entering: vec![[NO_STEP; 4]; grid.places.len()], one_empty: empty == 1 };
    let (mut forwards, mut backwards, mut undo) = (none(), none(), vec![NO_STEP; grid.places.len() * 4]);
    for (from, beside) in grid.beside.iter().enumerate() {
        for &way in grid.directions.iter().filter(|&&way| beside[way as usize] != NOWHERE) {
            let to = beside[way as usize] as usize;
            let (step, back) = (Grid::step(from, way), Grid::step(to, way.opposite()));
            forwards.entering[to][way as usize] = step;
            backwards.entering[from][way.opposite() as usize] = back;
            undo[step as usize] = back;
        }
    }
    (Mover::Slides { grid: grid.clone(), forwards, backwards }, undo)
}

impl Slides {
    /// The steps into the slot that `last` has left. One of the four ways leads back, so three are the most.
    fn followers(&self, last: Step, undo: Step) -> ([Step; 3], u32) {
        let steps = self.entering[last as usize / 4].into_iter().filter(|&step| step != NO_STEP && step != undo);
        let mut followers = [NO_STEP; 3];
        let count = followers.iter_mut().zip(steps).map(|(follower, step)| *follower = step).count();
        (followers, count as u32)
    }

    #[inline(always)]
    fn each<T: State>(&self, packing: Packing, state: &T, mut visit: impl FnMut(Step)) {
        let Some(first) = packing.next_empty(state, 0) else { return };
        for direction in 0..4 {
            let mut to = first;
            loop {
                let step = self.entering[to][direction];
                if step != NO_STEP && packing.get(state, step as usize / 4) != EMPTY {
                    visit(step);
                }
                match if self.one_empty { None } else { packing.next_empty(state, to + 1) } {
                    Some(empty) => to = empty,
                    None => break,
                }
            }
        }
    }
}

/// A permutation, as the groups of fields that travel equally far.
struct Shuffle(Vec<Shift>);

struct Shift {
    from_word: u32,
    to_word: u32,
    rotation: u32,
    /// The fields, where they arrive.
    mask: u64,
}

fn shuffles(pulls: &[Vec<usize>], packing: Packing) -> (Mover, Vec<Step>) {
    let steps: HashMap<&[usize], Step> = pulls.iter().map(Vec::as_slice).zip(0..).collect();
    let (mut forwards, mut backwards, mut undo) = (Vec::new(), Vec::new(), Vec::new());
    for pull in pulls {
        let mut inverse = vec![0; pull.len()];
        pull.iter().enumerate().for_each(|(to, &from)| inverse[from] = to);
        forwards.push(Shuffle::new(pull, packing));
        backwards.push(Shuffle::new(&inverse, packing));
        undo.push(steps.get(inverse.as_slice()).copied().unwrap_or(NO_STEP));
    }
    (Mover::Shuffles { forwards, backwards }, undo)
}

impl Shuffle {
    fn new(pull: &[usize], packing: Packing) -> Self {
        let mut masks: HashMap<_, u64> = HashMap::new();
        for (to, &from) in pull.iter().enumerate() {
            let ((from_word, from_bit), (to_word, to_bit)) = (packing.locate(from), packing.locate(to));
            let travel = (from_word as u32, to_word as u32, to_bit.wrapping_sub(from_bit) % 64);
            *masks.entry(travel).or_insert(0) |= u64::from(packing.full()) << to_bit;
        }
        let shift = |((from_word, to_word, rotation), mask)| Shift { from_word, to_word, rotation, mask };
        Self(masks.into_iter().map(shift).collect())
    }

    #[inline(always)]
    fn apply<T: State>(&self, state: &T) -> T {
        let mut next = T::zero(state.as_ref().len());
        for shift in &self.0 {
            let word = state.as_ref()[T::index(shift.from_word as usize)];
            next.as_mut()[T::index(shift.to_word as usize)] |= word.rotate_left(shift.rotation) & shift.mask;
        }
        next
    }
}
