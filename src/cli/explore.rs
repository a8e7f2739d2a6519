//! `fewest explore`

use std::io::Write;
use std::num::NonZeroUsize;

use super::args::{Common, ExploreArgs};
use super::console::Console;
use super::output::Outputs;
use super::{DEFAULT_LIMIT, Exit, Outcome, input};
use crate::census::{Alone, Communicator, Site};
use crate::error::Result;
use crate::plan::{Options, Solver};
use crate::report::picture::plot;
use crate::report::{census, page};
use crate::wording::counted;

/// A person is shown so many of the farthest positions.
const USUAL_LIMIT: usize = 10;

/// The ranks that a launcher has started, or else this process.
fn communicator() -> Result<Box<dyn Communicator>> {
    let sizes = ["OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"].map(std::env::var);
    if sizes.iter().flatten().all(|size| size == "1") {
        return Ok(Box::new(Alone));
    }
    #[cfg(feature = "mpi")]
    return Ok(Box::new(crate::census::Cluster::join().ok_or_else(|| crate::Error::new("MPI cannot be started"))?));
    #[cfg(not(feature = "mpi"))]
    {
        super::console::warn("this build has no MPI, so each rank does all the work: build it with `--features mpi`");
        Ok(Box::new(Alone))
    }
}

pub fn run(args: &ExploreArgs, common: &Common, out: &mut dyn Write) -> Outcome {
    let (puzzle, communicator) = (input::puzzle(&args.puzzle, true)?, communicator()?);
    let outputs = Outputs::new(common, args.work_dir.as_deref());
    args.pictures.check(&puzzle, &outputs, args.json)?;
    // The line of progress is drawn by a thread too.
    let (console, is_first) = (Console::open(common.quiet || !communicator.allows_threads()), communicator.rank() == 0);
    let limit = args.limit.unwrap_or(if args.json || common.quiet { DEFAULT_LIMIT } else { USUAL_LIMIT });
    let on_layer = |layers: &[u64]| {
        console.status(|| {
            format!("{} in {}", counted(layers.iter().sum::<u64>(), "position"), counted(layers.len(), "layer"))
        });
    };
    let site = Site { folder: args.work_dir.as_deref(), communicator: &*communicator, on_layer: &on_layer };
    let mut options = Options { limit, ..args.limits.options(common, console.control()) };
    if !communicator.allows_threads() {
        if is_first && options.threads != Some(NonZeroUsize::MIN) {
            console.warn("this MPI library allows no threads, so each rank uses one: start a rank for each core");
        }
        options.threads = Some(NonZeroUsize::MIN);
    }
    let census = match Solver::new(options).explore(&puzzle, args.hardest, &site) {
        Err(error) => {
            // Before the ranks part, as a launcher ends them all when one has failed.
            is_first.then(|| console.aside(|| super::console::show_error(&error)));
            return Ok(Exit::BadInput);
        }
        Ok(census) => census,
    };
    drop(console);
    let shows_list = args.json || args.hardest || !common.quiet;
    let cut = census::cut(&census).filter(|_| shows_list && limit > 0);
    if is_first {
        let write = if args.json {
            census::json
        } else if common.quiet {
            census::bare
        } else {
            census::text
        };
        let printed =
            if args.pictures.takes_output() { Ok(()) } else { write(out, &puzzle, &census).and_then(|()| out.flush()) };
        let is_empty = census.stopped.is_some() && census.depth() == 0;
        args.pictures.write(
            &outputs,
            is_empty,
            out,
            || page::census(&puzzle, &census),
            || plot::sheet(&puzzle, &census),
        )?;
        printed?;
        census.reason.iter().filter(|_| common.quiet && !args.json).for_each(|reason| super::console::warn(reason));
        if let Some(cut) = cut.as_ref().filter(|_| common.quiet || args.pictures.takes_output()) {
            super::console::warn(&format!("the list of the farthest positions is cut short ({cut})"));
        }
    }
    Ok(match census.stopped {
        Some(stop) => stop.into(),
        None if census.layers.is_empty() => Exit::Impossible,
        None if cut.is_some() && !census.is_limited => Exit::Limit,
        None => Exit::Answered,
    })
}
