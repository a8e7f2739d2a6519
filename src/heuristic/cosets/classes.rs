//! The symmetry classes of the major coordinate, and the moves between them.
//!
//! Each class has a *representative*. An *index*, with an entry for each number that the major's digits can make, says
//! which class a position is in and which symmetry maps it to that representative.

use super::coordinate::{Cell, CellMap, Coordinate};
use crate::control::{Limits, Pace, Stop};
use crate::group::{MOST_SYMMETRIES, Symmetries};

/// A class together with a symmetry. See [`split`].
pub type Entry = u32;

const UNSEEN: Entry = Entry::MAX;

#[inline(always)]
pub fn split(entry: Entry) -> (usize, usize) {
    (entry as usize / MOST_SYMMETRIES, entry as usize % MOST_SYMMETRIES)
}

/// What the distinct moves and the table's symmetries do to the cells of one coordinate.
pub struct CellMaps {
    pub moves: Vec<CellMap>,
    /// A map for each symmetry of the puzzle, which is empty unless that symmetry reduces the table.
    pub symmetries: Vec<CellMap>,
}

pub struct Classes {
    /// A number that no solvable position has gets some entry, as any value is admissible for it.
    pub index: Vec<Entry>,
    /// For each class and distinct move, the entry of the position that it leads to from the representative.
    edges: Vec<Entry>,
    moves: usize,
    /// The number of positions in each class.
    pub sizes: Vec<u8>,
    /// The entry of each goal.
    pub goals: Vec<Entry>,
}

impl Classes {
    /// Finds the classes that the moves reach from the `goals`, by breadth-first search. The `members` are the
    /// symmetries that reduce the table.
    pub fn new(
        major: &Coordinate,
        maps: &CellMaps,
        (symmetries, members): (&Symmetries, &[usize]),
        goals: &[Vec<Cell>],
        limits: &Limits<'_>,
    ) -> Result<Self, Stop> {
        let (terms, digits) = (major.number_terms(usize::MAX), major.radices.0.len());
        let number = |cells: &[Cell], map: &[Cell]| {
            cells.iter().map(|&cell| terms[usize::from(map[usize::from(cell)])] as usize).sum::<usize>()
        };
        let inverses: Vec<usize> = members.iter().map(|&member| symmetries.inverse(member)).collect();
        let (mut index, mut sizes) = (vec![UNSEEN; major.radices.product() as usize], Vec::new());
        // It returns the entry of the image of `cells` under `map`, which begins a new class if it has none.
        let mut enter = |cells: &[Cell], map: &[Cell], representatives: &mut Vec<Cell>| {
            if index[number(cells, map)] == UNSEEN {
                representatives.extend(cells.iter().map(|&cell| map[usize::from(cell)]));
                let (representative, mut size) = (&representatives[representatives.len() - digits..], 0);
                for (&member, &inverse) in members.iter().zip(&inverses) {
                    let entry = &mut index[number(representative, &maps.symmetries[member])];
                    if *entry == UNSEEN {
                        (*entry, size) = ((sizes.len() * MOST_SYMMETRIES + inverse) as Entry, size + 1);
                    }
                }
                sizes.push(size);
            }
            (index[number(cells, map)], sizes.len())
        };
        let (mut representatives, mut edges, mut found, mut pace) = (Vec::new(), Vec::new(), 0, Pace::default());
        let mut enter_goal = |goal: &Vec<Cell>| {
            let entry;
            (entry, found) = enter(goal, &maps.symmetries[0], &mut representatives);
            entry
        };
        let (goals, mut done) = (goals.iter().map(&mut enter_goal).collect(), 0);
        while done < found {
            pace.after(digits * maps.moves.len(), limits)?;
            let representative = representatives[done * digits..][..digits].to_vec();
            for map in &maps.moves {
                let entry;
                (entry, found) = enter(&representative, map, &mut representatives);
                edges.push(entry);
            }
            done += 1;
        }
        let index = without_last_digit(index, major.radices.0.last().copied().unwrap_or(1));
        Ok(Self { index, edges, moves: maps.moves.len(), sizes, goals })
    }

    pub fn len(&self) -> usize {
        self.sizes.len()
    }

    /// The class and the symmetry that a distinct move leads to from the representative of `class`.
    #[inline(always)]
    pub fn after(&self, class: usize, step: usize) -> (usize, usize) {
        split(self.edges[class * self.moves + step])
    }
}

/// The other digits mostly decide the last one. The index then does without it, and so stays in the processor's cache.
fn without_last_digit(mut index: Vec<Entry>, radix: usize) -> Vec<Entry> {
    let range = index.len() / radix;
    let is_decided =
        |number: usize| index[number..].iter().step_by(range).filter(|&&entry| entry != UNSEEN).count() <= 1;
    if (0..range).all(is_decided) {
        index = (0..range)
            .map(|number| index[number..].iter().step_by(range).fold(UNSEEN, |own, &other| own.min(other)))
            .collect();
    }
    index.iter_mut().filter(|entry| **entry == UNSEEN).for_each(|entry| *entry = 0);
    index
}
