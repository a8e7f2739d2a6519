//! Prints the answers of `fewest solve`, for one start or for a batch.

use std::io::{self, Write};

use fewest::report::{Report, Terminal};
use fewest::wording::{counted, thousands};
use fewest::{Answer, Error};

use super::args::{SolveArgs, flag};
use super::console::{Console, terminal, with_flags};

/// Writes each start's report in the form that the flags ask for.
pub struct Printer<'a> {
    args: &'a SolveArgs,
    /// Whether the output is text for a person.
    is_chatty: bool,
    terminal: Option<Terminal>,
    pub console: &'a Console,
    out: &'a mut dyn Write,
}

impl<'a> Printer<'a> {
    pub fn new(args: &'a SolveArgs, is_chatty: bool, console: &'a Console, out: &'a mut dyn Write) -> Self {
        Self { args, is_chatty, terminal: terminal(), console, out }
    }

    pub fn print(&mut self, mut report: Report<'_>, outcome: Result<&Answer, &Error>) -> io::Result<()> {
        (report.tree_index, report.terminal) = (self.args.tree_index, self.terminal);
        report.spell_hint = Some(flag);
        let write = match (self.is_chatty, self.args.json) {
            (true, _) => Report::write_text,
            (false, true) => Report::write_json,
            (false, false) => Report::write_bare,
        };
        let printed = self.console.aside(|| write(&report, self.out).and_then(|()| self.out.flush()));
        // The text for a person says all this itself.
        if !self.is_chatty {
            let warnings = match outcome {
                Ok(answer) => shortfalls(answer, self.args.json).collect(),
                Err(error) => vec![with_flags(error.message(), error.hints())],
            };
            for warning in warnings {
                self.console.warn(&report.line.map_or(warning.clone(), |line| format!("line {line}: {warning}")));
            }
        }
        printed
    }
}

/// What an answer lacks: the rest of its list, or whatever a limit has stopped. JSON has the `reason` as a field.
fn shortfalls(answer: &Answer, is_json: bool) -> impl Iterator<Item = String> {
    let listed = answer.solutions.len();
    let count = answer.count.as_ref().filter(|count| listed > 0 && **count != listed.to_string());
    let advice = if answer.stopped.is_none() { "; see --limit" } else { "" };
    let cut = count.map(|count| {
        format!("the list has only {} of the {}{advice}", thousands(listed), counted(count, "shortest solution"))
    });
    cut.into_iter().chain(answer.reason.clone().filter(|_| answer.stopped.is_some() && !is_json))
}
