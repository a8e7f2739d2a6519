//! Builds a pattern database of pushes by breadth-first search from the goal, a block of entries at a time.

use super::table::{Link, PushPattern, UNSEEN};
use crate::control::Limits;
use crate::cost;
use crate::heuristic::table::{BuildError, Cost, Table, TableSpec, key};
use crate::heuristic::tile_sets::lanes::{Lane, Shifts};
use crate::platform::{Avx2, zeroed};
use crate::space::ranks::order;
use crate::space::ranks::subsets::{members, subsets};
use crate::sweep;
use crate::wording::counted;

/// A thread is started for each so many bytes of the table, since a smaller share would not pay for it.
const BYTES_PER_THREAD: usize = 1 << 22;
/// A job has about so many lanes, where a block counts for a few more than it has. Smaller jobs balance the threads
/// better, and larger ones take less handing out.
const LANES_PER_JOB: usize = 1 << 12;
const BLOCK_OVERHEAD_LANES: usize = 4;

/// The entries of one distance, a bit each.
struct Layer<'a> {
    bits: &'a mut [Lane],
    /// For each block. The bits of one that has none mean nothing.
    has_any: Vec<bool>,
}

/// Finds the entries from which a push along the row and one along a column lead into `earlier`.
struct Pass<'a> {
    pattern: &'a PushPattern,
    shifts: &'a Shifts,
    shapes: &'a [u32],
    earlier: &'a Layer<'a>,
}

#[derive(Clone)]
struct Scratch {
    links: Vec<Link>,
    blocks: [Vec<Lane>; 2],
}

impl Pass<'_> {
    /// Says whether it has written `found`.
    #[inline(always)]
    fn visit(
        &self,
        block: usize,
        found: &mut [Lane],
        Scratch { links, blocks: [later, next] }: &mut Scratch,
        avx2: Option<Avx2>,
    ) -> bool {
        let (lanes, width, mut is_touched) = (found.len(), self.pattern.width, false);
        let (row, shape) = (block / self.shapes.len(), self.shapes[block % self.shapes.len()]);
        for (blank, is_from_below) in itertools::iproduct!(row * width..(row + 1) * width, [false, true]) {
            let before = (1 << blank) - 1;
            self.pattern.push(shape & before | (shape & !before) << 1, blank, is_from_below, links);
            let Some(last) = links.iter().rposition(|link| self.earlier.has_any[link.block]) else { continue };
            // From the far end back, each tile's move is taken back for all pushes that include it.
            later.fill([0; _]);
            for (index, link) in links[..=last].iter().enumerate().rev() {
                if self.earlier.has_any[link.block] {
                    self.shifts.pull(later, &self.earlier.bits[link.block * lanes..][..lanes], 0, 0, avx2);
                }
                if index == 0 {
                    if !std::mem::replace(&mut is_touched, true) {
                        found.fill([0; _]);
                    }
                    self.shifts.pull(found, later, link.from, link.to, avx2);
                } else if link.from != link.to {
                    next.fill([0; _]);
                    self.shifts.pull(next, later, link.from, link.to, avx2);
                    std::mem::swap(later, next);
                }
            }
        }
        is_touched
    }
}

/// Keeps the entries of `found` that are new, gives them this distance, and says whether there were any.
#[inline(always)]
fn settle(found: &mut [Lane], reached: &mut [Lane], entries: &mut [u8], moves: u8) -> bool {
    let words = bytemuck::cast_slice_mut::<_, u64>(found).iter_mut().zip(bytemuck::cast_slice_mut::<_, u64>(reached));
    let mut any = 0;
    for ((found, reached), entries) in words.zip(entries.as_chunks_mut::<64>().0) {
        *found &= !*reached;
        (*reached, any) = (*reached | *found, any | *found);
        members(*found).for_each(|bit| entries[bit % 64] = moves);
    }
    any != 0
}

impl TableSpec for PushPattern {
    fn key(&self) -> String {
        key("pushes", (self.width, self.cells, self.homes, self.blank))
    }

    fn about(&self) -> String {
        format!("push table of {} in {}", counted(self.tiles(), "tile"), counted(self.cells, "cell"))
    }

    fn cost(&self) -> Cost {
        let blocks = self.blocks() as u64;
        let bytes = blocks * self.block() as u64;
        let seconds = cost::boards::push_build(self.cells, blocks, bytes);
        // Building takes four bits for each entry: one for each of three layers, and one for all that is reached.
        Cost { bytes, scratch_bytes: bytes / 2 + 8 * blocks, seconds }
    }

    /// A pass goes back by a push along a column and one along a row, so it makes each layer from the last but one.
    fn build(&self, limits: &Limits<'_>) -> Result<Table, BuildError> {
        let (blocks, size, lanes) = (self.blocks(), self.block(), order::lanes(self.tiles()));
        let (mut table, mut memory) = (zeroed(blocks * size)?, zeroed(blocks * size / 2)?);
        let (reached, layers) = memory.as_chunks_mut().0.split_at_mut(blocks * lanes);
        let mut layers: Vec<Layer<'_>> =
            layers.chunks_mut(blocks * lanes).map(|bits| Layer { bits, has_any: vec![false; blocks] }).collect();
        for ((layer, sources), moves) in layers[1..].iter_mut().zip(self.sources()).zip(1..) {
            for (block, rank) in sources {
                let own = block * lanes..(block + 1) * lanes;
                layer.bits[own.clone()].as_flattened_mut()[rank / 8] |= 1 << (rank % 8);
                layer.has_any[block] =
                    settle(&mut layer.bits[own.clone()], &mut reached[own], &mut table[block * size..], moves);
            }
        }
        let (shifts, shapes) = (
            Shifts::new(self.tiles()),
            Vec::from_iter(subsets(self.cells - 1, self.tiles()).map(|shape| shape as u32)),
        );
        let scratch = Scratch { links: Vec::new(), blocks: [vec![[0; _]; lanes], vec![[0; _]; lanes]] };
        let (mut scratch, per_job) = (
            vec![scratch; limits.threads.min(1 + table.len() / BYTES_PER_THREAD)],
            1 + LANES_PER_JOB / (lanes + BLOCK_OVERHEAD_LANES),
        );
        let quiet = sweep::until_quiet(3..1 << u8::BITS, &|pass| self.announce(pass, limits), |moves| {
            let [layer, earlier, _] = &mut layers[..] else { unreachable!("there are three layers") };
            let pass = Pass { pattern: self, shifts: &shifts, shapes: &shapes, earlier };
            let bits = layer.bits.chunks_mut(per_job * lanes).zip(reached.chunks_mut(per_job * lanes));
            let jobs = itertools::izip!(0.., layer.has_any.chunks_mut(per_job), bits, table.chunks_mut(per_job * size));
            sweep::pass(
                &mut scratch,
                jobs,
                limits,
                #[inline(always)]
                |scratch, (job, has_any, (found, reached), entries), avx2| {
                    let blocks = itertools::izip!(
                        job * per_job..,
                        &mut *has_any,
                        found.chunks_mut(lanes),
                        reached.chunks_mut(lanes),
                        entries.chunks_mut(size)
                    );
                    for (block, has_any, found, reached, entries) in blocks {
                        *has_any =
                            pass.visit(block, found, scratch, avx2) && settle(found, reached, entries, moves as u8);
                    }
                    Ok(has_any.contains(&true))
                },
            )
            .map(|has_gained| {
                layers.rotate_left(1);
                has_gained || layers[1].has_any.contains(&true)
            })
        })?;
        if let Some(moves) = quiet {
            return Ok(Table::new(table, moves - 2)?);
        }
        table.iter_mut().filter(|moves| **moves == UNSEEN).for_each(|moves| *moves = u8::MAX);
        Ok(Table::new(table, u8::MAX.into())?)
    }
}
