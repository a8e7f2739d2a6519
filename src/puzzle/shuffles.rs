//! The rules of a permutation puzzle: its sets, its named moves, and what a metric makes of those.

use hashbrown::{HashMap, HashSet};

use super::{Cell, Frame, Metric, Position, Power, Restrictions, Shuffle};
use crate::error::{Error, Result};
use crate::wording::{quoted, suggestion, thousands};

/// The most moves, with their powers, times places.
const MAX_MOVE_ENTRIES: usize = 4_000_000;
pub const MAX_PLACES: usize = 100_000;

/// Places that no piece leaves.
#[derive(Clone, Debug)]
pub struct Set {
    pub name: Option<String>,
    pub places: usize,
    /// How many ways a piece can lie.
    pub ways: u32,
}

#[derive(Clone, Debug)]
pub struct Named {
    pub name: String,
    pub shuffle: Shuffle,
}

#[derive(Clone, Debug)]
pub struct Shuffles {
    pub sets: Vec<Set>,
    /// For each place, how many ways a piece can lie.
    pub ways: Vec<u32>,
    pub listed: Vec<Named>,
    /// Names for input only, each with the listed moves that it stands for. They are numbered on from those.
    pub aliases: Vec<(String, Vec<Power>)>,
    names: HashMap<String, usize>,
    /// The listed moves that, in a scramble, only change how the puzzle is held.
    pub regrips: Vec<usize>,
    /// What holding it another way means for a solution, if the file says.
    pub frame: Option<Frame>,
    pub restrictions: Restrictions,
    /// The moves that a solution may use.
    pub chosen: Vec<Power>,
    /// What the metric makes of those, in the order that sorts solutions.
    pub moves: Vec<Named>,
    /// The forbidden pairs, by their places in `moves`.
    pub banned: HashSet<[usize; 2]>,
}

pub fn check_move_count(moves: usize, places: usize) -> Result<()> {
    match moves.saturating_mul(places) {
        _ if places > MAX_PLACES => {
            Err(Error::new(format!("this is past the limit of {} places", thousands(MAX_PLACES))))
        }
        ..=MAX_MOVE_ENTRIES => Ok(()),
        _ => Err(Error::new(format!("moves times places is past the limit of {}", thousands(MAX_MOVE_ENTRIES)))),
    }
}

impl Set {
    pub fn ways_of_places(sets: &[Self]) -> Vec<u32> {
        sets.iter().flat_map(|set| std::iter::repeat_n(set.ways, set.places)).collect()
    }
}

impl Shuffles {
    /// All listed moves are chosen, in the metric `listed`.
    pub fn new(sets: Vec<Set>, listed: Vec<Named>, aliases: Vec<(String, Vec<Power>)>) -> Self {
        let names = listed.iter().map(|named| &named.name).chain(aliases.iter().map(|(name, _)| name));
        Self {
            ways: Set::ways_of_places(&sets),
            names: names.cloned().zip(0..).collect(),
            chosen: (0..listed.len()).map(Power::once).collect(),
            moves: listed.clone(),
            regrips: Vec::new(),
            frame: None,
            restrictions: Restrictions::default(),
            banned: HashSet::new(),
            sets,
            listed,
            aliases,
        }
    }

    pub fn sizes(&self) -> Vec<usize> {
        self.sets.iter().map(|set| set.places).collect()
    }

    /// What to call a set, if there are several.
    pub fn set_name(&self, set: usize) -> Option<String> {
        (self.sets.len() > 1).then(|| self.sets[set].name.clone().unwrap_or_else(|| format!("set {}", set + 1)))
    }

    pub fn has_twists(&self) -> bool {
        self.sets.iter().any(|set| set.ways > 1)
    }

    /// The number of a listed move or of an alias.
    pub fn find(&self, name: &str) -> Option<usize> {
        self.names.get(name).copied()
    }

    pub fn unknown(&self, name: &str) -> Error {
        let choices = suggestion(name, self.listed.iter().map(|named| named.name.as_str()));
        Error::new(format!("there is no move {}{choices}", quoted(name)))
    }

    /// The power of a listed move that `text` spells, perhaps by an alias.
    pub fn read_power(&self, text: &str) -> Result<Power> {
        let power = Power::read(text, &|name| self.find(name)).ok_or_else(|| self.unknown(text))?;
        match power.base.checked_sub(self.listed.len()).map(|alias| &self.aliases[alias].1[..]) {
            None => Ok(power),
            Some(&[part]) => Ok(Power { times: part.times.saturating_mul(power.times), ..part }),
            Some(_) => Err(Error::new(format!("{} is not one move, but an alias of a sequence", quoted(text)))),
        }
    }

    pub fn shuffle(&self, power: Power) -> Shuffle {
        self.listed[power.base].shuffle.power(power.times, &self.ways)
    }

    /// By the fewest times, forwards or backwards.
    pub fn spell(&self, Power { base, times }: Power) -> String {
        let Named { name, shuffle } = &self.listed[base];
        let times = match shuffle.order(&self.ways).filter(|_| times != 1) {
            Some(order) if times.rem_euclid(order) > order / 2 => times.rem_euclid(order) - order,
            Some(order) => times.rem_euclid(order),
            None => times,
        };
        Power { base, times }.spell(name, &|name| self.find(name))
    }

    /// Which of `moves` this is, under its own name or as another spelling.
    pub fn move_of(&self, power: Power) -> Option<usize> {
        let is_own = |named: &Named| power.times == 1 && named.name == self.listed[power.base].name;
        self.moves.iter().position(is_own).or_else(|| {
            let shuffle = self.shuffle(power);
            self.moves.iter().position(|named| named.shuffle == shuffle)
        })
    }

    pub(super) fn derive_moves(&mut self, metric: Metric) -> Result<()> {
        let chosen = self.without_idle_regrips()?;
        let own: Vec<Shuffle> = chosen.iter().map(|&power| self.shuffle(power)).collect();
        let (mut known, mut moves, mut tried) = (HashSet::<Shuffle>::from_iter(own.clone()), Vec::new(), 0_usize);
        for (&power, shuffle) in chosen.iter().zip(own) {
            let others = match metric {
                Metric::Inverses => -1..0,
                Metric::Powers => 2..shuffle.order(&self.ways).unwrap_or(i64::MAX),
                _ => 0..0,
            };
            tried = tried.saturating_add(1 + (others.end - others.start).max(0) as usize);
            check_move_count(tried, self.ways.len())
                .map_err(|error| error.reworded(|fault| format!("in the metric {metric}, {fault}")))?;
            moves.push(Named { name: self.spell(power), shuffle });
            for power in others.map(|times| Power { times: power.times.saturating_mul(times), ..power }) {
                let shuffle = self.shuffle(power);
                moves.extend(known.insert(shuffle.clone()).then(|| Named { name: self.spell(power), shuffle }));
            }
        }
        self.moves = moves;
        let pairs = self.restrictions.forbidden.iter();
        self.banned =
            pairs.filter_map(|&[first, second]| Some([self.move_of(first)?, self.move_of(second)?])).collect();
        Ok(())
    }

    /// Call [`derive_moves`](Self::derive_moves) afterwards.
    pub(super) fn choose(&mut self, names: &[&str]) -> Result<()> {
        let mut chosen = names.iter().map(|name| self.read_power(name)).collect::<Result<Vec<_>>>()?;
        for Power { base, times } in &mut chosen {
            let order = self.listed[*base].shuffle.order(&self.ways);
            *times = order.filter(|_| *times != 1).map_or(*times, |order| times.rem_euclid(order));
        }
        chosen.sort_by_key(|power| (power.base, power.times));
        chosen.dedup();
        self.chosen = chosen;
        Ok(())
    }

    /// Makes a move, or says why it is not legal.
    pub fn play(&self, position: &mut Position, shuffle: &Shuffle) -> Result<(), String> {
        self.restrictions.fault(position, shuffle).map_or(Ok(()), Err)?;
        position.shuffle(shuffle, &self.ways);
        Ok(())
    }

    pub(super) fn admit(&self, start: &Position) -> Result<()> {
        let twists = if self.has_twists() { self.ways.len() } else { 0 };
        let has_pieces = *start.rows == *self.sizes() && start.cells.iter().all(|cell| matches!(cell, Cell::Piece(_)));
        if has_pieces
            && start.twists.len() == twists
            && start
                .twists
                .iter()
                .zip(&self.ways)
                .all(|(twist, &ways)| twist.turn < ways && ways.is_multiple_of(twist.modulus(ways)))
        {
            return Ok(());
        }
        Err(Error::new("the start does not have one piece in each of this puzzle's places"))
    }
}
