//! How much memory the system lets this process have.

use std::path::Path;

use super::cgroup;

/// What is taken to be available where the system does not say.
const ASSUMED_BYTES: u64 = 2 << 30;
/// The address space that the standard library reserves for a thread's stack.
const STACK_BYTES: u64 = 2 << 20;
/// A search may pass its limit by a tenth, and a control group kills the process that passes its own.
const CGROUP_SHARE: f64 = 0.85;
/// A search counts the bytes that it has written, but `ulimit` also counts those that are only reserved.
const ADDRESS_SHARE: f64 = 0.6;
/// The share of the address space that threads' stacks may take.
const STACKS_SHARE: f64 = 0.05;

/// What the system allows, at the moment that it was asked.
#[derive(Clone, Copy, Debug)]
pub struct Allowance {
    /// Half of what is available.
    default_bytes: u64,
    /// With a higher limit than this, the system could end the process before the search ends itself.
    most_bytes: u64,
    pub most_threads: usize,
}

impl Allowance {
    pub fn ask() -> Self {
        let (in_cgroup, addresses) = (cgroup::bytes_left(Path::new("/proc/self")), address_space_left());
        let share = |bytes: Option<u64>, share: f64| bytes.map_or(u64::MAX, |bytes| (bytes as f64 * share) as u64);
        Self {
            default_bytes: in_cgroup.into_iter().chain(addresses).fold(available(), u64::min) / 2,
            most_bytes: share(in_cgroup, CGROUP_SHARE).min(share(addresses, ADDRESS_SHARE)),
            most_threads: usize::try_from(1 + share(addresses, STACKS_SHARE) / STACK_BYTES).unwrap_or(usize::MAX),
        }
    }

    /// The limit for a search that has `asked` for one, or else for each of so many `sharers` of this machine.
    pub fn limit(&self, asked: Option<u64>, sharers: usize) -> u64 {
        asked.unwrap_or(self.default_bytes / sharers as u64).min(self.most_bytes)
    }
}

fn available() -> u64 {
    let Ok(mut system) = sysinfo::System::new() else { return ASSUMED_BYTES };
    system.refresh_memory_specifics(sysinfo::MemoryRefreshKind::nothing().with_ram());
    Some(system.available_memory()).filter(|&bytes| bytes > 0).unwrap_or(ASSUMED_BYTES)
}

/// What `ulimit -v` and `ulimit -d` leave, if either is set.
#[cfg(unix)]
fn address_space_left() -> Option<u64> {
    use rlimit::{INFINITY, Resource};
    let left = |(resource, row): (Resource, &str)| {
        let limit = resource.get_soft().ok().filter(|&limit| limit != INFINITY)?;
        // Only Linux says how much is taken already.
        let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
        let kibibytes = status.lines().find_map(|line| line.strip_prefix(row)?.strip_suffix("kB")?.trim().parse().ok());
        Some(limit.saturating_sub(1024 * kibibytes.unwrap_or(0_u64)))
    };
    spare_address_space();
    [(Resource::AS, "VmSize:"), (Resource::DATA, "VmData:")].into_iter().filter_map(left).min()
}

#[cfg(not(unix))]
fn address_space_left() -> Option<u64> {
    None
}

/// Under `ulimit -v`, makes later threads share one arena of glibc's allocator, as each arena reserves 64 MiB.
pub fn spare_address_space() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    if rlimit::Resource::AS.get_soft().is_ok_and(|limit| limit != rlimit::INFINITY) {
        // SAFETY: it takes no pointer, and sets its parameter under the allocator's own lock.
        unsafe { libc::mallopt(libc::M_ARENA_MAX, 1) };
    }
}
