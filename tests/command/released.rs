//! What earlier releases read and printed. A line may be added to `tests/stored/answers.jsonl`, and none may change.

use serde_json::Value;

use crate::Desk;

/// Sentences may be reworded, and work may vary, so only their types must stay.
const FREE: [&str; 6] = ["reason", "about", "expanded", "seconds", "table_seconds", "engine"];

/// Fields may have been added.
fn keeps(old: &Value, new: &Value) -> bool {
    match (old, new) {
        (Value::Object(old), Value::Object(new)) => old.iter().all(|(key, old)| {
            new.get(key).is_some_and(|new| match FREE.contains(&key.as_str()) {
                true => std::mem::discriminant(old) == std::mem::discriminant(new),
                false => keeps(old, new),
            })
        }),
        (Value::Array(old), Value::Array(new)) => {
            old.len() == new.len() && old.iter().zip(new).all(|(old, new)| keeps(old, new))
        }
        _ => old == new,
    }
}

#[test]
fn stored_puzzles_and_options_give_the_stored_json() {
    let desk = Desk::with_stored("puzzles-1", "");
    for line in include_str!("../stored/answers.jsonl").lines() {
        let stored: Value = serde_json::from_str(line).unwrap();
        let run = desk.run(stored["arguments"].as_str().unwrap());
        assert!(stored["exit"] == run.code && keeps(&stored["output"], &run.json().into()), "{line}\n{run:#?}");
    }
}
