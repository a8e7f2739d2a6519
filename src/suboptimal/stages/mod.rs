//! Solves a permutation puzzle down a chain of subgroups, with a beam of many candidates from each stage to the next.
//!
//! Shortest stages need not add up to a short solution. So a stage lists the solutions of all its candidates together, in
//! the order of their total lengths, until it has enough for the next. The first stage's candidates are the start's
//! symmetric images and their inverses. With two stages this is Kociemba's algorithm (1992), and a wider beam finds a
//! shorter solution. Where any solution within a bound will do, the last stage instead takes each candidate as it comes,
//! so that the search can end at the first success.
//!
//! [`subgroups`] finds the chain, and a [`stage`] searches with the heuristics of the exact search.

mod stage;
mod subgroups;

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use itertools::Itertools;
pub use stage::StageState;
use stage::{MOST_LENGTH, Stage};

use super::Round;
use super::words::alphabet::{Alphabet, Letter, inverted, then};
use crate::control::{Limits, Stop};
use crate::group::{Model, Point, Symmetries};
use crate::platform::share;
use crate::search::{AnyHeuristic, Snapshot, Walker};
use crate::space::Step;

/// About what a candidate takes besides its element.
const CANDIDATE_BYTES: u64 = 400;
/// A stage's solutions are at most so many moves longer than its first.
const MOST_EXTRA_MOVES: u64 = 4;
/// Where letters cost different numbers of moves, the last stage lists one solution for each so many of the beam's width.
const WIDTH_PER_LAST_SOLUTION: usize = 64;
/// A stage uses all threads once one of its lengths has taken so many expansions.
const EXPANSIONS_ALONE: u64 = 2000;

pub type StageHeuristic = Arc<dyn AnyHeuristic<StageState>>;

/// Keeps the heuristic of each stage, and gets better ones as the searches earn them.
pub trait StageHeuristics: Send {
    /// Notes that a search of `model` has `expanded` so many nodes.
    fn spend(&mut self, model: &Arc<Model>, expanded: u64);

    /// The heuristic for a search of `model` that will expand about so many nodes.
    fn get(&mut self, model: &Arc<Model>, forecast: u64, limits: &Limits<'_>) -> Result<StageHeuristic, Stop>;

    /// What tables have taken for this start.
    fn seconds(&self) -> f64;

    fn bytes(&self) -> u64;
}

/// A symmetry, as a pull of points and as the letter that each letter is the image of.
struct View {
    points: Vec<Point>,
    originals: Vec<Letter>,
}

pub struct Stages {
    stages: Vec<Stage>,
    views: Vec<View>,
    walkers: Vec<Walkers>,
    /// About how long a beam of width 1 takes with no tables.
    pub seconds: f64,
}

struct Candidate {
    pull: Vec<Point>,
    word: Vec<Letter>,
    cost: u64,
    view: usize,
    is_inverted: bool,
    /// Its incremental state and value, by the heuristic of the stage that it waits for.
    value: Option<(Snapshot, u32)>,
}

/// One search with a beam of one `width`, for a solution that costs less than `bound`.
pub struct Attempt<'a> {
    pub alphabet: &'a Alphabet,
    pub heuristics: &'a mut dyn StageHeuristics,
    pub width: usize,
    pub bound: u64,
    /// Whether to end at the first such solution. The last stage then cannot wait for better tables between its lengths,
    /// so an earlier attempt with this bound must have earned them.
    pub takes_first: bool,
}

/// A stage's walkers, and the heuristic that they have.
#[derive(Default)]
struct Walkers(Option<StageHeuristic>, Vec<Walker<StageState>>);

/// What one thread needs to take a candidate through the last stage at once.
struct Finisher<'a> {
    stage: &'a Stage,
    heuristic: &'a StageHeuristic,
    walker: &'a mut Walker<StageState>,
}

impl Stages {
    /// It is `None` if the puzzle has no chain of small steps.
    pub fn new(model: &Model, alphabet: &Alphabet, limits: &Limits<'_>) -> Result<Option<Self>, Stop> {
        let Some((stages, seconds)) = subgroups::stages(model, alphabet, limits)? else { return Ok(None) };
        let letters = &stages[0].letters;
        let moves = letters.iter().map(|&letter| alphabet.permutation(model, letter)).collect();
        let view = |symmetry: &crate::group::Symmetry| {
            let mut originals = alphabet.letters().collect_vec();
            letters
                .iter()
                .zip(&symmetry.moves)
                .for_each(|(&letter, &image)| originals[letters[image] as usize] = letter);
            View { points: symmetry.points.clone(), originals }
        };
        let keeps_costs = |view: &View| {
            view.originals.iter().zip(&alphabet.costs).all(|(&own, &cost)| alphabet.costs[own as usize] == cost)
        };
        // Symmetries that give each stage the same letters would find the same solutions.
        let chain = |view: &View| {
            let of_stage = |stage: &Stage| {
                stage.letters.iter().map(|&letter| view.originals[letter as usize]).sorted_unstable().collect_vec()
            };
            stages.iter().map(of_stage).collect_vec()
        };
        let symmetries = Symmetries::of_moves(&Model { moves, ..model.clone() });
        let views = symmetries.all.iter().map(view).filter(keeps_costs).unique_by(chain).collect();
        Ok(Some(Self { walkers: stages.iter().map(|_| Walkers::default()).collect(), stages, views, seconds }))
    }

    /// The widest beam that fits so much `memory`.
    pub fn widest(alphabet: &Alphabet, memory: u64) -> usize {
        (memory / 4 / (CANDIDATE_BYTES + 2 * alphabet.points as u64)).max(1) as usize
    }

    /// A word for the element `fit`.
    pub fn solve(
        &mut self,
        fit: &[Point],
        mut attempt: Attempt<'_>,
        round: &mut Round<'_>,
    ) -> Result<Option<Vec<Letter>>, Stop> {
        let alphabet = attempt.alphabet;
        let is_reversible = alphabet
            .inverses
            .iter()
            .zip(&alphabet.costs)
            .all(|(&inverse, &cost)| alphabet.costs[inverse as usize] == cost);
        let root = |((view, View { points, .. }), is_inverted): ((usize, &View), bool)| {
            let image = then(&then(&inverted(points), fit), points);
            let pull = if is_inverted { image } else { inverted(&image) };
            Candidate { pull, word: Vec::new(), cost: 0, view, is_inverted, value: None }
        };
        let roots = self
            .views
            .iter()
            .enumerate()
            .cartesian_product([false, true].into_iter().take(1 + usize::from(is_reversible)));
        let mut beam = roots.map(root).collect_vec();
        for stage in 0..self.stages.len() {
            beam = self.through(stage, beam, &mut attempt, round)?;
        }
        Ok(beam.into_iter().min_by_key(|candidate| candidate.cost).map(
            |Candidate { word, view, is_inverted, .. }| {
                let word = word.into_iter().map(|letter| self.views[view].originals[letter as usize]).collect_vec();
                if is_inverted { alphabet.backwards(&word) } else { word }
            },
        ))
    }

    /// The candidates that the stage with this `number` makes of those in `beam`.
    fn through(
        &mut self,
        number: usize,
        mut beam: Vec<Candidate>,
        attempt: &mut Attempt<'_>,
        round: &mut Round<'_>,
    ) -> Result<Vec<Candidate>, Stop> {
        let (stage, Attempt { alphabet, heuristics, width, bound, takes_first }) = (&self.stages[number], attempt);
        let last = self.stages.last().filter(|_| *takes_first && number + 2 == self.stages.len());
        let (walkers, later_walkers) = self.walkers[number..].split_first_mut().expect("each stage has its walkers");
        let is_uneven = stage.letters.iter().any(|&letter| alphabet.costs[letter as usize] > 1);
        let wanted = if number + 1 < self.stages.len() {
            *width
        } else {
            1 + usize::from(is_uneven) * *width / WIDTH_PER_LAST_SOLUTION
        };
        let (mut next, mut total, mut end, mut expansions) = (Vec::new(), 0, *bound, [0_u64; 2]);
        let (found, asked) = (AtomicUsize::new(0), round.enough.map(|_| *bound));
        let is_in_reach = |candidate: &Candidate, total: u64| {
            total - candidate.cost < stage.too_many_letters(asked.map(|bound| bound.saturating_sub(candidate.cost)))
        };
        while found.load(Relaxed) < wanted && total < end {
            let forecast = expansions[1].saturating_pow(2).checked_div(expansions[0]).unwrap_or(0);
            let heuristic = heuristics.get(&stage.model, forecast, &round.limits)?;
            let last_heuristic = last.map(|last| heuristics.get(&last.model, 0, &round.limits)).transpose()?;
            if !walkers.have(&heuristic) {
                beam.iter_mut().for_each(|candidate| candidate.value = None);
            }
            let threads = if expansions[1] > EXPANSIONS_ALONE { round.limits.threads } else { 1 };
            let least = |candidate: &Candidate| {
                candidate.cost + candidate.value.as_ref().map_or(0, |(_, value)| u64::from(*value))
            };
            beam.retain_mut(|candidate| {
                candidate.value.get_or_insert_with(|| heuristic.evaluate(&stage.state(&candidate.pull)));
                least(candidate) < end && is_in_reach(candidate, total.max(least(candidate)))
            });
            let mut finishers = last.zip(last_heuristic.as_ref()).map(|(stage, heuristic)| {
                later_walkers[0].with(heuristic, threads).map(move |walker| Finisher { stage, heuristic, walker })
            });
            let worker = |walker| (walker, finishers.as_mut().and_then(Iterator::next), Vec::new());
            let mut workers = walkers.with(&heuristic, threads).map(worker).collect_vec();
            let Some(first) = beam.iter().map(least).min() else { break };
            total = total.max(first);

            let limits = round.limits;
            let is_due = |candidate: &&Candidate| least(candidate) <= total && is_in_reach(candidate, total);
            let due = beam.iter().filter(is_due).take_while(|_| found.load(Relaxed) < wanted);
            share(&mut workers, due, |(walker, finisher, longer), candidate| {
                let (root, snapshot) =
                    (&stage.state(&candidate.pull), &candidate.value.as_ref().expect("it has been evaluated").0);
                stage.each_solution(walker, (root, snapshot), (total - candidate.cost) as u32, &limits, &mut |steps| {
                    let new = candidate.after(alphabet, stage, steps);
                    let count = if let Some(finisher) = finisher {
                        longer.extend(finisher.finish(&new, alphabet, *bound, &limits)?);
                        if longer.is_empty() { 1 } else { wanted }
                    } else {
                        let is_kept =
                            new.cost < *bound && stage.next.as_ref().is_none_or(|chain| chain.has(new.pull.clone()));
                        longer.extend(is_kept.then_some(new));
                        usize::from(is_kept)
                    };
                    Ok(found.fetch_add(count, Relaxed) + count < wanted)
                })
            })?;
            expansions = [expansions[1], 0];
            for (walker, finisher, longer) in workers {
                expansions[1] += std::mem::take(&mut walker.expanded);
                if let Some(Finisher { stage, walker, .. }) = finisher {
                    *round.expanded += walker.expanded;
                    heuristics.spend(&stage.model, std::mem::take(&mut walker.expanded));
                }
                next.extend(longer);
            }
            *round.expanded += expansions[1];
            heuristics.spend(&stage.model, expansions[1]);
            total += 1;
            end = if found.load(Relaxed) == 0 { end } else { end.min(total + MOST_EXTRA_MOVES) };
        }
        Ok(next)
    }
}

impl Walkers {
    fn have(&self, heuristic: &StageHeuristic) -> bool {
        self.0.as_ref().is_some_and(|own| Arc::ptr_eq(own, heuristic))
    }

    /// A walker with this `heuristic` for each of so many `threads`.
    fn with(&mut self, heuristic: &StageHeuristic, threads: usize) -> std::slice::IterMut<'_, Walker<StageState>> {
        if !self.have(heuristic) {
            *self = Self(Some(heuristic.clone()), Vec::new());
        }
        self.1.resize_with(self.1.len().max(threads), || Walker::new(heuristic.evaluator()));
        self.1[..threads].iter_mut()
    }
}

impl Finisher<'_> {
    /// A whole solution that costs less than `bound` and begins as `candidate` does.
    ///
    /// The candidate need not be in the last subgroup. If it is not, the search just finds nothing within the bound, and
    /// that is sooner done than a test of membership.
    fn finish(
        &mut self,
        candidate: &Candidate,
        alphabet: &Alphabet,
        bound: u64,
        limits: &Limits<'_>,
    ) -> Result<Option<Candidate>, Stop> {
        let (stage, root) = (self.stage, self.stage.state(&candidate.pull));
        let (snapshot, value) = self.heuristic.evaluate(&root);
        let lengths = value..stage.too_many_letters(Some(bound.saturating_sub(candidate.cost))) as u32;
        for length in lengths {
            let mut solved = None;
            stage.each_solution(self.walker, (&root, &snapshot), length, limits, &mut |steps| {
                solved = Some(candidate.after(alphabet, stage, steps)).filter(|solved| solved.cost < bound);
                Ok(solved.is_none())
            })?;
            if solved.is_some() {
                return Ok(solved);
            }
        }
        Ok(None)
    }
}

impl Candidate {
    fn after(&self, alphabet: &Alphabet, stage: &Stage, steps: &[Step]) -> Self {
        let letters = steps.iter().map(|&step| stage.letters[step as usize]).collect_vec();
        let mut word = Vec::with_capacity(self.word.len() + MOST_LENGTH / 2);
        let (mut pull, mut before) = (self.pull.clone(), self.pull.clone());
        for &letter in &letters {
            std::mem::swap(&mut pull, &mut before);
            pull.iter_mut()
                .zip(&alphabet.pulls[letter as usize])
                .for_each(|(own, &from)| *own = before[usize::from(from)]);
        }
        word.extend(&self.word);
        alphabet.append(&mut word, &letters);
        Self { pull, cost: alphabet.cost(&word), word, view: self.view, is_inverted: self.is_inverted, value: None }
    }
}
