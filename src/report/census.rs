//! A census as a table, as bare numbers, and as JSON.

use std::io::{self, Write};

use itertools::Itertools;
use serde_json::json;

use super::json::without_nulls;
use crate::plan::Census;
use crate::puzzle::Puzzle;
use crate::wording::{counted, thousands};

const BAR: u64 = 40;

/// Its finding in a sentence.
pub fn summary(puzzle: &Puzzle, census: &Census) -> String {
    let origin = match (census.is_to_goal, puzzle.start()) {
        (true, _) => "the goal",
        (false, Some(_)) => "the start",
        (false, None) => "the solved position",
    };
    let (positions, depth) = (counted(census.positions(), "position"), counted(census.depth(), "move"));
    match (&census.reason, census.stopped) {
        (Some(reason), None) => format!("Impossible. {reason}"),
        (Some(reason), Some(_)) if census.layers.is_empty() => format!("Incomplete. {reason}"),
        (Some(reason), Some(_)) => format!("Incomplete: {positions} within {depth} of {origin}. {reason}"),
        (None, _) => format!("{positions}, at most {depth} from {origin}."),
    }
}

/// How many of the farthest positions are listed and why, if a complete census does not list them all.
pub fn cut(census: &Census) -> Option<String> {
    let (listed, &all) = (census.farthest.len() as u64, census.layers.last()?);
    let why = match census.resumed_at {
        _ if census.is_limited => "see --limit",
        Some(depth) if depth == census.depth() => {
            "no more fit that memory, or the checkpoint kept no more and a new --work-dir is needed"
        }
        _ => "no more fit that memory, see --memory",
    };
    (census.stopped.is_none() && listed < all).then(|| format!("{} of {}; {why}", thousands(listed), thousands(all)))
}

pub fn text(out: &mut dyn Write, puzzle: &Puzzle, census: &Census) -> io::Result<()> {
    census.resumed_at.iter().try_for_each(|depth| writeln!(out, "Resumed at depth {depth}."))?;
    writeln!(out, "{}", summary(puzzle, census))?;
    let Some(&most) = census.layers.iter().max() else { return Ok(()) };
    let width = thousands(most).len().max("positions".len());
    writeln!(out, "\nmoves  {:>width$}", "positions")?;
    for (depth, &count) in census.layers.iter().enumerate() {
        let eighths = (count * 8 * BAR).div_ceil(most) as usize;
        let bar = "█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8];
        writeln!(out, "{depth:>5}  {:>width$}  {bar}", thousands(count))?;
    }
    match cut(census) {
        // No list was asked for, or the census is incomplete.
        _ if census.farthest.is_empty() && (census.is_limited || census.stopped.is_some()) => return Ok(()),
        Some(cut) => writeln!(out, "\nFarthest ({cut}):")?,
        None => writeln!(out, "\nFarthest:")?,
    }
    census.farthest.iter().try_for_each(|position| writeln!(out, "{position}"))
}

/// The hardest positions, one a line, or else the layers on one.
pub fn bare(out: &mut dyn Write, _: &Puzzle, census: &Census) -> io::Result<()> {
    match census.is_to_goal {
        true => census.farthest.iter().try_for_each(|position| writeln!(out, "{position}")),
        false => writeln!(out, "{}", census.layers.iter().join(" ")),
    }
}

pub fn json(out: &mut dyn Write, puzzle: &Puzzle, census: &Census) -> io::Result<()> {
    let cut = cut(census);
    let lack_of_memory = cut.as_ref().filter(|_| !census.is_limited);
    let lack_of_memory = lack_of_memory.map(|cut| format!("The list of the farthest positions is cut short ({cut})."));
    let object = without_nulls(json!({
        "layers": census.layers,
        "positions": census.positions(),
        "depth": census.depth(),
        "complete": census.stopped.is_none(),
        "farthest": census.farthest.iter().map(ToString::to_string).collect_vec(),
        "farthest_complete": census.stopped.is_none() && cut.is_none(),
        "resumed_at": census.resumed_at,
        "metric": puzzle.metric.to_string(),
        "reason": census.reason.clone().or(lack_of_memory),
    }));
    writeln!(out, "{}", serde_json::Value::Object(object))
}
