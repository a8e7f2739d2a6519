//! The heuristic for a list of goals: the least of the goals' own heuristics.
//!
//! A solution reaches one of the goals, so it is no shorter than that goal's value, nor than the least. Each goal is a
//! [`Part`], whose heuristic is derived as if there were no other goal. Goals that are symmetric to each other get the
//! same tables, which are then built and held only once.

mod evaluator;

use std::sync::{Arc, Mutex};

use evaluator::Least;
use itertools::Itertools;

use super::candidate::{Candidate, CandidateGenerator, Candidates};
use super::table::Table;
use crate::group::{Model, Projection};
use crate::space::turns::{MovePruning, bytes};
use crate::space::{NO_STEP, State, Step, Turns};
use crate::wording::counted;

/// A longer list of goals gets no heuristic for each, as every one takes some memory and time.
pub const MOST_GOALS: usize = 256;
/// A goal's heuristic is good enough beside another goal's if its ln(speed) is at most this much lower.
const SPEED_TOLERANCE: f64 = 0.4;

/// One goal.
pub struct Part<T> {
    /// Whose candidates it uses.
    source: usize,
    /// Its own space, unless that differs from the whole puzzle's in nothing but the goal.
    image: Option<Image<T>>,
}

/// A permutation puzzle as one of its goals sees it. Its values must be bytes.
struct Image<T> {
    space: Turns<T>,
    /// For each slot, the slot of the real position that decides it, and the image of each value there.
    sources: Vec<(usize, [u8; 256])>,
    /// The image of each real step, and the real step of each image.
    renamings: [Vec<Step>; 2],
}

impl<T: State> Part<T> {
    pub fn on_board(source: usize) -> Self {
        Self { source, image: None }
    }

    /// Its search follows the real puzzle's `move_pruning`, so that all parts try the same sequences.
    pub fn in_group(models: &[Arc<Model>], projection: Projection, move_pruning: &MovePruning) -> Self {
        let Projection { model, sources, renaming } = projection;
        let as_bytes = |(from, values): (usize, Vec<u32>)| {
            (from, std::array::from_fn(|old| values.get(old).map_or(0, |&new| new as u8)))
        };
        let real = (0..renaming.len() as Step).sorted_unstable_by_key(|&step| renaming[step as usize]).collect();
        let image = Image {
            space: Turns::new(&models[model]).with_move_pruning(move_pruning.renamed(&renaming)),
            sources: sources.into_iter().map(as_bytes).collect(),
            renamings: [renaming, real],
        };
        Self { source: model, image: Some(image) }
    }

    fn state(&self, real: &T) -> T {
        let mut state = real.clone();
        if let Some(image) = &self.image {
            for (value, (from, images)) in bytemuck::cast_slice_mut(state.as_mut()).iter_mut().zip(&image.sources) {
                *value = images[usize::from(bytes(real)[*from])];
            }
        }
        state
    }

    fn step(&self, real: Step) -> Step {
        self.image.as_ref().filter(|_| real != NO_STEP).map_or(real, |image| image.renamings[0][real as usize])
    }

    fn real_step(&self, step: Step) -> Step {
        self.image.as_ref().map_or(step, |image| image.renamings[1][step as usize])
    }
}

/// The candidates for `parts`, from those of their `sources`.
pub fn candidates<T: State>(parts: Vec<Part<T>>, sources: Vec<Candidates<T>>) -> Candidates<T> {
    let parts: Arc<[Part<T>]> = parts.into();
    let (firsts, generators): (Vec<_>, Vec<_>) =
        sources.into_iter().map(|own| (own.first, own.generators.into_iter())).unzip();
    let (first, mut waiting, mut generators) = (combined(&parts, firsts.clone(), 0), generators, Vec::new());
    let firsts: Arc<[Candidate<T>]> = firsts.into();
    // The sources' first generators make one list of candidates, and so on. They run one at a time, each when the search
    // has paid for it too, so that the limits are checked between them.
    while let own = waiting.iter_mut().map(Iterator::next).collect_vec()
        && own.iter().any(Option::is_some)
    {
        let (lists, mut seconds) = (Arc::new(Mutex::new(Vec::new())), 0.0);
        for generator in own {
            seconds += generator.as_ref().map_or(0.0, |generator| generator.seconds);
            let (lists, parts, firsts) = (lists.clone(), parts.clone(), firsts.clone());
            let generate = move || {
                let mut lists = lists.lock().expect("no generator has panicked");
                lists.push(generator.map_or(Vec::new(), |generator| (generator.generate)()));
                if lists.len() == firsts.len() { matched(&parts, &firsts, &lists) } else { Vec::new() }
            };
            generators.push(CandidateGenerator { seconds, generate: Box::new(generate) });
        }
    }
    Candidates { first, generators }
}

/// Gives each candidate of the longest list the cheapest of each other list that is about as fast, or else its fastest.
fn matched<T: State>(
    parts: &Arc<[Part<T>]>,
    firsts: &[Candidate<T>],
    lists: &[Vec<Candidate<T>>],
) -> Vec<Candidate<T>> {
    let Some(leader) = lists.iter().rev().position_max_by_key(|list| list.len()).map(|place| lists.len() - 1 - place)
    else {
        return Vec::new();
    };
    let with_others = |lead: &Candidate<T>| {
        let suiting = |(source, (list, first)): (usize, (&Vec<Candidate<T>>, &Candidate<T>))| {
            let fast = list.iter().filter(|own| own.ln_speed() + SPEED_TOLERANCE >= lead.ln_speed());
            let cheapest = fast.min_by(|one, other| one.build_seconds().total_cmp(&other.build_seconds()));
            let fastest = || list.iter().max_by(|one, other| one.ln_speed().total_cmp(&other.ln_speed()));
            if source == leader { lead } else { cheapest.or_else(fastest).unwrap_or(first) }.clone()
        };
        combined(parts, lists.iter().zip(firsts).enumerate().map(suiting).collect(), leader)
    };
    lists[leader].iter().map(with_others).collect()
}

/// The least of one `chosen` candidate for each source. It is named after the `leader`'s.
fn combined<T: State>(parts: &Arc<[Part<T>]>, chosen: Vec<Candidate<T>>, leader: usize) -> Candidate<T> {
    let mut specs = indexmap::IndexMap::new();
    let mut places_of = |candidate: &Candidate<T>| {
        candidate.specs.iter().map(|spec| specs.insert_full(spec.key(), spec.clone()).0).collect_vec()
    };
    let (places, parts) = (chosen.iter().map(&mut places_of).collect_vec(), parts.clone());
    Candidate {
        name: format!("least-{}", chosen[leader].name),
        description: format!("the least, over {}, of {}", counted(parts.len(), "goal"), chosen[leader].description),
        specs: specs.into_values().collect(),
        is_exact: false,
        node_seconds: parts.iter().map(|part| chosen[part.source].node_seconds).sum(),
        ln_pruning: chosen.iter().map(|candidate| candidate.ln_pruning).fold(f64::INFINITY, f64::min),
        sequences: None,
        assemble: Arc::new(move |tables: Vec<Table>| {
            let assemble = |(candidate, places): (&Candidate<T>, &Vec<usize>)| {
                (candidate.assemble)(places.iter().map(|&place| tables[place].clone()).collect())
            };
            Arc::new(Least { parts: parts.clone(), heuristics: chosen.iter().zip(&places).map(assemble).collect() })
        }),
    }
}
