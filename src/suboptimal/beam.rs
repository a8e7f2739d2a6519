//! Beam search on the wrong pieces, for a permutation puzzle.
//!
//! It suits a puzzle with few moves and many identical pieces, such as two rings of beads that cross. There most moves leave most pieces
//! right, so the number of wrong ones leads to the goal. It also undoes a few random moves of a large puzzle, since each
//! of those has spoilt other pieces. Elsewhere it finds nothing, and is soon given up.

use itertools::Itertools;
use rand::RngExt;

use super::Round;
use super::words::alphabet::{Alphabet, Letter};
use crate::control::Stop;
use crate::group::{GoalConstraint, Model, Value};
use crate::platform::share;

/// The most moves of a puzzle for which it is tried.
const MOST_LETTERS: usize = 12;
/// It gives up after so many moves for each point without a better position.
const PATIENCE_PER_POINT: usize = 2;
/// What a child takes, and what each of its points adds.
const CHILD_SECONDS: f64 = 2e-8;
const POINT_SECONDS: f64 = 1.2e-9;
/// The table of the positions that it has met has so many entries for each position in the beam.
const SEEN_PER_WIDTH: usize = 32;
/// A thread takes so many parents at a time.
const PARENTS_PER_JOB: usize = 1 << 10;

#[derive(Clone, Copy, Default)]
struct Child {
    /// The wrong points in the top bits, and a hash below them, which breaks ties.
    key: u64,
    parent: u32,
    letter: Letter,
}

const HASH_BITS: u32 = 48;

/// Whether it may solve a start that is far from the goal.
pub fn suits(model: &Model, alphabet: &Alphabet) -> bool {
    let moves = alphabet.costs.iter().filter(|&&cost| cost == 1).count();
    moves <= MOST_LETTERS
        && model.fits_bytes()
        && model.orbits.iter().any(|orbit| orbit.classes.len() < orbit.slots.len())
}

/// A word of fewer than `bound` moves from `start` to `goal`, if the beam that the round's time allows finds one.
pub fn solve(
    (model, alphabet): (&Model, &Alphabet),
    (start, goal): (&[Value], &[GoalConstraint]),
    bound: Option<u64>,
    round: &mut Round<'_>,
) -> Result<Option<Vec<Letter>>, Stop> {
    let (points, letters) =
        (alphabet.points, alphabet.letters().filter(|&letter| alphabet.costs[letter as usize] == 1).collect_vec());
    round.limits.allow((points * size_of::<[u64; 256]>()) as u64)?;
    // A position's key is a sum with a term for each point, whose low bits never carry into the count above them.
    let mut terms_of = |(slot, turn): (usize, u32)| -> [u64; 256] {
        std::array::from_fn(|sticker| {
            let is_wrong = turn == 0
                && (sticker as Value) < model.orbit(slot).values()
                && !model.orbit(slot).meets(sticker as Value, &goal[slot]);
            (u64::from(is_wrong) << HASH_BITS) + round.random.random_range(0..(1 << HASH_BITS) / points as u64)
        })
    };
    let terms = model.points().map(&mut terms_of).collect_vec();
    let depths = bound.unwrap_or(u64::MAX).min(2 * points as u64) as f64;
    let affordable = round.seconds * round.limits.threads as f64
        / depths
        / letters.len() as f64
        / (CHILD_SECONDS + POINT_SECONDS * points as f64);
    let each =
        2 * points + letters.len() * size_of::<Child>() + 4 * SEEN_PER_WIDTH + depths as usize * 2 * size_of::<u64>();
    let width = (affordable as usize).min((round.limits.memory / each as u64) as usize).max(1);

    let mut beam = model.stickers(start).into_iter().map(|sticker| sticker as u8).collect_vec();
    let (mut seen, mut links) = (vec![0_u32; SEEN_PER_WIDTH * width], Vec::<Vec<(u32, Letter)>>::new());
    let (mut children, mut next, mut best) = (Vec::new(), Vec::new(), (u64::MAX, 0));
    while (links.len() as u64) < bound.unwrap_or(u64::MAX).saturating_sub(1)
        && links.len() < best.1 + PATIENCE_PER_POINT * points
        && !beam.is_empty()
    {
        children.resize(beam.len() / points * letters.len(), Child::default());
        let jobs =
            children.chunks_mut(PARENTS_PER_JOB * letters.len()).zip(beam.chunks(PARENTS_PER_JOB * points)).enumerate();
        let limits = round.limits;
        share(&mut vec![(); limits.threads.min(jobs.len())], jobs, |(), (job, (children, parents))| {
            for (place, (children, parent)) in
                children.chunks_mut(letters.len()).zip(parents.chunks(points)).enumerate()
            {
                for (child, &letter) in children.iter_mut().zip(&letters) {
                    let term = |(terms, &from): (&[u64; 256], &u16)| terms[usize::from(parent[usize::from(from)])];
                    let key = terms.iter().zip(&alphabet.pulls[letter as usize]).map(term).sum();
                    *child = Child { key, parent: (job * PARENTS_PER_JOB + place) as u32, letter };
                }
            }
            limits.check()
        })?;
        *round.expanded += (beam.len() / points) as u64;
        // The table is lossy, which can only cost a duplicate or a good position.
        children.retain(|child| {
            let (place, check) = ((child.key % seen.len() as u64) as usize, (child.key >> 8) as u32);
            child.key >> HASH_BITS == 0 || std::mem::replace(&mut seen[place], check) != check
        });
        if children.len() > width {
            children.select_nth_unstable_by_key(width, |child| child.key);
            children.truncate(width);
        }
        links.push(children.iter().map(|child| (child.parent, child.letter)).collect());
        let Some((mut place, least)) =
            children.iter().map(|child| child.key >> HASH_BITS).enumerate().min_by_key(|&(_, wrong)| wrong)
        else {
            break;
        };
        best = best.min((least, links.len()));
        if least == 0 {
            let back = links.iter().rev().map(|links| {
                let (parent, letter) = links[place];
                place = parent as usize;
                letter
            });
            return Ok(Some(back.collect_vec().into_iter().rev().collect()));
        }
        next.clear();
        for child in &children {
            let parent = &beam[child.parent as usize * points..][..points];
            next.extend(alphabet.pulls[child.letter as usize].iter().map(|&from| parent[usize::from(from)]));
        }
        std::mem::swap(&mut beam, &mut next);
    }
    Ok(None)
}
