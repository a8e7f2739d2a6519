//! The moves that led to each node on a worker's stack, as a tree of links from each node to its parent.

use std::ops::Range;

use crate::space::Step;

/// A path from the root, by the place of its last link.
pub type Path = u32;
/// The path of no moves.
pub const ROOT: Path = Path::MAX;

/// Links are collected once they are so many times those that survived last time, and so many more.
const GARBAGE_RATIO: usize = 4;
const LEAST_GARBAGE: usize = 1 << 12;

#[derive(Default)]
pub struct ParentLinks {
    /// Each comes after the link that it extends.
    links: Vec<(Path, Step)>,
    /// How many survived the last collection.
    kept: usize,
}

impl ParentLinks {
    pub fn clear(&mut self) {
        self.links.clear();
        self.kept = 0;
    }

    /// Extends each of `paths` by its step, and returns the new paths.
    #[inline]
    pub fn extend_each(&mut self, paths: &[Path], steps: &[Step]) -> Range<Path> {
        let first = self.links.len() as Path;
        self.links.extend(paths.iter().copied().zip(steps.iter().copied()));
        first..self.links.len() as Path
    }

    pub fn steps(&self, path: Path) -> Vec<Step> {
        let link = |path: Path| self.links.get(path as usize);
        let mut steps: Vec<Step> = std::iter::successors(link(path), |last| link(last.0)).map(|link| link.1).collect();
        steps.reverse();
        steps
    }

    #[inline]
    pub fn has_much_garbage(&self) -> bool {
        self.links.len() > GARBAGE_RATIO * self.kept + LEAST_GARBAGE
    }

    /// Keeps only the links that `paths` need, and renumbers those paths.
    pub fn collect_garbage(&mut self, paths: &mut [Path]) {
        let (mut kept, mut moved, mut unmoved) = (Vec::new(), vec![ROOT; self.links.len()], Vec::new());
        for path in paths {
            let mut ancestor = *path;
            while ancestor != ROOT && moved[ancestor as usize] == ROOT {
                unmoved.push(ancestor as usize);
                ancestor = self.links[ancestor as usize].0;
            }
            *path = if ancestor == ROOT { ROOT } else { moved[ancestor as usize] };
            for link in unmoved.drain(..).rev() {
                kept.push((*path, self.links[link].1));
                *path = kept.len() as Path - 1;
                moved[link] = *path;
            }
        }
        self.kept = kept.len();
        self.links.clear();
        self.links.append(&mut kept);
    }
}
