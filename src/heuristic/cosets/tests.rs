//! Tables of every shape against plain breadth-first search on the colours, and the choice of subgroups.

use std::sync::{Arc, OnceLock};

use indexmap::IndexMap;
use itertools::Itertools;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};

use super::colouring::{Colouring, Sticker, Stickers};
use super::coordinate::Radices;
use super::design::{Design, MOST_NUMBERS, MOST_WORDS, Shape, ShapeEstimates, minor_colouring};
use super::lookups::{Lookups, MOST_SLOTS, locate};
use super::rating::Rater;
use super::{outlines, subgroups};
use crate::control::{Control, Limits};
use crate::group::{GroupStructure, Model, Reduced, Value};
use crate::heuristic::TableSpec;
use crate::puzzle::Permutation;
use crate::{Metric, Puzzle};

/// The plain search stops after the layer in which it passes so many abstract positions.
const MOST_POSITIONS: usize = 1500;

fn model(puzzle: &Puzzle) -> Model {
    let start = puzzle.start().or(puzzle.scramble_origin()).unwrap();
    Reduced::new(puzzle.rules.permutations().unwrap(), start, &Vec::from_iter(&*puzzle.targets(start).patterns)).model
}

fn structure(model: Model) -> Arc<GroupStructure> {
    let goals = model.few_goals(1000).unwrap();
    Arc::new(GroupStructure::new(Arc::new(model), goals))
}

/// For the colours of each abstract position near the goal, a real position that has them and their distance.
fn distances(stickers: &Stickers<'_>, colouring: &Colouring) -> Vec<(Vec<Value>, u32)> {
    let model = stickers.model();
    let colours = |position: &[Value]| {
        position.iter().enumerate().map(|(slot, &value)| colouring.0[stickers.in_slot(slot, value)]).collect_vec()
    };
    let inverses = model.moves.iter().map(|step| step.power(-1, &model.orientations)).collect_vec();
    let goals = stickers.structure.goals.iter().map(|goal| (colours(goal), (goal.clone(), 0)));
    let (mut found, mut first): (IndexMap<Vec<Sticker>, _>, _) = (goals.collect(), 0);
    while (first..MOST_POSITIONS).contains(&found.len()) && first < found.len() {
        for (place, step) in (std::mem::replace(&mut first, found.len())..first).cartesian_product(&inverses) {
            let (position, distance) = (model.after(&found[place].0, step), found[place].1 + 1);
            found.entry(colours(&position)).or_insert((position, distance));
        }
    }
    found.into_values().collect()
}

/// Checks tables of random designs, and returns the words of a minor that they have had, and their most symmetries.
fn check_tables(puzzle: &Puzzle) -> (Vec<usize>, u32) {
    let (structure, random) = (structure(model(puzzle)), &mut Xoshiro256PlusPlus::seed_from_u64(15));
    let (stickers, control) = (&Stickers::new(&structure), Control::new());
    let colourings = subgroups::search(stickers, &mut Rater::new(stickers, 3_000_000)).into_keys().collect_vec();
    let (mut all_words, mut most_symmetries) = (Vec::new(), 1);
    for colouring in colourings.sample(random, 25) {
        let coarser = colourings.iter().filter(|other| colouring.refines(other)).collect_vec();
        let orbits = (0..structure.model.orbits.len()).filter(|_| random.random_bool(0.6)).collect_vec();
        let major = coarser.choose(random).unwrap().hiding(orbits.into_iter().map(|orbit| stickers.of_orbit(orbit)));
        let numbers = Radices::new(stickers, &major).product();
        let words = Radices::new(stickers, &minor_colouring(stickers, colouring, &major)).words();
        let truth = distances(stickers, colouring);
        let radius = truth[truth.len() - 1].1.saturating_sub(random.random_range(0..2));
        if numbers > MOST_NUMBERS || words > MOST_WORDS || radius == 0 {
            continue;
        }
        let symmetries = stickers.stabiliser(colouring) & stickers.stabiliser(&major);
        (all_words, most_symmetries) =
            ([all_words, vec![words]].concat(), most_symmetries.max(symmetries.count_ones()));
        let shape = Arc::new(Shape {
            structure: structure.clone(),
            colouring: colouring.clone(),
            major,
            symmetries,
            views: vec![0],
            inverts: false,
            estimates: ShapeEstimates { reduction: 1.0, classes: 1.0, numbers, words },
            sequences: Arc::new([]),
            numbering: OnceLock::new(),
        });
        let radii = [radius, radius - 1, radius.saturating_sub(3)];
        let listed = random.random_range(radius.saturating_sub(3)..radius);
        for (lines, threads) in [(1, 1), (40_000, 2)] {
            let design = Design { shape: shape.clone(), radii, listed, lines, work: Default::default() };
            let table = design.build(&Limits::new(&control, None, 1 << 30, threads)).unwrap();
            let value = if words == 1 { values::<1>(&design, &table) } else { values::<2>(&design, &table) };
            let mut exact = 0;
            for (position, distance) in &truth {
                // An entry tells only between which radii a distance lies, unless it is within the innermost.
                let stored = radii.iter().find(|&radius| distance > radius).map_or(*distance, |radius| radius + 1);
                assert!(value(position) <= stored, "{position:?} at {distance}, with {:?}", colouring.0);
                exact += usize::from(value(position) == stored);
            }
            assert!(lines == 1 || exact * 10 >= truth.len() * 9, "{exact} of {}, with {:?}", truth.len(), colouring.0);
        }
    }
    (all_words, most_symmetries)
}

type Valuation = Box<dyn Fn(&[Value]) -> u32>;

fn values<const N: usize>(design: &Design, table: &crate::heuristic::Table) -> Valuation {
    let lookups = Lookups::<N>::new(design, table);
    Box::new(move |values| {
        let (mut position, reader) = ([0; MOST_SLOTS], lookups.distances.reader());
        position.iter_mut().zip(values).for_each(|(byte, &value)| *byte = value as u8);
        reader.read(locate(reader, &lookups.hashes, lookups.words, lookups.all[0].key(&position)), 0)
    })
}

#[test]
fn tables_of_twisty_puzzles_hold_the_distances_of_their_colours() {
    let (words, symmetries) = check_tables(&Puzzle::named("cube:3").unwrap());
    assert!([1, 2, 3].iter().all(|count| words.contains(count)) && symmetries >= 16, "{words:?}, {symmetries}");
    for name in ["cube:2", "pyraminx", "skewb", "topspin:9", "burnt-pancake:6"] {
        assert!(!check_tables(&Puzzle::named(name).unwrap()).0.is_empty(), "{name}");
    }
}

/// Here symmetries that rename the moves alike differ on the stickers, since the three of a corner can be rotated.
#[test]
fn so_do_those_of_a_puzzle_that_is_written_as_stickers() {
    let cube = model(&Puzzle::named("cube:3").unwrap());
    let corners = cube.orbits.iter().find(|orbit| orbit.orientations == 3).unwrap();
    let written = |(step, name): (&Permutation, usize)| {
        format!("m{name}x = '{}'", corners.on_points(step).map(|point| point + 1).join(" "))
    };
    let moves = cube.generators().into_iter().zip(0..).map(written).join("\n");
    let file = format!("kind = 'permutation'\nmetric = 'powers'\ngoal = '{}'\n[moves]\n{moves}", (1..=24).join(" "));
    assert!(check_tables(&Puzzle::from_toml(&file).unwrap()).1 > 1);
}

#[test]
fn so_do_those_with_one_way_moves_identical_pieces_and_open_goals() {
    let one_way = Puzzle::named("cube:3").unwrap().with_metric(Metric::Listed).unwrap();
    assert!(check_tables(&one_way).1 > 1);
    let rings = "kind = 'permutation'\nmetric = 'listed'\nstart = 'a a a b b b c c d e'\n\
        goal = GOAL\n[moves]\np = '(1 2 3 4 5 6)'\nq = '(5 6 7 8 9 10)'";
    for goal in ["'a a a b b b c c d e'", "['a a a b b b c c d e', 'e d c c b b b a a a']", "'a a a b b ? c c ? ?'"] {
        assert!(!check_tables(&Puzzle::from_toml(&rings.replace("GOAL", goal)).unwrap()).0.is_empty());
    }
}

#[test]
fn a_cube_gets_the_same_tables_however_its_slots_twists_and_moves_are_numbered() {
    let (cube, random) = (model(&Puzzle::named("cube:3").unwrap()), &mut Xoshiro256PlusPlus::seed_from_u64(3));
    // Tables this large are those of the half turns, whose 48 symmetries leave one view.
    let large = |model: Model| {
        let all = outlines(&structure(model), 0.0).into_iter().map(|(_, design)| design);
        let fitting = all.filter(|design| design.cost().bytes >> 30 == 2 && design.shape.views.len() == 1);
        fitting.map(|design| (design.radii, design.shape.estimates.words, design.lines)).collect_vec()
    };
    let usual = large(cube.clone());
    assert!(usual.iter().any(|&(radii, words, _)| radii == [11, 10, 9] && words == 1), "{usual:?}");
    for _ in 0..3 {
        let mut renaming = Permutation::identity(cube.slots());
        cube.orbits.iter().for_each(|orbit| renaming.pull[orbit.slots.clone()].shuffle(random));
        renaming.twists = cube.orientations.iter().map(|&orientations| random.random_range(0..orientations)).collect();
        let (orientations, mut renamed) = (&cube.orientations, cube.clone());
        for step in &mut renamed.moves {
            *step = renaming.power(-1, orientations).then(step, orientations).then(&renaming, orientations);
        }
        renamed.moves.shuffle(random);
        assert_eq!(large(renamed), usual);
    }
}
