//! Builds a table, one block at a time, so that the work stays in the processor's cache.
//!
//! First a breadth-first search from the goals lists, for each class and distance, the minors of the abstract positions
//! whose major is that class's representative. The last few distances have too many positions to be listed, and are
//! only marked: a position is within k more moves exactly if some sequence of at most k moves takes it into the lists.
//!
//! Both steps *pull*. A sequence takes a class's representative to one other class, whatever the minor is. So that
//! class's list, with the sequence taken back, gives all the minors that it serves. No two threads write one block,
//! one-way moves need no care, and nor do the symmetries that fix a representative.

use hashbrown::HashSet;
use itertools::Itertools;

use super::classes::{Classes, split};
use super::coordinate::{ByteTerms, Words, add, carry, sum_bytes};
use super::design::{BYTES_TO_COMPARE, Design, Numbering};
use super::table::{Block, LINE_BYTES, Sizes};
use crate::control::{Limits, Stop};
use crate::heuristic::table::{Table, TableSpec};
use crate::platform::{accelerated, share, zeroed};
use crate::space::turns::MovePruning;
use crate::space::{NO_STEP, Step};

/// So many minors are hashed before their entries are written, so that neither loop waits for the other.
const HASHED_TOGETHER: usize = 256;
/// A long list is marked in parts of so many minors, with a check of the limits after each.
const MARKS_BETWEEN_CHECKS: usize = 1 << 20;
/// A thread is started for each so many minors, since a smaller share would not pay for it.
const MINORS_PER_THREAD: usize = 1 << 13;
/// The breadth-first search hands out so many classes at a time.
const CLASSES_PER_JOB: usize = 16;

/// For each class, the packed minors at one distance.
type Layer<const W: usize> = Vec<Vec<Words<W>>>;

struct Builder<'a, const W: usize> {
    design: &'a Design,
    numbering: &'a Numbering,
    classes: Classes,
    layers: Vec<Layer<W>>,
    limits: &'a Limits<'a>,
}

/// One thread's means to give the listed minors a key of `K` words, as they were before some moves.
struct Pull<const W: usize, const K: usize> {
    /// The key's terms before any move, and after each move of the sequence so far.
    terms: Vec<Vec<Words<K>>>,
    in_list: Vec<Words<K>>,
    tables: Box<[[ByteTerms<K>; 4]; W]>,
}

impl<const W: usize, const K: usize> Pull<W, K> {
    fn new(terms: Vec<Words<K>>, most_moves: usize) -> Self {
        Self { in_list: terms.clone(), terms: vec![terms; most_moves + 1], tables: Box::new([[[[0; K]; 256]; 4]; W]) }
    }

    /// Makes `step` the next move after the sequence's first `made`.
    #[inline(always)]
    fn push(&mut self, numbering: &Numbering, made: usize, step: usize) {
        let (before, after) = self.terms.split_at_mut(made + 1);
        carry(&before[made], &numbering.minor_maps.moves[step], &mut after[0]);
    }

    /// The tables for a list that is reached by the sequence's first `made` moves and then by `symmetry`.
    #[inline(always)]
    fn tables(&mut self, numbering: &Numbering, made: usize, symmetry: usize) -> &[[ByteTerms<K>; 4]; W] {
        carry(&self.terms[made], &numbering.minor_maps.symmetries[symmetry], &mut self.in_list);
        numbering.minor.tabulate(&self.in_list, &mut self.tables[..]);
        &self.tables
    }
}

/// The table of `design`, whose packed minors have `W` words.
pub fn build<const W: usize>(design: &Design, limits: &Limits<'_>) -> Result<Table, Stop> {
    let (numbering, structure) = (design.shape.numbering(), &*design.shape.structure);
    design.announce(1, limits);
    let goals = structure.goals.iter().map(|goal| numbering.major.cells(goal)).collect_vec();
    let symmetries = (&structure.symmetries, &numbering.members[..]);
    let classes = Classes::new(&numbering.major, &numbering.major_maps, symmetries, &goals, limits)?;
    let mut builder = Builder::<W> { design, numbering, classes, layers: Vec::new(), limits };
    builder.layers.push(builder.goals());
    while builder.layers.len() <= design.listed as usize {
        builder.layers.push(builder.next_layer()?);
    }
    builder.mark()
}

impl<const W: usize> Builder<'_, W> {
    fn moves(&self) -> usize {
        self.numbering.minor_maps.moves.len()
    }

    fn listed(&self) -> usize {
        self.layers.iter().flatten().map(Vec::len).sum()
    }

    fn bytes(&self) -> u64 {
        (self.listed() * size_of::<Words<W>>() + self.layers.len() * self.classes.len() * size_of::<Vec<()>>()) as u64
    }

    /// The threads that are worth starting for so many `minors`.
    fn threads(&self, minors: usize) -> usize {
        self.limits.threads.min(1 + minors / MINORS_PER_THREAD)
    }

    /// A puzzle that has symmetries has one goal, which they all fix. So no goal's minor needs to be mapped.
    fn goals(&self) -> Layer<W> {
        let (minor, mut layer) = (&self.numbering.minor, vec![Vec::new(); self.classes.len()]);
        let terms = minor.packing_terms();
        let goals = self.design.shape.structure.goals.iter().zip(&self.classes.goals).map(|(goal, &entry)| {
            (split(entry).0, minor.cells(goal).into_iter().map(|cell| terms[usize::from(cell)]).fold([0; W], add))
        });
        goals.unique().for_each(|(class, packed)| layer[class].push(packed));
        layer
    }

    fn next_layer(&self) -> Result<Layer<W>, Stop> {
        let (last, mut next) = (&self.layers[self.layers.len() - 1], vec![Vec::new(); self.classes.len()]);
        let worker = |_| (Pull::<W, W>::new(self.numbering.minor.packing_terms(), 1), HashSet::new(), Vec::new());
        let (threads, held) = (
            self.threads(self.listed() * self.moves()).min(self.classes.len().div_ceil(CLASSES_PER_JOB)),
            self.bytes(),
        );
        let mut workers = (0..threads).map(worker).collect_vec();
        let jobs = next.chunks_mut(CLASSES_PER_JOB).zip((0..).step_by(CLASSES_PER_JOB));
        share(&mut workers, jobs, |(pull, seen, found), (lists, first)| {
            for (list, class) in lists.iter_mut().zip(first..) {
                found.clear();
                for step in 0..self.moves() {
                    let (source, symmetry) = self.classes.after(class, step);
                    if !last[source].is_empty() {
                        pull.push(self.numbering, 0, step);
                        let tables = pull.tables(self.numbering, 1, symmetry);
                        found.extend(last[source].iter().map(|minor| sum_bytes(minor, tables)));
                    }
                }
                if !found.is_empty() {
                    self.limits.check()?;
                    self.limits.allow(held + (threads * found.len() * BYTES_TO_COMPARE) as u64)?;
                    // A set that a large class has grown would be slow to clear for all the small ones.
                    seen.clear();
                    seen.shrink_to(4 * found.len());
                    seen.extend(self.layers.iter().flat_map(|layer| &layer[class]).map(whole));
                    found.retain(|minor| seen.insert(whole(minor)));
                    list.clone_from(found);
                }
            }
            Ok(())
        })?;
        let bytes = next.iter().map(|list| size_of_val(&list[..]) as u64).sum::<u64>();
        self.limits.allow(self.bytes() + bytes).map(|()| next)
    }

    /// The first line of each block, and then the number of lines.
    ///
    /// Classes near the goal get more marks than others. A lookup is misled in proportion to the marks for each entry
    /// of its block, so all lookups together are misled least if a block grows with the square root of its marks times
    /// the positions of its class. The marks are estimated by the walks from the class into the last layer.
    fn first_lines(&self) -> Vec<u32> {
        let in_lists = |class: usize| self.layers.iter().map(|layer| layer[class].len()).sum::<usize>() as f64;
        let mut marks = (0..self.classes.len()).map(in_lists).collect_vec();
        for _ in self.design.listed..self.design.radii[0] {
            let pulled =
                |class: usize| (0..self.moves()).map(|step| marks[self.classes.after(class, step).0]).sum::<f64>();
            marks = (0..marks.len()).map(|class| marks[class] + pulled(class)).collect();
        }
        let weights = marks.iter().zip(&self.classes.sizes).map(|(marks, &size)| (marks * f64::from(size)).sqrt());
        let lines_per_weight = self.design.lines as f64 / weights.clone().sum::<f64>();
        let (mut firsts, mut end) = (vec![0], 0);
        for weight in weights {
            end += ((weight * lines_per_weight) as u32).max(1);
            firsts.push(end);
        }
        firsts
    }

    fn mark(&self) -> Result<Table, Stop> {
        let (firsts, radius) = (self.first_lines(), self.design.radii[0]);
        let sizes = Sizes {
            index: self.classes.index.len(),
            blocks: self.classes.len(),
            lines: firsts[firsts.len() - 1] as usize,
        };
        let [.., bytes] = sizes.offsets();
        self.limits.allow(self.bytes() + bytes as u64)?;
        let mut memory = zeroed(bytes)?;
        let [mut lines, mut minima] = sizes.lay_out(&mut memory, &self.classes.index, &firsts);
        let blocks = firsts.iter().tuple_windows().map(|(first, end)| {
            let [lines, minima] = [(&mut lines, LINE_BYTES), (&mut minima, 1)].map(|(rest, bytes)| {
                rest.split_off_mut(..bytes * (end - first) as usize).expect("the blocks fill the table")
            });
            Block { lines, minima }
        });
        let (move_pruning, marked) = (MovePruning::new(&self.numbering.model), (radius - self.design.listed) as usize);
        let sequences = move_pruning.sequences().nth(marked).unwrap_or(1.0);
        let worker = |_| Pull::<W, 1>::new(self.numbering.hash_terms(), marked);
        let mut workers = (0..self.threads((self.listed() as f64 * sequences) as usize)).map(worker).collect_vec();
        self.design.announce(2, self.limits);
        share(&mut workers, blocks.enumerate(), |pull, (class, mut block)| {
            for distance in (0..=radius).rev() {
                let listed = distance.min(self.design.listed);
                let (layer, length) = (&self.layers[listed as usize], (distance - listed) as usize);
                let mut marker = Marker {
                    builder: self,
                    move_pruning: &move_pruning,
                    layer,
                    distance,
                    length,
                    pull,
                    block: &mut block,
                };
                marker.follow((class, 0), 0, NO_STEP)?;
            }
            self.limits.check()
        })?;
        Table::new(memory, radius + 1)
    }
}

/// A packed minor as one number, which is hashed faster than its words.
#[inline(always)]
fn whole<const W: usize>(minor: &Words<W>) -> u128 {
    minor.iter().fold(0, |whole, &word| whole << u32::BITS | u128::from(word))
}

/// Marks, in one block, the positions from which a canonical sequence of one `length` leads into `layer`.
struct Marker<'a, 'b, const W: usize> {
    builder: &'a Builder<'a, W>,
    move_pruning: &'a MovePruning,
    layer: &'a Layer<W>,
    distance: u32,
    length: usize,
    pull: &'a mut Pull<W, 1>,
    block: &'a mut Block<'b>,
}

impl<const W: usize> Marker<'_, '_, W> {
    /// Goes on with a sequence of `made` moves, after which the symmetry `frame` maps the major to the representative
    /// of `class`. A symmetry s maps p·m to s(p)·s(m), so the next move m takes that representative along s(m).
    fn follow(&mut self, (class, frame): (usize, usize), made: usize, last: Step) -> Result<(), Stop> {
        let Builder { design, numbering, classes, .. } = self.builder;
        if made == self.length {
            return self.write(&self.layer[class], frame);
        }
        let symmetries = &design.shape.structure.symmetries;
        for &step in self.move_pruning.after(last) {
            let (next, symmetry) = classes.after(class, symmetries.all[frame].moves[step as usize]);
            if made + 1 < self.length || !self.layer[next].is_empty() {
                self.pull.push(numbering, made, step as usize);
                self.follow((next, symmetries.products[symmetry][frame].into()), made + 1, step)?;
            }
        }
        Ok(())
    }

    fn write(&mut self, minors: &[Words<W>], frame: usize) -> Result<(), Stop> {
        let (Builder { design, numbering, limits, .. }, mut hashes) = (self.builder, [0; HASHED_TOGETHER]);
        for part in minors.chunks(MARKS_BETWEEN_CHECKS) {
            accelerated(
                #[inline(always)]
                |_| {
                    let tables = self.pull.tables(numbering, self.length, frame);
                    for minors in part.chunks(HASHED_TOGETHER) {
                        hashes.iter_mut().zip(minors).for_each(|(hash, minor)| [*hash] = sum_bytes(minor, tables));
                        self.block.write(&hashes[..minors.len()], self.distance, design.radii);
                    }
                },
            );
            if part.len() >= HASHED_TOGETHER {
                limits.check()?;
            }
        }
        Ok(())
    }
}
