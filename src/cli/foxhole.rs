//! `fewest foxhole`

use std::collections::BTreeMap;
use std::io::Write;

use super::args::{Common, FoxholeArgs};
use super::console::{Console, show_error};
use super::output::Outputs;
use super::{Exit, Outcome, input};
use crate::catalog::foxhole::read_orders;
use crate::error::Error;
use crate::plan::{Options, Solver};
use crate::report;
use crate::wording::counted;

pub fn run(args: &FoxholeArgs, common: &Common, out: &mut dyn Write) -> Outcome {
    let (text, origin) = (input::text(&args.input)?, input::origin(&args.input));
    if text.trim().is_empty() {
        return Err(Error::new(format!("{origin} has no orders, so nothing was written")).into());
    }
    let orders = read_orders(&text).map_err(|error| error.from(origin))?;
    let outputs = Outputs::new(common, None);
    outputs.check(&args.output)?;
    let console = Console::open(common.quiet);
    let mut solver = Solver::new(Options { steps: true, ..args.limits.options(common, console.control()) });
    // Sorted by squad, since a squad's orders share their table.
    let mut replies: BTreeMap<_, String> = orders.iter().map(|&order| (order, String::new())).collect();
    let distinct: Vec<_> = replies.keys().copied().collect();
    for (done, &order) in distinct.iter().enumerate() {
        console.place("order", done, Some(distinct.len()));
        solver.foresee(distinct[done..].iter().filter(|later| later.squad == order.squad).count() as u64);
        let puzzle = order.puzzle();
        let answer = solver.solve(&puzzle, input::start(&puzzle)?)?;
        if let (Some(stop), Some(reason)) = (answer.stopped, &answer.reason) {
            let message = format!(
                "the order {} {} has no answer yet, so nothing was written. {reason}",
                order.soldier, order.squad
            );
            console.aside(|| show_error(&Error::new(message)));
            return Ok(stop.into());
        }
        replies.insert(order, report::foxhole::order(order, answer.solutions.first()));
    }
    let write = |out: &mut dyn Write| orders.iter().try_for_each(|order| out.write_all(replies[order].as_bytes()));
    console.aside(|| outputs.write(&args.output, orders.is_empty(), out, write))?;
    if args.output != "-" && !orders.is_empty() {
        console.remark(&format!("Answered {} in {}.", counted(orders.len(), "order"), args.output));
    }
    Ok(Exit::Answered)
}
