//! The files that a command writes. None replaces a file that the run reads, and an earlier file gives way only to a
//! whole new one that has something to show.

use std::fs::{File, canonicalize};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use fewest::report::check_drawable;
use fewest::{Cache, Error, Puzzle};
use itertools::Itertools;
use same_file::Handle;

use super::args::{Common, Pictures};
use super::console::warn;
use super::{Failure, Result, sources};

/// Linux follows no more symbolic links than this in one path.
const MOST_LINKS: usize = 40;
/// The name of each file of a checkpoint begins so.
const CHECKPOINT_PREFIX: &str = "fewest-census";

/// What an output's name stands for.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Target {
    Stdout,
    Stderr,
    /// A device, a pipe or another open descriptor, which is appended to.
    Stream(PathBuf),
    /// A regular file, which need not exist yet. The path has no symbolic links.
    File(PathBuf),
}

/// The folders in which a run reads and writes files of its own.
pub struct Outputs<'a> {
    cache: Option<PathBuf>,
    work_dir: Option<&'a Path>,
}

fn unwritable(name: &str, why: impl std::fmt::Display) -> Error {
    Error::new(format!("{name} cannot be written: {why}"))
}

/// Opening a pipe would wait for its other end, so only a regular file has one.
fn identity(path: &Path) -> Option<Handle> {
    path.is_file().then(|| Handle::from_path(path).ok())?
}

/// Follows the links of `name`, but not those that stand for open descriptors, such as the one behind `/dev/stdout`.
fn target(name: &str) -> Result<Target> {
    if name == "-" {
        return Ok(Target::Stdout);
    }
    let (mut path, descriptors) = (Path::new(".").join(name), canonicalize("/dev/fd").ok());
    if path.is_dir() || name.ends_with(std::path::is_separator) {
        return Err(unwritable(name, "it is a folder"));
    }
    if let Some(file) = identity(&path) {
        for (stream, target) in [(Handle::stdout(), Target::Stdout), (Handle::stderr(), Target::Stderr)] {
            if stream.is_ok_and(|stream| stream == file) {
                return Ok(target);
            }
        }
    }
    for _ in 0..MOST_LINKS {
        let folder = path.parent().and_then(|folder| canonicalize(folder).ok()).filter(|folder| folder.is_dir());
        let (folder, last) = folder.zip(path.file_name()).ok_or_else(|| unwritable(name, "there is no such folder"))?;
        if descriptors.as_ref() == Some(&folder) {
            return Ok(match last.to_str() {
                Some("1") => Target::Stdout,
                Some("2") => Target::Stderr,
                _ => Target::Stream(folder.join(last)),
            });
        }
        path = folder.join(last);
        match path.read_link() {
            Ok(link) => path = folder.join(link),
            Err(_) if path.exists() && !path.is_file() => return Ok(Target::Stream(path)),
            Err(_) => return Ok(Target::File(path)),
        }
    }
    Err(unwritable(name, "its symbolic links form a loop"))
}

/// Refuses a standard output that is appended to an input, for a batch that would read its own answers.
pub fn check_standard_output() -> Result<()> {
    match Handle::stdout().is_ok_and(|out| sources::include(&out)) {
        true => Err(unwritable("standard output", "it is a file that this run reads")),
        false => Ok(()),
    }
}

impl<'a> Outputs<'a> {
    pub fn new(common: &Common, work_dir: Option<&'a Path>) -> Self {
        Self { cache: common.cache(), work_dir }
    }

    /// Finds what would go wrong, before a search that may be long. Call it when all input has been opened.
    pub fn check(&self, name: &str) -> Result<()> {
        self.allowed(name).map(drop)
    }

    fn allowed(&self, name: &str) -> Result<Target> {
        if name != "-" && identity(Path::new(name)).is_some_and(|file| sources::include(&file)) {
            return Err(unwritable(name, "this run reads that file, so the output needs another name"));
        }
        let target = target(name)?;
        if let Target::File(path) = &target {
            let own_name = path.file_name().unwrap_or_default().to_string_lossy();
            let is_in = |folder: Option<&Path>| {
                let folders = folder.zip(path.parent());
                folders.is_some_and(|(one, other)| same_file::is_same_file(one, other).unwrap_or(false))
            };
            if own_name.starts_with(CHECKPOINT_PREFIX) && is_in(self.work_dir) {
                return Err(unwritable(name, "that name belongs to the checkpoint"));
            }
            if Cache::owns(&own_name) && is_in(self.cache.as_deref()) {
                return Err(unwritable(name, "that name belongs to the cache of tables"));
            }
        }
        Ok(target)
    }

    /// Writes a file, or for `-` to `out`. A run that `is_empty` has nothing to show, and replaces no earlier file.
    pub fn write(
        &self,
        name: &str,
        is_empty: bool,
        out: &mut dyn Write,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Failure> {
        let whole = |out: &mut dyn Write| write(out).and_then(|()| out.flush());
        let written = match self.allowed(name)? {
            Target::Stdout => return Ok(whole(out)?),
            Target::Stderr => whole(&mut BufWriter::new(io::stderr())),
            Target::Stream(path) => {
                File::options().append(true).open(path).and_then(|file| whole(&mut BufWriter::new(file)))
            }
            Target::File(path) if is_empty && path.metadata().is_ok_and(|earlier| earlier.len() > 0) => {
                warn(&format!("{name} is left as it was, since this run has nothing to put in it"));
                Ok(())
            }
            Target::File(path) => replace(&path, whole),
        };
        Ok(written.map_err(|error| unwritable(name, error))?)
    }
}

/// Writes a file beside `path`, and renames it once it is whole.
fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut new = tempfile::Builder::new().make_in(path.with_file_name(""), |path| File::create_new(path))?;
    if let Ok(earlier) = path.metadata() {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only root may give a file away, and others only to a group that they are in.
            let _ = fchown(new.as_file(), None, Some(earlier.gid()));
            let _ = fchown(new.as_file(), Some(earlier.uid()), None);
        }
        // A mode that is given at creation would lose the bits of the umask.
        new.as_file().set_permissions(earlier.permissions())?;
    }
    write(&mut BufWriter::new(new.as_file_mut()))?;
    new.as_file().sync_all()?;
    Ok(new.persist(path).map(drop)?)
}

impl Pictures {
    fn names(&self) -> impl Iterator<Item = &str> {
        self.html.iter().chain(&self.svg).map(String::as_str)
    }

    /// Whether one takes the place of the usual output.
    pub fn takes_output(&self) -> bool {
        self.names().any(|name| name == "-")
    }

    /// Finds what would go wrong, before a search that may be long.
    pub fn check(&self, puzzle: &Puzzle, outputs: &Outputs<'_>, prints_json: bool) -> Result<()> {
        if prints_json && self.takes_output() {
            return Err(Error::new("with --json, a picture needs a file"));
        }
        let targets: Vec<Target> = self.names().map(|name| outputs.allowed(name)).try_collect()?;
        if !targets.iter().all_unique() {
            return Err(Error::new("--html and --svg each need a file of their own"));
        }
        if targets.is_empty() { Ok(()) } else { check_drawable(puzzle) }
    }

    pub fn write(
        &self,
        outputs: &Outputs<'_>,
        is_empty: bool,
        out: &mut dyn Write,
        html: impl Fn() -> Result<String>,
        svg: impl Fn() -> Result<String>,
    ) -> Result<(), Failure> {
        let mut write = |name: &Option<String>, draw: &dyn Fn() -> Result<String>| {
            let Some(name) = name else { return Ok(()) };
            let picture = draw()?;
            outputs.write(name, is_empty, out, |file| writeln!(file, "{picture}"))
        };
        // One that fails does not cost the other.
        let (page, sheet) = (write(&self.html, &html), write(&self.svg, &svg));
        page.and(sheet)
    }
}
