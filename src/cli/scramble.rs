//! `fewest scramble`

use std::hash::{BuildHasher, RandomState};
use std::io::Write;
use std::ops::ControlFlow;

use super::args::{Common, ScrambleArgs};
use super::console::{Console, show_error};
use super::{Exit, Outcome, input};
use crate::error::Error;
use crate::plan::{Solver, Unscrambled};
use crate::wording::counted;

pub fn run(args: &ScrambleArgs, common: &Common, out: &mut dyn Write) -> Outcome {
    let puzzle = input::puzzle(&args.puzzle, true)?;
    if args.number == 0 {
        return Ok(Exit::Answered);
    }
    let (console, seed) = (Console::open(common.quiet), args.seed.unwrap_or_else(any_seed));
    let (mut printed, mut written) = (0, Ok(()));
    let ended =
        Solver::new(args.limits.options(common, console.control())).scramble(&puzzle, seed, &mut |position| {
            (printed, written) =
                (printed + 1, console.aside(|| writeln!(out, "{position}").and_then(|()| console.show(out))));
            if printed < args.number && written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
    drop(console);
    written?;
    let Err((error, exit)) = ended.map_err(|why| shortfall(why, printed)) else { return Ok(Exit::Answered) };
    show_error(&error);
    Ok(exit)
}

pub fn any_seed() -> u64 {
    RandomState::new().hash_one(())
}

pub fn shortfall(why: Unscrambled, printed: u64) -> (Error, Exit) {
    match why {
        Unscrambled::Impossible(reason) => (
            Error::new(format!("there is no solved position to scramble. {}", reason.trim_end_matches('.'))),
            Exit::Impossible,
        ),
        Unscrambled::Stopped(stop) => {
            (Error::new(format!("{} after {}", super::cause(stop), counted(printed, "position"))), stop.into())
        }
    }
}
