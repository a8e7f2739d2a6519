//! A puzzle before it is solved: its start beside its goal.

use maud::html;

use super::{Scene, check_drawable, document, printable, title};
use crate::error::Result;
use crate::puzzle::Puzzle;

const MARGIN: i32 = 20;
/// The room above the boards, for the title and the captions.
const TOP: i32 = 72;
/// A board is scaled down to fit this width and height.
const MOST_SIZE: [f64; 2] = [340.0, 260.0];
/// A small board's cells are at most so many times their size in the scene.
const MOST_SCALE: f64 = 0.55;
/// About how wide a letter of a caption and of the title is.
const LETTER_WIDTHS: [i32; 2] = [8, 14];

/// A picture of the puzzle's start, if it has one, and of its goal. It fails as [`check_drawable`] does, and if the
/// puzzle has no position to take its pieces from.
///
/// ```
/// let picture = fewest::report::puzzle_svg(&fewest::Puzzle::named("klotski")?)?;
/// assert!(picture.starts_with("<svg") && picture.contains(">Start<") && picture.contains(">Goal<"));
/// # Ok::<(), fewest::Error>(())
/// ```
pub fn puzzle_svg(puzzle: &Puzzle) -> Result<String> {
    check_drawable(puzzle)?;
    let scene = Scene::new(puzzle, puzzle.start().map_or_else(|| puzzle.pieces(), Ok)?);
    let start = puzzle.start().map(|start| ("Start".to_owned(), Some(scene.picture(start))));
    let panels: Vec<_> = start.into_iter().chain([scene.goal()]).collect();

    let size = scene.backdrop.size.map(f64::from);
    let scale = (MOST_SIZE[0] / size[0]).min(MOST_SIZE[1] / size[1]).min(MOST_SCALE);
    let [width, height] = size.map(|length| (length * scale).ceil() as i32);
    let width_of = |text: &str, letter_width: i32| text.chars().count() as i32 * letter_width;
    let (title, mut right) = (title(puzzle), MARGIN);
    let body = html! {
        text.heading x=(MARGIN) y="36" { (title) }
        @for (caption, picture) in &panels {
            @let left = right;
            @let () = right += width.max(width_of(caption, LETTER_WIDTHS[0])) + MARGIN;
            text.step x=(left) y=(TOP - 8) { (printable(caption)) }
            @if let Some(picture) = picture { svg x=(left) y=(TOP) width=(width) height=(height) { (picture) } }
        }
    };
    let whole_width = right.max(width_of(&title, LETTER_WIDTHS[1]) + 2 * MARGIN);
    Ok(document(&title, [whole_width, TOP + height + MARGIN], &body).into_string())
}
