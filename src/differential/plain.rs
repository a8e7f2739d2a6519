//! The judge: breadth-first search with nothing clever in it.

use hashbrown::{HashMap, HashSet};
use num_bigint::BigUint;

use super::{Cells, Sample};

/// So many solutions are listed.
pub const LIMIT: usize = 12;

#[derive(Debug, PartialEq)]
pub struct Truth {
    pub length: u64,
    pub count: String,
    pub first: Vec<String>,
}

pub struct TooLarge;

/// The shortest solutions, or none if there is no solution.
pub fn solve(sample: &Sample, most_positions: usize) -> Result<Option<Truth>, TooLarge> {
    let mut seen: HashSet<Cells> = HashSet::from([sample.start.clone()]);
    let mut layers: Vec<HashMap<_, _>> = vec![HashMap::from([(sample.start.clone(), BigUint::from(1_u8))])];
    while !layers[layers.len() - 1].keys().any(&sample.is_goal) {
        let mut next: HashMap<Cells, BigUint> = HashMap::new();
        for (cells, ways) in &layers[layers.len() - 1] {
            for (_, to) in (sample.moves)(cells).into_iter().filter(|(_, to)| !seen.contains(to)) {
                *next.entry(to).or_default() += ways;
            }
            if seen.len() + next.len() > most_positions {
                return Err(TooLarge);
            }
        }
        if next.is_empty() {
            return Ok(None);
        }
        seen.extend(next.keys().cloned());
        layers.push(next);
    }
    let length = layers.len() - 1;
    layers[length].retain(|cells, _| (sample.is_goal)(cells));
    let (mut first, mut dead) = (Vec::new(), HashSet::new());
    list(sample, &sample.start, &layers[1..], &mut Vec::new(), &mut dead, &mut first);
    Ok(Some(Truth { length: length as u64, count: layers[length].values().sum::<BigUint>().to_string(), first }))
}

fn list(
    sample: &Sample,
    cells: &Cells,
    later: &[HashMap<Cells, BigUint>],
    path: &mut Vec<String>,
    dead: &mut HashSet<Cells>,
    found: &mut Vec<String>,
) {
    let Some((next, later)) = later.split_first() else { return found.push(path.join(" ")) };
    let before = found.len();
    for (name, to) in (sample.moves)(cells) {
        if found.len() < LIMIT && next.contains_key(&to) && !dead.contains(&to) {
            path.push(name);
            list(sample, &to, later, path, dead, found);
            path.pop();
        }
    }
    dead.extend((found.len() == before).then(|| cells.clone()));
}
