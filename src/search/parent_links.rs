//! The moves that led to each waiting position, as a tree of links towards its root.

use crate::space::Step;

/// A path, by the place of its last link.
pub type Mark = u32;
pub const ROOT: Mark = Mark::MAX;

#[derive(Default)]
pub struct ParentLinks {
    /// Each comes after the link that it extends.
    links: Vec<(Mark, Step)>,
    /// How many survived the last tidying.
    kept: usize,
}

impl ParentLinks {
    pub fn clear(&mut self) {
        self.links.clear();
        self.kept = 0;
    }

    #[inline(always)]
    pub fn extend(&mut self, path: Mark, step: Step) -> Mark {
        self.links.push((path, step));
        self.links.len() as Mark - 1
    }

    pub fn steps(&self, path: Mark) -> Vec<Step> {
        let link = |mark: Mark| self.links.get(mark as usize);
        let mut steps: Vec<Step> = std::iter::successors(link(path), |last| link(last.0)).map(|link| link.1).collect();
        steps.reverse();
        steps
    }

    #[inline(always)]
    pub fn is_cluttered(&self) -> bool {
        self.links.len() > 4 * self.kept + (1 << 12)
    }

    /// Keeps only what `paths` need, and renumbers them.
    pub fn tidy(&mut self, paths: &mut dyn Iterator<Item = &mut Mark>) {
        let mut old = std::mem::take(&mut self.links);
        let (mut moved, mut unmoved) = (vec![ROOT; old.len()], Vec::new());
        for path in paths {
            let mut mark = *path;
            while mark != ROOT && moved[mark as usize] == ROOT {
                unmoved.push(mark as usize);
                mark = old[mark as usize].0;
            }
            *path = if mark == ROOT { ROOT } else { moved[mark as usize] };
            for link in unmoved.drain(..).rev() {
                *path = self.extend(*path, old[link].1);
                moved[link] = *path;
            }
        }
        self.kept = self.links.len();
        old.clear();
        old.append(&mut self.links);
        self.links = old;
    }
}
