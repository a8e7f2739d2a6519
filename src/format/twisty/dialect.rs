//! Tells a definition for twsearch from one for ksolve+.
//!
//! The two programs read their common directives alike, with one exception. twsearch treats moves with certain names as
//! rotations of the whole puzzle and leaves them out of its search, while ksolve+ searches with every move.

use std::path::Path;

use crate::format::any::has_extension;
use crate::format::lines;

#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    Twsearch,
    Ksolve,
}

const TWSEARCH_ONLY: [&str; 5] = ["StartState", "MoveTransformation", "MoveAlias", "MoveSequence", "Illegal"];
const KSOLVE_ONLY: [&str; 7] =
    ["Ignore", "Block", "ForbiddenPairs", "ForbiddenGroups", "Multiplicators", "ParallelMoves", "MoveLimits"];

/// twsearch's rule for the moves that turn the whole puzzle.
pub fn is_rotation(name: &str) -> bool {
    matches!(name.as_bytes(), [b'x'..=b'z'] | [b'x'..=b'z', b'2' | b'\'']) || is_axis_rotation(name)
}

/// A name such as `URFv`, which is twsearch's own notation.
fn is_axis_rotation(name: &str) -> bool {
    let is_axis = |axis: &str| !axis.is_empty() && axis.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'_');
    name.strip_suffix('v').is_some_and(is_axis)
}

impl Dialect {
    /// Decides by the most reliable sign that points to just one program. In order, the signs are a comment that names
    /// the program, the directives that only one of them reads, the file's extension, and the names of the moves.
    pub fn of(text: &str, path: Option<&Path>, keywords: &[&str], moves: &[&str]) -> Option<Self> {
        let says = |program: &str| {
            let mut comments = lines(text).filter_map(|line| line.trim().strip_prefix('#'));
            comments.any(|comment| comment.trim().eq_ignore_ascii_case(program))
        };
        let uses = |own: &[&str]| keywords.iter().any(|keyword| own.contains(keyword));
        let ends_in = |extension| path.is_some_and(|path| has_extension(path, extension));
        let signs = [
            (says("twsearch"), says("ksolve+") || says("ksolve")),
            (uses(&TWSEARCH_ONLY), uses(&KSOLVE_ONLY)),
            (ends_in("tws"), ends_in("def")),
            (moves.iter().copied().any(is_axis_rotation), false),
        ];
        signs.into_iter().find_map(|sign| match sign {
            (true, false) => Some(Self::Twsearch),
            (false, true) => Some(Self::Ksolve),
            _ => None,
        })
    }
}
