//! `fewest foxhole`

use std::collections::BTreeMap;
use std::fs::{File, canonicalize};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use super::args::{Common, FoxholeArgs};
use super::console::{Console, show_error};
use super::{Exit, Outcome, input};
use crate::catalog::foxhole::read_orders;
use crate::error::Error;
use crate::plan::{Options, Solver};
use crate::report;
use crate::wording::counted;

pub fn run(args: &FoxholeArgs, common: &Common, out: &mut dyn Write) -> Outcome {
    let orders = read_orders(&input::text(&args.input)?).map_err(|error| error.from(input::origin(&args.input)))?;
    if args.input != "-"
        && canonicalize(&args.output).is_ok_and(|output| canonicalize(&args.input).is_ok_and(|input| input == output))
    {
        return Err(Error::new(format!("{} holds the orders, so the output needs another name", args.input)).into());
    }
    let console = Console::open(common.quiet);
    let mut solver = Solver::new(Options { steps: true, ..args.limits.options(common, console.control()) });
    // Sorted by squad, since a squad's orders share their table.
    let mut replies: BTreeMap<_, String> = orders.iter().map(|&order| (order, String::new())).collect();
    let distinct: Vec<_> = replies.keys().copied().collect();
    for (done, &order) in distinct.iter().enumerate() {
        console.place("order", done, distinct.len());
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
    let write = |out: &mut dyn Write| {
        orders.iter().try_for_each(|order| out.write_all(replies[order].as_bytes()))?;
        out.flush()
    };
    if args.output == "-" {
        console.aside(|| write(out))?;
    } else {
        replace(Path::new(&args.output), write)
            .map_err(|error| Error::new(format!("{} cannot be written: {error}", args.output)))?;

        console.remark(&format!("Answered {} in {}.", counted(orders.len(), "order"), args.output));
    }
    Ok(Exit::Answered)
}

/// An earlier file gives way only to a whole new one.
fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    if !path.is_file() {
        return write(&mut BufWriter::new(File::create(path)?));
    }
    let path = canonicalize(path)?;
    let mut new =
        tempfile::Builder::new().permissions(path.metadata()?.permissions()).tempfile_in(path.with_file_name(""))?;
    write(&mut BufWriter::new(&mut new))?;
    Ok(new.persist(path).map(drop)?)
}
