//! `fewest tables`

use std::io::{self, Write};
use std::path::Path;

use fewest::wording::{counted, size};
use fewest::{Cache, CachedTable, Error, Solver};

use super::args::{Common, LimitArgs, PuzzleArgs, TablesAction};
use super::console::{Console, show_error, warn};
use super::{Exit, Outcome, input};

pub fn run(action: &TablesAction, common: &Common, out: &mut dyn Write) -> Outcome {
    let folder = common.cache().ok_or_else(|| Error::new("there is no cache folder here: name one with --cache"))?;
    let total = |stored: &[CachedTable]| {
        format!("{}, {}", counted(stored.len(), "table"), size(stored.iter().map(CachedTable::bytes).sum()))
    };
    let mut silence = io::sink();
    let remarks: &mut dyn Write = if common.quiet { &mut silence } else { out };
    match action {
        TablesAction::Build { puzzle, heuristic, limits } => {
            return build(puzzle, heuristic.clone(), limits, common, &folder, remarks);
        }
        TablesAction::Clear => {
            let stored = Cache::new(&folder).clear().map_err(|error| fault(&folder, "cleared", &error))?;
            writeln!(remarks, "Deleted {}, from {}", total(&stored), folder.display())?;
        }
        TablesAction::List { json } => {
            let stored = Cache::new(&folder).tables().map_err(|error| fault(&folder, "read", &error))?;
            for table in &stored {
                let (path, bytes, about) = (table.path(), table.bytes(), table.about());
                let about = about.as_deref().unwrap_or("unfinished, damaged or of another version");
                if *json {
                    writeln!(
                        out,
                        "{}",
                        serde_json::json!({"file": path.to_string_lossy(), "bytes": bytes, "about": about})
                    )?;
                } else {
                    writeln!(out, "{:>10}  {}  {about}", size(bytes), path.file_name().unwrap_or_default().display())?;
                }
            }
            if !json && !common.quiet {
                writeln!(out, "{}, in {} (limit {})", total(&stored), folder.display(), size(common.cache_size()))?;
            }
        }
    }
    Ok(Exit::Answered)
}

fn fault(path: &Path, action: &str, error: &io::Error) -> Error {
    Error::new(format!("{} cannot be {action}: {error}", path.display()))
}

fn build(
    args: &PuzzleArgs,
    heuristic: Option<String>,
    limits: &LimitArgs,
    common: &Common,
    folder: &Path,
    out: &mut dyn Write,
) -> Outcome {
    let puzzle = input::puzzle(args, true)?;
    let console = Console::open(common.quiet);
    let mut options = limits.options(common, console.control());
    options.heuristic = heuristic;
    let built = Solver::new(options).build_tables(&puzzle).map_err(input::blame_flag)?;
    drop(console);
    if let Some(stop) = built.stopped {
        show_error(&Error::new(format!("{stop}; the tables that were finished are kept")));
        return Ok(stop.into());
    }
    if let Some(error) = built.unwritten {
        return Err(fault(folder, "written", &error).into());
    }
    if built.cache_bytes > common.cache_size() {
        warn(&format!(
            "the cache now takes {}, past its limit of {}. These tables stay until the next `tables build`; to keep \
             them longer, raise --cache-size or FEWEST_CACHE_SIZE",
            size(built.cache_bytes),
            size(common.cache_size())
        ));
    }
    for (name, bytes) in &built.ready {
        writeln!(out, "Ready: {name} ({})", size(*bytes))?;
    }
    for why in &built.unbuildable {
        writeln!(out, "Left out: {why}")?;
    }
    match &built.too_large {
        Some((name, bytes)) => writeln!(out, "Left out: {name} (needs about {} of memory)", size(*bytes))?,
        None if built.ready.is_empty() && built.unbuildable.is_empty() => writeln!(
            out,
            "There is no table to keep: the puzzle is too small to need one, or it or the chosen heuristic has none."
        )?,
        None => {}
    }
    Ok(if built.ready.is_empty() && built.too_large.is_some() { Exit::Limit } else { Exit::Answered })
}
