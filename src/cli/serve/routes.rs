//! What each route answers.

use std::ops::ControlFlow;

use itertools::Itertools;
use serde_json::{Value, json};

use super::question::Question;
use crate::cli::scramble::{any_seed, shortfall};
use crate::control::Watch;
use crate::error::{Error, Result};
use crate::format::moves::Player;
use crate::plan::Solver;
use crate::puzzle::{Goal, Kind, Position, Puzzle};
use crate::report::film::{Film, Motion, Setting};
use crate::report::picture::title;
use crate::report::{Report, json};
use crate::wording::thousands;

const MOST_MOVES: usize = 10_000;

fn start(puzzle: &Puzzle) -> Result<&Position> {
    puzzle.start().ok_or_else(|| Error::new("this puzzle has no start: give a start or a scramble"))
}

pub fn show(question: &Question, _: &mut Solver, watch: &Watch<'_>) -> Result<String> {
    let (puzzle, _) = question.puzzle(watch)?;
    Ok(json!({"file": puzzle.to_toml(), "warnings": puzzle.warnings()}).to_string())
}

pub fn check(question: &Question, _: &mut Solver, watch: &Watch<'_>) -> Result<String> {
    let (puzzle, _) = question.puzzle(watch)?;
    let verdict = puzzle.check_within(start(&puzzle)?, &question.solution, question.notation()?, watch);
    Ok(json::verdict(&verdict.map_err(|error| error.from("solution"))?).to_string())
}

pub fn moves(question: &Question, _: &mut Solver, watch: &Watch<'_>) -> Result<String> {
    let (puzzle, _) = question.puzzle(watch)?;
    let mut player = Player::new(&puzzle, start(&puzzle)?, question.notation()?)?;
    player.play_all(&question.solution, true, watch).map_err(|error| error.from("solution"))?;
    let legal = player.legal_moves().take(MOST_MOVES + 1);
    let moves = legal.map(|step| Motion::new(&puzzle, &step, player.spell(&step))).collect_vec();
    if moves.len() > MOST_MOVES {
        return Err(Error::new(format!("this is past the limit of {} legal moves", thousands(MOST_MOVES))));
    }
    let solved = puzzle.targets(start(&puzzle)?).are_met_by(&player.position) && player.may_end();
    Ok(json!({"end": player.position.to_string(), "solved": solved, "moves": moves}).to_string())
}

pub fn scramble(question: &Question, solver: &mut Solver, watch: &Watch<'_>) -> Result<String> {
    let ((puzzle, _), mut first) = (question.puzzle(watch)?, None);
    let ended = solver.scramble(&puzzle, question.seed.unwrap_or_else(any_seed), &mut |position| {
        first = Some(position.to_string());
        ControlFlow::Break(())
    })?;
    ended.map(|()| json!({"position": first}).to_string()).map_err(|why| shortfall(why, 0).0)
}

pub fn solve(question: &Question, solver: &mut Solver, watch: &Watch<'_>) -> Result<String> {
    let ((puzzle, _), mut object) = (question.puzzle(watch)?, Vec::new());
    let answer = solver.solve(&puzzle, start(&puzzle)?)?;
    json::answer(&mut object, &Report::new(&puzzle, &answer, question.notation()?)).expect("memory can be written");
    Ok(String::from_utf8(object).expect("JSON is text"))
}

pub fn film(question: &Question, solver: &mut Solver, watch: &Watch<'_>) -> Result<String> {
    let (puzzle, _) = question.puzzle(watch)?;
    let answer = solver.solve(&puzzle, start(&puzzle)?)?;
    let film = Film::new(&Report::new(&puzzle, &answer, question.notation()?), start(&puzzle)?);
    Ok(serde_json::to_string(&film).expect("it is plain data"))
}

/// All that the page shows of a puzzle, and what its editor begins with.
pub fn open(question: &Question, _: &mut Solver, watch: &Watch<'_>) -> Result<String> {
    let (puzzle, starts) = question.puzzle(watch)?;
    let shown = puzzle.scramble_origin().filter(|_| puzzle.start().is_none()).map_or_else(|| start(&puzzle), Ok)?;
    let cells = |position: &Position| {
        (0..position.cells.len()).map(|cell| position.cells[cell].symbol().to_owned()).collect_vec()
    };
    let goal = if let Goal::Positions(goals) = &puzzle.goal { goals.first() } else { None };
    let grid = puzzle.rules.board().filter(|board| !matches!(board.kind, Kind::Graph(_)));
    let grid = grid.map(|board| json!({"width": board.width, "start": cells(shown), "goal": goal.map(cells)}));
    let opened: Value = json!({
        "name": title(&puzzle),
        "about": puzzle.about,
        "file": puzzle.to_toml(),
        "keys": puzzle.keys(),
        "warnings": puzzle.warnings(),
        "metric": puzzle.metric.to_string(),
        "metrics": puzzle.rules.metrics().iter().map(ToString::to_string).collect_vec(),
        "start": shown.to_string(),
        "hasStart": puzzle.start().is_some(),
        "starts": starts,
        "setting": Setting::new(&puzzle, shown),
        "grid": grid,
    });
    Ok(opened.to_string())
}
