//! Numbers as Fewest's sentences write them, for a program that adds sentences of its own.
//!
//! ```
//! use fewest::wording::{counted, size};
//!
//! assert_eq!(format!("{} in {}", counted(1_202_248, "solution"), size(3 << 19)), "1,202,248 solutions in 1.5 MiB");
//! ```

use std::fmt::Display;

/// A number with its digits in groups of three: `1,202,248`.
pub fn thousands(number: impl Display) -> String {
    let digits = number.to_string();
    let mut grouped = String::new();
    for (index, digit) in digits.chars().enumerate() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            grouped.push(',');
        }
        grouped.push(digit);
    }
    grouped
}

/// A number and its noun: `1 move`, `2 moves`.
pub fn counted(number: impl Display, noun: &str) -> String {
    let number = thousands(number);
    let plural = if number == "1" { "" } else { "s" };
    format!("{number} {noun}{plural}")
}

/// A number of bytes: `17.5 MiB`.
pub fn size(bytes: u64) -> String {
    let units = ["bytes", "KiB", "MiB", "GiB", "TiB"];
    let unit = (bytes.max(1).ilog(1024) as usize).min(units.len() - 1);
    let amount = format!("{:.1}", bytes as f64 / 1024_f64.powi(unit as i32));
    format!("{} {}", amount.trim_end_matches(".0"), units[unit])
}

/// `a, b and c`, cut short after a few.
pub(crate) fn listed(items: impl IntoIterator<Item = impl Display>) -> String {
    const MOST: usize = 10;
    let mut items = items.into_iter();
    let mut shown: Vec<String> = items.by_ref().take(MOST).map(|item| item.to_string()).collect();
    match items.count() {
        0 => {}
        more => shown.push(format!("{} more", thousands(more))),
    }
    match shown.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => shown.concat(),
    }
}

/// The user's text in quotes, cut short if long.
pub(crate) fn quoted(text: &str) -> String {
    let shown: String = text.chars().take(40).map(|c| if c.is_control() { '\u{fffd}' } else { c }).collect();
    format!("`{shown}{}`", if text.chars().nth(40).is_some() { "…" } else { "" })
}

/// `; did you mean `goal`?`, or the choices where none is near.
pub(crate) fn suggestion<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<&str> = known.into_iter().collect();
    let typed: String = typed.chars().take(40).collect::<String>().to_lowercase();
    let distances = known.iter().map(|name| (strsim::damerau_levenshtein(&typed, &name.to_lowercase()), name));
    match distances.min_by_key(|(distance, _)| *distance) {
        Some((distance, name)) if distance <= name.len().div_ceil(3) && distance < name.len() => {
            format!("; did you mean `{name}`?")
        }
        _ => format!("; the choices are {}", listed(known)),
    }
}

/// An error's message, standing alone.
pub(crate) fn sentence(message: &str) -> String {
    let mut letters = message.chars();
    let end = if message.ends_with('?') { "" } else { "." };
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).chain(end.chars()).collect()
}
