//! The memory that a process's control groups leave it on Linux, as containers, systemd and Slurm limit it.
//!
//! The files are described in cgroups(7), proc_pid_mountinfo(5) and the kernel's `cgroup-v2.rst`. sysinfo reads them
//! too, but it finds no limit if the process's own group has no memory controller, and it ignores `memory.high`.

use std::fs::read_to_string;
use std::path::{Path, PathBuf};

/// The names that one version of control groups uses.
struct Version {
    file_system: &'static str,
    /// Version 2 has one hierarchy for all controllers, and names none.
    controller: Option<&'static str>,
    limits: &'static [&'static str],
    /// The row of `memory.stat` with the bytes in use that cannot be reclaimed, as cached files can.
    in_use: &'static str,
}

const VERSIONS: [Version; 2] = [
    Version {
        file_system: "cgroup",
        controller: Some("memory"),
        limits: &["memory.limit_in_bytes"],
        in_use: "total_rss",
    },
    Version { file_system: "cgroup2", controller: None, limits: &["memory.max", "memory.high"], in_use: "anon" },
];

/// The fewest bytes that the group of a process, or a group above it, has left. `process` is its folder in `/proc`.
pub fn bytes_left(process: &Path) -> Option<u64> {
    let read = |name| Some(String::from_utf8_lossy(&std::fs::read(process.join(name)).ok()?).into_owned());
    let (groups, mounts) = (read("cgroup")?, read("mountinfo")?);
    let left = |version: &Version| {
        let own = version.own_group(&groups)?;
        let folders = version.mounts(&mounts).flat_map(|(root, mount_point)| {
            own.ancestors().filter_map(move |group| Some(mount_point.join(group.strip_prefix(&root).ok()?)))
        });
        folders.filter_map(|folder| version.bytes_left_in(&folder)).min()
    };
    VERSIONS.iter().filter_map(left).min()
}

impl Version {
    /// Each line of `groups` is `ID:CONTROLLERS:PATH`.
    fn own_group<'a>(&self, groups: &'a str) -> Option<&'a Path> {
        groups.lines().find_map(|line| {
            let (controllers, path) = line.split_once(':')?.1.split_once(':')?;
            controllers.split(',').any(|name| name == self.controller.unwrap_or_default()).then(|| Path::new(path))
        })
    }

    /// For each mount of this hierarchy, the group that is its root, and the folder that shows that group.
    fn mounts(&self, mounts: &str) -> impl Iterator<Item = (PathBuf, PathBuf)> {
        mounts.lines().filter_map(|line| {
            let (mount, file_system) = line.split_once(" - ")?;
            let (mut mount, mut file_system) = (mount.split(' ').skip(3), file_system.split(' '));
            let (kind, options) = (file_system.next()?, file_system.nth(1)?);
            let has_memory = self.controller.is_none_or(|name| options.split(',').any(|option| option == name));
            let paths = (unescaped(mount.next()?), unescaped(mount.next()?));
            (kind == self.file_system && has_memory).then_some(paths)
        })
    }

    /// A group without a limit has no such file, or has the word `max` in it.
    fn bytes_left_in(&self, folder: &Path) -> Option<u64> {
        let number = |name: &&str| read_to_string(folder.join(name)).ok()?.trim().parse::<u64>().ok();
        let limit = self.limits.iter().filter_map(number).min()?;
        let rows = read_to_string(folder.join("memory.stat")).unwrap_or_default();
        let in_use = rows.lines().find_map(|row| row.strip_prefix(self.in_use)?.strip_prefix(' ')?.parse().ok());
        Some(limit.saturating_sub(in_use.unwrap_or(0)))
    }
}

/// The kernel writes these four characters of a mount's paths in octal.
fn unescaped(path: &str) -> PathBuf {
    path.replace("\\040", " ").replace("\\011", "\t").replace("\\012", "\n").replace("\\134", "\\").into()
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    /// In `mounts`, `@` stands for the folder that holds `files`.
    fn left(groups: &str, mounts: &str, files: &[(&str, &str)]) -> Option<u64> {
        let folder = tempfile::tempdir().unwrap();
        let mounts = mounts.replace('@', folder.path().to_str().unwrap());
        for (name, text) in [("cgroup", groups), ("mountinfo", &mounts)].iter().chain(files) {
            let path = folder.path().join(name);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, text).unwrap();
        }
        bytes_left(folder.path())
    }

    const UNIFIED: &str = "22 1 8:1 / / rw - ext4 /dev/sda1 rw\n35 24 0:30 / @/v2 rw shared:9 - cgroup2 cgroup2 rw\n";

    #[test]
    fn the_tightest_ancestor_counts_though_the_own_group_has_no_controller() {
        let files = [
            ("v2/slurm/memory.max", "9000\n"),
            ("v2/slurm/memory.stat", "anon_thp 1\nanon 5000\nfile 3000\n"),
            ("v2/slurm/job/memory.max", "6000\n"),
            ("v2/slurm/job/step/memory.max", "max\n"),
            ("v2/other/memory.max", "1\n"),
        ];
        assert_eq!(left("0::/slurm/job/step/task\n", UNIFIED, &files), Some(4000));
        assert_eq!(left("0::/free\n", UNIFIED, &files), None);
    }

    #[test]
    fn the_limit_at_which_a_process_is_throttled_counts() {
        let files = [("v2/a:b/memory.max", "max\n"), ("v2/a:b/memory.high", "700\n")];
        assert_eq!(left("0::/a:b\n", UNIFIED, &files), Some(700));
    }

    #[test]
    fn version_1_is_found_where_a_container_has_mounted_it() {
        let mounts = "3 2 0:4 /docker/c @/cpu ro - cgroup cgroup rw,cpu\n\
                      4 2 0:5 /docker/c @/my\\040memory ro - cgroup cgroup rw,blkio,memory\n";
        let files = [
            ("cpu/memory.limit_in_bytes", "1\n"),
            ("my memory/memory.limit_in_bytes", "8000\n"),
            ("my memory/memory.stat", "rss 1\ntotal_rss_huge 2\ntotal_rss 500\n"),
            ("my memory/job/memory.limit_in_bytes", "9223372036854771712\n"),
        ];
        assert_eq!(left("5:cpu:/\n4:blkio,memory:/docker/c/job\n0::/\n", mounts, &files), Some(7500));
    }
}
