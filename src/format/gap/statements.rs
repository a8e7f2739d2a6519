//! Evaluates the small part of GAP's language in which permutations are written down.
//!
//! In GAP a permutation takes each point of a cycle to the next, `p * q` applies `p` first, and `p ^ q` is
//! `q^-1 * p * q`. Here a point is a place, and the permutation takes the piece in it along, so a product is the
//! sequence of its factors.

use std::rc::Rc;

use indexmap::IndexMap;

use super::tokens::{Tokens, is_in_word, joined};
use crate::error::{Error, Result};
use crate::puzzle::{MAX_PLACES, Permutation};
use crate::wording::{quoted, suggestion, thousands};

const MAX_NESTING: usize = 32;
/// The limit on the points of all permutations that a file makes, which bounds its time and its memory.
const MAX_WORK: usize = 20_000_000;
/// What a value costs beside its points, counted in points.
const VALUE_WORK: usize = 4;
const GROUP_MAKERS: [&str; 3] = ["Group", "GroupWithGenerators", "GroupByGenerators"];
/// A statement that begins with one of these changes no value, and is skipped.
const IDLE_WORDS: [&str; 7] = ["Size", "Order", "Print", "Display", "LoadPackage", "quit", "QUIT"];

#[derive(Clone)]
pub enum Value<'t> {
    Integer(i64),
    /// It has as many places as its largest point.
    Permutation(Rc<Permutation>),
    List(Rc<[Term<'t>]>),
    Group(Rc<[Term<'t>]>),
}

/// A value, and where it comes from.
#[derive(Clone)]
pub struct Term<'t> {
    pub value: Value<'t>,
    /// The first token of its expression.
    pub token: &'t str,
    /// The variable that holds it, if one does.
    pub name: Option<&'t str>,
}

/// The values of the variables in the order of their first assignment, and then those of bare expressions.
pub fn evaluate(source: &str) -> Result<Vec<Term<'_>>> {
    let mut reader = Reader { source, tokens: Tokens::new(source), variables: IndexMap::new(), work: 0 };
    let mut bare = Vec::new();
    while !reader.tokens.peek().is_empty() {
        if !reader.tokens.skip(";") {
            bare.extend(reader.statement()?.filter(|term| term.name.is_none()));
        }
    }
    Ok(reader.variables.into_values().chain(bare).collect())
}

/// The same permutation on more places.
pub fn widened(permutation: &Permutation, places: usize) -> Permutation {
    Permutation::untwisted(permutation.pull.iter().copied().chain(permutation.pull.len()..places).collect())
}

fn product(first: &Permutation, second: &Permutation) -> Permutation {
    let places = first.pull.len().max(second.pull.len());
    widened(first, places).then(&widened(second, places), &vec![1; places])
}

fn power(permutation: &Permutation, times: i64) -> Permutation {
    permutation.power(times, &vec![1; permutation.pull.len()])
}

struct Reader<'t> {
    source: &'t str,
    tokens: Tokens<'t>,
    variables: IndexMap<String, Term<'t>>,
    work: usize,
}

impl<'t> Reader<'t> {
    fn fault(&self, token: &str, message: impl Into<String>) -> Error {
        Error::new(message).at(self.source, token)
    }

    fn unexpected(&self, token: &str, expected: &str) -> Error {
        match token {
            "" => {
                let end = self.source.trim_end().len();
                Error::new(format!("the text ends where {expected} should follow")).spanning(end..end)
            }
            _ => self.fault(token, format!("expected {expected}, and found {}", quoted(token))),
        }
    }

    fn expect(&mut self, wanted: &str, expected: &str) -> Result<()> {
        if self.tokens.skip(wanted) { Ok(()) } else { Err(self.unexpected(self.tokens.peek(), expected)) }
    }

    /// Counts the work for a new value of so many `points`.
    fn spend(&mut self, points: usize, token: &str) -> Result<()> {
        self.work += points + VALUE_WORK;
        if self.work > MAX_WORK {
            return Err(self.fault(token, format!("this is past the limit of {} points in all", thousands(MAX_WORK))));
        }
        Ok(())
    }

    fn made(&mut self, permutation: Permutation, token: &'t str) -> Result<Term<'t>> {
        self.spend(permutation.pull.len(), token)?;
        Ok(Term { value: Value::Permutation(Rc::new(permutation)), token, name: None })
    }

    /// Reads up to the next `;`, and returns the value of a bare expression.
    fn statement(&mut self) -> Result<Option<Term<'t>>> {
        let mut ahead = self.tokens;
        let first = ahead.take();
        let bare = if is_name(first) && ahead.skip(":=") {
            self.tokens = ahead;
            let term = Term { name: Some(first), token: first, ..self.expression(0)? };
            self.variables.insert(joined(first).into_owned(), term);
            None
        } else if IDLE_WORDS.contains(&first) {
            while !["", ";", ":="].contains(&self.tokens.peek()) {
                self.tokens.take();
            }
            None
        } else {
            Some(self.expression(0)?)
        };
        if !self.tokens.peek().is_empty() {
            self.expect(";", "`;`")?;
        }
        Ok(bare)
    }

    fn permutation(&self, term: &Term<'t>) -> Result<Rc<Permutation>> {
        match &term.value {
            Value::Permutation(permutation) => Ok(permutation.clone()),
            _ => Err(self.fault(term.token, "this must be a permutation, such as (1,2,3)(4,5)")),
        }
    }

    /// Reads a product or a quotient.
    fn expression(&mut self, depth: usize) -> Result<Term<'t>> {
        if depth > MAX_NESTING {
            return Err(self.fault(self.tokens.peek(), format!("brackets are nested past the limit of {MAX_NESTING}")));
        }
        let mut term = self.factor(depth)?;
        while ["*", "/"].contains(&self.tokens.peek()) {
            let (times, factor) = (if self.tokens.take() == "*" { 1 } else { -1 }, self.factor(depth)?);
            let (first, second) = (self.permutation(&term)?, self.permutation(&factor)?);
            term = self.made(product(&first, &power(&second, times)), term.token)?;
        }
        Ok(term)
    }

    /// Reads a power or a conjugate. As in GAP, `p^q^r` needs brackets.
    fn factor(&mut self, depth: usize) -> Result<Term<'t>> {
        let term = self.atom(depth)?;
        if !self.tokens.skip("^") {
            return Ok(term);
        }
        let (base, exponent) = (self.permutation(&term)?, self.atom(depth)?);
        if let Value::Integer(times) = exponent.value {
            return self.made(power(&base, times), term.token);
        }
        let by = self.permutation(&exponent)?;
        self.made(product(&product(&power(&by, -1), &base), &by), term.token)
    }

    fn atom(&mut self, depth: usize) -> Result<Term<'t>> {
        let token = self.tokens.take();
        self.spend(0, token)?;
        let value = match token {
            "(" if self.is_in_cycle() => return self.cycles(token),
            "(" => {
                let term = self.expression(depth + 1)?;
                return self.expect(")", "`,` or `)`").map(|()| term);
            }
            "[" => Value::List(self.terms("]", depth)?.into()),
            "-" => Value::Integer(-self.integer()?.0),
            _ if is_name(token) && self.tokens.skip("(") => return self.call(token, depth),
            _ if is_name(token) => return self.variable(token),
            _ => Value::Integer(self.number(token, "a permutation, such as (1,2,3)(4,5)")?),
        };
        Ok(Term { value, token, name: None })
    }

    fn variable(&self, token: &'t str) -> Result<Term<'t>> {
        let name = joined(token);
        self.variables.get(&*name).map(|term| Term { token, ..term.clone() }).ok_or_else(|| {
            let choices = suggestion(&name, self.variables.keys().map(String::as_str));
            self.fault(token, format!("Fewest runs no GAP programs, and {} has no value here{choices}", quoted(&name)))
        })
    }

    fn number(&self, token: &str, expected: &str) -> Result<i64> {
        joined(token).parse().map_err(|_| self.unexpected(token, expected))
    }

    fn integer(&mut self) -> Result<(i64, &'t str)> {
        let token = self.tokens.take();
        Ok((self.number(token, "a number")?, token))
    }

    /// The index from 0 of a point, which GAP numbers from 1.
    fn point(&self, number: i64, token: &str) -> Result<usize> {
        let point = usize::try_from(number).ok().filter(|point| (1..=MAX_PLACES).contains(point));
        let fault = || self.fault(token, format!("points are counted from 1 to at most {}", thousands(MAX_PLACES)));
        point.map(|point| point - 1).ok_or_else(fault)
    }

    /// Whether the bracket that has just been opened is a cycle's, and not one around an expression.
    fn is_in_cycle(&self) -> bool {
        let mut ahead = self.tokens;
        let first = ahead.take();
        first == ")" || (first.starts_with(|c: char| c.is_ascii_digit()) && ahead.skip(","))
    }

    /// Reads disjoint cycles, after their first `opening` bracket.
    fn cycles(&mut self, opening: &'t str) -> Result<Term<'t>> {
        let mut sources: Vec<Option<usize>> = Vec::new();
        loop {
            let mut cycle = Vec::new();
            while !self.tokens.skip(")") {
                if !cycle.is_empty() {
                    self.expect(",", "`,` or `)`")?;
                }
                let (number, token) = self.integer()?;
                let point = self.point(number, token)?;
                sources.resize(sources.len().max(point + 1), None);
                if sources[point].replace(point).is_some() {
                    let message = format!("point {number} is in this permutation twice; write `*` to multiply cycles");
                    return Err(self.fault(token, message));
                }
                cycle.push(point);
            }
            cycle.iter().zip(cycle.iter().cycle().skip(1)).for_each(|(&from, &to)| sources[to] = Some(from));
            if !self.tokens.skip("(") {
                let pull = sources.iter().enumerate().map(|(point, source)| source.unwrap_or(point)).collect();
                return self.made(Permutation::untwisted(pull), opening);
            }
        }
    }

    /// Reads expressions with commas between them, and their `closing` bracket.
    fn terms(&mut self, closing: &str, depth: usize) -> Result<Vec<Term<'t>>> {
        let mut terms = Vec::new();
        while !self.tokens.skip(closing) {
            terms.push(self.expression(depth + 1)?);
            if self.tokens.peek() != closing {
                self.expect(",", &format!("`,` or `{closing}`"))?;
            }
        }
        // Variables could otherwise nest lists so deeply that freeing them overflows the stack.
        let is_flat = |term: &Term<'_>| matches!(term.value, Value::Integer(_) | Value::Permutation(_));
        for term in &terms {
            if let Value::List(items) | Value::Group(items) = &term.value {
                self.spend(items.len(), term.token)?;
                if !items.iter().all(is_flat) {
                    return Err(self.fault(term.token, "this may hold only numbers or permutations"));
                }
            }
        }
        Ok(terms)
    }

    /// Reads the arguments of a `function`, after their opening bracket.
    fn call(&mut self, function: &'t str, depth: usize) -> Result<Term<'t>> {
        let name = joined(function);
        if name != "PermList" && !GROUP_MAKERS.contains(&&*name) {
            let message = format!(
                "Fewest runs no GAP programs, and of its functions knows only Group and PermList: write the \
                 permutations out, and remove {}",
                quoted(&name)
            );
            return Err(self.fault(function, message));
        }
        let arguments = self.terms(")", depth)?;
        // A list of generators may be followed by the identity, which adds nothing.
        let items = match &arguments[..] {
            [Term { value: Value::List(items), .. }] => items.clone(),
            [Term { value: Value::List(items), .. }, Term { value: Value::Permutation(identity), .. }]
                if identity.pull.is_empty() =>
            {
                items.clone()
            }
            _ => arguments.into(),
        };
        if name == "PermList" {
            return self.with_images(&items, function);
        }
        items.iter().try_for_each(|generator| self.permutation(generator).map(drop))?;
        Ok(Term { value: Value::Group(items), token: function, name: None })
    }

    /// The permutation that takes each point to its entry in `images`.
    fn with_images(&mut self, images: &[Term<'t>], token: &'t str) -> Result<Term<'t>> {
        let mut sources = vec![None; images.len()];
        for (from, image) in images.iter().enumerate() {
            let to = if let Value::Integer(number) = image.value { self.point(number, image.token).ok() } else { None };
            if to.and_then(|to| sources.get_mut(to)).is_none_or(|source| source.replace(from).is_some()) {
                let message = format!("PermList needs each number from 1 to {} once", images.len());
                return Err(self.fault(image.token, message));
            }
        }
        self.made(Permutation::untwisted(sources.into_iter().flatten().collect()), token)
    }
}

fn is_name(token: &str) -> bool {
    token.starts_with(is_in_word) && !joined(token).bytes().all(|byte| byte.is_ascii_digit())
}
