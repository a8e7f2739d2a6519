//! Builds an additive pattern database by breadth-first search from the goal, a block of entries at a time.
//!
//! Pass d gives each block its entries of distance d: those not yet reached from which one move leads to an entry that
//! has been. Every move changes a distance's parity, and all entries of a block have the same parity. So a pass writes
//! the blocks of one parity and reads only those of the other, and its threads need no locks.

use super::pattern::{Pattern, Shapes};
use crate::control::{Limits, Pace, Stop};
use crate::cost;
use crate::heuristic::table::{BuildError, Cost, Table, TableSpec, Unbuildable, key};
use crate::heuristic::tile_sets::lanes::{Lane, Shifts};
use crate::platform::{Avx2, zeroed};
use crate::space::ranks::order;
use crate::space::ranks::subsets::{binomial, subsets};
use crate::sweep;
use crate::wording::counted;

/// A shape of k tiles on n cells has about 1 + REGIONS_PER_CROWDING × k² / n regions. It is fitted to square boards,
/// and the builder checks the true size against the limit.
const REGIONS_PER_CROWDING: f64 = 0.4;
/// About what a block's links and status take while the table is built.
const SCRATCH_PER_BLOCK: u64 = 100;
/// A thread is started for each so many bytes of the table, since a smaller share would not pay for it.
const BYTES_PER_THREAD: usize = 1 << 20;
/// A job has about so many lanes, where a block counts for a few more than it has. Smaller jobs balance the threads
/// better, and larger ones take less handing out.
const LANES_PER_JOB: usize = 1 << 13;
const BLOCK_OVERHEAD_LANES: usize = 4;

impl TableSpec for Pattern {
    fn key(&self) -> String {
        key("additive", (&self.neighbours, self.dark, self.homes, self.blank_homes))
    }

    fn about(&self) -> String {
        format!("additive table of {} in {}", counted(self.tiles(), "tile"), counted(self.cells(), "cell"))
    }

    fn cost(&self) -> Cost {
        let crowding = (self.tiles() * self.tiles()) as f64 / self.cells() as f64;
        let regions = if self.blank_homes.is_some() {
            (1.0 + REGIONS_PER_CROWDING * crowding).min((self.cells() - self.tiles()) as f64)
        } else {
            1.0
        };
        let blocks = binomial(self.cells(), self.tiles()) as f64 * regions;
        let bytes = (blocks * self.block_bytes as f64) as u64;
        Cost {
            bytes: bytes + self.shape_bytes as u64,
            scratch_bytes: bytes + blocks as u64 * SCRATCH_PER_BLOCK,
            seconds: cost::boards::additive_build(self.cells(), blocks, bytes),
        }
    }

    fn build(&self, limits: &Limits<'_>) -> Result<Table, BuildError> {
        build(self, limits)
    }
}

/// A move to a block of the other parity, by that block's number among them.
struct Link {
    block: u32,
    from: u8,
    to: u8,
}

#[derive(Clone, Copy)]
struct Status {
    /// The last pass that reached any of its entries.
    pass: u16,
    unreached: u16,
}

/// The pass of a block that no pass has reached.
const NEVER: u16 = u16::MAX;

/// The blocks of one parity.
#[derive(Default)]
struct ParityClass {
    /// Each block's shape and region.
    blocks: Vec<(u32, u32)>,
    links: Vec<Link>,
    /// Where each block's links begin, and last where they end.
    starts: Vec<u32>,
    statuses: Vec<Status>,
}

impl ParityClass {
    fn bytes(&self) -> usize {
        self.blocks.len() * 16 + self.links.len() * size_of::<Link>()
    }

    fn link(
        &mut self,
        pattern: &Pattern,
        shapes: Shapes<'_>,
        first_other: usize,
        limits: &Limits<'_>,
    ) -> Result<(), Stop> {
        let mut pace = Pace::default();
        self.starts.push(0);
        for &(shape, region) in &self.blocks {
            for abstract_move in pattern.abstract_moves(shape, region) {
                let block = (shapes.block(abstract_move.shape, abstract_move.vacated) - first_other) as u32;
                self.links.push(Link { block, from: abstract_move.from as u8, to: abstract_move.to as u8 });
            }
            self.starts.push(self.links.len() as u32);
            if pace.is_due(8) {
                limits.check()?;
                limits.allow(self.bytes() as u64)?;
            }
        }
        self.statuses =
            vec![Status { pass: NEVER, unreached: order::count(pattern.tiles()) as u16 }; self.blocks.len()];
        Ok(())
    }
}

fn build(pattern: &Pattern, limits: &Limits<'_>) -> Result<Table, BuildError> {
    let (mut parities, mut pace) = ([ParityClass::default(), ParityClass::default()], Pace::default());
    for shape in subsets(pattern.cells(), pattern.tiles()).map(|shape| shape as u32) {
        parities[usize::from(pattern.is_odd(shape))]
            .blocks
            .extend(pattern.regions(shape).map(|region| (shape, region)));
        pace.after(8, limits)?;
    }
    let (even, lanes) = (parities[0].blocks.len(), order::lanes(pattern.tiles()));
    let blocks = even + parities[1].blocks.len();
    let held = pattern.shape_bytes as u64 + 2 * blocks as u64 * pattern.block_bytes as u64;
    limits.allow(held)?;
    let bytes = blocks * pattern.block_bytes;
    let (mut table, mut reached) = (zeroed(pattern.shape_bytes + bytes)?, zeroed(bytes)?);
    let (records, bits) = table.split_at_mut(pattern.shape_bytes);
    let mut first = 0;
    for blocks in parities.iter().flat_map(|parity| parity.blocks.chunk_by(|one, other| one.0 == other.0)) {
        if blocks.len() > Shapes::MOST_REGIONS {
            return Err(Unbuildable("its tiles can cut the board into more regions than a table can number").into());
        }
        Shapes::write(records, blocks[0].0, first, blocks.iter().map(|&(_, region)| region));
        first += blocks.len() as u32;
        pace.after(8, limits)?;
    }
    parities[0].link(pattern, Shapes(records), even, &limits.beside(held))?;
    let held = held + parities[0].bytes() as u64;
    parities[1].link(pattern, Shapes(records), 0, &limits.beside(held))?;

    let mut reached = <[_; 2]>::from(reached.as_chunks_mut().0.split_at_mut(even * lanes));
    let mut bits = <[_; 2]>::from(bits.as_chunks_mut().0.split_at_mut(even * lanes));
    let ParityClass { blocks, statuses, .. } = &mut parities[0];
    for (block, _) in blocks.iter().enumerate().filter(|(_, block)| pattern.is_goal(block.0, block.1)) {
        reached[0][block * lanes][0] = 1;
        statuses[block] = Status { pass: 0, unreached: statuses[block].unreached - 1 };
    }
    let shifts = Shifts::new(pattern.tiles());
    let threads = limits.threads.min(1 + bytes / BYTES_PER_THREAD);
    let mut scratch = vec![vec![0_u64; 2 * lanes]; threads];
    let per_job = 1 + LANES_PER_JOB / (lanes + BLOCK_OVERHEAD_LANES);
    let quiet = sweep::until_quiet(1..NEVER.into(), &|pass| pattern.announce(pass, limits), |number| {
        let number = number as u16;
        parities.swap(0, 1);
        reached.swap(0, 1);
        bits.swap(0, 1);
        let ([ParityClass { links, starts, statuses, .. }, other], [own, next]) = (&mut parities, &mut reached);
        let pass = Pass { number, shifts: &shifts, links, starts, next, next_statuses: &other.statuses };
        let jobs =
            statuses.chunks_mut(per_job).zip(own.chunks_mut(per_job * lanes)).zip(bits[0].chunks_mut(per_job * lanes));
        sweep::pass(
            &mut scratch,
            jobs.enumerate(),
            limits,
            #[inline(always)]
            |scratch, (job, ((statuses, reached), bits)), avx2| {
                let blocks = statuses.iter_mut().zip(reached.chunks_mut(lanes)).zip(bits.chunks_mut(lanes));
                for (index, ((status, reached), bits)) in blocks.enumerate() {
                    pass.visit(job * per_job + index, status, reached, bits, scratch, avx2);
                }
                Ok(statuses.iter().any(|status| status.pass == number))
            },
        )
    })?;
    let quiet = quiet.ok_or(Unbuildable("its distances do not fit 16 bits"))?;
    Ok(Table::new(table, quiet - 1)?)
}

struct Pass<'a> {
    number: u16,
    shifts: &'a Shifts,
    links: &'a [Link],
    starts: &'a [u32],
    /// What has been reached of the other parity.
    next: &'a [Lane],
    next_statuses: &'a [Status],
}

impl Pass<'_> {
    /// Finds one block's entries at this pass's distance, and stores the second bit of that distance in them.
    #[inline(always)]
    fn visit(
        &self,
        block: usize,
        status: &mut Status,
        reached: &mut [Lane],
        bits: &mut [Lane],
        found: &mut [u64],
        avx2: Option<Avx2>,
    ) {
        if status.unreached == 0 {
            return;
        }
        let (lanes, mut is_touched) = (reached.len(), false);
        for link in &self.links[self.starts[block] as usize..self.starts[block + 1] as usize] {
            if self.next_statuses[link.block as usize].pass == self.number - 1 {
                let next = &self.next[link.block as usize * lanes..][..lanes];
                self.shifts.pull(bytemuck::cast_slice_mut(found), next, link.from.into(), link.to.into(), avx2);
                is_touched = true;
            }
        }
        if !is_touched {
            return;
        }
        let mut gained = 0;
        for (found, reached) in found.iter_mut().zip(bytemuck::cast_slice_mut::<_, u64>(reached)) {
            *found &= !*reached;
            *reached |= *found;
            gained += u64::from(found.count_ones());
        }
        if gained > 0 {
            *status = Status { pass: self.number, unreached: status.unreached - gained as u16 };
            if self.number & 2 != 0 {
                bytemuck::cast_slice_mut::<_, u64>(bits).iter_mut().zip(&*found).for_each(|(bits, new)| *bits |= new);
            }
            found.fill(0);
        }
    }
}
