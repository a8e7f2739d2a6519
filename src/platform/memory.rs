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
/// No block of memory can be larger than this, which is 2 GiB where addresses have 32 bits, as on WebAssembly. No
/// memory limit is higher, so a table that fits within the limit can be indexed with a `usize`.
const ADDRESSABLE_BYTES: u64 = isize::MAX as u64;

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
        let stacks = if cfg!(target_family = "wasm") { 0 } else { share(addresses, STACKS_SHARE) / STACK_BYTES };
        let available = available().unwrap_or(ASSUMED_BYTES);
        Self {
            default_bytes: in_cgroup.into_iter().chain(addresses).fold(available, u64::min) / 2,
            most_bytes: share(in_cgroup, CGROUP_SHARE).min(share(addresses, ADDRESS_SHARE)).min(ADDRESSABLE_BYTES),
            most_threads: usize::try_from(1 + stacks).unwrap_or(usize::MAX),
        }
    }

    /// The limit for a search that has `asked` for one, or else for each of so many `sharers` of this machine.
    pub fn limit(&self, asked: Option<u64>, sharers: usize) -> u64 {
        asked.unwrap_or(self.default_bytes / sharers as u64).min(self.most_bytes)
    }
}

/// The bytes that can be had without swapping, as the kernel estimates them. See proc_meminfo(5).
#[cfg(target_os = "linux")]
fn available() -> Option<u64> {
    bytes_in_row("/proc/meminfo", "MemAvailable:")
}

#[cfg(target_family = "wasm")]
fn available() -> Option<u64> {
    None
}

#[cfg(not(any(target_os = "linux", target_family = "wasm")))]
fn available() -> Option<u64> {
    let mut system = sysinfo::System::new().ok()?;
    system.refresh_memory_specifics(sysinfo::MemoryRefreshKind::nothing().with_ram());
    Some(system.available_memory()).filter(|&bytes| bytes > 0)
}

/// Reads a row such as `VmSize: 2048 kB` from a file in `/proc`, where `kB` means 1,024 bytes.
#[cfg(unix)]
fn bytes_in_row(path: &str, row: &str) -> Option<u64> {
    let text = std::fs::read_to_string(path).ok()?;
    let kibibytes = text.lines().find_map(|line| line.strip_prefix(row)?.strip_suffix("kB"))?;
    Some(1024 * kibibytes.trim().parse::<u64>().ok()?)
}

/// What `ulimit -v` and `ulimit -d` leave, if either is set.
#[cfg(unix)]
fn address_space_left() -> Option<u64> {
    use rlimit::{INFINITY, Resource};
    let left = |(resource, row): (Resource, &str)| {
        let limit = resource.get_soft().ok().filter(|&limit| limit != INFINITY)?;
        // Only Linux says how much is taken already.
        Some(limit.saturating_sub(bytes_in_row("/proc/self/status", row).unwrap_or(0)))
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

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn linux_says_how_much_memory_is_available() {
        let total = bytes_in_row("/proc/meminfo", "MemTotal:").unwrap();
        assert!((1 << 20..=total).contains(&available().unwrap()));
    }
}
