//! `fewest scramble`

use std::io::Write;
use std::ops::ControlFlow;

use fewest::wording::counted;
use fewest::{Error, ScrambleError, Solver};

use super::args::{Common, ScrambleArgs};
use super::console::{Console, show_error};
use super::{Exit, Outcome, input};

pub fn run(args: &ScrambleArgs, common: &Common, out: &mut dyn Write) -> Outcome {
    let puzzle = input::puzzle(&args.puzzle, true)?;
    if args.number == 0 {
        return Ok(Exit::Answered);
    }
    let console = Console::open(common.quiet);
    let (mut printed, mut written) = (0, Ok(()));
    let mut solver = Solver::new(args.limits.options(common, console.control()));
    let ended = solver.scramble_each(&puzzle, args.seed, |position| {
        written = console.aside(|| writeln!(out, "{position}").and_then(|()| console.show(out)));
        printed += 1;
        if printed < args.number && written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    drop(console);
    written?;
    let (error, exit) = match ended {
        Ok(()) => return Ok(Exit::Answered),
        Err(ScrambleError::Stopped(stop)) => {
            (Error::new(format!("{stop} after {}", counted(printed, "position"))), stop.into())
        }
        Err(error @ ScrambleError::Impossible(_)) => (error.into(), Exit::Impossible),
        Err(error) => (error.into(), Exit::BadInput),
    };
    show_error(&error);
    Ok(exit)
}
