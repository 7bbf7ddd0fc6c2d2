//! How much memory there is, and how much is in use.

use std::fs;
use std::path::Path;

/// The rest is left to other programs, and for the moment that a run takes to stop.
const SHARE_PERCENT: u64 = 85;

pub fn in_use() -> u64 {
    memory_stats::memory_stats().map_or(0, |stats| stats.physical_mem as u64)
}

/// Most of what the machine and this process's cgroups allow. `None` where the system does not say.
pub fn default_limit() -> Option<u64> {
    limit_under(Path::new("/"))
}

fn limit_under(root: &Path) -> Option<u64> {
    let read = |path: &Path| fs::read_to_string(root.join(path)).ok();
    let machine = read(Path::new("proc/meminfo")).and_then(|info| {
        let line = info.lines().find_map(|line| line.strip_prefix("MemAvailable:"))?;
        Some(line.trim().strip_suffix("kB")?.trim().parse::<u64>().ok()? << 10)
    });
    let memberships = read(Path::new("proc/self/cgroup")).unwrap_or_default();
    let limit_files = memberships.lines().filter_map(|line| {
        let (controllers, group) = line.split_once(':')?.1.split_once(":/")?;
        let (mount, file) = match controllers {
            "" => ("sys/fs/cgroup", "memory.max"),
            _ if controllers.split(',').any(|name| name == "memory") => {
                ("sys/fs/cgroup/memory", "memory.limit_in_bytes")
            }
            _ => return None,
        };
        Some(Path::new(group).ancestors().map(move |group| Path::new(mount).join(group).join(file)))
    });
    let groups = limit_files.flatten().filter_map(|file| read(&file)?.trim().parse::<u64>().ok());
    groups.chain(machine).min().map(|bytes| bytes / 100 * SHARE_PERCENT)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn limit_with(files: &[(&str, &str)]) -> Option<u64> {
        let root = tempfile::tempdir().unwrap();
        for (path, text) in files {
            let path = root.path().join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        limit_under(root.path())
    }

    #[test]
    fn the_tightest_limit_counts() {
        let machine = ("proc/meminfo", "MemTotal: 900 kB\nMemAvailable:     100 kB\n");
        assert_eq!(limit_with(&[]), None);
        assert_eq!(limit_with(&[machine]), Some(87_040));
        let nested = [("sys/fs/cgroup/a/memory.max", "2000\n"), ("sys/fs/cgroup/a/b/memory.max", "max\n")];
        assert_eq!(limit_with(&[machine, ("proc/self/cgroup", "0::/a/b\n"), nested[0], nested[1]]), Some(1700));
        let old = ("sys/fs/cgroup/memory/memory.limit_in_bytes", "1000\n");
        assert_eq!(limit_with(&[machine, ("proc/self/cgroup", "5:cpu:/x\n4:memory:/x\n"), old]), Some(850));
    }
}
