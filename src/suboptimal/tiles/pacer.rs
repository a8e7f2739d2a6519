//! Sets a beam's width so that its round ends in time, and within its memory.

use super::beam::Beam;
use super::evaluation::Evaluation;
use crate::control::{Limits, Stop};
use crate::platform::Instant;

/// The narrowest beam, however late it is.
const LEAST_WIDTH: usize = 4;
/// A beam advances by about so many nodes for each thread at a time, which outweighs starting the threads.
const NODES_AT_A_TIME: usize = 10_000;
/// It advances by at least so many depths, which outweighs joining the threads' parts.
const LEAST_DEPTHS: usize = 4;
/// The first estimate of a node's time counts as much as so many measured nodes.
const ESTIMATE_NODES: f64 = 2000.0;
/// Each measurement counts so much less than the next.
const DECAY: f64 = 0.9;

pub struct Pacer<'a> {
    limits: Limits<'a>,
    began: Instant,
    seconds: f64,
    /// The greatest width that fits in memory.
    most_width: usize,
    /// The seconds and the nodes that have lately been measured, and when the last measurement ended.
    recent: [f64; 2],
    measured_until: f64,
    pub nodes: u64,
    pub depths: usize,
}

impl<'a> Pacer<'a> {
    /// For beams that are to take so many `seconds` in all, on a board with so many `empties`.
    pub fn new(seconds: f64, empties: usize, limits: Limits<'a>) -> Self {
        let most_width = usize::try_from(limits.memory / 2 / Beam::node_bytes(empties)).unwrap_or(usize::MAX);
        Self {
            limits,
            began: Instant::now(),
            seconds,
            most_width: most_width.clamp(LEAST_WIDTH, Beam::most_width(empties).max(LEAST_WIDTH)),
            recent: [ESTIMATE_NODES * Self::node_seconds(empties), ESTIMATE_NODES],
            measured_until: 0.0,
            nodes: 0,
            depths: 0,
        }
    }

    /// A first estimate of the time for a node, which has more children the more cells are empty.
    pub fn node_seconds(empties: usize) -> f64 {
        6e-8 + 6e-8 * empties as f64
    }

    /// Advances `beam` by at most `most_depths`, at a width that leaves time for `depths_left` depths.
    pub fn advance(
        &mut self,
        beam: &mut Beam,
        evaluation: &Evaluation<'_>,
        depths_left: usize,
        most_depths: usize,
    ) -> Result<(), Stop> {
        self.limits.check()?;
        let nodes_left = (self.seconds - self.measured_until) * self.recent[1] / self.recent[0];
        let width = ((nodes_left / depths_left.max(1) as f64) as usize).clamp(LEAST_WIDTH, self.most_width);
        let depths = (NODES_AT_A_TIME * self.limits.threads / width).max(LEAST_DEPTHS).min(most_depths);
        let nodes = beam.advance(evaluation, (depths, width), &self.limits)?;
        let now = self.began.elapsed().as_secs_f64();
        self.recent = [DECAY * self.recent[0] + now - self.measured_until, DECAY * self.recent[1] + nodes as f64];
        (self.measured_until, self.nodes, self.depths) = (now, self.nodes + nodes, self.depths + depths);
        Ok(())
    }
}
