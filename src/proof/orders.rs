//! The orders that tiles can take within a room that has one empty cell, or on a ring.
//!
//! Wilson's theorem (1974) covers every biconnected graph:
//!
//! - On a ring the tiles keep their cyclic order, and can be rotated freely.
//! - On any other bipartite graph they reach exactly half of all orders: those of the right parity (Johnson and Story,
//!   1879).
//! - On any other graph they reach all orders, with one exception: θ₀, a hexagon with a seventh vertex between two
//!   opposite corners. Rooms of its size are settled by trying every position.

use hashbrown::{HashMap, HashSet};

use super::component::Component;
use super::{ANY, Budget, EMPTY, Token, Verdict};

/// The vertices and the edges of Wilson's exceptional graph.
const EXCEPTIONAL_SIZE: (usize, usize) = (7, 8);
/// The most positions that a room of that size has: 7!.
const EXCEPTIONAL_POSITIONS: usize = 5040;

/// What a room holds at the start and in the goal. The start has every tile that the goal names.
pub struct Room<'a> {
    pub component: &'a Component,
    /// In ascending order, which on a ring goes round it.
    pub vertices: &'a [usize],
    pub start: Vec<Token>,
    pub goal: Vec<Token>,
}

fn meets(tiles: impl IntoIterator<Item = Token>, goal: impl IntoIterator<Item = Token>) -> bool {
    tiles.into_iter().zip(goal).all(|(tile, wanted)| wanted == ANY || wanted == tile)
}

impl Room<'_> {
    /// `place` says where the room is, after a space, or is empty if the room is the whole board.
    pub fn decide(&self, place: impl Fn() -> String, budget: &mut Budget) -> Verdict {
        let (component, size) = (self.component, self.vertices.len());
        // Each edge of the room, from its later vertex.
        let edges = self.vertices[1..].iter().flat_map(|&vertex| {
            component.neighbours[vertex].iter().filter(move |&&next| next < vertex).map(move |&next| (vertex, next))
        });
        let count = edges.clone().count();
        let is_bipartite = edges.clone().all(|(one, other)| (component.depths[one] + component.depths[other]) % 2 == 1);
        // A biconnected graph with as many edges as vertices is a ring.
        if count == size {
            return match self.rotates_to_goal(budget) {
                Some(true) => Verdict::Possible,
                Some(false) => Verdict::Impossible(format!(
                    "The tiles of the ring{} cannot pass each other, and the goal has them in another order.",
                    place()
                )),
                None => Verdict::Undecided,
            };
        }
        if is_bipartite {
            let Some(is_odd) = self.wrong_parity() else { return Verdict::Possible };
            let [swaps, moves] = if is_odd { ["odd", "even"] } else { ["even", "odd"] };
            return Verdict::Impossible(format!(
                "The parity is wrong{}: each move swaps the blank with a tile, and the goal is an {swaps} number of swaps away, but the blank needs an {moves} number of moves to get home.",
                place()
            ));
        }
        if (size, count) != EXCEPTIONAL_SIZE {
            return Verdict::Possible;
        }
        let index = |vertex: usize| self.vertices.partition_point(|&other| other < vertex);
        match budget
            .affords(EXCEPTIONAL_POSITIONS)
            .then(|| self.reaches_goal(&edges.map(|(one, other)| (index(one), index(other))).collect::<Vec<_>>()))
        {
            Some(true) => Verdict::Possible,
            Some(false) => Verdict::Impossible(format!(
                "The seven cells{} are Wilson's exceptional graph, where six tiles reach only 120 of their 720 orders, and the goal's is not among them.",
                place()
            )),
            None => Verdict::Undecided,
        }
    }

    /// Whether the goal has the start's tiles in the same order round the ring, if that is quick to tell.
    fn rotates_to_goal(&self, budget: &mut Budget) -> Option<bool> {
        let [start, mut goal] =
            [&self.start, &self.goal].map(|cells| Vec::from_iter(cells.iter().copied().filter(|&tile| tile != EMPTY)));
        let Some(named) = goal.iter().position(|&tile| tile != ANY) else { return Some(true) };
        goal.rotate_left(named);
        for (tried, turn) in (0..start.len()).filter(|&turn| start[turn] == goal[0]).enumerate() {
            if tried > 0 && !budget.affords(start.len()) {
                return None;
            }
            if meets(start[turn..].iter().chain(&start[..turn]).copied(), goal.iter().copied()) {
                return Some(true);
            }
        }
        Some(false)
    }

    /// If the parity rules the goal out, returns whether the goal is an odd number of swaps away.
    ///
    /// Colour the room like a chessboard. Each move is one swap, of the blank with a tile, and takes the blank to the
    /// other colour. So the number of swaps is odd just when the blank changes colour. If two tiles are alike, or the
    /// goal leaves two cells open, exchanging them changes the parity, and nothing is ruled out.
    fn wrong_parity(&self) -> Option<bool> {
        let mut homes: HashMap<Token, Option<usize>> =
            self.goal.iter().zip(0..).map(|(&tile, home)| (tile, Some(home))).collect();
        if homes.len() < self.goal.len() {
            return None;
        }
        let mut spare = homes.remove(&ANY).flatten();
        let home = |tile: &Token| homes.get_mut(tile).map_or_else(|| spare.take(), Option::take);
        let mut destinations: Vec<usize> = self.start.iter().map(home).collect::<Option<_>>()?;
        let blank = self.start.iter().position(|&tile| tile == EMPTY)?;
        let colour = |index: usize| self.component.depths[self.vertices[index]] % 2;
        let odd_moves = colour(blank) != colour(destinations[blank]);
        let mut odd_swaps = false;
        for place in 0..destinations.len() {
            while destinations[place] != place {
                let home = destinations[place];
                destinations.swap(place, home);
                odd_swaps = !odd_swaps;
            }
        }
        (odd_swaps != odd_moves).then_some(odd_swaps)
    }

    /// Tries every order that the room allows.
    fn reaches_goal(&self, edges: &[(usize, usize)]) -> bool {
        let (mut met, mut waiting) = (HashSet::<_>::from([self.start.clone()]), vec![self.start.clone()]);
        while let Some(tiles) = waiting.pop() {
            if meets(tiles.iter().copied(), self.goal.iter().copied()) {
                return true;
            }
            for &(one, other) in edges.iter().filter(|&&(one, other)| tiles[one] == EMPTY || tiles[other] == EMPTY) {
                let mut next = tiles.clone();
                next.swap(one, other);
                waiting.extend(met.insert(next.clone()).then_some(next));
            }
        }
        false
    }
}
