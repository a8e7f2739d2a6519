//! One object a line. A field that does not apply is left out.

use std::io::{self, Write};

use serde_json::{Map, Value, json};

use super::{Report, tree};
use crate::format::moves::Verdict;
use crate::plan::{Solution, Status};
use crate::wording::sentence;

pub fn without_nulls(value: Value) -> Map<String, Value> {
    let Value::Object(mut fields) = value else { unreachable!("every report is an object") };
    fields.retain(|_, value| !value.is_null());
    fields
}

/// The fields without their braces, so that others can be written between them.
fn fields(value: Value) -> String {
    let object = Value::Object(without_nulls(value)).to_string();
    object[1..object.len() - 1].into()
}

pub fn answer(out: &mut dyn Write, report: &Report<'_>) -> io::Result<()> {
    let (metric, line) = (report.puzzle.metric.to_string(), report.line);
    let answer = match report.outcome {
        Ok(answer) => answer,
        Err(reason) => {
            return writeln!(
                out,
                "{{{}}}",
                fields(
                    json!({"status": "invalid", "metric": metric, "line": line, "name": report.name, "solutions": [], "reason": sentence(reason)})
                )
            );
        }
    };
    let status = match answer.status {
        Status::Optimal => "optimal",
        Status::Feasible => "feasible",
        Status::Impossible => "impossible",
        Status::Unknown => "unknown",
    };
    let head = json!({"status": status, "metric": metric, "line": line, "name": report.name, "length": answer.length, "lower_bound": answer.lower_bound});
    // Solutions may be millions, so each is written as it is made.
    write!(out, "{{{},\"solutions\":[", fields(head))?;
    for (index, each) in answer.solutions.iter().enumerate() {
        write!(out, "{}{{{}}}", if index == 0 { "" } else { "," }, fields(solution(report, each)))?;
    }
    let stats = &answer.stats;
    let microseconds = |seconds: f64| (seconds * 1e6).round() / 1e6;
    let tail = json!({
        "count": answer.count,
        "reason": answer.reason,
        "explanation": (!answer.explanation.is_empty()).then_some(&answer.explanation),
        "stats": {
            "expanded": stats.expanded,
            "seconds": microseconds(stats.seconds),
            "table_seconds": microseconds(stats.table_seconds),
            "engine": stats.engine.map_or("proof".into(), |engine| engine.to_string()),
        },
    });
    writeln!(out, "],{}}}", fields(tail))
}

fn solution(report: &Report<'_>, solution: &Solution) -> Value {
    let positions: Vec<String> = solution.positions.iter().map(ToString::to_string).collect();
    json!({
        "moves": solution.moves,
        "end": solution.end.to_string(),
        "positions": (!positions.is_empty()).then_some(positions),
        "tree_indices": report.tree_index.then(|| tree::indices(report.puzzle, solution)),
    })
}

pub fn verdict(Verdict { legal, solved, length, end, reason }: &Verdict) -> Value {
    let object = json!({"legal": legal, "solved": solved, "length": length, "end": end.to_string(), "reason": reason});
    without_nulls(object).into()
}

pub fn catalog() -> impl Iterator<Item = Value> {
    crate::catalog::ENTRIES.iter().map(|entry| json!({"name": entry.example, "about": entry.summary}))
}
