//! Additive pattern tables, for distinct tiles on up to 32 cells and one goal (Korf and Felner, 2002).
//!
//! The tiles are split into groups. A group's table counts the moves of its own tiles alone, so
//! the tables' values add up. Each table knows which region among its tiles the blank is in, and
//! keeps one bit an entry (Clausecker and Reinefeld, 2019): a tile's move changes its table's
//! value by exactly one, up or down, and the two results differ in their second bit.
//!
//! Where the board and goal have a symmetry, the mirrored position is looked up as well.

mod build;
mod frame;
mod lanes;
mod order;
mod partition;
mod pattern;

use std::sync::Arc;

use frame::Frame;
use pattern::{Pattern, Shapes};

use super::manhattan::Manhattan;
use super::{Recipe, Rung, Table};
use crate::machine::prefetch;
use crate::search::{Bound, UNREACHABLE};
use crate::space::{Class, EMPTY, Layout, Packing, State, Step};
use crate::wording::listed;

const MOST_CELLS: usize = 32;
const LARGEST_TABLE: u64 = 1 << 30;
/// The group of a tile that is in no table.
const NO_GROUP: u8 = u8::MAX;

pub fn rungs<T: State>(layout: &Layout) -> Option<Vec<Rung<T>>> {
    let frame = Arc::new(Frame::new(layout)?);
    let tiles = frame.homes.count_ones() as usize;
    let mut sizes: Vec<usize> = (5..=order::MOST_TILES).map(|size| size.min(tiles)).collect();
    sizes.dedup();
    let rung = |size: usize| {
        let groups = partition::split(&frame, size);
        let patterns: Vec<Pattern> = groups.into_iter().map(|homes| frame.pattern(homes)).collect();
        if patterns.iter().any(|pattern| pattern.cost().bytes > LARGEST_TABLE) {
            return None;
        }
        let (layout, frame) = (layout.clone(), frame.clone());
        let mirrored = if frame.views.len() > 1 { ", with a mirrored lookup" } else { "" };
        Some(Rung {
            name: format!("additive tables of {} tiles{mirrored}", listed(patterns.iter().map(Pattern::tiles))),
            recipes: patterns.iter().map(|pattern| Box::new(pattern.clone()) as _).collect(),
            is_exact: false,
            node_seconds: 2e-8 * layout.branching(),
            assemble: Box::new(move |tables| match tables.len() {
                ..=3 => Box::new(Additive::<3>::new(&layout, &frame, &patterns, tables)),
                _ => Box::new(Additive::<7>::new(&layout, &frame, &patterns, tables)),
            }),
        })
    };
    Some(sizes.into_iter().map_while(rung).collect())
}

struct Additive<const GROUPS: usize> {
    packing: Packing,
    groups: Vec<Group>,
    views: Vec<View>,
    /// For the tiles that are in no table.
    others: Manhattan,
}

struct Group {
    pattern: Pattern,
    table: Table,
}

/// One way to lay the puzzle's slots on the tables' cells.
struct View {
    cells: Vec<u8>,
    /// For each class.
    tiles: Vec<Tile>,
    /// For each step.
    slides: Vec<Slide>,
    /// For each step, `reach` slots: those that its tile passes in reading order, and then the one that it leaves.
    passed: Vec<u8>,
    reach: usize,
}

#[derive(Clone)]
struct Tile {
    group: u8,
    /// Its number in its group.
    number: u8,
    /// What its group's order gains when it passes a tile of each class, going forwards.
    gains: [i16; MOST_CELLS * 2],
}

#[derive(Clone, Copy, Default)]
struct Slide {
    /// The cells that it joins.
    ends: u32,
    from: u8,
    to: u8,
    /// The cell that it leaves empty.
    vacated: u8,
    /// 1 if it goes forwards in reading order, else -1.
    sign: i8,
}

/// Where one group's tiles are, and its table's value there.
#[derive(Clone, Copy, Default)]
struct Part {
    cells: u32,
    order: u16,
    value: u16,
}

#[derive(Clone, Copy)]
struct Memo<const GROUPS: usize> {
    parts: [[Part; GROUPS]; 2],
    totals: [u16; 2],
    /// The group that was last requested, and the byte of its table.
    group: u32,
    byte: usize,
}

impl<const GROUPS: usize> Additive<GROUPS> {
    fn new(layout: &Layout, frame: &Frame, patterns: &[Pattern], tables: Vec<Table>) -> Self {
        let grid = layout.grid().expect("a frame is made of a grid");
        let views: Vec<View> = frame.views.iter().map(|cells| View::new(layout, cells, patterns)).collect();
        let others = Manhattan::new(layout, grid, |class| views[0].tiles[class as usize].group == NO_GROUP);
        let groups = patterns.iter().cloned().zip(tables).map(|(pattern, table)| Group { pattern, table }).collect();
        Self { packing: layout.packing(), groups, views, others }
    }
}

impl View {
    fn new(layout: &Layout, cells: &[u8], patterns: &[Pattern]) -> Self {
        let mut tiles = vec![Tile { group: NO_GROUP, number: 0, gains: [0; _] }; layout.counts.len()];
        for (&class, &cell) in layout.goals[0].iter().zip(cells) {
            if let Some(group) = patterns.iter().position(|pattern| pattern.homes >> cell & 1 == 1) {
                tiles[class as usize].group = group as u8;
                tiles[class as usize].number = pattern::place(patterns[group].homes, cell.into()) as u8;
            }
        }
        let members: Vec<(u8, u8)> = tiles.iter().map(|tile| (tile.group, tile.number)).collect();
        for tile in tiles.iter_mut().filter(|tile| tile.group != NO_GROUP) {
            for (gain, &(_, other)) in tile.gains.iter_mut().zip(&members).filter(|(_, other)| other.0 == tile.group) {
                *gain = order::gain(tile.number, other);
            }
        }
        let grid = layout.grid().expect("a frame is made of a grid");
        let span = |step: Step| cells[grid.ends(step).0].abs_diff(cells[grid.ends(step).1]);
        let reach = usize::from(grid.steps().map(span).max().unwrap_or(1) - 1);
        let (mut slides, mut passed) = (vec![Slide::default(); cells.len() * 4], vec![0; cells.len() * 4 * reach]);
        for step in grid.steps() {
            let (from, to) = grid.ends(step);
            let (vacated, entered) = (cells[from], cells[to]);
            let (ends, sign) = (1 << vacated | 1 << entered, if entered > vacated { 1 } else { -1 });
            slides[step as usize] = Slide { ends, from: from as u8, to: to as u8, vacated, sign };
            let between = (0..cells.len())
                .filter(|&slot| (vacated.min(entered) + 1..vacated.max(entered)).contains(&cells[slot]));
            for (entry, slot) in
                passed[step as usize * reach..][..reach].iter_mut().zip(between.chain(std::iter::repeat(from)))
            {
                *entry = slot as u8;
            }
        }
        Self { cells: cells.to_vec(), tiles, slides, passed, reach }
    }
}

impl<T: State, const GROUPS: usize> Bound<T> for Additive<GROUPS> {
    type Memo = Memo<GROUPS>;

    fn begin(&self, state: &T) -> (Self::Memo, u32) {
        let others = self.others.total(self.packing, state, u16::MAX.into()) as u16;
        let mut memo = Memo { parts: [[Part::default(); GROUPS]; 2], totals: [others; 2], group: 0, byte: 0 };
        for (index, view) in self.views.iter().enumerate() {
            let mut board: [Class; MOST_CELLS] = [EMPTY; _];
            view.cells
                .iter()
                .enumerate()
                .for_each(|(slot, &cell)| board[usize::from(cell)] = self.packing.get(state, slot));
            let blank = board.iter().position(|&class| class == EMPTY).expect("a frame has an empty cell");
            for (number, Group { pattern, table }) in self.groups.iter().enumerate() {
                let tile = |cell: usize| &view.tiles[board[cell] as usize];
                let own = (0..view.cells.len()).filter(|&cell| usize::from(tile(cell).group) == number);
                let cells = own.clone().map(|cell| 1 << cell).sum();
                let tiles: Vec<u8> = own.map(|cell| tile(cell).number).collect();
                let Some(value) = pattern.distance(table, cells, &tiles, blank) else { return (memo, UNREACHABLE) };
                memo.parts[index][number] = Part { cells, order: order::rank(&tiles) as u16, value };
                memo.totals[index] += value;
            }
        }
        (memo, memo.totals[0].max(memo.totals[1]).into())
    }

    #[inline(always)]
    fn stages(&self) -> usize {
        self.views.len()
    }

    #[inline(always)]
    fn request(&self, stage: usize, memo: &mut Self::Memo, step: Step, state: &T) {
        let view = &self.views[stage];
        let slide = view.slides[step as usize];
        let class = self.packing.get(state, slide.to.into());
        let tile = &view.tiles[class as usize];
        memo.group = tile.group.into();
        let Some(part) = memo.parts[stage % 2].get_mut(usize::from(tile.group)) else {
            let total = &mut memo.totals[stage % 2];
            *total = self.others.moved((*total).into(), class, slide.from.into(), slide.to.into()) as u16;
            return;
        };
        let mut gain = 0_i16;
        for &slot in &view.passed[step as usize * view.reach..][..view.reach] {
            gain = gain.wrapping_add(tile.gains[self.packing.get(state, slot.into()) as usize % (MOST_CELLS * 2)]);
        }
        part.order = part.order.wrapping_add_signed(gain.wrapping_mul(slide.sign.into()));
        part.cells ^= slide.ends;
        let Group { pattern, table } = &self.groups[usize::from(tile.group)];
        memo.byte = pattern.byte(Shapes(table).block(part.cells, slide.vacated.into()), part.order.into());
        prefetch(table, memo.byte);
    }

    #[inline(always)]
    fn read(&self, stage: usize, memo: &mut Self::Memo) -> u32 {
        let total = &mut memo.totals[stage % 2];
        if let Some(part) = memo.parts[stage % 2].get_mut(memo.group as usize) {
            let bit = self.groups[memo.group as usize].table[memo.byte] >> (part.order % 8);
            let falls = (u16::from(bit) ^ (part.value + 1) >> 1) & 1;
            part.value = part.value + 1 - 2 * falls;
            *total = *total + 1 - 2 * falls;
        }
        (*total).into()
    }
}
