//! Lays a graph out, so that distances on paper are like those along its edges: stochastic descent on their
//! squared differences (Zheng, Pawar and Goodman, 2018).

use std::collections::VecDeque;

use itertools::Itertools;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

type Point = [f64; 2];
/// Two vertices, and how far apart they should be.
type Term = (usize, usize, f64);

/// About so many pairs are looked at, in all attempts together.
const MOST_TERMS: usize = 500_000;
const PASSES: i32 = 40;

/// A point for each vertex, from 0 up, where an edge is about 1 long or more.
pub fn spread(links: &[Vec<usize>]) -> Vec<Point> {
    let (mut terms, random) = (terms(links), &mut Xoshiro256PlusPlus::seed_from_u64(0));
    let attempts = (0..(MOST_TERMS / 10 / terms.len().max(1)).clamp(1, 12))
        .map(|_| descend(links.len(), &mut terms, random))
        .collect_vec();
    let stress = |points: &[Point]| {
        terms.iter().map(|&(one, other, apart)| (length(points[one], points[other]) / apart - 1.0).powi(2)).sum::<f64>()
    };
    let mut points =
        attempts.into_iter().min_by(|one, other| stress(one).total_cmp(&stress(other))).expect("there is an attempt");
    // Pieces must not overlap, however crowded the graph.
    let nearest = terms.iter().map(|&(one, other, _)| length(points[one], points[other])).fold(0.7, f64::min);
    turn(&mut points, 0.7 / nearest.max(0.1));
    points
}

fn length(one: Point, other: Point) -> f64 {
    (one[0] - other[0]).hypot(one[1] - other[1]).max(1e-9)
}

/// Every pair of a small graph; of a large one the edges, and the pairs of some sources.
fn terms(links: &[Vec<usize>]) -> Vec<Term> {
    let (mut terms, edges) = (Vec::new(), links.iter().map(Vec::len).sum::<usize>());
    let stride = (links.len() * links.len().max(edges / 20)).div_ceil(MOST_TERMS).max(1);
    for source in (0..links.len()).step_by(stride) {
        let (mut distances, mut queue, mut last) = (vec![None; links.len()], VecDeque::from([(source, 0.0)]), 0.0);
        distances[source] = Some(0.0);
        while let Some((vertex, distance)) = queue.pop_front() {
            last = distance;
            for &next in &links[vertex] {
                if distances[next].is_none() {
                    distances[next] = Some(distance + 1.0);
                    queue.push_back((next, distance + 1.0));
                }
            }
        }
        let others = distances.into_iter().enumerate().filter(|&(other, _)| other != source);
        terms.extend(others.map(|(other, distance)| (source, other, distance.unwrap_or(last + 1.5))));
    }
    let edges = links.iter().enumerate().flat_map(|(one, others)| others.iter().map(move |&other| (one, other, 1.0)));
    terms.extend(edges.take(if stride > 1 { MOST_TERMS } else { 0 }));
    terms
}

fn descend(vertices: usize, terms: &mut [Term], random: &mut Xoshiro256PlusPlus) -> Vec<Point> {
    let mut points: Vec<Point> = (0..vertices).map(|_| [random.random(), random.random()]).collect();
    let first_rate = terms.iter().map(|term| term.2 * term.2).fold(1.0, f64::max);
    for pass in 0..PASSES {
        let rate = first_rate * (0.01 / first_rate).powf(f64::from(pass) / f64::from(PASSES - 1));
        terms.shuffle(random);
        for &(one, other, apart) in &*terms {
            let pull = (rate / (apart * apart)).min(1.0) * (1.0 - apart / length(points[one], points[other])) / 2.0;
            let shift = [0, 1].map(|axis| pull * (points[other][axis] - points[one][axis]));
            points[one] = [0, 1].map(|axis| points[one][axis] + shift[axis]);
            points[other] = [0, 1].map(|axis| points[other][axis] - shift[axis]);
        }
    }
    points
}

/// Enlarges the drawing, and turns it to lie wide in a small box, with its first vertex in the upper left half.
fn turn(points: &mut [Point], scale: f64) {
    let turned = |[x, y]: Point, degrees: i32| {
        let (sine, cosine) = f64::from(degrees).to_radians().sin_cos();
        [scale * (x * cosine - y * sine), scale * (x * sine + y * cosine)]
    };
    let ends = |degrees: i32| {
        [0, 1].map(|axis| {
            points.iter().map(|&point| turned(point, degrees)[axis]).minmax().into_option().unwrap_or_default()
        })
    };
    let cost = |&degrees: &i32| {
        let [width, height] = ends(degrees).map(|(least, most)| most - least);
        ((width + 1.5 * height) * 1e3) as i64
    };
    let degrees = (0..180).min_by_key(cost).unwrap_or(0);
    let (ends, first) = (ends(degrees), turned(points[0], degrees));
    for point in points {
        let own = turned(*point, degrees);
        *point = [0, 1].map(|axis| match ends[axis] {
            (least, most) if first[axis] - least <= most - first[axis] => own[axis] - least,
            (_, most) => most - own[axis],
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ring_is_round_and_a_lone_vertex_has_a_place() {
        let points = spread(&(0..8).map(|vertex| vec![(vertex + 1) % 8, (vertex + 7) % 8]).collect_vec());
        for vertex in 0..8 {
            assert!((0.8..1.4).contains(&length(points[vertex], points[(vertex + 1) % 8])), "{points:?}");
            assert!((2.5..3.5).contains(&length(points[vertex], points[(vertex + 4) % 8])), "{points:?}");
        }
        assert_eq!(spread(&[Vec::new()]), [[0.0, 0.0]]);
    }
}
