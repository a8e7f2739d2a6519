//! Reads a file of permutations as GAP writes them, such as `p := (1,2,3,4);`.
//!
//! `tokens` cuts the text up, and `statements` evaluates it. The moves are then the generators of the file's group, or
//! else the members of its list of permutations, or else all its permutations.

mod statements;
mod tokens;

use hashbrown::HashSet;
use itertools::Itertools;
use statements::{Term, Value, evaluate, widened};
use tokens::{Tokens, joined};

use super::definitions::{Body, Definition, resolve};
use super::{lines, without_comment};
use crate::error::{Error, Result, span_of};
use crate::puzzle::{Cell, Goal, Metric, Permutation, Position, Puzzle, Rules, Set, Twist, check_move_count};

/// The variable in which twsearch's and CayleyPy's files list the points that look alike.
const IDENTICAL_POINTS: &str = "ip";

/// Whether the text has an assignment of GAP's, or begins with a group.
pub fn is_gap(text: &str) -> bool {
    let mut tokens = Tokens::new(text);
    (tokens.take().starts_with("Group") && tokens.skip("(") && ["(", "["].contains(&tokens.peek()))
        || lines(text).any(|line| without_comment(line).contains(":="))
}

pub fn read(text: &str) -> Result<Puzzle> {
    puzzle(text).map_err(|error| error.within(text))
}

fn puzzle(text: &str) -> Result<Puzzle> {
    let terms = evaluate(text)?;
    let generators = generators(text, &terms)?;
    let places = generators.iter().map(|(_, permutation)| permutation.pull.len()).max().unwrap_or(0);
    if places == 0 {
        return Err(Error::new("this has no permutation that moves a point; write one as p := (1,2,3,4);"));
    }
    check_move_count(generators.len(), places)?;

    let variables: HashSet<_> = terms.iter().filter_map(|term| term.name).map(joined).collect();
    let define = |(number, (term, permutation)): (usize, &(&Term<'_>, &Permutation))| {
        let mut name = term.name.map_or_else(|| format!("g{number}"), |name| joined(name).into_owned());
        while term.name.is_none() && variables.contains(name.as_str()) {
            name.push('_');
        }
        let span = span_of(text, term.token).unwrap_or_default();
        Definition { name, body: Body::Given(widened(permutation, places)), span }
    };
    let sets = vec![Set { name: None, places, orientations: 1 }];
    let piece = |label: usize| (Cell::Piece(label.to_string().into()), Twist::default());
    let goal = Position::of_sets(&sets, labels(text, &terms, places)?.into_iter().map(piece).collect());
    let permutations = resolve(sets, (1..).zip(&generators).map(define).collect())?;
    // The length of a word in a group counts the generators and their inverses.
    Puzzle::new(Rules::Permutation(Box::new(permutations)), None, Goal::Positions(vec![goal]))
        .with_metric(Metric::Inverses)
}

/// The permutations that are the puzzle's moves.
fn generators<'a, 't>(text: &str, terms: &'a [Term<'t>]) -> Result<Vec<(&'a Term<'t>, &'a Permutation)>> {
    let as_permutation = |term: &'a Term<'t>| match &term.value {
        Value::Permutation(permutation) => Some((term, &**permutation)),
        _ => None,
    };
    let collections = |of_groups: bool| {
        let members = terms.iter().filter_map(move |term| match (&term.value, of_groups) {
            (Value::Group(members), true) | (Value::List(members), false) => Some((term, &members[..])),
            _ => None,
        });
        // Two variables may hold the very same collection.
        let members = members.unique_by(|(_, members)| members.as_ptr());
        members.filter(|(_, members)| members.iter().any(|member| as_permutation(member).is_some())).collect_vec()
    };
    let groups = collections(true);
    let (found, noun) = if groups.is_empty() { (collections(false), "list") } else { (groups, "group") };
    match found[..] {
        [] => Ok(terms.iter().filter_map(as_permutation).collect()),
        [(_, members)] => {
            let fault =
                |member: &Term<'_>| Error::new("this must be a permutation, like the rest").at(text, member.token);
            members.iter().map(|member| as_permutation(member).ok_or_else(|| fault(member))).collect()
        }
        [_, (second, _), ..] => Err(Error::new(format!(
            "this is a second {noun} of permutations, so the moves are in doubt: give them in one Group(...), and \
             remove any other"
        ))
        .at(text, second.token)),
    }
}

/// The label of each point in the goal: its own number, or the least among the points that are identical with it.
fn labels(text: &str, terms: &[Term<'_>], places: usize) -> Result<Vec<usize>> {
    let (mut labels, mut listed) = ((1..=places).collect_vec(), HashSet::new());
    let variable = terms.iter().find(|term| term.name == Some(IDENTICAL_POINTS));
    let Some(Term { value: Value::List(classes), .. }) = variable else { return Ok(labels) };
    let fault = |term: &Term<'_>| {
        Error::new("`ip` lists identical points, each once, as in ip := [[1,2],[3,4,5]];").at(text, term.token)
    };
    for class in classes.iter().filter(|class| !matches!(class.value, Value::Permutation(_))) {
        let Value::List(members) = &class.value else { return Err(fault(class)) };
        let point = |member: &Term<'_>| match member.value {
            Value::Integer(point @ 1..) if listed.insert(point) => usize::try_from(point).map_err(|_| fault(member)),
            _ => Err(fault(member)),
        };
        let points = members.iter().map(point).collect::<Result<Vec<_>>>()?;
        let least = points.iter().copied().min().unwrap_or(0);
        // A point past the last one that any move has is no place of the puzzle.
        points.iter().filter(|&&point| point <= places).for_each(|&point| labels[point - 1] = least);
    }
    Ok(labels)
}
