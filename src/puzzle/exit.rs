//! Which car of a Rush Hour board must reach the right edge.
//!
//! The red car is `A` in Michael Fogleman's boards, and `X` in ThinkFun's, which have an ordinary car `A` as well. So a
//! label alone does not tell. The exit row does: it is the middle row, or the upper of the two middle ones. A car that
//! moves along its length never leaves its row, so every position that a start can reach has the same red car.

use super::{Goal, Kind, Label, Position, Puzzle, Rules};
use crate::error::{Error, Hint, Result};
use crate::wording::listed;

/// The text that stands in place of a label to mean the red car. No piece can have this label.
pub const RED_CAR: &str = "?";

impl Puzzle {
    /// The same puzzle of blocks, with the goal that the block `label` touches the right edge.
    ///
    /// Where blocks move along their length, `?` stands for the car in the exit row of each start.
    ///
    /// ```
    /// let puzzle = fewest::Puzzle::named("rush-hour")?.with_exit("R")?;
    /// let answer = fewest::Solver::new(Default::default()).solve(&puzzle, &puzzle.position("RR.B/AA.B/..../....")?)?;
    /// assert_eq!((answer.length, answer.exit.as_deref()), (Some(2), Some("R")));
    /// # Ok::<(), fewest::Error>(())
    /// ```
    pub fn with_exit(mut self, label: &str) -> Result<Self> {
        let kind = self.rules.kind();
        let Rules::Sliding(super::Board { kind: Kind::Blocks(blocks), .. }) = &mut self.rules else {
            return Err(Error::new(format!(
                "an exit is for blocks, such as the cars of `rush-hour`, and the kind of this puzzle is {kind}"
            )));
        };
        let goal = match label.trim() {
            "" => return Err(Error::new("write the label of the block that must reach the right edge")),
            RED_CAR if !blocks.lengthwise => {
                return Err(Error::new("only cars that move `lengthwise` keep to an exit row, so name the block"));
            }
            RED_CAR => Goal::RedCar,
            label => Goal::Exit(label.into()),
        };
        (blocks.follows_start, blocks.exit_is_of_own_start) = (true, false);
        self.set_goal(goal);
        Ok(self)
    }

    /// Refuses a new start whose red car has a different label from the red car of the file's own start.
    pub(crate) fn check_exit_carries_over(&self, start: &Position) -> Result<()> {
        let (Goal::Exit(label), Some(blocks)) = (&self.goal, self.rules.blocks()) else { return Ok(()) };
        if !blocks.exit_is_of_own_start || red_car(start).is_ok_and(|car| car == label) {
            return Ok(());
        }
        let in_exit_row = cars_across(start).into_iter().filter(|&(_, row)| row == exit_row(start));
        let Some((other, _)) = in_exit_row.rev().find(|&(car, _)| car != label) else { return Ok(()) };
        Err(Error::new(format!(
            "the file's `exit` is {label}, but this start has {other} in the exit row: say which car must get out, \
             or write exit = \"{RED_CAR}\" in the file"
        ))
        .hinting([other, label].map(|car| Hint::with_value("exit", car))))
    }
}

impl Goal {
    /// The block of `start` that must reach the right edge, if that is the goal and the block is not in doubt.
    pub fn exit<'a>(&'a self, start: &'a Position) -> Option<&'a Label> {
        match self {
            Self::Exit(label) => Some(label),
            Self::RedCar => red_car(start).ok(),
            _ => None,
        }
    }
}

/// The exit row, counted from 0: the middle row, or the upper of the two middle ones.
pub fn exit_row(start: &Position) -> usize {
    (start.rows.len() - 1) / 2
}

/// Each horizontal car with its row, in reading order.
pub fn cars_across(start: &Position) -> Vec<(&Label, usize)> {
    let width = start.rows[0];
    let lies_across = |cells: &[usize]| cells.len() > 1 && cells[0] / width == cells[cells.len() - 1] / width;
    let cars = start.blocks().into_iter().filter(|(_, cells)| lies_across(cells));
    cars.map(|(label, cells)| (label, cells[0] / width)).collect()
}

/// The car that must get out, or an error that asks the user to name it.
pub fn red_car(start: &Position) -> Result<&Label> {
    let (across, row) = (cars_across(start), exit_row(start));
    let in_row: Vec<&Label> = across.iter().filter(|car| car.1 == row).map(|car| car.0).collect();
    // A large board runs out of capitals, so a small letter counts only where its capital is not used.
    let usual = |capital: &str, small: &str| {
        let name = if start.labels().any(|label| &**label == capital) { capital } else { small };
        across.iter().map(|car| car.0).find(|label| &***label == name)
    };
    let (foglemans, thinkfuns) = (usual("A", "a"), usual("X", "x"));
    let car = match (foglemans.xor(thinkfuns), foglemans.and(thinkfuns), &in_row[..]) {
        // A board with both labels is ThinkFun's, provided that its `X` is the car of the exit row nearest to the exit.
        (_, Some(thinkfuns), [.., nearest]) if *nearest == thinkfuns => Some(thinkfuns),
        (Some(usual), ..) if in_row.is_empty() || in_row.contains(&usual) => Some(usual),
        (None, None, &[only]) => Some(only),
        _ => None,
    };
    car.ok_or_else(|| {
        let holds = if in_row.is_empty() { "no car along it".into() } else { listed(&in_row) };
        let elsewhere = [foglemans, thinkfuns].into_iter().flatten().find(|usual| !in_row.contains(usual));
        let rival = elsewhere.map_or(String::new(), |usual| format!(", and {usual} lies along another row"));
        Error::new(format!(
            "the red car is in doubt: the exit row, row {}, has {holds}{rival}; say which car must get out",
            row + 1
        ))
        .hinting([Hint::new("exit")])
    })
}
