//! `fewest scramble`

use std::hash::{BuildHasher, RandomState};
use std::io::Write;
use std::ops::ControlFlow;

use super::args::{Common, ScrambleArgs};
use super::console::{Console, show_error};
use super::{Exit, Outcome, input};
use crate::control::Stop;
use crate::error::Error;
use crate::plan::{Solver, Unscrambled};
use crate::wording::counted;

pub fn run(args: &ScrambleArgs, common: &Common, out: &mut dyn Write) -> Outcome {
    let puzzle = input::puzzle(&args.puzzle, true)?;
    if args.number == 0 {
        return Ok(Exit::Answered);
    }
    let (console, seed) = (Console::open(common.quiet), args.seed.unwrap_or_else(|| RandomState::new().hash_one(())));
    let (mut printed, mut written) = (0, Ok(()));
    let ended =
        Solver::new(args.limits.options(common, console.control())).scramble(&puzzle, seed, &mut |position| {
            (printed, written) =
                (printed + 1, console.aside(|| writeln!(out, "{position}").and_then(|()| console.show(out))));
            if printed < args.number && written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
    drop(console);
    written?;
    let (message, exit) = match ended {
        Ok(()) => return Ok(Exit::Answered),
        Err(Unscrambled::Impossible(reason)) => {
            (format!("there is no solved position to scramble. {reason}"), Exit::Impossible)
        }
        Err(Unscrambled::Stopped(Stop::Cancelled)) => {
            (format!("interrupted after {}", counted(printed, "position")), Exit::Interrupted)
        }
        Err(Unscrambled::Stopped(stop)) => (
            format!(
                "the {} limit was reached after {}",
                if stop == Stop::Time { "time" } else { "memory" },
                counted(printed, "position")
            ),
            stop.into(),
        ),
    };
    show_error(&Error::new(message));
    Ok(exit)
}
