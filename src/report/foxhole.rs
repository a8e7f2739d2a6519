//! The contest's output for one order.

use std::fmt::Write;

use crate::catalog::foxhole::Order;
use crate::plan::Solution;
use crate::puzzle::Cell;

pub fn order(Order { soldier, squad }: Order, solution: Option<&Solution>) -> String {
    let Some(Solution { positions, .. }) = solution else {
        return format!("Can't move {soldier} to A with {squad} soldiers.\n");
    };
    let mut text = format!("Moving {soldier} to A in a squad of {squad} soldiers...\n");
    let width = (positions.len() - 1).to_string().len().max(2);
    let symbol = |cell: &'_ Cell| match cell {
        Cell::Piece(label) => label.to_string(),
        Cell::Empty => "*".into(),
        Cell::Wall | Cell::Any => " ".into(),
    };
    for (number, position) in positions.iter().enumerate() {
        let [side, passage] =
            [0, squad].map(|first| position.cells[first..first + squad].iter().map(symbol).collect::<String>());
        let _ = writeln!(text, "{:width$}  {}\n{number:>width$}) {passage}", "", side.trim_end());
    }
    text
}
