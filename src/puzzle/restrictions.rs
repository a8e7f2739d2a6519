//! What makes a move of a permutation puzzle illegal.

use super::{Label, Permutation, Position, Power};
use crate::error::Error;

#[derive(Clone, Debug, Default)]
pub struct Restrictions {
    /// No move may end with one of these labels in that place.
    pub illegal: Vec<(usize, Vec<Label>)>,
    /// Pieces, each by its set and label. A move must touch all of a group, or none.
    pub glued: Vec<Vec<(usize, Label)>>,
    /// The second may not come straight after the first.
    pub forbidden: Vec<[Power; 2]>,
    /// Whether two powers of one move may never come in a row. A power that the metric makes in several moves, as `A2`
    /// is made by `A A`, is then one power, and `forbidden` speaks of it as a whole.
    pub whole_powers: bool,
}

impl Restrictions {
    pub fn is_empty(&self) -> bool {
        !self.names_pieces() && self.forbidden.is_empty() && !self.whole_powers
    }

    pub fn names_pieces(&self) -> bool {
        !self.illegal.is_empty() || !self.glued.is_empty()
    }

    /// Finds a label that `pieces` lacks, and says which entry has it: the illegal ones are counted first.
    pub fn check_labels(&self, pieces: &Position) -> Result<(), (usize, Error)> {
        let sets = pieces.row_of_cells();
        let known: hashbrown::HashSet<(usize, &Label)> = sets.iter().copied().zip(pieces.labels()).collect();
        let illegal =
            self.illegal.iter().map(|(place, labels)| labels.iter().map(|label| (sets[*place], label)).collect());
        let glued = self.glued.iter().map(|group| group.iter().map(|(set, label)| (*set, label)).collect::<Vec<_>>());
        for (index, named) in illegal.chain(glued).enumerate() {
            if let Some((_, label)) = named.iter().find(|piece| !known.contains(*piece)) {
                return Err((index, Error::new(format!("this names piece {label}, which its set does not have"))));
            }
        }
        Ok(())
    }

    /// Why `permutation` cannot be made in `position`, whatever came before it.
    pub(super) fn fault(&self, position: &Position, permutation: &Permutation) -> Option<String> {
        for (place, labels) in &self.illegal {
            if let Some(label) = position.cells[permutation.pull[*place]].label().filter(|label| labels.contains(label))
            {
                return Some(format!("it would leave piece {label} in a place where that is illegal"));
            }
        }
        let is_touched = |(set, label): &(usize, Label)| {
            position.row(*set).any(|place| permutation.touches(place) && position.cells[place].label() == Some(label))
        };
        self.glued.iter().find_map(|group| {
            let (touched, still): (Vec<_>, Vec<_>) = group.iter().partition(|piece| is_touched(piece));
            Some(format!("it would part pieces {} and {}, which are glued", touched.first()?.1, still.first()?.1))
        })
    }
}
