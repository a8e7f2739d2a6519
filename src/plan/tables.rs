//! Gets the tables of a heuristic: from those in memory, from the cache on disk, or by building them.

use std::io;
use std::path::Path;
use std::sync::Arc;

use crate::control::{Limits, Stop};
use crate::cost;
use crate::heuristic::cache::{self, Keeper};
use crate::heuristic::{BuildError, Candidate, Table, TableSpec};

/// A table that is built faster than this is not worth a file.
const WORTH_KEEPING_SECONDS: f64 = 1e-3;
/// Building ahead of time leaves a heuristic out if it builds a faster one that takes less than so many times as long to
/// build, or to load.
const OUTDONE_WITHIN: f64 = 2.0;

type Specs = [Arc<dyn TableSpec>];

/// Tables in memory, by their keys.
#[derive(Default)]
pub struct Tables(Vec<(String, Table)>);

/// What it takes to get some more tables.
#[derive(Clone, Copy)]
pub struct Need {
    pub seconds: f64,
    /// The most memory in use at any moment, once the tables that are no longer needed have been let go.
    pub peak_bytes: u64,
    /// Whether none of them must be built.
    pub is_ready: bool,
}

/// Where tables are kept between runs, and who is asking for them.
pub struct Source<'a> {
    pub cache: Option<&'a Path>,
    pub keeper: Keeper<'a>,
}

pub fn file_names(specs: &Specs) -> Vec<String> {
    specs.iter().map(|spec| cache::name(&**spec)).collect()
}

fn is_worth_keeping(spec: &dyn TableSpec) -> bool {
    spec.cost().seconds >= WORTH_KEEPING_SECONDS
}

impl Tables {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn bytes(&self) -> u64 {
        self.0.iter().map(|(_, table)| table.len() as u64).sum()
    }

    pub fn to_vec(&self) -> Vec<Table> {
        self.0.iter().map(|(_, table)| table.clone()).collect()
    }

    fn get(&self, spec: &dyn TableSpec) -> Option<&Table> {
        let key = spec.key();
        self.0.iter().find(|(held, _)| *held == key).map(|(_, table)| table)
    }

    /// Those of them that `specs` need too.
    pub fn among(&self, specs: &Specs) -> Self {
        Self(specs.iter().filter_map(|spec| Some((spec.key(), self.get(&**spec)?.clone()))).collect())
    }

    /// What getting the tables of `specs` would take, with the help of these.
    pub fn need(&self, specs: &Specs, cache: Option<&Path>) -> Need {
        let mut bytes = self.among(specs).bytes();
        let mut need = Need { seconds: 0.0, peak_bytes: bytes, is_ready: true };
        for spec in specs.iter().map(|spec| &**spec).filter(|&spec| self.get(spec).is_none()) {
            let (cost, is_cached) = (spec.cost(), cache.is_some_and(|folder| cache::has(folder, spec)));
            bytes += cost.bytes;
            need.seconds += if is_cached { cost::load_table(cost.bytes) } else { cost.seconds };
            need.peak_bytes = need.peak_bytes.max(bytes + if is_cached { 0 } else { cost.scratch_bytes });
            need.is_ready &= is_cached;
        }
        need
    }

    /// Adds the table of `spec`, which may be among those that are `held`. `limits` are for both sets together.
    ///
    /// A table that cannot be written to the cache is still added, and the fault is returned.
    pub fn add(
        &mut self,
        spec: &dyn TableSpec,
        held: &Self,
        source: Source<'_>,
        limits: &Limits<'_>,
    ) -> Result<io::Result<()>, BuildError> {
        let is_new = |(key, _): &&(String, Table)| held.0.iter().all(|(own, _)| own != key);
        let new_bytes: u64 = self.0.iter().filter(is_new).map(|(_, table)| table.len() as u64).sum();
        let (limits, folder) =
            (limits.beside(held.bytes() + new_bytes), source.cache.filter(|_| is_worth_keeping(spec)));
        let found = match (held.get(spec), folder) {
            (Some(table), _) => Some(table.clone()),
            (None, Some(folder)) => cache::load(folder, spec, &limits)?,
            (None, None) => None,
        };
        let mut written = Ok(());
        let table = match found {
            Some(table) => table,
            None => {
                limits.allow(spec.cost().bytes + spec.cost().scratch_bytes)?;
                let table = spec.build(&limits)?;
                if let Some(folder) = folder {
                    written = cache::store(folder, spec, &table, source.keeper, &limits)?.map(drop);
                }
                table
            }
        };
        self.0.push((spec.key(), table));
        Ok(written)
    }
}

/// What [`Solver::build_tables`](crate::Solver::build_tables) has done.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct BuiltTables {
    /// Each heuristic whose tables are now in the cache, in words, and their size in bytes.
    pub ready: Vec<(String, u64)>,
    /// The next better heuristic, if its tables did not fit, and the bytes of memory that they need.
    pub too_large: Option<(String, u64)>,
    /// For each heuristic whose tables no limit would allow, a sentence that says why.
    pub unbuildable: Vec<String>,
    /// Why the cache could not be written, if it could not.
    pub unwritten: Option<io::Error>,
    /// The bytes that the whole cache takes now, if any heuristic is ready.
    pub cache_bytes: u64,
    /// The limit that cut the work short, if one did. The tables that were finished are kept.
    pub stopped: Option<Stop>,
}

/// Fills the cache for each of the `candidates`, slowest first, that fits the memory. The smaller tables are kept too,
/// as they load faster and so serve easy starts better.
pub fn build_all<T>(candidates: &[Candidate<T>], cache: Option<&Path>, limits: &Limits<'_>) -> BuiltTables {
    let fits = |candidate: &&Candidate<T>| Tables::default().need(&candidate.specs, cache).peak_bytes <= limits.memory;
    let worthwhile = candidates.iter().rev().filter(|own| own.specs.iter().any(|spec| is_worth_keeping(&**spec)));
    // The next better heuristic comes last, so that the user learns what it needs.
    let (mut wanted, mut next_better) = (Vec::<&Candidate<T>>::new(), None);
    for candidate in worthwhile {
        let is_outdone = |faster: &&Candidate<T>| {
            faster.build_seconds() < OUTDONE_WITHIN * candidate.build_seconds()
                || (faster.table_bytes() as f64) < OUTDONE_WITHIN * candidate.table_bytes() as f64
        };
        if !fits(&candidate) {
            next_better = if wanted.is_empty() { Some(candidate) } else { next_better };
        } else if !wanted.iter().any(is_outdone) {
            wanted.push(candidate);
        }
    }
    let wanted = wanted.into_iter().rev().chain(next_better);
    let wanted: Vec<(&str, &Specs)> = wanted.map(|wanted| (&*wanted.description, &*wanted.specs)).collect();
    let mut built = BuiltTables::default();
    built.stopped = build_each(&wanted, cache, limits, &mut built).err();
    built
}

fn build_each(
    heuristics: &[(&str, &Specs)],
    cache: Option<&Path>,
    limits: &Limits<'_>,
    built: &mut BuiltTables,
) -> Result<(), Stop> {
    let (names, none): (Vec<String>, _) =
        (heuristics.iter().flat_map(|(_, specs)| file_names(specs)).collect(), Tables::default());
    for &(description, specs) in heuristics {
        let (needed, mut tables) = (none.need(specs, cache).peak_bytes, Tables::default());
        let added = limits.allow(needed).map_err(BuildError::Limit).and_then(|()| {
            specs.iter().try_for_each(|spec| {
                let written = tables.add(&**spec, &none, Source { cache, keeper: Keeper::Build(&names) }, limits)?;
                built.unwritten = written.err().or(built.unwritten.take());
                Ok(())
            })
        });
        match added {
            Ok(()) => {}
            Err(BuildError::Limit(Stop::Memory)) => {
                built.too_large.get_or_insert((description.into(), needed));
                continue;
            }
            Err(BuildError::Limit(stop)) => return Err(stop),
            Err(BuildError::Unbuildable(reason)) => {
                built.unbuildable.push(reason.explain(description));
                continue;
            }
        }
        built.ready.push((description.into(), tables.bytes()));
        built.too_large = None;
        if built.unwritten.is_some() {
            break;
        }
        // This comes after each heuristic, so that a build which is stopped has protected what it finished.
        match cache.map(|folder| cache::finish_build(folder, &names, limits.cache_size)).transpose() {
            Ok(bytes) => built.cache_bytes = bytes.unwrap_or(0),
            // A cache that may only be read can have all the tables already.
            Err(error) => limits.warn(&format!("these tables cannot be marked as built: {error}")),
        }
    }
    Ok(())
}
