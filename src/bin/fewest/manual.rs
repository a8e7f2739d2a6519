//! `fewest completions` and `fewest manual`, from the source of `--help`.

use std::io::{self, Write};

use clap::builder::StyledStr;
use clap::{Command, CommandFactory};
use clap_complete::Shell;
use clap_mangen::Man;

use super::args::Arguments;
use super::{Exit, Outcome};

pub fn completions(shell: Shell, out: &mut dyn Write) -> Outcome {
    // It would panic at a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "fewest", &mut script);
    out.write_all(&script)?;
    Ok(Exit::Answered)
}

/// Every command below this one.
fn descendants(command: &Command) -> Vec<&Command> {
    let own = command.get_subcommands().filter(|command| command.get_name() != "help");
    own.flat_map(|command| [command].into_iter().chain(descendants(command))).collect()
}

/// Text that keeps its lines.
fn verbatim(text: &StyledStr, out: &mut dyn Write) -> io::Result<()> {
    let mut page = clap_mangen::roff::Roff::new();
    page.control("PP", [])
        .control("nf", [])
        .text([clap_mangen::roff::roman(text.to_string())])
        .control("fi", [])
        .to_writer(out)
}

/// One page in roff, with a section for each command.
pub fn page(out: &mut dyn Write) -> Outcome {
    let mut root = Arguments::command();
    root.build();
    let man = Man::new(root.clone());
    for part in [Man::render_title, Man::render_name_section] {
        part(&man, out)?;
    }
    writeln!(out, ".SH SYNOPSIS")?;
    verbatim(&root.render_long_help(), out)?;
    for command in descendants(&root) {
        let (man, mut text) = (Man::new(command.clone()), Vec::new());
        for part in [Man::render_description_section, Man::render_options_section] {
            part(&man, &mut text)?;
        }
        writeln!(out, ".SH \"{}\"", command.get_bin_name().unwrap_or_default())?;
        verbatim(&command.clone().render_usage(), out)?;
        out.write_all(String::from_utf8_lossy(&text).replace("\n.SH ", "\n.SS ").as_bytes())?;
        command.get_after_help().iter().try_for_each(|examples| verbatim(examples, out))?;
    }
    Ok(Exit::Answered)
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::*;

    #[test]
    fn each_command_has_an_example_that_parses() {
        let mut root = Arguments::command();
        root.build();
        for command in descendants(&root) {
            let (name, help) =
                (command.get_bin_name().unwrap(), command.get_after_help().expect("it has examples").to_string());
            assert!(help.contains(name), "{name}");
            for example in help.lines().filter(|line| line.starts_with("  fewest ")) {
                let words = shlex::split(example.split(['>', '|']).next().unwrap()).unwrap();
                assert!(Arguments::try_parse_from(words).is_ok(), "{example}");
            }
        }
    }
}
