//! The layers of a census as bars: true to scale, and beneath on a logarithmic one that shows the small layers.

use maud::{Markup, html};

use super::{Point, document, printable, title};
use crate::plan::Census;
use crate::puzzle::Puzzle;
use crate::report::text::census_summary;
use crate::wording::{counted, thousands};

pub const SIZE: Point = [720, 470];
const RIGHT: f64 = 700.0;

/// It stands alone, with its title.
pub fn sheet(puzzle: &Puzzle, census: &Census) -> String {
    let summary = census_summary(puzzle, census);
    let lines = textwrap::wrap(&summary, 85);
    let top = 56 + 20 * lines.len() as i32;
    let body = html! {
        text.heading x="20" y="40" { (title(puzzle)) }
        @for (line, y) in lines.iter().zip((64..).step_by(20)) { text.note x="20" y=(y) { (printable(line)) } }
        g transform={"translate(0 " (top) ")"} { (charts(&census.layers)) }
    };
    document(&title(puzzle), [SIZE[0], top + SIZE[1]], &body).into_string()
}

/// The least of 1, 2, 5, 10, 20 … that cuts `most` into no more than so many `parts`.
fn stride(most: u64, parts: u64) -> u64 {
    let strides = (0..19).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_u64.pow(power)));
    strides.into_iter().find(|&stride| most.div_ceil(stride) <= parts).unwrap_or(most)
}

pub fn charts(layers: &[u64]) -> Markup {
    let Some(&most) = layers.iter().max() else { return html! {} };
    let (step, powers) = (stride(most, 5), u64::from(most.max(1).ilog10() + 1));
    let ticks: Vec<u64> = (0..=most.div_ceil(step)).map(|tick| tick * step).collect();
    let top = ticks[ticks.len() - 1];
    let decades: Vec<u64> =
        (0..=powers).step_by(stride(powers, 4) as usize).map(|power| 10_u64.saturating_pow(power as u32)).collect();
    let left = 28.0 + 7.5 * thousands(top.max(decades[decades.len() - 1])).len() as f64;
    // A layer of one position still has a bar.
    let logarithm = |count: u64| ((count as f64).log10() + 0.3).max(0.0) / (powers as f64 + 0.3);
    html! {
        (chart("Positions at each distance", layers, left, [34.0, 240.0], &ticks, &|count| count as f64 / top as f64))
        (chart("On a logarithmic scale", layers, left, [304.0, 424.0], &decades, &logarithm))
        text.tick x=((left + RIGHT) / 2.0) y="462" text-anchor="middle" { "moves" }
    }
}

fn chart(
    name: &str,
    layers: &[u64],
    left: f64,
    [top, bottom]: [f64; 2],
    ticks: &[u64],
    share: &dyn Fn(u64) -> f64,
) -> Markup {
    let (pitch, height) = ((RIGHT - left) / layers.len() as f64, |count: u64| share(count) * (bottom - top));
    let (every, round) = (stride(layers.len() as u64, 20) as usize, |number: f64| (number * 100.0).round() / 100.0);
    html! {
        text.step x="20" y=(top - 16.0) { (name) }
        @for &tick in ticks {
            @let y = round(bottom - height(tick));
            path.rule d={"M" (left) " " (y) "H" (RIGHT)} {}
            text.tick x=(left - 8.0) y=(y + 4.0) text-anchor="end" { (thousands(tick)) }
        }
        @for (depth, &count) in layers.iter().enumerate() {
            @let x = left + pitch * depth as f64;
            rect.bar x=(round(x + 0.1 * pitch)) y=(round(bottom - height(count))) width=(round(0.8 * pitch)) height=(round(height(count))) {
                title { (counted(count, "position")) " at " (counted(depth, "move")) }
            }
            @if depth % every == 0 { text.tick x=(round(x + pitch / 2.0)) y=(bottom + 17.0) text-anchor="middle" { (depth) } }
        }
    }
}
