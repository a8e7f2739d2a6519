//! Pays for a table only when the searches have earned it.
//!
//! The ladder holds one rung's bound. It climbs when the work done on that rung, with what the rest
//! of the batch would add, reaches the price of a higher one. Work is reckoned from expansions and
//! not from the clock, so on one thread it climbs at the same points each time.

use std::path::Path;
use std::sync::Arc;

use crate::control::{Limits, Stop};
use crate::heuristic::cache::Keeper;
use crate::heuristic::{AnyGuide, Candidate, CandidateGenerator, Candidates, Table, TableSpec, cache};
use crate::space::Space;

/// Reading a table and checking its sum, on one thread.
const LOADED_BYTES_A_SECOND: f64 = 3e9;
/// A table that is built faster than this is not worth a file.
const WORTH_KEEPING_SECONDS: f64 = 1e-3;
/// An exact table ends all search, so it is bought at this fraction of its price.
const EXACT_DISCOUNT: f64 = 1.0 / 64.0;
/// A higher rung is preferred to the cheapest if it costs at most so many times as much.
const STRETCH: f64 = 3.0;

pub struct Selector<S: Space> {
    pub guide: Arc<AnyGuide<S>>,
    pub candidate: Candidate<S>,
    pub exact_only: bool,
    /// The rung's tables, by their keys.
    tables: Vec<(String, Table)>,
    above: Vec<Candidate<S>>,
    /// Those that have not been made yet.
    generators: Vec<(f64, CandidateGenerator<S>)>,
    /// For each rung above, once the cache has been asked.
    offers: Vec<Offer>,
    /// Seconds of search, and starts, on this rung.
    spent: f64,
    starts: u64,
    /// The seconds of search that the last allowance reckoned with, past and to come.
    due: f64,
    has_warned: bool,
}

#[derive(Clone, Copy, Default)]
struct Offer {
    seconds: f64,
    price: f64,
    peak_bytes: u64,
}

/// What `tables build` has done.
#[derive(Default)]
pub struct Stock {
    /// Each bound that is now in the cache, and its size.
    pub ready: Vec<(String, u64)>,
    /// The first above those that did not fit, and the memory that it needs.
    pub too_large: Option<(String, u64)>,
    pub unwritten: Option<std::io::Error>,
    /// What the whole cache takes now, if any bound is ready.
    pub cache_bytes: u64,
}

fn file_names<S: Space>(candidate: &Candidate<S>) -> Vec<String> {
    candidate.specs.iter().map(|spec| cache::name(&**spec)).collect()
}

impl<S: Space> Selector<S> {
    pub fn new(Candidates { first: candidate, generators }: Candidates<S>, exact_only: bool) -> Self {
        let guide = Arc::new((candidate.assemble)(Vec::new()));
        Self {
            guide,
            candidate,
            exact_only,
            tables: Vec::new(),
            above: Vec::new(),
            generators,
            due: 0.0,
            offers: Vec::new(),
            spent: 0.0,
            starts: 0,
            has_warned: false,
        }
    }

    /// Makes the surveys that so many `seconds` of search pay for.
    fn look_above(&mut self, seconds: f64) {
        for (_, survey) in self.generators.extract_if(.., |(price, _)| *price <= seconds) {
            self.above.extend(survey().into_iter().filter(|candidate| candidate.is_exact || !self.exact_only));
            self.above.sort_by(|one, other| one.speed().unwrap_or(0.0).total_cmp(&other.speed().unwrap_or(0.0)));
            self.offers.clear();
        }
    }

    /// The share of a search's time that `candidate` saves. Where speeds are not known, it is taken to be all.
    fn saving(&self, candidate: &Candidate<S>) -> f64 {
        self.candidate.speed().zip(candidate.speed()).map_or(1.0, |(own, other)| (1.0 - (own - other).exp()).max(0.0))
    }

    pub fn bytes(&self) -> u64 {
        self.tables.iter().map(|(_, table)| table.len() as u64).sum()
    }

    pub fn new_start(&mut self) {
        self.starts += 1;
    }

    pub fn spend(&mut self, seconds: f64) {
        self.spent += seconds;
    }

    /// Whether a bound that would end the search is out of reach.
    pub fn lacks_exact(&self, limits: &Limits<'_>) -> bool {
        self.above
            .iter()
            .zip(&self.offers)
            .any(|(candidate, offer)| candidate.is_exact && offer.peak_bytes > limits.memory)
    }

    fn held(&self, spec: &dyn TableSpec) -> Option<&Table> {
        let key = spec.key();
        self.tables.iter().find(|(held, _)| *held == key).map(|(_, table)| table)
    }

    fn offer(&self, candidate: &Candidate<S>, cache: Option<&Path>) -> Offer {
        let (mut seconds, mut bytes, mut peak_bytes) = (0.0, self.bytes(), 0);
        for spec in candidate.specs.iter().filter(|spec| self.held(&***spec).is_none()) {
            let (cost, is_cached) = (spec.cost(), cache.is_some_and(|folder| cache::has(folder, &**spec)));
            seconds += if is_cached { 5e-5 + cost.bytes as f64 / LOADED_BYTES_A_SECOND } else { cost.seconds };
            bytes += cost.bytes;
            peak_bytes = peak_bytes.max(bytes + if is_cached { 0 } else { cost.scratch_bytes });
        }
        Offer {
            seconds,
            price: seconds * if candidate.is_exact { EXACT_DISCOUNT } else { 1.0 / self.saving(candidate) },
            peak_bytes,
        }
    }

    /// The rungs that the limits allow, with their prices.
    fn affordable(&self, limits: &Limits<'_>) -> impl Iterator<Item = (usize, f64)> {
        let (memory, seconds) = (limits.memory, limits.seconds_left().min(limits.most_table_seconds));
        let offers = self.offers.iter().enumerate();
        offers
            .filter(move |(_, offer)| offer.peak_bytes <= memory && offer.seconds <= seconds)
            .map(|(candidate, offer)| (candidate, offer.price))
    }

    /// The seconds of search that are left before it is time to climb. The next round would take `forecast` expansions.
    pub fn allowance(&mut self, later_starts: u64, forecast: u64, cache: Option<&Path>, limits: &Limits<'_>) -> f64 {
        // A few starts say little of the rest, as some are a thousand times harder than others.
        let foreseen = 1.0 + later_starts as f64 / (self.starts + 3) as f64;
        // Where speeds are known, a round is not begun only to be paused. It may end early, with a solution.
        let ahead = self.candidate.speed().map_or(0.0, |_| 0.7 * forecast as f64 * self.candidate.node_seconds);
        self.due = (self.spent + ahead) * foreseen;
        self.look_above(self.due);
        if self.offers.len() != self.above.len() {
            self.offers = self.above.iter().map(|candidate| self.offer(candidate, cache)).collect();
        }
        let prices =
            self.affordable(limits).map(|(_, price)| price).chain(self.generators.iter().map(|(price, _)| *price));
        let left = (prices.fold(f64::INFINITY, f64::min) - self.due) / foreseen;
        if left > 0.0 { left + ahead / 0.7 } else { 0.0 }
    }

    /// The rung to climb to, and the memory that this takes.
    pub fn choose(&self, limits: &Limits<'_>) -> Option<(usize, u64)> {
        let cheapest = self.affordable(limits).map(|(_, price)| price).fold(f64::INFINITY, f64::min);
        // More work is likely to follow than is foreseen.
        let gain =
            |&(candidate, price): &(usize, f64)| (STRETCH * self.due - price) * self.saving(&self.above[candidate]);
        let (candidate, _) = match self.candidate.speed() {
            Some(_) => self
                .affordable(limits)
                .filter(|(_, price)| price.is_finite())
                .max_by(|one, other| gain(one).total_cmp(&gain(other)))?,
            None => self.affordable(limits).filter(|&(_, price)| price <= STRETCH * cheapest).last()?,
        };
        Some((candidate, self.offers[candidate].peak_bytes))
    }

    /// Takes a rung. One that proves too large or too slow is not tried again.
    pub fn climb(&mut self, candidate: usize, cache: Option<&Path>, limits: &Limits<'_>) -> Result<(), Stop> {
        self.offers.clear();
        let (next, mut unwritten) = (self.above.remove(candidate), None);
        let tables = self.obtain(&next, cache, Keeper::Search(&file_names(&next)), &mut unwritten, limits);
        if let (Some(error), Some(folder), false) = (unwritten, cache, self.has_warned) {
            self.has_warned = true;
            limits.warn(&format!("tables cannot be kept in {}: {error}", folder.display()));
        }
        self.tables = match tables {
            Err(Stop::Memory) => return Ok(()),
            tables => tables?,
        };
        self.guide = Arc::new((next.assemble)(self.tables.iter().map(|(_, table)| table.clone()).collect()));
        self.above.drain(..candidate);
        self.spent *= 1.0 - self.saving(&next);
        (self.starts, self.candidate) = (if next.speed().is_some() { self.starts } else { 1 }, next);
        Ok(())
    }

    fn obtain(
        &self,
        candidate: &Candidate<S>,
        cache: Option<&Path>,
        keeper: Keeper<'_>,
        unwritten: &mut Option<std::io::Error>,
        limits: &Limits<'_>,
    ) -> Result<Vec<(String, Table)>, Stop> {
        let (mut tables, mut limits) = (Vec::new(), limits.beside(self.bytes()));
        for spec in candidate.specs.iter().map(|spec| &**spec) {
            if let Some(table) = self.held(spec) {
                tables.push((spec.key(), table.clone()));
                continue;
            }
            let (cost, folder) = (spec.cost(), cache.filter(|_| spec.cost().seconds >= WORTH_KEEPING_SECONDS));
            let table = match folder.map(|folder| cache::load(folder, spec, &limits)).transpose()?.flatten() {
                Some(table) => table,
                None => {
                    limits.allow(cost.bytes + cost.scratch_bytes)?;
                    let table = spec.build(&limits)?;
                    if let Some(Err(error)) =
                        folder.map(|folder| cache::store(folder, spec, &table, keeper, &limits)).transpose()?
                    {
                        *unwritten = Some(error);
                    }
                    table
                }
            };
            limits = limits.beside(table.len() as u64);
            tables.push((spec.key(), table));
        }
        Ok(tables)
    }

    /// Fills the cache with every rung that fits the memory. The lower ones serve easy starts, as they load faster.
    pub fn stock(mut self, cache: Option<&Path>, limits: &Limits<'_>) -> Result<Stock, Stop> {
        self.look_above(f64::INFINITY);
        let mut stock = Stock::default();
        let fits = |candidate: &&Candidate<S>| self.offer(candidate, cache).peak_bytes <= limits.memory;
        // Where speeds are known, a rung is left out if a faster one costs little more.
        let is_outdone = |index: usize| {
            self.above[index].speed().is_some()
                && self.above[index + 1..]
                    .iter()
                    .filter(fits)
                    .any(|other| other.seconds() < 2.0 * self.above[index].seconds())
        };
        let is_kept =
            |candidate: &Candidate<S>| candidate.specs.iter().any(|spec| spec.cost().seconds >= WORTH_KEEPING_SECONDS);
        let candidates =
            self.above.iter().enumerate().filter(|&(index, candidate)| is_kept(candidate) && !is_outdone(index));
        let names: Vec<String> = candidates.clone().flat_map(|(_, candidate)| file_names(candidate)).collect();
        for (_, candidate) in candidates {
            let (needed, keeper) = (self.offer(candidate, cache).peak_bytes, Keeper::Build(&names));
            match limits
                .allow(needed)
                .and_then(|()| self.obtain(candidate, cache, keeper, &mut stock.unwritten, limits))
            {
                Err(Stop::Memory) => drop(stock.too_large.get_or_insert((candidate.name.clone(), needed))),
                tables => {
                    stock
                        .ready
                        .push((candidate.name.clone(), tables?.iter().map(|(_, table)| table.len() as u64).sum()));
                    stock.too_large = None;
                    if stock.unwritten.is_some() {
                        break;
                    }
                    // After each rung, so that a build which is stopped has protected what it finished.
                    match cache.map(|folder| cache::finish_build(folder, &names, limits.cache_size)).transpose() {
                        Ok(bytes) => stock.cache_bytes = bytes.unwrap_or(0),
                        // A cache that may only be read can have all the tables already.
                        Err(error) => limits.warn(&format!("these tables cannot be marked as built: {error}")),
                    }
                }
            }
        }
        Ok(stock)
    }
}
