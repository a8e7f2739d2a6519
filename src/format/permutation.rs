//! Reads and writes a move of a permutation puzzle as a puzzle file has it: as a list of places, or as cycles.

use super::sets::read_twist;
use crate::error::{Error, Result};
use crate::puzzle::{Permutation, Set, Twist};
use crate::wording::{counted, quoted};

/// Reads a move such as `2+1 3 1+2/2 1` or `(1 2 3)/(1 2)`, which has one part for each set.
pub fn read(text: &str, sets: &[Set]) -> Result<Permutation> {
    let parts: Vec<&str> = text.split('/').collect();
    if parts.len() != sets.len() {
        return Err(Error::new(format!("has {}, but the puzzle has {}", counted(parts.len(), "set"), sets.len())));
    }
    let mut permutation = Permutation::identity(0);
    for (part, set) in parts.into_iter().zip(sets) {
        let is_cycles = part.contains('(') || part.trim().is_empty();
        let (first, own) =
            (permutation.pull.len(), if is_cycles { cycles(text, part, set)? } else { order(text, part, set)? });
        permutation.pull.extend(own.pull.into_iter().map(|place| first + place));
        permutation.twists.extend(own.twists);
    }
    Ok(permutation)
}

/// Writes a move as a list of places, in the form that [`read`] accepts.
pub fn write(permutation: &Permutation, sets: &[Set]) -> String {
    let mut first = 0;
    let set = |set: &Set| {
        let entry = |place: usize| match (permutation.pull[place] - first + 1, permutation.twists[place]) {
            (from, 0) => from.to_string(),
            (from, twist) => format!("{from}+{twist}"),
        };
        let order: Vec<String> = (first..first + set.places).map(entry).collect();
        first += set.places;
        order.join(" ")
    };
    sets.iter().map(set).collect::<Vec<_>>().join("/")
}

/// Reads a place that is numbered from `origin`, marks it as `used`, and returns its index from 0. It is an error if
/// the place was used already.
pub fn place(word: &str, origin: usize, used: &mut [bool]) -> Result<usize> {
    let last = used.len() + origin - 1;
    match word.parse::<usize>().ok().filter(|place| (origin..=last).contains(place)) {
        Some(place) if !std::mem::replace(&mut used[place - origin], true) => Ok(place - origin),
        Some(place) => Err(Error::new(format!("is no permutation: it has place {place} twice"))),
        None => Err(Error::new(format!(
            "is no permutation: it has {}, but places are counted from {origin} to {last}",
            quoted(word)
        ))),
    }
}

/// Reads the twist that a move gives to a piece.
pub fn turn(word: &str, orientations: u32) -> Result<u32> {
    let twist =
        read_twist(word, orientations).map_err(|error| error.reworded(|fault| format!("is not valid: {fault}")))?;
    match twist == Twist::new(twist.turn, orientations, orientations) {
        true => Ok(twist.turn),
        false => Err(Error::new(format!("has the twist {}, which only a position may have", quoted(word)))),
    }
}

/// Reads a list of places, each with its optional twist.
fn entries(source: &str, text: &str, orientations: u32, used: &mut [bool]) -> Result<Vec<(usize, u32)>> {
    let text = text.trim();
    let words: Vec<&str> = if used.len() < 10 && text.bytes().all(|byte| byte.is_ascii_digit()) {
        (0..text.len()).map(|digit| &text[digit..=digit]).collect()
    } else {
        text.split(|c: char| c.is_whitespace() || c == ',' || c == ';').filter(|word| !word.is_empty()).collect()
    };
    let mut entry = |word: &str| {
        let (from, twist) = word.split_once('+').unwrap_or((word, "0"));
        Ok((place(from, 1, used)?, turn(twist, orientations)?))
    };
    words.into_iter().map(|word| entry(word).map_err(|error: Error| error.at(source, word))).collect()
}

fn order(source: &str, text: &str, set: &Set) -> Result<Permutation> {
    let mut used = vec![false; set.places];
    let (pull, twists) = entries(source, text, set.orientations, &mut used)?.into_iter().unzip();
    match used.iter().position(|used| !used) {
        Some(missing) => Err(Error::new(format!(
            "is no permutation of {}: place {} is missing",
            counted(set.places, "place"),
            missing + 1
        ))),
        None => Ok(Permutation { pull, twists }),
    }
}

/// Reads cycles. A twist written at a place applies to the piece that arrives there.
fn cycles(source: &str, text: &str, set: &Set) -> Result<Permutation> {
    let (mut permutation, mut used) = (Permutation::identity(set.places), vec![false; set.places]);
    let mut rest = text.trim();
    while !rest.is_empty() {
        let Some((cycle, after)) = rest.strip_prefix('(').and_then(|inner| inner.split_once(')')) else {
            return Err(Error::new("is not written as cycles, such as (1 2 3)(4 5)").at(source, rest));
        };
        let cycle = entries(source, cycle, set.orientations, &mut used)?;
        for (index, &(from, _)) in cycle.iter().enumerate() {
            let (to, twist) = cycle[(index + 1) % cycle.len()];
            (permutation.pull[to], permutation.twists[to]) = (from, twist);
        }
        rest = after.trim_start_matches(|c: char| c.is_whitespace() || c == ',');
    }
    Ok(permutation)
}
