//! A goal that is a subgroup H: any position that some of the moves alone could solve, such as `<U,D,R2,L2,F2,B2>`.
//!
//! Those positions are the images of the solved one under H. They are far too many to list, but most differ only in
//! the order of pieces that H mixes. So the pieces of an orbit of H are *merged*: they get one label, and their twists
//! count only as far as H keeps them. What is left is a short list of ordinary goals, often just one.
//!
//! That is right only if it accepts no other position that can be reached. Let W be the group of all rearrangements
//! within the merged orbits, and G the group of all moves together with the exchanges of identical pieces. Say that the
//! start is an image of the solved position under G. Then so is each position that it reaches, and one that meets a merged
//! goal is solved·w·h with h in H and w in both W and G. So merging is right if each element of W is in H or not in G,
//! which is checked for one element of each coset of H. A start that is no such image can reach nothing that H solves.
//!
//! A puzzle that is solved in any grip has such a goal for each grip, and each merges other pieces. So they are kept apart.

use std::convert::Infallible;
use std::sync::Arc;

use hashbrown::{HashMap, HashSet};
use indexmap::IndexSet;
use itertools::Itertools;
use num_integer::Integer;

use super::{Cell, Label, Permutation, Permutations, Position, Power, Twist};
use crate::chain::Chain;
use crate::control::Limits;
use crate::error::{Error, Result};
use crate::wording::thousands;

/// The most goals that may be left after merging.
const MOST_PATTERNS: usize = 4096;
/// Their most places together.
const MOST_PLACES: usize = 2_000_000;
/// Pieces are merged only in a puzzle of at most so many points, and only if W has at most so many cosets of H.
const MOST_POINTS: usize = 300;
const MOST_COSETS: usize = 256;
/// The most points that are looked at to prove the chain of G complete, which takes about a second.
const WORK_FOR_A_CHAIN: usize = 1_000_000_000;

#[derive(Clone)]
pub struct Subgroup {
    pub generators: Vec<Power>,
    pub solved: Position,
    /// The goals, with the merged pieces' common labels.
    pub patterns: Vec<Position>,
    merging: Option<Arc<Merging>>,
    /// The same for each further grip in which the puzzle counts as solved, unless H alone leads there.
    pub regripped: Vec<Subgroup>,
}

struct Merging {
    orientations: Vec<u32>,
    /// For each set and label, the places where the solved position has it.
    homes: HashMap<(usize, Label), Vec<usize>>,
    /// What becomes of the piece that belongs in each place, if it is merged: its label, and its twist there.
    merged: Vec<Option<(Cell, Twist)>>,
    whole: Chain,
    /// An element of W from each coset of H.
    cosets: Vec<Permutation>,
}

/// Places between which H moves pieces. No move of H changes (a piece's twist − its place's offset) modulo `modulus`.
#[derive(Clone)]
struct Orbit {
    offsets: Vec<(usize, u32)>,
    modulus: u32,
}

impl std::fmt::Debug for Subgroup {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("Subgroup").field("generators", &self.generators).finish_non_exhaustive()
    }
}

impl Subgroup {
    /// It holds for as long as the `permutations` allow no further moves.
    pub fn new(generators: Vec<Power>, solved: &Position, permutations: &Permutations) -> Result<Self> {
        if permutations.restrictions.names_pieces() || !permutations.restrictions.forbidden.is_empty() {
            return Err(Error::new("a subgroup cannot be the goal of a puzzle that has restrictions"));
        }
        let mut all = Vec::<Self>::new();
        for held in std::iter::once(solved.clone()).chain(permutations.in_all_grips(std::slice::from_ref(solved))) {
            if !all.iter().any(|earlier| earlier.suits(&held) && earlier.patterns.contains(&earlier.comparable(&held)))
            {
                all.push(Self::in_one_grip(generators.clone(), &held, permutations)?);
            }
        }
        let first = all.remove(0);
        Ok(Self { regripped: all, ..first })
    }

    fn in_one_grip(generators: Vec<Power>, solved: &Position, permutations: &Permutations) -> Result<Self> {
        let own = generators.iter().map(|&power| permutations.permutation(power)).collect_vec();
        let merging = Merging::new(&own, solved, permutations).map(Arc::new);
        let first = merging.as_ref().map_or_else(|| solved.clone(), |merging| merging.apply(solved, solved));
        let (mut patterns, mut done, most) =
            (IndexSet::from([first]), 0, MOST_PATTERNS.min(MOST_PLACES / solved.cells.len()));
        while let Some(pattern) = patterns.get_index(done).cloned() {
            patterns.extend(own.iter().map(|permutation| pattern.permuted(permutation, &permutations.orientations)));
            if patterns.len() > most {
                return Err(Error::new(format!(
                    "this subgroup ties its pieces to each other in more ways than the limit of {}",
                    thousands(most)
                )));
            }
            done += 1;
        }
        let patterns = patterns.into_iter().collect();
        Ok(Self { generators, solved: solved.clone(), patterns, merging, regripped: Vec::new() })
    }

    /// The goal of each grip by itself.
    pub fn apart(&self) -> impl Iterator<Item = Self> {
        let first = Self { regripped: Vec::new(), ..self.clone() };
        std::iter::once(first).chain(self.regripped.iter().cloned())
    }

    /// How it is written.
    pub fn spell(&self, permutations: &Permutations) -> String {
        format!("<{}>", self.generators.iter().map(|&power| permutations.spell(power)).join(","))
    }

    /// Whether the [`patterns`](Self::patterns) hold for what `start` can reach. If not, it can reach no goal at all.
    pub fn suits(&self, start: &Position) -> bool {
        self.merging.as_ref().is_none_or(|merging| merging.has(&merging.element(start, &self.solved)))
    }

    /// `position`, with the labels and twists of the patterns.
    pub fn comparable(&self, position: &Position) -> Position {
        self.merging.as_ref().map_or_else(|| position.clone(), |merging| merging.apply(position, &self.solved))
    }

    /// A position that [suits](Self::suits), and differs from `position` only in merged pieces.
    pub fn reachable_form(&self, position: Position) -> Position {
        let Some(merging @ Merging { orientations, cosets, .. }) = self.merging.as_deref() else { return position };
        let element = merging.element(&position, &self.solved);
        let found = cosets.iter().map(|coset| coset.then(&element, orientations)).find(|own| merging.has(own));
        found.map_or(position, |element| self.solved.permuted(&element, orientations))
    }

    /// What the moves that lead from the solved position to `position` make of it after `first`. It is none if no
    /// pieces are merged.
    pub fn relabelled(&self, position: &Position, first: &Permutation) -> Option<Position> {
        let merging @ Merging { orientations, .. } = self.merging.as_deref()?;
        Some(self.solved.permuted(&first.then(&merging.element(position, &self.solved), orientations), orientations))
    }
}

impl Merging {
    /// It merges as many orbits as it may, the largest first, and is `None` if it may merge none.
    fn new(generators: &[Permutation], solved: &Position, permutations: &Permutations) -> Option<Self> {
        let orientations = &permutations.orientations;
        if orientations.iter().sum::<u32>() as usize > MOST_POINTS {
            return None;
        }
        let keys = solved.row_of_cells().into_iter().zip(solved.labels().cloned()).collect_vec();
        let homes: HashMap<_, _> = keys.iter().cloned().zip(0..keys.len()).into_group_map().into_iter().collect();
        let is_distinct = |&(place, _): &(usize, u32)| homes[&keys[place]].len() == 1 && solved.twist(place).is_exact();
        let mut orbits = orbits(generators, orientations);
        orbits.retain(|orbit| {
            orbit.offsets.iter().all(is_distinct) && orbit.rearrangements(orientations).next().is_some()
        });
        if orbits.is_empty() {
            return None;
        }
        orbits.sort_by_key(|orbit| std::cmp::Reverse(orbit.offsets.len()));

        let first_homes = keys.iter().map(|key| homes[key][0]).collect_vec();
        let whole = whole_group(generators, solved, &first_homes, permutations)?;
        let (kept, cosets) = mergeable_orbits(orbits, [&chain(generators, orientations), &whole], orientations)?;
        let mut merged = vec![None; keys.len()];
        for Orbit { offsets, modulus } in &kept {
            for &(place, offset) in offsets {
                merged[place] =
                    Some((solved.cells[offsets[0].0].clone(), Twist::new(offset, *modulus, orientations[place])));
            }
        }
        Some(Self { orientations: orientations.clone(), homes, merged, whole, cosets })
    }

    fn has(&self, element: &Permutation) -> bool {
        self.whole.has(element.on_points(&self.orientations))
    }

    /// A permutation that takes `solved` to `position`, which must have the same pieces.
    fn element(&self, position: &Position, solved: &Position) -> Permutation {
        let mut is_taken = vec![false; position.cells.len()];
        let source = |(place, (set, label)): (usize, (usize, &Label))| {
            let homes = self.homes[&(set, label.clone())].iter().copied();
            let home = homes.into_iter().find(|&home| !std::mem::replace(&mut is_taken[home], true));
            let (home, orientations) = (home.expect("it has the same pieces"), self.orientations[place]);
            (home, (position.twist(place).turn + orientations - solved.twist(home).turn) % orientations)
        };
        let (pull, twists) = position.row_of_cells().into_iter().zip(position.labels()).enumerate().map(source).unzip();
        Permutation { pull, twists }
    }

    fn apply(&self, position: &Position, solved: &Position) -> Position {
        let (Permutation { pull, twists }, mut position) = (self.element(position, solved), position.clone());
        for place in 0..pull.len() {
            let Some((label, twist)) = &self.merged[pull[place]] else { continue };
            position.cells[place] = label.clone();
            if let Some(own) = position.twists.get_mut(place) {
                *own = twist.turned(twists[place], self.orientations[place]);
            }
        }
        position
    }
}

/// The chain of G, if it can be proved complete. `first_homes` has, for each place, the first that has the same label.
fn whole_group(
    generators: &[Permutation],
    solved: &Position,
    first_homes: &[usize],
    permutations: &Permutations,
) -> Option<Chain> {
    let orientations = &permutations.orientations;
    // Identical pieces are like an orbit whose offsets are their solved twists.
    let alike = |place: usize| Orbit {
        offsets: [first_homes[place], place].into_iter().dedup().map(|own| (own, solved.twist(own).turn)).collect(),
        modulus: solved.twist(place).modulus(orientations[place]),
    };
    let exchanges = (0..first_homes.len()).flat_map(|place| alike(place).rearrangements(orientations).collect_vec());
    let all = permutations.all_motions().chain(generators.iter().cloned()).chain(exchanges).collect_vec();
    let mut whole = chain(&all, orientations);
    whole.complete(WORK_FOR_A_CHAIN, &Limits::unlimited()).then_some(whole)
}

/// All these `orbits` if they may be merged, or else as many as may in their order, with the [`cosets`] that they give.
fn mergeable_orbits(
    orbits: Vec<Orbit>,
    chains: [&Chain; 2],
    orientations: &[u32],
) -> Option<(Vec<Orbit>, Vec<Permutation>)> {
    let with_cosets = |orbits: Vec<Orbit>| cosets(&orbits, chains, orientations).map(|cosets| (orbits, cosets));
    with_cosets(orbits.clone()).or_else(|| {
        orbits.iter().fold(None, |so_far: Option<(Vec<Orbit>, _)>, orbit| {
            let kept = so_far.as_ref().map_or(&[][..], |(kept, _)| kept);
            // Pieces that may not share a label may still lose their twists.
            let alone = |&place: &(usize, u32)| Orbit { offsets: vec![place], modulus: orbit.modulus };
            let choices = [vec![orbit.clone()], orbit.offsets.iter().map(alone).collect()];
            choices.into_iter().find_map(|more| with_cosets([kept, &more].concat())).or(so_far)
        })
    })
}

impl Orbit {
    /// Generators of all that keeps its invariant: a twist of its first piece, and that piece's exchange with each other.
    fn rearrangements(&self, orientations: &[u32]) -> impl Iterator<Item = Permutation> {
        let (first, own) = self.offsets[0];
        let (count, identity) = (orientations[first], Permutation::identity(orientations.len()));
        let twist = (self.modulus < count).then(|| {
            let mut twist = identity.clone();
            twist.twists[first] = self.modulus;
            twist
        });
        twist.into_iter().chain(self.offsets[1..].iter().map(move |&(place, offset)| {
            let mut swap = identity.clone();
            swap.pull.swap(first, place);
            (swap.twists[first], swap.twists[place]) = ((own + count - offset) % count, (offset + count - own) % count);
            swap
        }))
    }
}

/// The offsets are set along a spanning tree. Each other way that a move takes a piece closes a cycle, and the modulus
/// divides the twists round all those cycles.
fn orbits(generators: &[Permutation], orientations: &[u32]) -> Vec<Orbit> {
    let (mut known, mut orbits) = (vec![None::<u32>; orientations.len()], Vec::new());
    for (first, &count) in orientations.iter().enumerate() {
        if known[first].is_some() {
            continue;
        }
        let (mut orbit, mut done) = (Orbit { offsets: vec![(first, 0)], modulus: count }, 0);
        known[first] = Some(0);
        while let Some(&(place, offset)) = orbit.offsets.get(done) {
            for Permutation { pull, twists } in generators {
                let before = (offset + count - twists[place]) % count;
                orbit.offsets.extend(known[pull[place]].is_none().then_some((pull[place], before)));
                orbit.modulus = orbit.modulus.gcd(&before.abs_diff(*known[pull[place]].get_or_insert(before)));
            }
            done += 1;
        }
        orbits.push(orbit);
    }
    orbits
}

fn chain(generators: &[Permutation], orientations: &[u32]) -> Chain {
    let base = Permutation::first_points(orientations).collect_vec();
    let sizes = (orientations.iter().sum::<u32>() as usize, orbits(generators, orientations).len());
    let generators = generators.iter().map(|own| own.on_points(orientations)).unique().collect();
    Chain::new(generators, sizes, &base, || Ok::<(), Infallible>(())).unwrap_or_else(|never| match never {})
}

/// An element of W from each coset of the `subgroup`, unless one but the first is in the `whole` group. If the subgroup's
/// chain were incomplete, it would only refuse more.
fn cosets(orbits: &[Orbit], [subgroup, whole]: [&Chain; 2], orientations: &[u32]) -> Option<Vec<Permutation>> {
    let generators = orbits.iter().flat_map(|orbit| orbit.rearrangements(orientations)).collect_vec();
    let identity = Permutation::identity(orientations.len());
    let mut known = HashSet::<_>::from([subgroup.coset_representative(identity.on_points(orientations))]);
    let (mut found, mut done) = (vec![identity], 0);
    while done < found.len() {
        for generator in &generators {
            let next = found[done].then(generator, orientations);
            let points = next.on_points(orientations);
            if known.insert(subgroup.coset_representative(points.clone())) {
                (found.len() < MOST_COSETS && !whole.has(points)).then_some(())?;
                found.push(next);
            }
        }
        done += 1;
    }
    Some(found)
}
