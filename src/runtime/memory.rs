//! How much memory there is, and how much is in use.

use std::fs;
use std::path::Path;

use sysinfo::{MemoryRefreshKind, RefreshKind, System};

/// The rest is left to other programs, and for the moment that a run takes to stop.
const SHARE_PERCENT: u64 = 85;
/// The address space that the C library's allocator sets aside for a thread, and once more while it does so.
const ARENA_BYTES: u64 = 64 << 20;

#[cfg(not(target_arch = "wasm32"))]
pub fn in_use() -> u64 {
    memory_stats::memory_stats().map_or(0, |stats| stats.physical_mem as u64)
}

/// The most that the module has held, since its memory never shrinks. A page is 64 KiB.
#[cfg(target_arch = "wasm32")]
pub fn in_use() -> u64 {
    (core::arch::wasm32::memory_size(0) as u64) << 16
}

/// The most that the process may hold, once its `threads` have started. `None` where the system does not say.
///
/// Unless a limit is `asked` for, it is most of what is free. It never passes what the address space allows.
pub fn limit(asked: Option<u64>, threads: usize) -> Option<u64> {
    let with_share_of = |free: u64| in_use() + free / 100 * SHARE_PERCENT;
    // A list that doubles reserves twice what it holds.
    let addressable = free_address_space().map(|free| free.saturating_sub(arenas(threads)).max(free / 4) / 2);
    asked.or_else(|| free().map(with_share_of)).into_iter().chain(addressable.map(with_share_of)).min()
}

fn arenas(threads: usize) -> u64 {
    (threads as u64 + 1) * ARENA_BYTES
}

fn free() -> Option<u64> {
    let system =
        System::new_with_specifics(RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram()));
    let machine = system.ok().map(|system| system.available_memory()).filter(|&bytes| bytes > 0);
    machine.into_iter().chain(free_in_cgroups(Path::new("/"))).min()
}

/// What `ulimit -v` and `ulimit -d` leave, if either is set.
#[cfg(unix)]
pub fn free_address_space() -> Option<u64> {
    use rustix::process::{Resource, getrlimit};
    let limit = [Resource::As, Resource::Data].into_iter().filter_map(|resource| getrlimit(resource).current).min()?;
    limit.checked_sub(memory_stats::memory_stats()?.virtual_mem as u64)
}

#[cfg(not(unix))]
pub fn free_address_space() -> Option<u64> {
    None
}

/// Where one version of cgroups keeps its figures.
struct Cgroups {
    mount: &'static str,
    limits: &'static [&'static str],
    usage: &'static str,
    /// The lines of `memory.stat` that count cached files, which the kernel drops to make room.
    cache: [&'static str; 2],
}

const VERSION_1: Cgroups = Cgroups {
    mount: "sys/fs/cgroup/memory",
    limits: &["memory.limit_in_bytes"],
    usage: "memory.usage_in_bytes",
    cache: ["total_active_file", "total_inactive_file"],
};
const VERSION_2: Cgroups = Cgroups {
    mount: "sys/fs/cgroup",
    limits: &["memory.max", "memory.high"],
    usage: "memory.current",
    cache: ["active_file", "inactive_file"],
};

/// The least room in this process's cgroups and those above them.
/// `sysinfo` has such a figure, but it leaves out `memory.high` and takes cached files for memory in use.
fn free_in_cgroups(root: &Path) -> Option<u64> {
    let memberships = fs::read_to_string(root.join("proc/self/cgroup")).ok()?;
    let rooms = memberships.lines().filter_map(|line| {
        let (controllers, group) = line.split_once(':')?.1.split_once(":/")?;
        let version = match controllers {
            "" => &VERSION_2,
            _ if controllers.split(',').any(|name| name == "memory") => &VERSION_1,
            _ => return None,
        };
        Path::new(group).ancestors().filter_map(|group| version.room(&root.join(version.mount).join(group))).min()
    });
    rooms.min()
}

impl Cgroups {
    fn room(&self, group: &Path) -> Option<u64> {
        let read = |file: &str| fs::read_to_string(group.join(file)).unwrap_or_default();
        let number = |text: &str| text.trim().parse::<u64>().ok();
        let limit = self.limits.iter().filter_map(|file| number(&read(file))).min()?;
        let statistics = read("memory.stat");
        let lines = statistics.lines().filter_map(|line| line.split_once(' '));
        let cached: u64 = lines.filter(|(name, _)| self.cache.contains(name)).filter_map(|line| number(line.1)).sum();
        Some(limit.saturating_sub(number(&read(self.usage)).unwrap_or(0).saturating_sub(cached)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn free_with(memberships: &str, files: &[(&str, &str)]) -> Option<u64> {
        let root = tempfile::tempdir().unwrap();
        let in_groups = files.iter().map(|&(path, text)| (format!("sys/fs/cgroup/{path}"), text));
        for (path, text) in in_groups.chain([("proc/self/cgroup".into(), memberships)]) {
            let path = root.path().join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        free_in_cgroups(root.path())
    }

    #[test]
    fn the_tightest_limit_of_any_group_counts() {
        let unlimited = ("a/b/memory.max", "max\n");
        assert_eq!(free_with("0::/a/b\n", &[unlimited]), None);
        assert_eq!(free_with("0::/a/b\n", &[unlimited, ("a/memory.max", "2000\n")]), Some(2000));
        assert_eq!(free_with("0::/a/b\n", &[("a/memory.max", "2000\n"), ("a/b/memory.high", "900\n")]), Some(900));
        assert_eq!(free_with("5:cpu:/x\n4:memory:/x\n", &[("memory/memory.limit_in_bytes", "1000\n")]), Some(1000));
    }

    #[test]
    fn what_a_group_holds_is_not_free_unless_it_is_cached_files() {
        let (limit, usage) = (("a/memory.high", "2000\n"), ("a/memory.current", "1500\n"));
        assert_eq!(free_with("0::/a\n", &[limit, usage]), Some(500));
        let statistics = ("a/memory.stat", "anon 800\nactive_file 300\ninactive_file 400\n");
        assert_eq!(free_with("0::/a\n", &[limit, usage, statistics]), Some(1200));
    }

    #[test]
    fn there_is_a_default_limit() {
        assert!(limit(None, 1).is_some_and(|bytes| bytes > 1 << 20));
    }
}
