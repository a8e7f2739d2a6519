//! Positions as SVG. The printed sheet, the plot and both pages draw with this alone.
//!
//! A [`Scene`] knows where each cell or place is, by its `backdrop`, and how each piece looks, by its `palette`. A puzzle
//! that has a `net` is drawn as stickers instead, and each of its moves as a `turn`.

mod backdrop;
mod graph;
pub mod net;
mod palette;
mod plane;
pub mod plot;
pub mod portrait;
pub mod sheet;
pub mod turn;

use backdrop::Backdrop;
use itertools::Itertools;
use maud::{Markup, PreEscaped, html};
use net::{NetView, Shade};
use palette::Palette;
use unicode_segmentation::UnicodeSegmentation;

use crate::error::{Error, Result};
use crate::puzzle::{Blocks, Cell, Direction, Goal, Position, Puzzle, RawMove, Shape};
use crate::wording::thousands;

/// Across and down, where a cell is [`CELL`] wide.
pub type Point = [i32; 2];
const CELL: i32 = 100;
const MOST_CELLS: usize = 20_000;
pub const STYLE: &str = include_str!("../web/picture.css");

/// Fails for a puzzle of more than 20,000 cells or places, which gets no picture. Ask before a search that may be long.
pub fn check_drawable(puzzle: &Puzzle) -> Result<()> {
    match puzzle.rules.sets().iter().sum() {
        ..=MOST_CELLS => Ok(()),
        _ => Err(Error::new(format!("this is past the limit of {} cells for a picture", thousands(MOST_CELLS)))),
    }
}

/// XML has no way to write these, even escaped.
fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " ")
}

pub fn title(puzzle: &Puzzle) -> String {
    puzzle.name.as_deref().map_or_else(|| format!("A {} puzzle", puzzle.rules.kind().trim_end_matches('s')), printable)
}

/// A picture that stands alone, on white paper. Its `size` is in pixels.
fn document(title: &str, [width, height]: Point, body: &Markup) -> Markup {
    html! {
        svg xmlns="http://www.w3.org/2000/svg" width=(width) height=(height) viewBox={"0 0 " (width) " " (height)} {
            title { (title) }
            style { (PreEscaped(STYLE)) }
            rect width="100%" height="100%" fill="#fff" {}
            (body)
        }
    }
}

/// Text around a point, as large as fits `width` but no larger than `most`.
fn label(class: &str, text: &str, [x, y]: Point, width: i32, most: i32) -> Markup {
    let size = most.min(width * 8 / 5 / text.graphemes(true).count().max(1) as i32).max(4);
    html! { text class=(class) x=(x) y=(y + size * 7 / 20) font-size=(size) { (printable(text)) } }
}

pub struct Scene<'a> {
    pub puzzle: &'a Puzzle,
    pub backdrop: Backdrop,
    palette: Palette<'a>,
    pub net: Option<NetView<'a>>,
}

impl<'a> Scene<'a> {
    /// For the positions that `start` can reach.
    pub fn new(puzzle: &'a Puzzle, start: &'a Position) -> Self {
        let net = NetView::new(puzzle, start);
        let backdrop = net.as_ref().map_or_else(|| Backdrop::new(puzzle, start), NetView::backdrop);
        Self { puzzle, backdrop, palette: Palette::new(puzzle, start), net }
    }

    pub fn picture(&self, position: &Position) -> Markup {
        self.framed(&position.to_string(), &self.pieces(position, &[]))
    }

    fn framed(&self, description: &str, pieces: &Markup) -> Markup {
        let [width, height] = self.backdrop.size;
        html! {
            svg.picture viewBox={"0 0 " (width) " " (height)} role="img" aria-label=(printable(description)) {
                (self.backdrop.markup) (pieces)
            }
        }
    }

    /// What is wanted, in words and perhaps as a picture.
    pub fn goal(&self) -> (String, Option<Markup>) {
        match &self.puzzle.goal {
            Goal::Positions(goals) if goals.len() > 1 => {
                (format!("Goal: any of {} positions, such as", thousands(goals.len())), Some(self.picture(&goals[0])))
            }
            Goal::Positions(goals) if goals.iter().any(|goal| self.has_dots(goal)) => {
                ("Goal, with a dot where a piece must have its first sticker".into(), Some(self.picture(&goals[0])))
            }
            Goal::Positions(goals) => ("Goal".into(), goals.first().map(|goal| self.picture(goal))),
            Goal::Subgroup(subgroup) => {
                let moves = self.puzzle.rules.permutations().map(|own| subgroup.spell(own)).unwrap_or_default();
                (format!("Goal: any position that {moves} alone could solve"), None)
            }
            Goal::Words(words) if words.name.is_some() => ("Goal: spell an English word".into(), None),
            Goal::Words(_) => ("Goal: spell a word of the list".into(), None),
            Goal::Exit(label) => (format!("Goal: bring {label} to the right edge"), None),
            Goal::RedCar => {
                let car = self.puzzle.start().and_then(|start| self.puzzle.goal.exit(start));
                (format!("Goal: bring {} to the right edge", car.map_or("the red car", |label| label)), None)
            }
        }
    }

    fn has_dots(&self, goal: &Position) -> bool {
        self.net.as_ref().is_some_and(|net| net.shades(goal).contains(&Shade::First))
    }

    /// The position `after` a move that is written as `name`, with what has moved marked.
    fn after_move(&self, step: &RawMove, name: &str, after: &Position) -> Markup {
        let Some(net) = &self.net else { return self.pieces(after, &self.puzzle.moved_cells(step, after)) };
        let turn = net.turn(name, &self.puzzle.trips(step));
        html! { (net.draw(&net.shades(after), &turn.routes.iter().map(|&[_, to]| to).collect_vec())) (turn.arrows) }
    }

    /// Each piece is a group that is placed by its first cell. Those in `moved`, which is sorted, are marked.
    fn pieces(&self, position: &Position, moved: &[usize]) -> Markup {
        if let Some(net) = &self.net {
            return net.draw(&net.shades(position), &[]);
        }
        let sets = self.puzzle.rules.permutations().map(|_| position.row_of_cells());
        let pieces = match self.puzzle.rules.blocks() {
            Some(_) => position.blocks().into_iter().map(|(_, cells)| cells).collect_vec(),
            None => position.cells.iter().positions(|cell| cell.label().is_some()).map(|cell| vec![cell]).collect(),
        };
        html! {
            @for cell in position.cells.iter().positions(|cell| *cell == Cell::Any) {
                (label("open", "?", self.backdrop.slots[cell], CELL, 36))
            }
            @for cells in &pieces {
                @let (first, name) = (cells[0], position.symbol(cells[0]));
                @let ([x, y], look) = (self.backdrop.slots[first], self.palette.look(sets.as_ref().map_or(0, |sets| sets[first]), name));
                @let (shape, turns) = (Shape::of(cells, position.rows[0]), self.turns(position, first));
                @let outline = if self.backdrop.is_grid { outline(&shape) } else { DISC.into() };
                @let middle = middle(&shape);
                g.piece.moved[moved.binary_search(&first).is_ok()].(look.class) data-slot=(first)
                    data-turn=[turns.map(|turns| turns.0)] data-ways=[turns.map(|turns| turns.1)]
                    transform={"translate(" (x) " " (y) ")"} {
                    path.rim d=(outline) {}
                    path.face d=(outline) fill=(look.colour) stroke=(look.colour) {}
                    (label("label", name, middle, if self.backdrop.is_grid { 72 } else { 60 }, if turns.is_some() { 30 } else { 42 }))
                    @if let Some(heads) = self.puzzle.rules.blocks().and_then(|blocks| arrowheads(blocks, name, &shape)) {
                        path.directions d=(heads) {}
                    }
                    @if let Some((turn, orientations)) = turns {
                        path.notch d="M-10-46h20l-10 16z" transform={"rotate(" (turn * 360 / orientations) ")"} {}
                        text.twist x="44" y="-34" { @if turn > 0 { "+" (turn) } }
                    }
                }
            }
        }
    }

    /// The twist of the piece in a place, and how many it can have, if that matters.
    fn turns(&self, position: &Position, place: usize) -> Option<(u32, u32)> {
        let twist = position.twists.get(place)?;
        Some((twist.turn, twist.modulus(self.puzzle.rules.permutations()?.orientations[place])))
            .filter(|&(_, orientations)| orientations > 1)
    }
}

const DISC: &str = "M-34 0a34 34 0 1 0 68 0a34 34 0 1 0-68 0z";

/// Rectangles that overlap. The wide stroke of the path rounds their corners.
fn outline(shape: &Shape) -> String {
    const HALF: i32 = 37;
    let has = |down: i32, right: i32| shape.0.binary_search(&[down, right]).is_ok();
    let rectangles = shape.0.iter().flat_map(|&[row, column]| {
        let (right, down) = (i32::from(has(row, column + 1)), i32::from(has(row + 1, column)));
        let spans = if right * down == 1 && has(row + 1, column + 1) { [[1, 1]; 2] } else { [[right, 0], [0, down]] };
        spans.into_iter().dedup().map(move |span| {
            let [width, height] = span.map(|cells| 2 * HALF + cells * CELL);
            format!("M{} {}h{width}v{height}h-{width}z", column * CELL - HALF, row * CELL - HALF)
        })
    });
    rectangles.collect()
}

/// A small arrowhead inside each edge towards which a block may go, unless its own rule allows every direction.
fn arrowheads(blocks: &Blocks, label: &str, shape: &Shape) -> Option<String> {
    /// From the centre of a cell to a head's tip, and a head's length, which is also half of its width.
    const TIP: i32 = 41;
    const SIZE: i32 = 11;
    let (own, [middle_x, middle_y]) = (blocks.directions_of(label), middle(shape));
    let head = |way: &Direction| {
        let [down, right] = way.offset();
        // It stands in the cell that is farthest that way, and of those in the one nearest to the label.
        let cells = shape.0.iter().map(|&[row, column]| [column * CELL, row * CELL]);
        let rank = |&[x, y]: &Point| (-(x * right + y * down), (x - middle_x).abs() + (y - middle_y).abs());
        let [x, y] = cells.min_by_key(rank).unwrap_or_default();
        let corner = |side: i32| {
            format!("{} {}", x + (TIP - SIZE) * right + side * down, y + (TIP - SIZE) * down + side * right)
        };
        format!("M{} {}L{}L{}z", x + TIP * right, y + TIP * down, corner(SIZE), corner(-SIZE))
    };
    let allowed = own.iter().filter(|way| !blocks.lengthwise || shape.bar_axis() == Some(way.axis()));
    (own != Direction::ALL).then(|| allowed.map(head).collect())
}

/// Where a piece's label goes: the centre of a rectangle, or else the cell nearest to the centre.
fn middle(shape: &Shape) -> Point {
    let cells = || shape.0.iter().map(|&[row, column]| [column * CELL, row * CELL]);
    let ends = [0, 1].map(|axis| cells().map(|cell| cell[axis]).minmax().into_option().unwrap_or_default());
    let centre = ends.map(|(least, most)| (least + most) / 2);
    match ends.iter().map(|(least, most)| ((most - least) / CELL + 1) as usize).product::<usize>() == shape.0.len() {
        true => centre,
        false => cells().min_by_key(|cell| (cell[0] - centre[0]).abs() + (cell[1] - centre[1]).abs()).unwrap_or(centre),
    }
}
