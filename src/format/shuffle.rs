//! A permutation move as it is written: the new order, or cycles.

use crate::error::{Error, Result};
use crate::wording::{counted, quoted};

/// Reads `2 3 1/2 1` or `(1 2 3)/(1 2)`, one part a set, and returns its pull.
pub fn read(text: &str, sets: &[usize]) -> Result<Vec<usize>> {
    let parts: Vec<&str> = text.split('/').collect();
    if parts.len() != sets.len() {
        return Err(Error::new(format!("has {}, but the puzzle has {}", counted(parts.len(), "set"), sets.len())));
    }
    let mut pull = Vec::new();
    for (part, &places) in parts.into_iter().zip(sets) {
        let first = pull.len();
        let set = if part.contains('(') { cycles(text, part, places)? } else { order(text, part, places)? };
        pull.extend(set.into_iter().map(|place| first + place));
    }
    Ok(pull)
}

/// Places from 0, none of which is in `used` yet.
fn places(source: &str, text: &str, used: &mut [bool]) -> Result<Vec<usize>> {
    let text = text.trim();
    let words: Vec<&str> = if used.len() < 10 && text.bytes().all(|byte| byte.is_ascii_digit()) {
        (0..text.len()).map(|digit| &text[digit..=digit]).collect()
    } else {
        text.split(|c: char| c.is_whitespace() || c == ',' || c == ';').filter(|word| !word.is_empty()).collect()
    };
    let count = used.len();
    let read = |word: &str| match word.parse::<usize>() {
        Ok(place @ 1..) if place <= count && !std::mem::replace(&mut used[place - 1], true) => Ok(place - 1),
        Ok(place @ 1..) if place <= count => {
            Err(Error::new(format!("is no permutation: it has place {place} twice")).at(source, word))
        }
        _ => {
            Err(Error::new(format!("has {}, but places are counted from 1 to {count}", quoted(word))).at(source, word))
        }
    };
    words.into_iter().map(read).collect()
}

fn order(source: &str, text: &str, count: usize) -> Result<Vec<usize>> {
    let mut used = vec![false; count];
    let order = places(source, text, &mut used)?;
    match used.iter().position(|used| !used) {
        Some(missing) => Err(Error::new(format!(
            "is no permutation of {}: place {} is missing",
            counted(count, "place"),
            missing + 1
        ))),
        None => Ok(order),
    }
}

fn cycles(source: &str, text: &str, count: usize) -> Result<Vec<usize>> {
    let (mut pull, mut used): (Vec<usize>, _) = ((0..count).collect(), vec![false; count]);
    let mut rest = text.trim();
    while !rest.is_empty() {
        let Some((cycle, after)) = rest.strip_prefix('(').and_then(|inner| inner.split_once(')')) else {
            return Err(Error::new("is not written as cycles, such as (1 2 3)(4 5)").at(source, rest));
        };
        let cycle = places(source, cycle, &mut used)?;
        for (index, &place) in cycle.iter().enumerate() {
            pull[cycle[(index + 1) % cycle.len()]] = place;
        }
        rest = after.trim_start_matches(|c: char| c.is_whitespace() || c == ',');
    }
    Ok(pull)
}
