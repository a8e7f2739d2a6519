//! A coordinate writes the abstract positions of one colouring as a few digits.
//!
//! A slot's digit says which colour is there. Where that is shorter, a piece that is the only one of its kind has a
//! digit too, which says where it is and how it is turned. A *cell* is a digit together with one of its values, so an
//! abstract position is one cell for each digit. Each move and each symmetry only permutes the cells. So any key that is
//! a sum of a term for each cell can be carried through them, by permuting its terms.

use itertools::Itertools;

use super::colouring::{Colouring, Kind, Sticker, Stickers};
use crate::group::Value;
use crate::heuristic::keys::Terms;
use crate::puzzle::Permutation;

pub type Cell = u16;

/// The image of each cell.
pub type CellMap = Vec<Cell>;

/// A key of so many 32-bit words. Terms are added word by word.
pub type Words<const W: usize> = [u32; W];

/// For each byte of a packed position, the sum of the terms of its digits, for each value that it may have.
pub type ByteTerms<const W: usize> = [Words<W>; BYTE_VALUES];

const BYTE_VALUES: usize = 256;

#[inline(always)]
pub fn add<const W: usize>(one: Words<W>, other: Words<W>) -> Words<W> {
    std::array::from_fn(|word| one[word].wrapping_add(other[word]))
}

/// The key of a `packed` position, from a table for each of its bytes.
#[inline(always)]
pub fn sum_bytes<const W: usize, const K: usize>(packed: &Words<W>, terms: &[[ByteTerms<K>; 4]; W]) -> Words<K> {
    let mut sum = [0; K];
    for (word, terms) in packed.iter().zip(terms) {
        for (byte, terms) in word.to_le_bytes().into_iter().zip(terms) {
            sum = add(sum, terms[usize::from(byte)]);
        }
    }
    sum
}

/// The digits of one orbit.
struct OrbitDigits {
    /// The colours that a slot's digit tells apart. If there are `lone` pieces, they share one more value.
    shown: Vec<Sticker>,
    lone: Vec<Kind>,
    slots: usize,
}

impl OrbitDigits {
    fn new(kinds: Vec<Kind>, slots: usize) -> Self {
        let colours = |kinds: &[Kind]| kinds.iter().flat_map(|kind| kind.colours.clone()).collect();
        let by_slots = Self { shown: colours(&kinds), lone: Vec::new(), slots };
        let (lone, others): (Vec<Kind>, Vec<Kind>) = kinds
            .into_iter()
            .partition(|kind| kind.pieces == 1 && (2..=BYTE_VALUES).contains(&(slots * kind.colours.len())));
        let by_pieces = Self { shown: colours(&others), lone, slots };
        // The two are compared by whole numbers, as symmetric orbits must get the same.
        let size = |digits: &Self| bytes_of(&digits.radices().sorted_unstable().collect_vec()).len();
        if size(&by_pieces) < size(&by_slots) { by_pieces } else { by_slots }
    }

    /// The values of each slot's digit, unless the slots need none.
    fn slot_radix(&self) -> Option<usize> {
        (self.shown.len() > 1).then_some(self.shown.len() + usize::from(!self.lone.is_empty()))
    }

    fn radices(&self) -> impl Iterator<Item = usize> {
        let of_slots = self.slot_radix().into_iter().flat_map(|radix| std::iter::repeat_n(radix, self.slots));
        of_slots.chain(self.lone.iter().map(|kind| self.slots * kind.colours.len()))
    }

    /// The cells of a slot that shows `colour`, counted from the orbit's first: that of its own digit and that of its
    /// piece's.
    fn cells(&self, slot: usize, colour: Sticker) -> [Option<usize>; 2] {
        let value = self.shown.iter().position(|&shown| shown == colour).unwrap_or(self.shown.len());
        let mut first = self.slots * self.slot_radix().unwrap_or(0);
        let of_piece = self.lone.iter().find_map(|Kind { colours, .. }| {
            let turn = colours.iter().position(|&own| own == colour);
            let cell = turn.map(|turn| first + slot * colours.len() + turn);
            first += self.slots * colours.len();
            cell
        });
        [self.slot_radix().map(|radix| slot * radix + value), of_piece]
    }
}

/// Packs digits with these `radices` into bytes, in order, and returns how many go into each.
fn bytes_of(radices: &[usize]) -> Vec<usize> {
    let (mut bytes, mut values) = (Vec::new(), BYTE_VALUES);
    for &radix in radices {
        if values * radix > BYTE_VALUES {
            bytes.push(0);
            values = 1;
        }
        *bytes.last_mut().expect("the first digit begins a byte") += 1;
        values *= radix;
    }
    bytes
}

fn digits(stickers: &Stickers<'_>, colouring: &Colouring) -> Vec<OrbitDigits> {
    let orbits = stickers.model().orbits.iter().enumerate();
    orbits.map(|(index, orbit)| OrbitDigits::new(stickers.kinds(colouring, index), orbit.slots.len())).collect()
}

/// The number of values of each digit. It is found much sooner than a whole [`Coordinate`].
pub struct Radices(pub Vec<usize>);

impl Radices {
    pub fn new(stickers: &Stickers<'_>, colouring: &Colouring) -> Self {
        Self(digits(stickers, colouring).iter().flat_map(OrbitDigits::radices).collect())
    }

    /// The number of ways to choose all digits.
    pub fn product(&self) -> f64 {
        self.0.iter().map(|&radix| radix as f64).product()
    }

    /// The 32-bit words of a packed position.
    pub fn words(&self) -> usize {
        bytes_of(&self.0).len().div_ceil(4).max(1)
    }
}

pub struct Coordinate {
    pub radices: Radices,
    /// How many digits each byte of a packed position has.
    bytes: Vec<usize>,
    /// For each slot and value, the cells that it stands for.
    cells: Vec<Vec<[Option<Cell>; 2]>>,
}

impl Coordinate {
    pub fn new(stickers: &Stickers<'_>, colouring: &Colouring) -> Self {
        let (mut cells, mut first) = (Vec::new(), 0);
        for (orbit, digits) in stickers.model().orbits.iter().zip(digits(stickers, colouring)) {
            for slot in orbit.slots.clone() {
                let of_value = |value: Value| {
                    let own = digits.cells(slot - orbit.slots.start, colouring.0[stickers.in_slot(slot, value)]);
                    own.map(|cell| cell.map(|cell| (first + cell) as Cell))
                };
                cells.push((0..orbit.values()).map(of_value).collect());
            }
            first += digits.radices().sum::<usize>();
        }
        let radices = Radices::new(stickers, colouring);
        Self { bytes: bytes_of(&radices.0), radices, cells }
    }

    pub fn cell_count(&self) -> usize {
        self.radices.0.iter().sum()
    }

    /// The cells of a position.
    pub fn cells(&self, position: &[Value]) -> Vec<Cell> {
        self.cells.iter().zip(position).flat_map(|(cells, &value)| cells[value as usize]).flatten().collect()
    }

    /// The map of cells for a map of positions. `source` takes a slot of the image, and gives the slot that decides it
    /// and the image of each value there.
    fn map<I: Iterator<Item = Value>>(&self, source: impl Fn(usize) -> (usize, I)) -> CellMap {
        let mut map = vec![0; self.cell_count()];
        for (slot, new) in self.cells.iter().enumerate() {
            let (from, images) = source(slot);
            for (old, image) in self.cells[from].iter().zip(images) {
                let pairs = old.iter().flatten().zip(new[image as usize].iter().flatten());
                pairs.for_each(|(&old, &new)| map[usize::from(old)] = new);
            }
        }
        map
    }

    pub fn map_of_move(&self, stickers: &Stickers<'_>, Permutation { pull, twists }: &Permutation) -> CellMap {
        self.map(|slot| {
            let (orbit, twist) = (stickers.model().orbit(slot), twists[slot]);
            (pull[slot], (0..orbit.values()).map(move |value| orbit.turned(value, twist)))
        })
    }

    /// The `symmetry` must keep the colouring.
    pub fn map_of_symmetry(&self, stickers: &Stickers<'_>, symmetry: usize) -> CellMap {
        self.map(|slot| stickers.structure.symmetries.source(stickers.model(), symmetry, slot))
    }

    /// For each cell, its term in the number that has all digits in mixed radix, the first one lowest. A digit whose
    /// weight is `range` or more is left out.
    pub fn number_terms(&self, range: usize) -> Vec<u32> {
        let (mut terms, mut weight) = (Vec::new(), 1);
        for &radix in &self.radices.0 {
            terms.extend((0..radix).map(|value| if weight < range { (value * weight) as u32 } else { 0 }));
            weight *= radix;
        }
        terms
    }

    /// For each cell, its term in the packed position, which must fit `W` words.
    pub fn packing_terms<const W: usize>(&self) -> Vec<Words<W>> {
        let (mut terms, mut radices) = (Vec::new(), self.radices.0.iter());
        for (byte, &digits) in self.bytes.iter().enumerate() {
            let mut weight = 1 << (8 * (byte % 4));
            for &radix in radices.by_ref().take(digits) {
                let term =
                    |value: u64| std::array::from_fn(|word| if word == byte / 4 { (value * weight) as u32 } else { 0 });
                terms.extend((0..radix as u64).map(term));
                weight *= radix as u64;
            }
        }
        terms
    }

    /// Sums the `terms` of the cells into a table for each byte of a packed position.
    #[inline(always)]
    pub fn tabulate<const K: usize>(&self, mut terms: &[Words<K>], tables: &mut [[ByteTerms<K>; 4]]) {
        let mut radices = self.radices.0.iter();
        for (table, &digits) in tables.as_flattened_mut().iter_mut().zip(&self.bytes) {
            let (mut filled, mut radices) = (0, radices.by_ref().take(digits));
            let mut next_digit = || terms.split_off(..*radices.next()?);
            if let Some(first) = next_digit() {
                table[..first.len()].copy_from_slice(first);
                filled = first.len();
            }
            while let Some(own) = next_digit() {
                let (lower, higher) = table.split_at_mut(filled);
                for (sums, &term) in higher.chunks_exact_mut(filled).zip(&own[1..]) {
                    sums.iter_mut().zip(&*lower).for_each(|(sum, &lower)| *sum = add(lower, term));
                }
                lower.iter_mut().for_each(|sum| *sum = add(*sum, own[0]));
                filled *= own.len();
            }
        }
    }

    /// The same key as a sum over the slots of a real position.
    pub fn by_slots<const K: usize>(&self, terms: &[Words<K>]) -> Terms<Words<K>> {
        let term =
            |cells: &[Option<Cell>; 2]| cells.iter().flatten().map(|&cell| terms[usize::from(cell)]).fold([0; K], add);
        Terms(self.cells.iter().map(|of_slot| of_slot.iter().map(term).collect()).collect())
    }
}

/// Carries the terms of a key through a `map`: the `carried` terms give a position's image the key that it had itself.
#[inline(always)]
pub fn carry<K: Copy>(terms: &[K], map: &[Cell], carried: &mut [K]) {
    terms.iter().zip(map).for_each(|(&term, &image)| carried[usize::from(image)] = term);
}
