//! Turns an engine's steps into a solution, by the puzzle's plain rules.

use super::answer::Solution;
use super::instance::{Instance, Setting};
use crate::control::{Limits, Pace, Stop};
use crate::format::moves::Player;
use crate::puzzle::{Position, RawMove, Targets};
use crate::space::Step;

#[derive(Clone)]
pub struct Replay<'a> {
    /// At the start.
    pub player: Player<'a>,
    pub instance: &'a Instance,
    pub targets: &'a Targets<'a>,
    pub keeps_positions: bool,
}

impl Replay<'_> {
    /// The memory that a solution of so many moves takes.
    pub fn bytes(&self, moves: usize) -> u64 {
        let position = size_of::<Position>() + size_of_val(&*self.player.position.cells) + 16;
        let positions = if self.keeps_positions { moves + 2 } else { 1 };
        (size_of::<Solution>() + 12 * moves) as u64 + position as u64 * positions as u64
    }

    /// Panics if the steps are no solution: that would be a fault of ours, and must never be printed as an answer.
    pub fn solution(&self, steps: &[Step], limits: &Limits<'_>) -> Result<Solution, Stop> {
        let (mut player, mut moves, mut positions) = (self.player.clone(), String::new(), Vec::new());
        let mut pace = Pace::default();
        positions.extend(self.keeps_positions.then(|| player.position.clone()));
        for &step in steps {
            let step = match &self.instance.setting {
                Setting::Board(layout) => {
                    layout.meaning(&self.instance.cells, step, &player.puzzle.rules, &player.position)
                }
                Setting::Group(_) => RawMove::Permutation(step as usize),
            };
            moves.push_str(if moves.is_empty() { "" } else { " " });
            moves.push_str(&player.spell(&step));
            player.play(&step, true).expect("an engine's moves are legal");
            positions.extend(self.keeps_positions.then(|| player.position.clone()));
            pace.after(if self.keeps_positions { player.position.cells.len() } else { 64 }, limits)?;
        }
        assert!(self.targets.are_met_by(&player.position), "an engine's solution reaches the goal");
        Ok(Solution { moves, end: player.position, positions })
    }
}
