//! The Manhattan distance (Doran and Michie, 1966): the rows and columns that each tile must still cross, summed.
//!
//! Where a tile may end in several cells, because it has twins or there are several goals, its distance is to the
//! smallest rectangle that holds them all.
//!
//! It is admissible because the sum is 0 at every goal, and a move takes one tile across one row or column, so it
//! lowers the sum by at most 1. The update equals the value from scratch because only the moved tile's term changes.

use crate::space::{ANY, Class, EMPTY, Grid, Layout, Packing, State};

pub struct Manhattan {
    /// The row and column of each slot.
    places: Vec<[i32; 2]>,
    /// For each class, the least and the greatest row and column that any goal allows it.
    homes: Vec<[[i32; 2]; 2]>,
}

/// The rectangle of a class that is not counted.
const EVERYWHERE: [[i32; 2]; 2] = [[0; 2], [i32::MAX; 2]];

impl Manhattan {
    /// Counts the classes that are `wanted`.
    pub fn new(layout: &Layout, grid: &Grid, wanted: impl Fn(Class) -> bool) -> Self {
        let mut homes = vec![[[i32::MAX; 2], [0; 2]]; layout.counts.len()];
        let cover = |home: &mut [[i32; 2]; 2], [low, high]: [[i32; 2]; 2]| {
            *home = [[0, 1].map(|axis| home[0][axis].min(low[axis])), [0, 1].map(|axis| home[1][axis].max(high[axis]))];
        };
        for goal in &layout.goals {
            let mut open = [[i32::MAX; 2], [0; 2]];
            for (&class, &place) in goal.iter().zip(&grid.places) {
                cover(if class == ANY { &mut open } else { &mut homes[class as usize] }, [place; 2]);
            }
            let unplaced = layout.unplaced(goal);
            homes.iter_mut().zip(unplaced).filter(|&(_, count)| count > 0).for_each(|(home, _)| cover(home, open));
        }
        for (home, class) in homes.iter_mut().zip(0..) {
            if class == EMPTY || !wanted(class) || layout.counts[class as usize] == 0 {
                *home = EVERYWHERE;
            }
        }
        Self { places: grid.places.clone(), homes }
    }

    #[inline(always)]
    pub fn distance(&self, class: Class, slot: usize) -> u32 {
        let ([low, high], place) = (self.homes[class as usize], self.places[slot]);
        let along = |axis: usize| (low[axis] - place[axis]).max(place[axis] - high[axis]).max(0);
        (along(0) + along(1)) as u32
    }

    /// The sum from scratch. It is cut down to `most`, which keeps it and all its updates admissible.
    pub fn total<T: State>(&self, packing: Packing, state: &T, most: u32) -> u32 {
        let distances = (0..packing.slots).map(|slot| u64::from(self.distance(packing.get(state, slot), slot)));
        distances.sum::<u64>().min(most.into()) as u32
    }

    /// `total` after a tile of `class` has gone `from` one slot `to` the next.
    #[inline(always)]
    pub fn moved(&self, total: u32, class: Class, from: usize, to: usize) -> u32 {
        (total + self.distance(class, to)).saturating_sub(self.distance(class, from))
    }
}
