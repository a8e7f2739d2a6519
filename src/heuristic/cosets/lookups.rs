//! The heuristic: the greatest of a regular lookup in each view, and then of a dual lookup in the first few. Each
//! lookup is a stage.
//!
//! A regular lookup is updated through the table's move tables. A node keeps its block and entry, and its *frame*: the
//! symmetry s that maps the position p to the representative s(p) there. After a move m, s(p·m) = s(p)·s(m), so the
//! move tables are read for the move s(m). They give the new block, and a symmetry t that maps the result to that
//! block's representative, so the new frame is t after s. That is an entry of the same abstract position as a lookup
//! from scratch finds, or of a symmetric one, which has the same distance.
//!
//! A move changes the inverse on its other side, where the move tables do not apply. So a dual lookup is computed from
//! scratch, which costs more, but few positions get that far.

use super::build::Parts;
use super::choice::{Choice, MOST_VIEWS};
use super::coordinate::{ends, home, number};
use super::sweep::Packing;
use crate::group::MOST_SYMMETRIES;
use crate::heuristic::Table;
use crate::heuristic::keys::Keys;
use crate::platform::{accelerated, prefetch};
use crate::search::{Heuristic, UNREACHABLE};
use crate::space::turns::bytes;
use crate::space::{State, Step};

/// Only the first few views have a dual lookup, since that costs more than a regular one.
const MOST_DUAL_VIEWS: usize = 3;

pub struct Lookups {
    views: Vec<View>,
    /// How many of those have a dual lookup too.
    duals: usize,
    /// Values below this are exact distances.
    exact_below: u32,
}

/// One way to look a position up in one table.
struct View {
    parts: Parts,

    packing: Packing,
    /// The distinct moves, and the entries and the words of a block.
    moves: usize,
    size: usize,
    stride: usize,
    /// For each step and frame, the distinct move that the frame maps it to, or `None` if the step changes nothing.
    seen_as: Vec<[Option<u8>; MOST_SYMMETRIES]>,
    /// For each of the table's symmetries, what it makes of each frame.
    reframed: Vec<[u8; MOST_SYMMETRIES]>,
    symmetry: usize,
    /// The major and the minor keys, of the position and of its inverse.
    keys: [Keys; 2],
    dual_keys: Option<[Keys; 2]>,
}

/// Where a position is in a table.
#[derive(Clone, Copy, Default)]
struct Place {
    block: u32,
    entry: u16,
    /// The symmetry that maps the position to the block's representative.
    frame: u8,
}

#[derive(Clone, Copy, Default)]
pub struct Incremental {
    places: [Place; MOST_VIEWS],
    /// The inverse's major key, which the prefetch replaces by its block.
    dual_block: u64,
    dual_entry: u32,
}

/// The number of an abstract position that cannot reach a goal.
const ABSENT: u32 = u32::MAX;

/// Whether there are dual lookups. They tell nothing new to a database that hides nothing.
pub fn inverts(choice: &Choice) -> bool {
    choice.design.structure.is_invertible() && !choice.design.is_lossless()
}

impl View {
    fn new(Choice { design, .. }: &Choice, symmetry: usize, inverts: bool, table: &Table) -> Self {
        let (structure, parts) = (&*design.structure, Parts::of(table));
        let (distinct, all) = (structure.model.distinct_moves(), &structure.symmetries);
        let frames: Vec<usize> =
            design.symmetries.iter().map(|&member| all.products[member][symmetry].into()).collect();
        let terms = design.terms().expect("it can be built");
        let keys = |inverts: bool| terms.each_ref().map(|terms| Keys::new(structure, terms, &frames, &[inverts]));
        let seen_as = |permutation| {
            let own = distinct.iter().position(|&other| other == permutation);
            std::array::from_fn(|frame| Some(all.all.get(frame)?.moves[own?] as u8))
        };
        let reframed =
            |&member: &usize| std::array::from_fn(|frame| all.products[member].get(frame).copied().unwrap_or(0));
        let size = parts.minor_moves.len() / distinct.len();
        Self {
            packing: design.packing(),
            moves: distinct.len(),
            stride: design.packing().words(size),
            seen_as: structure.model.moves.iter().map(seen_as).collect(),
            reframed: design.symmetries.iter().map(reframed).collect(),
            keys: keys(false),
            dual_keys: inverts.then(|| keys(true)),
            parts,
            size,
            symmetry,
        }
    }

    /// The place of a position from scratch, or `None` if it cannot reach a goal.
    fn find(&self, [major, minor]: &[Keys; 2], values: &[u8]) -> Option<Place> {
        let (key, lane) = accelerated(
            #[inline(always)]
            |_| major.least(values),
        );
        let (block, entry) =
            (number(&self.parts.indices[0], key)?, number(&self.parts.indices[1], minor.in_lane(values, lane))?);
        Some(Place { block, entry: entry as u16, frame: self.reframed[lane][self.symmetry] })
    }

    /// The place that `step` leads to.
    #[inline(always)]
    fn after(&self, place: Place, step: Step) -> Place {
        let frame = usize::from(place.frame) % MOST_SYMMETRIES;
        let Some(seen_as) = self.seen_as[step as usize][frame].map(usize::from) else { return place };
        let (block, symmetry) = ends(self.parts.major_moves[place.block as usize * self.moves + seen_as]);
        let moved = self.parts.minor_moves[seen_as * self.size + usize::from(place.entry)];
        Place {
            block: block as u32,
            entry: self.parts.minor_images[symmetry * self.size + usize::from(moved)],
            frame: self.reframed[symmetry][frame],
        }
    }

    #[inline(always)]
    fn prefetch(&self, block: u32, entry: usize) {
        prefetch(&self.parts.distances, block as usize * self.stride + self.packing.locate(entry).0);
    }

    #[inline(always)]
    fn distance(&self, block: u32, entry: usize) -> u32 {
        let (word, bit) = self.packing.locate(entry);
        self.packing.get(self.parts.distances[block as usize * self.stride + word], bit)
    }
}

impl Lookups {
    pub fn new(choices: &[Choice], tables: Vec<Table>) -> Self {
        let each = choices
            .iter()
            .zip(&tables)
            .flat_map(|(choice, table)| choice.views.iter().map(move |&view| (choice, view, table)));
        let view =
            |(index, (choice, view, table))| View::new(choice, view, index < MOST_DUAL_VIEWS && inverts(choice), table);
        let views: Vec<View> = each.enumerate().map(view).collect();
        let exact = choices
            .first()
            .filter(|first| first.design.is_lossless() && first.design.structure.model.constraints.is_none());
        Self {
            duals: views.iter().take_while(|view| view.dual_keys.is_some()).count(),
            exact_below: exact.map_or(0, |exact| exact.design.packing().far()),
            views,
        }
    }
}

impl<T: State> Heuristic<T> for Lookups {
    type Incremental = Incremental;

    fn begin(&self, state: &T) -> (Incremental, u32) {
        let (mut incremental, mut value) = (Incremental::default(), 0);
        for (view, own) in self.views.iter().zip(&mut incremental.places) {
            // The position's own place is found last, and kept.
            for keys in view.dual_keys.iter().chain([&view.keys]) {
                let Some(place) = view.find(keys, bytes(state)) else { return (Incremental::default(), UNREACHABLE) };
                (*own, value) = (place, value.max(view.distance(place.block, place.entry.into())));
            }
        }
        (incremental, value)
    }

    #[inline(always)]
    fn stages(&self) -> usize {
        self.views.len() + self.duals
    }

    #[inline(always)]
    fn request(&self, stage: usize, incremental: &mut Incremental, step: Step, state: &T) {
        match stage.checked_sub(self.views.len()) {
            None => incremental.places[stage] = self.views[stage].after(incremental.places[stage], step),
            Some(index) => {
                let View { dual_keys, parts: Parts { indices, .. }, .. } = &self.views[index];
                let [major, minor] = dual_keys.as_ref().expect("the stage has its keys");
                let (key, lane) = major.least(bytes(state));
                prefetch(&indices[0], home(&indices[0], key));
                (incremental.dual_block, incremental.dual_entry) =
                    (key, number(&indices[1], minor.in_lane(bytes(state), lane)).unwrap_or(ABSENT));
            }
        }
    }

    #[inline(always)]
    fn prefetch(&self, stage: usize, incremental: &mut Incremental) {
        if let Some(index) = stage.checked_sub(self.views.len()) {
            let block = number(&self.views[index].parts.indices[0], incremental.dual_block).unwrap_or(ABSENT);
            self.views[index].prefetch(block, incremental.dual_entry as usize);
            incremental.dual_block = block.into();
        } else {
            self.views[stage].prefetch(incremental.places[stage].block, incremental.places[stage].entry.into());
        }
    }

    #[inline(always)]
    fn read(&self, stage: usize, incremental: &mut Incremental) -> u32 {
        match stage.checked_sub(self.views.len()) {
            None => self.views[stage].distance(incremental.places[stage].block, incremental.places[stage].entry.into()),
            Some(_) if incremental.dual_block == u64::from(ABSENT) || incremental.dual_entry == ABSENT => UNREACHABLE,
            Some(index) => self.views[index].distance(incremental.dual_block as u32, incremental.dual_entry as usize),
        }
    }

    fn is_exact(&self, value: u32) -> bool {
        value < self.exact_below
    }
}
