//! Constructors for puzzles that a program builds. They go through the reader of puzzle files, and so get the same
//! checks.

use indexmap::IndexMap;
use itertools::Itertools;
use serde_json::json;

use crate::error::{Error, Result};
use crate::puzzle::Puzzle;
use crate::wording::{counted, quoted, suggestion};

impl Puzzle {
    /// A puzzle of one-cell tiles. Rows are joined by `/`. A `.` is an empty cell, `#` is a wall, and a `?` in the goal
    /// matches anything.
    ///
    /// ```
    /// let puzzle = fewest::Puzzle::tiles("#.##/ABC.", "#?##/BA??")?;
    /// let verdict = puzzle.check(puzzle.start().unwrap(), "B:U A:R", fewest::Notation::Tile)?;
    /// assert_eq!(verdict.end.to_string(), "#B##/.AC.");
    /// # Ok::<(), fewest::Error>(())
    /// ```
    pub fn tiles(start: &str, goal: &str) -> Result<Self> {
        Self::from_keys(&json!({"kind": "tiles", "start": start, "goal": goal}))
    }

    /// A puzzle of rigid blocks, drawn as for [`tiles`](Self::tiles). The cells that share a label are one block.
    ///
    /// ```
    /// let puzzle = fewest::Puzzle::blocks("LLa/Lb./...", "???/?LL/?L?")?;
    /// let answer = fewest::Solver::new(Default::default()).solve(&puzzle, puzzle.start().unwrap())?;
    /// assert_eq!(answer.length, Some(2));
    /// # Ok::<(), fewest::Error>(())
    /// ```
    pub fn blocks(start: &str, goal: &str) -> Result<Self> {
        Self::from_keys(&json!({"kind": "blocks", "start": start, "goal": goal}))
    }

    /// A permutation puzzle on one row of pieces, with no start. Each move is a name and a list that gives, for each
    /// place, the place that its new piece comes from, counted from 1.
    ///
    /// ```
    /// let puzzle = fewest::Puzzle::permutation("ABCD", &[("turn", &[2, 3, 4, 1]), ("swap", &[2, 1, 3, 4])])?;
    /// let answer = fewest::Solver::new(Default::default()).solve(&puzzle, &puzzle.position("ACBD")?)?;
    /// assert_eq!(answer.solutions[0].moves, "turn turn swap turn swap");
    /// # Ok::<(), fewest::Error>(())
    /// ```
    pub fn permutation(goal: &str, moves: &[(&str, &[usize])]) -> Result<Self> {
        let mut orders = serde_json::Map::new();
        for &(name, order) in moves {
            if orders.insert(name.into(), json!(order)).is_some() {
                return Err(Error::new(format!("the move {} is defined twice", quoted(name))));
            }
        }
        Self::from_keys(&json!({"kind": "permutation", "goal": goal, "moves": orders}))
    }
}

/// Makes a permutation puzzle with several sets of pieces, which its moves may twist. It has no start.
///
/// ```
/// use fewest::{Notation, PermutationBuilder};
///
/// let puzzle = PermutationBuilder::new()
///     .set("corners", &["a", "b", "c"], 3)
///     .set("edges", &["x", "y"], 1)
///     .permute("turn", "corners", &[2, 3, 1], &[1, 0, 2])
///     .permute("turn", "edges", &[2, 1], &[])
///     .permute("swap", "corners", &[2, 1, 3], &[])
///     .build()?;
/// assert_eq!(puzzle.scrambled("turn", Notation::Tile)?.to_string(), "b+1 c a+2/y x");
/// # Ok::<(), fewest::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct PermutationBuilder {
    sets: Vec<PieceSet>,
    /// Each move, with what it does to the sets that it touches.
    moves: IndexMap<String, Vec<SetMove>>,
}

#[derive(Clone, Debug)]
struct PieceSet {
    name: String,
    labels: Vec<String>,
    orientations: u32,
}

#[derive(Clone, Debug)]
struct SetMove {
    set: String,
    order: Vec<usize>,
    twists: Vec<u32>,
}

impl PermutationBuilder {
    /// A puzzle with no sets and no moves yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a set of places that no piece ever leaves. The goal has the pieces with these `labels` in them, untwisted.
    /// Pieces with one label are alike. Each has so many `orientations`, which is 1 if it cannot be twisted.
    pub fn set(&mut self, name: &str, labels: &[&str], orientations: u32) -> &mut Self {
        let labels = labels.iter().map(|&label| label.into()).collect();
        self.sets.push(PieceSet { name: name.into(), labels, orientations });
        self
    }

    /// Says what the move `name` does to one `set`. It leaves alone the sets for which nothing is said.
    ///
    /// The set's place `i` gets the piece from its place `order[i]`, which is counted from 1, and twists it by
    /// `twists[i]`. For a move that twists nothing, `twists` may be empty.
    pub fn permute(&mut self, name: &str, set: &str, order: &[usize], twists: &[u32]) -> &mut Self {
        let part = SetMove { set: set.into(), order: order.into(), twists: twists.into() };
        self.moves.entry(name.into()).or_default().push(part);
        self
    }

    /// Checks the sets and the moves, and makes the puzzle.
    pub fn build(&self) -> Result<Puzzle> {
        if self.sets.is_empty() || self.sets.iter().any(|set| set.labels.is_empty()) || self.moves.is_empty() {
            return Err(Error::new("a puzzle needs a set and a move, and each set needs a piece"));
        }
        if let Some(name) = self.sets.iter().map(|set| &set.name).duplicates().next() {
            return Err(Error::new(format!("the set {} is defined twice", quoted(name))));
        }
        let written = |(name, parts): (&String, &Vec<SetMove>)| {
            let blame = |fault: String| Error::new(format!("the move {} {fault}", quoted(name)));
            Ok((name.clone(), self.written(parts).map_err(blame)?))
        };
        let puzzle = Puzzle::from_keys(&json!({
            "kind": "permutation",
            "sets": self.sets.iter().map(|set| &set.name).collect_vec(),
            "twists": self.sets.iter().map(|set| set.orientations).collect_vec(),
            "goal": self.sets.iter().map(|set| set.labels.join(" ")).join("/"),
            "moves": self.moves.iter().map(written).collect::<Result<IndexMap<_, _>>>()?,
        }))?;
        // A label that has a separator or a twist in it has been read as something else.
        let labels = self.sets.iter().flat_map(|set| &set.labels).map(String::as_str);
        match puzzle.goal.complete().is_some_and(|goal| goal.labels().map(|label| &**label).eq(labels)) {
            true => Ok(puzzle),
            false => Err(Error::new("these labels could not be told from separators; use letters or numbers")),
        }
    }

    /// A move as a puzzle file writes it, or what is wrong with it.
    fn written(&self, parts: &[SetMove]) -> Result<String, String> {
        let names = || self.sets.iter().map(|set| set.name.as_str());
        if let Some(SetMove { set, .. }) = parts.iter().find(|part| !names().contains(part.set.as_str())) {
            return Err(format!("names no set with {}{}", quoted(set), suggestion(set, names())));
        }
        let of_set = |PieceSet { name, labels, .. }: &PieceSet| {
            let part = parts.iter().filter(|part| part.set == *name).at_most_one();
            let Some(SetMove { order, twists, .. }) = part.map_err(|_| format!("is defined twice for {name}"))? else {
                return Ok((1..=labels.len()).join(" "));
            };
            if order.len() != labels.len() || ![0, labels.len()].contains(&twists.len()) {
                return Err(format!("needs an entry for each of the {} of {name}", counted(labels.len(), "place")));
            }
            let entry = |(place, from): (usize, &usize)| match twists.get(place) {
                None | Some(0) => from.to_string(),
                Some(twist) => format!("{from}+{twist}"),
            };
            Ok(order.iter().enumerate().map(entry).join(" "))
        };
        Ok(self.sets.iter().map(of_set).collect::<Result<Vec<_>, _>>()?.join("/"))
    }
}
