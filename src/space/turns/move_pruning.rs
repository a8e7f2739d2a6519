//! The pairs of moves that the first shortest solution cannot have.
//!
//! If a pair does what no move or one move does, a solution with it is not shortest. If it does what an earlier
//! pair does, as one order of two commuting moves does, a solution with it is not the first. The other shortest
//! solutions are still listed and counted, as that asks of each move in turn whether any solution goes on from it.

use hashbrown::HashSet;

use crate::group::Model;
use crate::puzzle::Permutation;
use crate::space::Step;

/// The most slots in the products of all pairs.
const MOST_ENTRIES: usize = 1 << 20;

/// For each move and last for none, the moves that may follow it; or only that last row, if the pairs are too many.
pub struct MovePruning(Vec<Vec<Step>>);

impl MovePruning {
    pub fn new(model: &Model) -> Self {
        let mut known = HashSet::<_>::from([Permutation::identity(model.slots())]);
        let mut after = |first: &Permutation| -> Vec<Step> {
            let steps = (0..).zip(&model.moves);
            steps
                .filter(|(_, second)| known.insert(first.then(second, &model.orientations)))
                .map(|(step, _)| step)
                .collect()
        };
        let firsts = after(&Permutation::identity(model.slots()));
        let is_affordable = model.moves.len().saturating_pow(2).saturating_mul(model.slots() + 8) <= MOST_ENTRIES;
        Self(model.moves.iter().filter(|_| is_affordable).map(after).chain([firsts]).collect())
    }

    #[inline(always)]
    fn row(&self, last: Step) -> usize {
        (last as usize).min(self.0.len() - 1)
    }

    #[inline(always)]
    pub fn after(&self, last: Step) -> &[Step] {
        &self.0[self.row(last)]
    }

    /// How many sequences of each length are left, from 0 on.
    pub fn sequences(&self) -> impl Iterator<Item = f64> {
        let longer = |by_last: &Vec<f64>| {
            let mut longer = vec![0.0; self.0.len()];
            self.0
                .iter()
                .zip(by_last)
                .for_each(|(steps, count)| steps.iter().for_each(|&step| longer[self.row(step)] += count));
            Some(longer)
        };
        let empty = (0..self.0.len()).map(|row| f64::from(row + 1 == self.0.len())).collect();
        std::iter::successors(Some(empty), longer).map(|by_last| by_last.iter().sum())
    }
}
