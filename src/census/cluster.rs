//! A team of MPI ranks.

use mpi::Count;
use mpi::datatype::{Partition, PartitionMut};
use mpi::environment::{Threading, Universe};
use mpi::traits::{Communicator, CommunicatorCollectives};

use super::Team;

/// Dropping it waits for the other ranks.
pub struct Cluster {
    universe: Universe,
    neighbours: usize,
}

impl Cluster {
    /// A process can join once only.
    pub fn join() -> Option<Self> {
        let (universe, _) = mpi::initialize_with_threading(Threading::Funneled)?;
        let neighbours = universe.world().split_shared(0).size() as usize;
        Some(Self { universe, neighbours })
    }
}

fn starts(counts: &[Count]) -> Vec<Count> {
    let next = |sum: &mut Count, count: &Count| {
        Some(std::mem::replace(sum, sum.checked_add(*count).expect("a round is small")))
    };
    counts.iter().scan(0, next).collect()
}

impl Team for Cluster {
    fn rank(&self) -> usize {
        self.universe.world().rank() as usize
    }

    fn size(&self) -> usize {
        self.universe.world().size() as usize
    }

    fn neighbours(&self) -> usize {
        self.neighbours
    }

    fn exchange(&self, mut outgoing: Vec<Vec<u64>>) -> Vec<Vec<u64>> {
        let (world, own) = (self.universe.world(), std::mem::take(&mut outgoing[self.rank()]));
        let sent: Vec<Count> = outgoing.iter().map(|words| words.len().try_into().expect("a round is small")).collect();
        let mut coming: Vec<Count> = vec![0; sent.len()];
        world.all_to_all_into(&sent[..], &mut coming[..]);
        let (sending, firsts) = (outgoing.concat(), starts(&coming));
        let mut received = vec![0_u64; coming.iter().map(|&count| count as usize).sum()];
        world.all_to_all_varcount_into(
            &Partition::new(&sending[..], &sent[..], starts(&sent)),
            &mut PartitionMut::new(&mut received[..], &coming[..], &firsts[..]),
        );
        for ((words, first), count) in outgoing.iter_mut().zip(firsts).zip(coming) {
            words.clear();
            words.extend_from_slice(&received[first as usize..][..count as usize]);
        }
        outgoing[self.rank()] = own;
        outgoing
    }
}
