//! `fewest tables`

use std::io::{self, Write};
use std::path::Path;

use super::args::{Common, LimitArgs, PuzzleArgs, TablesAction};
use super::console::{Console, show_error, warn};
use super::{Exit, Outcome, input};
use crate::error::Error;
use crate::heuristic::cache::{Stored, clear, contents};
use crate::plan::Solver;
use crate::wording::{counted, size};

pub fn run(action: &TablesAction, common: &Common, out: &mut dyn Write) -> Outcome {
    let folder = common.cache().ok_or_else(|| Error::new("there is no cache folder here: name one with --cache"))?;
    let total = |stored: &[Stored]| {
        format!("{}, {}", counted(stored.len(), "table"), size(stored.iter().map(|file| file.bytes).sum()))
    };
    let mut silence = io::sink();
    let remarks: &mut dyn Write = if common.quiet { &mut silence } else { out };
    match action {
        TablesAction::Build { puzzle, limits } => return build(puzzle, limits, common, &folder, remarks),
        TablesAction::Clear => {
            let stored = clear(&folder).map_err(|error| fault(&folder, "cleared", &error))?;
            writeln!(remarks, "Deleted {}, from {}", total(&stored), folder.display())?;
        }
        TablesAction::List { json } => {
            let stored = contents(&folder).map_err(|error| fault(&folder, "read", &error))?;
            for file @ Stored { name, path, bytes, .. } in &stored {
                let about = file.about();
                let about = about.as_deref().unwrap_or("unfinished, damaged or of another version");
                if *json {
                    writeln!(
                        out,
                        "{}",
                        serde_json::json!({"file": path.to_string_lossy(), "bytes": bytes, "about": about})
                    )?;
                } else {
                    writeln!(out, "{:>10}  {name}  {about}", size(*bytes))?;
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

fn build(args: &PuzzleArgs, limits: &LimitArgs, common: &Common, folder: &Path, out: &mut dyn Write) -> Outcome {
    let puzzle = input::puzzle(args, true)?;
    let console = Console::open(common.quiet);
    let built = Solver::new(limits.options(common, console.control())).build_tables(&puzzle)?;
    drop(console);
    let stock = built;
    if let Some(stop) = stock.stopped {
        show_error(&Error::new(format!("{}; the tables that were finished are kept", super::cause(stop))));
        return Ok(stop.into());
    }
    if let Some(error) = stock.unwritten {
        return Err(fault(folder, "written", &error).into());
    }
    if stock.cache_bytes > common.cache_size() {
        warn(&format!(
            "the cache now takes {}, past its limit of {}. These tables stay until the next `tables build`; to keep \
             them longer, raise --cache-size or FEWEST_CACHE_SIZE",
            size(stock.cache_bytes),
            size(common.cache_size())
        ));
    }
    for (name, bytes) in &stock.ready {
        writeln!(out, "Ready: {name} ({})", size(*bytes))?;
    }
    match &stock.too_large {
        Some((name, bytes)) => writeln!(out, "Left out: {name} (needs about {} of memory)", size(*bytes))?,
        None if stock.ready.is_empty() => writeln!(
            out,
            "This puzzle has no table to keep: it is too small to need one, or of a size or kind that has none."
        )?,
        None => {}
    }
    Ok(if stock.ready.is_empty() && stock.too_large.is_some() { Exit::Limit } else { Exit::Answered })
}
