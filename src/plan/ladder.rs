//! Pays for a table only when the searches have earned it.
//!
//! The ladder holds one rung's bound. It climbs when the work done on that rung, with what the rest
//! of the batch would add, reaches the price of a higher one. Work is reckoned from expansions and
//! not from the clock, so on one thread it climbs at the same points each time.

use std::path::Path;
use std::sync::Arc;

use crate::bound::cache::Keeper;
use crate::bound::{AnyGuide, Bounds, Recipe, Rung, Survey, Table, cache};
use crate::control::{Stop, Watch};
use crate::space::Space;

/// Reading a table and checking its sum, on one thread.
const LOADED_BYTES_A_SECOND: f64 = 3e9;
/// A table that is built faster than this is not worth a file.
const WORTH_KEEPING_SECONDS: f64 = 1e-3;
/// An exact table ends all search, so it is bought at this fraction of its price.
const EXACT_DISCOUNT: f64 = 1.0 / 64.0;
/// A higher rung is preferred to the cheapest if it costs at most so many times as much.
const STRETCH: f64 = 3.0;

pub struct Ladder<S: Space> {
    pub guide: Arc<AnyGuide<S>>,
    pub rung: Rung<S>,
    pub exact_only: bool,
    /// The rung's tables, by their keys.
    tables: Vec<(String, Table)>,
    above: Vec<Rung<S>>,
    /// Those that have not been made yet.
    surveys: Vec<(f64, Survey<S>)>,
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

fn file_names<S: Space>(rung: &Rung<S>) -> Vec<String> {
    rung.recipes.iter().map(|recipe| cache::name(&**recipe)).collect()
}

impl<S: Space> Ladder<S> {
    pub fn new(Bounds { first: rung, surveys }: Bounds<S>, exact_only: bool) -> Self {
        let guide = Arc::new((rung.assemble)(Vec::new()));
        Self {
            guide,
            rung,
            exact_only,
            tables: Vec::new(),
            above: Vec::new(),
            surveys,
            due: 0.0,
            offers: Vec::new(),
            spent: 0.0,
            starts: 0,
            has_warned: false,
        }
    }

    /// Makes the surveys that so many `seconds` of search pay for.
    fn look_above(&mut self, seconds: f64) {
        for (_, survey) in self.surveys.extract_if(.., |(price, _)| *price <= seconds) {
            self.above.extend(survey().into_iter().filter(|rung| rung.is_exact || !self.exact_only));
            self.above.sort_by(|one, other| one.speed().unwrap_or(0.0).total_cmp(&other.speed().unwrap_or(0.0)));
            self.offers.clear();
        }
    }

    /// The share of a search's time that `rung` saves. Where speeds are not known, it is taken to be all.
    fn saving(&self, rung: &Rung<S>) -> f64 {
        self.rung.speed().zip(rung.speed()).map_or(1.0, |(own, other)| (1.0 - (own - other).exp()).max(0.0))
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
    pub fn lacks_exact(&self, watch: &Watch<'_>) -> bool {
        self.above.iter().zip(&self.offers).any(|(rung, offer)| rung.is_exact && offer.peak_bytes > watch.memory)
    }

    fn held(&self, recipe: &dyn Recipe) -> Option<&Table> {
        let key = recipe.key();
        self.tables.iter().find(|(held, _)| *held == key).map(|(_, table)| table)
    }

    fn offer(&self, rung: &Rung<S>, cache: Option<&Path>) -> Offer {
        let (mut seconds, mut bytes, mut peak_bytes) = (0.0, self.bytes(), 0);
        for recipe in rung.recipes.iter().filter(|recipe| self.held(&***recipe).is_none()) {
            let (cost, is_cached) = (recipe.cost(), cache.is_some_and(|folder| cache::has(folder, &**recipe)));
            seconds += if is_cached { 5e-5 + cost.bytes as f64 / LOADED_BYTES_A_SECOND } else { cost.seconds };
            bytes += cost.bytes;
            peak_bytes = peak_bytes.max(bytes + if is_cached { 0 } else { cost.scratch_bytes });
        }
        Offer {
            seconds,
            price: seconds * if rung.is_exact { EXACT_DISCOUNT } else { 1.0 / self.saving(rung) },
            peak_bytes,
        }
    }

    /// The rungs that the limits allow, with their prices.
    fn affordable(&self, watch: &Watch<'_>) -> impl Iterator<Item = (usize, f64)> {
        let (memory, seconds) = (watch.memory, watch.seconds_left().min(watch.most_table_seconds));
        let offers = self.offers.iter().enumerate();
        offers
            .filter(move |(_, offer)| offer.peak_bytes <= memory && offer.seconds <= seconds)
            .map(|(rung, offer)| (rung, offer.price))
    }

    /// The seconds of search that are left before it is time to climb. The next round would take `forecast` expansions.
    pub fn allowance(&mut self, later_starts: u64, forecast: u64, cache: Option<&Path>, watch: &Watch<'_>) -> f64 {
        // A few starts say little of the rest, as some are a thousand times harder than others.
        let foreseen = 1.0 + later_starts as f64 / (self.starts + 3) as f64;
        // Where speeds are known, a round is not begun only to be paused. It may end early, with a solution.
        let ahead = self.rung.speed().map_or(0.0, |_| 0.7 * forecast as f64 * self.rung.node_seconds);
        self.due = (self.spent + ahead) * foreseen;
        self.look_above(self.due);
        if self.offers.len() != self.above.len() {
            self.offers = self.above.iter().map(|rung| self.offer(rung, cache)).collect();
        }
        let prices = self.affordable(watch).map(|(_, price)| price).chain(self.surveys.iter().map(|(price, _)| *price));
        let left = (prices.fold(f64::INFINITY, f64::min) - self.due) / foreseen;
        if left > 0.0 { left + ahead / 0.7 } else { 0.0 }
    }

    /// The rung to climb to, and the memory that this takes.
    pub fn choose(&self, watch: &Watch<'_>) -> Option<(usize, u64)> {
        let cheapest = self.affordable(watch).map(|(_, price)| price).fold(f64::INFINITY, f64::min);
        // More work is likely to follow than is foreseen.
        let gain = |&(rung, price): &(usize, f64)| (STRETCH * self.due - price) * self.saving(&self.above[rung]);
        let (rung, _) = match self.rung.speed() {
            Some(_) => self
                .affordable(watch)
                .filter(|(_, price)| price.is_finite())
                .max_by(|one, other| gain(one).total_cmp(&gain(other)))?,
            None => self.affordable(watch).filter(|&(_, price)| price <= STRETCH * cheapest).last()?,
        };
        Some((rung, self.offers[rung].peak_bytes))
    }

    /// Takes a rung. One that proves too large or too slow is not tried again.
    pub fn climb(&mut self, rung: usize, cache: Option<&Path>, watch: &Watch<'_>) -> Result<(), Stop> {
        self.offers.clear();
        let (next, mut unwritten) = (self.above.remove(rung), None);
        let tables = self.obtain(&next, cache, Keeper::Search(&file_names(&next)), &mut unwritten, watch);
        if let (Some(error), Some(folder), false) = (unwritten, cache, self.has_warned) {
            self.has_warned = true;
            watch.warn(&format!("tables cannot be kept in {}: {error}", folder.display()));
        }
        self.tables = match tables {
            Err(Stop::Memory) => return Ok(()),
            tables => tables?,
        };
        self.guide = Arc::new((next.assemble)(self.tables.iter().map(|(_, table)| table.clone()).collect()));
        self.above.drain(..rung);
        self.spent *= 1.0 - self.saving(&next);
        (self.starts, self.rung) = (if next.speed().is_some() { self.starts } else { 1 }, next);
        Ok(())
    }

    fn obtain(
        &self,
        rung: &Rung<S>,
        cache: Option<&Path>,
        keeper: Keeper<'_>,
        unwritten: &mut Option<std::io::Error>,
        watch: &Watch<'_>,
    ) -> Result<Vec<(String, Table)>, Stop> {
        let (mut tables, mut watch) = (Vec::new(), watch.beside(self.bytes()));
        for recipe in rung.recipes.iter().map(|recipe| &**recipe) {
            if let Some(table) = self.held(recipe) {
                tables.push((recipe.key(), table.clone()));
                continue;
            }
            let (cost, folder) = (recipe.cost(), cache.filter(|_| recipe.cost().seconds >= WORTH_KEEPING_SECONDS));
            let table = match folder.map(|folder| cache::load(folder, recipe, &watch)).transpose()?.flatten() {
                Some(table) => table,
                None => {
                    watch.allow(cost.bytes + cost.scratch_bytes)?;
                    let table = recipe.build(&watch)?;
                    if let Some(Err(error)) =
                        folder.map(|folder| cache::store(folder, recipe, &table, keeper, &watch)).transpose()?
                    {
                        *unwritten = Some(error);
                    }
                    table
                }
            };
            watch = watch.beside(table.len() as u64);
            tables.push((recipe.key(), table));
        }
        Ok(tables)
    }

    /// Fills the cache with every rung that fits the memory. The lower ones serve easy starts, as they load faster.
    pub fn stock(mut self, cache: Option<&Path>, watch: &Watch<'_>) -> Result<Stock, Stop> {
        self.look_above(f64::INFINITY);
        let mut stock = Stock::default();
        let fits = |rung: &&Rung<S>| self.offer(rung, cache).peak_bytes <= watch.memory;
        // Where speeds are known, a rung is left out if a faster one costs little more.
        let is_outdone = |index: usize| {
            self.above[index].speed().is_some()
                && self.above[index + 1..]
                    .iter()
                    .filter(fits)
                    .any(|other| other.seconds() < 2.0 * self.above[index].seconds())
        };
        let is_kept = |rung: &Rung<S>| rung.recipes.iter().any(|recipe| recipe.cost().seconds >= WORTH_KEEPING_SECONDS);
        let rungs = self.above.iter().enumerate().filter(|&(index, rung)| is_kept(rung) && !is_outdone(index));
        let names: Vec<String> = rungs.clone().flat_map(|(_, rung)| file_names(rung)).collect();
        for (_, rung) in rungs {
            let (needed, keeper) = (self.offer(rung, cache).peak_bytes, Keeper::Build(&names));
            match watch.allow(needed).and_then(|()| self.obtain(rung, cache, keeper, &mut stock.unwritten, watch)) {
                Err(Stop::Memory) => drop(stock.too_large.get_or_insert((rung.name.clone(), needed))),
                tables => {
                    stock.ready.push((rung.name.clone(), tables?.iter().map(|(_, table)| table.len() as u64).sum()));
                    stock.too_large = None;
                    if stock.unwritten.is_some() {
                        break;
                    }
                    // After each rung, so that a build which is stopped has protected what it finished.
                    match cache.map(|folder| cache::finish_build(folder, &names, watch.cache_size)).transpose() {
                        Ok(bytes) => stock.cache_bytes = bytes.unwrap_or(0),
                        // A cache that may only be read can have all the tables already.
                        Err(error) => watch.warn(&format!("these tables cannot be marked as built: {error}")),
                    }
                }
            }
        }
        Ok(stock)
    }
}
