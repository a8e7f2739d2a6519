//! The position after each move, as text.

use std::io::{self, Write};

use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use super::{Report, replay, tree};
use crate::plan::Solution;
use crate::puzzle::Position;

/// The spaces between two boards.
const GAP: usize = 4;

/// These begin and end a piece that has just moved: bold, yellow and reversed.
const MARK: [&str; 2] = ["\x1b[1;33;7m", "\x1b[0m"];

/// A terminal, on which the steps of a solution stand side by side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Terminal {
    columns: usize,
    has_colour: bool,
}

impl Terminal {
    /// One that is so many `columns` wide. If it `has_colour`, the piece that has just moved is marked.
    pub fn new(columns: usize, has_colour: bool) -> Self {
        Self { columns, has_colour }
    }
}

pub fn write(out: &mut dyn Write, report: &Report<'_>, solution: &Solution) -> io::Result<()> {
    // For each position, the cells of what has just moved.
    let mut marks = vec![Vec::new()];
    if let (Some(Terminal { has_colour: true, .. }), Ok((start, answer))) = (report.terminal, report.outcome) {
        replay(report.puzzle, start, answer.notation, &solution.moves, &mut |step, _, after| {
            marks.push(report.puzzle.moved_cells(step, after));
        });
    }
    marks.resize(solution.positions.len(), Vec::new());
    let names = ["start"].into_iter().chain(solution.moves.split_whitespace());
    let steps = itertools::izip!(names, &solution.positions, &marks).collect_vec();
    match (report.puzzle.rules.board(), report.terminal) {
        (Some(_), Some(terminal)) => side_by_side(out, &steps, terminal.columns),
        (Some(_), None) => one_below_another(out, &steps),
        (None, _) => {
            table(out, &steps, if report.tree_index { tree::indices(report.puzzle, solution) } else { Vec::new() })
        }
    }
}

type Step<'a> = (&'a str, &'a Position, &'a Vec<usize>);

fn lines(position: &Position, width: usize, marked: &[usize]) -> Vec<String> {
    position.lines_with(width, &|cell, text| match marked.binary_search(&cell) {
        Ok(_) => format!("{}{text}{}", MARK[0], MARK[1]),
        Err(_) => text,
    })
}

fn unmarked(text: &str) -> String {
    text.replace(MARK[0], "").replace(MARK[1], "")
}

/// `text`, with the spaces after it that fill so many `columns` of a terminal.
fn padded(text: &str, columns: usize) -> String {
    text.to_owned() + &" ".repeat(columns.saturating_sub(unmarked(text).width()))
}

fn one_below_another(out: &mut dyn Write, steps: &[Step<'_>]) -> io::Result<()> {
    let width = (steps.len() - 1).to_string().len();
    for (number, (name, position, _)) in steps.iter().enumerate() {
        writeln!(out, "{number:>width$}  {name}")?;
        position.drawing().iter().try_for_each(|row| writeln!(out, "{:width$}    {row}", ""))?;
    }
    Ok(())
}

fn side_by_side(out: &mut dyn Write, steps: &[Step<'_>], columns: usize) -> io::Result<()> {
    let heads = steps.iter().enumerate().map(|(number, (name, ..))| format!("{number} {name}")).collect_vec();
    let (label_width, rows) = (steps[0].1.label_width(), steps[0].1.drawing());
    let width = heads.iter().chain(&rows).map(|line| line.width()).max().unwrap_or(0);
    let across = ((columns + GAP) / (width + GAP)).max(1);
    for (band, (heads, steps)) in heads.chunks(across).zip(steps.chunks(across)).enumerate() {
        let boards = steps.iter().map(|(_, position, marked)| lines(position, label_width, marked)).collect_vec();
        let joined = |parts: Vec<&String>| parts.iter().map(|part| padded(part, width)).join(&" ".repeat(GAP));
        writeln!(out, "{}{}", if band > 0 { "\n" } else { "" }, joined(heads.iter().collect()).trim_end())?;
        for row in 0..rows.len() {
            writeln!(out, "{}", joined(boards.iter().map(|board| &board[row]).collect()).trim_end())?;
        }
    }
    Ok(())
}

fn table(out: &mut dyn Write, steps: &[Step<'_>], indices: Vec<String>) -> io::Result<()> {
    let number_width = (steps.len() - 1).to_string().len();
    let name_width = steps.iter().map(|(name, ..)| name.width()).max().unwrap_or(0);
    let index_width = indices.last().map_or(0, String::len);
    for (number, (name, position, marked)) in steps.iter().enumerate() {
        let name = padded(name, name_width);
        write!(out, "{number:>number_width$}  {name}  {}", lines(position, 0, marked).join("/"))?;
        match indices.get(number) {
            Some(index) => writeln!(out, "  {}{index}", " ".repeat(index_width - index.len()))?,
            None => writeln!(out)?,
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Options, Puzzle, Solver};

    fn shown(columns: usize, has_colour: bool) -> String {
        let puzzle = Puzzle::from_text("1 2 3/4 0 6/7 5 8").unwrap();
        let answer =
            Solver::new(Options { steps: true, ..Options::default() }).solve(&puzzle, puzzle.start().unwrap()).unwrap();
        let report = Report {
            terminal: Some(Terminal { columns, has_colour }),
            ..Report::new(&puzzle, puzzle.start().unwrap(), &answer)
        };
        let mut out = Vec::new();
        write(&mut out, &report, &answer.solutions[0]).unwrap();
        String::from_utf8(out).unwrap()
    }

    #[test]
    fn boards_fill_the_width_and_the_moved_tile_has_colour() {
        assert_eq!(
            shown(18, false),
            "0 start    1 U\n1 2 3      1 2 3\n4 0 6      4 5 6\n7 5 8      7 0 8\n\n2 L\n1 2 3\n4 5 6\n7 8 0\n"
        );
        assert_eq!(shown(29, false).lines().count(), 4);
        assert_eq!(unmarked(&shown(29, true)), shown(29, false));
        let before_each_reset: String =
            shown(29, true).rsplit("\x1b[0m").skip(1).filter_map(|text| text.chars().last()).collect();
        assert_eq!(before_each_reset, "85");
    }
}
