//! Answers for a person, and bare ones for a script.

use std::io::{self, Write};

use super::{Report, tree};
use crate::format::moves::Verdict;
use crate::plan::{Answer, Solution, Status};
use crate::puzzle::Rules;
use crate::wording::{counted, sentence, thousands};

pub fn answer(out: &mut dyn Write, report: &Report<'_>) -> io::Result<()> {
    if let Some(line) = report.line {
        write!(out, "line {line}{}: ", report.name.map_or(String::new(), |name| format!(" ({name})")))?;
    }
    let answer = match report.outcome {
        Ok(answer) => answer,
        Err(reason) => return writeln!(out, "Invalid. {}", sentence(reason)),
    };
    let reason = answer.reason.as_deref().unwrap_or_default();
    match answer.status {
        Status::Impossible => writeln!(out, "Impossible. {reason}")?,
        Status::Unknown => writeln!(out, "Unknown. {reason}")?,
        Status::Optimal | Status::Feasible => solved(out, report, answer)?,
    }
    if !answer.explanation.is_empty() {
        writeln!(out, "\n{}", answer.explanation.join("\n"))?;
        let (expanded, stats) = (counted(answer.stats.expanded, "position"), &answer.stats);
        let tables = if stats.table_seconds > 0.0 {
            format!(", {:.3} s of it on tables", stats.table_seconds)
        } else {
            String::new()
        };
        writeln!(out, "Expanded {expanded} in {:.3} s{tables}.", stats.seconds)?;
    }
    Ok(())
}

fn solved(out: &mut dyn Write, report: &Report<'_>, answer: &Answer) -> io::Result<()> {
    let (length, listed) = (answer.length.unwrap_or(0), answer.solutions.len());
    match length {
        0 => write!(out, "0 moves: the start is solved already.")?,
        _ if answer.status == Status::Feasible => {
            let least = answer.lower_bound.unwrap_or(0);
            write!(
                out,
                "{}, at most {} more than the fewest: no solution has fewer than {}.",
                counted(length, "move"),
                thousands(length - least),
                thousands(least)
            )?
        }
        _ => write!(out, "{}, the fewest possible.", counted(length, "move"))?,
    }
    if let Some(count) = &answer.count {
        let verb = if count == "1" { "is" } else { "are" };
        write!(out, " There {verb} {}", counted(count, "shortest solution"))?;
        match listed {
            1.. if *count != listed.to_string() && answer.stopped.is_none() => {
                write!(out, "; --limit shows the first {}.", thousands(listed))?
            }
            _ => write!(out, ".")?,
        }
    }
    // A batch keeps each start to one line where it can.
    let is_brief = report.line.is_some() && listed == 1 && answer.solutions[0].positions.is_empty();
    write!(out, "{}", if is_brief && length > 0 { " " } else { "\n" })?;
    let ends_vary = report.puzzle.goal.complete().is_none();
    for (index, solution) in answer.solutions.iter().enumerate() {
        if solution.positions.is_empty() {
            let end = if ends_vary { format!("  ->  {}", solution.end) } else { String::new() };
            if length > 0 {
                writeln!(out, "{}{end}", solution.moves)?;
            }
            continue;
        }
        if listed > 1 {
            writeln!(out, "\nSolution {}:", thousands(index + 1))?;
        }
        writeln!(out, "{}\n", solution.moves)?;
        match report.puzzle.rules {
            Rules::Sliding(_) => drawings(out, solution)?,
            Rules::Permutation(_) => table(out, report, solution)?,
        }
    }
    answer.reason.iter().try_for_each(|reason| writeln!(out, "{reason}"))
}

fn move_names(solution: &Solution) -> impl Iterator<Item = &str> {
    ["start"].into_iter().chain(solution.moves.split_whitespace())
}

fn drawings(out: &mut dyn Write, solution: &Solution) -> io::Result<()> {
    let width = (solution.positions.len() - 1).to_string().len();
    for (number, (name, position)) in move_names(solution).zip(&solution.positions).enumerate() {
        writeln!(out, "{number:>width$}  {name}")?;
        position.drawing().iter().try_for_each(|row| writeln!(out, "{:width$}    {row}", ""))?;
    }
    Ok(())
}

fn table(out: &mut dyn Write, report: &Report<'_>, solution: &Solution) -> io::Result<()> {
    let number_width = (solution.positions.len() - 1).to_string().len();
    let name_width = move_names(solution).map(|name| name.chars().count()).max().unwrap_or(0);
    let indices = if report.tree_index { tree::indices(report.puzzle, solution) } else { Vec::new() };
    let index_width = indices.last().map_or(0, String::len);
    for (number, (name, position)) in move_names(solution).zip(&solution.positions).enumerate() {
        let padding = " ".repeat(name_width - name.chars().count());
        write!(out, "{number:>number_width$}  {name}{padding}  {position}")?;
        match indices.get(number) {
            Some(index) => writeln!(out, "  {}{index}", " ".repeat(index_width - index.len()))?,
            None => writeln!(out)?,
        }
    }
    Ok(())
}

/// Each solution's moves, or the count if none is listed, or else one word.
pub fn bare(out: &mut dyn Write, report: &Report<'_>) -> io::Result<()> {
    let Ok(answer) = report.outcome else { return writeln!(out, "invalid") };
    match (&answer.solutions[..], &answer.count) {
        _ if answer.status == Status::Impossible => writeln!(out, "impossible"),
        ([], Some(count)) => writeln!(out, "{count}"),
        ([], None) => writeln!(out, "unknown"),
        (solutions, _) => solutions.iter().try_for_each(|solution| writeln!(out, "{}", solution.moves)),
    }
}

pub fn verdict(out: &mut dyn Write, verdict: &Verdict) -> io::Result<()> {
    let (moves, end) = (counted(verdict.length, "move"), &verdict.end);
    match &verdict.reason {
        None => writeln!(out, "Solved in {moves}, ending at {end}"),
        Some(reason) => writeln!(out, "Not a solution. {reason}\nAfter {moves}: {end}"),
    }
}
