//! Decides whether one-cell tiles can reach a goal, in any metric, and words the reason if they cannot. This is the
//! problem of pebble motion on a graph.
//!
//! No tile leaves its connected component, so [`Tiles`] judges each `Region` by itself. If the goal says where the
//! empty cells are, it is reachable just when each zone has the tiles that the goal asks of it (`zones`), and they can
//! take the order that it asks for (`orders`). If the goal leaves the empty cells open, each way to place them is
//! tried. Where those are too many, it is only checked that each tile could reach its own place.

use hashbrown::HashMap;
use itertools::Itertools;

use super::component::{Corridor, components};
use super::orders::Room;
use super::zones::{Zone, Zoning, needed};
use super::{ANY, Budget, EMPTY, Token, Verdict};
use crate::puzzle::{Board, Cell, Label, Position, Targets};
use crate::wording::counted;

pub struct Tiles<'a> {
    board: &'a Board,
    targets: &'a Targets<'a>,
    tokens: HashMap<&'a Label, Token>,
    pub(super) regions: Vec<Region>,
}

/// A connected component of the board, as it is at the start.
pub(super) struct Region {
    pub zoning: Zoning,
    /// The tile in each vertex, and its zone.
    tiles: Vec<Token>,
    pub zones: Vec<Option<Zone>>,
}

/// One goal in one region.
struct GoalInRegion<'a> {
    board: &'a Board,
    goal: &'a Position,
    region: &'a Region,
    is_whole_board: bool,
}

impl<'a> Tiles<'a> {
    pub fn new(board: &'a Board, still: &[bool], start: &'a Position, targets: &'a Targets<'a>) -> Self {
        let mut tokens = HashMap::with_capacity(start.cells.len());
        for label in start.labels() {
            let next = tokens.len() as Token + 1;
            tokens.entry(targets.kind_of(label)).or_insert(next);
        }
        let mut all = Self { board, targets, tokens, regions: Vec::new() };
        for component in components(board, still) {
            let tiles = all.read(start, &component.cells);
            let zoning = Zoning::new(component, tiles.iter().filter(|&&tile| tile == EMPTY).count());
            all.regions.push(Region { zones: zoning.zones(|vertex| tiles[vertex] == EMPTY), zoning, tiles });
        }
        all
    }

    fn read(&self, position: &Position, cells: &[usize]) -> Vec<Token> {
        let token = |&cell: &usize| match &position.cells[cell] {
            Cell::Piece(label) => self.tokens[self.targets.kind_of(label)],
            Cell::Empty => EMPTY,
            Cell::Any | Cell::Wall => ANY,
        };
        cells.iter().map(token).collect()
    }

    /// The caller has made sure that the start has every tile that `goal` names.
    pub(super) fn decide(&self, goal: &Position, budget: &mut Budget) -> Verdict {
        Verdict::all(self.regions.iter().map(|region| {
            let goal_in_region =
                GoalInRegion { board: self.board, goal, region, is_whole_board: self.regions.len() == 1 };
            goal_in_region.decide(self.read(goal, &region.zoning.component.cells), budget)
        }))
    }
}

fn is_tile(token: Token) -> bool {
    token != EMPTY && token != ANY
}

/// The first vertex whose `wanted` key is used up among those that the start `has`.
fn first_lacking<K: std::hash::Hash + Eq>(
    has: impl Iterator<Item = K>,
    mut wanted: impl Iterator<Item = (usize, K)>,
) -> Option<usize> {
    let mut stock: HashMap<K, usize> = HashMap::with_capacity(has.size_hint().0);
    has.for_each(|key| *stock.entry(key).or_insert(0) += 1);
    let mut is_lacking =
        |key: &K| stock.get_mut(key).and_then(|left| left.checked_sub(1).map(|fewer| *left = fewer)).is_none();
    wanted.find(|(_, key)| is_lacking(key)).map(|(vertex, _)| vertex)
}

impl GoalInRegion<'_> {
    fn decide(&self, mut wanted: Vec<Token>, budget: &mut Budget) -> Verdict {
        let (Region { zoning, tiles, .. }, size) = (self.region, wanted.len());
        let named = || wanted.iter().copied().enumerate().filter(|&(_, tile)| tile != ANY);
        if let Some(vertex) = (!self.is_whole_board).then(|| first_lacking(tiles.iter().copied(), named())).flatten() {
            let (thing, place) =
                (if wanted[vertex] == EMPTY { "empty cell" } else { self.label(vertex) }, self.place(vertex));
            let more = if tiles.contains(&wanted[vertex]) { "further " } else { "" };
            return Verdict::Impossible(format!(
                "No {more}{thing} can get to {place}, which is in a separate part of the board."
            ));
        }
        if zoning.empty == 0 {
            let Some((vertex, _)) = named().find(|&(vertex, tile)| tile != tiles[vertex]) else {
                return Verdict::Possible;
            };
            return Verdict::Impossible(match self.is_whole_board {
                true => "No tile can move, as there is no empty cell; one is drawn as `.`.".into(),
                false => format!(
                    "No tile can move in the part of the board around {}, which has no empty cell.",
                    self.place(vertex)
                ),
            });
        }

        let open: Vec<usize> = (0..size)
            .filter(|&vertex| wanted[vertex] == ANY)
            .sorted_unstable_by_key(|&vertex| zoning.component.cells[vertex])
            .collect();
        let unplaced = zoning.empty - named().filter(|&(_, tile)| tile == EMPTY).count();
        let choices = (0..unplaced.min(open.len() - unplaced))
            .fold(1.0, |ways, taken| ways * (open.len() - taken) as f64 / (taken + 1) as f64);
        if let Some(vertex) = (choices > 1.0).then(|| self.out_of_range(&wanted, budget)).flatten() {
            return Verdict::Impossible(self.blocked(vertex, wanted[vertex]));
        }
        let tries_all = choices == 1.0 || (choices * size as f64) < budget.0 as f64;
        let mut first_reason = None;
        for (tried, empty) in open.into_iter().combinations(unplaced).enumerate() {
            if tried > 0 && !(tries_all && budget.affords(size)) {
                return Verdict::Undecided;
            }
            empty.iter().for_each(|&vertex| wanted[vertex] = EMPTY);
            match self.decide_placed(&wanted, budget) {
                Verdict::Impossible(reason) => first_reason = first_reason.or(Some(reason)),
                verdict => return verdict,
            }
            empty.iter().for_each(|&vertex| wanted[vertex] = ANY);
        }
        let reason = first_reason.expect("the empty cells can be placed in some way");
        Verdict::Impossible(if choices > 1.0 {
            format!(
                "{reason} That is with the empty cells in the first places that the goal leaves open, and no other places will do either."
            )
        } else {
            reason
        })
    }

    /// A vertex that no tile of its wanted kind can ever be in.
    fn out_of_range(&self, wanted: &[Token], budget: &mut Budget) -> Option<usize> {
        let Region { zoning, tiles, zones } = self.region;
        let zones_of =
            tiles.iter().zip(zones).filter_map(|(&tile, &zone)| Some((tile, zone?))).unique().into_group_map();
        (0..wanted.len()).filter(|&vertex| is_tile(wanted[vertex])).find(|&vertex| {
            let zones = &zones_of[&wanted[vertex]];
            budget.affords((zones.len() - 1) * zoning.component.neighbours[vertex].len())
                && !zones.iter().any(|&zone| zoning.may_hold(vertex, zone))
        })
    }

    /// Decides a goal in which `wanted` places every empty cell.
    fn decide_placed(&self, wanted: &[Token], budget: &mut Budget) -> Verdict {
        let Region { zoning, tiles, zones } = self.region;
        let (component, goal_zones) = (&zoning.component, zoning.zones(|vertex| wanted[vertex] == EMPTY));
        let named = wanted.iter().zip(&goal_zones).enumerate().filter(|&(_, (&tile, _))| is_tile(tile));
        if let Some(vertex) = first_lacking(tiles.iter().zip(zones), named) {
            return Verdict::Impossible(self.blocked(vertex, wanted[vertex]));
        }
        // With two or more empty cells, the tiles of a zone can take every order, unless they are on a ring.
        if zoning.empty > 1 && !component.is_ring() {
            return Verdict::Possible;
        }
        Verdict::all(component.rooms().map(|(block, vertices)| {
            // While the empty cell is elsewhere, it counts as being in the vertex that it left by.
            let held = |tiles: &[Token], zones: &[Option<Zone>]| {
                let is_own = |vertex: usize| zoning.empty > 1 || zones[vertex] == Some(Zone::Open(block));
                vertices.iter().map(|&vertex| if is_own(vertex) { tiles[vertex] } else { EMPTY }).collect()
            };
            let is_all = self.is_whole_board && vertices.len() == tiles.len();
            let place = || if is_all { String::new() } else { format!(" around {}", self.place(block)) };
            Room { component, vertices: &vertices, start: held(tiles, zones), goal: held(wanted, &goal_zones) }
                .decide(place, budget)
        }))
    }

    fn label(&self, vertex: usize) -> &str {
        self.goal.symbol(self.region.zoning.component.cells[vertex])
    }

    fn place(&self, vertex: usize) -> String {
        self.board.describe(self.region.zoning.component.cells[vertex])
    }

    /// Why the goal cannot have `tile` in the vertex `to`.
    fn blocked(&self, to: usize, tile: Token) -> String {
        let Region { zoning, tiles, zones } = self.region;
        let (component, label, place) = (&zoning.component, self.label(to), self.place(to));
        let only =
            format!("only {} {} empty", counted(zoning.empty, "cell"), if zoning.empty == 1 { "is" } else { "are" });
        let cells = |Corridor { top, bottom, length }| {
            length + 1 - usize::from(component.is_hub(top)) - usize::from(component.is_hub(bottom))
        };
        if component.neighbours.iter().all(|neighbours| neighbours.len() <= 2) {
            return format!(
                "Tiles in a single line cannot pass each other, and {label} would have to pass another to be in {place}."
            );
        }
        let Ok(from) = tiles.iter().positions(|&other| other == tile).exactly_one() else {
            return format!(
                "Too few {label} can get to {place}: {only}, so tiles cannot pass each other in the narrow way there."
            );
        };
        match (zones[from], zoning.barrier(from, to)) {
            (_, Some(corridor)) if cells(corridor) > 0 => {
                format!(
                    "{label} must pass a corridor of {}, and {only}, where that takes {}.",
                    counted(cells(corridor), "cell"),
                    needed(corridor)
                )
            }
            (Some(Zone::Trapped { corridor, .. }), _) if cells(component.corridors[corridor]) > 0 => {
                let cells = counted(cells(component.corridors[corridor]), "cell");
                format!(
                    "{label} must get out of a corridor of {cells}, and {only}, too few for it to pass another tile."
                )
            }
            _ => format!(
                "{label} cannot get to {place}: {only}, so it cannot pass the other tiles in the narrow way there."
            ),
        }
    }
}
