//! The foxhole: soldiers in a passage, and a side passage along its middle third.
//!
//! It is a contest's problem, whose input is a list of orders:
//!
//! ```
//! let orders = fewest::catalog::foxhole::read_orders("C 6\nH 9\nA 0\n")?;
//! assert_eq!(orders[1].puzzle().start(), fewest::Puzzle::named("foxhole:H9")?.start());
//! # Ok::<(), fewest::Error>(())
//! ```

use crate::error::{Error, Result};
use crate::format::{lines, without_comment};
use crate::puzzle::Puzzle;
use crate::wording::quoted;

/// One case of the contest: bring this soldier, in a squad of this size, next to the sergeant. Orders sort by squad.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Order {
    squad: usize,
    soldier: char,
}

fn names(squad: usize) -> impl Iterator<Item = char> {
    ('A'..='Z').take(squad)
}

/// Splits an order such as `C 6`, `c,6` or `C6` into the soldier and the size of the squad.
fn split(text: &str) -> Result<(char, u128)> {
    let is_separator = |c: char| c.is_whitespace() || matches!(c, ',' | ';' | '"');
    let mut rest = text.trim_matches(is_separator).chars();
    let soldier = rest.next().filter(char::is_ascii_alphabetic).map(|soldier| soldier.to_ascii_uppercase());
    let squad = rest.as_str().trim_matches(is_separator).parse().ok();
    soldier.zip(squad).ok_or_else(|| {
        Error::new(format!("{} is no order: write a soldier and the squad's size, such as C 6", quoted(text.trim())))
    })
}

impl Order {
    fn new((soldier, squad): (char, u128)) -> Result<Self> {
        if !(3..=24).contains(&squad) || !squad.is_multiple_of(3) {
            return Err(Error::new(format!("there is no squad of {squad}: a squad has 3, 6, … or 24 soldiers")));
        }
        let squad = squad as usize;
        match names(squad).last() {
            Some(last) if soldier > last => {
                Err(Error::new(format!("{soldier} is not in a squad of {squad}, which runs from A to {last}")))
            }
            _ => Ok(Self { soldier, squad }),
        }
    }

    /// The number of soldiers: 3, 6, … or 24.
    pub fn squad(self) -> usize {
        self.squad
    }

    /// The letter of the soldier who must come.
    pub fn soldier(self) -> char {
        self.soldier
    }

    /// The puzzle that the order sets, with its start.
    pub fn puzzle(self) -> Puzzle {
        let Self { soldier, squad } = self;
        let third = |cell: &str| cell.repeat(squad / 3);
        let (walls, passage): (String, String) = (third("#"), names(squad).collect());
        let file = format!(
            r#"name = "The foxhole, {soldier} of {squad}"
            about = "Bring {soldier} next to the sergeant, A. Eric Shade's problem, after the 1989 Pacific regional contest."
            kind = "tiles"
            fixed = ["A"]
            start = "{walls}{}{walls}/{passage}"
            goal = "{walls}{}{walls}/?{soldier}{}""#,
            third("."),
            third("?"),
            "?".repeat(squad - 2),
        );
        Puzzle::from_toml(&file).expect("every order makes a valid puzzle")
    }
}

pub(super) fn named(order: &str) -> Result<Puzzle> {
    Ok(Order::new(split(order)?)?.puzzle())
}

/// Reads the contest's input, which has one order per line, up to `A 0` or the end.
pub fn read_orders(text: &str) -> Result<Vec<Order>> {
    let mut orders = Vec::new();
    for line in lines(text).map(|line| without_comment(line).trim()) {
        if line.trim_matches([',', ';']).is_empty()
            || line.eq_ignore_ascii_case("<BOF>")
            || line.eq_ignore_ascii_case("<EOF>")
        {
            continue;
        }
        let locate = |error: Error| error.at(text, line).within(text);
        match split(line).map_err(locate)? {
            ('A', 0) => break,
            order => orders.push(Order::new(order).map_err(locate)?),
        }
    }
    Ok(orders)
}
