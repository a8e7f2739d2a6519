//! The communicator of a census that runs under MPI.

use std::cell::RefCell;

use mpi::Count;
use mpi::environment::{Threading, Universe};
use mpi::request::Request;
use mpi::traits::{Communicator as _, CommunicatorCollectives, Destination, Source};

use super::communicator::Communicator;

/// A spare buffer is reused only for a message that fills more than one part in so many of it.
const MOST_ROOM_PER_WORD: usize = 8;

/// All the ranks of an MPI job. Dropping it finalises MPI, which waits for the other ranks.
pub struct Cluster {
    universe: Universe,
    neighbours: usize,
    allows_threads: bool,
    /// For each rank, the buffer of an earlier message. Reusing it saves asking the system for new pages.
    spares: RefCell<Vec<Vec<u64>>>,
}

impl Cluster {
    /// Initialises MPI. It returns `None` if this process has done so before.
    pub fn join() -> Option<Self> {
        let (universe, granted) = mpi::initialize_with_threading(Threading::Funneled)?;
        let allows_threads = granted >= Threading::Funneled;
        let neighbours = universe.world().split_shared(0).size() as usize;
        let spares = RefCell::new(vec![Vec::new(); universe.world().size() as usize]);
        Some(Self { universe, neighbours, allows_threads, spares })
    }
}

impl Communicator for Cluster {
    fn rank(&self) -> usize {
        self.universe.world().rank() as usize
    }

    fn size(&self) -> usize {
        self.universe.world().size() as usize
    }

    fn neighbours(&self) -> usize {
        self.neighbours
    }

    fn allows_threads(&self) -> bool {
        self.allows_threads
    }

    fn exchange(&self, mut outgoing: Vec<Vec<u64>>) -> Vec<Vec<u64>> {
        let (world, own) = (self.universe.world(), std::mem::take(&mut outgoing[self.rank()]));
        let sent: Vec<Count> = outgoing.iter().map(|words| words.len().try_into().expect("a batch is small")).collect();
        let mut coming: Vec<Count> = vec![0; sent.len()];
        world.all_to_all_into(&sent[..], &mut coming[..]);
        let mut spares = self.spares.borrow_mut();
        let room = |(&count, spare): (&Count, &mut Vec<u64>)| {
            let mut words =
                if count as usize > spare.capacity() / MOST_ROOM_PER_WORD { std::mem::take(spare) } else { Vec::new() };
            words.resize(count as usize, 0);
            words
        };
        let mut received: Vec<Vec<u64>> = coming.iter().zip(&mut *spares).map(room).collect();
        // Each pair of ranks has a message of its own. `MPI_Alltoallv` would need all the words copied into one buffer.
        mpi::request::scope(|scope| {
            let receipts = (0..).zip(&mut received).filter(|(_, words)| !words.is_empty());
            let receipts =
                receipts.map(|(rank, words)| world.process_at_rank(rank).immediate_receive_into(scope, &mut words[..]));
            let sendings = (0..).zip(&outgoing).filter(|(_, words)| !words.is_empty());
            let sendings = sendings.map(|(rank, words)| world.process_at_rank(rank).immediate_send(scope, &words[..]));
            // Every request is begun before any is awaited, since two ranks could otherwise wait for each other.
            let requests: Vec<_> = receipts.chain(sendings).collect();
            requests.into_iter().for_each(Request::wait_without_status);
        });
        for (spare, sent) in spares.iter_mut().zip(outgoing).filter(|(spare, sent)| sent.capacity() > spare.capacity())
        {
            *spare = sent;
        }
        received[self.rank()] = own;
        received
    }
}
