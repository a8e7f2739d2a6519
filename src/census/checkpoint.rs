//! A census in a folder: a manifest that names the runs of the last finished layer.
//!
//! Runs are never changed. They reach the disk before the manifest that names them, which appears by an atomic rename,
//! and are deleted only after one that does not. So a kill at any moment leaves one whole checkpoint.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use twox_hash::XxHash3_64;

use super::merge::{Pool, Sieve};
use super::runs::{Run, damaged, name_of, unwritable};
use super::{Fault, Means, Question, Result, lists};
use crate::platform::files::fs::{self, File, TryLockError};

/// Raise it, and go on reading the old one, if the manifest or the meaning of a run's words must change.
const FORMAT: u64 = 1;
const MANIFEST: &str = "fewest-census.json";
const UNFINISHED: &str = "fewest-census.json.partial";
const LOCK: &str = "fewest-census.lock";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Stage {
    /// The goals that can be reached are being gathered.
    #[default]
    Scouting,
    Counting,
    Complete,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Last,
    Earlier,
    Goals,
    /// All that the origin can reach.
    Reach,
    /// A bitmap.
    Seen,
    /// What stands for the last layer that had positions, where `Last` does not.
    Sample,
}

/// All that a census needs to go on from a finished layer. The runs are one member's.
#[derive(Default)]
pub struct Ledger {
    pub stage: Stage,
    pub layers: Vec<u64>,
    /// Those of the atlas, or 0 for lists.
    pub minors: usize,
    pub runs: Vec<(Role, Run)>,
}

impl Ledger {
    pub fn complete(layers: Vec<u64>, last: Run) -> Self {
        Self { stage: Stage::Complete, layers, minors: 0, runs: vec![(Role::Last, last)] }
    }

    pub fn runs(&self, role: Role) -> Vec<Run> {
        self.runs.iter().filter(|(own, _)| *own == role).map(|(_, run)| run.clone()).collect()
    }
}

#[derive(Default, Serialize, Deserialize)]
struct Manifest {
    format: u64,
    fingerprint: String,
    stage: Stage,
    layers: Vec<u64>,
    minors: usize,
    /// For each member, its runs.
    ranks: Vec<Vec<Entry>>,
    /// Of the manifest with this field empty.
    checksum: String,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    role: Role,
    name: [u64; 2],
    width: usize,
    records: u64,
}

impl Manifest {
    fn sealed(mut self) -> Self {
        self.checksum.clear();
        self.checksum = hash(&serde_json::to_string(&self).expect("it is plain data"));
        self
    }
}

fn hash(text: &str) -> String {
    format!("{:016x}", XxHash3_64::oneshot(text.as_bytes()))
}

/// Words are stored as the machine has them, so its order of bytes is a part of it.
fn fingerprint(question: &Question<'_>) -> String {
    hash(
        &serde_json::json!([question.fingerprint, question.origin, question.measure as u8, 1_u16.to_ne_bytes()])
            .to_string(),
    )
}

pub struct Checkpoint {
    folder: PathBuf,
    manifest: Manifest,
    /// The runs that this member deletes once a newer manifest is written.
    kept: Vec<Run>,
    /// The system frees it when the process ends, however it does.
    _lock: Option<File>,
}

fn lock(folder: &Path) -> Result<File> {
    let path = folder.join(LOCK);
    fs::create_dir_all(folder).map_err(unwritable(folder))?;
    // Windows does not lock a file that is open only to append.
    let file = File::options().create(true).write(true).truncate(false).open(&path).map_err(unwritable(&path))?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::WouldBlock) => {
            Err(Fault::Storage(format!("another census is running in {}", folder.display())))
        }
        Err(TryLockError::Error(error)) => Err(Fault::Storage(format!("{} cannot be locked: {error}", path.display()))),
    }
}

fn read(folder: &Path, question: &Question<'_>) -> Result<Option<Manifest>> {
    let path = folder.join(MANIFEST);
    if !folder.join(LOCK).exists() {
        return Err(Fault::Storage(format!("{} must be one folder that all ranks share", folder.display())));
    }
    let fields: serde_json::Value = match fs::read(&path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        bytes => serde_json::from_slice(&bytes.map_err(|error| damaged(&path, error))?)
            .map_err(|error| damaged(&path, error))?,
    };
    if let Some(format) = fields["format"].as_u64().filter(|&format| format > FORMAT) {
        return Err(Fault::Storage(format!("{} has format {format}, which needs a later Fewest", path.display())));
    }
    let manifest: Manifest = serde_json::from_value(fields).map_err(|error| damaged(&path, error))?;
    let (checksum, manifest) = (manifest.checksum.clone(), manifest.sealed());
    if checksum != manifest.checksum {
        Err(damaged(&path, "its checksum is wrong"))
    } else if manifest.fingerprint != fingerprint(question) {
        let folder = folder.display();
        Err(Fault::Storage(format!(
            "{folder} holds the census of another puzzle, start, metric or measure, or one that an earlier \
             release miscounted; choose another folder"
        )))
    } else {
        Ok(Some(manifest))
    }
}

/// Deletes the runs that a killed census had not finished with.
fn tidy(folder: &Path, manifest: &Manifest) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let is_stray = |name| manifest.ranks.iter().flatten().all(|known| known.name != name);
        if entry.file_name().to_str().and_then(name_of).is_some_and(is_stray) {
            fs::remove_file(entry.path())?;
        }
    }
    Ok(())
}

impl Checkpoint {
    /// Takes the folder for this team. The ledger that it holds, if any, comes without its runs.
    pub fn open(folder: &Path, means: &Means<'_>) -> Result<(Self, Option<Ledger>)> {
        let (communicator, is_first) = (means.communicator, means.communicator.rank() == 0);
        let _lock = communicator.agree(is_first.then(|| lock(folder)).transpose())?;
        let manifest = communicator.agree(read(folder, means.question))?;
        let ledger = manifest.as_ref().map(|Manifest { stage, layers, minors, .. }| Ledger {
            stage: *stage,
            layers: layers.clone(),
            minors: *minors,
            runs: Vec::new(),
        });
        let manifest = manifest.unwrap_or_default();
        communicator.agree(if is_first { tidy(folder, &manifest).map_err(unwritable(folder)) } else { Ok(()) })?;
        means.store.serial.set(manifest.ranks.iter().flatten().map(|entry| entry.name[0] + 1).max().unwrap_or(0));
        Ok((Self { folder: folder.to_owned(), manifest, kept: Vec::new(), _lock }, ledger))
    }

    /// This member's runs. They are dealt out anew if the team has another size than the one that wrote them.
    pub fn recover(&mut self, means: &Means<'_>) -> Result<Vec<(Role, Run)>> {
        let (Manifest { ranks, minors, .. }, rank, size) =
            (&self.manifest, means.communicator.rank(), means.communicator.size());
        // A file with two roles is one run, or the first to be let go would delete it.
        let mut known = hashbrown::HashMap::new();
        let run = |entry: &Entry| {
            let run =
                known.entry(entry.name).or_insert_with(|| means.store.kept(entry.name, entry.width, entry.records));
            (entry.role, run.clone())
        };
        let is_same = ranks.len() == size;
        let runs = if is_same { &ranks[rank..=rank] } else { ranks }.iter().flatten().map(run).collect_vec();
        self.kept = runs.iter().filter(|_| is_same || rank == 0).map(|(_, run)| run.clone()).collect();
        let is_own =
            |record: &[u64]| rank == if *minors > 0 { record[0] as usize % size } else { lists::owner(record, size) };
        let share = |&(role, ref first): &(Role, Run)| {
            let mut pool = Pool::new(first.width, Sieve { keeps: Some(&is_own), ..Sieve::default() }, means);
            runs.iter().filter(|(own, _)| *own == role).try_for_each(|(_, run)| pool.add(run.clone()))?;
            Ok((role, pool.finish(Vec::new())?))
        };
        // Damage must be found before a newer manifest lets go of any run.
        let check = |(_, run): &(Role, Run)| run.each(&mut |_| Ok(means.limits.check()?));
        means.communicator.agree(if is_same {
            runs.iter().try_for_each(check).map(|()| runs)
        } else {
            runs.iter().unique_by(|(role, _)| role).map(share).collect()
        })
    }

    pub fn commit(&mut self, ledger: &Ledger, means: &Means<'_>) -> Result<()> {
        let entry = |(role, run): &(Role, Run)| {
            let file = run.file.as_ref().expect("a ledger's runs are in its folder");
            if !file.is_kept.get() {
                File::options()
                    .append(true)
                    .open(&file.path)
                    .and_then(|file| file.sync_all())
                    .map_err(unwritable(&file.path))?;
            }
            Ok(Entry { role: *role, name: file.name, width: run.width, records: run.len })
        };
        let own: Vec<Entry> = means.communicator.agree(ledger.runs.iter().map(entry).collect())?;
        let own = serde_json::to_vec(&own).expect("it is plain data").into_iter().map(u64::from).collect_vec();
        let entries = |words: Vec<u64>| {
            serde_json::from_slice(&words.into_iter().map(|byte| byte as u8).collect_vec()).expect("a member wrote it")
        };
        let manifest = Manifest {
            format: FORMAT,
            fingerprint: fingerprint(means.question),
            stage: ledger.stage,
            layers: ledger.layers.clone(),
            minors: ledger.minors,
            ranks: means.communicator.gather(&own).into_iter().map(entries).collect(),
            checksum: String::new(),
        };
        let (runs, manifest) = (ledger.runs.iter().map(|(_, run)| run.clone()).collect_vec(), manifest.sealed());
        let mark =
            |runs: &[Run], is_kept| runs.iter().flat_map(|run| &run.file).for_each(|file| file.is_kept.set(is_kept));
        // If the writing fails, either manifest may be the one that stands.
        mark(&runs, true);
        let written = if means.communicator.rank() == 0 { self.write(&manifest) } else { Ok(()) };
        means.communicator.agree(written.map_err(unwritable(&self.folder.join(MANIFEST))))?;
        mark(&self.kept, false);
        mark(&runs, true);
        (self.kept, self.manifest) = (runs, manifest);
        Ok(())
    }

    fn write(&self, manifest: &Manifest) -> io::Result<()> {
        let mut file = File::create(self.folder.join(UNFINISHED))?;
        file.write_all(format!("{}\n", serde_json::to_string(manifest)?).as_bytes())?;
        file.sync_all()?;
        drop(file);
        fs::rename(self.folder.join(UNFINISHED), self.folder.join(MANIFEST))?;
        // Only Unix can open a folder, to make its names last.
        if cfg!(unix) { File::open(&self.folder)?.sync_all() } else { Ok(()) }
    }
}
