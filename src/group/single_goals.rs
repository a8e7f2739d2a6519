//! Splits a model with several goals into models with one goal each.
//!
//! A list of goals tells apart all pieces that any of them names, so it may have countless solved positions and no
//! symmetry. One goal alone tells fewer pieces apart. Where a symmetry of the moves takes one goal to another, with the
//! pieces renamed, the two share a model and so their tables.

use std::sync::Arc;

use indexmap::IndexSet;
use itertools::Itertools;
use num_integer::Integer;

use super::{Class, GoalConstraint, Model, Orbit, Symmetries, Value};

/// Maps the positions of a model to those of one of its goals. A sequence of moves leads to that goal exactly if, once
/// it is renamed, it solves the image.
pub struct Projection {
    /// The place of the goal's model among all.
    pub model: usize,
    /// For each slot of the image, the slot that decides it, and the image of each value there.
    pub sources: Vec<(usize, Vec<Value>)>,
    /// The image of each move.
    pub renaming: Vec<u32>,
}

/// The different models of the single goals, and a projection for each goal. The model must have no move constraints.
pub fn single_goals(model: &Model) -> (Vec<Arc<Model>>, Vec<Projection>) {
    let symmetries = Symmetries::of_moves(model);
    let (places, firsts) = (model.points().collect_vec(), model.first_points());
    // Beside each model stand the stickers of its solved position, if it has only one.
    let (mut models, mut projections) = (Vec::<(Arc<Model>, Option<Vec<usize>>)>::new(), Vec::new());
    for goal in &model.goals {
        let (own, values) = with_one_goal(model, goal);
        let (stickers, own_firsts) = (goal_stickers(&own), own.first_values());
        let shared = models.iter().enumerate().cartesian_product(0..symmetries.all.len()).find_map(
            |((place, known), symmetry)| {
                let points = &symmetries.all[symmetry].points;
                let renamed = renamed_stickers(stickers.as_ref()?, points, known.1.as_ref()?)?;
                let known_firsts = known.0.first_values();
                let source = |slot: usize| {
                    let (from, turn) = places[usize::from(points[firsts[slot]])];
                    let sticker =
                        |&value: &Value| own_firsts[own.orbit_of[from]] + own.orbit(from).turned(value, turn) as usize;
                    let images = values[own.orbit_of[from]]
                        .iter()
                        .map(|value| renamed[sticker(value)] - known_firsts[own.orbit_of[slot]]);
                    (from, images.map(|image| image as Value).collect())
                };
                let sources = (0..own.slots()).map(source).collect();
                Some(Projection { model: place, sources, renaming: symmetries.renaming(model, symmetry) })
            },
        );
        projections.push(shared.unwrap_or_else(|| {
            let sources = own.orbit_of.iter().enumerate().map(|(slot, &orbit)| (slot, values[orbit].clone())).collect();
            models.push((Arc::new(own), stickers));
            Projection { model: models.len() - 1, sources, renaming: symmetries.renaming(model, 0) }
        }));
    }
    (models.into_iter().map(|(model, _)| model).collect(), projections)
}

/// The model that tells apart only what `goal` does, and for each orbit what becomes of each value.
fn with_one_goal(model: &Model, goal: &[GoalConstraint]) -> (Model, Vec<Vec<Value>>) {
    let (mut orbits, mut constraints, mut values) = (Vec::new(), Vec::new(), Vec::new());
    for orbit in &model.orbits {
        let goal = &goal[orbit.slots.clone()];
        let named: IndexSet<u32> = goal.iter().filter_map(|constraint| constraint.kind).collect();
        let renamed = |kind: u32| named.get_index_of(&kind).unwrap_or(named.len()) as u32;
        // As everywhere, the classes whose twist matters sort first.
        let merged = |class: &Class| {
            let asking = goal.iter().filter(|constraint| constraint.kind.is_none_or(|kind| kind == class.kind));
            let modulus = asking.fold(1, |modulus, constraint| constraint.modulus.lcm(&modulus)).gcd(&class.modulus);
            (modulus == 1, renamed(class.kind), modulus)
        };
        let keys = orbit.classes.iter().map(merged).collect_vec();
        let sorted = keys.iter().copied().sorted_unstable().dedup().collect_vec();
        let class = |&key @ (_, kind, modulus): &(bool, u32, u32)| {
            let count =
                orbit.classes.iter().zip(&keys).filter(|(_, own)| **own == key).map(|(class, _)| class.count).sum();
            Class { kind, modulus, count }
        };
        let twisted = sorted.iter().filter(|(is_plain, ..)| !is_plain).count() as u32;
        let own = Orbit { classes: sorted.iter().map(class).collect(), twisted, ..orbit.clone() };
        let value = |(class, turn): (usize, u32)| own.value(sorted.partition_point(|key| *key < keys[class]), turn);
        values.push((0..orbit.values()).map(|old| value(orbit.piece(old))).collect());
        constraints
            .extend(goal.iter().map(|constraint| GoalConstraint { kind: constraint.kind.map(renamed), ..*constraint }));
        orbits.push(own);
    }
    (Model { orbits, goals: vec![constraints], ..model.clone() }, values)
}

/// The sticker at each point of the solved position, if there is just one. They are numbered through all orbits.
fn goal_stickers(model: &Model) -> Option<Vec<usize>> {
    let (goal, firsts) = (model.few_goals(1)?.pop()?, model.first_values());
    let stickers = model.stickers(&goal).into_iter().zip(model.points());
    Some(stickers.map(|(value, (slot, _))| firsts[model.orbit_of[slot]] + value as usize).collect())
}

/// The one-to-one renaming of stickers by which `stickers`, pulled along `points`, become `wanted`, if there is one.
fn renamed_stickers(stickers: &[usize], points: &[super::Point], wanted: &[usize]) -> Option<Vec<usize>> {
    let mut renamed = vec![None; 1 + stickers.iter().max()?];
    for (&point, &wanted) in points.iter().zip(wanted) {
        (*renamed[stickers[usize::from(point)]].get_or_insert(wanted) == wanted).then_some(())?;
    }
    renamed.into_iter().collect::<Option<Vec<usize>>>().filter(|renamed| renamed.iter().all_unique())
}
