//! Families of permutation puzzles on one row of numbered pieces.

use crate::error::{Error, Result};
use crate::puzzle::{
    Cell, Goal, MAX_PLACES, Named, Permutation, Permutations, Position, Puzzle, Rules, Set, Twist, check_move_count,
};
use crate::wording::{quoted, thousands};

fn size(text: &str, least: usize) -> Result<usize> {
    let size = text.parse().ok().filter(|size| (least..=MAX_PLACES).contains(size));
    size.ok_or_else(|| {
        Error::new(format!("{} is no size: write a number from {least} to {}", quoted(text), thousands(MAX_PLACES)))
    })
}

/// The move that reverses the first `count` pieces. If they have two orientations, it flips each of them too.
fn reversal(name: String, count: usize, places: usize, orientations: u32) -> Named {
    let mut permutation = Permutation::identity(places);
    permutation.pull[..count].reverse();
    permutation.twists[..count].fill(orientations - 1);
    Named { name, permutation }
}

fn row(name: String, about: &str, orientations: u32, moves: Vec<Named>) -> Puzzle {
    let sets = vec![Set { name: None, places: moves[0].permutation.pull.len(), orientations }];
    let pieces = (1..=sets[0].places).map(|number| (Cell::Piece(number.to_string().into()), Twist::default()));
    let goal = Goal::Positions(vec![Position::of_sets(&sets, pieces.collect())]);
    let rules = Rules::Permutation(Box::new(Permutations::new(sets, moves, Vec::new())));
    Puzzle { name: Some(name), about: Some(about.into()), ..Puzzle::new(rules, None, goal) }
}

fn flips(text: &str, first: usize, orientations: u32) -> Result<Vec<Named>> {
    let places = size(text, first)?;
    check_move_count(places, places)?;
    Ok((first..=places).map(|count| reversal(format!("f{count}"), count, places, orientations)).collect())
}

pub fn pancakes(text: &str) -> Result<Puzzle> {
    let about = "Sort a stack by turning its top over. Posed by Jacob Goodman, 1975.";
    Ok(row(format!("{text} pancakes"), about, 1, flips(text, 2, 1)?))
}

pub fn burnt_pancakes(text: &str) -> Result<Puzzle> {
    let about = "Sort a stack, burnt sides down, by turning its top over. After Gates and Papadimitriou, 1979.";
    Ok(row(format!("{text} burnt pancakes"), about, 2, flips(text, 1, 2)?))
}

/// The moves of a ring: `L` and `R` rotate it by one place, and `X` reverses its first `reversed` pieces.
fn ring(text: &str, reversed: usize) -> Result<Vec<Named>> {
    let places = size(text, reversed)?;
    let turn = |name: &str, by: usize| Named {
        name: name.into(),
        permutation: Permutation::untwisted((0..places).map(|place| (place + by) % places).collect()),
    };
    Ok(vec![turn("L", 1), turn("R", places - 1), reversal("X".into(), reversed, places, 1)])
}

pub fn topspin(text: &str) -> Result<Puzzle> {
    let about = "Turn the ring either way, or reverse its first four. After Ferdinand Lammertink's puzzle of 20.";
    Ok(row(format!("TopSpin of {text}"), about, 1, ring(text, 4)?))
}

pub fn lrx(text: &str) -> Result<Puzzle> {
    Ok(row(format!("LRX of {text}"), "Turn the ring either way, or swap its first two.", 1, ring(text, 2)?))
}
