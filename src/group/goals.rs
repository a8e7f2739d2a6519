//! Tests, counts and lists the positions that meet a model's goals.
//!
//! A goal that leaves slots or twists open is met by many positions. They are listed by backtracking: the slots are
//! filled one after another from each orbit's `Stock` of pieces.

use std::cmp::Reverse;
use std::ops::ControlFlow;

use hashbrown::HashMap;
use itertools::Itertools;

use super::{GoalConstraint, Model, NearGoal, Orbit, Value};

/// The pieces of one orbit that are not yet placed.
struct Stock {
    /// For each class, how many are left.
    left: Vec<usize>,
    /// For each kind, how many more there are than the goal names, and its classes.
    kinds: HashMap<u32, (isize, Vec<usize>)>,
    /// The classes that may stand where the goal names none.
    spare: Vec<usize>,
}

impl Stock {
    fn new(orbit: &Orbit, goal: &[GoalConstraint]) -> Self {
        let mut kinds: HashMap<u32, (isize, Vec<usize>)> = HashMap::new();
        for (index, class) in orbit.classes.iter().enumerate() {
            let (surplus, classes) = kinds.entry(class.kind).or_default();
            *surplus += class.count as isize;
            classes.push(index);
        }
        goal[orbit.slots.clone()]
            .iter()
            .filter_map(|constraint| constraint.kind)
            .for_each(|kind| kinds.entry(kind).or_default().0 -= 1);
        let spare = orbit.classes.iter().positions(|class| kinds[&class.kind].0 > 0).collect();
        Self { left: orbit.classes.iter().map(|class| class.count).collect(), kinds, spare }
    }

    /// The first value that is in stock and meets `constraint`, among the choices numbered `first` or later. Returns
    /// its number too, so that backtracking can go on from there.
    fn choice(&self, orbit: &Orbit, constraint: &GoalConstraint, first: usize) -> Option<(usize, Value)> {
        let classes = constraint.kind.map_or(&self.spare, |kind| &self.kinds[&kind].1);
        let turns = (orbit.orientations / constraint.modulus) as usize;
        (first..classes.len() * turns).find_map(|number| {
            let (index, turn) = (classes[number / turns], (number % turns) as u32);
            let class = &orbit.classes[index];
            let is_free = self.left[index] > 0 && (constraint.kind.is_some() || self.kinds[&class.kind].0 > 0);
            (is_free && constraint.suits(class) && (turn == 0 || class.modulus > 1))
                .then(|| (number, orbit.value(index, constraint.turn + turn * constraint.modulus)))
        })
    }

    /// Takes a piece from the stock if `by` is −1, and puts it back if `by` is 1.
    fn change(&mut self, orbit: &Orbit, constraint: &GoalConstraint, value: Value, by: isize) {
        let (class, _) = orbit.piece(value);
        self.left[class] = self.left[class].wrapping_add_signed(by);
        self.kinds.entry(orbit.classes[class].kind).or_default().0 += if constraint.kind.is_none() { by } else { 0 };
    }
}

/// The logarithm of the multinomial coefficient (Σ counts)! / Π counts!.
fn ln_orders(counts: impl Iterator<Item = usize>) -> f64 {
    let steps = counts.flat_map(|count| 1..=count).zip(1..);
    steps.map(|(own, all): (usize, usize)| (all as f64 / own as f64).ln()).sum()
}

impl Model {
    /// About how many positions the pieces can be put in, reachable or not.
    pub fn arrangements(&self) -> f64 {
        let of_orbit = |orbit: &Orbit| {
            let twisted: usize = orbit.classes[..orbit.twisted as usize].iter().map(|class| class.count).sum();
            ln_orders(orbit.classes.iter().map(|class| class.count))
                + twisted as f64 * f64::from(orbit.orientations).ln()
        };
        self.orbits.iter().map(of_orbit).sum::<f64>().exp()
    }

    #[inline]
    pub fn is_goal(&self, value_in: impl Fn(usize) -> Value) -> bool {
        if let Some(tolerance) = &self.tolerance {
            return tolerance.is_met(self, value_in);
        }
        self.goals.iter().any(|goal| {
            goal.iter().enumerate().all(|(slot, constraint)| self.orbit(slot).meets(value_in(slot), constraint))
        })
    }

    /// About how many positions [`visit_goals`](Self::visit_goals) visits.
    pub fn goal_count(&self) -> f64 {
        if let Some(tolerance) = &self.tolerance {
            return NearGoal::count(tolerance.near_goals(self));
        }
        let of_orbit = |orbit: &Orbit, goal: &[GoalConstraint]| {
            let stock = Stock::new(orbit, goal);
            let choices = |constraint: &GoalConstraint| {
                let classes = constraint.kind.map_or(&stock.spare, |kind| &stock.kinds[&kind].1);
                // The classes are in order: one whose twist matters is first.
                let has_twist = classes.first().is_some_and(|&class| orbit.classes[class].modulus > 1);
                let turns = if has_twist { (orbit.orientations / constraint.modulus).max(1) } else { 1 };
                let is_shared = constraint.kind.is_some() && classes.len() > 1;
                // Of one label's classes, those whose twist matters are mostly all asked for.
                f64::from(if is_shared { 1 } else { turns }).ln()
            };
            let surpluses = stock.kinds.values().map(|(surplus, _)| (*surplus).max(0) as usize).sorted_unstable();
            ln_orders(surpluses) + goal[orbit.slots.clone()].iter().map(choices).sum::<f64>()
        };
        self.goals.iter().map(|goal| self.orbits.iter().map(|orbit| of_orbit(orbit, goal)).sum::<f64>().exp()).sum()
    }

    /// Visits every position that meets a goal, some perhaps twice, until `visit` breaks.
    pub fn visit_goals(&self, visit: &mut dyn FnMut(&[Value]) -> ControlFlow<()>) -> ControlFlow<()> {
        if let Some(tolerance) = &self.tolerance {
            return tolerance.near_goals(self).try_for_each(|goal| goal.visit(visit));
        }
        for goal in &self.goals {
            let mut stocks: Vec<Stock> = self.orbits.iter().map(|orbit| Stock::new(orbit, goal)).collect();
            // The slots with the strictest constraints go first, so that no other slot takes a piece that they need.
            let order = (0..goal.len())
                .sorted_unstable_by_key(|&slot| (Reverse(goal[slot].modulus), goal[slot].kind.is_none(), slot))
                .collect_vec();
            let (mut values, mut chosen, mut first) = (vec![0; goal.len()], Vec::new(), 0);
            loop {
                let next = order
                    .get(chosen.len())
                    .map(|&slot| (slot, stocks[self.orbit_of[slot]].choice(self.orbit(slot), &goal[slot], first)));
                let (slot, by) = match next {
                    Some((slot, Some((number, value)))) => {
                        (values[slot], first) = (value, 0);
                        chosen.push(number);
                        (slot, -1)
                    }
                    end => {
                        if end.is_none() {
                            visit(&values)?;
                        }
                        let Some(last) = chosen.pop() else { break };
                        first = last + 1;
                        (order[chosen.len()], 1)
                    }
                };
                stocks[self.orbit_of[slot]].change(self.orbit(slot), &goal[slot], values[slot], by);
            }
        }
        ControlFlow::Continue(())
    }

    /// All the positions that meet a goal, unless they are more than `most`.
    pub fn few_goals(&self, most: usize) -> Option<Vec<Vec<Value>>> {
        let mut goals = Vec::new();
        let mut keep = |goal: &[Value]| {
            goals.push(goal.to_vec());
            if goals.len() > most { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        self.visit_goals(&mut keep).is_continue().then_some(goals)
    }
}
