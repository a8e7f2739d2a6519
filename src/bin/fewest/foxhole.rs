//! `fewest foxhole`

use std::collections::BTreeMap;
use std::io::Write;

use fewest::catalog::foxhole::{Order, read_orders};
use fewest::wording::counted;
use fewest::{Cell, Error, Solution, Solver};

use super::args::{Common, FoxholeArgs};
use super::console::{Console, show_error};
use super::output::Outputs;
use super::{Exit, Outcome, input};

pub fn run(args: &FoxholeArgs, common: &Common, out: &mut dyn Write) -> Outcome {
    let (text, origin) = (input::text(&args.input)?, input::origin(&args.input));
    if text.trim().is_empty() {
        return Err(Error::new(format!("{origin} has no orders, so nothing was written")).into());
    }
    let orders = read_orders(&text).map_err(|error| error.with_origin(origin))?;
    let outputs = Outputs::new(common, None);
    outputs.check(&args.output)?;
    let console = Console::open(common.quiet);
    let mut solver = Solver::new(args.limits.options(common, console.control()));
    solver.options_mut().steps = true;
    // Sorted by squad, since a squad's orders share their table.
    let mut replies: BTreeMap<_, String> = orders.iter().map(|&order| (order, String::new())).collect();
    let distinct: Vec<_> = replies.keys().copied().collect();
    for (done, &order) in distinct.iter().enumerate() {
        console.place("order", done, Some(distinct.len()));
        solver.foresee(distinct[done..].iter().filter(|later| later.squad() == order.squad()).count() as u64);
        let puzzle = order.puzzle();
        let answer = solver.solve(&puzzle, input::start(&puzzle)?)?;
        if let (Some(stop), Some(reason)) = (answer.stopped, &answer.reason) {
            let message = format!(
                "the order {} {} has no answer yet, so nothing was written. {reason}",
                order.soldier(),
                order.squad()
            );
            console.aside(|| show_error(&Error::new(message)));
            return Ok(stop.into());
        }
        replies.insert(order, reply(order, answer.solutions.first()));
    }
    let write = |out: &mut dyn Write| orders.iter().try_for_each(|order| out.write_all(replies[order].as_bytes()));
    console.aside(|| outputs.write(&args.output, orders.is_empty(), out, write))?;
    if args.output != "-" && !orders.is_empty() {
        console.remark(&format!("Answered {} in {}.", counted(orders.len(), "order"), args.output));
    }
    Ok(Exit::Answered)
}

/// The contest's output for one order.
fn reply(order: Order, solution: Option<&Solution>) -> String {
    let (soldier, squad) = (order.soldier(), order.squad());
    let Some(Solution { positions, .. }) = solution else {
        return format!("Can't move {soldier} to A with {squad} soldiers.\n");
    };
    let mut text = format!("Moving {soldier} to A in a squad of {squad} soldiers...\n");
    let width = (positions.len() - 1).to_string().len().max(2);
    let symbol = |cell: &Cell| match cell {
        Cell::Piece(label) => label.to_string(),
        Cell::Empty => "*".into(),
        _ => " ".into(),
    };
    for (number, position) in positions.iter().enumerate() {
        let [side, passage] =
            [0, squad].map(|first| position.cells()[first..first + squad].iter().map(symbol).collect::<String>());
        text += &format!("{:width$}  {}\n{number:>width$}) {passage}\n", "", side.trim_end());
    }
    text
}
